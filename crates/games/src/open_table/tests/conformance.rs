use std::collections::BTreeSet;

use super::setup::CopyId;
use super::state::Piece;
use super::viewers::Viewers;
use super::*;
use crate::conformance::{Conformance, run};

/// Each card of a deck, with who sees it.
fn copies(state: &State) -> impl Iterator<Item = (&'static str, CopyId, Viewers)> {
    let stacked = state
        .stacks
        .iter()
        .flat_map(|stack| &stack.cards)
        .map(|card| ("stacked card", card.copy, card.seen_by));
    stacked.chain(state.table.values().filter_map(|card| match card.piece {
        Piece::Copy(copy) => Some(("face-down card", copy, card.seen_by)),
        _ => None,
    }))
}

impl Conformance for OpenTable {
    const SAMPLED: bool = true;

    type Card = CopyId;

    fn cards(_: &Setup, state: &State) -> Vec<CopyId> {
        copies(state).map(|(_, copy, _)| copy).collect()
    }

    fn secrets(_: &Setup, state: &State, seat: Seat) -> Vec<(&'static str, String)> {
        let hidden = copies(state).filter(|(_, _, seen_by)| !seen_by.includes(Some(seat)));
        hidden.map(|(name, copy, _)| (name, format!("{copy:?}"))).collect()
    }

    fn assert_invariants(setup: &Setup, state: &State) {
        let mut handles = BTreeSet::from_iter(state.table.keys().copied());
        for (id, place) in setup.numbered_places() {
            for card in &state[id].cards {
                assert_eq!(
                    card.handle.is_none(),
                    card.seen_by.is_empty(),
                    "only a card that is seen has a handle"
                );
                assert!(card.handle.is_none_or(|handle| handles.insert(handle)), "two cards share a handle");
                assert!((place.viewers() - card.seen_by).is_empty(), "a card is hidden where it should show");
            }
        }
        for card in state.table.values() {
            assert!(card.is_face_down || card.seen_by == Viewers::EVERYONE);
            assert!(!card.is_face_down || !card.shows_back, "a back face would tell what kind of card it is");
            assert!(
                card.host.is_none_or(|host| state.table[&host].host.is_none()),
                "attachments are one deep"
            );
        }
    }
}

pub(super) fn full_definition() -> Json {
    json!({
        "piles": [{"name": "leader", "face_up": true}, {"name": "exile"}, {"name": "market", "shared": true}],
        "opening_hand": 3, "counters": [{"name": "Life", "start": 20}], "phases": ["Draw", "Main"],
    })
}

#[test]
fn a_table_with_no_definition_conforms() {
    run::<OpenTable>(&setup(2, json!({})), 2, 0..6);
    run::<OpenTable>(&setup(1, json!({})), 1, 6..9);
}

#[test]
fn a_table_with_every_kind_of_pile_conforms() {
    run::<OpenTable>(&setup(3, full_definition()), 3, 0..4);
    run::<OpenTable>(&setup(2, json!({"piles": [{"name": "main", "shared": true}]})), 2, 4..7);
}
