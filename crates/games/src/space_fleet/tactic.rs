//! Tactics: the single-use cards that are bought with a fleet.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::event::Event;
use super::handles::{Resolver, StateReader};
use super::illegal_move::IllegalMove;
use super::profile::{BUDGET, Side};
use super::setup::UnitId;
use super::state::Step;
use crate::engine::Seat;
use quarterdeck_cards::catalogue::{CardFault, CardId, Face};

pub(super) const CARD_TYPE: &str = "tactic";
const MAX_EFFECTS: usize = 3;
const MAX_AMOUNT: u8 = 4;

/// The phase in which a tactic is played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Timing {
    Preparation,
    Movement,
    Action,
}

/// What a tactic does for one friendly unit. A boost lasts until the next action phase begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = TacticEffect)]
pub(super) enum Effect {
    ExtraMovement { inches: u8 },
    ExtraDice { dice: u8 },
    Evasion { dice: u8 },
    Rerolls { count: u8 },
    ExtraCommand { count: u8 },
    RestoreShields { points: u8 },
}

impl Effect {
    fn amount(self) -> u8 {
        match self {
            Self::ExtraMovement { inches: amount }
            | Self::ExtraDice { dice: amount }
            | Self::Evasion { dice: amount }
            | Self::Rerolls { count: amount }
            | Self::ExtraCommand { count: amount }
            | Self::RestoreShields { points: amount } => amount,
        }
    }

    fn text(self, round: &str) -> String {
        let amount = self.amount();
        let noun = |one, many| if amount == 1 { one } else { many };
        match self {
            Self::ExtraMovement { .. } => format!("It has +{amount} movement {round}."),
            Self::ExtraDice { .. } => format!("Its volleys gain {amount} {} {round}.", noun("die", "dice")),
            Self::Evasion { .. } => format!("Volleys at it lose {amount} {} {round}.", noun("die", "dice")),
            Self::Rerolls { .. } => format!("It has {amount} {} {round}.", noun("reroll", "rerolls")),
            Self::ExtraCommand { .. } => format!("It has +{amount} command {round}."),
            Self::RestoreShields { .. } => {
                format!("Each of its shield regions regains {amount}, even if down.")
            }
        }
    }
}

/// What a tactic's card says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tactic {
    pub cost: u8,
    pub timing: Timing,
    pub effects: Vec<Effect>,
}

impl Tactic {
    pub(super) fn read(face: &Face) -> Result<Tactic, CardFault> {
        if face.attributes.contains_key("side") {
            Side::read(face)?;
        }
        let timing = match face.string("phase") {
            Some("preparation") => Timing::Preparation,
            Some("movement") => Timing::Movement,
            Some("action") => Timing::Action,
            _ => return Err(CardFault::new("phase", "A tactic's phase is preparation, movement or action.")),
        };
        let effects: Vec<Effect> = face.effects()?;
        let in_bounds = |effect: &Effect| (1..=MAX_AMOUNT).contains(&effect.amount());
        if !(1..=MAX_EFFECTS).contains(&effects.len()) || !effects.iter().all(in_bounds) {
            let limits = format!("A tactic has 1 to {MAX_EFFECTS} effects, each of 1 to {MAX_AMOUNT}.");
            return Err(CardFault::new("effects", limits));
        }
        if timing == Timing::Movement
            && effects.iter().any(|effect| matches!(effect, Effect::ExtraCommand { .. }))
        {
            return Err(CardFault::new(
                "effects",
                "Command is given before movement, so it would come too late.",
            ));
        }
        Ok(Tactic { cost: face.required("cost", 0..=BUDGET)?, timing, effects })
    }

    pub(super) fn text(&self) -> String {
        let (opening, round) = match self.timing {
            Timing::Preparation => ("Preparation: choose one of your units.", "this round"),
            Timing::Movement => ("Movement: play on the unit that is about to move.", "this round"),
            Timing::Action => ("Action: choose one of your units.", "next round"),
        };
        self.effects.iter().fold(opening.to_owned(), |text, effect| format!("{text} {}", effect.text(round)))
    }
}

impl StateReader<'_> {
    /// Where an unplayed copy of `card` is among the setup's tactics.
    fn held(self, seat: Seat, card: &CardId) -> Option<usize> {
        self.hand(seat).find(|&index| self.setup.tactics[index].card == *card)
    }

    pub(super) fn hand(self, seat: Seat) -> impl Iterator<Item = usize> {
        let tactics = &self.setup.tactics;
        (0..tactics.len()).filter(move |&index| tactics[index].seat == seat && !self.state.played[index])
    }

    pub(super) fn check_tactic(self, seat: Seat, card: &CardId, unit: UnitId) -> Result<(), IllegalMove> {
        let index = self.held(seat, card).ok_or(IllegalMove::CardNotHeld)?;
        self.check_friend(seat, unit)?;
        self.check_held_tactic(index, unit)
    }

    fn check_held_tactic(self, index: usize, unit: UnitId) -> Result<(), IllegalMove> {
        let tactic = &self.setup.tactics[index].rules;
        match (tactic.timing, &self.state.step) {
            (Timing::Movement, Step::Movement { unit: moving }) if *moving != unit => {
                Err(IllegalMove::NotMoving)
            }
            (Timing::Preparation, Step::Preparation { .. })
            | (Timing::Movement, Step::Movement { .. })
            | (Timing::Action, Step::Actions { .. }) => Ok(()),
            _ => Err(IllegalMove::WrongPhase),
        }?;
        let helps = |effect: &Effect| match effect {
            Effect::RestoreShields { .. } => self.damaged_regions(unit).next().is_some(),
            Effect::ExtraCommand { .. } => self.has_commander(unit),
            _ => true,
        };
        tactic.effects.iter().any(helps).then_some(()).ok_or(IllegalMove::NoEffect)
    }

    /// Each card that `seat` can play now, with each unit that it would help.
    pub(super) fn tactic_plays(self, seat: Seat) -> impl Iterator<Item = (CardId, UnitId)> {
        let card = move |index: usize| &self.setup.tactics[index].card;
        let distinct = self.hand(seat).filter(move |&index| self.held(seat, card(index)) == Some(index));
        distinct.flat_map(move |index| {
            let helped = self.fleet(seat).filter(move |&unit| self.check_held_tactic(index, unit).is_ok());
            helped.map(move |unit| (card(index).clone(), unit))
        })
    }
}

impl Resolver<'_> {
    pub(super) fn play_tactic(&mut self, seat: Seat, card: &CardId, id: UnitId) {
        let Some(index) = self.reader().held(seat, card) else { return };
        self.state.played[index] = true;
        self.events.public(|| Event::CardPlayed { seat, card: card.clone(), unit: id });
        let profile = &self.setup[id];
        let unit = &mut self.state[id];
        for effect in &self.setup.tactics[index].rules.effects {
            match *effect {
                Effect::ExtraMovement { inches } => unit.boosts.movement += inches,
                Effect::ExtraDice { dice } => unit.boosts.dice += dice,
                Effect::Evasion { dice } => unit.boosts.evasion += dice,
                Effect::Rerolls { count } => unit.boosts.rerolls += count,
                Effect::ExtraCommand { count } => unit.boosts.command += count,
                Effect::RestoreShields { points } => {
                    for shield in &mut unit.shields[..profile.regions().len()] {
                        *shield = (*shield + points).min(profile.shields);
                    }
                }
            }
        }
    }
}
