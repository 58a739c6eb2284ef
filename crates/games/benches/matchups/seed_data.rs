//! A built-in system, read from disk so that a card can be changed without compiling again.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use chrono::NaiveDate;
use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_cards::deck::LegalDeck;
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_files::bundle::Bundle;
use quarterdeck_games::referee::{GameSetup, Referee};
use serde_json::Value as Json;

use crate::Fallible;

pub struct SeedData {
    referee: &'static dyn Referee,
    format: Option<&'static str>,
    bundle: Bundle,
    snapshot: Snapshot,
}

impl SeedData {
    pub fn load(referee: &'static dyn Referee, format: Option<&str>) -> Fallible<Self> {
        let system = referee.system();
        let mut formats = referee.formats().iter().copied();
        let format = match format {
            Some(id) => {
                Some(formats.find(|known| *known == id).ok_or(format!("{system} has no format {id}"))?)
            }
            None => formats.next(),
        };
        let mut files = Vec::new();
        read_folder(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../seed-data").join(system),
            "",
            &mut files,
        )?;
        let bundle = Bundle::read(system, files)?;
        Ok(Self {
            referee,
            format,
            snapshot: bundle.snapshot(quarterdeck_games::playable(&bundle.id))?,
            bundle,
        })
    }

    pub fn title(&self) -> String {
        [self.referee.system()].into_iter().chain(self.format).collect::<Vec<_>>().join(" ")
    }

    /// The ids of the format's starter decks.
    pub fn starters(&self) -> Vec<String> {
        let decks = self.bundle.decks.iter().filter(|(_, deck)| Some(deck.format.as_str()) == self.format);
        decks.map(|(id, _)| id.clone()).collect()
    }

    pub fn prepare(&self, seats: usize, decks: &[String], options: &Json) -> Fallible<Arc<dyn GameSetup>> {
        let decks = decks.iter().map(|id| self.admit(id)).collect::<Fallible<Vec<_>>>()?;
        Ok(self.referee.prepare(
            &quarterdeck_games::engine::TableSpec::new(&self.snapshot, seats, self.format),
            options,
            &decks,
        )?)
    }

    fn admit(&self, id: &str) -> Fallible<LegalDeck> {
        let deck = self.bundle.decks.get(id).ok_or(format!("there is no starter deck {id}"))?;
        // Judged by the rules that are to last, so that the result does not depend on the day.
        let judge =
            self.format.and_then(|format| self.snapshot.judge(format, Viewer::Stranger, NaiveDate::MAX));
        let admitted = judge.ok_or("this system has no decks")?.admit(&deck.cards);
        Ok(admitted.map_err(|verdict| format!("{id} is illegal: {:?}", verdict.violations))?)
    }
}

fn read_folder(folder: &Path, prefix: &str, files: &mut Vec<(String, Vec<u8>)>) -> Fallible<()> {
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.push((name, fs::read(entry.path())?));
        }
    }
    Ok(())
}
