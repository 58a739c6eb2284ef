//! The answer to an upload.

use quarterdeck_cards::catalogue::{CardId, Visibility};
use quarterdeck_files::sheet::CellFault;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::service::publishing::uploads::Uploaded;
use crate::service::publishing::{CardDiff, CardOutcome, SetDiff};

/// What an upload did, or in a dry run would do. Each list of ids is in order.
#[derive(Serialize, ToSchema)]
pub(super) struct UploadReport {
    /// The set's id: `<author>~<slug>` for a fan set.
    pub id: String,
    system: String,
    name: String,
    visibility: Visibility,
    /// Whether the set is new.
    pub created: bool,
    dry_run: bool,
    /// The system's version now. A fan's upload does not move it.
    catalogue_version: i64,
    /// New to the set, reprints included.
    added: Vec<CardId>,
    /// Already in the set, with a new revision, or a change to its printing or its private values.
    changed: Vec<CardId>,
    /// Those of `added` and `changed` that have a new name. Decks keep them.
    renamed: Vec<CardId>,
    /// Gone from the set, and in no other.
    withdrawn: Vec<CardId>,
    /// Gone from the set, but still in another.
    removed: Vec<CardId>,
    /// Cards that other sets hold too, and that the sheet revises for all of them. One that was meant to be
    /// a different card needs an `id` of its own.
    revised_reprints: Vec<CardId>,
    /// How many of the sheet's cards the set already held as they are.
    unchanged: usize,
    /// Up to 1,000 of the cards in those lists, by name and with what changed. New cards come last. It is empty
    /// for a private set if the token lacks `catalogue:read`.
    cards: Vec<UploadedCard>,
    /// What was read but not used.
    warnings: Vec<CellFault>,
    /// The headers that the system does not know. Their columns were not read, and each has a warning.
    skipped_columns: Vec<String>,
    /// How many stored decks, anyone's, are legal before the upload and not after it.
    decks_made_illegal: usize,
}

#[derive(Serialize, ToSchema)]
struct UploadedCard {
    id: CardId,
    name: String,
    /// The list that has the card: `added`, `changed`, `withdrawn` or `removed`.
    change: &'static str,
    fields: Vec<ChangedField>,
}

/// A column in which the sheet differs from the stored card. Null stands for no value.
#[derive(Serialize, ToSchema)]
struct ChangedField {
    field: String,
    before: Value,
    after: Value,
}

impl UploadReport {
    pub(super) fn new(uploaded: Uploaded, dry_run: bool) -> Self {
        let SetDiff { added, changed, renamed, withdrawn, removed, revised_reprints, unchanged, cards } =
            uploaded.diff;
        Self {
            id: uploaded.set.id.to_string(),
            system: uploaded.system.to_string(),
            name: uploaded.set.name,
            visibility: uploaded.set.visibility,
            created: uploaded.is_new,
            dry_run,
            catalogue_version: uploaded.system_version,
            added,
            changed,
            renamed,
            withdrawn,
            removed,
            revised_reprints,
            unchanged,
            cards: cards.into_iter().map(UploadedCard::from).collect(),
            warnings: uploaded.warnings,
            skipped_columns: uploaded.skipped_columns,
            decks_made_illegal: uploaded.decks_made_illegal,
        }
    }
}

impl From<CardDiff> for UploadedCard {
    fn from(CardDiff { id, name, outcome, fields }: CardDiff) -> Self {
        let change = match outcome {
            CardOutcome::Added => "added",
            CardOutcome::Changed => "changed",
            CardOutcome::Withdrawn => "withdrawn",
            CardOutcome::Removed => "removed",
        };
        let fields = fields.into_iter().map(|(field, before, after)| ChangedField { field, before, after });
        Self { id, name, change, fields: fields.collect() }
    }
}
