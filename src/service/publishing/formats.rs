//! Writing and deleting a format.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{FormatId, SetId, Viewer, author_of};
use quarterdeck_cards::deck::{Anchors, FormatSpec, FormatWarning, Rule};
use quarterdeck_cards::json::FieldError;
use quarterdeck_cards::snapshot::{Format, Snapshot};

use super::commit::{Planner, commit};
use super::impact::decks_made_illegal;
use super::{Details, Publisher, Saved, commit, existing};
use crate::error::{Error, Evidence, Result};
use crate::service::catalogue::{FormatDetails, LoadedSystem};
use crate::service::{AppState, Precondition};
use crate::store::catalogue::{Edit, FormatLabel, LayerId};

/// The fields that a save sets. One that is `None` stays as it is, or at first is empty.
#[derive(Debug, Clone)]
pub struct FormatChanges {
    pub system: Option<String>,
    pub details: Details,
    pub extends: Option<Option<String>>,
    pub sets: Option<Vec<String>>,
    pub released_only: Option<bool>,
    pub anchors: Option<Option<Anchors>>,
    pub rules: Option<Vec<Rule>>,
}

impl FormatChanges {
    fn applied_to(self, snapshot: &Snapshot, id: &str, base: Option<&FormatSpec>) -> Result<FormatSpec> {
        let mut spec = base.cloned().unwrap_or_else(|| FormatSpec::empty(snapshot.catalogue().id().clone()));
        // Authors may leave their own name off here too.
        let in_full = |named: String, exists: &dyn Fn(&str) -> bool| {
            let own = author_of(id).map(|author| format!("{author}~{named}"));
            own.filter(|own| !exists(&named) && exists(own)).unwrap_or(named)
        };
        let set = |named| SetId::from(in_full(named, &|id| snapshot.catalogue().set(id).is_some()));
        let parent = |named| {
            let named = in_full(named, &|id| snapshot.format(id).is_some());
            snapshot.format_named(&named).map_or_else(|| FormatId::from(named), |format| format.id.clone())
        };
        spec.name = self.details.name.unwrap_or(spec.name);
        spec.description = self.details.description.unwrap_or(spec.description);
        spec.visibility = self.details.visibility.unwrap_or(spec.visibility);
        spec.extends = self.extends.map_or(spec.extends, |named| named.map(parent));
        spec.sets = self.sets.map_or(spec.sets, |named| named.into_iter().map(set).collect());
        spec.released_only = self.released_only.unwrap_or(spec.released_only);
        spec.anchors = self.anchors.unwrap_or(spec.anchors);
        spec.rules = self.rules.unwrap_or(spec.rules);
        Ok(match base {
            Some(stored) => spec.replacing(stored)?,
            None => spec.newly_written(),
        })
    }

    /// The fans whose sets or formats it names.
    fn fans(&self) -> impl Iterator<Item = &str> {
        let sets = self.sets.iter().flatten().take(FormatSpec::MAX_SETS);
        sets.chain(self.extends.iter().flatten()).filter_map(|id| author_of(id))
    }
}

/// A save of one format that has yet to be checked.
pub struct FormatSave {
    publisher: Publisher,
    system: Arc<LoadedSystem>,
    id: FormatId,
    changes: FormatChanges,
    expected: Precondition,
}

/// What a save would come to.
pub struct FormatPreview {
    pub details: FormatDetails,
    pub is_new: bool,
    pub may_be_shown: bool,
    pub warnings: Vec<FormatWarning>,
    pub decks_made_illegal: usize,
}

/// What the checks of a save found.
struct Notes {
    /// Whether the result may be shown to the caller.
    may_be_shown: bool,
    warnings: Vec<FormatWarning>,
}

impl FormatSave {
    /// Creates a format, or changes the one that has the id.
    pub async fn put(
        app: &AppState,
        publisher: Publisher,
        id: &str,
        changes: FormatChanges,
        expected: Precondition,
    ) -> Result<Self> {
        let named = changes.system.as_deref().unwrap_or_default();
        let target =
            app.catalogues.refresh_with(named, changes.fans()).await?.filter(|system| publisher.sees(system));
        let in_full = |system: &LoadedSystem| publisher.full_id(system, id, |id| system.format(id).is_some());
        let full_id = target.as_deref().map_or_else(|| id.to_owned(), in_full);
        let takes_prefix = full_id != id;
        // Ids are unique across systems.
        if let Some(holder) = app.catalogues.with_format(id).await? {
            let allowed = authorize(&publisher, &holder, id);
            if holder.row.id == named {
                return allowed.map(|()| Self {
                    publisher,
                    system: holder,
                    id: id.into(),
                    changes,
                    expected,
                });
            } else if allowed.is_ok() || !takes_prefix {
                let refusal = allowed.err().unwrap_or_else(|| immovable(&holder));
                let is_maintainer = target.is_some_and(|system| publisher.maintains(&system));
                return Err(if is_maintainer { suggest_scoped_id(refusal, named, id) } else { refusal });
            }
        }
        let Some(system) = target else {
            let named: String = named.chars().take(200).collect();
            return Err(Error::field("unknown_system", "/system", format!("There is no system `{named}`.")));
        };
        let id = full_id;
        if takes_prefix
            && let Some(holder) = app.catalogues.with_format(&id).await?
            && holder.row.id != named
        {
            return Err(immovable(&holder));
        }
        Ok(Self { publisher, system, id: id.into(), changes, expected })
    }

    pub async fn patch(
        app: &AppState,
        publisher: Publisher,
        id: &str,
        changes: FormatChanges,
        expected: Precondition,
    ) -> Result<Self> {
        let (system, id) = find(app, &publisher, id).await?;
        if changes.system.as_deref().is_some_and(|named| system.row.id != named) {
            return Err(immovable(&system));
        }
        app.catalogues.refresh_with(&system.row.id, changes.fans()).await?;
        Ok(Self { publisher, system, id, changes, expected })
    }

    pub async fn commit(self, app: &AppState) -> Result<(Saved, Vec<FormatWarning>)> {
        let id = self.id.to_string();
        let (plan, after) = commit(app, &self.publisher.requester(), &self.layer(), self.planner()).await?;
        let is_new = plan.before.format(&id).is_none();
        let saved = Saved { is_new, id, may_be_shown: plan.notes.may_be_shown, system: existing(after)? };
        Ok((saved, plan.notes.warnings.clone()))
    }

    pub async fn dry_run(self, app: &AppState) -> Result<FormatPreview> {
        let id = self.id.clone();
        let requester = self.publisher.requester();
        let plan = commit::dry_run(app, &requester, &self.layer(), self.planner()).await?;
        let snapshot = plan.edit.preview(&plan.before)?;
        let format = snapshot.format(&id).ok_or_else(|| Error::not_found("format"))?;
        let stored = plan.before.format_details(format);
        let is_archived = matches!(*plan.edit, Edit::PutFormat { is_archived: true, .. });
        let label = FormatLabel { is_archived, ..stored.label };
        Ok(FormatPreview {
            details: FormatDetails { label, playable_as: snapshot.playable_as(format), ..stored },
            is_new: plan.before.format(&id).is_none(),
            may_be_shown: plan.notes.may_be_shown,
            warnings: plan.notes.warnings.clone(),
            decks_made_illegal: decks_made_illegal(app, &requester, &plan).await?,
        })
    }

    fn layer(&self) -> LayerId {
        LayerId::holding(&self.system.row.id, &self.id)
    }

    fn planner(self) -> impl Planner<Notes> {
        let Self { publisher, id, changes, expected, .. } = self;
        move |system: &LoadedSystem| {
            let current = system.format(&id);
            let visibility = current.map(|format| format.spec.visibility);
            let is_seen = current.map(|format| system.can_see(format, publisher.viewer()));
            publisher.authorize_writing("format", system, &id, is_seen)?;
            let label = system.format_label(&id);
            expected.check("format", label.map(|label| label.version))?;

            let spec = changes.clone().applied_to(system, &id, current.map(|format| &*format.spec))?;
            publisher.authorize_sharing(visibility, spec.visibility)?;
            check(system, &id, &spec)?;
            let may_be_shown = publisher.reads_private()
                || current.is_some_and(|format| system.can_see(format, Viewer::Stranger))
                || spec == changes.clone().applied_to(system, &id, None)?;
            let is_archived =
                changes.details.archived.unwrap_or(label.is_some_and(|label| label.is_archived));
            // Warnings tell which cards exist, and suggest their names.
            let sees_cards = publisher.reads_private() || system.is_visible_to(Viewer::Stranger);
            let warnings = if sees_cards { system.format_warnings(&id, &spec) } else { Vec::new() };
            Ok((Edit::PutFormat { id: id.clone(), spec, is_archived }, Notes { may_be_shown, warnings }))
        }
    }
}

pub async fn delete(app: &AppState, publisher: Publisher, id: &str, expected: Precondition) -> Result<()> {
    let (system, id) = find(app, &publisher, id).await?;
    let layer = LayerId::holding(&system.row.id, &id);
    let requester = publisher.requester();
    let planner = move |system: &LoadedSystem| {
        authorize(&publisher, system, &id)?;
        expected.check("format", system.format_label(&id).map(|label| label.version))?;
        Ok((Edit::DeleteFormat(id.clone()), ()))
    };
    commit(app, &requester, &layer, planner).await.map(drop)
}

/// The system and the full id of a format that the caller may change.
async fn find(app: &AppState, publisher: &Publisher, id: &str) -> Result<(Arc<LoadedSystem>, FormatId)> {
    for id in [id, &publisher.prefixed(id)] {
        if let Some(system) = app.catalogues.with_format(id).await? {
            return authorize(publisher, &system, id).map(|()| (system, id.into()));
        }
    }
    Err(Error::not_found("format"))
}

fn authorize(publisher: &Publisher, system: &LoadedSystem, id: &str) -> Result<()> {
    let format = system.format(id).ok_or_else(|| Error::not_found("format"))?;
    publisher.authorize("format", system, author_of(id), system.can_see(format, publisher.viewer()))
}

/// Adds a way out to the refusal of a bare id that another system has.
fn suggest_scoped_id(refusal: Error, system: &str, id: &str) -> Error {
    if id.contains(['.', '~']) {
        return refusal;
    }
    let scoped = format!("{system}.{id}");
    let detail = format!("{} The id `{scoped}` is kept for your system.", refusal.detail);
    let evidence = Evidence { suggestion: Some(scoped), ..refusal.evidence.clone() };
    Error::new(refusal.kind, refusal.code, detail).with(evidence)
}

fn immovable(holder: &LoadedSystem) -> Error {
    let message =
        format!("This format is of the system `{}`, and cannot move. Use another id.", holder.row.id);
    Error::field("invalid_field", "/system", message)
}

/// Refuses rules that are at fault, or that would take one of the same owner's formats past a limit.
fn check(snapshot: &Snapshot, id: &str, spec: &FormatSpec) -> Result<()> {
    let mut faults = snapshot.format_faults(id, spec);
    let descendants: Vec<_> =
        snapshot.descendants_of(id).filter(|descendant| author_of(&descendant.id) == author_of(id)).collect();
    if faults.is_empty() && !descendants.is_empty() {
        let mut trial = snapshot.clone();
        trial.put_format(Format::new(id.into(), 0, spec.clone()));
        faults.extend(descendants.iter().filter_map(|descendant| {
            let defect = trial
                .defect(trial.format(&descendant.id)?)
                .filter(|_| snapshot.defect(descendant).is_none())?;
            Some(FieldError::new(
                "",
                format!("The format `{}` extends this one, and would break at {defect}", descendant.id),
            ))
        }));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}
