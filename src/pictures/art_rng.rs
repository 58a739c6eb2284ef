//! Random choices for artwork, seeded by a name so that a card always looks the same.

use quarterdeck_games::engine::{Chance, Seeded};

pub(super) struct ArtRng(Seeded);

impl ArtRng {
    pub(super) fn new(name: &str) -> Self {
        Self(Seeded::new(
            name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(257).wrapping_add(byte.into())),
        ))
    }

    pub(super) fn between(&mut self, min: i32, max: i32) -> i32 {
        min.saturating_add_unsigned(self.0.below(max.abs_diff(min) + 1))
    }

    pub(super) fn pick<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.0.below(N as u32) as usize]
    }
}
