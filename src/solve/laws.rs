//! What the solver knows about operations whose arguments are not all known.

use std::rc::Rc;

use dashu_int::IBig;

use super::Span;
use super::symbolic::{Solver, Sym};
use crate::eval::Eval;
use crate::ops::{self, Op};
use crate::value::Value;

/// Up to here it is cheap to list a number's divisors, or to evaluate an increasing function.
const LARGEST_FACTORED: u64 = 1 << 48;
const LARGEST_EVALUATED: i64 = 2000;
const LARGEST_POWERSET: usize = 16;
const HEAVIEST_COMPARED: u64 = 1 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
    None,
    /// The result is represented as the argument is.
    Cast,
    Add,
    Sub,
    /// Subtraction that stops at 0.
    Monus,
    Mul,
    Neg,
    Abs,
    Min,
    Max,
    Pow,
    /// Division that rounds down when the divisor is positive.
    Div,
    Mod,
    /// A function from `ℕ` to `ℕ` that never decreases. If `unbounded`, it is at least `n - 1`.
    Increasing {
        unbounded: bool,
    },
    Cons,
    Iff,
    Eq,
    Le,
    Lt,
    Dvd,
    /// The argument at this position is the collection, and the other is the element.
    Member {
        collection: usize,
    },
    Subset,
    /// The first collection has each element at most as often as the second.
    Part,
    Pairwise,
    /// The result is a collection with the same elements.
    Same,
    Length,
    Map,
    /// The list of a vector's values.
    Tabulate,
    /// The sum or product of a collection, or of a function over it.
    Total {
        product: bool,
    },
    Prime,
}

impl Solver<'_, '_> {
    /// The span of an argument, given that its type may be `ℕ`.
    fn operand(&self, op: &Op, args: &[Sym], at: usize) -> Span {
        let span = self.span(&args[at]);
        if op.takes_natural(at) {
            span.meet(&Span::naturals())
        } else {
            span
        }
    }

    pub fn estimate(&mut self, op: &Op, args: &[Sym]) -> Eval<Sym> {
        let of = |at| self.operand(op, args, at);
        let is_square = matches!(args, [Sym::Hole(a), Sym::Hole(b)] if a == b);
        Ok(Sym::Within(match op.law {
            Law::Cast if matches!(args[0], Sym::Hole(_)) => return Ok(args[0].clone()),
            Law::Cast => of(0),
            Law::Add => of(0).add(&of(1)),
            Law::Sub => of(0).add(&of(1).neg()),
            Law::Monus => of(0)
                .add(&of(1).neg())
                .largest(&Span::between(IBig::ZERO, IBig::ZERO)),
            Law::Mul if is_square => of(0).abs().mul(&of(0).abs()),
            Law::Mul => of(0).mul(&of(1)),
            Law::Neg => of(0).neg(),
            Law::Abs => of(0).abs(),
            Law::Max => of(0).largest(&of(1)),
            Law::Min => of(0).neg().largest(&of(1).neg()).neg(),
            Law::Pow => power(&of(0), &of(1)),
            Law::Div if is_positive(&of(1)) => of(0).div_positive(&of(1)),
            Law::Mod if is_positive(&of(1)) => Span {
                high: of(1).high.map(|n| n - 1),
                ..Span::naturals()
            },
            Law::Div | Law::Mod if op.takes_natural(0) => Span {
                high: of(0).high,
                ..Span::naturals()
            },
            Law::Increasing { unbounded } => return self.increasing(op, of(0), unbounded),
            Law::Cons => return Ok(Sym::Cons(Rc::new([args[0].clone(), args[1].clone()]))),
            Law::Eq | Law::Le | Law::Lt => return self.decide(op, args),
            _ => return self.estimate_collection(op.law, args),
        }))
    }

    fn increasing(&mut self, op: &Op, span: Span, unbounded: bool) -> Eval<Sym> {
        let limit = IBig::from(LARGEST_EVALUATED);
        let mut at = |n: IBig| -> Eval<Span> {
            let value = self.concretely(|machine| (op.run)(machine, &[n.into()]))?;
            Ok(self.span(&value))
        };
        let least = span.low.unwrap_or_default();
        let linear = unbounded.then(|| &least - IBig::ONE);
        let low = at(least.min(limit.clone()))?.low.max(linear);
        let high = span
            .high
            .filter(|high| *high <= limit)
            .map(at)
            .transpose()?
            .and_then(|s| s.high);
        Ok(Sym::Within(Span { low, high }))
    }

    fn decide(&mut self, op: &Op, args: &[Sym]) -> Eval<Sym> {
        for truth in [true, false] {
            let before = self.holes.clone();
            let refutable = self.relate(op, args, !truth)?;
            self.holes = before;
            if !refutable {
                return Ok(Sym::Known(truth.into()));
            }
        }
        Ok(Sym::Unknown)
    }

    /// Assumes that a relation has the value `want`, and says whether it can.
    pub fn relate(&mut self, op: &Op, args: &[Sym], want: bool) -> Eval<bool> {
        let side = |at: usize| (&args[at], self.operand(op, args, at));
        Ok(match (op.law, want) {
            (Law::Le | Law::Lt, true) => self.order(side(0), side(1), op.law == Law::Lt),
            (Law::Le | Law::Lt, false) => self.order(side(1), side(0), op.law == Law::Le),
            (Law::Eq, true) => self.unify(&args[0], &args[1])?,
            (Law::Eq, false) => self.differ(&args[0], &args[1]),
            (Law::Dvd, true) => self.divides(&args[0], &args[1], side(1).1)?,
            (Law::Prime, true) => self.narrow(&args[0], &Span::at_least(2.into())),
            (Law::Member { collection }, true) => {
                match args[collection].known().map(Value::items) {
                    Some(Ok(items)) => self.one_of(&args[1 - collection], items)?,
                    _ => true,
                }
            }
            (Law::Subset, true) if matches!(args[0], Sym::Hole(_)) => {
                match args[1].known().map(Value::items) {
                    Some(Ok(items)) if items.len() <= LARGEST_POWERSET => {
                        let subsets = ops::subsets(self.machine, items)?;
                        self.one_of(&args[0], &subsets)?
                    }
                    _ => true,
                }
            }
            _ => self.relate_collections(op.law, args, want)?,
        })
    }

    fn narrow(&mut self, sym: &Sym, span: &Span) -> bool {
        match sym {
            Sym::Hole(hole) => self.holes[*hole].narrow(span),
            _ => !self.span(sym).meet(span).is_empty(),
        }
    }

    fn order(&mut self, lesser: (&Sym, Span), greater: (&Sym, Span), strict: bool) -> bool {
        if let (Some(least), Some(most)) = (&lesser.1.low, &greater.1.high)
            && (least > most || (strict && least == most))
        {
            return false;
        }
        let gap = |sym: &Sym| {
            i32::from(strict && matches!(sym, Sym::Hole(hole) if self.holes[*hole].integral))
        };
        let below = Span {
            low: None,
            high: greater.1.high.map(|most| most - gap(lesser.0)),
        };
        let above = Span {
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
            (Sym::Hole(hole), Sym::Known(value)) | (Sym::Known(value), Sym::Hole(hole)) => {
                self.holes[*hole].exclude(value)
            }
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
            _ => Ok(self.narrow(left, &self.span(right)) && self.narrow(right, &self.span(left))),
        }
    }

    /// Assumes that `sym` equals one of `values`.
    pub fn one_of(&mut self, sym: &Sym, values: &[Value]) -> Eval<bool> {
        self.machine.spend(values.len() as u64)?;
        let ground =
            |m: &mut crate::eval::Machine| m.map(values, |m, value| m.ground(value.clone()));
        let Some(values) = self.machine.speculate(ground)? else {
            return Ok(true);
        };
        let (parts, rows): (&[Sym], Vec<Vec<Value>>) = match sym {
            Sym::Hole(hole) => return Ok(self.holes[*hole].restrict(&values)),
            Sym::Known(value) => return Ok(!value.is_ground() || values.contains(value)),
            Sym::Within(span) => {
                return Ok(values
                    .iter()
                    .any(|v| !super::hole::span_around(v).meet(span).is_empty()));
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
            Sym::Collection(_) | Sym::Closure(..) | Sym::Unknown => return Ok(!values.is_empty()),
        };
        for (at, part) in parts.iter().enumerate() {
            let column: Vec<_> = rows.iter().map(|row| row[at].clone()).collect();
            if !self.one_of(part, &column)? {
                return Ok(false);
            }
        }
        Ok(!rows.is_empty())
    }

    fn divides(&mut self, divisor: &Sym, multiple: &Sym, span: Span) -> Eval<bool> {
        let Some(most) = span.abs().high.filter(|_| !span.contains(&IBig::ZERO)) else {
            return Ok(true);
        };
        if multiple.known().is_some()
            && matches!(divisor, Sym::Hole(_))
            && most <= LARGEST_FACTORED.into()
        {
            let mut divisors = ops::divisors(self.machine, &most.into())?;
            let negated = self
                .machine
                .map(&divisors, |_, d| Ok((-d.integer()?).into()))?;
            divisors.extend(negated);
            return self.one_of(divisor, &divisors);
        }
        Ok(self.narrow(divisor, &Span::between(-&most, most)))
    }
}

fn is_positive(span: &Span) -> bool {
    span.low.as_ref().is_some_and(|low| *low >= IBig::ONE)
}

/// The base may be a fraction or negative; the exponent is a natural number.
fn power(base: &Span, exponent: &Span) -> Span {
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
