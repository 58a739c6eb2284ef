//! The XML decks of Cockatrice (`.cod`), MTGO (`.dek`) and OCTGN (`.o8d`).

use super::cockatrice::unique_name;
use super::{Environment, Exported, ExportedLine};
use crate::import::{CardLookup, Field, Section};
use crate::syntax::xml::{DECLARATION, escaped};

pub(super) fn cockatrice(
    deck: &Exported,
    lines: &[ExportedLine],
    lookup: &CardLookup,
    environment: &dyn Environment,
) -> String {
    let mut xml = format!("{DECLARATION}<cockatrice_deck version=\"1\">\n");
    xml += &format!("  <deckname>{}</deckname>\n", escaped(deck.name));
    xml += &format!("  <comments>{}</comments>\n", escaped(deck.description));
    let (main, side) = lines.split_at(lines.partition_point(|line| line.pile == 0));
    let zones = [("main", Section::Zone(0), main), ("side", Section::Side(lookup.headings.side_zone), side)];
    for (zone, section, lines) in
        zones.into_iter().filter(|(zone, _, lines)| *zone == "main" || !lines.is_empty())
    {
        xml += &format!("  <zone name=\"{zone}\">\n");
        for line in lines {
            let name = match line.card {
                Some((card, _)) => unique_name(lookup.catalogue, card, environment),
                None => line.id.to_string(),
            };
            let mut fields = vec![("name", Field::Name, name)];
            if let Some(printing) = line.printing {
                fields.push(("setShortName", Field::Set, printing.set.to_uppercase()));
                fields
                    .extend(printing.number.clone().map(|number| ("collectorNumber", Field::Number, number)));
            }
            let theirs: String = fields.iter().map(|(name, _, value)| attribute(name, value)).collect();
            let ours = our_attributes(
                line,
                fields.into_iter().map(|(_, field, value)| (field, value)),
                &section,
                lookup,
            );
            xml += &format!("    <card number=\"{}\"{theirs}{ours}/>\n", line.count);
        }
        xml += "  </zone>\n";
    }
    xml + "</cockatrice_deck>\n"
}

pub(super) fn mtgo(lines: &[ExportedLine], lookup: &CardLookup) -> String {
    let mut xml = format!(
        "{DECLARATION}<Deck>\n  <NetDeckID>0</NetDeckID>\n  <PreconstructedDeckID>0</PreconstructedDeckID>\n"
    );
    for line in lines {
        let is_side = line.pile > 0;
        let section = if is_side { Section::Side(lookup.headings.side_zone) } else { Section::Zone(0) };
        let name = attribute("Name", line.name());
        let ours = our_attributes(line, [(Field::Name, line.name().to_owned())], &section, lookup);
        xml += &format!("  <Cards Quantity=\"{}\" Sideboard=\"{is_side}\"{name}{ours}/>\n", line.count);
    }
    xml + "</Deck>\n"
}

pub(super) fn octgn(deck: &Exported, lines: &[ExportedLine], lookup: &CardLookup) -> String {
    let mut xml = format!("{DECLARATION}<deck>\n");
    for pile in lines.chunk_by(|left, right| left.pile == right.pile) {
        let zone = &lookup.catalogue.system().zones[pile[0].pile];
        xml += &format!("  <section{} shared=\"False\">\n", attribute("name", zone));
        for line in pile {
            let section = Section::Named(zone.clone());
            let ours = our_attributes(line, [(Field::Name, line.name().to_owned())], &section, lookup);
            xml += &format!("    <card qty=\"{}\"{ours}>{}</card>\n", line.count, escaped(line.name()));
        }
        xml += "  </section>\n";
    }
    xml + &format!("  <notes>{}</notes>\n</deck>\n", escaped(deck.description))
}

fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", escaped(value))
}

/// `cardId` and `deckZone`, where the other program's `fields` would not import as the same entry. That
/// program ignores them.
fn our_attributes(
    line: &ExportedLine,
    fields: impl IntoIterator<Item = (Field, String)>,
    section: &Section,
    lookup: &CardLookup,
) -> String {
    let Some((index, card)) = line.card else { return String::new() };
    let mut attributes = String::new();
    if card.id.author().is_some() || lookup.read_fields(&fields.into_iter().collect()).card != Ok(index) {
        attributes += &attribute("cardId", card.id.as_str());
    }
    if !line.lands_in_its_zone(section, lookup) {
        let pile = &lookup.catalogue.system().zones[line.pile];
        attributes += &attribute("deckZone", line.zone.as_ref().unwrap_or(pile));
    }
    attributes
}
