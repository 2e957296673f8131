//! Signs, and all that is decided by them.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::enclose::FIRST_PRECISION;
use super::enclosure::Enclosure;
use super::form::{Kind, bits, ratio};
use super::separation::Height;
use super::{Calculator, Real, TOO_LARGE, Work};

/// Any two algebraic numbers within these limits are compared exactly, and soon.
const LARGEST_TAME_DEGREE: f64 = 24.0;
const LARGEST_TAME_HEIGHT: f64 = 512.0;

/// A set of signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signs(pub(super) u8);

impl Signs {
    pub const NEGATIVE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const POSITIVE: Self = Self(4);
    pub(super) const ANY: Self = Self(7);

    pub fn contains(self, sign: Ordering) -> bool {
        self.0 >> (sign as i8 + 1) & 1 == 1
    }

    pub fn complement(self) -> Self {
        Self(Self::ANY.0 ^ self.0)
    }

    /// Those of the negated numbers.
    pub(super) fn mirrored(self) -> Self {
        Self(self.0.reverse_bits() >> 5)
    }
}

impl Calculator<'_, '_> {
    pub fn has_sign(&mut self, x: &Real, signs: Signs) -> Work<bool> {
        match x.has_unknown() {
            true => self.ask(x, signs),
            false => Ok(signs.contains(self.sign(x)?)),
        }
    }

    pub fn sign(&mut self, x: &Real) -> Work<Ordering> {
        if let Some(number) = x.as_rational() {
            return Ok(number.cmp(&RBig::ZERO));
        }
        if x.has_unknown() {
            return Ok(match () {
                () if self.ask(x, Signs::POSITIVE)? => Ordering::Greater,
                () if self.ask(x, Signs::ZERO)? => Ordering::Equal,
                () => Ordering::Less,
            });
        }
        if let Some(sign) = self.refine(x, FIRST_PRECISION, Enclosure::sign)? {
            return Ok(sign);
        }
        if x.prime_radicals().is_some() {
            return self
                .refine(x, self.most_bits, Enclosure::sign)?
                .ok_or(TOO_LARGE);
        }
        let numerator = self.numerator(x)?;
        if self.is_shown_zero(&numerator)? {
            return Ok(Ordering::Equal);
        }
        let mut magnitude = isize::MAX;
        let most = self
            .precision_for(x)
            .max(self.bits_to_separate(&numerator).unwrap_or(0));
        let found = self.refine(x, most, |own| {
            magnitude = own.magnitude();
            own.sign()
        })?;
        if found.is_none() && self.is_identity(&numerator)? {
            return Ok(Ordering::Equal);
        }
        // It leans towards 0 only if many digits say so.
        self.exact &= found.is_some();
        found
            .or((magnitude < -(FIRST_PRECISION as isize)).then_some(Ordering::Equal))
            .ok_or(TOO_LARGE)
    }

    /// A precision that should do to tell an algebraic number from 0, if that is affordable.
    fn bits_to_separate(&self, x: &Real) -> Option<usize> {
        let bits = 2 * (x.separation()? + x.height().upper as usize) + 256;
        (bits <= self.most_bits).then_some(bits)
    }

    /// Whether it is a sum of algebraic numbers that are 0, each times some transcendental ones.
    pub(super) fn is_shown_zero(&mut self, x: &Real) -> Work<bool> {
        for (_, own) in self.classes(x, |atom| atom.summary().is_transcendental)? {
            self.meter.traverse(16 * own.weight())?;
            let (Some(separation), Some(most), None) = (
                own.separation(),
                self.bits_to_separate(&own),
                own.prime_radicals(),
            ) else {
                return Ok(false);
            };
            let is_zero = |own: &Enclosure| {
                own.sign()
                    .map(|_| false)
                    .or((own.magnitude() < -(separation as isize)).then_some(true))
            };
            if self.refine(&own, most, is_zero)? != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// It must have no unknown.
    pub(super) fn is_surely_zero(&mut self, x: &Real) -> Work<bool> {
        let numerator = self.numerator(x)?;
        self.is_shown_zero(&numerator)
    }

    pub fn compare(&mut self, a: &Real, b: &Real) -> Work<Ordering> {
        let difference = self.sub(a, b)?;
        self.sign(&difference)
    }

    pub fn floor(&mut self, x: &Real) -> Work<IBig> {
        if x.has_unknown() {
            return self.floor_of_unknown(x);
        }
        let [low, high] = self.bracket(x, 8)?.map(|own| own.floor());
        let is_below = low != high && self.compare(x, &RBig::from(high.clone()).into())?.is_lt();
        Ok(if is_below { low } else { high })
    }

    /// Its value, if it is rational. It is exact that there is none only for an algebraic number.
    pub fn rational(&mut self, x: &Real) -> Work<Option<RBig>> {
        if x.prime_radicals().is_some() {
            return Ok(x.as_rational());
        }
        // A fraction that is U / L has a denominator that divides the norm of L. Two such fractions
        // are further apart than the square of the bound on that.
        let is_algebraic = !x.summary().is_transcendental && !x.has_unknown();
        let denominator = is_algebraic.then(|| x.degree() * x.height().lower * 1.001 + 1.0);
        let denominator = denominator.filter(|own| *own < (self.most_bits / 16) as f64);
        let length = denominator.map_or(40, |own| own as usize);
        let [low, high] = self.bracket(x, 2 * length + 4)?;
        let margin = RBig::from(2).pow(-2 * length as isize - 4);
        self.meter.charge_gcd(8 * bits(&low) as u64);
        let candidate = RBig::simplest_in(low - &margin, high + &margin);
        if bits(&RBig::from(candidate.denominator().clone())) <= length + 2
            && self.compare(x, &candidate.clone().into())?.is_eq()
        {
            return Ok(Some(candidate));
        }
        self.exact &= denominator.is_some() || x.is_known_transcendental();
        Ok(None)
    }

    /// Whether it can be kept in a sorted collection, where a comparison has no way to fail.
    pub fn is_tame(x: &Real) -> bool {
        let is_small = || {
            let Height { upper, lower } = x.height();
            x.degree() <= LARGEST_TAME_DEGREE && upper.max(lower) <= LARGEST_TAME_HEIGHT
        };
        x.as_rational().is_some() || (!x.summary().is_transcendental && is_small())
    }

    /// A simple number strictly between two, of which the first is less. A missing one is infinite.
    pub fn between(&mut self, low: Option<&Real>, high: Option<&Real>) -> Work {
        if low.iter().chain(&high).any(|own| own.has_unknown()) {
            return match (low, high) {
                (Some(low), Some(high)) => Ok(self.add(low, high)?.scaled(&ratio(1, 2))),
                _ => self.add(
                    low.or(high).unwrap_or(&0.into()),
                    &if low.is_some() { 1 } else { -1 }.into(),
                ),
            };
        }
        let mut precision = 32;
        loop {
            let low = low
                .map(|own| self.bracket(own, precision))
                .transpose()?
                .map(|[_, own]| own);
            let high = high
                .map(|own| self.bracket(own, precision))
                .transpose()?
                .map(|[own, _]| own);
            let beyond = |end: &Option<RBig>, side: i32| {
                (end.iter()
                    .map(|own| own * RBig::from(side))
                    .fold(RBig::ZERO, RBig::max)
                    + RBig::from(2))
                    * RBig::from(side)
            };
            let (low, high) = (
                low.clone().unwrap_or_else(|| beyond(&high, -1)),
                high.clone().unwrap_or_else(|| beyond(&low, 1)),
            );
            if low < high {
                // `simplest_in` takes an upper end of 0 for positive, and would answer with that end.
                return Ok(match high.is_zero() {
                    true => -RBig::simplest_in(high, -low),
                    false => RBig::simplest_in(low, high),
                }
                .into());
            }
            precision *= 4;
            if precision > self.most_bits {
                return Err(TOO_LARGE);
            }
        }
    }

    /// The numbers in ascending order, each once.
    pub fn sorted(&mut self, numbers: Vec<Real>) -> Work<Vec<Real>> {
        let mut sorted: Vec<Real> = Vec::new();
        'numbers: for number in numbers {
            let (mut low, mut high) = (0, sorted.len());
            while low < high {
                let middle = usize::midpoint(low, high);
                match self.compare(&number, &sorted[middle])? {
                    Ordering::Less => high = middle,
                    Ordering::Greater => low = middle + 1,
                    Ordering::Equal => continue 'numbers,
                }
            }
            sorted.insert(low, number);
        }
        Ok(sorted)
    }
}

impl Real {
    /// Whether it is a sum of rational multiples of the powers of `π` alone, or of `e` alone, and not constant.
    fn is_known_transcendental(&self) -> bool {
        let atoms = || {
            self.terms()
                .iter()
                .flat_map(|own| &own.powers)
                .map(|own| own.0.kind())
        };
        atoms().all(|own| *own == Kind::Pi) || atoms().all(|own| *own == Kind::Exp(1.into()))
    }
}
