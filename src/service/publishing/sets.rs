//! Changing what is said of a set, and deleting one.

use quarterdeck_cards::catalogue::{Set, Visibility, author_of};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_cards::text::{MAX_NAME_LENGTH, check_name};

use super::dependants::Removal;
use super::edits::next_version;
use super::{Details, Publisher, Saved, edit, still_there};
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::store::catalogue::SetLabel;
use crate::store::{Connection, Tx};

/// A set, new or not, with the name and visibility that the details give it.
pub(super) fn described(snapshot: &Snapshot, id: &str, details: &Details) -> Result<Set> {
    let is_fan_set = author_of(id).is_some();
    let current = snapshot.catalogue().set(id).cloned().unwrap_or_else(|| Set {
        id: id.into(),
        name: id.rsplit('~').next().unwrap_or(id).to_owned(),
        visibility: if is_fan_set { Visibility::Private } else { Visibility::Public },
    });
    let name = details.name.clone().unwrap_or(current.name);
    check_name(&name, MAX_NAME_LENGTH).map_err(|message| Error::field("invalid_field", "/name", message))?;
    let visibility = details.visibility.unwrap_or(current.visibility);
    if !is_fan_set && visibility != Visibility::Public {
        let message = "Whoever sees a system sees its owner's sets. Change the system's visibility instead.";
        return Err(Error::field("invalid_field", "/visibility", message));
    }
    Ok(Set { id: current.id, name, visibility })
}

/// Refuses to make a set private that others rely on.
pub(super) fn check_hiding(connection: &mut Connection, snapshot: &Snapshot, set: &Set) -> Result<()> {
    let was_shared = snapshot.catalogue().set(&set.id).is_some_and(|set| set.visibility.is_shared());
    match was_shared && !set.visibility.is_shared() {
        true => Removal::Hide.check_set(connection, snapshot, &set.id),
        false => Ok(()),
    }
}

fn existing(publisher: &Publisher, edition: &LoadedSystem, id: &str) -> Result<String> {
    let id = publisher.set_id(edition, id).map_err(|error| match error.code {
        "invalid_field" => Error::not_found("set"),
        _ => error,
    })?;
    edition.catalogue().set(&id).map(|set| set.id.to_string()).ok_or_else(|| Error::not_found("set"))
}

pub async fn patch(
    app: &AppState,
    publisher: Publisher,
    system: &str,
    id: String,
    details: Details,
) -> Result<Saved> {
    let (id, after) = edit(app, publisher.requester(), system, move |edition| {
        let set = described(edition, &existing(&publisher, edition, &id)?, &details)?;
        let current = edition.labels.of_set(&set.id);
        let label = SetLabel {
            description: details.description.as_ref().unwrap_or(&current.description).clone(),
            is_archived: details.archived.unwrap_or(current.is_archived),
        };
        Ok(move |tx: &mut Tx, edition: &LoadedSystem| {
            check_hiding(tx, edition, &set)?;
            if label != current || edition.catalogue().set(&set.id) != Some(&set) {
                next_version(tx, edition)?.put_set(&set, &label, edition.owner_of(&set.id))?;
            }
            Ok(set.id.to_string())
        })
    })
    .await?;
    Ok(Saved { id, is_new: false, edition: still_there(after)? })
}

/// The cards that no other set holds are withdrawn.
pub async fn delete(app: &AppState, publisher: Publisher, system: &str, id: String) -> Result<()> {
    let deleted = edit(app, publisher.requester(), system, move |edition| {
        let id = existing(&publisher, edition, &id)?;
        Ok(move |tx: &mut Tx, edition: &LoadedSystem| {
            Removal::Delete.check_set(tx, edition, &id)?;
            next_version(tx, edition)?.delete_set(&id)
        })
    });
    deleted.await.map(drop)
}
