//! Creating, redefining and deleting a system.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use quarterdeck_cards::catalogue::{
    AttributeKind, FieldOptions, SheetLayout, System, TableDefinition, Viewer, Visibility, Zones,
};

use super::access::check_slug;
use super::appearance::AppearanceChanges;
use super::checks::Checks;
use super::commit::{self, Planner, commit};
use super::impact::decks_made_illegal;
use super::system_fit::check_fit;
use super::{Details, Publisher, Saved, Update, existing};
use crate::error::{Error, Result};
use crate::service::accounts::hold_account;
use crate::service::catalogue::{LoadedSystem, SystemRow};
use crate::service::{AppState, Precondition};
use crate::store::Connection;
use crate::store::catalogue::{self, Edit, LayerId, versions};
use crate::time::Timestamp;

/// The fields that a save sets. One that is `None` stays as it is, or at first is empty.
#[derive(Debug, Clone)]
pub struct SystemChanges {
    pub details: Details,
    pub zones: Option<Vec<String>>,
    pub types: Option<Entries<Zones>>,
    pub attributes: Option<Entries<AttributeKind>>,
    pub fields: Option<Entries<FieldChanges>>,
    pub opening_hand: Option<Option<u32>>,
    pub sheet: Option<SheetLayout>,
    pub appearance: AppearanceChanges,
    pub table: Option<Update<TableDefinition>>,
}

/// The options of one attribute that a save sets. One that is `None` stays as it is.
#[derive(Debug, Clone)]
pub struct FieldChanges {
    pub label: Option<Option<String>>,
    pub aliases: Option<Vec<String>>,
    pub per_printing: Option<bool>,
    pub on_face: Option<bool>,
    pub private: Option<bool>,
}

impl FieldChanges {
    fn applied_to(self, current: FieldOptions) -> FieldOptions {
        FieldOptions {
            label: self.label.unwrap_or(current.label),
            aliases: self.aliases.unwrap_or(current.aliases),
            per_printing: self.per_printing.unwrap_or(current.per_printing),
            on_face: self.on_face.unwrap_or(current.on_face),
            private: self.private.unwrap_or(current.private),
        }
    }
}

impl From<FieldOptions> for FieldChanges {
    fn from(options: FieldOptions) -> Self {
        Self {
            label: Some(options.label),
            aliases: Some(options.aliases),
            per_printing: Some(options.per_printing),
            on_face: Some(options.on_face),
            private: Some(options.private),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Entries<T> {
    Whole(IndexMap<String, T>),
    /// Merged into the current ones; `None` removes one.
    Merged(IndexMap<String, Option<T>>),
}

impl<T> Entries<T> {
    fn map<U>(self, change: impl Fn(&str, T) -> U) -> Entries<U> {
        match self {
            Self::Whole(entries) => Entries::Whole(
                entries.into_iter().map(|(key, value)| (key.clone(), change(&key, value))).collect(),
            ),
            Self::Merged(entries) => Entries::Merged(
                entries
                    .into_iter()
                    .map(|(key, value)| (key.clone(), value.map(|value| change(&key, value))))
                    .collect(),
            ),
        }
    }

    fn apply_to(self, current: &mut IndexMap<String, T>) {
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

impl SystemChanges {
    fn applied_to(self, current: Option<&System>) -> Result<System> {
        let mut system = current.cloned().unwrap_or_default();
        system.name = self.details.name.unwrap_or(system.name);
        system.description = self.details.description.unwrap_or(system.description);
        system.visibility = self.details.visibility.unwrap_or(system.visibility);
        system.zones = self.zones.unwrap_or(system.zones);
        self.types.into_iter().for_each(|types| types.apply_to(&mut system.types));
        self.attributes.into_iter().for_each(|attributes| attributes.apply_to(&mut system.attributes));
        system.opening_hand = self.opening_hand.unwrap_or(system.opening_hand);
        system.match_fields_to_attributes();
        if let Some(fields) = self.fields {
            let fields = fields.map(|name, changes| changes.applied_to(system.field(name).clone()));
            fields.apply_to(&mut system.fields);
        }
        system.prune_sheet_layout();
        system.sheet = self.sheet.unwrap_or(system.sheet);
        self.appearance.apply_to(&mut system)?;
        if let Some(update) = self.table {
            system.table = update.applied_to(&system.table, "/table")?;
        }
        let faults = system.faults();
        if faults.is_empty() { Ok(system) } else { Err(faults.into()) }
    }
}

/// A save of one system that has yet to be checked.
#[derive(Clone)]
pub struct SystemSave {
    pub publisher: Publisher,
    pub id: String,
    pub changes: SystemChanges,
    pub expected: Precondition,
}

/// What a save would come to.
pub struct SystemPreview {
    pub row: SystemRow,
    pub definition: System,
    pub is_new: bool,
    pub may_be_shown: bool,
    pub decks_made_illegal: usize,
}

impl SystemSave {
    /// Creates a system, or changes the one that has the id.
    pub async fn put(self, app: &AppState) -> Result<Saved> {
        let save = self.clone();
        let checks = Checks::new(&app.settings);
        let create = app.database.write(move |tx| {
            let owner = save.publisher.user();
            versions::lock(tx, &save.id, &BTreeSet::new(), Some(&LayerId::new(&save.id, None)))?;
            hold_account(tx, owner)?;
            tx.lock(&format!("quotas of {owner}"))?;
            let Some(definition) = save.first_definition(tx, checks)? else { return Ok(false) };
            catalogue::create_system(tx, &save.id, Some(owner), &definition, save.archives()).map(|()| true)
        });
        if !create.await? {
            return self.patch(app).await;
        }
        let system = existing(app.catalogues.refresh(&self.id).await?)?;
        Ok(Saved { id: self.id, is_new: true, may_be_shown: true, system })
    }

    pub async fn patch(self, app: &AppState) -> Result<Saved> {
        let id = self.id.clone();
        let (plan, after) =
            commit(app, &self.publisher.requester(), &LayerId::new(&id, None), self.planner()).await?;
        Ok(Saved { id, is_new: false, may_be_shown: plan.notes, system: existing(after)? })
    }

    /// Refuses whatever [`Self::put`] would, and stores nothing.
    pub async fn dry_run(self, app: &AppState) -> Result<SystemPreview> {
        let save = self.clone();
        let checks = Checks::new(&app.settings);
        if let Some(definition) =
            app.database.read(move |connection| save.first_definition(connection, checks)).await?
        {
            let row = SystemRow {
                id: self.id.as_str().into(),
                owner_id: Some(self.publisher.user().clone()),
                visibility: definition.visibility.as_str().to_owned(),
                is_archived: self.archives(),
                is_taken_down: false,
                version: 0,
                updated_at: Timestamp::now(),
            };
            return Ok(SystemPreview {
                row,
                definition,
                is_new: true,
                may_be_shown: true,
                decks_made_illegal: 0,
            });
        }
        let requester = self.publisher.requester();
        let plan = commit::dry_run(app, &requester, &LayerId::new(&self.id, None), self.planner()).await?;
        let is_archived = matches!(*plan.edit, Edit::PutSystem { is_archived: true, .. });
        Ok(SystemPreview {
            row: SystemRow { is_archived, ..plan.before.row.clone() },
            definition: plan.edit.preview(&plan.before)?.catalogue().system().clone(),
            is_new: false,
            may_be_shown: plan.notes,
            decks_made_illegal: decks_made_illegal(app, &requester, &plan).await?,
        })
    }

    fn archives(&self) -> bool {
        self.changes.details.archived == Some(true)
    }

    /// The definition of a system that may be created; `None` if the system exists.
    fn first_definition(&self, connection: &mut Connection, checks: Checks) -> Result<Option<System>> {
        check_slug(&self.id)?;
        if catalogue::system(connection, &self.id)?.is_some() {
            return Ok(None);
        }
        self.expected.check("system", None::<i64>)?;
        let definition = self.changes.clone().applied_to(None)?;
        catalogue::refuse_retired(connection, &self.id)?;
        checks.of_new_system(connection, self.publisher.user()).map(|()| Some(definition))
    }

    /// Its notes say whether the result may be shown to the caller.
    fn planner(self) -> impl Planner<bool> {
        let Self { publisher, changes, expected, .. } = self;
        move |system: &LoadedSystem| {
            publisher.authorize_system(system)?;
            expected.check("system", Some(system.row.version))?;
            let current = system.catalogue().system();
            let definition = changes.clone().applied_to(Some(current))?;
            if definition.visibility != current.visibility {
                publisher.authorize_as_owner(system, "change its visibility")?;
            }
            publisher.authorize_sharing(Some(current.visibility), definition.visibility)?;
            if !definition.private_attributes().is_superset(&current.private_attributes()) {
                publisher.authorize_sharing(Some(Visibility::Private), Visibility::Public)?;
            }
            check_fit(system, &definition).map_err(|faults| {
                let message =
                    "Its cards or formats do not fit this. A token with `catalogue:read` is told which.";
                if publisher.reads(system) { faults } else { Error::field("invalid_field", "", message) }
            })?;
            let may_be_shown = publisher.reads_private()
                || system.is_visible_to(Viewer::Stranger)
                || changes.clone().applied_to(None).is_ok_and(|sent| sent == definition);
            let is_archived = changes.details.archived.unwrap_or(system.row.is_archived);
            Ok((Edit::PutSystem { definition: Box::new(definition), is_archived }, may_be_shown))
        }
    }
}

pub async fn delete(app: &AppState, publisher: Publisher, id: &str, expected: Precondition) -> Result<()> {
    let requester = publisher.requester();
    let planner = move |system: &LoadedSystem| {
        publisher.authorize_as_owner(system, "delete it")?;
        expected.check("system", Some(system.row.version))?;
        Ok((Edit::DeleteSystem, ()))
    };
    commit(app, &requester, &LayerId::new(id, None), planner).await.map(drop)
}
