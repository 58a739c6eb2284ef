//! Giving printings art, and taking it away. Neither makes a revision of the card.

mod archive;
mod batch;

use std::sync::Arc;

pub use archive::MAX_ARCHIVE_BYTES;
pub use batch::{ArtBatch, ArtReport, make_room_on_disk};
use quarterdeck_cards::catalogue::{Card, CardId, SetId, Viewer};
use quarterdeck_cards::text::join_prose;
use quarterdeck_files::art::{Fit, Side};
use sha2::{Digest, Sha256};

use super::commit::commit;
use super::sets::SetTarget;
use super::{Publisher, existing};
use crate::error::{Error, Kind, Result};
use crate::pictures::upload::{self, Prepared, UploadError};
use crate::service::catalogue::LoadedSystem;
use crate::service::{AppState, Precondition};
use crate::store::catalogue::Edit;
use crate::store::catalogue::art::files::Files;
use crate::store::catalogue::art::{Art, ArtChange, ArtChanges};

/// One side of a printing whose art the caller may change.
pub struct ArtTarget {
    set: SetTarget,
    system: Arc<LoadedSystem>,
    card: CardId,
    side: Side,
}

pub struct SavedArt {
    pub system: Arc<LoadedSystem>,
    pub set: SetId,
    pub is_new: bool,
}

impl ArtTarget {
    /// `set` may be left out for a card that is in one set.
    pub async fn find(
        app: &AppState,
        publisher: Publisher,
        card: CardId,
        set: Option<&str>,
        side: Side,
    ) -> Result<Self> {
        let missing = || Error::not_found("card");
        let system = app.catalogues.refresh_with(card.system(), card.author()).await?;
        let system = system.filter(|system| publisher.sees(system)).ok_or_else(missing)?;
        let catalogue = system.catalogue();
        let index = catalogue.index_of(card.as_str()).filter(|index| publisher.sees_card(&system, *index));
        let set = match set {
            Some(set) => index.map(|_| set.to_owned()).ok_or_else(missing)?,
            None => only_set(&system, catalogue.card(index.ok_or_else(missing)?), publisher.viewer())?,
        };
        let set = SetTarget::find(app, publisher, card.system(), &set, Precondition::None).await?;
        authorize(&set, &system)?;
        Ok(Self { set, system, card, side })
    }

    pub async fn put(self, app: &AppState, file: Vec<u8>, fit: Option<Fit>) -> Result<SavedArt> {
        let set = self.set.id.clone();
        check_place(&self.system, &self.card, &set, self.side)?;
        let current = self.system.art(&self.card, &set, self.side).cloned();
        let is_new = current.is_none();
        let requester = self.set.publisher.requester();
        let prepared = app.packing.run(&requester, move || prepare(&file, fit, current.as_ref()));
        let system = match prepared.await? {
            None => self.system,
            new => save(app, &self.set, vec![ArtChange { card: self.card, side: self.side, new }]).await?,
        };
        Ok(SavedArt { system, set, is_new })
    }

    pub async fn remove(self, app: &AppState) -> Result<()> {
        if self.system.art(&self.card, &self.set.id, self.side).is_none() {
            return Err(Error::not_found("art"));
        }
        save(app, &self.set, vec![ArtChange { card: self.card, side: self.side, new: None }]).await.map(drop)
    }
}

/// Removes all of a set's art, even that of cards which have left it.
pub async fn remove_all(app: &AppState, target: SetTarget) -> Result<()> {
    let set = target.clone();
    let planner = move |system: &LoadedSystem| {
        authorize(&set, system)?;
        Ok((Edit::Art(ArtChanges::RemoveAll(set.id.clone())), ()))
    };
    commit(app, &target.publisher.requester(), &target.layer, planner).await.map(drop)
}

fn authorize(set: &SetTarget, system: &LoadedSystem) -> Result<()> {
    set.must_exist(system)?;
    set.authorize(system)
}

fn only_set(system: &LoadedSystem, card: &Card, viewer: Viewer) -> Result<String> {
    let sets =
        card.printings.iter().filter_map(|printing| system.catalogue().visible_set(&printing.set, viewer));
    let sets: Vec<_> = sets.map(|set| set.id.to_string()).collect();
    let message = match sets.as_slice() {
        [only] => return Ok(only.clone()),
        [] => "Art belongs to a printing, and no set holds this card.".to_owned(),
        several => format!("Art belongs to a printing, so name one set: {}.", join_prose(several, "or")),
    };
    Err(Error::field("invalid_field", "/set", message))
}

/// Refuses art for a printing or a side that does not exist.
fn check_place(system: &LoadedSystem, card: &CardId, set: &str, side: Side) -> Result<()> {
    let catalogue = system.catalogue();
    let found = catalogue.index_of(card.as_str()).map(|index| catalogue.card(index));
    match found.filter(|card| card.is_in(set)) {
        None => Err(Error::field("invalid_field", "/set", format!("The set `{set}` does not hold {card}."))),
        Some(card) if side == Side::Back && card.face.back.is_none() => {
            Err(Error::field("invalid_field", "/face", format!("{} has no back face.", card.id)))
        }
        Some(_) => Ok(()),
    }
}

/// The art to store for a file; `None` if that is the `current` art. It keeps a core busy.
fn prepare(file: &[u8], fit: Option<Fit>, current: Option<&Art>) -> Result<Option<(Art, Arc<Files>)>> {
    let hash = hash_of(file);
    if current.is_some_and(|current| current.hash == hash && fit.is_none_or(|fit| fit == current.fit)) {
        return Ok(None);
    }
    let Prepared { width, height, small, large } = upload::prepare(file).map_err(refusal)?;
    let fit = fit.unwrap_or_else(|| upload::likely_fit(width, height));
    let art = Art { hash, fit, width, height, bytes: (small.len() + large.len()) as u32 };
    Ok(Some((art, Arc::new(Files { small, large }))))
}

/// What a picture is known by: the SHA-256 of its file, in hexadecimal.
pub fn hash_of(file: &[u8]) -> String {
    Sha256::digest(file).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn refusal(error: UploadError) -> Error {
    match error {
        UploadError::Encoding(cause) => Error::internal(cause),
        UploadError::TooLarge(_) => Error::new(Kind::Invalid, "picture_too_large", error.to_string()),
        _ => Error::new(Kind::Invalid, "invalid_picture", error.to_string()),
    }
}

async fn save(app: &AppState, target: &SetTarget, changes: Vec<ArtChange>) -> Result<Arc<LoadedSystem>> {
    let set = target.clone();
    let planner = move |system: &LoadedSystem| {
        authorize(&set, system)?;
        for change in changes.iter().filter(|change| change.new.is_some()) {
            check_place(system, &change.card, &set.id, change.side)?;
        }
        Ok((Edit::Art(ArtChanges::Some { set: set.id.clone(), changes: changes.clone() }), ()))
    };
    existing(commit(app, &target.publisher.requester(), &target.layer, planner).await?.1)
}
