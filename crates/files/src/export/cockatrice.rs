//! The card database that Cockatrice needs to use a deck.

use std::collections::HashSet;

use quarterdeck_cards::catalogue::{CardIndex, Catalogue, Printing, Viewer};
use quarterdeck_cards::markup;

use super::Environment;
use crate::Export;
use crate::syntax::xml::{DECLARATION, escaped};

/// Cockatrice knows a card by its name, across all the games that it has loaded, so one that shares its name
/// carries its id too. A fan card never changes the name of the system owner's.
pub(super) fn unique_name(catalogue: &Catalogue, index: CardIndex, environment: &dyn Environment) -> String {
    let card = catalogue.card(index);
    let name = &card.face.name;
    let is_shared = match card.id.author() {
        None => catalogue.named(name).any(|other| other != index),
        Some(author) => catalogue.all_named(name).any(|other| {
            other != index
                && (!catalogue.is_fan_card(other) || catalogue.is_visible(other, Viewer::User(author)))
        }),
    };
    if is_shared || environment.is_name_taken(card) { format!("{name} [{}]", card.id) } else { name.clone() }
}

/// These cards as a Cockatrice card database, with the printings that the viewer can see.
pub fn cockatrice_database(
    catalogue: &Catalogue,
    cards: &[CardIndex],
    viewer: Viewer,
    environment: &dyn Environment,
) -> Export {
    let sets = catalogue.sets().filter(|set| catalogue.visible_set(&set.id, viewer).is_some());
    let visible: HashSet<_> = sets.clone().map(|set| &set.id).collect();
    let mut used = HashSet::new();
    let mut body = String::new();
    for card in cards {
        let printings = catalogue.card(*card).printings.iter();
        let printings: Vec<_> = printings.filter(|printing| visible.contains(&printing.set)).collect();
        used.extend(printings.iter().map(|printing| &printing.set));
        body += &card_element(catalogue, *card, &printings, environment);
    }
    let mut xml = format!("{DECLARATION}<cockatrice_carddatabase version=\"4\">\n  <sets>\n");
    for set in sets.filter(|set| used.contains(&set.id)) {
        let code = escaped(&set.id.to_uppercase());
        let name = escaped(&set.name);
        xml +=
            &format!("    <set>\n      <name>{code}</name>\n      <longname>{name}</longname>\n    </set>\n");
    }
    Export::xml(format!("{xml}  </sets>\n  <cards>\n{body}  </cards>\n</cockatrice_carddatabase>\n"), "xml")
}

fn card_element(
    catalogue: &Catalogue,
    index: CardIndex,
    printings: &[&Printing],
    environment: &dyn Environment,
) -> String {
    let card = catalogue.card(index);
    let name = escaped(&unique_name(catalogue, index, environment));
    let text = escaped(&markup::readable(&card.face.text, &catalogue.system().symbols));
    let kind = escaped(&card.face.kind);
    let mut xml = format!("    <card>\n      <name>{name}</name>\n      <text>{text}</text>\n");
    xml += &format!("      <prop>\n        <type>{kind}</type>\n        <maintype>{kind}</maintype>\n");
    // An attribute's name is always a valid element's.
    for (attribute, value) in &card.face.attributes {
        xml += &format!("        <{attribute}>{}</{attribute}>\n", escaped(&value.to_string()));
    }
    xml += "      </prop>\n";
    for printing in printings {
        let picture = escaped(&environment.picture_url(card, Some(&printing.set)));
        let number = escaped(printing.number.as_deref().unwrap_or_default());
        let set = escaped(&printing.set.to_uppercase());
        xml += &format!("      <set picurl=\"{picture}\" num=\"{number}\">{set}</set>\n");
    }
    // The picture belongs to a set, so a withdrawn card needs one too.
    if printings.is_empty() {
        let picture = escaped(&environment.picture_url(card, None));
        xml += &format!("      <set picurl=\"{picture}\">WITHDRAWN</set>\n");
    }
    xml + "    </card>\n"
}
