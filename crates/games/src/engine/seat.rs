//! Places at a table.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A place at the table, counted from 0.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema,
)]
pub struct Seat(pub u8);

impl Seat {
    /// The first `count` seats.
    pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Seat> + Clone {
        (0..count.min(Seats::CAPACITY) as u8).map(Seat)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The other seat at a table of two.
    pub(crate) fn opponent(self) -> Seat {
        Seat(self.0 ^ 1)
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T> Index<Seat> for [T] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat.index()]
    }
}

impl<T> IndexMut<Seat> for [T] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat.index()]
    }
}

/// A set of seats, written as an ascending list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(from = "Vec<Seat>", into = "Vec<Seat>")]
#[schema(value_type = Vec<u8>)]
pub struct Seats(u8);

impl Seats {
    pub const NONE: Seats = Seats(0);
    const CAPACITY: usize = u8::BITS as usize;

    /// The set of one seat.
    ///
    /// ```
    /// use quarterdeck_games::engine::{Seat, Seats};
    ///
    /// let others: Seats = Seat::all(3).filter(|seat| !Seats::only(Seat(1)).contains(*seat)).collect();
    /// assert_eq!(serde_json::to_string(&others).unwrap(), "[0,2]");
    /// ```
    pub fn only(seat: Seat) -> Seats {
        Seats(1u8.checked_shl(seat.0.into()).unwrap_or(0))
    }

    pub fn contains(self, seat: Seat) -> bool {
        self.0 & Seats::only(seat).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn without(self, seat: Seat) -> Seats {
        Seats(self.0 & !Seats::only(seat).0)
    }

    pub fn first(self) -> Option<Seat> {
        (!self.is_empty()).then(|| Seat(self.0.trailing_zeros() as u8))
    }

    pub fn iter(self) -> impl Iterator<Item = Seat> {
        Seat::all(Seats::CAPACITY).filter(move |seat| self.contains(*seat))
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Seats {
        Seats(seats.into_iter().fold(0, |bits, seat| bits | Seats::only(seat).0))
    }
}

impl From<Vec<Seat>> for Seats {
    fn from(seats: Vec<Seat>) -> Seats {
        seats.into_iter().collect()
    }
}

impl From<Seats> for Vec<Seat> {
    fn from(seats: Seats) -> Vec<Seat> {
        seats.iter().collect()
    }
}
