//! The sets and cards that a user owns. Nobody else can read them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use quarterdeck_cards::catalogue::{CardId, CardSet, Catalogue, Viewer};
use quarterdeck_cards::deck::{DeckList, FormatSpec, Judge};
use quarterdeck_cards::json::{FieldError, step};
use quarterdeck_cards::snapshot::{Format, Snapshot};
use quarterdeck_files::{Charset, ImportedCounts};

use super::{AppState, Requester};
use crate::auth::{Caller, Scope, Visitor};
use crate::error::{Error, Result};
use crate::service::accounts::hold_account;
use crate::service::quotas::{Quota, Quotas};
use crate::store::collections;
pub use crate::store::collections::Collection;

const COLLECTIONS: Quota = Quota { of: "collections for each user", most: 100 };
const MAX_CARDS: usize = 30_000;
const MAX_COPIES: u32 = 9999;

/// A change to a collection.
pub struct CollectionEdit {
    pub sets: Option<Vec<String>>,
    /// `None` for a card to forget.
    pub cards: BTreeMap<CardId, Option<u32>>,
    pub mode: Mode,
}

/// What becomes of the counts that a collection has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Update,
    Add,
    /// As `Update`, and the counts that are not listed are forgotten.
    Replace,
}

/// The systems in which the caller has a collection, in order.
pub async fn systems(app: &AppState, caller: &Caller) -> Result<Vec<String>> {
    let user = caller.require(Scope::DecksRead)?.clone();
    app.database.read(move |connection| collections::systems_of(connection, &user)).await
}

/// An empty one, if the caller has none in a system that they can see.
pub async fn read(app: &AppState, caller: &Caller, system: &str) -> Result<Collection> {
    let user = caller.require(Scope::DecksRead)?.clone();
    let id = system.to_owned();
    match app.database.read(move |connection| collections::find(connection, &user, &id)).await? {
        Some(collection) => Ok(collection),
        None => app.catalogues.system(system, caller.catalogue_viewer()).await.map(|_| Collection::default()),
    }
}

/// A token that cannot read collections is not shown the result.
pub async fn change(
    app: &AppState,
    caller: &Caller,
    system: &str,
    changes: CollectionEdit,
) -> Result<Option<Collection>> {
    caller.require(Scope::DecksWrite)?;
    let system = app.catalogues.system(system, caller.catalogue_viewer()).await?;
    let caller = caller.clone();
    let quotas = Quotas::of(&app.settings);
    let written = app.database.write(move |tx| {
        let user = &caller.user;
        hold_account(tx, user)?;
        let held = collections::find(tx, user, &system.row.id)?;
        if held.is_none() {
            quotas.check(COLLECTIONS, || Ok(collections::systems_of(tx, user)?.len() as i64))?;
        }
        quotas.check_storage(tx, user, 0)?;
        let collection =
            changes.applied_to(held.unwrap_or_default(), system.catalogue(), caller.catalogue_viewer())?;
        collections::put(tx, user, &system.row.id, &collection)?;
        Ok(caller.with(Scope::DecksRead).map(|_| collection))
    });
    written.await
}

impl CollectionEdit {
    pub fn to_counts(counts: BTreeMap<CardId, u32>, mode: Mode) -> Self {
        Self {
            sets: None,
            cards: counts.into_iter().map(|(card, count)| (card, Some(count))).collect(),
            mode,
        }
    }

    /// What the collection has may stay, even if it has since been hidden.
    fn applied_to(self, mut held: Collection, catalogue: &Catalogue, viewer: Viewer) -> Result<Collection> {
        let name = &catalogue.system().name;
        if let Some(sets) = self.sets {
            let is_known =
                |set: &String| held.sets.contains(set) || catalogue.visible_set(set, viewer).is_some();
            if let Some(place) = sets.iter().position(|set| !is_known(set)) {
                return Err(Error::field(
                    "unknown_set",
                    format!("/sets/{place}"),
                    format!("{name} has no such set."),
                ));
            }
            held.sets = BTreeSet::from_iter(sets);
        }
        let pointer = |card: &CardId| format!("/cards{}", step(card.as_str()));
        for (card, _) in self.cards.iter().filter(|(_, count)| count.is_some()) {
            if !held.cards.contains_key(card) && catalogue.find(card.as_str(), viewer).is_none() {
                return Err(Error::field("unknown_card", pointer(card), format!("{name} has no such card.")));
            }
        }
        if self.mode == Mode::Replace {
            held.cards.clear();
        }
        for (card, count) in self.cards {
            let earlier = held.cards.remove(&card).filter(|_| self.mode == Mode::Add).unwrap_or(0);
            let Some(count) = count.map(|count| count.saturating_add(earlier)) else { continue };
            if count > MAX_COPIES {
                return Err(
                    FieldError::new(pointer(&card), format!("A count is at most {MAX_COPIES}.")).into()
                );
            }
            held.cards.insert(card, count);
        }
        if held.cards.len() > MAX_CARDS {
            let message =
                format!("A collection counts at most {MAX_CARDS} cards. Record whole sets instead.");
            return Err(FieldError::new("/cards", message).into());
        }
        Ok(held)
    }
}

pub async fn delete(app: &AppState, caller: &Caller, system: String) -> Result<()> {
    let user = caller.require(Scope::DecksWrite)?.clone();
    let deleted = app.database.write(move |tx| {
        hold_account(tx, &user)?;
        collections::delete(tx, &user, &system)
    });
    deleted.await?.then_some(()).ok_or_else(|| Error::not_found("collection"))
}

/// Reads a list as a deck list is read, in a format that has no rules.
pub async fn read_list(
    app: &AppState,
    caller: &Caller,
    system: &str,
    file: impl AsRef<[u8]> + Send + 'static,
    charset: Charset,
) -> Result<ImportedCounts> {
    let system = app.catalogues.system(system, caller.catalogue_viewer()).await?;
    let requester = Requester::user(&caller.user);
    let caller = caller.clone();
    let read = move || {
        let format = Format::new("_collection".into(), 0, FormatSpec::empty(system.row.id.clone()));
        let judge = Judge {
            snapshot: &system,
            format: &format,
            viewer: caller.catalogue_viewer(),
            date: system.date,
        };
        Ok(quarterdeck_files::import_counts(file.as_ref(), charset, &judge)?)
    };
    app.advising.run(&requester, read).await
}

/// The cards of which the visitor has a copy, or the cards in print of which they have none, if either is asked for.
pub async fn cards_if(
    app: &AppState,
    visitor: &Visitor,
    snapshot: Arc<Snapshot>,
    is_owned: Option<bool>,
) -> Result<Option<CardSet>> {
    let Some(is_owned) = is_owned else { return Ok(None) };
    let caller = visitor.signed_in()?.clone();
    let user = caller.require(Scope::DecksRead)?.clone();
    // A large collection takes milliseconds to look up, so that is done off the request thread too.
    let read = app.database.read(move |connection| {
        let catalogue = snapshot.catalogue();
        let viewer = caller.catalogue_viewer();
        let collection = collections::find(connection, &user, catalogue.id())?.unwrap_or_default();
        let sets = collection.sets.iter().filter(|set| catalogue.visible_set(set, viewer).is_some());
        let mut owned: CardSet = sets.flat_map(|set| catalogue.in_set(set)).collect();
        let mut lacking = CardSet::default();
        for (card, count) in &collection.cards {
            if *count > 0 { &mut owned } else { &mut lacking }.extend(catalogue.find(card.as_str(), viewer));
        }
        owned.difference_with(&lacking);
        if is_owned {
            return Ok(owned);
        }
        let mut others = catalogue.official().clone();
        others.difference_with(&owned);
        Ok(others)
    });
    read.await.map(Some)
}

/// The copies that a collection lacks for a list, in the list's order.
pub fn missing(collection: &Collection, catalogue: &Catalogue, viewer: Viewer, list: &DeckList) -> DeckList {
    let is_in_owned_set = |card: &CardId| {
        let printings = catalogue
            .find(card.as_str(), viewer)
            .into_iter()
            .flat_map(|card| &catalogue.card(card).printings);
        let mut sets = printings.filter_map(|printing| catalogue.visible_set(&printing.set, viewer));
        sets.any(|set| collection.sets.contains(set.id.as_str()))
    };
    let mut needed = IndexMap::<&CardId, u32>::new();
    list.entries().iter().for_each(|entry| *needed.entry(&entry.card).or_default() += entry.count.get());
    let lacking = needed.into_iter().map(|(card, needed)| match collection.cards.get(card) {
        Some(owned) => (card.clone(), None, needed.saturating_sub(*owned)),
        None => (card.clone(), None, if is_in_owned_set(card) { 0 } else { needed }),
    });
    // It is no longer than the list.
    DeckList::from_counts(lacking).unwrap_or_default()
}
