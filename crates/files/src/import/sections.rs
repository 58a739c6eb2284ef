//! The parts of a list: the words that name them, and the zones that they put cards in.

use std::collections::HashMap;

use quarterdeck_cards::catalogue::{CardIndex, System};
use quarterdeck_cards::text::fold;

use super::CardLookup;

const MAIN: &[&str] =
    &["deck", "main", "mainboard", "main board", "maindeck", "decklist", "deck list", "library"];
const SIDE: &[&str] = &["side", "sideboard", "side board", "sidedeck", "sb", "sideboarded"];
const LEADER: &[&str] = &["commander", "cmdr", "command", "leader", "identity", "hero", "investigator"];
const COMPANION: &[&str] = &["companion"];
const MAYBE: &[&str] = &["maybe", "maybeboard", "maybe board", "considering", "wishlist"];
const TOKENS: &[&str] = &["token"];
/// Headings that say nothing of zones.
const GROUPS: &[&str] = &["card", "other", "about", "total", "grand total", "subtotal"];
/// Words that may trail a heading.
const FILLER: &[&str] = &["card", "deck", "zone", "pile", "total", "in", "copy"];

/// Where the cards of a part of a list go. A number is an index into the system's zones.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Section {
    /// Each to its type's default zone.
    #[default]
    Default,
    /// To this zone, if their type allows it.
    Zone(usize),
    /// Out of the main deck: to the system's sideboard if it has one, else to any zone but the first.
    Side(Option<usize>),
    /// To the zone of a commander or the like, if the system has one.
    Leader(Option<usize>),
    /// As `Side`, but not again if the sideboard lists them too.
    Companion(Option<usize>),
    /// To this zone, allowed or not, so that the verdict can say so.
    Named(String),
    /// Nowhere.
    Maybe,
    /// Nowhere.
    Tokens,
}

impl Section {
    /// Whether it holds only the few lines right below its heading.
    pub(super) fn is_short(&self) -> bool {
        matches!(self, Self::Leader(_) | Self::Companion(_) | Self::Tokens)
    }

    /// The zone that it names.
    pub(super) fn zone<'a>(&'a self, system: &'a System) -> Option<&'a str> {
        match self {
            Self::Zone(zone) => Some(&system.zones[*zone]),
            Self::Side(zone) | Self::Leader(zone) | Self::Companion(zone) => Some(&system.zones[(*zone)?]),
            Self::Named(zone) => Some(zone),
            Self::Default | Self::Maybe | Self::Tokens => None,
        }
    }
}

/// What a heading says of the lines below it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Heading {
    pub(crate) section: Option<Section>,
    /// Whether it names a card type, and so may stand within a sideboard or a Maybeboard.
    pub(super) is_type: bool,
}

/// The headings that one system knows.
pub(crate) struct Headings {
    /// By their [`words`].
    known: HashMap<String, Heading>,
    pub(crate) main_zone: usize,
    pub(crate) side_zone: Option<usize>,
    pub(crate) leader_zone: Option<usize>,
}

/// The folded words of a text, each in the singular.
fn words(text: &str) -> Vec<String> {
    let singular = |word: &str| match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => word.strip_suffix("es").or(word.strip_suffix(['s', 'e'])).unwrap_or(word).to_owned(),
    };
    let folded = fold(text);
    let words = folded.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(singular).collect()
}

fn key(text: &str) -> String {
    words(text).join(" ")
}

impl Headings {
    pub(super) fn new(system: &System) -> Self {
        let zone_among = |names: &[&str]| {
            system.zones.iter().position(|zone| {
                let zone = key(zone);
                let zone = zone.trim_end_matches(" deck").trim_end_matches(" zon");
                names.iter().any(|name| key(name) == zone)
            })
        };
        let main_zone = zone_among(MAIN).unwrap_or(0);
        let side_zone = zone_among(SIDE);
        let leader_zone = zone_among(LEADER).filter(|zone| *zone != main_zone);
        let companion_zone = zone_among(COMPANION).filter(|zone| *zone != main_zone);

        // Later entries replace earlier ones, so the system's own words win.
        let mut known = HashMap::new();
        let mut add = |names: &[&str], section: Option<Section>| {
            let heading = Heading { section, is_type: false };
            known.extend(names.iter().map(|name| (key(name), heading.clone())));
        };
        add(GROUPS, None);
        add(MAIN, Some(Section::Zone(main_zone)));
        add(SIDE, Some(Section::Side(side_zone)));
        add(LEADER, Some(Section::Leader(leader_zone)));
        add(COMPANION, Some(Section::Companion(side_zone)));
        add(MAYBE, Some(Section::Maybe));
        add(TOKENS, Some(Section::Tokens));
        for kind in system.types.keys() {
            known.insert(key(kind), Heading { section: None, is_type: true });
        }
        for (zone, name) in system.zones.iter().enumerate() {
            known.entry(key(name)).or_default().section = Some(match Some(zone) {
                found if found == side_zone => Section::Side(found),
                found if found == leader_zone || found == companion_zone => Section::Leader(found),
                _ => Section::Zone(zone),
            });
        }
        known.remove("");
        Self { known, main_zone, side_zone, leader_zone }
    }

    /// The heading that a text is, whatever marks and totals stand around it.
    pub(crate) fn find(&self, text: &str) -> Option<&Heading> {
        let is_filler = |word: &String| {
            word.trim_matches('x').bytes().all(|byte| byte.is_ascii_digit())
                || FILLER.iter().any(|filler| filler.trim_end_matches('e') == word)
        };
        let words = words(text);
        let needed = words.iter().rposition(|word| !is_filler(word)).map_or(1, |last| last + 1);
        let mut lengths = (needed..=words.len().min(needed + 6)).rev();
        lengths.find_map(|length| self.known.get(&words[..length].join(" ")))
    }

    /// The section that a folded tag or category names, as in `commander{top}` or `ramp,sideboard`.
    pub(super) fn section_of_tag(&self, tag: &str) -> Option<Section> {
        // Archidekt's mark for a category that is kept out of the deck.
        if tag.contains("{nodeck}") && !tag.contains("sideboard") {
            return Some(Section::Maybe);
        }
        tag.split([',', '{']).find_map(|category| {
            // People also tag a card by its type, and as one that makes tokens.
            let heading = self.known.get(&key(category)).filter(|heading| !heading.is_type)?;
            heading.section.clone().filter(|section| *section != Section::Tokens)
        })
    }
}

/// Where a card goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Placement {
    /// `None` for the card's default zone.
    pub(crate) zone: Option<String>,
    /// Whether the card went there only because it cannot be in its section's zone.
    pub(crate) is_refused: bool,
}

impl CardLookup<'_> {
    /// The section of an entry that names its own zone.
    pub(super) fn section_of_zone(&self, zone: &str) -> Section {
        let folded = fold(zone);
        let exact = self.catalogue.system().zones.iter().find(|known| fold(known) == folded);
        match (exact, self.headings.find(zone)) {
            (Some(known), _) => Section::Named(known.clone()),
            (None, Some(heading)) => heading.section.clone().unwrap_or_default(),
            (None, None) => Section::Named(zone.to_owned()),
        }
    }

    pub(crate) fn place(&self, card: CardIndex, section: &Section) -> Placement {
        let zones = &self.catalogue.system().zones;
        let allowed = self.catalogue.zones_of(card);
        let default = zones[allowed[0]].as_str();
        let named = section.zone(self.catalogue.system());
        let is_allowed = |zone: &&str| allowed.iter().any(|index| zones[*index] == *zone);
        let zone = match section {
            Section::Named(_) => named,
            Section::Leader(Some(_)) => named.filter(is_allowed),
            Section::Side(_) | Section::Companion(_) => {
                let is_spare = |zone: &&usize| **zone > 0 && Some(**zone) != self.headings.leader_zone;
                let spare = allowed.iter().find(is_spare).map(|zone| zones[*zone].as_str());
                named.filter(is_allowed).or(spare).or((allowed[0] > 0).then_some(default))
            }
            _ => named.filter(is_allowed).or(Some(default)),
        };
        Placement {
            zone: zone.filter(|zone| *zone != default).map(str::to_owned),
            is_refused: zone.is_none(),
        }
    }
}
