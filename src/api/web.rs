//! Serves the web app from inside the binary.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use actix_web::guard::{self, GuardContext};
use actix_web::http::header::{self, Accept, HeaderValue};
use actix_web::web::{self, Path, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};
use include_dir::{Dir, DirEntry, include_dir};

use super::http::StaticFile;
use crate::error::{Error, Result};

static APP: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/app");

/// By path within the app.
static FILES: LazyLock<HashMap<String, Arc<StaticFile>>> = LazyLock::new(|| {
    let mut files = HashMap::new();
    let mut entries = Vec::from_iter(APP.entries());
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => {
                let path = file.path().to_string_lossy();
                files.insert(path.to_string(), StaticFile::new(&path, file.contents()));
            }
        }
    }
    files
});

/// Only the app's own files. `blob:` is for private cards' pictures, which are fetched with a token.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; font-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub fn routes(config: &mut ServiceConfig) {
    let page = async |request: HttpRequest| respond(&request, "index.html").await;
    let asset = async |request: HttpRequest, path: Path<String>| respond(&request, &path).await;
    config
        .route("/", web::get().to(page))
        .route("/app/{file:.+}", web::get().to(asset))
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

async fn respond(request: &HttpRequest, path: &str) -> Result<HttpResponse> {
    let mut response = find(path).ok_or_else(|| Error::not_found("file"))?.respond(request).await?;
    let headers = response.headers_mut();
    // An unlisted deck's URL is its only key.
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    Ok(response)
}

/// A debug build reads from the folder in `QUARTERDECK_WEB_DIR` if that is set, so that edits need no rebuild.
fn find(path: &str) -> Option<Arc<StaticFile>> {
    match std::env::var("QUARTERDECK_WEB_DIR").ok().filter(|_| cfg!(debug_assertions)) {
        Some(_) if path.contains("..") => None,
        Some(folder) => Some(StaticFile::new(path, std::fs::read(format!("{folder}/{path}")).ok()?)),
        None => FILES.get(path).cloned(),
    }
}
