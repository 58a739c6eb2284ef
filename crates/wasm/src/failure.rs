//! Errors, with the fields and codes of the server's problem JSON.

use quarterdeck_cards::json::FieldError;
use quarterdeck_cards::query::SearchError;
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub struct Failure {
    code: &'static str,
    detail: String,
    errors: Vec<FieldError>,
    position: Option<usize>,
    suggestion: Option<String>,
}

impl Failure {
    pub fn new(code: &'static str, detail: impl ToString) -> Self {
        Self { code, detail: detail.to_string(), ..Self::default() }
    }

    pub fn field(code: &'static str, pointer: &str, message: impl ToString) -> Self {
        Self { code, ..FieldError::new(pointer, message.to_string()).into() }
    }
}

impl From<FieldError> for Failure {
    fn from(error: FieldError) -> Self {
        let detail = error.to_string();
        Self { errors: vec![error], ..Self::new("invalid_field", detail) }
    }
}

impl From<SearchError> for Failure {
    fn from(error: SearchError) -> Self {
        let (code, pointer, error) = match error {
            SearchError::Query(error) => ("invalid_query", "/q", error),
            SearchError::Sort(error) => ("invalid_parameter", "/sort", error),
        };
        let failure = Self::field(code, pointer, &error);
        Self { position: Some(error.position), suggestion: error.suggestion, ..failure }
    }
}
