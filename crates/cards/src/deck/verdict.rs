//! What a format says of a list, and the sentences in which it says so.

use serde::{Deserialize, Serialize};

use super::format::{Rule, RuleKind};
use crate::catalogue::{Card, CardId, FormatId};
use crate::text::join_prose;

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
    /// What is legal but doubtful.
    pub warnings: Vec<Violation>,
}

impl Verdict {
    /// The most violations, and the most warnings, that a verdict lists. Only a huge list that breaks many
    /// `copies` rules at once reaches it.
    pub(crate) const MAX_VIOLATIONS: usize = 3000;
}

/// One broken rule.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Violation {
    /// The rule's own code, or `unknown_card`, `not_in_pool`, `wrong_zone` or `format_invalid`.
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
}

impl Violation {
    /// Copies of a card that may not be where they are.
    pub(super) fn of_card(code: &str, card: &CardId, copies: u32, message: String) -> Self {
        let (code, cards) = (code.to_owned(), vec![card.clone()]);
        Self { code, message, cards, actual: copies.into(), min: None, max: Some(0), one_of: None }
    }

    pub(super) fn format_invalid(cause: &str) -> Self {
        let message = format!("The format no longer fits its system, and its owner has to mend it. {cause}");
        Self {
            code: "format_invalid".to_owned(),
            message,
            cards: Vec::new(),
            actual: 0,
            min: None,
            max: None,
            one_of: None,
        }
    }

    /// `matched` are the cards that the rule is about, and `triggers` those that made it apply.
    pub(super) fn of_rule(
        rule: &Rule,
        actual: i64,
        max: Option<i64>,
        matched: &[&Card],
        triggers: &[&Card],
    ) -> Self {
        let named = if matched.is_empty() { triggers } else { matched };
        let message = match &rule.message {
            Some(template) => {
                let number = |limit: Option<i64>| limit.map(|limit| limit.to_string()).unwrap_or_default();
                let template = template.replace("{actual}", &actual.to_string());
                template
                    .replace("{min}", &number(rule.min))
                    .replace("{max}", &number(max))
                    .replace("{cards}", &names(named))
            }
            None => sentence(rule, actual, max, matched, triggers),
        };
        let cards = named.iter().map(|card| card.id.clone()).collect();
        Self {
            code: rule.code.clone(),
            message,
            cards,
            actual,
            min: rule.min,
            max,
            one_of: rule.one_of.clone(),
        }
    }
}

fn sentence(rule: &Rule, actual: i64, max: Option<i64>, matched: &[&Card], triggers: &[&Card]) -> String {
    let matching = rule.of.as_ref().map(|query| format!(" matching `{query}`")).unwrap_or_default();
    let condition = if triggers.is_empty() { String::new() } else { format!(" with {}", names(triggers)) };
    match rule.kind {
        RuleKind::Forbid => format!("{}: not allowed in this format{condition}.", names(matched)),
        RuleKind::Copies => {
            let copies = if actual == 1 { "copy" } else { "copies" };
            format!("{}: {actual} {copies}, at most {} allowed{condition}.", names(matched), max.unwrap_or(0))
        }
        RuleKind::Count => {
            let cards = if actual == 1 { "card" } else { "cards" };
            format!("The deck has {actual} {cards}{matching}; it must have {}{condition}.", requirement(rule))
        }
        RuleKind::Sum => {
            let attribute = rule.attribute.as_deref().unwrap_or_default();
            format!(
                "The total {attribute} of the cards{matching} is {actual}; it must be {}{condition}.",
                requirement(rule)
            )
        }
    }
}

fn requirement(rule: &Rule) -> String {
    let range = match (rule.min, rule.max) {
        (Some(min), Some(max)) if min == max => Some(format!("exactly {min}")),
        (Some(min), Some(max)) => Some(format!("{min} to {max}")),
        (Some(min), None) => Some(format!("at least {min}")),
        (None, Some(max)) => Some(format!("at most {max}")),
        (None, None) => None,
    };
    let totals = rule
        .one_of
        .as_ref()
        .map(|totals| join_prose(&totals.iter().map(i64::to_string).collect::<Vec<_>>(), "or"));
    totals.into_iter().chain(range).collect::<Vec<_>>().join(", and ")
}

/// The cards' distinct names, cut short where a sentence would drown in them.
fn names(cards: &[&Card]) -> String {
    const MOST: usize = 8;
    let mut names: Vec<&str> = cards.iter().map(|card| card.face.name.as_str()).collect();
    names.dedup();
    match names.split_at_checked(MOST) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => join_prose(&names, "and"),
    }
}
