//! `kill -9` under a load of every kind of write.
#![cfg(target_os = "linux")]

use std::io::Cursor;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use super::{assert_whole, eventually, new_deck, next_move, practice_game};
use crate::harness::{Client, Server};

const CARDS_IN_SHEET: usize = 20;
const FIRST_ART_WIDTH: u32 = 60;

/// A write that was sent, with its answer if one arrived.
struct Sent {
    path: String,
    key: String,
    body: Value,
    answer: Option<Value>,
}

/// One user's writers, which go on until the server dies.
struct Writers<'a> {
    user: &'a Client,
    answered: AtomicUsize,
}

impl Writers<'_> {
    /// Posts what `next` gives, each with an idempotency key.
    fn post(&self, path: &str, next: impl Fn() -> Option<Value>) -> Vec<Sent> {
        let mut sent = Vec::<Sent>::new();
        while sent.len() < 2000
            && sent.last().is_none_or(|last| last.answer.is_some())
            && let Some(body) = next()
        {
            let key = format!("{:x}", rand::random::<u64>());
            let keyed = self.user.header("Idempotency-Key", &key);
            let reply = keyed.try_send("POST", &format!("/api/v1{path}"), body.to_string().as_bytes());
            let answer = reply.ok().map(|reply| reply.expect(if path == "/decks" { 201 } else { 200 }));
            self.answered.fetch_add(1, Ordering::SeqCst);
            sent.push(Sent { path: path.to_owned(), key, body, answer });
        }
        sent
    }

    /// Puts edition 1, 2 and so on of a file. Gives the last that was acknowledged.
    fn put(&self, path: &str, edition: fn(u32) -> Vec<u8>) -> u32 {
        let mut stored = 0;
        while let Ok(reply) = self.user.try_send("PUT", &format!("/api/v1{path}"), &edition(stored + 1)) {
            reply.expect(200);
            stored += 1;
        }
        stored
    }
}

/// Every card's cost is the number of the edition.
fn sheet(edition: u32) -> Vec<u8> {
    let rows: String =
        (0..CARDS_IN_SHEET).map(|card| format!("c{card},Card {card},unit,{edition}\n")).collect();
    format!("id,name,type,cost\n{rows}").into()
}

/// Each edition is a pixel wider.
fn art(edition: u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbImage::new(FIRST_ART_WIDTH + edition, 40).write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

/// A published system with edition 0 of its sheet and art, and the paths of those and of an open table.
struct Published {
    system: String,
    set: String,
    art: String,
    table: String,
}

impl Published {
    fn new(user: &Client, system: String) -> Self {
        let definition = json!({"name": system, "zones": ["main"], "types": {"unit": "main"}, "attributes": {"cost": "integer"}});
        user.put(&format!("/systems/{system}"), &definition).expect(201);
        let set = format!("/systems/{system}/sets/core");
        user.send("PUT", &set, &sheet(0)).expect(201);
        let art_path = format!("/cards/{system}.c0/art");
        assert!(user.send("PUT", &art_path, &art(0)).status < 300);

        let format = format!("{system}.open");
        user.put(&format!("/formats/{format}"), &json!({"system": system, "name": "Open"})).expect(201);
        let deck = json!({"name": "Solo", "format": format, "cards": [{"card": format!("{system}.c0"), "count": 9}]});
        let seats = json!([{"deck": user.post("/decks", &deck).expect(201)["id"]}]);
        let game = user.post("/games", &json!({"system": system, "seats": seats})).expect(201);
        Self { system, set, art: art_path, table: format!("/games/{}", game["id"].as_str().unwrap()) }
    }

    /// A shuffle, unless the server has gone.
    fn next_move(&self, user: &Client) -> Option<Value> {
        let game = user.try_send("GET", &format!("/api/v1{}", self.table), b"").ok()?.expect(200);
        let action = json!({"type": "shuffle", "place": game["view"]["players"][0]["places"]["draw_pile"]});
        Some(json!({"version": game["version"], "action": action}))
    }

    /// Each file is the last acknowledged edition or the one that was under way, and never a mix.
    fn assert_holds(&self, user: &Client, sheet_edition: u32, art_edition: u32) {
        let cards = user.get(&format!("/cards?system={}", self.system)).items();
        let costs: Vec<_> =
            cards.iter().map(|card| card["attributes"]["cost"].as_u64().unwrap() as u32).collect();
        assert_eq!(costs, [costs[0]; CARDS_IN_SHEET]);
        assert!([sheet_edition, sheet_edition + 1].contains(&costs[0]));

        let width = image::load_from_memory(&user.get(&self.art).bytes).unwrap().width();
        assert!([art_edition, art_edition + 1].contains(&(width - FIRST_ART_WIDTH)));
    }
}

fn version(user: &Client, game: &str) -> usize {
    user.get(&format!("{game}?seat=0")).expect(200)["version"].as_u64().unwrap() as usize
}

fn retry(user: &Client, writes: &[Sent]) {
    for Sent { path, key, body, .. } in writes {
        assert!(user.header("Idempotency-Key", key).post(path, body).status < 300);
    }
}

/// `QUARTERDECK_TEST_KILLS` sets the number of rounds.
#[test]
fn after_kill_9_every_acknowledged_write_is_there_and_a_retry_takes_effect_once() {
    let rounds = std::env::var("QUARTERDECK_TEST_KILLS").map_or(3, |rounds| rounds.parse().unwrap());
    let mut server = Server::start();
    for round in 0..rounds {
        let user = server.user(&format!("writer-{round}"));
        let published = Published::new(&user, format!("tide-{round}"));
        let games = [practice_game(&user), published.table.clone()];
        let first_versions = games.each_ref().map(|game| version(&user, game));
        let writers = Writers { user: &user, answered: AtomicUsize::new(0) };
        let (decks, moves, [sheet_edition, art_edition]) = thread::scope(|scope| {
            let savers = [(); 3].map(|()| scope.spawn(|| writers.post("/decks", || Some(new_deck()))));
            let movers = [
                scope
                    .spawn(|| writers.post(&format!("{}/actions", games[0]), || next_move(&user, &games[0]))),
                scope.spawn(|| writers.post(&format!("{}/actions", games[1]), || published.next_move(&user))),
            ];
            let uploaders = [
                scope.spawn(|| writers.put(&published.set, sheet)),
                scope.spawn(|| writers.put(&published.art, art)),
            ];
            eventually("writes were answered", || writers.answered.load(Ordering::SeqCst) > 20);
            thread::sleep(Duration::from_micros(round * 7919 % 20_000));
            server.signal("KILL");
            (
                savers.into_iter().flat_map(|saver| saver.join().unwrap()).collect::<Vec<_>>(),
                movers.map(|mover| mover.join().unwrap()),
                uploaders.map(|uploader| uploader.join().unwrap()),
            )
        });

        server = server.restart();
        let user = user.at(&server);
        published.assert_holds(&user, sheet_edition, art_edition);
        for deck in decks.iter().filter_map(|sent| sent.answer.as_ref()) {
            assert_eq!(&user.get(&format!("/decks/{}", deck["id"].as_str().unwrap())).expect(200), deck);
        }
        retry(&user, &decks);
        assert_eq!(user.get("/decks?mine=true&format=ensign&limit=500").items().len(), decks.len().min(500));
        for ((game, first_version), moves) in games.iter().zip(first_versions).zip(&moves) {
            assert!(
                version(&user, game)
                    >= first_version + moves.iter().filter(|sent| sent.answer.is_some()).count()
            );
            retry(&user, moves);
            assert_eq!(version(&user, game), first_version + moves.len());
        }
    }
    assert_whole(&server.database);
}
