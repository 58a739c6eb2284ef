//! The catalogue and the format.

use super::*;
use crate::space_fleet::geometry::TABLE;
use crate::space_fleet::profile::{BUDGET, Class};
use crate::space_fleet::setup::MAX_UNITS;

fn violations(cards: &[(&str, u32)]) -> Vec<String> {
    let verdict = testing::judge(testing::snapshot(SYSTEM), SYSTEM).verdict(&testing::list(SYSTEM, cards));
    verdict.violations.into_iter().map(|violation| violation.code).collect()
}

#[test]
fn each_side_has_every_class_and_there_are_cards_for_every_phase() {
    let faces = || testing::catalogue(SYSTEM).cards().map(|card| &card.face);
    for side in ["crown", "league"] {
        for class in ["capital", "cruiser", "corvette", "fighter", "bomber"] {
            assert!(
                faces().any(|face| face.kind == class && face.string("side") == Some(side)),
                "{side} {class}"
            );
        }
    }
    for phase in ["preparation", "movement", "action"] {
        assert!(faces().any(|face| face.string("phase") == Some(phase)), "{phase}");
    }
}

#[test]
fn a_fleet_costs_at_most_100_points_with_its_cards() {
    assert!(violations(&[(FIGHTERS, 12), ("afterburn", 2)]).is_empty());
    assert_eq!(violations(&[(FIGHTERS, 12), ("afterburn", 1), ("attack-run", 1)]), ["budget"]);
}

#[test]
fn a_fleet_and_its_cards_come_from_one_side() {
    assert!(violations(&[(BATTLESHIP, 1), ("smugglers-line", 1), ("afterburn", 1)]).is_empty());
    assert_eq!(violations(&[(BATTLESHIP, 1), (FIGHTERS, 1)]), ["one_side"]);
    assert_eq!(violations(&[(BATTLESHIP, 1), ("royal-writ", 1)]), ["one_side"]);
}

#[test]
fn a_fleet_has_at_most_three_cards_and_at_least_one_unit() {
    assert!(violations(&[(FIGHTERS, 1), ("afterburn", 3)]).is_empty());
    assert_eq!(violations(&[(FIGHTERS, 1), ("afterburn", 4)]), ["tactic_count"]);
    assert_eq!(violations(&[("afterburn", 1)]), ["unit_count"]);
    assert_eq!(violations(&[]), ["unit_count"]);
}

/// Each placed base bars the next one's centre from at most the sum of their diameters along the edge.
#[test]
fn no_fleet_within_the_budget_can_run_out_of_room() {
    let [capital, cruiser, small] = [Class::Capital, Class::Cruiser, Class::Fighter];
    for capitals in 0..=BUDGET / capital.least_cost() {
        let left = BUDGET - capitals * capital.least_cost();
        for cruisers in 0..=left / cruiser.least_cost() {
            let smalls = (left - cruisers * cruiser.least_cost()) / small.least_cost();
            let counts = [(capital, capitals), (cruiser, cruisers), (small, smalls)];
            let widths: Vec<_> = counts
                .iter()
                .flat_map(|(class, count)| vec![2 * class.radius(); usize::from(*count)])
                .collect();
            let barred: i32 = widths[1..].iter().map(|width| width + widths[0]).sum();
            assert!(widths.len() <= MAX_UNITS && barred < TABLE - widths[0], "{counts:?}");
        }
    }
}

#[test]
fn a_place_is_listed_even_when_all_the_usual_ones_are_taken() {
    let mut battle = Battle::unplaced(&[FIGHTERS; 12], &[CORVETTE]);
    for unit in 0..11 {
        battle.unit(unit).pose = Some(battle.reader().berths(UnitId(unit))[0]);
    }
    let berths = battle.reader().berths(UnitId(11));
    assert_eq!(berths.len(), 1);
    assert_eq!(battle.verdict(json!({"type": "place", "unit": 11, "at": berths[0]})), LEGAL);
}
