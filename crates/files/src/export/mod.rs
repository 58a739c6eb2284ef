//! Writes a deck for people and for other programs. All but Tabletop Simulator's form import again.

mod cockatrice;
mod tabletop;
mod text;

pub use cockatrice::cockatrice_database;
use serde::{Deserialize, Serialize};
use serde_json::json;
pub(super) use tabletop::MAX_TABLETOP_CARDS;

use super::Export;
use super::code::{Code, Reference};
use super::import::Names;
use super::syntax::delimited::write_row;
use quarterdeck_cards::catalogue::{Card, CardId, CardIndex, Printing};
use quarterdeck_cards::deck::{DeckList, Judge};

/// A deck to write, saved or not.
#[derive(Debug, Clone, Copy)]
pub struct Exported<'a> {
    /// May be empty.
    pub name: &'a str,
    pub description: &'a str,
    pub tags: &'a [String],
    pub list: &'a DeckList,
}

/// `code` is a short deck code, `cockatrice` a `.cod` file, and `tts` a saved object for Tabletop Simulator.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ExportKind {
    #[default]
    Text,
    Json,
    Csv,
    Code,
    Cockatrice,
    Tts,
}

/// Why a deck cannot be laid on a table. The other kinds of export never fail.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error("There is no card {0}, so it has no picture for Tabletop Simulator.")]
    UnknownCard(CardId),
    #[error("A deck for Tabletop Simulator holds at most {MAX_TABLETOP_CARDS} cards.")]
    TooLarge,
}

/// Copies of one card in one zone.
struct Line<'a> {
    id: CardId,
    /// With its position; `None` if the catalogue lacks it.
    card: Option<(CardIndex, &'a Card)>,
    /// The oldest that the viewer can see.
    printing: Option<&'a Printing>,
    count: u32,
    /// Where it is not the card's default.
    zone: Option<String>,
    /// The zone that the card counts in.
    pile: usize,
}

/// Writes a deck. `pictures` gives a card's PNG or JPEG by an absolute URL; only `tts` uses it and the back.
pub fn export(
    deck: &Exported,
    kind: ExportKind,
    judge: &Judge,
    pictures: &dyn Fn(&Card) -> String,
    card_back_url: &str,
) -> Result<Export, ExportError> {
    let lines = lines(deck.list, judge);
    let zones = &judge.catalogue().system().zones;
    Ok(match kind {
        ExportKind::Text => Export::text(text::write(deck.name, &lines, &Names::new(judge))),
        ExportKind::Json => Export::json(json(deck, judge)),
        ExportKind::Csv => Export::csv(csv(deck.name, &lines, zones)),
        ExportKind::Code => Export::text(code(judge.catalogue().id(), &lines)),
        ExportKind::Cockatrice => Export {
            bytes: cockatrice::deck(deck, &lines, &Names::new(judge)).into(),
            media_type: "application/xml",
            extension: "cod",
        },
        ExportKind::Tts => Export::json(tabletop::write(deck, &lines, zones, pictures, card_back_url)?),
    })
}

/// The list added up, by zone, type and name.
fn lines<'a>(list: &DeckList, judge: &Judge<'a>) -> Vec<Line<'a>> {
    let (catalogue, system) = (judge.catalogue(), judge.catalogue().system());
    let find = |id: &CardId| catalogue.find(id.as_str(), judge.viewer);
    let counts = list.entries().iter().map(|entry| {
        let default = find(&entry.card).map(|position| &system.zones[catalogue.zones_of(position)[0]]);
        (entry.card.clone(), entry.zone.clone().filter(|zone| Some(zone) != default), entry.count.get())
    });
    // Adding up never lengthens a list.
    let merged = DeckList::from_counts(counts).unwrap_or_else(|_| list.clone());
    let lines = merged.entries().iter().map(|entry| {
        let position = find(&entry.card);
        let allowed = position.map_or(&[0][..], |position| catalogue.zones_of(position));
        let asked = entry.zone.as_ref().and_then(|zone| system.zone(zone));
        let card = position.map(|position| (position, &**catalogue.card(position)));
        let is_visible = |printing: &&Printing| catalogue.visible_set(&printing.set, judge.viewer).is_some();
        Line {
            id: entry.card.clone(),
            card,
            printing: card.and_then(|(_, card)| card.printings.iter().find(is_visible)),
            count: entry.count.get(),
            zone: entry.zone.clone(),
            pile: asked.filter(|zone| allowed.contains(zone)).unwrap_or(allowed[0]),
        }
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort_by_key(|line| {
        (
            line.pile,
            line.card.map(|(position, card)| {
                (system.types.get_index_of(&card.face.kind), catalogue.folded_name(position), &card.id)
            }),
        )
    });
    lines
}

/// The body that saves the deck again.
fn json(deck: &Exported, judge: &Judge) -> String {
    let Exported { name, description, tags, list } = deck;
    format!(
        "{:#}\n",
        json!({"name": name, "description": description, "tags": tags, "format": judge.format.id, "cards": list})
    )
}

fn csv(deck_name: &str, lines: &[Line], zones: &[String]) -> String {
    let mut csv = String::new();
    write_row(&mut csv, ["count", "name", "id", "zone", "type", "set", "number", "deck_name"]);
    for line in lines {
        let card = line.card.map(|(_, card)| card);
        let printing = line.printing;
        let cells: [&str; 8] = [
            &line.count.to_string(),
            card.map_or("", |card| &card.face.name),
            line.id.as_str(),
            line.zone.as_ref().unwrap_or(&zones[line.pile]),
            card.map_or("", |card| &card.face.kind),
            printing.map_or("", |printing| &printing.set),
            printing.and_then(|printing| printing.number.as_deref()).unwrap_or_default(),
            deck_name,
        ];
        write_row(&mut csv, cells);
    }
    csv
}

fn code(system: &str, lines: &[Line]) -> String {
    let mut code = Code { system: system.to_owned(), ..Code::default() };
    for line in lines {
        let cards = code.zones.entry(line.zone.clone().unwrap_or_default()).or_default();
        *cards.entry(Reference::new(system, &line.id)).or_default() += line.count;
    }
    code.write()
}
