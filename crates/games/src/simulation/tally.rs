//! The running counts of a simulation.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CardImpact, CardRecord, Difference, GameLength, PairedWins, Report, WinRate};
use crate::bots::Playout;
use crate::engine::Seat;
use quarterdeck_cards::catalogue::CardId;

/// The ending of a game that was stopped unfinished.
const DECISION_LIMIT: &str = "decision_limit";

/// Whole-number counts over some games. It can be stored, and merged with others in any order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    games: u64,
    decisions: u64,
    shortest: Option<u32>,
    longest: u32,
    draws: u64,
    /// Over the games in which one side beat another.
    first_player: Score,
    /// Cooperative games won, which `first_player` leaves out.
    shared_wins: u64,
    endings: BTreeMap<String, u64>,
    seats: Vec<SeatTally>,
    /// Seat 0's deck, against the same deck with blanks for a card.
    impact: BTreeMap<CardId, PairedWins>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct SeatTally {
    wins: u64,
    /// Over the games in which the seat drew each card.
    drawn: BTreeMap<CardId, Score>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Score {
    wins: u64,
    games: u64,
}

impl Score {
    fn of_one(won: bool) -> Self {
        Self { wins: won.into(), games: 1 }
    }

    fn add(&mut self, other: Self) {
        self.wins += other.wins;
        self.games += other.games;
    }

    fn rate(self) -> WinRate {
        WinRate::new(self.wins, self.games)
    }
}

impl Tally {
    /// No games yet, at a table of `seats`.
    pub fn new(seats: usize) -> Self {
        Self { seats: vec![SeatTally::default(); seats], ..Self::default() }
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    pub(super) fn record(&mut self, playout: Playout) {
        let Playout { outcome, decisions, first_player, cooperative, drawn } = playout;
        let winners = outcome.map(|outcome| outcome.winners).unwrap_or_default();
        self.games += 1;
        self.decisions += u64::from(decisions);
        self.note_lengths(Some(decisions), decisions);
        match (cooperative, winners.is_empty()) {
            (true, lost) => self.shared_wins += u64::from(!lost),
            (false, true) => self.draws += u64::from(outcome.is_some()),
            (false, false) => self.first_player.add(Score::of_one(winners.contains(first_player))),
        }
        let reason = outcome.map_or(DECISION_LIMIT, |outcome| outcome.reason);
        *self.endings.entry(reason.to_owned()).or_default() += 1;
        for ((seat, tally), cards) in Seat::all(drawn.len()).zip(self.first_seats(drawn.len())).zip(drawn) {
            let won = winners.contains(seat);
            tally.wins += u64::from(won);
            cards.into_iter().for_each(|card| tally.drawn.entry(card).or_default().add(Score::of_one(won)));
        }
    }

    pub(super) fn record_impact(&mut self, card: &CardId, won_with: bool, won_without: bool) {
        self.impact.entry(card.clone()).or_default().record(won_with, won_without);
    }

    /// Adds the counts of other games at the same table.
    pub fn merge(&mut self, other: Tally) {
        self.games += other.games;
        self.decisions += other.decisions;
        self.note_lengths(other.shortest, other.longest);
        self.draws += other.draws;
        self.first_player.add(other.first_player);
        self.shared_wins += other.shared_wins;
        for (reason, count) in other.endings {
            *self.endings.entry(reason).or_default() += count;
        }
        for (card, wins) in other.impact {
            self.impact.entry(card).or_default().add(wins);
        }
        for (tally, other) in self.first_seats(other.seats.len()).iter_mut().zip(other.seats) {
            tally.wins += other.wins;
            other.drawn.into_iter().for_each(|(card, score)| tally.drawn.entry(card).or_default().add(score));
        }
    }

    pub fn report(&self) -> Report {
        let seats = Seat::all(self.seats.len()).zip(&self.seats);
        let cards = seats.flat_map(|(seat, tally)| {
            tally.drawn.iter().map(move |(card, drawn)| CardRecord {
                seat,
                card: card.clone(),
                drawn: drawn.rate(),
                not_drawn: WinRate::new(tally.wins - drawn.wins, self.games - drawn.games),
            })
        });
        Report {
            games: self.games,
            decisions: self.decisions,
            wins: self.seats.iter().map(|seat| seat.wins).collect(),
            draws: self.draws,
            first_player_wins: self.first_player.wins + self.shared_wins,
            endings: self.endings.clone(),
            win_rates: self.seats.iter().map(|seat| WinRate::new(seat.wins, self.games)).collect(),
            first_player_win_rate: (self.first_player.games > 0).then(|| self.first_player.rate()),
            length: GameLength {
                mean: self.decisions as f64 / self.games.max(1) as f64,
                shortest: self.shortest.unwrap_or(0),
                longest: self.longest,
            },
            cards: cards.collect(),
            impact: (!self.impact.is_empty()).then(|| self.ranked_impact()),
        }
    }

    fn ranked_impact(&self) -> Vec<CardImpact> {
        let impact = |(card, wins): (&CardId, &PairedWins)| {
            let Difference { effect, low, high } = wins.difference(self.games);
            CardImpact { card: card.clone(), effect, low, high }
        };
        let mut ranked: Vec<_> = self.impact.iter().map(impact).collect();
        ranked.sort_by(|left, right| right.effect.total_cmp(&left.effect));
        ranked
    }

    fn note_lengths(&mut self, shortest: Option<u32>, longest: u32) {
        self.shortest = self.shortest.into_iter().chain(shortest).min();
        self.longest = self.longest.max(longest);
    }

    fn first_seats(&mut self, count: usize) -> &mut [SeatTally] {
        self.seats.resize_with(self.seats.len().max(count), SeatTally::default);
        &mut self.seats[..count]
    }
}
