//! Bases and their slots.

use serde_json::{Value as Json, json};

use super::sea::*;

const KEEP: At = (0, 2);

fn place(to: At) -> Json {
    json!({"type": "place_base", "to": at(to)})
}

fn draw(from: At) -> Json {
    json!({"type": "base_draw", "from": at(from)})
}

fn from_keep(action: Json) -> Json {
    with(action, "from", at(KEEP))
}

#[test]
fn bases_are_placed_free_and_face_up_in_the_port_the_second_player_first() {
    let mut sea = Sea::dealt(starters(&["captain-home-fleet", "captain-free-corsairs"], json!({})), US);
    assert_eq!(sea.offers(), (0..5).map(|column| place((4, column))).collect::<Vec<_>>());
    sea.refuses(place((3, 0)), "outside_port");
    sea.refuses(end_phase(), "wrong_phase");
    sea.does(place((4, 1)));
    assert_eq!((sea.state.decider, sea.state.turn), (US, 0));
    sea.does(place((0, 3)));
    assert_eq!([sea.on((4, 1)), sea.on((0, 3))], ["corsair-haven", "island-fortress"]);
    assert_eq!((sea.unit((0, 3)).face_down, sea.state.turn), (false, 1));
    sea.refuses(place((0, 0)), "wrong_phase");
}

#[test]
fn a_base_never_moves_and_no_card_moves_it() {
    let mut sea = Sea::launching(&[("keep", KEEP)], &[]);
    sea.plays(play_on("homing", KEEP));
    sea.does(end_phase());
    sea.refuses(sail(KEEP, (1, 2)), "immobile");
}

#[test]
fn a_base_hits_back_keeps_its_damage_and_is_gone_once_destroyed_without_ending_the_game() {
    let mut sea = Sea::moving(&[("brig", (3, 0))], &[("keep", (4, 0))]);
    for damage in [10, 20] {
        sea.does(sail((3, 0), (4, 0)));
        assert_eq!(sea.unit((3, 0)).damage, 8);
        sea.next_move_phase();
        assert_eq!(sea.unit((4, 0)).damage, damage);
    }
    sea.does(sail((3, 0), (4, 0)));
    assert_eq!((sea.on((4, 0)), sea.result()), ("brig".into(), None));
    assert_eq!(sea.discard(THEM), NO_CARDS);
}

#[test]
fn a_base_has_three_slots_a_turn_and_unused_ones_are_passes() {
    let mut sea = Sea::moving(&[("keep", KEEP)], &[("hulk", (1, 2))]);
    sea.next_move_phase();
    for left in [2, 1, 0] {
        sea.plays(from_keep(play_on("poke", (1, 2))));
        assert_eq!(sea.view(None).players[0].base_slots, Some(left));
    }
    assert_eq!((sea.unit((1, 2)).damage, sea.state.player(US).stars_ready), (9, 2));
    sea.refuses_to_play(from_keep(play_on("poke", (1, 2))), "no_slots_left");
    sea.refuses(attack(KEEP, (1, 2)), "no_slots_left");
    sea.refuses(draw(KEEP), "no_slots_left");
}

#[test]
fn each_kind_of_order_takes_a_slot_but_a_swift_action_takes_none() {
    let mut sea = Sea::moving(&[("keep", KEEP)], &[("hulk", (1, 2))]);
    sea.support(&["gig"]);
    sea.does(draw(KEEP));
    sea.does(attack(KEEP, (1, 2)));
    sea.plays(from_keep(deploy("sortie", "gig", (1, 1))));
    assert_eq!(sea.view(None).players[0].base_slots, Some(0));
    sea.plays(from_keep(play_on("jab", (1, 2))));
}

#[test]
fn slots_belong_to_the_move_phase() {
    let mut sea = Sea::launching(&[("keep", KEEP)], &[]);
    sea.refuses(draw(KEEP), "wrong_phase");
    sea.refuses_to_play(from_keep(play("hail")), "wrong_phase");
}

#[test]
fn a_base_pays_stars_for_its_cards() {
    let mut sea = Sea::launching(&[("keep", KEEP)], &[]);
    sea.plays(launch("giant", (1, 1)));
    sea.does(end_phase());
    sea.refuses_to_play(from_keep(play("hail")), "not_enough_stars");
}

#[test]
fn a_craft_deployed_from_a_base_appears_next_to_it() {
    let mut sea = Sea::moving(&[("keep", KEEP)], &[]);
    sea.support(&["gig"]);
    sea.refuses_to_play(deploy("sortie", "gig", (1, 1)), "wrong_phase");
    sea.refuses_to_play(from_keep(deploy("sortie", "gig", (0, 0))), "outside_deploy_area");
    sea.plays(from_keep(deploy("sortie", "gig", (1, 1))));
    assert_eq!(sea.on((1, 1)), "gig");
}

#[test]
fn a_base_battles_an_adjacent_enemy_once_a_turn_without_advancing() {
    let mut sea = Sea::moving(&[("keep", KEEP)], &[("skiff", (1, 1)), ("skiff", (0, 3)), ("skiff", (2, 2))]);
    sea.refuses(attack(KEEP, (2, 2)), "out_of_reach");
    sea.does(attack(KEEP, (1, 1)));
    assert_eq!((sea.on((1, 1)), sea.unit(KEEP).damage), (String::new(), 5));
    sea.refuses(attack(KEEP, (0, 3)), "once_a_turn");
}

#[test]
fn a_base_draws_once_a_turn_and_not_from_an_empty_deck() {
    let mut sea = Sea::moving(&[("keep", KEEP), ("wall", (0, 0))], &[]);
    sea.state.players[0].deck.truncate(2);
    sea.refuses(draw((0, 0)), "no_such_option");
    sea.does(draw(KEEP));
    assert_eq!(sea.hand(US), ["skiff"]);
    sea.refuses(draw(KEEP), "once_a_turn");
    sea.next_move_phase();
    sea.refuses(draw(KEEP), "deck_empty");
}

#[test]
fn a_stalled_base_has_no_slots() {
    let mut sea = Sea::launching(&[("keep", KEEP)], &[]);
    sea.plays(play_on("lull", KEEP));
    sea.next_move_phase();
    sea.refuses(draw(KEEP), "stalled");
    sea.refuses_to_play(from_keep(play_on("jab", KEEP)), "stalled");
    assert_eq!(sea.view(None).players[0].base_slots, Some(0));
}
