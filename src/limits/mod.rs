//! What a search may spend, and how that is counted.
//!
//! *Work* is an estimate of the time that an evaluation takes on an idle core, in nanoseconds. It is
//! summed from fixed costs and never read off a clock, so a budget buys the same search on any
//! machine, however busy. `cargo bench --bench speed -- budget` compares it with the real time.

mod budget;
mod meter;

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use budget::{Budget, interrupt};
pub use meter::Meter;

/// What one statement may spend.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    pub jobs: usize,
    pub timeout: Option<Duration>,
    /// Like the timeout, but in work, so that it ends a search at the same place on any machine.
    pub work: Option<Duration>,
    pub memory_mb: u64,
    /// Nested calls of recursive definitions.
    pub depth: u32,
    /// Bits in one number.
    pub number_bits: u64,
    pub evaluator: Evaluator,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Evaluator {
    /// Compile a statement once it has taken long enough to pay for that
    #[default]
    Auto,
    /// Never compile
    Reference,
    /// Compile whatever can be, from the first case
    Compiled,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            timeout: None,
            work: None,
            memory_mb: 4096,
            depth: 2_000_000,
            number_bits: 1 << 22,
            evaluator: Evaluator::default(),
        }
    }
}

/// What ended a search early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    Budget,
    Time,
    Memory,
    RecursionDepth,
    NumberSize,
    CollectionSize,
    Interrupt,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Budget => "the budget",
            Self::Time => "the time limit",
            Self::Memory => "the memory limit",
            Self::RecursionDepth => "the recursion depth limit",
            Self::NumberSize => "the number size limit",
            Self::CollectionSize => "the collection size limit",
            Self::Interrupt => "an interrupt",
        })
    }
}
