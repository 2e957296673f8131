//! Lets compiled code take over a walker's inner loops, and takes back the cases that it cannot decide.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Evaluator;
use super::plan::Step;
use super::sweep::Shell;
use super::walk::{Standing, Unit, Values, Walker, place_of};
use crate::compile::{Entry, Host, Kernel, LoopLimits, Session, first_compiled_step};
use crate::eval::{Eval, Machine};
use crate::value::Value;

/// A statement is compiled once it has taken about as long as compiling will, or a unit is sure to.
/// A development build has an unoptimised Cranelift.
const WORK_BEFORE_COMPILING: Duration =
    Duration::from_millis(if cfg!(debug_assertions) { 100 } else { 5 });
const LONGEST_INTERPRETED_UNIT: u64 = 4096;
/// The work of passing an assignment to compiled code.
const ENTRY_COST: u64 = 40;
/// Products of two such numbers need no check for overflow.
const SMALL: u64 = 1 << 30;
/// Compiled code is dropped when it has handed back more than this many cases, and this share of all.
const FREE_RETURNS: u64 = 32;
const LARGEST_SHARE_RETURNED: u64 = 8;

/// A claim's kernels, and the entries for which there can be none.
#[derive(Default)]
pub struct Kernels(Mutex<FxHashMap<Entry, Option<Arc<Kernel>>>>);

/// How a walker stands with compiled code.
#[derive(Default)]
pub enum Compiled {
    #[default]
    NotYet,
    Ready(Box<Runner>),
    /// The claim cannot be compiled, its code did not pay, or that code has handed a case back.
    Off,
}

pub struct Runner {
    session: Session,
    visited: u64,
    returned: u64,
}

impl Shell<'_> {
    fn loop_limits(&self, variable: usize) -> LoopLimits {
        let cap = self.caps[variable].min(self.ceiling()) as i64;
        let interval = self.region.extents[variable].interval;
        let done = self.done.map(|done| done[variable] as i64);
        let last_grown = self
            .last_grown
            .and_then(|at| self.region.plan.steps[at].variable());
        LoopLimits {
            low: interval.map_or(-cap, |own| own.low.max(-cap)),
            high: interval.map_or(cap, |own| own.high.min(cap)),
            done: done.unwrap_or(i64::MAX),
            first: done
                .filter(|_| last_grown == Some(variable))
                .map_or(0, |done| done + 1),
        }
    }

    fn runner(&self, unit: &Unit) -> Option<Runner> {
        let step = first_compiled_step(self.region).max(unit.step);
        let is_small = self.caps.iter().all(|cap| *cap <= SMALL);
        let entry = Entry {
            step,
            is_given: step == unit.step,
            largest: if is_small { SMALL } else { super::LARGEST_SIZE } as i64,
        };
        let verifies = cfg!(debug_assertions) && self.allowance.evaluator == Evaluator::Compiled;
        let compile = || Kernel::compile(self.runtime, self.region, entry, verifies).map(Arc::new);
        let kernel = self
            .region
            .kernels
            .0
            .lock()
            .entry(entry)
            .or_insert_with(compile)
            .clone()?;
        let limits = (0..self.caps.len()).map(|variable| self.loop_limits(variable));
        Some(Runner {
            session: Session::new(kernel, limits)?,
            visited: 0,
            returned: 0,
        })
    }
}

impl Walker<'_, '_> {
    /// All the units that a walker gets are parts of the same loop.
    pub(super) fn consider_compiling(&mut self, unit: &Unit) {
        let allowance = self.shell.allowance;
        let is_worthwhile = || match allowance.evaluator {
            // Only the reference evaluator records its calls.
            _ if self.shell.runtime.trace.is_some() => false,
            Evaluator::Reference => false,
            Evaluator::Compiled => true,
            Evaluator::Auto => {
                unit.values.len() > LONGEST_INTERPRETED_UNIT
                    || allowance.work() > WORK_BEFORE_COMPILING
            }
        };
        if matches!(self.compiled, Compiled::NotYet) && is_worthwhile() {
            let runner = self.shell.runner(unit);
            self.compiled = runner.map_or(Compiled::Off, |runner| Compiled::Ready(runner.into()));
        }
    }

    /// Runs a unit's loop in compiled code, as far as that will go. Gives the values that are left.
    pub(super) fn iterate_compiled(&mut self, unit: &Unit) -> Eval<Values> {
        let Values::Integers(mut rest) = unit.values.clone() else {
            return Ok(unit.values.clone());
        };
        // Short at first, to see early whether it pays.
        let mut length = 1;
        while !rest.is_empty() {
            let end = rest.end.min(rest.start.saturating_add(length));
            if !self.run_compiled(unit.step, unit.standing, Some(rest.start..end))? {
                break;
            }
            (rest.start, length) = (end, length.saturating_mul(4).min(1 << 20));
        }
        Ok(Values::Integers(rest))
    }

    /// Runs the steps from `at` on, if there is compiled code for that, and says whether there was.
    pub(super) fn run_compiled(
        &mut self,
        at: usize,
        standing: Standing,
        given: Option<Range<i64>>,
    ) -> Eval<bool> {
        let fits = |entry: Entry| entry.step == at && entry.is_given == given.is_some();
        if !matches!(&self.compiled, Compiled::Ready(runner) if fits(runner.session.kernel.entry))
            || standing.is_doubtful
            || standing.is_guessed
            // Near a counterexample most cases no longer matter, and the walker knows which.
            || self.shell.ceiling() < standing.size
        {
            return Ok(false);
        }
        let Compiled::Ready(mut runner) = std::mem::replace(&mut self.compiled, Compiled::Off)
        else {
            return Ok(false);
        };
        let assignment: smallvec::SmallVec<[Value; 8]> = self.assignment.iter().cloned().collect();
        runner.session.lower_ceiling(self.shell.ceiling());
        let mut host = Resumer {
            walker: self,
            entry: at,
            standing,
            returned: &mut runner.returned,
        };
        let counts = runner.session.run(
            &mut host,
            &assignment,
            standing.is_new,
            given.unwrap_or(0..0),
        );
        self.machine.charge(ENTRY_COST);
        let counts = counts.transpose()?;
        if let Some(counts) = &counts {
            if self.tally.cases == 0 && counts.cases > 0 {
                self.shell.note_case();
            }
            self.tally.cases += counts.cases;
            self.tally.visited += counts.visited;
            runner.visited += counts.visited.max(1);
            for variable in runner.session.clipped(assignment.len()) {
                self.tally.clip(self.shell.region.index, variable);
            }
        }
        let pays = runner.returned <= FREE_RETURNS + runner.visited / LARGEST_SHARE_RETURNED;
        if pays || self.shell.allowance.evaluator == Evaluator::Compiled {
            self.compiled = Compiled::Ready(runner);
        }
        Ok(counts.is_some())
    }
}

struct Resumer<'r, 'w, 'o> {
    walker: &'r mut Walker<'w, 'o>,
    entry: usize,
    /// How the assignment stood at the entry.
    standing: Standing,
    returned: &'r mut u64,
}

impl<'w> Host<'w> for Resumer<'_, 'w, '_> {
    fn machine(&mut self) -> &mut Machine<'w> {
        &mut self.walker.machine
    }

    fn resume(&mut self, step: usize, values: &[i64]) -> Eval<u64> {
        let (walker, mut standing) = (&mut *self.walker, self.standing);
        let shell = walker.shell;
        let steps = shell.region.plan.steps[self.entry..step].iter();
        let setting = steps.filter_map(|step| Some((step, step.variable()?)));
        for ((step, variable), &value) in setting.zip(values) {
            (walker.assignment[variable], walker.places[variable]) =
                (Value::Int(value), place_of(value));
            if matches!(step, Step::Loop(..)) {
                let size = value.unsigned_abs();
                standing.size = standing.size.max(size);
                standing.is_new |= shell.done.is_some_and(|done| size > done[variable]);
            }
        }
        *self.returned += 1;
        if standing.size <= shell.ceiling() {
            walker.step(step, standing)?;
        }
        Ok(shell.ceiling())
    }
}
