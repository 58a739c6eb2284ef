//! Serves the web app from inside the binary.

use std::borrow::Cow;

use actix_web::http::header;
use actix_web::web::{self, Path, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse, guard};
use include_dir::{Dir, include_dir};
use quarterdeck_cards::catalogue::Viewer;

use super::http::Tag;
use crate::error::{Error, Result};

static APP: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/app");

/// Only the app's own files. `blob:` is for private cards' pictures, which are fetched with a token.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; font-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub fn routes(config: &mut ServiceConfig) {
    // Every view has a URL of its own, and the app reads it.
    let is_navigation = guard::fn_guard(|context| {
        let accept = context.head().headers().get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
        accept.is_some_and(|accept| accept.contains("text/html"))
            && !context.head().uri.path().starts_with("/api/")
    });
    let page = async |request: HttpRequest| file(&request, "index.html");
    config
        .route("/", web::get().to(page))
        .route(
            "/app/{file:.+}",
            web::get().to(async |request: HttpRequest, path: Path<String>| file(&request, &path)),
        )
        .route("/{view:.+}", web::get().guard(is_navigation).to(page));
}

fn file(request: &HttpRequest, path: &str) -> Result<HttpResponse> {
    let contents = contents(path).ok_or_else(|| Error::not_found("file"))?;
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    };
    let tag = Tag::of_inputs(&contents, Viewer::Stranger);
    Ok(tag.not_modified(request).unwrap_or_else(|| {
        let mut response = tag.ok();
        // An unlisted deck's URL is its only key.
        response.insert_header((header::REFERRER_POLICY, "same-origin"));
        response.insert_header((header::CONTENT_SECURITY_POLICY, POLICY));
        response.content_type(media_type).body(contents.into_owned())
    }))
}

/// A debug build reads from the folder in `QUARTERDECK_WEB_DIR` if that is set, so that edits need no rebuild.
fn contents(path: &str) -> Option<Cow<'static, [u8]>> {
    match std::env::var("QUARTERDECK_WEB_DIR").ok().filter(|_| cfg!(debug_assertions)) {
        Some(_) if path.contains("..") => None,
        Some(folder) => std::fs::read(format!("{folder}/{path}")).ok().map(Cow::Owned),
        None => APP.get_file(path).map(|file| file.contents().into()),
    }
}
