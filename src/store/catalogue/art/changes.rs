//! Adds, replaces and removes the art of a set.

use std::sync::Arc;

use diesel::dsl::sum;
use diesel::prelude::*;
use quarterdeck_cards::catalogue::{CardId, SetId};
use quarterdeck_files::art::Side;

use super::files::{self, Files};
use super::schema::art;
use super::{Art, key_of};
use crate::error::Result;
use crate::store::catalogue::{LayerId, StoredSystem};
use crate::store::{Connection, on_backend};

#[derive(Debug, Clone)]
pub struct ArtChange {
    pub card: CardId,
    pub side: Side,
    /// `None` removes the art.
    pub new: Option<(Art, Arc<Files>)>,
}

#[derive(Debug, Clone)]
pub enum ArtChanges {
    /// Each is of another side or card.
    Some {
        set: SetId,
        changes: Vec<ArtChange>,
    },
    RemoveAll(SetId),
}

impl ArtChanges {
    pub fn set(&self) -> &SetId {
        match self {
            Self::Some { set, .. } | Self::RemoveAll(set) => set,
        }
    }

    /// The art that is replaced or removed.
    pub fn displaced<'a>(&'a self, before: &'a StoredSystem) -> Vec<&'a Art> {
        match self {
            Self::Some { set, changes } => {
                changes.iter().filter_map(|change| before.art(&change.card, set, change.side)).collect()
            }
            Self::RemoveAll(set) => before.art_in(set).map(|(_, art)| art).collect(),
        }
    }

    fn added(&self) -> Vec<&Art> {
        match self {
            Self::Some { changes, .. } => {
                changes.iter().flat_map(|change| &change.new).map(|(art, _)| art).collect()
            }
            Self::RemoveAll(_) => Vec::new(),
        }
    }

    pub fn changes_nothing(&self, before: &StoredSystem) -> bool {
        self.added().is_empty() && self.displaced(before).is_empty()
    }

    /// By how many bytes the author's total grows or shrinks.
    pub fn growth(&self, before: &StoredSystem) -> i64 {
        let total = |art: Vec<&Art>| art.iter().map(|art| i64::from(art.bytes)).sum::<i64>();
        total(self.added()) - total(self.displaced(before))
    }

    /// Files that lose their last use are left for [`files::erase_some_unused`].
    pub(in crate::store::catalogue) fn write(
        &self,
        connection: &mut Connection,
        layer: &LayerId,
        version: i64,
    ) -> Result<()> {
        match self {
            Self::Some { set, changes } => {
                changes.iter().try_for_each(|change| change.write(connection, layer, set, version))
            }
            Self::RemoveAll(set) => remove_set(connection, layer, set, version).map(drop),
        }
    }
}

impl ArtChange {
    fn write(&self, connection: &mut Connection, layer: &LayerId, set: &str, version: i64) -> Result<()> {
        let card = self.card.as_str();
        let is_back = self.side == Side::Back;
        let Some((new, files)) = &self.new else {
            let removed = (art::hash.eq(None::<&str>), art::version.eq(version));
            diesel::update(art::table.find((card, set, is_back))).set(removed).execute(connection)?;
            return Ok(());
        };
        files::insert(connection, layer, &new.hash, files)?;
        let (system, fan) = key_of(layer);
        let place = (art::card_id.eq(card), art::set_id.eq(set), art::is_back.eq(is_back));
        let details = (
            art::version.eq(version),
            art::hash.eq(&new.hash),
            art::fit.eq(new.fit.as_str()),
            art::width.eq(new.width as i32),
            art::height.eq(new.height as i32),
            art::bytes.eq(new.bytes as i32),
        );
        let insert = diesel::insert_into(art::table).values((
            place,
            art::system_id.eq(system),
            art::fan.eq(fan),
            details,
        ));
        let key = (art::card_id, art::set_id, art::is_back);
        on_backend!(connection => insert.on_conflict(key).do_update().set(details).execute(connection))?;
        Ok(())
    }
}

/// Removes all of a set's art, and gives the bytes that it counted.
pub(in crate::store::catalogue) fn remove_set(
    connection: &mut Connection,
    layer: &LayerId,
    set: &str,
    version: i64,
) -> Result<i64> {
    let (system, fan) = key_of(layer);
    let in_layer = art::table.filter(art::system_id.eq(system).and(art::fan.eq(fan)));
    let held = in_layer.filter(art::set_id.eq(set).and(art::hash.is_not_null()));
    let bytes: Option<i64> = held.select(sum(art::bytes)).first(connection)?;
    diesel::update(held).set((art::hash.eq(None::<&str>), art::version.eq(version))).execute(connection)?;
    Ok(bytes.unwrap_or(0))
}

pub(in crate::store::catalogue) fn erase_cards(connection: &mut Connection, cards: &[String]) -> Result<()> {
    diesel::delete(art::table.filter(art::card_id.eq_any(cards))).execute(connection)?;
    Ok(())
}
