//! Movement, turning and charges.

use super::*;
use crate::space_fleet::movement::{MAX_LEGS, turn_cost};

/// A corvette, with 8 inches to spend, in the middle of the table and pointing along `y`.
fn corvette() -> Battle {
    Battle::new(&[CORVETTE], &[CORVETTE]).with(0, 18_000, 18_000, 90).moving(0)
}

fn charge() -> Json {
    json!({"type": "charge"})
}

#[test]
fn a_unit_moves_as_far_as_its_card_says() {
    for (unit, reach) in
        [(DREADNOUGHT, 4000), (FRIGATE, 5000), (CORVETTE, 8000), (BOMBERS, 8000), (FIGHTERS, 10_000)]
    {
        let battle = Battle::new(&[unit], &[CORVETTE]).moving(0);
        assert_eq!(
            [reach, reach + 1].map(|distance| battle.verdict(path(&[(0, distance)]))),
            [LEGAL, "too_far"]
        );
    }
}

#[test]
fn turns_cost_1_inch_to_33_degrees_2_to_66_3_to_100_and_4_to_180() {
    let battle = corvette();
    for (degrees, inches) in
        [(0, 0), (1, 1), (33, 1), (34, 2), (66, 2), (67, 3), (100, 3), (101, 4), (180, 4)]
    {
        for turn in [degrees, -degrees] {
            let left = 8000 - 1000 * inches;
            assert_eq!(battle.verdict(path(&[(turn, left)])), LEGAL, "{turn}");
            assert_eq!(battle.verdict(path(&[(turn, left + 1)])), "too_far", "{turn}");
        }
    }
    assert_eq!([181, -181, i32::MIN].map(|turn| battle.verdict(path(&[(turn, 0)]))), ["bad_leg"; 3]);
}

#[test]
fn each_turn_is_paid_for_separately() {
    assert_eq!(corvette().verdict(path(&[(10, 3000), (-10, 3000)])), LEGAL);
    assert_eq!(corvette().verdict(path(&[(10, 3000), (-10, 3001)])), "too_far");
}

#[test]
fn splitting_a_turn_is_never_cheaper() {
    for whole in 1..=180 {
        for part in 0..=whole {
            assert!(turn_cost(part).unwrap() + turn_cost(whole - part).unwrap() >= turn_cost(whole).unwrap());
        }
    }
}

#[test]
fn squadrons_pay_to_turn_too() {
    let battle = Battle::new(&[FIGHTERS], &[CORVETTE]).moving(0);
    assert_eq!([9000, 9001].map(|distance| battle.verdict(path(&[(-5, distance)]))), [LEGAL, "too_far"]);
}

#[test]
fn a_path_of_several_legs_ends_where_trigonometry_says() {
    let mut battle = corvette();
    battle.play(path(&[(0, 1000), (-30, 2000), (60, 1000), (-7, 0)]), &[]);
    // 2 inches on heading 60 are (1, 1.732), and 1 inch on heading 120 is (-0.5, 0.866).
    assert_eq!(battle.unit(0).pose, Some(Pose { x: 18_500, y: 21_598, heading: 113 }));
}

#[test]
fn every_heading_is_true_to_a_thousandth_of_an_inch_and_can_be_steered_for() {
    for heading in 0..360 {
        let end = Pose { x: 0, y: 0, heading }.advanced(30_000);
        let (sine, cosine) = f64::from(heading).to_radians().sin_cos();
        assert!((f64::from(end.x) - 30_000.0 * cosine).abs() < 0.52, "{heading}");
        assert!((f64::from(end.y) - 30_000.0 * sine).abs() < 0.52, "{heading}");
        let start = Pose { x: 0, y: 0, heading: 40 };
        let error = start.turned(start.turn_towards(end) - heading).heading;
        assert!([359, 0, 1].contains(&error), "{heading}");
    }
}

#[test]
fn a_unit_may_hold_still_but_never_backs_up() {
    assert_eq!(corvette().verdict(path(&[])), LEGAL);
    assert_eq!(corvette().verdict(path(&[(0, -1)])), "bad_leg");
}

#[test]
fn a_unit_may_pass_through_or_touch_a_base_but_not_end_on_one() {
    let battle = corvette().with(1, 18_000, 22_000, 0);
    let verdicts = [3000, 3001, 4999, 5000].map(|distance| battle.verdict(path(&[(0, distance)])));
    assert_eq!(verdicts, [LEGAL, "bases_overlap", "bases_overlap", LEGAL]);
    assert_eq!(battle.verdict(path(&[(0, 4000), (10, 2000)])), LEGAL);
}

#[test]
fn a_base_may_touch_each_edge_of_the_table_but_never_cross_it() {
    for (x, y, heading) in [(34_500, 9000, 0), (9000, 34_500, 90), (1500, 9000, 180), (9000, 1500, 270)] {
        let battle = corvette().with(0, x, y, heading);
        assert_eq!(battle.verdict(path(&[(0, 1000)])), LEGAL);
        assert_eq!(battle.verdict(path(&[(0, 1001)])), "off_table");
        assert_eq!(battle.verdict(path(&[(0, 1001), (180, 2000)])), "off_table");
    }
}

#[test]
fn huge_paths_are_refused_without_overflow() {
    assert_eq!(corvette().verdict(path(&[(180, i32::MAX); MAX_LEGS])), "too_far");
    assert_eq!(corvette().verdict(path(&[(0, 0); MAX_LEGS + 1])), "too_many_legs");
}

#[test]
fn a_refusal_says_what_the_move_would_cost() {
    let battle = corvette();
    let action = quarterdeck_cards::json::from_value(&path(&[(40, 6250)])).unwrap();
    let refusal = SpaceFleet::check(&battle.setup, &battle.state, Seat(0), &action).unwrap_err();
    assert_eq!(refusal.message, "That move costs 8.25 inches with its turns, and the unit has 8 inches.");
}

#[test]
fn a_charge_adds_two_dice_of_inches_once_and_only_before_moving() {
    let mut battle = corvette();
    battle.play(charge(), &[2, 5]);
    assert_eq!([15_000, 15_001].map(|distance| battle.verdict(path(&[(0, distance)]))), [LEGAL, "too_far"]);
    assert_eq!(battle.verdict(charge()), "already_charged");
    assert_eq!(corvette().firing(0).verdict(charge()), "wrong_phase");
}

#[test]
fn after_a_charge_only_short_range_dice_fire_and_only_for_that_round() {
    for (gap, charged, next_round) in [(4000, 2, 6), (4001, 0, 4), (9000, 0, 2)] {
        let mut battle = Battle::duel(DREADNOUGHT, CORVETTE, gap).moving(0);
        battle.play(charge(), &[1, 1]);
        battle.play(path(&[]), &[]);
        assert_eq!(battle.dice(0, 0, 1), charged);
        battle.next_round();
        assert_eq!(battle.dice(0, 0, 1), next_round);
    }
}

#[test]
fn after_a_charge_no_other_dice_are_added_to_the_short_range_ones() {
    for (unit, short_range_dice) in [(DREADNOUGHT, 2), (FIGHTERS, 3)] {
        let mut battle = Battle::duel(unit, CORVETTE, 1000).moving(0);
        battle.unit(0).boosts.dice = 2;
        battle.unit(0).commanded = unit == FIGHTERS;
        battle.unit(0).was_escorted = unit == FIGHTERS;
        battle.play(charge(), &[1, 1]);
        battle.play(path(&[]), &[]);
        assert_eq!(battle.dice(0, 0, 1), short_range_dice);
    }
}

#[test]
fn double_movement_doubles_the_printed_figure_but_not_the_charge() {
    let mut battle = corvette();
    battle.unit(0).boosts.double_movement = true;
    battle.play(charge(), &[3, 4]);
    assert_eq!(battle.reader().allowance(UnitId(0)), 23_000);
}
