use super::*;

const GUN: &str = "light-cannon";

/// A solo battery after one counterattack, with nothing fired.
fn after(battery: &str, stacks: &[&str]) -> String {
    Game::solo("", stacks).armed(0, battery).end_turn().battery(0)
}

/// The order in which six such cards strike six cannon, of which the first of each size has just fired.
fn victims(enemy: &str) -> Vec<String> {
    let mut game = Game::staged(1, json!({"variants": ["first_rate"]}), &[enemy; 6]);
    let mut order = Vec::new();
    for count in 1..=6 {
        let before = game.state.clone();
        game.player(0).cannon.iter_mut().step_by(2).for_each(|cannon| cannon.this_turn.shots = 1);
        game.state.stacks[count..].iter_mut().for_each(|stack| stack.silenced = true);
        let battery = game.end_turn().battery(0);
        let struck =
            battery.split(' ').filter_map(|cannon| cannon.strip_suffix(['d', 'b'])).map(str::to_owned);
        let newly: Vec<_> = struck.filter(|cannon| !order.contains(cannon)).collect();
        order.extend(newly);
        game.state = before;
    }
    order
}

#[test]
fn guns_hit_ready_cannon_heaviest_first_and_then_reloading_ones() {
    assert_eq!(victims(GUN), ["36", "24", "18", "36r", "24r", "18r"]);
}

#[test]
fn boarders_take_reloading_cannon_lightest_first_and_then_ready_ones() {
    assert_eq!(victims("boarders"), ["18r", "24r", "36r", "18", "24", "36"]);
}

#[test]
fn cannon_are_turned_over_before_the_counterattack() {
    let mut game = Game::solo("round-shot", &[GUN, "bulwark"]).armed(0, "18 24r 36");
    assert_eq!(game.act(0, fire(2, "round", 1)).end_turn().battery(0), "18 24d 36r");
}

#[test]
fn two_guns_hit_the_same_cannon_only_if_it_is_the_last() {
    assert_eq!(after("18 36", &[GUN, GUN]), "18d 36d");
    assert_eq!(after("36", &[GUN, GUN]), "36dd");
}

#[test]
fn a_second_shot_never_makes_two_guns_share_a_cannon() {
    const TWO_SHOTS: &str = "medium-cannon";
    assert_eq!(after("18 24 36", &[TWO_SHOTS, ""]), "18 24d 36d");
    assert_eq!(after("18 36", &[TWO_SHOTS, GUN]), "18d 36dd");
    assert_eq!(after("18 36", &[GUN, TWO_SHOTS]), "18dd 36d");
    assert_eq!(after("18 24 36", &[TWO_SHOTS, TWO_SHOTS]), "18d 24dd 36d");
    // Its own target is gone, and the other cannon is another gun's.
    assert_eq!(after("18 36dd", &[TWO_SHOTS, GUN]), "18d");
}

#[test]
fn more_attacks_than_cannon_wrap_round_and_skip_wrecks() {
    assert_eq!(after("18 24 36", &[GUN; 4]), "18d 24d 36dd");
    assert_eq!(after("18 24 36dd", &[GUN; 4]), "18d 24dd");
    assert_eq!(after("18 24", &["boarders"; 3]), "18bb 24b");
}

#[test]
fn a_gun_does_one_damage_unless_it_says_more() {
    assert_eq!(after("18 24 36", &[GUN, "heavy-cannon"]), "18 24dd 36d");
}

#[test]
fn guns_act_first_then_boarders_then_the_rest_each_from_bow_to_stern() {
    let mut game = Game::solo("", &["swivel-gunner", "boarders", GUN, GUN]);
    let strikes = game.end_turn().log.iter().filter_map(|(_, event)| match event {
        Event::CannonStruck { stack, .. } => Some(*stack),
        _ => None,
    });
    assert_eq!(strikes.collect::<Vec<_>>(), [2, 3, 1, 0]);
}

#[test]
fn three_tokens_in_any_mix_remove_a_cannon_at_once() {
    assert_eq!(after("18 36db", &[GUN, ""]), "18");
    assert_eq!(after("18bb 36", &["boarders", ""]), "36");
    assert_eq!(after("18 36dd", &["heavy-cannon", ""]), "18");
    // The boarders find the wreck already gone.
    assert_eq!(after("18dd 36", &[GUN, GUN, "boarders"]), "36db");
}

#[test]
fn only_the_active_player_is_attacked() {
    for (battery, expected) in [("18", "18db"), ("", "")] {
        let mut game = Game::against(2, &[GUN, "boarders"]).armed(0, battery);
        game.end_turn();
        assert_eq!([game.battery(0), game.battery(1)], [expected, "18 24 36"]);
    }
}

#[test]
fn neither_a_destroyed_card_nor_the_one_it_uncovers_counterattacks() {
    let mut game = Game::solo("round-shot", &["light-cannon light-cannon", ""]);
    assert_eq!(game.act(0, fire(0, "round", 0)).end_turn().battery(0), "18r 24 36");
    assert_eq!(game.end_turn().battery(0), "18 24 36d");
}

#[test]
fn a_face_up_card_that_is_uncovered_also_waits_a_turn() {
    let mut game = Game::solo("round-shot", &[GUN, ""]);
    let boarders = game.cards("boarders")[0];
    game.state.stacks[0].layers.push(Layer::Up(boarders));
    assert_eq!(game.act(0, fire(0, "round", 0)).end_turn().battery(0), "18r 24 36");
}

#[test]
fn crew_repair_the_smallest_other_stack_and_the_new_card_acts_next_turn() {
    let mut game = Game::solo("", &["enemy-carpenter", "bulwark bulwark", "bulwark"]);
    game.ship_deck("light-cannon bulwark");
    game.end_turn();
    assert_eq!((&*game.tops(), &*game.battery(0)), ("enemy-carpenter bulwark light-cannon", "18 24 36"));
    assert_eq!(game.end_turn().battery(0), "18 24 36d");
}

#[test]
fn the_enemy_captain_adds_crew_who_wait_a_turn() {
    let mut game = Game::solo("", &["enemy-captain", ""]);
    game.state.enemy_deck(EnemyDeck::Crew).cards = game.cards("swivel-gunner");
    game.end_turn();
    assert_eq!((&*game.tops(), &*game.battery(0)), ("enemy-captain swivel-gunner", "18 24 36"));
}

#[test]
fn only_boarders_cover_a_leak_and_a_hull_never_returns() {
    for (crew, size) in [("enemy-carpenter", 1), ("enemy-captain", 1), ("boatswain", 2)] {
        let mut game = Game::solo("round-shot", &[crew, ""]);
        game.act(0, fire(0, "round", 1)).end_turn();
        assert_eq!((game.sizes()[1], &*game.slugs(&game.state.removed)), (size, "stern-hull"), "{crew}");
    }
}

#[test]
fn destroyed_cards_go_to_the_discards_of_their_own_deck() {
    let mut game = Game::solo("round-shot grape-shot grape-shot", &[GUN, "topman", "boarders"]);
    game.act(0, fire(0, "round", 0)).act(0, fire(1, "grape", 1)).act(0, fire(2, "grape", 2)).end_turn();
    assert_eq!(
        game.state.enemy_decks.each_ref().map(|it| game.slugs(&it.discard)),
        [GUN, "topman", "boarders"]
    );
}

#[test]
fn an_empty_enemy_deck_is_reshuffled_and_with_no_discards_the_draw_fails() {
    let decks = [("enemy-carpenter", "main-sail"), ("enemy-captain", "topman"), ("boatswain", "boarders")];
    for (deck, (crew, discarded)) in EnemyDeck::ALL.into_iter().zip(decks) {
        let mut game = Game::solo("", &[crew, ""]);
        game.state.enemy_deck(deck).cards.clear();
        assert_eq!(game.end_turn().sizes(), [3, 2]);
        game.state.enemy_deck(deck).discard = game.cards(discarded);
        assert_eq!(game.end_turn().tops(), format!("{crew} {discarded}"));
    }
}

#[test]
fn consequences_come_after_reloading_and_before_the_counterattack() {
    let mut game = Game::solo("round-shot", &["heavy-cannon", GUN]);
    assert_eq!(game.act(0, fire(2, "round", 0)).end_turn().battery(0), "18 36r");
}

#[test]
fn killing_the_gunners_mate_silences_a_neighbouring_gun_for_one_turn() {
    let mut game = Game::solo("grape-shot", &["gunners-mate", GUN]);
    assert_eq!(game.act(0, fire(0, "grape", 0)).end_turn().battery(0), "18r 24 36");
    assert_eq!(game.end_turn().battery(0), "18 24 36d");
}

#[test]
fn felling_a_sail_silences_a_neighbouring_crewman_and_no_gun() {
    let mut game = Game::solo("chain-shot", &["swivel-gunner", "main-sail", GUN]);
    assert_eq!(game.act(0, fire(0, "chain", 1)).end_turn().battery(0), "18r 24 36d");
}

#[test]
fn a_gun_two_stacks_away_is_not_nearby() {
    let mut game = Game::solo("grape-shot", &["gunners-mate", "bulwark", GUN]);
    assert_eq!(game.act(0, fire(0, "grape", 0)).end_turn().battery(0), "18r 24 36d");
}

#[test]
fn the_active_player_picks_between_two_neighbours() {
    let mut game = Game::solo("grape-shot", &[GUN, "gunners-mate", "heavy-cannon"]);
    game.act(0, fire(0, "grape", 1)).end_turn();
    assert_eq!(game.view(None)["silencing"], json!({"card": id("gunners-mate"), "stacks": [0, 2]}));
    assert_eq!(game.refusal(0, json!({"type": "silence", "stack": 1})), "no_target");
    assert_eq!(game.act(0, json!({"type": "silence", "stack": 2})).battery(0), "18r 24 36d");
}

#[test]
fn crew_can_put_player_cards_out_of_action_for_the_next_turn() {
    let hand = "midshipman marine-private take-cover grape-shot grape-shot";
    let mut game = Game::solo(hand, &["topman", "gunners-mate"]);
    game.end_turn();
    for barred in [play("midshipman"), play("marine-private"), play_on("take-cover", 0)] {
        assert_eq!(game.refusal(0, barred), "hindered");
    }
    game.act(0, fire(0, "grape", 0)).act(0, fire(1, "grape", 1)).end_turn().act(0, play("midshipman"));
}
