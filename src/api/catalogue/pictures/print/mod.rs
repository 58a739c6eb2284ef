//! Print and play: a system, a set or a deck as a PDF.

mod job;

use std::sync::Arc;

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get, post};
use quarterdeck_cards::catalogue::{AttributeKind, CardIndex, Viewer, author_of};
use quarterdeck_cards::deck::DeckList;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use self::job::{Copies, PrintJob};
use super::Choice;
use crate::api::decks::DECK_FIELDS;
use crate::api::http::{Binary, Body, Input, Params, Routes, requester, rules};
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::DeckId;
use crate::pictures::PrintStyle;
use crate::pictures::pdf::Paper;
use crate::service::catalogue::LoadedSystem;
use crate::service::{AppState, decks};

const MAX_COPIES: usize = 99;

pub(super) fn routes(config: &mut Routes) {
    config.service(print_system).service(print_set);
}

pub fn deck_routes(config: &mut Routes) {
    config.service(print_list).service(print_deck);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct PrintParams {
    /// `a4` by default.
    #[serde(default)]
    #[param(inline)]
    paper: Paper,
    /// `colour` by default.
    #[serde(default)]
    #[param(inline)]
    style: PrintStyle,
    /// Prints only the cards whose face, printings or art have changed since this version. Each page's margin
    /// gives the version that it was printed at: the system's, or for a fan set that of its author's work.
    #[param(nullable = false)]
    since: Option<u32>,
    /// How many times each card is printed; 1 by default.
    #[param(nullable = false, minimum = 1, maximum = 99)]
    copies: Option<usize>,
    /// An integer attribute, such as `qty`, by which each card's copies are multiplied. A card with no number there
    /// counts as 1, and one with 0 is left out.
    #[param(nullable = false)]
    copies_from: Option<String>,
}

impl PrintParams {
    fn job(self, system: Arc<LoadedSystem>, title: String, mut cards: Vec<Copies>) -> Result<PrintJob> {
        let Self { paper, style, since, copies, copies_from } = self;
        let times = copies.unwrap_or(1);
        if !(1..=MAX_COPIES).contains(&times) {
            return Err(Error::parameter("copies", format!("Give from 1 to {MAX_COPIES}.")));
        }
        cards.iter_mut().for_each(|copies| copies.count *= times);
        if let Some(attribute) = copies_from {
            multiply_by(&attribute, &system, &mut cards)?;
        }
        Ok(PrintJob { system, title, cards, fan: None, since, paper, style })
    }
}

fn multiply_by(attribute: &str, system: &LoadedSystem, cards: &mut [Copies]) -> Result<()> {
    let catalogue = system.catalogue();
    let is_integer = catalogue.system().attributes.get(attribute) == Some(&AttributeKind::Integer);
    if !is_integer || catalogue.system().is_private(attribute) {
        return Err(Error::parameter("copies_from", "Name an integer attribute that is not private."));
    }
    for Copies { card, set, count } in cards {
        let times = catalogue.card(*card).face_in(set.as_deref()).integer(attribute).unwrap_or(1);
        *count = count.saturating_mul(usize::try_from(times).unwrap_or(0));
    }
    Ok(())
}

fn copies(system: &LoadedSystem, card: CardIndex, viewer: Viewer, set: Option<&str>, count: usize) -> Copies {
    let printing = Choice::preferring(system, system.catalogue().card(card), viewer, set).printing;
    Copies { card, set: printing.map(|printing| printing.set.clone()), count }
}

/// One copy of each card, by set and then by number. Cards with neither stay in order of name.
fn one_of_each(
    system: &LoadedSystem,
    cards: impl Iterator<Item = CardIndex>,
    viewer: Viewer,
    set: Option<&str>,
) -> Vec<Copies> {
    let mut all: Vec<_> = cards.map(|card| copies(system, card, viewer, set, 1)).collect();
    all.sort_by_cached_key(|Copies { card, set, .. }| {
        let number =
            set.as_ref().and_then(|set| system.catalogue().card(*card).printing(set)?.number.clone());
        let digits = number.iter().flat_map(|number| number.split(|letter: char| !letter.is_ascii_digit()));
        let first_digits = digits.filter_map(|digits| digits.parse::<u64>().ok()).next();
        (set.clone(), first_digits.unwrap_or(u64::MAX), number)
    });
    all
}

/// Print a system's cards
///
/// Each of the system owner's cards in print, once. With `since`, it is the cards to replace after errata.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "air-land-sea"), PrintParams),
    responses(
        (status = 200, description = "Nine cards of 63 x 88 mm to a page, with cut marks.", body = inline(Binary), content_type = "application/pdf"),
        (status = 422, description = "`nothing_to_print`, `too_many_cards` or `unknown_version`"),
    ),
)]
#[get("/systems/{id}/print.pdf")]
async fn print_system(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(params): Params<PrintParams>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(&id, viewer).await?;
    let cards = one_of_each(&system, system.catalogue().official().iter(), viewer, None);
    let title = system.catalogue().system().name.clone();
    params.job(system, title, cards)?.send(app, requester(&request, &visitor)).await
}

/// Print a set
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "air-land-sea"), ("set" = String, Path, example = "core"), PrintParams),
    responses(
        (status = 200, description = "Nine cards of 63 x 88 mm to a page, with cut marks.", body = inline(Binary), content_type = "application/pdf"),
        (status = 422, description = "`nothing_to_print`, `too_many_cards` or `unknown_version`"),
    ),
)]
#[get("/systems/{id}/sets/{set}/print.pdf")]
async fn print_set(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    path: Path<(String, String)>,
    Params(params): Params<PrintParams>,
) -> Result<HttpResponse> {
    let (system, id) = path.into_inner();
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(&system, viewer).await?;
    let catalogue = system.catalogue();
    let set = catalogue.visible_set(&id, viewer).ok_or_else(|| Error::not_found("set"))?;
    let title = format!("{} - {}", catalogue.system().name, set.name);
    let cards = one_of_each(&system, catalogue.in_set(&id).into_iter(), viewer, Some(&id));
    let job = PrintJob { fan: author_of(&id).map(str::to_owned), ..params.job(system, title, cards)? };
    job.send(app, requester(&request, &visitor)).await
}

/// A list to print. A whole deck may be sent; its other fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"format": "ensign", "cards": [{"card": "naval.harbor-sloop", "count": 3}]})))]
struct ListToPrint {
    format: String,
    cards: DeckList,
    #[validate(custom(function = rules::name))]
    #[schema(min_length = 1, max_length = 200)]
    name: Option<String>,
}

impl Input for ListToPrint {
    const ECHOED: &[&str] = DECK_FIELDS;
}

fn copies_in(system: &LoadedSystem, list: &DeckList, viewer: Viewer) -> Result<Vec<Copies>> {
    let entries = list.entries().iter().map(|entry| {
        let card = system.catalogue().find(entry.card.as_str(), viewer).ok_or_else(|| {
            Error::field(
                "unknown_card",
                "/cards",
                format!("There is no card {} that you can see.", entry.card),
            )
        })?;
        Ok(copies(system, card, viewer, entry.printing.as_deref(), entry.count.get() as usize))
    });
    entries.collect()
}

/// Print a list that is not saved
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), params(PrintParams), request_body = ListToPrint,
    responses(
        (status = 200, description = "Nine cards of 63 x 88 mm to a page, with cut marks.", body = inline(Binary), content_type = "application/pdf"),
        (status = 422, description = "`invalid_field`, `unknown_format`, `unknown_card`, `nothing_to_print`, `too_many_cards` or `unknown_version`"),
    ),
)]
#[post("/decks/print.pdf")]
async fn print_list(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    Params(params): Params<PrintParams>,
    Body(list): Body<ListToPrint>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.for_format(&list.format).await?;
    system.judge(&list.format, viewer)?;
    let cards = copies_in(&system, &list.cards, viewer)?;
    let title = list.name.unwrap_or_else(|| "Deck".to_owned());
    params.job(system, title, cards)?.send(app, requester(&request, &visitor)).await
}

/// Print a deck
///
/// Each entry is printed in the printing that it chose. Private cards need the scope `catalogue:read` too.
/// If the system has been hidden from the deck's owner, the cards are as they last were for them, without art.
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), PrintParams),
    responses(
        (status = 200, description = "Nine cards of 63 x 88 mm to a page, with cut marks.", body = inline(Binary), content_type = "application/pdf"),
        (status = 422, description = "`unknown_card`, `nothing_to_print`, `too_many_cards` or `unknown_version`"),
    ),
)]
#[get("/decks/{id}/print.pdf")]
async fn print_deck(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(params): Params<PrintParams>,
) -> Result<HttpResponse> {
    let opened = decks::open(&app, &visitor, id.into_inner(), Scope::DecksRead).await?;
    opened.format_for(&visitor)?;
    let content = opened.deck.content;
    let cards = copies_in(&opened.system, &content.cards, visitor.catalogue_viewer())?;
    params.job(opened.system, content.name, cards)?.send(app, requester(&request, &visitor)).await
}
