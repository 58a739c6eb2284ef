//! The suite passes a sound game, and catches each kind of fault. Every game's schemas are whole.

use std::collections::BTreeMap;
use std::panic::catch_unwind;

use serde_json::json;

use super::run;
use super::tricks::{Fault, Tricks};
use crate::referee::Schemas;

#[test]
fn a_sound_game_passes() {
    run::<Tricks<false>>(&Fault::None, 2, 0..20);
    run::<Tricks<true>>(&Fault::None, 2, 0..20);
}

#[test]
fn each_fault_is_caught_by_the_check_meant_for_it() {
    let complaints = [
        (Fault::NeverEnds, "does not end"),
        (Fault::LosesACard, "not conserved"),
        (Fault::OffersTooMuch, "does not come back as its move"),
        (Fault::AcceptsTooMuch, "was not offered"),
        (Fault::Overflows, "overflow"),
        (Fault::ForgetsAField, "loading changes the state"),
        (Fault::HasItsOwnDice, "replay goes another way"),
        (Fault::LeaksInView, "shows what is hidden"),
        (Fault::LeaksInRefusal, "gives away a secret"),
        (Fault::LeaksInOrder, "or their order"),
        (Fault::RedealsNothing, "hardly varies"),
        (Fault::RedealsInPart, "(\"unseen\", 0) hardly varies"),
        (Fault::SaysNothing, "has no sentence"),
    ];
    for (fault, complaint) in complaints {
        let cause = catch_unwind(|| run::<Tricks<false>>(&fault, 2, 0..20)).expect_err(complaint);
        let message =
            cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
        assert!(message.is_some_and(|message| message.contains(complaint)), "{fault:?}: {message:?}");
    }
}

#[test]
fn each_name_in_a_games_schemas_means_exactly_one_type() {
    for referee in crate::referees() {
        let Schemas { options, view, action, event, template, effects, components } = referee.schemas();
        let system = referee.system();
        let mut named = BTreeMap::new();
        for (name, schema) in &components {
            let first = named.entry(name.as_str()).or_insert_with(|| json!(schema));
            assert_eq!(*first, json!(schema), "{system} has two types called {name}");
        }
        let document = json!([options, view, action, event, template, effects, named]).to_string();
        for reference in document.split("#/components/schemas/").skip(1) {
            let name = reference.split('"').next().unwrap();
            assert!(named.contains_key(name), "{system} refers to {name}, but does not define it");
        }
    }
}
