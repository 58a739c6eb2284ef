//! Verdicts, repairs and stats. None of them stores anything.

use actix_web::HttpRequest;
use actix_web::web::{Data, Json, Path};
use actix_web::{get, post};
use quarterdeck_cards::advice::{self, Repair, Stats, StatsRequest};
use quarterdeck_cards::catalogue::{CardId, Visibility};
use quarterdeck_cards::deck::{Anchors, DeckList, FormatSpec, Rule, Verdict};
use quarterdeck_cards::json::FieldError;
use serde::Deserialize;
use utoipa::ToSchema;
use validator::Validate;

use super::deck_json::FIELDS;
use crate::api::http::{Body, Input, NoParams, Params, Routes, requester};
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::DeckId;
use crate::service::catalogue::{AsOf, Extent, Past};
use crate::service::decks::{self, Unsaved};
use crate::service::{AppState, discovery};

pub fn routes(config: &mut Routes) {
    config.service(validate_deck).service(repair_deck).service(get_list_stats).service(get_deck_stats);
}

/// A list that need not be saved, with `format` or `definition`. A whole deck may be sent; its other fields
/// are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"format": "ensign", "cards": [{"card": "naval.harbor-sloop", "count": 4}]})))]
struct UnsavedList {
    /// A stored format.
    #[schema(nullable = false)]
    format: Option<String>,
    /// A format that is not saved. It wins over `format`. With it, `as_of` picks the dated rules, and the cards
    /// are today's.
    #[schema(nullable = false)]
    definition: Option<Box<UnsavedFormat>>,
    cards: DeckList,
    /// Go by the cards and rules of a date (its end, in UTC) or of a time in RFC 3339, and not by today's.
    #[schema(value_type = Option<String>)]
    as_of: Option<AsOf>,
    /// For a repair: the cards of which it removes no copy.
    #[validate(length(max = 1000, message = "`keep` lists at most 1000 cards."))]
    #[schema(max_items = 1000)]
    keep: Option<Vec<CardId>>,
}

impl Input for UnsavedList {
    const ECHOED: &[&str] = FIELDS;
}

/// A format to try without saving it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct UnsavedFormat {
    system: String,
    name: Option<String>,
    description: Option<String>,
    visibility: Option<Visibility>,
    extends: Option<String>,
    #[schema(max_items = 100)]
    sets: Option<Vec<String>>,
    released_only: Option<bool>,
    #[schema(value_type = Option<BTreeMap<String, String>>)]
    anchors: Option<Anchors>,
    #[schema(max_items = 2000)]
    rules: Option<Vec<Rule>>,
}

impl From<UnsavedFormat> for FormatSpec {
    fn from(format: UnsavedFormat) -> Self {
        Self {
            system: format.system.into(),
            // A designer tries the rules before naming them.
            name: format.name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "Unsaved".to_owned()),
            description: format.description.unwrap_or_default(),
            visibility: format.visibility.unwrap_or_default(),
            extends: format.extends.map(Into::into),
            sets: format.sets.into_iter().flatten().map(Into::into).collect(),
            released_only: format.released_only.unwrap_or_default(),
            anchors: format.anchors,
            rules: format.rules.unwrap_or_default(),
        }
    }
}

impl UnsavedList {
    async fn open(self, app: &AppState, visitor: &Visitor, extent: Extent) -> Result<(Unsaved, DeckList)> {
        let past = self.as_of.map(|as_of| Past { as_of, list: &self.cards, extent });
        let unsaved = match (self.definition, self.format) {
            (Some(definition), _) => Unsaved::define(app, visitor, (*definition).into(), self.as_of).await?,
            (None, Some(format)) => Unsaved::open(app, visitor, format, past).await?,
            (None, None) => {
                return Err(FieldError::new("/format", "Give a `format`, or a `definition`.").into());
            }
        };
        Ok((unsaved, self.cards))
    }
}

/// Runs quick work at once, and any other on a worker, so that it holds up no other request.
pub(super) async fn run_advice<T: Send + 'static>(
    app: &AppState,
    request: &HttpRequest,
    visitor: &Visitor,
    is_quick: bool,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if is_quick { work() } else { app.advising.run(&requester(request, visitor), work).await }
}

/// Judge a list
///
/// Gives every violation at once. An illegal list is still a 200.
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), request_body = UnsavedList, responses(
    (status = 200, description = "The verdict.", body = Verdict),
    (status = 422, description = "`invalid_field`, `unknown_format` or `unknown_system`"),
))]
#[post("/decks/validate")]
async fn validate_deck(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    _: NoParams,
    Body(body): Body<UnsavedList>,
) -> Result<Json<Verdict>> {
    let (unsaved, cards) = body.open(&app, &visitor, Extent::List).await?;
    let is_quick = unsaved.is_quick(&cards);
    run_advice(&app, &request, &visitor, is_quick, move || Ok(Json(unsaved.judge()?.verdict(&cards)))).await
}

/// Make a list legal with the fewest changes
///
/// It removes no copy of a card in `keep`. It keeps the list's anchor cards too, such as its leader, unless no
/// legal deck holds them. Where it has a choice, it prefers what similar public decks play.
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), request_body = UnsavedList, responses(
    (status = 200, description = "The changes, and the list that results.", body = Repair),
    (status = 422, description = "`invalid_field`, `unknown_format` or `unknown_system`"),
))]
#[post("/decks/repair")]
async fn repair_deck(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    _: NoParams,
    Body(mut body): Body<UnsavedList>,
) -> Result<Json<Repair>> {
    let keep = body.keep.take().unwrap_or_default();
    let (unsaved, cards) = body.open(&app, &visitor, Extent::Pool).await?;
    let requester = requester(&request, &visitor);
    let popular = discovery::popular_for(&app, &requester, &unsaved, &cards).await;
    let repair = move || Ok(Json(advice::repair_toward(&unsaved.judge()?, &cards, &keep, &popular)));
    app.advising.run(&requester, repair).await
}

/// Get the curve, counts and draw odds of a list
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), params(StatsRequest), request_body = UnsavedList,
    responses(
        (status = 200, description = "The stats.", body = Stats),
        (status = 422, description = "`invalid_field`, `unknown_format` or `unknown_system`"),
    ),
)]
#[post("/decks/stats")]
async fn get_list_stats(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    Params(asked): Params<StatsRequest>,
    Body(body): Body<UnsavedList>,
) -> Result<Json<Stats>> {
    let (unsaved, cards) = body.open(&app, &visitor, Extent::List).await?;
    let is_quick = unsaved.is_quick(&cards);
    let stats = move || advice::stats(&unsaved.judge()?, &cards, &asked).map(Json).map_err(Error::parameters);
    run_advice(&app, &request, &visitor, is_quick, stats).await
}

/// Get the curve, counts and draw odds of a deck
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), StatsRequest),
    responses((status = 200, description = "The stats.", body = Stats)),
)]
#[get("/decks/{id}/stats")]
async fn get_deck_stats(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(asked): Params<StatsRequest>,
) -> Result<Json<Stats>> {
    let opened = decks::open(&app, &visitor, id.into_inner(), Scope::DecksRead).await?;
    let is_quick = opened.judge()?.is_quick(&opened.deck.content.cards);
    let stats = move || {
        advice::stats(&opened.judge()?, &opened.deck.content.cards, &asked)
            .map(Json)
            .map_err(Error::parameters)
    };
    run_advice(&app, &request, &visitor, is_quick, stats).await
}
