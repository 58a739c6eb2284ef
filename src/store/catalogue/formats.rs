//! Reads formats without their system's cards.

use diesel::prelude::*;
use quarterdeck_cards::snapshot::Format;

use super::schema::{format_revisions, formats};
use super::take_downs::{self, Kind};
use crate::error::Result;
use crate::ids::Username;
use crate::store::{Connection, from_json};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Queryable)]
pub struct FormatLabel {
    pub is_archived: bool,
    /// The layer's version when the format last changed.
    pub version: i64,
}

/// A format's newest revision, with all that is stored about it.
#[derive(Debug, Clone)]
pub struct FormatDetails {
    pub format: Format,
    /// `None` for a built-in format.
    pub owner: Option<Username>,
    pub label: FormatLabel,
    pub is_taken_down: bool,
    /// The built-in format that it is or extends.
    pub playable_as: Option<&'static str>,
}

pub fn format_system(connection: &mut Connection, format: &str) -> Result<Option<String>> {
    Ok(formats::table.find(format).select(formats::system_id).first(connection).optional()?)
}

/// The revision that held at a version of the format's layer.
pub(super) fn at(connection: &mut Connection, id: &str, version: i64) -> Result<Option<Format>> {
    let newest = format_revisions::table
        .filter(format_revisions::format_id.eq(id).and(format_revisions::since_version.le(version)))
        .order(format_revisions::revision.desc())
        .select((format_revisions::revision, format_revisions::definition));
    let Some((revision, spec)) = newest.first::<(i32, String)>(connection).optional()? else {
        return Ok(None);
    };
    Ok(Some(Format::new(id.into(), revision as u32, from_json(&spec)?)))
}

/// Each format with its newest revision.
#[diesel::dsl::auto_type]
fn newest() -> _ {
    formats::table.inner_join(format_revisions::table.on(
        format_revisions::format_id.eq(formats::id).and(format_revisions::revision.eq(formats::revision)),
    ))
}

/// Formats of users' systems, which have no rulebook and so cannot be played.
pub fn format_details(connection: &mut Connection, ids: &[String]) -> Result<Vec<FormatDetails>> {
    let taken_down = take_downs::among(connection, Kind::Format, ids)?;
    let rows = newest().filter(formats::id.eq_any(ids)).select((
        (formats::id, formats::system_id, formats::owner_id),
        (formats::is_archived, formats::version),
        (format_revisions::revision, format_revisions::definition),
    ));
    let rows = rows.load::<((String, String, Option<Username>), FormatLabel, (i32, String))>(connection)?;
    let details = rows.into_iter().map(|((id, system, owner), label, (revision, spec))| {
        Ok(FormatDetails {
            format: Format::new(id.as_str().into(), revision as u32, from_json(&spec)?),
            owner,
            label,
            is_taken_down: taken_down.contains(&(system, id)),
            playable_as: None,
        })
    });
    details.collect()
}

/// A system's formats whose text has an id in it. That includes all that extend it or name it as a set.
pub(super) fn mentioning(connection: &mut Connection, system: &str, id: &str) -> Result<Vec<Format>> {
    let rows = newest()
        .filter(formats::system_id.eq(system).and(format_revisions::definition.like(format!("%\"{id}\"%"))))
        .order(formats::id)
        .select((formats::id, format_revisions::revision, format_revisions::definition));
    let rows = rows.load::<(String, i32, String)>(connection)?.into_iter();
    rows.map(|(id, revision, spec)| Ok(Format::new(id.into(), revision as u32, from_json(&spec)?))).collect()
}
