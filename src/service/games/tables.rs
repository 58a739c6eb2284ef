//! Opening, joining and leaving tables.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Viewer, Visibility};

use super::moment::current;
use super::venue::{bring, edition_for};
use super::{Moment, Onlooker, seating};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Kind, Result};
use crate::ids::{DeckId, random_id};
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::store::Tx;
use crate::store::games::{self, Contest, GameId, Holder, Place, Table};
use crate::store::idempotency::{self, Key};
use crate::time::Timestamp;

/// A table as its creator asks for it.
pub struct Proposal {
    pub contest: Contest,
    pub visibility: Visibility,
    pub seed: Option<u64>,
    pub turn_seconds: Option<u32>,
    pub seats: Vec<SeatRequest>,
}

pub struct SeatRequest {
    pub holder: Holder,
    pub deck: Option<DeckId>,
}

pub async fn create(
    app: &AppState,
    caller: &Caller,
    proposal: Proposal,
    key: Option<Key>,
) -> Result<Arc<Moment>> {
    let edition = edition_for(app, caller, &proposal.contest).await?;
    let (table, quotas) = (lay(app, caller, proposal, None).await?, app.settings.rate_limit);
    write(app, edition, key, move |tx, edition| seating::open(tx, edition, quotas, table.clone())).await
}

async fn lay(
    app: &AppState,
    caller: &Caller,
    proposal: Proposal,
    rematch_of: Option<GameId>,
) -> Result<Table> {
    let Proposal { contest, visibility, seed, turn_seconds, seats } = proposal;
    let creator = caller.require(Scope::GamesPlay)?.clone();
    let mut places = Vec::new();
    for SeatRequest { holder, deck } in seats {
        places.push(Place {
            was_open: holder == Holder::Open,
            holder,
            deck: bring(app, caller, deck).await?,
        });
    }
    let (id, created_at) = (GameId(random_id()), Timestamp::now());
    Ok(Table { id, contest, visibility, creator, seed, turn_seconds, rematch_of, places, created_at })
}

pub async fn join(
    app: &AppState,
    caller: &Caller,
    id: GameId,
    deck: Option<DeckId>,
    key: Option<Key>,
) -> Result<Arc<Moment>> {
    let (user, quotas) = (caller.require(Scope::GamesPlay)?.clone(), app.settings.rate_limit);
    let edition = edition_of(app, &current(app, &id).await?.table).await?;
    let deck = bring(app, caller, deck).await?;
    write(app, edition, key, move |tx, edition| seating::sit(tx, edition, quotas, &id, &user, deck.clone()))
        .await
}

/// Opens a table like a finished one, with its other users invited. If one of them has asked first, it
/// joins that table instead. `deck` replaces the deck of the caller's first seat.
pub async fn rematch(
    app: &AppState,
    caller: &Caller,
    id: GameId,
    mut deck: Option<DeckId>,
    key: Option<Key>,
) -> Result<Arc<Moment>> {
    let (user, quotas) = (caller.require(Scope::GamesPlay)?.clone(), app.settings.rate_limit);
    let ended = current(app, &id).await?;
    Onlooker { visitor: caller.clone().into(), seat: None }.player(&ended)?;
    if !ended.is_finished() {
        return Err(Error::new(
            Kind::Conflict,
            "game_not_finished",
            "Only a finished game can have a rematch.",
        ));
    }
    let seats = ended.table.places.iter().map(|place| {
        let same_deck = place.deck.as_ref().map(|deck| deck.id.clone());
        match place.holder.clone() {
            Holder::User(other) if other != user => {
                SeatRequest { holder: Holder::Invited(other), deck: None }
            }
            holder @ Holder::User(_) => SeatRequest { holder, deck: deck.take().or(same_deck) },
            holder => SeatRequest { holder, deck: same_deck },
        }
    });
    let Table { contest, visibility, turn_seconds, .. } = Table::clone(&ended.table);
    let proposal = Proposal { contest, visibility, seed: None, turn_seconds, seats: seats.collect() };
    let table = lay(app, caller, proposal, Some(id.clone())).await?;
    let own_deck = table.seats_of(&user).first().and_then(|seat| table.places[seat.index()].deck.clone());
    let edition = edition_of(app, &table).await?;
    let open_or_join = move |tx: &mut Tx, edition: &LoadedSystem| {
        games::lock(tx, &id)?;
        match games::waiting_rematch(tx, &id)? {
            Some(waiting) => seating::sit(tx, edition, quotas, &waiting, &user, own_deck.clone()),
            None => seating::open(tx, edition, quotas, table.clone()),
        }
    };
    write(app, edition, key, open_or_join).await
}

pub async fn cancel(app: &AppState, caller: &Caller, id: GameId) -> Result<Arc<Moment>> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    Ok(app.games.stored(app.database.write(move |tx| seating::cancel(tx, &id, &user)).await?))
}

pub async fn decline(app: &AppState, caller: &Caller, id: GameId) -> Result<Arc<Moment>> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    Ok(app.games.stored(app.database.write(move |tx| seating::leave(tx, &id, &user)).await?))
}

async fn edition_of(app: &AppState, table: &Table) -> Result<Arc<LoadedSystem>> {
    app.catalogues.system(&table.contest.system, Viewer::Stranger).await
}

/// Seats the caller on today's cards. A request that has been made before gets its game as it now stands.
async fn write(
    app: &AppState,
    edition: Arc<LoadedSystem>,
    key: Option<Key>,
    seat: impl Fn(&mut Tx, &LoadedSystem) -> Result<Moment> + Send + Sync + 'static,
) -> Result<Arc<Moment>> {
    let written = app.catalogues.write_on(edition, move |tx, edition| {
        let mut made = None;
        let id =
            idempotency::once(tx, key.as_ref(), |tx| Ok(made.insert(seat(tx, edition)?).table.id.clone()))?;
        Ok((id, made))
    });
    match written.await? {
        (id, None) => current(app, &id).await,
        (_, Some(made)) if made.is_finished() && made.position().is_none() => Err(seating::table_closed()),
        (_, Some(made)) => Ok(app.games.stored(made)),
    }
}
