//! Which systems, sets and formats appear in lists.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Set, System, Viewer, Visibility, author_of};
use quarterdeck_cards::snapshot::Format;

use super::{CatalogueCache, FormatDetails, LoadedSystem, SystemRow};
use crate::error::{Kind, Result};
use crate::store::catalogue;

/// A list holds what is public, the viewer's own, and what the viewer sees as a member.
#[derive(Debug, Clone, Copy)]
pub struct Listing<'a> {
    pub viewer: Viewer<'a>,
    /// Holds the viewer's own archived things instead.
    pub archived: bool,
}

/// A format's id, and its system's.
pub type ListedFormat = (String, String);

impl<'a> Listing<'a> {
    fn holds(self, is_own: bool, visibility: Visibility, is_archived: bool) -> bool {
        is_archived == self.archived && (is_own || (visibility == Visibility::Public && !is_archived))
    }

    fn holds_system(self, system: &LoadedSystem) -> bool {
        let is_member = system.catalogue().role_of(self.viewer).is_some();
        self.holds(is_member, system.catalogue().system().visibility, system.row.is_archived)
    }

    pub fn sets(self, system: &'a LoadedSystem) -> impl Iterator<Item = &'a Set> {
        let sets = system.catalogue().sets();
        sets.filter(move |set| {
            let is_own = system.catalogue().is_own_layer(author_of(&set.id), self.viewer);
            self.holds(is_own, set.visibility, system.is_set_archived(&set.id))
        })
    }

    pub fn formats(self, system: &'a LoadedSystem) -> impl Iterator<Item = &'a Format> {
        system.formats().filter(move |format| {
            let is_archived = system.format_label(&format.id).is_some_and(|label| label.is_archived);
            let is_own = system.catalogue().sees_private_format(&format.id, self.viewer);
            system.is_visible_to(self.viewer) && self.holds(is_own, format.spec.visibility, is_archived)
        })
    }
}

impl CatalogueCache {
    /// By id. While the database is away, those that are in memory.
    pub async fn systems(&self, listing: Listing<'_>) -> Result<Vec<SystemRow>> {
        let viewer = listing.viewer.name().map(str::to_owned);
        let archived = listing.archived;
        let stored = self
            .database
            .read(move |connection| catalogue::listed_systems(connection, viewer.as_deref(), archived));
        match stored.await {
            Err(error) if error.kind == Kind::Unavailable => {
                let mut systems = self.in_memory();
                systems.retain(|system| listing.holds_system(system));
                systems.sort_by(|left, right| left.row.id.cmp(&right.row.id));
                Ok(systems.iter().map(|system| system.row.clone()).collect())
            }
            stored => stored,
        }
    }

    /// Each system with its definition. No system is loaded for it.
    pub async fn with_definitions(&self, rows: Vec<SystemRow>) -> Result<Vec<(SystemRow, System)>> {
        let in_memory = self.in_memory();
        let mut defined = Vec::with_capacity(rows.len());
        let mut unloaded = Vec::new();
        for row in rows {
            match in_memory.iter().find(|system| system.row == row) {
                Some(system) => defined.push((row, system.catalogue().system().clone())),
                None => unloaded.push(row),
            }
        }
        if unloaded.is_empty() {
            return Ok(defined);
        }
        let read = self.database.read(move |connection| {
            for row in unloaded {
                defined.extend(catalogue::definition(connection, &row)?.map(|definition| (row, definition)));
            }
            defined.sort_by(|left, right| left.0.id.cmp(&right.0.id));
            Ok(defined)
        });
        read.await
    }

    /// One system's formats, or every listed system's, by id. While the database is away, those in memory.
    pub async fn formats(
        self: &Arc<Self>,
        listing: Listing<'_>,
        of_system: Option<&str>,
    ) -> Result<Vec<ListedFormat>> {
        let systems = match of_system {
            Some(system) => Vec::from_iter(self.get(system).await?),
            None => {
                let viewer = listing.viewer.name().map(str::to_owned);
                let archived = listing.archived;
                let stored = self.database.read(move |connection| {
                    catalogue::listed_formats(connection, viewer.as_deref(), archived)
                });
                match stored.await {
                    Err(error) if error.kind == Kind::Unavailable => self.in_memory(),
                    stored => return stored,
                }
            }
        };
        let public = Listing { viewer: Viewer::Stranger, archived: false };
        let mut listed = Vec::new();
        for system in &systems {
            let lists_all = of_system.is_some() || public.holds_system(system);
            let formats = listing.formats(system).filter(|format| {
                lists_all || system.catalogue().sees_private_format(&format.id, listing.viewer)
            });
            listed.extend(formats.map(|format| (format.id.to_string(), system.row.id.to_string())));
        }
        listed.sort();
        Ok(listed)
    }

    /// By id. No system is loaded for it.
    pub async fn format_details(self: &Arc<Self>, formats: Vec<ListedFormat>) -> Result<Vec<FormatDetails>> {
        let mut details = Vec::with_capacity(formats.len());
        let mut unloaded = Vec::new();
        for (id, system) in formats {
            if self.if_in_memory(&system).is_none() {
                unloaded.push(id);
            } else if let Some(system) = self.with_format(&id).await? {
                details.extend(system.format(&id).map(|format| system.format_details(format)));
            }
        }
        if !unloaded.is_empty() {
            details.extend(
                self.database
                    .read(move |connection| catalogue::format_details(connection, &unloaded))
                    .await?,
            );
            details.sort_by(|left, right| left.format.id.cmp(&right.format.id));
        }
        Ok(details)
    }
}
