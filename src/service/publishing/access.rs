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
pub struct Publisher(Caller);

impl Publisher {
    pub fn new(app: &AppState, caller: &Caller) -> Result<Self> {
        let publisher = Self::to_delete(caller)?;
        if app.settings.publishers == Publishers::Admins && !caller.is_admin {
            return Err(Error::forbidden("On this server only admins publish."));
        }
        Ok(publisher)
    }

    /// Users who may no longer publish can still delete what they did.
    pub fn to_delete(caller: &Caller) -> Result<Self> {
        caller.require(Scope::CatalogueWrite).map(|_| Self(caller.clone()))
    }

    pub(super) fn user(&self) -> &Username {
        &self.0.user
    }

    pub(super) fn requester(&self) -> Requester {
        Requester::user(self.user())
    }

    pub(super) fn sees(&self, system: &LoadedSystem) -> bool {
        self.0.is_admin || system.is_visible_to(Viewer::User(self.user()))
    }

    pub(super) fn owns(&self, system: &LoadedSystem) -> bool {
        system.owner() == Some(self.user())
    }

    /// Whether the token may read the private things that it may write.
    pub(super) fn reads_private(&self) -> bool {
        self.0.with(Scope::CatalogueRead).is_some()
    }

    /// A token that may not read something private may not share it either, and then read it as anyone can.
    pub(super) fn authorize_sharing(&self, before: Option<Visibility>, after: Visibility) -> Result<()> {
        if before == Some(Visibility::Private) && after.is_shared() {
            self.0.require(Scope::CatalogueRead)?;
        }
        Ok(())
    }

    /// Refuses a change to a `what` that exists, unless it is the caller's to change.
    pub(super) fn authorize(&self, what: &str, owner: Option<&str>, is_shared: bool) -> Result<()> {
        match owner {
            None => Err(Error::forbidden(format!("A built-in {what} cannot be changed."))),
            Some(owner) if self.0.is_admin || owner == &**self.user() => Ok(()),
            Some(_) if is_shared => Err(Error::forbidden(format!("Only its owner can change this {what}."))),
            Some(_) => Err(not_yours(what)),
        }
    }

    pub(super) fn authorize_system(&self, system: &LoadedSystem) -> Result<()> {
        self.authorize("system", system.owner(), system.is_visible_to(Viewer::Stranger))
    }

    pub(super) fn prefixed(&self, slug: &str) -> String {
        format!("{}~{slug}", self.user())
    }

    /// The id that the caller means. In someone else's system, a bare slug that names nothing gets their prefix.
    pub(super) fn full_id(&self, system: &LoadedSystem, id: &str, exists: bool) -> String {
        if exists || id.contains('~') || self.owns(system) { id.to_owned() } else { self.prefixed(id) }
    }

    /// Refuses to write a set or format under a full id. `current` is its visibility, if it exists.
    pub(super) fn authorize_writing(
        &self,
        what: &str,
        system: &LoadedSystem,
        id: &str,
        current: Option<Visibility>,
    ) -> Result<()> {
        if !self.sees(system) {
            return Err(Error::not_found("system"));
        }
        if let Some(visibility) = current {
            return self.authorize(what, system.owner_of(id), visibility.is_shared());
        }
        match id.split_once('~') {
            None if self.owns(system) => check_slug(id),
            Some((author, _)) if author == &**self.user() && self.owns(system) => Err(Error::field(
                "invalid_field",
                "/id",
                "In your own system an id does not carry your name.",
            )),
            Some((author, slug)) if author == &**self.user() => check_slug(slug),
            _ => Err(not_yours(what)),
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
