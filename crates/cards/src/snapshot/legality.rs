//! Which cards a format allows, in few words.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{Format, Snapshot};
use crate::catalogue::{CardId, CardIndex, FormatId};

/// Which of a system's cards a format allows, and so have it in their `legal_in`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = FormatLegality))]
pub struct Legality {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub format: FormatId,
    /// Whether it allows the cards that are not in `except`.
    pub allows: bool,
    /// The cards for which the opposite holds.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<CardId>))]
    pub except: BTreeSet<CardId>,
}

impl Snapshot {
    /// Names the allowed cards or the others, whichever are fewer.
    pub fn legality(&self, format: &Format, cards: &[CardIndex], date: NaiveDate) -> Legality {
        let (allowed, barred): (Vec<_>, Vec<_>) =
            cards.iter().partition(|card| self.allows(format, **card, date));
        let allows = allowed.len() >= barred.len();
        let except = if allows { barred } else { allowed };
        let except = except.into_iter().map(|card| self.catalogue.card(card).id.clone()).collect();
        Legality { format: format.id.clone(), allows, except }
    }
}
