//! What users' names and prose may hold.

use super::fold;

/// The longest name of a card, deck, set, format or system, in characters.
pub const MAX_NAME_LENGTH: usize = 200;
/// The longest description or card text, in characters.
pub const MAX_DESCRIPTION_LENGTH: usize = 10_000;

/// A name is one line of printable text that is not blank.
pub fn check_name(name: &str, max_length: usize) -> Result<(), String> {
    check_prose(name, max_length)?;
    if name.contains(['\n', '\r', '\t']) {
        Err("This must be one line, without tabs.".to_owned())
    } else if fold(name).is_empty() {
        Err("This must not be blank.".to_owned())
    } else {
        Ok(())
    }
}

/// Prose is printable text, which may hold line breaks and tabs.
pub fn check_prose(prose: &str, max_length: usize) -> Result<(), String> {
    let is_unprintable = |letter: &char| {
        (letter.is_control() && !matches!(letter, '\n' | '\r' | '\t'))
            || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    if prose.chars().nth(max_length).is_some() {
        Err(format!("This is longer than {max_length} characters."))
    } else if let Some(letter) = prose.chars().find(is_unprintable) {
        Err(format!("This holds the unprintable character U+{:04X}.", u32::from(letter)))
    } else {
        Ok(())
    }
}
