//! Event streams and held requests.

use std::io::Write;
use std::net::TcpStream;

use serde_json::json;

use super::*;
use crate::harness::Server;

#[test]
fn a_stream_resumes_without_gaps_or_repeats_and_ends_with_its_game() {
    let server = Server::start();
    let alice = server.user("alice");
    let game = open(&alice, &with(practice(), json!({"visibility": "public"})));
    let events = format!("{game}/events");
    let spectator = frames(&server, &events);
    let mut first = frames(&alice, &events);
    let mut received = vec![first.next().unwrap()];
    for _ in 0..2 {
        just(&alice, &game, "end_phase");
        received.push(first.next().unwrap());
    }
    drop(first);

    // More than the backlog keeps, and more than one read catches up.
    let mut newest = 3;
    for _ in 0..40 {
        newest = version(&act(&alice, &game, newest, &json!({"type": "end_phase"})).expect(200));
    }
    let resumed = frames(&alice.header("Last-Event-ID", "3"), &events);
    just(&alice, &game, "end_phase");
    let last = just(&alice, &game, "resign");
    received.extend(resumed);

    assert!(received.iter().map(version).eq(1..=version(&last)));
    assert_eq!(received, alice.get(&format!("{game}/replay")).items());
    assert_eq!(Vec::from_iter(spectator), server.get(&format!("{game}/replay")).items());
    alice.get(&format!("{events}?after={}", version(&last))).expect(204);
    alice.header("Last-Event-ID", &version(&last).to_string()).get(&events).expect(204);
    for unknown in ["46", "-1", "soon"] {
        alice.header("Last-Event-ID", unknown).get(&events).problem(400, "invalid_parameter");
    }
}

#[test]
fn a_held_request_is_answered_when_what_it_waits_for_happens() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let game = open(&alice, &challenge());
    assert_eq!(alice.get(&format!("{game}?wait=1")).expect(200)["status"], "waiting");
    join(&bob, &game, WOLF_PACK).expect(200);
    let [mover, other] = by_turn(&game, [&alice, &bob]);
    thread::scope(|scope| {
        let held = |query| {
            let path = format!("{game}?wait=100{query}");
            scope.spawn(move || other.get(&path).expect(200))
        };
        let for_turn = held("");
        let for_change = held("&after=2");
        just(mover, &game, "end_phase");
        assert_eq!(version(&for_change.join().unwrap()), 3);
        just(mover, &game, "end_phase");
        let turn = for_turn.join().unwrap();
        assert_eq!((version(&turn), &turn["to_act"][0]), (4, &turn["seat"]));
    });

    let mut stream = frames(&alice, &format!("{game}/events"));
    assert!(stream.next().is_some());
    alice.send("POST", "/auth/logout", b"").expect(204);
    assert_eq!(stream.next(), None, "a stream does not outlive its token");

    let expiry = chrono::Utc::now() + Duration::from_secs(3);
    let token = bob
        .post("/tokens", &json!({"name": "Brief", "scopes": ["games:play"], "expires_at": expiry}))
        .expect(201);
    let brief = frames(&bob.with_token(token["token"].as_str().unwrap()), &format!("{game}/events"));
    let mut lasting = frames(&bob, &format!("{game}/events"));
    assert_eq!(brief.count(), 1, "nor a token that expires");
    assert!(lasting.next().is_some() && server.admin(&["reset-password", "bob"]).status.success());
    assert_eq!(lasting.next(), None, "nor one that another process revokes");
}

#[test]
fn a_user_or_an_address_has_only_so_many_streams() {
    let server = Server::start();
    let alice = server.user("alice");
    let game = open(&alice, &challenge());
    let streams: Vec<_> = (0..100).map(|_| frames(&alice, &format!("{game}/events"))).collect();
    let refusal = alice.get(&format!("{game}/events")).problem(429, "rate_limited");
    assert!(refusal["detail"].as_str().unwrap().contains("100 streams"), "{refusal}");
    alice.post(&format!("{game}/cancel"), &json!({})).expect(200);
    assert!(streams.into_iter().all(|stream| stream.count() == 2));
    assert_eq!(frames(&alice, &format!("{game}/events")).count(), 1);

    let events = format!("{}/events", open(&alice, &with(practice(), json!({"visibility": "public"}))));
    let watch = |_| {
        let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        write!(socket, "GET /api/v1{events} HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
        socket.peek(&mut [0]).map(|_| socket).unwrap()
    };
    let _spectators: Vec<_> = (0..500).map(watch).collect();
    server.get(&events).problem(429, "rate_limited");
    assert!(frames(&server.header("X-Forwarded-For", "203.0.113.1"), &events).next().is_some());
}
