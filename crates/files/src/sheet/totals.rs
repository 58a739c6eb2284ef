//! Recognises a row that adds up the columns above it. It has one of these names, and otherwise only numbers.

const NAMES: [&str; 4] = ["total", "totals", "subtotal", "grand total"];

pub(super) fn is_name(text: &str) -> bool {
    let text = text.trim_end_matches(':');
    NAMES.iter().any(|name| name.eq_ignore_ascii_case(text))
}

/// A number as any country writes it. Its value is never used.
pub(super) fn is_number(text: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii_digit() || "+-.,' ".contains(letter))
}
