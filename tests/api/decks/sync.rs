//! Keeping an editor's decks in step: the feed of changes, retries, and verdicts in bulk.

use std::collections::BTreeMap;
use std::thread;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::harness::{PASSWORD, Server, UNLIMITED, postgres_server};

/// An editor's copy of a user's decks.
#[derive(Default)]
struct Replica {
    revisions: BTreeMap<String, u64>,
    cursor: Option<String>,
}

impl Replica {
    /// Applies one page, and gives it.
    fn read_page(&mut self, client: &Client, limit: usize) -> Value {
        let since = self.cursor.as_ref().map(|cursor| format!("&since={cursor}")).unwrap_or_default();
        let page = client.get(&format!("/decks/changes?limit={limit}{since}")).expect(200);
        for (id, revision) in revisions(page["items"].as_array().unwrap()) {
            assert!(self.revisions.insert(id, revision) <= Some(revision), "a deck went back in time");
        }
        for id in page["deleted"].as_array().unwrap() {
            self.revisions.remove(id.as_str().unwrap());
        }
        self.cursor = Some(page["cursor"].as_str().unwrap().to_owned());
        page
    }

    #[track_caller]
    fn assert_catches_up(&mut self, client: &Client) {
        while self.read_page(client, 7)["more"] == true {}
        assert_eq!(self.revisions, revisions(&client.get("/decks?mine=true&limit=500").items()));
    }
}

fn revisions(decks: &[Value]) -> BTreeMap<String, u64> {
    let entry = |deck: &Value| (deck["id"].as_str().unwrap().to_owned(), deck["revision"].as_u64().unwrap());
    decks.iter().map(entry).collect()
}

fn id_of(path: &str) -> &str {
    path.strip_prefix("/decks/").unwrap()
}

#[test]
fn the_feed_gives_each_change_once_and_only_to_its_owner() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let mut early = Replica::default();
    early.assert_catches_up(&alice);
    let paths = [(); 5].map(|()| save(&alice, &json!({"visibility": "public"})));
    save(&bob, &json!({"visibility": "public"}));
    alice.delete(&paths[0]).expect(204);

    // A first sync needs no old deletion, but does need one of a deck that an earlier page gave.
    let mut replica = Replica::default();
    let page = replica.read_page(&alice, 2);
    assert_eq!((&page["more"], &page["deleted"]), (&json!(true), &json!([])));
    assert!(page["items"].as_array().unwrap().contains(&alice.get(&paths[1]).expect(200)));
    alice.delete(&paths[1]).expect(204);
    alice.patch(&paths[2], &json!({"name": "Edited while paging"})).expect(200);
    replica.assert_catches_up(&alice);
    let cursor = replica.cursor.clone().unwrap();
    assert_eq!(
        replica.read_page(&alice, 2),
        json!({"items": [], "deleted": [], "cursor": cursor, "more": false})
    );

    alice.send("POST", &format!("{}/revisions/1/restore", paths[2]), b"").expect(200);
    alice.send("POST", &format!("{STARTER}/fork"), b"").expect(201);
    assert!(server.admin(&["take-down", "deck", id_of(&paths[3])]).status.success());
    alice.delete(&paths[4]).expect(204);
    let page = replica.read_page(&alice, 50);
    assert_eq!((page["items"].as_array().unwrap().len(), &page["deleted"]), (3, &json!([id_of(&paths[4])])));
    replica.assert_catches_up(&alice);
    early.assert_catches_up(&alice);
    server.assert_whole();

    server.get("/decks/changes").problem(401, "unauthenticated");
    bob.get(&format!("/decks/changes?since={cursor}")).problem(400, "invalid_parameter");
    alice.get("/decks/changes?since=yesterday").problem(400, "invalid_parameter");

    // Ten thousand deletions later, the one that the old cursor still needs is forgotten.
    server.database.execute(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 9999)
         INSERT INTO deck_changes SELECT 'gone-' || n, owner_id, newest + n, TRUE
         FROM numbers, deck_feeds WHERE owner_id = 'alice';
         UPDATE deck_feeds SET newest = newest + 9999 WHERE owner_id = 'alice'",
    );
    alice.delete(&paths[2]).expect(204);
    alice.get(&format!("/decks/changes?since={cursor}")).problem(422, "unknown_cursor");
    assert_eq!(replica.read_page(&alice, 1)["deleted"], json!(["gone-1"]));
    let mut fresh = Replica::default();
    fresh.assert_catches_up(&alice);

    // As after a backup is restored.
    server.database.execute("UPDATE deck_feeds SET newest = newest - 1");
    alice.get(&format!("/decks/changes?since={}", fresh.cursor.unwrap())).problem(422, "unknown_cursor");
    alice.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
}

#[test]
fn the_feed_misses_nothing_while_two_nodes_write() {
    let first = Server::with(&[UNLIMITED]);
    let second = Server::on(&first.database, &[UNLIMITED]);
    let alice = first.user("alice");
    let at_node = |number: usize| alice.at([&first, &second][number % 2]);
    // Each deck is edited once, so that no later save can make up for one that was missed.
    let paths: Vec<_> = (0..60).map(|_| save(&alice, &json!({}))).collect();
    if postgres_server().is_some() {
        // Some commits lag, so that a change that began later is ready first.
        first.database.execute(
            "CREATE FUNCTION lag_commit() RETURNS trigger LANGUAGE plpgsql AS
             'BEGIN PERFORM pg_sleep(CASE WHEN NEW.stamp % 4 = 0 THEN 0.04 ELSE 0 END); RETURN NULL; END';
             CREATE CONSTRAINT TRIGGER lag_commit AFTER INSERT OR UPDATE ON deck_changes
             INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION lag_commit()",
        );
    }
    let mut replicas = [Replica::default(), Replica::default()];
    replicas[0].assert_catches_up(&alice);

    thread::scope(|scope| {
        let write = |(number, paths): (usize, &[String])| {
            let writer = at_node(number);
            let mut random = StdRng::seed_from_u64(number as u64);
            for path in paths {
                match random.random_range(0..4) {
                    0 => drop(writer.delete(path).expect(204)),
                    1 => drop(save(&writer, &json!({}))),
                    _ => drop(writer.patch(path, &json!({"name": "Edited"})).expect(200)),
                }
            }
        };
        let writers: Vec<_> =
            paths.chunks(10).enumerate().map(|share| scope.spawn(move || write(share))).collect();
        for turn in (0..).take_while(|_| !writers.iter().all(|writer| writer.is_finished())) {
            replicas[0].read_page(&at_node(turn), 500);
            replicas[1].read_page(&at_node(turn + 1), 3);
        }
    });
    for (node, replica) in replicas.iter_mut().enumerate() {
        replica.assert_catches_up(&at_node(node));
    }
}

#[test]
fn a_retried_edit_gets_its_first_answer_and_a_stale_one_the_current_etag() {
    let server = Server::start();
    let alice = server.user("alice");
    let path = save(&alice, &json!({}));
    let attempt = |key: &str, revision: u32| {
        alice.header("Idempotency-Key", key).header("If-Match", &format!("\"{revision}\""))
    };
    let body = json!({"name": "Put", "format": "ensign", "cards": [], "meta": {"zoom": 2}});
    let put = || attempt("put", 1).put(&path, &body);
    let answers = thread::scope(|scope| [(); 6].map(|()| scope.spawn(put)).map(|sent| sent.join().unwrap()));
    let first = answers[0].expect(200);
    assert!(answers.iter().all(|answer| answer.expect(200) == first && answer.header("etag") == "\"2\""));

    let patch = || attempt("patch", 2).patch(&path, &json!({"format": "captain"})).expect(200);
    assert_eq!(patch(), patch());
    assert_eq!(put().expect(200), first);
    attempt("put", 3)
        .put(&path, &json!({"name": "Other", "format": "ensign", "cards": []}))
        .problem(422, "idempotency_key_reused");

    for stale in [attempt("new", 2).put(&path, &body), attempt("new", 1).delete(&path)] {
        stale.problem(412, "stale_revision");
        assert_eq!(stale.header("etag"), "\"3\"");
    }
    // A refusal does not use up its key.
    assert_eq!(attempt("new", 3).put(&path, &body).expect(200)["revision"], 4);

    // A token that may not read gets no more from a retry than it did at first.
    let token = alice.post("/tokens", &json!({"name": "Writer", "scopes": ["decks:write"]})).expect(201);
    let writer = server.with_token(token["token"].as_str().unwrap()).header("Idempotency-Key", "blind");
    let rename = || assert_eq!(writer.patch(&path, &json!({"name": "Blind"})).expect(204), Value::Null);
    rename();
    rename();
    assert_eq!(alice.get(&path).expect(200)["revision"], 5);
    alice.delete(&path).expect(204);
    rename();
    assert_eq!(put().expect(200), first);
}

#[test]
fn a_batch_gets_the_verdicts_that_single_requests_do() {
    let server = Server::start();
    let mut lists = server.get("/decks?starter=true").items();
    lists.extend((1..=30).map(|count| json!({"format": "ensign", "cards": [copies(SLOOP, count)]})));
    lists.insert(3, json!({"format": "modern", "cards": []}));
    let batch = |lists: Value| server.post("/decks/validate/batch", &json!({"lists": lists}));

    let alone = |list: &Value| match server.post("/decks/validate", list) {
        reply if reply.status == 200 => json!({"verdict": reply.expect(200)}),
        reply => json!({"problem": reply.problem(422, "unknown_format")}),
    };
    assert_eq!(batch(json!(lists)).items(), lists.iter().map(alone).collect::<Vec<_>>());

    let empty = json!({"format": "ensign", "cards": []});
    assert_eq!(batch(json!(vec![&empty; 500])).items().len(), 500);
    batch(json!(vec![&empty; 501])).invalid("/lists");
    batch(json!([empty, {"format": "ensign", "cards": [copies(SLOOP, 0)]}]))
        .invalid("/lists/1/cards/0/count");
}
