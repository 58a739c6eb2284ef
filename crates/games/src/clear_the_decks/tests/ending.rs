use super::*;

#[test]
fn every_seat_wins_when_the_last_hull_goes() {
    let mut game = Game::against(3, &["", ""]).holding(0, "round-shot").holding(1, "round-shot").armed(2, "");
    assert_eq!(game.act(0, fire(0, "round", 0)).end_turn().result(), None);
    assert_eq!(game.refusal(1, fire(0, "round", 0)), "no_target", "a leak cannot be attacked");
    assert_eq!(game.act(1, fire(0, "round", 1)).end_turn().result(), Some((vec![0, 1, 2], "ship_sunk")));
    assert!(game.to_act().is_empty());
}

#[test]
fn boarders_on_a_leak_neither_save_the_ship_nor_get_a_last_counterattack() {
    let mut game = Game::solo("round-shot", &["", ""]).armed(0, "18dd");
    game.state.stacks[0].layers[1] = Layer::Up(game.cards("boarders")[0]);
    assert_eq!(game.act(0, fire(0, "round", 1)).end_turn().result(), Some((vec![0], "ship_sunk")));
}

#[test]
fn nobody_wins_when_the_last_cannon_is_destroyed() {
    let mut game = Game::against(2, &["light-cannon", ""]).armed(0, "18dd").armed(1, "18dd");
    assert_eq!(game.end_turn().result(), None);
    assert_eq!(game.end_turn().result(), Some((vec![], "cannon_lost")));
}

#[test]
fn defeat_by_boarders_is_immediate_even_with_a_marine_in_hand() {
    let mut game = Game::solo("marine-sergeant", &["boarders", ""]).armed(0, "18b 24bb");
    assert_eq!(game.end_turn().result(), Some((vec![], "cannon_lost")));
    assert_eq!(game.hand(0), "marine-sergeant");
}

#[test]
fn a_consequence_can_take_the_last_cannon() {
    let mut game = Game::solo("round-shot", &["heavy-cannon", ""]).armed(0, "36d");
    assert_eq!(game.act(0, fire(0, "round", 0)).end_turn().result(), Some((vec![], "cannon_lost")));
}

#[test]
fn an_event_can_take_the_last_cannon() {
    let mut game = Game::solo("round-shot", &["bulwark lucky-shot", ""]).armed(0, "18dd");
    assert_eq!(game.act(0, fire(0, "round", 0)).end_turn().result(), Some((vec![], "cannon_lost")));
}

#[test]
fn a_cannon_that_is_inactive_for_a_turn_is_not_lost() {
    let mut game = Game::solo("allied-cutter", &["bulwark damp-powder", ""]).armed(0, "18");
    game.act(0, play_at("allied-cutter", 0)).end_turn();
    assert_eq!(game.refusal(0, fire(0, "round", 0)), "cannon_inactive");
    assert_eq!(game.end_turn().result(), None);
}

#[test]
fn a_stalled_game_is_lost_after_three_hundred_turns() {
    let mut game = Game::solo("", &["", ""]);
    game.state.turn = 299;
    assert_eq!(game.end_turn().result(), None);
    assert_eq!(game.end_turn().result(), Some((vec![], "turn_limit")));
}
