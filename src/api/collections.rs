//! The sets and cards that the caller owns.

use std::collections::{BTreeMap, BTreeSet};

use actix_web::web::{Data, Json, Path, Payload};
use actix_web::{HttpRequest, HttpResponse, delete, get, patch, post, put};
use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::deck::DeckList;
use quarterdeck_files::{Charset, ImportedCounts, MAX_IMPORT_BYTES, Problem as ImportProblem};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::api::decks::DECK_FIELDS;
use crate::api::http::patch::null_as_default;
use crate::api::http::{
    Binary, Body, Input, JsonStream, NoParams, PageParams, Params, Routes, page_by_key, page_of, read_bytes,
    same_variants,
};
use crate::auth::{Caller, Scope};
use crate::error::Result;
use crate::service::AppState;
use crate::service::collections::{self, CollectionEdit, Mode};

pub fn routes(config: &mut Routes) {
    config
        .service(list_collections)
        .service(get_collection)
        .service(replace_collection)
        .service(patch_collection)
        .service(delete_collection)
        .service(import_collection)
        .service(list_missing_cards);
}

/// What a user owns of one system.
#[derive(Serialize, ToSchema)]
pub struct Collection {
    system: String,
    /// The sets of whose cards the user has as many copies as any deck needs.
    #[schema(value_type = Vec<String>)]
    sets: BTreeSet<String>,
    /// Copies by card id. A count here overrides `sets`, so 0 marks a card that a set lacks.
    #[schema(value_type = BTreeMap<String, u32>)]
    cards: BTreeMap<CardId, u32>,
}

page_of!(CollectionPage, Collection);

impl Collection {
    fn new(system: String, collections::Collection { sets, cards }: collections::Collection) -> Self {
        Self { system, sets, cards }
    }

    /// Fills the list of an account's export.
    pub(super) async fn write_list(app: &AppState, caller: &Caller, json: &mut JsonStream) -> Result<()> {
        for system in collections::systems(app, caller).await? {
            json.item(&Self::read(app, caller, system).await?).await?;
        }
        json.end_list();
        Ok(())
    }

    async fn read(app: &AppState, caller: &Caller, system: String) -> Result<Self> {
        collections::read(app, caller, &system).await.map(|collection| Self::new(system, collection))
    }

    async fn change(
        app: &AppState,
        caller: &Caller,
        system: String,
        changes: CollectionEdit,
    ) -> Result<HttpResponse> {
        Ok(match collections::change(app, caller, &system, changes).await? {
            Some(collection) => HttpResponse::Ok().json(Self::new(system, collection)),
            None => HttpResponse::NoContent().finish(),
        })
    }
}

/// List your collections
#[utoipa::path(tag = "collections", security(("bearer" = ["decks:read"])), params(PageParams), responses(
    (status = 200, description = "One for each system in which something is recorded, by id.", body = CollectionPage),
))]
#[get("/me/collections")]
async fn list_collections(
    app: Data<AppState>,
    caller: Caller,
    Params(PageParams { limit, cursor }): Params<PageParams>,
) -> Result<Json<CollectionPage>> {
    let systems = collections::systems(&app, &caller).await?;
    let total = Some(systems.len());
    let (systems, next_cursor) = page_by_key(systems, limit, &cursor, String::clone)?;
    let mut items = Vec::new();
    for system in systems {
        items.push(Collection::read(&app, &caller, system).await?);
    }
    Ok(Json(CollectionPage { items, next_cursor, total }))
}

/// Read your collection in a system
#[utoipa::path(tag = "collections", security(("bearer" = ["decks:read"])),
    params(("system" = String, Path, example = "naval")),
    responses((status = 200, description = "The collection, which is empty at first.", body = Collection)),
)]
#[get("/me/collections/{system}")]
async fn get_collection(
    app: Data<AppState>,
    caller: Caller,
    system: Path<String>,
    _: NoParams,
) -> Result<Json<Collection>> {
    Collection::read(&app, &caller, system.into_inner()).await.map(Json)
}

/// A collection that was read can be sent back whole.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"sets": ["core"], "cards": {"naval.harbor-sloop": 2}})))]
struct CollectionInput {
    sets: Vec<String>,
    /// From 0 to 9,999 copies, by card id, of at most 30,000 cards.
    #[schema(value_type = BTreeMap<String, u32>)]
    cards: BTreeMap<CardId, u32>,
}

impl Input for CollectionInput {
    const ECHOED: &[&str] = &["system"];
}

/// Replace your collection in a system
#[utoipa::path(tag = "collections", security(("bearer" = ["decks:write"])), request_body = CollectionInput,
    params(("system" = String, Path, example = "naval")),
    responses(
        (status = 200, description = "The collection.", body = Collection),
        (status = 204, description = "Saved. The token lacks `decks:read`."),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`invalid_field`, `unknown_card` or `unknown_set`"),
    ),
)]
#[put("/me/collections/{system}")]
async fn replace_collection(
    app: Data<AppState>,
    caller: Caller,
    system: Path<String>,
    _: NoParams,
    body: Result<Body<CollectionInput>>,
) -> Result<HttpResponse> {
    caller.require(Scope::DecksWrite)?;
    let Body(CollectionInput { sets, cards }) = body?;
    let changes = CollectionEdit { sets: Some(sets), ..CollectionEdit::to_counts(cards, Mode::Replace) };
    Collection::change(&app, &caller, system.into_inner(), changes).await
}

/// A JSON Merge Patch. `sets` is replaced whole, and `cards` is merged by id; null forgets a card's count.
#[derive(Default, Deserialize, Validate, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(examples(json!({"cards": {"naval.gun-brig": 1, "naval.harbor-sloop": null}})))]
struct CollectionPatch {
    #[serde(deserialize_with = "null_as_default")]
    sets: Option<Vec<String>>,
    #[schema(value_type = BTreeMap<String, Option<u32>>)]
    cards: BTreeMap<CardId, Option<u32>>,
}

impl Input for CollectionPatch {
    const ECHOED: &[&str] = &["system"];
}

/// Change some of your collection in a system
#[utoipa::path(tag = "collections", security(("bearer" = ["decks:write"])),
    request_body(content((CollectionPatch = "application/merge-patch+json"))),
    params(("system" = String, Path, example = "naval")),
    responses(
        (status = 200, description = "The collection.", body = Collection),
        (status = 204, description = "Saved. The token lacks `decks:read`."),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`invalid_field`, `unknown_card` or `unknown_set`"),
    ),
)]
#[patch("/me/collections/{system}")]
async fn patch_collection(
    app: Data<AppState>,
    caller: Caller,
    system: Path<String>,
    _: NoParams,
    body: Result<Body<CollectionPatch>>,
) -> Result<HttpResponse> {
    caller.require(Scope::DecksWrite)?;
    let Body(CollectionPatch { sets, cards }) = body?;
    Collection::change(&app, &caller, system.into_inner(), CollectionEdit { sets, cards, mode: Mode::Update })
        .await
}

/// Delete your collection in a system
#[utoipa::path(tag = "collections", security(("bearer" = ["decks:write"])),
    params(("system" = String, Path, example = "naval")),
    responses((status = 204, description = "Deleted.")),
)]
#[delete("/me/collections/{system}")]
async fn delete_collection(
    app: Data<AppState>,
    caller: Caller,
    system: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    collections::delete(&app, &caller, system.into_inner()).await?;
    Ok(HttpResponse::NoContent().finish())
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ImportParams {
    /// `update` by default.
    #[serde(default)]
    #[param(inline)]
    mode: ImportMode,
    /// The file's encoding by its WHATWG label, such as `windows-1252`. Left out, it is UTF-8.
    #[serde(default)]
    #[param(value_type = Option<String>, nullable = false)]
    charset: Charset,
}

/// What becomes of the counts that a collection has. `update` sets those that are listed, `add` adds to them, and
/// `replace` also forgets the rest.
#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ImportMode {
    #[default]
    Update,
    Add,
    Replace,
}

same_variants!(ImportMode, Mode: Update, Add, Replace);

#[derive(Serialize, ToSchema)]
struct CollectionImport {
    /// How many different cards were recorded.
    cards: usize,
    /// How many copies the list gave of those.
    copies: u64,
    /// Every line that was not understood.
    problems: Vec<ImportProblem>,
}

/// Import a list of cards into your collection
///
/// It takes any file that `POST /decks/import` does, and records the lines that it understands. Owned sets stay,
/// and a file in which no card is found changes nothing.
#[utoipa::path(tag = "collections", security(("bearer" = ["decks:write"])),
    params(("system" = String, Path, example = "naval"), ImportParams),
    request_body(description = "The file, of at most 2 MiB. Any `Content-Type` will do.", content(
        (inline(Binary) = "application/octet-stream", example = "3 Harbor Sloop"),
    )),
    responses(
        (status = 200, description = "What was recorded, and what was not.", body = CollectionImport),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`unreadable_file`, `invalid_encoding` or `invalid_field`"),
    ),
)]
#[post("/me/collections/{system}/import")]
async fn import_collection(
    app: Data<AppState>,
    request: HttpRequest,
    caller: Caller,
    system: Path<String>,
    Params(ImportParams { mode, charset }): Params<ImportParams>,
    payload: Payload,
) -> Result<Json<CollectionImport>> {
    caller.require(Scope::DecksWrite)?;
    let file = read_bytes(&request, payload, MAX_IMPORT_BYTES).await?;
    let ImportedCounts { counts, problems } =
        collections::read_list(&app, &caller, &system, file, charset).await?;
    let report = CollectionImport {
        cards: counts.len(),
        copies: counts.values().copied().map(u64::from).sum(),
        problems,
    };
    if !counts.is_empty() {
        collections::change(&app, &caller, &system, CollectionEdit::to_counts(counts, mode.into())).await?;
    }
    Ok(Json(report))
}

/// A list to compare with a collection. A whole deck may be sent; its other fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"cards": [{"card": "naval.harbor-sloop", "count": 4}]})))]
struct WantedList {
    cards: DeckList,
}

impl Input for WantedList {
    const ECHOED: &[&str] = DECK_FIELDS;
}

#[derive(Serialize, ToSchema)]
struct MissingCards {
    /// The copies that the caller lacks, in the list's order.
    cards: DeckList,
    /// Whether the caller has recorded anything in this system. If not, every card is missing.
    has_collection: bool,
}

/// Find what your collection lacks for a list
#[utoipa::path(tag = "collections", security(("bearer" = ["decks:read"])), request_body = WantedList,
    params(("system" = String, Path, example = "naval")),
    responses((status = 200, description = "The missing copies.", body = MissingCards)),
)]
#[post("/me/collections/{system}/missing")]
async fn list_missing_cards(
    app: Data<AppState>,
    caller: Caller,
    system: Path<String>,
    _: NoParams,
    body: Result<Body<WantedList>>,
) -> Result<Json<MissingCards>> {
    let collection = collections::read(&app, &caller, &system).await?;
    let viewer = caller.catalogue_viewer();
    let system = app.catalogues.system(&system, viewer).await?;
    let cards = collections::missing(&collection, system.catalogue(), viewer, &body?.0.cards);
    Ok(Json(MissingCards { cards, has_collection: collection != Default::default() }))
}
