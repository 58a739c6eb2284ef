//! Damage, shields, rerouting and regeneration.

use super::*;
use crate::space_fleet::setup::DamageDie;

/// A corvette's three hits on the front of a frigate with these shields, rolled again as `faces`.
fn struck(shields: [u8; 4], faces: [u32; 3]) -> Battle {
    let mut battle = Battle::duel(CORVETTE, FRIGATE, 1000);
    battle.unit(1).shields = shields;
    battle.play(fire(0, 1, "front"), &[[6; 3], faces].concat());
    battle
}

fn reroute(damage: Json) -> Json {
    json!({"type": "reroute", "damage": damage})
}

fn damage_of(kind: DamageDie, face: u32) -> u8 {
    let mut battle = Battle::duel(CORVETTE, CORVETTE, 10_000);
    battle.setup.options.damage_die = kind;
    battle.play(fire(0, 1, "all"), &[3, face]);
    3 - battle.unit(1).shields[0]
}

fn after_a_round(shields: [u8; 4]) -> [u8; 4] {
    let mut battle = Battle::new(&[DREADNOUGHT], &[CORVETTE]);
    battle.unit(0).shields = shields;
    battle.reach(Phase::Action);
    battle.play(pass(), &[]);
    assert_eq!(battle.unit(0).shields, shields, "nothing regenerates until the action phase is over");
    battle.next_round();
    battle.unit(0).shields
}

#[test]
fn damage_is_a_die_halved_and_rounded_down() {
    assert_eq!([1, 2, 3, 4, 5, 6].map(|face| damage_of(DamageDie::HalfD6, face)), [0, 1, 1, 2, 2, 3]);
}

#[test]
fn a_three_sided_damage_die_is_an_option() {
    assert_eq!([1, 2, 3].map(|face| damage_of(DamageDie::D3, face)), [1, 2, 3]);
    assert_eq!(DamageDie::D3.sides(), 3);
}

#[test]
fn large_ships_have_four_regions_other_ships_one_and_squadrons_none() {
    let view = Battle::new(&[DREADNOUGHT, FRIGATE, CRUISER, CORVETTE], &[FIGHTERS]).view(None);
    assert_eq!(
        [0, 1, 2, 3, 4].map(|unit| view["units"][unit]["shields"].as_array().unwrap().len()),
        [4, 4, 1, 1, 0]
    );
}

#[test]
fn damage_equal_to_a_shield_downs_it_and_only_the_excess_reaches_the_hull() {
    for (faces, shield, hull) in [([2, 2, 1], 1, 5), ([2, 2, 2], 0, 5), ([2, 2, 4], 0, 4)] {
        let mut battle = Battle::duel(CORVETTE, CORVETTE, 1000);
        battle.play(fire(0, 1, "all"), &[[6; 3], faces].concat());
        assert_eq!((battle.unit(1).shields[0], battle.unit(1).hulls[0]), (shield, hull));
    }
}

#[test]
fn the_defender_may_spread_a_volley_that_does_not_exceed_the_struck_region() {
    let mut battle = struck([3; 4], [2, 2, 2]);
    assert_eq!(battle.verdict_for(Seat(0), &reroute(json!({"front": 3}))), "not_your_turn");
    assert_eq!(battle.verdict_for(Seat(1), &reroute(json!({"front": 3}))), LEGAL);
    battle.play_as(Seat(1), &reroute(json!({"port": 1, "rear": 2})), &[]);
    assert_eq!((battle.unit(1).shields, battle.unit(1).hulls[0]), ([3, 2, 1, 3], 9));
}

#[test]
fn a_volley_that_exceeds_the_struck_region_cannot_be_rerouted_at_all() {
    let mut battle = struck([3; 4], [2, 2, 4]);
    assert_eq!((battle.unit(1).shields, battle.unit(1).hulls[0]), ([0, 3, 3, 3], 8));
}

#[test]
fn rerouting_goes_by_the_current_value_not_the_printed_one() {
    assert_eq!(struck([2, 3, 3, 3], [2, 2, 1]).phase(), Phase::Reroute);
    assert_eq!(struck([1, 3, 3, 3], [2, 2, 1]).unit(1).hulls[0], 8);
    assert_eq!(struck([0, 3, 3, 3], [2, 2, 1]).unit(1).hulls[0], 7);
}

#[test]
fn rerouting_shares_out_all_the_damage_and_takes_no_region_below_0() {
    let battle = struck([3, 1, 0, 3], [2, 2, 2]);
    assert_eq!(battle.verdict(reroute(json!({"port": 1, "starboard": 2}))), LEGAL);
    for shares in [
        json!({"port": 2, "front": 1}),
        json!({"rear": 1, "front": 2}),
        json!({"front": 2}),
        json!({"front": 255, "port": 4}),
    ] {
        assert_eq!(battle.verdict(reroute(shares)), "bad_reroute");
    }
    assert_eq!(battle.verdict(pass()), "wrong_phase");
}

#[test]
fn the_defender_is_not_asked_when_there_is_nothing_to_choose() {
    assert_eq!(struck([3, 0, 0, 0], [2, 2, 1]).unit(1).shields, [1, 0, 0, 0]);
    assert_eq!(struck([3; 4], [1, 1, 1]).phase(), Phase::Movement);
}

#[test]
fn a_ship_regenerates_one_point_a_round_on_its_weakest_region() {
    assert_eq!(after_a_round([3, 1, 2, 4]), [3, 2, 2, 4]);
    assert_eq!(after_a_round([4; 4]), [4; 4]);
}

#[test]
fn a_region_that_is_down_does_not_regenerate() {
    assert_eq!(after_a_round([0, 3, 4, 4]), [0, 4, 4, 4]);
    assert_eq!(after_a_round([0, 4, 4, 4]), [0, 4, 4, 4]);
}

#[test]
fn the_owner_may_pick_the_region_that_regenerates_and_still_take_an_action() {
    let pick = |region| json!({"type": "regenerate", "unit": 0, "region": region});
    let mut battle = Battle::new(&[DREADNOUGHT], &[CORVETTE]).acting();
    battle.unit(0).shields = [3, 1, 0, 4];
    assert_eq!(
        ["rear", "starboard", "all"].map(|region| battle.verdict(pick(region))),
        ["cannot_regenerate"; 3]
    );
    battle.play(pick("front"), &[]);
    assert_eq!(battle.view(None)["units"][0]["regenerating"], "front");
    assert_eq!((battle.actor(), battle.verdict(pick("port"))), (Seat(0), "cannot_regenerate"));
    battle.next_round();
    assert_eq!(battle.unit(0).shields, [4, 1, 0, 4]);
}

#[test]
fn hull_damage_is_never_repaired_or_regenerated() {
    let mut battle = struck([3; 4], [6, 6, 1]);
    battle.reach(Phase::Action);
    battle.play(pass(), &[]);
    battle.play(json!({"type": "repair", "unit": 1, "region": "front"}), &[6]);
    battle.next_round();
    assert_eq!((battle.unit(1).shields, battle.unit(1).hulls[0]), ([3; 4], 6));
}
