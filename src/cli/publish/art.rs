//! Sends a folder's `art/<set>/` pictures: only those that the server lacks, in small ZIPs.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::json::FieldError;
use quarterdeck_files::art::{self, MAX_PICTURE_BYTES, Names, Side};
use quarterdeck_files::bundle::Bundle;
use serde::Deserialize;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{FolderUpload, indented, list_in};
use crate::cli::folder::entries;
use crate::service::publishing::art::hash_of;

/// About the size of one request. Each takes a few seconds, which keeps the progress bar moving.
const BATCH_BYTES: usize = 8 << 20;
const BATCH_PICTURES: usize = 50;

/// A picture's file name, and its path.
type Picture = (String, PathBuf);

/// The pictures of each set.
pub(super) struct ArtFolder(BTreeMap<String, Vec<Picture>>);

impl ArtFolder {
    pub(super) fn read(system: &Path, bundle: &Bundle) -> Result<Self> {
        let root = system.join("art");
        let mut by_set = BTreeMap::<_, Vec<_>>::new();
        let listed = if root.is_dir() { entries(&root)? } else { Vec::new() };
        for (name, path) in listed.into_iter().filter(|(name, _)| !art::is_clutter(name)) {
            let place = format!("{}/art/{name}", bundle.id);
            let (set, pictures) = match bundle.sets.as_slice() {
                sets if path.is_dir() => {
                    let set = sets.iter().find(|set| set.id.eq_ignore_ascii_case(&name));
                    (set.with_context(|| format!("{place} is named for no sheet in sets/"))?, entries(&path)?)
                }
                [only] => (only, vec![(name, path)]),
                _ => bail!("{place} could be for any set; put it in art/<set>/"),
            };
            by_set
                .entry(set.id.clone())
                .or_default()
                .extend(pictures.into_iter().filter(|(name, _)| !art::is_clutter(name)));
        }
        Ok(Self(by_set))
    }

    pub(super) fn of(&self, set: &str) -> &[Picture] {
        self.0.get(set).map_or(&[], Vec::as_slice)
    }

    pub(super) fn len(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }
}

/// What this needs of the server's cards.
#[derive(Deserialize)]
struct Card {
    id: CardId,
    name: String,
    back: Option<Back>,
    printings: Vec<Printing>,
}

#[derive(Deserialize)]
struct Back {
    name: String,
}

#[derive(Deserialize)]
struct Printing {
    set: String,
    number: Option<String>,
    art: Option<StoredArt>,
    back_art: Option<StoredArt>,
}

#[derive(Deserialize)]
struct StoredArt {
    hash: String,
    fit: String,
}

#[derive(Deserialize)]
struct Skipped {
    file: String,
    reason: String,
}

/// What became of a set's pictures.
#[derive(Default)]
struct UploadCounts {
    stored: u64,
    unchanged: u64,
    skipped: Vec<String>,
}

impl FolderUpload<'_> {
    /// `set` is the set's id on the server.
    pub(super) fn send_art(&self, system: &str, set: &str, pictures: &[Picture]) -> Result<()> {
        let what = format!("{system}/art/{set}");
        let cards = self.cards_in(system, set)?;
        let names = cards.values().map(|card| Names {
            id: &card.id,
            name: &card.name,
            back_name: card.back.as_ref().map(|back| back.name.as_str()),
            number: card.printings.first().and_then(|printing| printing.number.as_deref()),
        });
        let file_names: Vec<_> = pictures.iter().map(|(name, _)| name.as_str()).collect();
        let slots = art::assign(set, &Vec::from_iter(names), &file_names);

        let mut counts = UploadCounts::default();
        let mut batch: Vec<(&str, Vec<u8>)> = Vec::new();
        for ((name, path), slot) in pictures.iter().zip(slots) {
            match slot
                .map_err(Into::into)
                .and_then(|(card, side)| self.read_if_changed(path, &cards[&card], side))
            {
                Ok(Some(file)) => batch.push((name, file)),
                Ok(None) => counts.unchanged += 1,
                Err(cause) => counts.skipped.push(format!("{name} is skipped: {cause:#}")),
            }
            if batch.len() >= BATCH_PICTURES
                || batch.iter().map(|(_, file)| file.len()).sum::<usize>() >= BATCH_BYTES
            {
                self.send_batch([system, set], &std::mem::take(&mut batch), &mut counts)?;
            }
            self.progress.inc(1);
        }
        self.send_batch([system, set], &batch, &mut counts)?;
        let UploadCounts { stored, unchanged, skipped } = counts;
        let verb = if self.arguments.dry_run { "to send" } else { "stored" };
        self.print(&format!(
            "{what}: {stored} {verb}, {unchanged} unchanged, {} skipped{}",
            skipped.len(),
            indented(&skipped)
        ))
    }

    /// The cards of a set, each with its printing there and no other.
    fn cards_in(&self, system: &str, set: &str) -> Result<BTreeMap<CardId, Card>> {
        let search = format!("set:{set}");
        let mut cards = BTreeMap::new();
        let mut cursor = None::<String>;
        loop {
            let mut query = vec![("system", system), ("q", &search), ("limit", "500")];
            query.extend(cursor.as_deref().map(|cursor| ("cursor", cursor)));
            let page =
                self.send("GET", &["cards"], &query, b"")?.accepted(&format!("{system}/sets/{set}"))?;
            for mut card in list_in::<Card>(&page, "items") {
                card.printings.retain(|printing| printing.set == set);
                cards.insert(card.id.clone(), card);
            }
            cursor = page["next_cursor"].as_str().map(str::to_owned);
            if cursor.is_none() {
                return Ok(cards);
            }
        }
    }

    fn read_if_changed(&self, path: &Path, card: &Card, side: Side) -> Result<Option<Vec<u8>>> {
        let most = MAX_PICTURE_BYTES as u64;
        ensure!(fs::metadata(path)?.len() <= most, "A picture's file has at most {} MiB.", most >> 20);
        let file = fs::read(path)?;
        let stored = card.printings.first().and_then(|printing| match side {
            Side::Front => printing.art.as_ref(),
            Side::Back => printing.back_art.as_ref(),
        });
        let has_fit =
            |stored: &StoredArt| self.arguments.art_fit.as_ref().is_none_or(|fit| *fit == stored.fit);
        let is_stored = stored.is_some_and(|stored| stored.hash == hash_of(&file) && has_fit(stored));
        Ok((!is_stored).then_some(file))
    }

    fn send_batch(
        &self,
        [system, set]: [&str; 2],
        files: &[(&str, Vec<u8>)],
        counts: &mut UploadCounts,
    ) -> Result<()> {
        if files.is_empty() || self.arguments.dry_run {
            counts.stored += files.len() as u64;
            return Ok(());
        }
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, file) in files {
            zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            zip.write_all(file)?;
        }
        let query = Vec::from_iter(self.arguments.art_fit.as_deref().map(|fit| ("fit", fit)));
        let answer =
            self.send("PUT", &["systems", system, "sets", set, "art"], &query, zip.finish()?.get_ref())?;
        // A batch in which no picture is sound is refused, and the others may still be.
        let faults = list_in::<FieldError>(&answer.body, "errors");
        if answer.body["code"] == "invalid_archive" && !faults.is_empty() {
            let describe = |fault: FieldError| {
                format!("{} is skipped: {}", fault.pointer.trim_start_matches('/'), fault.message)
            };
            counts.skipped.extend(faults.into_iter().map(describe));
            return Ok(());
        }
        let report = answer.accepted(&format!("{system}/art/{set}"))?;
        counts.stored += report["stored"].as_u64().unwrap_or(0);
        counts.unchanged += report["unchanged"].as_u64().unwrap_or(0);
        let skipped = list_in::<Skipped>(&report, "skipped");
        counts
            .skipped
            .extend(skipped.iter().map(|Skipped { file, reason }| format!("{file} is skipped: {reason}")));
        Ok(())
    }
}
