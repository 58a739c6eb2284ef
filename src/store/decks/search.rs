//! Finds decks, most recently saved first.

use diesel::dsl::exists;
use diesel::prelude::*;
use quarterdeck_cards::text::fold;

use super::indexes::{named_like, tag_term};
use super::schema::{deck_terms, decks};
use super::{COLUMNS, Deck, from_row, has_live_owner, newest};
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

/// A word that more names than this have is common enough to be found by walking the decks in order.
const MOST_NAMESAKES: usize = 500;

/// The index from which a search starts.
enum Start<'a> {
    /// One user's decks, or with `None` the starter decks.
    Owner(Option<&'a Username>),
    /// The few public decks whose names may match.
    Named(Vec<DeckId>),
    /// The public decks that have a card or a tag.
    Term(&'a str),
    /// The public decks of a format, of a system or of all.
    Public,
}

impl<'a> Start<'a> {
    /// The most selective one. SQLite keeps no statistics here, and would choose by the number of columns.
    fn choose(
        connection: &mut Connection,
        filter: &'a Filter,
        words: &str,
        terms: &'a [String],
    ) -> Result<Self> {
        match (&filter.scope, &filter.author) {
            (ListScope::Own(owner), _) | (_, Some(owner)) => return Ok(Self::Owner(Some(owner))),
            _ if filter.is_starter == Some(true) => return Ok(Self::Owner(None)),
            _ => {}
        }
        for word in words.split_whitespace() {
            if let Some(decks) = named_like(connection, word, MOST_NAMESAKES)? {
                return Ok(Self::Named(decks));
            }
        }
        Ok(terms.first().map_or(Self::Public, |term| Self::Term(term)))
    }
}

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

    // The queries differ in the index that gives their order, and so in their types. These filters are
    // written so that no index serves them, which leaves the planner only the one that was chosen.
    macro_rules! page {
        ($query:expr, $updated_at:expr, $id:expr) => {{
            let mut query = $query.filter(has_live_owner());
            if let ListScope::Public = filter.scope {
                query = query.filter(decks::is_public.ne(false));
            }
            if let Some(is_starter) = filter.is_starter {
                query = query.filter(decks::owner_id.is_null().ne(!is_starter));
            }
            if let Some(author) = &filter.author {
                query = query.filter(decks::owner_id.concat("").eq(&**author));
            }
            if let Some(system) = &filter.system {
                query = query.filter(decks::system_id.concat("").eq(system));
            }
            if let Some(format) = &filter.format {
                query = query.filter(decks::format_id.concat("").eq(format));
            }
            for word in words.split_whitespace() {
                query = query.filter(decks::folded_name.like(containing(word)).escape('\\'));
            }
            for term in &terms {
                let (deck, held) = other_terms.fields((deck_terms::deck_id, deck_terms::term));
                query = query.filter(exists(other_terms.filter(deck.eq(decks::id).and(held.eq(term)))));
            }
            if let Some((moment, id)) = &after {
                query = query.filter($updated_at.le(moment).and($updated_at.lt(moment).or($id.lt(id))));
            }
            query.order(($updated_at.desc(), $id.desc())).limit(limit as i64).load(connection)?
        }};
    }
    let all = newest().select(COLUMNS).into_boxed();
    let start = match Start::choose(connection, filter, &words, &terms)? {
        Start::Owner(Some(owner)) => all.filter(decks::owner_id.eq(owner)),
        Start::Owner(None) => all.filter(decks::owner_id.is_null()),
        Start::Named(ids) => all.filter(decks::id.eq_any(ids)),
        Start::Term(term) => {
            let holding = deck_terms::term.eq(term).and(deck_terms::is_public.eq(true));
            let start = newest().inner_join(deck_terms::table).filter(holding).select(COLUMNS).into_boxed();
            return page!(start, deck_terms::updated_at, deck_terms::deck_id)
                .into_iter()
                .map(from_row)
                .collect();
        }
        Start::Public => {
            let public = all.filter(decks::is_public.eq(true));
            match (&filter.format, &filter.system) {
                (Some(format), _) => public.filter(decks::format_id.eq(format)),
                (None, Some(system)) => public.filter(decks::system_id.eq(system)),
                (None, None) => public,
            }
        }
    };
    page!(start, decks::updated_at, decks::id).into_iter().map(from_row).collect()
}

/// A `LIKE` pattern in which the user's own `%` and `_` are plain text.
fn containing(word: &str) -> String {
    format!("%{}%", word.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_"))
}
