//! The built-in systems, loaded once for the fuzz targets.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use quarterdeck_cards::catalogue::{Viewer};
use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_files::bundle::Bundle;
use quarterdeck_files::{self as files, Charset, ExportKind, Exported};
use quarterdeck_games as games;

/// In the order of `games::referees`, which starts with `naval`.
pub static SYSTEMS: LazyLock<Vec<(Bundle, Snapshot)>> = LazyLock::new(|| {
    let load = |system: &str| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../seed-data").join(system);
        let entries = ["", "sets", "formats", "decks"].map(|part| fs::read_dir(folder.join(part)));
        let paths = entries.into_iter().flatten().flatten().map(|entry| entry.unwrap().path());
        let files = paths.filter_map(|path| {
            Some((path.strip_prefix(&folder).ok()?.to_str()?.to_owned(), fs::read(&path).ok()?))
        });
        let bundle = Bundle::read(system, files).unwrap();
        let snapshot = bundle.snapshot(quarterdeck_games::playable(&bundle.id)).unwrap();
        (bundle, snapshot)
    };
    games::referees().map(|referee| load(referee.system())).collect()
});

pub fn captain() -> Judge<'static> {
    SYSTEMS[0].1.judge("captain", Viewer::Stranger, Default::default()).unwrap()
}

/// Imports a file. Whatever it held has to survive an export as text.
pub fn import(file: &[u8]) {
    let judge = captain();
    let Ok(imported) = files::import(file, Charset::default(), &judge) else { return };
    let name = imported.name.unwrap_or_default();
    let deck = Exported { name: &name, description: "", tags: &[], list: &imported.cards };
    let text = files::export(&deck, ExportKind::Text, &judge, &|_| String::new(), "").unwrap();
    let again = files::import(&text.bytes, Charset::default(), &judge).unwrap();
    assert_eq!(judge.verdict(&again.cards).legal, judge.verdict(&imported.cards).legal);
    let copies = |list: &quarterdeck_cards::deck::DeckList| {
        list.entries().iter().map(|entry| entry.count.get()).sum::<u32>()
    };
    assert_eq!(copies(&again.cards), copies(&imported.cards));
}
