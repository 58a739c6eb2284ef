use super::super::cards::{Kind, Rank};
use super::*;

fn deck_crew(stacks: &[&str]) -> Game {
    Game::staged(3, json!({"variants": ["deck_crew"]}), stacks)
}

/// A solo Sloop that is down to its Hulls, and has just lost the bow's.
fn at_first_leak(variant: &str) -> Game {
    let game = Game::staged(1, json!({"ship": "sloop", "variants": [variant]}), &[""; 3]);
    let mut game = game.holding(0, "round-shot");
    assert_eq!(game.end_turn().sizes(), [2, 2, 2]);
    game.act(0, fire(0, "round", 0)).end_turn();
    game
}

fn sink_the_rest(game: &mut Game) {
    game.state.stacks[3..].iter_mut().for_each(|stack| stack.silenced = true);
    game.act(0, fire(1, "round", 1)).act(0, fire(2, "round", 2)).end_turn();
}

#[test]
fn deck_crew_gives_each_of_three_players_three_cannon_of_one_size() {
    let game = deck_crew(&["", ""]);
    assert_eq!([0, 1, 2].map(|seat| game.battery(seat)), ["18 18 18", "24 24 24", "36 36 36"]);
}

#[test]
fn deck_crew_guns_hit_the_least_damaged_and_boarders_the_least_boarded() {
    assert_eq!(
        deck_crew(&["light-cannon", ""]).armed(0, "18d 18b 18d").end_turn().battery(0),
        "18d 18db 18d"
    );
    assert_eq!(deck_crew(&["boarders", ""]).armed(0, "18b 18b 18d").end_turn().battery(0), "18b 18b 18db");
}

#[test]
fn deck_crew_ties_go_by_the_usual_priority_and_then_by_place() {
    let mut game = deck_crew(&["light-cannon", "bulwark"]).holding(0, "round-shot");
    assert_eq!(game.act(0, fire(0, "round", 1)).end_turn().battery(0), "18r 18d 18");
}

#[test]
fn deck_crew_may_hold_several_cannon_of_a_size_but_only_three_in_all() {
    let game = deck_crew(&["light-cannon", ""]).holding(0, "cutting-out-attack captain");
    let mut game = game.armed(1, "24 24");
    assert_eq!(game.refusal(0, roll(0, 2)), "no_room");
    assert_eq!(game.act(0, roll(0, 1)).refusal(0, cut_out(Some(0), 0, Some("36"))), "wrong_regain");
    game.act(0, cut_out(Some(0), 0, Some("18")));
    assert_eq!([game.battery(0), game.battery(1)], ["18 18 18", "18 24 24"]);
}

#[test]
fn a_prize_crew_takes_four_basic_tactics_any_one_lieutenant_and_a_midshipman() {
    let mut gone = Vec::new();
    for seed in 0..20 {
        let Game { setup, state, .. } = &Game::dealt(1, json!({"variants": ["prize_crew"]}), seed);
        let count = |kind, rank| {
            state.removed.iter().filter(|it| (setup[**it].kind, setup[**it].rank) == (kind, rank)).count()
        };
        let officers = [Rank::Lieutenant, Rank::Midshipman].map(|rank| count(Kind::Officer, Some(rank)));
        assert_eq!(
            (count(Kind::Tactic, None), officers, state.player_deck.cards.len()),
            (4, [1, 1], 100 - 6 - 6)
        );
        gone.extend(setup.ids(&state.removed));
    }
    assert!(["teniente", "lojtnant", "lieutenant"].iter().all(|slug| gone.contains(&id(slug))));
}

#[test]
fn a_second_rate_joins_ships_of_two_and_three_stacks_against_six_cannon_each() {
    let game =
        Game::dealt(2, json!({"ship": "ketch", "second_ship": "brig", "variants": ["second_rate"]}), 0);
    assert_eq!(game.sizes(), [12, 12, 12, 12, 12]);
    assert_eq!(game.assembly(), [9 + 13, 4 + 6, 2 + 3, 5 + 8]);
    assert_eq!([game.battery(0), game.battery(1)], ["18 18 24 24 36 36"; 2]);
    let hulls: Vec<_> = game.state.stacks.iter().map(|stack| stack.layers[1].card()).collect();
    assert_eq!(game.slugs(&hulls), "bow-hull waist-hull waist-hull waist-hull stern-hull");
}

#[test]
fn a_first_rate_joins_two_and_four_stacks_or_three_and_three() {
    let dealt = |ship| Game::dealt(1, json!({"ship": ship, "variants": ["first_rate"]}), 0);
    assert_eq!(dealt("cutter").sizes(), [8, 8, 9, 9, 9, 9]);
    assert_eq!(dealt("brig").sizes(), [10, 10, 10, 7, 7, 7]);
    assert_eq!(dealt("brig").battery(0), "18 18 24 24 36 36");
}

#[test]
fn all_six_cannon_can_fire_in_one_turn() {
    let game = Game::staged(1, json!({"variants": ["first_rate"]}), &["bulwark"; 6]);
    let mut game = game.holding(0, &"round-shot ".repeat(6));
    for place in 0..6 {
        game.act(0, fire(place, "round", place));
    }
    assert_eq!(game.end_turn().sizes(), [2; 6]);
}

#[test]
fn a_long_boat_brings_two_stacks_of_two_boarders_at_the_first_leak() {
    let mut game = at_first_leak("long_boat");
    assert_eq!((game.sizes(), &*game.battery(0)), (vec![1, 2, 2, 2, 2], "18r 24 36"));
    assert!(game.state.stacks[3..].iter().all(|stack| stack.shows(&game.setup, Kind::Boarder)));
    game.act(0, fire(1, "round", 1)).end_turn();
    assert_eq!(game.sizes().len(), 5, "the second leak brings nothing");
    assert!(game.battery(0).contains('b'));
}

#[test]
fn the_long_boat_need_not_be_cleared() {
    let mut game = at_first_leak("long_boat");
    sink_the_rest(&mut game);
    assert_eq!(game.result(), Some((vec![0], "ship_sunk")));
}

#[test]
fn reinforcements_are_a_whole_cutter_that_has_to_be_sunk_too() {
    let mut game = at_first_leak("reinforcements");
    assert_eq!((game.sizes(), game.assembly()), (vec![1, 2, 2, 8, 8], [5, 2, 2, 3]));
    assert_eq!(game.battery(0), "18r 24 36");
    sink_the_rest(&mut game);
    assert_eq!((game.result(), game.sizes()), (None, vec![1, 1, 1, 8, 8]));
}

#[test]
fn stacks_of_different_vessels_are_not_neighbours() {
    let mut game = at_first_leak("reinforcements");
    let [captain, gun] = game.cards("enemy-captain light-cannon")[..] else { unreachable!() };
    game.state.stacks[2].layers.push(Layer::Up(captain));
    game.state.stacks[3].layers.push(Layer::Up(gun));
    assert_eq!(game.view(None)["stacks"][2]["guarded"], false);
}

#[test]
fn options_that_do_not_fit_are_refused_with_the_field_at_fault() {
    let faults = [
        (json!({"ship": "frigate"}), "/options/ship"),
        (json!({"variants": ["deck_crew"]}), "/seats"),
        (json!({"variants": ["long_boat"]}), "/options/ship"),
        (json!({"ship": "corvette", "variants": ["reinforcements"]}), "/options/ship"),
        (json!({"ship": "corvette", "variants": ["second_rate"]}), "/options/ship"),
        (json!({"second_ship": "ketch", "variants": ["first_rate"]}), "/options/second_ship"),
        (json!({"second_ship": "sloop"}), "/options/second_ship"),
        (json!({"variants": ["prize_crew", "prize_crew"]}), "/options/variants"),
        (json!({"variants": ["deck_crew", "first_rate"]}), "/options/variants"),
        (json!({"ship": "brig", "variants": ["long_boat", "reinforcements"]}), "/options/variants"),
    ];
    for (options, pointer) in faults {
        let terms = super::super::REFEREE.check_options(&testing::table(SYSTEM, None, 2), &options);
        assert_eq!(terms.unwrap_err().pointer, pointer, "{options}");
    }
}
