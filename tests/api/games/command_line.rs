//! `quarterdeck simulate`.

use std::process::Output;

use serde_json::Value;

use crate::harness::quarterdeck;

fn simulate(arguments: &str, more: &[&str]) -> Output {
    quarterdeck().arg("simulate").args(arguments.split(' ')).args(more).output().unwrap()
}

#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_system_is_simulated_offline_with_one_bot_for_each_seat() {
    for (arguments, seats) in [
        ("--system naval --format captain --bots random,random", 2),
        ("--system air-land-sea --bots greedy,random", 2),
        ("--system clear-the-decks --bots random,random,random", 3),
        (r#"--system space-fleet --bots random,random --options {"rounds":2}"#, 2),
    ] {
        let report: Value =
            serde_json::from_str(&printed(simulate(arguments, &["--games", "4", "--json"]))).unwrap();
        assert_eq!((report["games"].as_u64(), report["wins"].as_array().unwrap().len()), (Some(4), seats));
        let endings = report["endings"].as_object().unwrap().values();
        assert_eq!(endings.map(|games| games.as_u64().unwrap()).sum::<u64>(), 4, "{report}");
    }
}

#[test]
fn a_deck_s_file_plays_as_the_deck_does() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/seed-data/naval/decks/ensign-wolf-pack.json");
    let with_deck = |deck| printed(simulate("--bots random,random --games 10 --seed 1 --deck", &[deck]));
    let report = with_deck("ensign-wolf-pack");
    assert!(
        report.starts_with("10 games of naval (ensign), seed 1.") && report.contains("naval.harbor-sloop")
    );
    assert_eq!(with_deck(file).replace(file, "ensign-wolf-pack"), report);
}

#[test]
fn impact_says_when_its_games_cannot_tell_cards_apart() {
    let report = printed(simulate("--bots random,random --games 2 --seed 1 --impact", &[]));
    assert!(report.ends_with("These games cannot tell the cards apart. Play more.\n"), "{report}");
}

#[test]
fn what_cannot_be_simulated_is_named() {
    for (arguments, cause) in [
        ("--system chess", "air-land-sea"),
        ("--format admiral", "commander"),
        ("--bots random", "2 seats"),
        ("--bots random,clever", "clever"),
        ("--deck captain-home-fleet", "not legal in ensign"),
        ("--system air-land-sea --impact", "no decks"),
        ("--deck nowhere", "nowhere"),
        ("--system air-land-sea --deck ensign-wolf-pack", "0 decks"),
        (r#"--options {"width":99}"#, "columns"),
    ] {
        let output = simulate(arguments, &[]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{arguments}: {message}");
    }
}
