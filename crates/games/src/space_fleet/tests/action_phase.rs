//! The six actions.

use super::*;

fn act(kind: &str) -> Json {
    json!({"type": kind, "unit": 0})
}

fn shift(from: &str, to: &str) -> Json {
    json!({"type": "shift_damage", "unit": 0, "from": from, "to": to})
}

fn come_about(heading: i32) -> Json {
    json!({"type": "come_about", "unit": 0, "heading": heading})
}

fn repair(region: &str) -> Json {
    json!({"type": "repair", "unit": 0, "region": region})
}

fn reroll(die: u8) -> Json {
    json!({"type": "reroll", "die": die})
}

/// The action phase, for a frigate with shields of 2, 1, 0 and 3 that took this path and then these dice.
fn after(legs: &[(i32, i32)], shot: &[u32]) -> Battle {
    let mut battle = Battle::duel(FRIGATE, CORVETTE, 10_000).moving(0);
    battle.unit(0).shields = [2, 1, 0, 3];
    battle.play(path(legs), &[]);
    battle.play(if shot.is_empty() { pass() } else { fire(0, 1, "all") }, shot);
    battle.reach(Phase::Action);
    battle
}

/// A corvette with two dice on another, in the round after it coordinated fire.
fn with_a_reroll() -> Battle {
    let mut battle = Battle::duel(CORVETTE, CORVETTE, 6000).acting();
    battle.play(act("coordinate_fire"), &[]);
    battle.reach(Phase::Fire);
    battle
}

#[test]
fn after_all_activations_each_seat_takes_one_action_starter_first() {
    let mut battle = Battle::new(&[CORVETTE], &[CORVETTE]);
    battle.state.starter = Seat(1);
    battle.reach(Phase::Movement);
    assert_eq!(battle.verdict(json!({"type": "coordinate_fire", "unit": 1})), "wrong_phase");
    battle.reach(Phase::Action);
    assert_eq!(battle.verdict(act("coordinate_fire")), "not_your_unit");
    battle.play_as(Seat(1), &json!({"type": "coordinate_fire", "unit": 1}), &[]);
    battle.play_as(Seat(0), &act("coordinate_fire"), &[]);
    assert_eq!((battle.state.round, battle.phase()), (2, Phase::Orders));
}

#[test]
fn simple_actions_are_open_to_a_ship_that_has_moved_and_fired() {
    let battle = after(&[(0, 1000)], &[1]);
    assert_eq!(
        [shift("front", "port"), act("call_support"), act("coordinate_fire")]
            .map(|action| battle.verdict(action)),
        [LEGAL; 3]
    );
}

#[test]
fn one_point_of_damage_moves_from_shield_to_shield() {
    let mut battle = after(&[], &[]);
    battle.play(shift("port", "starboard"), &[]);
    assert_eq!(battle.unit(0).shields, [2, 2, 0, 2]);
}

#[test]
fn moving_damage_cannot_raise_a_downed_region_or_overfill_or_overdraw_one() {
    let battle = after(&[], &[]);
    for (from, to) in [("rear", "front"), ("starboard", "front"), ("front", "rear"), ("front", "front")] {
        assert_eq!(battle.verdict(shift(from, to)), "bad_shift");
    }
    assert_eq!(battle.verdict(shift("front", "all")), "bad_region");
}

#[test]
fn calling_support_gives_a_ship_one_command_for_the_next_round_only() {
    let mut battle = Battle::new(&[CORVETTE, FIGHTERS], &[CORVETTE]).acting();
    assert_eq!(battle.verdict(json!({"type": "call_support", "unit": 1})), "no_commander");
    battle.play(act("call_support"), &[]);
    battle.reach(Phase::Movement);
    assert!(battle.unit(1).commanded);
    battle.next_round();
    assert_eq!(battle.reader().command(UnitId(0)), 0);
}

#[test]
fn coordinated_fire_rerolls_one_hit_die() {
    let mut battle = with_a_reroll();
    battle.play(fire(0, 1, "all"), &[1, 6]);
    assert_eq!(battle.verdict(reroll(2)), "no_such_die");
    battle.play(reroll(0), &[3, 2, 2]);
    assert_eq!((battle.unit(1).shields[0], battle.active()), (1, Some(1)));
}

#[test]
fn the_reroll_may_be_kept_for_a_damage_die_and_its_result_stands() {
    let mut battle = with_a_reroll();
    battle.play(fire(0, 1, "all"), &[1, 6]);
    battle.play(pass(), &[4]);
    battle.play(reroll(0), &[2]);
    assert_eq!(battle.unit(1).shields[0], 2);
}

#[test]
fn an_unused_reroll_lapses_after_its_round() {
    let mut battle = with_a_reroll();
    battle.next_round();
    battle.reach(Phase::Fire);
    battle.play(fire(0, 1, "all"), &[1, 1]);
    assert_eq!(battle.active(), Some(1));
}

#[test]
fn full_ahead_doubles_movement_for_the_next_round_only() {
    let mut battle = after(&[], &[]);
    battle.play(act("full_ahead"), &[]);
    for allowance in [10_000, 5000] {
        battle.next_round();
        assert_eq!(battle.reader().allowance(UnitId(0)), allowance);
    }
}

#[test]
fn coming_about_turns_to_any_heading() {
    let mut battle = after(&[], &[]);
    assert_eq!(
        [-1, 0, 359, 360].map(|heading| battle.verdict(come_about(heading))),
        ["bad_heading", LEGAL, LEGAL, "bad_heading"]
    );
    battle.play(come_about(271), &[]);
    assert_eq!(battle.unit(0).pose, Some(Pose { x: 18_000, y: 18_000, heading: 271 }));
}

#[test]
fn movement_actions_need_a_unit_that_neither_moved_nor_turned() {
    for (legs, verdict) in
        [(&[][..], LEGAL), (&[(0, 0)], LEGAL), (&[(0, 1)], "has_moved"), (&[(1, 0), (-1, 0)], "has_moved")]
    {
        let battle = after(legs, &[1]);
        assert_eq!([act("full_ahead"), come_about(0)].map(|action| battle.verdict(action)), [verdict; 2]);
    }
}

#[test]
fn repairs_restore_a_region_in_full_on_5_or_6_even_if_it_is_down() {
    for (face, shield) in [(4, 0), (5, 3), (6, 3)] {
        let mut battle = after(&[], &[]);
        battle.play(repair("rear"), &[face]);
        assert_eq!(battle.unit(0).shields, [2, 1, shield, 3]);
    }
}

#[test]
fn repairs_need_a_damaged_region_of_a_ship_that_did_not_fire() {
    assert_eq!(after(&[(0, 1000)], &[]).verdict(repair("front")), LEGAL);
    assert_eq!(after(&[], &[1]).verdict(repair("front")), "has_fired");
    assert_eq!(after(&[], &[]).verdict(repair("starboard")), "not_damaged");
}
