//! Environment cards.

use super::*;

/// Our hulk in the neutral row at (2, 2), their hulk at (3, 0) and their wall, as `card` is played.
fn under(card: &str) -> Sea {
    let mut sea = Sea::launching(&[("hulk", (2, 2))], &[("hulk", (3, 0)), ("wall", (4, 4))]);
    sea.weather(&[card]);
    sea
}

const UNITS: [At; 3] = [(2, 2), (3, 0), (4, 4)];

fn changes(sea: &Sea) -> [[i32; 3]; 3] {
    UNITS.map(|at| sea.change(at))
}

/// How many rounds the card in play stays, if fewer than ten.
fn rounds(mut sea: Sea) -> Option<u16> {
    (1..10).find(|_| {
        sea.pass_turns(2);
        sea.conditions().is_empty()
    })
}

#[test]
fn fog_bank_lowers_every_vessels_attack_for_a_round() {
    let sea = under("fog-bank");
    assert_eq!((changes(&sea), rounds(sea)), ([[-4, 0, 0], [-4, 0, 0], SAME], Some(1)));
}

#[test]
fn following_seas_speed_every_vessel() {
    assert_eq!(changes(&under("following-seas")), [[0, 0, 1], [0, 0, 1], SAME]);
}

#[test]
fn dead_calm_slows_every_vessel() {
    let mut sea = under("dead-calm");
    sea.does(end_phase());
    assert_eq!((changes(&sea), sea.reach((2, 2))), ([[0, 0, -1], [0, 0, -1], SAME], vec![]));
}

#[test]
fn squall_hits_every_vessel() {
    let sea = under("squall");
    assert_eq!(UNITS.map(|at| sea.unit(at).damage), [6, 6, 0]);
}

#[test]
fn waterspout_hits_and_pushes_the_vessel_that_the_priority_player_picks() {
    let mut sea = under("waterspout");
    sea.refuses(choose((4, 4)), "invalid_target");
    sea.does(choose((2, 2)));
    assert_eq!(sea.unit((1, 2)).damage, 8);
}

#[test]
fn merchant_convoy_gives_each_player_a_card() {
    let [with, without] = ["merchant-convoy", "mist"].map(under);
    assert_eq!([US, THEM].map(|seat| with.hand(seat).len() - without.hand(seat).len()), [1, 1]);
}

#[test]
fn storm_surge_hits_both_ports() {
    assert_eq!(under("storm-surge").hp(), [92, 92]);
}

#[test]
fn morning_mist_lowers_every_vessels_attack_in_the_rounds_first_turn_only() {
    let mut sea = Sea::launching(&[("giant", (2, 2))], &[("giant", (3, 0)), ("wall", (4, 4))]);
    sea.weather(&["morning-mist"]);
    assert_eq!(changes(&sea), [[-25, 0, 0], [-25, 0, 0], SAME]);
    sea.pass_turns(1);
    assert_eq!(changes(&sea), [SAME; 3]);
}

#[test]
fn uncharted_reef_blocks_a_space_for_the_game() {
    let mut sea = under("uncharted-reef");
    sea.does(choose((2, 1)));
    sea.next_move_phase();
    sea.refuses(sail((2, 2), (2, 1)), "space_blocked");
    assert_eq!(rounds(sea), None);
}

#[test]
fn pack_ice_blocks_a_space_and_weakens_the_neutral_row_for_three_rounds() {
    let mut sea = under("pack-ice");
    sea.does(choose((2, 1)));
    assert_eq!(changes(&sea), [[0, -3, 0], SAME, SAME]);
    for blocked in [1, 1, 0] {
        sea.pass_turns(2);
        assert_eq!(sea.view(None).board.blocked.len(), blocked);
    }
}

#[test]
fn gulf_current_runs_east_for_the_game() {
    let sea = under("gulf-current");
    assert_eq!((sea.on((2, 3)), rounds(sea)), ("hulk".into(), None));
}

#[test]
fn ebb_race_runs_west_for_four_rounds() {
    let sea = under("ebb-race");
    assert_eq!((sea.on((2, 1)), rounds(sea)), ("hulk".into(), Some(4)));
}

#[test]
fn blood_moon_raises_every_vessels_attack_for_the_game() {
    let sea = under("blood-moon");
    assert_eq!((changes(&sea), rounds(sea)), ([[3, 0, 0], [3, 0, 0], SAME], None));
}

#[test]
fn monsoon_season_wears_down_each_port_in_turn_for_four_rounds() {
    let mut sea = under("monsoon-season");
    assert_eq!(sea.hp(), [98, 100]);
    sea.pass_turns(12);
    assert_eq!(sea.hp(), [92, 92]);
}
