//! Deck lists as files, in and out.

use actix_web::http::header::ContentType;
use actix_web::web::{Data, Path, Payload};
use actix_web::{HttpRequest, HttpResponse, get, post};
use quarterdeck_cards::deck::{DeckList, Meta};
use quarterdeck_files::{Charset, ExportError, ExportKind, Exported, ImportedDeck, MAX_IMPORT_BYTES};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use super::deck_json::FIELDS;
use super::stored::check_tags;
use crate::api::catalogue::pictures::ExportEnvironment;
use crate::api::http::{
    Binary, Body, Input, Params, PublicUrl, Routes, download, read_bytes, requester, rules,
};
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::decks::{self, Unsaved};

pub fn routes(config: &mut Routes) {
    config.service(import_deck).service(export_list).service(export_deck);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ImportParams {
    /// The format whose cards the names are looked up in, and that gives the verdict. A JSON export is read
    /// in its own format instead, if you can see that.
    #[param(example = "ensign")]
    format: String,
    /// The file's encoding by its WHATWG label, such as `windows-1252`. Left out, it is UTF-8. A byte-order
    /// mark overrides it.
    #[serde(default)]
    #[param(value_type = Option<String>, nullable = false)]
    charset: Charset,
}

/// Read a deck list from a file
///
/// Plain text, CSV, JSON, a deck code, or a deck from Arena, MTGO, Forge, OCTGN or Cockatrice, told apart by
/// content. Nothing is stored.
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), params(ImportParams),
    request_body(description = "The file, of at most 2 MiB. Any `Content-Type` will do.", content(
        (inline(Binary) = "application/octet-stream", example = "3 Harbor Sloop"),
    )),
    responses(
        (status = 200, description = "What was understood, and what was not.", body = ImportedDeck),
        (status = 422, description = "`unreadable_file`, `invalid_encoding` or `unknown_format`"),
    ),
)]
#[post("/decks/import")]
async fn import_deck(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    Params(ImportParams { format, charset }): Params<ImportParams>,
    payload: Payload,
) -> Result<HttpResponse> {
    let file = read_bytes(&request, payload, MAX_IMPORT_BYTES).await?;
    let requester = requester(&request, &visitor);
    let to_json = |deck| serde_json::to_vec(&deck).map_err(Error::internal);
    let json = decks::import(&app, &requester, &visitor, format, file, charset, to_json).await?;
    Ok(HttpResponse::Ok().content_type(ContentType::json()).body(json))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ExportParams {
    /// The kind of file; `text` by default.
    #[serde(rename = "as", default)]
    #[param(inline)]
    kind: ExportKind,
}

/// A list to export. A whole deck may be sent; its other fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "First try", "format": "ensign", "cards": [{"card": "naval.harbor-sloop", "count": 3}]})))]
struct ListToExport {
    format: String,
    cards: DeckList,
    #[validate(custom(function = rules::name))]
    #[schema(min_length = 1, max_length = 200)]
    name: Option<String>,
    #[validate(custom(function = rules::description))]
    #[schema(max_length = 10000)]
    description: Option<String>,
    /// Only `json` holds them, and `meta`.
    #[validate(custom(function = check_tags))]
    #[schema(max_items = 20)]
    tags: Option<Vec<String>>,
    #[schema(inline)]
    meta: Option<Meta>,
}

impl Input for ListToExport {
    const ECHOED: &[&str] = FIELDS;
}

/// All that an export needs, owned, so that it can move to a worker thread.
struct ExportJob {
    kind: ExportKind,
    rules: Unsaved,
    name: String,
    description: String,
    tags: Vec<String>,
    meta: Meta,
    cards: DeckList,
}

impl ExportJob {
    async fn run(
        self,
        app: &AppState,
        request: &HttpRequest,
        visitor: &Visitor,
        url: PublicUrl,
    ) -> Result<HttpResponse> {
        let judge = self.rules.judge()?;
        let pictured = self.cards.entries().iter().filter(|_| self.kind.has_pictures());
        let pictured: Vec<_> =
            pictured.filter_map(|entry| judge.catalogue().find(entry.card.as_str(), judge.viewer)).collect();
        let environment = ExportEnvironment::new(app, visitor, url, judge.catalogue(), &pictured).await?;
        let file_name = if self.name.is_empty() { "deck".to_owned() } else { self.name.clone() };
        let write = move || {
            let deck = Exported {
                name: &self.name,
                description: &self.description,
                tags: &self.tags,
                meta: &self.meta,
                list: &self.cards,
            };
            quarterdeck_files::export(&deck, self.kind, &self.rules.judge()?, &environment)
                .map_err(export_refusal)
        };
        let file = app.advising.run(&requester(request, visitor), write).await?;
        Ok(download(HttpResponse::Ok(), &file_name, file))
    }
}

fn export_refusal(error: ExportError) -> Error {
    let code = match error {
        ExportError::UnknownCard(_) => "unknown_card",
        ExportError::TooLarge => "deck_too_large",
    };
    Error::field(code, "/cards", error.to_string())
}

/// Export a list that is not saved
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), params(ExportParams), request_body = ListToExport,
    responses(
        (status = 200, description = "The file.", content(
            (inline(Binary) = "application/octet-stream"), ("application/*"), ("text/*"),
        )),
        (status = 422, description = "`invalid_field` or `unknown_format`; for `tts`, `unknown_card` or `deck_too_large`"),
    ),
)]
#[post("/decks/export")]
async fn export_list(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    url: PublicUrl,
    Params(ExportParams { kind }): Params<ExportParams>,
    Body(body): Body<ListToExport>,
) -> Result<HttpResponse> {
    let job = ExportJob {
        kind,
        rules: Unsaved::open(&app, &visitor, body.format, None).await?,
        name: body.name.unwrap_or_else(|| kind.default_name().to_owned()),
        description: body.description.unwrap_or_default(),
        tags: body.tags.unwrap_or_default(),
        meta: body.meta.unwrap_or_default(),
        cards: body.cards,
    };
    job.run(&app, &request, &visitor, url).await
}

/// Export a deck
///
/// Every kind but `tts` and `cockatrice_cards` imports as the same deck. Those two link to pictures, and for
/// private cards they need the scope `catalogue:read` too.
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), ExportParams),
    responses(
        (status = 200, description = "The file.", content(
            (inline(Binary) = "application/octet-stream"), ("application/*"), ("text/*"),
        )),
        (status = 422, description = "`deck_too_large`, for `tts`"),
    ),
)]
#[get("/decks/{id}/export")]
async fn export_deck(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<DeckId>,
    url: PublicUrl,
    Params(ExportParams { kind }): Params<ExportParams>,
) -> Result<HttpResponse> {
    let opened = decks::open(&app, &visitor, id.into_inner(), Scope::DecksRead).await?;
    let rules = Unsaved::of_deck(&opened);
    let content = opened.deck.content;
    let job = ExportJob {
        kind,
        rules,
        name: content.name,
        description: content.description,
        tags: content.tags,
        meta: content.meta,
        cards: content.cards,
    };
    job.run(&app, &request, &visitor, url).await
}
