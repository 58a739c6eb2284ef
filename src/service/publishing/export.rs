//! What a user has published, for the account's export. Private and archived things are included.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Card, Face, Set, System, author_of};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::Format;

use super::account_data::{layers_of, systems_of};
use crate::error::Result;
use crate::ids::Username;
use crate::service::AppState;
use crate::service::catalogue::{Art, LoadedSystem, Place, Revision};
use crate::store::catalogue::history;

/// A user's work in one system, as its owner or as a fan. Each list of revisions is newest first.
pub struct OwnLayer {
    pub system: Arc<LoadedSystem>,
    fan: Option<Username>,
}

/// Gives each of a user's layers. Only one system is held at a time.
pub async fn each_layer(
    app: &AppState,
    user: &Username,
    mut visit: impl AsyncFnMut(OwnLayer) -> Result<()>,
) -> Result<()> {
    for id in systems_of(app, user).await? {
        let Some(system) = app.catalogues.refresh_with(&id, [&**user]).await? else { continue };
        for layer in layers_of(&system, user) {
            visit(OwnLayer { system: system.with_private_values_of(layer.fan()), fan: layer.fan }).await?;
        }
    }
    Ok(())
}

impl OwnLayer {
    /// The system's definitions, if the user owns it.
    pub async fn definitions(&self, app: &AppState) -> Result<Vec<Revision<System>>> {
        if self.fan.is_some() {
            return Ok(Vec::new());
        }
        let id = self.system.row.id.clone();
        app.database.read(move |connection| history::of_system(connection, &id)).await
    }

    pub fn sets(&self) -> &[Set] {
        self.system.catalogue().sets_of(self.fan.as_deref())
    }

    pub fn cards(&self) -> impl Iterator<Item = &Arc<Card>> {
        let catalogue = self.system.catalogue();
        catalogue.cards_of(self.fan.as_deref()).map(|card| catalogue.card(card))
    }

    pub fn formats(&self) -> impl Iterator<Item = &Format> {
        self.system.formats().filter(|format| author_of(&format.id) == self.fan.as_deref())
    }

    pub fn art(&self) -> Vec<(Place, Art)> {
        let mut art: Vec<_> = self.system.art_of(self.fan.as_deref()).cloned().collect();
        art.sort_by(|left, right| left.0.cmp(&right.0));
        art
    }

    pub async fn card_before(&self, app: &AppState, card: &Card) -> Result<Vec<Revision<Face>>> {
        if card.revision <= 1 {
            return Ok(Vec::new());
        }
        let system = Arc::clone(&self.system);
        let id = card.id.clone();
        let all = app.database.read(move |connection| history::of_card(connection, system.catalogue(), &id));
        Ok(before(card.revision, all.await?))
    }

    pub async fn format_before(&self, app: &AppState, format: &Format) -> Result<Vec<Revision<FormatSpec>>> {
        let owned = format.clone();
        let all = app.database.read(move |connection| history::of_format(connection, &owned));
        Ok(before(format.revision, all.await?))
    }
}

fn before<T>(newest: u32, mut revisions: Vec<Revision<T>>) -> Vec<Revision<T>> {
    revisions.retain(|revision| (revision.number as u32) < newest);
    revisions
}
