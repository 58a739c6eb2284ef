//! Serves the web app from inside the binary.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use actix_web::guard::{self, GuardContext};
use actix_web::http::header::{self, Accept, HeaderName, HeaderValue};
use actix_web::web::{self, Data, Path, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};
use include_dir::{Dir, include_dir};
use parking_lot::Mutex;

use super::http::{PublicUrl, StaticFile, requester};
use super::previews::with_preview;
use crate::auth::Visitor;
use crate::error::{Error, Kind, Result};
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::previews::{self, Preview};

const PAGE: &str = "index.html";
const ROBOTS: HeaderName = HeaderName::from_static("x-robots-tag");

static APP: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/app");

/// The files that have been asked for, by path within the app.
static FILES: LazyLock<Mutex<HashMap<String, Arc<StaticFile>>>> = LazyLock::new(Mutex::default);

/// Only the app's own files. `blob:` is for private cards' pictures, which are fetched with a token.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; font-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub fn routes(config: &mut ServiceConfig) {
    let page = async |request: HttpRequest| respond(&request, PAGE).await;
    let asset = async |request: HttpRequest, path: Path<String>| respond(&request, &path).await;
    config
        .route("/", web::get().to(page))
        .route("/app/{file:.+}", web::get().to(asset))
        .route("/cards/{id}", web::get().guard(guard::fn_guard(asks_for_a_view)).to(card_page))
        .route("/decks/{id}", web::get().guard(guard::fn_guard(asks_for_a_view)).to(deck_page))
        .route("/{view:.+}", web::get().guard(guard::fn_guard(asks_for_a_view)).to(page));
}

/// Every view has a URL of its own, and the app's router reads it. Link previews and curl accept `*/*`.
fn asks_for_a_view(context: &GuardContext) -> bool {
    let section = context.head().uri.path().split('/').nth(1).unwrap_or_default();
    // A dot marks a file that clients look for by name, such as `robots.txt` or `.well-known`.
    if matches!(section, "api" | "oauth") || section.contains('.') {
        return false;
    }
    let accepted = context.header::<Accept>().unwrap_or_else(Accept::star);
    accepted.is_empty()
        || accepted.iter().any(|range| matches!(range.item.essence_str(), "text/html" | "text/*" | "*/*"))
}

async fn card_page(
    app: Data<AppState>,
    request: HttpRequest,
    url: PublicUrl,
    id: Path<String>,
) -> Result<HttpResponse> {
    let preview = previews::of_card(&app, &id).await;
    page_with(&request, &url, &format!("/cards/{id}"), preview).await
}

async fn deck_page(
    app: Data<AppState>,
    request: HttpRequest,
    url: PublicUrl,
    id: Path<DeckId>,
) -> Result<HttpResponse> {
    let preview = previews::of_deck(&app, &requester(&request, &Visitor(None)), id.clone()).await;
    page_with(&request, &url, &format!("/decks/{id}"), preview).await
}

/// What is missing, private or unlisted gets one and the same page, and search engines are asked to pass over it.
/// The app is served during an outage too, and then says what is wrong.
async fn page_with(
    request: &HttpRequest,
    url: &PublicUrl,
    path: &str,
    preview: Result<Preview>,
) -> Result<HttpResponse> {
    let page = find(PAGE)?;
    let preview = match preview {
        Ok(preview) => preview,
        Err(error) => {
            let mut response = send(request, &page).await?;
            if error.kind == Kind::NotFound {
                response.headers_mut().insert(ROBOTS, HeaderValue::from_static("noindex"));
            }
            return Ok(response);
        }
    };
    let html = with_preview(&String::from_utf8_lossy(page.contents()), url, path, &preview);
    send(request, &StaticFile::new(PAGE, html.ok_or_else(|| Error::internal("the app's page has no title"))?))
        .await
}

async fn respond(request: &HttpRequest, path: &str) -> Result<HttpResponse> {
    send(request, &*find(path)?).await
}

async fn send(request: &HttpRequest, file: &StaticFile) -> Result<HttpResponse> {
    let mut response = file.respond(request).await?;
    let headers = response.headers_mut();
    // An unlisted deck's URL is its only key.
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    Ok(response)
}

/// A debug build reads from the folder in `QUARTERDECK_WEB_DIR` if that is set, so that edits need no rebuild.
fn find(path: &str) -> Result<Arc<StaticFile>> {
    let file = match std::env::var("QUARTERDECK_WEB_DIR").ok().filter(|_| cfg!(debug_assertions)) {
        Some(_) if path.contains("..") => None,
        Some(folder) => {
            std::fs::read(format!("{folder}/{path}")).ok().map(|bytes| StaticFile::uncompressed(path, bytes))
        }
        None => embedded(path)?,
    };
    file.ok_or_else(|| Error::not_found("file"))
}

/// Scripts are sent without their comments and indentation, which are a quarter of them in gzip.
fn embedded(path: &str) -> Result<Option<Arc<StaticFile>>> {
    let Some(file) = APP.get_file(path) else { return Ok(None) };
    // Many spellings of a path find one file.
    let name = file.path().to_string_lossy();
    if let Some(known) = FILES.lock().get(&*name) {
        return Ok(Some(Arc::clone(known)));
    }
    let prepared = match file.contents_utf8().filter(|_| name.ends_with(".js")) {
        Some(script) => {
            StaticFile::new(&name, minifier::js::minify(script).map_err(Error::internal)?.to_string())
        }
        None => StaticFile::new(&name, file.contents()),
    };
    FILES.lock().insert(name.into_owned(), Arc::clone(&prepared));
    Ok(Some(prepared))
}
