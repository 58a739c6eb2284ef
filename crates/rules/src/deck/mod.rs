mod legal;
pub use legal::*;
