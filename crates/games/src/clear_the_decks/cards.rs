//! Reads a catalogue card into what the rules need of it.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cannon::{Grid, Shot};
use super::effects::{Ability, EnemyDeck, EnemyEffect, Power, TargetKind};
use quarterdeck_cards::catalogue::{CardFault, Face};

const MAX_COPIES: u8 = 40;
const MAX_EFFECTS: usize = 4;

/// A card's type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Gun,
    Structure,
    Crew,
    Boarder,
    Event,
    Hull,
    Leak,
    Ammunition,
    Tactic,
    AdvancedTactic,
    Officer,
    Marine,
    Fortune,
}

impl Kind {
    pub(super) fn is_players(self) -> bool {
        self.is_tactic() || matches!(self, Self::Ammunition | Self::Officer | Self::Marine | Self::Fortune)
    }

    pub(super) fn is_tactic(self) -> bool {
        matches!(self, Self::Tactic | Self::AdvancedTactic)
    }

    fn is_target(self) -> bool {
        matches!(self, Self::Gun | Self::Structure | Self::Crew | Self::Boarder | Self::Hull)
    }

    /// The enemy deck that a card of this type is drawn from and discarded to.
    pub(super) fn deck(self) -> Option<EnemyDeck> {
        match self {
            Self::Gun | Self::Structure | Self::Event => Some(EnemyDeck::Ship),
            Self::Crew => Some(EnemyDeck::Crew),
            Self::Boarder => Some(EnemyDeck::Boarders),
            _ => None,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Weight {
    Light,
    Medium,
    Heavy,
}

/// Where in its vessel a stack lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Section {
    Bow,
    Waist,
    Stern,
}

impl Section {
    pub(super) fn at(place: usize, stacks: usize) -> Self {
        match place {
            0 => Self::Bow,
            _ if place + 1 == stacks => Self::Stern,
            _ => Self::Waist,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Rank {
    Captain,
    Lieutenant,
    Midshipman,
    Warrant,
}

/// A card as the rules see it. Each optional field is there for one type.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Rules {
    pub kind: Kind,
    pub copies: u8,
    pub grid: Grid,
    pub weight: Option<Weight>,
    pub section: Option<Section>,
    pub shot: Option<Shot>,
    pub rank: Option<Rank>,
    pub powers: Vec<Power>,
    pub abilities: Vec<Ability>,
}

fn word<T: DeserializeOwned>(column: &str, text: &str) -> Result<T, CardFault> {
    T::deserialize(StrDeserializer::<Error>::new(text))
        .map_err(|error| CardFault::new(column, error.to_string()))
}

fn word_if<T: DeserializeOwned>(needed: bool, face: &Face, column: &str) -> Result<Option<T>, CardFault> {
    needed.then(|| word(column, face.string(column).unwrap_or_default())).transpose()
}

impl Rules {
    pub(super) fn read(face: &Face) -> Result<Self, CardFault> {
        let kind: Kind = word("type", &face.kind)?;
        let grid = Grid::read(face.list("grid")).map_err(|entry| {
            CardFault::new("grid", format!("{entry:?} is no pair of size and shot, such as 24-chain."))
        })?;
        if grid.is_empty() == kind.is_target() {
            let verb = if kind.is_target() { "needs a" } else { "has no" };
            return Err(CardFault::new("grid", format!("A card of type {kind} {verb} grid.")));
        }
        let rules = Self {
            kind,
            copies: face.required("copies", 1..=MAX_COPIES)?,
            grid,
            weight: word_if(kind == Kind::Gun, face, "weight")?,
            section: word_if(kind == Kind::Hull, face, "section")?,
            shot: word_if(kind == Kind::Ammunition, face, "shot")?,
            rank: word_if(kind == Kind::Officer, face, "rank")?,
            powers: if kind.is_players() { face.effects()? } else { Vec::new() },
            abilities: if kind.is_players() { Vec::new() } else { face.effects()? },
        };
        rules.effects_fault().map_or(Ok(rules), |message| Err(CardFault::new("effects", message)))
    }

    fn effects_fault(&self) -> Option<String> {
        let kind = self.kind;
        let count = self.powers.len() + self.abilities.len();
        let allowed = match kind {
            Kind::Ammunition | Kind::Leak => 0..=0,
            _ if self.aims_at(TargetKind::OwnMoment) => 1..=1,
            _ if kind.is_target() => 0..=MAX_EFFECTS,
            _ => 1..=MAX_EFFECTS,
        };
        if !allowed.contains(&count) {
            return Some(format!("This card takes {} to {} effects.", allowed.start(), allowed.end()));
        }
        if self.powers.iter().filter(|power| power.aim() == TargetKind::Stack).count() > 1 {
            return Some("Only one of a card's effects may attack a stack.".into());
        }
        let power = self.powers.iter().find(|power| !self.may_have(power)).map(Power::text);
        let ability = self.abilities.iter().find(|ability| !self.may_do(**ability)).map(|it| it.text());
        power.or(ability).map(|text| format!("A card of type {kind} cannot say: {text}"))
    }

    fn may_have(&self, power: &Power) -> bool {
        match power {
            Power::Repel { .. } => matches!(self.kind, Kind::Officer | Kind::Marine),
            Power::Destroy { targets } => {
                !targets.is_empty()
                    && targets
                        .iter()
                        .enumerate()
                        .all(|(at, it)| it.is_target() && !targets[..at].contains(it))
            }
            Power::Chaser { .. } => self.kind == Kind::Tactic,
            Power::Recover {} => self.kind == Kind::Officer,
            _ => true,
        }
    }

    fn may_do(&self, ability: Ability) -> bool {
        match ability {
            Ability::Consequence { then: EnemyEffect::Silence { target } } => {
                self.kind.is_target() && target.is_target()
            }
            Ability::Counterattack { then: EnemyEffect::Silence { .. } }
            | Ability::Revealed { then: EnemyEffect::Silence { .. } } => false,
            Ability::Revealed { .. } => self.kind == Kind::Event,
            // Two guns that guarded each other could never be attacked.
            Ability::Guarded {} => self.kind.is_target() && self.kind != Kind::Gun,
            Ability::Counterattack { .. } | Ability::Consequence { .. } => self.kind.is_target(),
        }
    }

    pub(super) fn aims_at(&self, aim: TargetKind) -> bool {
        self.powers.iter().any(|power| power.aim() == aim)
    }

    pub(super) fn has(&self, power: &Power) -> bool {
        self.powers.contains(power)
    }

    pub(super) fn counterattacks(&self) -> impl Iterator<Item = EnemyEffect> {
        self.abilities.iter().filter_map(|ability| match ability {
            Ability::Counterattack { then } => Some(*then),
            _ => None,
        })
    }

    pub(super) fn text(&self) -> String {
        let pairs: Vec<_> = self.grid.phrases().collect();
        let opening = match (self.kind, self.shot) {
            (_, Some(shot)) => Some(format!("Attack: fire {shot} shot from a Ready cannon.")),
            (Kind::Leak, _) => Some("This section is sunk. Only boarders can cover it.".into()),
            (Kind::AdvancedTactic, _) => {
                Some("It takes your officer for the turn, who stays in hand.".into())
            }
            _ => (!pairs.is_empty()).then(|| format!("Destroyed by {}.", pairs.join(", or "))),
        };
        let effects = self.powers.iter().map(Power::text).chain(self.abilities.iter().map(|it| it.text()));
        opening.into_iter().chain(effects).collect::<Vec<_>>().join(" ")
    }
}
