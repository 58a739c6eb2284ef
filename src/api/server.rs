//! The HTTP server, with its middleware and its graceful shutdown.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use actix_web::middleware::from_fn;
use actix_web::web::{Data, to};
use actix_web::{App, HttpServer};
use anyhow::Context;

use super::catalogue::pictures::PictureCache;
use super::games::FrameCache;
use super::http::{Metrics, Routes, middleware, unrouted};
use super::{openapi, routes, sitemap, web};
use crate::service::AppState;

/// How long requests in flight get to finish after SIGTERM.
const DRAIN_SECONDS: u64 = 10;
/// How long a client gets to send a request's headers.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the minute for which proxies keep an idle connection, so that they are the ones to close it.
const KEEP_ALIVE: Duration = Duration::from_secs(75);

pub async fn serve(app: Arc<AppState>) -> anyhow::Result<()> {
    let bind = app.settings.bind.clone();
    let data = Data::from(Arc::clone(&app));
    let frames = Data::new(FrameCache::new());
    let pictures = Data::new(PictureCache::default());
    let metrics = Data::new(Metrics::new());
    let server = HttpServer::new(move || {
        App::new()
            .app_data(data.clone())
            .app_data(frames.clone())
            .app_data(metrics.clone())
            .app_data(pictures.clone())
            // The last is the outermost.
            .wrap(from_fn(middleware::check_request))
            .wrap(middleware::cors())
            .wrap(from_fn(middleware::finish_response))
            .configure(|config| routes(&mut Routes::Router(config)))
            .configure(openapi::routes)
            .configure(sitemap::routes)
            .configure(web::routes)
            .default_service(to(unrouted))
    });
    let server = server.client_request_timeout(HEADER_TIMEOUT).keep_alive(KEEP_ALIVE);
    let stop = stop_signal().context("cannot listen for signals")?;
    let server = server.tcp_nodelay(true).shutdown_timeout(DRAIN_SECONDS).shutdown_signal(async move {
        stop.await;
        app.begin_shutdown();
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
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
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
