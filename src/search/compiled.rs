//! Lets compiled code take over a walker's inner loops, and takes back the cases that it cannot decide.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::layer::Layer;
use super::walk::{Partial, Task, Values, Walker, place_of};
use crate::compile::{
    Caller, EntryPoint, LoopLimits, Routine, Session, Tables, first_compiled_step,
};
use crate::eval::Machine;
use crate::limits::Evaluator;
use crate::plan::Step;
use crate::value::{Eval, Value};

/// A task with more values is sure to take longer than compiling will.
const LONGEST_INTERPRETED_TASK: u64 = 4096;
/// The work of passing an assignment to compiled code.
const ENTRY_COST: u64 = 40;
/// Products of two such numbers need no check for overflow.
pub(super) const SMALL: u64 = 1 << 30;
/// Compiled code is dropped when it has handed back more than this many cases, and this share of all.
const FREE_RETURNS: u64 = 32;
const LARGEST_SHARE_RETURNED: u64 = 8;

/// A statement's routines, by the position of the claim. Some entry points can have none.
pub struct Routines {
    tables: Arc<Tables>,
    compiled: Mutex<FxHashMap<(usize, EntryPoint), Compilation>>,
}

type Compilation = Option<Arc<Routine>>;

impl Routines {
    pub fn new(tables: Arc<Tables>) -> Self {
        let compiled = Mutex::default();
        Self { tables, compiled }
    }
}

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
    entry: EntryPoint,
    session: Session,
    visited: u64,
    returned: u64,
}

impl Layer<'_> {
    fn loop_limits(&self, variable: usize) -> LoopLimits {
        let cap = self.caps[variable].min(self.size_limit()) as i64;
        let ends = self.region.axes[variable].ends;
        let done = self.done.map(|done| done[variable] as i64);
        let last_grown = self
            .last_grown
            .and_then(|at| self.region.plan.steps[at].variable());
        LoopLimits {
            low: ends.map_or(-cap, |own| own.low.max(-cap)),
            high: ends.map_or(cap, |own| own.high.min(cap)),
            done: done.unwrap_or(i64::MAX),
            first: done
                .filter(|_| last_grown == Some(variable))
                .map_or(0, |done| done + 1),
        }
    }

    /// For the steps within the task's loop. With no task, the claim has no loop.
    fn runner(&self, task: Option<&Task>) -> Option<Runner> {
        let step = first_compiled_step(self.region).max(task.map_or(0, |own| own.step));
        let is_small = self.caps.iter().all(|cap| *cap <= SMALL);
        let entry = EntryPoint {
            step,
            is_given: task.is_some_and(|own| own.step == step),
            largest: if is_small {
                SMALL
            } else {
                crate::plan::LARGEST_SIZE
            } as i64,
        };
        let verifies = cfg!(debug_assertions) && self.budget.evaluator == Evaluator::Compiled;
        let Routines { tables, compiled } = self.routines?;
        let compile =
            || Routine::compile(self.runtime, tables, self.region, entry, verifies).map(Arc::new);
        let key = (self.region.index, entry);
        let routine = compiled.lock().entry(key).or_insert_with(compile).clone()?;
        // What the reference evaluator did for a lone case, it would do again if that is handed back.
        if task.is_none() && routine.interprets && self.budget.evaluator == Evaluator::Auto {
            return None;
        }
        let limits = (0..self.caps.len()).map(|variable| self.loop_limits(variable));
        Some(Runner {
            entry,
            session: Session::new(routine, limits)?,
            visited: 0,
            returned: 0,
        })
    }
}

impl Walker<'_, '_> {
    /// All the tasks that a walker gets are parts of the same loop.
    pub(super) fn consider_compiling(&mut self, task: Option<&Task>) {
        let budget = self.layer.budget;
        let is_long = budget.evaluator == Evaluator::Auto
            && task.is_some_and(|own| own.values.len() > LONGEST_INTERPRETED_TASK);
        // Only the reference evaluator records its calls.
        if matches!(self.compiled, Compiled::NotYet)
            && self.layer.runtime.trace.is_none()
            && (is_long || budget.is_worth_compiling())
        {
            let runner = self.layer.runner(task);
            self.compiled = runner.map_or(Compiled::Off, |runner| Compiled::Ready(runner.into()));
        }
    }

    /// Runs a task's loop in compiled code, as far as that will go. Gives the values that are left.
    pub(super) fn iterate_compiled(&mut self, task: &Task) -> Eval<Values> {
        let Values::Integers(mut rest) = task.values.clone() else {
            return Ok(task.values.clone());
        };
        // Short at first, to see early whether it pays.
        let mut length = 1;
        while !rest.is_empty() {
            let end = rest.end.min(rest.start.saturating_add(length));
            if !self.run_compiled(task.step, task.partial, Some(rest.start..end))? {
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
        partial: Partial,
        given: Option<Range<i64>>,
    ) -> Eval<bool> {
        let fits = |entry: EntryPoint| entry.step == at && entry.is_given == given.is_some();
        if !matches!(&self.compiled, Compiled::Ready(runner) if fits(runner.entry))
            || partial.is_doubtful
            || partial.is_inexact
            // Near a counterexample most cases no longer matter, and the walker knows which.
            || self.layer.size_limit() < partial.size
        {
            return Ok(false);
        }
        let Compiled::Ready(mut runner) = std::mem::replace(&mut self.compiled, Compiled::Off)
        else {
            return Ok(false);
        };
        let assignment: smallvec::SmallVec<[Value; 8]> = self.assignment.iter().cloned().collect();
        runner.session.lower_size_limit(self.layer.size_limit());
        let mut caller = Resumer {
            walker: self,
            entry: at,
            partial,
            returned: &mut runner.returned,
        };
        let counts = runner.session.run(
            &mut caller,
            &assignment,
            partial.is_new,
            given.unwrap_or(0..0),
        );
        self.machine.charge(ENTRY_COST);
        let counts = counts.transpose()?;
        if let Some(counts) = &counts {
            if self.tally.cases == 0 && counts.cases > 0 {
                self.layer.note_case();
            }
            self.tally.cases += counts.cases;
            self.tally.visited += counts.visited;
            runner.visited += counts.visited.max(1);
            for variable in runner.session.truncated(assignment.len()) {
                self.tally.note_truncated(self.layer.region.index, variable);
            }
        }
        let pays = runner.returned <= FREE_RETURNS + runner.visited / LARGEST_SHARE_RETURNED;
        if pays || self.layer.budget.evaluator == Evaluator::Compiled {
            self.compiled = Compiled::Ready(runner);
        }
        Ok(counts.is_some())
    }
}

struct Resumer<'r, 'w, 'o> {
    walker: &'r mut Walker<'w, 'o>,
    entry: usize,
    /// How the assignment stood at the entry.
    partial: Partial,
    returned: &'r mut u64,
}

impl<'w> Caller<'w> for Resumer<'_, 'w, '_> {
    fn machine(&mut self) -> &mut Machine<'w> {
        &mut self.walker.machine
    }

    fn resume(&mut self, step: usize, values: &[i64]) -> Eval<u64> {
        let (walker, mut partial) = (&mut *self.walker, self.partial);
        let layer = walker.layer;
        let steps = layer.region.plan.steps[self.entry..step].iter();
        let setting = steps.filter_map(|step| Some((step, step.variable()?)));
        for ((step, variable), &value) in setting.zip(values) {
            (walker.assignment[variable], walker.places[variable]) =
                (Value::Int(value), place_of(value));
            if matches!(step, Step::Loop(..)) {
                let size = value.unsigned_abs();
                partial.size = partial.size.max(size);
                partial.is_new |= layer.done.is_some_and(|done| size > done[variable]);
            }
        }
        *self.returned += 1;
        if partial.size <= layer.size_limit() {
            walker.step(step, partial)?;
        }
        Ok(layer.size_limit())
    }
}
