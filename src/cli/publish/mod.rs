//! `quarterdeck publish`: a designer's folder goes to a server through the public API.

mod art;
mod remote;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use quarterdeck_cards::catalogue::System;
use quarterdeck_cards::deck::{FormatSpec, FormatWarning};
use quarterdeck_files::Charset;
use quarterdeck_files::bundle::{Bundle, CardsError, SetFile};
use quarterdeck_files::sheet::CellFault;
use serde_json::{Value, json};
use url::Url;

use self::art::ArtFolder;
use self::remote::{Answer, Remote};
use super::folder::{Folder, disagreement, system_folders};
use super::{indented, print};
use crate::auth::Secret;

#[derive(Args)]
pub struct Arguments {
    /// A folder named for its system, with system.json, sets/, formats/ and art/; or a folder of those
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
    /// Let a sheet give a card's name to another id, so that decks come to hold other cards
    #[arg(long)]
    allow_moves: bool,
    /// Who can see fan sets [default: as they are; at first, private]
    #[arg(long, value_parser = ["private", "unlisted", "public"])]
    fan_sets: Option<String>,
    /// Whether pictures in art/ are whole cards or illustrations for a frame [default: by each one's shape]
    #[arg(long, value_parser = ["card", "window"])]
    art_fit: Option<String>,
    /// The encoding of sheets that have no byte-order mark, such as windows-1252
    #[arg(long, default_value_t)]
    charset: Charset,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    // Every folder is read and checked before anything is sent.
    let folders = system_folders(&arguments.folder)?;
    let read = |path: &PathBuf| {
        let folder = Folder::read(path, arguments.charset)?;
        Ok((ArtFolder::read(path, &folder.bundle)?, folder))
    };
    let folders = folders.iter().map(read).collect::<Result<Vec<_>>>()?;
    let steps = folders.iter().map(|(art, Folder { bundle, .. })| {
        bundle.system.iter().len() + bundle.sets.len() + bundle.formats.len() + art.len()
    });
    let progress = ProgressBar::new(steps.sum::<usize>() as u64)
        .with_style(ProgressStyle::with_template("{spinner} [{bar:30}] {pos}/{len} {msg}")?)
        .with_finish(indicatif::ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(100));
    let publisher =
        FolderUpload { remote: Remote::new(&arguments.url, &arguments.token), arguments, progress };
    folders.iter().try_for_each(|(_, folder)| publisher.compare_fan_sets(&folder.bundle))?;
    folders.iter().try_for_each(|(art, folder)| {
        if arguments.dry_run { publisher.dry_run(folder, art) } else { publisher.publish(folder, art) }
    })?;
    publisher.progress.finish_and_clear();
    print(if arguments.dry_run { "This was a dry run: nothing was stored.\n" } else { "Published.\n" })
}

fn list_in<T: serde::de::DeserializeOwned>(answer: &Value, field: &str) -> Vec<T> {
    serde_json::from_value(answer[field].clone()).unwrap_or_default()
}

fn decks_made_illegal(report: &Value) -> Option<String> {
    let decks = report["decks_made_illegal"].as_u64().filter(|decks| *decks > 0)?;
    Some(format!("Decks made illegal: {decks}"))
}

/// Whether a format names a set or format of its folder, which a dry run has not stored.
fn builds_on_folder(spec: &FormatSpec, bundle: &Bundle) -> bool {
    // The server puts a fan's name or the system's in front of a file's.
    let is_named = |id: &str, file: &str| id.rsplit(['~', '.']).next() == Some(file);
    let extends = |file: &str| spec.extends.as_ref().is_some_and(|id| is_named(id, file));
    bundle.sets.iter().any(|set| spec.sets.iter().any(|id| is_named(id, &set.id)))
        || bundle.formats.iter().any(|(file, _)| extends(file))
}

struct FolderUpload<'a> {
    remote: Remote<'a>,
    arguments: &'a Arguments,
    progress: ProgressBar,
}

impl FolderUpload<'_> {
    fn publish(&self, Folder { bundle, files }: &Folder, art: &ArtFolder) -> Result<()> {
        let path = ["systems", &bundle.id];
        let what = format!("{}/system.json", bundle.id);
        let define = || self.send("PUT", &path, &[], &files["system.json"]);
        let mut is_defined = true;
        if let Some(system) = &bundle.system {
            let answer = define()?;
            // A type or attribute can go only once the sheets and formats no longer use it.
            is_defined = answer.status != 422;
            if is_defined {
                self.report_saved(&what, answer)?;
            } else {
                self.add_to_definition(&bundle.id, system).or_else(|_| answer.accepted(&what).map(drop))?;
            }
        }
        bundle.sets.iter().try_for_each(|set| self.upload(bundle, set, art))?;
        for (id, _) in &bundle.formats {
            let file = format!("formats/{id}.json");
            let answer = self.put_format(bundle, id, &files[&file])?;
            self.report_saved(&format!("{}/{file}", bundle.id), answer)?;
        }
        if is_defined { Ok(()) } else { self.report_saved(&what, define()?) }
    }

    /// A format whose bare id another system has is `<system>.<id>`, and stays so once that id is free again.
    fn put_format(&self, bundle: &Bundle, id: &str, definition: &[u8]) -> Result<Answer> {
        let scoped = format!("{}.{id}", bundle.id);
        let query = Vec::from_iter(self.arguments.dry_run.then_some(("dry_run", "true")));
        let put = |id: &str| self.send("PUT", &["formats", id], &query, definition);
        if bundle.system.is_some() && self.send("GET", &["formats", &scoped], &[], b"")?.status == 200 {
            return put(&scoped);
        }
        let answer = put(id)?;
        if answer.body["suggestion"] == *scoped { put(&scoped) } else { Ok(answer) }
    }

    /// Sheets in a folder with no definition can be compared only by the server's.
    fn compare_fan_sets(&self, bundle: &Bundle) -> Result<()> {
        if bundle.system.is_some() || bundle.sets.len() < 2 {
            return Ok(());
        }
        let id = &bundle.id;
        let stored = self.send("GET", &["systems", id], &[], b"")?.accepted(id)?;
        let keys = ["name", "zones", "types", "attributes", "fields", "sheet"];
        let system = serde_json::from_value(
            keys.iter().filter_map(|key| Some((*key, stored.get(key)?.clone()))).collect(),
        )?;
        match bundle.cards(&system, quarterdeck_games::playable(id)) {
            Err(CardsError::Disagreements(found)) => Err(disagreement(id, &found)),
            // The server reports bad cells, and knows the fan's name, which ids may hold.
            Ok(_) | Err(CardsError::Sheet { .. }) => Ok(()),
        }
    }

    /// Adds what is new in a definition to the server's, and takes nothing away.
    fn add_to_definition(&self, id: &str, system: &System) -> Result<()> {
        let current = self.send("GET", &["systems", id], &[], b"")?.accepted(id)?;
        let mut zones = system.zones.clone();
        zones.extend(
            list_in::<String>(&current, "zones").into_iter().filter(|zone| system.zone(zone).is_none()),
        );
        let patch = json!({"zones": zones, "types": system.types, "attributes": system.attributes, "fields": system.fields, "sheet": system.sheet});
        self.send("PATCH", &["systems", id], &[], patch.to_string().as_bytes())?.accepted(id).map(drop)
    }

    /// The server can try a sheet only against the definition that it has.
    fn dry_run(&self, Folder { bundle, files }: &Folder, art: &ArtFolder) -> Result<()> {
        let id = &bundle.id;
        if let Some(system) = &bundle.system {
            let cards = bundle.snapshot(quarterdeck_games::playable(&bundle.id))?.catalogue().cards().count();
            let answer = self.send("GET", &["systems", id], &[], b"")?;
            let current = if answer.status == 404 { Value::Null } else { answer.accepted(id)? };
            let defined = json!(system);
            if ["types", "attributes", "fields", "sheet"].iter().any(|key| current[key] != defined[key]) {
                let state = if current.is_null() { "new" } else { "redefined" };
                return self.say(&format!(
                    "{id}: {state}; its {cards} cards and {} formats are sound",
                    bundle.formats.len()
                ));
            }
        }
        bundle.sets.iter().try_for_each(|set| self.upload(bundle, set, art))?;
        for (id, spec) in &bundle.formats {
            let file = format!("formats/{id}.json");
            let what = format!("{}/{file}", bundle.id);
            let answer = self.put_format(bundle, id, &files[&file])?;
            if answer.status == 422 && builds_on_folder(spec, bundle) {
                self.say(&format!(
                    "{what}: to be checked once the sets and formats that it names are stored"
                ))?;
            } else {
                let report = answer.accepted(&what)?;
                let mut notes: Vec<_> =
                    list_in::<FormatWarning>(&report, "warnings").iter().map(ToString::to_string).collect();
                notes.extend(decks_made_illegal(&report));
                self.say(&format!("{what}: would be saved as {}{}", report["id"], indented(&notes)))?;
            }
        }
        Ok(())
    }

    fn upload(&self, bundle: &Bundle, set: &SetFile, art: &ArtFolder) -> Result<()> {
        let what = format!("{}/sets/{}", bundle.id, set.id);
        let charset = set.charset.to_string();
        let released_on = set.released_on.map(|day| day.to_string());
        let mut query = vec![("charset", charset.as_str())];
        query.extend(released_on.as_deref().map(|day| ("released_on", day)));
        query.extend(set.worksheet.as_deref().map(|name| ("worksheet", name)));
        query.extend(self.arguments.allow_moves.then_some(("allow_moves", "true")));
        // The folder's sheets have been compared, and the others follow this one.
        query.extend((bundle.sets.len() > 1).then_some(("allow_reverts", "true")));
        query.extend(self.arguments.dry_run.then_some(("dry_run", "true")));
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
        notes.extend(list_in::<String>(&report, "renamed").iter().map(|card| format!("{card} is renamed.")));
        notes.extend(
            list_in::<String>(&report, "revised_reprints")
                .iter()
                .map(|card| format!("{card} changes in its other sets too.")),
        );
        notes.extend(
            (count("removed") > 0)
                .then(|| format!("Cards that stay only in other sets: {}", count("removed"))),
        );
        notes.extend(decks_made_illegal(&report));
        self.say(&format!("{what}: {counts}, {} unchanged{}", report["unchanged"], indented(&notes)))?;
        match art.of(&set.id) {
            [] => Ok(()),
            pictures if self.arguments.dry_run && count("added") > 0 => self.print(&format!(
                "{}/art/{}: {} pictures, to be matched once the cards are stored",
                bundle.id,
                set.id,
                pictures.len()
            )),
            pictures => self.send_art(&bundle.id, report["id"].as_str().unwrap_or(&set.id), pictures),
        }
    }

    fn report_saved(&self, what: &str, answer: Answer) -> Result<()> {
        let done = if answer.status == 201 { "created" } else { "saved" };
        let saved = answer.accepted(what)?;
        let warnings = list_in::<FormatWarning>(&saved, "warnings");
        self.say(&format!("{what}: {done} as {}{}", saved["id"], indented(&warnings)))
    }

    fn say(&self, line: &str) -> Result<()> {
        self.progress.inc(1);
        self.print(line)
    }

    fn print(&self, line: &str) -> Result<()> {
        self.progress.suspend(|| print(&format!("{line}\n"))).map(drop)
    }

    fn send(&self, method: &str, path: &[&str], query: &[(&str, &str)], body: &[u8]) -> Result<Answer> {
        self.progress.set_message(path.join("/"));
        self.remote.send(method, path, query, body)
    }
}
