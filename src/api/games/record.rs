//! A deck's wins and losses.

use actix_web::get;
use actix_web::web::{Data, Json, Path};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::http::{NoParams, Routes};
use crate::auth::Visitor;
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::games::record::{self, ScoreByOpponent, ScoreByPlayer};

pub fn routes(config: &mut Routes) {
    config.service(get_deck_record);
}

/// Counts of finished games.
#[derive(Serialize, ToSchema)]
struct Score {
    games: i64,
    wins: i64,
    losses: i64,
    draws: i64,
}

/// Games against people, with bot games apart.
#[derive(Serialize, ToSchema)]
struct PlayerRecord {
    #[serde(flatten)]
    #[schema(inline)]
    against_people: Score,
    against_bots: Score,
}

/// The counts at the top are the owner's games against people. Practice games are left out everywhere.
#[derive(Serialize, ToSchema)]
struct DeckRecord {
    #[serde(flatten)]
    #[schema(inline)]
    by_owner: PlayerRecord,
    /// Games that other users played with the deck. All of a starter deck's are here.
    by_others: PlayerRecord,
    /// Each revision that has finished a game, newest first.
    revisions: Vec<RevisionRecord>,
}

#[derive(Serialize, ToSchema)]
struct RevisionRecord {
    revision: i32,
    #[serde(flatten)]
    #[schema(inline)]
    by_owner: PlayerRecord,
    by_others: PlayerRecord,
}

impl From<record::Score> for Score {
    fn from(record::Score { wins, losses, draws }: record::Score) -> Self {
        Self { games: wins + losses + draws, wins, losses, draws }
    }
}

impl From<ScoreByOpponent> for PlayerRecord {
    fn from(score: ScoreByOpponent) -> Self {
        Self { against_people: score.against_people.into(), against_bots: score.against_bots.into() }
    }
}

/// Read a deck's wins and losses
///
/// Others see only the revisions that were saved while the deck was shared.
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall")),
    responses((status = 200, description = "The record, in all and by revision.", body = DeckRecord)),
)]
#[get("/decks/{id}/record")]
async fn get_deck_record(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<DeckId>,
    _: NoParams,
) -> Result<Json<DeckRecord>> {
    let record = record::read(&app, &visitor, id.into_inner()).await?;
    let describe = |(revision, ScoreByPlayer { by_owner, by_others })| RevisionRecord {
        revision,
        by_owner: by_owner.into(),
        by_others: by_others.into(),
    };
    Ok(Json(DeckRecord {
        by_owner: record.total.by_owner.into(),
        by_others: record.total.by_others.into(),
        revisions: record.revisions.into_iter().rev().map(describe).collect(),
    }))
}
