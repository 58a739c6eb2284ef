//! A user's likes, comments and reports in the account's export.

use serde::Serialize;
use utoipa::ToSchema;

use super::reports::FiledReport;
use crate::auth::Caller;
use crate::error::Result;
use crate::ids::{CommentId, DeckId};
use crate::service::AppState;
use crate::service::community::comments::Comment;
use crate::service::community::{self, Contributions};
use crate::time::Timestamp;

#[derive(Serialize, ToSchema)]
pub struct CommunityExport {
    likes: Vec<ExportedLike>,
    comments: Vec<ExportedComment>,
    reports: Vec<FiledReport>,
}

#[derive(Serialize, ToSchema)]
struct ExportedLike {
    deck: DeckId,
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
struct ExportedComment {
    id: CommentId,
    deck: DeckId,
    text: String,
    created_at: Timestamp,
}

impl CommunityExport {
    pub async fn of(app: &AppState, caller: &Caller) -> Result<Self> {
        let Contributions { likes, comments, reports } = community::contributions_of(app, caller).await?;
        let comment = |Comment { id, deck_id, body, created_at, .. }| ExportedComment {
            id,
            deck: deck_id,
            text: body,
            created_at,
        };
        Ok(Self {
            likes: likes.into_iter().map(|(deck, created_at)| ExportedLike { deck, created_at }).collect(),
            comments: comments.into_iter().map(comment).collect(),
            reports: reports.iter().map(FiledReport::of).collect::<Result<_>>()?,
        })
    }
}
