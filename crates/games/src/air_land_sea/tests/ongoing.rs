//! Each ongoing ability by itself.

use super::*;

/// The rows with `theater` at the left end, in the middle and at the right end, each with the places in
/// the row that are then next to it.
fn positions(theater: Theater) -> [([Theater; 3], &'static [usize]); 3] {
    let [a, b] = [1, 2].map(|step| Theater::ALL[(theater as usize + step) % 3]);
    [([theater, a, b], &[1]), ([b, theater, a], &[0, 2]), ([a, b, theater], &[1])]
}

#[test]
fn support_adds_three_next_door_from_each_position_even_to_an_empty_theater() {
    for ((row, _), expected) in positions(Air).into_iter().zip([[1, 3, 0], [3, 1, 3], [0, 3, 1]]) {
        let mut battle = Battle::new("support", "ambush").with_row(row);
        battle.act(FIRST, deploy("support", Air)).passes_to(SECOND);
        assert_eq!([FIRST, SECOND].map(|seat| battle.strengths(seat)), [expected, [0; 3]]);
    }
}

#[test]
fn support_reaches_from_where_it_lies_and_not_from_its_own_theater() {
    assert_eq!(Battle::new("", "").with(FIRST, Land, "support").strengths(FIRST), [3, 1, 3]);
}

#[test]
fn an_ongoing_ability_works_uncovered_or_covered_but_not_face_down() {
    let piles = [("support", [1, 3, 0]), ("support ~ambush", [3, 3, 0]), ("~support", [2, 0, 0])];
    for (pile, strengths) in piles {
        assert_eq!(Battle::new("", "").with(FIRST, Air, pile).strengths(FIRST), strengths, "{pile}");
    }
}

#[test]
fn every_ongoing_ability_works_from_the_bottom_middle_or_top_of_a_pile_in_any_theater() {
    for (theater, height) in
        Theater::ALL.into_iter().flat_map(|theater| [0, 1, 2].map(|height| (theater, height)))
    {
        let staged = |slug| {
            let mut pile = vec!["~air-drop", "~reinforce"];
            pile.insert(height, slug);
            Battle::new("transport heavy-tanks", "ambush").with(FIRST, theater, &pile.join(" "))
        };
        let here = theater as usize;
        let next_door = if theater == Land { Sea } else { Land };
        assert_eq!(staged("support").strengths(FIRST)[next_door as usize], 3);
        assert_eq!(staged("escalation").strengths(FIRST)[here], 2 + 4 + 4);
        assert_eq!(staged("cover-fire").strengths(FIRST)[here], [8, 10, 12][height]);
        assert!(staged("aerodrome").offered(FIRST).contains(&deploy("transport", Air)));
        assert_eq!(
            staged("containment").act(FIRST, improvise("heavy-tanks", Air)).bottom_of_deck(),
            "heavy-tanks"
        );
        let mut blockaded = staged("blockade").with(SECOND, next_door, "~support ~disrupt ~redeploy");
        assert_eq!(blockaded.act(FIRST, improvise("heavy-tanks", next_door)).bottom_of_deck(), "heavy-tanks");
    }
}

#[test]
fn an_ongoing_ability_starts_and_stops_as_its_card_is_flipped() {
    for (card, strengths) in [("~support", [1, 3, 0]), ("support", [2, 0, 0])] {
        let mut battle = Battle::new("ambush", "blockade").with(SECOND, Air, card);
        battle.act(FIRST, deploy("ambush", Land)).act(FIRST, flip(SECOND, Air, 0)).passes_to(SECOND);
        assert_eq!(battle.strengths(SECOND), strengths);
    }
}

#[test]
fn aerodrome_lets_its_owners_cards_of_up_to_three_go_anywhere() {
    let mut battle = Battle::new("sea-maneuver cover-fire", "escalation").with(FIRST, Air, "aerodrome");
    assert_eq!(battle.refusal(FIRST, deploy("cover-fire", Sea)), "wrong_theater");
    assert_eq!(battle.act(FIRST, deploy("sea-maneuver", Air)).passes_to(SECOND).strengths(FIRST), [7, 0, 0]);
    assert_eq!(battle.refusal(SECOND, deploy("escalation", Air)), "wrong_theater");
}

#[test]
fn aerodrome_goes_by_printed_strength() {
    let battle = Battle::new("ambush heavy-tanks", "").with(FIRST, Air, "aerodrome cover-fire").with(
        FIRST,
        Sea,
        "escalation",
    );
    assert!(battle.offered(FIRST).contains(&deploy("ambush", Air)));
    assert_eq!(battle.refusal(FIRST, deploy("heavy-tanks", Air)), "wrong_theater");
}

#[test]
fn containment_destroys_either_players_face_down_plays_anywhere() {
    let mut battle =
        Battle::new("heavy-tanks support", "ambush heavy-bombers").with(FIRST, Air, "containment");
    assert_eq!(battle.act(FIRST, improvise("heavy-tanks", Air)).bottom_of_deck(), "heavy-tanks");
    assert_eq!(battle.act(SECOND, improvise("ambush", Sea)).passes_to(FIRST).bottom_of_deck(), "ambush");
    assert_eq!((battle.state.board.cards.len(), battle.state.hands.map(Cards::count)), (1, [1, 1]));
}

#[test]
fn containment_spares_face_up_plays_and_cards_already_down() {
    let mut battle = Battle::new("containment support", "heavy-tanks").with(SECOND, Sea, "~ambush");
    battle.act(FIRST, deploy("containment", Air)).act(SECOND, deploy("heavy-tanks", Land));
    assert_eq!(battle.strengths(SECOND), [0, 6, 2]);
}

#[test]
fn cover_fire_sets_every_card_beneath_it_to_four() {
    let mut battle = Battle::new("cover-fire", "support")
        .with(FIRST, Land, "heavy-tanks reinforce ~blockade")
        .with(SECOND, Land, "ambush");
    let view = battle.act(FIRST, deploy("cover-fire", Land)).view(None);
    let cards = view["theaters"][1]["sides"][0]["cards"].as_array().unwrap();
    assert_eq!(cards.iter().map(|card| &card["strength"]).collect::<Vec<_>>(), [4, 4, 4, 4]);
    assert_eq!([FIRST, SECOND].map(|seat| battle.strengths(seat)), [[0, 16, 0], [0, 2, 0]]);
}

#[test]
fn cover_fire_leaves_the_cards_above_it_and_elsewhere_alone() {
    let battle = Battle::new("", "").with(FIRST, Air, "~support").with(
        FIRST,
        Land,
        "reinforce cover-fire heavy-tanks ~blockade",
    );
    assert_eq!(battle.strengths(FIRST), [2, 4 + 4 + 6 + 2, 0]);
}

#[test]
fn escalation_makes_its_owners_face_down_cards_four_everywhere() {
    let mut battle = Battle::new("escalation", "support")
        .with(FIRST, Air, "~heavy-tanks air-drop ~ambush")
        .with(SECOND, Sea, "~blockade");
    battle.act(FIRST, deploy("escalation", Sea));
    assert_eq!([FIRST, SECOND].map(|seat| battle.strengths(seat)), [[10, 0, 2], [0, 0, 2]]);
}

#[test]
fn blockade_destroys_a_fourth_card_next_door_from_each_position() {
    for (row, next_door) in positions(Sea) {
        for (place, theater) in row.into_iter().enumerate() {
            let mut battle = Battle::new("heavy-tanks", "support")
                .with_row(row)
                .with(FIRST, theater, "~ambush ~disrupt")
                .with(SECOND, theater, "~redeploy")
                .with(SECOND, Sea, "blockade");
            battle.act(FIRST, improvise("heavy-tanks", theater));
            assert_eq!(
                battle.bottom_of_deck() == "heavy-tanks",
                next_door.contains(&place),
                "{theater} in {row:?}"
            );
        }
    }
}

#[test]
fn blockade_allows_a_third_card_and_then_stops_its_own_side_too() {
    let mut battle = Battle::new("heavy-tanks support", "cover-fire").with(SECOND, Sea, "blockade").with(
        FIRST,
        Land,
        "~ambush ~disrupt",
    );
    battle.act(FIRST, deploy("heavy-tanks", Land)).act(SECOND, deploy("cover-fire", Land));
    assert_eq!((battle.strengths(FIRST), battle.bottom_of_deck().as_str()), ([0, 10, 0], "cover-fire"));
}

#[test]
fn a_card_destroyed_as_it_is_played_has_no_ability() {
    let mut battle = Battle::new("ambush", "support").with(SECOND, Sea, "blockade").with(
        SECOND,
        Land,
        "~air-drop ~disrupt ~redeploy",
    );
    battle.act(FIRST, deploy("ambush", Land)).passes_to(SECOND);
    assert_eq!(battle.story(None)[1], "Red loses Ambush (Land 2) to Blockade (Sea 5).");
}
