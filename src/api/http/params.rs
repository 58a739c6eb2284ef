//! Reads query parameters. An unknown one is an error that names it.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};
use quarterdeck_cards::json::FieldError;
use serde::de::DeserializeOwned;

use crate::error::{Error, Kind, Result};

/// The query string, as a type that denies unknown fields.
pub struct Params<T>(pub T);

/// Taken by every handler that has no parameters, so that it refuses them too.
pub struct NoParams;

fn pairs(request: &HttpRequest) -> form_urlencoded::Parse<'_> {
    form_urlencoded::parse(request.query_string().as_bytes())
}

impl<T: DeserializeOwned> FromRequest for Params<T> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        if request.query_string().contains("%00")
            && let Some((name, _)) = pairs(request).find(|(_, value)| value.contains('\0'))
        {
            return ready(Err(Error::parameter(&name, "Text may not hold NUL.").of_kind(Kind::Invalid)));
        }
        let parsed = serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs(request)));
        ready(parsed.map(Self).map_err(|error| Error::parameters(FieldError::from(error))))
    }
}

impl FromRequest for NoParams {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(match pairs(request).next() {
            Some((name, _)) => {
                Err(Error::parameter(&name, format!("unknown parameter `{name}`; this route takes none")))
            }
            None => Ok(Self),
        })
    }
}
