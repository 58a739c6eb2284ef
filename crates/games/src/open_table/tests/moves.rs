use super::conformance::full_definition;
use super::*;

#[test]
fn with_no_definition_each_zone_is_a_hidden_pile_and_the_first_is_shuffled() {
    let mut game = Game::new(2, json!({}));
    let places = ["main", "leader", "discard", "hand", "table"].map(|name| game.count(game.place(1, name)));
    assert_eq!(places, [10, 1, 0, 0, 0]);
    assert!([Some(0), Some(1), None].iter().all(|viewer| game.cards(*viewer).is_empty()));

    game.play(1, draw(99));
    let hand = game.names(1, game.place(1, "hand"));
    assert_ne!(hand, sorted(hand.clone()));
    assert_eq!(sorted(hand), Vec::from_iter((0..10).map(|number| format!("b{number}"))));
    game.refuse(1, draw(1), "empty_pile");
}

#[test]
fn a_definition_deals_hands_and_adds_piles_counters_and_phases() {
    let mut game = Game::new(2, full_definition());
    assert_eq!(game.names(None, game.place(1, "leader")), ["b-leader"]);
    assert_eq!(["hand", "main", "exile"].map(|name| game.count(game.place(0, name))), [3, 7, 0]);
    assert_eq!(game.view(None)["players"][1]["counters"], json!([{"name": "Life", "value": 20}]));
    assert_eq!(game.count(game.place(None, "market")), 0);

    game.play(0, json!({"type": "set_phase", "phase": 1}));
    game.refuse(0, json!({"type": "set_phase", "phase": 2}), "unknown_phase");
    game.play(0, just("pass_turn"));
    assert_eq!(game.view(None)["turn"], json!({"number": 2, "seat": 1, "phase": 0}));
    assert_eq!(game.log(None), "Ann passes the turn. Turn 2: Ben.");

    game.play(0, just("mulligan"));
    assert_eq!(game.log(1), "Ann takes a mulligan, and shuffles 3 cards back. Ann draws 3 cards.");
    game.play(0, json!({"type": "mulligan", "count": 2}));
    assert_eq!(["hand", "main"].map(|name| game.count(game.place(0, name))), [2, 8]);
}

#[test]
fn a_shared_zone_pools_every_deck_and_all_draw_from_it() {
    let mut game = Game::new(2, json!({"piles": [{"name": "main", "shared": true, "shuffled": false}]}));
    game.play(1, draw(2));
    assert_eq!(game.names(1, game.place(1, "hand")), ["a0", "a1"]);
    assert_eq!(game.count(game.place(None, "main")), 18);
}

#[test]
fn cards_go_to_the_top_the_bottom_or_a_place_in_the_order_given() {
    let mut game = Game::unshuffled(1);
    let main = game.place(0, "main");
    game.play(0, draw(6));
    for (cards, position, said) in [
        (&["a1", "a0"][..], json!(null), "a0 and a1 from their hand on top"),
        (&["a3", "a2"], json!(-1), "a2 and a3 from their hand on the bottom"),
        (&["a4"], json!(1), "a4 from their hand a card down from the top"),
        (&["a5"], json!(-2), "a5 from their hand a card up from the bottom"),
    ] {
        game.play(
            0,
            json!({"type": "move", "cards": game.handles(0, cards), "to": main, "position": position}),
        );
        assert_eq!(game.log(0), format!("Ann puts {said} of their main pile."));
    }
    game.play(0, json!({"type": "search", "pile": main}));
    assert_eq!(game.names(0, main), ["a1", "a4", "a0", "a6", "a7", "a8", "a9", "a3", "a5", "a2"]);

    let discard = game.place(0, "discard");
    game.play(0, json!({"type": "move_from", "from": main, "count": 2, "bottom": true, "to": discard}));
    assert_eq!(game.names(None, discard), ["a5", "a2"]);
}

#[test]
fn a_card_on_the_table_keeps_its_marks_until_it_leaves() {
    let mut game = Game::new(2, full_definition());
    game.put(0, &["a-leader"], game.place(0, "table"));
    let cards = game.handles(0, &["a-leader"]);
    game.play(0, json!({"type": "rotate", "cards": cards, "degrees": 90}));
    game.play(0, json!({"type": "turn_over", "cards": cards, "back": true}));
    game.play(1, json!({"type": "change_card_counter", "cards": cards, "name": "Wound", "amount": 3}));
    game.play(0, json!({"type": "change_card_counter", "cards": cards, "name": "wound ", "amount": -1}));
    game.play(0, json!({"type": "hand_over", "cards": cards, "to": 1}));
    assert_eq!(game.log(None), "Ann hands a-leader over to Ben.");
    let card = &game.view(None)["places"][usize::from(game.place(1, "table"))]["cards"][0];
    let marks = ["degrees", "back", "counters", "owner"].map(|field| &card[field]);
    assert_eq!(json!(marks), json!([90, true, [{"name": "Wound", "value": 2}], 0]));

    game.put(1, &["a-leader"], game.place(0, "discard"));
    game.put(0, &["a-leader"], game.place(0, "table"));
    let fields = game.card(1, "a-leader");
    assert_eq!(Vec::from_iter(fields.as_object().unwrap().keys()), ["at", "card", "handle", "owner"]);
}

#[test]
fn attachments_are_one_deep_and_end_when_either_card_goes() {
    let mut game = Game::unshuffled(1);
    game.lay_out(0, 4);
    let attach = |game: &Game, card, to| json!({"type": "attach", "cards": game.handles(0, &[card]), "to": game.card(0, to)["handle"]});
    let hosts = |game: &Game| ["a0", "a1", "a3"].map(|card| game.card(0, card)["attached_to"].clone());
    game.play(0, attach(&game, "a0", "a1"));
    game.refuse(0, attach(&game, "a1", "a0"), "circular_attachment");
    game.play(0, attach(&game, "a1", "a2"));
    game.play(0, attach(&game, "a3", "a0"));
    let host = game.card(0, "a2")["handle"].clone();
    assert_eq!(hosts(&game), [host.clone(), host.clone(), host.clone()]);

    game.put(0, &["a0"], game.place(0, "table"));
    assert_eq!(hosts(&game), [Json::Null, host.clone(), host]);
    game.put(0, &["a2"], game.place(0, "hand"));
    assert_eq!(hosts(&game), [Json::Null, Json::Null, Json::Null]);
}

#[test]
fn tokens_take_free_spots_and_are_gone_once_they_leave_the_table() {
    let mut game = Game::unshuffled(2);
    game.play(0, json!({"type": "create_token", "name": "Crab", "count": 3}));
    assert_eq!(game.log(1), "Ann makes tokens: 3 × Crab.");
    game.play(0, json!({"type": "create_token", "card": "tide.gold"}));
    let mut spots = Vec::from_iter(game.cards(None).iter().map(|card| card["at"].to_string()));
    spots.sort();
    spots.dedup();
    assert_eq!(spots.len(), 4);

    game.refuse(
        0,
        json!({"type": "flip", "cards": game.handles(0, &["gold"]), "face_down": true}),
        "is_token",
    );
    game.put(0, &["gold"], game.place(0, "discard"));
    assert_eq!(game.log(1), "Ann removes a token: Gold.");
    assert_eq!(["table", "discard"].map(|name| game.count(game.place(0, name))), [3, 0]);
}

#[test]
fn dice_show_every_face_and_no_other() {
    let mut game = Game::unshuffled(1);
    game.play(0, json!({"type": "roll", "sides": 4, "count": 50}));
    let Event::Rolled { results, .. } = &game.events[0].1 else { panic!("{:?}", game.events) };
    assert_eq!(std::collections::BTreeSet::from_iter(results.clone()), [1, 2, 3, 4].into());
    game.play(0, json!({"type": "toss_coin", "count": 50}));
    assert!(game.log(None).contains("heads") && game.log(None).contains("tails"));
}

#[test]
fn each_limit_is_refused_just_past_it() {
    let mut game = Game::unshuffled(2);
    for _ in 0..10 {
        game.play(0, json!({"type": "create_token", "name": "Crab", "count": 50}));
    }
    game.refuse(1, json!({"type": "create_token", "name": "Eel"}), "table_crowded");
    game.put(0, &["Crab"], game.place(1, "table"));

    let cards = game.handles(0, &["Crab"]);
    let count = |name: &str, amount| json!({"type": "change_card_counter", "cards": cards, "name": name, "amount": amount});
    (0..8).for_each(|number| game.play(0, count(&number.to_string(), 1_000_000)));
    game.refuse(0, count("8", 1), "too_many_counters");
    game.refuse(0, count("0", 1), "out_of_range");

    let chat = |message: String| json!({"type": "chat", "message": message});
    game.play(0, chat("é".repeat(500)));
    game.refuse(0, chat("é".repeat(501)), "invalid_text");
    game.refuse(0, chat("Hello\nBen resigns.".into()), "invalid_text");

    game.state[Seat(0)].moves_made = 8999;
    game.play(0, draw(1));
    game.refuse(0, draw(1), "too_many_moves");
    game.play(1, json!({"type": "propose_result", "winners": [1]}));
    game.play(0, just("accept"));
}

#[test]
fn an_undo_cannot_crowd_the_table() {
    let mut game = Game::unshuffled(2);
    game.play(0, json!({"type": "create_token", "name": "Crab"}));
    game.put(0, &["Crab"], game.place(0, "discard"));
    for _ in 0..10 {
        game.play(1, json!({"type": "create_token", "name": "Eel", "count": 50}));
    }
    game.refuse(0, just("undo"), "table_crowded");
}

#[test]
fn a_move_is_stale_only_if_what_it_touches_has_changed() {
    let mut game = Game::unshuffled(2);
    game.lay_out(0, 2);
    let rotate =
        |game: &Game, card| json!({"type": "rotate", "cards": game.handles(0, &[card]), "degrees": 90});
    let count = |game: &Game, card| json!({"type": "change_card_counter", "cards": game.handles(0, &[card]), "name": "Wound", "amount": 1});
    game.play(1, draw(1));
    game.play(1, rotate(&game, "a0"));
    game.play(1, count(&game, "a1"));
    assert!(game.is_fresh(0, draw(1), 3));
    assert!(game.is_fresh(0, rotate(&game, "a1"), 3));
    assert!(game.is_fresh(0, count(&game, "a0"), 3));
    assert!(game.is_fresh(0, just("pass_turn"), 3));
    assert!(!game.is_fresh(1, draw(1), 3) && game.is_fresh(1, draw(1), 2));
    assert!(!game.is_fresh(0, rotate(&game, "a0"), 2) && game.is_fresh(0, rotate(&game, "a0"), 1));

    let late = count(&game, "a1");
    game.put(1, &["a1"], game.place(0, "discard"));
    game.play(1, just("pass_turn"));
    assert!(!game.is_fresh(0, late, 2));
    assert!(!game.is_fresh(0, just("pass_turn"), 1));
    assert!(!game.is_fresh(0, json!({"type": "toss_coin"}), 7), "that was before the game began");
}
