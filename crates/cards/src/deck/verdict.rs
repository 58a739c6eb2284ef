//! What a format says of a list.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::evaluation::MAX_CARD_RULES_COST;
use crate::catalogue::{Card, CardId, FormatId};
use crate::json::FieldError;

/// What a format says of a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Verdict {
    pub legal: bool,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub format: FormatId,
    /// The system owner's formats in which the list is legal.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub legal_in: Vec<FormatId>,
    /// The version of the system's cards and formats by which the list was judged.
    pub catalogue_version: u64,
    /// Every rule that the list breaks.
    pub violations: Vec<Violation>,
    /// What is legal but doubtful, and bans that have yet to begin.
    pub warnings: Vec<Violation>,
}

impl Verdict {
    /// The most violations, and the most warnings, that a verdict lists. Only a huge list that breaks many
    /// `copies` rules at once reaches it.
    pub(crate) const MAX_VIOLATIONS: usize = 3000;
}

/// One broken rule.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Violation {
    /// The rule's own code, or `unknown_card`, `not_in_pool`, `wrong_zone`, `format_invalid` or `too_many_rules`.
    #[cfg_attr(feature = "openapi", schema(examples("copy_limit")))]
    pub code: String,
    #[cfg_attr(feature = "openapi", schema(examples("Harbor Sloop: 4 copies, at most 3 allowed.")))]
    pub message: String,
    /// The cards in the list that the violation is about.
    pub cards: Vec<CardId>,
    /// The count or total that the list has.
    pub actual: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub one_of: Option<Vec<i64>>,
    /// For a rule with `per`: the value whose cards break it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Left out for the codes that come from no rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<RuleSource>,
    /// The rule's first day. In a warning it may be still to come.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<NaiveDate>,
    /// The rule's last day.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<NaiveDate>,
}

/// Where a rule is written: in a format, which may be an inherited one, or on a card.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RuleSource {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub format: Option<FormatId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub card: Option<CardId>,
    /// A JSON pointer into that format or card.
    #[cfg_attr(feature = "openapi", schema(examples("/rules/3")))]
    pub pointer: String,
}

impl Violation {
    /// Copies of a card that may not be where they are.
    pub(super) fn of_card(code: &str, card: &CardId, copies: u32, message: String) -> Self {
        let cards = vec![card.clone()];
        Self { code: code.to_owned(), message, cards, actual: copies.into(), max: Some(0), ..Self::default() }
    }

    pub(super) fn format_invalid(cause: &str) -> Self {
        let message = format!("The format no longer fits its system, and its owner has to fix it. {cause}");
        Self { code: "format_invalid".to_owned(), message, ..Self::default() }
    }

    pub(super) fn card_rules_invalid(card: &Card, cause: &FieldError) -> Self {
        let name = &card.face.name;
        let message = format!(
            "{name}: its deck rules no longer fit the system, and its maker has to fix them. {cause}"
        );
        Self { code: "format_invalid".to_owned(), message, cards: vec![card.id.clone()], ..Self::default() }
    }

    pub(super) fn too_many_rules() -> Self {
        let message = format!(
            "The cards' own deck rules have more than {MAX_CARD_RULES_COST} terms together. Remove some of those cards."
        );
        Self { code: "too_many_rules".to_owned(), message, ..Self::default() }
    }
}
