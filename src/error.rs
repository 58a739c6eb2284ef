//! The one error type. Each error has a stable code and a sentence that names its cause.

use std::fmt;
use std::time::Duration;

use quarterdeck_cards::deck::Verdict;
use quarterdeck_cards::json::{FieldError, step};
use quarterdeck_files::ImportError;
use quarterdeck_files::sheet::CellFault;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of failure it is. Each has one HTTP status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Malformed,
    Unauthenticated,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    /// The thing's state forbids the request, and repeating it will not help.
    Conflict,
    /// A concurrent request got there first. Reading again and retrying may succeed.
    LostRace(Race),
    PreconditionFailed,
    TooLarge,
    UnsupportedMediaType,
    Invalid,
    TooManyRequests,
    Internal,
    Unavailable,
}

/// How a write found that it had lost a race.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Race {
    /// A row with the same unique key was inserted first.
    UniqueKey,
    /// A row that this one refers to has gone, or one that is being deleted has gained a reference.
    ForeignKey,
    /// The version that the write was based on is no longer the newest.
    StaleVersion,
    /// The database aborted this transaction so that another could finish.
    Deadlock,
}

/// What was wrong with the bearer token that a request sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenFault {
    /// It is unknown, expired or revoked.
    Invalid,
    MissingScope(&'static str),
}

/// Boxed, so that a `Result` stays small.
#[derive(Debug, Clone)]
pub struct Error(Box<Failure>);

#[derive(Debug, Clone)]
pub struct Failure {
    pub kind: Kind,
    /// For clients. Our own control flow goes by `kind`, or by an error type of the function's own.
    pub code: &'static str,
    pub detail: String,
    pub evidence: Evidence,
    pub retry_after: Option<Duration>,
    pub token_fault: Option<TokenFault>,
    /// With a failed precondition: the revision that is stored, if any is.
    pub current_revision: Option<String>,
    /// For the log and the command line; never sent to a client.
    pub cause: Option<String>,
}

/// Structured details that some errors carry beside their message.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// The fields at fault.
    pub errors: Vec<FieldError>,
    /// With `deck_illegal`: why.
    pub verdict: Option<Verdict>,
    /// With `invalid_query`: where the fault is, in characters from 0.
    pub position: Option<usize>,
    /// The nearest match to something misspelt.
    pub suggestion: Option<String>,
    /// With `invalid_sheet`: the cells at fault.
    pub cells: Vec<CellFault>,
}

impl Error {
    pub fn new(kind: Kind, code: &'static str, detail: impl Into<String>) -> Self {
        Self(Box::new(Failure {
            kind,
            code,
            detail: detail.into(),
            evidence: Evidence::default(),
            retry_after: None,
            token_fault: None,
            current_revision: None,
            cause: None,
        }))
    }

    /// What does not exist, and what the caller may not see. `what` is a noun such as "deck".
    pub fn not_found(what: &str) -> Self {
        Self::new(Kind::NotFound, "not_found", format!("There is no such {what}."))
    }

    pub fn forbidden(detail: impl Into<String>) -> Self {
        Self::new(Kind::Forbidden, "forbidden", detail)
    }

    /// Refuses to share what an admin has taken down. `what` is a noun such as "deck".
    pub fn taken_down(what: &str) -> Self {
        let detail = format!("An admin took this {what} down. It stays private until an admin lifts that.");
        Self::new(Kind::Forbidden, "taken_down", detail)
    }

    /// One field of the body is at fault, for a cause that has a code of its own.
    pub fn field(code: &'static str, pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self::fields(code, vec![FieldError::new(pointer, message)])
    }

    pub fn fields(code: &'static str, errors: Vec<FieldError>) -> Self {
        let detail = match errors.as_slice() {
            [] => String::new(),
            [only] if only.pointer.is_empty() => only.message.clone(),
            [only] => only.to_string(),
            [first, rest @ ..] => format!("{first} (and {} more; see `errors`)", rest.len()),
        };
        Self::new(Kind::Invalid, code, detail).with(Evidence { errors, ..Evidence::default() })
    }

    /// A query parameter or a header is at fault.
    pub fn parameter(name: &str, message: impl Into<String>) -> Self {
        Self::parameters(FieldError::new(step(name), message))
    }

    pub fn parameters(fault: FieldError) -> Self {
        Self::fields("invalid_parameter", vec![fault]).of_kind(Kind::Malformed)
    }

    pub fn lost_race(race: Race) -> Self {
        Self::new(
            Kind::LostRace(race),
            "conflict",
            "Another request changed this at the same moment. Try again.",
        )
    }

    pub fn is_lost_race(&self) -> bool {
        matches!(self.kind, Kind::LostRace(_))
    }

    /// A fault of ours.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(Kind::Internal, "internal", "The server failed. The cause is in its log.").caused_by(cause)
    }

    /// The database cannot be reached or written just now.
    pub fn unavailable(cause: impl fmt::Display) -> Self {
        Self::new(
            Kind::Unavailable,
            "database_unavailable",
            "The database is unavailable. Try again shortly.",
        )
        .retry_after(Duration::from_secs(2))
        .caused_by(cause)
    }

    pub fn with(mut self, evidence: Evidence) -> Self {
        self.0.evidence = evidence;
        self
    }

    /// Adds a sentence to the detail.
    pub fn adding(mut self, sentence: &str) -> Self {
        self.0.detail = format!("{} {sentence}", self.0.detail);
        self
    }

    pub fn of_kind(mut self, kind: Kind) -> Self {
        self.0.kind = kind;
        self
    }

    pub fn retry_after(mut self, wait: Duration) -> Self {
        self.0.retry_after = Some(wait);
        self
    }

    pub fn of_token(mut self, fault: TokenFault) -> Self {
        self.0.token_fault = Some(fault);
        self
    }

    pub fn at_revision(mut self, current: Option<String>) -> Self {
        self.0.current_revision = current;
        self
    }

    fn caused_by(mut self, cause: impl fmt::Display) -> Self {
        self.0.cause = Some(cause.to_string());
        self
    }
}

impl std::ops::Deref for Error {
    type Target = Failure;

    fn deref(&self) -> &Failure {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.as_ref().unwrap_or(&self.detail).fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl From<Vec<FieldError>> for Error {
    fn from(errors: Vec<FieldError>) -> Self {
        Self::fields("invalid_field", errors)
    }
}

impl From<FieldError> for Error {
    fn from(error: FieldError) -> Self {
        vec![error].into()
    }
}

impl From<ImportError> for Error {
    fn from(error: ImportError) -> Self {
        let kind = if matches!(error, ImportError::TooLarge(_)) { Kind::TooLarge } else { Kind::Invalid };
        Self::new(kind, error.code(), error.to_string())
    }
}
