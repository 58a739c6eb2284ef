//! Closes a game to spectators once it has shown a card that an admin has taken down.
//!
//! Its views and events name the card, and cannot be read without it. Players keep the game.

use std::collections::BTreeSet;
use std::sync::Arc;

use quarterdeck_cards::catalogue::{CardId, Viewer};

use super::game::GameAtVersion;
use super::pinned_cards::may_hold_fan_cards;
use super::shown_cards::shown_fan_cards;
use crate::error::{Error, Kind, Result};
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::store::Connection;
use crate::store::catalogue::{history, take_downs};

pub(super) async fn check_open_to_spectators(app: &AppState, game: &Arc<GameAtVersion>) -> Result<()> {
    if game.state().is_none() || !may_hold_fan_cards(app, &game.table.id).await? {
        return Ok(());
    }
    let system = app.catalogues.system(&game.table.config.system, Viewer::Stranger).await?;
    // Only what has been shown counts, since a refusal would otherwise give away what a deck holds.
    let mut suspects = shown_fan_cards(app, game, None).await?;
    suspects.retain(|id| id.author().is_some_and(|author| take_downs::has_sets(&system, author)));
    // A card that another shared set holds is still public.
    suspects.retain(|id| system.catalogue().find(id.as_str(), Viewer::Stranger).is_none());
    if suspects.is_empty() {
        return Ok(());
    }
    if app.database.read(move |connection| is_any_taken_down(connection, &system, &suspects)).await? {
        let detail = "An admin took down a card that this game shows. Only its players can see it.";
        return Err(Error::new(Kind::Forbidden, "taken_down", detail));
    }
    Ok(())
}

fn is_any_taken_down(
    connection: &mut Connection,
    system: &LoadedSystem,
    cards: &BTreeSet<CardId>,
) -> Result<bool> {
    for author in BTreeSet::from_iter(cards.iter().map(CardId::author)) {
        let taken_down = take_downs::cards(connection, system, author)?;
        if taken_down.iter().any(|id| cards.contains(id.as_str())) {
            return Ok(true);
        }
    }
    // Deleting an account erases its cards' history, and with it which sets held them.
    for id in cards {
        if history::of_card(connection, system.catalogue(), id)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}
