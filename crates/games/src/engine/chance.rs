//! Chance is injected, so that live play can record it and tests can script it.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The one source of randomness that rules may use.
pub trait Chance {
    /// A uniform integer in `0..bound`. The bound is at least 1.
    fn below(&mut self, bound: u32) -> u32;
}

impl dyn Chance + '_ {
    /// A uniform index into `length` things, of which there is at least one.
    pub(crate) fn index(&mut self, length: usize) -> usize {
        self.below(length as u32) as usize
    }

    /// A roll from 1 to `sides`.
    pub(crate) fn die(&mut self, sides: u8) -> u8 {
        self.below(sides.into()) as u8 + 1
    }

    /// A uniform shuffle, which leaves the order alone when every draw is 0.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for place in 0..items.len().saturating_sub(1) {
            items.swap(place, place + self.index(items.len() - place));
        }
    }
}

/// A fast, repeatable generator for bots, simulations and practice games. It is not secure.
///
/// ```
/// use quarterdeck_games::engine::{Chance, Seeded};
///
/// assert_eq!(Seeded::stream(7, 1).below(1000), Seeded::stream(7, 1).below(1000));
/// ```
#[derive(Debug, Clone)]
pub struct Seeded(Xoshiro256PlusPlus);

impl Seeded {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// One of many independent generators under a seed, such as one for each game or move.
    pub fn stream(seed: u64, stream: u64) -> Self {
        Self::new(Self::stream_seed(seed, stream))
    }

    pub(crate) fn stream_seed(seed: u64, stream: u64) -> u64 {
        Self::new(seed).0.next_u64().wrapping_add(Self::new(!stream).0.next_u64())
    }

    /// A generator seeded by two draws from another source.
    pub(crate) fn from_chance(chance: &mut dyn Chance) -> Self {
        Self::new(u64::from(chance.below(u32::MAX)) << 32 | u64::from(chance.below(u32::MAX)))
    }
}

impl Chance for Seeded {
    fn below(&mut self, bound: u32) -> u32 {
        // Scaling 64 bits down leaves a bias of under 2^-32.
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u32
    }
}

/// Keeps what another source draws, to be stored with the move.
///
/// ```
/// use quarterdeck_games::engine::{Chance, Recording, Seeded};
///
/// let mut source = Seeded::new(7);
/// let mut recording = Recording::new(&mut source);
/// let rolls = [recording.below(6), recording.below(6)];
/// assert_eq!(recording.into_draws(), rolls);
/// ```
pub struct Recording<'a> {
    source: &'a mut dyn Chance,
    draws: Vec<u32>,
}

impl<'a> Recording<'a> {
    pub fn new(source: &'a mut dyn Chance) -> Self {
        Self { source, draws: Vec::new() }
    }

    pub fn into_draws(self) -> Vec<u32> {
        self.draws
    }
}

impl Chance for Recording<'_> {
    fn below(&mut self, bound: u32) -> u32 {
        let draw = self.source.below(bound);
        self.draws.push(draw);
        draw
    }
}

/// Gives the listed draws in order, and then zeros.
#[cfg(test)]
#[derive(Debug, Clone, Default)]
pub(crate) struct Scripted(std::collections::VecDeque<u32>);

#[cfg(test)]
impl Scripted {
    pub(crate) fn new(draws: impl IntoIterator<Item = u32>) -> Self {
        Self(draws.into_iter().collect())
    }

    /// Draws that make dice show these faces.
    pub(crate) fn dice(faces: impl IntoIterator<Item = u32>) -> Self {
        Self::new(faces.into_iter().map(|face| face - 1))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
impl Chance for Scripted {
    fn below(&mut self, bound: u32) -> u32 {
        let draw = self.0.pop_front().unwrap_or(0);
        assert!(draw < bound, "the script drew {draw} where the rules asked for less than {bound}");
        draw
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_sequence_of_draws_gives_a_different_order() {
        let orders = (0..6).map(|script| {
            let mut cards = [0, 1, 2];
            let chance: &mut dyn Chance = &mut Scripted::new([script / 2, script % 2]);
            chance.shuffle(&mut cards);
            cards
        });
        assert_eq!(orders.collect::<BTreeSet<_>>().len(), 6);
    }

    #[test]
    fn a_seeded_die_shows_each_face_about_equally() {
        let chance: &mut dyn Chance = &mut Seeded::stream(1, 2);
        let mut counts = [0; 6];
        (0..6000).for_each(|_| counts[usize::from(chance.die(6)) - 1] += 1);
        assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
    }
}
