//! Probes for load balancers and orchestrators.

use actix_web::get;
use actix_web::web::{Data, Json};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::error::Result;
use crate::service::Node;
use crate::store::settings;

pub fn routes(config: &mut ServiceConfig) {
    config.service(check_health).service(check_readiness);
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
async fn check_readiness(node: Data<Node>) -> Result<Json<Health>> {
    node.database
        .write(|tx| settings::set(tx, "ready_at", &crate::time::Timestamp::now().millis().to_string()))
        .await?;
    Ok(Json(Health { status: "ok" }))
}
