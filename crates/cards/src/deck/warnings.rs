//! What is doubtful in a format, but does not keep it from being saved.

use serde::{Deserialize, Serialize};

use super::compiled::Compiled;
use super::constraint::Constraint;
use super::lower::Mention;
use crate::catalogue::{CardIndex, Catalogue, Viewer, author_of};
use crate::text::nearest;

/// The most warnings that are listed.
const MAX_WARNINGS: usize = 200;
/// How many warnings get a suggestion, each of which reads every card's name.
const MAX_SUGGESTIONS: usize = 3;

/// A part of a format that is probably a mistake.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FormatWarning {
    /// `unknown_card` for an `id:`, a `name=` or an id in `points` that matches no card. `unknown_set` for a
    /// `set:` that names no set. `unused_allowance` for an `allow` whose code no `forbid` has.
    #[cfg_attr(feature = "openapi", schema(examples("unknown_card")))]
    pub code: String,
    /// A JSON pointer into the format.
    #[cfg_attr(feature = "openapi", schema(examples("/rules/3/of")))]
    pub pointer: String,
    pub message: String,
}

impl std::fmt::Display for FormatWarning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "warning at {}: {}", self.pointer, self.message)
    }
}

impl Compiled {
    /// The warnings of the format itself, not of those that it extends. `author` wrote it.
    pub(crate) fn warnings(&self, id: &str, catalogue: &Catalogue, author: Viewer) -> Vec<FormatWarning> {
        let is_visible = |card: CardIndex| catalogue.is_visible(card, author);
        let is_unknown = |(_, mention): &&(String, Mention)| match mention {
            Mention::Id(id) => catalogue.find(id.as_str(), author).is_none(),
            Mention::Name(name) => !catalogue.all_named(name).any(is_visible),
            Mention::Set(set) => catalogue.visible_set(set, author).is_none(),
        };
        let unknown =
            self.mentions.iter().filter(is_unknown).enumerate().map(|(index, (pointer, mention))| {
                let official =
                    catalogue.official().iter().take(if index < MAX_SUGGESTIONS { usize::MAX } else { 0 });
                let (message, hint) = match mention {
                    Mention::Id(id) => {
                        let slugs = official.map(|card| catalogue.card(card).id.slug());
                        let hint =
                            author_of(id.slug()).is_none().then(|| nearest(id.slug(), slugs)).flatten();
                        (format!("No card has the id `{id}`."), hint)
                    }
                    Mention::Name(name) => (
                        format!("No card is named `{name}`."),
                        nearest(name, official.map(|card| catalogue.folded_name(card))),
                    ),
                    Mention::Set(set) => (
                        format!("There is no set `{set}`."),
                        nearest(set, catalogue.sets_of(None).iter().map(|set| set.id.as_str())),
                    ),
                };
                let code = if matches!(mention, Mention::Set(_)) { "unknown_set" } else { "unknown_card" };
                let hint = hint.map(|hint| format!(" Did you mean `{hint}`?")).unwrap_or_default();
                FormatWarning { code: code.to_owned(), pointer: pointer.clone(), message: message + &hint }
            });
        let own =
            self.constraints.iter().filter(|constraint| constraint.source.format.as_deref() == Some(id));
        let unused =
            own.filter(|constraint| self.is_unused_allowance(constraint, catalogue)).map(|allowance| {
                FormatWarning {
                    code: "unused_allowance".to_owned(),
                    pointer: format!("{}/code", allowance.source.pointer),
                    message: format!(
                        "No `forbid` has the code `{}`, so this exempts nothing.",
                        allowance.rule.code
                    ),
                }
            });
        unknown.chain(unused).take(MAX_WARNINGS).collect()
    }

    fn is_unused_allowance(&self, allowance: &Constraint, catalogue: &Catalogue) -> bool {
        let code = &allowance.rule.code;
        allowance.is_allowance()
            && !self.constraints.iter().any(|other| other.is_forbid() && other.rule.code == *code)
            && !self.rules_on_cards(catalogue).any(|other| other.is_forbid() && other.rule.code == *code)
    }
}
