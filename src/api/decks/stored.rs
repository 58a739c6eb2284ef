//! Creating, reading, changing and deleting a deck.

use actix_web::web::{Data, Path};
use actix_web::{HttpResponse, delete, get, patch, post, put};
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::deck::{DeckList, Meta};
use quarterdeck_cards::text::check_name;
use serde::Deserialize;
use utoipa::ToSchema;
use validator::{Validate, ValidationError};

use super::deck_json::{Deck, FIELDS, created, ok, revised};
use crate::api::http::patch::{never_null, null_as_default};
use crate::api::http::{Conditional, Idempotent, Input, NoParams, Routes, rules};
use crate::auth::{Caller, Scope, Visitor};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::decks::{self, DeckChanges, MetaChange};

const MAX_TAGS: usize = 20;
const MAX_TAG_LENGTH: usize = 40;

pub fn routes(config: &mut Routes) {
    config
        .service(create_deck)
        .service(get_deck)
        .service(replace_deck)
        .service(patch_deck)
        .service(delete_deck);
}

/// A deck to save. A deck that was read can be sent back whole; its read-only fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "First try", "format": "ensign", "cards": [{"card": "naval.harbor-sloop", "count": 3}]})))]
struct DeckInput {
    #[validate(custom(function = rules::name))]
    #[schema(min_length = 1, max_length = 200)]
    name: String,
    format: String,
    cards: DeckList,
    /// `private` at first.
    #[schema(nullable = false)]
    visibility: Option<Visibility>,
    #[validate(custom(function = rules::description))]
    #[schema(max_length = 10000)]
    description: Option<String>,
    #[validate(custom(function = check_tags))]
    #[schema(max_items = 20)]
    tags: Option<Vec<String>>,
    #[schema(inline)]
    meta: Option<Meta>,
}

impl Input for DeckInput {
    const ECHOED: &[&str] = FIELDS;
}

impl From<DeckInput> for DeckChanges {
    fn from(DeckInput { name, format, cards, visibility, description, tags, meta }: DeckInput) -> Self {
        let meta = meta.map(MetaChange::Replace);
        Self {
            name: Some(name),
            format: Some(format),
            cards: Some(cards),
            visibility,
            description,
            tags,
            meta,
        }
    }
}

/// A JSON Merge Patch. `cards` and `tags` are replaced whole, and `meta` is merged key by key; null resets a
/// field that has a default.
#[derive(Default, Deserialize, Validate, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(examples(json!({"visibility": "public", "tags": ["swarm"]})))]
struct DeckPatch {
    #[serde(deserialize_with = "never_null")]
    #[validate(custom(function = rules::name))]
    #[schema(nullable = false, min_length = 1, max_length = 200)]
    name: Option<String>,
    #[serde(deserialize_with = "never_null")]
    #[schema(nullable = false)]
    format: Option<String>,
    #[serde(deserialize_with = "never_null")]
    #[schema(nullable = false)]
    cards: Option<DeckList>,
    #[serde(deserialize_with = "null_as_default")]
    visibility: Option<Visibility>,
    #[serde(deserialize_with = "null_as_default")]
    #[validate(custom(function = rules::description))]
    #[schema(max_length = 10000)]
    description: Option<String>,
    #[serde(deserialize_with = "null_as_default")]
    #[validate(custom(function = check_tags))]
    #[schema(max_items = 20)]
    tags: Option<Vec<String>>,
    #[serde(deserialize_with = "never_null")]
    #[schema(inline, value_type = Option<Meta>)]
    meta: Option<Option<Meta>>,
}

impl Input for DeckPatch {
    const ECHOED: &[&str] = FIELDS;
}

pub(super) fn check_tags(tags: &[String]) -> Result<(), ValidationError> {
    if tags.len() > MAX_TAGS {
        return Err(rules::fault(format!("A deck has at most {MAX_TAGS} tags.")));
    }
    let check = |(tag, number)| {
        check_name(tag, MAX_TAG_LENGTH).map_err(|cause| rules::fault(format!("Tag {number}: {cause}")))
    };
    tags.iter().map(String::as_str).zip(1..).try_for_each(check)
}

/// Save a new deck
///
/// It need not be legal, but every card must exist.
#[utoipa::path(tag = "decks", security(("bearer" = ["decks:write"])), request_body = DeckInput,
    params(("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 201, description = "The deck, with its verdict.", body = Deck),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`invalid_field`, `unknown_format`, `unknown_card`, `private_cards` or `idempotency_key_reused`"),
    ),
)]
#[post("/decks")]
async fn create_deck(
    app: Data<AppState>,
    caller: Caller,
    _: NoParams,
    request: Result<Idempotent<DeckInput>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::DecksWrite)?;
    let request = request?;
    let key = request.key(user);
    decks::create(&app, caller, request.body.into(), key).await.map(created)
}

/// Read a deck
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall")),
    responses((status = 200, description = "The deck, with a verdict by today's cards.", body = Deck)),
)]
#[get("/decks/{id}")]
async fn get_deck(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<DeckId>,
    _: NoParams,
) -> Result<HttpResponse> {
    let deck = decks::open(&app, &visitor, id.into_inner(), Scope::DecksRead).await?;
    decks::judged(&app, deck).await.map(ok)
}

/// Replace a deck
///
/// Saves the next revision. Optional fields that are left out keep their values.
#[utoipa::path(tag = "decks", security(("bearer" = ["decks:write"])), request_body = DeckInput,
    params(("id" = String, Path), ("If-Match" = Option<String>, Header), ("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 200, description = "The new revision.", body = Deck),
        (status = 204, description = "Saved. The token lacks `decks:read`, and the deck holds private content that it did not send."),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`invalid_field`, `unknown_format`, `unknown_card`, `private_cards` or `idempotency_key_reused`"),
    ),
)]
#[put("/decks/{id}")]
async fn replace_deck(
    app: Data<AppState>,
    caller: Caller,
    id: Path<DeckId>,
    Conditional(expected): Conditional,
    _: NoParams,
    request: Result<Idempotent<DeckInput>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::DecksWrite)?;
    let request = request?;
    let key = request.key(user);
    decks::update(&app, caller, id.into_inner(), request.body.into(), expected, key).await.map(revised)
}

/// Change some fields of a deck
#[utoipa::path(tag = "decks", security(("bearer" = ["decks:write"])),
    request_body(content((DeckPatch = "application/merge-patch+json"))),
    params(("id" = String, Path), ("If-Match" = Option<String>, Header), ("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 200, description = "The new revision.", body = Deck),
        (status = 204, description = "Saved. The token lacks `decks:read`, and the deck holds private content that it did not send."),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`invalid_field`, `unknown_format`, `unknown_card`, `private_cards` or `idempotency_key_reused`"),
    ),
)]
#[patch("/decks/{id}")]
async fn patch_deck(
    app: Data<AppState>,
    caller: Caller,
    id: Path<DeckId>,
    Conditional(expected): Conditional,
    _: NoParams,
    request: Result<Idempotent<DeckPatch>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::DecksWrite)?;
    let request = request?;
    let key = request.key(user);
    let DeckPatch { name, format, cards, visibility, description, tags, meta } = request.body;
    let meta =
        meta.map(|patch| patch.map_or_else(|| MetaChange::Replace(Meta::default()), MetaChange::Merge));
    let changes = DeckChanges { name, description, tags, visibility, format, cards, meta };
    decks::update(&app, caller, id.into_inner(), changes, expected, key).await.map(revised)
}

/// Delete a deck
///
/// Its revisions go with it. Games and forks made from it stay whole.
#[utoipa::path(tag = "decks", security(("bearer" = ["decks:write"])),
    params(("id" = String, Path), ("If-Match" = Option<String>, Header)),
    responses((status = 204, description = "Deleted.")),
)]
#[delete("/decks/{id}")]
async fn delete_deck(
    app: Data<AppState>,
    caller: Caller,
    id: Path<DeckId>,
    Conditional(expected): Conditional,
    _: NoParams,
) -> Result<HttpResponse> {
    decks::delete(&app, caller, id.into_inner(), expected).await?;
    Ok(HttpResponse::NoContent().finish())
}
