//! Works out a game's next step. Nothing here reads or writes the database.

use std::sync::Arc;
use std::time::Duration;

use quarterdeck_games::engine::{Chance, Recording, Seat, Seats, Seeded};
use quarterdeck_games::referee::{Played, Position};
use rand::RngExt;

use super::moment::referee_of;
use crate::error::Result;
use crate::store::games::{
    GameResult, Happening, Holder, Move, Progress, Standing, Status, Step, Table, TableEvent,
};
use crate::time::Timestamp;

/// Far past the length of any real game, so that one which goes round in circles cannot grow for ever.
const MAX_VERSION: i32 = 20_000;

/// The operating system's entropy, stretched by ChaCha.
struct Secure(rand::rngs::ThreadRng);

impl Chance for Secure {
    fn below(&mut self, bound: u32) -> u32 {
        self.0.random_range(..bound.max(1))
    }
}

/// What a step's draws are for. In a seeded game each has a stream of its own.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Rules,
    Bot,
}

pub(super) fn chance(table: &Table, version: i32, purpose: Purpose) -> Box<dyn Chance> {
    match table.seed {
        Some(seed) => Box::new(Seeded::stream(seed, 2 * version as u64 + purpose as u64)),
        None => Box::new(Secure(rand::rng())),
    }
}

/// The step after `previous`, or the first, in which only `events` happen.
pub(super) fn following(
    table: &Table,
    previous: Option<&Step>,
    events: impl IntoIterator<Item = TableEvent>,
) -> Result<Step> {
    Ok(Step {
        version: previous.map_or(1, |previous| previous.version + 1),
        rules_revision: referee_of(&table.contest.system)?.revision() as i32,
        at: Timestamp::now(),
        progress: previous.map(|previous| previous.progress.clone()).unwrap_or_default(),
        action: None,
        draws: Vec::new(),
        events: events.into_iter().map(Happening::Table).collect(),
        state: None,
    })
}

/// Fills a step from [`following`] with what the rules do: the start of play, or its `action`.
pub(super) fn play_out(
    table: &Table,
    step: &mut Step,
    rules: impl FnOnce(&mut dyn Chance) -> Result<Played>,
) -> Result<Arc<dyn Position>> {
    let mut source = chance(table, step.version, Purpose::Rules);
    let mut recording = Recording::new(&mut *source);
    let Played { position, events, undisturbed } = rules(&mut recording)?;
    step.draws = recording.into_draws();
    step.events.extend(events.into_iter().map(Happening::Rules));
    step.state = Some(position.save()?);
    step.progress = match position.outcome() {
        Some(outcome) => finished(outcome.winners, outcome.reason),
        None if step.version >= MAX_VERSION => finished(Seats::NONE, "move_limit"),
        None => active(table, step, position.to_act(), undisturbed),
    };
    Ok(position.into())
}

/// `step` still has the progress of the one before it.
fn active(table: &Table, step: &Step, to_act: Seats, undisturbed: Seats) -> Progress {
    let mover = step.action.as_ref().map(|Move { seat, .. }| *seat);
    let fresh_clock = table.turn_seconds.map(|seconds| step.at + Duration::from_secs(seconds.into()));
    let seats = table.seated().map(|(seat, place)| {
        let earlier = step.progress.seats.get(seat.index());
        let running_clock = step.progress.deadline(seat).filter(|_| mover != Some(seat));
        let is_timed = to_act.contains(seat) && matches!(place.holder, Holder::User(_));
        Standing {
            fresh_since: earlier
                .filter(|_| undisturbed.contains(seat))
                .map_or(step.version, |earlier| earlier.fresh_since),
            deadline: running_clock.or(fresh_clock).filter(|_| is_timed),
        }
    });
    Progress { status: Status::Active, to_act, result: None, seats: seats.collect() }
}

fn finished(winners: Seats, reason: &str) -> Progress {
    let result = Some(GameResult { winners, reason: reason.to_owned() });
    Progress { status: Status::Finished, result, ..Progress::default() }
}

/// Ends a table that has not started.
pub(super) fn call_off(step: &mut Step, reason: &str) {
    step.events.push(Happening::Table(TableEvent::TableClosed { reason: reason.to_owned() }));
    step.progress = finished(Seats::NONE, reason);
}

pub(super) fn resignation(table: &Table, previous: &Step, losers: Seats) -> Result<Step> {
    forfeit(table, previous, losers, "resigned", |seat| TableEvent::SeatResigned { seat })
}

/// The end of the game, if a clock has run out. Only the seats whose clocks ran out first lose, however
/// late that is noticed.
pub(super) fn timeout(table: &Table, previous: &Step) -> Result<Option<Step>> {
    let progress = &previous.progress;
    let Some(first) = progress.first_deadline().filter(|first| *first <= Timestamp::now()) else {
        return Ok(None);
    };
    let late = progress.to_act.iter().filter(|seat| progress.deadline(*seat) == Some(first)).collect();
    forfeit(table, previous, late, "timeout", |seat| TableEvent::SeatTimedOut { seat }).map(Some)
}

fn forfeit(
    table: &Table,
    previous: &Step,
    losers: Seats,
    reason: &str,
    event: fn(Seat) -> TableEvent,
) -> Result<Step> {
    let is_cooperative = referee_of(&table.contest.system)?.is_cooperative();
    let winners = Seat::all(table.places.len()).filter(|seat| !is_cooperative && !losers.contains(*seat));
    Ok(Step {
        progress: finished(winners.collect(), reason),
        state: previous.state.clone(),
        ..following(table, Some(previous), losers.iter().map(event))?
    })
}
