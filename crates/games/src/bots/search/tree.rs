//! The statistics of a search. A node stands for a sequence of moves, whatever was dealt or rolled, so
//! only some of its edges are open in any one world.

use crate::engine::Seat;

/// Keeps a node exploring when every line through it has come to the same value.
const LEAST_SPREAD: f64 = 0.005;

#[derive(Debug, Clone, Copy)]
pub(super) struct NodeId(usize);

/// An edge, by its node and its index there.
#[derive(Debug, Clone, Copy)]
pub(super) struct EdgeId {
    node: usize,
    edge: usize,
}

pub(super) struct Tree<M> {
    nodes: Vec<Node<M>>,
    /// Scratch space for the edges that are open in the current world.
    open: Vec<Open>,
}

struct Node<M> {
    edges: Vec<Edge<M>>,
    visits: u32,
    total: f64,
    total_of_squares: f64,
}

/// A move from a node. Its values are the mover's.
struct Edge<M> {
    mover: Seat,
    chosen: M,
    prior: f32,
    times_open: u32,
    visits: u32,
    total: f64,
    next: Option<NodeId>,
}

#[derive(Clone, Copy)]
struct Open {
    choice: usize,
    edge: usize,
    prior: f32,
}

impl<M: Clone + PartialEq> Tree<M> {
    pub(super) fn new() -> Self {
        Self { nodes: Vec::new(), open: Vec::new() }
    }

    pub(super) fn add_node(&mut self) -> NodeId {
        self.nodes.push(Node { edges: Vec::new(), visits: 0, total: 0.0, total_of_squares: 0.0 });
        NodeId(self.nodes.len() - 1)
    }

    /// Picks one of `moves`, of which there is at least one, by its upper confidence bound. Only the
    /// moves with the best priors compete, and more of them as the node's visits grow (progressive
    /// widening), so that a hundred choices do not use up a small budget.
    pub(super) fn select(
        &mut self,
        NodeId(at): NodeId,
        mover: Seat,
        moves: &[M],
        exploration: f32,
        mut prior: impl FnMut(&M) -> f32,
    ) -> (usize, EdgeId) {
        let node = &mut self.nodes[at];
        let known = node.edges.len();
        let mut expected = 0;
        self.open.clear();
        for (choice, chosen) in moves.iter().enumerate() {
            // Choices come in much the same order in every world, so the edge is usually the next one.
            let found = (expected..known)
                .chain(0..expected)
                .find(|&edge| node.edges[edge].chosen == *chosen && node.edges[edge].mover == mover);
            expected = found.map_or(expected, |edge| edge + 1);
            let edge = found.unwrap_or_else(|| node.add(mover, chosen.clone(), prior(chosen)));
            node.edges[edge].times_open += 1;
            self.open.push(Open { choice, edge, prior: node.edges[edge].prior });
        }

        let by_prior = |a: &Open, b: &Open| b.prior.total_cmp(&a.prior).then(a.edge.cmp(&b.edge));
        let width = (node.visits as usize + 1).isqrt();
        if width < self.open.len() {
            self.open.select_nth_unstable_by(width, by_prior);
            self.open.truncate(width);
        }
        let reach = f64::from(exploration) * node.spread();
        let bounds = self.open.iter().map(|open| (node.edges[open.edge].upper_bound(reach), open));
        let best = bounds.min_by(|a, b| b.0.total_cmp(&a.0).then_with(|| by_prior(a.1, b.1)));
        let (choice, edge) = best.map_or((0, 0), |(_, open)| (open.choice, open.edge));
        (choice, EdgeId { node: at, edge })
    }

    /// The node beyond a step; `None` the first time that the step is taken.
    pub(super) fn follow(&mut self, EdgeId { node, edge }: EdgeId) -> Option<NodeId> {
        let Edge { visits, next, .. } = self.nodes[node].edges[edge];
        if visits > 0 && next.is_none() {
            self.nodes[node].edges[edge].next = Some(self.add_node());
        }
        self.nodes[node].edges[edge].next
    }

    /// Notes what a line through a step came to for its mover.
    pub(super) fn record(&mut self, step: EdgeId, value: f32) {
        let node = &mut self.nodes[step.node];
        let value = f64::from(value);
        node.visits += 1;
        node.total += value;
        node.total_of_squares += value * value;
        node.edges[step.edge].visits += 1;
        node.edges[step.edge].total += value;
    }
}

impl<M> Node<M> {
    fn add(&mut self, mover: Seat, chosen: M, prior: f32) -> usize {
        self.edges.push(Edge { mover, chosen, prior, times_open: 0, visits: 0, total: 0.0, next: None });
        self.edges.len() - 1
    }

    /// The standard deviation of the values seen, which fits exploration to any scale of evaluation.
    fn spread(&self) -> f64 {
        let visits = f64::from(self.visits.max(1));
        let mean = self.total / visits;
        (self.total_of_squares / visits - mean * mean).max(0.0).sqrt().max(LEAST_SPREAD)
    }
}

impl<M> Edge<M> {
    fn upper_bound(&self, reach: f64) -> f64 {
        if self.visits == 0 {
            return f64::INFINITY;
        }
        let visits = f64::from(self.visits);
        self.total / visits + reach * (f64::from(self.times_open).ln() / visits).sqrt()
    }
}
