//! The suite that every game passes. A game implements [`Conformance`] and calls [`run`] from a test,
//! once for each kind of table.

mod legality;
mod mutation;
mod record;
mod secrecy;
mod tests;
pub(crate) mod tricks;

use std::fmt::Debug;
use std::ops::Range;

use serde::Serialize;
use serde_json::Value as Json;

use self::mutation::Mutator;
use self::record::Replica;
use self::secrecy::Variation;
use crate::bots::{Bot, Strategy};
use crate::engine::{Chance, Events, Seat, Seeded};

/// Random play must end within this many moves.
const MOVE_LIMIT: usize = 20_000;
/// The costly checks look at one position in this many.
const PROBE_EVERY: u32 = 4;
const MUTANTS_PER_SEAT: usize = 12;

/// What the suite needs to know of a game's internals.
pub(crate) trait Conformance: Strategy {
    /// Whether `check` accepts moves that `choices` leaves out.
    const SAMPLED: bool = Self::CONTINUOUS;

    /// Whatever tells cards apart, such as an index, or an owner and an index.
    type Card: Ord + Debug;

    /// Every card in every zone, in any order. Add none from the setup: the list must never change.
    fn cards(setup: &Self::Setup, state: &Self::State) -> Vec<Self::Card>;

    /// Each thing now hidden from `seat`, by name, with its value in any form (`{:?}` will do). List a
    /// pile card by card under one name: redealing must often change every entry, and a pile taken whole
    /// would vary even if its top card never did.
    fn secrets(setup: &Self::Setup, state: &Self::State, seat: Seat) -> Vec<(&'static str, String)>;

    /// Asserts whatever else holds in every position, true or redealt.
    fn assert_invariants(_setup: &Self::Setup, _state: &Self::State) {}
}

/// Plays one game for each seed at a table of `seats`, and panics at the first fault. Games with an odd
/// seed mix in greedy moves, to reach positions that random play seldom does.
pub(crate) fn run<G: Conformance>(setup: &G::Setup, seats: usize, seeds: Range<u64>) {
    let mut suite = Suite::<G> {
        setup,
        seats,
        replica: Replica::new(setup, seats),
        mutator: Mutator::default(),
        variation: Variation::default(),
        searched: false,
    };
    seeds.for_each(|seed| suite.play(seed));
    suite.variation.assert_every_secret_varied();
    suite.mutator.assert_some_were_refused();
}

struct Suite<'a, G: Conformance> {
    setup: &'a G::Setup,
    seats: usize,
    replica: Replica<'a, G>,
    mutator: Mutator,
    variation: Variation,
    searched: bool,
}

/// Prints the seed and the move when an assertion fails.
struct FailureContext {
    seed: u64,
    moves: usize,
}

impl Drop for FailureContext {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("conformance failed with seed {} after {} moves", self.seed, self.moves);
        }
    }
}

impl<G: Conformance> Suite<'_, G> {
    fn play(&mut self, seed: u64) {
        let mut at = FailureContext { seed, moves: 0 };
        let chance: &mut dyn Chance = &mut Seeded::new(seed);
        let mut state = self.replica.start(chance);
        let cards = sorted_cards::<G>(self.setup, &state);
        loop {
            self.assert_sound(&state, &cards);
            if G::outcome(self.setup, &state).is_some() {
                break;
            }
            assert!(at.moves < MOVE_LIMIT, "random play does not end");
            let offers: Vec<_> =
                Seat::all(self.seats).map(|seat| legality::offered::<G>(self.setup, &state, seat)).collect();
            let is_probed = at.moves == 0 || chance.below(PROBE_EVERY) == 0;
            let unlisted = if is_probed { self.probe(&state, &offers, &cards, chance) } else { None };
            let (seat, chosen) =
                unlisted.unwrap_or_else(|| self.pick(&state, &offers, seed % 2 == 1, chance));
            self.replica.apply(&mut state, seat, &chosen, chance);
            at.moves += 1;
        }
        for seat in Seat::all(self.seats) {
            let world = G::redeal(self.setup, &state, seat, chance);
            secrecy::assert_same_sight::<G>(self.setup, &state, &world, seat);
            let drawn = G::drawn(self.setup, &state, seat);
            assert!(!has_repeats(&drawn), "`drawn` lists a card twice: {drawn:?}");
        }
        assert!(G::first_player(self.setup, &state).index() < self.seats, "the first player has no seat");
    }

    fn assert_sound(&self, state: &G::State, cards: &[G::Card]) {
        assert_eq!(sorted_cards::<G>(self.setup, state), cards, "cards are not conserved");
        let to_act = G::to_act(self.setup, state);
        let outcome = G::outcome(self.setup, state);
        assert_eq!(to_act.is_empty(), outcome.is_some(), "a game waits for a seat exactly until it is over");
        let winners = outcome.map(|outcome| outcome.winners).unwrap_or_default();
        assert!(to_act.iter().chain(winners.iter()).all(|seat| seat.index() < self.seats), "no such seat");
        match outcome {
            Some(outcome) => {
                assert!(is_code(outcome.reason), "{:?} is no snake_case reason", outcome.reason);
                let together = [0, self.seats].contains(&winners.iter().count());
                assert!(together || !G::COOPERATIVE, "a cooperative game is won by all or none");
            }
            None => Seat::all(self.seats).for_each(|seat| {
                let appraisal = G::evaluate(self.setup, state, seat);
                assert!((0.0..=1.0).contains(&appraisal), "an appraisal of {appraisal} is out of range");
            }),
        }
        G::assert_invariants(self.setup, state);
    }

    /// Sets each seat's redealt world and mutated actions against the true state. Where moves are sampled
    /// it may return a legal move that was not listed, to be played.
    fn probe(
        &mut self,
        state: &G::State,
        offers: &[Vec<G::Move>],
        cards: &[G::Card],
        chance: &mut dyn Chance,
    ) -> Option<(Seat, G::Move)> {
        let setup = self.setup;
        let mut unlisted = None;
        for (seat, moves) in Seat::all(self.seats).zip(offers) {
            let actions = legality::as_posted::<G>(setup, state, seat, moves);
            self.mutator.learn(actions, &to_json(&G::view(setup, state, Some(seat))), chance);
        }
        for (seat, moves) in Seat::all(self.seats).zip(offers) {
            let world = G::redeal(setup, state, seat, chance);
            self.assert_sound(&world, cards);
            secrecy::assert_same_sight::<G>(setup, state, &world, seat);
            secrecy::assert_same_choices::<G>(setup, state, &world, seat, moves);
            self.variation.note(&G::secrets(setup, state, seat), &G::secrets(setup, &world, seat));
            for _ in 0..MUTANTS_PER_SEAT {
                let mutant = self.mutator.mutant(chance);
                let Ok(action) = quarterdeck_cards::json::from_value(&mutant) else { continue };
                let verdict = G::check(setup, state, seat, &action);
                let in_world = G::check(setup, &world, seat, &action);
                assert_eq!(verdict, in_world, "checking {mutant} gives away a secret to seat {seat}");
                match verdict {
                    Err(refusal) => self.mutator.note_refusal(&refusal),
                    Ok(chosen) if moves.contains(&chosen) => {}
                    Ok(chosen) => {
                        assert!(G::SAMPLED, "{mutant} passes for seat {seat}, but was not offered");
                        let mut next = state.clone();
                        G::apply(setup, &mut next, seat, &chosen, chance, &mut Events::recorded());
                        self.assert_sound(&next, cards);
                        unlisted = Some((seat, chosen));
                    }
                }
            }
        }
        unlisted
    }

    /// Mostly a move by a seat that is waited for, and now and then one out of turn.
    fn pick(
        &mut self,
        state: &G::State,
        offers: &[Vec<G::Move>],
        is_skilled: bool,
        chance: &mut dyn Chance,
    ) -> (Seat, G::Move) {
        let to_act = G::to_act(self.setup, state);
        let anyone = chance.below(4) == 0;
        let may_move = |seat: &Seat| to_act.contains(*seat) || (anyone && !offers[*seat].is_empty());
        let movers: Vec<_> = Seat::all(self.seats).filter(may_move).collect();
        let seat = movers[chance.index(movers.len())];
        let bot = if !is_skilled || !G::HAS_BOTS || chance.below(2) == 0 {
            Bot::Random
        } else if !self.searched && offers[seat].len() > 1 && chance.below(8) == 0 {
            // One search visits thousands of positions, and costs as much as a whole game.
            self.searched = true;
            Bot::Search
        } else {
            Bot::Greedy
        };
        let chosen = bot.choose::<G>(self.setup, state, seat, chance).expect("the seat has choices");
        assert!(offers[seat].contains(&chosen), "{bot} chose {chosen:?}, which was not offered");
        (seat, chosen)
    }
}

fn sorted_cards<G: Conformance>(setup: &G::Setup, state: &G::State) -> Vec<G::Card> {
    let mut cards = G::cards(setup, state);
    cards.sort();
    cards
}

fn to_json(value: &impl Serialize) -> Json {
    serde_json::to_value(value).expect("it can be written as JSON")
}

fn is_code(code: &str) -> bool {
    !code.is_empty() && code.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    items.iter().enumerate().any(|(place, item)| items[..place].contains(item))
}
