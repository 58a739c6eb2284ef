//! The choices of anchor cards that the rules can tell apart.
//!
//! What a rule's query matches depends on the anchors' values, which is not linear. So each choice of values
//! is solved as a program of its own, starting with the player's and moving one card away at a time.

use std::collections::{BTreeSet, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::pool::Pool;
use crate::catalogue::CardIndex;
use crate::deck::{Line, Matcher};
use crate::query::{FieldValue, ValueField};

/// Something that an anchor card makes true of a deck.
#[derive(PartialEq, Eq, Hash)]
enum Fact<'a> {
    Held {
        anchor: usize,
    },
    Value {
        anchor: usize,
        field: ValueField,
        value: FieldValue<'a>,
    },
    /// An anchor card with rules of its own is like no other.
    Rules(CardIndex),
}

/// Facts, by index.
pub(super) type Facts = BTreeSet<usize>;

/// Anchor slots that give the same facts.
pub(super) struct Profile {
    pub(super) facts: Facts,
    pub(super) slots: Vec<usize>,
    anchors: Vec<usize>,
    pub(super) is_held: bool,
    is_locked: bool,
}

/// The profiles of a deck's anchor cards.
#[derive(Debug, Clone)]
pub(super) struct Choice {
    kept: Vec<usize>,
    added: Vec<usize>,
    /// How many of the player's profiles are gone.
    pub(super) removed: usize,
    pub(super) facts: Facts,
}

pub(super) struct Profiles(pub(super) Vec<Profile>);

impl Choice {
    pub(super) fn added(&self) -> usize {
        self.added.len()
    }

    fn profiles(&self) -> impl Iterator<Item = usize> {
        self.kept.iter().chain(&self.added).copied()
    }
}

impl Profiles {
    pub(super) fn new(pool: &Pool) -> Self {
        let catalogue = pool.judge.catalogue();
        let on_cards = pool.card_rules.values().flat_map(|rules| &rules.relations);
        let relations = pool.compiled.relations.iter().chain(on_cards);
        let fields: BTreeSet<_> =
            relations.map(|(anchor, relation)| (*anchor, relation.anchor_field)).collect();
        let matcher = Matcher::new(catalogue, &pool.slots, Vec::new());
        let matching: Vec<_> =
            pool.compiled.anchors.iter().map(|anchor| matcher.select(&anchor.of)).collect();

        let in_use = pool.in_use();
        let mut known = IndexSet::new();
        let mut profiles = IndexMap::<Facts, Profile>::new();
        for (slot, Line { card, zone, .. }) in pool.slots.iter().copied().enumerate() {
            let anchors: Vec<_> = (0..matching.len()).filter(|anchor| matching[*anchor][slot]).collect();
            if anchors.is_empty() {
                continue;
            }
            let values = fields.iter().copied().filter(|(anchor, _)| anchors.contains(anchor)).flat_map(
                |(anchor, field)| {
                    field.values(catalogue, card, zone).map(move |value| Fact::Value { anchor, field, value })
                },
            );
            let rules = pool.card_rules.contains_key(&card).then_some(Fact::Rules(card));
            let facts =
                anchors.iter().map(|anchor| Fact::Held { anchor: *anchor }).chain(values).chain(rules);
            let facts: Facts = facts.map(|fact| known.insert_full(fact).0).collect();
            let new = || Profile {
                facts: facts.clone(),
                slots: Vec::new(),
                anchors,
                is_held: false,
                is_locked: false,
            };
            let profile = profiles.entry(facts.clone()).or_insert_with(new);
            profile.slots.push(slot);
            profile.is_held |= in_use[slot];
            profile.is_locked |= pool.least[slot] > 0;
        }
        Self(profiles.into_values().collect())
    }

    fn choice(&self, kept: Vec<usize>, added: Vec<usize>, removed: usize) -> Choice {
        let facts = kept.iter().chain(&added).flat_map(|profile| &self.0[*profile].facts).copied().collect();
        Choice { kept, added, removed, facts }
    }

    pub(super) fn players_choice(&self) -> Choice {
        self.choice((0..self.0.len()).filter(|profile| self.0[*profile].is_held).collect(), Vec::new(), 0)
    }

    /// The choices that remove one more profile. All removals come before any addition.
    pub(super) fn with_one_fewer(&self, choice: &Choice) -> impl Iterator<Item = Choice> {
        let removable =
            choice.kept.iter().filter(|profile| choice.added.is_empty() && !self.0[**profile].is_locked);
        removable.map(|gone| {
            let kept = choice.kept.iter().copied().filter(|profile| profile != gone).collect();
            self.choice(kept, Vec::new(), choice.removed + 1)
        })
    }

    /// The choices that add one more profile, with some new fact.
    pub(super) fn with_one_more(&self, choice: &Choice) -> impl Iterator<Item = Choice> {
        let is_new =
            |profile: &usize| !self.0[*profile].is_held && !self.0[*profile].facts.is_subset(&choice.facts);
        (0..self.0.len()).filter(is_new).map(|new| {
            self.choice(choice.kept.clone(), [choice.added.as_slice(), &[new]].concat(), choice.removed)
        })
    }

    /// For each of the format's anchors, cards that have the chosen values.
    pub(super) fn anchor_cards(&self, choice: &Choice, pool: &Pool) -> Vec<Vec<CardIndex>> {
        let mut cards = vec![Vec::new(); pool.compiled.anchors.len()];
        for profile in choice.profiles().map(|profile| &self.0[profile]) {
            profile.anchors.iter().for_each(|anchor| cards[*anchor].push(pool.slots[profile.slots[0]].card));
        }
        cards
    }

    /// The player's lines with this choice of anchor cards, to guess how promising it is.
    pub(super) fn trial_lines(&self, choice: &Choice, pool: &Pool, held: &[Line]) -> Vec<Line> {
        let gone = self
            .0
            .iter()
            .enumerate()
            .filter(|(index, profile)| profile.is_held && !choice.kept.contains(index));
        let gone: HashSet<_> =
            gone.flat_map(|(_, profile)| &profile.slots).map(|slot| pool.slots[*slot].card).collect();
        let added =
            choice.added.iter().map(|profile| Line { count: 1, ..pool.slots[self.0[*profile].slots[0]] });
        held.iter().copied().filter(|line| !gone.contains(&line.card)).chain(added).collect()
    }
}

/// The choices that have been queued.
#[derive(Default)]
pub(super) struct Seen(HashSet<(Vec<usize>, Facts)>);

impl Seen {
    pub(super) fn is_new(&mut self, choice: &Choice) -> bool {
        self.0.insert((choice.kept.clone(), choice.facts.clone()))
    }
}
