//! Every way of writing a deck. Each save is a new revision.

use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_files::bundle::StarterDeck;

use super::access::{Opened, open_revision};
use super::changes::DeckChanges;
use super::reading::{Judged, judged};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Result};
use crate::ids::{DeckId, Username, random_id};
use crate::service::accounts::hold_account;
use crate::service::catalogue::Uses;
use crate::service::quotas::{Quota, Quotas};
use crate::service::{AppState, Precondition};
use crate::store::decks::{self, Content, Deck, Reactions};
use crate::store::idempotency::{self, Key};
use crate::store::{Connection, Tx};
use crate::time::Timestamp;

const DECKS: Quota = Quota { of: "decks for each user", most: 2000 };
const REVISIONS: Quota = Quota { of: "revisions of one deck; fork it to go on", most: 10_000 };

/// What a fork takes from its parent, and what it changes.
#[derive(Debug, Clone)]
pub struct Fork {
    pub revision: Option<i32>,
    pub name: Option<String>,
    pub visibility: Option<Visibility>,
}

/// The outcome of changing a deck.
pub enum Revised {
    Shown(Box<Judged>),
    /// The deck holds private content that the token neither sent nor may read.
    Withheld {
        revision: i32,
    },
}

pub async fn create(
    app: &AppState,
    caller: Caller,
    changes: DeckChanges,
    key: Option<Key>,
) -> Result<Judged> {
    insert(app, caller, changes, None, key).await
}

pub async fn fork(
    app: &AppState,
    caller: Caller,
    parent: DeckId,
    fork: Fork,
    key: Option<Key>,
) -> Result<Judged> {
    caller.require(Scope::DecksWrite)?;
    let opened = open_revision(app, &caller.clone().into(), parent, fork.revision, Scope::DecksRead).await?;
    let copy = DeckChanges::to(opened.deck.content.clone());
    let changes = DeckChanges { name: fork.name.or(copy.name), visibility: fork.visibility, ..copy };
    insert(app, caller, changes, Some(opened.deck), key).await
}

async fn insert(
    app: &AppState,
    caller: Caller,
    changes: DeckChanges,
    parent: Option<Deck>,
    key: Option<Key>,
) -> Result<Judged> {
    caller.require(Scope::DecksWrite)?;
    let format = changes.format.as_deref().unwrap_or_default();
    let system = app.catalogues.for_format(format).await?;
    let uses = changes.cards.iter().fold(Uses::format(format), Uses::and_cards);
    let quotas = Quotas::of(&app.settings);
    let deck = app.catalogues.write_on(system, uses, move |tx, system| {
        idempotency::once(tx, key.as_ref(), |tx| {
            // The lock keeps the quota exact, and the deck from outliving an account that is being deleted.
            hold_account(tx, &caller.user)?;
            let content = changes.applied_to(&[], system, &caller)?;
            quotas.check(DECKS, || decks::count_owned_by(tx, &caller.user))?;
            quotas.check_storage(tx, &caller.user, 0)?;
            let deck = Deck {
                // Forking would otherwise undo a take-down.
                is_taken_down: parent.as_ref().is_some_and(|parent| parent.is_taken_down),
                parent: parent.map(|parent| parent.id),
                ..first_revision(DeckId(random_id()), Some(caller.user), content)
            };
            save(tx, deck, None)
        })
    });
    with_verdict(app, deck.await?).await
}

/// Changes a deck's newest revision.
pub async fn update(
    app: &AppState,
    caller: Caller,
    id: DeckId,
    changes: DeckChanges,
    expected: Precondition,
    key: Option<Key>,
) -> Result<Revised> {
    SaveRequest { caller, id, changes, restored: None, expected, key }.save(app).await
}

/// Saves an earlier revision again as the newest. Who can see the deck does not change.
pub async fn restore(
    app: &AppState,
    caller: Caller,
    id: DeckId,
    revision: i32,
    expected: Precondition,
    key: Option<Key>,
) -> Result<Revised> {
    caller.require(Scope::DecksWrite)?;
    let earlier =
        open_revision(app, &caller.clone().into(), id.clone(), Some(revision), Scope::DecksWrite).await?;
    let restored = earlier.deck.content;
    SaveRequest {
        caller,
        id,
        changes: DeckChanges::to(restored.clone()),
        restored: Some(restored),
        expected,
        key,
    }
    .save(app)
    .await
}

/// A request for a deck's next revision.
struct SaveRequest {
    caller: Caller,
    id: DeckId,
    changes: DeckChanges,
    /// The earlier revision that the changes were copied from.
    restored: Option<Content>,
    expected: Precondition,
    key: Option<Key>,
}

impl SaveRequest {
    async fn save(self, app: &AppState) -> Result<Revised> {
        let user = self.caller.require(Scope::DecksWrite)?.clone();
        let id = self.id.clone();
        let seen =
            app.database.read(move |connection| own(connection, &user, &id, &Precondition::None)).await;
        // Even if the deck has since been changed or deleted.
        if let Some(answer) = self.earlier_answer(app).await? {
            return Ok(answer);
        }
        let seen = seen?;
        let format = self.changes.format.as_deref().unwrap_or(&seen.content.format);
        let system = app.catalogues.for_format(format).await?;
        let uses = Uses::format(format).and_cards(self.changes.cards.as_ref().unwrap_or(&seen.content.cards));
        let quotas = Quotas::of(&app.settings);
        let saved = app.catalogues.write_on(system, uses, move |tx, system| {
            // A retry that overlaps the first request is answered from its key, by the deck as it was seen.
            let mut is_withheld = self.uses_unreadable(&seen.content);
            let deck = idempotency::once(tx, self.key.as_ref(), |tx| {
                tx.lock(&self.id)?;
                let current = own(tx, &self.caller.user, &self.id, &self.expected)?;
                is_withheld = self.uses_unreadable(&current.content);
                if is_withheld && self.would_disclose(&current.content, &system.row.id) {
                    self.caller.require(Scope::DecksRead)?;
                }
                let history = Vec::from_iter([&current.content].into_iter().chain(&self.restored));
                let content = self.changes.clone().applied_to(&history, system, &self.caller)?;
                // A user who is out of room can still make a deck private.
                if content.visibility.is_shared() || !current.content.visibility.is_shared() {
                    quotas.check(REVISIONS, || Ok(current.revision.into()))?;
                    quotas.check_storage(tx, &self.caller.user, 0)?;
                }
                save(tx, next_revision(&current, content), Some(&current))
            })?;
            Ok((deck, is_withheld))
        });
        let (deck, is_withheld) = saved.await?;
        answer(app, deck, is_withheld).await
    }

    /// What this request was answered when it was first sent, if it has been.
    async fn earlier_answer(&self, app: &AppState) -> Result<Option<Revised>> {
        let Some(key) = self.key.clone() else { return Ok(None) };
        let earlier = app.database.read(move |connection| {
            let Some(saved) = idempotency::earlier::<Deck>(connection, &key)? else { return Ok(None) };
            let base = decks::revisions(connection, &saved.id, saved.revision - 1, false, 1)?.pop();
            Ok(Some((saved, base)))
        });
        let Some((saved, base)) = earlier.await? else { return Ok(None) };
        let is_withheld = self.uses_unreadable(&base.as_ref().unwrap_or(&saved).content);
        answer(app, saved, is_withheld).await.map(Some)
    }

    /// Whether the new revision takes content from a private one that the token may not read.
    fn uses_unreadable(&self, current: &Content) -> bool {
        let source = self.restored.as_ref().or(self.changes.keeps_any_of(current).then_some(current));
        let is_private = |source: &Content| !source.visibility.is_shared() || !current.visibility.is_shared();
        self.caller.with(Scope::DecksRead).is_none() && source.is_some_and(is_private)
    }

    /// Whether the write would show the content anyway: by sharing it, or in a refusal that names its cards.
    fn would_disclose(&self, current: &Content, system: &str) -> bool {
        let moves_cards = self.changes.cards.is_none() && current.system != system;
        moves_cards || self.changes.visibility.unwrap_or(current.visibility).is_shared()
    }
}

/// Stores a built-in deck, as a new revision if it differs from the stored one.
pub fn put_starter(tx: &mut Tx, system: &str, id: &str, starter: &StarterDeck) -> Result<()> {
    let StarterDeck { name, description, format, cards } = starter.clone();
    let content = Content {
        name,
        description,
        tags: Vec::new(),
        visibility: Visibility::Public,
        system: system.into(),
        format: format.into(),
        cards,
        meta: Default::default(),
    };
    let id = DeckId(id.to_owned());
    match decks::find(tx, &id)? {
        None => decks::save(tx, &first_revision(id, None, content), None),
        Some(current) if current.content == content => Ok(()),
        Some(current) => decks::save(tx, &next_revision(&current, content), Some(&current)),
    }
}

/// Makes a deck private and keeps it so, or lets its owner share it again. Either is a new revision.
pub fn set_taken_down(tx: &mut Tx, id: &DeckId, is_taken_down: bool) -> Result<()> {
    tx.lock(id)?;
    let current = decks::find(tx, id)?.ok_or_else(|| Error::not_found("deck"))?;
    if current.owner.is_none() {
        return Err(Error::forbidden("A starter deck cannot be taken down."));
    }
    let visibility = if is_taken_down { Visibility::Private } else { current.content.visibility };
    let deck =
        Deck { is_taken_down, ..next_revision(&current, Content { visibility, ..current.content.clone() }) };
    decks::save(tx, &deck, Some(&current))
}

fn save(tx: &mut Tx, deck: Deck, previous: Option<&Deck>) -> Result<Deck> {
    if deck.is_taken_down && deck.content.visibility.is_shared() {
        return Err(Error::taken_down("deck"));
    }
    decks::save(tx, &deck, previous).map(|()| deck)
}

/// The user's own deck, at a revision that the write expects.
pub(super) fn own(
    connection: &mut Connection,
    user: &Username,
    id: &DeckId,
    expected: &Precondition,
) -> Result<Deck> {
    match decks::find(connection, id)? {
        Some(deck) if deck.owner.as_ref() == Some(user) => {
            expected.check("deck", Some(deck.revision)).map(|()| deck)
        }
        Some(deck) if deck.content.visibility.is_shared() => {
            Err(Error::forbidden("Only its owner can change a deck. Fork it instead."))
        }
        _ => Err(Error::not_found("deck")),
    }
}

fn first_revision(id: DeckId, owner: Option<Username>, content: Content) -> Deck {
    let now = Timestamp::now();
    Deck {
        id,
        owner,
        parent: None,
        created_at: now,
        is_taken_down: false,
        revision: 1,
        updated_at: now,
        content,
        reactions: Reactions::default(),
    }
}

fn next_revision(current: &Deck, content: Content) -> Deck {
    Deck {
        id: current.id.clone(),
        owner: current.owner.clone(),
        parent: current.parent.clone(),
        revision: current.revision + 1,
        updated_at: Timestamp::now().max(current.updated_at),
        content,
        ..*current
    }
}

async fn answer(app: &AppState, deck: Deck, is_withheld: bool) -> Result<Revised> {
    if is_withheld {
        return Ok(Revised::Withheld { revision: deck.revision });
    }
    Ok(Revised::Shown(Box::new(with_verdict(app, deck).await?)))
}

async fn with_verdict(app: &AppState, deck: Deck) -> Result<Judged> {
    let system = app.catalogues.for_format(&deck.content.format).await?;
    judged(app, Opened { deck, system, is_own: true }.into_last_seen(app).await?).await
}
