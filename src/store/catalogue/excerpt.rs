//! Reads only the part of a system that some decks need, as it is or as it was at a moment.

use std::collections::BTreeSet;

use diesel::dsl::min;
use diesel::prelude::*;
use quarterdeck_cards::catalogue::{CardId, FormatId, author_of};

use super::layer::Layer;
use super::schema::{card_revisions, format_revisions};
use super::{LayerId, StoredSystem, SystemRow, cards, rows_of, versions};
use crate::error::Result;
use crate::store::Connection;
use crate::time::Timestamp;

/// What an excerpt must hold. It also holds the owner's formats, and whatever its formats extend.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Wanted {
    pub formats: BTreeSet<FormatId>,
    pub cards: BTreeSet<CardId>,
    /// Also every other card of the layers that are read.
    pub whole_layers: bool,
}

impl StoredSystem {
    /// An excerpt, at a moment or at the newest versions.
    pub fn excerpt(
        connection: &mut Connection,
        row: SystemRow,
        wanted: &Wanted,
        moment: Option<Timestamp>,
    ) -> Result<Self> {
        let version = match moment {
            Some(moment) => versions::at(connection, &LayerId::new(&row.id, None), moment)?.max(1),
            None => row.version,
        };
        let mut system = Self::empty(connection, row, version)?;
        system.add_layer(connection, None, version, wanted)?;

        // A fan's format can extend another's, so each layer that is read may call for more.
        let mut read = BTreeSet::new();
        while let Some(fan) = system.fans_needed(wanted).into_iter().find(|fan| !read.contains(fan)) {
            let version = match moment {
                Some(moment) => versions::at(connection, &system.layer_id(Some(&fan)), moment)?,
                None => versions::of_fan(connection, &system.row.id, &fan)?,
            };
            system.add_layer(connection, Some(&fan), version, wanted)?;
            read.insert(fan);
        }
        Ok(system)
    }

    fn fans_needed(&self, wanted: &Wanted) -> BTreeSet<String> {
        let formats = wanted.formats.iter().filter_map(|id| self.snapshot.format(id));
        let behind_formats = formats.flat_map(|format| self.snapshot.fans_behind(&format.id, &format.spec));
        let of_formats = wanted.formats.iter().filter_map(|id| author_of(id));
        let of_cards = wanted.cards.iter().filter_map(CardId::author);
        of_cards.chain(of_formats).chain(behind_formats).map(str::to_owned).collect()
    }

    fn add_layer(
        &mut self,
        connection: &mut Connection,
        fan: Option<&str>,
        version: i64,
        wanted: &Wanted,
    ) -> Result<()> {
        let id = self.layer_id(fan);
        let (layer, sets) = Layer::read(connection, &self.row, &id, version)?;
        let definition = self.snapshot.catalogue().system();
        let cards = if wanted.whole_layers {
            cards::all(connection, &id, &layer, definition)?
        } else {
            let in_layer =
                wanted.cards.iter().filter(|card| id.system == card.system() && card.author() == fan);
            cards::named(connection, &id, &layer, definition, &Vec::from_iter(in_layer.map(CardId::as_str)))?
        };
        self.put_layer(connection, fan, layer, sets, cards)
    }

    /// When the system first had both a format and some of its owner's cards.
    pub fn first_usable_at(&self, connection: &mut Connection, format: &str) -> Result<Option<Timestamp>> {
        let first_revision =
            format_revisions::table.find((format, 1)).select(format_revisions::since_version);
        let Some(version) = first_revision.first(connection).optional()? else { return Ok(None) };
        let with_format =
            versions::published_at(connection, &LayerId::holding(&self.row.id, format), version)?;

        let cards = rows_of!(card_revisions::author_id, self.row.id.as_str(), None::<&str>);
        let version: Option<i64> = cards.select(min(card_revisions::since_version)).first(connection)?;
        let with_cards = versions::published_at(connection, &self.layer_id(None), version.unwrap_or(1))?;
        Ok(with_format.max(with_cards))
    }
}
