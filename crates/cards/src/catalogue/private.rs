//! Private attributes.
//!
//! A catalogue takes their values off every card that it is given. So nothing that reads cards can give them
//! away, unless it first asks for [`Catalogue::with_private_values`].

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Card, Catalogue, Face, System, Value};

impl System {
    /// Whether an attribute's values reach maintainers only.
    pub fn is_private(&self, attribute: &str) -> bool {
        self.field(attribute).private || self.also_private.contains(attribute)
    }

    pub fn private_attributes(&self) -> BTreeSet<&str> {
        let declared = self.fields.iter().filter(|(_, options)| options.private).map(|(name, _)| name);
        declared.chain(&self.also_private).map(String::as_str).collect()
    }

    /// Drops the options of attributes that have been removed. A private one stays private, since earlier
    /// revisions have its values, and is private again if it comes back.
    pub fn match_fields_to_attributes(&mut self) {
        for name in Vec::from_iter(self.private_attributes().into_iter().map(str::to_owned)) {
            if self.attributes.contains_key(&name) {
                self.also_private.remove(&name);
                self.fields.entry(name).or_default().private = true;
            } else {
                self.also_private.insert(name);
            }
        }
        self.fields.retain(|name, _| self.attributes.contains_key(name));
    }

    /// Refuses a private attribute in a deck rule or a statistic, whose result would give its values away.
    pub(crate) fn check_public(&self, attribute: &str) -> Result<(), String> {
        if self.is_private(attribute) {
            return Err(format!(
                "`{attribute}` is private, so only the system's maintainers can search by it, and no rule can use it."
            ));
        }
        Ok(())
    }

    fn conceal_values(&self, values: &mut BTreeMap<String, Value>) {
        values.retain(|name, _| !self.is_private(name));
    }

    fn conceal_face(&self, face: &mut Face) {
        self.conceal_values(&mut face.attributes);
        face.back.iter_mut().for_each(|back| self.conceal_values(&mut back.attributes));
    }

    /// Whether two faces say the same to those who are no maintainers.
    pub fn look_alike(&self, first: &Face, second: &Face) -> bool {
        let [first, second] = [first, second].map(|face| {
            let mut face = face.clone();
            self.conceal_face(&mut face);
            face
        });
        first == second
    }

    /// Gives a face the private values of another, in place of its own.
    pub fn copy_private_values(&self, from: &Face, to: &mut Face) {
        let private = |values: &BTreeMap<String, Value>| {
            let mut values = values.clone();
            values.retain(|name, _| self.is_private(name));
            values
        };
        self.conceal_face(to);
        to.attributes.extend(private(&from.attributes));
        if let (Some(from), Some(to)) = (&from.back, &mut to.back) {
            to.attributes.extend(private(&from.attributes));
        }
    }

    /// The card without its private values; `None` if it has none.
    pub(super) fn concealed(&self, card: &Card) -> Option<Card> {
        let on_back = card.face.back.iter().map(|back| &back.attributes);
        let printed = card.printings.iter().map(|printing| &printing.attributes);
        let mut names = on_back.chain(printed).chain([&card.face.attributes]).flat_map(BTreeMap::keys);
        names.any(|name| self.is_private(name)).then(|| {
            let mut card = card.clone();
            self.conceal_face(&mut card.face);
            card.printings.iter_mut().for_each(|printing| self.conceal_values(&mut printing.attributes));
            card
        })
    }
}

impl Catalogue {
    /// The same cards at the same indexes, with the private values of one layer: a fan's, or with `None` the
    /// system owner's. It is for those whose layer that is.
    pub fn with_private_values(&self, author: Option<&str>) -> Self {
        let mut catalogue = self.clone();
        if let Ok(place) = self.place_of(author) {
            let part = &mut catalogue.parts[place];
            part.layer = Arc::clone(self.parts[place].layer.revealed());
            part.shows_private_values = true;
        }
        catalogue
    }

    /// Whether any layer shows its private values, so that a search may ask for them.
    pub fn shows_private_values(&self) -> bool {
        self.parts.iter().any(|part| part.shows_private_values)
    }

    /// A stored face of one of an author's cards, with no more than this catalogue shows of that card.
    pub fn admit_face(&self, author: Option<&str>, mut face: Face) -> Face {
        if !self.part_of(author).is_some_and(|part| part.shows_private_values) {
            self.system.conceal_face(&mut face);
        }
        face
    }
}
