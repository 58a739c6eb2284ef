//! A game's state as bytes, and its delta compression.
//!
//! A move changes little of a state. So some steps are keyframes, and each step between them is compressed with the
//! last keyframe as its dictionary. Any state is then read from two rows.

use std::sync::Arc;

use lz4_flex::block::{compress_prepend_size_with_dict, decompress_size_prepended_with_dict};

use crate::error::{Error, Result};

/// Deltas grow with their distance from the keyframe. A new one pays once the delta times that distance is this
/// many times the keyframe's size.
const KEYFRAME_COST: usize = 3;

#[derive(Debug, Clone)]
pub struct SavedState {
    /// As the referee saved it.
    pub(super) bytes: Arc<[u8]>,
    /// As its row holds it.
    pub(super) compressed: Vec<u8>,
    pub(super) keyframe: Keyframe,
}

#[derive(Debug, Clone)]
pub(super) struct Keyframe {
    pub(super) version: i32,
    bytes: Arc<[u8]>,
    compressed_length: usize,
}

impl SavedState {
    /// `previous` is the state of the version before.
    pub(super) fn new(version: i32, bytes: Arc<[u8]>, previous: Option<&Self>) -> Self {
        if let Some(Self { keyframe, .. }) = previous {
            let compressed = compress_prepend_size_with_dict(&bytes, &keyframe.bytes);
            let distance = (version - keyframe.version) as usize;
            if compressed.len() * distance <= KEYFRAME_COST * keyframe.compressed_length {
                return Self { bytes, compressed, keyframe: keyframe.clone() };
            }
        }
        Self::keyframe(version, compress_prepend_size_with_dict(&bytes, &[]), bytes)
    }

    /// From a row that is a keyframe, or with `keyframe` from one that depends on it.
    pub(super) fn decompress(version: i32, compressed: Vec<u8>, keyframe: Option<Keyframe>) -> Result<Self> {
        let dictionary = keyframe.as_ref().map_or(&[][..], |keyframe| &keyframe.bytes);
        let bytes =
            decompress_size_prepended_with_dict(&compressed, dictionary).map_err(Error::internal)?.into();
        Ok(match keyframe {
            Some(keyframe) => Self { bytes, compressed, keyframe },
            None => Self::keyframe(version, compressed, bytes),
        })
    }

    /// From a row that is not compressed. Later steps can still use it as their keyframe.
    pub(super) fn uncompressed(version: i32, bytes: Vec<u8>) -> Self {
        Self::keyframe(version, bytes.clone(), bytes.into())
    }

    fn keyframe(version: i32, compressed: Vec<u8>, bytes: Arc<[u8]>) -> Self {
        let keyframe = Keyframe { version, bytes: Arc::clone(&bytes), compressed_length: compressed.len() };
        Self { bytes, compressed, keyframe }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn each_state_comes_back_from_its_keyframe_and_most_take_little_room() {
        let mut rng = SmallRng::seed_from_u64(1);
        let mut bytes: Vec<u8> = (0..4000).map(|_| rng.random()).collect();
        let mut saved = vec![SavedState::new(0, bytes.as_slice().into(), None)];
        for version in 1..500 {
            bytes.insert(rng.random_range(..bytes.len()), rng.random());
            saved.push(SavedState::new(version, bytes.as_slice().into(), saved.last()));
        }
        for (version, state) in (0..).zip(&saved) {
            let base = state.keyframe.version;
            let keyframe =
                SavedState::decompress(base, saved[base as usize].compressed.clone(), None).unwrap();
            let keyframe = (base != version).then_some(keyframe.keyframe);
            assert_eq!(
                SavedState::decompress(version, state.compressed.clone(), keyframe).unwrap().bytes,
                state.bytes
            );
        }
        let stored: usize = saved.iter().map(|state| state.compressed.len()).sum();
        assert!(stored < 500 * 4000 / 8, "{stored}");
    }
}
