//! Real numbers that are not fractions, and floats that stand in for them.

use std::cmp::Ordering;
use std::sync::LazyLock;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{Answer, Cause, Context, Eval, Interval, Stop, Syntax, Value};
use crate::limits::{Budget, Limit, Limits, Meter};
use crate::real::{Calculator, Obstacle, Real, Signs, Work};

/// Floats that differ by less than this share of their size lean towards being equal.
const TOLERANCE: f64 = 1e-7;

/// A piece of the real line: one point, or all that lie strictly between two ends.
pub enum Cell {
    Point(Value),
    /// A missing end is infinite.
    Open {
        low: Option<Value>,
        high: Option<Value>,
        sample: Value,
    },
}

impl From<Real> for Value {
    fn from(number: Real) -> Self {
        number
            .as_rational()
            .map_or(Value::Real(number, false), Value::from)
    }
}

impl From<Obstacle> for Stop {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Limit(limit) => limit.into(),
            Obstacle::Unknown => Cause::Inconclusive.into(),
        }
    }
}

/// For work that is known to be small, where there is no meter at hand.
fn unmetered<T>(most_bits: usize, work: impl FnOnce(&mut Calculator) -> Work<T>) -> Option<T> {
    static BUDGET: LazyLock<Budget> = LazyLock::new(|| {
        let mut budget = Budget::new(&Limits {
            memory_mb: u64::MAX,
            ..Limits::default()
        });
        budget.ignores_interrupts = true;
        budget
    });
    let mut meter = Meter::new(&BUDGET);
    let mut calculator = Calculator::new(&mut meter);
    calculator.most_bits = most_bits;
    work(&mut calculator).ok()
}

/// For ground numbers. It cannot fail on those that were grounded exactly.
pub(super) fn compare(a: &Value, b: &Value) -> Option<Ordering> {
    let (a, b) = (a.real().ok()?, b.real().ok()?);
    let most_bits = if Calculator::is_tame(&a) && Calculator::is_tame(&b) {
        1 << 26
    } else {
        1 << 12
    };
    unmetered(most_bits, |own| own.compare(&a, &b))
}

impl Value {
    pub fn real(&self) -> Eval<Real> {
        match self {
            Value::Real(number, _) => Ok(number.clone()),
            _ => Ok(self.rational()?.into()),
        }
    }

    /// Whether it is a number for which the arithmetic of fractions does not do.
    #[inline]
    pub fn is_beyond_fractions(&self) -> bool {
        matches!(self, Value::Real(..) | Value::Approximate(_))
    }

    /// An interval with integer ends that holds it, if it is a number.
    pub fn interval(&self) -> Interval {
        let between = |[low, high]: [&RBig; 2]| Interval::between(low.floor(), high.ceil());
        match self {
            Value::Ratio(ratio) => between([ratio, ratio]),
            Value::Real(number, _) if !number.has_unknown() => {
                unmetered(256, |own| own.bracket(number, 0))
                    .map_or_else(Interval::default, |own| between(own.each_ref()))
            }
            _ => self
                .integer()
                .map_or_else(|_| Interval::default(), |n| Interval::between(n.clone(), n)),
        }
    }
}

impl Context<'_, '_> {
    pub fn calculate<T>(&mut self, work: impl FnOnce(&mut Calculator) -> Work<T>) -> Eval<T> {
        let mut calculator = Calculator::new(self);
        let result = Answer::exactly(work(&mut calculator)?).given(calculator.exact);
        Ok(self.accept(result))
    }

    pub fn approximate(&mut self, number: &Value) -> Eval<f64> {
        Ok(match number {
            Value::Approximate(own) => *own,
            Value::Int(own) => *own as f64,
            Value::Real(own, _) => self.calculate(|calculator| calculator.approximate(own))?,
            _ => number.rational()?.to_f64().value(),
        })
    }

    /// A function of real numbers: on floats if some argument is one, and otherwise exactly.
    pub fn on_reals<const N: usize>(
        &mut self,
        args: &[Value],
        exactly: impl FnOnce(&mut Calculator, [&Real; N]) -> Work,
        on_floats: impl FnOnce([f64; N]) -> f64,
    ) -> Eval {
        if args.iter().any(|own| matches!(own, Value::Approximate(_))) {
            let mut floats = [0.0; N];
            for (float, own) in floats.iter_mut().zip(args) {
                *float = self.approximate(own)?;
            }
            return Ok(Value::Approximate(on_floats(floats)));
        }
        let reals: Vec<_> = args.iter().map(Value::real).collect::<Eval<_>>()?;
        Ok(self
            .calculate(|calculator| exactly(calculator, std::array::from_fn(|at| &reals[at])))?
            .into())
    }

    /// Whether `a - b` has one of the signs.
    #[inline]
    pub fn differs_by(&mut self, a: &Value, b: &Value, signs: Signs) -> Eval<bool> {
        match a.is_beyond_fractions() || b.is_beyond_fractions() {
            true => self.differs_as_reals(a, b, signs),
            false => Ok(signs.contains(a.cmp(b))),
        }
    }

    #[inline(never)]
    fn differs_as_reals(&mut self, a: &Value, b: &Value, signs: Signs) -> Eval<bool> {
        if let (Ok(a), Ok(b)) = (a.real(), b.real()) {
            return self.calculate(|calculator| {
                let difference = calculator.sub(&a, &b)?;
                calculator.has_sign(&difference, signs)
            });
        }
        let (a, b) = (self.approximate(a)?, self.approximate(b)?);
        let is_near = (a - b).abs() < TOLERANCE * (a.abs() + b.abs() + 1e-2);
        let sign = if is_near {
            Ordering::Equal
        } else {
            a.partial_cmp(&b).ok_or(Cause::Inconclusive)?
        };
        Ok(self.accept(Answer::inexactly(signs.contains(sign))))
    }

    pub fn floor(&mut self, number: &Value) -> Eval<IBig> {
        match number {
            Value::Real(own, _) => self.calculate(|calculator| calculator.floor(own)),
            Value::Approximate(own) => {
                let fraction = RBig::try_from(*own).map_err(|_| Limit::NumberSize)?;
                Ok(self.accept(Answer::inexactly(fraction.floor())))
            }
            _ => Ok(number.rational()?.floor()),
        }
    }

    /// A fraction, or else a number that is marked as ground. That is exact only if it is surely
    /// irrational, and can surely be told from any other such.
    pub(super) fn ground_real(&mut self, number: &Real) -> Eval {
        Ok(
            match self.calculate(|calculator| calculator.rational(number))? {
                Some(fraction) => fraction.into(),
                None => self.accept(
                    Answer::exactly(Value::Real(number.clone(), true))
                        .given(Calculator::is_tame(number)),
                ),
            },
        )
    }

    /// As Lean's syntax, with its first digits in a comment unless it is a fraction.
    pub fn print_real(&mut self, number: &Value) -> Eval<Syntax> {
        let fraction = match number {
            Value::Real(own, _) => self
                .apart(|cx| cx.calculate(|calculator| calculator.rational(own)))?
                .if_exact()
                .flatten(),
            Value::Approximate(own) => {
                return Ok(Syntax::term(format!(
                    "{} /- approximately -/",
                    digits(*own)
                )));
            }
            _ => Some(number.rational()?),
        };
        match fraction {
            Some(own) => Syntax::number(&own.into()),
            None => Ok(Syntax::term(format!(
                "{} /- {} -/",
                number.real()?,
                digits(self.approximate(number)?)
            ))),
        }
    }
}

/// Nine significant digits.
fn digits(number: f64) -> String {
    match number.abs().log10().floor() {
        power @ -4.0..9.0 => format!("{number:.*}", (8.0 - power) as usize),
        _ => format!("{number:.8e}"),
    }
}
