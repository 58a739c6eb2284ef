//! Bots, written once against the rulebook trait. A bot sees a game only through `PlayerKnowledge`, so it
//! cannot cheat: it plays on *worlds*, which are random guesses at the hidden cards (determinisation).

mod knowledge;
mod lookahead;
mod playout;
mod search;
mod strategy;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use knowledge::PlayerKnowledge;
pub use playout::Playout;
pub(crate) use playout::playout;
pub(crate) use strategy::{Effort, Strategy};

use crate::engine::{Chance, Seat};

/// A computer player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bot {
    /// Picks any legal move.
    Random,
    /// Picks the move that looks best at once.
    Greedy,
    /// Searches a tree of moves over many guesses at what is hidden.
    Search,
}

impl Bot {
    /// Weakest first.
    pub const ALL: [Bot; 3] = [Bot::Random, Bot::Greedy, Bot::Search];

    /// The name that the API and the command line use.
    ///
    /// ```
    /// use quarterdeck_games::bots::Bot;
    ///
    /// assert_eq!(Bot::Greedy.name().parse(), Ok(Bot::Greedy));
    /// assert!("clever".parse::<Bot>().is_err());
    /// ```
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Search => "search",
        }
    }

    /// The bot's move in `seat`; `None` if the seat has no choice.
    pub(crate) fn choose<G: Strategy>(
        self,
        setup: &G::Setup,
        state: &G::State,
        seat: Seat,
        chance: &mut dyn Chance,
    ) -> Option<G::Move> {
        if G::outcome(setup, state).is_some() {
            return None;
        }
        self.decide(&PlayerKnowledge::<G>::new(setup, state, seat), &mut Vec::new(), chance)
    }

    /// `moves` is scratch space, which a playout reuses.
    fn decide<G: Strategy>(
        self,
        knowledge: &PlayerKnowledge<G>,
        moves: &mut Vec<G::Move>,
        chance: &mut dyn Chance,
    ) -> Option<G::Move> {
        knowledge.choices(moves);
        if moves.len() < 2 {
            return moves.pop();
        }
        let best = match self {
            Self::Random => chance.index(moves.len()),
            Self::Greedy => lookahead::rank(knowledge, moves, chance).first()?.index,
            Self::Search => search::best(knowledge, moves, chance)?,
        };
        Some(moves.swap_remove(best))
    }
}

impl fmt::Display for Bot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that is no bot's.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no bot called {0:?}; the bots are random, greedy and search")]
pub struct UnknownBot(String);

impl FromStr for Bot {
    type Err = UnknownBot;

    fn from_str(name: &str) -> Result<Self, UnknownBot> {
        Self::ALL.into_iter().find(|bot| bot.name() == name).ok_or_else(|| UnknownBot(name.to_owned()))
    }
}
