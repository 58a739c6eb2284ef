//! Creating, redefining and deleting a system.

use indexmap::IndexMap;
use quarterdeck_cards::catalogue::{AttributeKind, Card, System, Value, Zones};
use quarterdeck_cards::json::{FieldError, step};
use quarterdeck_cards::snapshot::Snapshot;

use super::access::check_slug;
use super::dependants::Removal;
use super::edits::redefine;
use super::{Details, Publisher, Saved, edit, locked_row, still_there};
use crate::error::Result;
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::settings::Quota;
use crate::store::Tx;
use crate::store::catalogue::{self, usage};

const SYSTEMS: Quota = Quota { of: "systems for each user", most: 50 };

/// The fields that a save sets. One that is `None` stays as it is, or at first is empty.
#[derive(Debug, Clone)]
pub struct Draft {
    pub details: Details,
    pub zones: Option<Vec<String>>,
    pub types: Option<Entries<Zones>>,
    pub attributes: Option<Entries<AttributeKind>>,
}

#[derive(Debug, Clone)]
pub enum Entries<T> {
    Whole(IndexMap<String, T>),
    /// Laid over those that there are; `None` removes one.
    Merged(IndexMap<String, Option<T>>),
}

impl<T> Entries<T> {
    fn lay_over(self, current: &mut IndexMap<String, T>) {
        match self {
            Self::Whole(mut entries) => {
                // Many JSON libraries sort keys, which is no wish to lose the designer's order.
                if entries.keys().is_sorted() {
                    entries.sort_by_cached_key(|key, _| current.get_index_of(key).unwrap_or(usize::MAX));
                }
                *current = entries;
            }
            Self::Merged(entries) => {
                current.retain(|key, _| !matches!(entries.get(key), Some(None)));
                current.extend(entries.into_iter().filter_map(|(key, value)| Some((key, value?))));
            }
        }
    }
}

impl Draft {
    fn over(self, current: Option<&System>) -> Result<System> {
        let (name, description, visibility, zones, types, attributes) = Default::default();
        let base =
            current.cloned().unwrap_or(System { name, description, visibility, zones, types, attributes });
        let mut system = System {
            name: self.details.name.unwrap_or(base.name),
            description: self.details.description.unwrap_or(base.description),
            visibility: self.details.visibility.unwrap_or(base.visibility),
            zones: self.zones.unwrap_or(base.zones),
            ..base
        };
        self.types.into_iter().for_each(|types| types.lay_over(&mut system.types));
        self.attributes.into_iter().for_each(|attributes| attributes.lay_over(&mut system.attributes));
        let faults = system.faults();
        if faults.is_empty() { Ok(system) } else { Err(faults.into()) }
    }
}

/// Creates a system, or changes the one that has the id.
pub async fn put(app: &AppState, publisher: Publisher, id: String, draft: Draft) -> Result<Saved> {
    check_slug(&id)?;
    let (quotas, system, owner, first) =
        (app.settings.rate_limit, id.clone(), publisher.user.clone(), draft.clone());
    let create = app.database.write(move |tx| {
        if locked_row(tx, &system)?.is_some() {
            return Ok(false);
        }
        let is_archived = first.details.archived == Some(true);
        let definition = first.over(None)?;
        tx.lock(&format!("quotas of {owner}"))?;
        quotas.check(SYSTEMS, || usage::count_systems(tx, &owner))?;
        catalogue::create_system(tx, &system, Some(&owner), &definition)?
            .archive_system(is_archived)
            .map(|()| true)
    });
    match create.await? {
        true => Ok(Saved { edition: still_there(app.catalogues.refresh(&id).await?)?, id, is_new: true }),
        false => patch(app, publisher, id, draft).await,
    }
}

pub async fn patch(app: &AppState, publisher: Publisher, id: String, draft: Draft) -> Result<Saved> {
    let ((), after) = edit(app, publisher.requester(), &id, move |edition| {
        publisher.authorize_system(edition)?;
        let definition = draft.clone().over(Some(edition.catalogue().system()))?;
        check_fit(edition, &definition)?;
        let is_archived = draft.details.archived.unwrap_or(edition.row.is_archived);
        Ok(move |tx: &mut Tx, edition: &LoadedSystem| {
            let current = edition.catalogue().system();
            if current.visibility.is_shared() && !definition.visibility.is_shared() {
                Removal::Hide.check_system(tx, edition)?;
            }
            let is_reordered = !current.types.keys().eq(definition.types.keys())
                || !current.attributes.keys().eq(definition.attributes.keys());
            if *current != definition || is_reordered || is_archived != edition.row.is_archived {
                redefine(tx, edition, &definition)?.archive_system(is_archived)?;
            }
            Ok(())
        })
    })
    .await?;
    Ok(Saved { id, is_new: false, edition: still_there(after)? })
}

pub async fn delete(app: &AppState, publisher: Publisher, id: &str) -> Result<()> {
    let deleted = edit(app, publisher.requester(), id, move |edition| {
        publisher.authorize_system(edition)?;
        Ok(|tx: &mut Tx, edition: &LoadedSystem| {
            Removal::Delete.check_system(tx, edition)?;
            catalogue::delete_system(tx, &edition.row.id)
        })
    });
    deleted.await.map(drop)
}

/// Refuses a definition that the owner's cards in print, or the owner's formats, would not fit.
fn check_fit(snapshot: &Snapshot, definition: &System) -> Result<()> {
    let (catalogue, current) = (snapshot.catalogue(), snapshot.catalogue().system());
    if (&current.zones, &current.types, &current.attributes)
        == (&definition.zones, &definition.types, &definition.attributes)
    {
        return Ok(());
    }
    let in_print = || catalogue.official().iter().map(|card| &**catalogue.card(card));
    let dropped_types = current.types.keys().filter(|kind| !definition.types.contains_key(*kind));
    let type_faults = dropped_types.filter_map(|kind| {
        let card = in_print().find(|card| card.face.kind == *kind)?;
        Some(FieldError::new("/types", format!("The card {} is of the type `{kind}`.", card.id)))
    });
    let altered =
        current.attributes.iter().filter(|(name, kind)| definition.attributes.get(*name) != Some(kind));
    let attribute_faults = altered.filter_map(|(name, _)| {
        let misfit = |card: &Card| {
            let value = card
                .face
                .attributes
                .get(name)
                .filter(|value| !fits(value, definition.attributes.get(name)))?;
            Some(format!("The card {} has `{name}`: {value}. Take that out of its sheet first.", card.id))
        };
        Some(FieldError::new(format!("/attributes{}", step(name)), in_print().find_map(misfit)?))
    });
    let mut faults: Vec<_> = type_faults.chain(attribute_faults).collect();
    if faults.is_empty() && snapshot.official_formats(snapshot.owner().into()).next().is_some() {
        let mut trial = snapshot.clone();
        trial.redefine(definition.clone());
        faults.extend(trial.official_formats(trial.owner().into()).filter_map(|format| {
            Some(FieldError::new(
                "",
                format!("The format `{}` would break at {}", format.id, trial.defect(format)?),
            ))
        }));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

fn fits(value: &Value, kind: Option<&AttributeKind>) -> bool {
    match (value, kind) {
        (Value::Text(mark), Some(AttributeKind::Integer)) => Value::MARKS.contains(&mark.as_str()),
        (Value::Integer(_), Some(AttributeKind::Integer))
        | (Value::Text(_), Some(AttributeKind::Text))
        | (Value::List(_), Some(AttributeKind::List))
        | (Value::Boolean(_), Some(AttributeKind::Boolean)) => true,
        _ => false,
    }
}
