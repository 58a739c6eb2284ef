//! Maintainers, readers, handing a system on, and hiding one that others use.

use serde_json::json;

use super::*;
use crate::harness::{PASSWORD, Server};

const SYSTEM: &str = "/systems/tidewater";
const OWNER: &str = "/systems/tidewater/owner";

fn member(name: &str) -> String {
    format!("{SYSTEM}/members/{name}")
}

fn add(owner: &Client, name: &str, role: &str) {
    owner.put(&member(name), &json!({"role": role})).expect(201);
}

fn hide(owner: &Client, path: &str) {
    owner.patch(path, &json!({"visibility": "private"})).expect(200);
}

fn lists(user: &Client, path: &str, id: &str) -> bool {
    user.get(path).each("id").contains(&id.to_owned())
}

#[test]
fn maintainers_change_a_private_system_and_readers_only_use_it() {
    let server = Server::start();
    let [alice, bob, carol, dave] = ["alice", "bob", "carol", "dave"].map(|name| server.user(name));
    publish_tidewater(&alice);
    hide(&alice, "/formats/standard");
    hide(&alice, SYSTEM);
    add(&alice, "Bob", "maintainer");
    add(&alice, "carol", "reader");
    let before = version(&alice);
    alice.put(&member("carol"), &json!({"role": "reader"})).expect(200);
    assert_eq!(version(&alice), before);
    alice.put(&member("nobody"), &json!({"role": "reader"})).problem(404, "not_found");
    alice.put(&member("alice"), &json!({"role": "reader"})).invalid("/username");
    alice.put(&member("dave"), &json!({"role": "owner"})).invalid("/role");

    let server = server.restart();
    let [alice, bob, carol, dave] = [alice, bob, carol, dave].map(|user| user.at(&server));
    assert_eq!(carol.get(&format!("{SYSTEM}/members")).each("username"), ["bob", "carol"]);
    assert_eq!(carol.get("/me/export").expect(200)["memberships"][0]["role"], "reader");
    for (user, sees) in [(&bob, true), (&carol, true), (&dave, false)] {
        assert_eq!(lists(user, "/systems", "tidewater"), sees);
        assert_eq!(lists(user, "/formats", "standard"), sees);
        assert_eq!(lists(user, "/formats?system=tidewater", "standard"), sees);
        for path in [SYSTEM, CORE_SET, "/systems/tidewater/bulk", "/cards/tidewater.pearl/image.svg"] {
            assert_eq!(user.get(path).status, if sees { 200 } else { 404 }, "{path}");
        }
    }
    assert_eq!(carol.get("/cards/tidewater.pearl").expect(200)["legal_in"], json!(["standard"]));
    let deck = save(&carol, list(&[]));
    assert_eq!(carol.get(&deck).expect(200)["verdict"]["legal"], true);

    let errata = CORE.replace("Blocks first.", "Blocks last.");
    assert_eq!(upload(&bob, CORE_SET, &errata).expect(200)["changed"], json!(["tidewater.reef-guard"]));
    upload(&bob, "/systems/tidewater/sets/second", "name,type\nEel,unit\n").expect(201);
    assert_eq!(alice.get("/systems/tidewater/sets/second").expect(200)["owner"], "alice");
    for path in [SYSTEM, CORE_SET, "/formats/standard"] {
        bob.patch(path, &json!({"description": "Ours"})).expect(200);
        carol.patch(path, &json!({"description": "Mine"})).problem(403, "forbidden");
        carol.delete(path).problem(403, "forbidden");
    }
    upload(&carol, CORE_SET, CORE).problem(403, "forbidden");
    for user in [&bob, &carol] {
        user.patch(SYSTEM, &json!({"visibility": "public"})).problem(403, "forbidden");
        user.put(&member("dave"), &json!({"role": "reader"})).problem(403, "forbidden");
        user.put(OWNER, &json!({"username": "bob"})).problem(403, "forbidden");
        user.delete(SYSTEM).problem(403, "forbidden");
    }
    bob.delete(&member("carol")).problem(403, "forbidden");

    assert!(server.admin(&["take-down", "format", "standard"]).status.success());
    crate::harness::eventually("the reader loses the format", || {
        carol.get("/formats/standard").status == 404
    });
    assert!(!lists(&carol, "/formats", "standard") && lists(&bob, "/formats", "standard"));

    alice.delete(&member("bob")).expect(204);
    alice.delete(&member("bob")).problem(404, "not_found");
    carol.delete(&member("carol")).expect(204);
    for user in [&bob, &carol] {
        user.get(SYSTEM).problem(404, "not_found");
        upload(user, CORE_SET, CORE).problem(404, "not_found");
        assert!(user.get("/me/memberships").items().is_empty() && !lists(user, "/systems", "tidewater"));
    }
    server.assert_whole();
}

#[test]
fn a_system_is_handed_on_once_its_maintainer_accepts_and_outlives_its_owner() {
    let server = Server::start();
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| server.user(name));
    publish_tidewater(&alice);
    publish_fan_set(&bob, "eel");
    let to = |name: &str| json!({"username": name});
    alice.put(OWNER, &to("bob")).invalid("/username");
    add(&alice, "bob", "maintainer");
    assert_eq!(alice.put(OWNER, &to("bob")).expect(202), json!({"owner": "alice", "offered_to": "bob"}));
    alice.put(OWNER, &to("alice")).expect(200);
    bob.put(OWNER, &to("bob")).problem(403, "forbidden");
    alice.put(OWNER, &to("bob")).expect(202);
    carol.put(OWNER, &to("bob")).problem(403, "forbidden");
    assert_eq!(bob.get("/me/memberships").items()[0]["offered_ownership"], true);
    assert_eq!(bob.put(OWNER, &to("bob")).expect(200)["owner"], "bob");

    let server = server.restart();
    let [alice, bob, carol] = [alice, bob, carol].map(|user| user.at(&server));
    for path in [SYSTEM, CORE_SET, "/formats/standard"] {
        assert_eq!(server.get(path).expect(200)["owner"], "bob");
    }
    assert_eq!(bob.get(&format!("{SYSTEM}/members")).each("username"), ["alice"]);
    alice.delete(SYSTEM).problem(403, "forbidden");
    // What he made as a fan is still a fan's work, under the name that he has always used for it.
    upload(&bob, "/systems/tidewater/sets/eel", "name,type\neel,unit\n").expect(200);
    assert_eq!(server.get("/systems/tidewater/sets").each("id"), ["core", "bob~eel"]);
    let exported =
        |user: &Client| user.get("/me/export").expect(200)["published"]["cards"].as_array().unwrap().len();
    assert_eq!([&alice, &bob].map(exported), [0, 9]);
    assert_eq!(server.database.count("stored_bytes WHERE user_id = 'alice' AND bytes = 0"), 1);

    add(&bob, "carol", "maintainer");
    hide(&bob, SYSTEM);
    for user in [&carol, &bob] {
        user.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
    }
    assert_eq!(alice.get("/systems/tidewater/sets").each("id"), ["core"]);
    alice.put(OWNER, &to("alice")).expect(200);
    assert!(alice.get(&format!("{SYSTEM}/members")).items().is_empty());
    server.assert_whole();
    alice.delete(SYSTEM).expect(204);
}

#[test]
fn every_designer_can_have_a_format_called_standard() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    publish_tidewater(&alice);
    bob.put("/systems/shoals", &definition()).expect(201);
    upload(&bob, "/systems/shoals/sets/core", CORE).expect(201);
    let format = with(standard(), json!({"system": "shoals"}));
    assert_eq!(
        bob.put("/formats/standard", &format).problem(403, "forbidden")["suggestion"],
        "shoals.standard"
    );
    alice.put("/formats/shoals.standard", &format).problem(403, "forbidden");
    alice.put("/formats/shoals.standard", &standard()).invalid("/id");
    bob.put("/formats/shoals.a.b", &format).invalid("/id");
    upload(&bob, "/systems/shoals/sets/shoals.core", CORE).invalid("/id");
    assert_eq!(bob.put("/formats/shoals.standard", &format).expect(201)["id"], "shoals.standard");

    let heir = with(format, json!({"extends": "standard", "rules": []}));
    assert_eq!(bob.put("/formats/shoals.modern", &heir).expect(201)["extends"], "shoals.standard");
    assert_eq!(search(&alice, "shoals", "legal:standard").len(), 8);
    let list = json!({"format": "shoals.standard", "cards": [{"card": "shoals.tide-pool", "count": 20}]});
    assert_eq!(alice.get(&save(&alice, list)).expect(200)["verdict"]["legal"], true);
}

#[test]
fn a_hidden_system_stays_in_others_decks_as_it_last_was() {
    let server = Server::start();
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| server.user(name));
    publish_tidewater(&alice);
    publish_fan_set(&bob, "eel");
    add(&alice, "carol", "reader");
    let cards = list(&[("reef-guard", 1)]);
    let bobs = save(&bob, with(cards.clone(), json!({"visibility": "public"})));
    let carols = save(&carol, cards);
    let dave = server.user("dave");
    add(&alice, "dave", "reader");
    alice.put("/formats/draft", &with(standard(), json!({"visibility": "private"}))).expect(201);
    let daves = save(&dave, json!({"format": "draft", "cards": []}));
    alice.delete(&member("dave")).expect(204);
    alice.patch("/formats/draft", &json!({"description": "Later work"})).expect(200);
    hide(&alice, SYSTEM);
    assert!(!dave.get(&format!("{daves}/catalogue")).expect(200).to_string().contains("Later work"));
    upload(&alice, CORE_SET, &CORE.replace("Blocks first.", "Blocks second.")).expect(200);
    alice.delete(&member("carol")).expect(204);
    upload(&alice, CORE_SET, &CORE.replace("Reef Guard,unit,,2,2", "Secret Guard,unit,reef-guard,2,99"))
        .expect(200);

    for (user, deck, text) in [(&bob, &bobs, "Blocks first."), (&carol, &carols, "Blocks second.")] {
        user.get(SYSTEM).problem(404, "not_found");
        assert_eq!(user.get(deck).expect(200)["verdict"]["legal"], true);
        assert_eq!(user.get("/decks?mine=true").items()[0]["verdict"]["legal"], true);
        let used = user.get(&format!("{deck}/catalogue")).expect(200);
        assert_eq!(used["cards"].as_array().unwrap().len(), 2);
        assert_eq!(used["cards"][0]["text"], text);
        assert!(user.get(&format!("{deck}/export?as=text")).text().contains("Reef Guard"));
        user.get(&format!("{deck}/stats")).expect(200);
        assert!(user.get(&format!("{deck}/print.pdf")).bytes.ends_with(b"%%EOF\n"));
        server.get(&format!("{deck}/print.pdf")).problem(404, "not_found");
        server.get(deck).problem(404, "not_found");
    }
    let renamed = bob.patch(&bobs, &json!({"name": "Kept", "visibility": "private"})).expect(200);
    assert_eq!(renamed["verdict"]["legal"], true);
    bob.patch(&bobs, &list(&[("kraken", 1)])).problem(422, "unknown_card");
    server.assert_whole();

    bob.get("/formats/bob~eel").expect(200);
    bob.delete("/formats/eel").expect(204);
    bob.delete("/systems/tidewater/sets/eel").expect(204);
    alice.patch(SYSTEM, &json!({"visibility": "public"})).expect(200);
    assert_eq!(codes(&bob.get(&bobs).expect(200)["verdict"]), ["budget"]);
}
