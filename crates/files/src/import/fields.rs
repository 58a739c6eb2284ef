//! An entry whose parts come labelled: a row under a header, a JSON object or an XML element.

use html_escape::decode_html_entities;
use quarterdeck_cards::catalogue::{CardIndex, SetId, Value};
use quarterdeck_cards::text::{MAX_NAME_LENGTH, check_name, fold};

use super::entry::{CountStyle, Entry, Fault, Labels, is_too_long};
use super::{CardLookup, Section, counts};
use crate::syntax::quoted;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Field {
    Count,
    /// A name, or an id in its place.
    Card,
    Name,
    Id,
    Set,
    /// The set whose printing the player chose.
    Printing,
    Number,
    Zone,
    /// A heading or a tag, which may or may not name a zone.
    Category,
    /// Yes or no: whether the entry is in this section.
    IsIn(Section),
    DeckName,
}

/// The labelled parts of one entry.
#[derive(Debug, Default)]
pub(crate) struct Fields(Vec<(Field, String)>);

impl Fields {
    pub(super) fn get(&self, wanted: &Field) -> Option<&str> {
        self.0.iter().find(|(field, _)| field == wanted).map(|(_, text)| text.as_str())
    }
}

impl<T: Into<String>> FromIterator<(Field, T)> for Fields {
    fn from_iter<I: IntoIterator<Item = (Field, T)>>(fields: I) -> Self {
        let fields = fields.into_iter().map(|(field, text)| (field, text.into()));
        Self(fields.filter(|(_, text)| !text.trim().is_empty()).collect())
    }
}

impl CardLookup<'_> {
    /// What a column's header or a JSON key stands for.
    pub(super) fn field(&self, label: &str) -> Option<Field> {
        let label = fold(label).replace([' ', '_', '-', '.', ':', '*', '?'], "");
        Some(match label.as_str() {
            "count" | "quantity" | "qty" | "amount" | "copies" | "n" | "x" | "indeck" | "cardcount" => {
                Field::Count
            }
            "card" | "cards" => Field::Card,
            "name" | "cardname" | "title" | "cardtitle" => Field::Name,
            "id" | "cardid" | "slug" | "code" => Field::Id,
            "set" | "setcode" | "setid" | "setname" | "edition" | "expansion" | "pack" => Field::Set,
            "printing" => Field::Printing,
            "number" | "num" | "no" | "#" | "collectornumber" | "cardnumber" => Field::Number,
            "zone" | "board" => Field::Zone,
            "section" | "category" | "categories" | "location" => Field::Category,
            "deckname" => Field::DeckName,
            _ => {
                let mut names = ["", "is", "in"].into_iter().filter_map(|prefix| label.strip_prefix(prefix));
                let section = names.find_map(|name| self.headings.section_of_tag(name))?;
                Some(section)
                    .filter(|section| *section != Section::Zone(self.headings.main_zone))
                    .map(Field::IsIn)?
            }
        })
    }

    pub(crate) fn read_fields(&self, fields: &Fields) -> Entry {
        if fields.0.iter().any(|(_, text)| is_too_long(text)) {
            return Entry::too_long();
        }
        let flagged = match flagged_section(fields) {
            Ok(section) => section,
            Err(cause) => return Entry::unreadable(cause),
        };
        let zone = fields.get(&Field::Zone).map(|zone| self.section_of_zone(zone.trim()));
        let category = || {
            let category = fold(fields.get(&Field::Category)?);
            let heading =
                || self.headings.find(&category)?.section.clone().filter(|found| *found != Section::Tokens);
            self.headings.section_of_tag(&category).or_else(heading)
        };
        let count = fields.get(&Field::Count).map(fold);
        // Our own JSON leaves a default zone out, and its categories never stand for one.
        let is_ours = fields.get(&Field::Card).is_some_and(|card| self.is_full_id(&fold(card)));
        let explicit = flagged.or(zone);
        let implied = if explicit.is_some() || is_ours { None } else { category() };
        let card = self.card_in(fields);
        let label = fields.get(&Field::Category).filter(|text| check_name(text, MAX_NAME_LENGTH).is_ok());
        let labels = Labels {
            printing: card.as_ref().ok().and_then(|card| {
                self.printing_in(fields, *card)
                    .or_else(|| self.chosen_printing(*card, &fold(fields.get(&Field::Set)?)))
            }),
            category: label.filter(|_| implied.is_none()).map(str::to_owned),
        };
        Entry {
            card,
            count: counts::copies(count.as_deref().map(|count| counts::whole(count).unwrap_or(count))),
            section: explicit.or(implied),
            count_style: CountStyle::Before,
            labels,
        }
    }

    /// Other tools' files use the word for a finish, such as `Foil`, which names no set.
    fn printing_in(&self, fields: &Fields, card: CardIndex) -> Option<SetId> {
        let set = fields.get(&Field::Printing)?;
        let printing = self.card(card).printings.iter().find(|printing| printing.set == set)?;
        self.catalogue.visible_set(&printing.set, self.viewer).map(|_| printing.set.clone())
    }

    fn card_in(&self, fields: &Fields) -> Result<CardIndex, Fault> {
        let [id, card, set, number] =
            [Field::Id, Field::Card, Field::Set, Field::Number].map(|field| fields.get(&field).map(fold));
        let full_id = [&id, &card].into_iter().flatten().find(|id| self.is_full_id(id));
        if let Some(found) = full_id.and_then(|id| self.by_id(id)) {
            return self.check_name_against_id(fields.get(&Field::Name), found);
        }
        let typed = fields.get(&Field::Name).or(fields.get(&Field::Card));
        let Some(typed) = typed.filter(|_| full_id.is_none() || id.is_none()) else {
            let id = id.ok_or_else(|| Fault::Unreadable("This entry names no card.".to_owned()))?;
            return self.by_id(&id).ok_or_else(|| Fault::unknown(&id));
        };
        let labels = [&id, &card, &set, &number].into_iter().flatten().map(String::as_str);
        let labels: Vec<_> = labels.filter(|label| !self.is_full_id(label)).collect();
        for name in [fold(typed), fold(&decode_html_entities(typed))] {
            if !self.named(&name).is_empty() {
                return self.choose(self.named(&name), &labels, typed);
            }
        }
        // An id, a loose spelling, or a name with its printing. With a count, it is some other card's name.
        match self.read_line(typed) {
            Entry { card: Ok(card), count_style: CountStyle::Absent, .. } => Ok(card),
            Entry { card: Err(Fault::Ambiguous(cards)), .. } => self.choose(&cards, &labels, typed),
            _ => Err(Fault::unknown(typed)),
        }
    }

    /// A card may have been renamed since the file was written, but another card's name beside its id is an
    /// edit that missed the id.
    fn check_name_against_id(&self, name: Option<&str>, card: CardIndex) -> Result<CardIndex, Fault> {
        let name = name.map(fold).unwrap_or_default();
        let agrees = name == self.catalogue.folded_name(card) || name.contains(self.card(card).id.as_str());
        match self.named(&name).first() {
            Some(other) if !agrees => Err(Fault::Ambiguous(vec![*other, card])),
            _ => Ok(card),
        }
    }
}

/// The section whose yes-or-no field says yes.
fn flagged_section(fields: &Fields) -> Result<Option<Section>, String> {
    for (field, text) in &fields.0 {
        let Field::IsIn(section) = field else { continue };
        let folded = fold(text);
        let is_ticked = matches!(folded.as_str(), "x" | "✓" | "✔" | "1.0");
        match Value::boolean(&folded).or(is_ticked.then_some(true)) {
            Some(true) => return Ok(Some(section.clone())),
            // A number may count the copies there. Other text is an attribute, such as a card's side.
            None if matches!(section, Section::Side(_) | Section::Maybe)
                && counts::whole(&folded).is_some_and(|count| count != "0.0") =>
            {
                let value = quoted(text);
                return Err(format!(
                    "A column for a zone says yes or no, not {value}. Give each zone a row."
                ));
            }
            Some(false) | None => {}
        }
    }
    Ok(None)
}
