use serde_json::{Value, json};

use super::{BRIG, SLOOP, copies, save};
use crate::harness::Server;

#[test]
fn one_rule_governs_viewing_exporting_stats_diffs_and_forks() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    for (visibility, is_shared) in [("private", false), ("unlisted", true), ("public", true)] {
        let path = save(&alice, &json!({"visibility": visibility}));
        let against = format!("/decks/ensign-iron-wall/diff?against={}", &path["/decks/".len()..]);
        let reads = ["", "/export", "/stats", "/diff", "/revisions", "/revisions/1"]
            .map(|part| format!("{path}{part}"));
        for read in reads.iter().chain([&against]) {
            let others = if is_shared { 200 } else { 404 };
            assert_eq!(
                [&alice, &bob, &server].map(|client| client.get(read).status),
                [200, others, others],
                "{visibility} {read}"
            );
        }
        assert_eq!(bob.post(&format!("{path}/fork"), &json!({})).status, if is_shared { 201 } else { 404 });
        let refusal = if is_shared { 403 } else { 404 };
        assert_eq!(bob.patch(&path, &json!({"name": "Mine now"})).status, refusal);
        assert_eq!(bob.post(&format!("{path}/revisions/1/restore"), &json!({})).status, refusal);
        assert_eq!(bob.delete(&path).status, refusal);
        server.delete(&path).problem(401, "unauthenticated");
    }
    assert_eq!(server.get("/decks?author=alice").each("visibility"), ["public"]);
    assert_eq!(alice.get("/decks?mine=true").items().len(), 3);
    server.get("/decks?mine=true").problem(401, "unauthenticated");
}

#[test]
fn a_fork_names_its_parent_only_while_that_is_public_and_outlives_it() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let parent = save(&alice, &json!({"visibility": "public"}));
    let fork = bob.post(&format!("{parent}/fork"), &json!({"name": "Bob's"})).expect(201);
    assert_eq!((&fork["author"], &fork["visibility"]), (&json!("bob"), &json!("private")));
    assert_eq!(fork["parent"], parent["/decks/".len()..]);

    let reread = || bob.get("/decks?mine=true").items().remove(0);
    alice.patch(&parent, &json!({"visibility": "unlisted"})).expect(200);
    assert_eq!(reread()["parent"], Value::Null);
    alice.delete(&parent).expect(204);
    assert_eq!(reread()["cards"], json!([copies(SLOOP, 1)]));
}

#[test]
fn public_decks_are_found_by_name_format_author_tag_and_cards_and_every_filter_pages() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let both = json!([copies(SLOOP, 1), copies(BRIG, 1)]);
    save(&alice, &json!({"name": "Café 100%", "visibility": "public", "tags": ["Budget"]}));
    save(&alice, &json!({"name": "Both", "visibility": "public", "format": "captain", "cards": both}));
    save(&bob, &json!({"name": "Café 1000", "visibility": "public"}));
    save(&bob, &json!({"name": "Café hidden", "visibility": "unlisted", "cards": both}));
    let emptied = save(&bob, &json!({"name": "Emptied", "visibility": "public"}));
    bob.patch(&emptied, &json!({"cards": []})).expect(200);

    let names = |filter: (&str, &str)| {
        let mut names = Vec::new();
        let mut cursor = None::<String>;
        while names.is_empty() || cursor.is_some() {
            let mut parameters = vec![filter, ("starter", "false"), ("limit", "1")];
            parameters.extend(cursor.as_deref().map(|cursor| ("cursor", cursor)));
            let page = server.query("/decks", &parameters).expect(200);
            names.push(page["items"][0]["name"].as_str().unwrap().to_owned());
            cursor = page["next_cursor"].as_str().map(str::to_owned);
        }
        names
    };
    assert_eq!(names(("q", "CAFE")), ["Café 1000", "Café 100%"]);
    assert_eq!(names(("q", "100%")), ["Café 100%"]);
    assert_eq!(names(("format", "captain")), ["Both"]);
    assert_eq!(names(("author", "Bob")), ["Emptied", "Café 1000"]);
    assert_eq!(names(("tag", "budget")), ["Café 100%"]);
    assert_eq!(names(("card", SLOOP)), ["Café 1000", "Both", "Café 100%"]);
    assert_eq!(names(("card", &format!("{SLOOP},{BRIG}"))), ["Both"]);
    assert_eq!(bob.query("/decks", &[("mine", "true"), ("card", BRIG)]).each("name"), ["Café hidden"]);
}
