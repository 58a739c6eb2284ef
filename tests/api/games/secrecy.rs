//! No route tells a caller what that caller may not know.

use serde_json::json;

use super::*;
use crate::harness::Server;

const READS: [&str; 5] = ["", "/actions", "/log?limit=500", "/replay", "/events?after=0"];

/// All that a user can read about a finished game, refusals included.
fn everything(user: &Client, game: &str) -> String {
    let as_either_seat = READS.iter().flat_map(|read| {
        let joint = if read.contains('?') { '&' } else { '?' };
        ["", "seat=0", "seat=1"].map(|seat| format!("{game}{read}{joint}{seat}"))
    });
    as_either_seat.chain(["/games".to_owned()]).map(|path| user.get(&path).text()).collect()
}

fn cards_of(server: &Server, deck: &str) -> Vec<String> {
    let deck = server.get(&format!("/decks/{deck}")).expect(200);
    deck["cards"].as_array().unwrap().iter().map(|entry| entry["card"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_opponent_and_a_spectator_learn_nothing_of_a_deck_or_a_hand() {
    let server = Server::start();
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| server.user(name));
    let deck = copy_of(&alice, WOLF_PACK, "Operation Nightjar");
    let game =
        open(&alice, &with(ensign(json!([{"deck": deck}, {"open": true}])), json!({"visibility": "public"})));
    let mut told_bob = bob.get(&game).text() + &bob.get("/games?open=true").text();
    told_bob += &join(&bob, &game, IRON_WALL).text();
    for _ in 0..4 {
        let mover = by_turn(&game, [&alice, &bob])[0];
        just(mover, &game, "end_phase");
        told_bob += &(bob.get(&game).text() + &bob.get(&format!("{game}/actions")).text());
    }
    act(&carol, &game, 6, &json!({"type": "resign"})).problem(403, "not_your_seat");
    let watched = server.get(&game).expect(200);
    assert_eq!((&watched["seat"], &watched["view"]["players"][0]["hand"]), (&Value::Null, &Value::Null));
    assert!(watched["view"]["players"][0]["hand_size"].as_u64().unwrap() > 0);
    told_bob += &just(&bob, &game, "resign").to_string();
    told_bob += &everything(&bob, &game);
    told_bob += &bob.post(&format!("{game}/rematch"), &json!({})).text();
    told_bob += &bob.get(&format!("/decks/{deck}/record")).text();

    let own = cards_of(&server, IRON_WALL);
    let mut secrets = vec![deck, "Nightjar".to_owned()];
    for card in cards_of(&server, WOLF_PACK).into_iter().filter(|card| !own.contains(card)) {
        secrets.push(server.get(&format!("/cards/{card}")).expect(200)["name"].as_str().unwrap().to_owned());
        secrets.push(card);
    }
    let found =
        |text: &str| secrets.iter().filter(|secret| text.contains(*secret)).cloned().collect::<Vec<_>>();
    assert!(found(&everything(&alice, &game)).len() >= 4, "the search must be able to find a secret");
    for told in [told_bob, everything(&carol, &game), everything(&server, &game)] {
        assert_eq!(found(&told), [""; 0]);
    }
    let replay = bob.get(&format!("{game}/replay")).items();
    assert!(replay.iter().all(|frame| frame["action"].is_null() == (frame["actor"] != 1)));
}

#[test]
fn a_private_game_does_not_exist_for_others() {
    let server = Server::start();
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| server.user(name));
    let game = open(&alice, &challenge());
    server.get(&game).problem(404, "not_found");
    let mut onlooker = frames(&carol, &format!("{game}/events"));
    assert_eq!(onlooker.next().unwrap()["status"], "waiting");
    join(&bob, &game, WOLF_PACK).expect(200);
    assert_eq!(onlooker.next(), None, "the stream ends once no seat is on offer");
    just(&bob, &game, "resign");

    for read in READS {
        carol.get(&format!("{game}{read}")).problem(404, "not_found");
    }
    for write in ["decline", "cancel", "rematch"] {
        carol.post(&format!("{game}/{write}"), &json!({})).problem(404, "not_found");
    }
    act(&carol, &game, 3, &json!({"type": "resign"})).problem(404, "not_found");

    let unlisted = open(&alice, &with(practice(), json!({"visibility": "unlisted", "seed": 5})));
    assert_eq!(alice.get(&unlisted).expect(200)["seed"], 5);
    assert_eq!(carol.get(&unlisted).expect(200)["seed"], Value::Null);
    assert!(carol.get("/games").items().is_empty());
}
