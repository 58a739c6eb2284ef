//! Errors on the wire: RFC 9457.

use actix_web::http::StatusCode;
use actix_web::http::header::{self, ETag, EntityTag};
use actix_web::{HttpResponse, ResponseError};
use quarterdeck_cards::deck::Verdict;
use quarterdeck_cards::json::FieldError;
use quarterdeck_files::sheet::CellFault;
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Error, Evidence, Kind, TokenFault};

pub const MEDIA_TYPE: &str = "application/problem+json";

/// An error, as RFC 9457 problem details.
#[derive(Serialize, ToSchema)]
pub struct Problem {
    #[serde(rename = "type")]
    #[schema(examples("about:blank"))]
    kind: &'static str,
    /// The name of the HTTP status.
    title: &'static str,
    status: u16,
    /// What went wrong, for programs. Codes are stable, and new ones may be added.
    #[schema(examples("invalid_field"))]
    code: &'static str,
    /// What went wrong, for people.
    detail: String,
    /// The fields at fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    errors: Vec<FieldError>,
    /// With `deck_illegal`: why.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    verdict: Option<Verdict>,
    /// With `invalid_query`: where the fault is, in characters from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    position: Option<usize>,
    /// The nearest match to something misspelt.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    suggestion: Option<String>,
    /// With `invalid_sheet`: the cells at fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cells: Vec<CellFault>,
}

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self.kind {
            Kind::Malformed => StatusCode::BAD_REQUEST,
            Kind::Unauthenticated => StatusCode::UNAUTHORIZED,
            Kind::Forbidden => StatusCode::FORBIDDEN,
            Kind::NotFound => StatusCode::NOT_FOUND,
            Kind::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Kind::Conflict | Kind::LostRace(_) => StatusCode::CONFLICT,
            Kind::PreconditionFailed => StatusCode::PRECONDITION_FAILED,
            Kind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Kind::UnsupportedMediaType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Kind::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
            Kind::TooManyRequests => StatusCode::TOO_MANY_REQUESTS,
            Kind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Kind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        if let Some(wait) = self.retry_after {
            response.insert_header((header::RETRY_AFTER, wait.as_millis().div_ceil(1000).max(1) as u64));
        }
        if let Some(challenge) = challenge(self) {
            response.insert_header((header::WWW_AUTHENTICATE, challenge));
        }
        if let Some(revision) = &self.current_revision {
            response.insert_header(ETag(EntityTag::new_strong(revision.clone())));
        }
        response.content_type(MEDIA_TYPE).json(Problem::from(self))
    }
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        let status = error.status_code();
        let Evidence { errors, verdict, position, suggestion, cells } = error.evidence.clone();
        Self {
            kind: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code: error.code,
            detail: error.detail.clone(),
            errors,
            verdict,
            position,
            suggestion,
            cells,
        }
    }
}

/// `WWW-Authenticate`, by RFC 6750. OAuth libraries refresh when they read `invalid_token`.
fn challenge(error: &Error) -> Option<String> {
    match error.token_fault {
        Some(TokenFault::Invalid) => Some(r#"Bearer error="invalid_token""#.to_owned()),
        Some(TokenFault::MissingScope(scope)) => {
            Some(format!(r#"Bearer error="insufficient_scope", scope="{scope}""#))
        }
        None => (error.kind == Kind::Unauthenticated).then(|| "Bearer".to_owned()),
    }
}
