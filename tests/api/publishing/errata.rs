//! Cards and rules that change after decks have been built.

use std::collections::BTreeMap;

use serde_json::json;

use super::*;
use crate::harness::Server;

#[test]
fn errata_and_withdrawals_are_foreseen_and_then_change_verdicts() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    publish_tidewater(&alice);
    let shoal = list(&[("sprat-shoal", 9)]);
    let guard = list(&[("reef-guard", 3)]);
    let shoal_deck = save(&bob, shoal.clone());
    let guard_deck = save(&bob, guard.clone());
    save(&bob, list(&[("sprat-shoal", 2)]));
    save(&bob, list(&[("reef-guard", 4)]));
    let first = server.get("/systems/tidewater").expect(200);

    let sheet = core_without("Reef Guard").replace("no,9,", "no,4,") + "Eel,unit,,9,1,deep,,,,\n";
    let expected = json!({
        "added": ["tidewater.eel"], "changed": ["tidewater.sprat-shoal"], "withdrawn": ["tidewater.reef-guard"],
        "unchanged": 6, "warnings": [], "decks_made_illegal": 2,
    });
    for (query, versions) in [("?dry_run=true", 0), ("", 1)] {
        let report = upload(&alice, &format!("{CORE_SET}{query}"), &sheet).expect(200);
        assert_eq!(with(report.clone(), expected.clone()), report);
        assert_eq!(version(&server), first["version"].as_i64().unwrap() + versions);
    }
    assert_eq!(codes(&bob.get(&shoal_deck).expect(200)["verdict"]), ["copy_limit"]);
    assert_eq!(codes(&bob.get(&guard_deck).expect(200)["verdict"]).len(), 1);
    assert_eq!(server.get("/cards/tidewater.reef-guard").expect(200)["withdrawn"], true);
    assert!(search(&server, "tidewater", "guard").is_empty());
    let revisions = server.get("/cards/tidewater.sprat-shoal/revisions").items();
    assert_eq!(revisions.iter().map(|card| &card["attributes"]["limit"]).collect::<Vec<_>>(), [4, 9]);
    for list in [shoal, guard] {
        assert!(violations(&server, &with(list, json!({"as_of": first["updated_at"]}))).is_empty());
    }

    assert_eq!(upload(&alice, CORE_SET, CORE).expect(200)["added"], json!(["tidewater.reef-guard"]));
    assert_eq!(bob.get(&guard_deck).expect(200)["verdict"]["legal"], true);

    let promos = "/systems/tidewater/sets/promos";
    let report = upload(&alice, promos, "name,type\nPearl,relic\n").expect(201);
    assert_eq!(report["revised_reprints"], json!(["tidewater.pearl"]));
    let report = upload(&alice, promos, "name,type\n").expect(200);
    assert_eq!((&report["removed"], &report["withdrawn"]), (&json!(["tidewater.pearl"]), &json!([])));
}

fn banning(card: &str, from: &str) -> Value {
    let mut format = standard();
    let ban = json!({"kind": "forbid", "code": "banned", "of": format!("id:{card}"), "from": from});
    format["rules"].as_array_mut().unwrap().push(ban);
    format
}

#[test]
fn a_dated_ban_holds_from_its_day() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    let on = |date: Value| violations(&server, &with(list(&[("kraken", 1)]), json!({"as_of": date})));
    for (from, day_before, is_in_force) in
        [("2999-01-01", "2998-12-31", false), ("2020-06-01", "2020-05-31", true)]
    {
        alice.put("/formats/standard", &banning("kraken", from)).expect(200);
        assert_eq!(on(json!(from)), ["banned"]);
        assert!(on(json!(day_before)).is_empty());
        assert_eq!(on(Value::Null).is_empty(), !is_in_force);
    }
    assert_eq!(server.get("/cards/tidewater.kraken").expect(200)["legal_in"], json!([]));
}

/// Brings a card's `legal_in` into line with a page of changes.
fn apply_legality(card: &mut Value, page: &Value) {
    let Some(formats) = page["formats"].as_array() else { return };
    let allows =
        |id: &&Value| match page["legality"].as_array().unwrap().iter().find(|new| new["format"] == **id) {
            Some(new) => new["allows"] != new["except"].as_array().unwrap().contains(&card["id"]),
            None => card["legal_in"].as_array().unwrap().contains(id),
        };
    card["legal_in"] = formats.iter().map(|format| &format["id"]).filter(allows).cloned().collect();
}

#[test]
fn a_copy_that_follows_the_changes_equals_the_bulk_download() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    let by_id = |page: &Value| -> BTreeMap<_, _> {
        page["items"].as_array().unwrap().iter().map(|card| (card["id"].to_string(), card.clone())).collect()
    };
    let mut copy = BTreeMap::new();
    let mut since = json!(0);
    let mut catch_up = |expected: usize| {
        let path = format!("/systems/tidewater/changes?since={since}&limit=3");
        let mut cursor = String::new();
        loop {
            let page = server.get(&format!("{path}{cursor}")).expect(200);
            assert_eq!(page["total"], expected);
            copy.extend(by_id(&page));
            copy.values_mut().for_each(|card| apply_legality(card, &page));
            assert!(page["version"] != since || page.to_string().len() < 120, "{page}");
            let Some(next) = page["next_cursor"].as_str() else {
                since = page["version"].clone();
                break;
            };
            cursor = format!("&cursor={next}");
        }
        let bulk = server.get("/systems/tidewater/bulk").expect(200);
        assert_eq!((&copy, &since), (&by_id(&bulk), &bulk["version"]));
    };
    catch_up(8);
    catch_up(0);
    upload(&alice, CORE_SET, &core_without("Pearl").replace("Blocks first", "Blocks last")).expect(200);
    catch_up(2);
    alice.put("/formats/standard", &banning("kraken", "2020-01-01")).expect(200);
    catch_up(1);
    // A new format sends no card. What it inherits counts as its own.
    let heir = json!({"system": "tidewater", "name": "Heir", "visibility": "public", "extends": "standard"});
    alice.put("/formats/heir", &heir).expect(201);
    catch_up(0);
    alice.put("/formats/standard", &banning("kraken", "2999-01-01")).expect(200);
    catch_up(1);
    alice.delete("/formats/heir").expect(204);
    catch_up(0);
    alice.put("/formats/standard", &banning("kraken", "2020-01-01")).expect(200);
    catch_up(1);
    // A copy that was made before the ban began has the card wrong, though its version is today's.
    let bulk = server.get("/systems/tidewater/bulk").expect(200);
    let made_on = |date: &str| {
        server.get(&format!("/systems/tidewater/changes?since={}&date={date}", bulk["version"])).each("id")
    };
    assert_eq!(made_on("2019-12-31"), ["tidewater.kraken"]);
    assert!(made_on(bulk["date"].as_str().unwrap()).is_empty());
    upload(&server.user("bob"), "/systems/tidewater/sets/mine?visibility=public", "name,type\nEel,unit\n")
        .expect(201);
    catch_up(0);
    alice.delete(CORE_SET).expect(204);
    catch_up(7);
    server.get("/systems/tidewater/changes?since=999").problem(422, "unknown_version");
}
