//! What is offered is legal, and can be posted back as it is.

use serde_json::Value as Json;

use super::{has_repeats, is_code, to_json};
use crate::engine::{Rulebook, Seat};
use quarterdeck_cards::json;

/// A seat's choices, each of which `check` must turn back into itself.
pub(super) fn offered<G: Rulebook>(setup: &G::Setup, state: &G::State, seat: Seat) -> Vec<G::Move> {
    let mut moves = Vec::new();
    G::choices(setup, state, seat, &mut moves);
    let is_awaited = G::to_act(setup, state).contains(seat);
    assert!(!is_awaited || !moves.is_empty(), "seat {seat} is waited for, but has no choice");
    for chosen in &moves {
        let checked = G::check(setup, state, seat, &G::action(setup, state, seat, chosen));
        assert_eq!(checked.as_ref(), Ok(chosen), "an offered action does not come back as its move");
    }
    moves
}

/// The choices as a client gets them, each of which must survive the trip through JSON.
pub(super) fn as_posted<G: Rulebook>(
    setup: &G::Setup,
    state: &G::State,
    seat: Seat,
    moves: &[G::Move],
) -> Vec<Json> {
    assert!(!has_repeats(moves), "a move is offered twice: {moves:?}");
    let mut previous_kind = String::new();
    let post = |chosen: &G::Move| {
        let posted = to_json(&G::action(setup, state, seat, chosen));
        let read =
            json::from_value(&posted).unwrap_or_else(|error| panic!("{posted} is unreadable: {error}"));
        assert_eq!(G::check(setup, state, seat, &read).as_ref(), Ok(chosen), "{posted} changes in JSON");
        let kind = posted["type"].as_str().unwrap_or_default();
        assert!(is_code(kind) && kind != "resign", "{posted} needs a type of its own");
        if kind != previous_kind {
            let mut padded = posted.clone();
            padded["no_such_field"] = Json::Bool(true);
            assert!(json::from_value::<G::Action>(&padded).is_err(), "{posted} accepts an unknown field");
            kind.clone_into(&mut previous_kind);
        }
        posted
    };
    moves.iter().map(post).collect()
}
