//! Abilities that meet each other.

use super::*;

fn reinforce(theater: Theater) -> Action {
    Action::Reinforce { theater }
}

#[test]
fn reinforces_card_is_destroyed_under_containment() {
    let mut battle =
        Battle::new("reinforce", "support").with(SECOND, Air, "containment").with_top_of_deck("ambush");
    battle.act(FIRST, deploy("reinforce", Land)).act(FIRST, reinforce(Sea)).passes_to(SECOND);
    assert_eq!((battle.strengths(FIRST), battle.bottom_of_deck().as_str()), ([0, 1, 0], "ambush"));
}

#[test]
fn reinforces_card_is_destroyed_only_where_blockade_applies() {
    for (theater, strengths) in [(Air, [0, 1, 0]), (Sea, [0, 1, 2])] {
        let mut battle = Battle::new("reinforce", "support")
            .with(SECOND, Land, "blockade")
            .with(SECOND, Air, "~air-drop ~disrupt ~redeploy")
            .with_top_of_deck("ambush");
        battle.act(FIRST, deploy("reinforce", Land)).act(FIRST, reinforce(theater)).passes_to(SECOND);
        assert_eq!(
            (battle.strengths(FIRST), battle.bottom_of_deck() == "ambush"),
            (strengths, theater == Air)
        );
    }
}

#[test]
fn reinforces_play_spends_an_air_drop() {
    let mut battle = Battle::new("air-drop heavy-tanks", "ambush support").with(FIRST, Land, "~reinforce");
    battle
        .act(FIRST, deploy("air-drop", Air))
        .act(SECOND, deploy("ambush", Land))
        .act(SECOND, flip(FIRST, Land, 0));
    battle.act(FIRST, reinforce(Sea)).passes_to(FIRST);
    assert_eq!(battle.refusal(FIRST, deploy("heavy-tanks", Sea)), "wrong_theater");
}

#[test]
fn maneuver_and_reinforce_reach_from_where_they_lie() {
    let staged =
        |hand| Battle::new(hand, "support").with(FIRST, Air, "aerodrome").with(SECOND, Land, "heavy-tanks");
    assert_eq!(
        staged("land-maneuver").act(FIRST, deploy("land-maneuver", Sea)).offered(FIRST),
        [flip(SECOND, Land, 0)]
    );
    assert_eq!(staged("reinforce").act(FIRST, deploy("reinforce", Sea)).offered(FIRST), [reinforce(Land)]);
}

#[test]
fn flips_and_moves_set_off_neither_containment_nor_blockade() {
    let mut battle = Battle::new("ambush", "support")
        .with(SECOND, Air, "containment")
        .with(SECOND, Sea, "blockade")
        .with(FIRST, Air, "~heavy-bombers")
        .with(FIRST, Sea, "~transport")
        .with(SECOND, Land, "~disrupt heavy-tanks");
    battle.act(FIRST, deploy("ambush", Land)).act(FIRST, flip(FIRST, Sea, 0));
    battle.act(FIRST, Action::Transport { at: spot(FIRST, Air, 0), theater: Land }).passes_to(SECOND);
    assert_eq!(battle.pile(FIRST, Land), "ambush ~heavy-bombers");

    let mut battle =
        Battle::new("ambush", "support").with(SECOND, Air, "containment").with(SECOND, Land, "heavy-tanks");
    battle.act(FIRST, deploy("ambush", Land)).act(FIRST, flip(SECOND, Land, 0));
    assert_eq!(battle.pile(SECOND, Land), "~heavy-tanks");
}

#[test]
fn a_chain_of_flips_puts_each_choice_to_the_cards_owner() {
    let mut battle = Battle::new("air-maneuver heavy-tanks", "support")
        .with(SECOND, Land, "~sea-maneuver")
        .with(FIRST, Sea, "~ambush")
        .with(SECOND, Sea, "super-battleship");
    battle
        .act(FIRST, deploy("air-maneuver", Air))
        .act(FIRST, flip(SECOND, Land, 0))
        .waits_for(SECOND, "sea-maneuver");
    assert_eq!(battle.refusal(FIRST, flip(FIRST, Sea, 0)), "not_your_turn");
    battle
        .act(SECOND, flip(FIRST, Sea, 0))
        .waits_for(FIRST, "ambush")
        .act(FIRST, flip(SECOND, Sea, 0))
        .passes_to(SECOND);
    assert_eq!([FIRST, SECOND].map(|seat| battle.strengths(seat)), [[3, 0, 2], [0, 3, 2]]);
}

#[test]
fn an_instant_acts_again_each_time_it_is_turned_up() {
    let mut battle = Battle::new("ambush heavy-tanks", "air-maneuver support");
    battle.act(FIRST, deploy("ambush", Land)).act(FIRST, flip(FIRST, Land, 0));
    battle
        .act(SECOND, deploy("air-maneuver", Air))
        .act(SECOND, flip(FIRST, Land, 0))
        .waits_for(FIRST, "ambush");
}

/// Disrupt has turned up [`FIRST`]'s card in Air, and then [`SECOND`]'s in Sea.
fn disrupted(first: &str, second: &str) -> Battle {
    let mut battle = Battle::new("disrupt", "support").with(FIRST, Air, first).with(SECOND, Sea, second);
    battle.act(FIRST, deploy("disrupt", Land)).act(FIRST, flip(FIRST, Air, 0));
    battle.waits_for(SECOND, "disrupt").act(SECOND, flip(SECOND, Sea, 0));
    battle
}

#[test]
fn instants_turned_up_by_disrupt_wait_for_both_flips_and_then_go_in_order() {
    let mut battle = disrupted("~transport", "~ambush");
    assert_eq!(battle.waits_for(FIRST, "transport").view(None)["queue"], json!([id("ambush")]));
    battle
        .act(FIRST, Action::Decline {})
        .waits_for(SECOND, "ambush")
        .act(SECOND, flip(FIRST, Land, 0))
        .passes_to(SECOND);
}

#[test]
fn a_newly_triggered_instant_waits_behind_older_ones() {
    let mut battle = disrupted("~ambush", "~transport").with(FIRST, Sea, "~reinforce");
    battle.act(FIRST, flip(FIRST, Sea, 0)).waits_for(SECOND, "transport");
    battle.act(SECOND, Action::Decline {}).waits_for(FIRST, "reinforce");
}

#[test]
fn a_waiting_instant_that_is_flipped_down_is_cancelled() {
    let mut battle = disrupted("~ambush", "~transport");
    battle.waits_for(FIRST, "ambush").act(FIRST, flip(SECOND, Sea, 0)).passes_to(SECOND);
    assert_eq!(
        battle.story(None).last().unwrap(),
        "Blue's Transport (Sea 1) is face down before it can act."
    );
}

#[test]
fn a_waiting_instant_that_is_covered_still_acts() {
    let mut battle =
        disrupted("~ambush", "~reinforce").with(SECOND, Land, "~transport").with_top_of_deck("blockade");
    battle.act(FIRST, flip(SECOND, Land, 0)).act(SECOND, reinforce(Land)).waits_for(SECOND, "transport");
    assert_eq!(battle.pile(SECOND, Land), "transport ~blockade");
}

#[test]
fn cover_fire_and_escalation_both_set_four_and_do_not_add_up() {
    let battle = Battle::new("", "")
        .with(FIRST, Land, "~ambush escalation cover-fire ~support")
        .with(FIRST, Air, "~disrupt");
    assert_eq!(battle.strengths(FIRST), [4, 16, 0]);
}

#[test]
fn a_flipped_cover_fire_is_just_another_escalated_card() {
    let battle = Battle::new("", "").with(FIRST, Land, "heavy-tanks reinforce ~cover-fire").with(
        FIRST,
        Sea,
        "escalation",
    );
    assert_eq!(battle.strengths(FIRST), [0, 6 + 1 + 4, 2]);
}

#[test]
fn a_transported_cover_fire_leaves_one_pile_and_covers_another() {
    let mut battle = Battle::new("transport", "support").with(FIRST, Land, "reinforce cover-fire").with(
        FIRST,
        Air,
        "heavy-bombers",
    );
    battle
        .act(FIRST, deploy("transport", Sea))
        .act(FIRST, Action::Transport { at: spot(FIRST, Land, 1), theater: Air });
    assert_eq!(battle.strengths(FIRST), [8, 1, 1]);
}

#[test]
fn redeploy_on_the_opponents_turn_plays_at_once_and_costs_no_turn() {
    let mut battle = Battle::new("ambush support", "heavy-bombers escalation")
        .with(SECOND, Sea, "~redeploy")
        .with(SECOND, Air, "~disrupt");
    battle.act(FIRST, deploy("ambush", Land)).act(FIRST, flip(SECOND, Sea, 0)).waits_for(SECOND, "redeploy");
    battle.act(SECOND, Action::Redeploy { at: spot(SECOND, Air, 0) });
    assert_eq!(battle.refusal(SECOND, Action::Withdraw {}), "choice_pending");
    battle
        .act(SECOND, deploy("disrupt", Land))
        .waits_for(SECOND, "disrupt")
        .act(SECOND, flip(SECOND, Sea, 0));
    battle.waits_for(FIRST, "disrupt").act(FIRST, flip(FIRST, Land, 0)).passes_to(SECOND);
    assert_eq!(battle.state.hands.map(Cards::count), [1, 2]);
}

#[test]
fn redeploy_turned_up_by_the_last_card_plays_before_the_battle_is_counted() {
    let mut battle = Battle::new("", "ambush")
        .with(FIRST, Sea, "~redeploy")
        .with(FIRST, Land, "~heavy-bombers")
        .with(SECOND, Air, "air-maneuver");
    battle.state.active = SECOND;
    battle.act(SECOND, deploy("ambush", Land)).act(SECOND, flip(FIRST, Sea, 0));
    battle.act(FIRST, Action::Redeploy { at: spot(FIRST, Land, 0) }).act(FIRST, deploy("heavy-bombers", Air));
    assert_eq!(
        battle.state.last_battle.unwrap().theaters.map(|theater| theater.strengths),
        [[6, 3], [0, 2], [4, 0]]
    );
    assert_eq!(battle.state.scores, [6, 0]);
}

#[test]
fn redeploy_makes_room_under_a_blockade_but_not_under_containment() {
    for (hazard, pile) in [("blockade", "~ambush ~disrupt ~heavy-tanks"), ("containment", "~ambush ~disrupt")]
    {
        let mut battle = Battle::new("redeploy", "support").with(SECOND, Air, hazard).with(
            FIRST,
            Land,
            "~heavy-tanks ~ambush ~disrupt",
        );
        battle.act(FIRST, deploy("redeploy", Sea)).act(FIRST, Action::Redeploy { at: spot(FIRST, Land, 0) });
        assert_eq!(battle.act(FIRST, improvise("heavy-tanks", Land)).pile(FIRST, Land), pile);
    }
}
