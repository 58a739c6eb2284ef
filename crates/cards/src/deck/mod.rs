//! Deck lists, the formats that rule on them, and their verdicts.

mod compiled;
mod format;
mod judge;
mod legal;
mod list;
#[cfg(feature = "openapi")]
mod list_schema;
#[cfg(test)]
pub(crate) mod tests;
mod verdict;

pub(crate) use compiled::{Compiled, CompiledRule};
pub use format::{FormatSpec, Rule};
pub(crate) use format::{RuleKind, Severity};
pub use judge::Judge;
pub(crate) use judge::Line;
pub use legal::{LegalDeck, LegalEntry};
pub use list::{Count, DeckEntry, DeckList};
pub use verdict::{Verdict, Violation};
