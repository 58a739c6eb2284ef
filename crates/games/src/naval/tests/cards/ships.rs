//! Ships and flagships.

use super::*;

/// How much more than its attack the card deals in a battle that it starts.
fn ram(card: &str) -> u16 {
    assert_eq!(extra_damage_to_attacker(card, false), 0);
    let mut sea = Sea::moving(&[(card, (3, 0))], &[("wall", (4, 0))]);
    sea.does(sail((3, 0), (4, 0)));
    sea.unit((4, 0)).damage - sea.attack_of(card)
}

/// The cards drawn by a battle that `card` starts against `enemy`.
fn draws_from_battle(card: &str, enemy: &str) -> usize {
    let mut sea = Sea::moving(&[(card, (3, 0))], &[(enemy, (4, 0))]);
    sea.does(sail((3, 0), (4, 0)));
    sea.hand(US).len()
}

fn launched(card: &str, ours: &[(&str, At)], theirs: &[(&str, At)]) -> Sea {
    let mut sea = Sea::launching(ours, theirs);
    sea.plays(launch(card, (1, 0)));
    sea
}

#[test]
fn mail_packet_draws_when_launched() {
    assert_eq!(launched("mail-packet", &[], &[]).hand(US), ["skiff"]);
}

#[test]
fn fire_ship_burns_the_enemies_around_the_space_where_it_sinks() {
    let sea = sunk("fire-ship", &[("hulk", (2, 1))], &[("hulk", (3, 1)), ("hulk", (3, 2))]);
    assert_eq!([(3, 1), (3, 2), (2, 1)].map(|at| sea.unit(at).damage), [14, 0, 0]);
}

#[test]
fn smugglers_lugger_draws_after_a_port_strike() {
    let mut sea = Sea::moving(&[("smugglers-lugger", (4, 0))], &[]);
    sea.does(strike((4, 0)));
    assert_eq!(sea.hand(US), ["skiff"]);
}

#[test]
fn harbor_tug_tows_a_neighbor_forward_without_using_its_action() {
    let mut sea = Sea::moving(&[("harbor-tug", (0, 0)), ("skiff", (1, 1)), ("skiff", (0, 2))], &[]);
    sea.refuses(ability_on((0, 0), (0, 2)), "invalid_target");
    sea.refuses(ability_on((0, 0), (0, 0)), "invalid_target");
    sea.does(ability_on((0, 0), (1, 1)));
    assert_eq!(sea.reach((2, 1)), [(3, 1)]);
}

#[test]
fn corsair_xebec_draws_after_winning_a_battle() {
    assert_eq!(
        ["skiff", "wall", "admiral"].map(|enemy| draws_from_battle("corsair-xebec", enemy)),
        [1, 0, 0]
    );
}

#[test]
fn war_galley_rams() {
    assert_eq!(ram("war-galley"), 9);
}

#[test]
fn bomb_ketch_shells_an_enemy_within_two_spaces_and_is_not_hit_back() {
    let mut sea = Sea::moving(&[("bomb-ketch", (1, 0))], &[("hulk", (3, 2)), ("hulk", (4, 0))]);
    sea.refuses(ability_on((1, 0), (4, 0)), "invalid_target");
    sea.does(ability_on((1, 0), (3, 2)));
    assert_eq!([sea.unit((3, 2)).damage, sea.unit((1, 0)).damage], [12, 0]);
}

#[test]
fn signal_schooner_adds_attack_to_adjacent_vessels() {
    assert_eq!(aura("signal-schooner"), [[3, 0, 0], SAME, [3, 0, 0], SAME, SAME, SAME]);
}

#[test]
fn blockade_runner_strikes_the_port_harder() {
    assert_eq!(siege("blockade-runner"), 3);
}

#[test]
fn survey_barque_reveals_enemy_fortifications_and_draws() {
    let mut sea = Sea::launching(&[], &[("wall", (4, 4))]);
    sea.piece((4, 4)).face_down = true;
    sea.plays(launch("survey-barque", (0, 0)));
    assert_eq!((sea.unit((4, 4)).face_down, sea.hand(US).len()), (false, 1));
}

#[test]
fn river_monitor_has_armor_in_battle_and_against_effects() {
    assert_eq!(armor("river-monitor"), 3);
    let mut sea = Sea::launching(&[], &[("river-monitor", (3, 0))]);
    sea.plays(play_on("warning-shot", (3, 0)));
    assert_eq!(sea.unit((3, 0)).damage, 20 - 3);
}

#[test]
fn hospital_ship_mends_the_port_each_turn_up_to_its_full_hp() {
    let mut sea = Sea::launching(&[("hospital-ship", (0, 0))], &[]);
    sea.state.players[0].port_hp = 95;
    for expected in [95, 99, 99, 100] {
        sea.pass_turns(1);
        assert_eq!(sea.hp()[0], expected);
    }
}

#[test]
fn steam_ram_rams() {
    assert_eq!(ram("steam-ram"), 14);
}

#[test]
fn rocket_vessel_hits_enemy_vessels_within_two_spaces_when_launched() {
    let sea = launched("rocket-vessel", &[("hulk", (1, 1))], &[("hulk", (3, 2)), ("hulk", (3, 3))]);
    assert_eq!([(3, 2), (3, 3), (1, 1)].map(|at| sea.unit(at).damage), [12, 0, 0]);
}

#[test]
fn salvage_hulk_brings_back_the_newest_ship_in_the_discard_pile() {
    let mut sea = Sea::launching(&[], &[]);
    sea.bury(US, &["skiff", "brig", "wall"]);
    sea.plays(launch("salvage-hulk", (0, 0)));
    assert_eq!(sea.hand(US), ["brig"]);
    assert_eq!(sea.discard(US), ["skiff", "wall"]);
}

#[test]
fn troopship_strikes_the_port_harder() {
    assert_eq!(siege("troopship"), 10);
}

#[test]
fn casemate_ironclad_has_armor() {
    assert_eq!(armor("casemate-ironclad"), 4);
}

#[test]
fn treasure_galleon_draws_two_when_destroyed() {
    assert_eq!(sunk("treasure-galleon", &[], &[]).hand(US).len(), 2);
}

#[test]
fn mortar_frigate_shells_the_port_from_anywhere_twice() {
    let mut sea = Sea::moving(&[("mortar-frigate", (0, 0))], &[]);
    for expected in [92, 84] {
        sea.does(ability((0, 0)));
        assert_eq!(sea.hp(), [100, expected]);
        sea.next_move_phase();
    }
    sea.refuses(ability((0, 0)), "not_enough_energy");
}

#[test]
fn commerce_raider_costs_the_opponent_a_card_with_each_port_strike() {
    let mut sea = Sea::moving(&[("commerce-raider", (4, 0))], &[]);
    (0..2).for_each(|_| sea.give(THEM, "brig"));
    sea.does(strike((4, 0)));
    assert_eq!([sea.hand(THEM), sea.discard(THEM)], [["brig"], ["brig"]]);
}

#[test]
fn convoy_leader_adds_defense_to_adjacent_vessels() {
    assert_eq!(aura("convoy-leader"), [[0, 5, 0], SAME, [0, 5, 0], SAME, SAME, SAME]);
}

#[test]
fn dreadnought_has_armor() {
    assert_eq!(armor("dreadnought"), 3);
}

#[test]
fn siege_leviathan_strikes_the_port_harder() {
    assert_eq!(siege("siege-leviathan"), 12);
}

#[test]
fn ghost_galleon_returns_to_hand_when_destroyed() {
    let sea = sunk("ghost-galleon", &[], &[]);
    assert_eq!(sea.hand(US), ["ghost-galleon"]);
    assert_eq!(sea.discard(US), NO_CARDS);
}

#[test]
fn sovereign_of_the_tides_adds_attack_to_ships_within_two_spaces() {
    assert_eq!(aura("sovereign-of-the-tides"), [[2, 0, 0], SAME, SAME, SAME, SAME, SAME]);
    let sea = Sea::moving(&[("sovereign-of-the-tides", (0, 0)), ("brig", (2, 2))], &[]);
    assert_eq!(sea.change((2, 2)), [2, 0, 0]);
}

#[test]
fn iron_duchess_has_armor() {
    assert_eq!(armor("iron-duchess"), 4);
}

#[test]
fn black_petrel_draws_after_winning_a_battle_as_attacker_or_defender() {
    assert_eq!(["brig", "wall"].map(|enemy| draws_from_battle("black-petrel", enemy)), [1, 0]);
    let mut sea = Sea::moving(&[("brig", (3, 0))], &[("black-petrel", (4, 0))]);
    sea.does(sail((3, 0), (4, 0)));
    assert_eq!(sea.hand(THEM), ["skiff"]);
}

#[test]
fn stormcaller_hits_every_enemy_vessel_when_launched() {
    let sea =
        launched("stormcaller", &[("hulk", (1, 1))], &[("hulk", (4, 4)), ("gig", (3, 0)), ("wall", (4, 0))]);
    assert_eq!([(4, 4), (3, 0), (4, 0), (1, 1)].map(|at| sea.unit(at).damage), [10, 10, 0, 0]);
}

#[test]
fn queen_of_the_roads_strengthens_friendly_craft() {
    assert_eq!(aura("queen-of-the-roads"), [SAME, SAME, [4, 4, 0], SAME, SAME, SAME]);
}

#[test]
fn admirals_resolve_speeds_adjacent_ships() {
    assert_eq!(aura("admirals-resolve"), [[0, 0, 1], SAME, SAME, SAME, SAME, SAME]);
}
