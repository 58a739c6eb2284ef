//! Checks that several bodies share, in the form that `#[validate(custom(...))]` takes.

use quarterdeck_cards::text::{MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, check_name, check_prose};
use validator::ValidationError;

pub fn fault(message: impl Into<String>) -> ValidationError {
    ValidationError::new("invalid").with_message(message.into().into())
}

pub fn name(name: &str) -> Result<(), ValidationError> {
    check_name(name, MAX_NAME_LENGTH).map_err(fault)
}

pub fn description(description: &str) -> Result<(), ValidationError> {
    check_prose(description, MAX_DESCRIPTION_LENGTH).map_err(fault)
}
