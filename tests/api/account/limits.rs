//! Rate limits, the throttle on wrong passwords, and slow clients. Addresses are only ever named in headers.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::{app, log_in, scoped};
use crate::harness::{Client, PASSWORD, Reply, Server, UNLIMITED};

const PROXIED: (&str, &str) = ("QUARTERDECK_TRUSTED_PROXIES", "127.0.0.1, 192.0.2.0/24");
const WRONG: &str = "not the password";

fn from(client: &Client, addresses: &str) -> Client {
    client.header("X-Forwarded-For", addresses)
}

#[track_caller]
fn assert_limited(reply: &Reply) {
    reply.problem(429, "rate_limited");
    assert!((1..=60).contains(&reply.header("retry-after").parse::<u32>().unwrap()));
}

/// How many requests are let through before the first is refused. Allowances refill meanwhile.
#[track_caller]
fn allowance(most: usize, send: impl Fn(usize) -> Reply) -> usize {
    let refused = (0..most).map(|number| (number, send(number))).find(|(_, reply)| reply.status == 429);
    let (allowed, reply) = refused.expect("no request was refused");
    assert_limited(&reply);
    allowed
}

#[test]
fn requests_are_limited_by_address_unless_they_are_a_users() {
    let server = Server::with(&[PROXIED]);
    let alice = server.user("alice");
    let flooder = from(&server, "2001:db8::1");
    // A bad token, another address in the same /64 and a forged hop buy no allowance of their own.
    let disguised = |number| {
        from(&server, &format!("198.51.100.{}, 2001:db8::{:x}, 192.0.2.9", number % 200, number % 999))
    };
    let allowed = allowance(20_000, |number| disguised(number).with_token("forged").get("/me"));
    assert!(allowed >= 2000, "{allowed}");
    allowance(1000, |_| {
        let reply = flooder.get("/me");
        assert!(reply.header("access-control-expose-headers").contains("retry-after"));
        reply
    });

    for _ in 0..50 {
        from(&alice, "2001:db8::1").get("/me").expect(200);
        flooder.send_to_root("GET", "/healthz", b"").expect(200);
        from(&server, "2001:db8:0:1::1").get("/me").problem(401, "unauthenticated");
    }
    assert_eq!(allowance(20, |_| alice.get("/me/export")), 10);
}

#[test]
fn an_address_that_keeps_sending_unknown_or_revoked_tokens_has_no_more_looked_up() {
    let server = Server::with(&[PROXIED]);
    let alice = server.user("alice");
    let working = scoped(&alice, &["decks:read"]);
    let my_decks = |client: &Client, address| from(client, address).get("/decks?mine=true");
    my_decks(&working, "203.0.113.1").expect(200);
    let leaver = server.user("bob");
    leaver.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);

    // The address's allowance of requests is 2,000, so this refusal is for the tokens.
    let allowed = allowance(1900, |number| match number % 2 {
        0 => my_decks(&server.with_token(&format!("qdp_{number}")), "203.0.113.1"),
        _ => my_decks(&leaver, "203.0.113.1"),
    });
    assert!(allowed >= 1000, "{allowed}");

    my_decks(&working, "203.0.113.1").expect(200);
    from(&server, "203.0.113.1").get("/systems").expect(200);
    assert_eq!(my_decks(&leaver, "203.0.113.2").status, 401);
}

#[test]
fn wrong_passwords_are_throttled_by_account_and_by_address() {
    let server = Server::with(&[PROXIED]);
    let alice = server.user("alice");
    server.user("bob");
    let [first, second, third] =
        ["203.0.113.1", "203.0.113.2:4711", "203.0.113.3"].map(|address| from(&server, address));

    // Every place that takes a password draws on one allowance, and guesses sent together gain nothing.
    let hers = from(&alice, "203.0.113.1");
    let change =
        |password| hers.post("/me/password", &json!({"current_password": password, "new_password": WRONG}));
    let leave = |password| hers.json("DELETE", "/me", &json!({"password": password}));
    assert_eq!(
        [change(WRONG), leave(WRONG), app::answer(&first, &[("password", WRONG)])].map(|reply| reply.status),
        [403; 3]
    );
    let cores = thread::available_parallelism().unwrap().get();
    let checked = thread::scope(|scope| {
        let guesses =
            Vec::from_iter((0..20 + cores).map(|_| scope.spawn(|| log_in(&first, "alice", WRONG).status)));
        guesses.into_iter().map(|guess| guess.join().unwrap()).filter(|status| *status == 401).count()
    });
    assert!((7..=7 + cores).contains(&checked), "{checked}");
    for reply in [log_in(&first, "alice", PASSWORD), change(PASSWORD), leave(PASSWORD)] {
        assert_limited(&reply);
    }
    let page = app::answer(&first, &[]);
    assert!(
        page.status == 429
            && page.text().contains("Too many wrong passwords")
            && !page.header("retry-after").is_empty()
    );

    // One address cannot lock her out, but many together are stopped too.
    log_in(&second, "alice", PASSWORD).expect(200);
    allowance(20, |number| log_in(&from(&server, &format!("198.51.100.{number}")), "alice", WRONG));
    assert_limited(&log_in(&third, "alice", PASSWORD));

    // A name that nobody has is throttled just the same, and then the address is for every name.
    assert_eq!(allowance(12, |_| log_in(&first, "nobody", WRONG)), 10);
    log_in(&first, "bob", PASSWORD).expect(200);
    allowance(20, |number| log_in(&first, &format!("user-{number}"), WRONG));
    assert_limited(&log_in(&first, "bob", PASSWORD));
    log_in(&third, "bob", PASSWORD).expect(200);
}

#[test]
fn new_accounts_are_limited_by_address() {
    let server = Server::with(&[PROXIED]);
    let register = |address, number| {
        let account = json!({"username": format!("user-{number}"), "password": PASSWORD});
        from(&server, address).post("/auth/register", &account)
    };
    assert!(allowance(120, |number| register("203.0.113.1", number)) >= 100);
    register("203.0.113.2", 120).expect(201);
}

#[test]
fn a_forwarded_address_counts_only_from_a_trusted_proxy_and_limits_can_be_lifted() {
    let guess =
        |server: &Server, number| log_in(&from(server, &format!("203.0.113.{number}")), "nobody", WRONG);
    let server = Server::with(&[("QUARTERDECK_TRUSTED_PROXIES", "none")]);
    assert_eq!(allowance(12, |number| guess(&server, number)), 10);
    let unlimited = Server::with(&[UNLIMITED]);
    assert!((0..12).all(|_| guess(&unlimited, 1).status == 401));
}

#[test]
fn a_client_that_never_finishes_its_request_is_sent_away() {
    let server = Server::start();
    let half_a_head = "GET /healthz HTTP/1.1\r\nHost: te";
    let after_a_whole_one = format!("{half_a_head}st\r\n\r\n{half_a_head}");
    let half_a_body = "POST /api/v1/decks/validate HTTP/1.1\r\nHost: test\r\nContent-Length: 2\r\n\r\n{";
    let cases =
        [(half_a_head, "HTTP/1.1 408"), (&after_a_whole_one, "HTTP/1.1 408"), (half_a_body, "body_too_slow")];
    let connections = cases.map(|(sent, refusal)| {
        let mut connection = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        connection.set_read_timeout(Some(Duration::from_secs(40))).unwrap();
        connection.write_all(sent.as_bytes()).unwrap();
        (connection, refusal)
    });
    for (mut connection, refusal) in connections {
        let mut answers = String::new();
        connection.read_to_string(&mut answers).unwrap();
        assert!(answers.contains(refusal), "{answers}");
    }
}
