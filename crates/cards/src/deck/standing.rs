//! What counting and finding many decks needs to know of each, which is far less than a verdict.

use std::hash::{DefaultHasher, Hash, Hasher};

use chrono::NaiveDate;
use indexmap::IndexSet;

use super::constraint::{Constraint, Grouping, Sum};
use super::judge::Resolved;
use super::{DeckList, Evaluation, Judge};
use crate::catalogue::CardIndex;

/// How a list stands in one format.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Standing {
    /// The same as its verdict's `legal`.
    pub is_legal: bool,
    /// Its cards of the format's anchors. In a format without anchors, its cards of the first rule that asks for
    /// exactly one card.
    pub leaders: Vec<CardIndex>,
    /// Equal for lists with the same copies in the same zones, whatever their order, printings and categories.
    /// It is not for storing.
    pub fingerprint: u64,
}

impl Judge<'_> {
    /// ```
    /// use quarterdeck_cards::catalogue::Viewer;
    /// use quarterdeck_cards::example;
    ///
    /// let snapshot = example::snapshot();
    /// let judge = snapshot.judge("standard", Viewer::Stranger, "2026-06-15".parse()?).ok_or("no such format")?;
    /// let standing = judge.standing(&example::list(&[("admiral", 1), ("crab", 3), ("eel", 1)]));
    /// assert!(standing.is_legal);
    /// assert_eq!(snapshot.catalogue().card(standing.leaders[0]).face.name, "Admiral");
    ///
    /// let reordered = example::list(&[("crab", 1), ("eel", 1), ("admiral", 1), ("crab", 2)]);
    /// assert_eq!(judge.standing(&reordered), standing);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn standing(&self, list: &DeckList) -> Standing {
        let Resolved { lines, faults } = self.resolve(list);
        let mut hasher = DefaultHasher::new();
        for line in &lines {
            (&self.catalogue().card(line.card).id, line.zone, line.count).hash(&mut hasher);
        }
        let deck = self.compiled().ok().map(|compiled| Evaluation::new(compiled, self.catalogue(), &lines));
        Standing {
            is_legal: faults.is_empty() && deck.as_ref().is_some_and(|deck| deck.is_legal(self.date)),
            leaders: deck.map(|deck| deck.leaders(self.date)).unwrap_or_default(),
            fingerprint: hasher.finish(),
        }
    }
}

impl Evaluation<'_> {
    pub(super) fn leaders(&self, date: NaiveDate) -> Vec<CardIndex> {
        let mut leaders = self.matcher.anchors.concat();
        if self.compiled.anchors.is_empty()
            && let Some(rule) = self.compiled.in_force(date).find(|rule| asks_for_one_card(rule))
        {
            leaders.extend(self.matcher.select(&rule.of).ones().map(|place| self.lines()[place].card));
        }
        if leaders.len() > 1 { Vec::from_iter(IndexSet::<_>::from_iter(leaders)) } else { leaders }
    }
}

fn asks_for_one_card(constraint: &Constraint) -> bool {
    let is_one = |bound: &Option<Sum>| bound.as_ref().and_then(Sum::as_constant) == Some(1);
    constraint.is_binding()
        && constraint.limit().is_some_and(|limit| {
            matches!(limit.grouping, Grouping::Whole)
                && limit.counts_copies()
                && is_one(&limit.min)
                && is_one(&limit.max)
        })
}
