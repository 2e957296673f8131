//! What to search, and what a search may spend.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// No bound and no end of an interval is larger, so that a loop's values fit in a word.
pub const LARGEST_SIZE: u64 = 1 << 62;

/// Refuses a bound, or the magnitude of an end, that the search could not reach.
pub fn searchable(size: u64) -> Result<u64, String> {
    match size <= LARGEST_SIZE {
        true => Ok(size),
        false => Err(format!(
            "a range reaches at most 2^62 = {LARGEST_SIZE}, and {size} is beyond that; to search further out, \
             give the statement a hypothesis such as `n = 2 ^ 64 + k`"
        )),
    }
}

pub fn parse_bound(text: &str) -> Result<u64, String> {
    searchable(text.parse().map_err(|error| format!("{error}"))?)
}

pub fn deserialize_bound<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u64>, D::Error> {
    let bound = Option::deserialize(input)?.map(searchable);
    bound.transpose().map_err(D::Error::custom)
}

fn deserialize_end<'de, D: Deserializer<'de>>(input: D) -> Result<i64, D::Error> {
    let end = i64::deserialize(input)?;
    searchable(end.unsigned_abs()).map_err(D::Error::custom)?;
    Ok(end)
}

/// The assignments to search. Variables that it leaves open grow until the budget is spent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Range {
    /// The largest size of every variable that has no interval.
    #[serde(
        skip_serializing_if = "Option::is_none",
        deserialize_with = "deserialize_bound"
    )]
    pub bound: Option<u64>,
    /// By variable name: the values of a number, and the sizes of anything else.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub intervals: BTreeMap<String, Interval>,
    /// How many values an unbounded inner quantifier tries at first, if not the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cutoff: Option<u64>,
    /// For how much work open variables grow, if not the default.
    #[serde(skip)]
    pub budget: Option<Duration>,
    /// Probe larger values even though the range is explicit, as a replay of a grown range must.
    #[serde(skip)]
    pub probe: bool,
    /// Search only this part. The range must leave no variable open.
    #[serde(skip)]
    pub shard: Option<Shard>,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interval {
    #[serde(deserialize_with = "deserialize_end")]
    pub low: i64,
    #[serde(deserialize_with = "deserialize_end")]
    pub high: i64,
}

impl Interval {
    pub fn largest_size(self) -> u64 {
        self.low.unsigned_abs().max(self.high.unsigned_abs())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 0.
    pub index: u64,
    pub count: u64,
}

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
