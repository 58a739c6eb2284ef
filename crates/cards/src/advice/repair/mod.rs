//! The fewest additions and removals that make a list legal.
//!
//! 1. `pool` lists every slot that a card can take, and `anchors` the choices of anchor cards.
//! 2. For each choice, `model` states the rules as an integer `program`, which `groups` solves.
//! 3. `search` has the validator confirm each answer, and keeps the shortest.
//! 4. `picks` swaps its cards for ones that `preferences` rates higher, wherever the list stays legal.

mod anchors;
mod forbids;
mod groups;
mod limits;
mod linear;
mod model;
mod picks;
mod pool;
mod preferences;
mod program;
mod search;
mod work;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use self::pool::Pool;
pub use self::preferences::Popular;
use self::search::{Solution, search};
use self::work::WorkLimit;
use super::diff::{Diff, diff, surplus};
use crate::catalogue::{CardId, CardIndex};
use crate::deck::{Compiled, DeckEntry, DeckList, Evaluation, Judge, Line, Verdict};
use crate::query::full_id;

/// The steps of work for the search of the whole pool, for that of each sample, and for picking the cards.
const SEARCH_STEPS: usize = 600_000_000;
const SAMPLE_STEPS: usize = 200_000_000;
const PICK_STEPS: usize = 20_000_000;
/// Slots times tests. A larger pool is sampled from the start.
const MAX_CELLS: usize = 3_000_000;
/// The sizes of the samples that are tried while no repair is found. The last is modelled exactly.
const SAMPLES: [usize; 3] = [4000, 600, 100];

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

/// Makes a list legal with as few changes as it can, each change being one copy added or removed.
///
/// It removes no copy of a card in `keep`. It keeps the list's anchor cards too, unless no legal list holds
/// them. Among equally short repairs it takes one that removes the fewest, and adds cards that suit the list.
///
/// ```
/// use quarterdeck_cards::advice::repair;
/// use quarterdeck_cards::catalogue::Viewer;
/// use quarterdeck_cards::example;
///
/// let snapshot = example::snapshot();
/// let judge = snapshot.judge("standard", Viewer::Stranger, "2026-06-15".parse()?).ok_or("no such format")?;
/// let list = example::list(&[("admiral", 1), ("crab", 3), ("kraken", 1)]);
///
/// let repaired = repair(&judge, &list, &[]);
/// assert_eq!(repaired.remove, example::list(&[("kraken", 1)]));
/// assert_eq!(repaired.add, example::list(&[("eel", 1)]));
/// assert!(!repair(&judge, &list, &["tide.kraken".into()]).verdict.legal);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn repair(judge: &Judge, list: &DeckList, keep: &[CardId]) -> Repair {
    repair_toward(judge, list, keep, &[])
}

/// As [`repair`], and just as short. Where it has a choice, it adds the `popular` cards and removes others.
pub fn repair_toward(judge: &Judge, list: &DeckList, keep: &[CardId], popular: &[Popular]) -> Repair {
    let verdict = judge.verdict(list);
    let solved = if verdict.legal { None } else { solve(judge, list, keep, popular) };
    solved.unwrap_or_else(|| {
        let Diff { add, remove } = Diff::default();
        Repair { add, remove, cards: list.clone(), minimal: verdict.legal, verdict }
    })
}

fn solve(judge: &Judge, list: &DeckList, keep: &[CardId], popular: &[Popular]) -> Option<Repair> {
    let catalogue = judge.catalogue();
    let compiled = judge.compiled().ok()?;
    let keep: HashSet<_> = keep.iter().map(|id| full_id(catalogue.id(), id.as_str())).collect();
    let (well_placed, misplaced): (Vec<_>, Vec<_>) =
        list.entries().iter().cloned().partition(|entry| is_well_placed(judge, entry));
    if misplaced.iter().any(|entry| keep.contains(&entry.card)) {
        return None;
    }
    let held = judge.resolve(&DeckList::try_from(well_placed).ok()?).lines;
    // An anchor card that names a wrong zone is among these lines, so it is moved to its default zone.
    let written = judge.resolve(list).lines;
    let anchors: HashSet<_> =
        Evaluation::new(compiled, catalogue, &written).matcher.anchors.into_iter().flatten().collect();
    let is_kept = |line: &Line| keep.contains(&catalogue.card(line.card).id);
    let kept: Vec<_> = written.iter().copied().filter(is_kept).collect();
    let anchored: Vec<_> =
        written.iter().copied().filter(|line| is_kept(line) || anchors.contains(&line.card)).collect();

    let problem = Problem { judge, compiled, list, held: &held, anchors: &anchors, popular };
    match problem.solve(&anchored) {
        Ok(repair) => Some(repair),
        Err(NoRepair { is_proven }) if anchored.len() > kept.len() => {
            problem.solve(&kept).ok().map(|repair| Repair { minimal: repair.minimal && is_proven, ..repair })
        }
        Err(_) => None,
    }
}

/// Every repair removes an entry that names an unknown card or a wrong zone.
fn is_well_placed(judge: &Judge, entry: &DeckEntry) -> bool {
    let catalogue = judge.catalogue();
    catalogue.find(entry.card.as_str(), judge.viewer).is_some_and(|card| {
        let is_allowed = |zone: usize| catalogue.zones_of(card).contains(&zone);
        entry.zone.as_ref().is_none_or(|zone| catalogue.system().zone(zone).is_some_and(is_allowed))
    })
}

struct Problem<'a> {
    judge: &'a Judge<'a>,
    compiled: &'a Compiled,
    list: &'a DeckList,
    /// The lines of the list that are well placed.
    held: &'a [Line],
    anchors: &'a HashSet<CardIndex>,
    popular: &'a [Popular],
}

struct NoRepair {
    /// Whether it is certain that there is none.
    is_proven: bool,
}

impl Problem<'_> {
    /// The shortest repair found that holds the `locked` lines.
    fn solve(&self, locked: &[Line]) -> Result<Repair, NoRepair> {
        let whole =
            Pool::new(*self.judge, self.compiled, self.held, locked).ok_or(NoRepair { is_proven: true })?;
        let largest = MAX_CELLS / whole.tests_per_slot();
        let first = whole.slots.len().min(largest);
        let smaller = SAMPLES.into_iter().filter(|size| *size < first).map(|size| (size, SAMPLE_STEPS));
        for (size, steps) in std::iter::once((first, SEARCH_STEPS)).chain(smaller) {
            let sample = (size < whole.slots.len()).then(|| whole.sample(size));
            let pool = sample.as_ref().unwrap_or(&whole);
            let is_exact = sample.is_some() && SAMPLES.last() == Some(&size);
            let Solution { best, is_proven } = search(pool, is_exact, WorkLimit::new(steps));
            match best {
                Some(answer) => {
                    let picked = picks::improve(
                        pool,
                        self.list,
                        &answer,
                        self.anchors,
                        self.popular,
                        &mut WorkLimit::new(PICK_STEPS),
                    );
                    // More variety can take more entries than a list may have.
                    let repair = [picked, pool.lines(&answer.counts)]
                        .into_iter()
                        .find_map(|lines| self.repair_to(&lines));
                    let repair = repair.ok_or(NoRepair { is_proven: false })?;
                    return Ok(Repair { minimal: is_proven && pool.is_whole, ..repair });
                }
                None if is_proven => return Err(NoRepair { is_proven: pool.is_whole }),
                None => {}
            }
        }
        Err(NoRepair { is_proven: false })
    }

    fn repair_to(&self, lines: &[Line]) -> Option<Repair> {
        let cards = rewrite(self.judge, self.list, lines)?;
        let Diff { add, remove } = diff(self.judge.catalogue(), self.list, &cards);
        let verdict = self.judge.verdict(&cards);
        verdict.legal.then_some(Repair { add, remove, cards, verdict, minimal: false })
    }
}

/// The lines as a list that keeps the order and spelling of the player's own, with new cards last.
fn rewrite(judge: &Judge, original: &DeckList, lines: &[Line]) -> Option<DeckList> {
    let catalogue = judge.catalogue();
    let counts = lines.iter().map(|&Line { card, zone, count }| {
        let zone = (zone != catalogue.zones_of(card)[0]).then(|| catalogue.system().zones[zone].clone());
        (catalogue.card(card).id.clone(), zone, count)
    });
    let Diff { add, remove } = diff(catalogue, original, &DeckList::from_counts(counts).ok()?);
    let kept = surplus(catalogue, original, &remove);
    let own = kept.entries().iter().map(|entry| (entry.clone(), entry.count.get()));
    // More copies of a card join those that are there, and so take their printing and category.
    let added = add.entries().iter().map(|entry| {
        let alike = kept.entries().iter().find(|held| held.card == entry.card && held.zone == entry.zone);
        (alike.unwrap_or(entry).clone(), entry.count.get())
    });
    DeckList::from_copies(own.chain(added)).ok()
}
