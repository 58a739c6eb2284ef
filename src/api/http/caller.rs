//! The caller as an extractor. A token that is sent must be valid, even where none is needed.

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::Data;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use futures_util::future::{Either, LocalBoxFuture, Ready, ready};

use super::Address;
use crate::auth::{Caller, Secret, Visitor, invalid_token};
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::settings::Switch;

/// A proxy that asks for a password of its own passes these on. They say nothing about a user of ours.
const PROXY_SCHEMES: [&str; 4] = ["Basic", "Digest", "Negotiate", "NTLM"];

/// The scheme and the credentials in `Authorization`.
fn authorization(request: &HttpRequest) -> Option<(&str, &str)> {
    request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')
}

pub(super) fn bearer_token(request: &HttpRequest) -> Option<&str> {
    let (scheme, token) = authorization(request)?;
    scheme.eq_ignore_ascii_case("Bearer").then(|| token.trim())
}

/// Any other `Authorization` is a token sent wrongly, and ignoring it would hide the mistake.
fn is_anonymous(request: &HttpRequest) -> bool {
    match authorization(request) {
        Some((scheme, _)) => PROXY_SCHEMES.iter().any(|known| known.eq_ignore_ascii_case(scheme)),
        None => !request.headers().contains_key(header::AUTHORIZATION),
    }
}

/// The result of authenticating, kept from the rate limiter for the handler so that it is done once.
struct CachedVisitor(Result<Visitor>);

/// Counts a request against its user's rate limit, or if it has no valid token against its address's.
pub(super) async fn count_request(request: &HttpRequest) -> Result<()> {
    let app = request.app_data::<Data<AppState>>().filter(|app| app.settings.rate_limit == Switch::On);
    let Some(app) = app else { return Ok(()) };
    let visitor = Visitor::extract(request).await;
    match &visitor {
        Ok(Visitor(Some(caller))) => app.limits.count_request_by(&caller.user),
        _ => app.limits.count_request_from(Address::of(request).0),
    }?;
    if !matches!(visitor, Ok(Visitor(None))) {
        request.extensions_mut().insert(CachedVisitor(visitor));
    }
    Ok(())
}

impl FromRequest for Visitor {
    type Error = Error;
    type Future = Either<Ready<Result<Self>>, LocalBoxFuture<'static, Result<Self>>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let token = match bearer_token(request) {
            Some(token) => Secret::from(token.to_owned()),
            None if is_anonymous(request) => return Either::Left(ready(Ok(Self(None)))),
            None => return Either::Left(ready(Err(invalid_token()))),
        };
        if let Some(CachedVisitor(visitor)) = request.extensions_mut().remove() {
            return Either::Left(ready(visitor));
        }
        let app = request.app_data::<Data<AppState>>().cloned();
        let Address(address) = Address::of(request);
        Either::Right(Box::pin(async move {
            let app = app.ok_or_else(|| Error::internal("the app has no state"))?;
            app.authenticator.authenticate(&token, &app.limits, address).await.map(Self::from)
        }))
    }
}

impl FromRequest for Caller {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let visitor = Visitor::from_request(request, payload);
        Box::pin(async move { visitor.await?.signed_in().cloned() })
    }
}
