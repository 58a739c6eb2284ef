//! Deletes what a user has published, when the account is deleted.

use quarterdeck_cards::catalogue::{FormatId, SetId, Viewer, author_of};

use super::commit::{clear_staged_edit, commit};
use super::{EraseArt, EraseSystem, sets};
use crate::error::{Kind, Result};
use crate::ids::Username;
use crate::service::catalogue::LoadedSystem;
use crate::service::jobs::{Job, Next};
use crate::service::{AppState, Requester};
use crate::store::catalogue::members::{self, TeamChange};
use crate::store::catalogue::{Edit, LayerId, purge, usage};

/// The systems that have any of the user's work.
pub(super) async fn systems_of(app: &AppState, user: &Username) -> Result<Vec<String>> {
    let user = user.clone();
    let systems = app.database.read(move |connection| usage::systems_with_work_of(connection, &user)).await?;
    Ok(systems.into_iter().collect())
}

/// The user's layer as a fan, and then the owner's if it is theirs. An owner may once have been a fan.
pub(super) fn layers_of(system: &LoadedSystem, user: &str) -> Vec<LayerId> {
    let owned = (system.owner() == Some(user)).then(|| system.layer_id(None));
    [system.layer_id(Some(user))].into_iter().chain(owned).collect()
}

/// Deletes what a user has published and nobody else uses, in short transactions. The user's decks have been
/// deleted already. It is safe to run again.
pub async fn delete_user_data(app: &AppState, user: &Username) -> Result<()> {
    leave_systems(app, user).await?;
    for id in systems_of(app, user).await? {
        if let Some(system) = app.catalogues.refresh_with(&id, [&**user]).await? {
            for layer in layers_of(&system, user) {
                Deletion { app, requester: Requester::Background(user.clone()), layer: layer.clone() }
                    .run(&system)
                    .await?;
                while EraseArt(layer.clone()).run(app).await? != Next::Done {}
            }
        }
        // The caller goes on to overwrite deleted rows, so this does not leave a system's to their own job.
        while EraseSystem(id.as_str().into()).run(app).await? != Next::Done {}
    }
    Ok(())
}

async fn leave_systems(app: &AppState, user: &Username) -> Result<()> {
    let member = user.clone();
    for membership in app.database.read(move |connection| members::of_user(connection, &member)).await? {
        let layer = LayerId::new(&membership.system, None);
        let planner =
            move |_: &LoadedSystem| Ok((Edit::Team(TeamChange::Remove(membership.user.clone())), ()));
        commit(app, &Requester::Background(user.clone()), &layer, planner).await?;
    }
    let member = user.clone();
    app.database.write(move |tx| members::delete_all_of(tx, &member)).await
}

/// Those besides the owner.
fn maintainers_of(system: &LoadedSystem) -> Vec<Username> {
    let catalogue = system.catalogue();
    let members = catalogue.team().filter(|user| system.owner() != Some(user));
    members
        .filter(|user| catalogue.is_maintainer(Viewer::User(user)))
        .map(|user| Username(user.to_owned()))
        .collect()
}

struct Deletion<'a> {
    app: &'a AppState,
    requester: Requester,
    layer: LayerId,
}

impl Deletion<'_> {
    async fn run(&self, system: &LoadedSystem) -> Result<()> {
        clear_staged_edit(self.app, &self.layer).await?;
        if self.layer.fan.is_none() && !maintainers_of(system).is_empty() {
            // It is their work too, so it stays whole, for any of them to take over.
            return self
                .attempt(|system| Edit::Team(TeamChange::Offer(maintainers_of(system))))
                .await
                .map(drop);
        }
        if self.layer.fan.is_none() && self.attempt(|_| Edit::DeleteSystem).await? {
            return Ok(());
        }
        // A format goes before the one that it extends.
        let mut formats: Vec<_> =
            system.formats().filter(|format| author_of(&format.id) == self.layer.fan()).collect();
        formats.sort_by_key(|format| {
            system.ancestry(&format.id, &format.spec).map_or(0, |ancestry| ancestry.len())
        });
        let formats: Vec<FormatId> = formats.into_iter().rev().map(|format| format.id.clone()).collect();
        for id in formats {
            self.attempt(move |_| Edit::DeleteFormat(id.clone())).await?;
        }
        // A system that stays keeps its owner's sets, which are the pool of every format in it.
        let Some(fan) = self.layer.fan.clone() else { return Ok(()) };
        let sets: Vec<SetId> =
            system.catalogue().sets_of(Some(&fan)).iter().map(|set| set.id.clone()).collect();
        for id in sets {
            self.attempt(move |system| sets::deletion(system, &id)).await?;
        }
        self.erase_cards_without_sets(fan).await
    }

    /// Whether the edit went through. It does not if others rely on what it deletes.
    async fn attempt(&self, edit: impl Fn(&LoadedSystem) -> Edit + Send + Sync + 'static) -> Result<bool> {
        match commit(self.app, &self.requester, &self.layer, move |system: &LoadedSystem| {
            Ok((edit(system), ()))
        })
        .await
        {
            Err(error) if error.kind == Kind::Conflict => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    async fn erase_cards_without_sets(&self, fan: Username) -> Result<()> {
        let Some(system) = self.app.catalogues.refresh_with(&self.layer.system, [&*fan]).await? else {
            return Ok(());
        };
        let cards = self
            .app
            .database
            .read(move |connection| purge::cards_without_sets(connection, &system, &fan))
            .await?;
        for step in cards.chunks(purge::CARDS_IN_A_STEP).map(<[String]>::to_vec) {
            self.app.database.write(move |tx| purge::erase_cards(tx, &step)).await?;
        }
        Ok(())
    }
}
