//! Lets requests interrupt long work.
//!
//! Linux lets a running thread finish its time slice, so a request that wakes on a busy core waits for some
//! milliseconds. Since 6.12, a thread with a shorter slice takes the core at once. So long work asks for a long
//! slice. Unlike a lower priority, that leaves its share of the CPU as it is, and needs no privilege to undo.

const LONG_SLICE_NANOSECONDS: u64 = 10_000_000;
const DEFAULT_SLICE: u64 = 0;

/// Runs work that keeps this thread busy for a millisecond or more.
pub fn preemptible<T>(work: impl FnOnce() -> T) -> T {
    set_slice(LONG_SLICE_NANOSECONDS);
    let outcome = work();
    set_slice(DEFAULT_SLICE);
    outcome
}

/// Older kernels ignore it. If it is refused, requests only wait a little longer.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn set_slice(nanoseconds: u64) {
    const THIS_THREAD: libc::pid_t = 0;
    // SAFETY: `sched_attr` holds only integers, and the kernel reads or writes no more than its size.
    unsafe {
        let mut attributes: libc::sched_attr = std::mem::zeroed();
        let size = size_of::<libc::sched_attr>();
        if libc::syscall(libc::SYS_sched_getattr, THIS_THREAD, &raw mut attributes, size, 0) == 0 {
            attributes.sched_runtime = nanoseconds;
            libc::syscall(libc::SYS_sched_setattr, THIS_THREAD, &raw const attributes, 0);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn set_slice(_: u64) {}
