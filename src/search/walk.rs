//! Runs a plan's loops on one thread.

use std::ops::ControlFlow;
use std::sync::Arc;

use dashu_int::IBig;

use super::compiled::Compiled;
use super::plan::{Bound, Expr, Step};
use super::probe::Choice;
use super::sweep::Shell;
use super::tally::Tally;
use crate::domain::{Domain, Listing};
use crate::eval::{Eval, Machine, Stop, Truth};
use crate::solve::Span;
use crate::value::Value;

/// The work of finding the values for a variable, and of taking one of them.
const LOOP_COST: u64 = 150;
const VALUE_COST: u64 = 25;

/// Values for one variable.
#[derive(Clone)]
pub enum Values {
    Integers(std::ops::Range<i64>),
    Listed(Arc<Listing>, std::ops::Range<usize>),
}

impl Values {
    pub fn len(&self) -> u64 {
        match self {
            Values::Integers(range) => range.end.abs_diff(range.start),
            Values::Listed(_, range) => range.len() as u64,
        }
    }

    /// The values from one position up to another.
    pub fn slice(&self, from: u64, to: u64) -> Values {
        match self {
            Values::Integers(range) => Values::Integers(
                range.start.wrapping_add_unsigned(from)..range.start.wrapping_add_unsigned(to),
            ),
            Values::Listed(listing, range) => Values::Listed(
                listing.clone(),
                range.start + from as usize..range.start + to as usize,
            ),
        }
    }

    /// Values that no range applies to.
    fn fixed(values: Vec<Value>) -> Values {
        let count = values.len();
        Values::Listed(Listing::whole(values).into(), 0..count)
    }
}

/// What is known of an assignment so far.
#[derive(Clone, Copy)]
pub struct Standing {
    /// The size of its largest variable.
    pub size: u64,
    /// It lies outside the part that is already done.
    pub is_new: bool,
    /// Some hypothesis was not decided exactly, so all are evaluated again at the end.
    pub is_doubtful: bool,
    /// A value was chosen by a guess.
    pub is_guessed: bool,
}

/// A part of one loop, with the variables outside it set.
#[derive(Clone)]
pub struct Unit {
    pub step: usize,
    pub assignment: Vec<Value>,
    pub places: Vec<u64>,
    pub standing: Standing,
    pub values: Values,
}

/// Gets each assignment that meets the hypotheses, and what the conclusion came to.
pub type Observer<'o> = dyn FnMut(&[Value], Truth) -> ControlFlow<()> + 'o;

pub enum Mode<'m, 'o> {
    Search,
    /// Stops at the loop of this step, and collects it instead.
    Split(usize, &'m mut Vec<Unit>),
    Observe(&'m mut Observer<'o>),
    /// Gives each variable one value, whatever the range.
    Probe(&'m [Choice]),
    /// Gives each searched variable its value in this assignment, and computes the others.
    Replay(&'m [Value]),
}

pub struct Walker<'w, 'o> {
    pub(super) shell: &'w Shell<'w>,
    pub(super) machine: Machine<'w>,
    pub(super) mode: Mode<'w, 'o>,
    pub(super) assignment: Vec<Value>,
    /// The place of each variable's value in its domain.
    pub(super) places: Vec<u64>,
    pub(super) compiled: Compiled,
    pub tally: Tally,
}

/// Smaller first, and a positive number before its negative.
pub fn place_of(value: i64) -> u64 {
    value.unsigned_abs().saturating_mul(2) - u64::from(value > 0)
}

impl<'w, 'o> Walker<'w, 'o> {
    pub fn new(shell: &'w Shell<'w>, mode: Mode<'w, 'o>) -> Self {
        let count = shell.region.extents.len();
        Self {
            shell,
            machine: shell.machine(),
            mode,
            assignment: vec![Value::Unit; count],
            places: vec![0; count],
            compiled: Compiled::default(),
            tally: Tally::default(),
        }
    }

    /// Walks the whole shell.
    pub fn run(mut self) -> Tally {
        let standing = Standing {
            size: 0,
            is_new: self.shell.done.is_none(),
            is_doubtful: false,
            is_guessed: false,
        };
        self.tally.halt = self.step(0, standing).err();
        self.tally
    }

    /// Walks one unit, and says whether to go on.
    pub fn run_unit(&mut self, unit: &Unit) -> bool {
        self.assignment.clone_from(&unit.assignment);
        self.places.clone_from(&unit.places);
        self.consider_compiling(unit);
        let rest = self.iterate_compiled(unit);
        let walked = rest.and_then(|rest| self.iterate(unit.step, unit.standing, &rest));
        self.tally.halt = walked.err();
        self.tally.halt.is_none()
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) -> Eval {
        self.machine.run(&expr.code, &self.assignment)
    }

    pub(super) fn decide(&mut self, expr: &Expr) -> Eval<Truth> {
        self.machine
            .truth(|machine| machine.run(&expr.code, &self.assignment))
    }

    /// Fails only when the whole search must end.
    pub(super) fn step(&mut self, at: usize, mut standing: Standing) -> Eval<()> {
        if matches!(self.compiled, Compiled::Ready(_)) && self.run_compiled(at, standing, None)? {
            return Ok(());
        }
        let region = self.shell.region;
        let Some(step) = region.plan.steps.get(at) else {
            return if standing.is_new {
                self.conclude(standing)
            } else {
                Ok(())
            };
        };
        if let Step::Test(hypothesis) = step {
            match self.decide(hypothesis) {
                Ok(Truth {
                    value: false,
                    exact: true,
                }) => return Ok(()),
                Ok(Truth {
                    value: true,
                    exact: true,
                }) => {}
                Err(stop) if stop.ends_search() => return Err(stop),
                // A later hypothesis may still rule the case out.
                _ => standing.is_doubtful = true,
            }
            return self.step(at + 1, standing);
        }
        self.machine.charge(LOOP_COST);
        let parts = match self.exactly(|walker| walker.values(at, step, standing)) {
            Ok((parts, exact)) => {
                if !exact {
                    standing.is_guessed = true;
                    self.record_guess(at, standing);
                }
                parts
            }
            Err(stop) => return self.record_stop(at, standing, stop),
        };
        for values in parts {
            match &mut self.mode {
                Mode::Split(split, units) if *split == at => units.push(Unit {
                    step: at,
                    assignment: self.assignment.clone(),
                    places: self.places.clone(),
                    standing,
                    values,
                }),
                _ => self.iterate(at, standing, &values)?,
            }
        }
        Ok(())
    }

    fn exactly<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<(T, bool)> {
        self.machine.take_guess();
        let result = work(self)?;
        Ok((result, !self.machine.take_guess()))
    }

    fn iterate(&mut self, at: usize, standing: Standing, values: &Values) -> Eval<()> {
        let (variable, is_searched) = match self.shell.region.plan.steps[at] {
            Step::Loop(variable, _) => (variable, true),
            Step::Fix(variable, _) | Step::Draw(variable, _) => (variable, false),
            Step::Test(_) => return Ok(()),
        };
        let done = self
            .shell
            .done
            .map(|done| done[variable])
            .filter(|_| is_searched);
        for index in 0..values.len() {
            let (size, place, value) = match values {
                Values::Integers(range) => {
                    let value = range.start.wrapping_add_unsigned(index);
                    (value.unsigned_abs(), place_of(value), Value::Int(value))
                }
                Values::Listed(listing, range) => {
                    let position = range.start + index as usize;
                    let (size, value) = &listing.values[position];
                    let place = if let (Value::Int(n), false) = (value, is_searched) {
                        place_of(*n)
                    } else {
                        position as u64
                    };
                    (*size, place, value.clone())
                }
            };
            self.machine.charge(VALUE_COST);
            self.machine.spend(1)?;
            self.tally.visited += 1;
            let inner = Standing {
                size: standing.size.max(size),
                is_new: standing.is_new || done.is_some_and(|done| size > done),
                ..standing
            };
            if inner.size > self.shell.ceiling() {
                // Only the negative integers come in falling size.
                if matches!(value, Value::Int(n) if n < 0) && standing.size <= self.shell.ceiling()
                {
                    continue;
                }
                break;
            }
            (self.assignment[variable], self.places[variable]) = (value, place);
            self.step(at + 1, inner)?;
        }
        Ok(())
    }

    fn values(&mut self, at: usize, step: &Step, standing: Standing) -> Eval<Vec<Values>> {
        let (variable, candidates) = match step {
            Step::Loop(variable, bounds) => {
                return self.searched_values(at, *variable, bounds, standing);
            }
            Step::Fix(variable, value) => (*variable, Value::list(vec![self.evaluate(value)?])),
            Step::Draw(variable, collection) => {
                let collection = self.evaluate(collection)?;
                (
                    *variable,
                    Value::finset(self.machine.ground(collection)?.items()?.to_vec()),
                )
            }
            Step::Test(_) => return Err(Stop::undefined()),
        };
        let region = self.shell.region;
        let domain = self.evaluate(&region.plan.domains[variable])?;
        let mut admitted = self
            .machine
            .admitted(domain.as_domain()?, candidates)?
            .items()?
            .to_vec();
        if let (Some(interval), false) = (
            region.extents[variable].interval,
            matches!(self.mode, Mode::Probe(_)),
        ) {
            let count = admitted.len();
            admitted.retain(|value| {
                value
                    .integer()
                    .map_or(true, |n| interval.span().contains(&n))
            });
            if admitted.len() < count {
                self.tally.clip(region.index, variable);
            }
        }
        Ok(vec![Values::fixed(admitted)])
    }

    fn searched_values(
        &mut self,
        at: usize,
        variable: usize,
        bounds: &[Bound],
        standing: Standing,
    ) -> Eval<Vec<Values>> {
        if let Mode::Replay(assignment) = self.mode {
            return Ok(vec![Values::fixed(vec![assignment[variable].clone()])]);
        }
        let region = self.shell.region;
        let domain = self.evaluate(&region.plan.domains[variable])?;
        let domain = domain.as_domain()?;
        let span = match &**domain {
            Domain::Integers(span) => {
                Some(self.bounded(span.meet(&region.extents[variable].feasible), bounds)?)
            }
            _ => None,
        };
        if let Mode::Probe(choices) = self.mode {
            let value = choices[variable].value(&mut self.machine, domain, span)?;
            return Ok(vec![Values::fixed(value.into_iter().collect())]);
        }
        let cap = self.shell.caps[variable].min(self.shell.ceiling());
        // In the last loop that has grown, an assignment that is not yet new must become so.
        let skips = !standing.is_new && self.shell.last_grown == Some(at);
        let done = self.shell.done.map(|done| done[variable]).filter(|_| skips);
        let interval = region.extents[variable].interval;
        let (parts, is_clipped) = match span {
            Some(span) => {
                let allowed = interval
                    .map_or_else(Span::default, |i| i.span())
                    .meet(&Span::up_to_size(cap));
                (
                    integers(&span.meet(&allowed), done),
                    !span.is_within(&allowed),
                )
            }
            None => {
                let listing = self.machine.list(domain, Some(cap))?;
                region.extents[variable].note(&listing);
                let below = interval.filter(|i| i.low > 0).map(|i| i.low as u64 - 1);
                let start = below.max(done).map_or(0, |size| listing.count_up_to(size));
                let is_clipped = !listing.complete || below.is_some();
                let range = start..listing.values.len();
                (vec![Values::Listed(listing, range)], is_clipped)
            }
        };
        if is_clipped {
            self.tally.clip(region.index, variable);
        }
        Ok(parts)
    }

    fn bounded(&mut self, mut span: Span, bounds: &[Bound]) -> Eval<Span> {
        for bound in bounds {
            let limit = self
                .machine
                .speculate(|m| m.run(&bound.limit.code, &self.assignment)?.integer())?;
            let gap = IBig::from(u8::from(bound.is_strict));
            span = span.meet(&match limit {
                Some(limit) if bound.is_upper => Span {
                    low: None,
                    high: Some(limit - gap),
                },
                Some(limit) => Span::at_least(limit + gap),
                None => continue,
            });
        }
        Ok(span)
    }
}

/// The integers of a span within words, without those of size up to `done`.
fn integers(span: &Span, done: Option<u64>) -> Vec<Values> {
    let word = |end: &Option<IBig>| i64::try_from(end.as_ref()?).ok();
    let (Some(low), Some(high)) = (word(&span.low), word(&span.high)) else {
        return Vec::new();
    };
    let first = done.map_or(0, |done| done as i64 + 1);
    let parts = [
        low.max(first)..high + 1,
        low..(high + 1).min(1 - first.max(1)),
    ];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .map(Values::Integers)
        .collect()
}
