//! Every way in which a system can change.

use quarterdeck_cards::catalogue::{Entry, FormatId, Set, System, Viewer, author_of};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::{Format, Snapshot};

use super::art::ArtChanges;
use super::members::TeamChange;
use super::{CardChanges, SetLabel, StoredSystem};
use crate::error::Result;

#[derive(Debug)]
pub enum Edit {
    PutSystem {
        definition: Box<System>,
        is_archived: bool,
    },
    DeleteSystem,
    Team(TeamChange),
    PutSet {
        set: Set,
        label: SetLabel,
        cards: CardChanges,
    },
    /// The changes take every card out of it.
    DeleteSet(CardChanges),
    PutFormat {
        id: FormatId,
        spec: FormatSpec,
        is_archived: bool,
    },
    DeleteFormat(FormatId),
    Art(ArtChanges),
}

impl Edit {
    /// The fan whose layer it changes; `None` for the system owner's.
    pub fn fan(&self) -> Option<&str> {
        match self {
            Self::PutSystem { .. } | Self::DeleteSystem | Self::Team(_) => None,
            Self::PutSet { cards, .. } | Self::DeleteSet(cards) => author_of(&cards.set),
            Self::PutFormat { id, .. } | Self::DeleteFormat(id) => author_of(id),
            Self::Art(changes) => author_of(changes.set()),
        }
    }

    pub fn cards(&self) -> Option<&CardChanges> {
        match self {
            Self::PutSet { cards, .. } | Self::DeleteSet(cards) => Some(cards),
            _ => None,
        }
    }

    /// Whether the system already is as the edit would leave it.
    pub fn changes_nothing(&self, before: &StoredSystem) -> bool {
        let catalogue = before.snapshot.catalogue();
        match self {
            Self::PutSystem { definition, is_archived } => {
                let current = catalogue.system();
                // Maps that differ only in order are equal, but the order is the designer's choice.
                let is_in_order = current.types.keys().eq(definition.types.keys())
                    && current.attributes.keys().eq(definition.attributes.keys());
                *current == **definition && is_in_order && *is_archived == before.row.is_archived
            }
            Self::PutSet { set, label, cards } => {
                cards.changes.is_empty()
                    && cards.amendments.is_empty()
                    && catalogue.set(&set.id) == Some(set)
                    && before.set_label(&set.id) == *label
            }
            Self::PutFormat { id, spec, is_archived } => {
                before.snapshot.format(id).is_some_and(|format| *format.spec == *spec)
                    && before.format_label(id).is_some_and(|label| label.is_archived == *is_archived)
            }
            Self::Art(changes) => changes.changes_nothing(before),
            Self::Team(TeamChange::Put(user, role)) => catalogue.role_of(Viewer::User(user)) == Some(*role),
            Self::DeleteSystem | Self::Team(_) | Self::DeleteSet(_) | Self::DeleteFormat(_) => false,
        }
    }

    /// Whether it may leave picture files without a use.
    pub fn releases_art(&self, before: &StoredSystem) -> bool {
        match self {
            Self::Art(changes) => !changes.displaced(before).is_empty(),
            Self::DeleteSet(cards) => before.art_in(&cards.set).next().is_some(),
            _ => false,
        }
    }

    /// The rules and the existing cards as the edit would leave them, for judging stored decks.
    pub fn preview(&self, before: &Snapshot) -> Result<Snapshot> {
        let mut after = before.clone();
        match self {
            Self::PutSystem { definition, .. } => after.redefine(System::clone(definition)),
            Self::PutFormat { id, spec, .. } => {
                after.put_format(Format::new(id.clone(), next_revision(before, id, spec).0, spec.clone()));
            }
            Self::PutSet { cards, .. } | Self::DeleteSet(cards) => {
                let catalogue = before.catalogue();
                let existing = cards.changes.iter().filter_map(|change| {
                    let index = catalogue.index_of(change.card.as_str())?;
                    let card = change.applied_to(catalogue.card(index), catalogue.system());
                    Some(card.map(|card| Entry::new(card, catalogue.is_private(index))))
                });
                after.put_cards(self.fan(), existing.collect::<Result<_>>()?);
                if let Self::PutSet { set, .. } = self {
                    let others = catalogue.sets_of(self.fan()).iter().filter(|other| other.id != set.id);
                    after.replace_sets(self.fan(), others.chain([set]).cloned().collect());
                }
            }
            Self::DeleteSystem | Self::Team(_) | Self::DeleteFormat(_) | Self::Art(_) => {}
        }
        Ok(after)
    }
}

/// The number of the revision that says `spec`, and whether that revision is a new one.
pub(super) fn next_revision(before: &Snapshot, id: &str, spec: &FormatSpec) -> (u32, bool) {
    match before.format(id) {
        Some(current) if *current.spec == *spec => (current.revision, false),
        Some(current) => (current.revision + 1, true),
        None => (1, true),
    }
}
