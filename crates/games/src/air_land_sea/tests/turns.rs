//! Turns, piles, and who takes a battle.

use super::*;

/// Plays a battle's last card face up in Sea, and gives the winner and who took each theater.
fn finish(mut battle: Battle, last: &str) -> (Seat, [Seat; 3]) {
    battle.state.active = SECOND;
    let result = battle.act(SECOND, deploy(last, Sea)).state.last_battle.unwrap();
    (result.winner, result.theaters.map(|theater| theater.controller))
}

#[test]
fn a_turn_is_one_of_deploy_improvise_and_withdraw() {
    let battle = Battle::new("heavy-tanks", "support");
    let expected = [
        improvise("heavy-tanks", Air),
        deploy("heavy-tanks", Land),
        improvise("heavy-tanks", Land),
        improvise("heavy-tanks", Sea),
        Action::Withdraw {},
    ];
    assert_eq!(battle.offered(FIRST), expected);
    assert_eq!(battle.refusal(FIRST, Action::Decline {}), "nothing_pending");
    assert_eq!(battle.refusal(FIRST, flip(FIRST, Air, 0)), "nothing_pending");
}

#[test]
fn the_first_player_starts_and_turns_alternate() {
    let mut battle = Battle::new("heavy-tanks support", "heavy-bombers escalation");
    assert_eq!(battle.refusal(SECOND, deploy("heavy-bombers", Air)), "not_your_turn");
    battle.act(FIRST, deploy("heavy-tanks", Land)).passes_to(SECOND);
    assert_eq!(battle.refusal(FIRST, Action::Withdraw {}), "not_your_turn");
    battle.act(SECOND, improvise("escalation", Air)).passes_to(FIRST);
}

#[test]
fn a_card_is_deployed_only_to_its_own_theater() {
    let battle = Battle::new("heavy-tanks", "support");
    assert_eq!(battle.refusal(FIRST, deploy("heavy-tanks", Air)), "wrong_theater");
    assert_eq!(battle.refusal(FIRST, deploy("heavy-tanks", Sea)), "wrong_theater");
}

#[test]
fn only_a_card_in_hand_can_be_played() {
    let battle = Battle::new("heavy-tanks", "support");
    for slug in ["support", "ambush", "no-such-card"] {
        assert_eq!(battle.refusal(FIRST, improvise(slug, Air)), "not_in_hand");
    }
}

#[test]
fn an_improvised_card_has_strength_two_and_no_ability() {
    let mut battle = Battle::new("ambush", "support heavy-bombers");
    battle.act(FIRST, improvise("ambush", Sea)).passes_to(SECOND).act(SECOND, improvise("support", Land));
    assert_eq!([FIRST, SECOND].map(|seat| battle.strengths(seat)), [[0, 0, 2], [0, 2, 0]]);
}

#[test]
fn a_new_card_covers_only_its_owners_earlier_ones_which_still_count() {
    let mut battle =
        Battle::new("ambush", "support").with(FIRST, Land, "heavy-tanks").with(SECOND, Land, "~blockade");
    battle.act(FIRST, deploy("ambush", Land));
    assert_eq!(
        (battle.pile(FIRST, Land).as_str(), battle.strengths(FIRST)),
        ("heavy-tanks ambush", [0, 8, 0])
    );
    assert_eq!(battle.offered(FIRST), [flip(SECOND, Land, 0), flip(FIRST, Land, 1)]);
    assert_eq!(battle.refusal(FIRST, flip(FIRST, Land, 0)), "covered");
}

#[test]
fn nobody_draws_between_turns() {
    let mut battle = Battle::new("heavy-tanks support", "heavy-bombers escalation");
    let deck = battle.state.deck.clone();
    battle.act(FIRST, deploy("heavy-tanks", Land)).act(SECOND, deploy("heavy-bombers", Air));
    assert_eq!((battle.state.hands.map(Cards::count), battle.state.deck), ([1, 1], deck));
}

#[test]
fn two_theaters_beat_a_greater_total() {
    let battle = Battle::new("", "escalation").with(FIRST, Air, "heavy-bombers containment").with(
        SECOND,
        Land,
        "reinforce",
    );
    assert_eq!(finish(battle, "escalation"), (SECOND, [FIRST, SECOND, SECOND]));
}

#[test]
fn the_first_player_takes_a_tied_theater_as_in_the_rulebooks_example() {
    // Air 6-3, Land 1-4, Sea 3-3.
    let mut battle = Battle::new("", "transport")
        .with(FIRST, Air, "heavy-bombers")
        .with(SECOND, Air, "air-maneuver")
        .with(FIRST, Land, "reinforce")
        .with(SECOND, Land, "cover-fire")
        .with(SECOND, Sea, "~ambush")
        .with(FIRST, Sea, "sea-maneuver");
    battle.state.active = SECOND;
    let result = battle
        .act(SECOND, deploy("transport", Sea))
        .act(SECOND, Action::Decline {})
        .state
        .last_battle
        .unwrap();
    assert_eq!(result.theaters.map(|theater| theater.strengths), [[6, 3], [1, 4], [3, 3]]);
    assert_eq!((result.winner, result.points), (FIRST, 6));
    assert_eq!(battle.story(None)[2], "Red wins battle 1 and scores 6 points: Air 6-3, Land 1-4, Sea 3-3.");
}

#[test]
fn a_tie_goes_to_the_first_player_and_not_to_the_first_to_arrive() {
    let battle = Battle::new("", "blockade").with(SECOND, Air, "~support").with(FIRST, Air, "~ambush");
    assert_eq!(finish(battle, "blockade").1[0], FIRST);
}

#[test]
fn empty_theaters_go_to_the_first_player_in_either_seat() {
    assert_eq!(
        finish(Battle::new("", "super-battleship"), "super-battleship"),
        (FIRST, [FIRST, FIRST, SECOND])
    );
    let mut battle = Battle::new("super-battleship", "");
    battle.state.first_player = SECOND;
    assert_eq!(battle.act(FIRST, deploy("super-battleship", Sea)).state.scores, [0, 6]);
}

#[test]
fn the_last_cards_ability_resolves_before_theaters_are_counted() {
    let mut battle =
        Battle::new("", "ambush").with(FIRST, Air, "heavy-bombers").with(SECOND, Air, "air-maneuver");
    battle.state.active = SECOND;
    assert_eq!(battle.act(SECOND, deploy("ambush", Land)).waits_for(SECOND, "ambush").state.scores, [0, 0]);
    assert_eq!(battle.act(SECOND, flip(FIRST, Air, 0)).state.scores, [0, 6]);
}

#[test]
fn nobody_withdraws_or_plays_while_an_ability_waits() {
    let mut battle = Battle::new("ambush heavy-tanks", "support");
    battle.act(FIRST, deploy("ambush", Land));
    assert_eq!(battle.refusal(FIRST, Action::Withdraw {}), "choice_pending");
    assert_eq!(battle.refusal(FIRST, deploy("heavy-tanks", Land)), "choice_pending");
    assert_eq!(battle.refusal(SECOND, Action::Withdraw {}), "not_your_turn");
}
