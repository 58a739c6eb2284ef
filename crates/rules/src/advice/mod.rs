//! Advice on a list.
