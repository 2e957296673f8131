//! Evaluates unproved Lean statements over finite ranges.
//!
//! The command line is the interface; [`run`] is its entry point.

mod cli;
mod compile;
mod config;
mod digest;
mod domain;
mod emit;
mod eval;
mod export;
mod files;
mod gate;
mod guess;
mod insight;
mod lean;
mod limits;
mod ops;
mod parallel;
mod plan;
mod program;
mod query;
mod real;
mod report;
mod search;
mod shard;
mod solve;
mod ui;
mod value;

pub use cli::run;
