//! Moving ships, and striking the port.

use super::sea::*;

#[test]
fn a_ship_moves_up_to_its_movement_and_each_step_may_use_any_arrow() {
    let sea = Sea::moving(&[("crab", (0, 0))], &[]);
    assert_eq!(sea.reach((0, 0)), [(0, 1), (0, 2), (1, 1), (1, 2), (2, 2)]);
    sea.refuses(sail((0, 0), (0, 3)), "out_of_reach");
    sea.refuses(sail((0, 0), (1, 0)), "out_of_reach");
}

#[test]
fn arrows_are_seen_from_the_owners_side() {
    let mut sea = Sea::moving(&[], &[("crab", (4, 4))]);
    sea.pass_turns(1);
    sea.does(end_phase());
    assert_eq!(sea.reach((4, 4)), [(2, 2), (3, 2), (3, 3), (4, 2), (4, 3)]);
}

#[test]
fn no_move_leaves_the_board_or_wraps_round_it() {
    let mut sea = Sea::moving(&[], &[]);
    sea.setup.width = 9;
    for corner in [(0, 0), (0, 8), (4, 0), (4, 8)] {
        sea.put(US, "hulk", corner);
    }
    assert_eq!(sea.reach((0, 0)), [(0, 1), (1, 0), (1, 1)]);
    assert_eq!(sea.reach((0, 8)), [(0, 7), (1, 7), (1, 8)]);
    assert_eq!(sea.reach((4, 0)), [(3, 0), (3, 1), (4, 1)]);
    assert_eq!(sea.reach((4, 8)), [(3, 7), (3, 8), (4, 7)]);
}

#[test]
fn a_ship_passes_through_no_card_and_an_enemy_ends_its_move() {
    let sea = Sea::moving(&[("crab", (0, 0)), ("skiff", (0, 1))], &[("skiff", (1, 1))]);
    assert_eq!(sea.reach((0, 0)), [(1, 1)]);
    sea.refuses(sail((0, 0), (0, 1)), "space_occupied");
    sea.refuses(sail((0, 0), (2, 2)), "out_of_reach");
}

#[test]
fn a_ship_cannot_move_or_attack_on_the_turn_it_is_launched() {
    let mut sea = Sea::launching(&[], &[("skiff", (2, 0))]);
    sea.plays(launch("brig", (1, 0)));
    sea.does(end_phase());
    sea.refuses(sail((1, 0), (1, 1)), "just_arrived");
    sea.refuses(sail((1, 0), (2, 0)), "just_arrived");
    sea.next_move_phase();
    sea.does(sail((1, 0), (2, 0)));
}

#[test]
fn each_ship_has_one_action_and_a_move_cannot_be_split() {
    let mut sea = Sea::moving(&[("brig", (0, 0)), ("brig", (0, 4))], &[]);
    sea.does(sail((0, 0), (1, 0)));
    sea.refuses(sail((1, 0), (2, 0)), "already_acted");
    sea.does(sail((0, 4), (2, 4)));
    assert_eq!(sea.offers(), [end_phase()]);
}

#[test]
fn only_your_own_units_take_orders() {
    let sea = Sea::moving(&[], &[("brig", (3, 3))]);
    sea.refuses(sail((3, 3), (2, 3)), "not_your_unit");
    sea.refuses(sail((0, 0), (1, 0)), "not_your_unit");
}

#[test]
fn a_port_strike_takes_the_ships_attack_with_no_return_damage_and_ends_its_turn() {
    let mut sea = Sea::moving(&[("brig", (4, 2))], &[]);
    sea.does(strike((4, 2)));
    assert_eq!((sea.hp(), sea.unit((4, 2)).damage), ([100, 90], 0));
    sea.refuses(strike((4, 2)), "already_acted");
    sea.refuses(sail((4, 2), (3, 2)), "already_acted");
}

#[test]
fn a_ship_strikes_only_from_the_enemy_port_and_not_on_arriving() {
    let mut sea = Sea::moving(&[("brig", (3, 2)), ("brig", (0, 0))], &[]);
    sea.refuses(strike((3, 2)), "not_in_enemy_port");
    sea.refuses(strike((0, 0)), "not_in_enemy_port");
    sea.does(sail((3, 2), (4, 2)));
    sea.refuses(strike((4, 2)), "already_acted");
}

#[test]
fn a_port_strike_is_never_automatic() {
    let mut sea = Sea::moving(&[("brig", (4, 2))], &[]);
    sea.pass_turns(4);
    assert_eq!(sea.hp(), [100, 100]);
}

#[test]
fn a_fortification_guards_only_its_own_space() {
    let mut sea = Sea::moving(&[("brig", (4, 2))], &[("wall", (4, 1)), ("wall", (4, 3))]);
    sea.does(strike((4, 2)));
    assert_eq!(sea.hp(), [100, 90]);
}

#[test]
fn a_fortification_never_moves_or_starts_a_battle() {
    let sea = Sea::moving(&[("wall", (0, 0))], &[("skiff", (1, 0))]);
    sea.refuses(sail((0, 0), (0, 1)), "immobile");
    sea.refuses(attack((0, 0), (1, 0)), "immobile");
}

#[test]
fn a_ship_attacks_only_by_moving() {
    Sea::moving(&[("brig", (0, 0))], &[("skiff", (1, 0))]).refuses(attack((0, 0), (1, 0)), "no_such_option");
}

#[test]
fn an_ability_takes_the_units_action() {
    let mut sea = Sea::moving(&[("beacon", (0, 0)), ("brig", (1, 1))], &[]);
    sea.refuses(ability((1, 1)), "no_such_option");
    for index in [1, -1, 256, i64::MAX] {
        sea.refuses(with(ability((0, 0)), "ability", index), "no_such_option");
    }
    sea.does(ability((0, 0)));
    sea.refuses(ability((0, 0)), "already_acted");
}

#[test]
fn a_stalled_unit_loses_exactly_its_owners_next_turn() {
    let mut sea = Sea::launching(&[], &[("brig", (3, 0))]);
    sea.plays(play_on("lull", (3, 0)));
    sea.pass_turns(1);
    sea.does(end_phase());
    sea.refuses(sail((3, 0), (2, 0)), "stalled");
    sea.next_move_phase();
    sea.does(sail((3, 0), (2, 0)));
}
