//! A sheet becomes a set: all of it, or none.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Visibility, author_of};
use quarterdeck_cards::json::{FieldError, step};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_files::Charset;
use quarterdeck_files::sheet::{self, CellFault, SheetError, Target};
use serde::Serialize;
use tokio::sync::SemaphorePermit;
use utoipa::ToSchema;

use super::impact::decks_made_illegal;
use super::set_edit::{Difference, SetEdit};
use super::{Details, Publisher, edit, sets, still_there};
use crate::error::{Error, Evidence, Kind, Result};
use crate::service::catalogue::{LoadedSystem, discard};
use crate::service::{AppState, Requester};
use crate::settings::{Quota, Switch};
use crate::store::catalogue::usage;
use crate::store::{Connection, Tx};

const SETS: Quota = Quota { of: "sets for each user", most: 2000 };
const CARDS: Quota = Quota { of: "cards in a system, withdrawn ones included", most: 200_000 };
const FAN_CARDS: Quota = Quota { of: "fan cards for each user, withdrawn ones included", most: 10_000 };
/// A sheet of this size needs no room reserved, so large uploads never keep a small one out.
const SMALL_SHEET_BYTES: usize = 1 << 20;

pub struct Upload {
    pub publisher: Publisher,
    pub set: String,
    pub details: Details,
    pub sheet: Vec<u8>,
    pub charset: Charset,
}

/// What an upload did, or in a dry run would do.
#[derive(Serialize, ToSchema)]
#[schema(as = UploadReport)]
pub struct Report {
    /// The set's id: `<author>~<slug>` for a fan set.
    pub id: String,
    pub system: String,
    name: String,
    visibility: Visibility,
    /// Whether the set is new.
    pub created: bool,
    dry_run: bool,
    /// The system's version now.
    catalogue_version: u64,
    #[serde(flatten)]
    #[schema(inline)]
    difference: Difference,
    /// What was read but not used.
    warnings: Vec<CellFault>,
    /// How many stored decks, anyone's, are legal before the upload and not after it.
    decks_made_illegal: usize,
}

struct Plan {
    before: Arc<Snapshot>,
    edit: SetEdit,
    touched: Vec<String>,
    warnings: Vec<CellFault>,
    /// How many cards the system's owner has made.
    official_cards: usize,
}

/// Reserves memory for a sheet that is about to arrive, until the permit is dropped.
pub fn make_room(app: &AppState, declared_bytes: Option<usize>) -> Result<SemaphorePermit<'_>> {
    let bytes = match declared_bytes.unwrap_or(sheet::MAX_BYTES) {
        // One past the limit is refused unread.
        bytes if bytes <= SMALL_SHEET_BYTES || bytes > sheet::MAX_BYTES => 0,
        bytes => bytes as u32,
    };
    app.catalogues.intake.try_acquire_many(bytes).map_err(|_| {
        Error::new(
            Kind::Unavailable,
            "busy",
            "The server is taking too many large sheets. Try again shortly.",
        )
        .retry_after(std::time::Duration::from_secs(5))
    })
}

pub async fn publish(app: &AppState, system: &str, upload: Upload) -> Result<Report> {
    let quotas = app.settings.rate_limit;
    let requester = upload.publisher.requester();
    let (plan, after) = edit(app, requester.clone(), system, move |edition| {
        let plan = upload.plan(edition)?;
        Ok(move |tx: &mut Tx, edition: &LoadedSystem| {
            tx.lock(&format!("quotas of {}", edition.owner_of(&plan.edit.set.id).unwrap_or_default()))?;
            plan.check_quotas(tx, quotas)?;
            sets::check_hiding(tx, edition, &plan.edit.set)?;
            plan.edit.apply(tx, edition, &edition.labels.of_set(&plan.edit.set.id)).map(|_| plan)
        })
    })
    .await?;
    plan.report(app, &requester, Some(still_there(after)?.snapshot())).await
}

/// Refuses whatever [`publish`] would, and stores nothing.
pub async fn dry_run(app: &AppState, system: &str, upload: Upload) -> Result<Report> {
    let (edition, quotas) = (still_there(app.catalogues.refresh(system).await?)?, app.settings.rate_limit);
    let requester = upload.publisher.requester();
    let plan = app.packing.run(&requester, move || upload.plan(&edition)).await?;
    let checked = app.database.read(move |connection| {
        plan.check_quotas(connection, quotas)?;
        sets::check_hiding(connection, &plan.before, &plan.edit.set).map(|()| plan)
    });
    checked.await?.report(app, &requester, None).await
}

impl Upload {
    fn plan(&self, edition: &LoadedSystem) -> Result<Plan> {
        let (catalogue, id) = (edition.catalogue(), self.publisher.set_id(edition, &self.set)?);
        let set = sets::described(edition, &id, &self.details)?;
        let target = Target::of(catalogue, &id);
        let sheet = sheet::read(&self.sheet, self.charset, target).map_err(refusal)?;
        let edit = SetEdit::plan(edition, set, sheet.rows);
        Ok(Plan {
            before: edition.snapshot(),
            touched: edit.touched(edition),
            edit,
            warnings: sheet.warnings,
            official_cards: catalogue.cards().filter(|card| card.id.author().is_none()).count(),
        })
    }
}

impl Plan {
    fn is_new(&self) -> bool {
        self.before.catalogue().set(&self.edit.set.id).is_none()
    }

    fn check_quotas(&self, connection: &mut Connection, quotas: Switch) -> Result<()> {
        let id = &self.edit.set.id;
        if self.is_new() {
            quotas.check(SETS, || {
                usage::count_sets(connection, self.before.owner_of(id).unwrap_or_default())
            })?;
        }
        // There has to be room for the last new card once the others are in.
        match (self.edit.new_cards().checked_sub(1), author_of(id)) {
            (None, _) => Ok(()),
            (Some(others), None) => quotas.check(CARDS, || Ok((self.official_cards + others) as i64)),
            (Some(others), Some(author)) => {
                quotas.check(FAN_CARDS, || Ok(usage::count_fan_cards(connection, author)? + others as i64))
            }
        }
    }

    /// `after` is `None` in a dry run.
    async fn report(
        self,
        app: &AppState,
        requester: &Requester,
        after: Option<Arc<Snapshot>>,
    ) -> Result<Report> {
        let created = self.is_new();
        let Self { before, mut edit, touched, warnings, .. } = self;
        let mut report = Report {
            id: edit.set.id.to_string(),
            system: before.catalogue().id().to_string(),
            name: edit.set.name.clone(),
            visibility: edit.set.visibility,
            created,
            dry_run: after.is_none(),
            catalogue_version: after.as_ref().unwrap_or(&before).version(),
            difference: std::mem::take(&mut edit.difference),
            warnings,
            decks_made_illegal: 0,
        };
        if touched.is_empty() {
            discard((before, edit));
        } else {
            let original = Arc::clone(&before);
            let after = move || after.unwrap_or_else(|| Arc::new(edit.try_on(&original)));
            report.decks_made_illegal = decks_made_illegal(app, requester, touched, before, after).await?;
        }
        Ok(report)
    }
}

fn refusal(error: SheetError) -> Error {
    match error {
        SheetError::Encoding(error) => Error::new(Kind::Invalid, "invalid_encoding", error.to_string()),
        SheetError::Unreadable(detail) => Error::new(Kind::Invalid, "invalid_sheet", detail),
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
