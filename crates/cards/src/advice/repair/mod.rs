//! The fewest additions and removals that make a list legal.
//!
//! 1. `survey` lists every place that a card can take, and groups those that the rules cannot tell apart.
//! 2. `model` finds how many cards each group gains or loses, as an integer program, and deals them out.
//! 3. `polish` swaps those cards for ones that `taste` prefers, wherever the list stays legal.

mod model;
mod polish;
mod survey;
mod taste;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use self::model::{Caps, Model};
use self::survey::Survey;
use super::budget::Budget;
use super::diff::{Diff, diff, surplus};
use crate::deck::{DeckList, Judge, Line, Verdict};

/// The steps of work that each stage may take.
const SURVEY_STEPS: usize = 35_000_000;
const SEARCH_STEPS: usize = 30_000_000;
const FALLBACK_STEPS: usize = 15_000_000;
const POLISH_STEPS: usize = 20_000_000;

/// The shortest way found to make a list legal. Where none was found, `cards` is the list as it was and
/// its verdict is illegal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = DeckRepair))]
pub struct Repair {
    /// The copies to add.
    pub add: DeckList,
    /// The copies to remove.
    pub remove: DeckList,
    /// The list after both.
    pub cards: DeckList,
    /// The verdict on `cards`.
    pub verdict: Verdict,
    /// Whether it is proven that no repair adds and removes fewer cards in all.
    pub(crate) minimal: bool,
}

/// Makes a list legal with as few changes as it can, each change being one copy added or removed. Among
/// equally short repairs it takes one that removes the fewest, and adds cards that suit the list.
pub fn repair(judge: &Judge, list: &DeckList) -> Repair {
    let verdict = judge.verdict(list);
    let mended = if verdict.legal { None } else { mend(judge, list) };
    mended.unwrap_or_else(|| {
        let Diff { add, remove } = Diff::default();
        Repair { add, remove, cards: list.clone(), minimal: verdict.legal, verdict }
    })
}

fn mend(judge: &Judge, list: &DeckList) -> Option<Repair> {
    let compiled = judge.snapshot.compiled(judge.format).ok()?;
    let survey = Survey::new(*judge, compiled, list, &mut Budget::new(SURVEY_STEPS));
    let (counts, proven) = match search(&survey) {
        Some((counts, true)) => (counts, survey.is_complete),
        found => {
            let candidates = found.into_iter().chain(fall_back(&survey)).map(|(counts, _)| counts);
            (candidates.min_by_key(|counts| survey.changes(counts))?, false)
        }
    };
    let polished = polish::polish(&survey, list, &counts, &mut Budget::new(POLISH_STEPS));
    // More variety can take more entries than a list may have.
    let cards = rewrite(judge, list, &polished).or_else(|| rewrite(judge, list, &survey.lines(&counts)))?;
    let Diff { add, remove } = diff(judge.catalogue(), list, &cards);
    let verdict = judge.verdict(&cards);
    verdict.legal.then_some(Repair { add, remove, cards, verdict, minimal: proven })
}

/// Solves a model that is looser than the rules, so that its optimum, if legal, is the true one. Each
/// name that the answer holds too often is spelt out in the next model.
fn search(survey: &Survey) -> Option<(Vec<u32>, bool)> {
    let (mut budget, mut spelt_out) = (Budget::new(SEARCH_STEPS), BTreeSet::new());
    loop {
        let (counts, proven) =
            Model::new(survey, Caps::Hopeful, &spelt_out, &mut budget).ok()?.solve(&mut budget)?;
        let crowded = survey.crowded_names(&counts, &mut budget);
        if crowded.is_empty() {
            return Some((counts, proven));
        }
        spelt_out.extend(crowded);
    }
}

/// Solves a model that is stricter than the rules, so that any answer is legal.
fn fall_back(survey: &Survey) -> Option<(Vec<u32>, bool)> {
    let mut budget = Budget::new(FALLBACK_STEPS);
    Model::new(survey, Caps::Safe, &BTreeSet::new(), &mut budget).ok()?.solve(&mut budget)
}

/// The lines as a list that keeps the order and spelling of the player's own, with new cards last.
fn rewrite(judge: &Judge, original: &DeckList, lines: &[Line]) -> Option<DeckList> {
    let catalogue = judge.catalogue();
    let counts = lines.iter().map(|&Line { position, zone, count, .. }| {
        let zone = (zone != catalogue.zones_of(position)[0]).then(|| catalogue.system().zones[zone].clone());
        (catalogue.card(position).id.clone(), zone, count)
    });
    let Diff { add, remove } = diff(catalogue, original, &DeckList::from_counts(counts).ok()?);
    let kept = surplus(catalogue, original, &remove);
    let entries = kept.entries().iter().chain(add.entries());
    DeckList::from_counts(entries.map(|entry| (entry.card.clone(), entry.zone.clone(), entry.count.get())))
        .ok()
}
