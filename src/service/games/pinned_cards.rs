//! A game's cards as they were when it started.
//!
//! A built-in system's own cards are all listed, whatever the decks hold. Any other card would give away a deck,
//! so a viewer gets it only from that seat's own deck or once the game has shown it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use quarterdeck_cards::catalogue::{Card, CardId, Face, Viewer};
use quarterdeck_cards::deck::LegalDeck;
use quarterdeck_games::engine::{Seat, Seats, TableSpec};
use serde::{Deserialize, Serialize};

use super::access::GameViewer;
use super::game::current;
use super::shown_cards::shown_cards;
use crate::error::{Error, Result};
use crate::ids::GameId;
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::store::{Connection, catalogue, from_json, games};
use crate::time::Timestamp;

/// One card of a game, as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pin {
    id: CardId,
    revision: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fan: Option<FanPin>,
}

#[derive(Clone, Serialize, Deserialize)]
struct FanPin {
    /// Copied, since a fan card's history can be deleted.
    face: Face,
    /// Whose decks hold it.
    seats: Seats,
}

pub struct PinnedCard {
    /// A game pins no art, so these are the printings that the catalogue shows the reader today.
    pub card: Card,
    /// Whether the catalogue shows strangers this same revision today.
    pub is_current: bool,
}

pub struct PinnedCards {
    /// `None` if it has been deleted, and its cards with it.
    pub system: Option<Arc<LoadedSystem>>,
    /// The version of the game up to which cards have been looked for.
    pub version: i32,
    /// In order of id.
    pub cards: Vec<PinnedCard>,
}

/// `decks` is in order of seat.
pub(super) fn pins(spec: &TableSpec, decks: &[LegalDeck]) -> Vec<Pin> {
    let pin = |card: &Card| Pin { id: card.id.clone(), revision: card.revision, fan: None };
    let mut pins: BTreeMap<_, _> = spec.pool.iter().map(|card| (&card.id, pin(card))).collect();
    for (seat, deck) in Seat::all(decks.len()).zip(decks) {
        for card in deck.entries().iter().map(|entry| &entry.card) {
            let pin = pins.entry(&card.id).or_insert_with(|| pin(card));
            if card.id.author().is_some() {
                let fan =
                    pin.fan.get_or_insert_with(|| FanPin { face: card.face.clone(), seats: Seats::NONE });
                fan.seats = fan.seats.iter().chain([seat]).collect();
            }
        }
    }
    pins.into_values().collect()
}

/// The cards that the viewer may know of, or of those just the ones that are `wanted`.
pub async fn read(
    app: &AppState,
    viewer: &GameViewer,
    id: &GameId,
    wanted: Option<BTreeSet<CardId>>,
) -> Result<PinnedCards> {
    let game = current(app, id).await?;
    let seat = viewer.fixed_seat(app, &game).await?;
    let system = app.catalogues.get(&game.table.config.system).await?;
    let version = game.step.version;
    let Some(loaded) = system.clone().filter(|_| game.state().is_some()) else {
        return Ok(PinnedCards { system, version, cards: Vec::new() });
    };
    let id = id.clone();
    let pins = stored_pins(app, &id).await?;
    let are_all_secret = game.table.config.is_open_table();
    let is_open = move |pin: &Pin| match &pin.fan {
        Some(fan) => seat.is_some_and(|seat| fan.seats.contains(seat)),
        None => !are_all_secret,
    };
    let may_have_secrets = pins.as_ref().is_none_or(|pins| !pins.iter().all(is_open));
    let shown = if may_have_secrets { shown_cards(app, &game, seat).await? } else { BTreeSet::new() };
    let cards = app.database.read(move |connection| {
        let is_wanted = |id: &CardId| wanted.as_ref().is_none_or(|wanted| wanted.contains(id));
        let Some(pins) = pins else {
            let started_at = games::started_at(connection, &id)?.ok_or_else(|| Error::not_found("game"))?;
            let catalogue = loaded.catalogue();
            let official = catalogue.cards_of(None).map(|card| catalogue.card(card).id.clone());
            let ids: BTreeSet<_> = official.chain(shown).filter(is_wanted).collect();
            return ids
                .into_iter()
                .filter_map(|id| as_of(connection, &loaded, id, started_at).transpose())
                .collect();
        };
        let known = pins.iter().filter(|pin| is_wanted(&pin.id) && (is_open(pin) || shown.contains(&pin.id)));
        known.filter_map(|pin| resolve(connection, &loaded, pin.clone()).transpose()).collect()
    });
    let mut cards: Vec<PinnedCard> = cards.await?;
    let reader = viewer.visitor.catalogue_viewer();
    if let Some(system) = system.as_ref().filter(|system| system.is_visible_to(reader)) {
        let catalogue = system.catalogue();
        for PinnedCard { card, .. } in &mut cards {
            if let Some(today) = catalogue.find(card.id.as_str(), reader) {
                card.printings.clone_from(&catalogue.card(today).printings);
            }
        }
    }
    Ok(PinnedCards { cards, system, version })
}

/// Whether a game that has started holds any fan card. One that recorded no pins may.
pub(super) async fn may_hold_fan_cards(app: &AppState, id: &GameId) -> Result<bool> {
    let from_pins = async {
        let pins = stored_pins(app, id).await?;
        Ok(pins.is_none_or(|pins| pins.iter().any(|pin| pin.fan.is_some())))
    };
    app.games.may_hold_fan_cards.get_or_insert_async(id, from_pins).await
}

/// Of a game that has started. They are cached, since a page asks for a picture of each.
async fn stored_pins(app: &AppState, id: &GameId) -> Result<Option<Arc<[Pin]>>> {
    let read = async {
        let id = id.clone();
        let stored = app.database.read(move |connection| games::pinned_cards(connection, &id)).await?;
        stored.as_deref().map(from_json).transpose()
    };
    app.games.pins.get_or_insert_async(id, read).await
}

fn resolve(connection: &mut Connection, system: &LoadedSystem, pin: Pin) -> Result<Option<PinnedCard>> {
    let today = public_card(system, &pin.id).filter(|card| card.revision == pin.revision);
    let face = match (pin.fan, today) {
        (Some(fan), _) => Some(system.catalogue().admit_face(pin.id.author(), fan.face)),
        (None, Some(today)) => Some(today.face.clone()),
        (None, None) => {
            let mut revisions =
                catalogue::history::of_card(connection, system.catalogue(), &pin.id)?.into_iter();
            revisions.find(|revision| revision.number as u32 == pin.revision).map(|revision| revision.content)
        }
    };
    Ok(face.map(|face| pinned(system, pin.id, pin.revision, face)))
}

/// For a game that recorded no pins: the revision that was the newest when it started.
fn as_of(
    connection: &mut Connection,
    system: &LoadedSystem,
    id: CardId,
    time: Timestamp,
) -> Result<Option<PinnedCard>> {
    let mut newest_first = catalogue::history::of_card(connection, system.catalogue(), &id)?.into_iter();
    let found = newest_first.find(|revision| revision.created_at <= time);
    Ok(found.map(|revision| pinned(system, id, revision.number as u32, revision.content)))
}

fn public_card<'a>(system: &'a LoadedSystem, id: &CardId) -> Option<&'a Card> {
    let catalogue = system.catalogue();
    catalogue.find(id.as_str(), Viewer::Stranger).map(|index| &**catalogue.card(index))
}

fn pinned(system: &LoadedSystem, id: CardId, revision: u32, face: Face) -> PinnedCard {
    let today = public_card(system, &id);
    let is_current = system.is_visible_to(Viewer::Stranger)
        && today.is_some_and(|card| card.revision == revision && card.face == face);
    PinnedCard { card: Card { id, revision, face, printings: Vec::new() }, is_current }
}
