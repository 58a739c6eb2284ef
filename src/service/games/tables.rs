//! Opening, joining and leaving tables. Decks are judged on a worker pool, and the transaction only stores.

use std::sync::Arc;

use quarterdeck_cards::catalogue::Visibility;

use super::access::GameViewer;
use super::game::{GameAtVersion, current};
use super::play::{ATTEMPTS, after_commit};
use super::reading::VisibleGame;
use super::seating::{self, TableChange};
use super::step::{Status, Step};
use super::storage;
use super::table::{GameConfig, Occupant, Table, TableSeat};
use super::table_rules::{TableRules, open_deck};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Race, Result};
use crate::ids::{DeckId, GameId, Username, random_id};
use crate::service::accounts::hold_account;
use crate::service::quotas::{Quota, Quotas};
use crate::service::{AppState, Requester};
use crate::store::idempotency::{self, Key};
use crate::store::{Tx, accounts, games};
use crate::time::Timestamp;

const UNFINISHED: Quota = Quota { of: "unfinished games for each user", most: 200 };
/// This also bounds the invitations that one user can have pending.
const WAITING: Quota = Quota { of: "waiting tables for each user", most: 25 };
const SEAT_CHANGES: Quota = Quota { of: "changes of seats at one table; open another", most: 500 };

/// A table as its creator asks for it.
pub struct TableRequest {
    pub config: GameConfig,
    pub visibility: Visibility,
    pub seed: Option<u64>,
    pub turn_seconds: Option<u32>,
    pub seats: Vec<SeatRequest>,
}

pub struct SeatRequest {
    pub occupant: Occupant,
    pub deck: Option<DeckId>,
}

pub async fn create(
    app: &AppState,
    caller: &Caller,
    request: TableRequest,
    key: Option<Key>,
) -> Result<VisibleGame> {
    let creator = caller.require(Scope::GamesPlay)?;
    app.limits.count_new_game(creator)?;
    let plan = async || {
        let mut rules = TableRules::proposed(app, caller, &request.config, request.seats.len()).await?;
        let mut seats = Vec::new();
        for SeatRequest { occupant, deck } in &request.seats {
            let deck = open_deck(app, caller, deck.clone()).await?;
            seats.push(TableSeat { occupant: occupant.clone(), was_open: *occupant == Occupant::Open, deck });
        }
        if seats.iter().any(|seat| matches!(seat.occupant, Occupant::Bot(_)) && seat.deck.is_none()) {
            rules.load_starters(app).await?;
        }
        let table = Table {
            id: GameId(random_id()),
            config: rules.config.clone(),
            visibility: request.visibility,
            creator: creator.clone(),
            seed: request.seed,
            turn_seconds: request.turn_seconds,
            rematch_of: None,
            seats,
            created_at: Timestamp::now(),
        };
        let change = app.judging.run(&Requester::user(creator), move || seating::open(&rules, table)).await?;
        store(app, creator, change, key.clone()).await
    };
    visible_to(caller, with_retries(app, key.as_ref(), plan).await?)
}

pub async fn join(
    app: &AppState,
    caller: &Caller,
    id: &GameId,
    deck: Option<DeckId>,
    key: Option<Key>,
) -> Result<VisibleGame> {
    let plan = async || {
        let before = current(app, id).await?;
        try_join(app, caller, before, deck.clone(), key.clone()).await
    };
    visible_to(caller, with_retries(app, key.as_ref(), plan).await?)
}

pub(super) async fn try_join(
    app: &AppState,
    caller: &Caller,
    before: Arc<GameAtVersion>,
    deck: Option<DeckId>,
    key: Option<Key>,
) -> Result<Stored> {
    let user = caller.require(Scope::GamesPlay)?;
    let seat = seating::seat_for(&before, user)?;
    // Joining and leaving each add a version, and the versions of a game are limited.
    Quotas::of(&app.settings).check(SEAT_CHANGES, || Ok(before.step.version.into()))?;
    let rules = TableRules::existing(app, caller, &before.table.config, before.table.seats.len()).await?;
    let deck = open_deck(app, caller, deck).await?;
    let guest = user.clone();
    let join = move || seating::join(&rules, &before, seat, guest, deck);
    let change = app.judging.run(&Requester::user(user), join).await?;
    store(app, user, change, key).await
}

pub async fn cancel(app: &AppState, caller: &Caller, id: GameId) -> Result<VisibleGame> {
    change_locked(app, caller, id, seating::cancel).await
}

pub async fn decline(app: &AppState, caller: &Caller, id: GameId) -> Result<VisibleGame> {
    change_locked(app, caller, id, seating::leave).await
}

async fn change_locked(
    app: &AppState,
    caller: &Caller,
    id: GameId,
    change: fn(Table, &Step, &Username) -> Result<TableChange>,
) -> Result<VisibleGame> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    let changed = app.database.write(move |tx| {
        games::lock(tx, &id)?;
        let (table, previous) = storage::table_and_newest_step(tx, &id)?;
        change(table, &previous, &user)?.store(tx)
    });
    visible_to(caller, after_commit(app, changed.await?))
}

pub(super) fn visible_to(caller: &Caller, game: Arc<GameAtVersion>) -> Result<VisibleGame> {
    Ok(VisibleGame { seat: GameViewer::from(caller).own_seat(&game)?, game, rematch: None })
}

/// What came of a request for a seat.
pub(super) enum Stored {
    New(Box<GameAtVersion>),
    /// Nothing was stored, since the user had this game already.
    Existing(GameId),
}

/// Tries again after a lost race. A request that has been made before gets its game as it now stands, even
/// if it could not succeed a second time.
pub(super) async fn with_retries(
    app: &AppState,
    key: Option<&Key>,
    mut attempt: impl AsyncFnMut() -> Result<Stored>,
) -> Result<Arc<GameAtVersion>> {
    let mut attempts = 0;
    let id = loop {
        attempts += 1;
        match attempt().await {
            Ok(Stored::New(game)) if game.is_finished() && game.state().is_none() => {
                return Err(seating::table_closed());
            }
            Ok(Stored::New(game)) => return Ok(after_commit(app, *game)),
            Ok(Stored::Existing(id)) => break id,
            Err(error) if error.is_lost_race() && attempts < ATTEMPTS => {}
            Err(error) => {
                let Some(key) = key.cloned() else { return Err(error) };
                break app
                    .database
                    .read(move |connection| idempotency::earlier(connection, &key))
                    .await?
                    .ok_or(error)?;
            }
        }
    };
    current(app, &id).await
}

/// Stores a new table of the user's, or the user's taking of a seat.
pub(super) async fn store(
    app: &AppState,
    user: &Username,
    change: TableChange,
    key: Option<Key>,
) -> Result<Stored> {
    let user = user.clone();
    let quotas = Quotas::of(&app.settings);
    let stored = app.database.write(move |tx| {
        let mut stored = None;
        let id = idempotency::once(tx, key.as_ref(), |tx| {
            hold_account(tx, &user)?;
            if change.game.step.version == 1 {
                check_new_table(tx, quotas, &change.game.table)?;
            }
            quotas.check(UNFINISHED, || games::count_held(tx, &user, &Status::UNFINISHED))?;
            Ok(stored.insert(change.store(tx)?).table.id.clone())
        })?;
        Ok(stored.map_or(Stored::Existing(id), |game| Stored::New(Box::new(game))))
    });
    stored.await
}

fn check_new_table(tx: &mut Tx, quotas: Quotas, table: &Table) -> Result<()> {
    for (index, seat) in table.seats.iter().enumerate() {
        if let Occupant::Invited(user) = &seat.occupant
            && accounts::user(tx, user)?.is_none()
        {
            return Err(Error::field(
                "unknown_user",
                format!("/seats/{index}/invite"),
                "There is no such user.",
            ));
        }
    }
    if let Some(ended) = &table.rematch_of {
        // Of two players who ask at once, the second retries and joins the first one's table.
        games::lock(tx, ended)?;
        if games::rematch_of(tx, ended, &Status::UNFINISHED)?.is_some() {
            return Err(Error::lost_race(Race::UniqueKey));
        }
    }
    if table.is_full() {
        return Ok(());
    }
    quotas.check(WAITING, || games::count_held(tx, &table.creator, &[Status::Waiting.name()]))
}
