//! Closes a game to spectators who may not see its cards: those of a private system, and one that an admin has
//! taken down. Its views and events name the cards, and cannot be read without them. Players keep the game.

use std::collections::BTreeSet;
use std::sync::Arc;

use quarterdeck_cards::catalogue::{CardId, Viewer};

use super::game::GameAtVersion;
use super::pinned_cards::may_hold_fan_cards;
use super::shown_cards::shown_cards;
use crate::error::{Error, Kind, Result};
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::store::Connection;
use crate::store::catalogue::{history, take_downs};

pub(super) async fn check_may_watch(
    app: &AppState,
    game: &Arc<GameAtVersion>,
    viewer: Viewer<'_>,
) -> Result<()> {
    let config = &game.table.config;
    // A built-in system's own cards are always public.
    if !config.is_open_table() && (game.state().is_none() || !may_hold_fan_cards(app, &game.table.id).await?)
    {
        return Ok(());
    }
    let system = app.catalogues.get(&config.system).await?.ok_or_else(|| Error::not_found("game"))?;
    check_sees_system(&system, viewer)?;
    // Only what has been shown counts, since a refusal would otherwise give away what a deck holds.
    let mut suspects = shown_cards(app, game, None).await?;
    suspects.retain(|id| system.has_taken_down_sets(id.author()));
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

/// For someone who has the id of a table, and so may be told why it is closed.
pub(super) fn check_sees_system(system: &LoadedSystem, viewer: Viewer) -> Result<()> {
    let detail = "This table's game is private. Its owner can add you as a reader.";
    system
        .is_visible_to(viewer)
        .then_some(())
        .ok_or_else(|| Error::new(Kind::Forbidden, "not_a_member", detail))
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
