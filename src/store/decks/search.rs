//! Finds decks, most recently saved first.

use diesel::dsl::exists;
use diesel::prelude::*;
use quarterdeck_cards::text::fold;

use super::{COLUMNS, Deck, deck_terms, decks, from_row, has_live_owner, newest, tag_term};
use crate::error::Result;
use crate::ids::{DeckId, Username};
use crate::store::Connection;
use crate::time::Timestamp;

/// Which decks a search looks through.
#[derive(Debug, Clone, Default)]
pub enum ListScope {
    #[default]
    Public,
    /// All of a user's, of any visibility.
    Own(Username),
}

/// A deck has to match every part.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub scope: ListScope,
    pub is_starter: Option<bool>,
    pub author: Option<Username>,
    pub system: Option<String>,
    pub format: Option<String>,
    /// Words in the name.
    pub words: Option<String>,
    pub cards: Vec<String>,
    pub tags: Vec<String>,
}

diesel::alias!(deck_terms as other_terms: OtherTerms);

/// Up to `limit` decks that come after the one saved at `after`.
pub fn search(
    connection: &mut Connection,
    filter: &Filter,
    after: Option<(Timestamp, DeckId)>,
    limit: usize,
) -> Result<Vec<Deck>> {
    let terms: Vec<_> =
        filter.cards.iter().cloned().chain(filter.tags.iter().map(|tag| tag_term(tag))).collect();
    let words = fold(filter.words.as_deref().unwrap_or_default());

    // The two queries differ in the index that gives their order, and so in their types.
    macro_rules! page {
        ($query:expr, $terms:expr, $updated_at:expr, $id:expr) => {{
            let mut query = $query.filter(has_live_owner()).select(COLUMNS).into_boxed();
            query = match &filter.scope {
                ListScope::Public => query.filter(decks::is_public.eq(true)),
                ListScope::Own(owner) => query.filter(decks::owner_id.eq(owner)),
            };
            query = match filter.is_starter {
                Some(true) => query.filter(decks::owner_id.is_null()),
                Some(false) => query.filter(decks::owner_id.is_not_null()),
                None => query,
            };
            if let Some(author) = &filter.author {
                query = query.filter(decks::owner_id.eq(author));
            }
            if let Some(system) = &filter.system {
                query = query.filter(decks::system_id.eq(system));
            }
            if let Some(format) = &filter.format {
                query = query.filter(decks::format_id.eq(format));
            }
            for word in words.split_whitespace() {
                query = query.filter(decks::folded_name.like(containing(word)).escape('\\'));
            }
            for term in $terms {
                let (deck, held) = other_terms.fields((deck_terms::deck_id, deck_terms::term));
                query = query.filter(exists(other_terms.filter(deck.eq(decks::id).and(held.eq(term)))));
            }
            if let Some((moment, id)) = &after {
                query = query.filter($updated_at.le(moment).and($updated_at.lt(moment).or($id.lt(id))));
            }
            query.order(($updated_at.desc(), $id.desc())).limit(limit as i64).load(connection)?
        }};
    }
    let rows = match (&filter.scope, terms.split_first()) {
        (ListScope::Public, Some((first, rest))) => {
            let holding = deck_terms::term.eq(first).and(deck_terms::is_public.eq(true));
            page!(
                newest().inner_join(deck_terms::table).filter(holding),
                rest,
                deck_terms::updated_at,
                deck_terms::deck_id
            )
        }
        _ => page!(newest(), &terms, decks::updated_at, decks::id),
    };
    rows.into_iter().map(from_row).collect()
}

/// A `LIKE` pattern in which the user's own `%` and `_` are plain text.
fn containing(word: &str) -> String {
    format!("%{}%", word.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_"))
}
