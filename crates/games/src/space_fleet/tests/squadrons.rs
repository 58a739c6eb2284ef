//! Squadrons as targets and attackers, dives, escorts and command.

use super::*;

fn dive() -> Json {
    json!({"type": "dive", "unit": 0, "target": 2})
}

/// The start of preparation: unit 0 has `craft` left and is `gap` from unit 2, a capital ship.
fn diver(squadron: &str, craft: usize, target: &str, gap: i32) -> Battle {
    let mut battle = Battle::new(&[squadron, FIGHTERS], &[target, FIGHTERS]);
    battle.unit(0).hulls[craft..].fill(0);
    battle
        .with(0, 18_000, 18_000, 90)
        .with(2, 18_000, 19_500 + gap, 270)
        .during(Step::Dives { seat: Seat(0) })
}

fn dived(movement: u8, faces: &[u32]) -> Battle {
    let mut battle = diver(FIGHTERS, 1, DREADNOUGHT, 2000);
    battle.setup.units[2].rules.movement = movement;
    battle.play(dive(), faces);
    battle
}

/// The dice of two fighter squadrons on either side of a ship; the second is `gap` from it.
fn escorted_dice(ship: &str, gap: i32) -> [u8; 2] {
    let battle = Battle::new(&[ship, FIGHTERS, FIGHTERS], &[CORVETTE])
        .with(0, 18_000, 18_000, 90)
        .with(3, 18_000, 20_000, 0);
    let radii = battle.setup[UnitId(0)].class.radius() + 500;
    let battle = battle.with(1, 16_000 - radii, 18_000, 0).with(2, 18_000 + radii + gap, 18_000, 0);
    [battle.dice(1, 0, 3), battle.dice(2, 0, 3)]
}

#[test]
fn a_capital_ship_halves_its_dice_against_a_squadron_rounding_down() {
    assert_eq!([1000, 6000, 10_000].map(|gap| Battle::duel(FRIGATE, FIGHTERS, gap).dice(0, 0, 1)), [1, 1, 0]);
    assert_eq!(Battle::duel(FRIGATE, FIGHTERS, 10_000).verdict(strafe(1, &[0, 0, 0])), "no_dice");
    assert_eq!(Battle::duel(DREADNOUGHT, BOMBERS, 1000).dice(0, 0, 1), 3);
    assert_eq!(Battle::duel(CRUISER, FIGHTERS, 1000).dice(0, 0, 1), 4);
}

#[test]
fn halving_is_for_each_battery_and_after_bonuses() {
    let mut battle = Battle::duel(BATTLESHIP, FIGHTERS, 1000);
    assert_eq!([battle.dice(0, 0, 1), battle.dice(0, 1, 1)], [1, 1]);
    battle.unit(0).boosts.dice = 2;
    assert_eq!(battle.dice(0, 0, 1), 2);
}

#[test]
fn bombers_miss_squadrons_on_1_to_3_and_ships_on_1_or_2() {
    let mut battle = Battle::duel(BOMBERS, FIGHTERS, 1000);
    battle.play(strafe(1, &[6, 0, 0]), &[1, 2, 3, 3, 3, 4, 2]);
    assert_eq!(battle.unit(1).hulls[..3], [1, 2, 2]);
    let mut battle = Battle::duel(BOMBERS, CORVETTE, 1000);
    battle.play(fire(0, 1, "all"), &[1, 2, 2, 2, 3, 4, 2, 2]);
    assert_eq!(battle.unit(1).shields[0], 1);
}

#[test]
fn fighters_attack_like_ships_and_all_round() {
    let mut battle = Battle::duel(FIGHTERS, FIGHTERS, 1000).with(0, 18_000, 18_000, 270);
    battle.play(strafe(1, &[1, 1, 1]), &[2, 3, 3, 2, 4]);
    assert_eq!(battle.unit(1).hulls[..3], [2, 1, 0]);
}

#[test]
fn a_squadron_has_dice_for_each_craft_that_is_left() {
    let mut battle = Battle::duel(BOMBERS, CORVETTE, 1000);
    for (lost, dice) in [(0, 4), (2, 2)] {
        battle.unit(0).hulls[lost] = 0;
        assert_eq!(battle.dice(0, 0, 1), dice);
    }
}

#[test]
fn dice_are_divided_among_craft_before_rolling_and_overkill_is_lost() {
    let mut battle = Battle::duel(CORVETTE, FIGHTERS, 1000);
    battle.play(strafe(1, &[2, 0, 1]), &[6, 6, 6, 6, 6, 2]);
    assert_eq!(battle.unit(1).hulls[..3], [0, 2, 1]);
}

#[test]
fn a_split_uses_every_die_on_craft_that_are_left() {
    let mut battle = Battle::duel(CORVETTE, FIGHTERS, 1000);
    battle.unit(1).hulls[1] = 0;
    assert_eq!(battle.verdict(strafe(1, &[1, 0, 2])), LEGAL);
    for split in [&[1, 1, 1][..], &[1, 0, 1], &[2, 0, 2], &[3], &[1, 0, 1, 1], &[255, 0, 4]] {
        assert_eq!(battle.verdict(strafe(1, split)), "bad_split");
    }
    assert_eq!(battle.verdict(fire(0, 1, "all")), "bad_region");
}

#[test]
fn only_a_last_fighter_within_2_inches_of_an_enemy_level_2_capital_may_dive() {
    assert_eq!(diver(FIGHTERS, 1, DREADNOUGHT, 2000).verdict(dive()), LEGAL);
    assert_eq!(diver(FIGHTERS, 1, DREADNOUGHT, 2001).verdict(dive()), "bad_dive_target");
    assert_eq!(diver(FIGHTERS, 1, FRIGATE, 0).verdict(dive()), "bad_dive_target");
    assert_eq!(diver(FIGHTERS, 2, DREADNOUGHT, 0).verdict(dive()), "not_last_fighter");
    assert_eq!(diver(BOMBERS, 1, DREADNOUGHT, 0).verdict(dive()), "not_last_fighter");
    let at_a_friend = json!({"type": "dive", "unit": 0, "target": 1});
    assert_eq!(diver(FIGHTERS, 1, DREADNOUGHT, 0).verdict(at_a_friend), "not_an_enemy");
}

#[test]
fn a_dive_is_offered_in_each_rounds_preparation_and_may_be_declined() {
    let mut battle = diver(FIGHTERS, 1, DREADNOUGHT, 0);
    battle.play(pass(), &[]);
    assert_eq!(battle.verdict(dive()), "wrong_phase");
    battle.reach(Phase::Dives);
    assert_eq!((battle.state.round, battle.verdict(dive())), (2, LEGAL));
}

#[test]
fn a_dive_does_2_damage_through_shields_on_5_only_and_always_kills_the_diver() {
    for (faces, hull) in [(&[1][..], 14), (&[4], 14), (&[5], 12), (&[6, 1], 14), (&[6, 6], 14)] {
        let mut battle = dived(4, faces);
        assert_eq!((battle.unit(2).hulls[0], battle.unit(2).shields), (hull, [4; 4]));
        assert_eq!(battle.reader().score(Seat(1)), 8);
    }
}

#[test]
fn after_a_6_the_ship_must_roll_under_half_its_movement() {
    for (movement, roll, saved) in
        [(2, 1, false), (3, 1, true), (4, 1, true), (4, 2, false), (5, 2, true), (5, 3, false)]
    {
        assert_eq!(dived(movement, &[6, roll]).unit(2).commander_lost, !saved, "{movement}, {roll}");
    }
}

#[test]
fn a_ship_that_loses_its_commander_skips_one_activation_and_never_commands_again() {
    let mut battle = dived(4, &[6, 2]);
    battle.play(path(&[]), &[]);
    assert_eq!(battle.active(), Some(3));
    battle.reach(Phase::Action);
    battle.play(pass(), &[]);
    assert_eq!(battle.verdict(json!({"type": "call_support", "unit": 2})), "no_commander");
    battle.idle_until(|battle| battle.active() == Some(2));
    assert_eq!((battle.state.round, battle.reader().command(UnitId(2))), (2, 0));
}

#[test]
fn a_dive_that_destroys_the_last_unit_of_each_side_is_a_draw() {
    let mut battle = diver(FIGHTERS, 1, DREADNOUGHT, 0);
    (*battle.unit(1), *battle.unit(3)) = Default::default();
    battle.unit(2).hulls[0] = 2;
    battle.play(dive(), &[5]);
    assert_eq!(battle.result(), Some((vec![], "fleet_destroyed")));
}

#[test]
fn two_squadrons_within_2_inches_of_a_corvette_or_cruiser_each_gain_a_die() {
    for ship in [CORVETTE, CRUISER] {
        assert_eq!([escorted_dice(ship, 2000), escorted_dice(ship, 2001)], [[4, 4], [3, 3]]);
    }
    assert_eq!(escorted_dice(FRIGATE, 2000), [3, 3]);
}

#[test]
fn an_escort_s_die_is_for_the_next_fire_even_after_moving_away() {
    let mut battle = Battle::new(&[CORVETTE, FIGHTERS, FIGHTERS], &[DREADNOUGHT])
        .with(0, 18_000, 10_000, 90)
        .with(1, 16_000, 10_000, 90)
        .with(2, 20_000, 10_000, 90)
        .with(3, 18_000, 20_000, 270)
        .moving(1);
    battle.play(path(&[(0, 7000)]), &[]);
    assert_eq!(battle.dice(1, 0, 3), 4);
    battle.play(fire(0, 3, "front"), &[1; 4]);

    // The squadron that was left behind keeps its die too, and the one that fired has spent its own.
    let mut battle = battle.with(2, 20_000, 17_000, 90);
    battle.next_round();
    assert_eq!([battle.dice(1, 0, 3), battle.dice(2, 0, 3)], [3, 4]);
}

#[test]
fn an_escort_must_be_friendly_and_two_give_no_more_than_one() {
    let battle = Battle::new(&[CORVETTE, CORVETTE, FIGHTERS, FIGHTERS], &[CORVETTE]);
    let battle = battle.with(2, 17_000, 18_000, 0).with(3, 19_000, 18_000, 0).with(4, 18_000, 18_000, 0);
    assert_eq!(battle.dice(2, 0, 4), 3);
    assert_eq!(battle.with(0, 18_000, 17_000, 0).with(1, 18_000, 19_000, 0).dice(2, 0, 4), 4);
}

#[test]
fn an_activating_ship_commands_squadrons_within_medium_range() {
    let mut battle = Battle::new(&[DREADNOUGHT, FIGHTERS, FIGHTERS], &[CORVETTE])
        .with(1, 11_500, 2000, 0)
        .with(2, 2000, 11_501, 0);
    battle.reach(Phase::Movement);
    assert_eq!([battle.unit(1).commanded, battle.unit(2).commanded], [true, false]);
}

#[test]
fn with_more_squadrons_than_command_the_owner_picks() {
    let command = |squadron| json!({"type": "command", "squadron": squadron});
    let mut battle =
        Battle::new(&[DREADNOUGHT, FIGHTERS, FIGHTERS, FIGHTERS], &[CORVETTE]).with(3, 2000, 6000, 0);
    battle.reach(Phase::Command);
    battle.play(command(3), &[]);
    assert_eq!([0, 3, 4, 255].map(|unit| battle.verdict(command(unit))), ["cannot_command"; 4]);
    battle.play(command(1), &[]);
    assert_eq!(
        ([1, 2, 3].map(|unit| battle.unit(unit).commanded), battle.phase()),
        ([true, false, true], Phase::Movement)
    );
}

#[test]
fn a_command_die_waits_for_the_next_volley() {
    let mut battle = Battle::duel(FIGHTERS, CORVETTE, 1000);
    battle.unit(0).commanded = true;
    battle.reach(Phase::Orders);
    battle.reach(Phase::Movement);
    battle.play(path(&[]), &[]);
    battle.play(fire(0, 1, "all"), &[1; 4]);
    battle.next_round();
    assert_eq!(battle.dice(0, 0, 1), 3);
}
