//! One list of operations serves both the router and the OpenAPI document.

use actix_web::dev::HttpServiceFactory;
use actix_web::guard::fn_guard;
use actix_web::web::{self, ServiceConfig};
use utoipa::openapi::OpenApi;
use utoipa_actix_web::OpenApiFactory;

/// Where operations are registered. utoipa's own type does both at once, so every request thread would build the
/// whole document as it starts.
pub enum Routes<'a> {
    Router(&'a mut ServiceConfig),
    Document { document: &'a mut OpenApi, prefix: &'static str },
}

impl Routes<'_> {
    pub fn service(&mut self, operation: impl HttpServiceFactory + OpenApiFactory + 'static) -> &mut Self {
        match self {
            Self::Router(router) => drop(router.service(operation)),
            Self::Document { document, prefix } => describe(&operation, prefix, document),
        }
        self
    }

    pub fn configure(&mut self, add: fn(&mut Routes)) -> &mut Self {
        add(self);
        self
    }

    /// Adds routes under a prefix. The router skips them all unless the rest of a path begins with `start`.
    pub fn scope(&mut self, prefix: &'static str, start: &'static str, add: fn(&mut Routes)) -> &mut Self {
        match self {
            Self::Router(router) => {
                let guard = fn_guard(move |request| {
                    request.head().uri.path().strip_prefix(prefix).is_some_and(|path| path.starts_with(start))
                });
                router.service(
                    web::scope(prefix).guard(guard).configure(|scope| add(&mut Routes::Router(scope))),
                );
            }
            Self::Document { document, .. } => add(&mut Routes::Document { document, prefix }),
        }
        self
    }
}

fn describe(operation: &dyn OpenApiFactory, prefix: &str, document: &mut OpenApi) {
    let mut paths = operation.paths();
    paths.paths = paths.paths.into_iter().map(|(path, item)| (format!("{prefix}{path}"), item)).collect();
    document.paths.merge(paths);
    let mut schemas = Vec::new();
    operation.schemas(&mut schemas);
    document.components.get_or_insert_default().schemas.extend(schemas);
}
