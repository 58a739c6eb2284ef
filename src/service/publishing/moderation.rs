//! An admin's way to make something private, whatever relies on it, and to keep it so.

use std::collections::BTreeSet;

use quarterdeck_cards::catalogue::{Visibility, author_of};

use crate::error::{Error, Result};
use crate::store::Tx;
use crate::store::catalogue::take_downs::{self, Kind};
use crate::store::catalogue::{self, CardChanges, Edit, LayerId, StoredSystem, Wanted, staging, versions};

#[derive(Debug, Clone, Copy)]
pub enum Published<'a> {
    System(&'a str),
    Set { system: &'a str, id: &'a str },
    Format(&'a str),
}

/// Makes it private. Its owner can still read and change it, but cannot share it.
pub fn take_down(tx: &mut Tx, published: Published) -> Result<()> {
    moderate(tx, published, true)
}

/// Lets its owner share it again. A system owner's set, which has no visibility of its own, shows at once.
pub fn lift_take_down(tx: &mut Tx, published: Published) -> Result<()> {
    moderate(tx, published, false)
}

fn moderate(tx: &mut Tx, published: Published, is_taken_down: bool) -> Result<()> {
    let (what, system, id) = match published {
        Published::System(id) => ("system", id.to_owned(), id),
        Published::Set { system, id } => ("set", system.to_owned(), id),
        Published::Format(id) => ("format", catalogue::format_system(tx, id)?.unwrap_or_default(), id),
    };
    let missing = || Error::not_found(what);
    let layer = LayerId::holding(&system, id);
    versions::lock(tx, &system, &BTreeSet::from_iter(layer.fan.clone()), Some(&layer))?;
    let row = catalogue::system(tx, &system)?.ok_or_else(missing)?;
    if layer.author(&row).is_none() {
        return Err(Error::forbidden(format!("A built-in {what} cannot be taken down.")));
    }
    staging::discard_all(tx, &layer)?;
    // Naming the id as a format brings in its layer's sets and formats, without any cards.
    let wanted = Wanted { formats: BTreeSet::from([id.into()]), ..Wanted::default() };
    let before = StoredSystem::excerpt(tx, row, &wanted, None)?;

    let visibility = |current| if is_taken_down { Visibility::Private } else { current };
    let edit = match published {
        Published::System(_) => {
            take_downs::mark_system(tx, id, is_taken_down)?;
            let mut definition = before.catalogue().system().clone();
            definition.visibility = visibility(definition.visibility);
            Edit::PutSystem { definition: Box::new(definition), is_archived: before.row.is_archived }
        }
        Published::Set { .. } => {
            take_downs::mark(tx, &system, Kind::Set, id, is_taken_down)?;
            match before.catalogue().set(id).cloned() {
                Some(mut set) => {
                    set.visibility =
                        visibility(if author_of(id).is_some() { set.visibility } else { Visibility::Public });
                    Edit::PutSet { label: before.set_label(id), cards: CardChanges::none(&set.id), set }
                }
                // The set was deleted after its take-down. Deleting it again only raises the version.
                None if before.is_set_taken_down(id) => Edit::DeleteSet(CardChanges::none(&id.into())),
                None => return Err(missing()),
            }
        }
        Published::Format(_) => {
            take_downs::mark(tx, &system, Kind::Format, id, is_taken_down)?;
            let mut spec = (*before.format(id).ok_or_else(missing)?.spec).clone();
            spec.visibility = visibility(spec.visibility);
            let is_archived = before.format_label(id).is_some_and(|label| label.is_archived);
            Edit::PutFormat { id: id.into(), spec, is_archived }
        }
    };
    catalogue::apply(tx, &before, &edit, None)
}
