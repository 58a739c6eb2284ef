//! Deploy cards and support craft.

use super::*;

/// We have a gig of rank 1 and a barge of rank 3 in the support deck.
fn dock() -> Sea {
    let mut sea = Sea::launching(&[], &[]);
    sea.support(&["gig", "barge"]);
    sea
}

/// The types of action that a craft has in the enemy port, among friends and enemies.
fn options(craft: &str) -> String {
    let mut sea = Sea::moving(&[(craft, (3, 2)), ("wall", (2, 2))], &[("wall", (4, 2))]);
    sea.put(US, craft, (4, 0));
    let offers = sea.offers();
    let offered = |kind: &&str| offers.iter().any(|offer| offer["type"] == **kind);
    ["move", "attack", "strike_port", "use_ability"].into_iter().filter(offered).collect::<Vec<_>>().join(" ")
}

#[test]
fn lower_the_boats_deploys_only_a_small_craft_and_draws() {
    let mut sea = dock();
    sea.refuses_to_play(deploy("lower-the-boats", "barge", (0, 0)), "craft_rank_too_high");
    sea.plays(deploy("lower-the-boats", "gig", (0, 0)));
    assert_eq!((sea.on((0, 0)), sea.hand(US).len()), ("gig".into(), 1));
}

#[test]
fn away_all_craft_deploys_any_craft_and_draws() {
    let mut sea = dock();
    sea.plays(deploy("away-all-craft", "barge", (0, 0)));
    assert_eq!((sea.on((0, 0)), sea.hand(US).len()), ("barge".into(), 1));
}

#[test]
fn dawn_sortie_deploys_a_craft_with_more_attack_and_draws() {
    let mut sea = dock();
    sea.plays(deploy("dawn-sortie", "barge", (0, 0)));
    assert_eq!((sea.on((0, 0)), sea.hand(US).len()), ("barge".into(), 1));
    assert_eq!(sea.change((0, 0)), [6, 0, 0]);
}

#[test]
fn veteran_crew_deploys_a_stronger_craft_and_draws() {
    let mut sea = dock();
    sea.plays(deploy("veteran-crew", "gig", (0, 0)));
    assert_eq!(sea.hand(US).len(), 1);
    sea.pass_turns(2);
    assert_eq!(sea.change((0, 0)), [7, 7, 0]);
}

#[test]
fn jolly_boat_has_the_three_basic_options() {
    assert_eq!(options("jolly-boat"), "move attack strike_port");
}

#[test]
fn scout_gig_reveals_enemy_fortifications_and_draws() {
    assert_eq!(options("scout-gig"), "move use_ability");
    let mut sea = Sea::moving(&[("scout-gig", (0, 0))], &[("wall", (4, 4))]);
    sea.piece((4, 4)).face_down = true;
    sea.does(ability((0, 0)));
    assert_eq!(
        (sea.unit((4, 4)).face_down, sea.hand(US).len(), sea.unit((0, 0)).energy),
        (false, 1, Some(0))
    );
}

#[test]
fn repair_tender_repairs_and_reinforces_a_neighbor() {
    assert_eq!(options("repair-tender"), "move use_ability");
    let mut sea = Sea::moving(&[("repair-tender", (0, 0)), ("keep", (0, 1))], &[]);
    sea.piece((0, 1)).damage = 22;
    sea.does(ability_on((0, 0), (0, 1)));
    assert_eq!((sea.unit((0, 1)).damage, sea.change((0, 1))), (2, [0, 6, 0]));
}

#[test]
fn marine_longboat_strikes_the_port_harder_but_cannot_attack() {
    assert_eq!((options("marine-longboat"), siege("marine-longboat")), ("move strike_port".into(), 8));
}

#[test]
fn torpedo_launch_has_one_heavy_shot_at_a_neighbor() {
    assert_eq!(options("torpedo-launch"), "move use_ability");
    let mut sea = Sea::moving(&[("torpedo-launch", (2, 0))], &[("giant", (1, 1)), ("hulk", (4, 0))]);
    sea.refuses(ability_on((2, 0), (4, 0)), "invalid_target");
    sea.does(ability_on((2, 0), (1, 1)));
    assert_eq!((sea.unit((1, 1)).damage, sea.unit((2, 0)).energy), (40, Some(0)));
}

#[test]
fn mortar_raft_shells_an_enemy_within_three_spaces() {
    assert_eq!(options("mortar-raft"), "move use_ability");
    let mut sea = Sea::moving(&[("mortar-raft", (0, 0))], &[("hulk", (3, 3)), ("hulk", (4, 0))]);
    sea.refuses(ability_on((0, 0), (4, 0)), "invalid_target");
    sea.does(ability_on((0, 0), (3, 3)));
    assert_eq!((sea.unit((3, 3)).damage, sea.unit((0, 0)).energy), (20, Some(2)));
}

#[test]
fn steam_pinnace_has_the_three_basic_options() {
    assert_eq!(options("steam-pinnace"), "move attack strike_port");
}

#[test]
fn guard_boat_has_armor_but_cannot_strike_the_port() {
    assert_eq!((options("guard-boat"), armor("guard-boat")), ("move attack".into(), 4));
}
