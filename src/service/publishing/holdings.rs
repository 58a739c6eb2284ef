//! All that one user has published, for exporting or deleting the account.

use std::collections::HashSet;

use quarterdeck_cards::catalogue::{CardId, Face, Printing, System, Visibility, author_of};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::Snapshot;
use serde::Serialize;
use utoipa::ToSchema;

use super::dependants::{Removal, is_free, is_set_in_others_decks};
use super::edits::next_version;
use super::locked_row;
use crate::error::Result;
use crate::ids::Username;
use crate::service::catalogue::LoadedSystem;
use crate::service::{AppState, Requester};
use crate::store::Tx;
use crate::store::catalogue::{self, usage};

/// What a user has published, private and archived things included.
#[derive(Default, Serialize, ToSchema)]
pub struct PublishedWork {
    systems: Vec<OwnSystem>,
    sets: Vec<OwnSet>,
    cards: Vec<OwnCard>,
    formats: Vec<OwnFormat>,
}

#[derive(Serialize, ToSchema)]
struct OwnSystem {
    id: String,
    #[serde(flatten)]
    #[schema(inline)]
    definition: System,
    archived: bool,
}

#[derive(Serialize, ToSchema)]
struct OwnSet {
    id: String,
    system: String,
    name: String,
    description: String,
    visibility: Visibility,
    archived: bool,
}

#[derive(Serialize, ToSchema)]
struct OwnCard {
    id: CardId,
    #[serde(flatten)]
    #[schema(inline)]
    face: Face,
    revision: u32,
    printings: Vec<Printing>,
}

#[derive(Serialize, ToSchema)]
struct OwnFormat {
    id: String,
    #[serde(flatten)]
    #[schema(inline)]
    definition: FormatSpec,
    archived: bool,
}

impl PublishedWork {
    fn add(&mut self, edition: &LoadedSystem, user: &str) {
        let (catalogue, is_own) = (edition.catalogue(), |id: &str| edition.owner_of(id) == Some(user));
        let system = || catalogue.id().to_string();
        if edition.owner() == Some(user) {
            let (definition, archived) = (catalogue.system().clone(), edition.row.is_archived);
            self.systems.push(OwnSystem { id: system(), definition, archived });
        }
        self.sets.extend(catalogue.sets().filter(|set| is_own(&set.id)).map(|set| {
            let label = edition.labels.of_set(&set.id);
            OwnSet {
                id: set.id.to_string(),
                system: system(),
                name: set.name.clone(),
                description: label.description,
                visibility: set.visibility,
                archived: label.is_archived,
            }
        }));
        self.cards.extend(catalogue.cards().filter(|card| is_own(card.id.slug())).map(|card| OwnCard {
            id: card.id.clone(),
            face: card.face.clone(),
            revision: card.revision,
            printings: card.printings.clone(),
        }));
        self.formats.extend(edition.formats().filter(|format| is_own(&format.id)).map(|format| OwnFormat {
            id: format.id.to_string(),
            definition: (*format.spec).clone(),
            archived: edition.labels.archived_formats.contains(format.id.as_str()),
        }));
    }
}

pub async fn export_for(app: &AppState, user: &Username) -> Result<PublishedWork> {
    let owner = user.clone();
    let systems =
        app.database.read(move |connection| usage::systems_with_work_of(connection, &owner)).await?;
    let requester = Requester::user(user);
    let mut holdings = PublishedWork::default();
    for system in systems {
        let (Some(edition), user) = (app.catalogues.refresh(&system).await?, user.clone()) else { continue };
        let add = move || {
            holdings.add(&edition, &user);
            Ok(holdings)
        };
        holdings = app.packing.run(&requester, add).await?;
    }
    Ok(holdings)
}

/// Deletes what a user has published and nobody else uses. The user's decks have been deleted already.
pub fn forget(tx: &mut Tx, user: &Username) -> Result<()> {
    for system in usage::systems_with_work_of(tx, user)? {
        let Some(row) = locked_row(tx, &system)? else { continue };
        let snapshot = catalogue::load(tx, &row)?;
        if snapshot.owner() == Some(user) && is_free(Removal::Delete.check_system(tx, &snapshot))? {
            catalogue::delete_system(tx, &system)?;
        } else {
            forget_within(tx, &snapshot, user)?;
        }
    }
    Ok(())
}

/// A system that stays keeps its owner's sets, which are the pool of every format in it.
fn forget_within(tx: &mut Tx, snapshot: &Snapshot, user: &str) -> Result<()> {
    let (mut kept_formats, mut kept_sets) = (HashSet::new(), HashSet::new());
    for format in snapshot.formats() {
        if snapshot.owner_of(&format.id) != Some(user) || usage::formats_have_decks(tx, &[&format.id], None)?
        {
            let mut next = Some(format);
            while let Some(kept) = next.filter(|format| kept_formats.insert(&format.id)) {
                kept_sets.extend(&kept.spec.sets);
                next = kept.spec.extends.as_ref().and_then(|parent| snapshot.format(parent));
            }
        }
    }
    let mut unused_sets = Vec::new();
    for id in snapshot.catalogue().sets().map(|set| &set.id) {
        if author_of(id) == Some(user)
            && !kept_sets.contains(id)
            && !is_set_in_others_decks(tx, snapshot, id)?
        {
            unused_sets.push(id);
        }
    }
    let mut version = next_version(tx, snapshot)?;
    let mut unused_formats = snapshot.formats().filter(|format| !kept_formats.contains(&format.id));
    unused_formats.try_for_each(|format| version.delete_format(&format.id))?;
    unused_sets.into_iter().try_for_each(|id| version.delete_set(id))?;
    version.erase_loose_cards(user)
}
