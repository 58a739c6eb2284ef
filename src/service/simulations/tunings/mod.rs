//! Tunings: searches for the swaps that make a deck win more bot games.

mod model;
mod slice;

pub use model::{Outcome, Tuning, TuningPlan};
use quarterdeck_games::tuner::{MAX_OPPONENTS, Progress, Settings, Tuner};
use serde_json::Value;
pub(super) use slice::run_slice;

use super::job::Simulate;
use super::model::Status;
use crate::auth::{Caller, Scope};
use crate::error::{Error, Result};
use crate::ids::{DeckId, TuningId, Username, random_id};
use crate::service::accounts::hold_account;
use crate::service::games::table_rules::{TableRules, open_deck};
use crate::service::games::{GameConfig, SeatedDeck};
use crate::service::quotas::{Quota, Quotas};
use crate::service::{AppState, Requester, decks, jobs};
use crate::store::idempotency::{self, Key};
use crate::store::{Connection, Tx, tunings};
use crate::time::Timestamp;

const KEPT: Quota = Quota { of: "tunings for each user; delete one to go on", most: 100 };
const UNFINISHED: Quota = Quota { of: "unfinished tunings for each user", most: 2 };

/// A tuning as its owner asks for it.
pub struct TuningRequest {
    pub deck: DeckId,
    /// `None` stands for the deck's own.
    pub format: Option<String>,
    pub options: Value,
    /// `None` stands for the starter decks.
    pub against: Option<Vec<DeckId>>,
    pub settings: Settings,
}

pub async fn create(
    app: &AppState,
    caller: &Caller,
    request: TuningRequest,
    key: Option<Key>,
) -> Result<Tuning> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    let quotas = Quotas::of(&app.settings);
    let planned = plan(app, caller, request).await;
    let created = app.database.write(move |tx| {
        // A repeated request gets its tuning, even if it could not be planned a second time.
        let id = idempotency::once(tx, key.as_ref(), |tx| {
            let (plan, progress) = planned?;
            check_quotas(tx, quotas, &user)?;
            quotas.check_storage(tx, &user, 0)?;
            insert(tx, &user, plan, &progress)
        })?;
        find(tx, &user, &id)
    });
    created.await
}

async fn plan(app: &AppState, caller: &Caller, request: TuningRequest) -> Result<(TuningPlan, Progress)> {
    let TuningRequest { deck, format, options, against, settings } = request;
    let opened = decks::open(app, &caller.clone().into(), deck, Scope::GamesPlay).await?;
    let config = GameConfig {
        system: opened.judge()?.catalogue().id().to_string(),
        engine: None,
        format: format.or_else(|| Some(opened.deck.content.format.to_string())),
        options,
    };
    let deck = SeatedDeck::from(opened.deck);
    let mut rules = TableRules::proposed(app, caller, &config, 2).await?;
    rules.require_bots("/deck")?;
    let mut opponents = Vec::new();
    for id in against.iter().flatten() {
        opponents.extend(open_deck(app, caller, Some(id.clone())).await?);
    }
    if against.is_none() {
        rules.load_starters(app).await?;
    }
    let asker = caller.clone();
    let judge = move || {
        opponents.extend(rules.legal_starters().take(MAX_OPPONENTS).cloned());
        if opponents.is_empty() {
            let message = "No starter deck is legal in this format, so name the decks to play against.";
            return Err(Error::field("invalid_field", "/against", message));
        }
        let start = |tuner: &Tuner| Ok(tuner.start(asker.catalogue_viewer())?);
        let progress = rules.with_tuner(&asker.user, &deck, &opponents, &settings, start)?;
        Ok((TuningPlan { config: rules.config, deck, against: opponents, settings }, progress))
    };
    app.judging.run(&Requester::user(&caller.user), judge).await
}

fn check_quotas(tx: &mut Tx, quotas: Quotas, user: &Username) -> Result<()> {
    hold_account(tx, user)?;
    let statuses = tunings::statuses(tx, user)?;
    let unfinished = statuses.iter().filter(|status| Status::UNFINISHED.contains(&status.as_str()));
    quotas.check(KEPT, || Ok(statuses.len() as i64))?;
    quotas.check(UNFINISHED, || Ok(unfinished.count() as i64))
}

fn insert(tx: &mut Tx, owner: &Username, plan: TuningPlan, progress: &Progress) -> Result<TuningId> {
    let now = Timestamp::now();
    let tuning = Tuning {
        id: TuningId(random_id()),
        owner: owner.clone(),
        status: Status::Queued,
        plan,
        played: 0,
        outcome: Outcome::default(),
        created_at: now,
        updated_at: now,
    };
    tunings::insert(tx, &tuning.to_row()?, &progress.save()?)?;
    jobs::schedule(tx, &Simulate::Tuning { tuning: tuning.id.clone() }, Some(owner), now)?;
    Ok(tuning.id)
}

fn find(connection: &mut Connection, owner: &Username, id: &TuningId) -> Result<Tuning> {
    Tuning::from_row(tunings::find(connection, owner, id)?.ok_or_else(missing)?)
}

fn missing() -> Error {
    Error::not_found("tuning")
}

pub async fn read(app: &AppState, caller: &Caller, id: TuningId) -> Result<Tuning> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    app.database.read(move |connection| find(connection, &user, &id)).await
}

/// Up to `limit` of the caller's tunings, newest first.
pub async fn list(
    app: &AppState,
    caller: &Caller,
    after: Option<(Timestamp, TuningId)>,
    limit: usize,
) -> Result<Vec<Tuning>> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    let rows = app.database.read(move |connection| tunings::list(connection, &user, after, limit));
    rows.await?.into_iter().map(Tuning::from_row).collect()
}

/// Its job ends when it finds the row gone.
pub async fn delete(app: &AppState, caller: &Caller, id: TuningId) -> Result<()> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    app.database.write(move |tx| tunings::delete(tx, &user, &id)?.then_some(()).ok_or_else(missing)).await
}

/// Deletes one of a deleted user's tunings. False once there are none.
pub fn delete_some_user_data(tx: &mut Tx, user: &Username) -> Result<bool> {
    let Some(row) = tunings::list(tx, user, None, 1)?.pop() else { return Ok(false) };
    tunings::delete(tx, user, &row.id)
}
