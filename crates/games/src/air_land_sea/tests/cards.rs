//! The catalogue's cards, and the vocabulary's checks.

use super::*;
use quarterdeck_cards::catalogue::Value;

fn face(slug: &str) -> Face {
    let pool = testing::table(AirLandSea::SYSTEM, None, 2).pool;
    pool.iter().find(|card| card.id == id(slug)).unwrap().face.clone()
}

#[test]
fn each_theater_has_its_six_cards_of_strength_one_to_six() {
    let setup = setup(Scoring::Standard);
    let expected = [
        (Air, ["Support", "Air Drop", "Maneuver", "Aerodrome", "Containment", "Heavy Bombers"]),
        (Land, ["Reinforce", "Ambush", "Maneuver", "Cover Fire", "Disrupt", "Heavy Tanks"]),
        (Sea, ["Transport", "Escalation", "Maneuver", "Redeploy", "Blockade", "Super Battleship"]),
    ];
    let expected = expected.iter().flat_map(|(theater, names)| {
        names.iter().zip(1..).map(move |(name, strength)| format!("{name} ({theater} {strength})"))
    });
    assert_eq!(Card::all().map(|card| setup.title(&setup.id(card)))[..], expected.collect::<Vec<_>>());
}

#[test]
fn a_text_says_whether_its_ability_is_instant_or_ongoing() {
    let ongoing = "support aerodrome containment cover-fire escalation blockade";
    let instant =
        "air-drop air-maneuver reinforce ambush land-maneuver disrupt transport sea-maneuver redeploy";
    for (slugs, kind) in [(ongoing, "Ongoing: "), (instant, "Instant: ")] {
        slugs.split(' ').for_each(|slug| assert!(face(slug).text.starts_with(kind), "{slug}"));
    }
    assert_eq!(face("escalation").text, "Ongoing: Each face-down card of yours has strength 4.");
}

#[test]
fn heavy_bombers_heavy_tanks_and_super_battleship_are_plain_sixes() {
    for (slug, theater, strengths) in [
        ("heavy-bombers", Air, [6, 0, 0]),
        ("heavy-tanks", Land, [0, 6, 0]),
        ("super-battleship", Sea, [0, 0, 6]),
    ] {
        let mut battle = Battle::new(slug, "support");
        assert_eq!(battle.act(FIRST, deploy(slug, theater)).passes_to(SECOND).strengths(FIRST), strengths);
        assert_eq!(face(slug).text, "");
    }
}

#[test]
fn a_card_outside_the_vocabulary_is_refused_by_column() {
    let column = |face: Face| AirLandSea::card_text(&face).unwrap_err().column;
    for effects in [
        json!([{"type": "win"}]),
        json!([{"type": "move_own", "cards": 2}]),
        json!([{"type": "move_own"}, {"type": "move_own"}]),
        json!([{"type": "bolster_adjacent", "strength": 10}]),
        json!([{"type": "destroy_crowding_plays", "cards": 0}]),
    ] {
        assert_eq!(column(Face { effects: Some(effects), ..face("support") }), "effects");
    }
    assert_eq!(column(Face { kind: "space".to_owned(), ..face("support") }), "type");
    let attributes = [("strength".to_owned(), Value::Integer(10))].into();
    assert_eq!(column(Face { attributes, ..face("support") }), "strength");
}

#[test]
fn a_war_needs_all_eighteen_cards() {
    let pool = testing::table(AirLandSea::SYSTEM, None, 2).pool;
    let error = Setup::new(&pool[1..], Scoring::Standard).unwrap_err();
    assert_eq!(error.message, "The game needs 18 cards in print, not 17.");
}
