//! Random queries, each made together with its meaning, put to one card at a time.

use serde_json::{Value as Json, json};

use super::{everything, slugs};
use crate::deck::tests::random::Dice;
use crate::testing::tide;

const SYLLABLES: [&str; 9] = ["ka", "ra", "ken", "sea", "el", "mo", "tu", "vi", "zo"];

fn words(dice: &mut Dice, most: usize) -> String {
    let length = 1 + dice.below(most);
    let word = |_| (0..=dice.below(3)).map(|_| dice.pick(&SYLLABLES)).collect::<String>();
    (0..length).map(word).collect::<Vec<_>>().join(" ")
}

/// Enough cards that rare values and common ones are indexed in their different ways.
pub(super) fn cards(dice: &mut Dice) -> Vec<Json> {
    let card = |id: usize| {
        let mut card = json!({
            "id": format!("c{id}"), "name": words(dice, 2), "text": words(dice, 6),
            "type": dice.pick(&["unit", "spell", "relic"]),
        });
        let values = [
            (
                "cost",
                if dice.one_in(9) { json!("X") } else { json!(dice.between(-3, 9) * dice.between(0, 9)) },
            ),
            ("faction", json!(dice.pick(&SYLLABLES))),
            ("traits", json!([dice.pick(&SYLLABLES[..4]), dice.pick(&SYLLABLES[4..])])),
            ("unique", json!(dice.one_in(2))),
        ];
        values.into_iter().filter(|_| !dice.one_in(5)).for_each(|(attribute, value)| card[attribute] = value);
        card
    };
    (0..300).map(card).collect()
}

type Meaning = Box<dyn Fn(&Json) -> bool>;

fn test(dice: &mut Dice) -> (String, Meaning) {
    let word = dice.pick(&SYLLABLES);
    let phrase = words(dice, 2);
    let number = dice.between(-4, 12);
    let holds = |card: &Json, field: &str, part: &str| card[field].as_str().unwrap().contains(part);
    let is_listed = move |card: &Json| card["traits"].as_array().map(|traits| traits.contains(&json!(word)));
    match dice.below(13) {
        0 => (
            format!("\"{phrase}\" "),
            Box::new(move |card| holds(card, "name", &phrase) || holds(card, "text", &phrase)),
        ),
        1 => (format!("text:{word}"), Box::new(move |card| holds(card, "text", word))),
        2 => (format!("name=\"{phrase}\""), Box::new(move |card| card["name"] == phrase)),
        3 => ("type!=spell".to_owned(), Box::new(|card| card["type"] != "spell")),
        4 => ("zone:main".to_owned(), Box::new(|card| card["type"] != "relic")),
        5 => (format!("faction={word}"), Box::new(move |card| card["faction"] == word)),
        6 => (
            format!("faction!={word}"),
            Box::new(move |card| card["faction"].is_string() && card["faction"] != word),
        ),
        7 => (format!("traits:{word}"), Box::new(move |card| is_listed(card) == Some(true))),
        8 => (format!("traits!={word}"), Box::new(move |card| is_listed(card) == Some(false))),
        9 => ("unique:no".to_owned(), Box::new(|card| card["unique"] == false)),
        10 => ("cost:X".to_owned(), Box::new(|card| card["cost"] == "X")),
        _ => {
            let (sign, orders) =
                dice.pick(&[(":", 0..=0), ("<", -1..=-1), ("<=", -1..=0), (">", 1..=1), (">=", 0..=1)]);
            let meaning = move |card: &Json| {
                card["cost"].as_i64().is_some_and(|cost| orders.contains(&(cost - number).signum()))
            };
            (format!("cost{sign}{number}"), Box::new(meaning))
        }
    }
}

fn query(dice: &mut Dice, depth: usize) -> (String, Meaning) {
    if depth == 0 || dice.one_in(4) {
        return test(dice);
    }
    let ((left, is_left), (right, is_right)) = (query(dice, depth - 1), query(dice, depth - 1));
    match dice.below(3) {
        0 => (format!("-{left}"), Box::new(move |card| !is_left(card))),
        1 => (format!("({left} {right})"), Box::new(move |card| is_left(card) && is_right(card))),
        _ => (format!("({left} or {right})"), Box::new(move |card| is_left(card) || is_right(card))),
    }
}

#[test]
fn search_agrees_with_a_naive_evaluator_on_random_queries() {
    let dice = &mut Dice::new(2);
    let cards = cards(dice);
    let snapshot = tide(&json!(cards), &json!([]));
    let mut telling = 0;
    for _ in 0..1000 {
        let (text, matches) = query(dice, 3);
        let mut expected: Vec<_> =
            cards.iter().filter(|card| matches(card)).map(|card| card["id"].as_str().unwrap()).collect();
        let mut found = slugs(&snapshot, &everything(&text)).unwrap();
        expected.sort_unstable();
        found.sort_unstable();
        assert_eq!(found, expected, "{text}");
        telling += usize::from((1..cards.len()).contains(&found.len()));
    }
    assert!(telling > 600, "only {telling} queries told cards apart");
}
