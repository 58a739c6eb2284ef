//! `quarterdeck publish`.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::*;
use crate::harness::{PASSWORD, Server, quarterdeck};

fn write(root: &Path, file: &str, content: impl ToString) {
    fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
    fs::write(root.join(file), content.to_string()).unwrap();
}

#[test]
fn a_folder_is_checked_rehearsed_and_published() {
    let server = Server::start();
    let alice = server.user("alice");
    let tokens = server.post("/auth/login", &json!({"username": "alice", "password": PASSWORD})).expect(200);
    let root = &server.database.folder().join("games");
    let publish = |folder: &str, flags: &[&str], status: i32, words: &str| {
        let mut command = quarterdeck();
        command
            .arg("publish")
            .arg(root.join(folder))
            .args(["--url", &server.url])
            .args(flags)
            .env("NO_PROXY", "127.0.0.1");
        let output =
            command.env("QUARTERDECK_TOKEN", tokens["access_token"].as_str().unwrap()).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && said.contains(words), "{said}");
    };
    write(root, "tidewater/system.json", definition());
    write(root, "tidewater/sets.json", json!({"core": "Core & More"}));
    write(root, "tidewater/sets/.DS_Store", "not a sheet");
    write(root, "tidewater/formats/standard.json", standard());
    write(root, "tidewater/sets/core.csv", CORE.replace("Tide Pool,unit,,1,0", "Tide Pool,unit,,1,free"));
    publish("tidewater", &[], 2, "tidewater/sets/core has bad cells:\n  Row 2, column cost: ");
    write(root, "tidewater/sets/core.csv", CORE);
    publish("tidewater", &["--dry-run"], 0, "new; its 8 cards");
    alice.get("/systems/tidewater").problem(404, "not_found");

    publish("tidewater", &[], 0, "8 added, 0 changed, 0 withdrawn, 0 unchanged");
    assert_eq!(server.get(CORE_SET).expect(200)["name"], "Core & More");
    assert_eq!(violations(&server, &list(&[("kraken", 2)])), ["copy_limit"]);
    let published = version(&server);
    publish("tidewater", &[], 0, "8 unchanged");
    // Another game's `standard` takes its system's name, and keeps it.
    write(root, "../rival/system.json", definition());
    write(root, "../rival/formats/standard.json", with(standard(), json!({"system": "rival"})));
    publish("../rival", &[], 0, r#"created as "rival.standard""#);
    publish("../rival", &[], 0, r#"saved as "rival.standard""#);
    write(root, "tidewater/sets/core.csv", core_without("Pearl"));
    publish("tidewater", &["--dry-run"], 0, "1 withdrawn");
    assert_eq!(version(&server), published);

    write(root, "tidewater/system.json", definition().to_string().replace("traits", "tags"));
    write(root, "tidewater/sets/core.csv", CORE.replace("Traits", "Tags"));
    write(
        root,
        "naval/sets/reef.csv",
        "name,type,rank,movement,attack,defense,arrows\nRaft,ship,1,1,many,1,n\n",
    );
    publish("naval", &[], 2, "Row 2, column attack: ");
    write(
        root,
        "naval/sets/reef.csv",
        "name,type,rank,movement,attack,defense,arrows\nRaft,ship,1,1,1,1,n\n",
    );
    let fan_format = |fields: Value| {
        write(root, "naval/formats/reef.json", with(json!({"system": "naval", "name": "Reef"}), fields));
    };
    fan_format(json!({"extends": "admiral"}));
    publish("naval", &["--dry-run"], 2, "no format `admiral`");
    fan_format(json!({"extends": "ensign"}));
    publish("naval", &["--dry-run"], 0, r#"would be saved as "alice~reef""#);
    fan_format(json!({"extends": "ensign", "sets": ["reef"]}));
    publish("naval", &["--dry-run"], 0, "to be checked once");
    publish("", &["--fan-sets", "public"], 0, "Published.");
    assert_eq!(search(&server, "tidewater", "tags:ghost"), ["tidewater.ysolde-drowned"]);
    assert_eq!(server.get("/systems/tidewater").expect(200)["attributes"].get("traits"), None);
    server.get("/cards/naval.alice~raft").expect(200);

    // Two sheets that hold one card.
    let fields = json!({"faction": {"per_printing": true}});
    let gale = |row: &str| {
        write(
            root,
            "tidewater/sets/gale.csv",
            format!(
                "name,type,cost,faction
Pearl,relic,{row}
"
            ),
        )
    };
    write(root, "tidewater/system.json", with(definition(), json!({"fields": fields})));
    write(root, "tidewater/sets/core.csv", CORE);
    write(
        root,
        "tidewater/sets.json",
        json!({"core": "Core", "gale": {"name": "Gale", "released_on": "2027-03-01"}}),
    );
    gale("2,deep");
    let before = version(&server);
    publish(
        "tidewater",
        &[],
        2,
        "sets/core.csv and sets/gale.csv disagree about `Pearl`, in cost (1 and 2).",
    );
    assert_eq!(version(&server), before);
    gale("1,deep");
    publish("tidewater", &[], 0, "Published.");
    assert_eq!(server.get("/systems/tidewater/sets/gale").expect(200)["released_on"], "2027-03-01");
    let once = version(&server);
    publish("tidewater", &[], 0, "1 unchanged");
    assert_eq!(version(&server), once);

    write(
        root,
        "naval/sets/shoal.csv",
        "name,type,rank,movement,attack,defense,arrows
Raft,ship,1,1,2,1,n
",
    );
    publish("naval", &[], 2, "sets/reef.csv and sets/shoal.csv disagree about `Raft`");
}

#[test]
fn inspect_prints_a_system_with_which_the_sheet_validates() {
    let database = crate::harness::Database::sqlite();
    let root = &database.folder().join("oars");
    write(
        root,
        "sets/Oar Wars.csv",
        "Title;Mana
Oar;1
Mast;2
",
    );
    let output = quarterdeck().arg("inspect").arg(root.join("sets/Oar Wars.csv")).output().unwrap();
    let system: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&system["name"], &system["attributes"]), (&json!("Oar Wars"), &json!({"mana": "integer"})));
    write(root, "system.json", system);
    let output = quarterdeck().arg("validate").arg(root).arg("--json").output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()[0]["cards"], 2, "{output:?}");
}
