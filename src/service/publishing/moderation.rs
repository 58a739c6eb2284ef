//! An admin's way to take something out of public view without breaking the decks that use it.

use clap::ValueEnum;
use quarterdeck_cards::catalogue::{Set, System, Visibility, author_of};
use quarterdeck_cards::deck::FormatSpec;

use super::edits::{next_version, put_format, redefine};
use super::locked_row;
use crate::error::{Error, Result};
use crate::store::Tx;
use crate::store::catalogue::{self, SetLabel};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Published {
    System,
    /// Named as SYSTEM/SET
    Set,
    Format,
}

/// Unlists and archives. A set's id is `<system>/<set>`.
pub fn take_down(tx: &mut Tx, kind: Published, id: &str) -> Result<()> {
    let (what, system, id) = match kind {
        Published::System => ("system", id.to_owned(), id),
        Published::Set => id
            .split_once('/')
            .map_or(("set", String::new(), id), |(system, set)| ("set", system.to_owned(), set)),
        Published::Format => ("format", catalogue::format_system(tx, id)?.unwrap_or_default(), id),
    };
    let missing = || Error::not_found(what);
    let row = locked_row(tx, &system)?.ok_or_else(missing)?;
    let snapshot = catalogue::load(tx, &row)?;
    if snapshot.owner_of(id).is_none() {
        return Err(Error::forbidden(format!("A built-in {what} cannot be taken down.")));
    }
    let unlisted =
        |visibility: Visibility| if visibility.is_shared() { Visibility::Unlisted } else { visibility };
    match kind {
        Published::System => {
            let current = snapshot.catalogue().system().clone();
            let definition = System { visibility: unlisted(current.visibility), ..current };
            redefine(tx, &snapshot, &definition)?.archive_system(true)
        }
        Published::Set => {
            let current = snapshot.catalogue().set(id).ok_or_else(missing)?.clone();
            let visibility = author_of(id).map_or(current.visibility, |_| unlisted(current.visibility));
            let label = SetLabel { is_archived: true, ..catalogue::labels(tx, &system)?.of_set(id) };
            next_version(tx, &snapshot)?.put_set(
                &Set { visibility, ..current },
                &label,
                snapshot.owner_of(id),
            )
        }
        Published::Format => {
            let current = snapshot.format(id).ok_or_else(missing)?.spec.clone();
            let spec = FormatSpec { visibility: unlisted(current.visibility), ..(*current).clone() };
            put_format(tx, &snapshot, id, &spec, Some(true)).map(drop)
        }
    }
}
