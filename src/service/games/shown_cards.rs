//! Finds the cards that a game has shown. The open table keeps track of them. In the other games only fan cards
//! are secret, and those are found by searching the views and events for their ids.

use std::collections::BTreeSet;
use std::sync::Arc;

use quarterdeck_cards::catalogue::CardId;
use quarterdeck_games::engine::Seat;
use serde_json::Value;
use serde_json::value::RawValue;

use super::game::GameAtVersion;
use super::step::StoredEvent;
use super::storage;
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::store::from_json;

/// How many steps are searched for cards in one read.
const BATCH: usize = 100;

/// The fan cards that a game has shown to one seat, up to a version.
#[derive(Clone, Default)]
pub(super) struct ShownCards {
    version: i32,
    ids: BTreeSet<CardId>,
}

/// The secret cards that any view or event of a seat has named. Each call reads only the steps since the last.
pub(super) async fn shown_cards(
    app: &AppState,
    newest: &Arc<GameAtVersion>,
    seat: Option<Seat>,
) -> Result<BTreeSet<CardId>> {
    if let Some(known) = newest.state().and_then(|state| state.known_cards(seat)) {
        return Ok(known.into_iter().collect());
    }
    let key = (newest.table.id.clone(), seat);
    let mut shown = app.games.shown_cards.get(&key).unwrap_or_default();
    while shown.version < newest.step.version {
        let newest = Arc::clone(newest);
        let searched = app.database.read(move |connection| {
            let limit = BATCH.min((newest.step.version - shown.version) as usize);
            let steps = storage::steps(connection, &newest.table.id, shown.version, limit)?;
            shown.version = steps.last().ok_or_else(|| Error::not_found("game"))?.version;
            for step in steps {
                shown.add_step(&newest.at(step)?, seat)?;
            }
            Ok(shown)
        });
        shown = searched.await?;
        app.games.shown_cards.insert(key.clone(), shown.clone());
    }
    Ok(shown.ids)
}

impl ShownCards {
    fn add_step(&mut self, game: &GameAtVersion, seat: Option<Seat>) -> Result<()> {
        let system = &game.table.config.system;
        for event in &game.step.events {
            if let StoredEvent::Rules(recorded) = event
                && recorded.audience.includes(seat)
            {
                self.add_json(system, &recorded.event)?;
            }
        }
        game.state().map_or(Ok(()), |state| self.add_json(system, &state.view(seat)?))
    }

    fn add_json(&mut self, system: &str, json: &RawValue) -> Result<()> {
        // Every fan card's id holds a tilde, so most JSON need not be parsed.
        if json.get().contains('~') {
            self.add_value(system, &from_json(json.get())?);
        }
        Ok(())
    }

    fn add_value(&mut self, system: &str, value: &Value) {
        match value {
            Value::String(text) => {
                let id = CardId::from(text.as_str());
                if id.system() == system && id.author().is_some() {
                    self.ids.insert(id);
                }
            }
            Value::Array(items) => items.iter().for_each(|item| self.add_value(system, item)),
            Value::Object(fields) => {
                // A name is a player's own text, and could be made to look like the id of a hidden card.
                for (_, field) in fields.iter().filter(|(key, _)| *key != "name") {
                    self.add_value(system, field);
                }
            }
            _ => {}
        }
    }
}
