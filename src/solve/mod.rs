//! Finds the values of a variable at which a proposition can be true, or false.
//!
//! The solver evaluates the proposition on ranges in place of values, through definitions and
//! functions, and narrows the range of each unknown wherever a comparison or a membership allows.
//! It may keep values that do not matter, but never drops one that does. When finitely many are
//! left the quantifier is exact; otherwise its search is cut off at the [`crate::eval::Cutoff`].

mod assume;
mod branch;
mod candidates;
mod collections;
mod pattern;
mod scan;
mod symbolic;
mod transfer;
mod unknown;

pub use candidates::feasible_intervals;
pub use scan::{elements, scan};
