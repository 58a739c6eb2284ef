use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::examples::EXAMPLES;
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

#[test]
fn validate_judges_a_list_by_a_designers_folder() {
    let inks = format!("{EXAMPLES}/inks");
    assert_eq!(validate(Some("4 Quill Page\n4 Blot Imp\n4 Night Air"), &["--folder", &inks]).0, 0);
    let (code, printed) = validate(Some("4 Quill Page\n4 Blot Imp\n4 Wax Herald"), &["--folder", &inks]);
    assert!(code == 1 && printed.contains("Inks: 3 of 2"), "{printed}");
    let (code, printed) = validate(Some("4 Quill Page"), &["--folder", &inks, "--format", "modern"]);
    assert!(code == 2 && printed.contains("choose inks"), "{printed}");
}

#[test]
fn validate_checks_a_whole_folder() {
    let check = |folder: &Path| {
        let output = quarterdeck().arg("validate").arg(folder).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (code, printed) = check(Path::new(EXAMPLES));
    assert!(
        code == 0 && printed.matches("is legal").count() == 7 && !printed.contains("warning at"),
        "{printed}"
    );

    let root = TempDir::new().unwrap();
    let folder = root.path().join("inks");
    for file in ["system.json", "sets/core.csv", "formats/inks.json", "decks/sample.txt"] {
        fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        fs::copy(format!("{EXAMPLES}/inks/{file}"), folder.join(file)).unwrap();
    }
    let banning = |of: &str| {
        let format = json!({"system": "inks", "name": "Private", "rules": [{"kind": "forbid", "code": "banned", "of": of}]});
        fs::write(folder.join("formats/inks.json"), format.to_string()).unwrap();
        check(&folder)
    };
    for (of, expected, words) in [
        ("id:blot-ipm", 0, "warning at /rules/0/of: No card has the id `inks.blot-ipm`."),
        ("id:blot-imp", 1, "Blot Imp: not allowed"),
        ("cots>1", 2, "inks/formats/inks.json: /rules/0/of"),
    ] {
        let (code, printed) = banning(of);
        assert!(code == expected && printed.contains(words), "{printed}");
    }
}
