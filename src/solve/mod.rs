//! Finds the values at which a proposition can be true, or false.
//!
//! The solver evaluates the proposition on values that are only partly known. It works in two ways.
//!
//! - It *narrows*: each comparison or membership shrinks the bounds of the unknowns in it.
//! - It *searches*: what cannot be decided yet waits on an agenda, an unknown is given a constructor
//!   or a value, and what waited for it is looked at again. A start that fails takes with it all
//!   values that share it. The choices are made in order to list values, and at random to hunt.
//!
//! It may keep values that do not matter, but never drops one that does. So whatever it finds, the
//! evaluator judges. When finitely many are left a quantifier is exact; otherwise its search is cut
//! off at the [`crate::eval::Cutoff`].

mod agenda;
mod algebra;
mod assume;
mod bounds;
mod candidates;
mod cells;
mod equations;
mod fill;
mod generate;
mod lists;
mod partial;
mod polynomial;
mod quantifiers;
mod random;
mod refine;
mod scan;
mod search;
mod solver;
mod store;
mod sym;
mod symbolic;
mod totals;
mod transfer;
mod unify;

pub use candidates::{feasible_intervals, values};
pub use cells::cells;
pub use equations::{Free, Purpose, Unknowns, points, solutions};
pub use generate::{Hunt, Wanted, generate, hunt, operations, witness};
pub use random::Dice;
pub use refine::Seed;
pub use scan::scan;
