//! The OpenAPI document: generated from the handlers, served, and browsable offline.

mod conventions;
mod schemas;
mod swagger;

use std::sync::{Arc, LazyLock};

use actix_web::HttpRequest;
use actix_web::dev::ResourceDef;
use actix_web::web::{self, ServiceConfig};
use anyhow::Context;
use quarterdeck_cards::query::{FIELDS, Field};
use serde_json::Value;
use utoipa::OpenApi;

use super::games::UserEvent;
use super::http::{Problem, Routes, StaticFile};
use crate::error::{Error, Result};

#[derive(OpenApi)]
#[openapi(
    info(title = "Quarterdeck", description = include_str!("introduction.md")),
    servers((url = "/", description = "The server that this document came from")),
    components(schemas(Problem, UserEvent)),
    tags(
        (name = "accounts", description = "Registering, signing in, and tokens for other programs."),
        (name = "catalogue", description = "Systems, sets, cards and formats. Reading needs no account."),
        (name = "workshop", description = "Judge, repair, measure, import and export a list without saving it or signing in."),
        (name = "decks", description = "Saved decks, their history and their forks."),
        (name = "community", description = "Write-ups, likes, comments and reports, and how often cards are played."),
        (name = "collections", description = "The sets and cards that you own. Nobody else can read them. A private system needs `catalogue:read` too."),
        (name = "games", description = "Tables, moves and live updates."),
        (name = "simulations", description = "Many bot games between decks, for a win rate, each card's impact or a better deck."),
        (name = "publishing", description = "Your own systems, sets and formats."),
        (name = "operations", description = "Probes and metrics."),
    ),
)]
struct BaseDocument;

fn generate() -> anyhow::Result<Value> {
    let mut generated = BaseDocument::openapi();
    super::routes(&mut Routes::Document { document: &mut generated, prefix: "" });
    let mut document = serde_json::to_value(generated)?;
    let components =
        document["components"]["schemas"].as_object_mut().context("the document has no schemas")?;
    super::games::add_schemas(components);
    schemas::open_sets(components);
    schemas::simplify(&mut document);
    conventions::apply(&mut document);
    state_query_grammar(&mut document["paths"]["/api/v1/cards"]["get"]["description"]);
    Ok(document)
}

/// The fields come from the parser's own list, so none can be missing.
fn state_query_grammar(description: &mut Value) {
    let row = |field: &Field| format!("| `{}` | {} |\n", field.name, field.description);
    let fields: String = FIELDS.iter().map(row).collect();
    let summary = description.as_str().unwrap_or_default();
    *description = format!("{summary}\n\n{}{fields}", include_str!("query_grammar.md")).into();
}

/// The document, as it is served and committed.
pub fn document() -> anyhow::Result<String> {
    Ok(format!("{:#}\n", generate()?))
}

/// What the server keeps of the document.
pub struct ServedDocument {
    json: Arc<StaticFile>,
    /// Each path with its methods, those without parameters first.
    paths: Vec<(ResourceDef, String)>,
}

impl ServedDocument {
    /// Made when it is first needed, so that it costs nothing at start-up.
    pub fn get() -> Result<&'static Self> {
        static DOCUMENT: LazyLock<anyhow::Result<ServedDocument>> = LazyLock::new(ServedDocument::new);
        DOCUMENT.as_ref().map_err(Error::internal)
    }

    fn new() -> anyhow::Result<Self> {
        let document = generate()?;
        let mut paths = Vec::from_iter(document["paths"].as_object().into_iter().flatten());
        paths.sort_by_key(|(path, _)| path.matches('{').count());
        let paths = paths.into_iter().map(|(path, operations)| {
            let operations = operations.as_object().into_iter().flatten();
            let methods: Vec<_> = operations.map(|(method, _)| method.to_uppercase()).collect();
            let allow_header = methods.join(", ").replace("GET", "GET, HEAD");
            (ResourceDef::new(path.as_str()), allow_header)
        });
        Ok(Self { paths: paths.collect(), json: StaticFile::new("openapi.json", format!("{document:#}\n")) })
    }

    /// The methods that a request's path has, as an `Allow` header lists them.
    pub fn methods_of(&self, path: &str) -> Option<&str> {
        self.paths.iter().find(|(pattern, _)| pattern.is_match(path)).map(|(_, methods)| methods.as_str())
    }
}

pub fn routes(config: &mut ServiceConfig) {
    let serve = async |request: HttpRequest| ServedDocument::get()?.json.respond(&request).await;
    config.route("/openapi.json", web::get().to(serve)).configure(swagger::routes);
}
