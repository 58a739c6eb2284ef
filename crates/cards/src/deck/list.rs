//! A list of cards as a player wrote it, unchecked.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::catalogue::{CardId, SetId};
use crate::text::{MAX_NAME_LENGTH, check_name, fold};

/// How many copies one entry holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count(u32);

impl Count {
    pub const MAX: u32 = 999;
    pub const ONE: Self = Self(1);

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
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct DeckEntry {
    pub card: CardId,
    #[cfg_attr(feature = "openapi", schema(inline))]
    pub count: Count,
    /// One of the zones that the card's type allows. Left out, it is the type's default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// The id of the set whose printing of the card is meant. No rule depends on it. A save refuses a set that
    /// does not hold the card, unless the deck has had that printing before.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "label")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, max_length = 200))]
    pub printing: Option<SetId>,
    /// The group that the player files these copies under, such as `Removal`. No rule depends on it.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "label")]
    #[cfg_attr(feature = "openapi", schema(max_length = 200))]
    pub category: Option<String>,
}

impl DeckEntry {
    /// Copies with no printing or category.
    pub fn new(card: CardId, zone: Option<String>, count: Count) -> Self {
        Self { card, count, zone, printing: None, category: None }
    }
}

/// One line of text. A blank one, which is what an empty form field sends, is none.
fn label<'de, D: Deserializer<'de>, T: From<String>>(field: D) -> Result<Option<T>, D::Error> {
    let text = Option::<String>::deserialize(field)?.filter(|text| !fold(text).is_empty());
    text.iter().try_for_each(|text| check_name(text, MAX_NAME_LENGTH)).map_err(de::Error::custom)?;
    Ok(text.map(T::from))
}

/// The entries of a deck. Those for one card and zone add up, unless they differ in printing or category.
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
        let entry = |(card, zone, copies)| (DeckEntry::new(card, zone, Count::ONE), copies);
        Self::from_copies(counts.into_iter().map(entry))
    }

    /// As [`Self::from_counts`], but entries that differ in printing or category stay apart. The number beside
    /// each entry replaces its count.
    pub fn from_copies(copies: impl IntoIterator<Item = (DeckEntry, u32)>) -> Result<Self, String> {
        let mut totals = IndexMap::<_, u32>::new();
        for (entry, count) in copies {
            let total = totals.entry(DeckEntry { count: Count::ONE, ..entry }).or_default();
            *total = total.saturating_add(count);
        }
        let entries = totals.into_iter().flat_map(|(entry, total)| {
            let counts =
                (1..=total).rev().step_by(Count::MAX as usize).map(|left| Count(left.min(Count::MAX)));
            counts.map(move |count| DeckEntry { count, ..entry.clone() })
        });
        entries.take(Self::MAX_ENTRIES + 1).collect::<Vec<_>>().try_into()
    }

    pub fn entries(&self) -> &[DeckEntry] {
        &self.0
    }

    /// The same deck, with the entries that differ only in their counts added up.
    pub fn merged(self) -> Self {
        let copies = self.0.iter().map(|entry| (entry.clone(), entry.count.get()));
        // Merging never lengthens a list.
        Self::from_copies(copies).unwrap_or(self)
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
