//! What a save asks for, and the content that results.

use std::collections::HashSet;

use quarterdeck_cards::catalogue::{FormatId, Viewer, Visibility};
use quarterdeck_cards::deck::{DeckEntry, DeckList, Meta};
use quarterdeck_cards::json::FieldError;
use quarterdeck_cards::text::{fold, join_prose};

use super::access::obstacle_to_sharing;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::service::catalogue::{LoadedSystem, unknown_format};
use crate::store::decks::Content;

/// The fields that a save sets. One that is `None` stays as it is, or at first takes its default.
#[derive(Debug, Clone, Default)]
pub struct DeckChanges {
    pub name: Option<String>,
    pub description: Option<String>,
    pub tags: Option<Vec<String>>,
    pub visibility: Option<Visibility>,
    pub format: Option<String>,
    pub cards: Option<DeckList>,
    pub meta: Option<MetaChange>,
}

#[derive(Debug, Clone)]
pub enum MetaChange {
    Replace(Meta),
    /// A JSON Merge Patch.
    Merge(Meta),
}

impl DeckChanges {
    /// Sets everything but the visibility.
    pub(super) fn to(content: Content) -> Self {
        Self {
            name: Some(content.name),
            description: Some(content.description),
            tags: Some(content.tags),
            visibility: None,
            format: Some(content.format.to_string()),
            cards: Some(content.cards),
            meta: Some(MetaChange::Replace(content.meta)),
        }
    }

    /// Whether the result would hold anything of `base` that the changes do not say themselves.
    pub(super) fn keeps_any_of(&self, base: &Content) -> bool {
        self.name.is_none()
            || self.format.is_none()
            || self.cards.is_none()
            || (self.description.is_none() && !base.description.is_empty())
            || (self.tags.is_none() && !base.tags.is_empty())
            || (!matches!(self.meta, Some(MetaChange::Replace(_))) && !base.meta.is_empty())
    }

    /// The content that results, if the caller may save it. `history` holds revisions of the deck, the newest
    /// first. Their formats and cards stay usable even if an admin has since hidden them.
    pub(super) fn applied_to(
        self,
        history: &[&Content],
        system: &LoadedSystem,
        caller: &Caller,
    ) -> Result<Content> {
        let base = history.first();
        let format =
            self.format.map(FormatId::from).or(base.map(|base| base.format.clone())).unwrap_or_default();
        if history.iter().all(|earlier| earlier.format != format) {
            system.judge(&format, caller.catalogue_viewer())?;
        } else if system.format(&format).is_none() {
            return Err(unknown_format(&format));
        }
        let cards = self.cards.or_else(|| base.map(|base| base.cards.clone())).unwrap_or_default();
        check_cards(system, &cards, history, Viewer::User(&caller.user))?;
        check_printings(system, &cards, history, Viewer::User(&caller.user))?;
        let held = base.map(|base| base.meta.clone()).unwrap_or_default();
        let meta = match self.meta {
            None => held,
            Some(MetaChange::Replace(meta)) => meta,
            Some(MetaChange::Merge(patch)) => {
                held.patched(&patch).map_err(|cause| FieldError::new("/meta", cause))?
            }
        };
        let content = Content {
            name: self.name.or(base.map(|base| base.name.clone())).unwrap_or_default(),
            description: self.description.or(base.map(|base| base.description.clone())).unwrap_or_default(),
            tags: self.tags.map(distinct).or(base.map(|base| base.tags.clone())).unwrap_or_default(),
            visibility: self.visibility.or(base.map(|base| base.visibility)).unwrap_or_default(),
            system: system.row.id.clone(),
            format,
            cards: cards.merged(),
            meta,
        };
        match obstacle_to_sharing(system, &content).filter(|_| content.visibility.is_shared()) {
            Some(obstacle) => Err(Error::field(
                "private_cards",
                "/visibility",
                format!("The deck cannot be shared: {obstacle}."),
            )),
            None => Ok(content),
        }
    }
}

/// Tags are found whatever their case and accents, so those that differ only in that are one.
fn distinct(mut tags: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    tags.retain(|tag| seen.insert(fold(tag)));
    tags
}

fn check_cards(system: &LoadedSystem, cards: &DeckList, history: &[&Content], owner: Viewer) -> Result<()> {
    let catalogue = system.catalogue();
    let in_system = history.iter().filter(|earlier| earlier.system == system.row.id);
    let held: HashSet<_> =
        in_system.flat_map(|earlier| earlier.cards.entries()).map(|entry| &entry.card).collect();
    let sees_system = system.is_visible_to(owner);
    let mut faults = Vec::new();
    for (index, card) in cards.entries().iter().map(|entry| &entry.card).enumerate() {
        let is_visible = sees_system && catalogue.find(card.as_str(), owner).is_some();
        if !is_visible && !held.contains(card) {
            let message = format!("There is no card {card} in {}.", catalogue.system().name);
            faults.push(FieldError::new(format!("/cards/{index}/card"), message));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(Error::fields("unknown_card", faults)) }
}

/// A printing that the deck has had before may stay, even if its set has since lost the card.
fn check_printings(
    system: &LoadedSystem,
    cards: &DeckList,
    history: &[&Content],
    owner: Viewer,
) -> Result<()> {
    let catalogue = system.catalogue();
    let earlier = history.iter().flat_map(|earlier| earlier.cards.entries());
    let held: HashSet<_> =
        earlier.filter_map(|entry| Some((&entry.card, entry.printing.as_ref()?))).collect();
    let fault = |(index, entry): (usize, &DeckEntry)| {
        let set = entry.printing.as_ref().filter(|set| !held.contains(&(&entry.card, *set)))?;
        let card = catalogue.find(entry.card.as_str(), owner).filter(|_| system.is_visible_to(owner));
        let printings = card.into_iter().flat_map(|card| &catalogue.card(card).printings);
        let sets =
            printings.map(|printing| &printing.set).filter(|set| catalogue.visible_set(set, owner).is_some());
        let sets: Vec<_> = sets.collect();
        (!sets.contains(&set)).then(|| {
            let hint = if sets.is_empty() { "no set".to_owned() } else { join_prose(&sets, "and") };
            let message = format!("The set `{set}` does not have {}, which is in {hint}.", entry.card);
            FieldError::new(format!("/cards/{index}/printing"), message)
        })
    };
    let faults: Vec<_> = cards.entries().iter().enumerate().filter_map(fault).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}
