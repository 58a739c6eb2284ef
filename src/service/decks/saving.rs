//! Every way of writing a deck. Each save is a new revision.

use std::collections::HashSet;

use quarterdeck_cards::catalogue::{Viewer, Visibility};
use quarterdeck_cards::deck::DeckList;
use quarterdeck_cards::json::FieldError;
use quarterdeck_cards::text::fold;
use quarterdeck_files::bundle::StarterDeck;

use super::access::{Opened, obstacle_to_sharing, open_revision};
use super::reading::{Judged, judged};
use crate::auth::{Caller, Scope, invalid_token};
use crate::error::{Error, Result};
use crate::ids::{DeckId, Username, random_id};
use crate::service::catalogue::{LoadedSystem, unknown_format};
use crate::service::{AppState, Precondition};
use crate::settings::Quota;
use crate::store::decks::{self, Content, Deck};
use crate::store::idempotency::{self, Key};
use crate::store::{Connection, Tx, accounts};
use crate::time::Timestamp;

const DECKS: Quota = Quota { of: "decks for each user", most: 2000 };
const REVISIONS: Quota = Quota { of: "revisions of one deck; fork it to go on", most: 10_000 };

/// The fields that a save sets. One that is `None` stays as it is, or at first takes its default.
#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub name: Option<String>,
    pub description: Option<String>,
    pub tags: Option<Vec<String>>,
    pub visibility: Option<Visibility>,
    pub format: Option<String>,
    pub cards: Option<DeckList>,
}

/// What a fork takes from its parent, and what it changes.
#[derive(Debug, Clone)]
pub struct Fork {
    pub revision: Option<i32>,
    pub name: Option<String>,
    pub visibility: Option<Visibility>,
}

impl Draft {
    fn of(content: Content) -> Self {
        let Content { name, description, tags, format, cards, .. } = content;
        let (name, description, tags) = (Some(name), Some(description), Some(tags));
        Self { name, description, tags, visibility: None, format: Some(format), cards: Some(cards) }
    }

    /// The content that results from laying the draft over `base`, if the caller may save it.
    fn over(self, base: Option<&Content>, edition: &LoadedSystem, caller: &Caller) -> Result<Content> {
        let format = self.format.or(base.map(|base| base.format.clone())).unwrap_or_default();
        // A token needs no sight of the catalogue to go on editing a deck in a private format.
        let is_kept = base.is_some_and(|base| base.format == format);
        let viewer = if is_kept { Viewer::User(&caller.user) } else { caller.catalogue_viewer() };
        edition.judge(&format, viewer)?;
        let cards = self.cards.or_else(|| base.map(|base| base.cards.clone())).unwrap_or_default();
        check_cards(edition, &cards, &caller.user)?;
        let content = Content {
            name: self.name.or(base.map(|base| base.name.clone())).unwrap_or_default(),
            description: self.description.or(base.map(|base| base.description.clone())).unwrap_or_default(),
            tags: self.tags.map(distinct).or(base.map(|base| base.tags.clone())).unwrap_or_default(),
            visibility: self.visibility.or(base.map(|base| base.visibility)).unwrap_or_default(),
            system: edition.row.id.clone(),
            format,
            cards: cards.merged(),
        };
        match obstacle_to_sharing(edition, &content).filter(|_| content.visibility.is_shared()) {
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

fn check_cards(edition: &LoadedSystem, cards: &DeckList, user: &str) -> Result<()> {
    let catalogue = edition.catalogue();
    let entries = cards.entries().iter().enumerate();
    let unknown =
        entries.filter(|(_, entry)| catalogue.find(entry.card.as_str(), Viewer::User(user)).is_none());
    let faults: Vec<_> = unknown
        .map(|(index, entry)| {
            let message = format!("There is no card {} in {}.", entry.card, catalogue.system().name);
            FieldError::new(format!("/cards/{index}/card"), message)
        })
        .collect();
    if faults.is_empty() { Ok(()) } else { Err(Error::fields("unknown_card", faults)) }
}

pub async fn create(app: &AppState, caller: Caller, draft: Draft, key: Option<Key>) -> Result<Judged> {
    insert(app, caller, draft, None, key).await
}

pub async fn fork(
    app: &AppState,
    caller: Caller,
    parent: DeckId,
    fork: Fork,
    key: Option<Key>,
) -> Result<Judged> {
    caller.require(Scope::DecksWrite)?;
    let opened =
        open_revision(app, &caller.clone().into(), parent.clone(), fork.revision, Scope::DecksRead).await?;
    let copy = Draft::of(opened.deck.content);
    let draft = Draft { name: fork.name.or(copy.name), visibility: fork.visibility, ..copy };
    insert(app, caller, draft, Some(parent), key).await
}

async fn insert(
    app: &AppState,
    caller: Caller,
    draft: Draft,
    parent: Option<DeckId>,
    key: Option<Key>,
) -> Result<Judged> {
    caller.require(Scope::DecksWrite)?;
    let edition = app.catalogues.for_format(draft.format.as_deref().unwrap_or_default()).await?;
    let quotas = app.settings.rate_limit;
    let deck = app.catalogues.write_on(edition, move |tx, edition| {
        idempotency::once(tx, key.as_ref(), |tx| {
            // The lock keeps the quota exact, and the deck from outliving an account that is being deleted.
            accounts::lock_user(tx, &caller.user)?.ok_or_else(invalid_token)?;
            let content = draft.clone().over(None, edition, &caller)?;
            quotas.check(DECKS, || decks::count_owned_by(tx, &caller.user))?;
            let deck =
                first_revision(DeckId(random_id()), Some(caller.user.clone()), parent.clone(), content);
            decks::save(tx, &deck).map(|()| deck)
        })
    });
    saved(app, deck.await?).await
}

/// Lays a draft over the deck's newest revision.
pub async fn update(
    app: &AppState,
    caller: Caller,
    id: DeckId,
    draft: Draft,
    expected: Precondition,
) -> Result<Judged> {
    revise(app, caller, id, draft, expected, None).await
}

async fn revise(
    app: &AppState,
    caller: Caller,
    id: DeckId,
    draft: Draft,
    expected: Precondition,
    key: Option<Key>,
) -> Result<Judged> {
    let (user, lookup) = (caller.require(Scope::DecksWrite)?.clone(), id.clone());
    let seen =
        app.database.read(move |connection| own(connection, &user, &lookup, &Precondition::None)).await?;
    let edition = app.catalogues.for_format(draft.format.as_ref().unwrap_or(&seen.content.format)).await?;
    let quotas = app.settings.rate_limit;
    let deck = app.catalogues.write_on(edition, move |tx, edition| {
        idempotency::once(tx, key.as_ref(), |tx| {
            tx.lock(&id)?;
            let current = own(tx, &caller.user, &id, &expected)?;
            quotas.check(REVISIONS, || Ok(current.revision.into()))?;
            let content = draft.clone().over(Some(&current.content), edition, &caller)?;
            let deck = next_revision(current, content);
            decks::save(tx, &deck).map(|()| deck)
        })
    });
    saved(app, deck.await?).await
}

/// Saves an earlier revision again as the newest. Who can see the deck does not change.
pub async fn restore(
    app: &AppState,
    caller: Caller,
    id: DeckId,
    revision: i32,
    expected: Precondition,
    key: Option<Key>,
) -> Result<Judged> {
    caller.require(Scope::DecksWrite)?;
    let earlier =
        open_revision(app, &caller.clone().into(), id.clone(), Some(revision), Scope::DecksWrite).await?;
    revise(app, caller, id, Draft::of(earlier.deck.content), expected, key).await
}

pub async fn delete(app: &AppState, caller: Caller, id: DeckId, expected: Precondition) -> Result<()> {
    let user = caller.require(Scope::DecksWrite)?.clone();
    let deleted = app.database.write(move |tx| {
        tx.lock(&id)?;
        own(tx, &user, &id, &expected)?;
        decks::delete(tx, &id)
    });
    deleted.await
}

/// Stores a built-in deck, as a new revision if it differs from the stored one.
pub fn put_starter(tx: &mut Tx, system: &str, id: &str, starter: &StarterDeck) -> Result<()> {
    let StarterDeck { name, description, format, cards } = starter.clone();
    let (system, visibility) = (system.to_owned(), Visibility::Public);
    let content = Content { name, description, tags: Vec::new(), visibility, system, format, cards };
    let id = DeckId(id.to_owned());
    match decks::find(tx, &id)? {
        None => decks::save(tx, &first_revision(id, None, None, content)),
        Some(current) if current.content != content => decks::save(tx, &next_revision(current, content)),
        Some(_) => Ok(()),
    }
}

/// The user's own deck, at a revision that the write expects.
fn own(connection: &mut Connection, user: &Username, id: &DeckId, expected: &Precondition) -> Result<Deck> {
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

fn first_revision(id: DeckId, owner: Option<Username>, parent: Option<DeckId>, content: Content) -> Deck {
    let now = Timestamp::now();
    Deck { id, owner, parent, created_at: now, revision: 1, updated_at: now, content }
}

fn next_revision(current: Deck, content: Content) -> Deck {
    Deck {
        revision: current.revision + 1,
        updated_at: Timestamp::now().max(current.updated_at),
        content,
        ..current
    }
}

async fn saved(app: &AppState, deck: Deck) -> Result<Judged> {
    let edition = super::edition_of(app, &deck).await?.ok_or_else(|| unknown_format(&deck.content.format))?;
    judged(app, Opened { deck, edition, is_own: true }).await
}
