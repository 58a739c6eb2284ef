//! Tests one card against a query, without an index. Fan cards are matched this way.

use std::borrow::Cow;

use super::{Context, Part, Prose, Query, full_id, unpunctuated_names};
use crate::catalogue::{CardIndex, Key, Printing};

impl Context<'_> {
    /// Oldest first. A private set's printing of a shared card is not there for others.
    pub(super) fn printings(&self, card: CardIndex) -> impl DoubleEndedIterator<Item = &Printing> {
        self.catalogue.card(card).printings.iter().filter(move |printing| {
            self.open_sets.contains(&printing.set)
                || self.catalogue.shows_printing(card, printing, self.viewer)
        })
    }

    pub(crate) fn test(&self, query: &Query, index: CardIndex) -> bool {
        let catalogue = self.catalogue;
        let system = catalogue.system();
        let card = catalogue.card(index);
        let prose = |prose: &Prose| match prose {
            Prose::Name => Cow::Borrowed(catalogue.searched_name(index)),
            Prose::Text => Cow::Borrowed(catalogue.folded_text(index)),
            Prose::UnpunctuatedName => {
                Cow::Owned(catalogue.folded_names(index).map(unpunctuated_names).collect())
            }
        };
        match query {
            Query::All(terms) => terms.iter().all(|term| self.test(term, index)),
            Query::Any(options) => options.iter().any(|option| self.test(option, index)),
            Query::Not(inner) => !self.test(inner, index),
            Query::Contains(field, part) => prose(field).contains(part),
            Query::Is(Prose::Name, whole) => catalogue.folded_names(index).any(|name| name == whole),
            Query::Is(field, whole) => prose(field) == *whole,
            Query::Id(id) => card.id.as_str().ends_with(id) && card.id == full_id(catalogue.id(), id),
            Query::Type(kind) => Key::text(&card.face.kind) == *kind,
            Query::Set(set) => {
                matches!(set, Key::Text(set) if self.printings(index).any(|printing| *printing.set == **set))
            }
            Query::Zone(None) | Query::Anchored { .. } => false,
            Query::Zone(Some(zone)) if self.zone.is_some() => self.zone == Some(*zone),
            Query::Zone(Some(zone)) => {
                let allowed = system.types.get(&card.face.kind);
                allowed.is_some_and(|zones| zones.as_slice().contains(&system.zones[*zone]))
            }
            Query::Legal { format, .. } => {
                self.legal.iter().any(|(id, allowed)| id == format && allowed.contains(index))
            }
            Query::Attribute(attribute, test) => {
                system.attributes.get_index(*attribute).is_some_and(|(name, kind)| {
                    let printed = self.printings(index).filter_map(|printing| printing.attributes.get(name));
                    let values = card.face.attributes.get(name).into_iter().chain(printed);
                    Key::of_values(values, *kind).iter().any(|key| test.passes(key))
                })
            }
            Query::Number(test) => {
                self.printings(index).flat_map(Key::of_number).any(|key| test.passes(&key))
            }
            Query::InSets(sets, test) => self.passes_in_sets(index, sets, test),
            Query::Release(days) => catalogue.released_on(index).is_some_and(|day| days.contains(&day)),
            Query::Has(Part::Text) => !card.face.text.is_empty(),
            Query::Has(Part::Back) => card.face.back.is_some(),
            Query::Has(Part::Rulings) => self.printings(index).any(|printing| !printing.rulings.is_empty()),
        }
    }
}
