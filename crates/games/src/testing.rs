//! The built-in data, for tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use chrono::NaiveDate;

use crate::engine::TableSpec;
use quarterdeck_cards::catalogue::{CardId, Catalogue, Viewer};
use quarterdeck_cards::deck::{DeckList, Judge, LegalDeck};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_files::bundle::Bundle;

pub(crate) const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2026, 6, 15).unwrap();

fn files(folder: &Path, prefix: &str) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| {
        let name = format!("{prefix}{}", path.file_name().unwrap().display());
        if path.is_dir() { files(path, &format!("{name}/")) } else { vec![(name, fs::read(path).unwrap())] }
    };
    entries.flat_map(|path| read(&path)).collect()
}

fn folder(system: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../seed-data").join(system)
}

/// A built-in system with other cards, and with no formats or decks.
pub(crate) fn with_core_set(system: &str, sheet: &[u8]) -> Snapshot {
    let read = |name: &str| (name.to_owned(), fs::read(folder(system).join(name)).unwrap());
    let files = [read("system.json"), read("sets.json"), ("sets/core.json".to_owned(), sheet.to_vec())];
    Bundle::read(system, files).unwrap().snapshot(crate::playable(system)).unwrap()
}

fn built_in(system: &str) -> &'static (Bundle, Snapshot) {
    static LOADED: Mutex<BTreeMap<String, &(Bundle, Snapshot)>> = Mutex::new(BTreeMap::new());
    let mut loaded = LOADED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    loaded.entry(system.to_owned()).or_insert_with(|| {
        let bundle = Bundle::read(system, files(&folder(system), "")).unwrap();
        let snapshot = bundle.snapshot(crate::playable(system)).unwrap();
        Box::leak(Box::new((bundle, snapshot)))
    })
}

pub(crate) fn bundle(system: &str) -> &'static Bundle {
    &built_in(system).0
}

pub(crate) fn snapshot(system: &str) -> &'static Snapshot {
    &built_in(system).1
}

pub(crate) fn catalogue(system: &str) -> &'static Catalogue {
    snapshot(system).catalogue()
}

pub(crate) fn table(system: &str, format: Option<&'static str>, seats: usize) -> TableSpec {
    TableSpec::new(snapshot(system), seats, format)
}

pub(crate) fn judge<'a>(snapshot: &'a Snapshot, format: &str) -> Judge<'a> {
    snapshot.judge(format, Viewer::Stranger, TODAY).unwrap()
}

/// A list of `(slug, copies)`.
pub(crate) fn list(system: &str, cards: &[(&str, u32)]) -> DeckList {
    DeckList::from_counts(cards.iter().map(|(slug, count)| (CardId::new(system, slug), None, *count)))
        .unwrap()
}

pub(crate) fn legal_deck(system: &str, format: &str, list: &DeckList) -> LegalDeck {
    judge(snapshot(system), format).admit(list).unwrap()
}

pub(crate) fn starter(system: &str, id: &str) -> LegalDeck {
    let deck = &bundle(system).decks[id];
    legal_deck(system, &deck.format, &deck.cards)
}
