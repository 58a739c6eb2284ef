//! What stays hidden, in views, in the log and from bots.

use std::collections::BTreeSet;

use super::*;
use crate::engine::Seeded;

/// Asserts that of all that is shown, only [`FIRST`]'s view or log names a card.
#[track_caller]
fn assert_known_only_to_first(battle: &Battle, slug: &str) {
    for viewer in [Some(FIRST), Some(SECOND), None] {
        let log: Vec<_> =
            battle.log.iter().filter(|(audience, _)| audience.includes(viewer)).map(|told| &told.1).collect();
        let actions = viewer.map(|seat| battle.offered(seat));
        let shown = json!([battle.view(viewer), log, actions]).to_string();
        assert_eq!(shown.contains(id(slug).as_str()), viewer == Some(FIRST), "{viewer:?} is shown {shown}");
    }
    assert!(guesses(battle, SECOND, slug).len() > 1, "the opponent's bot knows where {slug} is");
}

/// Every place where a card turns up in the worlds that a seat imagines.
fn guesses(battle: &Battle, seat: Seat, slug: &str) -> BTreeSet<String> {
    let card = battle.card(slug);
    let whereabouts = |seed| {
        let world = AirLandSea::redeal(&battle.setup, &battle.state, seat, &mut Seeded::new(seed));
        let on_table = world.board.cards.iter().position(|placed| placed.card == card);
        let in_deck = world.deck.iter().position(|lying| lying.card == card);
        format!("{:?}", (on_table, in_deck, world.hands.map(|hand| hand.contains(card))))
    };
    (0..40).map(whereabouts).collect()
}

#[test]
fn a_hand_is_shown_to_its_owner_alone() {
    let mut battle = Battle::new("ambush", "support");
    assert_known_only_to_first(&battle, "ambush");
    assert_eq!(battle.view(Some(SECOND))["players"][0].get("hand"), None);
    // An unshuffled deal gives the first seat the Air cards.
    battle.act(FIRST, Action::Withdraw {});
    assert_known_only_to_first(&battle, "containment");
}

#[test]
fn a_face_down_card_is_addressed_by_position_and_shows_only_its_strength() {
    let mut battle = Battle::new("heavy-tanks support", "ambush");
    battle.act(FIRST, improvise("heavy-tanks", Air)).act(SECOND, deploy("ambush", Land));
    assert_known_only_to_first(&battle, "heavy-tanks");
    let cards = &battle.view(Some(SECOND))["theaters"][0]["sides"][0]["cards"];
    assert_eq!(cards, &json!([{"card": null, "face_down": true, "strength": 2}]));
    assert_eq!(
        json!(battle.offered(SECOND)[0]),
        json!({"type": "flip", "at": {"seat": 0, "theater": "air", "index": 0}})
    );
    assert_eq!(battle.story(Some(FIRST))[0], "Red plays Heavy Tanks (Land 6) face down in Air.");
    assert_eq!(battle.story(Some(SECOND))[0], "Red plays a card face down in Air.");
}

#[test]
fn a_card_destroyed_face_down_stays_secret() {
    let mut battle = Battle::new("heavy-tanks", "support").with(SECOND, Air, "containment");
    assert_known_only_to_first(battle.act(FIRST, improvise("heavy-tanks", Sea)), "heavy-tanks");
    assert_eq!(guesses(&battle, FIRST, "heavy-tanks").len(), 1);
}

#[test]
fn a_returned_card_stays_secret() {
    let mut battle = Battle::new("redeploy support", "ambush").with(FIRST, Air, "~heavy-tanks");
    battle.act(FIRST, deploy("redeploy", Sea)).act(FIRST, Action::Redeploy { at: spot(FIRST, Air, 0) });
    assert_known_only_to_first(&battle, "heavy-tanks");
    assert_known_only_to_first(battle.act(FIRST, deploy("support", Air)), "heavy-tanks");
}

#[test]
fn reinforces_card_is_shown_to_its_owner_alone() {
    let mut battle = Battle::new("reinforce", "support").with_top_of_deck("heavy-tanks");
    assert_known_only_to_first(battle.act(FIRST, deploy("reinforce", Land)), "heavy-tanks");
    assert_eq!(battle.view(Some(FIRST))["pending"]["card"], json!(id("heavy-tanks")));
    assert_known_only_to_first(battle.act(FIRST, Action::Reinforce { theater: Air }), "heavy-tanks");
}

#[test]
fn a_transported_face_down_card_stays_secret() {
    let mut battle = Battle::new("transport", "support").with(FIRST, Air, "~heavy-tanks");
    battle
        .act(FIRST, deploy("transport", Sea))
        .act(FIRST, Action::Transport { at: spot(FIRST, Air, 0), theater: Sea });
    assert_known_only_to_first(&battle, "heavy-tanks");
}

#[test]
fn the_end_of_the_war_reveals_nothing() {
    let mut battle = Battle::new("ambush", "support").with(FIRST, Air, "~heavy-tanks");
    battle.state.scores = [0, 11];
    assert!(battle.act(FIRST, Action::Withdraw {}).state.victor.is_some());
    assert_known_only_to_first(&battle, "heavy-tanks");
    assert_known_only_to_first(&battle, "ambush");
}

#[test]
fn a_bot_remembers_a_card_it_has_seen_until_it_could_have_been_swapped() {
    let mut battle = Battle::new("heavy-tanks redeploy support", "ambush blockade");
    battle
        .act(FIRST, deploy("heavy-tanks", Land))
        .act(SECOND, deploy("ambush", Land))
        .act(SECOND, flip(FIRST, Land, 0));
    assert_eq!(battle.view(Some(SECOND))["theaters"][1]["sides"][0]["cards"][0]["card"], Json::Null);
    assert_eq!(guesses(&battle, SECOND, "heavy-tanks").len(), 1);
    battle.act(FIRST, deploy("redeploy", Sea)).act(FIRST, Action::Redeploy { at: spot(FIRST, Land, 0) });
    assert_eq!(guesses(&battle, SECOND, "heavy-tanks").len(), 1);
    assert!(guesses(battle.act(FIRST, improvise("support", Air)), SECOND, "heavy-tanks").len() > 1);
}

#[test]
fn worlds_are_the_same_whichever_unseen_card_lies_where() {
    let [a, b] = [("heavy-tanks", "~support"), ("support", "~blockade")].map(|(hand, pile)| {
        let battle = Battle::new(hand, "ambush").with(FIRST, Air, pile);
        AirLandSea::redeal(&battle.setup, &battle.state, SECOND, &mut Seeded::new(1))
    });
    assert_eq!(a, b);
}
