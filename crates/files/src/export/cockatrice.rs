//! Cockatrice's deck file, and the card database that makes it usable there.

use std::collections::HashSet;

use super::{Exported, Line};
use crate::import::{Fields, Names, Section};
use crate::syntax::xml::escaped;
use quarterdeck_cards::catalogue::{Card, CardIndex, Catalogue};

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// Cockatrice knows a card by its name, so one that shares it carries its id too. A fan card never
/// changes the name of the system owner's.
fn unique_name(catalogue: &Catalogue, position: CardIndex) -> String {
    let card = &catalogue.card(position);
    let author = card.id.author();
    let mut rivals = catalogue.all_named(&card.face.name).filter(|other| *other != position);
    let is_rival = |other: CardIndex| {
        catalogue.card(other).id.author().is_none()
            || (author.is_some() && catalogue.is_visible(other, author.into()))
    };
    if rivals.any(is_rival) { format!("{} [{}]", card.face.name, card.id) } else { card.face.name.clone() }
}

pub(super) fn deck(deck: &Exported, lines: &[Line], names: &Names) -> String {
    let mut xml = format!("{DECLARATION}<cockatrice_deck version=\"1\">\n");
    xml += &format!("  <deckname>{}</deckname>\n", escaped(deck.name));
    xml += &format!("  <comments>{}</comments>\n", escaped(deck.description));
    let (main, side) = lines.split_at(lines.partition_point(|line| line.pile == 0));
    for (zone, section, lines) in [("main", Section::Zone(0), main), ("side", names.side(), side)] {
        if zone == "main" || !lines.is_empty() {
            xml += &format!("  <zone name=\"{zone}\">\n");
            for line in lines {
                let attributes = attributes(line, &section, names).into_iter();
                let attributes: String =
                    attributes.map(|(name, value)| format!(" {name}=\"{}\"", escaped(&value))).collect();
                xml += &format!("    <card{attributes}/>\n");
            }
            xml += "  </zone>\n";
        }
    }
    xml + "</cockatrice_deck>\n"
}

/// Cockatrice's own attributes, and two that it ignores where those would not import as the same entry.
fn attributes(line: &Line, section: &Section, names: &Names) -> Vec<(&'static str, String)> {
    let mut attributes = vec![("number", line.count.to_string())];
    let Some((position, card)) = line.card else {
        attributes.push(("name", line.id.to_string()));
        return attributes;
    };
    attributes.push(("name", unique_name(names.catalogue, position)));
    if let Some(printing) = line.printing {
        attributes.push(("setShortName", printing.set.to_uppercase()));
        attributes.extend(printing.number.clone().map(|number| ("collectorNumber", number)));
    }
    let fields = Fields::cockatrice(|wanted| {
        attributes.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.clone())
    });
    if card.id.author().is_some() || !names.entry(&fields).is_ok_and(|entry| entry.position == position) {
        attributes.push(("cardId", card.id.to_string()));
    }
    if names.zone(position, section).as_ref() != Some(&line.zone) {
        let pile = &names.catalogue.system().zones[line.pile];
        attributes.push(("deckZone", line.zone.as_ref().unwrap_or(pile).clone()));
    }
    attributes
}

/// The cards at these positions as a Cockatrice card database. Withdrawn ones, which no set holds, are left out.
pub fn cockatrice_database(
    catalogue: &Catalogue,
    cards: &[CardIndex],
    pictures: &dyn Fn(&Card) -> String,
) -> String {
    let private: HashSet<_> =
        catalogue.sets().filter(|set| !set.visibility.is_shared()).map(|set| &set.id).collect();
    let (mut body, mut sets) = (String::new(), HashSet::new());
    for position in cards {
        let Some(card) = Some(catalogue.card(*position)).filter(|card| !card.is_withdrawn()) else {
            continue;
        };
        let (name, text, kind) =
            (unique_name(catalogue, *position), &card.face.text, escaped(&card.face.kind));
        body += &format!(
            "    <card>\n      <name>{}</name>\n      <text>{}</text>\n",
            escaped(&name),
            escaped(text)
        );
        body += &format!("      <prop>\n        <type>{kind}</type>\n        <maintype>{kind}</maintype>\n");
        // An attribute's name is always a valid element's.
        for (attribute, value) in &card.face.attributes {
            body += &format!("        <{attribute}>{}</{attribute}>\n", escaped(&value.to_string()));
        }
        body += "      </prop>\n";
        let picture = escaped(&pictures(card));
        // A public fan card does not give away its author's private sets.
        let is_shown = |set| catalogue.is_private(*position) || !private.contains(set);
        for printing in card.printings.iter().filter(|printing| is_shown(&printing.set)) {
            sets.insert(printing.set.as_str());
            let number = escaped(printing.number.as_deref().unwrap_or_default());
            let set = escaped(&printing.set.to_uppercase());
            body += &format!("      <set picurl=\"{picture}\" num=\"{number}\">{set}</set>\n");
        }
        body += "    </card>\n";
    }
    let mut xml = format!("{DECLARATION}<cockatrice_carddatabase version=\"4\">\n  <sets>\n");
    for set in catalogue.sets().filter(|set| sets.contains(set.id.as_str())) {
        let (code, name) = (escaped(&set.id.to_uppercase()), escaped(&set.name));
        xml +=
            &format!("    <set>\n      <name>{code}</name>\n      <longname>{name}</longname>\n    </set>\n");
    }
    format!("{xml}  </sets>\n  <cards>\n{body}  </cards>\n</cockatrice_carddatabase>\n")
}
