//! What stands in the way of hiding or deleting something. A refusal names only the owner's own things.

use quarterdeck_cards::catalogue::author_of;
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::Snapshot;

use crate::error::{Error, Kind, Result};
use crate::store::Connection;
use crate::store::catalogue::usage;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Removal {
    Hide,
    Delete,
}

const IN_USE: &str = "in_use";
const OTHERS_DECKS: &str = "other people's decks use it, or did in an earlier revision";
const OWN_DECKS: &str = "its owner's decks use it, or did in an earlier revision";

impl Removal {
    fn refuse(self, what: &str, obstacle: &str) -> Result<()> {
        let done = if self == Self::Hide { "made private" } else { "deleted" };
        let detail = format!("The {what} cannot be {done}, since {obstacle}. It can be archived.");
        Err(Error::new(Kind::Conflict, IN_USE, detail))
    }

    pub(super) fn check_system(self, connection: &mut Connection, snapshot: &Snapshot) -> Result<()> {
        let (catalogue, owner) = (snapshot.catalogue(), snapshot.owner());
        let formats: Vec<_> = snapshot.formats().map(|format| format.id.as_str()).collect();
        let sets = catalogue.sets().map(|set| set.id.as_str());
        if sets.chain(formats.iter().copied()).any(|id| author_of(id).is_some()) {
            self.refuse("system", "other people have sets or formats in it")
        } else if usage::formats_have_decks(connection, &formats, owner)? {
            self.refuse("system", OTHERS_DECKS)
        } else if self == Self::Delete && usage::formats_have_decks(connection, &formats, None)? {
            self.refuse("system", OWN_DECKS)
        } else {
            Ok(())
        }
    }

    pub(super) fn check_format(
        self,
        connection: &mut Connection,
        snapshot: &Snapshot,
        id: &str,
    ) -> Result<()> {
        self.check_formats_using("format", snapshot, id, |spec| spec.extends.as_deref() == Some(id))?;
        if usage::formats_have_decks(connection, &[id], snapshot.owner_of(id))? {
            self.refuse("format", OTHERS_DECKS)
        } else if self == Self::Delete && usage::formats_have_decks(connection, &[id], None)? {
            self.refuse("format", OWN_DECKS)
        } else {
            Ok(())
        }
    }

    /// The owner's own decks are no obstacle: they keep the set's cards, as withdrawn ones.
    pub(super) fn check_set(self, connection: &mut Connection, snapshot: &Snapshot, id: &str) -> Result<()> {
        self.check_formats_using("set", snapshot, id, |spec| spec.sets.iter().any(|set| set == id))?;
        match is_set_in_others_decks(connection, snapshot, id)? {
            true => self.refuse("set", "other people's decks hold its cards"),
            false => Ok(()),
        }
    }

    fn check_formats_using(
        self,
        what: &str,
        snapshot: &Snapshot,
        id: &str,
        uses: impl Fn(&FormatSpec) -> bool,
    ) -> Result<()> {
        snapshot.formats().filter(|format| uses(&format.spec)).try_for_each(|format| {
            if snapshot.owner_of(&format.id) != snapshot.owner_of(id) {
                self.refuse(what, "another user's format uses it")
            } else if self == Self::Delete || format.spec.visibility.is_shared() {
                self.refuse(what, &format!("the format `{}` uses it", format.id))
            } else {
                Ok(())
            }
        })
    }
}

/// Whether a check passed.
pub(super) fn is_free(checked: Result<()>) -> Result<bool> {
    match checked {
        Err(error) if error.code == IN_USE => Ok(false),
        checked => checked.map(|()| true),
    }
}

pub(super) fn is_set_in_others_decks(
    connection: &mut Connection,
    snapshot: &Snapshot,
    id: &str,
) -> Result<bool> {
    let catalogue = snapshot.catalogue();
    let cards = match author_of(id) {
        // It is through its set that others can read a fan card, even once it is withdrawn.
        Some(_) => usage::cards_ever_in(connection, catalogue.id(), id)?,
        None => catalogue.in_set(id).into_iter().map(|card| catalogue.card(card).id.to_string()).collect(),
    };
    Ok(usage::decks_holding(connection, &cards)?
        .values()
        .any(|holder| holder.as_deref() != snapshot.owner_of(id)))
}
