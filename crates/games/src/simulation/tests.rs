use std::sync::Arc;

use serde_json::json;

use super::*;
use crate::bots::Playout;
use crate::conformance::tricks::Tricks;
use crate::engine::{Outcome, Seat, TableSpec};
use crate::referee::{Adapter, Referee};

const BOTS: &[Bot] = &[Bot::Random, Bot::Greedy];

fn tricks<const TOGETHER: bool>(fault: &str) -> Arc<dyn GameSetup> {
    let table = TableSpec { seats: 2, format: None, pool: Vec::new(), system: Default::default() };
    Adapter::<Tricks<TOGETHER>>::NEW.prepare(&table, &json!(fault), &[]).unwrap()
}

fn run(setup: &dyn GameSetup, seed: u64, games: Range<u64>, threads: usize) -> Tally {
    Simulation { setup, bots: BOTS, seed, impact: false }.run(games, threads, || ControlFlow::Continue(()))
}

#[test]
fn threads_and_batches_do_not_change_a_result_but_the_seed_does() {
    let table = &*tricks::<false>("None");
    let whole = run(table, 7, 0..90, 1);
    assert_eq!(whole.games(), 90);
    for threads in [0, 2, 5, 200] {
        assert_eq!(run(table, 7, 0..90, threads), whole);
    }
    let mut resumed = Tally::default();
    for batch in [60..90, 0..0, 0..25, 25..60] {
        resumed.merge(run(table, 7, batch, 2));
        resumed = serde_json::from_str(&serde_json::to_string(&resumed).unwrap()).unwrap();
    }
    assert_eq!(resumed, whole);
    assert_ne!(run(table, 8, 0..90, 1), whole);
}

#[test]
fn a_cancelled_run_covers_the_first_games_of_its_range() {
    let setup = &*tricks::<false>("None");
    let played = AtomicU64::new(0);
    let stop_after_ten =
        || if played.fetch_add(1, Relaxed) < 9 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let tally = Simulation { setup, bots: BOTS, seed: 7, impact: false }.run(5..u64::MAX, 3, stop_after_ten);
    assert_eq!(tally.games(), played.into_inner());
    assert!(tally.games() >= 10);
    assert_eq!(tally, run(setup, 7, 5..5 + tally.games(), 1));
}

#[test]
fn a_report_counts_what_was_recorded() {
    let mut tally = Tally::new(2);
    for (winner, first, decisions, drew) in
        [(Some(0), 0, 10, true), (Some(0), 1, 20, true), (Some(1), 1, 60, true), (None, 0, 30, false)]
    {
        let reason = if winner.is_some() { "sunk" } else { "level" };
        tally.record(Playout {
            outcome: Some(Outcome { winners: winner.map(Seat).into_iter().collect(), reason }),
            decisions,
            first_player: Seat(first),
            cooperative: false,
            drawn: vec![drew.then(|| "x.ace".into()).into_iter().collect(), Vec::new()],
        });
    }
    let expected = Report {
        games: 4,
        decisions: 120,
        wins: vec![2, 1],
        draws: 1,
        first_player_wins: 2,
        endings: [("level".to_owned(), 1), ("sunk".to_owned(), 3)].into(),
        win_rates: vec![WinRate::new(2, 4), WinRate::new(1, 4)],
        first_player_win_rate: Some(WinRate::new(2, 3)),
        length: GameLength { mean: 30.0, shortest: 10, longest: 60 },
        cards: vec![CardRecord {
            seat: Seat(0),
            card: "x.ace".into(),
            drawn: WinRate::new(2, 3),
            not_drawn: WinRate::new(0, 1),
        }],
        impact: None,
    };
    assert_eq!(tally.report(), expected);
}

#[test]
fn a_lost_cooperative_game_is_no_draw() {
    let report = run(&*tricks::<true>("None"), 1, 0..50, 1).report();
    assert!((1..50).contains(&report.wins[0]));
    assert_eq!((report.wins[1], report.first_player_wins), (report.wins[0], report.wins[0]));
    assert_eq!((report.draws, report.first_player_win_rate), (0, None));
}

#[test]
fn an_endless_game_is_stopped_and_is_neither_won_nor_drawn() {
    let report = run(&*tricks::<false>("NeverEnds"), 1, 0..1, 1).report();
    assert_eq!(report.endings, [("decision_limit".to_owned(), 1)].into());
    assert_eq!((report.decisions, report.wins, report.draws), (100_000, vec![0, 0], 0));
}

#[test]
fn a_report_of_no_games_can_be_stored() {
    let report = Tally::new(2).report();
    assert_eq!(report.wins, [0, 0]);
    assert_eq!(serde_json::from_value::<Report>(json!(report)).unwrap(), report);
}

#[test]
fn intervals_end_where_the_score_test_just_rejects() {
    for (wins, games) in [(81, 263), (1, 29), (500, 1000), (0, 20), (20, 20)] {
        let WinRate { rate, low, high, .. } = WinRate::new(wins, games);
        let z = |p: f64| (rate - p) / (p * (1.0 - p) / games as f64).sqrt();
        assert!(if wins == 0 { low == 0.0 } else { (z(low) - 1.96).abs() < 1e-3 }, "{wins} of {games}");
        assert!(if wins == games { high == 1.0 } else { (z(high) + 1.96).abs() < 1e-3 }, "{wins} of {games}");
    }
    assert_eq!(WinRate::new(50, 100).to_string(), "50.0% (40.4-59.6)");
}
