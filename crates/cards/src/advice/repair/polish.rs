//! Picks each added and removed card afresh, by taste. The list stays legal and the repair gets no longer.

use super::survey::{Slot, Survey};
use super::taste::Taste;
use crate::advice::budget::{Budget, Spent};
use crate::deck::{CompiledRule, DeckList, Line};

/// The list with these counts in the survey's slots, improved for as long as the budget lasts.
pub(super) fn polish(survey: &Survey, list: &DeckList, counts: &[u32], budget: &mut Budget) -> Vec<Line> {
    let mut draft = Draft { survey, taste: Taste::new(survey, list, counts), lines: survey.lines(counts) };
    // The draft is legal after every swap, so running out of budget only ends the improvement.
    draft.improve(budget).ok();
    draft.lines
}

struct Draft<'a> {
    survey: &'a Survey<'a>,
    taste: Taste,
    lines: Vec<Line>,
}

impl Draft<'_> {
    fn improve(&mut self, budget: &mut Budget) -> Result<(), Spent> {
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for (index, choice) in self.taste.choices.iter().enumerate() {
            let (slot, count) = (&choice.slot, choice.slot.count_in(&self.lines));
            removed.push((index, slot.held.min(slot.most).saturating_sub(count)));
            added.push((index, count.saturating_sub(slot.held)));
        }
        let copies = |(index, copies): (usize, u32)| std::iter::repeat_n(index, copies as usize);
        for index in removed.into_iter().flat_map(copies) {
            self.taste.settle(index, 1);
            let victim = self.repick(index, -1, budget)?;
            self.taste.settle(victim, -1);
        }
        for index in added.into_iter().flat_map(copies) {
            let newcomer = self.repick(index, 1, budget)?;
            self.taste.settle(newcomer, 1);
        }
        Ok(())
    }

    /// Moves one change of a copy to the choice with the fewest warnings, and then the most appeal.
    fn repick(&mut self, current: usize, change: i32, budget: &mut Budget) -> Result<usize, Spent> {
        let choices = &self.taste.choices;
        budget.spend(choices.len() * 2 * Budget::LOOKUP)?;
        let is_open = |index: &usize| {
            let (slot, settled) = (&choices[*index].slot, choices[*index].count);
            if change > 0 { settled < slot.most } else { settled > 0 }
        };
        let rated = |index: usize| (f64::from(change) * self.taste.appeal(index), index);
        let mut ranking: Vec<_> = (0..choices.len()).filter(is_open).map(rated).collect();
        ranking.sort_by(|left, right| right.0.total_cmp(&left.0));

        let undone = changed(&self.lines, &choices[current].slot, -change);
        let mut best: Option<(usize, usize, Vec<Line>)> = None;
        for (_, index) in ranking {
            budget.spend(self.survey.steps_to_judge(&undone))?;
            let lines = changed(&undone, &choices[index].slot, change);
            if !self.survey.judge.is_legal(self.survey.compiled, &lines) {
                continue;
            }
            let warnings = self.warnings(&lines);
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

    fn warnings(&self, lines: &[Line]) -> usize {
        let judge = &self.survey.judge;
        let warns = |CompiledRule { rule, .. }: &&CompiledRule| {
            !rule.severity.is_violation() && rule.applies_on(judge.date)
        };
        self.survey.compiled.rules.iter().filter(warns).filter(|rule| !judge.keeps(rule, lines)).count()
    }
}

fn changed(lines: &[Line], slot: &Slot, change: i32) -> Vec<Line> {
    let mut lines = lines.to_vec();
    let index = lines
        .binary_search_by_key(&(slot.name, slot.position, slot.zone), |line| {
            (line.name, line.position, line.zone)
        })
        .unwrap_or_else(|gap| {
            lines.insert(gap, slot.line(0));
            gap
        });
    lines[index].count = lines[index].count.saturating_add_signed(change);
    lines.retain(|line| line.count > 0);
    lines
}
