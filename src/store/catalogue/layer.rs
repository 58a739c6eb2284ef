//! One author's part of a system, and what is stored of it besides cards and rules.

use std::collections::{HashMap, HashSet};

use diesel::prelude::*;
use quarterdeck_cards::catalogue::{FormatId, Set, SetId, SystemId, author_of};
use serde::{Deserialize, Serialize};

use super::art::LayerArt;
use super::formats::FormatLabel;
use super::schema::{formats, sets};
use super::take_downs::{self, Kind};
use super::{SystemRow, rows_of};
use crate::error::{Error, Result};
use crate::ids::Username;
use crate::store::{Connection, from_name};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LayerId {
    pub system: SystemId,
    /// `None` for the system's owner.
    pub fan: Option<Username>,
}

impl LayerId {
    pub fn new(system: &str, fan: Option<&str>) -> Self {
        Self { system: system.into(), fan: fan.map(|fan| Username(fan.to_owned())) }
    }

    /// The layer of a set or a format.
    pub fn holding(system: &str, id: &str) -> Self {
        Self::new(system, author_of(id))
    }

    pub fn fan(&self) -> Option<&str> {
        self.fan.as_deref()
    }

    /// Whose work it is; `None` for what is built in.
    pub fn author<'a>(&'a self, system: &'a SystemRow) -> Option<&'a Username> {
        self.fan.as_ref().or(system.owner_id.as_ref())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SetLabel {
    pub description: String,
    pub is_archived: bool,
}

#[derive(Debug)]
pub(super) struct SetRecord {
    pub label: SetLabel,
    pub is_shared: bool,
    /// Printings older than this belong to a deleted set that had the same id.
    pub since_version: i64,
    /// The layer's version when the set last changed.
    pub version: i64,
    /// The layer's version when the set's release date last changed.
    pub release_version: i64,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = sets)]
struct SetRow {
    id: String,
    name: String,
    visibility: String,
    description: String,
    is_archived: bool,
    released_on: Option<String>,
    since_version: i64,
    version: i64,
    release_version: i64,
}

/// A layer at one version.
#[derive(Debug, Default)]
pub(super) struct Layer {
    pub version: i64,
    pub sets: HashMap<SetId, SetRecord>,
    pub formats: HashMap<FormatId, FormatLabel>,
    pub taken_down_sets: HashSet<String>,
    pub taken_down_formats: HashSet<String>,
    pub art: LayerArt,
}

impl Layer {
    /// The layer, and its sets in order of age. Names, labels, dates and visibility are always today's.
    pub(super) fn read(
        connection: &mut Connection,
        system: &SystemRow,
        id: &LayerId,
        version: i64,
    ) -> Result<(Self, Vec<Set>)> {
        let mut layer = Self { version, ..Self::default() };
        let sets = layer.read_sets(connection, system, id)?;

        let formats = rows_of!(formats::owner_id, system.id.as_str(), id.author(system));
        let formats = formats.select((formats::id, (formats::is_archived, formats::version)));
        let formats = formats.load::<(String, FormatLabel)>(connection)?;
        // An owner who was once a fan has rows in both layers.
        let formats = formats.into_iter().filter(|(format, _)| author_of(format) == id.fan());
        layer.formats = formats.map(|(id, label)| (id.into(), label)).collect();

        for (kind, id) in take_downs::in_layer(connection, id)? {
            match kind {
                Kind::Set => layer.taken_down_sets.insert(id),
                Kind::Format => layer.taken_down_formats.insert(id),
            };
        }
        Ok((layer, sets))
    }

    fn read_sets(
        &mut self,
        connection: &mut Connection,
        system: &SystemRow,
        id: &LayerId,
    ) -> Result<Vec<Set>> {
        let rows = rows_of!(sets::owner_id, system.id.as_str(), id.author(system))
            .filter(sets::since_version.le(self.version))
            .order((sets::since_version, sets::id))
            .select(SetRow::as_select());
        let mut rows: Vec<SetRow> = rows.load(connection)?;
        rows.retain(|set| author_of(&set.id) == id.fan());
        let mut sets = Vec::with_capacity(rows.len());
        for row in rows {
            let set = Set {
                id: row.id.into(),
                name: row.name,
                visibility: from_name(&row.visibility)?,
                released_on: row.released_on.map(|day| day.parse()).transpose().map_err(Error::internal)?,
            };
            let record = SetRecord {
                label: SetLabel { description: row.description, is_archived: row.is_archived },
                is_shared: set.visibility.is_shared(),
                since_version: row.since_version,
                version: row.version,
                release_version: row.release_version,
            };
            self.sets.insert(set.id.clone(), record);
            sets.push(set);
        }
        Ok(sets)
    }

    /// The sets whose cards may have become shared or private since an earlier state of the layer.
    pub(super) fn sets_reshared_since<'a>(&'a self, earlier: &'a Self) -> Vec<&'a str> {
        let is_reshared = |(id, then): &(&SetId, &SetRecord)| {
            let now = self.sets.get(*id);
            now.is_none_or(|now| now.is_shared != then.is_shared || now.since_version != then.since_version)
        };
        let reshared = earlier.sets.iter().filter(is_reshared).map(|(id, _)| id.as_str());
        let moderated = self.taken_down_sets.symmetric_difference(&earlier.taken_down_sets);
        reshared.chain(moderated.map(String::as_str)).collect()
    }
}
