//! The cell that holds a card's rulings: lines that each start with a date, or a JSON array.

use chrono::NaiveDate;
use quarterdeck_cards::catalogue::Ruling;

use super::cells::prose;
use crate::syntax::{clean, excerpt, quoted};

const MAX_RULINGS: usize = 100;
const DATE_LENGTH: usize = "2027-03-01".len();

pub(super) fn read(text: &str) -> Result<Vec<Ruling>, String> {
    let is_json = text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']));
    let mut rulings = if is_json { from_json(text)? } else { from_lines(text)? };
    if rulings.len() > MAX_RULINGS {
        return Err(format!("A card has at most {MAX_RULINGS} rulings in a sheet."));
    }
    for ruling in &mut rulings {
        ruling.text = prose(&clean(&ruling.text))?;
        if ruling.text.is_empty() {
            return Err(format!("The ruling of {} has no text.", ruling.date));
        }
    }
    Ok(rulings)
}

fn from_json(text: &str) -> Result<Vec<Ruling>, String> {
    let fault = |error: serde_json::Error| excerpt(&error.to_string(), 200);
    serde_json::from_str(text).map_err(|error| {
        format!("This is not a JSON array of rulings with `date` and `text`: {}.", fault(error))
    })
}

/// A line with no date goes on with the ruling above it.
fn from_lines(text: &str) -> Result<Vec<Ruling>, String> {
    let mut rulings = Vec::<Ruling>::new();
    for line in text.lines() {
        match (dated(line), rulings.last_mut()) {
            (Some(ruling), _) => rulings.push(ruling),
            (None, Some(last)) if !starts_like_a_date(line) => last.text.extend(["\n", line]),
            (None, _) => {
                return Err(format!(
                    "{} does not start with a date, as in `2027-03-01: The ruling.`",
                    quoted(line)
                ));
            }
        }
    }
    Ok(rulings)
}

fn without_bullet(line: &str) -> &str {
    line.trim_start_matches(['-', '*', '•', '[', '(', ' '])
}

fn dated(line: &str) -> Option<Ruling> {
    let (date, rest) = without_bullet(line).split_at_checked(DATE_LENGTH)?;
    let date = date.parse::<NaiveDate>().ok().filter(|parsed| parsed.to_string() == date)?;
    let text = rest.trim_start_matches([']', ')', ' ']);
    let text =
        [":", "- ", "–", "—"].iter().find_map(|separator| text.strip_prefix(separator)).unwrap_or(text);
    Some(Ruling { date, text: text.to_owned() })
}

/// `1/2/2027` means different days in different countries, so it is refused and not taken for text.
fn starts_like_a_date(line: &str) -> bool {
    let word = without_bullet(line).split([' ', ':', ']', ')']).next().unwrap_or_default();
    let parts: Vec<_> = word.split(['-', '/', '.']).take(4).collect();
    parts.len() == 3 && parts.iter().all(|part| part.parse::<u16>().is_ok())
}

/// The cell that reads as these rulings.
pub(super) fn write(rulings: &[Ruling]) -> String {
    let lines: Vec<_> = rulings.iter().map(|Ruling { date, text }| format!("{date}: {text}")).collect();
    let lines = lines.join("\n");
    if read(&lines).is_ok_and(|read| read == rulings) {
        lines
    } else {
        serde_json::json!(rulings).to_string()
    }
}
