//! Searches for decks.
//!
//! The database answers a search that one of its indexes serves, and one among few decks, such as an author's.
//! Any other search within one system is answered from that system's index in memory.

use quarterdeck_cards::catalogue::{CardId, SystemId, Viewer};

use super::access::open;
use super::reading::{Judged, judge_all};
use crate::auth::{Scope, Visitor};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::discovery::{self, Conditions};
use crate::service::{AppState, Requester};
use crate::store::decks::{self, Deck, Filter, ListScope, Sort, SortKey, public};

/// About how many decks one request judges in looking for those that meet its conditions. A user has no more.
const MOST_EXAMINED: usize = 2000;

enum Source {
    Database,
    Index(SystemId),
    /// The filter names a system or a format in which there are no public decks.
    Nothing,
}

/// One page of decks, and where the next one starts. A page may be short, and still have a next.
pub async fn search(
    app: &AppState,
    requester: &Requester,
    visitor: &Visitor,
    mut filter: Filter,
    conditions: Conditions,
    mut after: Option<SortKey>,
    limit: usize,
) -> Result<(Vec<Judged>, Option<SortKey>)> {
    if let ListScope::Forks(parent) = &filter.scope {
        open(app, visitor, parent.clone(), Scope::DecksRead).await?;
    }
    filter.cards.extend(conditions.leader.clone());
    let source = Source::choose(app, &filter, &conditions).await?;
    let mut shown = Vec::new();
    let mut examined = 0;
    loop {
        let wanted = limit - shown.len() + examined / 2;
        let (found, next) = source.read(app, requester, &filter, &conditions, after, wanted).await?;
        shown.extend(judge_all(app, requester, visitor, found, conditions.clone()).await?);
        examined += wanted;
        after = next;
        if shown.len() > limit {
            shown.truncate(limit);
            after = shown.last().map(|last| filter.sort.key(&last.deck));
        }
        if shown.len() == limit || after.is_none() || examined >= MOST_EXAMINED {
            return Ok((shown, after));
        }
    }
}

impl Source {
    async fn choose(app: &AppState, filter: &Filter, conditions: &Conditions) -> Result<Self> {
        let is_among_few = !matches!(filter.scope, ListScope::Public)
            || filter.author.is_some()
            || filter.is_starter == Some(true);
        let has_stored_index = filter.sort == Sort::Updated
            && conditions.is_empty()
            && filter.without.is_empty()
            && filter.cards.len() + filter.tags.len() <= 1;
        if is_among_few || has_stored_index {
            return Ok(Self::Database);
        }
        let system = match (&filter.system, &filter.format, filter.cards.first()) {
            (Some(system), ..) => app.catalogues.get(system).await?,
            (_, Some(format), _) => app.catalogues.with_format(format).await?,
            (.., Some(card)) => app.catalogues.get(CardId::from(card.as_str()).system()).await?,
            _ => return Ok(Self::Database),
        };
        let shared = system.filter(|system| system.is_visible_to(Viewer::Stranger));
        Ok(shared.map_or(Self::Nothing, |system| Self::Index(system.row.id.clone())))
    }

    /// Up to `limit` decks that may match, and the place of the last if there are more.
    async fn read(
        &self,
        app: &AppState,
        requester: &Requester,
        filter: &Filter,
        conditions: &Conditions,
        after: Option<SortKey>,
        limit: usize,
    ) -> Result<(Vec<Deck>, Option<SortKey>)> {
        match self {
            Self::Nothing => Ok((Vec::new(), None)),
            Self::Database => {
                let asked = filter.clone();
                let read =
                    app.database.read(move |connection| decks::search(connection, &asked, after, limit + 1));
                let mut found = read.await?;
                let next = (found.len() > limit).then(|| filter.sort.key(&found[limit - 1]));
                found.truncate(limit);
                Ok((found, next))
            }
            Self::Index(system) => {
                let keys =
                    discovery::search(app, requester, system, filter, conditions, after.as_ref(), limit + 1)
                        .await?;
                let next = (keys.len() > limit).then(|| keys[limit - 1].clone());
                let ids: Vec<_> = keys.into_iter().take(limit).map(|key| key.id).collect();
                Ok((app.database.read(move |connection| public::by_ids(connection, &ids)).await?, next))
            }
        }
    }
}

/// The legal public decks of a deck's format that share the most with it, the nearest first.
pub async fn similar(
    app: &AppState,
    requester: &Requester,
    visitor: &Visitor,
    id: DeckId,
    limit: usize,
) -> Result<Vec<Judged>> {
    let deck = open(app, visitor, id, Scope::DecksRead).await?.deck;
    let ids = discovery::similar(app, requester, &deck, limit).await?;
    let found = app.database.read(move |connection| public::by_ids(connection, &ids)).await?;
    judge_all(app, requester, visitor, found, Conditions::default()).await
}
