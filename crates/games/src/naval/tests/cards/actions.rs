//! Actions.

use super::*;

/// Our hulk at (1, 1), their hulk at (2, 2) and their face-down wall at (4, 4).
fn reader() -> Sea {
    let mut sea = Sea::launching(&[("hulk", (1, 1))], &[("hulk", (2, 2)), ("wall", (4, 4))]);
    sea.piece((4, 4)).face_down = true;
    sea
}

/// The damage to our giant at (1, 1), their giant at (2, 2) and their base at (4, 4).
fn damage(action: serde_json::Value) -> [u16; 3] {
    let mut sea = Sea::launching(&[("giant", (1, 1))], &[("giant", (2, 2)), ("island-fortress", (4, 4))]);
    sea.plays(action);
    [(1, 1), (2, 2), (4, 4)].map(|at| sea.unit(at).damage)
}

fn after(action: serde_json::Value) -> Sea {
    let mut sea = reader();
    sea.plays(action);
    sea
}

/// What a card played in the Move phase changes on our hulk, for this turn only, and the cards that it draws.
fn boost(card: &str) -> ([i32; 3], usize) {
    let mut sea = reader();
    sea.does(end_phase());
    sea.refuses_to_play(play_on(card, (2, 2)), "invalid_target");
    sea.plays(play_on(card, (1, 1)));
    let change = sea.change((1, 1));
    sea.pass_turns(1);
    assert_eq!(sea.change((1, 1)), SAME);
    (change, sea.hand(US).len())
}

#[test]
fn warning_shot_hits_an_enemy_vessel() {
    reader().refuses_to_play(play_on("warning-shot", (4, 4)), "invalid_target");
    assert_eq!(after(play_on("warning-shot", (2, 2))).unit((2, 2)).damage, 20);
}

#[test]
fn full_sail_adds_movement_and_draws() {
    assert_eq!(boost("full-sail"), ([0, 0, 1], 1));
}

#[test]
fn double_shot_adds_attack() {
    assert_eq!(boost("double-shot"), ([18, 0, 0], 0));
}

#[test]
fn brace_for_impact_adds_defense_and_draws() {
    assert_eq!(boost("brace-for-impact"), ([0, 14, 0], 1));
}

#[test]
fn spyglass_reveals_enemy_fortifications_and_draws() {
    let sea = after(play("spyglass"));
    assert_eq!((sea.unit((4, 4)).face_down, sea.hand(US).len()), (false, 1));
}

#[test]
fn damage_control_repairs_recharges_and_draws() {
    let mut sea = Sea::launching(&[("gig", (0, 0))], &[]);
    (sea.piece((0, 0)).damage, sea.piece((0, 0)).energy_spent) = (11, 1);
    sea.plays(play_on("damage-control", (0, 0)));
    assert_eq!((sea.unit((0, 0)).damage, sea.unit((0, 0)).energy, sea.hand(US).len()), (0, Some(1), 1));
}

#[test]
fn chain_shot_hits_and_stalls() {
    let mut sea = Sea::launching(&[], &[("giant", (2, 2))]);
    sea.plays(play_on("chain-shot", (2, 2)));
    let unit = sea.unit((2, 2));
    assert_eq!((unit.damage, unit.stalls_next_turn), (30, true));
}

#[test]
fn sealed_orders_draws_two() {
    assert_eq!(after(play("sealed-orders")).hand(US).len(), 2);
}

#[test]
fn copper_sheathing_improves_a_ship_for_good() {
    let mut sea = after(play_on("copper-sheathing", (1, 1)));
    sea.pass_turns(4);
    assert_eq!(sea.change((1, 1)), [0, 14, 1]);
}

#[test]
fn contrary_wind_pushes_an_enemy_back_as_far_as_there_is_room_and_draws() {
    let sea = after(play_on("contrary-wind", (2, 2)));
    assert_eq!((sea.on((4, 2)), sea.hand(US).len()), ("hulk".into(), 1));
    let mut sea = reader();
    sea.put(THEM, "wall", (4, 2));
    sea.plays(play_on("contrary-wind", (2, 2)));
    assert_eq!(sea.on((3, 2)), "hulk");
}

#[test]
fn salvage_rights_brings_back_a_ship_and_mends_the_port() {
    let mut sea = reader();
    sea.bury(US, &["admiral"]);
    sea.state.players[0].port_hp = 50;
    sea.plays(play("salvage-rights"));
    assert_eq!((sea.hand(US), sea.hp()), (vec!["admiral".into()], [64, 100]));
}

#[test]
fn press_gang_readies_two_stars_and_draws() {
    let mut sea = after(launch("hulk", (0, 0)));
    sea.plays(play("press-gang"));
    assert_eq!((sea.state.player(US).stars_ready, sea.hand(US).len()), (3, 1));
}

#[test]
fn broadside_hits_any_enemy_unit() {
    assert_eq!([(2, 2), (4, 4)].map(|at| damage(play_on("broadside", at))), [[0, 42, 0], [0, 0, 42]]);
}

#[test]
fn second_wind_lets_a_ship_act_again_but_not_one_just_launched() {
    let mut sea = after(launch("skiff", (0, 0)));
    sea.state.players[0].stars_ready = 5;
    sea.does(end_phase());
    sea.does(sail((1, 1), (2, 1)));
    sea.plays(play_on("second-wind", (2, 1)));
    assert_eq!(sea.hand(US), ["skiff"]);
    sea.does(sail((2, 1), (3, 1)));
    sea.state.players[0].stars_ready = 5;
    sea.plays(play_on("second-wind", (0, 0)));
    sea.refuses(sail((0, 0), (1, 0)), "just_arrived");
}

#[test]
fn false_colors_returns_an_enemy_ship_to_hand_and_draws() {
    let sea = after(play_on("false-colors", (2, 2)));
    assert_eq!((sea.on((2, 2)), sea.hand(THEM)), (String::new(), vec!["hulk".into()]));
    assert_eq!(sea.hand(US), ["skiff"]);
}

#[test]
fn shore_party_hits_a_structure() {
    reader().refuses_to_play(play_on("shore-party", (2, 2)), "invalid_target");
    assert_eq!(damage(play_on("shore-party", (4, 4))), [0, 0, 45]);
}

#[test]
fn rebuild_the_quay_mends_the_port() {
    let mut sea = reader();
    sea.state.players[0].port_hp = 50;
    sea.plays(play("rebuild-the-quay"));
    assert_eq!(sea.hp(), [72, 100]);
}

#[test]
fn line_of_battle_strengthens_each_friendly_ship_and_draws() {
    let sea = after(play("line-of-battle"));
    assert_eq!([sea.change((1, 1)), sea.change((2, 2))], [[10, 10, 0], SAME]);
    assert_eq!(sea.hand(US), ["skiff"]);
}

#[test]
fn night_bombardment_hits_the_enemy_port() {
    assert_eq!(after(play("night-bombardment")).hp(), [100, 72]);
}

#[test]
fn powder_barge_hits_its_target_and_splashes_friend_and_foe() {
    assert_eq!(damage(play_on("powder-barge", (2, 2))), [16, 44, 0]);
}

#[test]
fn mutiny_destroys_an_enemy_ship_at_a_cost_to_your_port() {
    reader().refuses_to_play(play_on("mutiny", (4, 4)), "invalid_target");
    let sea = after(play_on("mutiny", (2, 2)));
    assert_eq!((sea.discard(THEM), sea.hp()), (vec!["hulk".into()], [90, 100]));
}
