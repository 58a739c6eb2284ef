//! Finds decks through the indexes of the database.

use diesel::dsl::sql;
use diesel::expression::AsExpression;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Integer, Text};
use quarterdeck_cards::text::fold;
use serde::{Deserialize, Serialize};

use super::indexes::{named_like, tag_term, with_term};
use super::schema::{deck_likes, deck_revisions, deck_terms, decks};
use super::{COLUMNS, Deck, from_row, has_live_owner, is_public_unindexed, newest};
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
    /// The shared decks that a user likes.
    Liked(Username),
    /// The public forks of a deck.
    Forks(DeckId),
}

/// The order of a list of decks, greatest first. Decks with as many likes go by `created`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    #[default]
    Updated,
    Created,
    Likes,
}

/// A deck's place in one order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SortKey {
    /// See [`Sort::rank`].
    pub rank: (i32, Timestamp),
    pub id: DeckId,
}

impl Sort {
    /// What decides the order before the id does.
    pub fn rank(self, likes: i32, created_at: Timestamp, updated_at: Timestamp) -> (i32, Timestamp) {
        match self {
            Self::Updated => (0, updated_at),
            Self::Created => (0, created_at),
            Self::Likes => (likes, created_at),
        }
    }

    pub fn key(self, deck: &Deck) -> SortKey {
        SortKey {
            rank: self.rank(deck.reactions.likes, deck.created_at, deck.updated_at),
            id: deck.id.clone(),
        }
    }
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
    /// Cards that it does not hold.
    pub without: Vec<String>,
    pub tags: Vec<String>,
    pub sort: Sort,
}

diesel::alias!(deck_terms as other_terms: OtherTerms);

/// A word or a tag that more decks than this have is common enough to be found by walking the decks in order.
const FEW: usize = 500;

/// The public decks whose names may have these folded words, if one of the words is rare.
pub fn few_named_like(connection: &mut Connection, words: &str) -> Result<Option<Vec<DeckId>>> {
    words.split_whitespace().find_map(|word| named_like(connection, word, FEW).transpose()).transpose()
}

/// The index from which a search starts.
enum Start<'a> {
    /// One user's decks, or with `None` the starter decks.
    Owner(Option<&'a Username>),
    Liked(&'a Username),
    Forks(&'a DeckId),
    /// The few public decks that may match.
    Few(Vec<DeckId>),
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
            (ListScope::Liked(user), _) => return Ok(Self::Liked(user)),
            (ListScope::Forks(parent), _) => return Ok(Self::Forks(parent)),
            (ListScope::Own(owner), _) | (_, Some(owner)) => return Ok(Self::Owner(Some(owner))),
            _ if filter.is_starter == Some(true) => return Ok(Self::Owner(None)),
            _ => {}
        }
        if let Some(decks) = few_named_like(connection, words)? {
            return Ok(Self::Few(decks));
        }
        Ok(match terms.first() {
            Some(term) if filter.sort == Sort::Updated => Self::Term(term),
            Some(term) => with_term(connection, term, FEW)?.map_or(Self::Public, Self::Few),
            None => Self::Public,
        })
    }
}

/// Up to `limit` decks that come after a place in the order.
pub fn search(
    connection: &mut Connection,
    filter: &Filter,
    after: Option<SortKey>,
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
                query = query.filter(is_public_unindexed());
            }
            if let Some(is_starter) = filter.is_starter {
                query = query.filter(decks::owner_id.is_null().ne(!is_starter));
            }
            if let Some(author) = &filter.author {
                query = query.filter(unindexed(decks::owner_id.assume_not_null().eq(&**author)));
            }
            if let Some(system) = &filter.system {
                query = query.filter(unindexed(decks::system_id.eq(system)));
            }
            if let Some(format) = &filter.format {
                query = query.filter(unindexed(decks::format_id.eq(format)));
            }
            for word in words.split_whitespace() {
                query = query.filter(decks::folded_name.like(containing(word)).escape('\\'));
            }
            let (held, is_public, updated_at, deck) = other_terms.fields((
                deck_terms::term,
                deck_terms::is_public,
                deck_terms::updated_at,
                deck_terms::deck_id,
            ));
            let own_terms = other_terms.filter(
                is_public.eq(decks::is_public).and(updated_at.eq(decks::updated_at)).and(deck.eq(decks::id)),
            );
            // PostgreSQL would turn `EXISTS` into a join, misjudge how many decks it leaves, and sort them all.
            for term in &terms {
                let found = own_terms.filter(held.eq(term)).select(held).single_value();
                query = query.filter(found.is_not_null());
            }
            if !filter.without.is_empty() {
                let found = own_terms.filter(held.eq_any(&filter.without)).select(held).single_value();
                query = query.filter(unindexed(found.is_null()));
            }
            if let Some(SortKey { rank: (likes, moment), id }) = &after {
                query = match filter.sort {
                    Sort::Updated => {
                        query.filter($updated_at.le(moment).and($updated_at.lt(moment).or($id.lt(id))))
                    }
                    Sort::Created => query.filter(
                        decks::created_at.le(moment).and(decks::created_at.lt(moment).or(decks::id.lt(id))),
                    ),
                    // Most decks have as many likes as many others, so the index is entered by the whole key.
                    Sort::Likes => query.filter(
                        sql::<Bool>("(decks.likes, decks.created_at, decks.id) < (")
                            .bind::<Integer, _>(*likes)
                            .sql(", ")
                            .bind::<BigInt, _>(*moment)
                            .sql(", ")
                            .bind::<Text, _>(id.clone())
                            .sql(")"),
                    ),
                };
            }
            query = match filter.sort {
                Sort::Updated => query.order(($updated_at.desc(), $id.desc())),
                Sort::Created => query.order((decks::created_at.desc(), decks::id.desc())),
                Sort::Likes => query.order((decks::likes.desc(), decks::created_at.desc(), decks::id.desc())),
            };
            query.limit(limit as i64).load(connection)?
        }};
    }
    let all = newest().select(COLUMNS).into_boxed();
    let start = match Start::choose(connection, filter, &words, &terms)? {
        Start::Owner(Some(owner)) => all.filter(decks::owner_id.eq(owner)),
        Start::Owner(None) => all.filter(decks::owner_id.is_null()),
        Start::Liked(user) => {
            let liked = deck_likes::table.filter(deck_likes::user_id.eq(user)).select(deck_likes::deck_id);
            all.filter(decks::id.eq_any(liked).and(deck_revisions::is_shared))
        }
        // SQLite takes a partial index only for the very condition that defines it, which is a bare `is_public`.
        Start::Forks(parent) => all.filter(decks::parent_id.eq(parent).and(decks::is_public)),
        Start::Public if filter.sort != Sort::Updated => all.filter(decks::is_public),
        Start::Few(ids) => all.filter(decks::id.eq_any(ids)),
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

define_sql_function!(fn coalesce(condition: Bool, otherwise: Bool) -> Bool);

/// Hides a condition from the query planner, which then uses no index for it.
///
/// PostgreSQL expects half of the rows to meet it. If it expected few, it would read and sort every match
/// instead of stopping at the end of the page.
fn unindexed<Condition: AsExpression<Bool>>(condition: Condition) -> coalesce<Condition, bool> {
    coalesce(condition, false)
}

/// A `LIKE` pattern in which the user's own `%` and `_` are plain text.
fn containing(word: &str) -> String {
    format!("%{}%", word.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_"))
}
