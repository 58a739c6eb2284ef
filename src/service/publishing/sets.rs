//! Changing what is said of a set, and deleting one.

use chrono::{Datelike, NaiveDate};
use quarterdeck_cards::catalogue::{Set, SetId, Viewer, Visibility, author_of};
use quarterdeck_cards::text::{MAX_NAME_LENGTH, check_name};

use super::commit::commit;
use super::{Details, Publisher, Saved, existing};
use crate::error::{Error, Result};
use crate::service::catalogue::LoadedSystem;
use crate::service::{AppState, Precondition};
use crate::store::catalogue::{CardChange, CardChanges, Edit, LayerId, SetLabel};

/// What a write says of a set. A field that is `None` stays as it is.
#[derive(Debug, Clone)]
pub struct SetChanges {
    pub details: Details,
    pub released_on: Option<Option<NaiveDate>>,
}

/// The set that a write is about, which need not exist.
#[derive(Debug, Clone)]
pub struct SetTarget {
    pub(super) publisher: Publisher,
    pub(super) layer: LayerId,
    pub(super) id: SetId,
    expected: Precondition,
}

impl SetTarget {
    pub async fn find(
        app: &AppState,
        publisher: Publisher,
        system: &str,
        id: &str,
        expected: Precondition,
    ) -> Result<Self> {
        let system = existing(app.catalogues.get(system).await?)?;
        let id = publisher.full_id(&system, id, |id| system.catalogue().set(id).is_some());
        // A fan can still delete their own set in a system that has been hidden.
        let is_own = publisher.viewer().is(author_of(&id)) && system.catalogue().set(&id).is_some();
        if !is_own && !publisher.sees(&system) {
            return Err(Error::not_found("system"));
        }
        Ok(Self { layer: LayerId::holding(&system.row.id, &id), id: id.into(), publisher, expected })
    }

    pub(super) fn authorize(&self, system: &LoadedSystem) -> Result<()> {
        let is_seen = system.catalogue().set(&self.id).map(|set| set.visibility.is_shared());
        self.publisher.authorize_writing("set", system, &self.id, is_seen)?;
        self.expected.check("set", system.version_of_set(&self.id))
    }

    pub(super) fn must_exist(&self, system: &LoadedSystem) -> Result<()> {
        system.catalogue().set(&self.id).map(drop).ok_or_else(|| Error::not_found("set"))
    }

    /// Whether the caller may be shown what the set held before the write.
    pub(super) fn is_readable(&self, system: &LoadedSystem) -> bool {
        let is_shared = system.catalogue().visible_set(&self.id, Viewer::Stranger).is_some();
        self.publisher.reads_private() || (is_shared && system.is_visible_to(Viewer::Stranger))
    }

    /// An admin may write a set without being one of its maintainers, and a token without reading it.
    pub(super) fn reads_private_values(&self, system: &LoadedSystem) -> bool {
        self.publisher.reads_private()
            && system.catalogue().is_own_layer(self.layer.fan(), self.publisher.viewer())
    }

    /// The set with the name, visibility and date that the changes give it, if the caller may write that.
    pub(super) fn described(&self, system: &LoadedSystem, changes: &SetChanges) -> Result<Set> {
        self.authorize(system)?;
        let details = &changes.details;
        let id = &self.id;
        let current = system.catalogue().set(id);
        // The owner's sets have no visibility of their own, unless an admin has hidden one.
        let follows_system = author_of(id).is_none() && !system.is_set_taken_down(id);
        let at_first = if follows_system { Visibility::Public } else { Visibility::Private };
        let visibility = details.visibility.or(current.map(|set| set.visibility)).unwrap_or(at_first);
        if follows_system && visibility != Visibility::Public {
            let message =
                "Whoever sees a system sees its owner's sets. Change the system's visibility instead.";
            return Err(Error::field("invalid_field", "/visibility", message));
        }
        self.publisher.authorize_sharing(current.map(|set| set.visibility), visibility)?;

        let slug = id.rsplit('~').next().unwrap_or(id);
        let name = details.name.as_deref().or(current.map(|set| set.name.as_str())).unwrap_or(slug);
        check_name(name, MAX_NAME_LENGTH)
            .map_err(|message| Error::field("invalid_field", "/name", message))?;
        let released_on = changes.released_on.unwrap_or(current.and_then(|set| set.released_on));
        if released_on.is_some_and(|day| !(1000..=9999).contains(&day.year())) {
            let message = "Write the year in four digits, as in 2027-03-01.";
            return Err(Error::field("invalid_field", "/released_on", message));
        }
        Ok(Set { id: id.clone(), name: name.to_owned(), visibility, released_on })
    }
}

pub async fn patch(app: &AppState, target: SetTarget, changes: SetChanges) -> Result<Saved> {
    let set = target.clone();
    let planner = move |system: &LoadedSystem| {
        set.must_exist(system)?;
        let current = system.set_label(&set.id);
        let label = SetLabel {
            description: changes.details.description.clone().unwrap_or(current.description),
            is_archived: changes.details.archived.unwrap_or(current.is_archived),
        };
        Ok((
            Edit::PutSet { set: set.described(system, &changes)?, label, cards: CardChanges::none(&set.id) },
            (),
        ))
    };
    let (plan, after) = commit(app, &target.publisher.requester(), &target.layer, planner).await?;
    let may_be_shown = target.is_readable(&plan.before);
    Ok(Saved { id: target.id.to_string(), is_new: false, may_be_shown, system: existing(after)? })
}

/// The cards that no other set holds are withdrawn.
pub async fn delete(app: &AppState, target: SetTarget) -> Result<()> {
    let set = target.clone();
    let planner = move |system: &LoadedSystem| {
        set.must_exist(system)?;
        let is_seen = system.catalogue().visible_set(&set.id, set.publisher.viewer()).is_some();
        set.publisher.authorize("set", system, author_of(&set.id), is_seen && set.publisher.sees(system))?;
        set.expected.check("set", system.version_of_set(&set.id))?;
        Ok((deletion(system, &set.id), ()))
    };
    commit(app, &target.publisher.requester(), &target.layer, planner).await.map(drop)
}

pub(super) fn deletion(system: &LoadedSystem, set: &SetId) -> Edit {
    let catalogue = system.catalogue();
    let removals = catalogue
        .in_set(set)
        .into_iter()
        .map(|card| CardChange::removal(catalogue.card(card).id.clone(), set));
    Edit::DeleteSet(CardChanges { changes: removals.collect(), ..CardChanges::none(set) })
}
