//! The loops of a plan. They visit, count and truncate exactly as `Walker` does.

use dashu_int::IBig;

use super::symbol::{Scope, Symbol};
use super::{Halt, Translated, Translator};
use crate::compile::ir::{Binary, Inst, Label, MEMORY, Operand, Register, Test, Word};

use crate::compile::memory::{LOOP_WORDS, LOOPS, MOST_VARIABLES, TOP};
use crate::compile::routine::{EntryPoint, HAND_BACK};
use crate::compile::services::FUEL_PER_POLL;
use crate::export::{Term, VarId};
use crate::ops;
use crate::plan::{Bound, Region, Step};

/// The steps from this one on set only integers.
pub fn first_compiled_step(region: &Region) -> usize {
    let is_integer = |variable: &usize| {
        let domain = &region.plan.domains[*variable].term;
        [&ops::NAT, &ops::INT, &ops::FIN]
            .iter()
            .any(|op| domain.as_op(op).is_some())
    };
    let is_compiled = |step: &Step| match step {
        Step::Loop(variable, _) | Step::Fix(variable, _) => is_integer(variable),
        Step::Draw(..) => false,
        Step::Test(_) => true,
    };
    (region
        .plan
        .steps
        .iter()
        .rposition(|step| !is_compiled(step)))
    .map_or(0, |last| last + 1)
}

/// What stays the same through a routine.
struct Nest<'n> {
    region: &'n Region<'n>,
    entry: EntryPoint,
    given: (Word, Word),
    cases: Register,
    visited: Register,
    /// The arena's top when the routine started.
    floor: Word,
    exit: Label,
}

/// A place in the nest.
#[derive(Clone)]
struct Point {
    step: usize,
    scope: Scope,
    /// The variables that the routine has set, in order.
    values: Vec<Word>,
    is_new: Word,
    conclusion: Term,
}

impl Translator<'_> {
    pub(super) fn routine(&mut self, region: &Region, entry: EntryPoint) -> Translated<()> {
        let plan = &region.plan;
        let given = plan.steps[..entry.step].iter().filter_map(Step::variable);
        let scope = self.inputs(given.map(|at| (at, &region.claim.variables[at].binder)))?;
        if plan.variables.len() > MOST_VARIABLES {
            return Err(Halt::Unsupported);
        }
        let nest = Nest {
            region,
            entry,
            given: (self.scratch(1), self.scratch(2)),
            cases: self.code.variable(0),
            visited: self.code.variable(0),
            floor: self.code.load(MEMORY, TOP),
            exit: self.code.bail,
        };
        let point = Point {
            step: entry.step,
            scope,
            values: Vec::new(),
            is_new: self.scratch(0),
            conclusion: plan.conclusion.term.clone(),
        };
        self.step(&nest, &point)?;
        self.code.place(nest.exit);
        self.code.count_since(0);
        self.put_scratch(&[nest.cases.into(), nest.visited.into()])?;
        self.code.emit(Inst::Return(Operand::Constant(0)));
        Ok(())
    }

    fn step(&mut self, nest: &Nest, point: &Point) -> Translated<()> {
        let (start, bail, end) = (self.code.label(), self.code.cold_label(), self.code.label());
        let outer = std::mem::replace(&mut self.code.bail, bail);
        self.block(start, |this| match nest.region.plan.steps.get(point.step) {
            None => {
                let holds = this.code.label();
                this.code.unless(Test::Unequal, point.is_new, 0, end);
                this.branch_and_free(&point.conclusion, &point.scope, holds, bail)?;
                this.code.place(holds);
                this.code.increase(nest.cases, 1);
                Ok(())
            }
            Some(Step::Test(hypothesis)) => {
                let holds = this.code.label();
                this.branch_and_free(&hypothesis.term, &point.scope, holds, end)?;
                let step = point.step + 1;
                this.block(holds, |this| {
                    this.step(
                        nest,
                        &Point {
                            step,
                            ..point.clone()
                        },
                    )
                })
            }
            Some(Step::Fix(variable, value)) => this.fix(nest, point, *variable, &value.term, end),
            Some(Step::Loop(variable, bounds)) => {
                this.search_loop(nest, point, *variable, bounds, end)
            }
            Some(Step::Draw(..)) => Err(Halt::Unsupported),
        })?;
        self.code.jump(end);
        self.code.bail = nest.exit;
        self.block(bail, |this| {
            this.code.store(MEMORY, TOP, nest.floor);
            this.ask_at(
                HAND_BACK,
                &[&[(point.step as i64).into()], &point.values[..]].concat(),
            )
        })?;
        self.code.bail = outer;
        self.code.place(end);
        Ok(())
    }

    /// An integer, with nothing left in the arena.
    fn word_and_free(&mut self, nest: &Nest, term: &Term, scope: &Scope) -> Translated<Word> {
        let allocations = self.allocations;
        let word = self.word(term, scope)?;
        if self.allocations != allocations {
            self.code.store(MEMORY, TOP, nest.floor);
        }
        Ok(word)
    }

    /// The least and greatest values of a variable's type. The ends of a word stand for no end.
    fn domain(&mut self, nest: &Nest, point: &Point, variable: usize) -> Translated<(Word, Word)> {
        let domain = &nest.region.plan.domains[variable].term;
        Ok(match domain.as_op(&ops::FIN) {
            Some([count]) => {
                let count = self.word_and_free(nest, count, &point.scope)?;
                (
                    0.into(),
                    self.checked(Binary::Sub, count.natural(), 1.into()),
                )
            }
            _ if domain.as_op(&ops::NAT).is_some() => (0.into(), i64::MAX.into()),
            _ => (i64::MIN.into(), i64::MAX.into()),
        })
    }

    fn truncate_unless(&mut self, variable: usize, own: (Word, Word), allowed: (Word, Word)) {
        let (truncated, next) = (self.code.label(), self.code.label());
        self.code.unless(Test::AtMost, own.1, allowed.1, truncated);
        self.code
            .branch(Test::AtMost, allowed.0, own.0, next, truncated);
        self.code.place(truncated);
        self.code
            .store(MEMORY, LOOPS + (variable + 1) * LOOP_WORDS - 1, 1);
        self.code.place(next);
    }

    fn fix(
        &mut self,
        nest: &Nest,
        point: &Point,
        variable: usize,
        term: &Term,
        end: Label,
    ) -> Translated<()> {
        let value = self.word_and_free(nest, term, &point.scope)?;
        let mut interval = self.domain(nest, point, variable)?;
        self.code.unless(Test::AtMost, interval.0, value, end);
        self.code.unless(Test::AtMost, value, interval.1, end);
        if let Some(ends) = nest.region.axes[variable].ends {
            interval = (ends.low.into(), ends.high.into());
            self.truncate_unless(variable, (value, value), interval);
            self.code.unless(Test::AtMost, interval.0, value, end);
            self.code.unless(Test::AtMost, value, interval.1, end);
        }
        self.visit(
            nest,
            point,
            variable,
            value.within(interval.0.low, interval.1.high),
        )
    }

    fn visit(
        &mut self,
        nest: &Nest,
        point: &Point,
        variable: usize,
        value: Word,
    ) -> Translated<()> {
        self.code.increase(nest.visited, 1);
        let bail = std::mem::replace(&mut self.code.bail, nest.exit);
        let phase = self
            .code
            .binary(Binary::And, nest.visited, FUEL_PER_POLL / 4 - 1);
        self.poll_if(Test::Equal, phase, 0.into())?;
        self.code.bail = bail;
        let mut inner = point.clone();
        inner.step += 1;
        inner
            .scope
            .0
            .push((nest.region.plan.variables[variable], value.into()));
        inner.values.push(value);
        self.step(nest, &inner)
    }

    /// The values that the hypotheses leave to a searched variable.
    fn interval(
        &mut self,
        nest: &Nest,
        point: &Point,
        variable: usize,
        bounds: &[Bound],
    ) -> Translated<(Word, Word)> {
        let saturated = |end: &IBig| {
            let nearest = if *end < IBig::ZERO {
                i64::MIN
            } else {
                i64::MAX
            };
            Word::from(i64::try_from(end).unwrap_or(nearest))
        };
        let feasible = &nest.region.axes[variable].feasible;
        let (mut low, mut high) = self.domain(nest, point, variable)?;
        low = feasible
            .low
            .as_ref()
            .map_or(low, |end| self.max(low, saturated(end)));
        high = feasible
            .high
            .as_ref()
            .map_or(high, |end| self.min(high, saturated(end)));
        for bound in bounds {
            let limit = self.word_and_free(nest, &bound.limit.term, &point.scope)?;
            let gap = i64::from(bound.is_strict).into();
            if bound.is_upper {
                let limit = self.checked(Binary::Sub, limit, gap);
                high = self.min(high, limit);
            } else {
                let limit = self.checked(Binary::Add, limit, gap);
                low = self.max(low, limit);
            }
        }
        Ok((low, high))
    }

    fn search_loop(
        &mut self,
        nest: &Nest,
        point: &Point,
        variable: usize,
        bounds: &[Bound],
        end: Label,
    ) -> Translated<()> {
        let (mut point, largest) = (point.clone(), nest.entry.largest);
        let is_signed = nest.region.plan.domains[variable]
            .term
            .as_op(&ops::INT)
            .is_some();
        let least = if is_signed { -largest } else { 0 };
        let [allowed_low, allowed_high, done, first] =
            [0, 1, 2, 3].map(|word| self.code.load(MEMORY, LOOPS + variable * LOOP_WORDS + word));
        let zero = Word::from(0);
        let (mut low, mut high) = (nest.given.0, self.code.binary(Binary::Sub, nest.given.1, 1));
        let mut first = self
            .code
            .select(Test::Equal, point.is_new, zero, first, zero);
        let is_given = nest.entry.is_given && point.step == nest.entry.step;
        if is_given {
            first = zero;
        } else {
            (low, high) = self.interval(nest, &point, variable, bounds)?;
            self.code.unless(Test::AtMost, low, high, end);
            self.truncate_unless(variable, (low, high), (allowed_low, allowed_high));
        }
        (low, high) = (self.max(low, allowed_low), self.min(high, allowed_high));
        if !is_signed {
            low = self.max(low, first);
        }
        self.code.unless(Test::AtMost, low, high, end);
        if !is_given && point.step + 1 == nest.region.plan.steps.len() {
            let id = nest.region.plan.variables[variable];
            self.hoist(&mut point.conclusion, id, &mut point.scope)?;
        }

        let (counter, head, next) = (
            self.code.variable(low),
            self.code.label(),
            self.code.label(),
        );
        let value = Word::from(counter).within(least, largest);
        let start = self.code.insts.len();
        self.block(head, |this| {
            let size = this.abs(value);
            if is_signed {
                let beyond = this.code.label();
                this.code.unless(Test::Less, size, first, beyond);
                this.code.set(counter, first);
                this.code.jump(next);
                this.code.place(beyond);
            }
            point.is_new = this
                .code
                .select(Test::Less, done, size, 1.into(), point.is_new);
            this.visit(nest, &point, variable, value)
        })?;
        self.code.count_since(start);
        self.code.increase(counter, 1);
        self.code.place(next);
        self.code
            .branch(Test::AtMost, counter.into(), high, head, end);
        Ok(())
    }

    /// Makes the calls that every turn of the innermost loop would make alike, once before it.
    fn hoist(&mut self, term: &mut Term, variable: VarId, scope: &mut Scope) -> Translated<()> {
        match term {
            &mut Term::Call(callee, _) if !self.is_inlined(callee) && !term.mentions(variable) => {
                let allocations = self.allocations;
                let word = self.attempt(|this| match this.value(term, scope)? {
                    word @ (Symbol::Integer(_) | Symbol::Flag(_))
                        if this.allocations == allocations =>
                    {
                        Ok(word)
                    }
                    _ => Err(Halt::Unsupported),
                })?;
                if let Some(word) = word {
                    let id = scope.unused_id();
                    scope.0.push((id, word));
                    *term = Term::Var(id);
                }
                Ok(())
            }
            Term::Op(_, args) | Term::Call(_, args) => args
                .iter_mut()
                .try_for_each(|arg| self.hoist(arg, variable, scope)),
            Term::Not(first) | Term::And(first, _) | Term::Or(first, _) => {
                self.hoist(first, variable, scope)
            }
            _ => Ok(()),
        }
    }
}
