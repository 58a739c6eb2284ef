//! Changes to a table before play begins, each within a transaction.

use std::sync::Arc;

use quarterdeck_cards::json::FieldError;
use quarterdeck_games::engine::Seat;

use super::access::{not_your_seat, unless_hidden};
use super::venue::Venue;
use super::{Moment, moment, progression};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::catalogue::LoadedSystem;
use crate::settings::{Quota, Switch};
use crate::store::games::{self, Brought, GameId, Happening, Holder, Status, Step, Table, TableEvent};
use crate::store::{Tx, accounts};

const UNFINISHED: Quota = Quota { of: "unfinished games for each user", most: 200 };
/// This also bounds the invitations that one user can have pending.
const WAITING: Quota = Quota { of: "waiting tables for each user", most: 25 };

fn check_quotas(tx: &mut Tx, quotas: Switch, user: &Username, will_wait: bool) -> Result<()> {
    quotas.check(UNFINISHED, || games::count_held(tx, user, &[Status::Waiting, Status::Active]))?;
    quotas.check(WAITING, || if will_wait { games::count_held(tx, user, &[Status::Waiting]) } else { Ok(0) })
}

/// Checks and stores a new table. A full one starts at once.
pub(super) fn open(tx: &mut Tx, edition: &LoadedSystem, quotas: Switch, mut table: Table) -> Result<Moment> {
    let venue = Venue::new(edition, &table.contest, table.places.len())?;
    table.contest = venue.contest();
    for (seat, place) in table.places.iter_mut().enumerate() {
        let pointer = format!("/seats/{seat}/deck");
        place.deck = match &place.holder {
            Holder::User(_) => venue.deck_for_user(seat, place.deck.take(), &pointer)?,
            Holder::Bot(_) => venue.deck_for_bot(tx, seat, place.deck.take(), &pointer)?,
            Holder::Invited(user) if accounts::user(tx, user)?.is_none() => {
                return Err(Error::field(
                    "unknown_user",
                    format!("/seats/{seat}/invite"),
                    "There is no such user.",
                ));
            }
            Holder::Invited(_) | Holder::Open => None,
        };
    }
    if table.seed.is_some() && !table.is_full() {
        let message =
            "A seed gives away every secret, so only a game in which you face yourself or bots takes one.";
        return Err(FieldError::new("/seed", message).into());
    }
    check_quotas(tx, quotas, &table.creator, !table.is_full())?;
    games::insert(tx, &table)?;
    let step =
        progression::following(&table, None, [TableEvent::TableOpened { user: table.creator.clone() }])?;
    start_if_full(tx, &venue, table, step)
}

/// Seats a user in the seat kept for them, or else the lowest open one.
pub(super) fn sit(
    tx: &mut Tx,
    edition: &LoadedSystem,
    quotas: Switch,
    id: &GameId,
    user: &Username,
    deck: Option<Brought>,
) -> Result<Moment> {
    games::lock(tx, id)?;
    let (mut table, previous) = moment::head(tx, id)?;
    // Whoever came for an open seat is told that it has gone.
    let was_offered = table.places.iter().any(|place| place.was_open);
    let seat = seat_for(&table, &previous, user)
        .map_err(|refusal| if was_offered { refusal } else { unless_hidden(&table, user, refusal) })?;
    let venue = Venue::new(edition, &table.contest, table.places.len())?;
    table.places[seat.index()].deck = venue.deck_for_user(seat.index(), deck, "/deck")?;
    table.places[seat.index()].holder = Holder::User(user.clone());
    check_quotas(tx, quotas, user, false)?;
    let mut step = progression::following(
        &table,
        Some(&previous),
        [TableEvent::SeatTaken { seat, user: user.clone() }],
    )?;
    // An erratum or a ban may have overtaken a deck that has been waiting. Its verdict is not the newcomer's to see.
    let is_legal = |(seat, deck): (usize, Option<Brought>)| {
        deck.is_none() || venue.deck_for_user(seat, deck, "").is_ok()
    };
    if !table.places.iter().map(|place| place.deck.clone()).enumerate().all(is_legal) {
        progression::call_off(&mut step, "deck_illegal");
        return store(tx, table, step);
    }
    start_if_full(tx, &venue, table, step)
}

fn seat_for(table: &Table, step: &Step, user: &Username) -> Result<Seat> {
    let conflict = |code, detail| Error::new(Kind::Conflict, code, detail);
    if !table.seats_of(user).is_empty() {
        return Err(conflict("already_seated", "You already have a seat at this table."));
    }
    let seat = table.invited_seat(user).or(table.open_seat());
    let seat = seat.ok_or_else(|| conflict("table_full", "The table has no seat left for you."))?;
    require_waiting(step).map(|()| seat)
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

fn start_if_full(tx: &mut Tx, venue: &Venue, mut table: Table, mut step: Step) -> Result<Moment> {
    if !table.is_full() {
        return store(tx, table, step);
    }
    let prepared = venue.prepare(table.places.iter_mut().filter_map(|place| place.deck.as_mut()))?;
    games::save_setup(tx, &table.id, &prepared.save()?)?;
    step.events.push(Happening::Table(TableEvent::TableFilled));
    let position =
        progression::play_out(&table, &mut step, |chance| Ok(Arc::clone(&prepared).start(chance)?))?;
    let Moment { table, step, .. } = store(tx, table, step)?;
    Ok(Moment::new(table, step, Some(prepared), Some(position)))
}

fn store(tx: &mut Tx, table: Table, step: Step) -> Result<Moment> {
    games::append(tx, &table, Status::Waiting, &step)?;
    games::save_seats(tx, &table, step.progress.status)?;
    Ok(Moment::new(Arc::new(table), step, None, None))
}

pub(super) fn cancel(tx: &mut Tx, id: &GameId, user: &Username) -> Result<Moment> {
    games::lock(tx, id)?;
    let (table, previous) = moment::head(tx, id)?;
    if table.creator != *user {
        return Err(unless_hidden(&table, user, Error::forbidden("Only its creator can cancel a table.")));
    }
    require_waiting(&previous)?;
    let mut step = progression::following(&table, Some(&previous), [])?;
    progression::call_off(&mut step, "cancelled");
    store(tx, table, step)
}

/// A seat that was open opens again. One that was kept for the user cannot be filled, so the table closes.
pub(super) fn leave(tx: &mut Tx, id: &GameId, user: &Username) -> Result<Moment> {
    games::lock(tx, id)?;
    let (mut table, previous) = moment::head(tx, id)?;
    let Some(seat) = table.invited_seat(user).or(table.seats_of(user).first()) else {
        return Err(unless_hidden(
            &table,
            user,
            not_your_seat("You have no seat or invitation at this table."),
        ));
    };
    require_waiting(&previous)?;
    let mut step =
        progression::following(&table, Some(&previous), [TableEvent::SeatLeft { seat, user: user.clone() }])?;
    let place = &mut table.places[seat.index()];
    if place.was_open {
        (place.holder, place.deck) = (Holder::Open, None);
    } else {
        progression::call_off(&mut step, "declined");
    }
    store(tx, table, step)
}
