//! Fortifications and bases.

use super::*;

/// The damage that a fortification's guns deal to a vessel at their greatest range.
fn guns(card: &str, range: i64) -> u16 {
    let mut sea = Sea::moving(&[(card, (0, 0))], &[("giant", (range, range)), ("hulk", (range + 1, 0))]);
    sea.refuses(ability_on((0, 0), (range + 1, 0)), "invalid_target");
    sea.does(ability_on((0, 0), (range, range)));
    sea.unit((range, range)).damage
}

#[test]
fn minefield_ambushes_only_while_face_down() {
    assert_eq!([true, false].map(|face_down| extra_damage_to_attacker("minefield", face_down)), [45, 0]);
}

#[test]
fn watchtower_draws_only_when_launched_face_up() {
    let mut sea = Sea::launching(&[], &[]);
    sea.plays(with(launch("watchtower", (0, 0)), "face_down", true));
    assert_eq!(sea.hand(US), NO_CARDS);
    sea.plays(launch("watchtower", (0, 1)));
    assert_eq!(sea.hand(US), ["skiff"]);
}

#[test]
fn masked_battery_ambushes_while_face_down_and_draws_if_launched_face_up() {
    assert_eq!([true, false].map(|face_down| extra_damage_to_attacker("masked-battery", face_down)), [20, 0]);
    let mut sea = Sea::launching(&[], &[]);
    sea.plays(launch("masked-battery", (0, 0)));
    assert_eq!(sea.hand(US), ["skiff"]);
}

#[test]
fn lighthouse_adds_attack_to_friendly_vessels_in_the_cove_a_launch_attack_included() {
    assert_eq!(aura("lighthouse"), [[3, 0, 0], SAME, [3, 0, 0], SAME, SAME, SAME]);
    let mut sea = Sea::launching(&[("lighthouse", (0, 0))], &[("hulk", (1, 4))]);
    sea.plays(launch("brig", (1, 4)));
    assert_eq!(sea.unit((1, 4)).damage, 13);
}

#[test]
fn coastal_battery_shells_a_vessel_within_two_spaces() {
    assert_eq!(guns("coastal-battery", 2), 23);
}

#[test]
fn martello_tower_fires_on_an_adjacent_vessel() {
    assert_eq!(guns("martello-tower", 1), 27);
}

#[test]
fn star_fort_fires_on_an_adjacent_vessel() {
    assert_eq!(guns("star-fort", 1), 28);
}

#[test]
fn dry_dock_mends_the_port_and_friendly_craft_each_turn() {
    let mut sea = Sea::launching(&[("dry-dock", (0, 0)), ("gig", (2, 2))], &[]);
    sea.state.players[0].port_hp = 50;
    sea.piece((2, 2)).damage = 11;
    sea.pass_turns(2);
    assert_eq!((sea.hp()[0], sea.unit((2, 2)).damage), (60, 1));
}

#[test]
fn powder_magazine_arms_friendly_units_within_two_spaces_and_blows_up_all_around_it() {
    assert_eq!(aura("powder-magazine"), [[9, 0, 0], SAME, [9, 0, 0], [9, 0, 0], SAME, SAME]);
    let theirs = [("powder-magazine", (4, 0)), ("wall", (4, 1)), ("wall", (4, 2))];
    let mut sea = Sea::moving(&[("giant", (3, 0)), ("giant", (3, 1))], &theirs);
    sea.does(sail((3, 0), (4, 0)));
    assert_eq!([(3, 1), (4, 1), (4, 2)].map(|at| sea.unit(at).damage), [30, 30, 0]);
}

#[test]
fn citadel_fires_on_an_adjacent_vessel_and_adds_defense_to_adjacent_friendly_units() {
    assert_eq!(guns("citadel", 1), 24);
    assert_eq!(aura("citadel"), [[0, 4, 0], SAME, [0, 4, 0], [0, 4, 0], SAME, SAME]);
}

#[test]
fn naval_arsenal_adds_attack_to_adjacent_vessels() {
    assert_eq!(aura("naval-arsenal"), [[3, 0, 0], SAME, [3, 0, 0], SAME, SAME, SAME]);
}

#[test]
fn royal_dockyard_repairs_itself_and_friendly_craft_each_turn() {
    let mut sea = Sea::launching(&[("royal-dockyard", (0, 0)), ("gig", (2, 2))], &[("gig", (4, 4))]);
    let hurt = [(0, 0), (2, 2), (4, 4)];
    hurt.into_iter().for_each(|at| sea.piece(at).damage = 11);
    sea.pass_turns(2);
    assert_eq!(hurt.map(|at| sea.unit(at).damage), [1, 1, 11]);
}

#[test]
fn corsair_haven_makes_friendly_craft_faster_and_fiercer() {
    assert_eq!(aura("corsair-haven"), [SAME, SAME, [4, 0, 1], SAME, SAME, SAME]);
}
