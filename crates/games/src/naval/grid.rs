//! The geometry of the board: spaces, sets of spaces and arrows.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::Seat;

pub(super) const ROWS: u8 = 5;
pub(super) const MAX_WIDTH: u8 = 9;
/// Each row ends in a column that is never on the board, so a sideways step cannot wrap to the next row.
const STRIDE: u8 = MAX_WIDTH + 1;

/// A space of the board. Row 0 is seat 0's port, and column 0 is on seat 0's left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Position)]
pub(super) struct Coordinates {
    pub row: i64,
    pub column: i64,
}

impl fmt::Display for Coordinates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "row {}, column {}", self.row, self.column)
    }
}

/// Coordinates that are known to be on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Space(u8);

impl Space {
    pub const COUNT: usize = (ROWS * STRIDE) as usize;

    pub fn at(position: Coordinates, width: u8) -> Option<Space> {
        let row = u8::try_from(position.row).ok().filter(|row| *row < ROWS)?;
        let column = u8::try_from(position.column).ok().filter(|column| *column < width)?;
        Some(Space(row * STRIDE + column))
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    fn row(self) -> u8 {
        self.0 / STRIDE
    }

    fn column(self) -> u8 {
        self.0 % STRIDE
    }

    /// How many rows lie between this space and `seat`'s port.
    pub fn depth(self, seat: Seat) -> u8 {
        if seat == Seat(0) { self.row() } else { ROWS - 1 - self.row() }
    }

    /// The steps from here to `other`, a diagonal counting as one.
    pub fn distance(self, other: Space) -> u8 {
        self.row().abs_diff(other.row()).max(self.column().abs_diff(other.column()))
    }
}

impl From<Space> for Coordinates {
    fn from(space: Space) -> Self {
        Self { row: space.row().into(), column: space.column().into() }
    }
}

/// A set of spaces, which is also an iterator over them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Spaces(u64);

impl Spaces {
    pub const NONE: Spaces = Spaces(0);
    pub const NEUTRAL: Spaces = Spaces::row(2);

    const fn row(row: u8) -> Spaces {
        Spaces(((1 << MAX_WIDTH) - 1) << (row * STRIDE))
    }

    pub fn board(width: u8) -> Spaces {
        Spaces((0..ROWS).fold(0, |bits, row| bits | ((1 << width) - 1) << (row * STRIDE)))
    }

    pub fn port(seat: Seat) -> Spaces {
        Spaces::row(if seat == Seat(0) { 0 } else { 4 })
    }

    pub fn cove(seat: Seat) -> Spaces {
        Spaces::port(seat) | Spaces::row(if seat == Seat(0) { 1 } else { 3 })
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, space: Space) -> bool {
        !(self & space).is_empty()
    }

    /// Where one step along any of `seat`'s `arrows` leads. The caller drops what lies off the board.
    pub fn step(self, arrows: Arrows, seat: Seat) -> Spaces {
        // Seat 1 sits opposite, so each of its arrows is four compass points round.
        let mut arrows = arrows.0.rotate_left(4 * u32::from(seat.0));
        let mut reached = 0;
        while arrows != 0 {
            let offset = Arrows::OFFSETS[arrows.trailing_zeros() as usize];
            reached |= self.0.rotate_left(offset.cast_unsigned());
            arrows &= arrows - 1;
        }
        Spaces(reached)
    }

    /// The spaces that touch these, diagonals included.
    pub fn neighbors(self) -> Spaces {
        self.step(Arrows::ALL, Seat(0))
    }
}

impl Iterator for Spaces {
    type Item = Space;

    fn next(&mut self) -> Option<Space> {
        let lowest = (self.0 != 0).then(|| Space(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

impl From<Space> for Spaces {
    fn from(space: Space) -> Self {
        Self(1 << space.0)
    }
}

impl From<Option<Space>> for Spaces {
    fn from(space: Option<Space>) -> Self {
        space.map_or(Self::NONE, Self::from)
    }
}

impl FromIterator<Space> for Spaces {
    fn from_iter<I: IntoIterator<Item = Space>>(spaces: I) -> Self {
        spaces.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

impl<S: Into<Spaces>> BitOr<S> for Spaces {
    type Output = Spaces;

    fn bitor(self, other: S) -> Spaces {
        Spaces(self.0 | other.into().0)
    }
}

impl<S: Into<Spaces>> BitAnd<S> for Spaces {
    type Output = Spaces;

    fn bitand(self, other: S) -> Spaces {
        Spaces(self.0 & other.into().0)
    }
}

impl<S: Into<Spaces>> Sub<S> for Spaces {
    type Output = Spaces;

    fn sub(self, other: S) -> Spaces {
        Spaces(self.0 & !other.into().0)
    }
}

/// A set of compass points, as a card's owner sees them: north leads to the enemy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Arrows(u8);

impl Arrows {
    pub const NAMES: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
    const OFFSETS: [i32; 8] = {
        let north = STRIDE as i32;
        [north, north + 1, 1, 1 - north, -north, -north - 1, -1, north - 1]
    };
    pub const NORTH: Arrows = Arrows(1);
    pub const EAST: Arrows = Arrows(1 << 2);
    pub const SOUTH: Arrows = Arrows(1 << 4);
    pub const WEST: Arrows = Arrows(1 << 6);
    const ALL: Arrows = Arrows(u8::MAX);

    /// Reads compass points. The error is the first name that is none.
    pub fn parse(names: &[String]) -> Result<Arrows, &str> {
        names.iter().try_fold(Arrows(0), |arrows, name| {
            let point = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
            point.map(|point| Arrows(arrows.0 | 1 << point)).ok_or(name.as_str())
        })
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        (0..8).filter(move |point| self.0 & 1 << point != 0).map(|point| Self::NAMES[point])
    }
}
