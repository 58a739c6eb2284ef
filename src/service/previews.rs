//! What chat apps and search engines are told: previews of pages, and the pages for the sitemap.
//!
//! They are told only of what is public. What is unlisted is as absent here as what is private.

use quarterdeck_cards::catalogue::{Card, CardId, SystemId, Viewer, Visibility};
use quarterdeck_cards::markup::readable;

use super::catalogue::LoadedSystem;
use super::community::markdown;
use super::decks::{self, Opened};
use super::{AppState, Requester};
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::DeckId;
use crate::store::catalogue::public_system_sizes;
use crate::store::decks::public;
use crate::time::Timestamp;

/// In characters. Chat apps show about this much.
const DESCRIPTION_LENGTH: usize = 250;
/// Each deck is read, to see that it can still be shown.
const DECKS_IN_A_PART: i64 = 2000;
/// The most that the sitemap protocol allows.
const CARDS_IN_A_PART: usize = 50_000;

pub struct Preview {
    pub title: String,
    pub description: String,
    pub picture: Picture,
}

pub enum Picture {
    Card(CardId),
    Back(SystemId),
}

fn is_public(system: &LoadedSystem) -> bool {
    system.catalogue().system().visibility == Visibility::Public
}

fn is_public_card(system: &LoadedSystem, card: &Card) -> bool {
    let mut sets = card.printings.iter().filter_map(|printing| system.catalogue().set(&printing.set));
    is_public(system) && sets.any(|set| set.visibility == Visibility::Public)
}

fn is_public_deck(Opened { deck, system, .. }: &Opened) -> bool {
    let format = system.format(&deck.content.format);
    deck.content.visibility == Visibility::Public
        && is_public(system)
        && format.is_some_and(|format| format.spec.visibility == Visibility::Public)
}

/// One line of at most [`DESCRIPTION_LENGTH`] characters.
fn shortened(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(DESCRIPTION_LENGTH - 1) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}

pub async fn of_card(app: &AppState, id: &str) -> Result<Preview> {
    let (system, card) = app.catalogues.card(id, Viewer::Stranger).await?;
    let card = system.catalogue().card(card);
    if !is_public_card(&system, card) {
        return Err(Error::not_found("card"));
    }
    let definition = system.catalogue().system();
    let kind = card.face.kind.replace('_', " ");
    let text = readable(&card.face.text, &definition.symbols);
    Ok(Preview {
        title: card.face.name.clone(),
        description: shortened(&format!("{} · {kind}. {text}", definition.name)),
        picture: Picture::Card(card.id.clone()),
    })
}

/// The picture is the deck's leader, or else its first card.
pub async fn of_deck(app: &AppState, requester: &Requester, id: DeckId) -> Result<Preview> {
    let opened = decks::open(app, &Visitor(None), id, Scope::DecksRead).await?;
    if !is_public_deck(&opened) {
        return Err(Error::not_found("deck"));
    }
    let is_quick = opened.judge()?.is_quick(&opened.deck.content.cards);
    let preview = move || {
        let judge = opened.judge()?;
        let Opened { deck, system, .. } = &opened;
        let entries = deck.content.cards.entries();
        let size: u32 = entries.iter().map(|entry| entry.count.get()).sum();
        let author = deck
            .owner
            .as_ref()
            .map_or_else(|| "A starter deck".to_owned(), |author| format!("A deck by {author}"));
        let summary = format!(
            "{author} for {} · {}, with {size} {}. {}",
            system.catalogue().system().name,
            judge.format.spec.name,
            if size == 1 { "card" } else { "cards" },
            markdown::plain_text(&deck.content.description),
        );
        let leader = judge
            .standing(&deck.content.cards)
            .leaders
            .first()
            .map(|card| &system.catalogue().card(*card).id);
        let cover = leader.or(entries.first().map(|entry| &entry.card));
        Ok(Preview {
            title: deck.content.name.clone(),
            description: shortened(&summary),
            picture: cover
                .map_or_else(|| Picture::Back(system.row.id.clone()), |card| Picture::Card(card.clone())),
        })
    };
    if is_quick { preview() } else { app.advising.run(requester, preview).await }
}

/// How many parts the sitemap has.
pub struct SitemapParts {
    pub of_decks: usize,
    /// For each system.
    pub of_cards: Vec<(String, usize)>,
}

pub async fn sitemap_parts(app: &AppState) -> Result<SitemapParts> {
    let read = app.database.read(|connection| {
        let systems = public_system_sizes(connection)?.into_iter();
        Ok(SitemapParts {
            of_decks: (public::count(connection)? as usize).div_ceil(DECKS_IN_A_PART as usize),
            of_cards: systems
                .map(|system| (system.id, (system.cards as usize).div_ceil(CARDS_IN_A_PART)))
                .collect(),
        })
    });
    read.await
}

/// The decks in one part, counted from 0, each with the time of its last save.
pub async fn listed_decks(app: &AppState, part: u16) -> Result<Vec<(DeckId, Timestamp)>> {
    let skipped = i64::from(part) * DECKS_IN_A_PART;
    let found =
        app.database.read(move |connection| public::in_order(connection, skipped, DECKS_IN_A_PART)).await?;
    let shown = decks::admit_all(app, &Visitor(None), found).await?.into_iter().filter(is_public_deck);
    Ok(shown.map(|opened| (opened.deck.id, opened.deck.updated_at)).collect())
}

/// The cards in one part of a system's, counted from 0.
pub async fn listed_cards(app: &AppState, system: &str, part: u16) -> Result<Vec<CardId>> {
    let system = app.catalogues.get(system).await?.filter(|system| is_public(system));
    let system = system.ok_or_else(|| Error::not_found("system"))?;
    let cards = system.catalogue().cards().filter(|card| is_public_card(&system, card));
    Ok(cards
        .skip(usize::from(part) * CARDS_IN_A_PART)
        .take(CARDS_IN_A_PART)
        .map(|card| card.id.clone())
        .collect())
}
