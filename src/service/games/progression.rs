//! Works out a game's next step. Nothing here reads or writes the database.

use std::sync::Arc;

use quarterdeck_games::engine::{Chance, Recording, Seat, Seats, Seeded};
use quarterdeck_games::referee::{GameState, Transition};
use rand::RngExt;

use super::saved_state::SavedState;
use super::step::{GameResult, Progress, SeatProgress, Status, Step, StoredEvent, TableEvent};
use super::table::{Occupant, Table, TableSeat};
use crate::error::Result;
use crate::time::Timestamp;

/// Far past the length of any real game, so that one which goes round in circles cannot grow for ever.
const MAX_VERSION: i32 = 20_000;

/// A cryptographically secure generator.
struct SecureChance(rand::rngs::ThreadRng);

impl Chance for SecureChance {
    fn below(&mut self, bound: u32) -> u32 {
        self.0.random_range(..bound.max(1))
    }
}

/// What a step's random numbers are for. In a seeded game each purpose has a stream of its own.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Rules,
    Bot,
}

pub(super) fn chance(table: &Table, version: i32, purpose: Purpose) -> Box<dyn Chance> {
    match table.seed {
        Some(seed) => Box::new(Seeded::stream(seed, 2 * version as u64 + purpose as u64)),
        None => Box::new(SecureChance(rand::rng())),
    }
}

/// The step after `previous`, or the first, in which only `events` happen. It has no state yet.
pub(super) fn next_step(
    table: &Table,
    previous: Option<&Step>,
    events: impl IntoIterator<Item = TableEvent>,
) -> Result<Step> {
    Ok(Step {
        version: previous.map_or(1, |previous| previous.version + 1),
        rules_revision: table.config.referee()?.revision() as i32,
        at: Timestamp::now(),
        progress: previous.map(|previous| previous.progress.clone()).unwrap_or_default(),
        action: None,
        draws: Vec::new(),
        events: events.into_iter().map(StoredEvent::Table).collect(),
        state: None,
    })
}

/// Fills a step from [`next_step`] with what the rules do: the start of play, or the step's `action`.
pub(super) fn run_rules(
    table: &Table,
    previous: Option<&SavedState>,
    step: &mut Step,
    rules: impl FnOnce(&mut dyn Chance) -> Result<Transition>,
) -> Result<Arc<dyn GameState>> {
    let mut source = chance(table, step.version, Purpose::Rules);
    let mut recording = Recording::new(&mut *source);
    let Transition { state, events, still_choosing } = rules(&mut recording)?;
    step.draws = recording.into_draws();
    step.events.extend(events.into_iter().map(StoredEvent::Rules));
    step.state = Some(SavedState::new(step.version, state.save()?.into(), previous));
    step.progress = match state.outcome() {
        Some(outcome) => finished(outcome.winners, outcome.reason, state.forfeited()),
        None if step.version >= MAX_VERSION => finished(Seats::NONE, "move_limit", state.forfeited()),
        None => active(table, step, state.to_act(), still_choosing),
    };
    Ok(state.into())
}

/// `step` still has the progress of the one before it.
fn active(table: &Table, step: &Step, to_act: Seats, still_choosing: Seats) -> Progress {
    let mover = step.action.as_ref().map(|action| action.seat);
    let new_deadline = table.turn_time().map(|time| step.at + time);
    let seat_progress = |(seat, TableSeat { occupant, .. }): (Seat, &TableSeat)| {
        let earlier = step.progress.seats.get(seat.index()).filter(|_| still_choosing.contains(seat));
        let running_deadline = step.progress.deadline(seat).filter(|_| mover != Some(seat));
        let is_timed = to_act.contains(seat) && matches!(occupant, Occupant::User(_));
        SeatProgress {
            fresh_since: earlier.map_or(step.version, |earlier| earlier.fresh_since),
            deadline: running_deadline.or(new_deadline).filter(|_| is_timed),
        }
    };
    let seats = table.numbered_seats().map(seat_progress).collect();
    Progress { status: Status::Active, to_act, result: None, seats }
}

fn finished(winners: Seats, reason: &str, forfeited: Seats) -> Progress {
    let result = Some(GameResult { winners, reason: reason.to_owned(), forfeited });
    Progress { status: Status::Finished, result, ..Progress::default() }
}

/// Ends a table that has not started.
pub(super) fn call_off(step: &mut Step, reason: &str) {
    step.events.push(StoredEvent::Table(TableEvent::TableClosed { reason: reason.to_owned() }));
    step.progress = finished(Seats::NONE, reason, Seats::NONE);
}

/// `state` is that of `previous`. Without it the game ends, even if it could have gone on.
pub(super) fn resignation(
    table: &Table,
    previous: &Step,
    state: Option<&dyn GameState>,
    losers: Seats,
) -> Result<Step> {
    forfeit(table, previous, state, losers, "resigned", |seat| TableEvent::SeatResigned { seat })
}

/// Only the seats whose clocks ran out first lose, however late that is noticed.
pub(super) fn timeout(table: &Table, previous: &Step, state: Option<&dyn GameState>) -> Result<Step> {
    let progress = &previous.progress;
    let late = progress.to_act.iter().filter(|seat| progress.deadline(*seat) == progress.first_deadline());
    forfeit(table, previous, state, late.collect(), "timeout", |seat| TableEvent::SeatTimedOut { seat })
}

fn forfeit(
    table: &Table,
    previous: &Step,
    state: Option<&dyn GameState>,
    losers: Seats,
    reason: &str,
    event: fn(Seat) -> TableEvent,
) -> Result<Step> {
    let mut step = next_step(table, Some(previous), losers.iter().map(event))?;
    let earlier = previous.state.as_ref();
    if let Some(transition) = state.map(|state| state.forfeit(losers)).transpose()?.flatten() {
        run_rules(table, earlier, &mut step, |_| Ok(transition))?;
        if let Some(result) = &mut step.progress.result {
            reason.clone_into(&mut result.reason);
        }
        return Ok(step);
    }
    let is_cooperative = table.config.referee()?.is_cooperative();
    let winners = Seat::all(table.seats.len()).filter(|seat| !is_cooperative && !losers.contains(*seat));
    Ok(Step {
        progress: finished(winners.collect(), reason, Seats::NONE),
        state: earlier.map(|state| SavedState::new(step.version, Arc::clone(&state.bytes), earlier)),
        ..step
    })
}
