//! Listens, and drains when asked to stop.

use std::io::Write;
use std::sync::Arc;

use actix_web::middleware::from_fn;
use actix_web::web::{Data, to};
use actix_web::{App, HttpServer};
use anyhow::Context;
use utoipa_actix_web::service_config::ServiceConfig;

use super::http::{envelope, unrouted};
use super::{openapi, routes, web};
use crate::service::Node;

/// How long requests in flight get to finish after SIGTERM.
const DRAIN_SECONDS: u64 = 10;

pub async fn serve(node: Arc<Node>) -> anyhow::Result<()> {
    let (bind, data) = (node.settings.bind.clone(), Data::from(Arc::clone(&node)));
    let document = Data::new(openapi::Served::new()?);
    let server = HttpServer::new(move || {
        App::new()
            .app_data(data.clone())
            .app_data(document.clone())
            .wrap(from_fn(envelope))
            .configure(|config| routes(&mut ServiceConfig::new(config)))
            .configure(openapi::routes)
            .configure(web::routes)
            .default_service(to(unrouted))
    });
    let stop = stop_signal().context("cannot listen for signals")?;
    let server = server.tcp_nodelay(true).shutdown_timeout(DRAIN_SECONDS).shutdown_signal(async move {
        stop.await;
        node.begin_shutdown();
    });
    let server = server.bind(&bind).with_context(|| format!("cannot listen on {bind}"))?;
    for address in server.addrs() {
        writeln!(
            std::io::stdout(),
            "Quarterdeck is at http://{address}\nIts API docs are at http://{address}/docs"
        )?;
    }
    Ok(server.run().await?)
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
