//! Visits the values of a domain that can matter to a quantifier or a set.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use dashu_base::BitTest;
use dashu_int::IBig;
use rustc_hash::FxHashSet;

use super::Span;
use super::candidates::{Candidates, Sieve};
use super::horizon::WINDOW_FACTOR;
use crate::domain::Domain;
use crate::eval::{Cause, Eval, Machine};
use crate::search::Limit;
use crate::value::Value;

/// So few values are quicker to try than to reason about.
const FEW: usize = 32;
/// A bounded range up to this long is always finished; a longer one may be cut off.
const LONGEST_EXHAUSTIVE: usize = 1 << 24;
/// How much further than an unbounded one such a long range is searched.
const LONG_RANGE_FACTOR: u64 = 64;

/// The values that matter are those at which the predicate is `want`.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub(super) predicate: Option<&'a Value>,
    pub(super) want: bool,
    patience: u64,
}

impl<'a> Goal<'a> {
    pub const EVERY_VALUE: Self = Self {
        predicate: None,
        want: true,
        patience: 0,
    };

    pub fn new(predicate: &'a Value, want: bool) -> Self {
        Self {
            predicate: Some(predicate),
            want,
            patience: 0,
        }
    }

    /// Tries at least this many values before it cuts the search off.
    pub fn patient(self, patience: u64) -> Self {
        Self { patience, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Every value that matters was visited.
    Whole,
    /// The visitor ended it.
    Stopped,
    CutOff {
        tried: u64,
    },
}

impl Coverage {
    /// After a cut-off: whether what was last found, after `tried` values, lies well before it.
    pub fn has_settled(self, last_found: u64) -> bool {
        !matches!(self, Coverage::CutOff { tried } if last_found * WINDOW_FACTOR > tried)
    }
}

/// Gets each value, and the number of values tried before it.
type Visitor<'v> = dyn FnMut(&mut Machine, &Value, u64) -> Eval<ControlFlow<()>> + 'v;

struct Scan<'s, 'v> {
    domain: &'s Arc<Domain>,
    goal: Goal<'s>,
    visitor: &'s mut Visitor<'v>,
    tried: u64,
    /// Where the search is cut off, if anywhere.
    window: Option<u64>,
    /// The solver is asked about blocks of integers for as long as that pays.
    credit: i64,
    /// The values visited, where a second pass may follow.
    seen: Option<FxHashSet<Value>>,
}

impl Machine<'_> {
    /// Natural numbers come in ascending order. Some values that do not matter are visited too.
    /// A search that is cut off counts as a guess.
    pub fn scan(
        &mut self,
        domain: &Arc<Domain>,
        goal: Goal,
        visitor: &mut Visitor,
    ) -> Eval<Coverage> {
        let mut scan = Scan {
            domain,
            goal,
            visitor,
            tried: 0,
            window: None,
            credit: 0,
            seen: None,
        };
        let coverage = match scan.run(self)? {
            Break(coverage) => coverage,
            // Not every real number is ever tried, whatever the solver says.
            Continue(()) if **domain == Domain::Reals => Coverage::CutOff { tried: scan.tried },
            Continue(()) => Coverage::Whole,
        };
        if matches!(coverage, Coverage::CutOff { .. }) {
            if !self.horizon.window(goal.want).1 {
                return Err(Cause::Inconclusive.into());
            }
            self.guess();
        }
        Ok(coverage)
    }

    /// All values of a domain, if it is evidently finite.
    pub fn elements(&mut self, domain: &Arc<Domain>) -> Eval<Option<Vec<Value>>> {
        let listing = self.list(domain, None)?;
        if listing.complete {
            self.spend(listing.values.len() as u64 / 4)?;
            return Ok(Some(
                listing
                    .values
                    .iter()
                    .map(|(_, value)| value.clone())
                    .collect(),
            ));
        }
        if matches!(**domain, Domain::Inductive(..)) {
            self.solved_elements(domain)
        } else {
            Ok(None)
        }
    }

    /// All values of a structure whose proof fields leave finitely many.
    pub fn solved_elements(&mut self, domain: &Arc<Domain>) -> Eval<Option<Vec<Value>>> {
        let sieve = Sieve::new(domain, Goal::EVERY_VALUE);
        Ok(match sieve.candidates(self)? {
            Candidates::Listed(values) => Some(values),
            Candidates::Integers(span)
                if span
                    .count()
                    .is_some_and(|count| count <= LONGEST_EXHAUSTIVE) =>
            {
                self.reserve(span.count().unwrap_or_default())?;
                let all = Value::list(span.values().map(Value::from).collect());
                Some(self.admitted(domain, all)?.items()?.to_vec())
            }
            Candidates::Integers(_) => None,
            Candidates::Open => sieve.exhaust(self)?,
        })
    }
}

impl Scan<'_, '_> {
    fn run(&mut self, machine: &mut Machine) -> Eval<ControlFlow<Coverage>> {
        let sieve = Sieve::new(self.domain, self.goal);
        let candidates = match &**self.domain {
            Domain::Integers(span) if span.count().is_some_and(|count| count <= FEW) => {
                Candidates::Integers(span.clone())
            }
            Domain::Bool | Domain::Prop | Domain::Proof(_) => Candidates::Open,
            _ => sieve.candidates(machine)?,
        };
        let window = machine
            .horizon
            .window(self.goal.want)
            .0
            .max(self.goal.patience);
        match candidates {
            Candidates::Listed(values) => self.visit_all(machine, &values),
            Candidates::Integers(span) => {
                if span.count().is_none_or(|count| count > LONGEST_EXHAUSTIVE) {
                    self.window = Some(if span.is_bounded() {
                        window * LONG_RANGE_FACTOR
                    } else {
                        window
                    });
                }
                self.integers(machine, &sieve, &span)
            }
            Candidates::Open => {
                match machine.list(self.domain, None) {
                    Ok(all) if all.complete => {
                        return self.visit_all(machine, all.values.iter().map(|(_, v)| v));
                    }
                    Err(stop) if stop.limit() != Some(Limit::CollectionSize) => return Err(stop),
                    _ => self.window = Some(window),
                }
                self.seen = Some(FxHashSet::default());
                match self.by_size(machine, window)? {
                    Break(Coverage::CutOff { .. }) if let Some(all) = sieve.exhaust(machine)? => {
                        let seen = self.seen.take().unwrap_or_default();
                        self.window = None;
                        self.visit_all(machine, all.iter().filter(|value| !seen.contains(value)))
                    }
                    flow => Ok(flow),
                }
            }
        }
    }

    fn visit(
        &mut self,
        machine: &mut Machine,
        value: &Value,
        is_admitted: bool,
    ) -> Eval<ControlFlow<Coverage>> {
        if self.window.is_some_and(|window| self.tried >= window) {
            return Ok(Break(Coverage::CutOff { tried: self.tried }));
        }
        machine.spend(1)?;
        machine.visits += 1;
        self.tried += 1;
        if let Some(seen) = &mut self.seen {
            seen.insert(value.clone());
        }
        if !is_admitted && !machine.admits(self.domain, value)? {
            return Ok(Continue(()));
        }
        let outer = machine.horizon;
        if self.window.is_some() {
            machine.horizon = outer.within_open(self.tried - 1, self.goal.want);
        }
        let flow = (self.visitor)(machine, value, self.tried - 1);
        machine.horizon = outer;
        Ok(flow?.map_break(|()| Coverage::Stopped))
    }

    fn visit_all<'a>(
        &mut self,
        machine: &mut Machine,
        values: impl IntoIterator<Item = &'a Value>,
    ) -> Eval<ControlFlow<Coverage>> {
        for value in values {
            if let Break(coverage) = self.visit(machine, value, true)? {
                return Ok(Break(coverage));
            }
        }
        Ok(Continue(()))
    }

    fn by_size(&mut self, machine: &mut Machine, window: u64) -> Eval<ControlFlow<Coverage>> {
        // A condition may leave few values, so the work of looking for them is bounded too.
        let last_step = machine.steps() + window * 4096;
        for size in 0..=window {
            let listing = match machine.list(self.domain, Some(size)) {
                Err(stop) if self.tried > 0 && stop.limit() == Some(Limit::CollectionSize) => break,
                listing => listing?,
            };
            let fresh = listing
                .values
                .iter()
                .filter(|(own, _)| *own == size)
                .map(|(_, value)| value);
            let flow = self.visit_all(machine, fresh)?;
            if flow.is_break() || listing.complete {
                return Ok(flow);
            }
            if self.tried < size && machine.steps() > last_step {
                break;
            }
        }
        Ok(Break(Coverage::CutOff { tried: self.tried }))
    }

    /// Works outwards from the value nearest 0, in blocks that double.
    fn integers(
        &mut self,
        machine: &mut Machine,
        sieve: &Sieve,
        span: &Span,
    ) -> Eval<ControlFlow<Coverage>> {
        const FARTHEST: usize = 4096;
        if span.count().is_some_and(|count| count <= FEW) {
            return self.block(machine, sieve, span);
        }
        self.credit = 48;
        let clamped = span.low.clone().unwrap_or_default().max(IBig::ZERO);
        let origin = span
            .high
            .clone()
            .map_or(clamped.clone(), |high| high.min(clamped));
        let mut done = Span::between(origin.clone(), &origin - IBig::ONE);
        for bits in 3..FARTHEST {
            let reach = Span::between(&origin - (IBig::ONE << bits), &origin + (IBig::ONE << bits));
            let above = Span {
                low: done.high.map(|n| n + 1),
                high: reach.high.clone(),
            };
            let below = Span {
                low: reach.low.clone(),
                high: done.low.map(|n| n - 1),
            };
            for block in [above, below] {
                if let Break(coverage) = self.block(machine, sieve, &block.meet(span))? {
                    return Ok(Break(coverage));
                }
            }
            if span.is_within(&reach) {
                return Ok(Continue(()));
            }
            done = reach;
        }
        Ok(Break(Coverage::CutOff { tried: self.tried }))
    }

    fn block(
        &mut self,
        machine: &mut Machine,
        sieve: &Sieve,
        block: &Span,
    ) -> Eval<ControlFlow<Coverage>> {
        let is_short = block.count().is_some_and(|count| count <= FEW / 2);
        if let (false, true, Some(low), Some(high)) =
            (is_short, self.credit > 0, &block.low, &block.high)
        {
            if !sieve.may_hold_within(machine, block)? {
                // Bisecting towards a single solution fails about as often as it succeeds.
                self.credit = (self.credit + 2)
                    .min(48 + 2 * (high - low).bit_len() as i64)
                    .max(self.credit);
                return Ok(Continue(()));
            }
            self.credit -= 1;
            let middle: IBig = (low + high) >> 1;
            let flow = self.block(machine, sieve, &Span::between(low.clone(), middle.clone()))?;
            if flow.is_break() {
                return Ok(flow);
            }
            return self.block(
                machine,
                sieve,
                &Span::between(middle + IBig::ONE, high.clone()),
            );
        }
        let is_admitted = matches!(**self.domain, Domain::Integers(_));
        for value in block.values() {
            if let Break(coverage) = self.visit(machine, &value.into(), is_admitted)? {
                return Ok(Break(coverage));
            }
        }
        Ok(Continue(()))
    }
}
