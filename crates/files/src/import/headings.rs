//! Headings, and the zones that they put cards in.

use std::collections::HashMap;

use super::names::Names;
use quarterdeck_cards::catalogue::{CardIndex, System};
use quarterdeck_cards::text::fold;

const MAIN: [&str; 8] =
    ["deck", "main", "mainboard", "main board", "maindeck", "decklist", "deck list", "library"];
const SIDE: [&str; 5] = ["side", "sideboard", "side board", "sidedeck", "sb"];
const MAYBE: [&str; 5] = ["maybe", "maybeboard", "maybe board", "considering", "wishlist"];
const GROUPS: [&str; 6] = ["card", "other", "about", "total", "grand total", "subtotal"];
/// Words that may trail a heading.
const FILLER: [&str; 7] = ["card", "deck", "zone", "pile", "total", "in", "copy"];

/// Where the cards of a part of a list go.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Section {
    /// Each to its type's default zone.
    #[default]
    Default,
    /// To this zone of the system, if their type allows it.
    Zone(usize),
    /// Out of the main deck: to the system's sideboard if it has one, else to any zone but the first.
    Side(Option<usize>),
    /// To this zone, allowed or not, so that the verdict can say so.
    Named(String),
    /// Nowhere.
    Maybe,
}

/// What a heading says of the lines below it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Heading {
    pub(crate) section: Option<Section>,
    /// Whether it names a card type, and so may stand within a Maybeboard.
    pub(super) is_type: bool,
}

/// The headings that one system knows, by their [`words`].
pub(super) struct Headings(HashMap<String, Heading>);

/// The folded words of a text, each in the singular.
fn words(text: &str) -> Vec<String> {
    let singular = |word: &str| match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => word.strip_suffix("es").or(word.strip_suffix(['s', 'e'])).unwrap_or(word).to_owned(),
    };
    let folded = fold(text);
    folded
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(singular)
        .collect()
}

fn key(text: &str) -> String {
    words(text).join(" ")
}

impl Headings {
    pub(super) fn new(system: &System) -> Self {
        let zone_among = |names: &[&str]| {
            system.zones.iter().position(|zone| {
                let zone = key(zone);
                names.iter().any(|name| key(name) == zone.trim_end_matches(" deck"))
            })
        };
        let (main, side) = (zone_among(&MAIN).unwrap_or(0), zone_among(&SIDE));
        let mut headings: HashMap<_, _> =
            GROUPS.iter().map(|group| (key(group), Heading::default())).collect();
        let mut add = |name: &str, section: Section| {
            headings.insert(key(name), Heading { section: Some(section), is_type: false });
        };
        MAIN.iter().for_each(|name| add(name, Section::Zone(main)));
        SIDE.iter().for_each(|name| add(name, Section::Side(side)));
        MAYBE.iter().for_each(|name| add(name, Section::Maybe));
        for (zone, name) in system.zones.iter().enumerate() {
            add(name, if side == Some(zone) { Section::Side(side) } else { Section::Zone(zone) });
        }
        for kind in system.types.keys() {
            headings.entry(key(kind)).or_default().is_type = true;
        }
        headings.remove("");
        Self(headings)
    }

    /// The heading that a text is, whatever marks and totals stand around it.
    pub(super) fn find(&self, text: &str) -> Option<&Heading> {
        let is_filler = |word: &String| {
            word.trim_matches('x').bytes().all(|byte| byte.is_ascii_digit())
                || FILLER.iter().any(|filler| filler.trim_end_matches('e') == word)
        };
        let words = words(text);
        let needed = words.iter().rposition(|word| !is_filler(word)).map_or(1, |last| last + 1);
        (needed..=words.len().min(needed + 6)).rev().find_map(|length| self.0.get(&words[..length].join(" ")))
    }
}

impl Names<'_> {
    /// The section that `side` opens.
    pub(crate) fn side(&self) -> Section {
        self.headings.find("side").and_then(|heading| heading.section.clone()).unwrap_or_default()
    }

    /// The section of an entry that names its own zone.
    pub(super) fn section_of(&self, zone: &str) -> Section {
        let (zones, folded) = (&self.catalogue.system().zones, fold(zone));
        match zones.iter().find(|known| fold(known) == folded) {
            Some(known) => Section::Named(known.clone()),
            None => {
                let heading =
                    self.headings.find(zone).map(|heading| heading.section.clone().unwrap_or_default());
                heading.unwrap_or_else(|| Section::Named(zone.to_owned()))
            }
        }
    }

    /// The `zone` of a card's entry in a section; `None` if it is in a sideboard and cannot be.
    pub(crate) fn zone(&self, position: CardIndex, section: &Section) -> Option<Option<String>> {
        let (zones, allowed) = (&self.catalogue.system().zones, self.catalogue.zones_of(position));
        let zone = match section {
            Section::Zone(zone) | Section::Side(Some(zone)) if allowed.contains(zone) => &zones[*zone],
            Section::Side(_) => &zones[*allowed.iter().find(|zone| **zone > 0)?],
            Section::Named(zone) => zone,
            Section::Default | Section::Zone(_) | Section::Maybe => &zones[allowed[0]],
        };
        Some((*zone != zones[allowed[0]]).then(|| zone.clone()))
    }
}
