//! Works out each change to a table before play begins, apart from the transaction that stores it.

use std::sync::Arc;

use quarterdeck_cards::json::FieldError;
use quarterdeck_games::engine::Seat;

use super::access::{not_your_seat, unless_hidden};
use super::game::GameAtVersion;
use super::step::{Progress, Status, Step, StoredEvent, TableEvent};
use super::table::{Occupant, SeatedDeck, Table};
use super::table_rules::TableRules;
use super::{progression, storage};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::store::{Tx, games, to_json};

/// The next version of a waiting table, ready to be stored.
pub(super) struct TableChange {
    pub(super) game: GameAtVersion,
    /// The referee's setup and the pinned cards, if the game starts.
    pinned: Option<(Vec<u8>, String)>,
}

impl TableChange {
    fn unstarted(table: Table, step: Step) -> Self {
        Self { game: GameAtVersion::unstarted(table, step), pinned: None }
    }

    /// It is a lost race if the table has changed since this was worked out.
    pub(super) fn store(self, tx: &mut Tx) -> Result<GameAtVersion> {
        let GameAtVersion { table, step, .. } = &self.game;
        if step.version == 1 {
            storage::insert_table(tx, table)?;
        }
        storage::append(tx, table, &Progress::default(), step)?;
        storage::save_seats(tx, table, step.progress.status)?;
        if let Some((setup, cards)) = &self.pinned {
            games::save_setup(tx, &table.id, setup, cards)?;
        }
        Ok(self.game)
    }
}

/// Checks a new table. A full one starts at once.
pub(super) fn open(rules: &TableRules, mut table: Table) -> Result<TableChange> {
    rules.check_audience(&table)?;
    if let Some((seat, _)) = table.bot_among(Seat::all(table.seats.len()).collect()) {
        rules.require_bots(&format!("/seats/{seat}/bot"))?;
    }
    for (index, seat) in table.seats.iter_mut().enumerate() {
        let pointer = format!("/seats/{index}/deck");
        seat.deck = match &seat.occupant {
            Occupant::User(_) => rules.check_deck(index, seat.deck.take(), &pointer)?,
            Occupant::Bot(_) => rules.deck_or_starter(index, seat.deck.take(), &pointer)?,
            Occupant::Invited(_) | Occupant::Open => None,
        };
    }
    if table.seed.is_some() && !table.is_full() {
        let message =
            "A seed gives away every secret, so only a game in which you face yourself or bots takes one.";
        return Err(FieldError::new("/seed", message).into());
    }
    let step =
        progression::next_step(&table, None, [TableEvent::TableOpened { user: table.creator.clone() }])?;
    start_if_full(rules, table, step)
}

/// The seat kept for a user, or else the lowest open one.
pub(super) fn seat_for(game: &GameAtVersion, user: &Username) -> Result<Seat> {
    let table = &game.table;
    let conflict = |code, detail| Error::new(Kind::Conflict, code, detail);
    let seat = match table.invited_seat(user).or(table.open_seat()) {
        _ if !table.seats_of(user).is_empty() => {
            Err(conflict("already_seated", "You already have a seat at this table."))
        }
        None => Err(conflict("table_full", "The table has no seat left for you.")),
        Some(seat) => require_waiting(&game.step).map(|()| seat),
    };
    // Whoever came for an open seat is told that it has gone, even at a private table.
    let was_open = table.seats.iter().any(|seat| seat.was_open);
    seat.map_err(|refusal| if was_open { refusal } else { unless_hidden(table, user, refusal) })
}

/// Puts a user in a seat from [`seat_for`].
pub(super) fn join(
    rules: &TableRules,
    before: &GameAtVersion,
    seat: Seat,
    user: Username,
    deck: Option<SeatedDeck>,
) -> Result<TableChange> {
    let mut table = Table::clone(&before.table);
    table.seats[seat.index()].deck = rules.check_deck(seat.index(), deck, "/deck")?;
    table.seats[seat.index()].occupant = Occupant::User(user.clone());
    let mut step =
        progression::next_step(&table, Some(&before.step), [TableEvent::SeatTaken { seat, user }])?;
    // An erratum or a ban may have made a waiting deck illegal. Its verdict is secret from the newcomer.
    if !before.table.seats.iter().filter_map(|seat| seat.deck.as_ref()).all(|deck| rules.is_legal(deck)) {
        progression::call_off(&mut step, "deck_illegal");
        return Ok(TableChange::unstarted(table, step));
    }
    start_if_full(rules, table, step)
}

fn start_if_full(rules: &TableRules, mut table: Table, mut step: Step) -> Result<TableChange> {
    if !table.is_full() {
        return Ok(TableChange::unstarted(table, step));
    }
    let (setup, pins) = rules.pin(table.seats.iter_mut().filter_map(|seat| seat.deck.as_mut()))?;
    step.events.push(StoredEvent::Table(TableEvent::TableFilled));
    let state =
        progression::run_rules(&table, None, &mut step, |chance| Ok(Arc::clone(&setup).start(chance)?))?;
    Ok(TableChange {
        pinned: Some((setup.save()?, to_json(&pins)?)),
        game: GameAtVersion { table: Arc::new(table), step, setup: Some(setup), state: Some(state) },
    })
}

pub(super) fn cancel(table: Table, previous: &Step, user: &Username) -> Result<TableChange> {
    if table.creator != *user {
        return Err(unless_hidden(&table, user, Error::forbidden("Only its creator can cancel a table.")));
    }
    require_waiting(previous)?;
    let mut step = progression::next_step(&table, Some(previous), [])?;
    progression::call_off(&mut step, "cancelled");
    Ok(TableChange::unstarted(table, step))
}

/// A seat that was open opens again. One that was kept for the user cannot be filled, so the table closes.
pub(super) fn leave(mut table: Table, previous: &Step, user: &Username) -> Result<TableChange> {
    let Some(seat) = table.invited_seat(user).or(table.seats_of(user).first()) else {
        let refusal = not_your_seat("You have no seat or invitation at this table.");
        return Err(unless_hidden(&table, user, refusal));
    };
    require_waiting(previous)?;
    let mut step =
        progression::next_step(&table, Some(previous), [TableEvent::SeatLeft { seat, user: user.clone() }])?;
    let left = &mut table.seats[seat.index()];
    if left.was_open {
        left.occupant = Occupant::Open;
        left.deck = None;
    } else {
        progression::call_off(&mut step, "declined");
    }
    Ok(TableChange::unstarted(table, step))
}

fn require_waiting(step: &Step) -> Result<()> {
    match (step.progress.status, &step.state) {
        (Status::Waiting, _) => Ok(()),
        (_, None) => Err(table_closed()),
        (_, Some(_)) => Err(Error::new(Kind::Conflict, "game_started", "The game has already started.")),
    }
}

pub(super) fn table_closed() -> Error {
    Error::new(Kind::Conflict, "table_closed", "The table has been called off. Its `result` says why.")
}
