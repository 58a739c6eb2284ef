//! The closed vocabulary in which cards say what they do.

mod limits;
mod text;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub(super) use limits::check;
pub(super) use text::{ability_text, card_text, target_text};

use super::card::Kind;

/// One paragraph of a card.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Effect {
    /// What an Action or an environment card does when it is played.
    Play(Play),
    /// What a unit may do in place of moving.
    Ability(Ability),
    Trigger {
        when: Trigger,
        steps: Vec<Step>,
    },
    /// Changes the numbers of other units while the card is face up in play.
    Aura {
        units: Units,
        #[schema(value_type = WrittenModifier)]
        by: Modifier,
    },
    /// Less damage from each hit.
    Armor {
        amount: u8,
    },
    /// More damage in battles that the unit starts.
    Ram {
        amount: u8,
    },
    /// More damage to the port.
    Siege {
        amount: u8,
    },
    /// More damage in the battle that reveals a fortification.
    Ambush {
        amount: u8,
    },
    /// The basic options that a support craft has. Without this effect it has them all.
    Orders {
        orders: Vec<Order>,
    },
    /// Which craft a Deploy card may bring, and what follows. The craft is the steps' target.
    Deploy {
        max_rank: Option<u8>,
        #[serde(default)]
        steps: Vec<Step>,
    },
    /// The priority player closes an empty space of the neutral row.
    Block {},
    /// Vessels in the neutral row drift at the start of each turn.
    Current {
        toward: Flow,
    },
    /// How long a LASTING card stays.
    Duration {
        rounds: u8,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Play {
    pub target: Option<Units>,
    pub steps: Vec<Step>,
    /// Whether the Action may also be played in the Move phase.
    #[serde(default)]
    pub any_phase: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Ability {
    #[serde(default)]
    pub energy: u8,
    pub target: Option<Units>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Trigger {
    /// The unit is launched face up, or deployed.
    Arrival,
    TurnStart,
    PortStrike,
    /// The unit survives a battle that destroys the other.
    Victory,
    Destruction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Order {
    Move,
    Attack,
    StrikePort,
}

/// The way a current runs: east is toward the higher columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Flow {
    East,
    West,
}

/// What is added to a unit's printed numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Modifier {
    #[schema(required)]
    pub attack: i8,
    #[schema(required)]
    pub defense: i8,
    #[schema(required)]
    pub movement: i8,
}

/// A modifier on a card, which leaves out what it does not change.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes JSON")]
struct WrittenModifier {
    attack: Option<i8>,
    defense: Option<i8>,
    movement: Option<i8>,
}

impl Modifier {
    pub fn plus(self, other: Modifier) -> Modifier {
        Modifier {
            attack: self.attack.saturating_add(other.attack),
            defense: self.defense.saturating_add(other.defense),
            movement: self.movement.saturating_add(other.movement),
        }
    }
}

/// One thing that happens. No step asks for a choice or puts a unit on the board, so every chain ends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Step {
    Damage {
        on: Subject,
        amount: u8,
    },
    Repair {
        on: Subject,
        amount: u8,
    },
    Boost {
        on: Subject,
        #[schema(value_type = WrittenModifier)]
        by: Modifier,
    },
    Refit {
        on: Subject,
        #[schema(value_type = WrittenModifier)]
        by: Modifier,
    },
    Destroy {
        on: Subject,
    },
    Recall {
        on: Subject,
    },
    Push {
        on: Subject,
        spaces: u8,
    },
    Tow {
        on: Subject,
        spaces: u8,
    },
    Stall {
        on: Subject,
    },
    Rally {
        on: Subject,
    },
    Reveal {
        on: Subject,
    },
    Recharge {
        on: Subject,
        amount: u8,
    },
    Draw {
        who: Who,
        cards: u8,
    },
    Discard {
        who: Who,
        cards: u8,
    },
    Salvage {
        who: Who,
    },
    DamagePort {
        who: Who,
        amount: u8,
    },
    RepairPort {
        who: Who,
        amount: u8,
    },
    ReadyStars {
        stars: u8,
    },
}

impl Step {
    /// The units that the step acts on, if it acts on units.
    pub fn subject(&self) -> Option<&Subject> {
        match self {
            Self::Damage { on, .. }
            | Self::Repair { on, .. }
            | Self::Boost { on, .. }
            | Self::Refit { on, .. }
            | Self::Destroy { on }
            | Self::Recall { on }
            | Self::Push { on, .. }
            | Self::Tow { on, .. }
            | Self::Stall { on }
            | Self::Rally { on }
            | Self::Reveal { on }
            | Self::Recharge { on, .. } => Some(on),
            _ => None,
        }
    }

    /// The players that the step acts on, if it acts on players.
    pub fn who(&self) -> Option<Who> {
        match self {
            Self::Draw { who, .. }
            | Self::Discard { who, .. }
            | Self::Salvage { who }
            | Self::DamagePort { who, .. }
            | Self::RepairPort { who, .. } => Some(*who),
            Self::ReadyStars { .. } => Some(Who::You),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Subject {
    Target,
    #[serde(rename = "self")]
    Itself,
    Each(Units),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Who {
    You,
    Enemy,
    Both,
}

/// A description of units. It reads only what is public, and never fits the card that bears it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Units {
    pub side: Option<Side>,
    pub class: Class,
    pub max_rank: Option<u8>,
    pub waters: Option<Waters>,
    /// The greatest distance from the chosen target or, where there is none, from the card itself.
    pub within: Option<u8>,
    pub damaged: bool,
}

impl Units {
    /// Whether it matters whose card this is.
    fn is_one_sided(&self) -> bool {
        self.side.is_some() || matches!(self.waters, Some(Waters::YourCove | Waters::EnemyCove))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Side {
    Friendly,
    Enemy,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Class {
    #[default]
    Unit,
    /// A ship, flagship or support craft.
    Vessel,
    /// A ship or flagship.
    Ship,
    Flagship,
    SupportCraft,
    /// A fortification or base.
    Structure,
    Fortification,
    Base,
}

impl Class {
    pub fn includes(self, kind: Kind) -> bool {
        match self {
            Self::Unit => true,
            Self::Vessel => kind.is_vessel(),
            Self::Ship => kind.is_ship(),
            Self::Flagship => kind == Kind::Flagship,
            Self::SupportCraft => kind == Kind::SupportCraft,
            Self::Structure => !kind.is_vessel(),
            Self::Fortification => kind == Kind::Fortification,
            Self::Base => kind == Kind::Base,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Waters {
    YourCove,
    EnemyCove,
    Neutral,
    Ports,
}
