//! Who may change what, and under which id.

use quarterdeck_cards::catalogue::{Viewer, Visibility};
use quarterdeck_cards::text::{MAX_SLUG_LENGTH, is_slug};

use crate::auth::{Caller, Scope};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::catalogue::LoadedSystem;
use crate::service::{AppState, Requester};
use crate::settings::Publishers;

/// A caller who may write to the catalogue.
#[derive(Debug, Clone)]
pub struct Publisher {
    pub(super) user: Username,
    is_admin: bool,
}

impl Publisher {
    pub(super) fn requester(&self) -> Requester {
        Requester::user(&self.user)
    }

    pub fn new(app: &AppState, caller: &Caller) -> Result<Self> {
        let publisher = Self::to_delete(caller)?;
        if app.settings.publishers == Publishers::Admins && !caller.is_admin {
            return Err(Error::forbidden("On this server only admins publish."));
        }
        Ok(publisher)
    }

    /// Users who may no longer publish can still delete what they did.
    pub fn to_delete(caller: &Caller) -> Result<Self> {
        Ok(Self { user: caller.require(Scope::CatalogueWrite)?.clone(), is_admin: caller.is_admin })
    }

    pub(super) fn sees(&self, edition: &LoadedSystem) -> bool {
        self.is_admin || edition.is_visible_to(Viewer::User(&self.user))
    }

    pub(super) fn owns(&self, edition: &LoadedSystem) -> bool {
        edition.owner() == Some(&self.user)
    }

    /// Refuses a change to a `what` that exists, unless it is the caller's to change.
    pub(super) fn authorize(&self, what: &str, owner: Option<&str>, is_shared: bool) -> Result<()> {
        match owner {
            None => Err(Error::forbidden(format!("A built-in {what} cannot be changed."))),
            Some(owner) if self.is_admin || owner == &*self.user => Ok(()),
            Some(_) if is_shared => Err(Error::forbidden(format!("Only its owner can change this {what}."))),
            Some(_) => Err(not_yours(what)),
        }
    }

    pub(super) fn authorize_system(&self, edition: &LoadedSystem) -> Result<()> {
        self.authorize("system", edition.owner(), edition.is_visible_to(Viewer::Stranger))
    }

    pub(super) fn prefixed(&self, slug: &str) -> String {
        format!("{}~{slug}", self.user)
    }

    /// The real id of the set that the caller means to write, whether or not it exists.
    pub(super) fn set_id(&self, edition: &LoadedSystem, id: &str) -> Result<String> {
        self.resolve("set", edition, id, edition.catalogue().set(id).map(|set| set.visibility))
    }

    /// The real id of the format that the caller means to write, whether or not it exists.
    pub(super) fn format_id(&self, edition: &LoadedSystem, id: &str) -> Result<String> {
        self.resolve("format", edition, id, edition.format(id).map(|format| format.spec.visibility))
    }

    fn resolve(
        &self,
        what: &str,
        edition: &LoadedSystem,
        id: &str,
        existing: Option<Visibility>,
    ) -> Result<String> {
        if !self.sees(edition) {
            return Err(Error::not_found("system"));
        }
        if let Some(visibility) = existing {
            return self
                .authorize(what, edition.owner_of(id), visibility.is_shared())
                .map(|()| id.to_owned());
        }
        match id.split_once('~') {
            Some((author, _)) if author != &*self.user => Err(not_yours(what)),
            Some(_) if self.owns(edition) => Err(Error::field(
                "invalid_field",
                "/id",
                "In your own system an id does not carry your name.",
            )),
            Some((_, slug)) => check_slug(slug).map(|()| id.to_owned()),
            None if self.owns(edition) => check_slug(id).map(|()| id.to_owned()),
            None => check_slug(id).map(|()| self.prefixed(id)),
        }
    }
}

fn not_yours(what: &str) -> Error {
    Error::new(Kind::NotFound, "not_found", format!("You have no such {what}, and cannot take this id."))
}

pub(super) fn check_slug(id: &str) -> Result<()> {
    let refusal = || {
        Error::field("invalid_field", "/id", format!("An id is 1 to {MAX_SLUG_LENGTH} of a-z, 0-9 and `-`."))
    };
    is_slug(id).then_some(()).ok_or_else(refusal)
}
