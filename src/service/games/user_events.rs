//! What waits for a user now, and the stream of what happens in that user's games.

use tokio::sync::broadcast;

use super::listing::{ListedGame, list_for};
use super::step::{Progress, Status, Step, StoredEvent, TableEvent};
use super::subscriptions::{Subscription, UserSignal};
use super::table::Table;
use crate::auth::{Caller, Scope};
use crate::error::Result;
use crate::ids::Username;
use crate::service::AppState;
pub use crate::store::GameNews;
use crate::store::games::{self, ListScope};
use crate::store::{Change, Tx};

/// How many of the newest invitations, and of the newest running games, an inbox looks at.
const INBOX_GAMES: usize = 500;

pub struct Inbox {
    /// Offers of a rematch included.
    pub invitations: Vec<ListedGame>,
    /// The games that wait for the user's move.
    pub turns: Vec<ListedGame>,
}

pub async fn inbox(app: &AppState, caller: &Caller) -> Result<Inbox> {
    let user = caller.require(Scope::GamesPlay)?.clone();
    let inbox = app.database.read(move |connection| {
        let invitations =
            list_for(connection, &user, ListScope::Invitations, Some(Status::Waiting), INBOX_GAMES)?;
        let mut turns = list_for(connection, &user, ListScope::Own, Some(Status::Active), INBOX_GAMES)?;
        turns.retain(|game| game.table.holds_any(&user, game.progress.to_act));
        Ok(Inbox { invitations, turns })
    });
    inbox.await
}

/// Tells every node what a step means to each of the table's users.
pub(super) fn announce(tx: &mut Tx, table: &Table, before: &Progress, step: &Step) {
    let after = &step.progress;
    for (user, is_invited) in table.members() {
        let mut send =
            |news| tx.announce(Change::Player { user: user.clone(), game: table.id.clone(), news });
        match after.status {
            Status::Waiting if is_invited && step.version == 1 => {
                send(if table.rematch_of.is_some() { GameNews::RematchOffered } else { GameNews::Invited });
            }
            Status::Waiting if takes_seat(step, user) => send(GameNews::SeatTaken),
            Status::Waiting => {}
            Status::Active => {
                if before.status == Status::Waiting {
                    send(GameNews::Started);
                }
                match (table.holds_any(user, before.to_act), table.holds_any(user, after.to_act)) {
                    (false, true) => send(GameNews::TurnBegan),
                    (true, false) => send(GameNews::TurnEnded),
                    _ => {}
                }
            }
            Status::Finished => send(GameNews::Ended),
        }
    }
}

fn takes_seat(step: &Step, taker: &Username) -> bool {
    let is_taking =
        |event| matches!(event, &StoredEvent::Table(TableEvent::SeatTaken { ref user, .. }) if user == taker);
    step.events.iter().any(is_taking)
}

pub enum UserEvent {
    /// Events may have been missed, or deadlines moved, so the client reads the inbox again.
    Resync,
    /// The game is as it stands now, which may be later than the event.
    Game(GameNews, Box<ListedGame>),
}

/// A user's events, from any node. The first is a resync.
pub struct UserFeed {
    user: Username,
    subscription: Subscription,
    signals: broadcast::Receiver<UserSignal>,
    /// A signal that has been received but not yet given out.
    pending: Option<UserSignal>,
}

impl UserFeed {
    pub fn open(app: &AppState, caller: &Caller) -> Result<Self> {
        let user = caller.require(Scope::GamesPlay)?.clone();
        let (subscription, signals) = Subscription::to_user(app, caller)?;
        Ok(Self { user, subscription, signals, pending: Some(UserSignal::Resync) })
    }

    /// `None` at the end. It is cancellation safe.
    pub async fn next(&mut self, app: &AppState) -> Result<Option<UserEvent>> {
        loop {
            let event = match self.pending.clone() {
                None => None,
                Some(UserSignal::Resync) => Some(UserEvent::Resync),
                Some(UserSignal::Game(id, news)) => {
                    let row = app.database.read(move |connection| games::listed(connection, &id)).await?;
                    let game = row.and_then(|row| ListedGame::from_row(&row, Some(&self.user)));
                    // The user may since have left a private table.
                    let game = game.filter(|game| game.table.has_member(&self.user));
                    game.map(|game| UserEvent::Game(news, Box::new(game)))
                }
            };
            self.pending = None;
            if event.is_some() {
                return Ok(event);
            }
            let Some(signal) = self.subscription.wait(app, self.signals.recv()).await else {
                return Ok(None);
            };
            self.pending = Some(signal.unwrap_or(UserSignal::Resync));
        }
    }
}
