//! Which art each printing has. It changes with its layer's version, but has no history.

mod changes;
pub mod files;
mod schema;

use std::collections::HashMap;
use std::sync::Arc;

pub use changes::{ArtChange, ArtChanges};
pub(super) use changes::{erase_cards, remove_set};
use diesel::prelude::*;
use quarterdeck_cards::catalogue::{CardId, SetId, author_of};
use quarterdeck_files::art::{Fit, Side};

use self::schema::art;
use super::{LayerId, StoredSystem};
use crate::error::Result;
use crate::store::{Connection, from_name};

/// Roughly what one card's art takes in memory, and in its cached JSON.
const MEMORY_OF_A_CARD: usize = 800;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Art {
    /// The SHA-256 of the uploaded file, in hexadecimal.
    pub hash: String,
    pub fit: Fit,
    pub width: u32,
    pub height: u32,
    /// What it counts toward the storage quota.
    pub bytes: u32,
}

/// One side of a printing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub card: CardId,
    pub set: SetId,
    pub side: Side,
}

/// A layer's art, by card. A card that has left a set keeps its art there, in case it returns.
#[derive(Debug, Clone, Default)]
pub(super) struct LayerArt(Arc<HashMap<CardId, CardArt>>);

type CardArt = Arc<[(Place, Art)]>;

#[derive(Queryable, Selectable)]
#[diesel(table_name = art)]
struct Row {
    card_id: String,
    set_id: String,
    is_back: bool,
    hash: Option<String>,
    fit: String,
    width: i32,
    height: i32,
    bytes: i32,
}

/// A layer's key in the tables of art.
fn key_of(layer: &LayerId) -> (&str, &str) {
    (layer.system.as_str(), layer.fan().unwrap_or_default())
}

/// The places whose art was added, replaced or removed after a version, with their art today.
pub fn changed_since(
    connection: &mut Connection,
    layer: &LayerId,
    version: i64,
) -> Result<Vec<(Place, Option<Art>)>> {
    let (system, fan) = key_of(layer);
    let rows =
        art::table.filter(art::system_id.eq(system).and(art::fan.eq(fan)).and(art::version.gt(version)));
    let read = |row: Row| {
        let side = if row.is_back { Side::Back } else { Side::Front };
        let fit = from_name(&row.fit)?;
        let art = row.hash.map(|hash| Art {
            hash,
            fit,
            width: row.width as u32,
            height: row.height as u32,
            bytes: row.bytes as u32,
        });
        Ok((Place { card: row.card_id.as_str().into(), set: row.set_id.into(), side }, art))
    };
    rows.select(Row::as_select()).load(connection)?.into_iter().map(read).collect()
}

impl LayerArt {
    /// With what has changed since `version`, at which it was read.
    pub(super) fn caught_up(
        &self,
        connection: &mut Connection,
        layer: &LayerId,
        version: i64,
    ) -> Result<Self> {
        let mut by_card = Arc::clone(&self.0);
        for (place, art) in changed_since(connection, layer, version)? {
            let by_card = Arc::make_mut(&mut by_card);
            let card = place.card.clone();
            let mut held = by_card.remove(&card).map(|held| held.to_vec()).unwrap_or_default();
            held.retain(|(other, _)| *other != place);
            held.extend(art.map(|art| (place, art)));
            by_card.extend((!held.is_empty()).then(|| (card, held.into())));
        }
        Ok(Self(by_card))
    }

    pub(super) fn memory(&self) -> usize {
        self.0.len() * MEMORY_OF_A_CARD
    }
}

impl StoredSystem {
    /// An excerpt has no art.
    pub fn art(&self, card: &CardId, set: &str, side: Side) -> Option<&Art> {
        let held = self.layer(card.author()).art.0.get(card)?;
        held.iter().find(|(place, _)| place.set == set && place.side == side).map(|(_, art)| art)
    }

    /// All the art of one fan, or with `None` of the system's owner, in no order.
    pub fn art_of(&self, fan: Option<&str>) -> impl Iterator<Item = &(Place, Art)> {
        self.layer(fan).art.0.values().flat_map(|held| held.iter())
    }

    pub fn art_in<'a>(&'a self, set: &'a str) -> impl Iterator<Item = &'a (Place, Art)> {
        self.art_of(author_of(set)).filter(move |(place, _)| place.set == set)
    }
}
