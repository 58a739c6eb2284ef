//! The naval game's tests.

mod conformance;
