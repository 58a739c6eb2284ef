//! Plays a finished game again.

use super::access::GameViewer;
use super::game::current;
use super::reading::{VisibleGame, unfinished_rematch};
use super::seating;
use super::table::{Occupant, SeatedDeck, Table, TableSeat};
use super::table_rules::{TableRules, open_deck};
use super::tables::{self, Stored};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Kind, Result};
use crate::ids::{DeckId, GameId, random_id};
use crate::service::{AppState, Requester};
use crate::store::idempotency::Key;
use crate::time::Timestamp;

pub struct Rematch {
    pub game: VisibleGame,
    /// Whether the caller had a seat at it before this request.
    pub was_seated: bool,
}

/// Opens a table like a finished one, with its other users invited. If a rematch is waiting or running, the
/// caller gets a seat at that one instead. `deck` replaces the deck of the caller's first seat.
pub async fn rematch(
    app: &AppState,
    caller: &Caller,
    id: &GameId,
    deck: Option<DeckId>,
    key: Option<Key>,
) -> Result<Rematch> {
    let user = caller.require(Scope::GamesPlay)?;
    let ended = current(app, id).await?;
    let own_seat = GameViewer::from(caller).playing_seat(&ended)?.index();
    if !ended.is_finished() {
        return Err(Error::new(
            Kind::Conflict,
            "game_not_finished",
            "Only a finished game can have a rematch.",
        ));
    }
    let deck = deck.or_else(|| deck_id(&ended.table.seats[own_seat]));
    let mut was_seated = false;
    let attempt = async || {
        let Some(existing) = unfinished_rematch(app, id).await? else {
            return open(app, caller, &ended.table, own_seat, deck.clone(), key.clone()).await;
        };
        let existing = current(app, &existing).await?;
        if existing.table.seats_of(user).is_empty() {
            return tables::try_join(app, caller, existing, deck.clone(), key.clone()).await;
        }
        was_seated = true;
        Ok(Stored::Existing(existing.table.id.clone()))
    };
    let game = tables::with_retries(app, key.as_ref(), attempt).await?;
    Ok(Rematch { game: tables::visible_to(caller, game)?, was_seated })
}

fn deck_id(seat: &TableSeat) -> Option<DeckId> {
    seat.deck.as_ref().map(|deck| deck.id.clone())
}

async fn open(
    app: &AppState,
    caller: &Caller,
    ended: &Table,
    own_seat: usize,
    own_deck: Option<DeckId>,
    key: Option<Key>,
) -> Result<Stored> {
    let user = &caller.user;
    let mut rules = TableRules::existing(app, caller, &ended.config, ended.seats.len()).await?;
    rules.load_starters(app).await?;
    let mut seats = Vec::new();
    for (index, seat) in ended.seats.iter().enumerate() {
        let occupant = match &seat.occupant {
            Occupant::User(other) if other != user => Occupant::Invited(other.clone()),
            same => same.clone(),
        };
        let deck = match occupant {
            Occupant::Invited(_) | Occupant::Open => None,
            _ if index == own_seat => open_deck(app, caller, own_deck.clone()).await.map_err(suggest_deck)?,
            _ => unless_gone(open_deck(app, caller, deck_id(seat)).await)?,
        };
        seats.push(TableSeat { was_open: occupant == Occupant::Open, occupant, deck });
    }
    let mut table = Table {
        id: GameId(random_id()),
        config: rules.config.clone(),
        creator: user.clone(),
        seed: None,
        rematch_of: Some(ended.id.clone()),
        seats,
        created_at: Timestamp::now(),
        ..*ended
    };
    let plan = move || {
        // The request cannot name a deck for any other seat, so one that is gone or illegal is replaced.
        for (index, seat) in table.seats.iter_mut().enumerate() {
            if index != own_seat && matches!(seat.occupant, Occupant::User(_) | Occupant::Bot(_)) {
                let deck = seat.deck.take().filter(|deck| rules.is_legal(deck));
                seat.deck = rules.deck_or_starter(index, deck, &format!("/seats/{index}/deck"))?;
            }
        }
        seating::open(&rules, table)
    };
    let change = app.judging.run(&Requester::user(user), plan).await?;
    tables::store(app, user, change, key).await
}

fn unless_gone(opened: Result<Option<SeatedDeck>>) -> Result<Option<SeatedDeck>> {
    match opened {
        Err(error) if error.kind == Kind::NotFound => Ok(None),
        opened => opened,
    }
}

fn suggest_deck(error: Error) -> Error {
    if error.kind != Kind::NotFound {
        return error;
    }
    Error::new(Kind::NotFound, "not_found", "There is no such deck any more. Name another in `deck`.")
}
