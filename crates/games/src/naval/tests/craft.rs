//! Support craft, Deploy cards and swift Actions.

use serde_json::json;

use super::sea::*;

fn with_gig(ours: &[(&str, At)], theirs: &[(&str, At)]) -> Sea {
    let mut sea = Sea::launching(ours, theirs);
    sea.support(&["gig"]);
    sea
}

fn reserves(sea: &Sea) -> u32 {
    sea.view(None).players[0].support_deck.iter().map(|reserve| reserve.count).sum()
}

#[test]
fn a_deploy_card_costs_its_rank_and_brings_a_craft_face_up_from_the_public_support_deck() {
    let mut sea = with_gig(&[], &[]);
    assert_eq!(
        json!(sea.view(Some(THEM)).players[0].support_deck),
        json!([{"card": "naval.gig", "count": 1}])
    );
    sea.plays(deploy("sortie", "gig", (1, 3)));
    let craft = sea.unit((1, 3));
    assert_eq!((craft.face_down, craft.damage, craft.energy), (false, 0, Some(1)));
    assert_eq!((reserves(&sea), sea.state.player(US).stars_ready), (0, 4));
    assert_eq!(sea.discard(US), ["sortie"]);
}

#[test]
fn a_craft_is_deployed_in_your_cove_or_next_to_your_flagship() {
    let mut sea = with_gig(&[("admiral", (3, 0)), ("brig", (3, 4))], &[("admiral", (4, 3))]);
    sea.refuses_to_play(deploy("sortie", "gig", (2, 2)), "outside_deploy_area");
    sea.refuses_to_play(deploy("sortie", "gig", (2, 4)), "outside_deploy_area");
    sea.refuses_to_play(deploy("sortie", "gig", (3, 3)), "outside_deploy_area");
    sea.plays(deploy("sortie", "gig", (4, 1)));
}

#[test]
fn deploying_is_refused_with_no_craft_or_no_space() {
    let mut sea = with_gig(&[], &[("skiff", (1, 1))]);
    sea.refuses_to_play(deploy("sortie", "gig", (1, 1)), "space_occupied");
    sea.refuses_to_play(deploy("sortie", "barge", (0, 0)), "not_in_support_deck");
    sea.plays(deploy("sortie", "gig", (0, 0)));
    sea.refuses_to_play(deploy("sortie", "gig", (0, 1)), "not_in_support_deck");
}

#[test]
fn a_craft_cannot_act_on_the_turn_it_arrives() {
    let mut sea = with_gig(&[], &[("hulk", (2, 0))]);
    sea.plays(deploy("sortie", "gig", (1, 0)));
    sea.does(end_phase());
    for action in [sail((1, 0), (1, 1)), attack((1, 0), (2, 0)), ability((1, 0))] {
        sea.refuses(action, "just_arrived");
    }
    sea.refuses_to_play(with(play_on("jab", (2, 0)), "from", at((1, 0))), "just_arrived");
}

#[test]
fn a_craft_takes_one_option_a_turn() {
    let options = [attack((4, 0), (4, 1)), strike((4, 0)), ability((4, 0))];
    for first in &options {
        let mut sea = Sea::moving(&[("gig", (4, 0))], &[("wall", (4, 1))]);
        sea.does(first.clone());
        options.iter().for_each(|second| sea.refuses(second.clone(), "already_acted"));
    }
}

#[test]
fn a_craft_has_only_its_printed_options() {
    let sea = Sea::moving(&[("barge", (3, 0)), ("barge", (4, 4))], &[("wall", (4, 0))]);
    sea.refuses(attack((3, 0), (4, 0)), "no_such_option");
    sea.refuses(strike((4, 4)), "no_such_option");
}

#[test]
fn a_craft_cannot_travel_and_attack_in_one_action() {
    let mut sea = Sea::moving(&[("gig", (1, 0))], &[("skiff", (3, 0))]);
    sea.refuses(sail((1, 0), (3, 0)), "space_occupied");
    sea.refuses(attack((1, 0), (3, 0)), "out_of_reach");
    sea.does(sail((1, 0), (2, 0)));
    sea.refuses(attack((2, 0), (3, 0)), "already_acted");
}

#[test]
fn a_craft_attacks_an_adjacent_space_along_its_arrows_and_does_not_advance() {
    let mut sea = Sea::moving(&[("gig", (2, 2))], &[("skiff", (3, 2)), ("skiff", (2, 1))]);
    sea.refuses(attack((2, 2), (2, 1)), "out_of_reach");
    sea.refuses(attack((2, 2), (2, 3)), "invalid_target");
    sea.does(attack((2, 2), (3, 2)));
    assert_eq!([sea.on((2, 2)), sea.on((3, 2))], ["gig", ""]);
}

#[test]
fn a_craft_keeps_its_damage_and_dies_when_it_reaches_its_defense() {
    let mut sea = Sea::moving(&[("gig", (2, 2))], &[("hulk", (3, 2))]);
    for damage in [4, 8] {
        sea.does(attack((2, 2), (3, 2)));
        sea.next_move_phase();
        assert_eq!(sea.unit((2, 2)).damage, damage);
    }
    sea.does(attack((2, 2), (3, 2)));
    assert_eq!(sea.on((2, 2)), "");
}

#[test]
fn energy_is_a_count_of_charges() {
    let mut sea = Sea::moving(&[("gig", (2, 2))], &[]);
    sea.does(ability((2, 2)));
    sea.next_move_phase();
    assert_eq!((sea.unit((2, 2)).energy, sea.hp()), (Some(0), [100, 98]));
    sea.refuses(ability((2, 2)), "not_enough_energy");
}

#[test]
fn a_destroyed_craft_returns_restored_to_the_support_deck() {
    let mut sea = with_gig(&[("gig", (2, 2))], &[("giant", (3, 2))]);
    sea.piece((2, 2)).energy_spent = 1;
    sea.does(end_phase());
    sea.does(attack((2, 2), (3, 2)));
    assert_eq!((reserves(&sea), sea.discard(US).len()), (1, 0));
    sea.pass_turns(2);
    sea.plays(deploy("sortie", "gig", (0, 0)));
    assert_eq!((sea.unit((0, 0)).damage, sea.unit((0, 0)).energy), (0, Some(1)));
}

#[test]
fn a_craft_that_leaves_play_in_any_other_way_also_goes_to_the_support_deck() {
    let mut sea = with_gig(&[("gig", (2, 2))], &[]);
    sea.plays(play_on("homing", (2, 2)));
    assert_eq!((reserves(&sea), sea.hand(US).len()), (1, 0));
}

#[test]
fn only_swift_actions_may_be_used_on_your_own_craft() {
    let mut sea = Sea::launching(&[("gig", (2, 2)), ("hulk", (0, 0))], &[]);
    sea.refuses_to_play(play_on("poke", (2, 2)), "not_swift");
    sea.plays(play("hail"));
    assert_eq!([sea.unit((2, 2)).damage, sea.unit((0, 0)).damage], [0, 3]);
    sea.plays(play_on("jab", (2, 2)));
    assert_eq!(sea.unit((2, 2)).damage, 3);
}

#[test]
fn a_craft_may_use_only_swift_actions_and_they_do_not_take_its_action() {
    let mut sea = Sea::moving(&[("gig", (2, 2)), ("brig", (0, 0))], &[("hulk", (4, 4))]);
    let by = |card, from| with(play_on(card, (4, 4)), "from", at(from));
    sea.refuses_to_play(by("poke", (2, 2)), "not_swift");
    sea.refuses_to_play(with(deploy("sortie", "gig", (0, 1)), "from", at((2, 2))), "not_swift");
    sea.refuses_to_play(by("jab", (0, 0)), "no_such_option");
    sea.plays(by("jab", (2, 2)));
    sea.does(sail((2, 2), (3, 2)));
    sea.plays(by("jab", (3, 2)));
    assert_eq!((sea.unit((4, 4)).damage, sea.state.player(US).stars_ready), (6, 3));
}

#[test]
fn enemy_actions_and_environments_affect_craft_as_usual() {
    let mut sea = Sea::launching(&[], &[("gig", (3, 3))]);
    sea.plays(play_on("poke", (3, 3)));
    sea.plays(play("hail"));
    sea.weather(&["mist"]);
    assert_eq!((sea.unit((3, 3)).damage, sea.change((3, 3))), (6, [-3, 0, 0]));
}

#[test]
fn a_ship_may_be_launched_onto_an_enemy_craft() {
    let mut sea = Sea::launching(&[], &[("gig", (1, 1))]);
    sea.plays(launch("giant", (1, 1)));
    assert_eq!(sea.on((1, 1)), "giant");
}
