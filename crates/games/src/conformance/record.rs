//! What is stored is enough: a game rebuilt from bytes and recorded draws goes exactly as the live one.

use serde_json::Value as Json;

use super::{is_code, to_json};
use crate::engine::{Audience, Chance, Events, Recording, Rulebook, Scripted, Seat, SeatNames};
use crate::referee::{decode, encode};

/// Makes each move twice: live, and as a server would after a restart.
pub(super) struct Replica<'a, G: Rulebook> {
    live: &'a G::Setup,
    loaded: G::Setup,
    seats: usize,
}

impl<'a, G: Rulebook> Replica<'a, G> {
    pub(super) fn new(live: &'a G::Setup, seats: usize) -> Self {
        let saved = encode(live).expect("the setup can be saved");
        let loaded = decode(&saved).expect("the setup can be loaded");
        assert!(encode(&loaded).is_ok_and(|again| again == saved), "saving and loading changes the setup");
        Self { live, loaded, seats }
    }

    pub(super) fn start(&self, chance: &mut dyn Chance) -> G::State {
        self.twice(chance, |setup, _, chance, events| G::start(setup, chance, events))
    }

    pub(super) fn apply(&self, state: &mut G::State, seat: Seat, chosen: &G::Move, chance: &mut dyn Chance) {
        let loaded = reloaded::<G>(state);
        *state = self.twice(chance, |setup, is_replay, chance, events| {
            let mut next = if is_replay { loaded.clone() } else { state.clone() };
            G::apply(setup, &mut next, seat, chosen, chance, events);
            next
        });
    }

    fn twice(
        &self,
        chance: &mut dyn Chance,
        step: impl Fn(&G::Setup, bool, &mut dyn Chance, &mut Events<G::Event>) -> G::State,
    ) -> G::State {
        let mut recording = Recording::new(chance);
        let mut events = Events::recorded();
        let state = step(self.live, false, &mut recording, &mut events);
        let script = Scripted::new(recording.into_draws());

        let mut draws = script.clone();
        let mut replayed = Events::recorded();
        assert_eq!(step(&self.loaded, true, &mut draws, &mut replayed), state, "the replay goes another way");
        assert!(draws.is_spent(), "the replay leaves draws unused");
        let unobserved = step(self.live, false, &mut script.clone(), &mut Events::ignored());
        assert_eq!(unobserved, state, "a move goes another way when its events are ignored");

        let told = |(audience, event): &(Audience, G::Event)| (*audience, to_json(event));
        let events = events.into_vec();
        let stored: Vec<_> = events.iter().map(told).collect();
        assert_eq!(
            replayed.into_vec().iter().map(told).collect::<Vec<_>>(),
            stored,
            "the replay tells another story"
        );
        for ((audience, event), (_, stored)) in events.iter().zip(&stored) {
            self.assert_tellable(*audience, event, stored);
        }
        if G::outcome(self.live, &state).is_some() {
            reloaded::<G>(&state);
        }
        state
    }

    fn assert_tellable(&self, audience: Audience, event: &G::Event, stored: &Json) {
        if let Audience::Only(seat) | Audience::AllBut(seat) = audience {
            assert!(seat.index() < self.seats, "{stored} is addressed by a seat that does not exist");
        }
        let kind = stored["type"].as_str().unwrap_or_default();
        assert!(
            is_code(kind) && !["resigned", "timed_out"].contains(&kind),
            "{stored} needs a type of its own"
        );
        assert!(stored.get("text").or(stored.get("seq")).is_none(), "{stored} has a field of the log's");
        let read: G::Event = serde_json::from_str(&stored.to_string()).expect("an event can be read back");
        assert_eq!(&to_json(&read), stored, "an event changes in storage");
        let names = SeatNames::default();
        let sentence = G::narrate(self.live, event, &names);
        assert!(!sentence.trim().is_empty(), "{stored} has no sentence");
        assert_eq!(G::narrate(&self.loaded, &read, &names), sentence, "a stored event reads differently");
    }
}

fn reloaded<G: Rulebook>(state: &G::State) -> G::State {
    let loaded = decode(&encode(state).expect("the state can be saved")).expect("the state can be loaded");
    assert_eq!(&loaded, state, "saving and loading changes the state");
    loaded
}
