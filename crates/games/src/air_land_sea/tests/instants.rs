//! Each instant ability by itself.

use super::*;

fn transport(theater: Theater, index: u8, to: Theater) -> Action {
    Action::Transport { at: spot(FIRST, theater, index), theater: to }
}

fn redeploy(seat: Seat, theater: Theater, index: u8) -> Action {
    Action::Redeploy { at: spot(seat, theater, index) }
}

#[test]
fn air_drop_lets_its_owners_next_card_go_anywhere_at_full_strength() {
    let mut battle = Battle::new("air-drop heavy-tanks super-battleship", "heavy-bombers support escalation");
    battle.act(FIRST, deploy("air-drop", Air)).passes_to(SECOND);
    assert_eq!(battle.refusal(SECOND, deploy("heavy-bombers", Sea)), "wrong_theater");
    battle.act(SECOND, improvise("support", Air)).act(FIRST, deploy("heavy-tanks", Sea));
    assert_eq!(battle.act(SECOND, improvise("escalation", Air)).strengths(FIRST), [2, 0, 6]);
    assert_eq!(battle.refusal(FIRST, deploy("super-battleship", Land)), "wrong_theater");
}

#[test]
fn air_drop_is_spent_by_a_play_that_does_not_need_it() {
    for play in [improvise("heavy-tanks", Sea), deploy("heavy-tanks", Land)] {
        let mut battle =
            Battle::new("air-drop heavy-tanks super-battleship", "heavy-bombers support escalation");
        battle.act(FIRST, deploy("air-drop", Air)).act(SECOND, improvise("support", Air));
        battle.act(FIRST, play).act(SECOND, improvise("escalation", Air));
        assert_eq!(battle.refusal(FIRST, deploy("super-battleship", Land)), "wrong_theater");
    }
}

#[test]
fn air_drop_survives_being_flipped_down() {
    let mut battle = Battle::new("air-drop heavy-tanks", "ambush support");
    battle
        .act(FIRST, deploy("air-drop", Air))
        .act(SECOND, deploy("ambush", Land))
        .act(SECOND, flip(FIRST, Air, 0));
    assert_eq!(battle.act(FIRST, deploy("heavy-tanks", Sea)).pile(FIRST, Sea), "heavy-tanks");
}

#[test]
fn air_drop_does_not_stack() {
    let mut battle = Battle::new("heavy-tanks super-battleship", "ambush support escalation").with(
        FIRST,
        Air,
        "~air-drop",
    );
    (battle.state.air_drops[FIRST], battle.state.active) = (true, SECOND);
    battle.act(SECOND, deploy("ambush", Land)).act(SECOND, flip(FIRST, Air, 0));
    battle.act(FIRST, deploy("heavy-tanks", Sea)).act(SECOND, improvise("support", Air));
    assert_eq!(battle.refusal(FIRST, deploy("super-battleship", Land)), "wrong_theater");
}

#[test]
fn air_drop_ends_with_the_battle() {
    let mut battle = Battle::new("air-drop", "support");
    assert_eq!(battle.act(FIRST, deploy("air-drop", Air)).view(None)["players"][0]["air_drop"], true);
    assert_eq!(battle.act(SECOND, Action::Withdraw {}).view(None)["players"][0]["air_drop"], false);
}

#[test]
fn each_maneuver_must_flip_an_uncovered_card_of_either_side_next_door() {
    for (slug, home, reach) in [
        ("air-maneuver", Air, &[Land][..]),
        ("land-maneuver", Land, &[Air, Sea]),
        ("sea-maneuver", Sea, &[Land]),
    ] {
        let mut battle = Battle::new(slug, "transport")
            .with(FIRST, Air, "~support")
            .with(SECOND, Air, "heavy-bombers")
            .with(FIRST, Land, "~ambush")
            .with(SECOND, Land, "heavy-tanks")
            .with(FIRST, Sea, "~blockade")
            .with(SECOND, Sea, "super-battleship");
        battle.act(FIRST, deploy(slug, home)).waits_for(FIRST, slug);
        let targets = reach.iter().flat_map(|&theater| [flip(FIRST, theater, 0), flip(SECOND, theater, 0)]);
        assert_eq!(battle.offered(FIRST), targets.collect::<Vec<_>>());
        assert_eq!(battle.refusal(FIRST, Action::Decline {}), "compulsory");
        assert_eq!(battle.refusal(FIRST, flip(SECOND, home, 0)), "not_adjacent");
        assert_eq!(battle.refusal(FIRST, flip(SECOND, reach[0], 1)), "no_card_there");
        battle.act(FIRST, flip(SECOND, reach[0], 0)).passes_to(SECOND);
        assert_eq!(battle.strengths(SECOND)[reach[0] as usize], 2);
    }
}

#[test]
fn the_ends_of_the_row_are_not_adjacent_and_maneuver_cannot_flip_itself() {
    let mut battle = Battle::new("air-maneuver", "support").with(SECOND, Sea, "super-battleship");
    battle.act(FIRST, deploy("air-maneuver", Air)).passes_to(SECOND);
    assert_eq!(battle.story(None)[1], "Red has no card to use Maneuver (Air 3) on.");
}

#[test]
fn adjacency_follows_the_row_as_it_now_lies() {
    let mut battle = Battle::new("air-maneuver", "support")
        .with_row([Air, Sea, Land])
        .with(SECOND, Sea, "super-battleship")
        .with(SECOND, Land, "heavy-tanks");
    assert_eq!(battle.act(FIRST, deploy("air-maneuver", Air)).offered(FIRST), [flip(SECOND, Sea, 0)]);
}

#[test]
fn ambush_flips_an_uncovered_card_in_any_theater() {
    let mut battle = Battle::new("ambush", "support").with_row([Land, Air, Sea]).with(
        SECOND,
        Sea,
        "blockade ~super-battleship",
    );
    battle.act(FIRST, deploy("ambush", Land));
    assert_eq!(battle.offered(FIRST), [flip(SECOND, Sea, 1), flip(FIRST, Land, 0)]);
    assert_eq!(battle.act(FIRST, flip(SECOND, Sea, 1)).passes_to(SECOND).strengths(SECOND), [0, 0, 11]);
}

#[test]
fn ambush_must_flip_itself_when_it_is_alone() {
    let mut battle = Battle::new("ambush", "support");
    assert_eq!(battle.act(FIRST, deploy("ambush", Land)).offered(FIRST), [flip(FIRST, Land, 0)]);
    assert_eq!(battle.act(FIRST, flip(FIRST, Land, 0)).passes_to(SECOND).pile(FIRST, Land), "~ambush");
}

#[test]
fn disrupt_makes_its_owner_and_then_the_opponent_flip_a_card_of_their_own() {
    let mut battle = Battle::new("disrupt", "support").with(FIRST, Air, "~heavy-tanks").with(
        SECOND,
        Sea,
        "blockade super-battleship",
    );
    battle.act(FIRST, deploy("disrupt", Land)).waits_for(FIRST, "disrupt");
    assert_eq!(battle.refusal(FIRST, flip(SECOND, Sea, 1)), "not_your_card");
    battle.act(FIRST, flip(FIRST, Air, 0)).waits_for(SECOND, "disrupt");
    assert_eq!(
        (battle.offered(SECOND), &battle.view(None)["active_seat"]),
        (vec![flip(SECOND, Sea, 1)], &json!(FIRST))
    );
    battle.act(SECOND, flip(SECOND, Sea, 1)).passes_to(SECOND);
    assert_eq!([FIRST, SECOND].map(|seat| battle.strengths(seat)), [[6, 5, 0], [0, 0, 7]]);
}

#[test]
fn disrupt_finishes_although_it_has_had_to_flip_itself() {
    let mut battle = Battle::new("disrupt", "support").with(SECOND, Sea, "super-battleship");
    assert_eq!(battle.act(FIRST, deploy("disrupt", Land)).offered(FIRST), [flip(FIRST, Land, 0)]);
    battle.act(FIRST, flip(FIRST, Land, 0)).waits_for(SECOND, "disrupt");
}

#[test]
fn disrupt_skips_a_player_with_no_cards() {
    let mut battle = Battle::new("disrupt", "support");
    battle.act(FIRST, deploy("disrupt", Land)).act(FIRST, flip(FIRST, Land, 0)).passes_to(SECOND);
}

#[test]
fn reinforce_must_play_the_decks_top_card_face_down_next_door() {
    let mut battle = Battle::new("reinforce", "support").with_top_of_deck("ambush");
    battle.act(FIRST, deploy("reinforce", Land)).waits_for(FIRST, "reinforce");
    assert_eq!(battle.offered(FIRST), [Air, Sea].map(|theater| Action::Reinforce { theater }));
    assert_eq!(battle.refusal(FIRST, Action::Reinforce { theater: Land }), "not_adjacent");
    assert_eq!(battle.refusal(FIRST, Action::Decline {}), "compulsory");
    battle.act(FIRST, Action::Reinforce { theater: Sea }).passes_to(SECOND);
    assert_eq!((battle.pile(FIRST, Sea).as_str(), battle.state.deck.len()), ("~ambush", 15));
}

#[test]
fn reinforce_does_nothing_with_an_empty_deck() {
    let mut battle = Battle::new("reinforce", "support");
    battle.state.deck.clear();
    assert_eq!(battle.act(FIRST, deploy("reinforce", Land)).passes_to(SECOND).strengths(FIRST), [0, 1, 0]);
}

#[test]
fn transport_moves_a_covered_card_to_the_top_of_any_other_theater() {
    let mut battle = Battle::new("transport", "support")
        .with(FIRST, Sea, "super-battleship")
        .with(FIRST, Air, "~ambush")
        .with(SECOND, Land, "heavy-tanks");
    battle.act(FIRST, deploy("transport", Sea));
    assert_eq!(battle.refusal(FIRST, transport(Sea, 0, Sea)), "same_theater");
    assert_eq!(
        battle.refusal(FIRST, Action::Transport { at: spot(SECOND, Land, 0), theater: Air }),
        "not_your_card"
    );
    battle.act(FIRST, transport(Sea, 0, Air)).passes_to(SECOND);
    assert_eq!(
        (battle.pile(FIRST, Air).as_str(), battle.strengths(FIRST)),
        ("~ambush super-battleship", [8, 0, 1])
    );
}

#[test]
fn transport_keeps_a_cards_facing_and_sets_nothing_off() {
    for card in ["ambush", "~ambush"] {
        let mut battle = Battle::new("transport", "support").with(FIRST, Land, card);
        battle.act(FIRST, deploy("transport", Sea)).act(FIRST, transport(Land, 0, Air)).passes_to(SECOND);
        assert_eq!(battle.pile(FIRST, Air), card);
    }
}

#[test]
fn transport_may_move_itself_or_nothing() {
    for (answer, strengths) in [(transport(Sea, 0, Air), [1, 0, 0]), (Action::Decline {}, [0, 0, 1])] {
        let mut battle = Battle::new("transport", "support");
        battle.act(FIRST, deploy("transport", Sea)).act(FIRST, answer).passes_to(SECOND);
        assert_eq!(battle.strengths(FIRST), strengths);
    }
}

#[test]
fn redeploy_takes_back_a_covered_face_down_card_to_be_played_at_once() {
    let mut battle = Battle::new("redeploy", "support")
        .with(FIRST, Air, "~heavy-tanks heavy-bombers")
        .with(SECOND, Air, "~ambush");
    battle.act(FIRST, deploy("redeploy", Sea));
    assert_eq!(battle.offered(FIRST), [redeploy(FIRST, Air, 0), Action::Decline {}]);
    assert_eq!(battle.refusal(FIRST, redeploy(FIRST, Air, 1)), "not_face_down");
    assert_eq!(battle.refusal(FIRST, redeploy(SECOND, Air, 0)), "not_your_card");
    battle.act(FIRST, redeploy(FIRST, Air, 0)).act(FIRST, deploy("heavy-tanks", Land)).passes_to(SECOND);
    assert_eq!(battle.strengths(FIRST), [6, 6, 4]);
}

#[test]
fn redeploys_play_is_any_card_either_way_up_by_the_usual_rules_and_cannot_be_ducked() {
    let mut battle = Battle::new("redeploy heavy-bombers", "support").with(FIRST, Air, "~heavy-tanks");
    battle.act(FIRST, deploy("redeploy", Sea)).act(FIRST, redeploy(FIRST, Air, 0));
    assert_eq!(battle.offered(FIRST).len(), 2 * 4);
    assert_eq!(battle.refusal(FIRST, deploy("heavy-tanks", Air)), "wrong_theater");
    assert_eq!(battle.refusal(FIRST, Action::Withdraw {}), "choice_pending");
    assert_eq!(battle.refusal(FIRST, Action::Decline {}), "compulsory");
    battle.act(FIRST, improvise("heavy-bombers", Land)).passes_to(SECOND);
    assert_eq!(battle.view(Some(FIRST))["players"][0]["hand"], json!([id("heavy-tanks")]));
}

#[test]
fn redeploy_gives_no_play_when_declined_or_impossible() {
    let mut battle = Battle::new("redeploy heavy-bombers", "support").with(FIRST, Air, "~heavy-tanks");
    battle.act(FIRST, deploy("redeploy", Sea)).act(FIRST, Action::Decline {}).passes_to(SECOND);
    Battle::new("redeploy heavy-bombers", "support").act(FIRST, deploy("redeploy", Sea)).passes_to(SECOND);
}
