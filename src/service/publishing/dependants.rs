//! What stands in the way of hiding or deleting something. A refusal names only the owner's own things.
//!
//! The database is asked, under the layer's lock, since this node may not have heard of the newest dependants.

use quarterdeck_cards::catalogue::author_of;
use quarterdeck_cards::snapshot::Format;

use crate::error::{Error, Kind, Result};
use crate::store::catalogue::{StoredSystem, usage};
use crate::store::{Connection, decks, games};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Removal {
    Hide,
    Delete,
}

const OTHERS_DECKS: &str = "other people's decks use it, or did in an earlier revision";
const OWN_DECKS: &str = "its owner's decks use it, or did in an earlier revision";

impl Removal {
    fn refuse(self, what: &str, obstacle: &str) -> Result<()> {
        let done = if self == Self::Hide { "made private" } else { "deleted" };
        let detail = format!("The {what} cannot be {done}, since {obstacle}. It can be archived.");
        Err(Error::new(Kind::Conflict, "in_use", detail))
    }

    /// Nothing stops a system being hidden, since others' decks stay readable to them.
    pub(super) fn check_system_deletion(connection: &mut Connection, system: &StoredSystem) -> Result<()> {
        if usage::has_fan_work(connection, &system.row.id)? {
            return Self::Delete.refuse("system", "other people have sets or formats in it");
        }
        let formats: Vec<_> = system.formats().map(|format| format.id.as_str()).collect();
        Self::Delete.check_decks_in("system", connection, &formats, system.owner().as_slice())
    }

    pub(super) fn check_format(
        self,
        connection: &mut Connection,
        system: &StoredSystem,
        id: &str,
    ) -> Result<()> {
        let descendants = usage::formats_extending(connection, &system.row.id, id)?;
        self.check_formats_using("format", system, id, &descendants)?;
        if self == Self::Delete && games::is_waiting_in(connection, id)? {
            return self.refuse("format", "a table in it is waiting for players");
        }
        let unaffected: Vec<_> = match (self, author_of(id)) {
            (Self::Hide, None) => system.catalogue().team().collect(),
            _ => system.owner_of(id).into_iter().collect(),
        };
        self.check_decks_in("format", connection, &[id], &unaffected)
    }

    /// The owner's own decks are no obstacle: they keep the set's cards, as withdrawn ones.
    pub(super) fn check_set(
        self,
        connection: &mut Connection,
        system: &StoredSystem,
        id: &str,
    ) -> Result<()> {
        let formats = usage::formats_naming(connection, &system.row.id, id)?;
        self.check_formats_using("set", system, id, &formats)?;
        if let Some(fan) = author_of(id) {
            // It is through its set that others can read a fan card, even once it is withdrawn.
            let cards = usage::cards_ever_in(connection, system, fan, id)?;
            if decks::usage::others_ever_held(connection, &cards, fan)? {
                return self
                    .refuse("set", "other people's decks hold its cards, or did in an earlier revision");
            }
            return Ok(());
        }
        let owner = system.owner().unwrap_or_default();
        if !decks::usage::others_have_decks(connection, &system.row.id, owner)? {
            return Ok(());
        }
        let catalogue = system.catalogue();
        let cards: Vec<_> =
            catalogue.in_set(id).into_iter().map(|card| catalogue.card(card).id.as_str()).collect();
        if decks::usage::others_hold(connection, &cards, owner)? {
            return self.refuse("set", "other people's decks hold its cards");
        }
        Ok(())
    }

    fn check_decks_in(
        self,
        what: &str,
        connection: &mut Connection,
        formats: &[&str],
        unaffected: &[&str],
    ) -> Result<()> {
        if decks::usage::ever_in_formats(connection, formats, unaffected)? {
            self.refuse(what, OTHERS_DECKS)
        } else if self == Self::Delete && decks::usage::ever_in_formats(connection, formats, &[])? {
            self.refuse(what, OWN_DECKS)
        } else {
            Ok(())
        }
    }

    fn check_formats_using(
        self,
        what: &str,
        system: &StoredSystem,
        id: &str,
        users: &[Format],
    ) -> Result<()> {
        users.iter().try_for_each(|format| {
            if system.owner_of(&format.id) != system.owner_of(id) {
                self.refuse(what, "another user's format uses it")
            } else if self == Self::Delete || format.spec.visibility.is_shared() {
                self.refuse(what, &format!("the format `{}` uses it", format.id))
            } else {
                Ok(())
            }
        })
    }
}
