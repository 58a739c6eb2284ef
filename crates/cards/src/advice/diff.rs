//! The difference between two lists.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::catalogue::{CardId, Catalogue};
use crate::deck::{DeckEntry, DeckList};

/// What turns one list into another. A card that changes zone is removed from one and added to the other.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Diff {
    /// The copies that only the second list has.
    pub(crate) add: DeckList,
    /// The copies that only the first list has.
    pub(crate) remove: DeckList,
}

/// Compares two lists. A default zone that is written out equals one that is left out. Printings and
/// categories are not compared.
pub fn diff(catalogue: &Catalogue, from: &DeckList, to: &DeckList) -> Diff {
    let only_in = |list, other| {
        let surplus = surplus(catalogue, list, other);
        let counts =
            surplus.entries().iter().map(|entry| (entry.card.clone(), entry.zone.clone(), entry.count.get()));
        // Adding up never lengthens a list.
        DeckList::from_counts(counts).unwrap_or_default()
    };
    Diff { add: only_in(to, from), remove: only_in(from, to) }
}

/// The copies in `list` beyond those in `other`, spelt and ordered as in `list`.
pub(super) fn surplus(catalogue: &Catalogue, list: &DeckList, other: &DeckList) -> DeckList {
    let mut unmatched = IndexMap::<_, u32>::new();
    for entry in other.entries() {
        *unmatched.entry(place(catalogue, entry)).or_default() += entry.count.get();
    }
    let copies = list.entries().iter().map(|entry| {
        let available = unmatched.entry(place(catalogue, entry)).or_default();
        let matched = entry.count.get().min(*available);
        *available -= matched;
        (entry.clone(), entry.count.get() - matched)
    });
    // A part of a list is never longer than the list.
    DeckList::from_copies(copies).unwrap_or_default()
}

/// An entry's card, and its zone unless that is the default.
fn place<'a>(catalogue: &Catalogue, entry: &'a DeckEntry) -> (&'a CardId, Option<&'a str>) {
    let card = catalogue.index_of(entry.card.as_str());
    let default = card.map(|card| &catalogue.system().zones[catalogue.zones_of(card)[0]]);
    (&entry.card, entry.zone.as_ref().filter(|zone| Some(*zone) != default).map(String::as_str))
}
