use super::*;
use crate::bots::Bot;

fn ask(seat: u8, card: &str) -> Json {
    json!({"type": "ask", "seat": seat, "card": id(card)})
}

fn chase(end: &str, cannon: u8, stack: u8) -> Json {
    let card = id(&format!("{end}-chaser"));
    json!({"type": "chase", "card": card, "cannon": cannon, "ammunition": id("round-shot"), "stack": stack})
}

fn recover(used: &str) -> Json {
    json!({"type": "recover", "card": id("surgeon"), "used": id(used)})
}

#[test]
fn any_teammate_may_pass_a_card_without_holding_up_the_turn() {
    let mut game = Game::against(3, &["", ""]).holding(2, "captain");
    assert_eq!(game.to_act(), [0]);
    game.act(2, give("captain"));
    assert_eq!((&*game.hand(0), &*game.hand(2), game.to_act()), ("captain", "", vec![0]));
}

#[test]
fn each_other_player_may_pass_one_card() {
    let mut game = Game::against(3, &["", ""]).holding(1, "captain").holding(2, "teniente lojtnant");
    game.act(2, give("teniente"));
    assert_eq!(game.refusal(2, give("lojtnant")), "pass_limit");
    assert_eq!(game.refusal(0, ask(2, "lojtnant")), "pass_limit");
    assert_eq!(game.act(1, give("captain")).hand(0), "captain teniente");
    assert_eq!(game.end_turn().act(2, give("lojtnant")).hand(1), "lojtnant");
}

#[test]
fn asking_waits_for_the_givers_consent() {
    let mut game = Game::against(3, &["", ""]).holding(1, "captain teniente").holding(2, "lojtnant");
    assert_eq!(game.act(0, ask(1, "captain")).to_act(), [1]);
    assert_eq!(game.refusal(0, json!({"type": "end_turn"})), "not_your_turn");
    assert_eq!(game.refusal(1, give("teniente")), "wrong_phase");
    assert_eq!(game.act(1, json!({"type": "decline"})).to_act(), [0]);
    assert_eq!(game.refusal(0, ask(1, "teniente")), "already_declined");
    assert_eq!(game.act(0, ask(2, "lojtnant")).act(2, give("lojtnant")).hand(0), "lojtnant");
}

#[test]
fn a_rolled_cannon_keeps_its_state_and_tokens() {
    let mut game = Game::against(2, &["", ""]).armed(0, "18 24rdb").armed(1, "18 36");
    game.act(0, roll(1, 1));
    assert_eq!([game.battery(0), game.battery(1)], ["18", "18 24rdb 36"]);
}

#[test]
fn a_cannon_rolls_once_a_turn_unfired_and_only_to_replace_a_lost_one() {
    let mut game = Game::against(2, &["bulwark", ""]).holding(0, "round-shot").armed(1, "18");
    game.act(0, fire(1, "round", 0));
    assert_eq!(game.refusal(0, roll(0, 1)), "no_room");
    assert_eq!(game.refusal(0, roll(1, 1)), "already_fired");
    assert_eq!(game.act(0, roll(2, 1)).refusal(0, roll(0, 1)), "roll_limit");
}

#[test]
fn the_last_cannon_cannot_be_rolled_away() {
    assert_eq!(Game::against(2, &["", ""]).armed(0, "36").armed(1, "").refusal(0, roll(0, 1)), "last_cannon");
}

#[test]
fn a_bow_chaser_helps_the_left_neighbour_and_a_stern_chaser_the_right() {
    let hand = "bow-chaser stern-chaser round-shot";
    let mut game = Game::against(4, &["bulwark"; 2]).holding(1, hand).holding(2, hand).holding(3, hand);
    for (seat, end) in [(1, "bow"), (2, "bow"), (2, "stern"), (3, "stern")] {
        assert_eq!(game.refusal(seat, chase(end, 0, 0)), "wrong_neighbour");
    }
    game.act(3, chase("bow", 0, 0)).act(1, chase("stern", 0, 1));
    assert_eq!((game.to_act(), game.end_turn().sizes()), (vec![0], vec![2, 2]));
}

#[test]
fn a_chaser_needs_a_ready_cannon_and_ammunition_and_leaves_it_reloading() {
    let game = Game::against(2, &["bulwark", ""]).holding(1, "bow-chaser").armed(1, "18 24r");
    assert_eq!(game.refusal(1, chase("bow", 0, 0)), "not_in_hand");
    let mut game = game.holding(1, "round-shot");
    assert_eq!(game.refusal(1, chase("bow", 1, 0)), "cannon_reloading");
    game.act(1, chase("bow", 0, 0)).end_turn();
    assert_eq!((&*game.battery(1), &*game.hand(1)), ("18r 24r", ""));
    assert_eq!(game.end_turn().battery(1), "18 24");
}

#[test]
fn a_chaser_is_not_played_in_your_own_attack() {
    let game = Game::solo("bow-chaser round-shot", &["bulwark", ""]);
    assert_eq!(game.refusal(0, chase("bow", 0, 0)), "wrong_phase");
    assert_eq!(game.refusal(0, play_on("bow-chaser", 0)), "wrong_card");
}

#[test]
fn the_surgeon_returns_another_players_used_officer_or_tactic() {
    for used in ["captain", "take-cover"] {
        let mut game = Game::against(2, &["", ""]).holding(0, used).armed(0, "18b").holding(1, "surgeon");
        game.state.player_deck.cards.clear();
        game.act(0, play_on(used, 0)).act(1, recover(used));
        assert_eq!(
            [game.hand(0), game.hand(1), game.slugs(&game.state.player_deck.discard)],
            [used, "", "surgeon"]
        );
    }
}

#[test]
fn the_surgeon_returns_no_marine_no_ammunition_and_nothing_of_his_own_player() {
    let hand = "marine-private round-shot take-cover surgeon";
    let mut game = Game::against(2, &["bulwark", ""]).holding(0, hand).holding(1, "surgeon");
    game.act(0, play("marine-private")).act(0, fire(0, "round", 0)).act(0, play_on("take-cover", 0));
    for (seat, used) in [(1, "marine-private"), (1, "round-shot"), (1, "captain"), (0, "take-cover")] {
        assert_eq!(game.refusal(seat, recover(used)), "nothing_to_recover");
    }
}

#[test]
fn a_bot_asks_for_a_chaser_that_saves_the_day_and_its_teammate_fires_it() {
    for bot in [Bot::Greedy, Bot::Search] {
        let game = Game::against(2, &["light-cannon", "bulwark bulwark"]).armed(0, "18rdd");
        let mut game = game.holding(1, "bow-chaser round-shot");
        while game.state.turn == 1 {
            let seat = game.to_act()[0];
            let chosen = bot.choose::<ClearTheDecks>(&game.setup, &game.state, Seat(seat), &mut game.chance);
            game.act(seat, json!(chosen.unwrap().written(&game.setup)));
        }
        assert_eq!((&*game.tops(), &*game.battery(0)), ("bow-hull bulwark", "18dd"), "{bot}");
    }
}
