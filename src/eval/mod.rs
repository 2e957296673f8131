//! The reference evaluator.
//!
//! Logic has three values. A search that was cut off still gives the answer that it leans towards,
//! but as an inexact [`crate::value::Answer`]. So is all that is computed from it, unless an exact
//! part decides a proposition alone. Only exact answers count towards `holds` and `refuted`.

mod code;
mod cutoff;
mod liveness;
mod logic;
mod lower;
mod machine;
mod memo;
mod relations;
mod runtime;
mod step;

pub use code::{Code, Function, Place, Quantify, Source};
pub use cutoff::Cutoff;
pub use machine::Machine;
pub use runtime::{KnownCalls, Runtime};
