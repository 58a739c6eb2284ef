//! Edits to a snapshot. Each keeps the compiled formats that it does not affect.
//!
//! `author` names a fan's layer, or with `None` the system owner's.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Format, Snapshot};
use crate::catalogue::{Entry, FormatId, Members, Set, System, author_of};

impl Snapshot {
    pub fn set_version(&mut self, version: u64) {
        self.version = version;
    }

    pub fn set_team(&mut self, owner: Option<&str>, members: Members) {
        self.catalogue.set_team(owner, members);
    }

    pub fn redefine(&mut self, system: System) {
        if self.catalogue.redefine(system) {
            self.forget_compiled(|_| true);
        }
    }

    pub fn replace_sets(&mut self, author: Option<&str>, sets: Vec<Set>) {
        self.catalogue.replace_sets(author, sets);
    }

    /// Adds cards to a layer, each in place of the one with its id.
    pub fn put_cards(&mut self, author: Option<&str>, cards: Vec<Entry>) {
        if !cards.is_empty() {
            self.catalogue.put_cards(author, cards);
            self.cards_changed(author);
        }
    }

    /// Makes these the layer's only formats.
    pub fn replace_formats(&mut self, author: Option<&str>, formats: Vec<Format>) {
        let kept: HashSet<_> = formats.iter().map(|format| &format.id).collect();
        let ids = self.formats().map(|format| &format.id);
        let mut changed: HashSet<_> =
            ids.filter(|id| author_of(id) == author && !kept.contains(id)).cloned().collect();
        self.official.retain(|format| !changed.contains(&format.id));
        self.fan.retain(|id, _| !changed.contains(id));
        for format in formats {
            if self
                .format(&format.id)
                .is_none_or(|old| (old.revision, &old.spec) != (format.revision, &format.spec))
            {
                changed.insert(format.id.clone());
                self.insert_format(format);
            }
        }
        self.formats_changed(&changed);
    }

    /// Adds a format, in place of the one with its id.
    pub fn put_format(&mut self, format: Format) {
        let changed = HashSet::from([format.id.clone()]);
        self.insert_format(format);
        self.formats_changed(&changed);
    }

    pub(super) fn insert_format(&mut self, format: Format) {
        // It may have been compiled for another snapshot.
        let format = Format { compiled: Arc::default(), ..format };
        if author_of(&format.id).is_some() {
            self.fan.insert(format.id.clone(), format);
            return;
        }
        let built_in = self.catalogue.game().map(|game| game.formats()).unwrap_or_default();
        let rank =
            |id: &FormatId| (built_in.iter().position(|known| id == known).unwrap_or(usize::MAX), id.clone());
        match self.official.binary_search_by_key(&rank(&format.id), |other| rank(&other.id)) {
            Ok(place) => self.official[place] = format,
            Err(place) => self.official.insert(place, format),
        }
    }

    /// A compiled format holds nothing of fans' cards, so only the owner's matter to it.
    fn cards_changed(&mut self, author: Option<&str>) {
        if author.is_none() {
            self.forget_compiled(|_| true);
        }
    }

    fn formats_changed(&mut self, changed: &HashSet<FormatId>) {
        if changed.is_empty() {
            return;
        }
        let is_heir = |format: &&Format| self.parents_of(format).any(|parent| changed.contains(parent));
        let descendants: HashSet<_> =
            self.formats().filter(is_heir).map(|format| format.id.clone()).collect();
        self.forget_compiled(|id| descendants.contains(id));
    }

    fn forget_compiled(&mut self, is_affected: impl Fn(&FormatId) -> bool) {
        for format in
            self.official.iter_mut().chain(self.fan.values_mut()).filter(|format| is_affected(&format.id))
        {
            format.compiled = Arc::default();
        }
    }
}
