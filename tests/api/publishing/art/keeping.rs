//! Art under quotas, privacy and take-downs, and in backups, exports and deletions.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;
use crate::harness::{Database, PASSWORD, eventually, quarterdeck, require_postgres};

/// How many pictures a backup holds. Each is a row that has a JPEG's first bytes in hexadecimal.
fn stored_files(server: &Server) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let backup = folder.path().join("backup");
    let output =
        quarterdeck().env("DATABASE_URL", &server.database.url).arg("backup").arg(&backup).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let rows =
        std::io::read_to_string(flate2::read::GzDecoder::new(std::fs::File::open(backup).unwrap())).unwrap();
    rows.lines().filter(|row| row.contains("\"ffd8ff") || row.contains("\"FFD8FF")).count()
}

#[test]
fn art_is_as_private_as_its_set_and_goes_down_with_it() {
    let (server, alice) = start();
    let bob = server.user("bob");
    for set in ["open?visibility=public", "secret"] {
        upload(&bob, &format!("/systems/tidewater/sets/{set}"), "name,type\nMoray,unit").expect(201);
    }
    let moray = "/cards/tidewater.bob~moray";
    let secret = bob.send("PUT", &format!("{moray}/art?set=secret"), &png(RED)).expect(201);
    for path in [path_of(&secret["url"]), path_of(&secret["picture_url"]), &format!("{moray}/art")] {
        alice.get(path).problem(404, "not_found");
    }
    assert!(bob.get(path_of(&secret["url"])).header("cache-control").starts_with("private"));
    assert!(
        !alice.get(moray).text().contains("hash")
            && !alice.get(&format!("{moray}/image.svg")).text().contains("image/jpeg")
    );
    alice.get("/systems/tidewater/sets/bob~secret/print.pdf").problem(404, "not_found");
    alice.send("PUT", &format!("{moray}/art?set=bob~secret"), &png(RED)).problem(404, "not_found");

    let file = bob.post("/decks/export?as=tts", &list(&[("bob~moray", 1)])).text();
    let link = file
        .split('"')
        .find_map(|part| part.split_once("/api/v1").filter(|(_, path)| path.contains("moray")))
        .unwrap()
        .1;
    let linked = server.get(&format!("{link}&size=small"));
    assert!(shows(&linked, 35, RED) && linked.header("cache-control").starts_with("private"));

    let public = alice.send("PUT", KRAKEN_ART, &png(GREEN)).expect(201);
    for set in ["tidewater/core", "tidewater/bob~secret"] {
        assert!(server.admin(&["take-down", "set", set]).status.success());
    }
    let server = server.restart();
    for path in [
        path_of(&public["url"]),
        path_of(&public["picture_url"]),
        link,
        "/systems/tidewater/sets/core/print.pdf",
    ] {
        server.get(path).problem(404, "not_found");
    }
    assert!(shows(&alice.at(&server).get(path_of(&public["url"])), 50, GREEN));
}

#[test]
fn art_counts_toward_the_quota_until_it_is_removed() {
    let server = Server::with(&[("QUARTERDECK_STORAGE_QUOTA", "1")]);
    let alice = server.user("alice");
    publish_tidewater(&alice);
    // The sheet leaves less than 100 kB free, and each picture takes about 60.
    upload(&alice, "/systems/tidewater/sets/long", &many_cards(94, &"x".repeat(10_000))).expect(201);
    let picture = noise(230, 1);
    let pearl = "/cards/tidewater.pearl/art";
    alice.send("PUT", KRAKEN_ART, &picture).expect(201);
    alice.send("PUT", pearl, &picture).problem(409, "quota_exceeded");
    alice.send("PUT", CORE_ART, &zip(&[("pearl.png", picture.clone())])).problem(409, "quota_exceeded");
    alice.send("PUT", KRAKEN_ART, &noise(230, 2)).expect(200);
    alice.delete(KRAKEN_ART).expect(204);
    alice.send("PUT", pearl, &picture).expect(201);
    alice.delete(CORE_SET).expect(204);
    alice.send("PUT", "/cards/tidewater.unit-0/art", &picture).expect(201);
    upload(&alice, CORE_SET, CORE).expect(201);
    assert_eq!(art_of(&server, "pearl"), Value::Null);
}

#[test]
fn art_is_stored_once_exported_restored_and_erased() {
    let (server, alice) = start();
    let bob = server.user("bob");
    upload(&bob, "/systems/tidewater/sets/reef", "name,type\nMoray,unit").expect(201);
    bob.send("PUT", "/cards/tidewater.bob~moray/art", &png(BLUE)).expect(201);
    let archive = zip(&[("kraken.png", png(RED)), ("pearl.png", png(RED)), ("tide-pool.png", png(GREEN))]);
    alice.send("PUT", CORE_ART, &archive).expect(200);
    assert_eq!(stored_files(&server), 3);

    let export = alice.get("/me/export").expect(200);
    let cards: Vec<_> = export["art"].as_array().unwrap().iter().map(|art| &art["card"]).collect();
    assert_eq!(cards, ["tidewater.kraken", "tidewater.pearl", "tidewater.tide-pool"]);
    let jpeg = server.get(KRAKEN_ART).bytes;
    assert_eq!(BASE64_STANDARD.decode(export["art"][0]["jpeg"].as_str().unwrap()).unwrap(), jpeg);

    let backup = server.database.folder().join("art.backup");
    let copy = Arc::new(Database::new());
    for (command, database) in [("backup", &server.database), ("restore", &copy)] {
        let output =
            quarterdeck().env("DATABASE_URL", &database.url).arg(command).arg(&backup).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(Server::on(&copy, &[]).get(KRAKEN_ART).bytes, jpeg);

    // The red picture is still Pearl's.
    alice.delete(KRAKEN_ART).expect(204);
    alice.delete("/cards/tidewater.tide-pool/art").expect(204);
    eventually("the green picture is erased", || stored_files(&server) == 2);
    assert!(shows(&server.get("/cards/tidewater.pearl/art"), 50, RED));
    server.assert_whole();
    for (user, left) in [(bob, 1), (alice, 0)] {
        user.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
        assert_eq!(stored_files(&server), left);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn another_node_shows_new_art_and_its_removal() {
    require_postgres();
    let (server, alice) = start();
    let other = Server::on(&server.database, &[]);
    assert_eq!(art_of(&other, "kraken"), Value::Null);
    let art = alice.send("PUT", KRAKEN_ART, &png(RED)).expect(201);
    eventually("the other node has the art", || art_of(&other, "kraken") == art);
    assert!(shows(&other.get(path_of(&art["url"])), 50, RED));
    alice.delete(KRAKEN_ART).expect(204);
    eventually("the other node drops the art", || art_of(&other, "kraken").is_null());
}
