//! The two effect vocabularies, one for each side, and the text that they print.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cards::Kind;

/// A number of cards or tokens in an effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "u8")]
pub(super) struct Amount(pub u8);

impl TryFrom<u8> for Amount {
    type Error = &'static str;

    fn try_from(amount: u8) -> Result<Self, Self::Error> {
        if (1..=5).contains(&amount) { Ok(Self(amount)) } else { Err("an amount runs from 1 to 5") }
    }
}

impl Amount {
    pub(super) fn of(self, noun: &str) -> String {
        format!("{} {noun}{}", self.0, if self.0 == 1 { "" } else { "s" })
    }
}

/// What a player card does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Power {
    Draw { cards: Amount },
    LiftHandLimit {},
    Evade {},
    Repel { tokens: Amount },
    Repair { tokens: Amount },
    DoubleShot {},
    AnySize {},
    AnyShot {},
    FastReload {},
    Brace {},
    Destroy { targets: Vec<Kind> },
    Capture {},
    Chaser { neighbour: Side },
    Recover {},
    Jinx {},
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Side {
    Left,
    Right,
}

/// What a power is pointed at when its card is played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TargetKind {
    Nothing,
    Cannon,
    Stack,
    /// It acts at a moment of its own, so its card is never simply played.
    OwnMoment,
}

impl Power {
    pub(super) fn aim(&self) -> TargetKind {
        match self {
            Self::Draw { .. } | Self::LiftHandLimit {} | Self::Evade {} => TargetKind::Nothing,
            Self::Repel { .. }
            | Self::Repair { .. }
            | Self::DoubleShot {}
            | Self::AnySize {}
            | Self::AnyShot {}
            | Self::FastReload {}
            | Self::Brace {} => TargetKind::Cannon,
            Self::Destroy { .. } | Self::Capture {} => TargetKind::Stack,
            Self::Chaser { .. } | Self::Recover {} | Self::Jinx {} => TargetKind::OwnMoment,
        }
    }

    pub(super) fn text(&self) -> String {
        match self {
            Self::Draw { cards } => format!("Planning: draw {}.", cards.of("card")),
            Self::LiftHandLimit {} => "Planning: you have no hand limit this turn or your next.".into(),
            Self::Evade {} => "Planning: no enemy gun counterattacks this turn.".into(),
            Self::Repel { tokens } => {
                format!("Planning: take {} off the chosen cannon.", tokens.of("Boarder token"))
            }
            Self::Repair { tokens } => {
                format!("Planning: take {} off the chosen cannon.", tokens.of("Damage token"))
            }
            Self::DoubleShot {} => "Attack: the chosen cannon may fire a second ammunition card.".into(),
            Self::AnySize {} => "Attack: the chosen cannon counts as every size.".into(),
            Self::AnyShot {} => "Attack: the chosen cannon's ammunition counts as every kind.".into(),
            Self::FastReload {} => "Attack: the chosen cannon stays Ready after firing.".into(),
            Self::Brace {} => "Planning: the chosen cannon takes no Damage this turn.".into(),
            Self::Destroy { targets } => {
                let kinds: Vec<_> = targets.iter().map(Kind::to_string).collect();
                format!("Attack: destroy one face-up card ({}), whatever its grid.", kinds.join(", "))
            }
            Self::Capture {} => "Attack: remove a face-up gun. If you are short of a cannon, regain one, \
                                 Ready but unable to fire this turn."
                .into(),
            Self::Chaser { neighbour } => format!(
                "While the player on your {} attacks: fire one of your Ready cannon with your own \
                 ammunition. It starts Reloading.",
                if *neighbour == Side::Left { "left" } else { "right" }
            ),
            Self::Recover {} => {
                "Immediately: an officer or tactic that another player has just used returns to their hand."
                    .into()
            }
            Self::Jinx {} => "Resupply: discard this card and another at random.".into(),
        }
    }
}

/// What an enemy card does, and when.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Ability {
    Counterattack { then: EnemyEffect },
    Consequence { then: EnemyEffect },
    Revealed { then: EnemyEffect },
    Guarded {},
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum EnemyEffect {
    Fire { damage: Amount },
    Board { tokens: Amount },
    Add { deck: EnemyDeck },
    Silence { target: Kind },
    Draw { cards: Amount },
    RedrawHand {},
    Hinder { with: Hindrance },
}

/// One of the enemy's three draw piles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum EnemyDeck {
    Ship,
    Crew,
    Boarders,
}

impl EnemyDeck {
    pub(super) const ALL: [Self; 3] = [Self::Ship, Self::Crew, Self::Boarders];
}

impl fmt::Display for EnemyDeck {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        ["Ship", "Crew", "Boarders"][*self as usize].fmt(formatter)
    }
}

/// A handicap that lasts for one attack.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Hindrance {
    /// The active seat's cards draw nothing, and nobody can pass it a card.
    Smoke,
    /// The active seat's heaviest cannon that could fire is inactive.
    Misfire,
    NoOfficers,
    NoMarines,
    NoTactics,
}

impl Hindrance {
    pub(super) fn text(self) -> &'static str {
        match self {
            Self::Smoke => "the next player's cards draw nothing, and nobody can pass that player a card",
            Self::Misfire => "the next player's heaviest cannon that could fire is inactive",
            Self::NoOfficers => "the next player cannot use an officer",
            Self::NoMarines => "the next player cannot use a marine",
            Self::NoTactics => "the next player cannot use tactics",
        }
    }
}

impl Ability {
    pub(super) fn text(self) -> String {
        match self {
            Self::Counterattack { then } => format!("Counterattack: {}.", then.text()),
            Self::Consequence { then } => format!("Consequence: {}.", then.text()),
            Self::Revealed { then } => format!("When turned up: {}.", then.text()),
            Self::Guarded {} => "It cannot be attacked while a gun is face up beside it.".into(),
        }
    }
}

impl EnemyEffect {
    fn text(self) -> String {
        match self {
            Self::Fire { damage } => format!("put {} on a cannon", damage.of("Damage token")),
            Self::Board { tokens } => format!("put {} on a cannon", tokens.of("Boarder token")),
            Self::Add { deck } => format!("add a card from the {deck} deck to the smallest other stack"),
            Self::Silence { target } => format!("a {target} card beside it does not counterattack this turn"),
            Self::Draw { cards } => format!("the active player draws {}", cards.of("card")),
            Self::RedrawHand {} => "the active player discards their hand and draws as many cards".into(),
            Self::Hinder { with } => with.text().into(),
        }
    }
}
