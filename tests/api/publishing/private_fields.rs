//! A private attribute reaches maintainers only, by any route, in any revision.

use std::collections::BTreeSet;

use serde_json::json;

use super::*;
use crate::harness::{Server, UNLIMITED};

const SYSTEM: &str = "/systems/tidewater";
const GUARD: &str = "/cards/tidewater.reef-guard";

/// Every private value holds `zq`, or is 7919.
fn sheet(draft: &str) -> String {
    format!(
        "name,type,cost,notes,power,fee\n\
         Reef Guard,unit,2,zqnote {draft},7919,zqfee {draft}\nTide Pool,unit,0,zqpool,,\n"
    )
}

fn leaks(text: &str) -> bool {
    let text = text.to_lowercase();
    ["zqnote", "zqpool", "zqfee", ":7919", ">7919", ",7919", " 7919"]
        .iter()
        .any(|secret| text.contains(secret))
}

/// The first draft is published before anything is private. Gives the day of that.
fn publish(designer: &Client) -> String {
    let attributes = json!({"cost": "integer", "notes": "text", "power": "integer", "fee": "text"});
    let fields = json!({"fee": {"per_printing": true}});
    designer
        .put(SYSTEM, &with(definition(), json!({"attributes": attributes, "fields": fields})))
        .expect(201);
    upload(designer, CORE_SET, &sheet("first")).expect(201);
    let rule = json!({"kind": "sum", "code": "power", "attribute": "power", "max": 1});
    designer.put("/formats/standard", &with(standard(), json!({"rules": [rule]}))).expect(201);
    let moment = designer.get(SYSTEM).expect(200)["updated_at"].as_str().unwrap().to_owned();
    assert!(leaks(&designer.get("/systems/tidewater/bulk").text()));

    let private =
        json!({"fields": {"notes": {"private": true}, "power": {"private": true}, "fee": {"private": true}}});
    assert_says(&designer.patch(SYSTEM, &private).problem(422, "invalid_field"), "`power` is private");
    designer.patch("/formats/standard", &json!({"rules": []})).expect(200);
    designer.patch(SYSTEM, &private).expect(200);
    upload(designer, CORE_SET, &sheet("second")).expect(200);
    moment
}

/// Each request that reads, aimed at the system, with each value of every parameter that has a choice.
fn reads(document: &Value, deck: &str, moment: &str) -> Vec<(String, String, Option<Value>)> {
    let list = list(&[("reef-guard", 1)]);
    let mut requests = Vec::new();
    for (pattern, operations) in document["paths"].as_object().unwrap() {
        let Some(path) = pattern.strip_prefix("/api/v1") else { continue };
        let path = path
            .replace("/systems/{id}", SYSTEM)
            .replace("/cards/{id}", GUARD)
            .replace("/formats/{id}", "/formats/standard")
            .replace("/decks/{id}", deck)
            .replace("{set}", "core")
            .replace("{revision}", "1");
        for (method, operation) in operations.as_object().unwrap() {
            let is_query =
                method == "post" && (operation["tags"][0] == "workshop" || path == "/cards/lookup");
            let is_stream = operation["responses"]["200"]["content"].get("text/event-stream").is_some();
            if (method != "get" && !is_query) || is_stream || path.contains('{') {
                continue;
            }
            let mut fixed = Vec::new();
            let mut choices = vec![String::new()];
            for parameter in operation["parameters"].as_array().into_iter().flatten() {
                let name = parameter["name"].as_str().unwrap();
                let schema = &parameter["schema"];
                let schema =
                    schema["$ref"].as_str().and_then(|name| document.pointer(&name[1..])).unwrap_or(schema);
                let values = schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
                choices.extend(values.map(|value| format!("{name}={value}")));
                match name {
                    "system" => fixed.push("system=tidewater".to_owned()),
                    "q" => fixed.push("q=reef".to_owned()),
                    "format" => fixed.push("format=standard".to_owned()),
                    "as_of" => choices.push(format!("as_of={moment}")),
                    "curve" => choices.push("curve=power".to_owned()),
                    _ => {}
                }
            }
            let bodies = match path.as_str() {
                _ if !is_query => vec![None],
                "/cards/lookup" => vec![Some(json!({"ids": ["tidewater.reef-guard"]}))],
                _ => vec![Some(list.clone()), Some(with(list.clone(), json!({"as_of": moment})))],
            };
            for choice in &choices {
                let query: Vec<_> =
                    fixed.iter().chain([choice]).filter(|part| !part.is_empty()).cloned().collect();
                let target = format!("{path}?{}", query.join("&"));
                requests.extend(bodies.iter().map(|body| (pattern.clone(), target.clone(), body.clone())));
            }
        }
    }
    requests
}

#[test]
fn no_route_gives_a_private_value_to_anyone_but_a_maintainer() {
    let server = Server::with(&[UNLIMITED]);
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| server.user(name));
    let moment = publish(&alice);
    alice.put("/systems/tidewater/members/bob", &json!({"role": "maintainer"})).expect(201);
    alice.put("/systems/tidewater/members/carol", &json!({"role": "reader"})).expect(201);
    let deck = save(&bob, with(list(&[("reef-guard", 1)]), json!({"visibility": "public"})));
    let document = server.send_to_root("GET", "/openapi.json", b"").expect(200);

    let mut shown = BTreeSet::new();
    let mut answered = BTreeSet::new();
    for (pattern, target, body) in reads(&document, &deck, &moment) {
        let ask =
            |user: &Client| body.as_ref().map_or_else(|| user.get(&target), |body| user.post(&target, body));
        // The maintainer asks first, so that whatever the server caches is made for him.
        if leaks(&ask(&bob).text()) {
            shown.insert(pattern.replace("/api/v1", ""));
        }
        for user in [&carol, &*server] {
            let reply = ask(user);
            assert!(reply.status < 500 && !leaks(&reply.text()), "{target}: {}", reply.text());
            answered.extend((reply.status == 200).then(|| pattern.clone()));
        }
    }
    assert!(answered.len() >= 35, "{answered:?}");
    // Pictures and exports are made to be handed on, so they lack private values for maintainers too.
    let for_maintainers = [
        "/cards",
        "/cards/autocomplete",
        "/cards/lookup",
        "/cards/{id}",
        "/cards/{id}/revisions",
        "/systems/{id}/bulk",
        "/systems/{id}/changes",
        "/systems/{id}/fields",
        "/systems/{id}/sets/{set}/sheet",
    ];
    assert_eq!(Vec::from_iter(&shown), for_maintainers);
    assert!(leaks(&alice.get("/me/export").text()));

    let picture = || server.get(&format!("{GUARD}/image.svg")).bytes;
    upload(&alice, "/systems/tidewater/sets/core", &sheet("second").replace("zqfee", "zqfee raised"))
        .expect(200);
    let before = picture();
    upload(&alice, "/systems/tidewater/sets/core", &sheet("second")).expect(200);
    assert_eq!(picture(), before);
}

#[test]
fn a_private_value_cannot_be_guessed_and_outlives_its_attribute() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    publish(&alice);
    for query in ["notes~=second", "has:power", "power>7000", "fee~=zq"] {
        assert_eq!(search(&alice, "tidewater", query), ["tidewater.reef-guard"]);
        assert_says(
            &bob.query("/cards", &[("system", "tidewater"), ("q", query)]).problem(400, "invalid_query"),
            "private",
        );
    }
    assert_eq!(alice.get("/cards?system=tidewater&sort=-notes").each("name"), ["Tide Pool", "Reef Guard"]);
    bob.get("/cards?system=tidewater&sort=-notes").problem(400, "invalid_parameter");
    for rule in [
        json!({"kind": "forbid", "code": "guess", "of": "notes:zqpool"}),
        json!({"kind": "sum", "code": "guess", "attribute": "power", "max": 1}),
        json!({"kind": "copies", "code": "guess", "max": 1, "max_from": "power"}),
        json!({"kind": "count", "code": "guess", "distinct": "notes", "max": 1}),
    ] {
        assert_says(
            &bob.put("/formats/guess", &with(standard(), json!({"rules": [rule]})))
                .problem(422, "invalid_field"),
            "private",
        );
    }

    // A maintainer's sheet and a fan's own still go round unchanged.
    let fan_set = "/systems/tidewater/sets/bob~eel";
    upload(&bob, &format!("{fan_set}?visibility=public"), "name,type,notes\nEel,unit,slippery\n").expect(201);
    for (user, set, cards) in [(&alice, CORE_SET, 2), (&bob, fan_set, 1)] {
        assert_eq!(
            upload(user, set, &user.get(&format!("{set}/sheet")).text()).expect(200)["unchanged"],
            cards
        );
    }
    let eel = |user: &Client| user.get("/cards/tidewater.bob~eel").text().contains("slippery");
    assert_eq!([&bob, &alice, &*server].map(eel), [true, false, false]);
    assert!(!leaks(&bob.get(GUARD).text()));

    let token = alice.post("/tokens", &json!({"name": "CI", "scopes": ["catalogue:write"]})).expect(201);
    let writer = server.with_token(token["token"].as_str().unwrap());
    writer.patch(SYSTEM, &json!({"fields": null})).problem(403, "missing_scope");
    let removal = json!({"attributes": {"notes": null, "power": null, "fee": null}});
    assert!(!leaks(&writer.patch(SYSTEM, &removal).problem(422, "invalid_field").to_string()));
    assert!(!leaks(&upload(&writer, CORE_SET, "name,type\nReef Guard,unit\n").expect(200).to_string()));
    let read = alice.patch(SYSTEM, &removal).expect(200);
    alice.put(SYSTEM, &read).expect(200);
    let server = server.restart();
    let alice = alice.at(&server);
    let history = [&format!("{GUARD}/revisions"), "/cards/tidewater.tide-pool"];
    assert!(history.iter().all(|path| leaks(&alice.get(path).text()) && !leaks(&server.get(path).text())));

    let back = alice.patch(SYSTEM, &json!({"attributes": {"notes": "text"}})).expect(200);
    assert_eq!(back["fields"], json!({"notes": {"private": true}}));
    alice.patch(SYSTEM, &json!({"fields": {"notes": {"private": false}}})).expect(200);
    assert_eq!(server.get(history[1]).expect(200)["attributes"]["notes"], "zqpool");
}

#[test]
fn a_change_to_a_private_value_is_no_erratum() {
    let server = Server::start();
    let alice = server.user("alice");
    publish(&alice);
    let since = version(&server);
    let public =
        |node: &Server| [GUARD, &format!("{GUARD}/revisions")].map(|path| node.get(path).expect(200));
    let before = public(&server);
    let third = sheet("second").replace("zqnote second", "zqnote third");
    assert_eq!(upload(&alice, CORE_SET, &third).expect(200)["changed"], json!(["tidewater.reef-guard"]));
    assert_eq!(public(&server), before);
    assert_eq!(search(&alice, "tidewater", "notes~=third"), ["tidewater.reef-guard"]);

    let changes = format!("{SYSTEM}/changes?since={since}");
    assert!(alice.get(&changes).text().contains("zqnote third"));
    assert!(!server.get(&changes).text().contains("reef-guard"));
    alice.get(&format!("{SYSTEM}/print.pdf?since={since}")).problem(422, "nothing_to_print");

    let server = server.restart();
    assert_eq!(upload(&alice.at(&server), CORE_SET, &third).expect(200)["unchanged"], 2);
    assert_eq!(public(&server), before);
    server.assert_whole();
}
