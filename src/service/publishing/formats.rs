//! Writing and deleting a format.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Viewer, author_of};
use quarterdeck_cards::deck::{FormatSpec, Rule};
use quarterdeck_cards::json::FieldError;
use quarterdeck_cards::snapshot::{Format, Snapshot};

use super::dependants::Removal;
use super::edits::{next_version, put_format};
use super::{Details, Publisher, Saved, edit, still_there};
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::settings::Quota;
use crate::store::Tx;
use crate::store::catalogue::usage;

const FORMATS: Quota = Quota { of: "formats for each user", most: 200 };

/// The fields that a save sets. One that is `None` stays as it is, or at first is empty.
#[derive(Debug, Clone)]
pub struct Draft {
    pub system: Option<String>,
    pub details: Details,
    pub extends: Option<Option<String>>,
    pub sets: Option<Vec<String>>,
    pub rules: Option<Vec<Rule>>,
}

impl Draft {
    fn over(self, snapshot: &Snapshot, id: &str) -> FormatSpec {
        let (name, description, visibility, extends, sets, rules) = Default::default();
        let system = snapshot.catalogue().id().to_owned();
        let blank = FormatSpec { system, name, description, visibility, extends, sets, rules };
        let base = snapshot.format(id).map_or(blank, |format| (*format.spec).clone());
        // Authors may leave their own name off here too.
        let in_full = |named: String, exists: &dyn Fn(&str) -> bool| {
            let own = author_of(id).map(|author| format!("{author}~{named}"));
            own.filter(|own| !exists(&named) && exists(own)).unwrap_or(named)
        };
        let set = |named| in_full(named, &|id| snapshot.catalogue().set(id).is_some());
        let parent = |named| in_full(named, &|id| snapshot.format(id).is_some());
        FormatSpec {
            system: base.system,
            name: self.details.name.unwrap_or(base.name),
            description: self.details.description.unwrap_or(base.description),
            visibility: self.details.visibility.unwrap_or(base.visibility),
            extends: self.extends.map_or(base.extends, |named| named.map(parent).map(Into::into)),
            sets: self.sets.map_or(base.sets, |named| named.into_iter().map(set).map(Into::into).collect()),
            rules: self.rules.unwrap_or(base.rules),
        }
    }
}

/// Creates a format, or changes the one that has the id.
pub async fn put(app: &AppState, publisher: Publisher, id: String, draft: Draft) -> Result<Saved> {
    let system = draft.system.clone().unwrap_or_default();
    let target = app.catalogues.refresh(&system).await?.filter(|edition| publisher.sees(edition));
    let takes_prefix =
        author_of(&id).is_none() && target.as_ref().is_some_and(|edition| !publisher.owns(edition));
    // Ids are unique across systems.
    if let Some(holder) = app.catalogues.with_format(&id).await? {
        let allowed = authorize(&publisher, &holder, &id);
        if holder.row.id == system {
            return allowed.map(|()| save(app, publisher, system, id, draft))?.await;
        } else if allowed.is_ok() || !takes_prefix {
            return Err(allowed.err().unwrap_or_else(|| immovable(&holder)));
        }
    }
    if target.is_none() {
        let system: String = system.chars().take(200).collect();
        return Err(Error::field("unknown_system", "/system", format!("There is no system `{system}`.")));
    }
    if takes_prefix
        && let Some(holder) = app.catalogues.with_format(&publisher.prefixed(&id)).await?
        && holder.row.id != system
    {
        return Err(immovable(&holder));
    }
    save(app, publisher, system, id, draft).await
}

pub async fn patch(app: &AppState, publisher: Publisher, id: String, draft: Draft) -> Result<Saved> {
    let (holder, id) = find(app, &publisher, id).await?;
    if draft.system.as_ref().is_some_and(|system| *system != holder.row.id) {
        return Err(immovable(&holder));
    }
    save(app, publisher, holder.row.id.clone(), id, draft).await
}

pub async fn delete(app: &AppState, publisher: Publisher, id: String) -> Result<()> {
    let (holder, id) = find(app, &publisher, id).await?;
    let deleted = edit(app, publisher.requester(), &holder.row.id, move |edition| {
        authorize(&publisher, edition, &id)?;
        let id = id.clone();
        Ok(move |tx: &mut Tx, edition: &LoadedSystem| {
            Removal::Delete.check_format(tx, edition, &id)?;
            next_version(tx, edition)?.delete_format(&id)
        })
    });
    deleted.await.map(drop)
}

/// The system and the real id of a format that the caller may change.
async fn find(app: &AppState, publisher: &Publisher, id: String) -> Result<(Arc<LoadedSystem>, String)> {
    for id in [id.clone(), publisher.prefixed(&id)] {
        if let Some(holder) = app.catalogues.with_format(&id).await? {
            return authorize(publisher, &holder, &id).map(|()| (holder, id));
        }
    }
    Err(Error::not_found("format"))
}

fn authorize(publisher: &Publisher, holder: &LoadedSystem, id: &str) -> Result<()> {
    let format = holder.format(id).ok_or_else(|| Error::not_found("format"))?;
    publisher.authorize("format", holder.owner_of(id), holder.can_see(format, Viewer::Stranger))
}

fn immovable(holder: &LoadedSystem) -> Error {
    let message =
        format!("This format is of the system `{}`, and cannot move. Use another id.", holder.row.id);
    Error::field("invalid_field", "/system", message)
}

async fn save(
    app: &AppState,
    publisher: Publisher,
    system: String,
    id: String,
    draft: Draft,
) -> Result<Saved> {
    let quotas = app.settings.rate_limit;
    let ((id, is_new), after) = edit(app, publisher.requester(), &system, move |edition| {
        let id = publisher.format_id(edition, &id)?;
        let spec = draft.clone().over(edition, &id);
        check(edition, &id, &spec)?;
        let archived = draft
            .details
            .archived
            .filter(|archived| *archived != edition.labels.archived_formats.contains(&id));
        Ok(move |tx: &mut Tx, edition: &LoadedSystem| {
            let (current, owner) = (edition.format(&id), edition.owner_of(&id).unwrap_or_default());
            match current {
                None => {
                    tx.lock(&format!("quotas of {owner}"))?;
                    quotas.check(FORMATS, || usage::count_formats(tx, owner))?;
                }
                Some(current) if current.spec.visibility.is_shared() && !spec.visibility.is_shared() => {
                    Removal::Hide.check_format(tx, edition, &id)?;
                }
                Some(_) => {}
            }
            put_format(tx, edition, &id, &spec, archived)?;
            Ok((id, current.is_none()))
        })
    })
    .await?;
    Ok(Saved { id, is_new, edition: still_there(after)? })
}

/// Refuses rules that are at fault, or that would take one of the same owner's formats past a limit.
fn check(snapshot: &Snapshot, id: &str, spec: &FormatSpec) -> Result<()> {
    let mut faults = snapshot.format_faults(id, spec);
    let is_heir = |format: &&Format| {
        let ancestry = snapshot.ancestry(&format.id, &format.spec).unwrap_or_default();
        snapshot.owner_of(&format.id) == snapshot.owner_of(id)
            && ancestry.iter().skip(1).any(|(other, _)| *other == id)
    };
    let heirs: Vec<_> = snapshot.formats().filter(is_heir).collect();
    if faults.is_empty() && !heirs.is_empty() {
        let mut trial = snapshot.clone();
        trial.put_format(Format::new(id.into(), 0, spec.clone()));
        faults.extend(heirs.iter().filter_map(|heir| {
            let defect = trial.defect(trial.format(&heir.id)?).filter(|_| snapshot.defect(heir).is_none())?;
            Some(FieldError::new(
                "",
                format!("The format `{}` extends this one, and would break at {defect}", heir.id),
            ))
        }));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}
