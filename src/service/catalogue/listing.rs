//! Which systems, sets and formats appear in lists.

use quarterdeck_cards::catalogue::{Set, System, Viewer, Visibility};
use quarterdeck_cards::snapshot::Format;

use super::{CatalogueCache, LoadedSystem};
use crate::error::{Kind, Result};
use crate::store::catalogue::{self, SystemRow};

/// A list holds what is public and the viewer's own.
#[derive(Debug, Clone, Copy)]
pub struct Listing<'a> {
    pub viewer: Viewer<'a>,
    /// Holds the viewer's own archived things instead.
    pub archived: bool,
}

impl<'a> Listing<'a> {
    fn holds(self, owner: Option<&str>, visibility: Visibility, is_archived: bool) -> bool {
        let is_own = self.viewer.is(owner);
        is_archived == self.archived && (is_own || (visibility == Visibility::Public && !is_archived))
    }

    fn holds_system(self, edition: &LoadedSystem) -> bool {
        self.holds(edition.owner(), edition.catalogue().system().visibility, edition.row.is_archived)
    }

    pub fn sets(self, edition: &'a LoadedSystem) -> impl Iterator<Item = &'a Set> {
        edition.catalogue().sets().filter(move |set| {
            let is_archived = edition.labels.sets.get(set.id.as_str()).is_some_and(|label| label.is_archived);
            self.holds(edition.owner_of(&set.id), set.visibility, is_archived)
        })
    }

    pub fn formats(self, edition: &'a LoadedSystem) -> impl Iterator<Item = &'a Format> {
        edition.formats().filter(move |format| {
            let is_archived = edition.labels.archived_formats.contains(format.id.as_str());
            edition.is_visible_to(self.viewer)
                && self.holds(edition.owner_of(&format.id), format.spec.visibility, is_archived)
        })
    }
}

impl CatalogueCache {
    /// By id. While the database is away, those that are in memory.
    pub async fn systems(&self, listing: Listing<'_>) -> Result<Vec<(SystemRow, System)>> {
        let (viewer, archived) = (listing.viewer.name().map(str::to_owned), listing.archived);
        let stored = self
            .database
            .read(move |connection| catalogue::listed_systems(connection, viewer.as_deref(), archived));
        match stored.await {
            Err(error) if error.kind == Kind::Unavailable => {
                let mut editions = self.in_memory();
                editions.retain(|edition| listing.holds_system(edition));
                editions.sort_by(|left, right| left.row.id.cmp(&right.row.id));
                Ok(editions
                    .iter()
                    .map(|edition| (edition.row.clone(), edition.catalogue().system().clone()))
                    .collect())
            }
            stored => stored,
        }
    }

    /// The ids of one system's formats, or of every listed system's, in order. While the database is away,
    /// those that are in memory.
    pub async fn formats(&self, listing: Listing<'_>, system: Option<&str>) -> Result<Vec<String>> {
        let editions = match system {
            Some(system) => Vec::from_iter(self.get(system).await?),
            None => {
                let (viewer, archived) = (listing.viewer.name().map(str::to_owned), listing.archived);
                let stored = self.database.read(move |connection| {
                    catalogue::listed_formats(connection, viewer.as_deref(), archived)
                });
                match stored.await {
                    Err(error) if error.kind == Kind::Unavailable => self.in_memory(),
                    stored => return stored,
                }
            }
        };
        let mut ids = Vec::new();
        for edition in &editions {
            let is_open = system.is_some()
                || Listing { viewer: Viewer::Stranger, archived: false }.holds_system(edition);
            let listed = listing.formats(edition).map(|format| &format.id);
            ids.extend(
                listed
                    .filter(|id| is_open || listing.viewer.is(edition.owner_of(id)))
                    .map(ToString::to_string),
            );
        }
        ids.sort();
        Ok(ids)
    }
}
