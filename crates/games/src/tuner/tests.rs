use serde_json::json;

use super::*;
use crate::testing::{judge, legal_deck, list, snapshot, table};

const FLEET: &str = "space-fleet";

fn settings() -> Settings {
    Settings { keep: Vec::new(), swaps: 2, games: 320, bot: Bot::Greedy, seed: 1 }
}

/// Tunes a small fleet with three tactics against a larger one, in short battles.
fn with_tuner<T>(settings: &Settings, use_it: impl FnOnce(&Tuner) -> T) -> T {
    use_it(&Tuner {
        judge: judge(snapshot(FLEET), FLEET),
        referee: crate::referee(FLEET).unwrap(),
        table: &table(FLEET, Some(FLEET), 2),
        options: &json!({"rounds": 6}),
        deck: &list(FLEET, &[("mace-wing", 1), ("afterburn", 2)]),
        opponents: &[legal_deck(FLEET, FLEET, &list(FLEET, &[("mace-wing", 2)]))],
        settings,
    })
}

fn tune(settings: &Settings, between_steps: impl Fn(Progress) -> Progress) -> TuningResult {
    with_tuner(settings, |tuner| {
        let mut progress = tuner.start(Viewer::Stranger).unwrap();
        while progress.result().is_none() {
            tuner.step(&mut progress).unwrap();
            progress = between_steps(progress);
        }
        assert!(progress.played() <= settings.games.into());
        progress.result().unwrap().clone()
    })
}

#[test]
fn a_weak_deck_gains_by_legal_swaps_and_storing_its_progress_changes_nothing() {
    let settings = Settings { keep: vec![CardId::new(FLEET, "mace-wing")], ..settings() };
    let result = tune(&settings, |progress| progress);
    assert_eq!(result.swaps.len(), 2);
    assert!(result.swaps.iter().all(|swap| swap.remove == CardId::new(FLEET, "afterburn")));
    assert!(result.gain.unwrap().low > 0.2, "{result:?}");
    assert_eq!(result.cards.entries().iter().map(|entry| entry.count.get()).sum::<u32>(), 3);
    legal_deck(FLEET, FLEET, &result.cards);
    assert_eq!(tune(&settings, |progress| Progress::load(&progress.save().unwrap()).unwrap()), result);
}

#[test]
fn a_deck_whose_cards_are_all_kept_has_no_gain() {
    let keep = ["mace-wing", "afterburn"].map(|slug| CardId::new(FLEET, slug)).into();
    let result = tune(&Settings { keep, ..settings() }, |progress| progress);
    assert!(result.swaps.is_empty() && result.gain.is_none());
    assert_eq!(result.after, result.before);
    assert_eq!(result.before.games, 40);
}

#[test]
fn swaps_whose_gain_could_be_luck_are_withheld() {
    let swap = Swap { remove: "a".into(), add: "b".into() };
    let conclude = |only_first| {
        let paired = PairedWins { only_first, only_second: 20 };
        let swaps = vec![swap.clone()];
        let comparison =
            Comparison { cards: DeckList::default(), swaps, seeds: 200, original_wins: 100, paired };
        with_tuner(&settings(), |tuner| tuner.conclude(&comparison))
    };
    assert!(conclude(30).swaps.is_empty());
    assert_eq!(conclude(40).after.wins, 120);
}

#[test]
fn settings_that_make_no_sense_are_refused_at_their_field() {
    for (settings, pointer) in [
        (Settings { swaps: 0, ..settings() }, "/swaps"),
        (Settings { games: MIN_GAMES - 1, ..settings() }, "/games"),
        (Settings { keep: vec!["space-fleet.nothing".into()], ..settings() }, "/keep/0"),
    ] {
        assert_eq!(
            with_tuner(&settings, |tuner| tuner.start(Viewer::Stranger)).unwrap_err().pointer,
            pointer
        );
    }
}
