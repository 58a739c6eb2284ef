//! The search for the shortest repair within one pool.

use std::collections::{HashMap, HashSet};

use super::anchors::{Choice, Profiles, Seen};
use super::groups::{Answer, Goal};
use super::model::{Anchoring, Model};
use super::pool::Pool;
use super::work::{TooMuchWork, WorkLimit};
use crate::deck::{LineSet, Severity};
use crate::sorting::sort_by_number;

/// The limits on added copies that are tried in turn. A low one makes a program quicker to solve.
const MAX_ADDED: [u32; 3] = [32, 512, 8192];
/// How often one program is made more exact before it is given up.
const MAX_REFINEMENTS: usize = 24;
/// A pool of no more slots than this is modelled exactly once an answer has proved illegal.
const SMALL_POOL: usize = 40;

pub(super) struct Solution {
    /// Legal.
    pub(super) best: Option<Answer>,
    /// Whether the pool has no shorter repair or, without one, none at all.
    pub(super) is_proven: bool,
}

/// With `is_exact`, nothing is modelled lazily.
pub(super) fn search(pool: &Pool, is_exact: bool, work: WorkLimit) -> Solution {
    let mut exact = pool.in_use();
    if is_exact {
        exact.insert_range(..);
    }
    let profiles = Profiles::new(pool);
    let mut search =
        Search { pool, profiles: &profiles, exact, max_added: 0, work, best: None, is_proven: true };
    let is_proven = search.run().is_ok() && search.is_proven;
    // This only breaks a tie, so it has no bearing on the proof.
    search.keep_most().ok();
    Solution { best: search.best.map(|(answer, _)| answer), is_proven }
}

struct Search<'s> {
    pool: &'s Pool<'s>,
    profiles: &'s Profiles,
    exact: LineSet,
    max_added: u32,
    work: WorkLimit,
    best: Option<(Answer, Choice)>,
    is_proven: bool,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), TooMuchWork> {
        for max_added in MAX_ADDED {
            if self.best.is_none() {
                self.try_choices(max_added)?;
            }
        }
        // A shorter repair adds fewer copies than this one changes, which may still be more than were allowed.
        match self.fewest_changes() {
            Some(changes) if changes > self.max_added => self.try_choices(changes),
            _ => Ok(()),
        }
    }

    fn fewest_changes(&self) -> Option<u32> {
        self.best.as_ref().map(|(answer, _)| answer.changes)
    }

    /// Breadth-first over the choices of anchor cards, leaving out those that cannot beat the best repair.
    fn try_choices(&mut self, max_added: u32) -> Result<(), TooMuchWork> {
        self.max_added = max_added;
        self.is_proven = true;
        let profiles = self.profiles;
        let mut level = vec![profiles.players_choice()];
        let mut seen = Seen::default();
        let mut solved = HashSet::new();
        let mut bounds = HashMap::new();
        while !level.is_empty() {
            for choice in &level {
                if self.may_improve(choice.removed, choice.added(), &mut bounds)?
                    && solved.insert(choice.facts.clone())
                    && let Some(answer) =
                        self.solve(choice, Goal::FewestChanges { below: self.fewest_changes() })?
                {
                    self.best = Some((answer, choice.clone()));
                }
            }
            let mut next = Vec::new();
            for choice in &level {
                let mut fewer = profiles.with_one_fewer(choice).peekable();
                if fewer.peek().is_some() && self.may_improve(choice.removed + 1, 0, &mut bounds)? {
                    self.enqueue(fewer, &mut seen, &mut next)?;
                }
                let mut more = profiles.with_one_more(choice).peekable();
                if more.peek().is_some()
                    && self.may_improve(choice.removed, choice.added() + 1, &mut bounds)?
                {
                    self.enqueue(more, &mut seen, &mut next)?;
                }
            }
            sort_by_number(&mut next, |(broken, _)| *broken as i128);
            level = next.into_iter().map(|(_, choice)| choice).collect();
        }
        Ok(())
    }

    /// Queues each new choice with the number of rules that the player's list would break under it.
    fn enqueue(
        &mut self,
        choices: impl Iterator<Item = Choice>,
        seen: &mut Seen,
        queue: &mut Vec<(usize, Choice)>,
    ) -> Result<(), TooMuchWork> {
        let pool = self.pool;
        let held: Vec<_> = pool.slots.iter().copied().filter(|slot| slot.count > 0).collect();
        for choice in choices {
            self.work.spend((choice.facts.len() + 20) * WorkLimit::LOOKUP)?;
            if seen.is_new(&choice) {
                self.work.spend(pool.steps_to_judge(&held) + self.profiles.0.len())?;
                let lines = self.profiles.trial_lines(&choice, pool, &held);
                queue.push((
                    pool.evaluate(&lines).broken(Severity::Violation, pool.judge.date).count(),
                    choice,
                ));
            }
        }
        Ok(())
    }

    /// Whether a repair that removes and adds so many profiles could beat the best, going by the rules that
    /// mention no anchor. `bounds` holds the fewest changes that each pair needs, or `None` for no such repair.
    fn may_improve(
        &mut self,
        removed: usize,
        added: usize,
        bounds: &mut HashMap<(usize, usize), Option<u32>>,
    ) -> Result<bool, TooMuchWork> {
        let below = self.fewest_changes();
        let beats_best = |changes: u32| below.is_none_or(|below| changes < below);
        let distance = (removed + added) as u32;
        if distance == 0 || !beats_best(distance) {
            return Ok(beats_best(distance));
        }
        if let Some(bound) = bounds.get(&(removed, added)) {
            return Ok(bound.is_some_and(beats_best));
        }
        let anchoring = Anchoring::Changed { removed, added };
        let model =
            Model::new(self.pool, self.profiles, anchoring, &self.exact, self.max_added, &mut self.work)?;
        let bound = match model.solve(Goal::FewestChanges { below }, &mut self.work)? {
            (answer, true) => answer.map(|answer| answer.changes),
            (_, false) => Some(distance),
        };
        bounds.insert((removed, added), bound);
        Ok(bound.is_some_and(beats_best))
    }

    /// The best legal answer under one choice of anchor cards, as the validator itself confirms.
    fn solve(&mut self, choice: &Choice, goal: Goal) -> Result<Option<Answer>, TooMuchWork> {
        let pool = self.pool;
        for _ in 0..MAX_REFINEMENTS {
            let model = Model::new(
                pool,
                self.profiles,
                Anchoring::Chosen(choice),
                &self.exact,
                self.max_added,
                &mut self.work,
            )?;
            let (answer, is_proven) = model.solve(goal, &mut self.work)?;
            let Some(answer) = answer else {
                self.is_proven &= is_proven;
                return Ok(None);
            };
            if pool.evaluate(&pool.lines(&answer.counts)).is_legal(pool.judge.date) {
                self.is_proven &= is_proven;
                return Ok(Some(answer));
            }
            let is_needed = |slot: &usize| answer.counts[*slot] > 0 || pool.slots.len() <= SMALL_POOL;
            let inexact: Vec<_> = self.exact.zeroes().filter(is_needed).collect();
            if inexact.is_empty() {
                break;
            }
            self.exact.extend(inexact);
        }
        self.is_proven = false;
        Ok(None)
    }

    /// Among the repairs as short as the best, with the same anchors, takes one that removes the fewest.
    fn keep_most(&mut self) -> Result<(), TooMuchWork> {
        let Some((Answer { changes, removals, .. }, choice)) = &self.best else { return Ok(()) };
        let goal = Goal::FewestRemovals { changes: *changes, below: *removals };
        let choice = choice.clone();
        if *removals > 0
            && let Some(answer) = self.solve(&choice, goal)?
        {
            self.best = Some((answer, choice));
        }
        Ok(())
    }
}
