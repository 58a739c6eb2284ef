//! The cards of all of a folder's sheets together.

use std::collections::BTreeMap;

use quarterdeck_cards::catalogue::{Card, CardId, Catalogue, Entry, Face, Playable, Printing, System};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_cards::text::join_prose;
use serde_json::Value as Json;

use super::{Bundle, SetFile};
use crate::sheet::{self, Row, SheetError, Target, differences};
use crate::syntax::{excerpt, quoted};

const MOST_LISTED: usize = 100;

/// Why a folder's sheets make no catalogue.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CardsError {
    Sheet {
        set: String,
        error: SheetError,
    },
    /// A sentence for each card that two sheets describe differently. Each upload would undo the other's.
    Disagreements(Vec<String>),
}

impl Bundle {
    /// Reads each sheet as a server would that has taken those before it.
    pub fn cards(
        &self,
        system: &System,
        game: Option<&'static dyn Playable>,
    ) -> Result<Vec<Card>, CardsError> {
        // Rows are matched with all that the cards say.
        let mut system = system.clone();
        system.fields.values_mut().for_each(|options| options.private = false);
        let empty = Catalogue::empty(self.id.as_str().into(), system).with_game(game);
        let mut so_far = Snapshot::new(1, None, empty, Vec::new());
        // Each with the first sheet that has it.
        let mut cards = BTreeMap::<CardId, (Card, &SetFile)>::new();
        let mut disagreements = Vec::new();
        for (index, set) in self.sets.iter().enumerate() {
            let target = Target {
                worksheet: set.worksheet.as_deref(),
                author: None,
                ..Target::of(so_far.catalogue(), &set.id)
            };
            let read = sheet::read(&set.sheet, set.charset, target);
            let rows = read.map_err(|error| CardsError::Sheet { set: set.id.clone(), error })?.rows;
            let mut changed = Vec::new();
            for Row { id, face, printing } in rows {
                let blank =
                    || Card { id: id.clone(), revision: 1, face: face.clone(), printings: Vec::new() };
                let (card, first) = cards.entry(id.clone()).or_insert_with(|| (blank(), set));
                if !card.printings.is_empty() {
                    disagreements.extend(disagreement((&card.face, first), (&face, set)));
                }
                card.face.formerly = face.formerly;
                card.printings.push(Printing { set: set.id.as_str().into(), ..printing });
                card.face.image_url = Printing::newest_image_url(card.printings.iter());
                changed.extend((index + 1 < self.sets.len()).then(|| Entry::new(card.clone(), false)));
            }
            so_far.put_cards(None, changed);
        }
        if disagreements.len() > MOST_LISTED {
            let more = disagreements.split_off(MOST_LISTED).len();
            disagreements.push(format!("There are {more} more."));
        }
        match disagreements.is_empty() {
            true => Ok(cards.into_values().map(|(card, _)| card).collect()),
            false => Err(CardsError::Disagreements(disagreements)),
        }
    }
}

fn disagreement(
    (first, first_set): (&Face, &SetFile),
    (second, second_set): (&Face, &SetFile),
) -> Option<String> {
    // Former names add up, so one sheet may know more of them.
    let second = Face { formerly: first.formerly.clone(), ..second.clone() };
    let none = Printing::default();
    let shown = |value: &Json| match value {
        Json::Null => "nothing".to_owned(),
        Json::String(text) if text.is_empty() => "nothing".to_owned(),
        Json::String(text) => quoted(text),
        other => excerpt(&other.to_string(), 80),
    };
    let found = differences((first, &none), (&second, &none)).into_iter();
    let found: Vec<_> = found
        .map(|(column, one, other)| format!("{column} ({} and {})", shown(&one), shown(&other)))
        .collect();
    let name = quoted(&first.name);
    (!found.is_empty()).then(|| {
        format!(
            "{} and {} disagree about {name}, in {}.",
            first_set.path,
            second_set.path,
            join_prose(&found, "and")
        )
    })
}
