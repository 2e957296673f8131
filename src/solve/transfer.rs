//! What the solver knows about operations whose arguments are not all known.

use dashu_int::IBig;

use super::agenda::Finding;
use super::solver::Solver;
use super::sym::Sym;
use crate::ops::{Op, Transfer, Type};
use crate::value::{Eval, Interval};

/// Up to here it is cheap to evaluate an increasing function: of a natural number, and of any other.
const LARGEST_EVALUATED: [i64; 2] = [2000, 1 << 40];

impl Solver<'_, '_> {
    /// The interval of an argument, given that its type may be `ℕ`.
    fn operand(&self, op: &Op, args: &[Sym], at: usize) -> Interval {
        let interval = self.store.interval(&args[at]);
        match op.takes_natural(at) {
            true => interval.meet(&Interval::naturals()),
            false => interval,
        }
    }

    pub fn operate(&mut self, op: &Op, args: &[Sym]) -> Eval<Sym> {
        if let Some(mut values) = Sym::all_known(args) {
            return self.concretely(|machine| op.run(machine, &mut values));
        }
        let estimate = match self.operate_on_list(op, args)? {
            Some(result) => result,
            None => self.estimate(op, args)?,
        };
        let has_parts = |arg: &Sym| {
            !matches!(
                arg,
                Sym::Unknown(_) | Sym::Within(_) | Sym::Sum(_) | Sym::Product(_) | Sym::Any
            )
        };
        if !estimate.is_estimate() || !(self.mode.searches() || args.iter().all(has_parts)) {
            return Ok(estimate);
        }
        let exact = self.on_machine(args, |machine, mut values| op.run(machine, &mut values))?;
        Ok(if exact.known().is_some() {
            exact
        } else {
            estimate
        })
    }

    fn estimate(&mut self, op: &Op, args: &[Sym]) -> Eval<Sym> {
        let of = |at| self.operand(op, args, at);
        let is_square = matches!(args, [Sym::Unknown(a), Sym::Unknown(b)] if a == b);
        let term = |at: usize| match &args[at] {
            Sym::Known(_) | Sym::Unknown(_) => args[at].clone(),
            Sym::Sum(_) | Sym::Product(_) if self.store.interval(&args[at]) == of(at) => {
                args[at].clone()
            }
            _ => Sym::Within(of(at)),
        };
        let interval = match op.transfer {
            Transfer::Cast => return Ok(term(0)),
            Transfer::Add => return Ok(self.sum(&[term(0), term(1)])),
            Transfer::Sub => of(0).add(&of(1).neg()),
            Transfer::Monus => of(0)
                .add(&of(1).neg())
                .largest(&Interval::between(IBig::ZERO, IBig::ZERO)),
            Transfer::Mul if is_square && !of(0).is_natural() => of(0).abs().mul(&of(0).abs()),
            Transfer::Mul => return Ok(self.product(&[term(0), term(1)])),
            Transfer::Neg => of(0).neg(),
            Transfer::Abs => of(0).abs(),
            Transfer::Max => of(0).largest(&of(1)),
            Transfer::Min => of(0).neg().largest(&of(1).neg()).neg(),
            Transfer::Pow => power(&of(0), &of(1)),
            Transfer::Div if is_positive(&of(1)) => of(0).div_positive(&of(1)),
            Transfer::Mod if is_positive(&of(1)) => remainder(&of(0), &of(1)),
            Transfer::Div | Transfer::Mod if op.takes_natural(0) => Interval {
                high: of(0).high,
                ..Interval::naturals()
            },
            Transfer::Increasing { unbounded } => return self.increasing(op, of(0), unbounded),
            Transfer::Eq | Transfer::Le | Transfer::Lt => return self.decide(op, args),
            _ if op.result() == Type::Nat => Interval::naturals(),
            _ => return Ok(Sym::Any),
        };
        Ok(interval
            .only()
            .map_or(Sym::Within(interval.clone()), |only| {
                Sym::Known(only.clone().into())
            }))
    }

    fn increasing(&mut self, op: &Op, interval: Interval, unbounded: bool) -> Eval<Sym> {
        let limit = IBig::from(LARGEST_EVALUATED[usize::from(!op.takes_natural(0))]);
        let mut at = |n: IBig| -> Eval<Interval> {
            let value = self.concretely(|machine| op.run(machine, &mut [n.into()]))?;
            Ok(self.store.interval(&value))
        };
        let linear = interval
            .low
            .as_ref()
            .filter(|_| unbounded)
            .map(|least| least - IBig::ONE);
        let low = interval.low.map(|least| at(least.min(limit.clone())));
        let low = low.transpose()?.and_then(|own| own.low).max(linear);
        let high = interval.high.filter(|high| *high <= limit).map(at);
        let high = high.transpose()?.and_then(|own| own.high);
        Ok(Sym::Within(Interval { low, high }))
    }

    fn decide(&mut self, op: &Op, args: &[Sym]) -> Eval<Sym> {
        let (was_sure, mode) = (self.is_sure, self.mode.blind());
        let mut found = Sym::Any;
        for truth in [true, false] {
            let otherwise =
                self.tentatively(|s| s.in_mode(mode, |s| s.compare(op, args, !truth)))?;
            if otherwise == Finding::Impossible {
                found = Sym::Known(truth.into());
                break;
            }
        }
        self.is_sure = was_sure;
        Ok(found)
    }

    /// For `=`, `≤` and `<`.
    fn compare(&mut self, op: &Op, args: &[Sym], want: bool) -> Eval<Finding> {
        let side = |at: usize| (&args[at], self.operand(op, args, at));
        let on_integers = matches!(op.signature[0], Type::Nat | Type::Int);
        Ok(match (op.transfer, want) {
            (Transfer::Eq, true) => self.unify(&args[0], &args[1])?,
            (Transfer::Eq, false) => self.differ(&args[0], &args[1])?,
            (own, true) => self.order(side(0), side(1), own == Transfer::Lt, on_integers),
            (own, false) => self.order(side(1), side(0), own == Transfer::Le, on_integers),
        })
    }

    /// Assumes that a relation has the value `want`.
    pub fn relate(&mut self, op: &Op, args: &[Sym], want: bool) -> Eval<Finding> {
        let is_known = args.iter().all(|arg| arg.known().is_some());
        if !is_known && matches!(op.transfer, Transfer::Eq | Transfer::Le | Transfer::Lt) {
            return self.compare(op, args, want);
        }
        let truth = self.operate(op, args)?;
        if is_known || truth.known().is_some() || matches!(truth, Sym::Unknown(_)) {
            return Ok(self.look_at_truth(&truth, want));
        }
        Ok(Finding::open_if(match (op.transfer, want) {
            (Transfer::Dvd, true) => self.divides(&args[0], &args[1], self.operand(op, args, 1))?,
            (Transfer::Prime, true) => self.narrow(&args[0], &Interval::at_least(2.into())),
            _ => self.relate_lists(op.transfer, args, want)?,
        }))
    }

    /// Assumes that a number lies in the interval, and says whether it can.
    pub fn narrow(&mut self, sym: &Sym, interval: &Interval) -> bool {
        let own = self.store.interval(sym);
        if own.is_within(interval) || own.meet(interval).is_empty() {
            return own.is_within(interval);
        }
        match self.store.follow(sym).clone() {
            Sym::Unknown(id) => self.store.narrow(id, |own| own.narrow(interval)),
            // Each term is the sum less the others.
            Sym::Sum(terms) => (0..terms.len()).all(|at| {
                let others = terms.iter().enumerate().filter(|(other, _)| *other != at);
                let others = others.map(|(_, term)| self.store.interval(term).neg());
                self.machine.charge(30 * terms.len() as u64);
                let left = others.fold(interval.clone(), |left, other| left.add(&other));
                self.narrow(&terms[at], &left)
            }),
            _ => true,
        }
    }

    /// Each side comes with its interval.
    pub fn order(
        &mut self,
        lesser: (&Sym, Interval),
        greater: (&Sym, Interval),
        is_strict: bool,
        on_integers: bool,
    ) -> Finding {
        let precedes = |a: &IBig, b: &IBig, is_strict: bool| a < b || (a == b && !is_strict);
        if let (Some(least), Some(most)) = (&lesser.1.low, &greater.1.high)
            && !precedes(least, most, is_strict)
        {
            return Finding::Impossible;
        }
        if let (Some(most), Some(least)) = (&lesser.1.high, &greater.1.low)
            && precedes(most, least, is_strict)
        {
            return Finding::Done;
        }
        if let (Sym::Unknown(a), Sym::Unknown(b)) = (lesser.0, greater.0)
            && a == b
        {
            return Finding::done_if(!is_strict);
        }
        let is_integer =
            |sym: &Sym| matches!(sym, Sym::Unknown(id) if self.store.bounds(*id).integral);
        let gap = |sym: &Sym| i32::from(is_strict && (on_integers || is_integer(sym)));
        let below = Interval {
            low: None,
            high: greater.1.high.map(|most| most - gap(lesser.0)),
        };
        let above = Interval {
            low: lesser.1.low.map(|least| least + gap(greater.0)),
            high: None,
        };
        Finding::open_if(self.narrow(lesser.0, &below) && self.narrow(greater.0, &above))
    }
}

fn is_positive(interval: &Interval) -> bool {
    interval.low.as_ref().is_some_and(|low| *low >= IBig::ONE)
}

/// The divisor is positive. Within one of its multiples and the next, the remainder only shifts.
fn remainder(dividend: &Interval, divisor: &Interval) -> Interval {
    let quotient = dividend.div_positive(divisor);
    let any = Interval {
        high: divisor.high.as_ref().map(|n| n - 1),
        ..Interval::naturals()
    };
    match quotient.only() {
        Some(_) => dividend.add(&quotient.mul(divisor).neg()).meet(&any),
        None => any,
    }
}

/// The base may be a fraction or negative; the exponent is a natural number.
fn power(base: &Interval, exponent: &Interval) -> Interval {
    let magnitude = base.abs().pow_natural(exponent);
    let is_even = exponent
        .only()
        .map(|only| only % IBig::from(2) == IBig::ZERO);
    match is_even {
        _ if base.is_natural() => magnitude,
        Some(true) => magnitude,
        Some(false) if base.neg().is_natural() => magnitude.neg(),
        _ => magnitude.hull(&magnitude.neg()),
    }
}
