use super::*;

fn discard(card: &str) -> Json {
    json!({"type": "discard", "card": id(card)})
}

/// Two seats; seat 0 has just shot away the card that lay on these.
fn uncovering(cards: &str, prepare: impl FnOnce(Game) -> Game) -> Game {
    let mut game = prepare(Game::against(2, &[&format!("bulwark {cards}"), ""]).holding(0, "round-shot"));
    game.act(0, fire(0, "round", 0)).end_turn();
    game
}

#[test]
fn play_passes_clockwise_and_each_player_draws_two() {
    let mut game = Game::against(3, &["", ""]);
    assert_eq!([(); 4].map(|()| game.end_turn().to_act()[0]), [1, 2, 0, 1]);
    assert_eq!([0, 1, 2].map(|seat| game.hand_size(seat)), [4, 2, 2]);
}

#[test]
fn a_player_discards_down_to_eight_before_new_targets_are_turned_up() {
    let mut game = uncovering("main-sail", |game| game.holding(0, &"chain-shot ".repeat(8)));
    assert_eq!((game.hand_size(0), &*game.tops()), (10, "stern-hull"));
    assert_eq!(game.refusal(0, json!({"type": "end_turn"})), "wrong_phase");
    assert_eq!(game.act(0, discard("chain-shot")).to_act(), [0]);
    assert_eq!(game.act(0, discard("round-shot")).to_act(), [1]);
    assert_eq!((game.hand_size(0), &*game.tops()), (8, "main-sail stern-hull"));
}

#[test]
fn the_hand_limit_applies_only_at_your_own_resupply() {
    let mut game = Game::against(2, &["", ""]).holding(1, &"chain-shot ".repeat(9));
    game.end_turn();
    assert_eq!((game.hand_size(1), &game.view(None)["phase"]), (9, &json!("attack")));
}

#[test]
fn an_empty_player_deck_is_reshuffled_and_with_no_discards_the_draw_fails() {
    let mut game = Game::solo("", &["", ""]);
    game.state.player_deck.cards = game.cards("chain-shot");
    game.state.player_deck.discard = game.cards("grape-shot");
    assert_eq!(game.end_turn().hand(0), "chain-shot grape-shot");
    assert_eq!(game.end_turn().hand(0), "chain-shot grape-shot");
}

#[test]
fn an_event_resolves_and_is_replaced_from_the_ship_deck() {
    let game = uncovering("lucky-shot main-sail", |game| game);
    assert_eq!(
        (&*game.battery(0), &*game.tops(), game.sizes()),
        ("18r 24 36d", "bulwark stern-hull", vec![4, 2])
    );
    assert_eq!(game.slugs(&game.state.enemy_decks[0].discard), "bulwark lucky-shot");
}

#[test]
fn an_event_that_replaces_an_event_resolves_too() {
    let game = uncovering("lucky-shot", |mut game| {
        game.ship_deck("lucky-shot main-sail");
        game
    });
    assert_eq!((&*game.battery(0), &*game.tops()), ("18r 24 36dd", "main-sail stern-hull"));
}

#[test]
fn a_resolved_event_is_not_reshuffled_within_the_same_step() {
    let mut game = Game::solo("grape-shot", &["topman lucky-shot main-sail", ""]);
    game.ship_deck("");
    game.act(0, fire(0, "grape", 0)).end_turn();
    assert_eq!((&*game.battery(0), &*game.tops()), ("18r 24 36d", "main-sail stern-hull"));
}

#[test]
fn change_the_watch_redraws_only_the_active_players_hand() {
    let game = uncovering("change-the-watch", |game| game.holding(0, "captain").holding(1, "teniente"));
    assert_eq!([game.hand(0), game.hand(1)], ["round-shot round-shot round-shot", "teniente"]);
}

#[test]
fn smokey_deck_cancels_the_next_players_draw_powers_and_gifts_for_one_turn() {
    let mut game =
        uncovering("smokey-deck", |game| game.holding(1, "captain").armed(1, "18b").holding(0, "midshipman"));
    assert_eq!(game.refusal(0, give("round-shot")), "hindered");
    game.act(1, play_on("captain", 0));
    assert_eq!((game.hand_size(1), &*game.battery(1)), (0, "18"));
    assert_eq!(game.end_turn().hand_size(1), 2, "resupply is no card's power");
    assert_eq!(game.act(1, give("round-shot")).act(0, play("midshipman")).hand_size(0), 2 + 1 + 2);
}

#[test]
fn damp_powder_makes_the_next_players_heaviest_ready_cannon_inactive() {
    let mut game = uncovering("damp-powder", |game| game.holding(1, "round-shot").armed(1, "18 24 36r"));
    assert_eq!(game.refusal(1, fire(1, "round", 0)), "cannon_inactive");
    assert!(game.end_turn().end_turn().act(1, fire(1, "round", 0)).state.stacks[0].fate.is_some());
}

#[test]
fn grappling_hooks_bring_boarders_onto_another_stack() {
    let game = uncovering("grappling-hooks", |mut game| {
        game.state.enemy_deck(EnemyDeck::Boarders).cards = game.cards("boarders");
        game
    });
    assert_eq!(game.tops(), "bulwark boarders");
}

#[test]
fn the_albatross_lifts_the_hand_limit_through_your_next_turn() {
    let mut game = Game::solo(&format!("albatross {}", "chain-shot ".repeat(8)), &["", ""]);
    game.act(0, play("albatross")).end_turn().end_turn();
    assert_eq!((game.hand_size(0), &game.view(None)["phase"]), (12, &json!("attack")));
    assert_eq!(game.end_turn().view(None)["phase"], "discard");
}

#[test]
fn jonah_takes_a_random_card_with_him_at_resupply() {
    let kept = (0..20).map(|seed| {
        let mut game = Game::solo("jonah captain", &["", ""]);
        game.chance = Seeded::new(seed);
        game.end_turn().hand(0)
    });
    let kept: std::collections::BTreeSet<_> = kept.collect();
    assert!(kept.iter().eq(["captain round-shot", "round-shot round-shot"].iter()), "{kept:?}");
}
