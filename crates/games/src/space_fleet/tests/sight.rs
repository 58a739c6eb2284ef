//! What views, templates and the log show, and what they keep secret.

use super::*;

#[test]
fn a_written_order_is_shown_to_its_writer_alone() {
    let written = |units: &[u8]| {
        let mut battle = Battle::new(&[CORVETTE, BOMBERS, FIGHTERS], &[CORVETTE]);
        battle.play(order(units), &[]);
        battle.play(order(&[3]), &[]);
        battle
    };
    let one = written(&[0, 1, 2]);
    let other = written(&[0, 2, 1]);
    for viewer in [Some(Seat(1)), None] {
        assert_eq!(one.view(viewer), other.view(viewer));
        assert_eq!(one.sentences(viewer), other.sentences(viewer));
    }
    assert_eq!(other.view(Some(Seat(0)))["players"][0]["order"], json!([2, 1]));
    assert_eq!(
        other.sentences(Some(Seat(0)))[0],
        "North writes an order: Herald Corvette, Lancer Flight, Mace Wing."
    );
}

#[test]
fn the_log_shows_every_roll() {
    let mut battle = Battle::duel(CORVETTE, FRIGATE, 1000);
    battle.play(fire(0, 1, "front"), &[2, 3, 6, 5, 6]);
    assert_eq!(
        battle.sentences(None)[..4],
        [
            "North's Herald Corvette fires its front battery at the front shield of South's Marshal Frigate at short range, \
             rolling 2, 3, 6: 2 of 3 hit.",
            "North's Herald Corvette rolls 5, 6 for 5 damage.",
            "South's Marshal Frigate takes 3 damage on its front shield, leaving 0.",
            "South's Marshal Frigate takes 2 hull damage, leaving 7.",
        ]
    );
}

#[test]
fn the_log_says_which_craft_each_die_was_aimed_at() {
    let mut battle = Battle::duel(CORVETTE, FIGHTERS, 1000);
    battle.play(strafe(1, &[2, 0, 1]), &[1, 2, 1]);
    assert!(battle.sentences(None)[0].ends_with("rolling 1, 2 at craft 1 and 1 at craft 3: 0 of 3 hit."));
}

#[test]
fn the_move_template_gives_the_allowance_the_turn_costs_and_the_bounds() {
    let mut battle = Battle::duel(FRIGATE, CORVETTE, 1000).moving(0);
    battle.play(json!({"type": "charge"}), &[1, 2]);
    let template = &battle.templates()[0];
    assert_eq!(template["allowance"], 8000);
    assert_eq!(template["turn_costs"][2], json!({"up_to": 66, "cost": 2000}));
    assert_eq!(template["x"], json!({"min": 1000, "max": 35_000}));
    assert!(battle.reader().templates(Seat(1)).is_empty());
}

#[test]
fn the_fire_template_gives_the_dice_after_modifiers() {
    assert_eq!(
        Battle::duel(DREADNOUGHT, FIGHTERS, 5000).templates(),
        json!([{"type": "fire", "battery": 0, "target": 1, "band": "medium", "dice": 2, "misses_up_to": 2, "regions": []}])
    );
}

#[test]
fn the_view_shows_bases_batteries_shields_hull_and_the_pending_choice() {
    let mut battle = Battle::duel(CORVETTE, FRIGATE, 1000);
    battle.play(fire(0, 1, "front"), &[1, 1, 6, 4]);
    let view = battle.view(None);
    assert_eq!(view["incoming"], json!({"target": 1, "region": "front", "damage": 2}));
    assert_eq!(
        view["units"][0]["batteries"],
        json!([{"arc": "front", "short": 3, "medium": 2, "far": 1, "fired": true}])
    );
    let frigate = &view["units"][1];
    assert_eq!(frigate["at"], json!({"x": 18_000, "y": 20_500, "heading": 270}));
    assert_eq!((&frigate["radius"], &frigate["hulls"]), (&json!(1000), &json!([9])));
    assert_eq!(frigate["shields"][1], json!({"region": "port", "value": 3, "max": 3}));
}
