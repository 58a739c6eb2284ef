//! Finds many cards at once, by id or by name.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use quarterdeck_cards::catalogue::{CardIndex, Viewer, system_of};

use super::LoadedSystem;
use crate::error::{Error, Result};
use crate::service::AppState;

/// Each may have to be loaded.
const MAX_SYSTEMS: usize = 20;
/// A name finds all of its namesakes, of which there can be any number.
const MAX_FOUND: usize = 10_000;

#[derive(Default)]
pub struct Lookup<'a> {
    /// Each card once, in the order asked.
    pub cards: Vec<(Arc<LoadedSystem>, CardIndex)>,
    pub not_found: Vec<&'a str>,
}

/// `ids` may be of any system. `names` find the cards in print of the system `home`.
pub async fn look_up<'a>(
    app: &AppState,
    viewer: Viewer<'_>,
    home: &str,
    ids: &'a [String],
    names: &'a [String],
) -> Result<Lookup<'a>> {
    let home = app.catalogues.system(home, viewer).await?.with_private_values_for(viewer);
    let systems = systems_of(app, viewer, ids).await?;
    let by_id = ids.iter().map(|id| {
        let found = systems
            .get(system_of(id))
            .and_then(|system| Some((system, system.catalogue().find(id, viewer)?)));
        (id, Vec::from_iter(found))
    });
    let by_name = names.iter().map(|name| {
        let official = home.catalogue().named(name).filter(|index| home.catalogue().is_official(*index));
        (name, official.map(|index| (&home, index)).collect())
    });
    let mut lookup = Lookup::default();
    let mut seen = HashSet::new();
    let mut matches = 0;
    for (wanted, cards) in by_id.chain(by_name) {
        matches += cards.len();
        if matches > MAX_FOUND {
            let message = format!("These names find more than {MAX_FOUND} cards. Search instead.");
            return Err(Error::field("invalid_field", "/names", message));
        } else if cards.is_empty() {
            lookup.not_found.push(wanted);
        }
        let new =
            cards.into_iter().filter(|(system, index)| seen.insert(&system.catalogue().card(*index).id));
        lookup.cards.extend(new.map(|(system, index)| (Arc::clone(system), index)));
    }
    Ok(lookup)
}

/// Those of the cards' systems that the viewer can see.
async fn systems_of<'a>(
    app: &AppState,
    viewer: Viewer<'_>,
    cards: &'a [String],
) -> Result<BTreeMap<&'a str, Arc<LoadedSystem>>> {
    let ids: BTreeSet<_> = cards.iter().map(|card| system_of(card)).collect();
    if ids.len() > MAX_SYSTEMS {
        return Err(Error::field(
            "invalid_field",
            "/ids",
            format!("Ask of at most {MAX_SYSTEMS} systems at once."),
        ));
    }
    let mut systems = BTreeMap::new();
    for id in ids {
        let system = app.catalogues.get(id).await?.filter(|system| system.is_visible_to(viewer));
        systems.extend(system.map(|system| (id, system.with_private_values_for(viewer))));
    }
    Ok(systems)
}
