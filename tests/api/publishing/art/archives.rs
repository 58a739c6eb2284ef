//! Many pictures at once: a ZIP, and a folder.

use std::fs;

use super::*;
use crate::harness::{PASSWORD, quarterdeck};

#[test]
fn a_zip_is_matched_by_id_name_or_number_and_says_what_it_skipped() {
    let (server, alice) = start();
    let archive = zip(&[
        ("My art/ysolde-young.png", png(RED)),
        ("My art/Deja Vu Mk II (Again).PNG", png(GREEN)),
        ("My art/003.webp", whole_card(BLUE)),
        ("My art/Captain Ysolde.png", png(RED)),
        ("My art/Pearl.jpg", b"not a picture".to_vec()),
        ("My art/Leviathan.png", png(RED)),
        ("__MACOSX/My art/._003.webp", vec![0]),
    ]);
    let report = alice.send("PUT", CORE_ART, &archive).expect(200);
    assert_eq!([&report["stored"], &report["whole_cards"], &report["unchanged"]], [3, 1, 0]);
    let skipped: Vec<_> = report["skipped"].as_array().unwrap().iter().map(|file| &file["file"]).collect();
    assert_eq!(skipped, ["My art/Captain Ysolde.png", "My art/Leviathan.png", "My art/Pearl.jpg"]);
    for (slug, colour) in [("ysolde-young", RED), ("deja-vu-mk-ii-again", GREEN), ("kraken", BLUE)] {
        assert!(shows(&server.get(path_of(&art_of(&server, slug)["url"])), 50, colour), "{slug}");
    }

    let stored = version(&server);
    let events = alice.header("Accept", "text/event-stream").send("PUT", CORE_ART, &archive).text();
    let events: Vec<Value> =
        events.lines().filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok()).collect();
    let progress: Vec<_> = (0..=4).map(|done| json!({"progress": {"done": done, "total": 4}})).collect();
    assert_eq!(events[..5], progress);
    assert_eq!((&events[5]["report"]["unchanged"], version(&server)), (&json!(3), stored));

    let useless = zip(&[("Leviathan.png", png(RED))]);
    for (file, words) in [
        (&useless[..], "Leviathan.png: No card"),
        (&archive[..archive.len() / 2], "cut short"),
        (&zip(&[]), "no file"),
        (&png(RED), "no ZIP"),
    ] {
        assert_says(&alice.send("PUT", CORE_ART, file).problem(422, "invalid_archive"), words);
    }
    let told = alice.header("Accept", "text/event-stream").send("PUT", CORE_ART, &useless).text();
    assert!(told.contains(r#"{"problem":{"#) && told.contains("invalid_archive"), "{told}");
    let named =
        alice.send("PUT", &format!("{CORE_ART}?name=Reef%20Guard.png&fit=card"), &png(RED)).expect(200);
    assert_eq!((&named["stored"], &art_of(&server, "reef-guard")["fit"]), (&json!(1), &json!("card")));

    alice.delete(CORE_ART).expect(204);
    assert!(!server.get("/cards?system=tidewater").text().contains("picture_url"));
}

#[test]
fn publish_sends_a_folders_art_once() {
    let server = Server::start();
    server.user("alice");
    let tokens = server.post("/auth/login", &json!({"username": "alice", "password": PASSWORD})).expect(200);
    let root = server.database.folder().join("tidewater");
    let write = |file: &str, content: &[u8]| {
        fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
        fs::write(root.join(file), content).unwrap();
    };
    let publish = |flags: &[&str], words: &str| {
        let mut command = quarterdeck();
        command
            .arg("publish")
            .arg(&root)
            .args(["--url", &server.url])
            .args(flags)
            .env("NO_PROXY", "127.0.0.1");
        let output =
            command.env("QUARTERDECK_TOKEN", tokens["access_token"].as_str().unwrap()).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(words), "{said}");
    };
    write("system.json", definition().to_string().as_bytes());
    write("sets/core.csv", CORE.as_bytes());
    write("art/core/Kraken.png", &png(RED));
    write("art/core/008.png", &png(GREEN));
    write("art/core/Leviathan.png", &png(GREEN));
    publish(&[], "art/core: 2 stored, 0 unchanged, 1 skipped\n  Leviathan.png is skipped: No card");
    let published = version(&server);
    publish(&[], "0 stored, 2 unchanged");
    write("art/core/Kraken.png", &png(BLUE));
    publish(&["--dry-run"], "1 to send, 1 unchanged");
    assert_eq!(version(&server), published);
    publish(&["--art-fit", "card"], "2 stored, 0 unchanged");
    assert!(shows(&server.get(KRAKEN_ART), 50, BLUE) && art_of(&server, "pearl")["fit"] == "card");
    write("art/core/Kraken.png", b"half a picture");
    publish(&[], "Kraken.png is skipped: The file is no picture");
    write("art/cor/Kraken.png", &png(RED));
    publish(&[], "tidewater/art/cor is named for no sheet");
}
