//! One cell as a value of its column's kind.

use std::borrow::Cow;

use serde_json::value::RawValue;

use crate::syntax::json::{self, JsonError};
use crate::syntax::{clean, quoted, whole_number};
use quarterdeck_cards::catalogue::{AttributeKind, Value};
use quarterdeck_cards::text::{MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, check_name, check_prose, fold};

const MAX_LIST_ITEMS: usize = 100;
pub(super) const MAX_FORMER_NAMES: usize = 20;
const MAX_NUMBER_LENGTH: usize = 40;
const MAX_URL_LENGTH: usize = 2000;
/// No column's own limit comes near it. It spares the work of cleaning what will be refused.
const MAX_CELL_BYTES: usize = 256 << 10;
pub(super) const LIST_SEPARATORS: [char; 4] = [',', ';', '|', '\n'];

/// A cell as its file gives it.
#[derive(Debug, Clone)]
pub(super) enum Cell<'a> {
    Text(Cow<'a, str>),
    /// The source of a JSON array or object.
    Nested(&'a str),
    /// What no column can take, and why.
    Bad(Cow<'static, str>),
}

impl Cell<'_> {
    /// The cell's text, or why it has none.
    pub(super) fn clean(&self) -> Result<Cow<'_, str>, String> {
        let text = match self {
            Self::Text(text) => &**text,
            Self::Nested(source) => source,
            Self::Bad(cause) => return Err(cause.to_string()),
        };
        if text.len() > MAX_CELL_BYTES {
            return Err(format!("This is longer than {MAX_DESCRIPTION_LENGTH} characters."));
        }
        Ok(clean(text))
    }
}

/// `None` for a list without items.
pub(super) fn attribute(text: &str, is_nested: bool, kind: AttributeKind) -> Result<Option<Value>, String> {
    Ok(Some(match kind {
        AttributeKind::Integer => integer(text)?,
        AttributeKind::Boolean => boolean(text)?,
        AttributeKind::Text => Value::Text(prose(text)?),
        AttributeKind::List => {
            let items = list(text, is_nested, &LIST_SEPARATORS)?;
            return Ok((!items.is_empty()).then_some(Value::List(items)));
        }
    }))
}

fn integer(text: &str) -> Result<Value, String> {
    let folded = fold(text);
    if let Some(mark) = Value::MARKS.iter().find(|mark| mark.eq_ignore_ascii_case(&folded)) {
        return Ok(Value::Text((*mark).to_owned()));
    }
    let (min, max) = Value::INTEGERS.into_inner();
    match whole_number(&folded).filter(|number| Value::INTEGERS.contains(number)) {
        Some(number) => Ok(Value::Integer(number)),
        None if folded.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) => {
            Err(format!("{} is not a number from {min} to {max}.", quoted(text)))
        }
        None => Err(format!(
            "{} is not a plain whole number. Write digits without separators or units, or X, * or -.",
            quoted(text)
        )),
    }
}

fn boolean(text: &str) -> Result<Value, String> {
    let flag = Value::boolean(without_point(&fold(text))).map(Value::Boolean);
    flag.ok_or_else(|| format!("{} is not yes or no, true or false, 1 or 0.", quoted(text)))
}

/// Items between separators, or a JSON array, which lets an item hold them.
fn list(text: &str, is_nested: bool, separators: &[char]) -> Result<Vec<String>, String> {
    let too_long = || format!("A list has at most {MAX_LIST_ITEMS} items.");
    let item = |value: &RawValue| match json::text(value) {
        Ok(item) if !json::is_nested(value) && value.get() != "null" => Ok(clean(&item).into_owned()),
        _ => Err("A list's items are texts.".to_owned()),
    };
    let mut items: Vec<String> = match text.starts_with('[').then(|| json::array(text, MAX_LIST_ITEMS)) {
        Some(Ok(items)) => items.into_iter().map(item).collect::<Result<_, _>>()?,
        Some(Err(JsonError::TooLong(_))) => return Err(too_long()),
        _ if is_nested => return Err("A list is an array of texts.".to_owned()),
        _ => {
            let items = text.split(separators).map(clean).filter(|item| !item.is_empty());
            items.take(MAX_LIST_ITEMS + 1).map(Cow::into_owned).collect()
        }
    };
    if items.len() > MAX_LIST_ITEMS {
        return Err(too_long());
    }
    items.retain(|item| !item.is_empty());
    for item in &items {
        check_name(item, MAX_NAME_LENGTH).map_err(|fault| format!("The item {}: {fault}", quoted(item)))?;
    }
    Ok(items)
}

pub(super) fn prose(text: &str) -> Result<String, String> {
    check_prose(text, MAX_DESCRIPTION_LENGTH).map(|()| text.to_owned())
}

/// Designers break a long name over two lines to make it fit their own layout.
pub(super) fn name(text: &str) -> Result<String, String> {
    let lines: Vec<_> = text.split(['\n', '\t']).map(str::trim).filter(|line| !line.is_empty()).collect();
    let name = lines.join(" ");
    check_name(&name, MAX_NAME_LENGTH).map(|()| name)
}

/// One on each line, since a name may hold a comma. Or a JSON array.
pub(super) fn former_names(text: &str, is_nested: bool) -> Result<Vec<String>, String> {
    let names = list(text, is_nested, &['\n'])?;
    if names.len() > MAX_FORMER_NAMES {
        Err(format!("Give at most {MAX_FORMER_NAMES} former names."))
    } else {
        Ok(names)
    }
}

pub(super) fn collector_number(text: &str) -> Result<String, String> {
    check_name(text, MAX_NUMBER_LENGTH)?;
    let folded = fold(text);
    // A spreadsheet may save 10 as `1.0E+01`. Without the plus sign, `1E1` is a number as a card prints it.
    if let Some(number) = whole_number(&folded).filter(|_| folded.contains("e+")) {
        return Ok(number.to_string());
    }
    // Folding makes full-width digits plain.
    let is_digits = folded.bytes().all(|byte| byte.is_ascii_digit()) && text.chars().all(char::is_numeric);
    Ok(if is_digits { folded } else { without_point(text).to_owned() })
}

/// `7` for `7.0`, which is how some programs save a column of numbers.
pub(super) fn without_point(text: &str) -> &str {
    let is_number = |digits: &&str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    text.strip_suffix(".0").filter(is_number).unwrap_or(text)
}

pub(super) fn image_url(text: &str) -> Result<String, String> {
    check_name(text, MAX_URL_LENGTH)?;
    let is_web = |(scheme, rest): (&str, &str)| {
        matches!(scheme.to_ascii_lowercase().as_str(), "http" | "https")
            && rest.starts_with(|first: char| first.is_alphanumeric() || first == '[')
    };
    if text.split_once("://").is_some_and(is_web) {
        Ok(text.replace(' ', "%20"))
    } else {
        Err(format!("{} is not an address that starts with http:// or https://.", quoted(text)))
    }
}

/// `None` for JSON's `null`.
pub(super) fn effects(text: &str) -> Result<Option<serde_json::Value>, String> {
    check_prose(text, MAX_DESCRIPTION_LENGTH)?;
    let hint = if text.contains(['“', '”']) { " Its quotes must be straight." } else { "" };
    serde_json::from_str(text).map_err(|error| format!("This is not JSON: {error}.{hint}"))
}
