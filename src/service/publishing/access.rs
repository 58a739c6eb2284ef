//! Who may change what, and under which id.

use quarterdeck_cards::catalogue::{CardIndex, Viewer, Visibility, author_of};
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
        self.is_admin() || system.is_visible_to(self.viewer())
    }

    /// The caller as a viewer, whatever the token may read.
    pub(super) fn viewer(&self) -> Viewer<'_> {
        Viewer::User(self.user())
    }

    pub(super) fn is_admin(&self) -> bool {
        self.0.acts_as_admin()
    }

    /// Whether the token may read a system, and not only write in it.
    pub(super) fn reads(&self, system: &LoadedSystem) -> bool {
        system.is_visible_to(Viewer::Stranger) || (self.reads_private() && self.sees(system))
    }

    pub(super) fn sees_card(&self, system: &LoadedSystem, card: CardIndex) -> bool {
        self.is_admin() || system.catalogue().is_visible(card, self.viewer())
    }

    pub(super) fn owns(&self, system: &LoadedSystem) -> bool {
        system.owner() == Some(self.user())
    }

    pub(super) fn maintains(&self, system: &LoadedSystem) -> bool {
        system.catalogue().is_maintainer(self.viewer())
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

    /// Refuses a change to a `what` in a fan's layer, or with `None` the owner's, unless it is the caller's to
    /// change. `is_seen` says whether the caller can see it.
    pub(super) fn authorize(
        &self,
        what: &str,
        system: &LoadedSystem,
        fan: Option<&str>,
        is_seen: bool,
    ) -> Result<()> {
        let who = if fan.is_some() { "its owner" } else { "its owner and maintainers" };
        if fan.or(system.owner()).is_none() {
            Err(Error::forbidden(format!("A built-in {what} cannot be changed.")))
        } else if self.is_admin() || system.catalogue().is_own_layer(fan, self.viewer()) {
            Ok(())
        } else if is_seen {
            Err(Error::forbidden(format!("Only {who} can change this {what}.")))
        } else {
            Err(not_yours(what))
        }
    }

    pub(super) fn authorize_system(&self, system: &LoadedSystem) -> Result<()> {
        self.authorize("system", system, None, self.sees(system))
    }

    /// Refuses what maintainers may not do either, such as "delete it".
    pub(super) fn authorize_as_owner(&self, system: &LoadedSystem, action: &str) -> Result<()> {
        if system.owner().is_some() && self.sees(system) && !self.is_admin() && !self.owns(system) {
            return Err(Error::forbidden(format!("Only the system's owner can {action}.")));
        }
        self.authorize_system(system)
    }

    pub(super) fn prefixed(&self, slug: &str) -> String {
        format!("{}~{slug}", self.user())
    }

    /// The id that the caller means. A bare slug that names nothing gets their prefix in someone else's system,
    /// and also where it names work that they made before they became a maintainer.
    pub(super) fn full_id(&self, system: &LoadedSystem, id: &str, exists: impl Fn(&str) -> bool) -> String {
        let own = self.prefixed(id);
        let is_full = exists(id) || id.contains(['~', '.']) || (self.maintains(system) && !exists(&own));
        if is_full { id.to_owned() } else { own }
    }

    /// Refuses to write a set or format under a full id. `is_seen` says whether the caller can see it,
    /// and is `None` if it does not exist.
    pub(super) fn authorize_writing(
        &self,
        what: &str,
        system: &LoadedSystem,
        id: &str,
        is_seen: Option<bool>,
    ) -> Result<()> {
        if !self.sees(system) {
            return Err(Error::not_found("system"));
        }
        if let Some(is_seen) = is_seen {
            return self.authorize(what, system, author_of(id), is_seen);
        }
        match id.split_once('~') {
            None if what == "format" && id.contains('.') => self.authorize_scoped_id(system, id),
            None if self.maintains(system) || id.contains('.') => check_slug(id),
            Some((author, _)) if author == &**self.user() && self.owns(system) => Err(Error::field(
                "invalid_field",
                "/id",
                "In your own system an id does not carry your name.",
            )),
            Some((author, slug)) if author == &**self.user() => check_slug(slug),
            _ => Err(not_yours(what)),
        }
    }

    /// `<system>.<slug>` is kept for that system's maintainers.
    fn authorize_scoped_id(&self, system: &LoadedSystem, id: &str) -> Result<()> {
        let prefix = format!("{}.", system.row.id);
        let Some(slug) = id.strip_prefix(&prefix) else {
            let message = format!("In this system, a format's id with a dot starts with `{prefix}`.");
            return Err(Error::field("invalid_field", "/id", message));
        };
        if !self.maintains(system) {
            return Err(Error::forbidden(format!(
                "Only the system's maintainers can take an id that starts with `{prefix}`. Leave that off."
            )));
        }
        check_slug(slug)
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
