//! What a system's cards can be searched by.

use std::cmp::Reverse;

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{AttributeKind, Value as AttributeValue, Viewer};
use quarterdeck_cards::query::{FIELDS, Field, PARTS};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::http::{NoParams, Routes, json_tagged_by_body, page_of};
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::AppState;
use crate::service::catalogue::{Listing, LoadedSystem};

const MOST_COUNTED: usize = 100;

pub fn routes(config: &mut Routes) {
    config.service(list_fields);
}

/// Something that a query can ask of a card.
#[derive(Serialize, ToSchema)]
pub struct SearchField {
    name: String,
    /// What pages call it, if the designer has said.
    #[schema(required)]
    label: Option<String>,
    /// Other names for it in a query or a sort.
    aliases: Vec<String>,
    kind: AttributeKind,
    description: &'static str,
    /// Whether it is one of the system's own attributes, and not a field of every card.
    attribute: bool,
    sortable: bool,
    operators: &'static [&'static str],
    /// Every value, for a field whose values the system fixes; otherwise null.
    #[schema(required)]
    values: Option<Vec<String>>,
    /// For an attribute, `type` and `set`: up to 100 of its values with how many cards in print have each, the
    /// commonest first. Fan cards count only toward their sets.
    counts: Vec<ValueCount>,
}

/// How many cards have a value. For a list, the value is one item.
#[derive(Serialize, ToSchema)]
struct ValueCount {
    value: AttributeValue,
    count: usize,
}

page_of!(SearchFieldPage, SearchField);

const EXACT: &[&str] = &[":", "=", "!="];
const ORDERED: &[&str] = &[":", "=", "!=", "<", "<=", ">", ">="];
const TEXTUAL: &[&str] = &[":", "=", "!=", "~="];

/// A private attribute is among them only where its values are.
fn attribute_names(system: &LoadedSystem) -> impl Iterator<Item = &String> {
    let catalogue = system.catalogue();
    let definition = catalogue.system();
    definition
        .attributes
        .keys()
        .filter(|name| catalogue.shows_private_values() || !definition.is_private(name))
}

/// `None` if the system has taken its name for an attribute.
fn common_field(system: &LoadedSystem, viewer: Viewer<'_>, field: &Field) -> Option<SearchField> {
    let catalogue = system.catalogue();
    let definition = catalogue.system();
    let names = field.names_in(definition);
    let aliases = names.strip_prefix(&[field.name])?;
    let listing = Listing { viewer, archived: false };
    let values: Option<Vec<_>> = match field.name {
        "type" => Some(definition.types.keys().cloned().collect()),
        "zone" => Some(definition.zones.clone()),
        "set" => Some(listing.sets(system).map(|set| set.id.to_string()).collect()),
        "legal" => Some(listing.formats(system).map(|format| format.id.to_string()).collect()),
        "has" => Some(attribute_names(system).cloned().chain(PARTS.map(str::to_owned)).collect()),
        "is" => Some(vec!["spoiler".to_owned()]),
        _ => None,
    };
    let counted = |value: &String| {
        let count = match field.name {
            "type" => catalogue.count_of_type(value),
            "set" => catalogue.in_set(value).len(),
            _ => 0,
        };
        (count > 0).then(|| ValueCount { value: AttributeValue::Text(value.clone()), count })
    };
    let mut counts: Vec<_> = values.iter().flatten().filter_map(counted).collect();
    counts.sort_by_key(|counted| Reverse(counted.count));
    counts.truncate(MOST_COUNTED);
    Some(SearchField {
        name: field.name.to_owned(),
        label: None,
        aliases: aliases.iter().map(|alias| (*alias).to_owned()).collect(),
        kind: field.kind,
        description: field.description,
        attribute: false,
        sortable: field.is_sortable(),
        operators: if field.has_order() { ORDERED } else { EXACT },
        values,
        counts,
    })
}

fn attribute_field(system: &LoadedSystem, name: &str) -> SearchField {
    let definition = system.catalogue().system();
    let kind = definition.attributes[name];
    let (description, operators) = match kind {
        AttributeKind::Integer => ("A whole number, or one of the marks `X`, `*` and `-`.", ORDERED),
        AttributeKind::Text => ("Text; `:` finds the whole of it, and `~=` a part.", TEXTUAL),
        AttributeKind::List => ("A list; `:` finds an item, and `~=` a part of one.", TEXTUAL),
        AttributeKind::Boolean => ("`true` or `false`.", EXACT),
    };
    let counts = system.catalogue().common_values(name, MOST_COUNTED);
    SearchField {
        name: name.to_owned(),
        label: definition.field(name).label.clone(),
        aliases: definition.field(name).aliases.clone(),
        kind,
        description,
        attribute: true,
        sortable: true,
        operators,
        values: None,
        counts: counts.into_iter().map(|(value, count)| ValueCount { value, count }).collect(),
    }
}

fn search_fields(system: &LoadedSystem, viewer: Viewer<'_>) -> Vec<SearchField> {
    let common = FIELDS.iter().filter_map(|field| common_field(system, viewer, field));
    common.chain(attribute_names(system).map(|name| attribute_field(system, name))).collect()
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
    let system = app.catalogues.system(&id, viewer).await?.with_private_values_for(viewer);
    let items = search_fields(&system, viewer);
    let page = SearchFieldPage { total: Some(items.len()), next_cursor: None, items };
    json_tagged_by_body(&request, &page, viewer)
}
