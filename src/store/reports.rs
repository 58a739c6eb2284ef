//! What users have reported to the admins.

use diesel::prelude::*;

use super::Connection;
use crate::error::Result;
use crate::ids::{DeckId, ReportId, Username};
use crate::time::Timestamp;

table! {
    reports (id) {
        id -> Text,
        kind -> Text,
        subject_id -> Text,
        deck_id -> Nullable<Text>,
        author_id -> Nullable<Text>,
        title -> Text,
        excerpt -> Text,
        reporter_id -> Nullable<Text>,
        reason -> Text,
        status -> Text,
        created_at -> BigInt,
        resolved_at -> Nullable<BigInt>,
    }
}

const DELETED_AT_ONCE: i64 = 100;

#[derive(Debug, Clone, Queryable, Insertable)]
#[diesel(table_name = reports, treat_none_as_default_value = false)]
pub struct Report {
    pub id: ReportId,
    /// The name of the subject's kind.
    pub kind: String,
    pub subject_id: String,
    /// The deck that a comment is on.
    pub deck_id: Option<DeckId>,
    /// Whose work the subject is; `None` for what is built in.
    pub author_id: Option<Username>,
    pub title: String,
    pub excerpt: String,
    /// `None` for someone who was not signed in.
    pub reporter_id: Option<Username>,
    pub reason: String,
    /// The name of its status.
    pub status: String,
    pub created_at: Timestamp,
    pub resolved_at: Option<Timestamp>,
}

pub fn find(connection: &mut Connection, id: &ReportId) -> Result<Option<Report>> {
    Ok(reports::table.find(id).first(connection).optional()?)
}

pub fn insert(connection: &mut Connection, report: &Report) -> Result<()> {
    diesel::insert_into(reports::table).values(report).execute(connection)?;
    Ok(())
}

/// Up to `limit` reports of a status that are older than the one given, newest first.
pub fn with_status(
    connection: &mut Connection,
    status: &str,
    before: Option<(Timestamp, ReportId)>,
    limit: usize,
) -> Result<Vec<Report>> {
    use reports::{created_at, id};
    let mut query = reports::table.filter(reports::status.eq(status)).into_boxed();
    if let Some((moment, last)) = before {
        query = query.filter(created_at.le(moment).and(created_at.lt(moment).or(id.lt(last))));
    }
    Ok(query.order((created_at.desc(), id.desc())).limit(limit as i64).load(connection)?)
}

/// The open reports on the subject of this one.
#[diesel::dsl::auto_type(no_type_alias)]
fn open_like<'a>(report: &'a Report) -> _ {
    let subject: &'a str = &report.subject_id;
    let kind: &'a str = &report.kind;
    reports::table
        .filter(reports::subject_id.eq(subject))
        .filter(reports::kind.eq(kind))
        .filter(reports::resolved_at.is_null())
}

/// The open reports with the same subject and reporter as this one. Those who were not signed in count as one.
pub fn open_repeats_of(connection: &mut Connection, report: &Report) -> Result<Vec<ReportId>> {
    let open = open_like(report).select(reports::id).into_boxed();
    let repeats = match &report.reporter_id {
        Some(reporter) => open.filter(reports::reporter_id.eq(reporter)),
        None => open.filter(reports::reporter_id.is_null()),
    };
    Ok(repeats.load(connection)?)
}

/// Gives a status to a report, and to every open one on the same subject.
pub fn resolve(connection: &mut Connection, report: &Report, status: &str) -> Result<()> {
    let outcome = (reports::status.eq(status), reports::resolved_at.eq(Timestamp::now()));
    diesel::update(open_like(report)).set(outcome).execute(connection)?;
    diesel::update(reports::table.find(&report.id)).set(outcome).execute(connection)?;
    Ok(())
}

pub fn count_open_by(connection: &mut Connection, reporter: &Username) -> Result<i64> {
    let open = reports::table.filter(reports::reporter_id.eq(reporter).and(reports::resolved_at.is_null()));
    Ok(open.count().get_result(connection)?)
}

/// Oldest first.
pub fn all_by(connection: &mut Connection, reporter: &Username) -> Result<Vec<Report>> {
    let own = reports::table.filter(reports::reporter_id.eq(reporter));
    Ok(own.order((reports::created_at, reports::id)).load(connection)?)
}

/// False if none of them exists.
pub fn delete(connection: &mut Connection, ids: &[ReportId]) -> Result<bool> {
    Ok(diesel::delete(reports::table.filter(reports::id.eq_any(ids))).execute(connection)? > 0)
}

/// Deletes a few of the reports that a user made, or that quote the user's work. False once there are none.
pub fn delete_some_of(connection: &mut Connection, user: &Username) -> Result<bool> {
    let theirs = reports::table.filter(reports::reporter_id.eq(user).or(reports::author_id.eq(user)));
    let ids: Vec<ReportId> = theirs.select(reports::id).limit(DELETED_AT_ONCE).load(connection)?;
    delete(connection, &ids)
}

/// Deletes a few of the reports that were resolved before a moment. False once there are none.
pub fn delete_some_resolved(connection: &mut Connection, before: Timestamp) -> Result<bool> {
    let old = reports::table.filter(reports::resolved_at.lt(before));
    let ids: Vec<ReportId> = old.select(reports::id).limit(DELETED_AT_ONCE).load(connection)?;
    delete(connection, &ids)
}
