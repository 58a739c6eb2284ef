//! Starting the service, signing in, reading the catalogue, and the conventions of every route.

mod catalogue;
mod conventions;
mod document;
mod quick_start;
mod sessions;
mod starting;
mod transport;
