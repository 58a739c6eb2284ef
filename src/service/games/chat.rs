//! What a user has said at open tables, for exporting or deleting the account.
//!
//! A message is a move. Its text is the field `message` of the action, and of the event that follows from it.

use quarterdeck_games::engine::Seat;
use serde_json::Value;
use serde_json::value::to_raw_value;

use super::step::{Move, StoredEvent};
use super::table::Table;
use crate::error::{Error, Result};
use crate::ids::{GameId, Username};
use crate::store::games::{self, StepRow};
use crate::store::{Connection, from_json, to_json};
use crate::time::Timestamp;

const TEXT_FIELD: &str = "message";
/// What the other players then read.
const ERASED: &str = "[deleted]";
const ERASED_AT_ONCE: usize = 100;

pub struct ChatMessage {
    pub game: GameId,
    pub at: Timestamp,
    pub text: String,
}

impl Move {
    pub fn chat_message(&self) -> Option<&str> {
        self.action[TEXT_FIELD].as_str().filter(|_| self.action["type"] == "chat")
    }
}

/// Oldest first.
pub(super) fn messages_of(
    connection: &mut Connection,
    table: &Table,
    user: &Username,
) -> Result<Vec<ChatMessage>> {
    let mut messages = Vec::new();
    for (row, made) in steps_of(connection, table, user)? {
        let text = made.chat_message().unwrap_or_default().to_owned();
        messages.push(ChatMessage { game: table.id.clone(), at: row.created_at, text });
    }
    Ok(messages)
}

/// Erases a few of a user's messages in a game. False once there are none.
pub(super) fn erase_some(connection: &mut Connection, table: &Table, user: &Username) -> Result<bool> {
    let mut steps = steps_of(connection, table, user)?;
    steps.retain(|(_, made)| made.chat_message() != Some(ERASED));
    let found_any = !steps.is_empty();
    for (row, mut made) in steps.into_iter().take(ERASED_AT_ONCE) {
        erase_text(&mut made.action);
        let mut events: Vec<StoredEvent> = from_json(&row.events)?;
        for event in &mut events {
            if let StoredEvent::Rules(recorded) = event {
                let mut fields = from_json(recorded.event.get())?;
                erase_text(&mut fields);
                recorded.event = to_raw_value(&fields).map_err(Error::internal)?;
            }
        }
        games::rewrite_step(connection, &table.id, row.version, &to_json(&made)?, &to_json(&events)?)?;
    }
    Ok(found_any)
}

fn erase_text(fields: &mut Value) {
    if let Some(text) = fields.get_mut(TEXT_FIELD) {
        *text = ERASED.into();
    }
}

/// The steps in which a user said something, each with its move.
fn steps_of(connection: &mut Connection, table: &Table, user: &Username) -> Result<Vec<(StepRow, Move)>> {
    if !table.config.is_open_table() {
        return Ok(Vec::new());
    }
    let is_own = |seat: Seat| table.seats_of(user).contains(seat);
    let mut steps = Vec::new();
    for row in games::steps_whose_action_has(connection, &table.id, r#""chat""#)? {
        let made = row.action.as_deref().map(from_json::<Move>).transpose()?;
        steps.extend(
            made.filter(|made| is_own(made.seat) && made.chat_message().is_some()).map(|made| (row, made)),
        );
    }
    Ok(steps)
}
