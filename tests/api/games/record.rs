//! A deck's wins and losses.

use serde_json::json;

use super::*;
use crate::harness::Server;

fn score(wins: u8, losses: u8) -> Value {
    json!({"games": wins + losses, "wins": wins, "losses": losses, "draws": 0})
}

fn by_opponent(people: Value, bots: Value) -> Value {
    with(people, json!({"against_bots": bots}))
}

#[test]
fn a_record_keeps_the_owner_s_games_others_games_and_bot_games_apart() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    let deck = copy_of(&alice, IRON_WALL, "Mine");
    let facing = |other| ensign(json!([{"deck": deck}, other]));
    let resign = |user: &Client, game: &str| act(user, game, 1, &json!({"type": "resign"})).expect(200);
    let game = open(&alice, &facing(json!({"open": true})));
    join(&bob, &game, WOLF_PACK).expect(200);
    resign(&bob, &game);

    alice.patch(&format!("/decks/{deck}"), &json!({"visibility": "public"})).expect(200);
    let mirror = open(&alice, &facing(json!({"open": true})));
    join(&bob, &mirror, &deck).expect(200);
    resign(&alice, &mirror);
    for user in [&alice, &bob, &bob] {
        resign(user, &open(user, &facing(json!({"bot": "random"}))));
    }
    // A practice game counts nowhere.
    resign(&alice, &open(&alice, &facing(json!({"deck": deck}))));

    let none = by_opponent(score(0, 0), score(0, 0));
    let by_others = by_opponent(score(1, 0), score(0, 2));
    let private = with(by_opponent(score(1, 0), score(0, 0)), json!({"revision": 1, "by_others": none}));
    let public = with(by_opponent(score(0, 1), score(0, 1)), json!({"revision": 2, "by_others": by_others}));
    let rest = json!({"by_others": by_others, "revisions": [public, private]});
    let record = format!("/decks/{deck}/record");
    assert_eq!(alice.get(&record).expect(200), with(by_opponent(score(1, 1), score(0, 1)), rest));
    assert_eq!(bob.get(&record).expect(200)["revisions"], json!([public]));
}
