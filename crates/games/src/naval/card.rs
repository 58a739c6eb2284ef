//! A card as the rules read it: checked numbers and typed effects.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::effects::{self, Ability, Effect, Flow, Modifier, Order, Play, Step, Trigger, Units};
use super::grid::Arrows;
use quarterdeck_cards::catalogue::{CardFault, Face};

pub(super) const RANKS: RangeInclusive<u8> = 1..=5;
const MAX_STRENGTH: u16 = 999;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Ship,
    Flagship,
    Fortification,
    Action,
    Star,
    Deploy,
    SupportCraft,
    Environment,
    Base,
}

impl Kind {
    const ALL: [Kind; 9] = [
        Self::Ship,
        Self::Flagship,
        Self::Fortification,
        Self::Action,
        Self::Star,
        Self::Deploy,
        Self::SupportCraft,
        Self::Environment,
        Self::Base,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ship => "ship",
            Self::Flagship => "flagship",
            Self::Fortification => "fortification",
            Self::Action => "action",
            Self::Star => "star",
            Self::Deploy => "deploy",
            Self::SupportCraft => "support_craft",
            Self::Environment => "environment",
            Self::Base => "base",
        }
    }

    pub fn is_ship(self) -> bool {
        matches!(self, Self::Ship | Self::Flagship)
    }

    pub fn is_vessel(self) -> bool {
        self.is_ship() || self == Self::SupportCraft
    }

    /// Whether it stands on the board.
    pub fn is_unit(self) -> bool {
        self.is_vessel() || matches!(self, Self::Fortification | Self::Base)
    }

    /// Whether it is shuffled into the deck, drawn and paid for.
    pub fn is_drawn(self) -> bool {
        self.is_ship() || matches!(self, Self::Fortification | Self::Action | Self::Deploy)
    }

    /// Whether its damage outlasts the turn.
    pub fn has_hull(self) -> bool {
        matches!(self, Self::SupportCraft | Self::Base)
    }
}

/// All that is printed on a card but its name. A number that its type lacks is 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct CardRules {
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rank: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub movement: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attack: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub defense: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub energy: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arrows: Arrows,
    #[serde(default, skip_serializing_if = "is_default")]
    pub swift: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasting: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
}

/// Keeps stored games small.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl CardRules {
    pub fn read(face: &Face) -> Result<Self, CardFault> {
        let kind = Kind::ALL.into_iter().find(|kind| kind.name() == face.kind).ok_or_else(|| {
            CardFault::new("type", format!("The types are {}.", Kind::ALL.map(Kind::name).join(", ")))
        })?;
        let arrows = Arrows::parse(face.list("arrows")).map_err(|name| {
            CardFault::new("arrows", format!("{name:?} is none of {}.", Arrows::NAMES.join(", ")))
        })?;
        let vessel = kind.is_vessel();
        let unit = kind.is_unit();
        let card = Self {
            kind,
            rank: number(face, "rank", kind.is_drawn(), RANKS)?,
            movement: number(face, "movement", vessel, 0..=9)?,
            attack: number(face, "attack", vessel, 0..=MAX_STRENGTH)?,
            defense: number(face, "defense", unit, 1..=MAX_STRENGTH)?,
            energy: number(face, "energy", false, 0..=9)?,
            arrows,
            swift: face.flag("swift"),
            lasting: face.flag("lasting"),
            effects: face.effects()?,
        };
        let misplaced = [
            ("movement", card.movement > 0 && !vessel),
            ("arrows", arrows != Arrows::default() && !vessel),
            ("attack", card.attack > 0 && !unit),
            ("defense", card.defense > 0 && !unit),
            ("energy", card.energy > 0 && (!unit || kind == Kind::Base)),
            ("swift", card.swift && kind != Kind::Action),
            ("lasting", card.lasting && kind != Kind::Environment),
        ];
        if let Some((column, _)) = misplaced.into_iter().find(|(_, is_misplaced)| *is_misplaced) {
            return Err(CardFault::new(
                column,
                format!("A card of type {} cannot have {column}.", face.kind),
            ));
        }
        effects::check(&card)?;
        Ok(card)
    }

    /// A card that does nothing in this one's place. No player has the stars for a rank so high.
    pub fn blank(&self) -> Self {
        Self {
            kind: if self.kind == Kind::Environment { Kind::Environment } else { Kind::Action },
            rank: u8::MAX,
            movement: 0,
            attack: 0,
            defense: 0,
            energy: 0,
            arrows: Arrows::default(),
            swift: false,
            lasting: false,
            effects: Vec::new(),
        }
    }

    /// The first effect that `pick` finds.
    fn find<'a, T>(&'a self, pick: impl FnMut(&'a Effect) -> Option<T>) -> Option<T> {
        self.effects.iter().find_map(pick)
    }

    pub fn play(&self) -> Option<&Play> {
        self.find(|effect| if let Effect::Play(play) = effect { Some(play) } else { None })
    }

    pub fn abilities(&self) -> impl Iterator<Item = &Ability> {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Ability(ability) => Some(ability),
            _ => None,
        })
    }

    pub fn triggers(&self, moment: Trigger) -> impl Iterator<Item = &[Step]> {
        self.effects.iter().filter_map(move |effect| match effect {
            Effect::Trigger { when, steps } if *when == moment => Some(&steps[..]),
            _ => None,
        })
    }

    pub fn auras(&self) -> impl Iterator<Item = (&Units, Modifier)> {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Aura { units, by } => Some((units, *by)),
            _ => None,
        })
    }

    pub fn keywords(&self) -> Keywords {
        let mut keywords = Keywords::default();
        for effect in &self.effects {
            match *effect {
                Effect::Armor { amount } => keywords.armor = amount.into(),
                Effect::Ram { amount } => keywords.ram = amount.into(),
                Effect::Siege { amount } => keywords.siege = amount.into(),
                Effect::Ambush { amount } => keywords.ambush = amount.into(),
                _ => {}
            }
        }
        keywords
    }

    /// Whether the card has this basic option. Ships attack by moving, so `Attack` is not theirs.
    pub fn obeys(&self, order: Order) -> bool {
        match self.kind {
            Kind::Ship | Kind::Flagship => order != Order::Attack,
            Kind::SupportCraft => !self
                .effects
                .iter()
                .any(|effect| matches!(effect, Effect::Orders { orders } if !orders.contains(&order))),
            _ => false,
        }
    }

    /// The highest rank of craft that a Deploy card may bring, and the steps that follow.
    pub fn deployment(&self) -> (u8, &[Step]) {
        let printed = self.find(|effect| match effect {
            Effect::Deploy { max_rank, steps } => Some((max_rank.unwrap_or(u8::MAX), &steps[..])),
            _ => None,
        });
        printed.unwrap_or((u8::MAX, &[]))
    }

    pub fn blocks(&self) -> bool {
        self.effects.contains(&Effect::Block {})
    }

    pub fn current(&self) -> Option<Flow> {
        self.find(|effect| if let Effect::Current { toward } = effect { Some(*toward) } else { None })
    }

    pub fn duration(&self) -> Option<u8> {
        self.find(|effect| if let Effect::Duration { rounds } = effect { Some(*rounds) } else { None })
    }
}

/// The amounts of a card's keywords; 0 for those it lacks.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Keywords {
    pub armor: u16,
    pub ram: u16,
    pub siege: u16,
    pub ambush: u16,
}

/// Reads a number. Where none is `needed`, a sheet may leave it blank or print 0 or a dash.
fn number<N>(face: &Face, name: &str, needed: bool, range: RangeInclusive<N>) -> Result<N, CardFault>
where
    N: TryFrom<i64> + PartialOrd + Default + std::fmt::Display,
{
    let blank = face.integer(name).unwrap_or(0) == 0 && face.string(name).is_none_or(|mark| mark == "-");
    if blank && !needed { Ok(N::default()) } else { face.required(name, range) }
}
