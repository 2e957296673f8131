//! Interval arithmetic on binary floats. `dashu-float` rounds each end outwards.

use std::cmp::Ordering;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_float::round::Round;
use dashu_float::round::mode::{Down, Up};
use dashu_float::{Context, FBig, FpResult, Repr};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

pub type End = Repr<2>;

/// The number lies between the ends, both included.
#[derive(Clone, Debug, PartialEq)]
pub struct Enclosure {
    pub low: End,
    pub high: End,
}

/// No end is further than this power of 2 from 1, so that exponents cannot overflow.
const LARGEST_MAGNITUDE: isize = 1 << 40;
/// A root of higher degree is quicker by way of logarithms.
const HIGHEST_ROOT: usize = 16;

/// The power of 2 that the absolute value lies just below.
pub fn magnitude(end: &End) -> isize {
    match end.significand().is_zero() {
        true => -2 * LARGEST_MAGNITUDE,
        false => end.exponent() + end.significand().unsigned_abs().bit_len() as isize,
    }
}

/// Its magnitude must be modest.
pub fn fraction(end: &End) -> RBig {
    let (significand, shift) = (end.significand().clone(), end.exponent().unsigned_abs());
    match end.exponent() < 0 {
        true => RBig::from_parts(significand, UBig::ONE << shift),
        false => (significand << shift).into(),
    }
}

fn sign(end: &End) -> Ordering {
    end.significand().cmp(&IBig::ZERO)
}

/// There is no negative zero afterwards.
fn end<R: Round>(result: FpResult<FBig<R, 2>>) -> Option<End> {
    let end = result.ok()?.value().into_repr();
    match sign(&end) {
        _ if end.is_infinite() => None,
        Ordering::Equal => Some(End::zero()),
        _ => Some(end).filter(|own| magnitude(own).abs() < LARGEST_MAGNITUDE),
    }
}

fn negated(end: &End) -> End {
    End::new(-end.significand(), end.exponent())
}

/// Calls a method with each rounding, on the arguments for the low end and on those for the high end.
macro_rules! outwards {
    ($precision:expr, $method:ident, ($($low:expr),*), ($($high:expr),*)) => {
        Some(Enclosure {
            low: end(Context::<Down>::new($precision.0).$method($($low),*))?,
            high: end(Context::<Up>::new($precision.0).$method($($high),*))?,
        })
    };
}

impl Enclosure {
    pub fn point(end: End) -> Self {
        Self {
            low: end.clone(),
            high: end,
        }
    }

    pub fn integer(number: impl Into<IBig>) -> Self {
        Self::point(End::new(number.into(), 0))
    }

    /// The sign that all its numbers have, unless it holds 0.
    pub fn sign(&self) -> Option<Ordering> {
        Some(sign(&self.low)).filter(|own| own.is_ne() && *own == sign(&self.high))
    }

    /// All its numbers are below this power of 2 in absolute value.
    pub fn magnitude(&self) -> isize {
        magnitude(&self.low).max(magnitude(&self.high))
    }

    /// Its width is below this power of 2.
    pub fn spread(&self) -> isize {
        end(Context::<Up>::new(8).sub(&self.high, &self.low))
            .map_or(LARGEST_MAGNITUDE, |own| magnitude(&own))
    }

    pub fn neg(&self) -> Self {
        Self {
            low: negated(&self.high),
            high: negated(&self.low),
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// Both must hold the same number.
    pub fn meet(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    pub fn to_f64(&self) -> f64 {
        FBig::<Down, 2>::from_repr(self.low.clone(), Context::new(0))
            .to_f64()
            .value()
    }
}

/// A number of bits. An operation gives nothing if its operand is too wide for it, or out of range.
#[derive(Clone, Copy)]
pub struct Precision(pub usize);

type Bounded = Option<Enclosure>;

impl Precision {
    pub fn fraction(self, number: &RBig) -> Bounded {
        let (top, bottom) = (number.numerator(), number.denominator());
        outwards!(self, div_int, (top, bottom), (top, bottom))
    }

    pub fn pi(self) -> Bounded {
        Some(Enclosure {
            low: end(Ok(Context::<Down>::new(self.0).pi(None)))?,
            high: end(Ok(Context::<Up>::new(self.0).pi(None)))?,
        })
    }

    pub fn add(self, a: &Enclosure, b: &Enclosure) -> Bounded {
        outwards!(self, add, (&a.low, &b.low), (&a.high, &b.high))
    }

    pub fn mul(self, a: &Enclosure, b: &Enclosure) -> Bounded {
        let product = |a: &End, b: &End| outwards!(self, mul, (a, b), (a, b));
        match (a.sign(), b.sign()) {
            (Some(Ordering::Less), _) => Some(self.mul(&a.neg(), b)?.neg()),
            (_, Some(Ordering::Less)) => Some(self.mul(a, &b.neg())?.neg()),
            (Some(_), Some(_)) => outwards!(self, mul, (&a.low, &b.low), (&a.high, &b.high)),
            _ => {
                let by = |own: &End| Some(product(own, &b.low)?.hull(product(own, &b.high)?));
                Some(by(&a.low)?.hull(by(&a.high)?))
            }
        }
    }

    pub fn inverse(self, x: &Enclosure) -> Bounded {
        x.sign()?;
        outwards!(self, inv, (&x.high), (&x.low))
    }

    pub fn middle(self, x: &Enclosure) -> Option<End> {
        let sum = end(Context::<Down>::new(self.0 + 2).add(&x.low, &x.high))?;
        Some(
            End::new(sum.significand().clone(), sum.exponent() - 1)
                .clamp(x.low.clone(), x.high.clone()),
        )
    }

    /// If the exponent is not whole, the number must be positive.
    pub fn power(self, x: &Enclosure, exponent: &RBig) -> Bounded {
        let base = match usize::try_from(exponent.denominator()) {
            Ok(1) => x.clone(),
            _ if x.sign()?.is_lt() => return None,
            Ok(2) => outwards!(self, sqrt, (&x.low), (&x.high))?,
            Ok(degree @ ..=HIGHEST_ROOT) => {
                outwards!(self, nth_root, (degree, &x.low), (degree, &x.high))?
            }
            _ => return self.exp(&self.mul(&self.log(x)?, &self.fraction(exponent)?)?),
        };
        let (count, mut result) = (exponent.numerator().unsigned_abs(), base.clone());
        for bit in (0..count.bit_len() - 1).rev() {
            result = self.mul(&result, &result)?;
            if count.bit(bit) {
                result = self.mul(&result, &base)?;
            }
        }
        if *exponent < RBig::ZERO {
            self.inverse(&result)
        } else {
            Some(result)
        }
    }

    pub fn exp(self, x: &Enclosure) -> Bounded {
        (x.magnitude() < 39).then_some(())?;
        outwards!(self, exp, (&x.low, None), (&x.high, None))
    }

    pub fn log(self, x: &Enclosure) -> Bounded {
        x.sign().filter(|own| own.is_gt())?;
        outwards!(self, ln, (&x.low, None), (&x.high, None))
    }

    pub fn arctan(self, x: &Enclosure) -> Bounded {
        outwards!(self, atan, (&x.low, None), (&x.high, None))
    }

    /// Neither function moves further than its argument does.
    pub fn sin_or_cos(self, x: &Enclosure, is_sine: bool) -> Bounded {
        if x.spread() > 0 || x.magnitude() > self.0 as isize {
            return Some(Enclosure::integer(-1).hull(Enclosure::integer(1)));
        }
        let at_low = match is_sine {
            true => outwards!(self, sin, (&x.low, None), (&x.low, None))?,
            false => outwards!(self, cos, (&x.low, None), (&x.low, None))?,
        };
        self.add(&at_low, &self.add(x, &x.neg())?)
    }

    /// For a number `s` between 1 and 2. The integral up to `n` is `nˢ e⁻ⁿ ∑ nᵏ / (s (s + 1) … (s + k))`,
    /// whose terms at least halve from `k = 2 n` on. The integral beyond `n` is below `(n + 1) e⁻ⁿ`,
    /// and so below `2⁻ⁿ`.
    pub fn gamma(self, s: &Enclosure) -> Bounded {
        let n = Enclosure::integer(self.0);
        let mut term = self.inverse(s)?;
        let mut sum = term.clone();
        for k in 1..=4 * self.0 {
            let factor = self.inverse(&self.add(s, &Enclosure::integer(k))?)?;
            term = self.mul(&self.mul(&term, &n)?, &factor)?;
            sum = self.add(&sum, &term)?;
        }
        let sum = self.add(&sum, &term.hull(Enclosure::integer(0)))?;
        let scale = self.exp(&self.add(&self.mul(s, &self.log(&n)?)?, &n.neg())?)?;
        let beyond = Enclosure {
            low: End::zero(),
            high: End::new(IBig::ONE, -(self.0 as isize)),
        };
        self.add(&self.mul(&sum, &scale)?, &beyond)
    }

    /// The coefficients come lowest first.
    pub fn polynomial(self, coefficients: &[Enclosure], x: &Enclosure) -> Bounded {
        coefficients
            .iter()
            .try_rfold(Enclosure::integer(0), |sum, own| {
                self.add(&self.mul(&sum, x)?, own)
            })
    }
}
