//! Tells one build of the binary from another, so that ETags change when an upgrade may change the answers.

use std::hash::Hash;
use std::sync::LazyLock;
use std::time::SystemTime;
use std::{env, fs};

/// The hash from `build.rs`. It covers the sources in a release build, and is the same on every node.
const INPUTS_HASH: &str = env!("QUARTERDECK_BUILD_ID");

/// A debug build does not hash its sources, so it goes by when it was linked.
static LINKED_AT: LazyLock<Option<SystemTime>> = LazyLock::new(|| {
    let binary = env::current_exe().ok().filter(|_| cfg!(debug_assertions))?;
    fs::metadata(binary).ok()?.modified().ok()
});

pub(super) fn build_id() -> impl Hash {
    (INPUTS_HASH, *LINKED_AT)
}
