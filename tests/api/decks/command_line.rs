use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::quarterdeck;

/// The exit code of `quarterdeck validate`, and all that it printed.
fn validate(list: Option<&str>, arguments: &[&str]) -> (i32, String) {
    let folder = TempDir::new().unwrap();
    list.inspect(|list| fs::write(folder.path().join("deck"), list).unwrap());
    let output =
        quarterdeck().args(["validate", "deck"]).args(arguments).current_dir(&folder).output().unwrap();
    assert_eq!(
        folder.path().read_dir().unwrap().count(),
        usize::from(list.is_some()),
        "it needs no database"
    );
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn validate_exits_0_for_legal_1_for_illegal_and_2_for_unreadable() {
    let commander = Some(include_str!("../../../seed-data/naval/decks/commander-boat-swarm.json"));
    assert_eq!(validate(commander, &["--format", "commander"]).0, 0);
    let (code, printed) = validate(commander, &["--format", "ensign", "--json"]);
    assert_eq!(
        (code, &serde_json::from_str::<Value>(&printed).unwrap()["violations"][0]["code"]),
        (1, &"tier".into())
    );

    let (code, printed) = validate(Some("4 Harbor Sloop\n1 Gun Brgi"), &[]);
    assert!(
        code == 1
            && printed.contains("4 copies")
            && printed.contains("line 2")
            && printed.contains("Gun Brig"),
        "{printed}"
    );
    assert_eq!(validate(Some("{\"cards\": ["), &[]).0, 2);
    assert_eq!(validate(None, &[]).0, 2);
    let (code, printed) = validate(commander, &["--format", "modern"]);
    assert!(code == 2 && printed.contains("commander"), "{printed}");
}
