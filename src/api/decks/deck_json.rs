//! A deck on the wire.

use actix_web::http::header::{self, ETag, EntityTag};
use actix_web::{HttpResponse, HttpResponseBuilder};
use quarterdeck_cards::catalogue::{CardId, Visibility};
use quarterdeck_cards::deck::{DeckList, Meta, Verdict};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::PREFIX;
use crate::api::http::page_of;
use crate::ids::{DeckId, Username};
use crate::service::decks::{Content, Judged, Revised};
use crate::time::Timestamp;

/// A saved list, at one revision. An illegal deck can be saved, but never seated.
#[derive(Serialize, ToSchema)]
pub struct Deck {
    id: DeckId,
    name: String,
    description: String,
    tags: Vec<String>,
    visibility: Visibility,
    system: String,
    format: String,
    cards: DeckList,
    #[schema(inline)]
    meta: Meta,
    /// Counts from 1; every save makes the next. It is also the ETag.
    revision: i32,
    /// By today's cards and rules, so it can change without an edit.
    verdict: Verdict,
    /// Its cards of the format's anchors; in a format that has none, those of the first rule that asks for exactly
    /// one card. Like the verdict, it goes by today's rules.
    leaders: Vec<CardId>,
    /// Null for a starter deck.
    #[schema(required)]
    author: Option<Username>,
    /// Whether it is one of the built-in decks, which anyone may play.
    starter: bool,
    /// Whether an admin keeps it private.
    taken_down: bool,
    /// The deck that this one was forked from, while that is public.
    #[schema(required)]
    parent: Option<DeckId>,
    /// How many users like the deck, at whichever revision.
    likes: i32,
    /// How many comments it has.
    comments: i32,
    /// Whether its author has turned new comments off, by `PATCH /decks/{id}/comments`. A save ignores it.
    comments_closed: bool,
    created_at: Timestamp,
    /// When this revision was saved.
    updated_at: Timestamp,
}

/// The fields of a deck and of an import. A request that takes either ignores those that it has no use for.
pub const FIELDS: &[&str] = &[
    "id",
    "name",
    "description",
    "tags",
    "visibility",
    "system",
    "format",
    "cards",
    "meta",
    "revision",
    "verdict",
    "leaders",
    "author",
    "starter",
    "taken_down",
    "parent",
    "likes",
    "comments",
    "comments_closed",
    "created_at",
    "updated_at",
    "problems",
];

page_of!(DeckPage, Deck);

impl From<Judged> for Deck {
    fn from(Judged { deck, verdict, leaders }: Judged) -> Self {
        let Content { name, description, tags, visibility, system, format, cards, meta } = deck.content;
        Self {
            id: deck.id,
            name,
            description,
            tags,
            visibility,
            system: system.to_string(),
            format: format.to_string(),
            taken_down: deck.is_taken_down,
            cards,
            meta,
            revision: deck.revision,
            verdict,
            leaders,
            starter: deck.owner.is_none(),
            author: deck.owner,
            parent: deck.parent,
            likes: deck.reactions.likes,
            comments: deck.reactions.comments,
            comments_closed: deck.reactions.comments_closed,
            created_at: deck.created_at,
            updated_at: deck.updated_at,
        }
    }
}

pub(super) fn ok(deck: Judged) -> HttpResponse {
    respond(HttpResponse::Ok(), deck)
}

pub(super) fn revised(outcome: Revised) -> HttpResponse {
    match outcome {
        Revised::Shown(deck) => ok(*deck),
        Revised::Withheld { revision } => HttpResponse::NoContent().insert_header(etag(revision)).finish(),
    }
}

fn etag(revision: i32) -> ETag {
    ETag(EntityTag::new_strong(revision.to_string()))
}

pub(super) fn created(deck: Judged) -> HttpResponse {
    let mut response = HttpResponse::Created();
    response.insert_header((header::LOCATION, format!("{PREFIX}/decks/{}", deck.deck.id)));
    respond(response, deck)
}

/// The ETag is for `If-Match` alone. No cache may keep a deck, since its verdict can change under one tag.
fn respond(mut response: HttpResponseBuilder, deck: Judged) -> HttpResponse {
    response.insert_header(etag(deck.deck.revision));
    response.insert_header((header::CACHE_CONTROL, "no-store")).json(Deck::from(deck))
}
