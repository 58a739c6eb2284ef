//! `quarterdeck publish`: a designer's folder goes to a server through the public API.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use quarterdeck_rules::bundle::{Bundle, SetFile};
use quarterdeck_rules::catalogue::System;
use quarterdeck_rules::interchange::sheet::{self, CellFault, SheetError, Target};
use quarterdeck_rules::json::FieldError;
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::Request;
use ureq::tls::TlsConfig;
use url::Url;

use super::print;
use crate::api::PREFIX;
use crate::auth::Secret;

/// How often a request is sent to a server that asks for patience, and the longest wait between tries.
const TRIES: usize = 5;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const TIMEOUT: Duration = Duration::from_secs(15 * 60);

#[derive(Args)]
pub struct Arguments {
    /// A folder named for its system, with system.json, sets/ and formats/; or a folder of those
    folder: PathBuf,
    /// The server
    #[arg(long, env = "QUARTERDECK_URL", default_value = "http://127.0.0.1:8080")]
    url: Url,
    /// A token with the scopes catalogue:read and catalogue:write
    #[arg(long, env = "QUARTERDECK_TOKEN", hide_env_values = true)]
    token: Secret,
    /// Check everything and show what would change, but store nothing
    #[arg(long)]
    dry_run: bool,
    /// Who can see fan sets [default: as they are; at first, private]
    #[arg(long, value_parser = ["private", "unlisted", "public"])]
    fan_sets: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    // Every folder is read and checked before anything is sent.
    let folders = system_folders(&arguments.folder)?;
    let folders = folders.iter().map(|path| Folder::read(path)).collect::<Result<Vec<_>>>()?;
    let steps = folders
        .iter()
        .map(|Folder { bundle, .. }| bundle.system.iter().len() + bundle.sets.len() + bundle.formats.len());
    let progress = ProgressBar::new(steps.sum::<usize>() as u64)
        .with_style(ProgressStyle::with_template("{spinner} [{bar:30}] {pos}/{len} {msg}")?)
        .with_finish(indicatif::ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(100));
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but keeps the build small and simple"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
    let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).tls_config(tls.build());
    let session = Session { agent: config.timeout_global(Some(TIMEOUT)).build().into(), arguments, progress };
    folders.iter().try_for_each(|folder| {
        if arguments.dry_run { session.rehearse(folder) } else { session.publish(folder) }
    })?;
    session.progress.finish_and_clear();
    print(if arguments.dry_run { "This was a dry run: nothing was stored.\n" } else { "Published.\n" })
}

/// What a folder holds, but for hidden files and the lock files of open workbooks.
fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let listed = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let listed = listed.with_context(|| format!("cannot read {}", folder.display()))?.into_iter();
    let named = listed.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut entries: Vec<_> = named.filter(|(name, _)| !name.starts_with(['.', '~'])).collect();
    entries.sort();
    Ok(entries)
}

fn system_folders(root: &Path) -> Result<Vec<PathBuf>> {
    let is_system =
        |folder: &Path| ["system.json", "sets", "formats"].iter().any(|part| folder.join(part).exists());
    if is_system(root) {
        return Ok(vec![root.canonicalize()?]);
    }
    let folders: Vec<_> =
        entries(root)?.into_iter().map(|(_, path)| path).filter(|path| is_system(path)).collect();
    ensure!(
        !folders.is_empty(),
        "{} has no system.json, sets/ or formats/, nor has any folder in it",
        root.display()
    );
    Ok(folders)
}

struct Folder {
    bundle: Bundle,
    /// Definitions are sent as they were written, so that a field that they omit keeps its value.
    files: BTreeMap<String, Vec<u8>>,
}

impl Folder {
    fn read(path: &Path) -> Result<Self> {
        let mut paths =
            Vec::from(["system.json", "sets.json"].map(|name| (name.to_owned(), path.join(name))));
        for part in ["sets", "formats"].into_iter().filter(|part| path.join(part).is_dir()) {
            paths.extend(
                entries(&path.join(part))?.into_iter().map(|(name, file)| (format!("{part}/{name}"), file)),
            );
        }
        let files = paths.into_iter().filter(|(_, file)| file.is_file()).map(|(name, file)| {
            Ok((name, fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?))
        });
        let mut files = files.collect::<Result<BTreeMap<_, _>>>()?;
        let bundle = Bundle::read(&path.file_name().unwrap_or_default().to_string_lossy(), files.clone())?;
        files.retain(|name, _| !name.starts_with("sets/"));
        check(&bundle)?;
        Ok(Self { bundle, files })
    }
}

/// Finds whatever can be found without the server.
fn check(bundle: &Bundle) -> Result<()> {
    let id = &bundle.id;
    for (index, set) in bundle.sets.iter().enumerate() {
        ensure!(
            bundle.sets[..index].iter().all(|other| other.id != set.id),
            "{id}/sets/{} has two sheets",
            set.id
        );
    }
    if let Some((format, spec)) = bundle.formats.iter().find(|(_, spec)| spec.system != *id) {
        bail!(
            "{id}/formats/{format}.json is of the system `{}`; name the folder for its system",
            spec.system
        );
    }
    let Some(system) = &bundle.system else { return Ok(()) };
    let faults = system.faults();
    ensure!(faults.is_empty(), "{id}/system.json is at fault:{}", indented(&faults));
    for set in &bundle.sets {
        match sheet::read(&set.sheet, Target { system_id: id, system, author: None }) {
            Err(SheetError::Cells(cells)) => bail!("{id}/sets/{} has bad cells:{}", set.id, indented(&cells)),
            read => read.with_context(|| format!("{id}/sets/{}", set.id))?,
        };
    }
    Ok(())
}

/// One line each. A sheet's text must not be able to drive the terminal.
fn indented(lines: &[impl ToString]) -> String {
    lines.iter().map(|line| format!("\n  {}", line.to_string().replace(char::is_control, " "))).collect()
}

fn list_in<T: serde::de::DeserializeOwned>(answer: &Value, field: &str) -> Vec<T> {
    serde_json::from_value(answer[field].clone()).unwrap_or_default()
}

struct Session<'a> {
    agent: Agent,
    arguments: &'a Arguments,
    progress: ProgressBar,
}

struct Answer {
    status: u16,
    body: Value,
}

impl Answer {
    fn accepted(self, what: &str) -> Result<Value> {
        let (cells, errors) =
            (list_in::<CellFault>(&self.body, "cells"), list_in::<FieldError>(&self.body, "errors"));
        let detail = self.body["detail"].as_str().unwrap_or("The answer is not Quarterdeck's. Check --url.");
        Err(match self.status {
            200..300 if self.body.is_object() => return Ok(self.body),
            _ if !cells.is_empty() => anyhow!("{what} has bad cells:{}", indented(&cells)),
            _ if errors.len() > 1 => anyhow!("{what} is at fault:{}", indented(&errors)),
            status => anyhow!("{what} was refused ({status}):{}", indented(&[detail])),
        })
    }
}

impl Session<'_> {
    fn publish(&self, Folder { bundle, files }: &Folder) -> Result<()> {
        let (path, what) = (["systems", &bundle.id], format!("{}/system.json", bundle.id));
        let define = || self.send("PUT", &path, &[], &files["system.json"]);
        let mut is_defined = true;
        if let Some(system) = &bundle.system {
            let answer = define()?;
            // A type or attribute can go only once the sheets and formats have let go of it.
            is_defined = answer.status != 422;
            if is_defined {
                self.saved(&what, answer)?;
            } else {
                self.widen(&bundle.id, system).or_else(|_| answer.accepted(&what).map(drop))?;
            }
        }
        bundle.sets.iter().try_for_each(|set| self.upload(bundle, set))?;
        for (id, _) in &bundle.formats {
            let file = format!("formats/{id}.json");
            self.saved(
                &format!("{}/{file}", bundle.id),
                self.send("PUT", &["formats", id], &[], &files[&file])?,
            )?;
        }
        if is_defined { Ok(()) } else { self.saved(&what, define()?) }
    }

    /// Adds what is new in a definition to the server's, and takes nothing away.
    fn widen(&self, id: &str, system: &System) -> Result<()> {
        let current = self.send("GET", &["systems", id], &[], b"")?.accepted(id)?;
        let mut zones = system.zones.clone();
        zones.extend(
            list_in::<String>(&current, "zones").into_iter().filter(|zone| system.zone(zone).is_none()),
        );
        let patch = json!({"zones": zones, "types": system.types, "attributes": system.attributes});
        self.send("PATCH", &["systems", id], &[], patch.to_string().as_bytes())?.accepted(id).map(drop)
    }

    /// The server can try a sheet only against the definition that it has.
    fn rehearse(&self, Folder { bundle, .. }: &Folder) -> Result<()> {
        let id = &bundle.id;
        if let Some(system) = &bundle.system {
            let (cards, answer) =
                (bundle.snapshot()?.catalogue().cards().len(), self.send("GET", &["systems", id], &[], b"")?);
            let current = if answer.status == 404 { Value::Null } else { answer.accepted(id)? };
            if current["types"] != json!(system.types) || current["attributes"] != json!(system.attributes) {
                let state = if current.is_null() { "new" } else { "redefined" };
                return self.say(&format!(
                    "{id}: {state}; its {cards} cards and {} formats are sound",
                    bundle.formats.len()
                ));
            }
        }
        bundle.sets.iter().try_for_each(|set| self.upload(bundle, set))
    }

    fn upload(&self, bundle: &Bundle, set: &SetFile) -> Result<()> {
        let what = format!("{}/sets/{}", bundle.id, set.id);
        let mut query = Vec::from_iter(self.arguments.dry_run.then_some(("dry_run", "true")));
        query.extend((set.name != set.id).then_some(("name", set.name.as_str())));
        query.extend(
            self.arguments
                .fan_sets
                .as_deref()
                .filter(|_| bundle.system.is_none())
                .map(|shown| ("visibility", shown)),
        );
        let report = self
            .send("PUT", &["systems", &bundle.id, "sets", &set.id], &query, &set.sheet)?
            .accepted(&what)?;
        let count = |field: &str| report[field].as_array().map_or(0, Vec::len);
        let counts =
            ["added", "changed", "withdrawn"].map(|field| format!("{} {field}", count(field))).join(", ");
        let mut notes: Vec<_> =
            list_in::<CellFault>(&report, "warnings").iter().map(ToString::to_string).collect();
        notes.extend(
            list_in::<String>(&report, "revised_reprints")
                .iter()
                .map(|card| format!("{card} changes in its other sets too.")),
        );
        notes.extend(
            (count("removed") > 0)
                .then(|| format!("Cards that stay only in other sets: {}", count("removed"))),
        );
        notes.extend(
            report["decks_made_illegal"]
                .as_u64()
                .filter(|decks| *decks > 0)
                .map(|decks| format!("Decks made illegal: {decks}")),
        );
        self.say(&format!("{what}: {counts}, {} unchanged{}", report["unchanged"], indented(&notes)))
    }

    fn saved(&self, what: &str, answer: Answer) -> Result<()> {
        let done = if answer.status == 201 { "created" } else { "saved" };
        let saved = answer.accepted(what)?;
        self.say(&format!("{what}: {done} as {}", saved["id"]))
    }

    fn say(&self, line: &str) -> Result<()> {
        self.progress.inc(1);
        self.progress.suspend(|| print(&format!("{line}\n"))).map(drop)
    }

    /// Every request here can be repeated safely.
    fn send(&self, method: &str, path: &[&str], query: &[(&str, &str)], body: &[u8]) -> Result<Answer> {
        let mut url = self.arguments.url.clone();
        let mut segments =
            url.path_segments_mut().map_err(|()| anyhow!("--url must start with http:// or https://"))?;
        segments.pop_if_empty().extend(PREFIX.split('/').skip(1)).extend(path);
        drop(segments);
        url.set_query(
            Some(&serde_urlencoded::to_string(query)?).filter(|query| !query.is_empty()).map(String::as_str),
        );
        self.progress.set_message(path.join("/"));
        let mut tries = 0;
        loop {
            let request = Request::builder().method(method).uri(url.as_str());
            let request =
                request.header("Authorization", format!("Bearer {}", self.arguments.token.expose())).header(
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
