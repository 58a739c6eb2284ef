//! Plays a game with offered actions, some of them altered, from any seat.
#![no_main]

use std::sync::{Arc, LazyLock};

use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_fuzz::SYSTEMS;
use quarterdeck_games as games;
use quarterdeck_games::engine::{Seat, Seeded, TableSpec};
use quarterdeck_games::referee::{GameSetup, Rejection};
use serde_json::{Value, json};

static GAMES: LazyLock<Vec<Arc<dyn GameSetup>>> = LazyLock::new(|| {
    let prepared = games::referees().zip(SYSTEMS.iter()).map(|(referee, (bundle, snapshot))| {
        let format = referee.formats().last().copied();
        let judge = || snapshot.judge(format.unwrap(), Viewer::Stranger, Default::default()).unwrap();
        let decks: Vec<_> =
            bundle.decks.values().take(2).map(|deck| judge().admit(&deck.cards).unwrap()).collect();
        referee.prepare(&TableSpec::new(snapshot, 2, format), &Value::Null, &decks).unwrap()
    });
    prepared.chain([open_table()]).collect()
});

/// With the decks of the first system.
fn open_table() -> Arc<dyn GameSetup> {
    let (bundle, snapshot) = &SYSTEMS[0];
    let judge = |format| snapshot.judge(format, Viewer::Stranger, Default::default()).unwrap();
    let decks = bundle.decks.values().take(2).map(|deck| judge(&deck.format).admit(&deck.cards).unwrap());
    games::OPEN_TABLE.prepare(&TableSpec::open(snapshot, 2), &Value::Null, &Vec::from_iter(decks)).unwrap()
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

/// Which of the offered actions is played, and how it is altered first.
type Step = (u8, Option<(u8, u8, i64, u8)>);

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Step>)| {
    let (game, steps) = input;
    let chance = &mut Seeded::new(game.into());
    let mut state = Arc::clone(&GAMES[usize::from(game) % GAMES.len()]).start(chance).unwrap().state;
    for (choice, alteration) in steps {
        let Some(mut seat) = state.to_act().first() else { return };
        let mut offered: Vec<Value> = serde_json::from_str(state.actions(seat).unwrap().get()).unwrap();
        let mut action = offered.swap_remove(usize::from(choice) % offered.len());
        if let Some((other, leaf, number, shift)) = alteration {
            let mut leaves = leaves(&mut action);
            let count = leaves.len();
            *leaves[usize::from(leaf) % count] = json!(number >> (shift % 64));
            seat = Seat(other % 2);
        }
        match state.play(seat, &action, chance) {
            Ok(played) => state = played.state,
            Err(rejection) => {
                assert!(alteration.is_some() && !matches!(rejection, Rejection::CorruptData(_)))
            }
        }
        state.view(Some(seat)).unwrap();
    }
});
