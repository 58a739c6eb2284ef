//! The caller as an extractor. A token that is sent must be good, even where none is needed.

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

/// What came of a request's token, kept from when the request was counted until its handler asks.
struct Checked(Result<Visitor>);

/// Counts a request against its user's rate limit, or if it has no good token against its address's.
pub(super) async fn count_request(request: &HttpRequest) -> Result<()> {
    let app = request.app_data::<Data<AppState>>().filter(|app| app.settings.rate_limit == Switch::On);
    let Some(app) = app else { return Ok(()) };
    let visitor = Visitor::extract(request).await;
    match &visitor {
        Ok(Visitor(Some(caller))) => app.limits.count_request_by(&caller.user),
        _ => app.limits.count_request_from(Address::of(request).0),
    }?;
    if !matches!(visitor, Ok(Visitor(None))) {
        request.extensions_mut().insert(Checked(visitor));
    }
    Ok(())
}

impl FromRequest for Visitor {
    type Error = Error;
    type Future = Either<Ready<Result<Self>>, LocalBoxFuture<'static, Result<Self>>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let Some(authorization) = request.headers().get(header::AUTHORIZATION) else {
            return Either::Left(ready(Ok(Self(None))));
        };
        if let Some(Checked(visitor)) = request.extensions_mut().remove() {
            return Either::Left(ready(visitor));
        }
        let credentials = authorization.to_str().ok().and_then(|value| value.split_once(' '));
        let bearer = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let token = bearer.map(|(_, token)| Secret::from(token.trim().to_owned()));
        let app = request.app_data::<Data<AppState>>().cloned();
        Either::Right(Box::pin(async move {
            let app = app.ok_or_else(|| Error::internal("the app has no node"))?;
            app.authenticator.authenticate(&token.ok_or_else(invalid_token)?).await.map(Self::from)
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
