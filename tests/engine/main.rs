//! The verdicts and values that the engine gives, on real Lean files.

#[path = "../common/mod.rs"]
mod common;
mod library;
mod limits;
mod operations;
mod plans;
mod proved;
mod ranges;
mod readme;
mod statements;
mod verdicts;
