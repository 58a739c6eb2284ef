//! A sheet becomes a set: all of it, or none.

use indexmap::IndexMap;
use quarterdeck_cards::catalogue::{Set, SystemId, Visibility};
use quarterdeck_cards::json::{FieldError, step};
use quarterdeck_files::Charset;
use quarterdeck_files::sheet::{self, CellFault, Row, SheetError, Target};

use super::commit::{self, Planner, commit};
use super::impact::decks_made_illegal;
use super::set_diff::{self, SetDiff};
use super::sets::{SetChanges, SetTarget};
use super::{Publisher, Reservation, existing, moved_names};
use crate::error::{Error, Evidence, Kind, Result};
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::store::catalogue::Edit;

pub struct Upload {
    pub target: SetTarget,
    pub changes: SetChanges,
    pub sheet: Vec<u8>,
    pub charset: Charset,
    pub worksheet: Option<String>,
    /// Headers, and the columns that they stand for.
    pub columns: IndexMap<String, String>,
    /// Lets a name pass from one card to another.
    pub allows_moves: bool,
    /// Lets the sheet undo an erratum that another set's sheet made.
    pub allows_reverts: bool,
    /// Refuses whatever the upload would, and stores nothing.
    pub is_dry_run: bool,
}

/// What an upload did, or in a dry run would do.
pub struct Uploaded {
    pub system: SystemId,
    pub set: Set,
    pub is_new: bool,
    /// The version of the system, afterwards.
    pub system_version: i64,
    /// The set's revision for `If-Match`, afterwards.
    pub set_version: Option<i64>,
    pub diff: SetDiff,
    pub warnings: Vec<CellFault>,
    pub skipped_columns: Vec<String>,
    pub decks_made_illegal: usize,
}

/// Reserves memory for a sheet or a picture that is about to arrive.
pub fn make_room(
    app: &AppState,
    publisher: &Publisher,
    declared_bytes: Option<usize>,
) -> Result<Reservation> {
    app.publishing.intake.reserve(publisher.user(), declared_bytes)
}

pub async fn upload(app: &AppState, upload: Upload) -> Result<Uploaded> {
    let requester = upload.target.publisher.requester();
    let layer = upload.target.layer.clone();
    let (plan, after) = if upload.is_dry_run {
        let plan = commit::dry_run(app, &requester, &layer, upload.planner()).await?;
        let unchanged = Some(plan.before.clone());
        (plan, unchanged)
    } else {
        commit(app, &requester, &layer, upload.planner()).await?
    };
    let after = existing(after)?;
    let decks_made_illegal = decks_made_illegal(app, &requester, &plan).await?;
    let Notes { set, diff, warnings, skipped_columns } = plan.notes;
    Ok(Uploaded {
        system: layer.system,
        is_new: plan.before.catalogue().set(&set.id).is_none(),
        system_version: after.row.version,
        set_version: after.version_of_set(&set.id),
        set,
        diff,
        warnings,
        skipped_columns,
        decks_made_illegal,
    })
}

/// What planning an upload found.
struct Notes {
    set: Set,
    diff: SetDiff,
    warnings: Vec<CellFault>,
    skipped_columns: Vec<String>,
}

impl Upload {
    fn planner(self) -> impl Planner<Notes> {
        move |system: &LoadedSystem| {
            let catalogue = system.catalogue();
            let set = self.target.described(system, &self.changes)?;
            if let Some(fault) = catalogue.system().column_faults(&self.columns).first() {
                return Err(Error::parameter("columns", fault.to_string()));
            }
            let target = Target {
                worksheet: self.worksheet.as_deref(),
                columns: Some(&self.columns),
                ..Target::of(catalogue, &set.id)
            };
            let sheet = sheet::read(&self.sheet, self.charset, target).map_err(refusal)?;
            let is_private = |row: &Row| {
                catalogue.index_of(row.id.as_str()).is_some_and(|card| catalogue.is_private(card))
            };
            if sheet.rows.iter().any(is_private) {
                self.target.publisher.authorize_sharing(Some(Visibility::Private), set.visibility)?;
            }
            if !self.allows_moves {
                moved_names::check(catalogue, &set.id, &sheet.rows)?;
            }
            let (mut cards, mut diff) = set_diff::compare(catalogue, &set.id, sheet.rows)?;
            if self.allows_reverts {
                cards.guarded.clear();
            }
            if !self.target.is_readable(system) {
                diff.conceal_stored_cards();
            }
            if !self.target.reads_private_values(system) {
                diff.conceal(catalogue.system());
            }
            let edit = Edit::PutSet { set: set.clone(), label: system.set_label(&set.id), cards };
            Ok((edit, Notes { set, diff, warnings: sheet.warnings, skipped_columns: sheet.skipped_columns }))
        }
    }
}

pub(super) fn refusal(error: SheetError) -> Error {
    match error {
        SheetError::Unreadable(detail) => Error::new(Kind::Invalid, "invalid_sheet", detail),
        SheetError::Encoding(error) => Error::new(Kind::Invalid, "invalid_encoding", error.to_string()),
        SheetError::TooLarge(detail) => Error::new(Kind::TooLarge, "body_too_large", detail),
        SheetError::Cells(cells) => {
            let pointed = |cell: &CellFault| {
                let column = if cell.column.is_empty() { String::new() } else { step(&cell.column) };
                FieldError::new(format!("/{}{column}", cell.row), &cell.message)
            };
            let first = cells.first().map(ToString::to_string).unwrap_or_default();
            let detail = match cells.len() {
                0 | 1 => first,
                _ => format!("{first} (and more; see `cells`)"),
            };
            let errors = cells.iter().map(pointed).collect();
            Error::new(Kind::Invalid, "invalid_sheet", detail).with(Evidence {
                errors,
                cells,
                ..Evidence::default()
            })
        }
    }
}
