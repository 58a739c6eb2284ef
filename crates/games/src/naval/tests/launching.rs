//! Playing cards from the hand.

use serde_json::json;

use super::sea::*;

#[test]
fn a_card_costs_its_rank_and_any_number_fit_the_budget() {
    let mut sea = Sea::launching(&[], &[]);
    sea.plays(launch("hulk", (0, 0)));
    sea.plays(launch("skiff", (0, 1)));
    sea.refuses_to_play(launch("brig", (0, 2)), "not_enough_stars");
    sea.plays(launch("skiff", (0, 2)));
    assert_eq!((sea.state.player(US).stars_ready, sea.hand(US).len()), (0, 0));
}

#[test]
fn face_down_stars_pay_for_nothing() {
    let mut sea = Sea::dealt(starters(&["ensign-iron-wall", "ensign-wolf-pack"], json!({})), US);
    sea.refuses_to_play(launch("gun-brig", (0, 0)), "not_enough_stars");
    sea.plays(launch("harbor-sloop", (0, 0)));
}

#[test]
fn a_card_must_be_in_hand_and_played_as_its_type() {
    let mut sea = Sea::launching(&[], &[]);
    sea.refuses(launch("skiff", (0, 0)), "not_in_hand");
    sea.refuses_to_play(launch("hail", (0, 0)), "wrong_card_type");
    sea.refuses_to_play(play("skiff"), "wrong_card_type");
    sea.refuses_to_play(deploy("hail", "gig", (0, 0)), "wrong_card_type");
}

#[test]
fn ships_are_launched_anywhere_in_the_two_nearest_rows() {
    let mut sea = Sea::launching(&[], &[]);
    sea.give(US, "skiff");
    let cove = (0..2).flat_map(|row| (0..5).map(move |column| launch("skiff", (row, column))));
    assert_eq!(sea.offers(), cove.chain([end_phase()]).collect::<Vec<_>>());
    sea.refuses(launch("skiff", (2, 0)), "outside_cove");
    sea.pass_turns(1);
    sea.refuses(launch("skiff", (2, 0)), "outside_cove");
    sea.does(launch("skiff", (3, 4)));
}

#[test]
fn the_board_has_five_rows_and_its_chosen_width() {
    let mut sea = Sea::launching(&[], &[]);
    for (width, last) in [(3, 2), (9, 8)] {
        sea.setup.width = width;
        for off in [(0, last + 1), (0, -1), (-1, 0), (5, 0), (256, 0), (i64::MAX, i64::MIN)] {
            sea.refuses_to_play(launch("skiff", off), "off_board");
        }
        sea.plays(launch("skiff", (0, last)));
    }
}

#[test]
fn a_space_holds_one_card() {
    let mut sea = Sea::launching(&[("skiff", (0, 0))], &[("skiff", (0, 1))]);
    sea.refuses_to_play(launch("skiff", (0, 0)), "space_occupied");
    sea.refuses_to_play(launch("wall", (0, 0)), "space_occupied");
    sea.refuses_to_play(launch("wall", (0, 1)), "space_occupied");
}

#[test]
fn each_player_has_at_most_one_flagship_in_play() {
    let mut sea = Sea::launching(&[], &[("admiral", (4, 0))]);
    sea.plays(launch("admiral", (0, 0)));
    sea.refuses_to_play(launch("admiral", (0, 1)), "flagship_in_play");
}

#[test]
fn a_fortification_goes_in_the_port_face_up_or_down_at_full_rank() {
    let mut sea = Sea::launching(&[], &[]);
    sea.refuses_to_play(launch("wall", (1, 0)), "outside_port");
    sea.plays(launch("wall", (0, 0)));
    sea.plays(with(launch("wall", (0, 1)), "face_down", true));
    assert_eq!([sea.unit((0, 0)).face_down, sea.unit((0, 1)).face_down], [false, true]);
    assert_eq!(sea.state.player(US).stars_ready, 1);
}

#[test]
fn a_ship_is_never_face_down() {
    Sea::launching(&[], &[])
        .refuses_to_play(with(launch("skiff", (0, 0)), "face_down", true), "cannot_be_face_down");
}

#[test]
fn revealing_your_own_fortification_is_free_and_one_way() {
    let mut sea = Sea::launching(&[], &[("wall", (4, 0))]);
    sea.piece((4, 0)).face_down = true;
    sea.plays(with(launch("wall", (0, 0)), "face_down", true));
    sea.refuses(reveal((0, 0)), "wrong_phase");
    sea.does(end_phase());
    sea.refuses(reveal((4, 0)), "not_your_unit");
    sea.does(reveal((0, 0)));
    assert_eq!((sea.unit((0, 0)).face_down, sea.state.player(US).stars_ready), (false, 3));
    sea.refuses(reveal((0, 0)), "already_face_up");
}

#[test]
fn a_face_down_fortifications_text_is_off() {
    let mut sea = Sea::launching(&[("skiff", (1, 1))], &[]);
    sea.plays(with(launch("beacon", (0, 0)), "face_down", true));
    sea.next_move_phase();
    sea.refuses(ability((0, 0)), "face_down");
    assert_eq!((sea.change((1, 1)), sea.hp()), ([0, 0, 0], [100, 100]));
    sea.does(reveal((0, 0)));
    sea.does(ability((0, 0)));
    sea.pass_turns(2);
    assert_eq!((sea.change((1, 1)), sea.hp()), ([1, 5, 0], [100, 99]));
}

#[test]
fn an_action_costs_stars_works_once_and_is_discarded() {
    let mut sea = Sea::launching(&[], &[("hulk", (3, 0))]);
    sea.plays(play_on("poke", (3, 0)));
    assert_eq!((sea.unit((3, 0)).damage, sea.state.player(US).stars_ready), (3, 4));
    assert_eq!(sea.discard(US), ["poke"]);
    sea.refuses(play_on("poke", (3, 0)), "not_in_hand");
}

#[test]
fn actions_belong_to_the_launch_phase_unless_they_say_otherwise() {
    let mut sea = Sea::moving(&[("skiff", (1, 0))], &[]);
    sea.refuses_to_play(play_on("poke", (1, 0)), "wrong_phase");
    sea.refuses_to_play(play_on("jab", (1, 0)), "wrong_phase");
    sea.plays(play_on("double-shot", (1, 0)));
}

#[test]
fn an_action_takes_exactly_the_target_that_it_asks_for() {
    let mut sea = Sea::launching(&[("skiff", (1, 0))], &[]);
    sea.refuses_to_play(play("poke"), "target_required");
    sea.refuses_to_play(play_on("poke", (2, 2)), "invalid_target");
    sea.refuses_to_play(play_on("hail", (1, 0)), "invalid_target");
}

#[test]
fn effects_ready_at_most_five_stars_a_turn() {
    let mut sea = Sea::launching(&[], &[]);
    (0..10).for_each(|_| sea.plays(play("windfall")));
    sea.refuses_to_play(play("windfall"), "not_enough_stars");
}

#[test]
fn a_launch_onto_an_invader_battles_at_once_and_the_winner_takes_the_space() {
    let mut sea = Sea::launching(&[], &[("skiff", (1, 1)), ("skiff", (2, 2))]);
    sea.refuses_to_play(launch("brig", (2, 2)), "outside_cove");
    sea.plays(with(launch("brig", (1, 1)), "fallback", at((0, 0))));
    assert_eq!([sea.on((1, 1)), sea.on((0, 0))], ["brig", ""]);
    assert_eq!((sea.unit((1, 1)).damage, sea.discard(THEM).len()), (5, 1));
}

#[test]
fn a_launch_attack_that_both_survive_falls_back_to_the_named_space() {
    let mut sea = Sea::launching(&[], &[("hulk", (1, 1))]);
    sea.plays(with(launch("brig", (1, 1)), "fallback", at((0, 4))));
    assert_eq!([sea.on((1, 1)), sea.on((0, 4))], ["hulk", "brig"]);
    assert_eq!([sea.unit((1, 1)).damage, sea.unit((0, 4)).damage], [10, 4]);
}

#[test]
fn with_no_fallback_the_card_returns_to_hand_and_the_stars_stay_spent() {
    let mut sea = Sea::launching(&[], &[("hulk", (1, 1))]);
    sea.plays(launch("brig", (1, 1)));
    assert_eq!(sea.hand(US), ["brig"]);
    assert_eq!((sea.unit((1, 1)).damage, sea.state.player(US).stars_ready), (10, 3));
}

#[test]
fn a_fallback_is_an_empty_cove_space_and_only_for_an_attack() {
    let mut sea = Sea::launching(&[("skiff", (0, 0))], &[("hulk", (1, 1))]);
    for (to, fallback) in [((1, 1), (0, 0)), ((1, 1), (1, 1)), ((1, 1), (2, 1)), ((1, 2), (1, 3))] {
        sea.refuses_to_play(with(launch("brig", to), "fallback", at(fallback)), "invalid_fallback");
    }
}

#[test]
fn a_launch_attack_allows_that_one_battle_only() {
    let mut sea = Sea::launching(&[], &[("skiff", (1, 1))]);
    sea.plays(launch("brig", (1, 1)));
    sea.does(end_phase());
    sea.refuses(sail((1, 1), (2, 1)), "just_arrived");
}

#[test]
fn a_ship_that_loses_its_launch_attack_is_discarded() {
    let mut sea = Sea::launching(&[], &[("brig", (0, 1))]);
    sea.plays(with(launch("skiff", (0, 1)), "fallback", at((0, 0))));
    assert_eq!([sea.on((0, 1)), sea.on((0, 0))], ["brig", ""]);
    assert_eq!(sea.discard(US), ["skiff"]);
}
