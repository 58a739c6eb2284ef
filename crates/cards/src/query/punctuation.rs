//! Finds a name however its punctuation is typed. Deck rules do not, so that they name exactly what they say.

use super::{Prose, Query};

const MARKS: [char; 13] = ['\'', '"', '.', ',', ':', ';', '!', '?', '-', '(', ')', '/', '·'];

/// Folded text without punctuation, in the two ways that people leave it out: `man o war` and `manowar`.
/// `None` if it has none, or no letters: `-1` is not `1`.
fn spellings(folded: &str) -> Option<[String; 2]> {
    let tidy = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    (folded.contains(MARKS) && folded.contains(char::is_alphabetic))
        .then(|| [tidy(folded.replace('\'', "").replace(MARKS, " ")), tidy(folded.replace(MARKS, ""))])
}

/// Both spellings of a folded name, each between full stops, which no spelling holds. Empty for a name that has
/// no punctuation.
pub(crate) fn unpunctuated_names(name: &str) -> String {
    spellings(name).map(|[spaced, joined]| format!(".{spaced}. .{joined}.")).unwrap_or_default()
}

impl Query {
    /// Lets each test of a name pass whatever punctuation the name or the query has.
    pub(super) fn forgive_punctuation(&mut self) {
        let (typed, is_whole) = match self {
            Self::All(parts) | Self::Any(parts) => {
                return parts.iter_mut().for_each(Self::forgive_punctuation);
            }
            Self::Not(inner) => return inner.forgive_punctuation(),
            Self::Contains(Prose::Name, part) => (part.clone(), false),
            Self::Is(Prose::Name, name) => (name.clone(), true),
            _ => return,
        };
        // A mark at the start, as in `/ice` or `!crab`, was typed on purpose.
        let bare = spellings(&typed).filter(|_| !typed.starts_with(MARKS));
        let mut bare = bare.map(Vec::from).unwrap_or_default();
        bare.dedup();
        let mut options = vec![self.clone()];
        let as_name = if is_whole { Self::Is } else { Self::Contains };
        options.extend(bare.iter().map(|spelling| as_name(Prose::Name, spelling.clone())));
        if !typed.contains(MARKS) {
            bare.push(typed);
        }
        let bounded =
            bare.into_iter().map(|spelling| if is_whole { format!(".{spelling}.") } else { spelling });
        options.extend(bounded.map(|spelling| Self::Contains(Prose::UnpunctuatedName, spelling)));
        *self = Self::Any(options);
    }
}
