//! Each fan's work is versioned apart from the owner's, and nodes read only what changed.

use rand::prelude::*;
use serde_json::json;

use super::*;
use crate::harness::{Server, UNLIMITED, eventually};

#[test]
fn a_fans_edits_change_nothing_that_others_have_cached() {
    let server = Server::start();
    publish_tidewater(&server.user("alice"));
    let bob = server.user("bob");
    let paths = [
        "/systems/tidewater",
        "/systems/tidewater/bulk",
        "/systems/tidewater/changes",
        "/cards?system=tidewater",
        "/cards/tidewater.kraken",
        "/formats/standard",
    ];
    let tags = || paths.map(|path| server.get(path).header("etag").to_owned());
    let before = (tags(), version(&server), server.metric("catalogue_loads_total"));

    publish_fan_set(&bob, "eel");
    upload(&bob, "/systems/tidewater/sets/secret", "name,type\nSecret,unit\n").expect(201);
    bob.delete("/systems/tidewater/sets/secret").expect(204);
    assert_eq!((tags(), version(&server), server.metric("catalogue_loads_total")), before);
}

#[test]
fn a_fans_card_and_format_are_judged_as_of_a_past_moment() {
    let server = Server::start();
    publish_tidewater(&server.user("alice"));
    let bob = server.user("bob");
    publish_fan_set(&bob, "eel");
    std::thread::sleep(std::time::Duration::from_millis(5));
    let earlier = chrono::Utc::now().to_rfc3339();
    std::thread::sleep(std::time::Duration::from_millis(5));
    upload(&bob, "/systems/tidewater/sets/eel", "name,type,cost\neel,unit,31\n").expect(200);
    let ban = json!({"rules": [{"kind": "forbid", "code": "banned", "of": "name:eel"}]});
    bob.patch("/formats/eel", &ban).expect(200);

    let today = with(list(&[("bob~eel", 1)]), json!({"format": "bob~eel"}));
    let then = with(today.clone(), json!({"as_of": earlier}));
    for _ in 0..2 {
        assert_eq!(violations(&server, &today), ["budget", "banned"]);
        assert_eq!(violations(&server, &then), [""; 0]);
    }
}

/// All that a user can read of the game.
fn everything(user: &Client) -> Vec<Value> {
    let sets = user.get("/systems/tidewater/sets").items();
    let mut all = user.get("/formats?system=tidewater").items();
    for set in &sets {
        let query = format!("set:{}", set["id"].as_str().unwrap());
        all.extend(user.query("/cards", &[("system", "tidewater"), ("q", &query)]).items());
    }
    all.extend(user.query("/cards", &[("system", "tidewater"), ("q", "legal:standard cost>=2")]).items());
    all.extend(sets);
    all
}

fn random_edit(random: &mut impl Rng, user: &Client, is_fan: bool) -> Reply {
    let slug = ["reef", "shoal"].choose(random).unwrap();
    let set = format!("/systems/tidewater/sets/{slug}");
    let format = format!("/formats/{slug}");
    match random.random_range(0..8) {
        0 => user.delete(&set),
        1 => user.delete(&format),
        2 if is_fan => user.patch(&set, &json!({"visibility": (["public", "private"].choose(random))})),
        2 => user.patch(&set, &json!({"name": random.random::<u16>().to_string()})),
        3 | 4 => {
            let ban = json!({"kind": "forbid", "code": "dear", "of": format!("cost>{}", random.random_range(0..4))});
            let sets = if is_fan { vec![slug] } else { Vec::new() };
            let fields =
                json!({"extends": "standard", "sets": sets, "rules": [ban], "visibility": "private"});
            user.put(&format, &with(standard(), fields))
        }
        _ => {
            let names =
                ["Eel", "Crab", "Squid", "Ray", "Pearl"].map(|name| (name, random.random_range(0..6)));
            let rows = names
                .iter()
                .filter(|(_, cost)| *cost < 4)
                .map(|(name, cost)| format!("{name},unit,{cost}\n"));
            upload(user, &set, &format!("name,type,cost\nAnchor,unit,0\n{}", rows.collect::<String>()))
        }
    }
}

#[test]
fn a_node_that_followed_random_edits_answers_as_one_that_starts_after_them() {
    let server = Server::with(&[UNLIMITED]);
    let follower = Server::on(&server.database, &[UNLIMITED]);
    let users = ["alice", "bob", "carol"].map(|name| server.user(name));
    publish_tidewater(&users[0]);
    let mut random = StdRng::seed_from_u64(15);
    let mut saved = 0;
    for _ in 0..3 {
        everything(&follower);
        for _ in 0..30 {
            let author = random.random_range(0..users.len());
            let reply = random_edit(&mut random, &users[author], author > 0);
            assert!(reply.status < 500, "{}", reply.text());
            saved += usize::from(reply.status < 300);
        }
        let fresh = Server::on(&server.database, &[UNLIMITED]);
        for user in &users {
            let expected = everything(&user.at(&fresh));
            assert_eq!(everything(user), expected);
            eventually("the other node catches up", || everything(&user.at(&follower)) == expected);
        }
    }
    assert!(saved > 30, "only {saved} edits were saved");
    server.assert_whole();
}
