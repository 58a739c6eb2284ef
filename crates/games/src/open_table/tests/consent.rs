use super::conformance::full_definition;
use super::*;

/// All that a move can change, as each viewer sees it.
fn positions(game: &Game) -> Json {
    let viewers = (0..game.setup.seats.len() as u8).map(Some).chain([None]);
    viewers
        .map(|viewer| game.view(viewer))
        .map(|view| json!([view["places"], view["players"], view["turn"]]))
        .collect()
}

#[test]
fn undoing_any_run_of_moves_brings_back_each_position() {
    let mut undone = 0;
    let mut game = Game::new(2, full_definition());
    for _ in 0..40 {
        let seat = game.chance.below(2) as u8;
        let mut earlier = Vec::new();
        while earlier.len() < 5 {
            let mut offered = Vec::from_iter(choices::sample(&game.setup, &game.state, Seat(seat)));
            offered.retain(|action| !matches!(action, Action::Undo {} | Action::ProposeResult { .. }));
            let action = json!(offered[game.chance.below(offered.len() as u32) as usize]);
            let before = positions(&game);
            game.play(seat, action);
            if game.view(seat)["undo"]["versions_ago"] == 0 {
                earlier.push(before);
            }
        }
        for before in earlier.into_iter().rev().take(game.chance.below(6) as usize) {
            game.play(seat, just("undo"));
            game.try_play(1 - seat, &just("accept")).ok();
            assert_eq!(positions(&game), before);
            undone += 1;
        }
    }
    assert!(undone > 50, "{undone}");
}

#[test]
fn an_undo_needs_everyones_consent_once_something_hidden_was_seen() {
    let mut game = Game::unshuffled(3);
    let hand = game.place(0, "hand");
    game.play(0, draw(1));
    game.play(0, just("undo"));
    game.refuse(0, just("accept"), "nothing_pending");
    game.play(1, just("accept"));
    game.play(2, just("decline"));
    assert_eq!(game.count(hand), 1);

    game.play(0, just("undo"));
    assert_eq!(json!(OpenTable::to_act(&game.setup, &game.state)), json!([0, 1, 2]));
    game.play(1, just("accept"));
    game.play(2, just("accept"));
    assert_eq!(game.log(None), "Cy agrees. Ann takes back a move.");
    assert_eq!(game.count(hand), 0);
    game.refuse(0, just("undo"), "nothing_to_undo");
}

#[test]
fn a_harmless_move_is_undone_at_once_unless_the_player_has_seen_something_since() {
    let mut game = Game::unshuffled(2);
    game.lay_out(0, 1);
    game.play(1, draw(1));
    let rotate = json!({"type": "rotate", "cards": game.handles(0, &["a0"]), "degrees": 90});
    let needs_consent = |game: &Game| game.view(0)["undo"]["needs_consent"].clone();
    game.play(0, rotate.clone());
    game.play(1, draw(1));
    game.play(0, just("undo"));
    assert_eq!(game.card(0, "a0")["degrees"], Json::Null);

    game.play(0, rotate.clone());
    game.put(1, &["b0"], game.place(1, "table"));
    assert_eq!(needs_consent(&game), true);
    game.play(0, rotate);
    assert_eq!(needs_consent(&game), false);
    game.play(1, json!({"type": "roll", "sides": 6}));
    assert_eq!(needs_consent(&game), true);

    game.play(0, json!({"type": "shuffle", "place": game.place(0, "main")}));
    assert_eq!(needs_consent(&game), true);
}

#[test]
fn a_move_that_another_has_built_on_cannot_be_undone() {
    let mut game = Game::unshuffled(2);
    game.lay_out(0, 1);
    game.play(0, just("undo"));
    game.put(1, &["a0"], game.place(1, "hand"));
    assert!(game.log(0).ends_with("The proposal lapses, since the game has changed."));
    game.refuse(1, just("accept"), "nothing_pending");
    game.refuse(0, just("undo"), "nothing_to_undo");
}

#[test]
fn the_others_play_on_after_a_seat_leaves_and_agree_without_it() {
    let mut game = Game::unshuffled(3);
    let leave = |game: &Game, seat| {
        OpenTable::forfeit(&game.setup, &game.state, Seats::only(Seat(seat)), &mut Events::ignored()).unwrap()
    };
    let outcome =
        |state: &State| state.ending.map(|ending| json!([ending.outcome().winners, ending.outcome().reason]));
    game.state = leave(&game, 0);
    assert_eq!(outcome(&game.state), None);
    assert_eq!(outcome(&leave(&game, 2)), Some(json!([[1], "resigned"])));
    game.refuse(0, draw(1), "seat_has_left");
    game.play(0, json!({"type": "chat", "message": "Good luck"}));

    let turns = [(); 3].map(|()| {
        game.play(1, just("pass_turn"));
        game.state.turn.seat.0
    });
    assert_eq!(turns, [2, 1, 2]);
    game.refuse(1, json!({"type": "propose_result", "winners": [0]}), "seat_has_left");
    game.play(1, json!({"type": "propose_result", "winners": [2, 1]}));
    game.refuse(2, just("propose_restart"), "proposal_pending");
    game.play(2, just("accept"));
    assert_eq!(outcome(&game.state), Some(json!([[1, 2], "agreed"])));
}
