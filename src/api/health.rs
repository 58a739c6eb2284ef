//! Probes for load balancers and orchestrators, and metrics for Prometheus.

use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, get};
use serde::Serialize;
use utoipa::ToSchema;

use super::http::{Metrics, Routes};
use crate::error::Result;
use crate::service::{AppState, health};

pub fn routes(config: &mut Routes) {
    config.service(check_health).service(check_readiness).service(get_metrics);
}

#[derive(Serialize, ToSchema)]
struct Health {
    #[schema(examples("ok"))]
    status: &'static str,
}

/// Check that the process is up
///
/// It does not touch the database.
#[utoipa::path(tag = "operations", responses((status = 200, description = "It is up.", body = Health)))]
#[get("/healthz")]
async fn check_health() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Check that the node can write to its database
#[utoipa::path(tag = "operations", responses((status = 200, description = "It is ready.", body = Health)))]
#[get("/readyz")]
async fn check_readiness(app: Data<AppState>) -> Result<Json<Health>> {
    health::check_writable(&app).await?;
    Ok(Json(Health { status: "ok" }))
}

/// Read this node's metrics
///
/// Requests by route, method and status, and how full the database pool and the work queues are.
#[utoipa::path(tag = "operations", responses(
    (status = 200, description = "The metrics, for Prometheus.", body = String, content_type = "text/plain"),
))]
#[get("/metrics")]
async fn get_metrics(app: Data<AppState>, metrics: Data<Metrics>) -> Result<HttpResponse> {
    Ok(HttpResponse::Ok()
        .content_type("text/plain; version=0.0.4; charset=utf-8")
        .body(metrics.report(&app)?))
}
