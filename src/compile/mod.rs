//! Compiles the inner loops of a search, or one term, to machine code.
//!
//! Compiled code only ever counts the cases that plainly hold. At anything else (a failing case, an
//! overflow, an inexact value, a limit) it *bails out*, and the reference evaluator takes that one case.
//!
//! ```text
//! terms ─ translate ─▶ ir ─ codegen ─▶ machine code ─▶ services, in Rust
//! ```

mod calculator;
mod codegen;
mod ir;
mod layout;
mod memory;
mod native;
mod routine;
mod services;
mod table;
mod translate;

pub use calculator::Calculator;
pub use routine::{Caller, EntryPoint, LoopLimits, Routine, Session, interpreted_terms};
pub use table::Tables;
pub use translate::first_compiled_step;
