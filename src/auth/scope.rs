//! What a token may do.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Something that a token may do on its user's behalf.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum Scope {
    #[serde(rename = "decks:read")]
    DecksRead,
    #[serde(rename = "decks:write")]
    DecksWrite,
    #[serde(rename = "games:play")]
    GamesPlay,
    #[serde(rename = "catalogue:read")]
    CatalogueRead,
    #[serde(rename = "catalogue:write")]
    CatalogueWrite,
}

impl Scope {
    pub const ALL: [Self; 5] =
        [Self::DecksRead, Self::DecksWrite, Self::GamesPlay, Self::CatalogueRead, Self::CatalogueWrite];

    pub fn name(self) -> &'static str {
        match self {
            Self::DecksRead => "decks:read",
            Self::DecksWrite => "decks:write",
            Self::GamesPlay => "games:play",
            Self::CatalogueRead => "catalogue:read",
            Self::CatalogueWrite => "catalogue:write",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::DecksRead => "Read your decks, private ones included, and your likes and collections",
            Self::DecksWrite => {
                "Create, change and delete your decks and collections, and like and comment as you"
            }
            Self::GamesPlay => "Start and play your games and simulations",
            Self::CatalogueRead => "Read your private systems, sets and formats",
            Self::CatalogueWrite => "Publish, change and delete your systems, sets and formats",
        }
    }
}

/// A set of scopes, written as their names with spaces between.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scopes(u8);

impl Scopes {
    pub fn all() -> Self {
        Scope::ALL.into_iter().collect()
    }

    /// Reads what `Display` wrote. A name that this binary does not know grants nothing.
    pub fn from_stored(names: &str) -> Self {
        Scope::ALL.into_iter().filter(|scope| names.split(' ').any(|name| name == scope.name())).collect()
    }

    /// Reads a request's list. `None` if it holds a name that is no scope.
    pub fn parse(names: &str) -> Option<Self> {
        let find = |name| Scope::ALL.into_iter().find(|scope| scope.name() == name);
        names.split_ascii_whitespace().map(find).collect()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those that both sets hold.
    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn contains(self, scope: Scope) -> bool {
        self.0 & (1 << scope as u8) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Scope> {
        Scope::ALL.into_iter().filter(move |scope| self.contains(*scope))
    }
}

impl FromIterator<Scope> for Scopes {
    fn from_iter<I: IntoIterator<Item = Scope>>(scopes: I) -> Self {
        Self(scopes.into_iter().fold(0, |bits, scope| bits | (1 << scope as u8)))
    }
}

impl fmt::Display for Scopes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().map(Scope::name).collect::<Vec<_>>().join(" ").fmt(formatter)
    }
}
