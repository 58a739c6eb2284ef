//! Who works on a system besides its owner.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Catalogue, Viewer};

/// A `maintainer` changes the system's definition, sets and formats, and reads its private fields. A `reader` uses
/// the system and its formats while they are private.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = MemberRole))]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Maintainer,
    Reader,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Maintainer => "maintainer",
            Self::Reader => "reader",
        }
    }
}

/// A system's members, and what is kept from its readers.
#[derive(Debug, Clone, Default)]
pub struct Members {
    /// By username.
    pub roles: BTreeMap<String, Role>,
    /// Whether an admin has taken the system down.
    pub is_taken_down: bool,
    /// The owner's formats that an admin has taken down.
    pub taken_down_formats: BTreeSet<String>,
}

impl Catalogue {
    /// The owner is a maintainer. Nobody maintains what is built in.
    pub fn role_of(&self, viewer: Viewer) -> Option<Role> {
        match viewer {
            Viewer::Stranger => None,
            Viewer::Reader => Some(Role::Reader),
            Viewer::User(_) if viewer.is(self.owner()) => Some(Role::Maintainer),
            Viewer::User(name) => {
                let role = self.members.roles.get(name).copied();
                role.filter(|role| *role == Role::Maintainer || !self.members.is_taken_down)
            }
        }
    }

    pub fn is_maintainer(&self, viewer: Viewer) -> bool {
        self.role_of(viewer) == Some(Role::Maintainer)
    }

    /// Whether a fan's layer, or with `None` the system owner's, is the viewer's to change.
    pub fn is_own_layer(&self, author: Option<&str>, viewer: Viewer) -> bool {
        if author.is_some() { viewer.is(author) } else { self.is_maintainer(viewer) }
    }

    /// Whether the viewer can see a format while it is private.
    pub fn sees_private_format(&self, id: &str, viewer: Viewer) -> bool {
        match (super::author_of(id), self.role_of(viewer)) {
            (None, Some(Role::Reader)) => !self.members.taken_down_formats.contains(id),
            (author, _) => self.is_own_layer(author, viewer),
        }
    }

    /// The owner's and the members' usernames.
    pub fn team(&self) -> impl Iterator<Item = &str> {
        self.owner().into_iter().chain(self.members.roles.keys().map(String::as_str))
    }
}
