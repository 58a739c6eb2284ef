//! The naval game's tests. Those of rules use the plain cards in `fixtures.json`, so that tuning the
//! core set never changes them.

mod bases;
mod battles;
mod bots;
mod cards;
mod conformance;
mod craft;
mod environment;
mod fan_cards;
mod launching;
mod moving;
mod sea;
mod secrecy;
mod turns;
mod vocabulary;
