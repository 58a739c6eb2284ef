//! The indexes through which decks are found, against a plain filter of the same decks.

use rand::prelude::*;
use serde_json::{Value, json};

use super::{BRIG, SLOOP, copies, save};
use crate::harness::{Client, Server, UNLIMITED};

const WORDS: [&str; 6] = ["iron", "ironclad", "wall", "extraordinarily", "extraordinary", "100%"];

fn random_fields(random: &mut impl Rng) -> Value {
    let name = [WORDS.choose(random).unwrap().to_uppercase(), WORDS.choose(random).unwrap().to_string()];
    let cards: Vec<_> =
        [SLOOP, BRIG].into_iter().filter(|_| random.random()).map(|card| copies(card, 1)).collect();
    json!({
        "name": name.join(" "),
        "cards": cards,
        "format": (["ensign", "commander"].choose(random)),
        "tags": [(["fast", "slow"].choose(random))],
        "visibility": (["public", "public", "unlisted", "private"].choose(random)),
    })
}

fn matches(deck: &Value, (name, value): (&str, &str)) -> bool {
    let items = |field: &str| deck[field].as_array().unwrap().iter();
    match name {
        "q" => value.split(' ').all(|word| deck["name"].as_str().unwrap().to_lowercase().contains(word)),
        "card" => items("cards").any(|entry| entry["card"] == value),
        "tag" => items("tags").any(|tag| tag == value),
        _ => deck[name] == value,
    }
}

fn all_pages(client: &Client, filters: &[(&str, &str)]) -> Vec<Value> {
    let mut ids = Vec::new();
    let mut cursor = None::<String>;
    loop {
        let mut parameters = [filters, &[("starter", "false"), ("limit", "4")]].concat();
        parameters.extend(cursor.as_deref().map(|cursor| ("cursor", cursor)));
        let page = client.query("/decks", &parameters).expect(200);
        ids.extend(page["items"].as_array().unwrap().iter().map(|deck| deck["id"].clone()));
        cursor = page["next_cursor"].as_str().map(str::to_owned);
        if cursor.is_none() {
            return ids;
        }
    }
}

#[test]
fn any_mix_of_filters_finds_what_a_plain_filter_would() {
    let server = Server::with(&[UNLIMITED]);
    let users = ["alice", "bob"].map(|name| server.user(name));
    let mut random = StdRng::seed_from_u64(15);
    let mut decks = Vec::new();
    for user in users.iter().cycle().take(40) {
        let path = save(user, &random_fields(&mut random));
        if random.random() {
            user.patch(&path, &random_fields(&mut random)).expect(200);
        }
        decks.push(user.get(&path).expect(200));
    }
    decks.retain(|deck| deck["visibility"] == "public");

    let choices: [(&str, &[&str]); 6] = [
        ("q", &["iron", "clad", "ron wall", "extraordinarily", "ordinary", "100", "absent"]),
        ("card", &[SLOOP, BRIG]),
        ("tag", &["fast", "slow"]),
        ("author", &["alice", "bob"]),
        ("format", &["ensign", "commander"]),
        ("system", &["naval"]),
    ];
    let mut found_any = 0;
    for _ in 0..60 {
        let filters = choices.map(|(name, values)| (name, *values.choose(&mut random).unwrap()));
        let filters: Vec<_> = filters.into_iter().filter(|_| random.random_bool(0.35)).collect();
        let matching = decks.iter().filter(|deck| filters.iter().all(|filter| matches(deck, *filter)));
        let mut expected: Vec<_> = matching.map(|deck| deck["id"].clone()).collect();
        let mut found = all_pages(&server, &filters);
        expected.sort_by_key(Value::to_string);
        found.sort_by_key(Value::to_string);
        assert_eq!(found, expected, "{filters:?}");
        found_any += usize::from(!found.is_empty());
    }
    assert!(found_any > 30);
    server.assert_whole();
}
