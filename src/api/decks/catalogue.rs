//! What it takes to show one deck, even once its system is hidden.

use std::borrow::Cow;
use std::collections::BTreeSet;

use actix_web::web::{Data, Path};
use actix_web::{HttpResponse, get};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use crate::api::catalogue::card_json::{Card, CardWriter};
use crate::api::catalogue::formats::Format;
use crate::api::catalogue::systems::System;
use crate::api::http::{Params, Routes};
use crate::auth::{Scope, Visitor};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::decks::{self, Opened};

pub fn routes(config: &mut Routes) {
    config.service(get_deck_catalogue);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct CatalogueParams {
    /// The deck's revision; the newest if left out.
    #[param(nullable = false)]
    revision: Option<i32>,
}

/// The part of the catalogue that one deck uses.
#[derive(Serialize, ToSchema)]
struct DeckCatalogue<'a> {
    system: System,
    format: Format,
    /// Each of the deck's cards once.
    #[schema(value_type = Vec<Card>)]
    cards: Vec<Cow<'a, RawValue>>,
}

/// Read a deck's system, format and cards
///
/// If they have been hidden from the deck's owner, these are as they last were for them. Unless they are
/// shared, the token needs `catalogue:read` too.
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), CatalogueParams),
    responses((status = 200, description = "All three.", body = DeckCatalogue)),
)]
#[get("/decks/{id}/catalogue")]
async fn get_deck_catalogue(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(CatalogueParams { revision }): Params<CatalogueParams>,
) -> Result<HttpResponse> {
    let opened = decks::open_revision(&app, &visitor, id.into_inner(), revision, Scope::DecksRead).await?;
    let format = opened.format_for(&visitor)?;
    let Opened { deck, system, .. } = &opened;
    let viewer = visitor.catalogue_viewer();
    let entries = deck.content.cards.entries().iter();
    let cards: BTreeSet<_> =
        entries.filter_map(|entry| system.catalogue().find(entry.card.as_str(), viewer)).collect();
    Ok(HttpResponse::Ok().json(DeckCatalogue {
        system: System::of(system),
        format: Format::new(system, format),
        cards: CardWriter::unshared(system, viewer).each(cards)?,
    }))
}
