//! Deck lists, the formats that rule on them, and their verdicts.
//!
//! A [`Rule`] is what a designer writes. `lower` checks it and turns it into a `Constraint`, and an
//! `Evaluation` gives constraints their values for one deck. A [`Judge`] puts these together.

mod allowances;
mod candidates;
mod card_rules;
mod compiled;
pub(crate) mod constraint;
mod evaluation;
mod format;
mod judge;
mod legal;
mod list;
#[cfg(feature = "openapi")]
mod list_schema;
mod lower;
mod meta;
mod rule;
mod selector;
mod sentences;
mod standing;
#[cfg(test)]
pub(crate) mod tests;
mod verdict;
mod violations;
mod warnings;

pub(crate) use allowances::Sharings;
pub(crate) use card_rules::CardRules;
pub use card_rules::{MAX_DECK_RULES_LENGTH, read_deck_rules};
pub(crate) use compiled::Compiled;
pub(crate) use evaluation::{Evaluation, GroupTotal};
pub use format::{Anchors, FormatSpec};
pub use judge::Judge;
pub(crate) use judge::Line;
pub use legal::{LegalDeck, LegalEntry};
pub use list::{Count, DeckEntry, DeckList};
pub use meta::Meta;
pub use rule::Rule;
pub(crate) use rule::{KindName, Severity};
pub(crate) use selector::{LineSet, Matcher, Selector};
pub use standing::Standing;
pub use verdict::{RuleSource, Verdict, Violation};
pub use warnings::FormatWarning;
