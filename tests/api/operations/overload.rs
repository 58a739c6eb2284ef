//! A node that is asked for more costly work than it can queue.

use std::sync::mpsc;
use std::thread;

use serde_json::json;

use crate::harness::{Client, PASSWORD, Reply, Server, UNLIMITED};

/// One address may have 256 waiting. The rest allows for those that finish while the others arrive.
const FLOOD: usize = 400;

/// Each registration hashes a password. `None` once the server has gone.
fn register(client: &Client, address: &str, username: &str) -> Option<Reply> {
    let body = json!({"username": username, "password": PASSWORD}).to_string();
    client.header("X-Forwarded-For", address).try_send("POST", "/api/v1/auth/register", body.as_bytes()).ok()
}

#[test]
fn past_its_share_of_a_worker_pool_one_address_gets_busy_and_others_are_served() {
    let server = Server::with(&[UNLIMITED]);
    let client = Client::clone(&server);
    let (sender, replies) = mpsc::channel();
    thread::scope(|scope| {
        for number in 0..FLOOD {
            let sender = sender.clone();
            let client = &client;
            scope.spawn(move || sender.send(register(client, "203.0.113.1", &format!("user-{number}"))));
        }
        drop(sender);

        let refused = replies.iter().flatten().find(|reply| reply.status != 201).expect("none was refused");
        let problem = refused.problem(503, "busy");
        assert!(problem["detail"].as_str().unwrap().contains("sign-ins"), "{problem}");
        assert_eq!(refused.header("retry-after"), "2");

        register(&client, "203.0.113.2", "alice").unwrap().expect(201);
        client.get("/cards").expect(200);
        let served = server.database.count("users");
        assert!(served < 256, "the other address waited for {served} of the flood");
        // Ends the requests that still wait.
        drop(server);
    });
}
