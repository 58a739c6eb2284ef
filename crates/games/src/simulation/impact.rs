//! What each card does for a deck: the same seeded games are played with it, and with blanks in its place.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::report::Z;
use quarterdeck_cards::catalogue::CardId;

/// The change in win rate that a card's copies make, against cards that do nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CardImpact {
    pub card: CardId,
    /// From -1 to 1: 0.05 is five more wins in a hundred games.
    pub effect: f64,
    /// The lower end of the 95% interval.
    pub low: f64,
    /// The upper end of the 95% interval.
    pub high: f64,
}

/// The difference between two win rates over the same seeds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WinRateDifference)]
pub struct Difference {
    /// From -1 to 1: 0.05 is five more wins in a hundred games.
    pub effect: f64,
    /// The lower end of the 95% interval.
    pub low: f64,
    /// The upper end of the 95% interval.
    pub high: f64,
}

/// Of the seeds that two decks both played, those on which only one of them won.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PairedWins {
    pub(crate) only_first: u64,
    pub(crate) only_second: u64,
}

impl PairedWins {
    pub(crate) fn record(&mut self, first_won: bool, second_won: bool) {
        self.only_first += u64::from(first_won && !second_won);
        self.only_second += u64::from(second_won && !first_won);
    }

    pub(super) fn add(&mut self, other: Self) {
        self.only_first += other.only_first;
        self.only_second += other.only_second;
    }

    /// The first deck's win rate less the second's. The interval is Agresti and Min's, which adds half a game
    /// to each of the four outcomes and so holds even when the decks never differed.
    pub(crate) fn difference(self, seeds: u64) -> Difference {
        let lead = self.only_first as f64 - self.only_second as f64;
        let effect = lead / seeds.max(1) as f64;
        let padded_seeds = seeds as f64 + 2.0;
        let differing = (self.only_first + self.only_second) as f64 + 1.0;
        let centre = lead / padded_seeds;
        let margin = Z * (differing - lead * lead / padded_seeds).sqrt() / padded_seeds;
        Difference {
            effect,
            low: (centre - margin).clamp(-1.0, effect),
            high: (centre + margin).clamp(effect, 1.0),
        }
    }
}

impl CardImpact {
    /// The weakest of some cards, and then those whose intervals overlap its own.
    pub fn weakest(cards: &[Self]) -> Vec<&Self> {
        let mut rising: Vec<_> = cards.iter().collect();
        rising.sort_by(|left, right| left.effect.total_cmp(&right.effect));
        let ceiling = rising.first().map_or(0.0, |card| card.high);
        rising.retain(|card| card.low <= ceiling);
        rising
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use quarterdeck_cards::deck::LegalDeck;
    use serde_json::Value;

    use super::*;
    use crate::bots::Bot;
    use crate::engine::{Chance, Seeded};
    use crate::simulation::{Report, Simulation};
    use crate::testing::{legal_deck, list, starter, table};

    fn report(system: &str, format: &'static str, decks: [LegalDeck; 2], bot: Bot, games: u64) -> Report {
        let table = table(system, Some(format), 2);
        let setup = crate::referee(system).unwrap().prepare(&table, &Value::Null, &decks).unwrap();
        let simulation = Simulation { setup: &*setup, bots: &[bot; 2], seed: 1, impact: true };
        simulation.run(0..games, 1, || ControlFlow::Continue(())).report()
    }

    #[test]
    fn the_interval_holds_the_true_difference_in_about_95_of_100_runs() {
        let chance = &mut Seeded::new(1);
        for (only_first, only_second) in [(20, 10), (3, 1), (15, 15)] {
            let truth = (f64::from(only_first) - f64::from(only_second)) / 100.0;
            let mut holds = || {
                let mut wins = PairedWins::default();
                for roll in (0..200).map(|_| chance.below(100)) {
                    wins.record(roll < only_first, roll >= 100 - only_second);
                }
                let Difference { low, high, .. } = wins.difference(200);
                (low..=high).contains(&truth)
            };
            let held = (0..1000).filter(|_| holds()).count();
            assert!((930..=975).contains(&held), "{held}");
        }
    }

    #[test]
    fn every_card_of_every_zone_but_the_stars_is_measured() {
        for (system, format, id) in [
            ("naval", "captain", "captain-home-fleet"),
            ("space-fleet", "space-fleet", "space-fleet-crown-armada"),
        ] {
            let deck = starter(system, id);
            let impact = report(system, format, [deck.clone(), deck.clone()], Bot::Random, 3).impact.unwrap();
            let mut measured: Vec<_> = impact.iter().map(|impact| &impact.card).collect();
            measured.sort();
            let cards = deck.entries().iter().filter(|entry| entry.card.face.kind != "star");
            assert_eq!(measured, Vec::from_iter(cards.map(|entry| &entry.card.id)));
        }
    }

    #[test]
    fn a_card_that_cannot_be_played_has_no_effect_and_the_only_ship_ranks_first() {
        // With no support craft, the Deploy cards can never be played. Nor can the rest sink a port.
        let dead = ["lower-the-boats", "away-all-craft", "dawn-sortie", "veteran-crew"];
        let walls = ["harbor-boom", "sea-wall", "minefield", "watchtower", "lighthouse", "dry-dock"];
        let idle = dead.iter().chain(&walls).chain(&["spyglass", "damage-control"]).map(|slug| (*slug, 3));
        let deck = |last| {
            let cards = idle.clone().chain([(last, 3), ("iron-duchess", 1), ("guiding-star", 5)]);
            legal_deck("naval", "commander", &list("naval", &Vec::from_iter(cards)))
        };
        let decks = [deck("armored-cruiser"), deck("full-sail")];
        let impact = report("naval", "commander", decks, Bot::Greedy, 30).impact.unwrap();
        assert_eq!(impact[0].card.slug(), "armored-cruiser");
        assert!(impact[0].low > 0.0, "{impact:?}");
        let of_dead = impact.iter().filter(|impact| dead.contains(&impact.card.slug()));
        assert_eq!(Vec::from_iter(of_dead.map(|impact| impact.effect)), [0.0; 4]);
    }

    #[test]
    fn a_fleet_of_blanks_wins_nothing() {
        let wings = legal_deck("space-fleet", "space-fleet", &list("space-fleet", &[("mace-wing", 4)]));
        let report = report("space-fleet", "space-fleet", [wings.clone(), wings], Bot::Random, 10);
        assert!(report.wins[0] > 0);
        assert_eq!(report.impact.unwrap()[0].effect, report.wins[0] as f64 / 10.0);
    }

    #[test]
    fn cards_whose_intervals_overlap_the_weakest_are_tied_with_it() {
        let cards = [("a", 0.3), ("b", 0.05), ("c", 0.0)].map(|(id, effect)| CardImpact {
            card: id.into(),
            effect,
            low: effect - 0.04,
            high: effect + 0.04,
        });
        assert_eq!(CardImpact::weakest(&cards), [&cards[2], &cards[1]]);
    }
}
