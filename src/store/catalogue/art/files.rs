//! The bytes of art. A layer has one copy of each picture, which its own lock guards.

use std::collections::BTreeSet;
use std::fmt;

use diesel::dsl::{exists, not};
use diesel::prelude::*;

use super::key_of;
use super::schema::{art, art_files};
use crate::error::Result;
use crate::store::catalogue::{LayerId, versions};
use crate::store::{Connection, on_backend};

/// SQLite overwrites what it deletes, so a step takes as long as writing these would.
const FILES_IN_A_STEP: i64 = 4;

/// A picture as JPEGs of two sizes.
pub struct Files {
    pub small: Vec<u8>,
    pub large: Vec<u8>,
}

impl fmt::Debug for Files {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Files").finish_non_exhaustive()
    }
}

pub(super) fn insert(connection: &mut Connection, layer: &LayerId, hash: &str, files: &Files) -> Result<()> {
    let (system, fan) = key_of(layer);
    let insert = diesel::insert_into(art_files::table).values((
        art_files::system_id.eq(system),
        art_files::fan.eq(fan),
        art_files::hash.eq(hash),
        art_files::small.eq(&files.small),
        art_files::large.eq(&files.large),
    ));
    on_backend!(connection => insert.on_conflict_do_nothing().execute(connection))?;
    Ok(())
}

pub fn small(connection: &mut Connection, layer: &LayerId, hash: &str) -> Result<Option<Vec<u8>>> {
    let (system, fan) = key_of(layer);
    Ok(art_files::table.find((system, fan, hash)).select(art_files::small).first(connection).optional()?)
}

pub fn large(connection: &mut Connection, layer: &LayerId, hash: &str) -> Result<Option<Vec<u8>>> {
    let (system, fan) = key_of(layer);
    Ok(art_files::table.find((system, fan, hash)).select(art_files::large).first(connection).optional()?)
}

/// Erases a few of a layer's files that no printing uses, and says whether it found any.
pub fn erase_some_unused(connection: &mut Connection, layer: &LayerId) -> Result<bool> {
    versions::lock(connection, &layer.system, &BTreeSet::from_iter(layer.fan.clone()), Some(layer))?;
    let (system, fan) = key_of(layer);
    let in_layer = art_files::table.filter(art_files::system_id.eq(system).and(art_files::fan.eq(fan)));
    let uses = art::table
        .filter(art::system_id.eq(system).and(art::fan.eq(fan)))
        .filter(art::hash.eq(art_files::hash.nullable()));
    let unused: Vec<String> =
        in_layer.filter(not(exists(uses))).select(art_files::hash).limit(FILES_IN_A_STEP).load(connection)?;
    Ok(diesel::delete(in_layer.filter(art_files::hash.eq_any(unused))).execute(connection)? > 0)
}

/// Erases a few of a deleted system's files, and says whether it found any.
pub(in crate::store::catalogue) fn erase_some(connection: &mut Connection, system: &str) -> Result<bool> {
    let in_system = art_files::table.filter(art_files::system_id.eq(system));
    let some: Vec<(String, String)> =
        in_system.select((art_files::fan, art_files::hash)).limit(FILES_IN_A_STEP).load(connection)?;
    for (fan, hash) in &some {
        diesel::delete(art_files::table.find((system, fan, hash))).execute(connection)?;
    }
    Ok(!some.is_empty())
}
