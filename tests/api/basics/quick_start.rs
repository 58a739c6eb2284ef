//! The README's quick start, run as it is written.
#![cfg(unix)]

use std::process::Command;

use crate::harness::{Server, require_programs};

#[test]
#[ignore = "needs curl and jq"]
fn the_readmes_quick_start_runs_from_registering_to_the_end_of_a_game() {
    let readme = include_str!("../../../README.md");
    let mut blocks = readme.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let script = blocks.find(|block| block.contains("/auth/register")).unwrap();
    require_programs(&["curl", "jq"]);
    let server = Server::start();
    let script = script.replace("http://127.0.0.1:8080", &server.url);
    let output = Command::new("sh").args(["-ec", &script]).env("no_proxy", "*").output().unwrap();

    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}\n{}", String::from_utf8_lossy(&output.stderr));
    for expected in ["Gun Brig", "Harbor Sloop: 4 copies, at most 3 allowed.", "\"winners\":"] {
        assert!(printed.contains(expected), "{expected} is not in: {printed}");
    }
    assert_eq!(server.get("/decks?author=alice").items()[0]["verdict"]["legal"], true);
}
