//! Talks to the server.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use quarterdeck_cards::json::FieldError;
use quarterdeck_files::sheet::{self, CellFault};
use serde_json::Value;
use ureq::Agent;
use ureq::http::Request;
use ureq::tls::TlsConfig;
use url::Url;

use super::{indented, list_in};
use crate::api::PREFIX;
use crate::auth::Secret;

/// How often a request is sent to a server that asks for patience, and the longest wait between tries.
const TRIES: usize = 5;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const TIMEOUT: Duration = Duration::from_secs(15 * 60);

pub(super) struct Remote<'a> {
    agent: Agent,
    url: &'a Url,
    token: &'a Secret,
}

impl<'a> Remote<'a> {
    pub(super) fn new(url: &'a Url, token: &'a Secret) -> Self {
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but keeps the build small and simple"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
        let config =
            Agent::config_builder().http_status_as_error(false).max_redirects(0).tls_config(tls.build());
        Self { agent: config.timeout_global(Some(TIMEOUT)).build().into(), url, token }
    }

    /// Every request here can be repeated safely.
    pub(super) fn send(
        &self,
        method: &str,
        path: &[&str],
        query: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Answer> {
        let mut url = self.url.clone();
        let mut segments =
            url.path_segments_mut().map_err(|()| anyhow!("--url must start with http:// or https://"))?;
        segments.pop_if_empty().extend(PREFIX.split('/').skip(1)).extend(path);
        drop(segments);
        url.set_query(
            Some(&serde_urlencoded::to_string(query)?).filter(|query| !query.is_empty()).map(String::as_str),
        );
        let mut tries = 0;
        loop {
            let request = Request::builder().method(method).uri(url.as_str());
            let request = request.header("Authorization", format!("Bearer {}", self.token.expose())).header(
                "Content-Type",
                if path.len() > 2 { "application/octet-stream" } else { "application/json" },
            );
            let sent = if method == "GET" {
                self.agent.run(request.body(())?)
            } else {
                self.agent.run(request.body(body)?)
            };
            let mut response =
                sent.with_context(|| format!("no answer from {}", url.origin().ascii_serialization()))?;
            tries += 1;
            match response.headers().get("retry-after").and_then(|wait| wait.to_str().ok()?.parse().ok()) {
                Some(seconds) if tries < TRIES => {
                    std::thread::sleep(Duration::from_secs(seconds).min(LONGEST_WAIT))
                }
                _ => {
                    let body =
                        response.body_mut().with_config().limit(sheet::MAX_BYTES as u64).read_to_vec()?;
                    let body = serde_json::from_slice(&body).unwrap_or_default();
                    return Ok(Answer { status: response.status().as_u16(), body });
                }
            }
        }
    }
}

pub(super) struct Answer {
    pub(super) status: u16,
    pub(super) body: Value,
}

impl Answer {
    pub(super) fn accepted(self, what: &str) -> Result<Value> {
        let cells = list_in::<CellFault>(&self.body, "cells");
        let errors = list_in::<FieldError>(&self.body, "errors");
        let detail = self.body["detail"].as_str().unwrap_or("The answer is not Quarterdeck's. Check --url.");
        Err(match self.status {
            200..300 if self.body.is_object() => return Ok(self.body),
            _ if !cells.is_empty() => anyhow!("{what} has bad cells:{}", indented(&cells)),
            _ if errors.len() > 1 => anyhow!("{what} is at fault:{}", indented(&errors)),
            status => anyhow!("{what} was refused ({status}):{}", indented(&[detail])),
        })
    }
}
