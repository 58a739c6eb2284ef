//! Who can see what.

use serde::{Deserialize, Serialize};

/// Who can see something.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    /// Only its owner, and the members of a system.
    #[default]
    Private,
    /// Whoever has its id.
    Unlisted,
    /// Everyone; it appears in lists.
    Public,
}

impl Visibility {
    pub fn is_shared(self) -> bool {
        self != Self::Private
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Unlisted => "unlisted",
            Self::Public => "public",
        }
    }
}

/// Whose private systems, sets, cards and formats a request can see.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Viewer<'a> {
    /// Sees only what is shared.
    #[default]
    Stranger,
    /// Sees what every reader of the system at hand does.
    Reader,
    /// Also sees what the user of this name owns, or is a member of.
    User(&'a str),
}

impl<'a> Viewer<'a> {
    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Stranger | Self::Reader => None,
            Self::User(name) => Some(name),
        }
    }

    /// Whether the viewer is this owner. Nobody owns what is built in (`None`).
    pub fn is(self, owner: Option<&str>) -> bool {
        owner.is_some() && self.name() == owner
    }
}

impl<'a> From<Option<&'a str>> for Viewer<'a> {
    fn from(name: Option<&'a str>) -> Self {
        name.map_or(Self::Stranger, Self::User)
    }
}
