//! Files for Cockatrice and Tabletop Simulator, and the pictures that they link to.

use std::collections::HashSet;

use super::*;
use crate::harness::Server;

const REEF: &str = "/systems/tidewater/sets/reef";

/// The paths below the API's prefix of the pictures that a file links to.
fn links(file: &Reply) -> Vec<String> {
    assert_eq!(file.status, 200, "{}", file.text());
    let text = file.text().replace("&amp;", "&");
    let mut paths: Vec<_> =
        text.split('"').filter_map(|part| Some(part.split_once("/api/v1")?.1.to_owned())).collect();
    paths.sort();
    paths.dedup();
    paths
}

fn publish_privately(designer: &Client) {
    designer.put("/systems/tidewater", &with(definition(), json!({"visibility": "private"}))).expect(201);
    upload(designer, CORE_SET, CORE).expect(201);
    designer.put("/formats/standard", &standard()).expect(201);
}

/// The links in a list for Tabletop Simulator: Tide Pool's picture, and the back.
fn tabletop_links(user: &Client) -> [String; 2] {
    links(&user.post("/decks/export?as=tts", &list(&[]))).try_into().unwrap()
}

#[test]
fn a_private_systems_links_open_only_their_own_pictures_until_they_are_revoked() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_privately(&alice);
    let [face, back] = tabletop_links(&alice);
    for link in [&face, &back] {
        let picture = server.get(link);
        assert!(picture.bytes.starts_with(b"\x89PNG") && picture.header("cache-control").contains("private"));
    }
    assert!(links(&alice.get("/systems/tidewater/cockatrice.xml")).contains(&face));
    let (path, key) = face.split_once('?').unwrap();
    let others = [
        path.to_owned(),
        face[..face.len() - 2].to_owned(),
        format!("/cards/tidewater.kraken/image.png?{key}"),
        format!("/systems/tidewater/back.png?{key}"),
    ];
    for other in others {
        server.get(&other).problem(404, "not_found");
    }

    assert_eq!(alice.get("/me/picture-links").each("system"), ["tidewater"]);
    assert_eq!(alice.get("/me/export").expect(200)["picture_links"][0]["system"], "tidewater");
    server.user("bob").delete("/me/picture-links/tidewater").problem(404, "not_found");
    assert_eq!(alice.delete("/me/picture-links/tidewater").status, 204);
    let [new_face, _] = tabletop_links(&alice);
    assert_eq!([&face, &back, &new_face].map(|link| server.get(link).status), [404, 404, 200]);
    assert!(server.admin(&["reset-password", "alice"]).status.success());
    server.get(&new_face).problem(404, "not_found");
}

#[test]
fn links_stop_at_a_take_down() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_privately(&alice);
    let links = tabletop_links(&alice);
    let statuses_after_take_down = |server: Server, [kind, id]: [&str; 2]| {
        let output = server.admin(&["take-down", kind, id]);
        assert!(output.status.success(), "{output:?}");
        let server = server.restart();
        (links.each_ref().map(|link| server.get(link).status), server)
    };
    let (statuses, server) = statuses_after_take_down(server, ["set", "tidewater/core"]);
    assert_eq!(statuses, [404, 200]);
    assert_eq!(statuses_after_take_down(server, ["system", "tidewater"]).0, [404, 404]);
}

#[test]
fn a_cockatrice_deck_comes_with_its_fan_cards_whose_links_stop_with_their_set() {
    let server = Server::start();
    publish_tidewater(&server.user("alice"));
    let bob = server.user("bob");
    upload(&bob, REEF, "name,type\nMoray,unit").expect(201);
    let deck = save(&bob, list(&[("bob~moray", 1)]));
    assert!(bob.get(&format!("{deck}/export?as=cockatrice")).text().contains(r#"name="Moray""#));
    let database = bob.get(&format!("{deck}/export?as=cockatrice_cards"));
    assert!(database.text().contains("<name>Moray</name>"));
    let [moray, pool] = links(&database).try_into().unwrap();
    assert_eq!(pool, "/cards/tidewater.tide-pool/image.png");
    assert_eq!(server.get(&moray).status, 200);

    let whole_system = "/systems/tidewater/cockatrice.xml";
    assert!(links(&bob.get(whole_system)).contains(&moray));
    assert!(!server.get(whole_system).text().contains("Moray"));

    assert_eq!(bob.delete(&deck).status, 204);
    assert_eq!(bob.delete(&REEF.replace("reef", "bob~reef")).status, 204);
    assert_eq!(server.get(&moray).status, 404);
}

#[test]
fn an_erratum_changes_a_pictures_address() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    let [before, _] = tabletop_links(&alice);
    upload(&alice, CORE_SET, &CORE.replace("Tide Pool,unit,,1,0", "Tide Pool,unit,,1,1")).expect(200);
    let [after, _] = tabletop_links(&alice);
    assert_eq!(after, format!("{before}?v=2"));
    assert_eq!(server.get(&after).status, 200);
}

#[test]
fn no_two_built_in_games_give_cockatrice_the_same_name() {
    let server = Server::start();
    let mut names = HashSet::new();
    for system in server.get("/systems").each("id") {
        let database = server.get(&format!("/systems/{system}/cockatrice.xml")).text();
        for card in database.split("<card>").skip(1) {
            let name = card.split_once("</name>").unwrap().0.to_lowercase();
            assert!(names.insert(name.clone()), "{name}");
        }
    }
    assert!(names.len() > 100);
}
