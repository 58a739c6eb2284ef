//! What every reader produces: copies of one card, or the reason why there are none.

use quarterdeck_cards::catalogue::{CardIndex, SetId};

use super::suggestions::MAX_SUGGESTIONS;
use super::{MAX_LINE_LENGTH, Section};

/// One line, row or element. Its count and section are known even where its card is not.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) card: Result<CardIndex, Fault>,
    pub(crate) count: Result<u32, Fault>,
    /// Where the entry itself puts its cards, whatever the heading says.
    pub(crate) section: Option<Section>,
    pub(super) count_style: CountStyle,
    pub(super) labels: Labels,
}

/// What a deck keeps of an entry though no rule depends on it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Labels {
    pub(super) printing: Option<SetId>,
    pub(super) category: Option<String>,
}

impl Entry {
    pub(super) fn unreadable(cause: impl Into<String>) -> Self {
        let fault = Fault::Unreadable(cause.into());
        Self {
            card: Err(fault.clone()),
            count: Err(fault),
            section: None,
            count_style: CountStyle::Absent,
            labels: Labels::default(),
        }
    }

    pub(super) fn too_long() -> Self {
        Self::unreadable(format!("A line is at most {MAX_LINE_LENGTH} characters long."))
    }

    pub(super) fn is_unknown(&self) -> bool {
        matches!(self.card, Err(Fault::Unknown(_)))
    }

    /// Whether the entry has a number that can only be a count.
    pub(super) fn is_counted(&self) -> bool {
        matches!(self.count_style, CountStyle::Before | CountStyle::After)
    }

    pub(super) fn copies(&self) -> u64 {
        self.count.as_ref().map_or(0, |count| u64::from(*count))
    }
}

/// How a line gives its count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum CountStyle {
    /// `Name`
    #[default]
    Absent,
    /// `3 Name`
    Before,
    /// `Name x3`
    After,
    /// `Name 3` or `Name (3)`, which could also be a heading with its total.
    BareAfter,
    /// `2. Name`: one copy if this is the second item of a numbered list.
    Ordinal(u32),
}

/// Why an entry adds nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The parts of the line that may be the name, the likeliest first.
    Unknown(Vec<String>),
    Ambiguous(Vec<CardIndex>),
    /// The count as it was written.
    InvalidCount(String),
    UnclearCount(&'static str),
    Unreadable(String),
}

impl Fault {
    pub(super) fn unknown(name: &str) -> Self {
        Self::Unknown(vec![name.to_owned()])
    }

    pub(super) fn ambiguous(cards: &[CardIndex]) -> Self {
        Self::Ambiguous(cards.iter().copied().take(2 * MAX_SUGGESTIONS).collect())
    }
}

pub(super) fn is_too_long(line: &str) -> bool {
    line.len() > MAX_LINE_LENGTH && line.trim().chars().nth(MAX_LINE_LENGTH).is_some()
}
