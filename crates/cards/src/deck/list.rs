//! A list of cards as a player wrote it, unchecked.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::catalogue::CardId;

/// How many copies one entry holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count(u32);

impl Count {
    pub const MAX: u32 = 999;

    pub fn get(self) -> u32 {
        self.0
    }
}

impl TryFrom<i64> for Count {
    type Error = String;

    fn try_from(count: i64) -> Result<Self, String> {
        let allowed = u32::try_from(count).ok().filter(|count| (1..=Self::MAX).contains(count));
        allowed.map(Self).ok_or_else(|| format!("A count is from 1 to {}, not {count}.", Self::MAX))
    }
}

/// Copies of one card.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct DeckEntry {
    pub card: CardId,
    #[cfg_attr(feature = "openapi", schema(inline))]
    pub count: Count,
    /// One of the zones that the card's type allows. Left out, it is the type's default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
}

/// The entries of a deck. Those for one card and zone add up.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<DeckEntry>")]
pub struct DeckList(Vec<DeckEntry>);

impl DeckList {
    pub const MAX_ENTRIES: usize = 1000;

    /// A list of `(card, zone, copies)`, with one entry for each card and zone in order of first mention.
    /// Copies past [`Count::MAX`] spill into further entries.
    pub fn from_counts(
        counts: impl IntoIterator<Item = (CardId, Option<String>, u32)>,
    ) -> Result<Self, String> {
        let mut totals = IndexMap::<_, u32>::new();
        for (card, zone, count) in counts {
            let total = totals.entry((card, zone)).or_default();
            *total = total.saturating_add(count);
        }
        let entries = totals.into_iter().flat_map(|((card, zone), total)| {
            let counts =
                (1..=total).rev().step_by(Count::MAX as usize).map(|left| Count(left.min(Count::MAX)));
            counts.map(move |count| DeckEntry { card: card.clone(), count, zone: zone.clone() })
        });
        entries.take(Self::MAX_ENTRIES + 1).collect::<Vec<_>>().try_into()
    }

    pub fn entries(&self) -> &[DeckEntry] {
        &self.0
    }

    /// The same deck, with the entries for one card and zone added up.
    pub fn merged(self) -> Self {
        let counts = self.0.iter().map(|entry| (entry.card.clone(), entry.zone.clone(), entry.count.get()));
        // Merging never lengthens a list.
        Self::from_counts(counts).unwrap_or(self)
    }
}

impl TryFrom<Vec<DeckEntry>> for DeckList {
    type Error = String;

    fn try_from(entries: Vec<DeckEntry>) -> Result<Self, String> {
        if entries.len() > Self::MAX_ENTRIES {
            return Err(format!("A deck has at most {} entries.", Self::MAX_ENTRIES));
        }
        Ok(Self(entries))
    }
}
