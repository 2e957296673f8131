//! Visits a statement's cases one by one, on as much of its range as is quick.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::ser::{Serialize, Serializer};

use super::clauses::{Clause, Coverage};
use crate::export::Statement;
use crate::limits::Budget;
use crate::plan::Range;
use crate::search::{Engine, Inspector, Outcome, Verdict};
use crate::ui::spelled;
use crate::value::Value;

/// Looking inside a case is slow, so a range with more than this many is cut down.
const MOST_CASES: u64 = 100_000;
/// The same, where the user asked for no range.
const MOST_CASES_UNASKED: u64 = 10_000;
const MOST_WORK: Duration = Duration::from_secs(10);
const MOST_WORK_UNASKED: Duration = Duration::from_secs(2);
/// Failures are counted at least this far, and well past the smallest.
const LEAST_BOUND_FOR_FAILURES: u64 = 20;
const HEAVIEST_MEASURED: u64 = 1 << 14;

/// How large an assignment is, to put the simplest first. For numbers it is the search's size.
pub fn size(values: &[Value]) -> u64 {
    let of = |value: &Value| match value {
        _ if value.weight() > HEAVIEST_MEASURED => u64::MAX,
        Value::Int(n) => n.unsigned_abs(),
        Value::Big(_) => u64::MAX,
        Value::Ratio(_) => 1 << value.bits().min(63),
        Value::List(..) => value
            .items()
            .map_or(0, |items| size(items).saturating_add(items.len() as u64)),
        Value::Data(_, items) | Value::Vector(items) | Value::Table(items) => size(items),
        _ => 0,
    };
    values.iter().map(of).max().unwrap_or(0)
}

/// One assignment, printed.
#[derive(Clone, Debug)]
pub struct Witness {
    assignment: Vec<(String, String)>,
    size: u64,
}

impl Witness {
    /// Keeps the case at which the inspector stands, if it is smaller than the one kept.
    pub(super) fn offer(kept: &mut Option<Self>, inspector: &mut Inspector, values: &[Value]) {
        let size = size(values);
        if kept.as_ref().is_none_or(|kept| size < kept.size) {
            *kept = Some(Self {
                assignment: inspector.assignment(),
                size,
            });
        }
    }

    /// Such as `a = 3, b = 4`.
    pub fn text(&self) -> String {
        match self.assignment.is_empty() {
            true => "the only case".into(),
            false => spelled(&self.assignment),
        }
    }
}

impl Serialize for Witness {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.assignment.iter().map(|(name, value)| (name, value)))
    }
}

/// A case that was decided exactly.
pub struct Row {
    pub claim: usize,
    pub values: Vec<Value>,
    pub fails: bool,
}

#[derive(Default)]
pub struct Survey {
    pub cases: u64,
    /// Kept only for a refuted statement.
    pub rows: Vec<Row>,
    pub clauses: Vec<Clause>,
}

pub struct Scanner<'a> {
    pub engine: &'a Engine,
    pub statement: &'a Statement,
    /// The widest range worth looking at. It has a bound.
    pub target: Range,
    is_refuted: bool,
    /// The verdict has shown that the whole target has few cases.
    is_small: bool,
    is_asked: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(
        engine: &'a Engine,
        statement: &'a Statement,
        asked: &Range,
        outcome: &Outcome,
    ) -> Option<Self> {
        let is_asked = asked.bound.is_some() || !asked.intervals.is_empty();
        let mut target = match (&outcome.counterexample, outcome.verdict) {
            (Some(case), _) => {
                let beyond = case.rank.first().map_or(0, |size| size.saturating_mul(3));
                let bound = asked.bound.unwrap_or(beyond.max(LEAST_BOUND_FOR_FAILURES));
                Range {
                    bound: Some(bound),
                    ..asked.clone()
                }
            }
            (None, Verdict::Holds | Verdict::Supported | Verdict::Vacuous) => {
                outcome.range.clone()?
            }
            _ => return None,
        };
        target.bound.get_or_insert(0);
        target.shard = None;
        let is_refuted = outcome.verdict == Verdict::Refuted;
        let is_small = is_asked && !is_refuted && outcome.cases <= MOST_CASES;
        Some(Self {
            engine,
            statement,
            target,
            is_refuted,
            is_small,
            is_asked,
        })
    }

    /// The budget for one question about the statement.
    pub fn budget(&self) -> Budget {
        let budget = self.engine.budget();
        budget.set(if self.is_asked {
            MOST_WORK
        } else {
            MOST_WORK_UNASKED
        });
        budget
    }

    /// Ranges that grow up to `range`.
    pub(super) fn stages(range: &Range) -> impl Iterator<Item = Range> {
        let last = range.bound.unwrap_or(0);
        let next = move |bound: &u64| {
            (*bound < last).then(|| bound.saturating_add((bound / 2).max(1)).min(last))
        };
        std::iter::successors(Some(0), next).map(|bound| Range {
            bound: Some(bound),
            ..range.clone()
        })
    }

    /// The widest stage that could be finished, and what its cases came to.
    pub(super) fn survey(&self) -> Option<(Range, Survey)> {
        let finish = |budget: &Budget, range: Range| Some((self.survey_of(budget, &range)?, range));
        let whole = self
            .is_small
            .then(|| finish(&self.budget(), self.target.clone()));
        let (survey, range) = whole.flatten().or_else(|| {
            let budget = self.budget();
            Self::stages(&self.target)
                .map_while(|range| finish(&budget, range))
                .last()
        })?;
        Some((range, survey))
    }

    fn survey_of(&self, budget: &Budget, range: &Range) -> Option<Survey> {
        let most = if self.is_asked {
            MOST_CASES
        } else {
            MOST_CASES_UNASKED
        };
        let mut survey = Survey::default();
        let mut coverages: Vec<_> = self.statement.claims.iter().map(Coverage::new).collect();
        let ended = self.engine.each_case(
            budget,
            self.statement,
            range,
            |inspector, claim, values, truth| {
                survey.cases += 1;
                if !self.is_refuted {
                    coverages[claim].record(inspector, values);
                } else if truth.exact {
                    survey.rows.push(Row {
                        claim,
                        values: values.to_vec(),
                        fails: !truth.value,
                    });
                }
                if survey.cases > most {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        survey.clauses = coverages.into_iter().flat_map(Coverage::clauses).collect();
        // A limit inside the last case would have left its clauses uncounted.
        (ended.is_ok() && survey.cases <= most && budget.poll().is_ok()).then_some(survey)
    }
}
