//! Searches a statement's assignments for a counterexample.

mod compiled;
mod describe;
mod engine;
mod equivalence;
mod inspect;
mod judge;
mod outcome;
mod plan;
mod probe;
mod range;
mod reason;
mod recheck;
mod region;
mod schedule;
mod sweep;
mod tally;
mod verdict;
mod walk;

pub use engine::Engine;
pub use inspect::{Inspector, TOO_LARGE};
pub use outcome::*;
pub use plan::{Bound, Step};
pub use range::*;
pub use region::Region;

pub use crate::eval::interrupt;
