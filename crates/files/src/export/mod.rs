//! Writes a deck for people and for other programs. Every kind that is a list imports again.

mod cockatrice;
mod tabletop;
mod text;
mod xml;

use quarterdeck_cards::catalogue::{Card, CardId, CardIndex, Printing};
use quarterdeck_cards::deck::{DeckEntry, DeckList, Judge, Meta};
use serde::{Deserialize, Serialize};

pub use self::cockatrice::cockatrice_database;
pub(crate) use self::tabletop::MAX_TABLETOP_CARDS;
use crate::Export;
use crate::code::{Code, Reference};
use crate::import::{CardLookup, Section};
use crate::syntax::delimited::write_row;

/// A deck to write, saved or not.
#[derive(Debug, Clone, Copy)]
pub struct Exported<'a> {
    /// May be empty.
    pub name: &'a str,
    pub description: &'a str,
    pub tags: &'a [String],
    pub meta: &'a Meta,
    pub list: &'a DeckList,
}

/// `code` is a short deck code, `arena` text for Arena, `mtgo` a `.dek` file, `forge` a `.dck`, `octgn` an
/// `.o8d`, and `cockatrice` a `.cod`. `cockatrice_cards` is the card database that the `.cod` needs, and `tts` a
/// saved object for Tabletop Simulator.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ExportKind {
    #[default]
    Text,
    Json,
    Csv,
    Code,
    Arena,
    Mtgo,
    Forge,
    Octgn,
    Cockatrice,
    CockatriceCards,
    Tts,
}

impl ExportKind {
    /// The name of a deck that has none. A JSON export is the body that saves the deck, so it needs one.
    pub fn default_name(self) -> &'static str {
        if self == Self::Json { "Untitled deck" } else { "" }
    }

    /// Whether the file links to pictures.
    pub fn has_pictures(self) -> bool {
        matches!(self, Self::CockatriceCards | Self::Tts)
    }

    /// Whether a line of the file can tell one printing of a card from another.
    fn has_printings(self) -> bool {
        matches!(self, Self::Csv | Self::Arena | Self::Forge | Self::Cockatrice | Self::Tts)
    }
}

/// What files for Cockatrice and Tabletop Simulator need to know beyond the catalogue.
pub trait Environment {
    /// The absolute address of a card's PNG or JPEG: of its printing in a set, or else of its usual one.
    fn picture_url(&self, card: &Card, set: Option<&str>) -> String;

    /// The absolute address of the picture on the back of every card.
    fn card_back_url(&self) -> String;

    /// Whether another game, which a player may load beside this one, has a card of this card's name.
    fn is_name_taken(&self, card: &Card) -> bool;
}

/// Why a deck cannot be written for Tabletop Simulator. The other kinds of export never fail.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error("There is no card {0}, so it has no picture for Tabletop Simulator.")]
    UnknownCard(CardId),
    #[error("A deck for Tabletop Simulator holds at most {MAX_TABLETOP_CARDS} cards.")]
    TooLarge,
}

/// Copies of one card in one zone.
struct ExportedLine<'a> {
    id: CardId,
    /// `None` if the catalogue lacks it.
    card: Option<(CardIndex, &'a Card)>,
    /// The one that the entry chose, or the only one. Naming one of several would be read back as a choice.
    printing: Option<&'a Printing>,
    count: u32,
    /// Where it is not the card's default.
    zone: Option<String>,
    /// The zone that the card counts in.
    pile: usize,
    category: Option<String>,
    /// The set of the printing that the entry chose, if it chose one.
    chosen_set: Option<&'a str>,
}

impl ExportedLine<'_> {
    /// The card's name, or its id if it is unknown.
    fn name(&self) -> &str {
        self.card.map_or(self.id.as_str(), |(_, card)| &card.face.name)
    }

    /// Whether an import puts the card back in its zone when it stands in this section.
    fn lands_in_its_zone(&self, section: &Section, lookup: &CardLookup) -> bool {
        let is_added = !matches!(section, Section::Maybe | Section::Tokens | Section::Companion(_));
        let placement = self.card.map(|(card, _)| lookup.place(card, section));
        is_added && placement.is_some_and(|placement| !placement.is_refused && placement.zone == self.zone)
    }
}

/// Writes a deck.
///
/// ```
/// use quarterdeck_cards::catalogue::Card;
/// use quarterdeck_cards::deck::DeckList;
/// use quarterdeck_files::{Environment, ExportKind, Exported, export};
/// # use quarterdeck_cards::catalogue::Viewer;
/// # let files = [
/// #     ("system.json", r#"{"name": "Tide", "zones": ["main"], "types": {"unit": "main"}}"#),
/// #     ("sets/core.csv", "name,type,number\nCrab,unit,7"),
/// #     ("formats/open.json", r#"{"system": "tide", "name": "Open", "visibility": "public"}"#),
/// # ];
/// # let files = files.map(|(path, text)| (path.into(), text.into()));
/// # let snapshot = quarterdeck_files::bundle::Bundle::read("tide", files)?.snapshot(None)?;
/// # let judge = snapshot.judge("open", Viewer::Stranger, Default::default()).ok_or("no such format")?;
///
/// struct Site;
///
/// impl Environment for Site {
///     fn picture_url(&self, card: &Card, _: Option<&str>) -> String {
///         format!("https://cards.example/{}.png", card.id)
///     }
///     fn card_back_url(&self) -> String {
///         "https://cards.example/back.png".into()
///     }
///     fn is_name_taken(&self, _: &Card) -> bool {
///         false
///     }
/// }
///
/// let list = DeckList::from_counts([("tide.crab".into(), None, 3)])?;
/// let deck = Exported { name: "Low Tide", description: "", tags: &[], meta: &Default::default(), list: &list };
/// let file = export(&deck, ExportKind::Forge, &judge, &Site)?;
/// assert_eq!(file.bytes, b"[metadata]\nName=Low Tide\n[Main]\n3 Crab|CORE\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export(
    deck: &Exported,
    kind: ExportKind,
    judge: &Judge,
    environment: &dyn Environment,
) -> Result<Export, ExportError> {
    let catalogue = judge.catalogue();
    let zones = &catalogue.system().zones;
    let lines = lines(deck.list, kind, judge);
    let lookup = || CardLookup::new(judge);
    Ok(match kind {
        ExportKind::Text => Export::text(text::plain(deck.name, &lines, &lookup()), "txt"),
        ExportKind::Json => Export::json(json(deck, judge)),
        ExportKind::Csv => Export::csv(csv(deck.name, &lines, zones)),
        ExportKind::Code => Export::text(code(catalogue.id(), &lines), "txt"),
        ExportKind::Arena => Export::text(text::arena(deck.name, &lines, &lookup()), "txt"),
        ExportKind::Mtgo => Export::xml(xml::mtgo(&lines, &lookup()), "dek"),
        ExportKind::Forge => Export::text(text::forge(deck.name, &lines, &lookup()), "dck"),
        ExportKind::Octgn => Export::xml(xml::octgn(deck, &lines, &lookup()), "o8d"),
        ExportKind::Cockatrice => Export::xml(xml::cockatrice(deck, &lines, &lookup(), environment), "cod"),
        ExportKind::CockatriceCards => {
            let mut cards: Vec<_> = lines.iter().filter_map(|line| Some(line.card?.0)).collect();
            cards.sort_unstable();
            cards.dedup();
            cockatrice_database(catalogue, &cards, judge.viewer, environment)
        }
        ExportKind::Tts => Export::json(tabletop::write(deck, &lines, zones, environment)?),
    })
}

/// The list added up, by zone, type and name. Categories and printings stay apart in a kind of file that holds them.
fn lines<'a>(list: &DeckList, kind: ExportKind, judge: &Judge<'a>) -> Vec<ExportedLine<'a>> {
    let catalogue = judge.catalogue();
    let system = catalogue.system();
    let find = |id: &CardId| catalogue.find(id.as_str(), judge.viewer);
    let copies = list.entries().iter().map(|entry| {
        let default = find(&entry.card).map(|card| &system.zones[catalogue.zones_of(card)[0]]);
        let zone = entry.zone.clone().filter(|zone| Some(zone) != default);
        let category = entry.category.clone().filter(|_| kind == ExportKind::Csv);
        let printing = entry.printing.clone().filter(|_| kind.has_printings());
        (
            DeckEntry { category, printing, ..DeckEntry::new(entry.card.clone(), zone, entry.count) },
            entry.count.get(),
        )
    });
    // Adding up never lengthens a list.
    let merged = DeckList::from_copies(copies).unwrap_or_else(|_| list.clone());
    let lines = merged.entries().iter().map(|entry| {
        let index = find(&entry.card);
        let allowed = index.map_or(&[0][..], |index| catalogue.zones_of(index));
        let asked = entry.zone.as_ref().and_then(|zone| system.zone(zone));
        let card = index.map(|index| (index, &**catalogue.card(index)));
        let is_visible = |printing: &&Printing| catalogue.visible_set(&printing.set, judge.viewer).is_some();
        let printings = || card.into_iter().flat_map(|(_, card)| &card.printings).filter(is_visible);
        let chosen = printings().find(|printing| Some(&printing.set) == entry.printing.as_ref());
        ExportedLine {
            id: entry.card.clone(),
            card,
            printing: chosen.or(printings().next().filter(|_| printings().count() == 1)),
            count: entry.count.get(),
            zone: entry.zone.clone(),
            pile: asked.filter(|zone| allowed.contains(zone)).unwrap_or(allowed[0]),
            category: entry.category.clone(),
            chosen_set: chosen.map(|printing| printing.set.as_str()),
        }
    });
    let mut lines: Vec<_> = lines.collect();
    let order = |(index, card): (CardIndex, &'a Card)| {
        (system.types.get_index_of(&card.face.kind), catalogue.folded_name(index), &card.id)
    };
    lines.sort_by_key(|line| (line.pile, line.card.map(order)));
    lines
}

/// The body that saves the deck again.
fn json(deck: &Exported, judge: &Judge) -> String {
    #[derive(Serialize)]
    struct Body<'a> {
        name: &'a str,
        description: &'a str,
        tags: &'a [String],
        format: &'a str,
        cards: &'a DeckList,
        #[serde(skip_serializing_if = "Meta::is_empty")]
        meta: &'a Meta,
    }
    let Exported { name, description, tags, meta, list } = *deck;
    let body = Body { name, description, tags, format: &judge.format.id, cards: list, meta };
    // Text and lists of text always serialise.
    serde_json::to_string_pretty(&body).unwrap_or_default()
        + "
"
}

fn csv(deck_name: &str, lines: &[ExportedLine], zones: &[String]) -> String {
    let mut csv = String::new();
    let header = ["count", "name", "id", "zone", "type", "set", "number", "deck_name", "category"];
    let has_categories = lines.iter().any(|line| line.category.is_some());
    let width = if has_categories { header.len() } else { header.len() - 1 };
    write_row(&mut csv, &header[..width]);
    for line in lines {
        let card = line.card.map(|(_, card)| card);
        let printing = line.printing;
        let cells: [&str; 9] = [
            &line.count.to_string(),
            card.map_or("", |card| &card.face.name),
            line.id.as_str(),
            line.zone.as_ref().unwrap_or(&zones[line.pile]),
            card.map_or("", |card| &card.face.kind),
            printing.map_or("", |printing| &printing.set),
            printing.and_then(|printing| printing.number.as_deref()).unwrap_or_default(),
            deck_name,
            line.category.as_deref().unwrap_or_default(),
        ];
        write_row(&mut csv, &cells[..width]);
    }
    csv
}

fn code(system: &str, lines: &[ExportedLine]) -> String {
    let mut code = Code { system: system.to_owned(), ..Code::default() };
    for line in lines {
        let cards = code.zones.entry(line.zone.clone().unwrap_or_default()).or_default();
        *cards.entry(Reference::new(system, &line.id)).or_default() += line.count;
    }
    code.write()
}
