//! Battles.

use super::sea::*;

#[test]
fn a_surviving_attacker_must_take_the_space() {
    let mut sea = Sea::moving(&[("brig", (1, 0))], &[("skiff", (3, 0))]);
    sea.does(sail((1, 0), (3, 0)));
    assert_eq!([sea.on((1, 0)), sea.on((3, 0))], ["", "brig"]);
    assert_eq!(sea.discard(THEM), ["skiff"]);
}

#[test]
fn equal_damage_destroys_and_both_hit_at_once_leaving_the_space_empty() {
    let mut sea = Sea::moving(&[("skiff", (1, 0))], &[("skiff", (2, 0))]);
    sea.does(sail((1, 0), (2, 0)));
    assert!(sea.view(None).board.units.is_empty());
    assert_eq!([sea.discard(US), sea.discard(THEM)], [["skiff"], ["skiff"]]);
}

#[test]
fn when_both_survive_the_attacker_goes_back_to_where_its_move_began_with_its_action_spent() {
    let mut sea = Sea::moving(&[("brig", (1, 0))], &[("brig", (3, 0))]);
    sea.does(sail((1, 0), (3, 0)));
    assert_eq!([sea.unit((1, 0)).damage, sea.unit((3, 0)).damage], [10, 10]);
    sea.refuses(sail((1, 0), (3, 0)), "already_acted");
}

#[test]
fn a_beaten_attacker_is_discarded_and_the_defender_stays() {
    let mut sea = Sea::moving(&[("skiff", (1, 0))], &[("brig", (2, 0))]);
    sea.does(sail((1, 0), (2, 0)));
    assert_eq!([sea.on((1, 0)), sea.on((2, 0))], ["", "brig"]);
    assert_eq!(sea.discard(US), ["skiff"]);
}

#[test]
fn damage_adds_up_the_defender_hits_every_attacker_and_only_the_last_advances() {
    let attackers = [(1, 2), (1, 0), (1, 1)];
    let mut sea = Sea::moving(&attackers.map(|at| ("brig", at)), &[("hulk", (2, 1))]);
    attackers.into_iter().for_each(|from| sea.does(sail(from, (2, 1))));
    assert_eq!(sea.on((1, 1)), "");
    assert_eq!([(1, 2), (1, 0), (2, 1)].map(|at| (sea.unit(at).seat, sea.unit(at).damage)), [(US, 4); 3]);
}

#[test]
fn earlier_attackers_do_not_advance_when_the_last_dies_with_the_defender() {
    let mut sea = Sea::moving(&[("brig", (1, 1)), ("skiff", (1, 0))], &[("brig", (2, 0))]);
    sea.does(sail((1, 1), (2, 0)));
    sea.does(sail((1, 0), (2, 0)));
    assert_eq!([(1, 1), (1, 0), (2, 0)].map(|at| sea.on(at)), ["brig", "", ""]);
}

#[test]
fn damage_clears_from_both_sides_at_the_end_of_every_turn() {
    let mut sea = Sea::moving(&[("brig", (3, 0))], &[("wall", (4, 0))]);
    sea.does(sail((3, 0), (4, 0)));
    assert_eq!([sea.unit((3, 0)).damage, sea.unit((4, 0)).damage], [3, 10]);
    sea.pass_turns(1);
    assert_eq!([sea.unit((3, 0)).damage, sea.unit((4, 0)).damage], [0, 0]);
}

#[test]
fn an_attacked_fortification_is_revealed_for_good_and_hits_back() {
    let mut sea = Sea::moving(&[("brig", (3, 0))], &[("wall", (4, 0))]);
    sea.piece((4, 0)).face_down = true;
    sea.does(sail((3, 0), (4, 0)));
    assert_eq!(sea.unit((3, 0)).damage, 3);
    sea.pass_turns(2);
    assert!(!sea.unit((4, 0)).face_down);
}

#[test]
fn a_ship_that_destroys_a_fortification_takes_its_space() {
    let mut sea = Sea::moving(&[("giant", (3, 0))], &[("wall", (4, 0))]);
    sea.does(sail((3, 0), (4, 0)));
    assert_eq!(sea.on((4, 0)), "giant");
    assert_eq!(sea.discard(THEM), ["wall"]);
}

#[test]
fn damage_from_an_effect_reveals_a_fortification_and_adds_to_battle_damage() {
    let mut sea = Sea::launching(&[("brig", (3, 0))], &[("wall", (4, 0))]);
    sea.piece((4, 0)).face_down = true;
    sea.plays(play_on("poke", (4, 0)));
    assert!(!sea.unit((4, 0)).face_down);
    sea.does(end_phase());
    sea.does(sail((3, 0), (4, 0)));
    assert_eq!(sea.unit((4, 0)).damage, 13);
}

#[test]
fn a_damaged_unit_sinks_when_the_aura_that_kept_it_afloat_is_gone() {
    let ours = [("skiff", (2, 2)), ("brig", (3, 0))];
    let mut sea = Sea::moving(&ours, &[("beacon", (4, 0)), ("skiff", (3, 2))]);
    sea.does(sail((2, 2), (3, 2)));
    assert_eq!(sea.unit((3, 2)).damage, 5);
    sea.does(sail((3, 0), (4, 0)));
    assert_eq!(sea.discard(THEM), ["beacon", "skiff"]);
}

#[test]
fn an_attacker_fights_with_the_numbers_that_it_had_where_its_move_began() {
    let mut sea = Sea::moving(&[("signal-schooner", (0, 0)), ("brig", (1, 0))], &[("hulk", (3, 0))]);
    let shown = sea.unit((1, 0)).attack.unwrap();
    sea.does(sail((1, 0), (3, 0)));
    assert!(shown > 10 && sea.unit((3, 0)).damage == shown);
}
