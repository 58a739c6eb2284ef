//! What each release stored, as recorded under `tests/kept/`, opens whole and plays on.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{assert_whole, run};
use crate::harness::{Client, Database, PASSWORD, Server, quarterdeck};

/// These follow today's cards and today's wording, and so are not promised.
const MAY_CHANGE: [&str; 4] = ["verdict", "legal_in", "catalogue_version", "message"];

fn recordings() -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kept")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let folders: Vec<_> = paths.filter(|path| path.join("answers.json").exists()).collect();
    assert!(!folders.is_empty());
    folders
}

#[test]
fn every_released_database_opens_whole_and_plays_on() {
    for recording in recordings() {
        assert_kept(&recording, database_of(&recording));
    }
}

fn database_of(recording: &Path) -> Database {
    Database::recorded(&recording.join("sqlite.db.gz"))
}

#[test]
fn a_migration_that_is_killed_at_any_step_is_undone_or_complete() {
    let migrations = |database: &Database| database.count("__diesel_schema_migrations") as usize;
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let recording = root.join("tests/kept/1");
    let mut database = database_of(&recording);
    let released = migrations(&database);
    let all = fs::read_dir(root.join("migrations/sqlite")).unwrap().count();
    for step in 0..all - released {
        // A kill that came too late has left nothing to migrate.
        if migrations(&database) == all {
            database = database_of(&recording);
        }
        let mut command = quarterdeck();
        command.envs([("DATABASE_URL", &*database.url), ("QUARTERDECK_BIND", "127.0.0.1:0")]);
        let mut node = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(node.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        assert!(log.filter(|line| line.contains("migrating the database")).nth(step).is_some());
        node.kill().unwrap();
        node.wait().unwrap();
        assert!([released, all].contains(&migrations(&database)), "step {step}");
    }
    assert_kept(&recording, database);
}

#[test]
fn every_released_backup_restores_whole_and_plays_on() {
    for recording in recordings() {
        let database = Database::new();
        let output = run(&database, &["restore", recording.join("backup").to_str().unwrap()]);
        assert!(output.status.success(), "{output:?}");
        assert_kept(&recording, database);
    }
}

fn assert_kept(recording: &Path, database: Database) {
    let answers: Value = serde_json::from_slice(&fs::read(recording.join("answers.json")).unwrap()).unwrap();
    let listed = |name: &str| answers[name].as_array().unwrap();
    let server = Server::on(&Arc::new(database), &[]);
    let users = ["alice", "bob"].map(|name| {
        let tokens = server.post("/auth/login", &json!({"username": name, "password": PASSWORD})).expect(200);
        server.with_token(tokens["access_token"].as_str().unwrap())
    });
    let script = server.with_token(answers["personal_token"].as_str().unwrap());
    assert!(!script.get("/decks?mine=true").items().is_empty());

    for (path, then) in answers["reads"].as_object().unwrap() {
        assert_still_says(&users[0].get(path).expect(200), then, path);
    }
    // The first recording has no pictures.
    for (path, then) in answers["pictures"].as_object().into_iter().flatten() {
        assert_eq!(BASE64_STANDARD.encode(users[0].get(path).bytes), *then, "{path}");
    }
    for link in answers["picture_links"].as_array().into_iter().flatten() {
        assert_eq!(server.send_to_root("GET", link.as_str().unwrap(), b"").status, 200, "{link}");
    }
    for export in listed("exports") {
        let path = format!("/decks/import?format={}", export["format"].as_str().unwrap());
        let imported = server.send("POST", &path, export["file"].as_str().unwrap().as_bytes()).expect(200);
        assert_eq!(entries(&imported), entries(export), "{}", export["file"]);
    }
    for game in listed("finished").iter().map(|path| path.as_str().unwrap()) {
        assert_eq!(frames_in_replay(&users[1], game), answers["reads"][game]["version"]);
    }
    for game in listed("running") {
        play_on(&users, game.as_str().unwrap());
    }
    assert_whole(&server.database);
}

/// An answer may gain fields, and nothing else.
fn assert_still_says(now: &Value, then: &Value, at: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            let is_narration = |name: &str| name == "text" && then.contains_key("event");
            let is_promised = |name: &str| !MAY_CHANGE.contains(&name) && !is_narration(name);
            for (name, value) in then.iter().filter(|(name, _)| is_promised(name)) {
                assert!(now.contains_key(name), "{at} has lost {name}");
                assert_still_says(&now[name], value, &format!("{at}/{name}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_still_says(now, then, at));
        }
        _ => assert_eq!(now, then, "{at}"),
    }
}

fn entries(deck: &Value) -> Vec<String> {
    let mut entries: Vec<_> = deck["cards"].as_array().unwrap().iter().map(Value::to_string).collect();
    entries.sort();
    entries
}

fn frames_in_replay(user: &Client, game: &str) -> usize {
    let mut frames = 0;
    let mut cursor = String::new();
    loop {
        let page = user.get(&format!("{game}/replay?limit=500{cursor}")).expect(200);
        frames += page["items"].as_array().unwrap().len();
        let Some(next) = page["next_cursor"].as_str() else { return frames };
        cursor = format!("&cursor={next}");
    }
}

fn play_on(users: &[Client; 2], path: &str) {
    let mut game = users[0].get(path).expect(200);
    assert_eq!(game["status"], "active");
    for _ in 0..30 {
        let Some(seat) = game["to_act"][0].as_u64() else { return };
        let mover = &users[seat as usize];
        let actions = format!("{path}/actions");
        let listed = mover.get(&actions).expect(200);
        game = mover
            .post(&actions, &json!({"version": listed["version"], "action": listed["items"][0]}))
            .expect(200);
    }
}
