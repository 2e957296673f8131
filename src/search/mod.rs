//! Searches a statement's assignments for a counterexample.

mod build;
mod built;
mod compiled;
mod describe;
mod engine;
mod equivalence;
mod hunt;
mod inspect;
mod judge;
mod models;
mod outcome;
mod outline;

mod reason;
mod recheck;

mod layer;
mod schedule;
mod tally;
mod verdict;
mod walk;

pub use engine::Engine;
pub use inspect::{Inspector, TOO_LARGE};
pub use outcome::*;
