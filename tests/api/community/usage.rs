//! Usage, against a recount of the decks that anyone can list.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rand::prelude::*;
use serde_json::{Value, json};

use super::{LEADERS, UNITS, cards, core, publish_tide, random_entries, save, standard, system, text};
use crate::harness::{Client, PASSWORD, Server, eventually};

/// The cards of each legal public deck, with an author's copies of a list given once.
fn counted_lists(client: &Client) -> Vec<BTreeSet<String>> {
    let decks = client.get("/decks?format=standard&limit=500").items();
    let list = |deck: &Value| {
        let entries = deck["cards"].as_array().unwrap().iter();
        BTreeMap::from_iter(entries.map(|entry| (text(entry, "card").to_owned(), entry["count"].as_u64())))
    };
    let legal = decks.iter().filter(|deck| deck["verdict"]["legal"] == true);
    let lists = BTreeSet::from_iter(legal.map(|deck| (text(deck, "author"), list(deck))));
    lists.into_iter().map(|(_, list)| list.into_keys().collect()).collect()
}

fn tallies<'a>(cards: impl Iterator<Item = &'a String>) -> Value {
    let mut counts = BTreeMap::<_, usize>::new();
    cards.for_each(|card| *counts.entry(card).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, decks)| Reverse(*decks));
    counts.into_iter().map(|(card, decks)| json!({"card": card, "decks": decks})).collect()
}

/// Waits until every count is that of the recount, and gives the number of decks that count.
#[track_caller]
fn assert_recounted(client: &Client) -> usize {
    let mut of = 0;
    eventually("usage reached the recount", || {
        let lists = counted_lists(client);
        of = lists.len();
        let is_leader = |card: &&String| LEADERS.contains(&&card["tide.".len()..]);
        let played = || lists.iter().flatten();
        let chart =
            json!({"of": of, "cards": tallies(played()), "leaders": tallies(played().filter(is_leader))});
        let is_right = |slug: &&str| {
            let card = format!("tide.{slug}");
            let holding = || lists.iter().filter(|list| list.contains(&card));
            let others = tallies(holding().flatten().filter(|other| **other != card));
            let expected = json!({"decks": holding().count(), "of": of, "played_with": others});
            client.get(&format!("/cards/{card}/usage?format=standard")).expect(200) == expected
        };
        client.get("/formats/standard/usage").expect(200) == chart
            && UNITS.iter().chain(&LEADERS).all(is_right)
    });
    of
}

#[test]
fn usage_reaches_the_recount_after_edits_deletions_bans_and_a_restart() {
    let server = Server::start();
    // It learns of every change from the first node.
    let other_node = Server::on(&server.database, &[]);
    let designer = server.user("designer");
    publish_tide(&designer);
    let users = ["alice", "bob", "carol"].map(|name| server.user(name));
    let recount = || {
        assert_recounted(&other_node);
        assert_recounted(&server)
    };
    eventually("the other node had the format", || other_node.get("/formats/standard").status == 200);
    assert_eq!(recount(), 0);

    let list = [("admiral", 1), ("crab", 2), ("eel", 2)];
    let first = save(&users[0], &list, &json!({}));
    let copy = json!({"cards": [
        {"card": "tide.eel", "count": 2, "zone": "main", "category": "Bait"},
        {"card": "tide.crab", "count": 2},
        {"card": "tide.admiral", "count": 1, "printing": "core"},
    ]});
    save(&users[0], &[], &copy);
    save(&users[1], &list, &json!({"visibility": "unlisted"}));
    save(&users[2], &list, &json!({"visibility": "private"}));
    let of = || server.get("/cards/tide.crab/usage?format=standard").expect(200)["of"].clone();
    assert_eq!(of(), 1);
    users[0].delete(&format!("/decks/{first}")).expect(204);
    assert_eq!(of(), 1, "the copy counts in its place");
    save(&users[1], &list, &json!({}));
    assert_eq!(of(), 2);

    let mut random = StdRng::seed_from_u64(22);
    let saved = users
        .iter()
        .cycle()
        .take(45)
        .map(|user| (user, save(user, &random_entries(&mut random), &json!({}))));
    let decks: Vec<_> = saved.map(|(user, id)| (user, format!("/decks/{id}"))).collect();
    let all = recount();
    for (number, (user, path)) in decks.iter().enumerate().take(20) {
        match number % 4 {
            0 => user.patch(path, &json!({"visibility": "unlisted"})).expect(200),
            1 => user.delete(path).expect(204),
            2 => user.patch(path, &json!({"format": "ensign", "cards": []})).expect(200),
            _ => user.patch(path, &json!({"cards": cards(&random_entries(&mut random))})).expect(200),
        };
    }
    let edited = recount();
    assert!(edited < all);

    let ban =
        |from: &str| standard(&[json!({"kind": "forbid", "code": "banned", "of": "id:gull", "from": from})]);
    designer.put("/formats/standard", &ban("2999-01-01")).expect(200);
    assert_eq!(recount(), edited);
    designer.put("/formats/standard", &ban("2020-01-01")).expect(200);
    let banned = recount();
    designer.put("/systems/tide/sets/core", &core(20)).expect(200);
    let after_erratum = recount();
    assert!(0 < after_erratum && after_erratum < banned && banned < edited);

    designer.put("/formats/standard", &standard(&[])).expect(200);
    assert!(server.admin(&["take-down", "deck", &decks[44].1["/decks/".len()..]]).status.success());
    users[1].json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
    let left = recount();
    drop(other_node);
    let server = server.restart();
    assert_eq!(assert_recounted(&server), left);

    let designer = designer.at(&server);
    designer.put("/systems/tide", &system("private")).expect(200);
    server.get("/cards/tide.crab/usage?format=standard").problem(404, "not_found");
    server.get("/formats/standard/usage").problem(404, "not_found");
    eventually("no deck counted", || designer.get("/formats/standard/usage").expect(200)["of"] == 0);
    assert_eq!(server.get("/users/alice").expect(200)["formats"].as_array().unwrap().len(), 1);
    designer.get("/cards/tide.crab/usage?format=ensign").problem(422, "unknown_format");
    server.assert_whole();
}

#[test]
fn suggestions_and_repairs_follow_the_public_decks_that_are_like_a_list() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tide(&alice);
    let no_birds = json!({"kind": "forbid", "code": "no_birds", "of": "id:gull", "when": "id:pirate"});
    alice.put("/formats/standard", &standard(&[no_birds])).expect(200);
    let near = save(&alice, &[("pirate", 1), ("crab", 1), ("seal", 3)], &json!({}));
    let nearer = save(&alice, &[("pirate", 1), ("crab", 2), ("seal", 1), ("ray", 1)], &json!({}));
    let far = save(&alice, &[("admiral", 1), ("crab", 1), ("gull", 3)], &json!({}));
    for visibility in ["private", "unlisted"] {
        save(&alice, &[("pirate", 1), ("crab", 1), ("kraken", 3)], &json!({"visibility": visibility}));
    }
    save(&alice, &[("pirate", 1), ("crab", 1), ("eel", 1)], &json!({"name": "Too small"}));

    let list = json!({"format": "standard", "cards": cards(&[("pirate", 1), ("crab", 2)])});
    let suggested = [
        json!({"card": "tide.seal", "decks": 2, "copies": 2}),
        json!({"card": "tide.ray", "decks": 1, "copies": 1}),
    ];
    assert_eq!(server.post("/decks/suggestions", &list).expect(200), json!({"items": suggested, "of": 3}));
    assert_eq!(server.post("/decks/repair", &list).expect(200)["add"], cards(&[("seal", 2)]));
    let blank = json!({"format": "standard", "cards": [], "limit": 2});
    assert_eq!(server.post("/decks/suggestions", &blank).each("card"), ["tide.crab", "tide.pirate"]);

    let bob = server.user("bob");
    let mine =
        save(&bob, &[("pirate", 1), ("crab", 2), ("seal", 1), ("ray", 1)], &json!({"visibility": "private"}));
    assert_eq!(bob.get(&format!("/decks/{mine}/similar")).each("id"), [&*nearer, &near, &far]);
    assert_eq!(server.get(&format!("/decks/{nearer}/similar")).each("id"), [near, far]);

    // A format without anchors has the leader that a rule asks for exactly one of.
    let leaders = &server.get("/formats/ensign/usage?type=star").expect(200)["leaders"];
    let flagship = text(&leaders[0], "card");
    assert_eq!(server.get(&format!("/cards/{flagship}")).expect(200)["type"], "flagship");
}
