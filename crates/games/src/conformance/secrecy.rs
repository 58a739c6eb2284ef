//! A seat cannot tell a redealt world from the true one, although the secrets do differ.

use std::collections::BTreeMap;

use super::to_json;
use crate::engine::{Rulebook, Seat};

/// A secret must change in at least one redeal in this many.
const RAREST_CHANGE: usize = 10;

pub(super) fn assert_same_sight<G: Rulebook>(
    setup: &G::Setup,
    state: &G::State,
    world: &G::State,
    seat: Seat,
) {
    for viewer in [Some(seat), None] {
        let [seen, guessed] = [state, world].map(|state| to_json(&G::view(setup, state, viewer)));
        assert!(
            seen == guessed,
            "the view of {viewer:?} shows what is hidden from seat {seat}:\n{seen}\n{guessed}"
        );
        assert!(seen.is_object() && seen.get("system").is_none(), "a view is an object with no `system`");
    }
    assert_eq!(G::to_act(setup, state), G::to_act(setup, world), "redealing changes who is to act");
    assert_eq!(G::outcome(setup, state), G::outcome(setup, world), "redealing changes the outcome");
}

pub(super) fn assert_same_choices<G: Rulebook>(
    setup: &G::Setup,
    state: &G::State,
    world: &G::State,
    seat: Seat,
    offered: &[G::Move],
) {
    let mut moves = Vec::new();
    G::choices(setup, world, seat, &mut moves);
    assert_eq!(moves, offered, "the choices of seat {seat}, or their order, give away a secret");
    let [seen, guessed] = [state, world].map(|state| {
        let actions: Vec<_> = moves.iter().map(|chosen| G::action(setup, state, seat, chosen)).collect();
        serde_json::to_string(&(actions, G::templates(setup, state, seat))).expect("they can be written")
    });
    assert_eq!(seen, guessed, "the actions or templates of seat {seat} give away a secret");
}

/// For each secret, by name and place among its namesakes: how often it was redealt, and how often that
/// changed it.
#[derive(Default)]
pub(super) struct Variation(BTreeMap<(&'static str, usize), (usize, usize)>);

impl Variation {
    pub(super) fn note(&mut self, truth: &[(&'static str, String)], guess: &[(&'static str, String)]) {
        for (index, (name, value)) in truth.iter().enumerate() {
            let place = truth[..index].iter().filter(|other| other.0 == *name).count();
            let guessed = guess.iter().filter(|other| other.0 == *name).nth(place);
            let (redealt, changed) = self.0.entry((name, place)).or_default();
            *redealt += 1;
            *changed += usize::from(guessed.is_none_or(|guessed| guessed.1 != *value));
        }
    }

    pub(super) fn assert_every_secret_varied(&self) {
        assert!(self.0.values().any(|(_, changed)| *changed > 0), "what is hidden hardly varies");
        for (secret, (redealt, changed)) in &self.0 {
            let is_often = *changed >= redealt / RAREST_CHANGE;
            assert!(
                is_often,
                "the secret {secret:?} hardly varies: {changed} of {redealt} redeals changed it"
            );
        }
    }
}
