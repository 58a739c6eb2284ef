//! Stands in for `web-time`, from which the repair solver takes its clock.
//!
//! Repair limits its work by counting steps and sets no deadline, so the time does not matter. The real crate
//! reads it through wasm-bindgen, whose tools would then be needed to build the module.

use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::ZERO)
    }

    pub fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    pub fn checked_add(&self, duration: Duration) -> Option<Self> {
        self.0.checked_add(duration).map(Self)
    }
}
