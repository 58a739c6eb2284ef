//! The cards of ships and squadrons.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::geometry::{Band, INCH, Sector};
use quarterdeck_cards::catalogue::{CardFault, Face};

/// The format's points budget.
pub(super) const BUDGET: u8 = 100;
pub(super) const MAX_CRAFT: usize = 6;
const MAX_BATTERIES: usize = 8;
const MAX_DICE_PER_BAND: u8 = 6;

/// One of the two powers at war.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Side {
    /// The Meridian Crown, which places first.
    Crown,
    /// The Drift League.
    League,
}

impl Side {
    pub(super) fn read(face: &Face) -> Result<Side, CardFault> {
        match face.string("side") {
            Some("crown") => Ok(Self::Crown),
            Some("league") => Ok(Self::League),
            _ => Err(CardFault::new("side", "The side is crown or league; only a tactic may have none.")),
        }
    }
}

/// A unit's card type. Fighters and bombers are squadrons, and the rest are ships.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Class {
    Capital,
    Cruiser,
    Corvette,
    Fighter,
    Bomber,
}

impl Class {
    fn read(face: &Face) -> Result<Class, CardFault> {
        match face.kind.as_str() {
            "capital" => Ok(Self::Capital),
            "cruiser" => Ok(Self::Cruiser),
            "corvette" => Ok(Self::Corvette),
            "fighter" => Ok(Self::Fighter),
            "bomber" => Ok(Self::Bomber),
            other => Err(CardFault::new("type", format!("This game has no card type {other}."))),
        }
    }

    pub(super) fn is_squadron(self) -> bool {
        matches!(self, Self::Fighter | Self::Bomber)
    }

    pub(super) fn radius(self) -> i32 {
        match self {
            Self::Capital => INCH,
            Self::Cruiser => 3 * INCH / 4,
            Self::Corvette | Self::Fighter | Self::Bomber => INCH / 2,
        }
    }

    /// High enough that a fleet within the budget fits along its edge, however it is placed.
    pub(super) fn least_cost(self) -> u8 {
        match self {
            Self::Capital => 24,
            Self::Cruiser => 15,
            Self::Corvette | Self::Fighter | Self::Bomber => 8,
        }
    }
}

/// Guns that fire together. Each band's dice also count at every nearer band.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Guns)]
pub(super) struct Battery {
    pub arc: Sector,
    #[serde(default)]
    far: u8,
    #[serde(default)]
    medium: u8,
    #[serde(default)]
    short: u8,
}

impl Battery {
    pub(super) fn dice(self, band: Band, charged: bool) -> u8 {
        match (band, charged) {
            (Band::Short, true) => self.short,
            (_, true) => 0,
            (Band::Short, false) => self.far + self.medium + self.short,
            (Band::Medium, false) => self.far + self.medium,
            (Band::Far, false) => self.far,
        }
    }

    /// The limit of the farthest band at which it has dice.
    pub(super) fn reach(self, charged: bool) -> i32 {
        Band::NEAREST_FIRST.into_iter().rfind(|band| self.dice(*band, charged) > 0).map_or(0, Band::limit)
    }

    fn is_sound(self) -> bool {
        (1..=MAX_DICE_PER_BAND).contains(&self.far.max(self.medium).max(self.short))
    }

    fn text(self, class: Class) -> String {
        let bands = Band::NEAREST_FIRST.into_iter().rev().filter(|band| self.dice(*band, false) > 0);
        let dice: Vec<_> =
            bands.map(|band| format!("{} at {}", self.dice(band, false), band.name())).collect();
        let each = if class.is_squadron() { " for each craft" } else { "" };
        format!("Dice{each}, {} battery: {} range.", self.arc.name(), dice.join(", "))
    }
}

/// The whole effect vocabulary of a unit.
#[derive(Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Armament {
    Battery(Battery),
}

/// What a unit's card says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Profile {
    pub class: Class,
    pub side: Side,
    pub cost: u8,
    /// In whole inches.
    pub movement: u8,
    /// Of the ship, or of each craft.
    pub hull: u8,
    /// 1 for a ship.
    pub craft: u8,
    /// Of each region; 0 for a squadron.
    pub shields: u8,
    pub large: bool,
    /// 0 for all but capital ships.
    pub level: u8,
    pub command: u8,
    pub batteries: Vec<Battery>,
}

impl Profile {
    pub(super) fn read(face: &Face) -> Result<Profile, CardFault> {
        let class = Class::read(face)?;
        let ship = !class.is_squadron();
        let only_if = |applies: bool, attribute: &str, range| match face.attributes.get(attribute) {
            _ if applies => face.required(attribute, range),
            None => Ok(0),
            Some(_) => {
                Err(CardFault::new(attribute, format!("A card of type {} has no {attribute}.", face.kind)))
            }
        };
        if face.flag("large") && !ship {
            return Err(CardFault::new("large", "A squadron has no shield regions, so it cannot be large."));
        }
        Ok(Profile {
            class,
            side: Side::read(face)?,
            cost: face.required("cost", class.least_cost()..=BUDGET)?,
            movement: face.required("movement", 1..=12)?,
            hull: face.required("hull", 1..=30)?,
            craft: only_if(!ship, "craft", 1..=MAX_CRAFT as u8)?.max(1),
            shields: only_if(ship, "shields", 1..=9)?,
            large: face.flag("large"),
            level: only_if(class == Class::Capital, "level", 1..=2)?,
            command: only_if(ship && face.attributes.contains_key("command"), "command", 0..=6)?,
            batteries: Self::read_batteries(face, class)?,
        })
    }

    fn read_batteries(face: &Face, class: Class) -> Result<Vec<Battery>, CardFault> {
        let armament: Vec<Armament> = face.effects()?;
        let batteries: Vec<_> = armament.into_iter().map(|Armament::Battery(battery)| battery).collect();
        let fault = if class.is_squadron() && !matches!(batteries[..], [Battery { arc: Sector::All, .. }]) {
            "A squadron has exactly one battery, with the arc all.".to_owned()
        } else if !(1..=MAX_BATTERIES).contains(&batteries.len()) {
            format!("A ship has 1 to {MAX_BATTERIES} batteries.")
        } else if !batteries.iter().all(|battery| battery.is_sound()) {
            format!("A battery has at least one die, and at most {MAX_DICE_PER_BAND} for each band.")
        } else {
            return Ok(batteries);
        };
        Err(CardFault::new("effects", fault))
    }

    pub(super) fn regions(&self) -> &'static [Sector] {
        match (self.class.is_squadron(), self.large) {
            (true, _) => &[],
            (false, true) => &Sector::QUARTERS,
            (false, false) => &[Sector::All],
        }
    }

    /// The highest face of a die that misses `target`.
    pub(super) fn misses_up_to(&self, target: &Profile) -> u8 {
        if self.class == Class::Bomber && target.class.is_squadron() { 3 } else { 2 }
    }

    pub(super) fn text(&self) -> String {
        let rule = match self.class {
            Class::Capital => "Rolls half its dice against squadrons.",
            Class::Cruiser | Class::Corvette => {
                "Two or more friendly squadrons within 2 inches each gain a die."
            }
            Class::Fighter => "The last craft may dive into a level 2 capital ship within 2 inches.",
            Class::Bomber => "Misses squadrons on 1 to 3.",
        };
        let batteries = self.batteries.iter().map(|battery| battery.text(self.class));
        batteries.chain([rule.to_owned()]).collect::<Vec<_>>().join(" ")
    }
}
