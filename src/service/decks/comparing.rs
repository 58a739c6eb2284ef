//! The difference between two revisions, of one deck or of two.

use quarterdeck_cards::advice::{Diff, diff};

use super::{Deck, Opened, open_revision, revisions};
use crate::auth::{Scope, Visitor};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::{AppState, Requester};

pub struct Comparison {
    /// `None` where there is no earlier revision.
    pub from: Option<Deck>,
    pub to: Deck,
    pub changes: Diff,
}

/// Each end is a deck and one of its revisions, or its newest. Without `from`, it starts at the revision before
/// `to` that the visitor may see.
pub async fn compare(
    app: &AppState,
    requester: &Requester,
    visitor: &Visitor,
    from: Option<(DeckId, Option<i32>)>,
    to: (DeckId, Option<i32>),
) -> Result<Comparison> {
    let open = |(id, revision)| open_revision(app, visitor, id, revision, Scope::DecksRead);
    let Opened { deck: to, system, .. } = open(to).await?;
    let from = match from {
        Some(from) => Some(open(from).await?.deck),
        None => {
            let (mut earlier, _) =
                revisions(app, requester, visitor, to.id.clone(), Some(to.revision), 1).await?;
            earlier.pop().map(|earlier| earlier.deck)
        }
    };
    let before = from.as_ref().map(|from| from.content.cards.clone()).unwrap_or_default();
    Ok(Comparison { changes: diff(system.catalogue(), &before, &to.content.cards), from, to })
}
