//! Whose share of the worker pools a request uses.

use actix_web::HttpRequest;

use super::Address;
use crate::auth::Visitor;
use crate::service::Requester;

/// The signed-in user, or else the client's address.
pub fn requester(request: &HttpRequest, visitor: &Visitor) -> Requester {
    Requester::of(visitor, Address::of(request).0)
}
