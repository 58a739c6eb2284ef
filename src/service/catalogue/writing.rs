//! Transactions that rely on cards or formats, such as saving a deck.

use std::collections::BTreeSet;
use std::sync::Arc;

use quarterdeck_cards::catalogue::{FormatId, author_of};
use quarterdeck_cards::deck::DeckList;

use super::{CatalogueCache, LoadedSystem, unknown_format};
use crate::error::{Error, Result};
use crate::ids::Username;
use crate::store::Tx;
use crate::store::catalogue::{self, Fans, LayerId, versions};

/// What a transaction relies on, besides the system owner's layer.
#[derive(Debug, Clone)]
pub struct Uses {
    format: FormatId,
    card_authors: BTreeSet<Username>,
}

impl Uses {
    pub fn format(format: &str) -> Self {
        Self { format: format.into(), card_authors: BTreeSet::new() }
    }

    pub fn and_cards(mut self, cards: &DeckList) -> Self {
        let authors = cards.entries().iter().filter_map(|entry| entry.card.author());
        self.card_authors.extend(authors.map(|author| Username(author.to_owned())));
        self
    }

    fn fans(&self, system: &LoadedSystem) -> BTreeSet<Username> {
        let id = self.format.as_str();
        let behind = system.format(id).map(|format| system.fans_behind(id, &format.spec));
        let of_format = behind.into_iter().flatten().chain(author_of(id));
        of_format.map(|fan| Username(fan.to_owned())).chain(self.card_authors.iter().cloned()).collect()
    }

    /// Holds the layers still until the transaction ends. Gives their fans if the system is behind on any.
    fn lock(&self, tx: &mut Tx, system: &LoadedSystem) -> Result<Option<BTreeSet<Username>>> {
        let fans = self.fans(system);
        versions::lock(tx, &system.row.id, &fans, None)?;
        Ok((!system.is_current(tx, &Fans::Only(fans.clone()))?).then_some(fans))
    }
}

/// Keeps a format from being deleted before the transaction ends, or fails if it has been.
pub fn hold_format(tx: &mut Tx, system: &str, format: &str) -> Result<()> {
    versions::lock(tx, system, &BTreeSet::from_iter(LayerId::holding(system, format).fan), None)?;
    catalogue::format_system(tx, format)?
        .filter(|holder| holder == system)
        .map(drop)
        .ok_or_else(|| unknown_format(format))
}

impl CatalogueCache {
    /// Runs a transaction on the newest version of what it uses, which cannot be changed, hidden or deleted
    /// before the commit. Edits of other fans' layers neither delay it nor wait for it.
    pub async fn write_on<T: Send + 'static>(
        self: &Arc<Self>,
        system: Arc<LoadedSystem>,
        uses: Uses,
        work: impl FnOnce(&mut Tx, &LoadedSystem) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let gone = || Error::not_found("system");
        let id = system.row.id.clone();
        let first_try = self.database.write(move |tx| match uses.lock(tx, &system)? {
            None => work(tx, &system).map(Ok),
            Some(fans) => Ok(Err((fans, uses, work))),
        });
        let (fans, uses, work) = match first_try.await? {
            Ok(outcome) => return Ok(outcome),
            Err(outdated) => outdated,
        };
        // A large change is read outside the transaction. What changes meanwhile is read inside it, under the
        // locks, so that constant edits cannot starve this write.
        let mut system = self.refresh_with(&id, fans.iter().map(|fan| &**fan)).await?.ok_or_else(gone)?;
        let second_try = self.database.write(move |tx| {
            while let Some(fans) = uses.lock(tx, &system)? {
                let stored = system.caught_up(tx, &Fans::Only(fans))?.ok_or_else(gone)?;
                system = Arc::new(system.succeeded_by(stored));
            }
            work(tx, &system)
        });
        second_try.await
    }
}
