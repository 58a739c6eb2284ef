//! A Forge deck (`.dck`): `[metadata]` with `Key=value` lines, and then a `[Section]` for each zone.

use crate::import::builder::ListBuilder;
use crate::import::{ImportError, check_lines};

pub(super) fn is_likely(file: &str) -> bool {
    let mut lines = file.lines().map(str::trim);
    lines.any(|line| line.eq_ignore_ascii_case("[metadata]")) && lines.any(|line| !line.is_empty())
}

pub(super) fn read(file: &str, list: &mut ListBuilder) -> Result<(), ImportError> {
    let lines = (1..).zip(file.lines().map(str::trim));
    let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', ';']));
    check_lines(lines.clone().count())?;
    // A section is entered at its first card, since Forge also writes empty ones and ones for settings.
    let mut next_section = None;
    let mut is_metadata = false;
    for (number, line) in lines {
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            is_metadata = name.eq_ignore_ascii_case("metadata");
            next_section = (!is_metadata).then_some((number, name));
        } else if let Some((key, value)) = setting(line) {
            match key.to_ascii_lowercase().as_str() {
                "name" if is_metadata => list.set_name(value),
                "description" | "comment" if is_metadata => {
                    list.imported.description = Some(value.to_owned())
                }
                _ => {}
            }
        } else {
            if let Some((number, name)) = next_section.take() {
                list.enter_part(number, name);
            }
            list.add(number, line, list.lookup.read_line(line))?;
        }
    }
    Ok(())
}

/// `Key=value`. A card's line starts with its count.
fn setting(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once('=')?;
    key.starts_with(char::is_alphabetic).then(|| (key.trim(), value.trim()))
}
