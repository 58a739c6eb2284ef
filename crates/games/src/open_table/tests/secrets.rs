use std::collections::BTreeSet;

use super::conformance::full_definition;
use super::*;

fn handles_of(cards: &[Json]) -> BTreeSet<u64> {
    cards.iter().map(|card| card["handle"].as_u64().unwrap()).collect()
}

#[test]
fn looking_is_logged_for_all_without_names_and_only_the_looker_sees_the_new_order() {
    let mut game = Game::unshuffled(2);
    let main = game.place(0, "main");
    game.play(0, json!({"type": "look", "pile": main, "count": 3}));
    assert_eq!(game.log(1), "Ann looks at the top 3 cards of their main pile.");
    assert_eq!(game.view(None)["places"][usize::from(main)]["looking"], json!([0]));

    game.put(0, &["a2", "a0", "a1"], main);
    assert_eq!(game.log(1), "Ann puts 3 cards on top of their main pile.");
    assert_eq!(game.names(0, main), ["a2", "a0", "a1"]);
    assert!(game.cards(1).is_empty());

    game.play(0, json!({"type": "stop_looking", "place": main}));
    assert!(game.cards(0).is_empty());
    game.play(0, draw(1));
    assert_eq!([game.log(0), game.log(1)], ["Ann draws a2.", "Ann draws a card."]);
}

#[test]
fn nobody_gets_at_anothers_hidden_cards() {
    let mut game = Game::unshuffled(2);
    let [main, hand, table] = ["main", "hand", "table"].map(|name| game.place(0, name));
    let own_hand = game.place(1, "hand");
    game.play(0, draw(2));
    game.play(0, json!({"type": "move", "cards": game.handles(0, &["a0"]), "to": table, "face_down": true}));
    let face_down = game.handles(1, &["?"]);
    for action in [
        json!({"type": "draw", "from": main}),
        json!({"type": "look", "pile": main, "count": 1}),
        json!({"type": "search", "pile": main}),
        json!({"type": "shuffle", "place": main}),
        json!({"type": "reveal_from", "from": hand}),
        json!({"type": "move_from", "from": hand, "to": own_hand}),
        json!({"type": "peek", "cards": face_down}),
        json!({"type": "flip", "cards": face_down, "face_down": false}),
        json!({"type": "move", "cards": face_down, "to": own_hand}),
        json!({"type": "hand_over", "cards": face_down, "to": 1}),
    ] {
        game.refuse(1, action, "not_yours");
    }
    game.refuse(1, json!({"type": "reveal", "cards": face_down}), "not_seen");
    // A right guess is refused just as a wrong one is.
    game.refuse(
        1,
        json!({"type": "move", "cards": game.handles(0, &["a1"]), "to": own_hand}),
        "unknown_card",
    );
    game.refuse(1, json!({"type": "create_token", "card": "tide.a1"}), "unknown_card");
}

#[test]
fn a_card_revealed_to_one_seat_is_named_to_that_seat_alone() {
    let mut game = Game::unshuffled(3);
    let hand = game.place(0, "hand");
    game.play(0, draw(3));
    game.play(0, json!({"type": "reveal", "cards": game.handles(0, &["a1"]), "to": 1}));
    assert_eq!(game.log(1), "Ann reveals a1 from their hand to Ben.");
    assert_eq!([game.log(2), game.log(None)], ["Ann reveals a card from their hand to Ben."; 2]);
    assert_eq!(game.names(1, hand), ["a1"]);
    assert!(game.cards(2).is_empty());
}

#[test]
fn a_revealed_hand_does_not_tell_which_card_is_then_played_face_down() {
    let mut game = Game::unshuffled(2);
    let [hand, table] = ["hand", "table"].map(|name| game.place(0, name));
    game.play(0, draw(3));
    game.play(0, json!({"type": "reveal_from", "from": hand}));
    let shown = game.cards(1);
    assert_eq!(sorted(game.names(1, hand)), ["a0", "a1", "a2"]);

    game.play(0, json!({"type": "move", "cards": game.handles(0, &["a1"]), "to": table, "face_down": true}));
    assert_eq!(game.log(1), "Ann plays a card face down from their hand.");
    assert_eq!(Vec::from_iter(game.cards(1).iter().map(name)), ["?"]);
    assert!(handles_of(&shown).is_disjoint(&handles_of(&game.cards(0))));
}

#[test]
fn no_handle_follows_a_card_through_a_shuffle() {
    let mut game = Game::unshuffled(2);
    let [main, table] = ["main", "table"].map(|name| game.place(0, name));
    game.lay_out(0, 10);
    let before = handles_of(&game.cards(1));
    game.play(0, json!({"type": "move", "cards": before, "to": main}));
    game.play(0, json!({"type": "reveal_from", "from": main}));
    let revealed = handles_of(&game.cards(1));
    game.play(0, json!({"type": "shuffle", "place": main}));
    assert!(game.cards(0).is_empty() && game.cards(1).is_empty());

    game.play(0, json!({"type": "move_from", "from": main, "count": 10, "to": table, "face_down": true}));
    assert_eq!(game.names(0, table), ["?"; 10], "not even their owner has seen them");
    let after = handles_of(&game.cards(1));
    assert!(after.is_disjoint(&before) && after.is_disjoint(&revealed));

    game.play(0, json!({"type": "peek", "cards": [after.first()]}));
    assert_eq!(game.log(1), "Ann looks at a face-down card.");
    assert_eq!(game.names(0, table).iter().filter(|name| *name != "?").count(), 1);
    assert_eq!(game.names(1, table), ["?"; 10]);
}

/// The conformance suite compares views and refusals between worlds. This does the same for the log.
#[test]
fn a_seat_is_told_of_a_card_only_if_it_sees_the_card_before_or_after_the_move() {
    let mut game = Game::new(3, full_definition());
    let seen = |game: &Game, viewer| BTreeSet::from_iter(game.cards(viewer).iter().map(name));
    let viewers = [Some(0), Some(1), Some(2), None];
    let mut ever_seen = viewers.map(|viewer| seen(&game, viewer));
    let mut told_of = 0;
    for _ in 0..400 {
        let seat = game.chance.below(3) as u8;
        let mut offered = Vec::from_iter(choices::sample(&game.setup, &game.state, Seat(seat)));
        offered.retain(|action| !matches!(action, Action::ProposeResult { .. }));
        let before = viewers.map(|viewer| seen(&game, viewer));
        let action = json!(offered[game.chance.below(offered.len() as u32) as usize]);
        game.play(seat, action.clone());
        for ((viewer, before), ever_seen) in viewers.into_iter().zip(before).zip(&mut ever_seen) {
            let after = seen(&game, viewer);
            let told = game.events.iter().filter(|(audience, _)| audience.includes(viewer.map(Seat)));
            for part in
                json!(Vec::from_iter(told.map(|(_, event)| event))).to_string().split("\"tide.").skip(1)
            {
                let card = part.split('"').next().unwrap();
                assert!(before.contains(card) || after.contains(card), "{action} tells {viewer:?} of {card}");
                told_of += 1;
            }
            ever_seen.extend(after);
            let own = viewer.map(|seat| char::from(b'a' + seat));
            for known in OpenTable::known_cards(&game.setup, &game.state, viewer.map(Seat)).unwrap() {
                let slug = known.slug();
                assert!(
                    ever_seen.contains(slug) || slug == "gold" || slug.chars().next() == own,
                    "{viewer:?} knows {slug}"
                );
            }
        }
    }
    assert!(told_of > 200, "{told_of}");
}
