//! An entry whose parts come labelled: a row under a header, a JSON object or an XML element.

use html_escape::decode_html_entities;
use quarterdeck_cards::catalogue::CardIndex;

use super::line::{Counted, Entry, Fault};
use super::names::{Names, is_too_long};
use super::{Section, counts};
use quarterdeck_cards::text::fold;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Count,
    /// A name, or an id in its place.
    Card,
    Name,
    Id,
    Set,
    Number,
    Zone,
    /// A heading's text, which may or may not name a zone.
    Group,
    DeckName,
}

impl Field {
    /// What a column's header or a JSON key stands for.
    pub(super) fn of(label: &str) -> Option<Self> {
        let label = fold(label);
        Some(match label.replace([' ', '_', '-', '.', ':', '*'], "").as_str() {
            "count" | "quantity" | "qty" | "amount" | "copies" | "n" | "x" | "indeck" | "cardcount" => {
                Self::Count
            }
            "card" | "cards" => Self::Card,
            "name" | "cardname" | "title" | "cardtitle" => Self::Name,
            "id" | "cardid" | "slug" | "code" => Self::Id,
            "set" | "setcode" | "setid" | "setname" | "edition" | "expansion" | "pack" => Self::Set,
            "number" | "num" | "no" | "#" | "collectornumber" | "cardnumber" => Self::Number,
            "zone" => Self::Zone,
            "board" | "section" | "category" | "location" => Self::Group,
            "deckname" => Self::DeckName,
            _ => return None,
        })
    }
}

/// The labelled parts of one entry.
#[derive(Debug, Default)]
pub(crate) struct Fields(Vec<(Field, String)>);

impl Fields {
    /// A Cockatrice `<card>`, by its attributes.
    pub(crate) fn cockatrice(attribute: impl Fn(&str) -> Option<String>) -> Self {
        let attributes = [
            ("number", Field::Count),
            ("name", Field::Name),
            ("setShortName", Field::Set),
            ("collectorNumber", Field::Number),
            ("cardId", Field::Id),
            ("deckZone", Field::Zone),
        ];
        attributes.into_iter().filter_map(|(name, field)| Some((field, attribute(name)?))).collect()
    }

    fn count(&self) -> Result<u32, Fault> {
        let count = self.get(Field::Count).map(fold);
        counts::copies(count.as_deref().map(|count| counts::whole(count).unwrap_or(count)))
    }

    pub(super) fn get(&self, wanted: Field) -> Option<&str> {
        self.0.iter().find(|(field, _)| *field == wanted).map(|(_, text)| text.as_str())
    }
}

impl FromIterator<(Field, String)> for Fields {
    fn from_iter<I: IntoIterator<Item = (Field, String)>>(fields: I) -> Self {
        Self(fields.into_iter().filter(|(_, text)| !text.trim().is_empty()).collect())
    }
}

impl Names<'_> {
    pub(crate) fn entry(&self, fields: &Fields) -> Result<Entry, Fault> {
        if fields.0.iter().any(|(_, text)| is_too_long(text)) {
            return Err(Fault::too_long());
        }
        let position = self.identify(fields)?;
        Ok(Entry {
            position,
            count: fields.count()?,
            section: self.section_in(fields),
            counted: Counted::Before,
        })
    }

    fn section_in(&self, fields: &Fields) -> Option<Section> {
        let group = || self.headings.find(fields.get(Field::Group)?)?.section.clone();
        fields.get(Field::Zone).map(|zone| self.section_of(zone.trim())).or_else(group)
    }

    /// The count and section that an entry gives.
    pub(super) fn asked_in(&self, fields: &Fields) -> (Option<u32>, Option<Section>) {
        (fields.count().ok(), self.section_in(fields))
    }

    fn identify(&self, fields: &Fields) -> Result<CardIndex, Fault> {
        let [id, card, set, number] =
            [Field::Id, Field::Card, Field::Set, Field::Number].map(|field| fields.get(field).map(fold));
        let written = fields.get(Field::Name).or(fields.get(Field::Card));
        let full_id = [&id, &card].into_iter().flatten().find(|id| self.is_full_id(id));
        if let Some(position) = full_id.and_then(|id| self.by_id(id)) {
            // A card may have been renamed since, but another card's name is an edit that missed the id.
            let name = fields.get(Field::Name).map(fold).unwrap_or_default();
            return match self.named(&name).first() {
                Some(other)
                    if name != self.catalogue.folded_name(position)
                        && !name.contains(self.card(position).id.as_str()) =>
                {
                    Err(Fault::Ambiguous(vec![*other, position]))
                }
                _ => Ok(position),
            };
        }
        let Some(written) = written.filter(|_| full_id.is_none() || id.is_none()) else {
            let id = id.ok_or_else(|| Fault::Unreadable("This entry names no card.".to_owned()))?;
            return self.by_id(&id).ok_or_else(|| Fault::unknown(&id));
        };
        let notes: Vec<_> = [&id, &card, &set, &number].into_iter().flatten().map(String::as_str).collect();
        let notes: Vec<_> = notes.into_iter().filter(|note| !self.is_full_id(note)).collect();
        for name in [fold(written), fold(&decode_html_entities(written))] {
            if !self.named(&name).is_empty() {
                return self.choose(self.named(&name), &notes, written);
            }
        }
        // An id, or a name with its printing. A count in the name's place is some other card's name.
        match self.line(written) {
            Ok(entry) if entry.counted == Counted::Not => Ok(entry.position),
            Err(fault @ Fault::Ambiguous(_)) => Err(fault),
            _ => Err(Fault::unknown(written)),
        }
    }
}
