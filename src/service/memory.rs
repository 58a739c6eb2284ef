//! Gives freed memory back to the operating system.
//!
//! A system is many small allocations. glibc keeps those for reuse once they are freed, so without this the
//! process would stay at its greatest size after an upload, an eviction or a deletion.

use std::time::Duration;

use super::catalogue::CatalogueCache;
use super::preemption::preemptible;

const INTERVAL: Duration = Duration::from_secs(1);
/// A smaller change in the cache is not worth walking the heap for.
const LEAST_CHANGE_BYTES: usize = 2 << 20;

pub(super) async fn keep_releasing(cache: &CatalogueCache) {
    let mut bytes = cache.bytes();
    let mut loads = cache.load_count();
    // The first pass releases what starting up took.
    let mut was_changed = true;
    loop {
        tokio::time::sleep(INTERVAL).await;
        let is_changed = cache.bytes().abs_diff(bytes) >= LEAST_CHANGE_BYTES || cache.load_count() != loads;
        if is_changed {
            bytes = cache.bytes();
            loads = cache.load_count();
        }
        // Once more after a change, since requests may hold the old copy for a moment.
        if is_changed || was_changed {
            tokio::task::spawn_blocking(|| preemptible(release)).await.ok();
        }
        was_changed = is_changed;
    }
}

#[allow(unsafe_code)]
fn release() {
    // SAFETY: `malloc_trim` takes no pointer, touches only free memory, and may be called from any thread.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
