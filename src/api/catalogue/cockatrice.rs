//! A system as a card database for Cockatrice.

use std::collections::BTreeSet;

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{CardIndex, Catalogue, Viewer, Visibility, author_of};
use quarterdeck_files::cockatrice_database;

use super::pictures::ExportEnvironment;
use crate::api::http::{Binary, NoParams, PublicUrl, Routes, Tag, download, requester};
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::AppState;

pub fn routes(config: &mut Routes) {
    config.service(download_cockatrice_database);
}

/// Download a system as a Cockatrice card database
///
/// It holds the system owner's cards in print, and the fan sets that are public or yours. It makes decks
/// exported as `cockatrice` usable there. A deck's export as `cockatrice_cards` holds just that deck's cards.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval")),
    responses(
        (status = 200, description = "Version 4 of the format.", body = inline(Binary), content_type = "application/xml"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/systems/{id}/cockatrice.xml")]
async fn download_cockatrice_database(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    url: PublicUrl,
    _: NoParams,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(&id, viewer).await?;
    let catalogue = system.catalogue().clone();
    let cards = cards_in_listed_sets(&catalogue, viewer);
    let environment = ExportEnvironment::new(&app, &visitor, url, &catalogue, &cards).await?;
    let user = viewer.name().map(str::to_owned);
    let write = move || Ok(cockatrice_database(&catalogue, &cards, user.as_deref().into(), &environment));
    let file = app.packing.run(&requester(&request, &visitor), write).await?;
    let tag = Tag::of_body(&file.bytes, viewer);
    Ok(tag.not_modified(&request).unwrap_or_else(|| download(tag.ok(), &id, file)))
}

/// The system owner's cards in print, and those of the fan sets that are public or the viewer's own.
fn cards_in_listed_sets(catalogue: &Catalogue, viewer: Viewer<'_>) -> Vec<CardIndex> {
    let fan_sets = catalogue.sets().filter(|set| {
        author_of(&set.id)
            .is_some_and(|author| set.visibility == Visibility::Public || viewer.is(Some(author)))
    });
    let fan_cards = fan_sets.flat_map(|set| catalogue.in_set(&set.id));
    let cards: BTreeSet<_> = catalogue.official().iter().chain(fan_cards).collect();
    cards.into_iter().filter(|card| catalogue.is_visible(*card, viewer)).collect()
}
