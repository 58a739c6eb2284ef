//! Games and simulations.
