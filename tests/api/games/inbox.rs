//! A user's inbox and own events.

use serde_json::json;

use super::*;
use crate::harness::{Server, require_postgres};

/// Each event as its type and the path of its game, after the `sync` that opens the stream.
fn own_events(user: &Client) -> impl Iterator<Item = String> + use<> {
    let response = user.open("GET", "/api/v1/me/events", b"").unwrap();
    let lines = BufReader::new(response.into_body().into_reader()).lines();
    let mut events =
        lines.filter_map(|line| serde_json::from_str::<Value>(line.unwrap().strip_prefix("data: ")?).ok());
    assert_eq!(events.next().unwrap()["type"], "sync");
    events.filter(|event| event["type"] != "sync").map(|event| describe(&event))
}

fn describe(item: &Value) -> String {
    format!("{} /games/{}", item["type"].as_str().unwrap(), id(&item["game"]))
}

fn inbox(user: &Client) -> Vec<String> {
    user.get("/me/inbox").items().iter().map(describe).collect()
}

/// Plays from an invitation to a declined rematch. Each user listens at the other's node.
fn assert_both_are_told(first: &Server, second: &Server) {
    let users = [first.user("alice"), second.user("bob")];
    let [alice, bob] = &users;
    let carol = first.user("carol");
    let mut bystander = own_events(&carol);
    let mut streams = [own_events(&alice.at(second)), own_events(&bob.at(first))];
    let mut expect = |seat: usize, kind: &str, game: &str| {
        assert_eq!(streams[seat].next().unwrap(), format!("{kind} {game}"))
    };

    let game = open(alice, &ensign(json!([{"deck": IRON_WALL}, {"invite": "bob"}])));
    expect(1, "invitation", &game);
    assert_eq!([inbox(alice), inbox(bob)], [vec![], vec![format!("invitation {game}")]]);

    let mover = join(bob, &game, WOLF_PACK).expect(200)["to_act"][0].as_u64().unwrap() as usize;
    expect(0, "game_started", &game);
    expect(1, "game_started", &game);
    expect(mover, "your_turn", &game);
    assert_eq!([inbox(&users[mover]), inbox(&users[1 - mover])], [vec![format!("your_turn {game}")], vec![]]);

    just(&users[mover], &game, "end_phase");
    just(&users[mover], &game, "end_phase");
    expect(mover, "inbox_changed", &game);
    expect(1 - mover, "your_turn", &game);
    just(bob, &game, "resign");
    expect(0, "game_ended", &game);
    expect(1, "game_ended", &game);

    let rematch = format!("/games/{}", id(&press(bob, &game, "rematch").expect(201)));
    expect(0, "rematch_offer", &rematch);
    assert_eq!([inbox(alice), inbox(bob)], [vec![format!("rematch_offer {rematch}")], vec![]]);
    press(alice, &rematch, "decline").expect(200);
    expect(1, "game_ended", &rematch);
    assert!(inbox(alice).is_empty());

    carol.send("POST", "/auth/logout", b"").expect(204);
    assert_eq!(bystander.next(), None, "she is told nothing, and her stream ends with her token");
}

#[test]
fn a_user_is_told_of_invitations_starts_turns_and_endings() {
    let server = Server::start();
    assert_both_are_told(&server, &server);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_user_s_events_cross_nodes() {
    require_postgres();
    let first = Server::start();
    assert_both_are_told(&first, &Server::on(&first.database, &[]));
}
