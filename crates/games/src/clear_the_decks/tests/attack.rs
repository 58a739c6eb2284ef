use super::*;

#[test]
fn a_pair_on_the_grid_destroys_the_card() {
    let mut game = Game::solo("round-shot", &["bulwark main-sail", ""]);
    game.act(0, fire(0, "round", 0)).end_turn();
    assert_eq!((&*game.tops(), game.sizes()), ("main-sail stern-hull", vec![3, 2]));
}

#[test]
fn a_pair_that_is_not_on_the_grid_is_refused() {
    let game = Game::solo("round-shot grape-shot", &["live-oak-hull", ""]);
    assert_eq!(game.refusal(0, fire(0, "round", 0)), "not_on_grid");
    assert_eq!(game.refusal(0, fire(2, "grape", 0)), "not_on_grid");
}

#[test]
fn any_cannon_fires_any_kind_of_ammunition() {
    for (shot, target) in [("round", "bulwark"), ("chain", "main-sail"), ("grape", "topman")] {
        for cannon in 0..3 {
            let mut game = Game::solo(&format!("{shot}-shot"), &[target, ""]);
            assert!(game.act(0, fire(cannon, shot, 0)).state.stacks[0].fate.is_some());
        }
    }
}

#[test]
fn all_three_cannon_may_fire_in_one_turn_in_any_order() {
    let mut game = Game::solo("round-shot round-shot round-shot", &["bulwark"; 3]);
    game.act(0, fire(2, "round", 1)).act(0, fire(0, "round", 2)).act(0, fire(1, "round", 0)).end_turn();
    assert_eq!((game.sizes(), &*game.battery(0)), (vec![2, 2, 2], "18r 24r 36r"));
}

#[test]
fn a_cannon_fires_one_card_or_two_with_double_shot() {
    let mut game = Game::solo("round-shot round-shot round-shot double-shot", &["bulwark"; 3]);
    game.act(0, fire(0, "round", 0));
    assert_eq!(game.refusal(0, fire(0, "round", 1)), "already_fired");
    game.act(0, play_on("double-shot", 0)).act(0, fire(0, "round", 1));
    assert_eq!(game.refusal(0, fire(0, "round", 2)), "already_fired");
}

#[test]
fn attacks_land_together_so_a_stack_loses_one_card_a_turn() {
    let mut game = Game::solo("round-shot round-shot allied-cutter", &["bulwark bulwark", ""]);
    game.act(0, fire(0, "round", 0));
    assert_eq!(game.sizes(), [4, 2]);
    assert_eq!(game.refusal(0, fire(1, "round", 0)), "already_hit");
    assert_eq!(game.refusal(0, play_at("allied-cutter", 0)), "already_hit");
}

#[test]
fn a_cannon_that_fires_sits_out_the_next_turn() {
    let mut game = Game::solo("round-shot", &["bulwark bulwark", ""]);
    game.act(0, fire(0, "round", 0)).end_turn();
    assert_eq!(game.refusal(0, fire(0, "round", 0)), "cannon_reloading");
    assert_eq!(game.end_turn().battery(0), "18 24 36");
}

#[test]
fn only_the_active_players_cannon_reload() {
    let mut game = Game::against(2, &["", ""]).armed(0, "18r").armed(1, "18r");
    game.end_turn();
    assert_eq!([game.battery(0), game.battery(1)], ["18", "18r"]);
}

#[test]
fn two_boarders_stop_a_cannon_from_firing_and_from_reloading() {
    let mut game = Game::solo("round-shot", &["bulwark", ""]).armed(0, "18bb 24rbb 36rb");
    assert_eq!(game.refusal(0, fire(0, "round", 0)), "cannon_overrun");
    assert_eq!(game.end_turn().battery(0), "18bb 24rbb 36b");
}

#[test]
fn two_damage_tokens_do_not_stop_a_cannon() {
    let mut game = Game::solo("round-shot", &["bulwark", ""]).armed(0, "18dd 24rdd");
    assert_eq!(game.act(0, fire(0, "round", 0)).end_turn().battery(0), "18rdd 24dd");
}

#[test]
fn used_cards_are_discarded_when_the_attack_ends() {
    let mut game = Game::solo("round-shot take-cover midshipman marine-private", &["bulwark", ""]);
    game.act(0, fire(0, "round", 0)).act(0, play_on("take-cover", 0));
    game.act(0, play("midshipman")).act(0, play("marine-private"));
    assert_eq!(game.state.player_deck.discard, []);
    game.end_turn();
    assert_eq!(
        game.slugs(&game.state.player_deck.discard),
        "round-shot take-cover midshipman marine-private"
    );
}

#[test]
fn a_turn_allows_one_officer_and_one_marine() {
    let mut game = Game::solo("midshipman midshipman marine-private marine-private", &["", ""]);
    game.act(0, play("midshipman")).act(0, play("marine-private"));
    assert_eq!(game.refusal(0, play("midshipman")), "officer_limit");
    assert_eq!(game.refusal(0, play("marine-private")), "marine_limit");
    game.end_turn().act(0, play("midshipman")).act(0, play("marine-private"));
}

#[test]
fn each_cannon_may_use_one_tactic_whether_it_fires_readies_or_rests() {
    let hand = "round-shot take-cover take-cover take-cover powder-monkey";
    let mut game = Game::solo(hand, &["bulwark", ""]).armed(0, "18 24r 36");
    game.act(0, fire(0, "round", 0));
    for cannon in 0..3 {
        game.act(0, play_on("take-cover", cannon));
        assert_eq!(game.refusal(0, play_on("powder-monkey", cannon)), "tactic_limit");
    }
    assert_eq!(game.refusal(0, play("powder-monkey")), "wrong_targets");
}

#[test]
fn a_player_without_cannon_uses_an_officer_a_marine_and_one_tactic_and_draws_two() {
    let hand = "midshipman sharpshooter powder-monkey powder-monkey";
    let mut game = Game::against(2, &["topman", ""]).holding(0, hand).armed(0, "");
    game.act(0, play("midshipman")).act(0, play_at("sharpshooter", 0)).act(0, play("powder-monkey"));
    assert_eq!(game.refusal(0, play("powder-monkey")), "tactic_limit");
    assert_eq!(game.end_turn().hand_size(0), 1 + 2 + 2 + 2);
}

#[test]
fn some_officers_and_marines_repel_boarders() {
    let mut game = Game::solo("captain midshipman marine-private", &["", ""]).armed(0, "18bb 24b");
    assert_eq!(game.refusal(0, play_on("midshipman", 0)), "no_effect");
    game.act(0, play_on("captain", 0)).act(0, play_on("marine-private", 1));
    assert_eq!(game.battery(0), "18b 24");
}

#[test]
fn boarders_are_repelled_only_from_the_active_players_cannon() {
    let game = Game::against(2, &["", ""]).holding(1, "marine-sergeant").armed(1, "18bb");
    let game = game.holding(0, "marine-sergeant");
    assert_eq!(game.refusal(1, play_on("marine-sergeant", 0)), "not_your_turn");
    assert_eq!(game.refusal(0, play_on("marine-sergeant", 0)), "no_effect");
}

#[test]
fn a_freed_cannon_fires_in_the_same_turn() {
    let mut game = Game::solo("marine-sergeant round-shot", &["bulwark", ""]).armed(0, "18bb 24");
    game.act(0, play_on("marine-sergeant", 0)).act(0, fire(0, "round", 0));
    assert_eq!(game.end_turn().battery(0), "18r 24");
}

#[test]
fn a_move_that_names_what_is_not_there_says_what() {
    let game = Game::solo("round-shot jonah take-cover", &["bulwark", ""]);
    assert_eq!(game.refusal(0, fire(255, "round", 0)), "no_such_cannon");
    assert_eq!(game.refusal(0, fire(0, "round", 255)), "no_target");
    assert_eq!(game.refusal(0, fire(0, "chain", 0)), "not_in_hand");
    assert_eq!(game.refusal(0, fire(0, "canister", 0)), "unknown_card");
    assert_eq!(game.refusal(0, play("round-shot")), "wrong_card");
    assert_eq!(game.refusal(0, play("jonah")), "wrong_card");
    assert_eq!(game.refusal(0, roll(0, 255)), "no_such_teammate");
    assert_eq!(game.refusal(0, json!({"type": "silence", "stack": 255})), "wrong_phase");
}
