//! Metrics for Prometheus. No label holds a client's own text, so the number of series is bounded.

use std::time::Duration;

use actix_web::http::{Method, StatusCode};
use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::error::{Error, Result};
use crate::service::{AppState, health};

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const BUCKET_SECONDS: [f64; 10] = [0.000_25, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0];

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Labels {
    route: String,
    method: &'static str,
    status: u16,
}

pub struct Metrics {
    requests: Family<Labels, Histogram>,
}

impl Metrics {
    pub fn new() -> Self {
        Self { requests: Family::new_with_constructor(|| Histogram::new(BUCKET_SECONDS)) }
    }

    pub(super) fn observe(&self, route: String, method: &Method, status: StatusCode, elapsed: Duration) {
        let method = METHODS.into_iter().find(|known| *known == method.as_str()).unwrap_or("other");
        let labels = Labels { route, method, status: status.as_u16() };
        self.requests.get_or_create(&labels).observe(elapsed.as_secs_f64());
    }

    /// The gauges are read only now, so they cost a request nothing.
    pub fn report(&self, app: &AppState) -> Result<String> {
        let mut registry = Registry::with_prefix("quarterdeck");
        let help = "The time until a response begins";
        registry.register("http_request_duration_seconds", help, self.requests.clone());
        let load = health::database_load(app);
        for (name, help, value) in [
            ("database_connections_max", "The size of the pool", load.pool_size),
            ("database_connections_in_use", "Connections that are running a query", load.in_use),
            ("database_requests_waiting", "Requests that wait for a connection", load.waiting),
            ("database_writes_queued", "Writes that wait for the SQLite writer", load.queued_writes),
            ("systems_in_memory", "Systems whose catalogues are loaded", app.catalogues.in_memory().len()),
            ("catalogue_bytes", "Roughly what users' systems take in memory", app.catalogues.bytes()),
        ] {
            registry.register(name, help, ConstGauge::new(value as i64));
        }
        let loads = ConstCounter::new(app.catalogues.load_count());
        registry.register("catalogue_loads", "How often a whole system was read from the database", loads);
        let jobs = Family::<[(&str, &str); 1], Gauge>::default();
        for (name, pool) in app.worker_pools() {
            jobs.get_or_create(&[("lane", name)]).set(pool.tasks() as i64);
        }
        registry.register("lane_jobs", "Tasks that wait or run in each worker pool", jobs);
        let mut report = String::new();
        text::encode(&mut report, &registry).map_err(Error::internal)?;
        Ok(report)
    }
}
