//! Staleness, refusals, races and retries.

use serde_json::json;

use super::*;
use crate::harness::Server;

#[test]
fn a_move_that_is_stale_or_breaks_a_rule_says_so_and_changes_nothing() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let game = open(&alice, &challenge());
    join(&bob, &game, WOLF_PACK).expect(200);
    let [mover, other] = by_turn(&game, [&alice, &bob]);
    let before = mover.get(&game).expect(200);
    let now = version(&before);
    let end = json!({"type": "end_phase"});
    let from_nowhere = json!({"type": "strike_port", "from": {"row": 2, "column": 2}});

    for stale in [0, now - 1, now + 1, i64::MAX as u64] {
        act(mover, &game, stale, &end).problem(409, "stale_version");
        act(mover, &game, stale, &from_nowhere).problem(409, "stale_version");
    }
    act(other, &game, now, &end).problem(422, "not_your_turn");
    let refusal = act(mover, &game, now, &from_nowhere).expect(422);
    assert!(
        refusal["code"] != "invalid_field" && refusal["detail"].as_str().unwrap().len() > 10,
        "{refusal}"
    );
    for nonsense in
        [json!(null), json!(3), json!({}), json!({"type": "fly"}), json!({"type": "resign", "now": true})]
    {
        let problem = act(mover, &game, now, &nonsense).problem(422, "invalid_field");
        assert!(problem["errors"][0]["pointer"].as_str().unwrap().starts_with("/action"), "{problem}");
    }
    let for_other = json!({"version": now, "action": end, "seat": before["seat"]});
    other.post(&format!("{game}/actions"), &for_other).problem(403, "not_your_seat");
    mover.get(&format!("{game}?wait=121")).problem(400, "invalid_parameter");
    mover.get(&format!("{game}/replay")).problem(409, "game_not_finished");
    assert!(other.get(&format!("{game}/actions")).items().is_empty());
    assert_eq!(mover.get(&game).expect(200), before);

    let moves = race(&vec![mover.clone(); 6], |user| act(user, &game, now, &end));
    assert_eq!(sorted_statuses(&moves), [200, 409, 409, 409, 409, 409]);
    assert_eq!(version(&mover.get(&game).expect(200)), now + 1);
}

#[test]
fn a_request_that_is_sent_again_with_its_key_takes_effect_once() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let keyed = |user: &Client, key: &str| user.header("Idempotency-Key", key);
    let game = open(&keyed(&alice, "table"), &challenge());
    assert_eq!(open(&keyed(&alice, "table"), &challenge()), game);
    keyed(&alice, "table").post("/games", &practice()).problem(422, "idempotency_key_reused");
    assert_eq!(alice.get("/games").items().len(), 1);
    let joined = join(&keyed(&bob, "table"), &game, WOLF_PACK).expect(200);
    assert_eq!(join(&keyed(&bob, "table"), &game, WOLF_PACK).expect(200), joined);

    let mover = by_turn(&game, [&alice, &bob])[0];
    let end = |user: &Client| act(user, &game, version(&joined), &json!({"type": "end_phase"}));
    let twins = race(&vec![keyed(mover, "move"); 4], end);
    let made = twins[0].expect(200);
    assert!(twins.iter().all(|twin| twin.expect(200) == made));
    assert_eq!(version(&mover.get(&game).expect(200)), version(&joined) + 1);
    just(mover, &game, "resign");
    assert_eq!(end(&keyed(mover, "move")).expect(200), made);
    end(&keyed(mover, "another")).problem(409, "stale_version");
}

#[test]
fn orders_written_at_the_same_time_do_not_make_each_other_stale() {
    let server = Server::start();
    let alice = server.user("alice");
    let fleets = json!([{"deck": "space-fleet-crown-armada"}, {"deck": "space-fleet-league-raiders"}]);
    let game = open(&alice, &json!({"system": "space-fleet", "seats": fleets, "seed": 1}));
    let actions = format!("{game}/actions");
    assert_eq!(alice.get(&actions).expect(200)["templates"][0]["type"], "place");
    let both_to_act = std::iter::repeat_with(|| {
        let listed = alice.get(&actions).expect(200);
        act(&alice, &game, version(&listed), &listed["items"][0]).expect(200)
    });
    let now = version(&both_to_act.take(100).find(|game| game["to_act"] == json!([0, 1])).unwrap());

    let order = |seat: u8| {
        let action = alice.get(&format!("{actions}?seat={seat}")).items().remove(0);
        json!({"version": now, "seat": seat, "action": action})
    };
    let first = order(0);
    let second = order(1);
    assert_eq!(alice.post(&actions, &second).expect(200)["seat"], 1);
    alice.post(&actions, &second).problem(409, "stale_version");
    alice.post(&actions, &with(first.clone(), json!({"version": now - 1}))).problem(409, "stale_version");
    assert_eq!(version(&alice.post(&actions, &first).expect(200)), now + 2);
}

#[test]
fn a_user_can_resign_while_a_bot_is_moving() {
    let server = Server::start();
    let alice = server.user("alice");
    let resign = json!({"type": "resign"});
    for bot in ["random", "search"] {
        let game = open(&alice, &ensign(json!([{"deck": IRON_WALL}, {"bot": bot}])));
        let seen = version(&alice.get(&format!("{game}?wait=100")).expect(200));
        act(&alice, &game, seen + 1000, &resign).problem(409, "stale_version");
        just(&alice, &game, "end_phase");
        just(&alice, &game, "end_phase");
        let ended = act(&alice, &game, seen, &resign).expect(200);
        assert_eq!(ended["result"], json!({"winners": [1], "reason": "resigned"}));
    }
}

#[test]
fn a_game_that_goes_on_for_ever_ends_at_the_move_limit() {
    let server = Server::start();
    let alice = server.user("alice");
    let game = open(&alice, &practice());
    server.database.execute("UPDATE games SET version = 19998; UPDATE game_steps SET version = 19998");
    assert_eq!(just(&alice, &game, "end_phase")["status"], "active");
    let ended = just(&alice, &game, "end_phase");
    assert_eq!(version(&ended), 20_000);
    assert_eq!(ended["result"], json!({"winners": [], "reason": "move_limit"}));
    act(&alice, &game, 20_000, &json!({"type": "end_phase"})).problem(422, "game_over");
}
