//! A published game at an open table. The moves themselves are tested in the games crate.

use super::*;
use crate::harness::{Server, quarterdeck};

const SYSTEM: &str = "/systems/tide";
const SHEET: &str =
    "name,type,cost\nCrab,unit,1\nEel,unit,2\nGull,unit,3\nKraken,unit,9\nAdmiral,leader,\nPearl,token,";

/// A game whose decks hold at most three copies of a card.
fn publish(designer: &Client, visibility: &str) {
    let system = json!({
        "name": "Tide", "visibility": visibility, "zones": ["main", "leader"], "attributes": {"cost": "integer"},
        "types": {"unit": "main", "leader": "leader", "token": "main"},
    });
    designer.put(SYSTEM, &system).expect(201);
    upload(designer, SHEET).expect(201);
    let rules = json!([{"kind": "copies", "code": "copies", "max": 3}]);
    let format = json!({"system": "tide", "name": "Standard", "visibility": visibility, "rules": rules});
    designer.put("/formats/tide.standard", &format).expect(201);
}

fn upload(designer: &Client, sheet: &str) -> Reply {
    designer.send("PUT", &format!("{SYSTEM}/sets/core"), sheet.as_bytes())
}

fn deck(user: &Client, cards: &[(&str, u32)]) -> String {
    let cards: Value =
        cards.iter().map(|(slug, count)| json!({"card": format!("tide.{slug}"), "count": count})).collect();
    id(&user.post("/decks", &json!({"name": "Shoal", "format": "tide.standard", "cards": cards})).expect(201))
        .to_owned()
}

fn table(seats: Value) -> Value {
    json!({"system": "tide", "visibility": "unlisted", "seats": seats})
}

#[track_caller]
fn play(user: &Client, game: &str, action: Value) -> Value {
    act(user, game, version(&user.get(game).expect(200)), &action).expect(200)
}

/// One of a seat's `places`, such as its `hand`.
fn place<'a>(game: &'a Value, seat: usize, name: &str) -> &'a Value {
    let view = &game["view"];
    &view["places"][view["players"][seat]["places"][name].as_u64().unwrap() as usize]
}

fn draw() -> Value {
    json!({"type": "draw", "count": 1})
}

#[test]
fn a_published_game_seats_legal_decks_and_no_route_gives_a_hidden_card_away() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    publish(&alice, "public");
    let own = deck(&alice, &[("crab", 3), ("admiral", 1)]);
    alice
        .post("/games", &table(json!([{"deck": deck(&alice, &[("crab", 4)])}])))
        .problem(422, "deck_illegal");
    alice.post("/games", &table(json!(vec![json!({"deck": own}); 7]))).invalid("/seats");
    let bots = json!([{"bot": "random", "deck": own}, {"bot": "greedy", "deck": own}]);
    for refused in [
        alice.post("/games", &table(bots.clone())),
        alice.post("/simulations", &json!({"system": "tide", "seats": bots, "games": 1})),
        alice.post("/tunings", &json!({"deck": own})),
    ] {
        assert!(
            refused.problem(422, "format_not_playable")["detail"].as_str().unwrap().contains("open table")
        );
    }

    let game = open(&alice, &table(json!([{"deck": own}, {"open": true}])));
    join(&bob, &game, &deck(&bob, &[("eel", 4)])).problem(422, "deck_illegal");
    let started = join(&bob, &game, &deck(&bob, &[("eel", 3)])).expect(200);
    assert_eq!([&started["engine"], &started["format"]], ["open-table", "tide.standard"]);
    let streams = [&bob, &*server].map(|viewer| frames(viewer, &format!("{game}/events")));

    // Both draw on the same version, and only the second draw from one pile is stale.
    let drawn = act(&alice, &game, version(&started), &draw()).expect(200);
    act(&bob, &game, version(&started), &draw()).expect(200);
    act(&alice, &game, version(&started), &draw()).problem(409, "stale_version");
    let crab = &place(&drawn, 0, "hand")["cards"][0];
    assert_eq!(crab["card"], "tide.crab");
    let to = &place(&drawn, 0, "table")["id"];
    play(&alice, &game, json!({"type": "move", "cards": [crab["handle"]], "to": to, "face_down": true}));
    play(&alice, &game, json!({"type": "search", "pile": place(&drawn, 0, "draw_pile")["id"]}));
    play(&bob, &game, json!({"type": "move_from", "from": place(&drawn, 1, "hand")["id"], "to": to}));
    play(&bob, &game, json!({"type": "chat", "message": "<b>Good</b> game"}));
    play(&alice, &game, json!({"type": "propose_result", "winners": [0]}));
    assert_eq!(just(&bob, &game, "accept")["result"], json!({"winners": [0], "reason": "agreed"}));

    for (viewer, stream) in [&bob, &*server].into_iter().zip(streams) {
        let read =
            ["", "/log", "/replay", "/cards"].map(|route| viewer.get(&format!("{game}{route}")).expect(200));
        let all = json!([read, Vec::from_iter(stream)]).to_string().to_lowercase();
        assert!(!all.contains("crab") && !all.contains("admiral"), "{all}");
        assert!(all.contains("alice searches their main pile.") && all.contains("bob: <b>good</b> game"));
        assert_eq!(viewer.get(&format!("{game}/cards")).each("name"), ["Eel", "Pearl"]);
        viewer.get(&format!("{game}/cards/tide.crab/image.svg")).problem(404, "not_found");
        assert_eq!(viewer.get(&format!("{game}/cards/tide.eel/image.svg")).status, 200);
    }
    assert_eq!(alice.get(&format!("{game}/cards?ids=tide.crab,tide.gull")).each("name"), ["Crab"]);
    assert_eq!(alice.get(&format!("/decks/{own}/record")).expect(200)["wins"], 1);
}

#[test]
fn a_private_games_table_is_for_its_members_and_a_restart_brings_the_latest_cards() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    publish(&alice, "private");
    let piles = json!([{"name": "main", "shared": true}, {"name": "leader", "face_up": true}]);
    alice.patch(SYSTEM, &json!({"table": {"piles": [{"name": "Main"}]}})).invalid("/table/piles/0/name");
    alice.patch(SYSTEM, &json!({"table": {"piles": piles}})).expect(200);
    let saved = alice.patch(SYSTEM, &json!({"table": {"opening_hand": 1}})).expect(200);
    assert_eq!(saved["table"]["piles"][0], piles[0]);

    let own = deck(&alice, &[("crab", 3), ("admiral", 1)]);
    let with_guest = |guest| with(table(json!([{"deck": own}, guest])), json!({"options": {"decks": 1}}));
    alice.post("/games", &with_guest(json!({"invite": "bob"}))).problem(422, "not_a_member");
    alice
        .post("/games", &with(with_guest(json!({"open": true})), json!({"visibility": "public"})))
        .invalid("/visibility");
    let game = open(&alice, &with_guest(json!({"open": true})));
    bob.get(&game).problem(403, "not_a_member");
    press(&bob, &game, "join").problem(403, "not_a_member");
    alice.put(&format!("{SYSTEM}/members/bob"), &json!({"role": "reader"})).expect(201);
    let started = press(&bob, &game, "join").expect(200);
    assert_eq!(place(&started, 1, "hand")["cards"][0]["card"], "tide.crab");
    for route in ["", "/log", "/events", "/cards", "/cards/tide.admiral/image.svg"] {
        server.get(&format!("{game}{route}")).problem(403, "not_a_member");
    }

    upload(&alice, &SHEET.replace("Crab,unit,1", "Crab,unit,5")).expect(200);
    let cost =
        |game: &str| bob.get(&format!("{game}/cards?ids=tide.crab")).items()[0]["attributes"]["cost"].clone();
    assert_eq!(cost(&game), 1);
    just(&alice, &game, "propose_restart");
    assert_eq!(just(&bob, &game, "accept")["result"]["reason"], "restarted");
    let next = format!("/games/{}", id(&press(&alice, &game, "rematch").expect(201)));
    press(&bob, &game, "rematch").expect(201);
    assert_eq!([cost(&game), cost(&next)], [1, 5]);
    assert_eq!(alice.get(&format!("/decks/{own}/record")).expect(200)["draws"], 0);

    // A player keeps a running game without being a member any more, and it outlasts its system.
    alice.delete(&format!("{SYSTEM}/members/bob")).expect(204);
    assert_eq!(cost(&next), 5);
    alice.delete(&format!("/decks/{own}")).expect(204);
    alice.delete(SYSTEM).expect(204);
    play(&bob, &next, draw());
    assert_eq!(bob.get(&format!("{next}/log")).each("text").last().unwrap(), "bob draws Crab.");
}

#[test]
fn seats_act_at_once_and_play_on_when_one_resigns_and_one_deletes_their_account() {
    let server = Server::start();
    let users = ["alice", "bob", "carol", "dave"].map(|name| server.user(name));
    let [alice, bob, carol, dave] = &users;
    publish(alice, "public");
    let decks = users.each_ref().map(|user| deck(user, &[("crab", 3), ("eel", 3)]));
    let game =
        open(alice, &table(json!([{"deck": decks[0]}, {"open": true}, {"open": true}, {"open": true}])));
    let started =
        (1..4).map(|seat| version(&join(&users[seat], &game, &decks[seat]).expect(200))).max().unwrap();

    let wound = json!({"type": "change_seat_counter", "seat": 0, "name": "Wounds", "amount": 1});
    race(&users, |user| {
        (0..25).for_each(|_| drop(act(user, &game, started, &wound).expect(200)));
        act(user, &game, started, &draw())
    })
    .iter()
    .for_each(|drawn| drop(drawn.expect(200)));
    assert_eq!(bob.get(&game).expect(200)["view"]["players"][0]["counters"][0]["value"], 100);

    let resigned = just(alice, &game, "resign");
    assert_eq!(json!([resigned["status"], resigned["to_act"]]), json!(["active", [1]]));
    act(alice, &game, version(&resigned), &json!({"type": "resign"})).problem(422, "seat_has_left");
    for (user, message) in [(dave, "Ahoy from Dave"), (bob, "Ahoy from Bob")] {
        play(user, &game, json!({"type": "chat", "message": message}));
    }
    let chat = dave.get("/me/export").expect(200)["chat"].take();
    assert_eq!(json!([chat[0]["message"], chat[1]]), json!(["Ahoy from Dave", null]));
    let spoken = format!("{game}/events?after={}", version(&resigned));
    assert!(frames(bob, &spoken).next().unwrap().to_string().contains("Ahoy from Dave"));
    dave.json("DELETE", "/me", &json!({"password": crate::harness::PASSWORD})).expect(204);
    read_until(bob, &game, |game| game["view"]["players"][3]["has_left"] == true);
    let spoken = Value::from_iter(frames(bob, &spoken).take(2)).to_string();
    assert!(
        spoken.contains("[deleted]") && spoken.contains("from Bob") && !spoken.contains("from Dave"),
        "{spoken}"
    );
    assert_eq!(server.database.count("game_steps WHERE action || events LIKE '%from Dave%'"), 0);
    play(bob, &game, json!({"type": "propose_result", "winners": []}));
    assert_eq!(just(carol, &game, "accept")["result"], json!({"winners": [], "reason": "agreed"}));
    let record = |seat: usize| users[seat].get(&format!("/decks/{}/record", decks[seat])).expect(200);
    assert_eq!([&record(0)["losses"], &record(1)["draws"]], [1, 1]);

    // Every stored state is read back from its keyframe, in pages that start between two of them.
    let wounds = all_pages(bob, &format!("{game}/replay"), 7)
        .into_iter()
        .filter_map(|frame| frame["view"]["players"][0]["counters"][0]["value"].as_u64());
    let mut wounds = Vec::from_iter(wounds);
    wounds.dedup();
    assert_eq!(wounds, Vec::from_iter(1..=100));
    let check =
        quarterdeck().env("DATABASE_URL", &server.database.url).args(["admin", "check"]).output().unwrap();
    assert!(check.status.success(), "{check:?}");
}

#[test]
fn a_seat_that_runs_out_of_time_leaves_and_the_next_clock_runs() {
    let server = Server::start();
    let alice = server.user("alice");
    publish(&alice, "private");
    let seat = json!({"deck": deck(&alice, &[("crab", 3)])});
    let game = open(&alice, &with(table(json!([seat, seat, seat])), json!({"turn_seconds": 1})));
    let ended = read_until(&alice, &game, |game| game["status"] == "finished");
    assert_eq!(ended["result"], json!({"winners": [2], "reason": "timeout"}));

    // A client that knows no rules can finish a game here too.
    let game = open(&alice, &table(json!([seat])));
    for pick in (0..).step_by(7) {
        let listed = alice.get(&format!("{game}/actions")).expect(200);
        let items = listed["items"].as_array().unwrap();
        let action = if pick < 200 { &items[pick % (items.len() - 1)] } else { items.last().unwrap() };
        if act(&alice, &game, version(&listed), action).expect(200)["status"] == "finished" {
            return assert!(pick >= 200);
        }
    }
}
