//! Placement, initiative, orders, the run of activations and the end of a battle.

use super::*;

fn place(unit: u8, x: i32, y: i32, heading: i32) -> Json {
    json!({"type": "place", "unit": unit, "at": {"x": x, "y": y, "heading": heading}})
}

/// Places one unit for each seat, the last of them rolling these dice.
fn deployed(first: &[&str], second: &[&str], faces: &[u32]) -> Battle {
    let mut battle = Battle::unplaced(first, second);
    battle.play(place(0, 9000, 2000, 90), &[]);
    battle.play(place(1, 9000, 34_000, 270), faces);
    battle
}

fn activations(battle: &Battle) -> Vec<u8> {
    let activated =
        |(_, event): &(_, Event)| if let Event::Activated { unit } = event { Some(unit.0) } else { None };
    battle.log.iter().filter_map(activated).collect()
}

#[test]
fn the_crown_places_first_and_in_a_mirror_match_seat_0_does() {
    assert_eq!(Battle::unplaced(&[BATTLESHIP], &[CORVETTE]).actor(), Seat(1));
    assert_eq!(Battle::unplaced(&[CORVETTE], &[BATTLESHIP]).actor(), Seat(0));
    assert_eq!(Battle::unplaced(&[CORVETTE], &[CORVETTE]).actor(), Seat(0));
    assert_eq!(Battle::unplaced(&[BATTLESHIP], &[BATTLESHIP]).actor(), Seat(0));
}

#[test]
fn seats_alternate_placing_and_the_larger_fleet_finishes_before_orders_are_written() {
    let mut battle = Battle::unplaced(&[CORVETTE, BOMBERS, FIGHTERS], &[FRIGATE]);
    for (seat, unit, y) in [(0, 2, 1000), (1, 3, 35_000), (0, 0, 1000), (0, 1, 1000)] {
        assert_eq!(battle.verdict_for(Seat(seat).opponent(), &place(unit, 9000, y, 0)), "not_your_turn");
        assert_eq!(battle.verdict(order(&[0, 1, 2])), "wrong_phase");
        battle.play_as(Seat(seat), &place(unit, 2000 + 3000 * i32::from(unit), y, 0), &[]);
    }
    assert_eq!((battle.state.round, battle.phase()), (1, Phase::Orders));
}

#[test]
fn the_whole_base_is_placed_on_the_table_within_3_inches_of_its_own_edge() {
    let mut battle = Battle::unplaced(&[DREADNOUGHT], &[CORVETTE]);
    for (x, y) in [(1000, 1000), (35_000, 2000)] {
        assert_eq!(battle.verdict(place(0, x, y, 0)), LEGAL);
    }
    for (x, y) in
        [(999, 1000), (1000, 999), (35_001, 2000), (35_000, 2001), (9000, 35_000), (i32::MAX, i32::MIN)]
    {
        assert_eq!(battle.verdict(place(0, x, y, 0)), "outside_deployment");
    }
    battle.play(place(0, 1000, 1000, 0), &[]);
    let verdicts =
        [33_499, 33_500, 35_500, 35_501, 2000].map(|y| battle.verdict(place(1, 9000, y, 0)) == LEGAL);
    assert_eq!(verdicts, [false, true, true, false, false]);
}

#[test]
fn placement_takes_any_heading_and_only_an_own_unplaced_unit_clear_of_others() {
    let mut battle = Battle::unplaced(&[CORVETTE, FIGHTERS], &[CORVETTE]).with(0, 9000, 1000, 0);
    let verdicts = [-1, 0, 359, 360].map(|heading| battle.verdict(place(1, 10_000, 1000, heading)));
    assert_eq!(verdicts, ["bad_heading", LEGAL, LEGAL, "bad_heading"]);
    assert_eq!(battle.verdict(place(1, 9999, 1000, 0)), "bases_overlap");
    assert_eq!([0, 2, 255].map(|unit| battle.verdict(place(unit, 20_000, 1000, 0))), ["not_in_reserve"; 3]);
    battle.play(place(1, 10_000, 1000, 217), &[]);
    assert_eq!(battle.unit(1).pose, Some(Pose { x: 10_000, y: 1000, heading: 217 }));
}

#[test]
fn the_cheaper_fleet_goes_first_counting_its_cards() {
    assert_eq!(deployed(&[FIGHTERS], &[BOMBERS], &[]).state.starter, Seat(0));
    assert_eq!(deployed(&[BOMBERS], &[FIGHTERS], &[]).state.starter, Seat(1));
    assert_eq!(deployed(&[FIGHTERS, "afterburn", "afterburn"], &[BOMBERS], &[]).state.starter, Seat(1));
}

#[test]
fn equal_fleets_roll_until_one_is_higher_and_only_once_in_a_battle() {
    assert_eq!(deployed(&[FIGHTERS], &[FIGHTERS], &[4, 3]).state.starter, Seat(0));
    let mut battle = deployed(&[FIGHTERS], &[FIGHTERS], &[6, 6, 3, 4]);
    battle.next_round();
    battle.next_round();
    assert_eq!(activations(&battle), [1, 0, 1, 0]);
}

#[test]
fn an_order_names_each_own_unit_once() {
    let battle = Battle::new(&[CORVETTE, FIGHTERS], &[CORVETTE]);
    assert_eq!(battle.verdict(order(&[1, 0])), LEGAL);
    for units in [&[][..], &[0], &[0, 0], &[0, 2], &[0, 1, 1], &[0, 255], &[0; 300]] {
        assert_eq!(battle.verdict(order(units)), "bad_order");
    }
}

#[test]
fn both_seats_write_a_new_order_in_every_round_and_either_may_write_first() {
    let mut battle = Battle::new(&[CORVETTE], &[CORVETTE]);
    for first in [1, 0] {
        assert_eq!(battle.reader().to_act().iter().count(), 2);
        battle.play_as(Seat(first), &order(&[first]), &[]);
        assert_eq!(battle.verdict_for(Seat(first), &order(&[first])), "not_your_turn");
        battle.play(order(&[1 - first]), &[]);
        battle.next_round();
    }
}

#[test]
fn units_alternate_in_written_order_and_the_larger_fleet_finishes_its_list() {
    let mut battle = Battle::new(&[CORVETTE, FIGHTERS], &[CORVETTE, BOMBERS, FIGHTERS, FIGHTERS]);
    battle.play(order(&[1, 0]), &[]);
    battle.play(order(&[4, 2, 5, 3]), &[]);
    battle.reach(Phase::Action);
    assert_eq!(activations(&battle), [1, 4, 0, 2, 5, 3]);
}

#[test]
fn a_unit_moves_and_then_fires_before_play_passes() {
    let mut battle = Battle::duel(CORVETTE, CORVETTE, 10_000).moving(0);
    assert_eq!(battle.verdict(fire(0, 1, "all")), "wrong_phase");
    battle.play(path(&[(0, 1000)]), &[]);
    assert_eq!(battle.verdict(path(&[(0, 1000)])), "wrong_phase");
    battle.play(fire(0, 1, "all"), &[1]);
    assert_eq!((battle.active(), battle.phase()), (Some(1), Phase::Movement));
}

#[test]
fn a_destroyed_unit_leaves_the_table_and_loses_its_place_in_the_order() {
    let mut battle = Battle::new(&[CORVETTE], &[CORVETTE, FIGHTERS]).with(1, 2000, 12_000, 270).firing(0);
    *battle.unit(1) = Unit { hulls: [1, 0, 0, 0, 0, 0], shields: [0; 4], ..*battle.unit(1) };
    battle.play(fire(0, 1, "all"), &[3, 2]);
    assert_eq!((battle.unit(1).pose, battle.active()), (None, Some(2)));
    battle.next_round();
    assert_eq!(battle.verdict_for(Seat(1), &order(&[1, 2])), "bad_order");
    assert_eq!(battle.verdict_for(Seat(1), &order(&[2])), LEGAL);
}

#[test]
fn a_side_with_no_units_loses_at_once() {
    for (last_die, result) in [(2, None), (4, Some((vec![0], "fleet_destroyed")))] {
        let mut battle = Battle::duel(CORVETTE, CORVETTE, 1000);
        battle.play(fire(0, 1, "all"), &[6, 6, 6, 6, 6, last_die]);
        assert_eq!(battle.result(), result);
    }
}

#[test]
fn after_round_12_the_greater_cost_destroyed_wins_and_equal_is_a_draw() {
    for (lost, winners) in [(&[][..], vec![]), (&[2, 5], vec![]), (&[1, 5], vec![1]), (&[2, 4], vec![0])] {
        let mut battle = Battle::new(&[CORVETTE, BOMBERS, FIGHTERS], &[CORVETTE, BOMBERS, FIGHTERS]);
        lost.iter().for_each(|&unit| *battle.unit(unit) = Unit::default());
        battle.reach(Phase::Over);
        assert_eq!((battle.state.round, battle.result()), (12, Some((winners, "round_limit"))));
    }
}

#[test]
fn the_round_limit_is_an_option_from_1_to_30() {
    let accepted = [0, 1, 30, 31].map(|rounds| Options { rounds, ..Options::default() }.check().is_ok());
    assert_eq!(accepted, [false, true, true, false]);
    let mut battle = Battle::new(&[CORVETTE], &[CORVETTE]);
    battle.setup.options.rounds = 2;
    battle.reach(Phase::Over);
    assert_eq!(battle.state.round, 2);
}
