//! Parts of systems, for judging a few decks without loading all the cards.

use std::sync::Arc;

use quarterdeck_cards::catalogue::SystemId;

use super::{CatalogueCache, LoadedSystem};
use crate::error::{Error, Result};
use crate::store::Connection;
use crate::store::catalogue::{self, Fans, StoredSystem, Wanted};
use crate::time::{Timestamp, today};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ExcerptKey {
    system: SystemId,
    wanted: Wanted,
    /// For an excerpt of the past, the version of each layer that it could hold, then and today.
    versions: Vec<(i64, i64)>,
}

impl CatalogueCache {
    /// Today's excerpts of some systems. One that has been deleted is left out.
    pub async fn excerpts(
        self: &Arc<Self>,
        wanted: Vec<(SystemId, Wanted)>,
    ) -> Result<Vec<Arc<LoadedSystem>>> {
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let cache = Arc::clone(self);
        let keys =
            wanted.into_iter().map(|(system, wanted)| ExcerptKey { system, wanted, versions: Vec::new() });
        let read = move |connection: &mut Connection| {
            keys.filter_map(|key| cache.current_excerpt(connection, key).transpose()).collect()
        };
        self.database.read(read).await
    }

    fn current_excerpt(
        &self,
        connection: &mut Connection,
        key: ExcerptKey,
    ) -> Result<Option<Arc<LoadedSystem>>> {
        if let Some(held) = self.excerpts.get(&key).filter(|held| held.date == today())
            && held.is_current(connection, &Fans::Only(held.fans()))?
        {
            return Ok(Some(held));
        }
        let Some(row) = catalogue::system(connection, &key.system)? else { return Ok(None) };
        let excerpt =
            Arc::new(LoadedSystem::excerpt(StoredSystem::excerpt(connection, row, &key.wanted, None)?));
        self.excerpts.insert(key, Arc::clone(&excerpt));
        Ok(Some(excerpt))
    }

    /// An excerpt of a past moment. Moments at which the `versions` were the same share one.
    pub(super) async fn past_excerpt(
        &self,
        today: &LoadedSystem,
        wanted: Wanted,
        moment: Timestamp,
        versions: Vec<(i64, i64)>,
        amend: impl FnOnce(&mut StoredSystem) + Send + 'static,
    ) -> Result<Arc<LoadedSystem>> {
        let key = ExcerptKey { system: today.row.id.clone(), wanted: wanted.clone(), versions };
        let row = today.row.clone();
        let load = async {
            let _load = match wanted.whole_layers {
                true => Some(self.loads.acquire().await.map_err(Error::internal)?),
                false => None,
            };
            let read = self.database.read(move |connection| {
                let mut excerpt = StoredSystem::excerpt(connection, row, &wanted, Some(moment))?;
                amend(&mut excerpt);
                Ok(Arc::new(LoadedSystem::excerpt(excerpt)))
            });
            read.await
        };
        self.excerpts.get_or_insert_async(&key, load).await
    }
}
