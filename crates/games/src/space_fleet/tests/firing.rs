//! Ranges, arcs, reachable regions and the hit roll.

use super::*;

/// The regions of a frigate that a corvette's front battery can attack.
fn regions(battle: &Battle) -> Vec<&'static str> {
    let all = ["front", "port", "rear", "starboard"];
    all.into_iter().filter(|region| battle.verdict(fire(0, 1, region)) == LEGAL).collect()
}

#[test]
fn firing_is_optional() {
    let mut battle = Battle::duel(DREADNOUGHT, CORVETTE, 1000);
    battle.play(pass(), &[]);
    assert_eq!((battle.active(), battle.unit(1).shields[0]), (Some(1), 3));
}

#[test]
fn dice_add_up_from_far_to_short_range_measured_edge_to_edge() {
    let dice = [0, 4000, 4001, 8000, 8001, 12_000, 12_001]
        .map(|gap| Battle::duel(DREADNOUGHT, CORVETTE, gap).dice(0, 0, 1));
    assert_eq!(dice, [6, 6, 4, 4, 2, 2, 0]);
    assert_eq!(Battle::duel(DREADNOUGHT, CORVETTE, 12_001).verdict(fire(0, 1, "all")), "out_of_range");
}

#[test]
fn range_is_exact_on_a_diagonal() {
    // Centres 3 and 4 inches apart on the axes are 5 apart, which leaves 4 between these bases.
    let dice = |x| Battle::duel(CORVETTE, CORVETTE, 0).with(1, x, 22_000, 0).dice(0, 0, 1);
    assert_eq!([21_000, 21_001].map(dice), [3, 2]);
}

#[test]
fn a_battery_cannot_fire_at_a_band_where_it_has_no_dice() {
    assert_eq!(Battle::duel(FIGHTERS, CORVETTE, 4000).verdict(fire(0, 1, "all")), LEGAL);
    assert_eq!(Battle::duel(FIGHTERS, CORVETTE, 4001).verdict(fire(0, 1, "all")), "out_of_range");
}

#[test]
fn a_battery_fires_only_into_its_own_90_degree_arc() {
    let bearing = |x, y, heading| {
        let battle = Battle::duel(FRIGATE, CORVETTE, 0).with(0, 18_000, 18_000, heading).with(
            1,
            18_000 + x,
            18_000 + y,
            0,
        );
        (0..3).find(|&battery| battle.verdict(fire(battery, 1, "all")) != "out_of_arc")
    };
    let front = Some(0);
    let port = Some(1);
    let starboard = Some(2);
    let none = None;
    assert_eq!([bearing(-3000, 3000, 90), bearing(-3001, 3000, 90)], [front, port]);
    assert_eq!([bearing(3000, 3000, 90), bearing(3001, 3000, 90)], [front, starboard]);
    assert_eq!([bearing(-3000, -3000, 90), bearing(-3001, -3000, 90)], [none, port]);
    assert_eq!([bearing(3000, -3000, 90), bearing(3001, -3000, 90)], [none, starboard]);
    assert_eq!([45, 46, 315, 314].map(|heading| bearing(5000, 0, heading)), [front, starboard, front, port]);
}

#[test]
fn every_battery_may_fire_once_each_at_its_own_target() {
    let mut battle = Battle::new(&[FRIGATE], &[CORVETTE, CORVETTE]).with(0, 18_000, 18_000, 90);
    battle = battle.with(1, 18_000, 28_000, 0).with(2, 8000, 18_000, 0).firing(0);
    battle.play(fire(0, 1, "all"), &[3, 2]);
    assert_eq!(battle.verdict(fire(0, 1, "all")), "already_fired");
    battle.play(fire(1, 2, "all"), &[3, 4]);
    assert_eq!([battle.unit(1).shields[0], battle.unit(2).shields[0]], [2, 1]);
}

#[test]
fn two_batteries_may_pick_different_regions_but_one_cannot_divide_its_dice() {
    let mut battle = Battle::duel(BATTLESHIP, FRIGATE, 5000).with(1, 18_000, 25_000, 225);
    assert_eq!(battle.verdict(strafe(1, &[1, 1])), "cannot_split");
    battle.play(fire(0, 1, "front"), &[6, 6, 4, 4]);
    battle.play(fire(1, 1, "port"), &[6, 6, 4, 4]);
    assert_eq!((battle.unit(1).shields, battle.unit(1).hulls[0]), ([0, 0, 3, 3], 7));
}

#[test]
fn a_region_can_be_attacked_only_if_it_faces_the_firer() {
    let from = |x| regions(&Battle::duel(CORVETTE, FRIGATE, 5000).with(0, x, 18_000, 90));
    assert_eq!([from(17_000), from(19_000)], [["front"], ["front"]]);
    assert_eq!([from(16_999), from(19_001)], [["front", "starboard"], ["front", "port"]]);
    assert_eq!(Battle::duel(CORVETTE, FRIGATE, 5000).verdict(fire(0, 1, "rear")), "region_out_of_reach");
}

#[test]
fn a_region_can_be_attacked_only_if_its_middle_is_in_range() {
    // The port midpoint is at (19, 24.5); from 3.5 and 12 inches away it is 12.5 from the firer's centre.
    let from = |y| regions(&Battle::duel(CORVETTE, FRIGATE, 5000).with(0, 22_500, y, 90));
    assert_eq!(from(12_500), ["front", "port"]);
    assert_eq!(from(12_499), ["front"]);
}

#[test]
fn a_unit_that_touches_a_large_ship_can_attack_it_from_any_side() {
    for heading in 0..360 {
        let battle = Battle::duel(CORVETTE, FRIGATE, 0).with(1, 18_000, 19_500, heading);
        assert!(!regions(&battle).is_empty(), "{heading}");
    }
}

#[test]
fn other_ships_do_not_block_fire() {
    let battle =
        Battle::new(&[CORVETTE], &[DREADNOUGHT, CORVETTE]).with(1, 2000, 5000, 0).with(2, 2000, 8000, 0);
    assert_eq!(battle.firing(0).verdict(fire(0, 2, "all")), LEGAL);
}

#[test]
fn a_shot_needs_a_real_battery_an_enemy_and_a_region_that_it_has() {
    let large = Battle::duel(CORVETTE, FRIGATE, 0);
    let small = Battle::duel(CORVETTE, CORVETTE, 0);
    let no_region = json!({"type": "fire", "battery": 0, "target": 1});
    assert_eq!([1, 255].map(|battery| small.verdict(fire(battery, 1, "all"))), ["no_such_battery"; 2]);
    assert_eq!([0, 255].map(|target| small.verdict(fire(0, target, "all"))), ["not_an_enemy"; 2]);
    assert_eq!([small.verdict(fire(0, 1, "front")), large.verdict(fire(0, 1, "all"))], ["bad_region"; 2]);
    assert_eq!([small.verdict(no_region.clone()), large.verdict(no_region)], [LEGAL, "bad_region"]);
}

#[test]
fn a_die_misses_on_1_or_2_and_each_hit_is_rolled_just_once_more() {
    let mut battle = Battle::duel(DREADNOUGHT, CORVETTE, 0);
    battle.play(fire(0, 1, "all"), &[1, 2, 3, 4, 5, 6, 2, 2, 2, 2]);
    assert_eq!((battle.unit(1).shields[0], battle.unit(1).hulls[0]), (0, 4));
}
