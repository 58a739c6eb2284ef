//! Terms about a card's printings: their numbers, their own attributes and their release.

use std::ops::RangeInclusive;
use std::sync::Arc;

use chrono::NaiveDate;

use super::{Context, Query};
use crate::catalogue::{CardIndex, CardSet, Key, System};

impl Query {
    /// Makes `set:core number:5` ask both of one printing. `outer` are the sets that an enclosing term names.
    /// They are shared, since a copy for each test would take quadratic memory.
    pub(super) fn tie_to_sets(&mut self, outer: &Arc<[Key]>, system: &System) {
        let is_of_printing = match self {
            Self::All(parts) => {
                let mut named: Vec<_> = parts.iter().filter_map(Self::sets).flatten().collect();
                named.sort_unstable();
                let named = Arc::<[Key]>::from(named);
                let sets = if named.is_empty() { outer } else { &named };
                return parts.iter_mut().for_each(|part| part.tie_to_sets(sets, system));
            }
            Self::Any(parts) => return parts.iter_mut().for_each(|part| part.tie_to_sets(outer, system)),
            Self::Not(inner) => return inner.tie_to_sets(outer, system),
            Self::Attribute(index, _) => {
                system.attributes.get_index(*index).is_some_and(|(name, _)| system.field(name).per_printing)
            }
            Self::Number(_) => true,
            _ => false,
        };
        if is_of_printing && !outer.is_empty() {
            *self = Self::InSets(Arc::clone(outer), Box::new(self.clone()));
        }
    }

    /// The sets of `set:a` or `set:a|b`; `None` for any other term.
    fn sets(&self) -> Option<Vec<Key>> {
        match self {
            Self::Set(set) => Some(vec![set.clone()]),
            Self::Any(options) => {
                options.iter().map(Self::sets).collect::<Option<Vec<_>>>().map(|sets| sets.concat())
            }
            _ => None,
        }
    }
}

/// The days that a value stands for: one day, or all of a year.
pub(super) fn days_of(value: &str) -> Option<RangeInclusive<NaiveDate>> {
    match value.parse() {
        Ok(year @ 1000..=9999) => {
            Some(NaiveDate::from_ymd_opt(year, 1, 1)?..=NaiveDate::from_ymd_opt(year, 12, 31)?)
        }
        _ => value.parse().ok().map(|day| day..=day),
    }
}

impl Context<'_> {
    /// Whether one of a card's printings in some sets passes a test of a number or an attribute.
    pub(super) fn passes_in_sets(&self, card: CardIndex, sets: &[Key], query: &Query) -> bool {
        let is_named = |id: &str| sets.binary_search(&Key::text(id)).is_ok();
        self.printings(card).filter(|printing| is_named(&printing.set)).any(|printing| match query {
            Query::Number(test) => Key::of_number(printing).iter().any(|key| test.passes(key)),
            Query::Attribute(index, test) => {
                let attribute = self.catalogue.system().attributes.get_index(*index);
                attribute.is_some_and(|(name, kind)| {
                    Key::of_values(printing.attributes.get(name), *kind).iter().any(|key| test.passes(key))
                })
            }
            _ => false,
        })
    }

    /// The system owner's cards whose first set was released on one of some days.
    pub(super) fn released_in(&self, days: &RangeInclusive<NaiveDate>) -> CardSet {
        let mut cards = self.catalogue.no_cards();
        let mut earlier = self.catalogue.no_cards();
        for set in self.catalogue.sets_of(None) {
            let holder = match set.released_on {
                Some(day) if day > *days.end() => continue,
                Some(day) if days.contains(&day) => &mut cards,
                _ => &mut earlier,
            };
            self.catalogue.indexes().sets().add_equal(&Key::text(&set.id), holder);
        }
        cards.difference_with(&earlier);
        cards
    }
}
