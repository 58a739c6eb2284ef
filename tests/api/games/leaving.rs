//! What becomes of games when a user deletes the account.

use serde_json::json;

use super::*;
use crate::harness::{PASSWORD, Server};

#[test]
fn a_user_who_leaves_resigns_and_the_opponent_s_games_stay_whole() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let own_deck = ensign(json!([{"deck": copy_of(&alice, IRON_WALL, "Mine")}, {"open": true}]));
    let [finished, running] = [(); 2].map(|()| open(&alice, &own_deck));
    for game in [&finished, &running] {
        join(&bob, game, WOLF_PACK).expect(200);
    }
    just(&bob, &finished, "resign");
    let replay = bob.get(&format!("{finished}/replay")).items();
    let inviting = |guest| ensign(json!([{"deck": IRON_WALL}, {"invite": guest}]));
    let hers = open(&alice, &inviting("bob"));
    let his = open(&bob, &inviting("alice"));
    let alone = open(&alice, &with(practice(), json!({"visibility": "public"})));
    let stream = frames(&bob, &format!("{running}/events?after=2"));

    alice.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
    let told: Vec<_> = stream.map(|mut frame| frame["result"].take()).collect();
    assert_eq!(told, [json!({"winners": [1], "reason": "resigned"})]);
    bob.get(&alone).problem(404, "not_found");
    let reason = |game: &String| bob.get(game).expect(200)["result"]["reason"].take();
    assert_eq!([reason(&hers), reason(&his)], ["cancelled", "declined"]);
    bob.post(&format!("{finished}/rematch"), &json!({})).problem(422, "unknown_user");
    let server = server.restart();
    assert_eq!(bob.at(&server).get(&format!("{finished}/replay")).items(), replay);
}
