//! Playing a finished game again.

use serde_json::json;

use super::*;
use crate::harness::Server;

#[test]
fn a_rematch_brings_the_same_users_back_to_one_table() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    let deck = copy_of(&alice, IRON_WALL, "Mine");
    let first = open(&alice, &ensign(json!([{"deck": deck}, {"open": true}])));
    join(&bob, &first, WOLF_PACK).expect(200);
    press(&bob, &first, "rematch").problem(409, "game_not_finished");
    assert_eq!(just(&bob, &first, "resign")["rematch"], Value::Null);

    alice.patch(&format!("/decks/{deck}"), &json!({"name": "Tuned"})).expect(200);
    let offered = press(&bob, &first, "rematch").expect(201);
    assert_eq!((&offered["status"], &offered["seats"][0]["invite"]), (&json!("waiting"), &json!("alice")));
    assert_eq!(press(&bob, &first, "rematch").expect(200), offered);
    assert_eq!(alice.get(&first).expect(200)["rematch"], offered["id"]);
    let taken = press(&alice, &first, "rematch").expect(201);
    assert_eq!((id(&taken), &taken["status"]), (id(&offered), &json!("active")));
    assert_eq!(taken["seats"][0]["deck"], json!({"id": deck, "revision": 2, "name": "Tuned"}));
    assert_eq!(id(&press(&bob, &first, "rematch").expect(200)), id(&offered));

    let second = format!("/games/{}", id(&taken));
    just(&alice, &second, "resign");
    let both = race(&[alice, bob], |user| press(user, &second, "rematch"));
    assert_eq!(id(&both[0].expect(201)), id(&both[1].expect(201)));
}

#[test]
fn a_deck_that_is_gone_or_illegal_is_no_dead_end() {
    let server = Server::start();
    let alice = server.user("alice");
    let [own, lent, spoilt] = ["Own", "Lent", "Spoilt"].map(|name| copy_of(&alice, IRON_WALL, name));
    let others = [json!({"bot": "random", "deck": lent}), json!({"deck": spoilt})];
    let games = others.map(|other| open(&alice, &ensign(json!([{"deck": own}, other]))));
    for deck in [&own, &lent] {
        alice.delete(&format!("/decks/{deck}")).expect(204);
    }
    alice.patch(&format!("/decks/{spoilt}"), &json!({"cards": []})).expect(200);

    for game in games {
        act(&alice, &game, 1, &json!({"type": "resign"})).expect(200);
        let refusal = press(&alice, &game, "rematch").problem(404, "not_found");
        assert!(refusal["detail"].as_str().unwrap().contains("`deck`"), "{refusal}");
        let next = alice.post(&format!("{game}/rematch"), &json!({"deck": WOLF_PACK})).expect(201);
        assert_eq!(next["status"], "active");
    }
}
