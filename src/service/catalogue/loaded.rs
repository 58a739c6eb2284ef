//! A system as this node holds it in memory.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use chrono::NaiveDate;
use quarterdeck_cards::catalogue::{Card, CardIndex, Viewer};
use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::snapshot::Snapshot;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::store::catalogue::{Labels, SystemRow};
use quarterdeck_cards::autocomplete::Names;

/// One version of a system, on one day. Rules are dated, so what is legal can change at midnight.
pub struct LoadedSystem {
    pub row: SystemRow,
    pub date: NaiveDate,
    pub labels: Arc<Labels>,
    pub names: Arc<Names>,
    /// The bulk download in gzip, packed when it is first asked for.
    pub bulk: OnceLock<Arc<[u8]>>,
    snapshot: Arc<Snapshot>,
    /// Each card's JSON as a stranger sees it, by position, written when it is first asked for.
    cards: Box<[OnceLock<Box<RawValue>>]>,
}

impl LoadedSystem {
    pub(super) fn new(row: SystemRow, snapshot: Snapshot, labels: Labels, date: NaiveDate) -> Self {
        let (names, cards) = (Arc::new(Names::new(snapshot.catalogue())), unwritten(&snapshot));
        let (snapshot, labels) = (Arc::new(snapshot), Arc::new(labels));
        Self { row, date, labels, names, bulk: OnceLock::new(), snapshot, cards }
    }

    pub(super) fn on(&self, date: NaiveDate) -> Self {
        Self {
            row: self.row.clone(),
            date,
            labels: Arc::clone(&self.labels),
            names: Arc::clone(&self.names),
            bulk: OnceLock::new(),
            snapshot: self.snapshot(),
            cards: unwritten(self),
        }
    }

    /// A viewer who can see the system, and sees no more of its owner's formats than all such viewers do.
    pub fn anyone(&self) -> Viewer<'_> {
        self.owner().filter(|_| !self.is_visible_to(Viewer::Stranger)).into()
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.snapshot)
    }

    /// Roughly how many bytes it takes, with its indexes and JSON.
    pub(super) fn weight(&self) -> usize {
        const BASE: usize = 64 << 10;
        const PER_CARD: usize = 1700;
        let cards = self.catalogue().cards();
        let values = |card: &Card| {
            card.face.attributes.values().map(|value| 100 + value.to_string().len()).sum::<usize>()
        };
        BASE + cards.map(|card| PER_CARD + 3 * (card.face.text.len() + values(card))).sum::<usize>()
    }

    /// The validator of a format that the viewer can see, for this edition's day.
    pub fn judge<'a>(&'a self, format: &str, viewer: Viewer<'a>) -> Result<Judge<'a>> {
        self.snapshot.judge(format, viewer, self.date).ok_or_else(|| unknown_format(format))
    }

    pub fn card_json(
        &self,
        position: CardIndex,
        write: impl FnOnce() -> Result<Box<RawValue>>,
    ) -> Result<&RawValue> {
        let slot = &self.cards[position.get()];
        match slot.get() {
            Some(json) => Ok(json),
            None => write().map(|json| &**slot.get_or_init(|| json)),
        }
    }
}

fn unwritten(snapshot: &Snapshot) -> Box<[OnceLock<Box<RawValue>>]> {
    snapshot.catalogue().cards().map(|_| OnceLock::new()).collect()
}

impl Deref for LoadedSystem {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

pub fn unknown_format(format: &str) -> Error {
    let format: String = format.chars().take(200).collect();
    Error::field("unknown_format", "/format", format!("There is no format `{format}`."))
}
