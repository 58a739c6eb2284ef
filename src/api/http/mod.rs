//! The conventions that every route keeps: problems, bodies, parameters, callers, pages and caching.

mod body;
mod build_id;
mod caller;
mod compression;
mod conditional;
mod download;
mod forwarded;
mod json;
mod log;
mod metrics;
pub mod middleware;
mod page;
mod params;
pub mod patch;
mod problem;
mod requester;
pub mod rules;
pub mod sse;
mod static_file;
mod unrouted;

pub use body::{Body, Idempotent, read_bytes, read_to_file};
pub use compression::accepts_gzip;
pub use conditional::{Conditional, Tag, json_tagged_by_body, tag_of_resource};
pub use download::{Binary, attachment, download};
pub use forwarded::{Address, PublicUrl};
pub use json::{Input, Object};
pub use metrics::Metrics;
pub(super) use page::page_of;
pub use page::{Cursor, Limit, PageParams, page_by_key, split_page};
pub use params::{NoParams, Params};
pub use problem::Problem;
pub use requester::requester;
pub use static_file::StaticFile;
pub use unrouted::unrouted;
