//! Opening, finding, joining and leaving tables.

use serde_json::json;

use super::*;
use crate::harness::Server;

fn listed(user: &Client, query: &str) -> Vec<String> {
    all_pages(user, &format!("/games?{query}"), 2).iter().map(|game| format!("/games/{}", id(game))).collect()
}

#[test]
fn a_table_that_cannot_be_played_is_refused_with_the_field_at_fault() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let create = |fields| alice.post("/games", &with(challenge(), fields));
    let facing = |seat| create(json!({"seats": [{"deck": IRON_WALL}, seat]}));

    create(json!({"system": "chess"})).problem(422, "unknown_system");
    create(json!({"format": "space-fleet"})).problem(422, "unknown_format");
    create(json!({"options": {"width": 99}})).invalid("/options/width");
    create(json!({"options": {"colour": "red"}})).invalid("/options/colour");
    create(json!({"seed": 1})).invalid("/seed");
    create(json!({"turn_seconds": 0})).invalid("/turn_seconds");
    create(json!({"turn_seconds": 2_592_001})).invalid("/turn_seconds");
    for seats in [0, 1, 3, 9] {
        create(json!({"seats": vec![json!({"open": true}); seats]})).invalid("/seats");
    }
    facing(json!({})).invalid("/seats/1/deck");
    facing(json!({"open": true, "deck": IRON_WALL})).invalid("/seats/1/deck");
    facing(json!({"open": true, "bot": "random"})).invalid("/seats/1");
    facing(json!({"bot": "clever"})).invalid("/seats/1/bot");
    facing(json!({"invite": "alice"})).invalid("/seats/1/invite");
    facing(json!({"invite": "nobody"})).problem(422, "unknown_user");
    facing(json!({"bot": "random", "deck": copy_of(&bob, WOLF_PACK, "Not yours")})).problem(404, "not_found");
    alice
        .post("/games", &json!({"system": "air-land-sea", "seats": [{"deck": IRON_WALL}, {}]}))
        .invalid("/seats/0/deck");

    // Legal in its own format, but not in the game's.
    let illegal = facing(json!({"bot": "random", "deck": "captain-home-fleet"})).problem(422, "deck_illegal");
    assert_eq!(illegal["errors"][0]["pointer"], "/seats/1/deck");
    assert_eq!(
        (&illegal["verdict"]["format"], &illegal["verdict"]["legal"]),
        (&json!("ensign"), &json!(false))
    );
    server.post("/games", &challenge()).problem(401, "unauthenticated");
    assert!(listed(&alice, "mine=true").is_empty());

    let game = open(&alice, &challenge());
    join(&bob, &game, "captain-home-fleet").problem(422, "deck_illegal");
    press(&bob, &game, "join").invalid("/deck");
    assert_eq!(version(&alice.get(&game).expect(200)), 1);
    let shared = open(&alice, &with(challenge(), json!({"options": {"shared_deck": true}})));
    assert_eq!(press(&bob, &shared, "join").expect(200)["status"], "active");
}

#[test]
fn tables_are_found_joined_declined_and_cancelled() {
    let server = Server::start();
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| server.user(name));
    let invitation = ensign(json!([{"deck": IRON_WALL}, {"invite": "Bob"}]));
    let public = open(&alice, &with(challenge(), json!({"visibility": "public"})));
    let [private, accepted, declined] =
        [&challenge(), &invitation, &invitation].map(|table| open(&alice, table));

    assert_eq!(listed(&server, "open=true"), [&*public]);
    assert_eq!(listed(&bob, "invited=true"), [&*declined, &accepted]);
    assert_eq!(listed(&bob, ""), [&*declined, &accepted, &public]);
    assert_eq!(listed(&alice, ""), [&*declined, &accepted, &private, &public]);
    assert!(listed(&alice, "system=space-fleet").is_empty());
    server.get("/games?mine=true").problem(401, "unauthenticated");

    let waiting = carol.get(&private).expect(200);
    assert_eq!(
        (&waiting["status"], &waiting["seat"], &waiting["view"]),
        (&json!("waiting"), &Value::Null, &Value::Null)
    );
    act(&alice, &private, 1, &json!({"type": "end_phase"})).problem(422, "game_not_started");
    join(&alice, &private, IRON_WALL).problem(409, "already_seated");
    join(&carol, &accepted, WOLF_PACK).problem(404, "not_found");
    press(&carol, &accepted, "cancel").problem(404, "not_found");
    press(&bob, &accepted, "cancel").problem(403, "forbidden");

    let started = join(&bob, &accepted, WOLF_PACK).expect(200);
    assert_eq!((&started["status"], &started["seat"]), (&json!("active"), &json!(1)));
    press(&alice, &accepted, "cancel").problem(409, "game_started");
    press(&bob, &accepted, "decline").problem(409, "game_started");
    assert_eq!(
        press(&bob, &declined, "decline").expect(200)["result"],
        json!({"winners": [], "reason": "declined"})
    );
    assert_eq!(press(&alice, &public, "cancel").expect(200)["result"]["reason"], "cancelled");
    join(&carol, &public, WOLF_PACK).problem(409, "table_closed");
    assert!(listed(&server, "open=true").is_empty() && listed(&bob, "invited=true").is_empty());
    assert_eq!(listed(&bob, "mine=true&status=active"), [&*accepted]);

    let crew =
        open(&alice, &json!({"system": "clear-the-decks", "seats": [{"open": true}, {}, {"open": true}]}));
    assert_eq!(press(&bob, &crew, "join").expect(200)["seat"], 0);
    assert_eq!(press(&bob, &crew, "decline").expect(200)["seats"][0]["open"], true);
    assert_eq!(press(&carol, &crew, "join").expect(200)["seat"], 0);
    assert_eq!(press(&bob, &crew, "join").expect(200)["status"], "active");
    assert_eq!(just(&bob, &crew, "resign")["result"], json!({"winners": [], "reason": "resigned"}));

    for _ in 0..5 {
        let game = open(&alice, &challenge());
        let joins = race(&[bob.clone(), carol.clone()], |user| join(user, &game, WOLF_PACK));
        assert_eq!(sorted_statuses(&joins), [200, 409]);
        let winner = if joins[0].status == 200 { "bob" } else { "carol" };
        assert_eq!(alice.get(&game).expect(200)["seats"][1]["user"], winner);
    }
}

#[test]
fn finished_public_games_are_listed_apart_from_the_caller_s_private_ones() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    let public = with(practice(), json!({"visibility": "public"}));
    let [finished, _running, private] = [&public, &public, &practice()].map(|table| open(&alice, table));
    just(&alice, &finished, "resign");
    just(&alice, &private, "resign");
    for user in [&*server, &alice, &bob] {
        assert_eq!(listed(user, "status=finished&visibility=public"), [&*finished]);
    }
    assert_eq!(listed(&alice, "status=finished&mine=true&visibility=public"), [&*finished]);
    assert_eq!(listed(&alice, "status=finished"), [&*private, &finished]);
}

#[test]
fn an_unlisted_or_archived_format_can_be_played_and_a_private_one_keeps_its_rules_secret() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    let rule = json!({"kind": "forbid", "code": "hush_rule", "of": "name:leviathan", "message": "Hush."});
    let format = json!({"system": "naval", "name": "Hush", "extends": "ensign", "rules": [rule], "visibility": "unlisted"});
    alice.put("/formats/house", &format).expect(201);
    let table = |deck: &str| {
        with(
            ensign(json!([{"deck": deck}, {"open": true}])),
            json!({"format": "alice~house", "visibility": "public"}),
        )
    };
    let deck = copy_of(&bob, IRON_WALL, "At home");
    bob.patch(&format!("/decks/{deck}"), &json!({"format": "alice~house"})).expect(200);
    for archived in [false, true] {
        alice.patch("/formats/alice~house", &json!({"archived": archived})).expect(200);
        assert_eq!(join(&alice, &open(&bob, &table(&deck)), WOLF_PACK).expect(200)["status"], "active");
    }

    alice.put("/formats/secret", &with(format, json!({"visibility": "private"}))).expect(201);
    let game = open(&alice, &with(table(IRON_WALL), json!({"format": "alice~secret"})));
    let refusal = join(&bob, &game, "captain-home-fleet").problem(422, "deck_illegal");
    assert_eq!(refusal["verdict"], Value::Null);
    assert!(
        refusal["detail"].as_str().unwrap().ends_with("which is private. Ask its host why."),
        "{refusal}"
    );
    assert_eq!(join(&bob, &game, WOLF_PACK).expect(200)["status"], "active");
    just(&bob, &game, "resign");
    let rematch = bob.post(&format!("{game}/rematch"), &json!({"deck": "captain-home-fleet"}));
    assert_eq!(rematch.problem(422, "deck_illegal")["verdict"], Value::Null);
}

#[test]
fn a_user_has_only_so_many_waiting_tables() {
    let server = Server::start();
    let alice = server.user("alice");
    let table = json!({"system": "air-land-sea", "seats": [{}, {"open": true}]});
    let tables: Vec<_> = (0..25).map(|_| open(&alice, &table)).collect();
    alice.post("/games", &table).problem(409, "quota_exceeded");
    open(&alice, &practice());
    press(&alice, &tables[0], "cancel").expect(200);
    open(&alice, &table);
}
