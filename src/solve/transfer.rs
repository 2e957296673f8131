//! What the solver knows about operations whose arguments are not all known.

use std::rc::Rc;

use dashu_int::IBig;

use super::symbolic::{Solver, Sym};
use crate::ops::{self, Op, Transfer};
use crate::value::{Context, Eval, Interval, Value};

/// Up to here it is cheap to list a number's divisors, or to evaluate an increasing function.
const LARGEST_FACTORED: u64 = 1 << 48;
const LARGEST_EVALUATED: i64 = 2000;
const LARGEST_POWERSET: usize = 16;
const HEAVIEST_COMPARED: u64 = 1 << 10;

impl Solver<'_, '_> {
    /// The interval of an argument, given that its type may be `ℕ`.
    fn operand(&self, op: &Op, args: &[Sym], at: usize) -> Interval {
        let interval = self.interval(&args[at]);
        if op.takes_natural(at) {
            interval.meet(&Interval::naturals())
        } else {
            interval
        }
    }

    pub fn estimate(&mut self, op: &Op, args: &[Sym]) -> Eval<Sym> {
        let of = |at| self.operand(op, args, at);
        let is_square = matches!(args, [Sym::Unknown(a), Sym::Unknown(b)] if a == b);
        Ok(Sym::Within(match op.transfer {
            Transfer::Cast if matches!(args[0], Sym::Unknown(_)) => return Ok(args[0].clone()),
            Transfer::Cast => of(0),
            Transfer::Add => of(0).add(&of(1)),
            Transfer::Sub => of(0).add(&of(1).neg()),
            Transfer::Monus => of(0)
                .add(&of(1).neg())
                .largest(&Interval::between(IBig::ZERO, IBig::ZERO)),
            Transfer::Mul if is_square => of(0).abs().mul(&of(0).abs()),
            Transfer::Mul => of(0).mul(&of(1)),
            Transfer::Neg => of(0).neg(),
            Transfer::Abs => of(0).abs(),
            Transfer::Max => of(0).largest(&of(1)),
            Transfer::Min => of(0).neg().largest(&of(1).neg()).neg(),
            Transfer::Pow => power(&of(0), &of(1)),
            Transfer::Div if is_positive(&of(1)) => of(0).div_positive(&of(1)),
            Transfer::Mod if is_positive(&of(1)) => Interval {
                high: of(1).high.map(|n| n - 1),
                ..Interval::naturals()
            },
            Transfer::Div | Transfer::Mod if op.takes_natural(0) => Interval {
                high: of(0).high,
                ..Interval::naturals()
            },
            Transfer::Increasing { unbounded } => return self.increasing(op, of(0), unbounded),
            Transfer::Cons => return Ok(Sym::Cons(Rc::new([args[0].clone(), args[1].clone()]))),
            Transfer::Eq | Transfer::Le | Transfer::Lt => return self.decide(op, args),
            _ => return self.estimate_collection(op.transfer, args),
        }))
    }

    fn increasing(&mut self, op: &Op, interval: Interval, unbounded: bool) -> Eval<Sym> {
        let limit = IBig::from(LARGEST_EVALUATED);
        let mut at = |n: IBig| -> Eval<Interval> {
            let value = self.concretely(|machine| op.run(machine, &mut [n.into()]))?;
            Ok(self.interval(&value))
        };
        let least = interval.low.unwrap_or_default();
        let linear = unbounded.then(|| &least - IBig::ONE);
        let low = at(least.min(limit.clone()))?.low.max(linear);
        let high = interval
            .high
            .filter(|high| *high <= limit)
            .map(at)
            .transpose()?
            .and_then(|s| s.high);
        Ok(Sym::Within(Interval { low, high }))
    }

    fn decide(&mut self, op: &Op, args: &[Sym]) -> Eval<Sym> {
        for truth in [true, false] {
            let before = self.unknowns.clone();
            let can_be_otherwise = self.relate(op, args, !truth)?;
            self.unknowns = before;
            if !can_be_otherwise {
                return Ok(Sym::Known(truth.into()));
            }
        }
        Ok(Sym::Any)
    }

    /// Assumes that a relation has the value `want`, and says whether it can.
    pub fn relate(&mut self, op: &Op, args: &[Sym], want: bool) -> Eval<bool> {
        let side = |at: usize| (&args[at], self.operand(op, args, at));
        Ok(match (op.transfer, want) {
            (Transfer::Le | Transfer::Lt, true) => {
                self.order(side(0), side(1), op.transfer == Transfer::Lt)
            }
            (Transfer::Le | Transfer::Lt, false) => {
                self.order(side(1), side(0), op.transfer == Transfer::Le)
            }
            (Transfer::Eq, true) => self.unify(&args[0], &args[1])?,
            (Transfer::Eq, false) => self.differ(&args[0], &args[1]),
            (Transfer::Dvd, true) => self.divides(&args[0], &args[1], side(1).1)?,
            (Transfer::Prime, true) => self.narrow(&args[0], &Interval::at_least(2.into())),
            (Transfer::Member { collection }, true) => {
                match args[collection].known().map(Value::items) {
                    Some(Ok(items)) => self.one_of(&args[1 - collection], items)?,
                    _ => true,
                }
            }
            (Transfer::Subset, true) if matches!(args[0], Sym::Unknown(_)) => {
                match args[1].known().map(Value::items) {
                    Some(Ok(items)) if items.len() <= LARGEST_POWERSET => {
                        let subsets = self.compute(|cx| ops::subsets(cx, items))?;
                        self.one_of(&args[0], &subsets)?
                    }
                    _ => true,
                }
            }
            _ => self.relate_collections(op.transfer, args, want)?,
        })
    }

    fn narrow(&mut self, sym: &Sym, interval: &Interval) -> bool {
        match sym {
            Sym::Unknown(unknown) => self.unknowns[*unknown].narrow(interval),
            _ => !self.interval(sym).meet(interval).is_empty(),
        }
    }

    fn order(&mut self, lesser: (&Sym, Interval), greater: (&Sym, Interval), strict: bool) -> bool {
        if let (Some(least), Some(most)) = (&lesser.1.low, &greater.1.high)
            && (least > most || (strict && least == most))
        {
            return false;
        }
        let gap = |sym: &Sym| {
            i32::from(
                strict && matches!(sym, Sym::Unknown(unknown) if self.unknowns[*unknown].integral),
            )
        };
        let below = Interval {
            low: None,
            high: greater.1.high.map(|most| most - gap(lesser.0)),
        };
        let above = Interval {
            low: lesser.1.low.map(|least| least + gap(greater.0)),
            high: None,
        };
        self.narrow(lesser.0, &below) && self.narrow(greater.0, &above)
    }

    pub fn differ(&mut self, left: &Sym, right: &Sym) -> bool {
        match (left, right) {
            // The evaluator compares these, as it alone can stop at a limit.
            (Sym::Known(this), Sym::Known(that))
                if this.weight().min(that.weight()) > HEAVIEST_COMPARED =>
            {
                true
            }
            (Sym::Unknown(unknown), Sym::Known(value))
            | (Sym::Known(value), Sym::Unknown(unknown)) => self.unknowns[*unknown].exclude(value),
            (Sym::Known(this), Sym::Known(that)) => this != that,
            _ => true,
        }
    }

    fn unify(&mut self, left: &Sym, right: &Sym) -> Eval<bool> {
        match (left, right) {
            (Sym::Known(value), other) | (other, Sym::Known(value)) => {
                self.one_of(other, std::slice::from_ref(value))
            }
            (Sym::Data(a, these), Sym::Data(b, those)) => {
                for (this, that) in these.iter().zip(those.iter()).filter(|_| a == b) {
                    if !self.unify(this, that)? {
                        return Ok(false);
                    }
                }
                Ok(a == b)
            }
            (Sym::Vector(items), function) | (function, Sym::Vector(items)) => {
                for (at, item) in items.iter().enumerate() {
                    let value = self.apply(function, Sym::Known(at.into()))?;
                    if !self.unify(item, &value)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            _ => Ok(self.narrow(left, &self.interval(right))
                && self.narrow(right, &self.interval(left))),
        }
    }

    /// Assumes that `sym` equals one of `values`.
    pub fn one_of(&mut self, sym: &Sym, values: &[Value]) -> Eval<bool> {
        self.machine.spend(values.len() as u64)?;
        let Some(values) = self.attempt(|cx| cx.map(values.iter().cloned(), Context::ground))?
        else {
            return Ok(true);
        };
        let (parts, rows): (&[Sym], Vec<Vec<Value>>) = match sym {
            Sym::Unknown(unknown) => return Ok(self.unknowns[*unknown].restrict(&values)),
            Sym::Known(value) => return Ok(!value.is_ground() || values.contains(value)),
            Sym::Within(interval) => {
                return Ok(values
                    .iter()
                    .any(|v| !super::unknown::interval_around(v).meet(interval).is_empty()));
            }
            Sym::Data(tag, fields) => {
                let rows = values.iter().filter_map(|value| match value {
                    Value::Data(own, row) if own == tag && row.len() == fields.len() => {
                        Some(row.to_vec())
                    }
                    _ => None,
                });
                (fields, rows.collect())
            }
            Sym::Vector(items) => {
                let rows = values.iter().filter_map(|value| match value {
                    Value::Vector(row) if row.len() == items.len() => Some(row.to_vec()),
                    _ => None,
                });
                (items, rows.collect())
            }
            Sym::Cons(parts) => {
                let split = values
                    .iter()
                    .filter_map(|value| value.items().ok()?.split_first());
                (
                    &**parts,
                    split
                        .map(|(head, tail)| vec![head.clone(), Value::list(tail.to_vec())])
                        .collect(),
                )
            }
            Sym::Collection(_) | Sym::Closure(..) | Sym::Any => return Ok(!values.is_empty()),
        };
        for (at, part) in parts.iter().enumerate() {
            let column: Vec<_> = rows.iter().map(|row| row[at].clone()).collect();
            if !self.one_of(part, &column)? {
                return Ok(false);
            }
        }
        Ok(!rows.is_empty())
    }

    fn divides(&mut self, divisor: &Sym, multiple: &Sym, interval: Interval) -> Eval<bool> {
        let Some(most) = interval
            .abs()
            .high
            .filter(|_| !interval.contains(&IBig::ZERO))
        else {
            return Ok(true);
        };
        if multiple.known().is_some()
            && matches!(divisor, Sym::Unknown(_))
            && most <= LARGEST_FACTORED.into()
        {
            let mut divisors = self.compute(|cx| ops::divisors(cx, &most.into()))?;
            let negated =
                self.compute(|cx| cx.map(&divisors, |_, d| Ok((-d.integer()?).into())))?;
            divisors.extend(negated);
            return self.one_of(divisor, &divisors);
        }
        Ok(self.narrow(divisor, &Interval::between(-&most, most)))
    }
}

fn is_positive(interval: &Interval) -> bool {
    interval.low.as_ref().is_some_and(|low| *low >= IBig::ONE)
}

/// The base may be a fraction or negative; the exponent is a natural number.
fn power(base: &Interval, exponent: &Interval) -> Interval {
    let magnitude = base.abs().pow_natural(exponent);
    let parity = exponent
        .only()
        .map(|only| only % IBig::from(2) == IBig::ZERO);
    match parity {
        _ if base.is_natural() => magnitude,
        Some(true) => magnitude,
        Some(false) if base.neg().is_natural() => magnitude.neg(),
        _ => magnitude.hull(&magnitude.neg()),
    }
}
