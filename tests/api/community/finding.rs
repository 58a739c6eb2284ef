//! Sorts and filters, from the database and from the index in memory, against a plain filter of the same decks.

use std::cmp::Reverse;

use rand::prelude::*;
use serde_json::{Value, json};

use super::{holds, publish_tide, random_entries, save, text};
use crate::harness::{Client, Server};

fn matches(deck: &Value, (name, value): (&str, &str)) -> bool {
    match name {
        "card" => value.split(',').all(|card| holds(deck, card)),
        "without" => !value.split(',').any(|card| holds(deck, card)),
        "leader" => holds(deck, value) && value != "tide.crab",
        "legal" => deck["verdict"]["legal"] == (value == "true"),
        "tag" => deck["tags"][0] == value,
        "q" => text(deck, "name").contains(value),
        "starter" => deck["starter"] == (value == "true"),
        "mine" => deck["author"] == "alice",
        _ => deck[name] == value,
    }
}

fn all_pages(client: &Client, filters: &[(&str, &str)]) -> Vec<String> {
    let mut ids = Vec::new();
    let mut cursor = None::<String>;
    loop {
        let mut parameters = [filters, &[("limit", "7")]].concat();
        parameters.extend(cursor.as_deref().map(|cursor| ("cursor", cursor)));
        let page = client.query("/decks", &parameters);
        ids.extend(page.each("id"));
        cursor = page.expect(200)["next_cursor"].as_str().map(str::to_owned);
        if cursor.is_none() {
            return ids;
        }
    }
}

#[test]
fn any_sort_and_mix_of_filters_finds_what_a_plain_filter_would() {
    let server = Server::start();
    let users = ["alice", "bob", "carol"].map(|name| server.user(name));
    publish_tide(&users[0]);
    let mut random = StdRng::seed_from_u64(22);
    let mut ids = Vec::new();
    for (number, user) in users.iter().cycle().take(36).enumerate() {
        let word = ["fast", "slow"].choose(&mut random).unwrap();
        let visibility = ["public", "public", "public", "unlisted"].choose(&mut random);
        let fields = json!({"name": format!("{word} {number}"), "tags": [word], "visibility": visibility});
        ids.push(save(user, &random_entries(&mut random), &fields));
        if number == 12 {
            // The index is loaded now, and has to follow the rest.
            server.get("/decks?system=tide&sort=likes").expect(200);
        }
    }
    for _ in 0..40 {
        let user = users.choose(&mut random).unwrap();
        user.send("PUT", &format!("/decks/{}/like", ids.choose(&mut random).unwrap()), b"").expect(204);
    }
    for id in ids.iter().step_by(6) {
        users[0].patch(&format!("/decks/{id}"), &json!({"description": "Revised"})).expect(200);
    }
    let public = server.get("/decks?limit=500").items();
    let leaders = |deck: &Value| {
        ["tide.admiral", "tide.pirate"].into_iter().filter(|card| holds(deck, card)).collect::<Value>()
    };
    assert!(public.iter().all(|deck| deck["system"] != "tide" || deck["leaders"] == leaders(deck)));
    let own = users[0].get("/decks?mine=true").items();

    let choices: [(&str, &[&str]); 10] = [
        ("card", &["tide.crab", "tide.eel,tide.ray"]),
        ("without", &["tide.gull", "tide.seal,tide.pirate"]),
        ("leader", &["tide.admiral", "tide.pirate", "tide.crab"]),
        ("legal", &["true", "false"]),
        ("tag", &["fast", "slow"]),
        ("q", &["low", "1"]),
        ("format", &["standard", "standard", "ensign"]),
        ("system", &["tide"]),
        ("starter", &["false"]),
        ("author", &["bob"]),
    ];
    let mut found_any = 0;
    for round in 0..90 {
        let filters = choices.map(|(name, values)| (name, *values.choose(&mut random).unwrap()));
        let mut filters: Vec<_> = filters.into_iter().filter(|_| random.random_bool(0.22)).collect();
        filters.extend((round % 10 == 9).then_some(("mine", "true")));
        let among = if round % 10 == 9 { &own } else { &public };
        let mut expected: Vec<_> =
            among.iter().filter(|deck| filters.iter().all(|filter| matches(deck, *filter))).collect();
        let sort = ["updated", "created", "likes"][round % 3];
        expected.sort_by_key(|deck| {
            let likes = deck["likes"].as_u64().filter(|_| sort == "likes");
            Reverse((
                likes,
                text(deck, if sort == "updated" { "updated_at" } else { "created_at" }),
                text(deck, "id"),
            ))
        });
        filters.push(("sort", sort));
        let found = all_pages(&users[0], &filters);
        assert_eq!(found, Vec::from_iter(expected.iter().map(|deck| text(deck, "id"))), "{filters:?}");
        found_any += usize::from(!found.is_empty());
    }
    assert!(found_any > 45);

    let by_likes = server.get("/decks?sort=likes&limit=1").expect(200);
    server.query("/decks", &[("cursor", text(&by_likes, "next_cursor"))]).problem(400, "invalid_parameter");
    assert!(server.get("/decks?sort=likes&format=nothing").items().is_empty());
    let bobs: Vec<_> = public.iter().filter(|deck| deck["author"] == "bob").collect();
    let likes: u64 = bobs.iter().map(|deck| deck["likes"].as_u64().unwrap()).sum();
    let formats = [json!({"format": "standard", "decks": bobs.len()})];
    let totals = json!({"username": "bob", "decks": bobs.len(), "likes": likes, "formats": formats});
    assert_eq!(server.get("/users/Bob").expect(200), totals);
    server.get("/users/nobody").problem(404, "not_found");

    let parent = format!("/decks/{}", text(bobs[0], "id"));
    let [fork, ..] = ["public", "unlisted", "private"].map(|visibility| {
        users[0].post(&format!("{parent}/fork"), &json!({"visibility": visibility})).expect(201)
    });
    assert_eq!(users[0].get(&format!("{parent}/forks")).each("id"), [text(&fork, "id")]);
    users[1].patch(&parent, &json!({"visibility": "private"})).expect(200);
    users[0].get(&format!("{parent}/forks")).problem(404, "not_found");
}
