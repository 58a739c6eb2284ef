//! Adding and removing a system's members, and handing it on.

use quarterdeck_cards::catalogue::{Role, Viewer};

use super::commit::commit;
use super::{Publisher, existing};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Race, Result};
use crate::ids::Username;
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::store::accounts;
pub use crate::store::catalogue::members::Member;
use crate::store::catalogue::members::{self, TeamChange};
use crate::store::catalogue::{Edit, LayerId};

/// Only its owner and its members are told who they are.
pub async fn list(app: &AppState, caller: &Caller, system: &str) -> Result<Vec<Member>> {
    let viewer = Viewer::User(caller.require(Scope::CatalogueRead)?);
    let system = app.catalogues.refresh(system).await?;
    let system = existing(system.filter(|system| caller.acts_as_admin() || system.is_visible_to(viewer)))?;
    if !caller.acts_as_admin() && system.catalogue().role_of(viewer).is_none() {
        return Err(Error::forbidden("Only its owner and its members see a system's members."));
    }
    stored(app, &system.row.id).await
}

/// The systems of which the caller is a member, by id.
pub async fn memberships(app: &AppState, caller: &Caller) -> Result<Vec<Member>> {
    let user = caller.require(Scope::CatalogueRead)?.clone();
    app.database.read(move |connection| members::of_user(connection, &user)).await
}

/// Gives the member, and whether they are new.
pub async fn put(
    app: &AppState,
    caller: &Caller,
    id: &str,
    user: Username,
    role: Role,
) -> Result<(Member, bool)> {
    let publisher = sharer(app, caller)?;
    let name = user.clone();
    let added = change(app, publisher, id, move |publisher, system| {
        publisher.authorize_as_owner(system, "choose its members")?;
        if system.owner() == Some(&user) {
            let message = "The owner needs no role. To step down, hand the system on.";
            return Err(Error::field("invalid_field", "/username", message));
        }
        Ok((TeamChange::Put(user.clone(), role), !is_member(system, &user)))
    });
    let is_new = added.await?;
    let member = stored(app, id).await?.into_iter().find(|member| member.user == name);
    Ok((member.ok_or_else(|| Error::not_found("member"))?, is_new))
}

/// The owner removes a member, or a member leaves.
pub async fn remove(app: &AppState, caller: &Caller, system: &str, user: Username) -> Result<()> {
    change(app, Publisher::to_delete(caller)?, system, move |publisher, system| {
        if *publisher.user() != user || !is_member(system, &user) {
            publisher.authorize_as_owner(system, "remove another member")?;
        }
        if system.owner() == Some(&user) {
            return Err(Error::field(
                "invalid_field",
                "/username",
                "The owner can leave only by handing the system on.",
            ));
        }
        is_member(system, &user)
            .then(|| (TeamChange::Remove(user.clone()), ()))
            .ok_or_else(|| Error::not_found("member"))
    })
    .await
}

/// Who has a system after a request to hand it on.
pub struct Ownership {
    pub owner: Username,
    pub offered_to: Option<Username>,
}

/// The owner offers the system to a maintainer, who accepts by naming themselves. Without that consent anyone
/// could fill another's quota, or put their name to unwanted work. An admin hands it on at once.
pub async fn hand_on(app: &AppState, caller: &Caller, id: &str, to: Username) -> Result<Ownership> {
    let publisher = sharer(app, caller)?;
    let system = existing(app.catalogues.refresh(id).await?)?;
    let is_offered =
        stored(app, id).await?.iter().any(|member| member.user == to && member.is_offered_ownership);
    let former = system.row.owner_id.clone().unwrap_or_else(|| to.clone());
    let keeps_former =
        app.database.read(move |connection| accounts::user(connection, &former)).await?.is_some();
    let version = system.row.version;
    change(app, publisher, id, move |publisher, system| {
        let accepts = *publisher.user() == to && is_offered;
        if !accepts {
            publisher.authorize_as_owner(system, "hand it on")?;
        }
        // What was read above holds only for that version.
        if system.row.version != version {
            return Err(Error::lost_race(Race::StaleVersion));
        }
        let owner = system.row.owner_id.clone().ok_or_else(|| Error::not_found("system"))?;
        if owner == to {
            Ok((TeamChange::Offer(Vec::new()), Ownership { owner, offered_to: None }))
        } else if accepts || publisher.is_admin() {
            let change = TeamChange::HandOver { to: to.clone(), keeps_former };
            Ok((change, Ownership { owner: to.clone(), offered_to: None }))
        } else if system.catalogue().is_maintainer(Viewer::User(&to)) {
            Ok((TeamChange::Offer(vec![to.clone()]), Ownership { owner, offered_to: Some(to.clone()) }))
        } else {
            let message = "A system goes only to one of its maintainers. Make them one first.";
            Err(Error::field("invalid_field", "/username", message))
        }
    })
    .await
}

/// A token that may not read private work may not show it to others either.
fn sharer(app: &AppState, caller: &Caller) -> Result<Publisher> {
    let publisher = Publisher::new(app, caller)?;
    caller.require(Scope::CatalogueRead).map(|_| publisher)
}

fn is_member(system: &LoadedSystem, user: &str) -> bool {
    system.owner() != Some(user) && system.catalogue().team().any(|member| member == user)
}

async fn stored(app: &AppState, system: &str) -> Result<Vec<Member>> {
    let system = system.to_owned();
    app.database.read(move |connection| members::of_system(connection, &system)).await
}

async fn change<T: Send + 'static>(
    app: &AppState,
    publisher: Publisher,
    system: &str,
    plan: impl Fn(&Publisher, &LoadedSystem) -> Result<(TeamChange, T)> + Send + Sync + 'static,
) -> Result<T> {
    app.limits.count_team_change(publisher.user())?;
    let requester = publisher.requester();
    let planner = move |system: &LoadedSystem| {
        plan(&publisher, system).map(|(change, notes)| (Edit::Team(change), notes))
    };
    let (plan, _) = commit(app, &requester, &LayerId::new(system, None), planner).await?;
    Ok(plan.notes)
}
