//! Picks each added and removed card again, by preference. The list stays legal and the repair gets no longer.

use std::collections::HashSet;

use super::groups::Answer;
use super::pool::Pool;
use super::preferences::{Popular, Preferences};
use super::work::{TooMuchWork, WorkLimit};
use crate::catalogue::CardIndex;
use crate::deck::{DeckList, Line, Severity};

/// The answer's list, improved by local search for as long as the work lasts. It removes no more of `anchors`.
pub(super) fn improve(
    pool: &Pool,
    list: &DeckList,
    answer: &Answer,
    anchors: &HashSet<CardIndex>,
    popular: &[Popular],
    work: &mut WorkLimit,
) -> Vec<Line> {
    let preferences = Preferences::new(pool, list, answer, popular);
    let mut picker = Picker { pool, answer, anchors, preferences, lines: pool.lines(&answer.counts) };
    // The list is legal after every swap, so running out of work only ends the improvement.
    picker.pick_all(work).ok();
    picker.lines
}

struct Picker<'a> {
    pool: &'a Pool<'a>,
    answer: &'a Answer,
    anchors: &'a HashSet<CardIndex>,
    preferences: Preferences,
    /// In the order of slots.
    lines: Vec<Line>,
}

impl Picker<'_> {
    fn pick_all(&mut self, work: &mut WorkLimit) -> Result<(), TooMuchWork> {
        let mut removed = Vec::new();
        let mut added = Vec::new();
        let mut locked = Vec::new();
        for (index, option) in self.preferences.options.iter().enumerate() {
            let held = self.pool.slots[option.slot].count;
            let count = self.answer.counts[option.slot];
            let least = self.pool.least[option.slot];
            removed.push((index, held.min(self.answer.most[option.slot]).saturating_sub(count)));
            added.push((index, count.saturating_sub(held.max(least))));
            locked.push((index, least.saturating_sub(held)));
        }
        locked.into_iter().for_each(|(index, copies)| self.preferences.settle(index, copies as i32));
        let each_copy = |(index, copies): (usize, u32)| std::iter::repeat_n(index, copies as usize);
        for index in removed.into_iter().flat_map(each_copy) {
            self.preferences.settle(index, 1);
            let picked = self.pick(index, -1, work)?;
            self.preferences.settle(picked, -1);
        }
        for index in added.into_iter().flat_map(each_copy) {
            let picked = self.pick(index, 1, work)?;
            self.preferences.settle(picked, 1);
        }
        Ok(())
    }

    /// Moves one change of a copy to the option with the fewest warnings, and then the best rating.
    fn pick(&mut self, current: usize, change: i32, work: &mut WorkLimit) -> Result<usize, TooMuchWork> {
        let pool = self.pool;
        let options = &self.preferences.options;
        work.spend(options.len() * 2 * WorkLimit::LOOKUP)?;
        let is_open = |index: &usize| {
            let option = &options[*index];
            if change > 0 {
                option.count < self.answer.most[option.slot]
            } else {
                let is_anchor = self.anchors.contains(&pool.slots[option.slot].card);
                option.count > pool.least[option.slot] && (*index == current || !is_anchor)
            }
        };
        let rated = |index: usize| (f64::from(change) * self.preferences.rating(index, change), index);
        let mut ranking: Vec<_> = (0..options.len()).filter(is_open).map(rated).collect();
        ranking.sort_by(|left, right| right.0.total_cmp(&left.0));

        let undone = changed(&self.lines, pool.slots[options[current].slot], -change);
        let steps_to_judge = pool.steps_to_judge(&undone);
        let mut best: Option<(usize, usize, Vec<Line>)> = None;
        for (_, index) in ranking {
            work.spend(steps_to_judge)?;
            let lines = changed(&undone, pool.slots[options[index].slot], change);
            let deck = pool.evaluate(&lines);
            if !deck.is_legal(pool.judge.date) {
                continue;
            }
            let warnings = deck.broken(Severity::Warning, pool.judge.date).count();
            if best.as_ref().is_none_or(|(fewest, ..)| warnings < *fewest) {
                best = Some((warnings, index, lines));
            }
            if warnings == 0 {
                break;
            }
        }
        let Some((_, index, lines)) = best else { return Ok(current) };
        self.lines = lines;
        Ok(index)
    }
}

fn changed(lines: &[Line], slot: Line, change: i32) -> Vec<Line> {
    let mut lines = lines.to_vec();
    let found = lines.binary_search_by_key(&(slot.card, slot.zone), |line| (line.card, line.zone));
    let index = found.unwrap_or_else(|gap| {
        lines.insert(gap, Line { count: 0, ..slot });
        gap
    });
    lines[index].count = lines[index].count.saturating_add_signed(change);
    lines.retain(|line| line.count > 0);
    lines
}
