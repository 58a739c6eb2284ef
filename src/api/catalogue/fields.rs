//! What a system's cards can be searched by.

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{AttributeKind, Value as AttributeValue, Viewer};
use quarterdeck_cards::query::FIELDS;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::api::http::{NoParams, json_tagged_by_body, page_of};
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::AppState;
use crate::service::catalogue::{Listing, LoadedSystem};

const MOST_COUNTED: usize = 100;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_fields);
}

/// Something that a query can ask of a card.
#[derive(Serialize, ToSchema)]
pub struct SearchField {
    name: String,
    kind: AttributeKind,
    description: &'static str,
    /// Whether it is one of the system's own attributes, and not a field of every card.
    attribute: bool,
    sortable: bool,
    operators: &'static [&'static str],
    /// Every value, for a field whose values the system fixes; otherwise null.
    #[schema(required)]
    values: Option<Vec<String>>,
    /// For an attribute: up to 100 of its values among the system owner's cards in print, the commonest first.
    counts: Vec<ValueCount>,
}

/// How many cards have a value. For a list, the value is one item.
#[derive(Serialize, ToSchema)]
struct ValueCount {
    value: AttributeValue,
    count: usize,
}

page_of!(SearchFieldPage, SearchField);

fn search_fields(system: &LoadedSystem, viewer: Viewer<'_>) -> Vec<SearchField> {
    let definition = system.catalogue().system();
    let listing = Listing { viewer, archived: false };
    let field = |name: &str, kind, description, attribute, sortable| SearchField {
        name: name.to_owned(),
        kind,
        description,
        attribute,
        sortable,
        operators: match kind {
            AttributeKind::Integer => &[":", "=", "!=", "<", "<=", ">", ">="],
            _ => &[":", "=", "!="],
        },
        values: match name {
            "type" => Some(definition.types.keys().cloned().collect()),
            "zone" => Some(definition.zones.clone()),
            "set" => Some(listing.sets(system).map(|set| set.id.to_string()).collect()),
            "legal" => Some(listing.formats(system).map(|format| format.id.to_string()).collect()),
            _ => None,
        },
        counts: Vec::new(),
    };
    let common =
        FIELDS.iter().map(|known| field(known.name, known.kind, known.description, false, known.sortable));
    let attributes = definition.attributes.iter().map(|(name, kind)| {
        let description = match kind {
            AttributeKind::Integer => "A whole number, or one of the marks `X`, `*` and `-`.",
            AttributeKind::Text => "Text, matched whole.",
            AttributeKind::List => "A list; `:` finds an item.",
            AttributeKind::Boolean => "`true` or `false`.",
        };
        let counts = system.catalogue().common_values(name, MOST_COUNTED);
        let counts = counts.into_iter().map(|(value, count)| ValueCount { value, count }).collect();
        SearchField { counts, ..field(name, *kind, description, true, true) }
    });
    common.chain(attributes).collect()
}

/// List the fields that a system's cards can be searched by
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval")),
    responses(
        (status = 200, description = "All of them, in one page.", body = SearchFieldPage),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/systems/{id}/fields")]
async fn list_fields(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(&id, viewer).await?;
    let items = search_fields(&system, viewer);
    let page = SearchFieldPage { total: Some(items.len()), next_cursor: None, items };
    json_tagged_by_body(&request, &page, viewer)
}
