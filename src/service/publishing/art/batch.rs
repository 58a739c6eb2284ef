//! Stores the pictures of an archive a few at a time, so that its size costs no memory and delays no other write.

use std::fs::File;
use std::sync::Arc;

use quarterdeck_cards::json::{FieldError, step};
use quarterdeck_files::art::{self, Fit, Names, Slot};

use super::archive::{Archive, invalid};
use super::{authorize, prepare, save};
use crate::error::{Error, Evidence, Kind, Result};
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::service::publishing::sets::SetTarget;
use crate::service::publishing::{Reservation, existing};
use crate::store::catalogue::art::ArtChange;

/// About how much one transaction writes.
const STEP_BYTES: usize = 1 << 20;
const STEP_PICTURES: usize = 100;

/// What became of an archive's files.
#[derive(Debug, Default)]
pub struct ArtReport {
    pub stored: usize,
    /// How many of those stored are pictures of whole cards.
    pub whole_cards: usize,
    pub unchanged: usize,
    /// Each file's path, with the reason.
    pub skipped: Vec<(String, String)>,
}

/// Refuses a caller who may not change the set, and reserves temporary space.
pub async fn make_room_on_disk(
    app: &AppState,
    target: &SetTarget,
    declared_bytes: Option<usize>,
) -> Result<Reservation> {
    authorized(app, target).await?;
    app.publishing.archive_intake.reserve(target.publisher.user(), declared_bytes)
}

async fn authorized(app: &AppState, target: &SetTarget) -> Result<Arc<LoadedSystem>> {
    let system = existing(app.catalogues.refresh_with(&target.layer.system, target.layer.fan()).await?)?;
    authorize(target, &system).map(|()| system)
}

/// An upload of several pictures that is under way.
pub struct ArtBatch {
    target: SetTarget,
    fit: Option<Fit>,
    system: Arc<LoadedSystem>,
    archive: Arc<parking_lot::Mutex<Archive>>,
    /// Each file that names a card: its index in the archive, its path, and the side that it is for.
    matched: Vec<(usize, String, Slot)>,
    /// How many of those have been read.
    done: usize,
    unsaved: Vec<ArtChange>,
    report: ArtReport,
}

impl ArtBatch {
    /// Finds the card of each file, and decodes none yet.
    pub async fn open(
        app: &AppState,
        target: SetTarget,
        file: File,
        name: Option<String>,
        fit: Option<Fit>,
    ) -> Result<Self> {
        let system = authorized(app, &target).await?;
        let requester = target.publisher.requester();
        let open = move || {
            let (archive, paths) = Archive::open(file, name)?;
            let files: Vec<_> =
                paths.into_iter().enumerate().filter(|(_, path)| !art::is_clutter(path)).collect();
            let slots =
                assign(&system, &target.id, &Vec::from_iter(files.iter().map(|(_, path)| path.as_str())));
            let mut matched = Vec::new();
            let mut report = ArtReport::default();
            for ((index, path), slot) in files.into_iter().zip(slots) {
                match slot {
                    Ok(slot) => matched.push((index, path, slot)),
                    Err(cause) => report.skipped.push((path, cause.to_string())),
                }
            }
            let archive = Arc::new(archive.into());
            Ok(Self { target, fit, system, archive, matched, done: 0, unsaved: Vec::new(), report })
        };
        app.packing.run(&requester, open).await
    }

    /// How many pictures are done, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.matched.len())
    }

    /// Takes in the next picture, and says whether there was one. A bad picture is skipped.
    pub async fn step(&mut self, app: &AppState) -> Result<bool> {
        let Some((index, path, (card, side))) = self.matched.get(self.done).cloned() else {
            return Ok(false);
        };
        let current = self.system.art(&card, &self.target.id, side).cloned();
        let archive = Arc::clone(&self.archive);
        let fit = self.fit;
        let read = move || prepare(&archive.lock().read(index)?, fit, current.as_ref());
        match app.packing.run(&self.target.publisher.requester(), read).await {
            Ok(None) => self.report.unchanged += 1,
            Ok(new) => self.unsaved.push(ArtChange { card, side, new }),
            Err(error) if error.kind == Kind::Invalid => {
                self.report.skipped.push((path, error.detail.clone()))
            }
            Err(error) => return Err(self.interrupted(&error)),
        }
        self.done += 1;
        let bytes: usize =
            self.unsaved.iter().flat_map(|change| &change.new).map(|(art, _)| art.bytes as usize).sum();
        if bytes >= STEP_BYTES || self.unsaved.len() >= STEP_PICTURES || self.done == self.matched.len() {
            self.save(app).await.map_err(|error| self.interrupted(&error))?;
        }
        Ok(true)
    }

    async fn save(&mut self, app: &AppState) -> Result<()> {
        let changes = std::mem::take(&mut self.unsaved);
        let stored = changes.len();
        let whole_cards =
            changes.iter().flat_map(|change| &change.new).filter(|(art, _)| art.fit == Fit::Card).count();
        self.system = save(app, &self.target, changes).await?;
        self.report.stored += stored;
        self.report.whole_cards += whole_cards;
        Ok(())
    }

    fn interrupted(&self, error: &Error) -> Error {
        match self.report.stored {
            0 => error.clone(),
            stored => error.clone().adding(&format!("The {stored} pictures before that are stored.")),
        }
    }

    /// The report, or a refusal if no file was of use.
    pub fn finish(self) -> Result<ArtReport> {
        let report = self.report;
        if report.stored + report.unchanged > 0 {
            return Ok(report);
        }
        let Some((path, reason)) = report.skipped.first() else {
            return Err(invalid("The ZIP holds no file."));
        };
        let errors =
            report.skipped.iter().map(|(path, reason)| FieldError::new(step(path), reason)).collect();
        Err(invalid(format!("No picture could be used. {path}: {reason}"))
            .with(Evidence { errors, ..Evidence::default() }))
    }
}

fn assign(system: &LoadedSystem, set: &str, paths: &[&str]) -> Vec<Result<Slot, art::Unmatched>> {
    let catalogue = system.catalogue();
    let names = catalogue.in_set(set).into_iter().map(|card| catalogue.card(card)).map(|card| Names {
        id: &card.id,
        name: &card.face.name,
        back_name: card.face.back.as_ref().map(|back| back.name.as_str()),
        number: card.printing(set).and_then(|printing| printing.number.as_deref()),
    });
    art::assign(set, &Vec::from_iter(names), paths)
}
