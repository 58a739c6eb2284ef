//! A client that knows no rules plays to the end.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::*;
use crate::harness::Server;

/// Posts any listed action until the game is over. Gives the game after each of the user's moves.
fn play_to_the_end(user: &Client, game: &str) -> Vec<Value> {
    let mut chance = StdRng::seed_from_u64(1);
    let mut seen = Vec::<Value>::new();
    loop {
        let can_act = seen.last().is_some_and(|game| game["to_act"] == json!([game["seat"]]));
        if !can_act && user.get(&format!("{game}?wait=100")).expect(200)["status"] == "finished" {
            return seen;
        }
        let listed = user.get(&format!("{game}/actions")).expect(200);
        let actions = listed["items"].as_array().unwrap();
        assert!(!actions.is_empty() && actions.iter().all(|action| action["type"] != "resign"), "{listed}");
        seen.push(
            act(user, game, version(&listed), &actions[chance.random_range(..actions.len())]).expect(200),
        );
    }
}

#[track_caller]
fn assert_finishes(user: &Client, request: &Value) {
    let game = open(user, &with(request.clone(), json!({"seed": 7})));
    let seen = play_to_the_end(user, &game);
    let last = user.get(&game).expect(200);
    assert_eq!((&last["to_act"], &last["view"]["system"]), (&json!([]), &request["system"]));
    assert!(!["resigned", "timeout", "move_limit"].contains(&last["result"]["reason"].as_str().unwrap()));
    assert!(user.get(&format!("{game}/actions")).items().is_empty());
    act(user, &game, version(&last), &json!({"type": "resign"})).problem(422, "game_over");

    let replay = all_pages(user, &format!("{game}/replay"), 100);
    assert!(replay.iter().map(version).eq(1..=version(&last)));
    assert!(seen.len() > 3);
    for then in seen.iter().chain([&last]) {
        let frame = &replay[version(then) as usize - 1];
        assert_eq!((&frame["view"], &frame["result"]), (&then["view"], &then["result"]));
    }
    let told: Vec<_> = replay.iter().flat_map(|frame| frame["log"].as_array().unwrap().clone()).collect();
    assert_eq!(all_pages(user, &format!("{game}/log"), 97), told);
}

#[test]
fn each_naval_tier_is_played_to_its_end_against_a_bot() {
    let server = Server::start();
    let alice = server.user("alice");
    for (format, deck) in
        [("ensign", IRON_WALL), ("commander", "commander-boat-swarm"), ("captain", "captain-home-fleet")]
    {
        let seats = json!([{"deck": deck}, {"bot": "greedy"}]);
        assert_finishes(&alice, &json!({"system": "naval", "format": format, "seats": seats}));
    }
}

#[test]
fn each_other_system_is_played_to_its_end_with_bots() {
    let server = Server::start();
    let alice = server.user("alice");
    assert_finishes(&alice, &json!({"system": "air-land-sea", "seats": [{"bot": "greedy"}, {}]}));
    assert_finishes(&alice, &json!({"system": "clear-the-decks", "seats": [{}, {"bot": "random"}]}));
    let fleets = json!([{"deck": "space-fleet-crown-armada"}, {"bot": "random"}]);
    assert_finishes(&alice, &json!({"system": "space-fleet", "options": {"rounds": 2}, "seats": fleets}));
}

#[test]
fn two_users_play_each_other_and_a_seed_fixes_a_game_among_bots() {
    let server = Server::start();
    let users = [server.user("alice"), server.user("bob")];
    let war = json!({"system": "air-land-sea", "options": {"scoring": "beginner"}});
    let game = open(&users[0], &with(war.clone(), json!({"seats": [{}, {"open": true}]})));
    users[1].post(&format!("{game}/join"), &json!({})).expect(200);
    thread::scope(|scope| {
        for user in &users {
            scope.spawn(|| play_to_the_end(user, &game));
        }
    });
    let [first, second] = users.each_ref().map(|user| user.get(&game).expect(200));
    assert_eq!((&first["seat"], &second["seat"]), (&json!(0), &json!(1)));
    assert_eq!(first["result"], second["result"]);
    assert_eq!(first["result"]["winners"].as_array().unwrap().len(), 1);

    let story = |seed: u64| {
        let bots = json!({"seats": [{"bot": "random"}, {"bot": "random"}], "seed": seed});
        let game = open(&users[0], &with(war.clone(), bots));
        assert_eq!(users[0].get(&format!("{game}?wait=100")).expect(200)["status"], "finished");
        users[0].get(&format!("{game}/log?limit=500")).each("text")
    };
    let told = story(1);
    assert_eq!(told, story(1));
    assert_ne!(told, story(2));
}
