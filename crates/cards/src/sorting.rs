//! Sorting that keeps the WebAssembly package small.

/// A stable sort, smallest key first.
///
/// `sort_by_key` compiles about 1 kB of sorting code for each caller. This sorts pairs of a key and a position,
/// so all its callers share one copy.
pub fn sort_by_number<T>(items: &mut [T], key: impl FnMut(&T) -> i128) {
    items.sort_by_cached_key(key);
}
