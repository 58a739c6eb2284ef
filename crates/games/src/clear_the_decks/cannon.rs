//! The players' cannon, and the grids that say what they can destroy.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The tokens, of either kind, that remove a cannon.
pub(super) const TOKEN_LIMIT: u8 = 3;
/// The Boarder tokens that stop a cannon's crew from working it.
pub(super) const OVERRUN: u8 = 2;

/// The weight of a cannon's ball, in pounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub(super) enum Size {
    #[serde(rename = "18")]
    Eighteen,
    #[serde(rename = "24")]
    TwentyFour,
    #[serde(rename = "36")]
    ThirtySix,
}

impl Size {
    pub(super) const ALL: [Self; 3] = [Self::Eighteen, Self::TwentyFour, Self::ThirtySix];
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        [18, 24, 36][*self as usize].fmt(formatter)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Shot {
    Round,
    Chain,
    Grape,
}

impl Shot {
    pub(super) const ALL: [Self; 3] = [Self::Round, Self::Chain, Self::Grape];
}

impl fmt::Display for Shot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        ["round", "chain", "grape"][*self as usize].fmt(formatter)
    }
}

/// A set of the nine pairs of size and shot.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Grid(u16);

impl Grid {
    fn of(sizes: &[Size], shots: &[Shot]) -> Self {
        let row = shots.iter().fold(0, |row, shot| row | 1 << *shot as u16);
        Self(sizes.iter().fold(0, |bits, size| bits | row << (3 * *size as u16)))
    }

    /// Reads pairs such as `24-chain`. The error is the first entry that is no pair.
    pub(super) fn read(pairs: &[String]) -> Result<Self, &str> {
        pairs.iter().try_fold(Self::default(), |grid, pair| {
            let mut all = Size::ALL.into_iter().flat_map(|size| Shot::ALL.map(|shot| (size, shot)));
            let (size, shot) = all.find(|(size, shot)| format!("{size}-{shot}") == *pair).ok_or(&**pair)?;
            Ok(Self(grid.0 | Self::of(&[size], &[shot]).0))
        })
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Such as "round shot from a 24 or 36 pounder", for each kind of shot that works.
    pub(super) fn phrases(self) -> impl Iterator<Item = String> {
        Shot::ALL.into_iter().filter_map(move |shot| {
            let works = |size: &Size| self.meets(Self::of(&[*size], &[shot]));
            let sizes: Vec<_> = Size::ALL.into_iter().filter(works).collect();
            let article = if *sizes.first()? == Size::Eighteen { "an" } else { "a" };
            Some(match sizes[..] {
                [only] => format!("{shot} shot from {article} {only} pounder"),
                [one, other] => format!("{shot} shot from {article} {one} or {other} pounder"),
                _ => format!("{shot} shot from any cannon"),
            })
        })
    }
}

/// One of a seat's cannon.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(super) struct Cannon {
    pub size: Size,
    /// Ready, or else Reloading. A cannon that fires is turned over when the attack ends.
    pub ready: bool,
    /// Damage tokens.
    pub damage: u8,
    /// Boarder tokens.
    pub boarders: u8,
    /// What has happened to it this turn; left out if nothing has.
    #[serde(default, skip_serializing_if = "CannonTurn::is_idle")]
    pub this_turn: CannonTurn,
}

/// What holds for a cannon until the turn ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = Drill)]
pub(super) struct CannonTurn {
    /// The ammunition cards that it has fired.
    pub shots: u8,
    /// Its crew has used a tactic.
    pub tactic: bool,
    /// It cannot fire: it has misfired, or was just captured.
    pub inactive: bool,
    /// It may fire a second ammunition card.
    pub double_shot: bool,
    /// It counts as every size.
    pub any_size: bool,
    /// Its ammunition counts as every kind.
    pub any_shot: bool,
    /// It stays Ready after firing.
    pub fast_reload: bool,
    /// It takes no Damage tokens.
    pub braced: bool,
}

impl CannonTurn {
    fn is_idle(&self) -> bool {
        *self == Self::default()
    }
}

impl Cannon {
    pub(super) fn new(size: Size) -> Self {
        Self { size, ready: true, damage: 0, boarders: 0, this_turn: CannonTurn::default() }
    }

    pub(super) fn is_wrecked(&self) -> bool {
        self.damage + self.boarders >= TOKEN_LIMIT
    }

    pub(super) fn is_overrun(&self) -> bool {
        self.boarders >= OVERRUN
    }

    /// Whether it is able to fire this turn, or has done so.
    pub(super) fn is_in_action(&self) -> bool {
        self.ready && !self.is_overrun() && !self.this_turn.inactive
    }

    pub(super) fn can_fire(&self) -> bool {
        self.is_in_action() && self.this_turn.shots <= u8::from(self.this_turn.double_shot)
    }

    /// The pairs that it makes with this shot.
    pub(super) fn reach(&self, shot: Shot) -> Grid {
        let size = [self.size];
        let shot = [shot];
        Grid::of(
            if self.this_turn.any_size { &Size::ALL } else { &size },
            if self.this_turn.any_shot { &Shot::ALL } else { &shot },
        )
    }

    pub(super) fn reload(&mut self) {
        if self.this_turn.shots > 0 {
            self.ready = self.this_turn.fast_reload;
        } else if !self.is_overrun() {
            self.ready = true;
        }
    }
}
