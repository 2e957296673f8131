//! Compiles the inner loops of a search to machine code.
//!
//! Compiled code only ever counts the cases that plainly hold. At anything else (a failing case, an
//! overflow, an inexact value, a limit) it *bails out*, and the reference evaluator takes that one case.
//!
//! ```text
//! terms ─ translate ─▶ ir ─ codegen ─▶ machine code ─▶ services, in Rust
//! ```

mod codegen;
mod ir;
mod layout;
mod memory;
mod native;
mod routine;
mod services;
mod table;
mod translate;

pub use routine::{Caller, EntryPoint, LoopLimits, Routine, Session, interpreted_terms};
pub use table::Tables;
pub use translate::first_compiled_step;
