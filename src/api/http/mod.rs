//! The conventions that every route keeps: problems, bodies, parameters, callers, pages and caching.

mod address;
mod body;
mod caller;
mod conditional;
mod download;
mod envelope;
mod log;
mod metrics;
mod page;
mod params;
pub mod patch;
mod problem;
mod requester;
pub mod rules;

pub use address::Address;
pub use body::{Body, Idempotent, Input, read_bytes};
pub use conditional::{Conditional, Tag, json_tagged_by_body};
pub use download::{Binary, PublicUrl, download};
pub use envelope::{envelope, unrouted};
pub use metrics::Metrics;
pub(super) use page::page_of;
pub use page::{Cursor, Limit, PageParams, page_by_key};
pub use params::{NoParams, Params};
pub use problem::Problem;
pub use requester::requester;
