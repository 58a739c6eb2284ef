//! Comments on a deck. Whoever can see the deck can read them.

use super::lock_shared_deck;
use super::write_ups::Renderer;
use crate::auth::{Caller, Scope, Visitor};
use crate::error::{Error, Kind, Result};
use crate::ids::{CommentId, DeckId, random_id};
use crate::service::quotas::{Quota, Quotas};
use crate::service::{AppState, Requester, decks};
use crate::store::decks::comments;
pub use crate::store::decks::comments::Comment;
use crate::store::idempotency::{self, Key};
use crate::time::Timestamp;

const BY_USER: Quota = Quota { of: "comments for each user", most: 5000 };
const ON_DECK: Quota = Quota { of: "comments on one deck", most: 5000 };

/// A comment with its HTML.
pub type Shown = (Comment, String);

pub struct Page {
    pub comments: Vec<Shown>,
    pub has_more: bool,
    pub total: usize,
}

pub async fn list(
    app: &AppState,
    requester: &Requester,
    visitor: &Visitor,
    id: DeckId,
    after: Option<(Timestamp, CommentId)>,
    limit: usize,
) -> Result<Page> {
    let opened = decks::open(app, visitor, id.clone(), Scope::DecksRead).await?;
    let mut found =
        app.database.read(move |connection| comments::on(connection, &id, after, limit + 1)).await?;
    let has_more = found.len() > limit;
    found.truncate(limit);
    let total = opened.deck.reactions.comments as usize;
    let comments = render(app, requester, Renderer::for_deck(opened, visitor), found).await?;
    Ok(Page { comments, has_more, total })
}

async fn render(
    app: &AppState,
    requester: &Requester,
    renderer: Renderer,
    comments: Vec<Comment>,
) -> Result<Vec<Shown>> {
    if comments.is_empty() {
        return Ok(Vec::new());
    }
    let with_html =
        move |comment: Comment| renderer.render_comment(&comment.body).map(|html| (comment, html));
    app.advising.run(requester, move || comments.into_iter().map(with_html).collect()).await
}

pub async fn post(
    app: &AppState,
    caller: Caller,
    id: DeckId,
    body: String,
    key: Option<Key>,
) -> Result<Shown> {
    let user = caller.require(Scope::DecksWrite)?.clone();
    app.limits.count_comment(&user)?;
    let visitor = caller.into();
    let opened = decks::open(app, &visitor, id.clone(), Scope::DecksWrite).await?;
    // Before the write, so that a busy worker pool cannot refuse a comment that has been stored.
    let renderer = Renderer::for_deck(opened, &visitor);
    let text = body.clone();
    let html = app.advising.run(&Requester::user(&user), move || renderer.render_comment(&text)).await?;
    let quotas = Quotas::of(&app.settings);
    let written = app.database.write(move |tx| {
        idempotency::once(tx, key.as_ref(), |tx| {
            let reactions = lock_shared_deck(tx, &user, &id)?.reactions;
            if reactions.comments_closed {
                return Err(Error::new(
                    Kind::Conflict,
                    "comments_closed",
                    "The deck's author has turned comments off.",
                ));
            }
            quotas.check(ON_DECK, || Ok(reactions.comments.into()))?;
            quotas.check(BY_USER, || comments::count_by(tx, &user))?;
            let comment = Comment {
                id: CommentId(random_id()),
                deck_id: id,
                author_id: user,
                body,
                created_at: Timestamp::now(),
            };
            comments::insert(tx, &comment).map(|()| comment)
        })
    });
    Ok((written.await?, html))
}

/// Its author can delete a comment even if the deck has since been made private.
pub async fn delete(app: &AppState, caller: Caller, deck: DeckId, id: CommentId) -> Result<()> {
    let user = caller.require(Scope::DecksWrite)?;
    let found = app.database.read(move |connection| comments::find(connection, &id)).await?;
    let comment = found.filter(|comment| comment.deck_id == deck);
    if comment.as_ref().is_none_or(|comment| comment.author_id != *user) {
        let opened = decks::open(app, &caller.clone().into(), deck, Scope::DecksWrite).await?;
        if comment.is_some() && !opened.is_own && !caller.acts_as_admin() {
            return Err(Error::forbidden("Only its author, or the deck's, can delete a comment."));
        }
    }
    let comment = comment.ok_or_else(|| Error::not_found("comment"))?;
    app.database.write(move |tx| comments::delete(tx, &comment)).await
}

/// Comments that are there stay.
pub async fn set_closed(app: &AppState, caller: Caller, id: DeckId, is_closed: bool) -> Result<()> {
    caller.require(Scope::DecksWrite)?;
    if !decks::open(app, &caller.into(), id.clone(), Scope::DecksWrite).await?.is_own {
        return Err(Error::forbidden("Only a deck's owner can turn its comments on or off."));
    }
    let written = app.database.write(move |tx| {
        tx.lock(&id)?;
        comments::set_closed(tx, &id, is_closed)
    });
    written.await
}
