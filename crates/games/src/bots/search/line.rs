//! One iteration of Monte Carlo tree search in one world: selection, rollout and backpropagation.

use super::tree::{EdgeId, NodeId, Tree};
use crate::bots::Strategy;
use crate::bots::lookahead::{WON, value, value_after};
use crate::engine::{Chance, Events, Seat, Seeded};

/// Listing this many choices counts as much work as trying one.
const LISTED_PER_WORK: usize = 4;
/// The work of setting up a line and evaluating its end.
const WORK_PER_LINE: u64 = 2;

/// Tries lines of play for one seat, and counts the work.
pub(super) struct Explorer<'a, G: Strategy> {
    setup: &'a G::Setup,
    seat: Seat,
    tree: Tree<G::Move>,
    work: u64,
    moves: Vec<G::Move>,
    /// The steps of the current line, each with whether its mover is on the searcher's side.
    path: Vec<(EdgeId, bool)>,
}

/// A world as it is played on.
struct Line<G: Strategy> {
    world: G::State,
    dice: Seeded,
    /// Separate from `dice`, so that evaluating a move does not reveal its real rolls.
    choice_rng: Seeded,
    turn: u32,
    turns_ended: u32,
}

impl<'a, G: Strategy> Explorer<'a, G> {
    pub(super) fn new(setup: &'a G::Setup, seat: Seat) -> Self {
        Self { setup, seat, tree: Tree::new(), work: 0, moves: Vec::new(), path: Vec::new() }
    }

    pub(super) fn add_node(&mut self) -> NodeId {
        self.tree.add_node()
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Opens with a move whose tree is at `root`, and returns what the line came to for the searcher.
    pub(super) fn try_line(
        &mut self,
        world: &G::State,
        opening: &G::Move,
        root: NodeId,
        mut rng: Seeded,
    ) -> f32 {
        let choice_rng = Seeded::from_chance(&mut rng);
        let turn = G::turn(self.setup, world);
        let mut line = Line::<G> { world: world.clone(), dice: rng, choice_rng, turn, turns_ended: 0 };
        line.play(self.setup, self.seat, opening);
        self.descend(&mut line, root);
        for _ in 0..G::EFFORT.rollout_moves {
            let Some(mover) = self.next_decision(&line) else { break };
            let index = self.rollout_move(&mut line, mover);
            line.play(self.setup, mover, &self.moves[index]);
        }
        self.work += WORK_PER_LINE;
        let value = value::<G>(self.setup, &line.world, self.seat);
        for (step, is_ally) in self.path.drain(..) {
            self.tree.record(step, if is_ally { value } else { WON - value });
        }
        value
    }

    /// Follows the tree until it takes a step that no line has taken before.
    fn descend(&mut self, line: &mut Line<G>, root: NodeId) {
        let mut node = root;
        while let Some(mover) = self.next_decision(line) {
            // A simultaneous move is hidden from the opponent, so the tree must not branch on it.
            if self.moves.len() == 1 || G::is_simultaneous(&self.moves[0]) {
                let index = self.rollout_move(line, mover);
                line.play(self.setup, mover, &self.moves[index]);
                continue;
            }
            let dice = Seeded::from_chance(&mut line.choice_rng);
            let prior = |chosen: &G::Move| {
                self.work += 1;
                value_after::<G>(self.setup, &line.world, mover, chosen, &dice)
            };
            let (index, step) = self.tree.select(node, mover, &self.moves, G::EFFORT.exploration, prior);
            self.work += (self.moves.len() / LISTED_PER_WORK) as u64;
            self.path.push((step, G::COOPERATIVE || mover == self.seat));
            line.play(self.setup, mover, &self.moves[index]);
            let Some(next) = self.tree.follow(step) else { return };
            node = next;
        }
    }

    /// Lists the next mover's choices in `moves`; `None` at the horizon or the end of the game.
    fn next_decision(&mut self, line: &Line<G>) -> Option<Seat> {
        let mover = G::to_act(self.setup, &line.world).first()?;
        if line.turns_ended >= G::EFFORT.horizon {
            return None;
        }
        self.moves.clear();
        G::choices(self.setup, &line.world, mover, &mut self.moves);
        self.work += 1 + (self.moves.len() / LISTED_PER_WORK) as u64;
        (!self.moves.is_empty()).then_some(mover)
    }

    /// The index in `moves` of a quick choice. It may reorder them.
    fn rollout_move(&mut self, line: &mut Line<G>, mover: Seat) -> usize {
        let count = self.moves.len();
        if count == 1 {
            return 0;
        }
        let choice_rng: &mut dyn Chance = &mut line.choice_rng;
        if let Some(index) = G::rollout_move(self.setup, &line.world, mover, &self.moves, choice_rng) {
            return index;
        }
        let sample = G::EFFORT.rollout_sample.min(count);
        if sample < 2 {
            return choice_rng.index(count);
        }
        if sample < count {
            (0..sample).for_each(|place| self.moves.swap(place, place + choice_rng.index(count - place)));
        }
        self.work += sample as u64;
        let dice = Seeded::from_chance(choice_rng);
        let values = self.moves[..sample]
            .iter()
            .map(|chosen| value_after::<G>(self.setup, &line.world, mover, chosen, &dice));
        values.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }
}

impl<G: Strategy> Line<G> {
    fn play(&mut self, setup: &G::Setup, seat: Seat, chosen: &G::Move) {
        G::apply(setup, &mut self.world, seat, chosen, &mut self.dice, &mut Events::ignored());
        let turn = G::turn(setup, &self.world);
        self.turns_ended += u32::from(turn != self.turn);
        self.turn = turn;
    }
}
