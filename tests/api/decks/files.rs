//! Deck lists as files.

use super::*;
use crate::harness::Server;

#[test]
fn a_json_export_comes_back_in_its_own_format_with_notes_and_tags() {
    let server = Server::start();
    let alice = server.user("alice");
    let fields = json!({"format": "captain", "description": "Hold\nthe line", "tags": ["slow"]});
    let mut exported = alice.get(&format!("{}/export?as=json", save(&alice, &fields))).expect(200);
    let imported = alice.post("/decks/import?format=ensign", &exported).expect(200);
    for field in ["format", "description", "tags"] {
        assert_eq!(imported[field], fields[field]);
    }
    assert_eq!(imported["verdict"]["format"], "captain");
    assert_eq!(imported["cards"], json!([copies(SLOOP, 1)]));

    exported["format"] = json!("another-servers");
    assert_eq!(alice.post("/decks/import?format=ensign", &exported).expect(200)["format"], "ensign");
}

#[test]
fn a_list_in_another_encoding_needs_its_charset() {
    let server = Server::start();
    let import = |query: &str| {
        server.send("POST", &format!("/decks/import?format=ensign{query}"), b"1 Gun Brig\n3\xa0Harbor Sloop")
    };
    let refusal = import("").problem(422, "invalid_encoding");
    assert!(refusal["detail"].as_str().unwrap().starts_with("Line 2 is not UTF-8"), "{refusal}");
    assert_eq!(import("&charset=latin1").expect(200)["cards"], json!([copies(BRIG, 1), copies(SLOOP, 3)]));
    import("&charset=klingon").problem(400, "invalid_parameter");
}
