//! What the creator of a game may choose.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::chart::Class;
use crate::engine::SetupError;

/// The enemy, and any alternate formats.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    /// The enemy's class.
    pub ship: Class,
    /// Alternate formats. Two that change the same part of the game cannot be combined.
    #[schema(max_items = 3)]
    pub variants: Vec<Variant>,
    /// The class that fills the after stacks of a Second or First Rate. By default, the smallest that fits.
    pub second_ship: Option<Class>,
}

/// An alternate format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Variant {
    /// Three seats, each with three cannon of one size.
    DeckCrew,
    /// Four basic tactics, a lieutenant and a midshipman are left out.
    PrizeCrew,
    /// Five stacks, against six cannon for each seat.
    SecondRate,
    /// Six stacks, against six cannon for each seat.
    FirstRate,
    /// A boat of boarders arrives at the first leak.
    LongBoat,
    /// A Cutter arrives at the first leak, and has to be sunk too.
    Reinforcements,
}

impl Variant {
    fn name(self) -> &'static str {
        match self {
            Self::DeckCrew => "Deck Crew",
            Self::PrizeCrew => "Down a Prize Crew",
            Self::SecondRate => "Second Rate",
            Self::FirstRate => "First Rate",
            Self::LongBoat => "Long Boat Attack",
            Self::Reinforcements => "Reinforcements",
        }
    }

    fn changes_cannon(self) -> bool {
        matches!(self, Self::DeckCrew | Self::SecondRate | Self::FirstRate)
    }

    fn changes_enemy(self) -> bool {
        !matches!(self, Self::DeckCrew | Self::PrizeCrew)
    }

    fn clashes_with(self, other: Self) -> bool {
        self.changes_cannon() && other.changes_cannon() || self.changes_enemy() && other.changes_enemy()
    }
}

impl Options {
    pub(super) fn has(&self, variant: Variant) -> bool {
        self.variants.contains(&variant)
    }

    /// The class that is joined to `ship` to make a Second or First Rate.
    pub(super) fn joined_class(&self) -> Option<Class> {
        let missing = self.rated_stacks()?.checked_sub(self.ship.line().stacks)?;
        let fits = |class: &Class| class.line().stacks == missing;
        match self.second_ship {
            Some(chosen) => Some(chosen).filter(fits),
            None => [Class::Cutter, Class::Sloop, Class::Corvette].into_iter().find(fits),
        }
    }

    pub(super) fn cannon_of_each_size(&self) -> usize {
        if self.rated_stacks().is_some() { 2 } else { 1 }
    }

    fn rated_stacks(&self) -> Option<usize> {
        self.variants.iter().find_map(|variant| match variant {
            Variant::SecondRate => Some(5),
            Variant::FirstRate => Some(6),
            _ => None,
        })
    }

    pub(super) fn check(&self, seats: usize) -> Result<(), SetupError> {
        for (place, &variant) in self.variants.iter().enumerate() {
            let name = variant.name();
            let earlier = &self.variants[..place];
            if earlier.contains(&variant) {
                return Err(SetupError::option("variants", format!("{name} is listed twice.")));
            }
            if let Some(other) = earlier.iter().find(|other| other.clashes_with(variant)) {
                let message = format!("{name} cannot be combined with {}.", other.name());
                return Err(SetupError::option("variants", message));
            }
            if matches!(variant, Variant::LongBoat | Variant::Reinforcements) && self.ship.line().stacks != 3
            {
                let message = format!("{name} needs a ship of three stacks: sloop, schooner or brig.");
                return Err(SetupError::option("ship", message));
            }
        }
        if self.has(Variant::DeckCrew) && seats != 3 {
            return Err(SetupError::seats(format!("Deck Crew has 3 seats, not {seats}.")));
        }
        let at_fault = if self.second_ship.is_some() { "second_ship" } else { "ship" };
        match self.rated_stacks() {
            Some(stacks) if self.joined_class().is_none() => Err(SetupError::option(
                at_fault,
                format!("This format needs two classes with {stacks} stacks between them."),
            )),
            None if self.second_ship.is_some() => {
                Err(SetupError::option(at_fault, "Only a Second or First Rate is made of two classes."))
            }
            _ => Ok(()),
        }
    }
}
