//! The table, in thousandths of an inch and whole degrees. Integers alone make every replay exact.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub(super) const INCH: i32 = 1000;
/// The side of the square table.
pub(super) const TABLE: i32 = 36 * INCH;
/// How far from its own edge a fleet may be placed.
pub(super) const DEPLOYMENT: i32 = 3 * INCH;
/// The reach of a dive, and of an escort.
pub(super) const CLOSE: i32 = 2 * INCH;

const SINE_SCALE: i64 = 1_000_000;
/// The sine of each whole degree of a right angle, in millionths.
const SINES: [i64; 91] = [
    0, 17452, 34899, 52336, 69756, 87156, 104528, 121869, 139173, 156434, 173648, 190809, 207912, 224951,
    241922, 258819, 275637, 292372, 309017, 325568, 342020, 358368, 374607, 390731, 406737, 422618, 438371,
    453990, 469472, 484810, 500000, 515038, 529919, 544639, 559193, 573576, 587785, 601815, 615661, 629320,
    642788, 656059, 669131, 681998, 694658, 707107, 719340, 731354, 743145, 754710, 766044, 777146, 788011,
    798636, 809017, 819152, 829038, 838671, 848048, 857167, 866025, 874620, 882948, 891007, 898794, 906308,
    913545, 920505, 927184, 933580, 939693, 945519, 951057, 956305, 961262, 965926, 970296, 974370, 978148,
    981627, 984808, 987688, 990268, 992546, 994522, 996195, 997564, 998630, 999391, 999848, 1000000,
];

fn sine(degrees: i32) -> i64 {
    let degrees = degrees.rem_euclid(360) as usize;
    let magnitude = SINES[(degrees % 180).min(180 - degrees % 180)];
    if degrees < 180 { magnitude } else { -magnitude }
}

fn cosine(degrees: i32) -> i64 {
    sine(degrees + 90)
}

/// Rounds halves away from zero, so that neither edge of the table is favoured.
fn unscale(scaled: i64) -> i32 {
    ((scaled + scaled.signum() * SINE_SCALE / 2) / SINE_SCALE) as i32
}

/// A quarter of the circle around a unit, or the whole of it: a battery's arc or a shield region.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sector {
    /// Within 45 degrees of the heading.
    Front,
    /// Centred on the heading plus 90 degrees.
    Port,
    /// Within 45 degrees of the heading plus 180.
    Rear,
    /// Centred on the heading minus 90 degrees.
    Starboard,
    /// All round.
    All,
}

impl Sector {
    pub(super) const QUARTERS: [Sector; 4] = [Self::Front, Self::Port, Self::Rear, Self::Starboard];

    /// Its place among a ship's shields, which is also its number of quarter turns from the heading.
    pub(super) fn slot(self) -> usize {
        match self {
            Self::Front | Self::All => 0,
            Self::Port => 1,
            Self::Rear => 2,
            Self::Starboard => 3,
        }
    }

    pub(super) fn covers(self, quarter: Sector) -> bool {
        self == Self::All || self == quarter
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Front => "front",
            Self::Port => "port",
            Self::Rear => "rear",
            Self::Starboard => "starboard",
            Self::All => "all-round",
        }
    }
}

/// A range band, measured between the edges of two bases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Band {
    Short,
    Medium,
    Far,
}

impl Band {
    pub(super) const NEAREST_FIRST: [Band; 3] = [Self::Short, Self::Medium, Self::Far];

    pub(super) fn limit(self) -> i32 {
        match self {
            Self::Short => 4 * INCH,
            Self::Medium => 8 * INCH,
            Self::Far => 12 * INCH,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Short => "short",
            Self::Medium => "medium",
            Self::Far => "far",
        }
    }
}

/// The centre of a base, in thousandths of an inch, and the way that it points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Pose {
    pub x: i32,
    /// Seat 0's edge of the table is at 0.
    pub y: i32,
    /// Degrees from 0 to 359: 0 points along `x`, and 90 along `y`.
    pub heading: i32,
}

impl Pose {
    pub(super) fn turned(self, degrees: i32) -> Pose {
        Pose { heading: (self.heading + degrees).rem_euclid(360), ..self }
    }

    pub(super) fn advanced(self, distance: i32) -> Pose {
        let along = |ratio: i64| unscale(i64::from(distance) * ratio);
        Pose { x: self.x + along(cosine(self.heading)), y: self.y + along(sine(self.heading)), ..self }
    }

    fn squared_distance(self, other: Pose) -> i64 {
        i64::from(other.x - self.x).pow(2) + i64::from(other.y - self.y).pow(2)
    }

    /// How far `other` lies ahead and to port, both times `SINE_SCALE`.
    fn offset(self, other: Pose) -> (i64, i64) {
        let x = i64::from(other.x - self.x);
        let y = i64::from(other.y - self.y);
        let sine = sine(self.heading);
        let cosine = cosine(self.heading);
        (x * cosine + y * sine, y * cosine - x * sine)
    }

    /// The quarter in which `other` lies. The diagonals belong to the front and the rear.
    pub(super) fn quarter_of(self, other: Pose) -> Sector {
        match self.offset(other) {
            (ahead, port) if ahead >= port.abs() => Sector::Front,
            (ahead, port) if -ahead >= port.abs() => Sector::Rear,
            (_, port) if port > 0 => Sector::Port,
            _ => Sector::Starboard,
        }
    }

    /// The turn that points to within a degree of `other`.
    pub(super) fn turn_towards(self, other: Pose) -> i32 {
        let (ahead, port) = self.offset(other);
        let mut low = 0;
        let mut high = 180;
        while low < high {
            let middle = (low + high + 1) / 2;
            if sine(middle) * ahead <= cosine(middle) * port.abs() {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        match port {
            0 if ahead >= 0 => 0,
            0.. => low,
            _ => -low,
        }
    }
}

/// A unit's round base, where it stands.
#[derive(Debug, Clone, Copy)]
pub(super) struct Base {
    pub pose: Pose,
    pub radius: i32,
}

impl Base {
    pub(super) fn is_on_table(self) -> bool {
        let centres = self.radius..=TABLE - self.radius;
        centres.contains(&self.pose.x) && centres.contains(&self.pose.y)
    }

    /// Bases that only touch do not overlap.
    pub(super) fn overlaps(self, other: Base) -> bool {
        self.pose.squared_distance(other.pose) < i64::from(self.radius + other.radius).pow(2)
    }

    pub(super) fn is_within(self, range: i32, other: Base) -> bool {
        self.pose.squared_distance(other.pose) <= i64::from(self.radius + other.radius + range).pow(2)
    }

    /// The distance from edge to edge, rounded down. Rules compare with the exact `is_within`.
    pub(super) fn gap(self, other: Base) -> i32 {
        self.pose.squared_distance(other.pose).isqrt() as i32 - self.radius - other.radius
    }

    pub(super) fn band(self, other: Base) -> Option<Band> {
        Band::NEAREST_FIRST.into_iter().find(|band| self.is_within(band.limit(), other))
    }

    /// Whether the middle of a region's rim faces `firer` and is within `range` of it.
    pub(super) fn exposes(self, region: Sector, firer: Base, range: i32) -> bool {
        if region == Sector::All {
            return self.is_within(range, firer);
        }
        let rim = self.pose.turned(90 * region.slot() as i32).advanced(self.radius);
        // A small base that touches a large one on a diagonal is beyond no region's tangent.
        let faces = rim.offset(firer.pose).0 > 0 || self.pose.quarter_of(firer.pose) == region;
        faces && firer.is_within(range, Base { pose: rim, radius: 0 })
    }
}
