//! Who may see, change, hide and delete.

use serde_json::json;

use super::*;
use crate::harness::{PASSWORD, Server};

const ALL_THREE: [&str; 3] = ["/formats/standard", CORE_SET, "/systems/tidewater"];

fn assert_writes_refused(user: &Client, status: u16, code: &str) {
    user.put("/systems/tidewater", &definition()).problem(status, code);
    upload(user, CORE_SET, CORE).problem(status, code);
    upload(user, &format!("{CORE_SET}?dry_run=true"), CORE).problem(status, code);
    user.put("/formats/standard", &standard()).problem(status, code);
    for path in ALL_THREE {
        user.patch(path, &json!({"name": "Mine"})).problem(status, code);
        user.delete(path).problem(status, code);
    }
}

/// The owner of a database makes an admin, who signs in afresh.
fn admin(server: Server) -> (Server, Client) {
    let admin = server.user("warden");
    server.database.execute("UPDATE users SET is_admin = TRUE WHERE id = 'warden'");
    let server = server.restart();
    let admin = admin.at(&server);
    (server, admin)
}

#[test]
fn a_private_system_shows_nowhere_and_a_public_one_is_still_only_its_owners() {
    let (server, admin) = admin(Server::start());
    let alice = server.user("alice");
    let bob = server.user("bob");
    publish_tidewater(&alice);
    alice.patch("/systems/tidewater", &json!({"visibility": null})).expect(200);
    let of_system = [
        "",
        "/sets",
        "/sets/core",
        "/sets/core/sheet",
        "/bulk",
        "/changes",
        "/fields",
        "/cockatrice.xml",
        "/back.png",
    ];
    let of_card = ["", "/revisions", "/image.svg", "/image.png"];
    let others = ["/formats/standard", "/cards?system=tidewater", "/cards/autocomplete?system=tidewater&q=k"];
    let paths = of_system.map(|rest| format!("/systems/tidewater{rest}")).into_iter();
    for path in paths
        .chain(of_card.map(|rest| format!("/cards/tidewater.kraken{rest}")))
        .chain(others.map(String::from))
    {
        let own = alice.get(&path);
        assert_eq!((own.status, own.header("cache-control")), (200, "private, no-cache"), "{path}");
        bob.get(&path).problem(404, "not_found");
        server.get(&path).problem(404, "not_found");
    }
    for (path, id) in
        [("/systems", "tidewater"), ("/formats", "standard"), ("/formats?system=tidewater", "standard")]
    {
        assert!(
            alice.get(path).each("id").contains(&id.into()) && !bob.get(path).each("id").contains(&id.into())
        );
    }
    assert!(bob.post("/cards/lookup", &json!({"ids": ["tidewater.kraken"]})).items().is_empty());
    assert_writes_refused(&bob, 404, "not_found");
    upload(&bob, "/systems/tidewater/sets/mine", CORE).problem(404, "not_found");
    bob.put("/formats/mine", &standard()).problem(422, "unknown_system");

    assert_eq!(
        admin.patch("/systems/tidewater", &json!({"visibility": "public"})).expect(200)["owner"],
        "alice"
    );
    assert_writes_refused(&bob, 403, "forbidden");
    assert_writes_refused(&server, 401, "unauthenticated");
    assert_eq!(
        upload(&admin, CORE_SET, &core_without("Pearl")).expect(200)["withdrawn"],
        json!(["tidewater.pearl"])
    );
    for path in ["/formats/ensign", "/systems/naval/sets/core", "/systems/naval"] {
        admin.patch(path, &json!({"name": "Mine"})).problem(403, "forbidden");
        admin.delete(path).problem(403, "forbidden");
    }
    alice.put("/formats/ensign", &standard()).problem(403, "forbidden");
}

#[test]
fn an_operator_can_leave_publishing_to_admins() {
    let (server, admin) = admin(Server::with(&[("QUARTERDECK_PUBLISHERS", "admins")]));
    let alice = server.user("alice");
    alice.put("/systems/tidewater", &definition()).problem(403, "forbidden");
    publish_tidewater(&admin);
    upload(&alice, "/systems/tidewater/sets/mine", CORE).problem(403, "forbidden");
    alice.put("/formats/mine", &standard()).problem(403, "forbidden");
}

#[test]
fn a_format_outlasts_the_earlier_revisions_that_are_in_it() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    publish_tidewater(&alice);
    let deck = save(&bob, list(&[]));
    bob.patch(&deck, &json!({"format": "ensign", "cards": []})).expect(200);
    for path in ["/formats/standard", "/systems/tidewater"] {
        assert_says(&alice.delete(path).problem(409, "in_use"), "earlier revision");
    }
    alice.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
    let restored = bob.post(&format!("{deck}/revisions/1/restore"), &json!({})).expect(200);
    assert_eq!((&restored["format"], &restored["verdict"]["legal"]), (&json!("standard"), &json!(true)));
}

#[test]
fn what_others_use_can_be_archived_but_not_hidden_or_deleted() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    publish_tidewater(&alice);
    let deck = save(&bob, list(&[]));
    alice.patch("/formats/standard", &json!({"visibility": "private"})).problem(409, "in_use");
    alice
        .put("/formats/standard", &with(standard(), json!({"visibility": "private"})))
        .problem(409, "in_use");
    let lists = [("/formats", "standard"), ("/systems/tidewater/sets", "core"), ("/systems", "tidewater")];
    for (path, (listing, id)) in ALL_THREE.into_iter().zip(lists) {
        alice.delete(path).problem(409, "in_use");
        assert!(bob.get(listing).each("id").contains(&id.into()));
        alice.patch(path, &json!({"archived": true})).expect(200);
        assert_eq!(bob.get(path).expect(200)["archived"], true);
        assert!([&alice, &bob].iter().all(|user| !user.get(listing).each("id").contains(&id.into())));
        assert_eq!(alice.get(&format!("{listing}?archived=true")).each("id"), [id]);
        assert!(bob.get(&format!("{listing}?archived=true")).items().is_empty());
    }
    assert_eq!(bob.get(&deck).expect(200)["verdict"]["legal"], true);
    bob.delete(&deck).expect(204);

    let own_deck = save(&alice, list(&[]));
    assert_says(&alice.delete("/systems/tidewater").problem(409, "in_use"), "its owner's decks");
    alice.delete(&own_deck).expect(204);
    for path in ALL_THREE {
        alice.delete(path).expect(204);
        alice.get(path).problem(404, "not_found");
    }
    for user in [&alice, &bob] {
        user.put("/systems/tidewater", &definition()).problem(409, "id_retired");
    }
    alice.put("/systems/cardless", &definition()).expect(201);
    alice.delete("/systems/cardless").expect(204);
    bob.put("/systems/cardless", &definition()).expect(201);
}
