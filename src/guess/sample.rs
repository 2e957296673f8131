//! Evaluates a function on growing ranges, and divides the values into those to fit and to test.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use crate::limits::Budget;
use crate::plan::Range;
use crate::query::{Function, Row};
use crate::value::Value;

/// A fit to fewer values is tried only if no more can be had.
const ENOUGH_POINTS: usize = 1000;
const MOST_POINTS: usize = 16_000;
/// Hypotheses can leave few points in any range.
const LARGEST_BOUND: u64 = 1 << 20;
const FIRST_BOUND: u64 = 4;
const LEAST_FITTED: usize = 4;
/// A formula may fail for arguments below this.
const LATEST_START: i64 = 3;

pub struct Point {
    pub at: Vec<i64>,
    pub value: Value,
    pub text: String,
}

impl Point {
    fn of(mut row: Row) -> Option<Self> {
        let at = row.arguments.iter().map(|cell| cell.value.as_small());
        let (at, cell) = (at.collect::<Option<_>>()?, row.outputs.pop()?);
        Some(Self {
            at,
            value: cell.value,
            text: cell.text,
        })
    }

    fn size(&self) -> u64 {
        self.at.iter().map(|n| n.unsigned_abs()).max().unwrap_or(0)
    }
}

pub struct Sample {
    /// Smallest first.
    pub points: Vec<Point>,
    pub fitted_bound: u64,
    pub bound: u64,
}

/// Some of a sample's points.
pub struct Data<'a> {
    pub all: Vec<&'a Point>,
    fitted: usize,
}

impl<'a> Data<'a> {
    pub fn fitted(&self) -> &[&'a Point] {
        &self.all[..self.fitted]
    }

    /// The first argument, if the points are at consecutive natural numbers.
    pub fn sequence_start(&self) -> Option<i64> {
        let start = self.all[0].at[0];
        (start..)
            .zip(&self.all)
            .all(|(n, point)| point.at == [n])
            .then_some(start)
    }
}

/// Where a formula is claimed to hold.
#[derive(Clone, Copy)]
pub enum Region {
    Everywhere,
    Descending,
    Ascending,
    From(i64),
}

impl Region {
    pub fn all(arity: usize) -> impl Iterator<Item = Self> {
        let sorted = [Self::Descending, Self::Ascending]
            .into_iter()
            .filter(move |_| arity > 1);
        [Self::Everywhere]
            .into_iter()
            .chain(sorted)
            .chain((1..=LATEST_START).map(Self::From))
    }

    fn contains(self, at: &[i64]) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Descending => at.iter().rev().is_sorted(),
            Self::Ascending => at.is_sorted(),
            Self::From(start) => at.iter().all(|n| *n >= start),
        }
    }

    pub fn hypotheses(self, names: &[&str]) -> Vec<String> {
        let pairs = names.iter().tuple_windows();
        match self {
            Self::Everywhere => Vec::new(),
            Self::Descending => pairs.map(|(a, b)| format!("{b} ≤ {a}")).collect(),
            Self::Ascending => pairs.map(|(a, b)| format!("{a} ≤ {b}")).collect(),
            Self::From(start) => names
                .iter()
                .map(|name| format!("{start} ≤ {name}"))
                .collect(),
        }
    }
}

impl Sample {
    /// Nothing if there are too few points to fit, or to test.
    pub fn within(&self, region: Region) -> Option<Data<'_>> {
        let all: Vec<_> = self
            .points
            .iter()
            .filter(|point| region.contains(&point.at))
            .collect();
        let fitted = all.partition_point(|point| point.size() <= self.fitted_bound);
        (fitted >= LEAST_FITTED && all.len() >= 2 * fitted).then_some(Data { all, fitted })
    }
}

/// Gives ever larger samples.
pub struct Sampler<'a> {
    function: Function<'a>,
    budget: Budget,
    next_bound: Option<u64>,
    is_fixed: bool,
    /// Why the samples ended before they were as large as they get.
    pub cut_short: Option<anyhow::Error>,
}

impl<'a> Sampler<'a> {
    /// With a `bound` there is one sample, and no budget.
    pub fn new(function: Function<'a>, bound: Option<u64>, work_limit: Duration) -> Self {
        let budget = function.engine.budget();
        if bound.is_none() {
            budget.set(work_limit);
        }
        Self {
            function: function.value_only(),
            budget,
            next_bound: bound.or(Some(FIRST_BOUND)),
            is_fixed: bound.is_some(),
            cut_short: None,
        }
    }

    fn is_sequence(&self) -> bool {
        self.function.claim.variables.len() == 1
    }

    fn sample(&self, bound: u64) -> Result<Sample> {
        let range = Range {
            bound: Some(bound),
            ..Range::default()
        };
        let rows = self.function.rows(&self.budget, &range);
        let rows = rows.map_err(|failure| self.function.error(failure))?;
        anyhow::ensure!(
            rows.iter().all(|row| row.is_exact),
            "a value rests on a search that was cut off"
        );
        let points = rows.into_iter().filter_map(Point::of);
        Ok(Sample {
            points: points.sorted_by_key(Point::size).collect(),
            fitted_bound: bound / if self.is_sequence() { 4 } else { 2 },
            bound,
        })
    }
}

impl Iterator for Sampler<'_> {
    type Item = Sample;

    fn next(&mut self) -> Option<Sample> {
        let mut largest = None;
        while let Some(bound) = self.next_bound.take() {
            let sample = match self.sample(bound) {
                Ok(sample) => sample,
                Err(error) => {
                    self.cut_short = Some(error);
                    break;
                }
            };
            let count = sample.points.len();
            if !self.is_fixed && count < MOST_POINTS && bound < LARGEST_BOUND {
                self.next_bound = Some(bound + if self.is_sequence() { bound } else { bound / 2 });
            }
            largest = Some(sample);
            if count >= ENOUGH_POINTS {
                break;
            }
        }
        largest
    }
}
