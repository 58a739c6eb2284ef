//! Plans an edit outside any transaction, and writes it if what it was planned on is still current
//! (optimistic concurrency).

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::checks::Checks;
use super::{EraseArt, EraseSystem, existing};
use crate::error::{Error, Race, Result};
use crate::ids::Username;
use crate::service::accounts::hold_account;
use crate::service::catalogue::LoadedSystem;
use crate::service::preemption::preemptible;
use crate::service::{AppState, Requester, jobs};
use crate::store::Tx;
use crate::store::catalogue::staging::{self, Discarded, Lease};
use crate::store::catalogue::{self, Edit, Fans, LayerId, versions};
use crate::time::Timestamp;

/// How often an edit is planned again because another node changed the system first.
const ATTEMPTS: usize = 8;
/// How often to look whether another node has finished a large edit of the same layer.
const POLL: Duration = Duration::from_millis(100);

/// An edit, with the system that it was planned on and whatever else the use case worked out.
pub(super) struct Plan<T> {
    pub before: Arc<LoadedSystem>,
    pub edit: Arc<Edit>,
    pub notes: T,
}

/// Works out an edit of one layer from the newest copy of its system.
pub(super) trait Planner<T>: Fn(&LoadedSystem) -> Result<(Edit, T)> + Send + Sync + 'static {}
impl<T, F: Fn(&LoadedSystem) -> Result<(Edit, T)> + Send + Sync + 'static> Planner<T> for F {}

/// Gives the plan that was written, and the system after it, which is `None` if that has been deleted.
pub(super) async fn commit<T: Send + 'static>(
    app: &AppState,
    requester: &Requester,
    layer: &LayerId,
    planner: impl Planner<T>,
) -> Result<(Plan<T>, Option<Arc<LoadedSystem>>)> {
    let _editing = app.publishing.editing.lock(layer).await;
    let planner = Arc::new(planner);
    let mut fans = BTreeSet::from_iter(layer.fan.clone());
    let mut attempts = 1;
    loop {
        let plan = plan(app, requester, layer, &fans, Arc::clone(&planner)).await?;
        let write = Write::of(app, requester, &plan);
        fans.clone_from(&write.fans);
        match write.run(app).await {
            Ok(()) => {
                let after = app.catalogues.refresh_with(&layer.system, layer.fan()).await?;
                app.catalogues.await_other_nodes(layer).await;
                return Ok((plan, after));
            }
            Err(error) if error.is_lost_race() && attempts < ATTEMPTS => attempts += 1,
            Err(error) => return Err(error),
        }
        clear_staged_edit(app, layer).await?;
    }
}

/// Refuses whatever [`commit`] would, and stores nothing.
pub(super) async fn dry_run<T: Send + 'static>(
    app: &AppState,
    requester: &Requester,
    layer: &LayerId,
    planner: impl Planner<T>,
) -> Result<Plan<T>> {
    let plan =
        plan(app, requester, layer, &BTreeSet::from_iter(layer.fan.clone()), Arc::new(planner)).await?;
    Write::of(app, requester, &plan).check(app).await.map(|()| plan)
}

async fn plan<T: Send + 'static>(
    app: &AppState,
    requester: &Requester,
    layer: &LayerId,
    fans: &BTreeSet<Username>,
    planner: Arc<impl Planner<T>>,
) -> Result<Plan<T>> {
    let before = existing(app.catalogues.refresh_with(&layer.system, fans.iter().map(|fan| &**fan)).await?)?;
    let fan = layer.fan.clone();
    let work = move || {
        // An edit is the difference from all that is stored of its layer, private values included.
        let (edit, notes) = planner(&before.with_private_values_of(fan.as_deref()))?;
        Ok(Plan { before, edit: Arc::new(edit), notes })
    };
    app.packing.run(requester, work).await
}

/// Waits for another node's large edit of the layer to end, or discards what an abandoned one left.
pub(super) async fn clear_staged_edit(app: &AppState, layer: &LayerId) -> Result<()> {
    loop {
        let layer = layer.clone();
        match app.database.write(move |tx| staging::discard_abandoned(tx, &layer)).await? {
            Discarded::All => return Ok(()),
            Discarded::Some => {}
            Discarded::None => tokio::time::sleep(POLL).await,
        }
    }
}

/// One attempt to write a plan.
#[derive(Clone)]
struct Write {
    requester: Requester,
    before: Arc<LoadedSystem>,
    edit: Arc<Edit>,
    layer: LayerId,
    /// The fans whose layers the edit changes or relies on.
    fans: BTreeSet<Username>,
    checks: Checks,
}

impl Write {
    fn of<T>(app: &AppState, requester: &Requester, Plan { before, edit, .. }: &Plan<T>) -> Self {
        let fans = match &**edit {
            Edit::PutFormat { id, spec, .. } => before.fans_behind(id, spec),
            _ => edit.fan().into_iter().collect(),
        };
        Self {
            requester: requester.clone(),
            layer: before.layer_id(edit.fan()),
            fans: fans.into_iter().map(|fan| Username(fan.to_owned())).collect(),
            before: Arc::clone(before),
            edit: Arc::clone(edit),
            checks: Checks::new(&app.settings),
        }
    }

    async fn check(&self, app: &AppState) -> Result<()> {
        let write = self.clone();
        app.database
            .read(move |connection| write.checks.run(connection, &write.before, &write.edit, false))
            .await
    }

    async fn run(self, app: &AppState) -> Result<()> {
        if self.edit.changes_nothing(&self.before) {
            return Ok(());
        }
        let steps = self.edit.cards().map(|cards| cards.steps()).unwrap_or_default();
        if steps.len() <= 1 {
            return app.database.write(move |tx| self.finish(tx, None)).await;
        }
        self.check(app).await?;
        let write = self.clone();
        let lease = app.database.write(move |tx| {
            write.lock(tx, None)?;
            Lease::take(tx, &write.layer, write.before.layer_version(write.layer.fan()))
        });
        let lease = lease.await?;
        let written = self.stage_and_finish(app, &lease, steps).await;
        if written.is_err() {
            // If this fails too, the lease runs out and the next edit cleans up.
            app.database.write(move |tx| lease.abandon(tx)).await.ok();
            clear_staged_edit(app, &self.layer).await.ok();
        }
        written
    }

    async fn stage_and_finish(
        &self,
        app: &AppState,
        lease: &Lease,
        steps: Vec<std::ops::Range<usize>>,
    ) -> Result<()> {
        for step in steps {
            let edit = Arc::clone(&self.edit);
            let lease = lease.clone();
            app.database
                .write(move |tx| {
                    edit.cards().map_or(Ok(()), |cards| preemptible(|| lease.stage(tx, cards, step)))
                })
                .await?;
        }
        let write = self.clone();
        let lease = lease.clone();
        app.database.write(move |tx| write.finish(tx, Some(&lease))).await
    }

    fn finish(&self, tx: &mut Tx, lease: Option<&Lease>) -> Result<()> {
        self.lock(tx, lease)?;
        // The job that erases an account makes its edits in the background.
        if let Requester::User(user) = &self.requester {
            hold_account(tx, user)?;
        }
        if let Some(author) = self.layer.author(&self.before.row) {
            tx.lock(&format!("quotas of {author}"))?;
        }
        self.checks.run(tx, &self.before, &self.edit, lease.is_some())?;
        if let Edit::DeleteSystem = *self.edit {
            let owner = self.before.row.owner_id.as_ref();
            jobs::schedule(tx, &EraseSystem(self.layer.system.clone()), owner, Timestamp::now())?;
        }
        if self.edit.releases_art(&self.before) {
            jobs::schedule(
                tx,
                &EraseArt(self.layer.clone()),
                self.layer.author(&self.before.row),
                Timestamp::now(),
            )?;
        }
        catalogue::apply(tx, &self.before, &self.edit, lease)
    }

    /// Locks the layers, and fails if any has changed since the plan or another edit is being staged.
    fn lock(&self, tx: &mut Tx, lease: Option<&Lease>) -> Result<()> {
        versions::lock(tx, &self.layer.system, &self.fans, Some(&self.layer))?;
        let is_current = self.before.is_current(tx, &Fans::Only(self.fans.clone()))?;
        if !is_current || (lease.is_none() && staging::is_staged(tx, &self.layer)?) {
            return Err(Error::lost_race(Race::StaleVersion));
        }
        Ok(())
    }
}
