//! The built-in systems, loaded once for the fuzz targets.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use quarterdeck_cards::catalogue::{Card, Viewer};
use quarterdeck_cards::deck::{DeckList, Judge};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_files::bundle::Bundle;
use quarterdeck_files::sheet::{self, Target};
use quarterdeck_files::{self as files, Charset, Environment, ExportKind, Exported};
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

struct NoPictures;

impl Environment for NoPictures {
    fn picture_url(&self, _: &Card, _: Option<&str>) -> String {
        String::new()
    }

    fn card_back_url(&self) -> String {
        String::new()
    }

    fn is_name_taken(&self, _: &Card) -> bool {
        false
    }
}

/// Imports a file. Whatever it held has to survive an export, of a kind that the file's length picks.
pub fn import(file: &[u8]) {
    use ExportKind::{Arena, Cockatrice, Csv, Forge, Mtgo, Octgn, Text};
    let kinds = [Text, Csv, Arena, Mtgo, Forge, Octgn, Cockatrice];
    let judge = captain();
    let Ok(imported) = files::import(file, Charset::default(), &judge) else { return };
    let name = imported.name.unwrap_or_default();
    let deck = Exported {
        name: &name,
        description: "",
        tags: &[],
        meta: &Default::default(),
        list: &imported.cards,
    };
    let exported = files::export(&deck, kinds[file.len() % kinds.len()], &judge, &NoPictures).unwrap();
    let again = files::import(&exported.bytes, Charset::default(), &judge).unwrap();
    let copies = |list: &DeckList| list.entries().iter().map(|entry| entry.count.get()).sum::<u32>();
    assert_eq!(copies(&again.cards), copies(&imported.cards));
    assert_eq!(judge.verdict(&again.cards).legal, judge.verdict(&imported.cards).legal);
}

/// Reads a card sheet as a new set of a system without play, and in place of naval's cards, and inspects it.
pub fn read_sheet(file: &[u8]) {
    let naval = SYSTEMS[0].1.catalogue();
    for target in [Target::new("plain", naval.system(), None), Target::of(naval, "core")] {
        if let Ok(sheet) = sheet::read(file, Charset::default(), target) {
            assert!(sheet.rows.iter().all(|row| quarterdeck_cards::text::is_slug(row.id.slug())));
        }
    }
    if let Ok(found) = sheet::inspect(file, Default::default()) {
        assert_eq!(found.system.faults(), []);
    }
}
