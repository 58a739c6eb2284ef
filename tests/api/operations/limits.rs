//! Sizes and quotas at and just past their limits, and floods, on a server whose memory is capped.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use serde_json::json;

use super::{assert_whole, eventually, new_deck};
use crate::harness::{Client, PASSWORD, Reply, Server};

fn capped(rate_limit: &str) -> Server {
    // A fixed number of cores keeps the threads' stacks, which count toward the cap, the same everywhere.
    let mut command = Command::new("taskset");
    let cores = std::fs::read_to_string("/proc/self/status").unwrap();
    let first = cores
        .split("Cpus_allowed_list:")
        .nth(1)
        .unwrap()
        .trim_start()
        .split(['-', ',', '\n'])
        .next()
        .unwrap();
    command.args(["-c", first, "prlimit", "--data=536870912", env!("CARGO_BIN_EXE_quarterdeck")]);
    Server::spawn(command, &crate::harness::Database::new().into(), &[("QUARTERDECK_RATE_LIMIT", rate_limit)])
}

#[test]
fn each_size_and_quota_holds_at_its_limit_and_refuses_just_past_it() {
    let server = capped("on");
    let alice = server.user("alice");
    let system = json!({"name": "Tide", "zones": ["main"], "types": {"unit": "main"}});
    alice.put("/systems/tide", &system).expect(201);

    for (request, most) in [
        ("POST /api/v1/decks", 1 << 20),
        ("POST /api/v1/decks/import?format=ensign", 2 << 20),
        ("PUT /api/v1/systems/tide/sets/core", 64 << 20),
    ] {
        assert_eq!(alice.status_of_declaring(request, most + 1), 413, "{request}");
    }
    let search = |query: String| server.query("/cards", &[("q", &query)]).status;
    let entries = |count| {
        server
            .post(
                "/decks/validate",
                &json!({"format": "ensign", "cards": vec![&new_deck()["cards"][0]; count]}),
            )
            .status
    };
    let rules = |count| {
        let rules = vec![json!({"kind": "count", "code": "size", "max": 1}); count];
        alice.put("/formats/tide", &json!({"system": "tide", "name": "Tide", "rules": rules})).status
    };
    assert_eq!([500, 501].map(|length| search("a".repeat(length))), [200, 400]);
    assert_eq!(
        [16, 17].map(|depth| search(format!("{}a{}", "(".repeat(depth), ")".repeat(depth)))),
        [200, 400]
    );
    assert_eq!([1000, 1001].map(entries), [200, 422]);
    assert_eq!([200, 201].map(rules), [201, 422]);

    let systems = (2..=51).map(|number| alice.put(&format!("/systems/tide-{number}"), &system).status);
    assert_eq!(systems.skip(48).collect::<Vec<_>>(), [201, 409]);
    let decks = thread::scope(|scope| {
        let savers = [(); 4]
            .map(|()| scope.spawn(|| (0..499).all(|_| alice.post("/decks", &new_deck()).status == 201)));
        assert!(savers.into_iter().all(|saver| saver.join().unwrap()));
        [(); 5].map(|()| alice.post("/decks", &new_deck()).status)
    });
    assert_eq!(decks, [201, 201, 201, 201, 409]);
    assert_whole(&server.database);
}

#[test]
fn the_quotas_of_games_formats_and_simulations_refuse_just_past_their_limits() {
    let server = capped("on");
    let alice = server.user("alice");
    let assert_quota = |most: usize, create: &dyn Fn(usize) -> Reply| {
        assert!((0..most).all(|number| create(number).status < 300));
        let refusal = create(most).problem(409, "quota_exceeded");
        assert!(refusal["detail"].as_str().unwrap().contains(&most.to_string()), "{refusal}");
    };
    let table = json!({"system": "air-land-sea", "seats": [{}, {}]});
    assert_quota(200, &|_| alice.post("/games", &table));

    alice
        .put("/systems/tide", &json!({"name": "Tide", "zones": ["main"], "types": {"unit": "main"}}))
        .expect(201);
    let format = json!({"system": "tide", "name": "Tide", "rules": []});
    assert_quota(200, &|number| alice.put(&format!("/formats/tide-{number}"), &format));

    let plan = json!({"system": "air-land-sea", "seats": [{"bot": "random"}, {"bot": "random"}], "games": 1});
    assert_quota(200, &|_| {
        let reply = alice.post("/simulations", &plan);
        if reply.status == 202 {
            let path = format!("/simulations/{}", reply.expect(202)["id"].as_str().unwrap());
            eventually("it finished", || alice.get(&path).expect(200)["status"] == "finished");
        }
        reply
    });
    assert_whole(&server.database);
}

/// No clock is read: reads that waited behind the flood could not all finish before it does.
#[test]
fn catalogue_reads_overtake_a_flood_of_logins_pictures_repairs_and_simulations() {
    const EACH: usize = 8;
    const FLOOD: usize = EACH * 2 + 2;
    let server = capped("off");
    let alice = server.user("alice");
    let seats = json!([{"bot": "search"}, {"bot": "search"}]);
    for _ in 0..4 {
        alice
            .post(
                "/simulations",
                &json!({"system": "naval", "format": "ensign", "seats": seats, "games": 1000}),
            )
            .expect(202);
    }
    let cards = server.get("/cards").each("id");
    let answered = AtomicUsize::new(0);
    let flood = |client: &Client, number: usize| {
        let reply = match number / EACH {
            0 => client.post("/auth/login", &json!({"username": "alice", "password": PASSWORD})),
            1 => client.post("/decks/repair", &new_deck()),
            _ => client.get(&format!("/cards/{}/image.png", cards[number])),
        };
        assert_eq!(reply.status, 200);
        answered.fetch_add(1, Ordering::SeqCst);
    };
    thread::scope(|scope| {
        for number in 0..FLOOD {
            let flood = &flood;
            let client = &*server;
            scope.spawn(move || flood(client, number));
        }
        eventually("the flood arrived", || answered.load(Ordering::SeqCst) > 0);
        (0..20).for_each(|_| drop(server.get("/cards?q=sloop").expect(200)));
        assert!(answered.load(Ordering::SeqCst) < FLOOD, "the reads waited for the whole flood");
    });
    assert_whole(&server.database);
}
