//! Swagger UI at `/docs`, served from inside the binary so that it works offline.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use actix_web::web::{self, Path, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};
use parking_lot::Mutex;
use utoipa_swagger_ui::Config;

use crate::api::http::StaticFile;
use crate::error::{Error, Result};

const INITIALIZER: &str = "swagger-initializer.js";

/// The files that have been asked for, by name. The library cannot list them.
static FILES: LazyLock<Mutex<HashMap<String, Arc<StaticFile>>>> = LazyLock::new(|| {
    let initializer = StaticFile::new(INITIALIZER, include_str!("swagger-initializer.js"));
    Mutex::new(HashMap::from([(INITIALIZER.to_owned(), initializer)]))
});

pub(super) fn routes(config: &mut ServiceConfig) {
    config.service(web::redirect("/docs", "/docs/")).route("/docs/{file:.*}", web::get().to(respond));
}

async fn respond(request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    let name = if name.is_empty() { "index.html" } else { name.as_str() };
    find(name).ok_or_else(|| Error::not_found("file"))?.respond(&request).await
}

fn find(name: &str) -> Option<Arc<StaticFile>> {
    let mut files = FILES.lock();
    if !files.contains_key(name) {
        let found = utoipa_swagger_ui::serve(name, Arc::new(Config::default())).ok()??;
        files.insert(name.to_owned(), StaticFile::new(name, found.bytes.into_owned()));
    }
    files.get(name).cloned()
}
