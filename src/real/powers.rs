//! Inverses, powers, `exp` and `log`, with Mathlib's values where mathematics has none.

use std::cmp::Ordering;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use itertools::Itertools;
use num_prime::nt_funcs::factorize64;

use super::form::{Atom, Function, Kind, Power, Term, is_whole, ratio};
use super::{Calculator, Real, Signs, TOO_LARGE, Work};

/// An integer of up to so many bits is split into primes.
const MOST_BITS_FACTORED: usize = 48;
const LARGEST_TRIAL_DIVISOR: u32 = 1 << 10;
/// A denominator with more square roots is left as it is, as each doubles its terms.
const MOST_CONJUGATED: usize = 3;

impl Real {
    /// Its atoms, if all are roots of primes. Then no other such form has the same value, by a theorem
    /// of Besicovitch.
    pub(super) fn prime_radicals(&self) -> Option<Vec<&Power>> {
        let is_prime = |own: &&Power| matches!(own.0.kind(), Kind::Integer(base) if base.bit_len() <= MOST_BITS_FACTORED);
        let powers = self.terms().iter().flat_map(|own| &own.powers);
        powers.map(|own| Some(own).filter(is_prime)).collect()
    }
}

impl Calculator<'_, '_> {
    /// That of 0 is 0.
    pub fn inverse(&mut self, x: &Real) -> Work {
        if self.has_sign(x, Signs::ZERO)? {
            return Ok(0.into());
        }
        if let [only] = x.terms() {
            return self.sum(vec![only.inverse()]);
        }
        if let Some(radicals) = x.prime_radicals()
            && radicals.iter().all(|own| own.1 == ratio(1, 2))
            && radicals.iter().unique().count() <= MOST_CONJUGATED
        {
            let flip = |own: &Term| match own.powers.contains(radicals[0]) {
                true => Term {
                    coefficient: -&own.coefficient,
                    ..own.clone()
                },
                false => own.clone(),
            };
            let conjugate = Real::of(x.terms().iter().map(flip).collect());
            let norm = self.mul(x, &conjugate)?;
            let inverse = self.inverse(&norm)?;
            return self.mul(&conjugate, &inverse);
        }
        let (common, rest) = self.split(x)?;
        let rest = match rest.terms() {
            [only] => only.clone(),
            _ => Term::of(vec![(Kind::Sum(rest).into(), RBig::ONE)]),
        };
        self.sum(vec![common.times(&rest).inverse()])
    }

    pub fn div(&mut self, a: &Real, b: &Real) -> Work {
        let inverse = self.inverse(b)?;
        self.mul(a, &inverse)
    }

    pub fn abs(&mut self, x: &Real) -> Work {
        Ok(if self.has_sign(x, Signs::NEGATIVE)? {
            -x
        } else {
            x.clone()
        })
    }

    pub fn whole_power(&mut self, x: &Real, exponent: &IBig) -> Work {
        let base = if *exponent < IBig::ZERO {
            self.inverse(x)?
        } else {
            x.clone()
        };
        let (exponent, mut result) = (exponent.unsigned_abs(), Real::from(1));
        if exponent.bit_len() > 32 {
            return Err(TOO_LARGE);
        }
        for bit in (0..exponent.bit_len()).rev() {
            result = self.mul(&result, &result)?;
            if exponent.bit(bit) {
                result = self.mul(&result, &base)?;
            }
        }
        Ok(result)
    }

    fn integer_factors(&mut self, mut number: UBig) -> Work<Vec<(UBig, usize)>> {
        let mut found = Vec::new();
        for divisor in (2..LARGEST_TRIAL_DIVISOR).map(UBig::from) {
            if number.bit_len() <= MOST_BITS_FACTORED {
                break;
            }
            self.meter.spend(2 + number.bit_len() as u64 / 256)?;
            found.extend(
                number
                    .remove(&divisor)
                    .filter(|count| *count > 0)
                    .map(|count| (divisor, count)),
            );
        }
        if let (..=MOST_BITS_FACTORED, Ok(word)) = (number.bit_len(), u64::try_from(&number)) {
            self.meter.spend(if word >> 20 == 0 { 16 } else { 1024 })?;
            found.extend(
                factorize64(word)
                    .into_iter()
                    .map(|(prime, count)| (prime.into(), count)),
            );
            return Ok(found);
        }
        self.meter.charge_gcd(number.bit_len() as u64);
        let exact_root = |degree: usize| {
            Some((number.nth_root(degree), degree)).filter(|(root, _)| root.pow(degree) == number)
        };
        match [2, 3, 5].into_iter().find_map(exact_root) {
            Some((root, degree)) => found.extend(
                self.integer_factors(root)?
                    .into_iter()
                    .map(|(own, count)| (own, count * degree)),
            ),
            None => found.push((number, 1)),
        }
        Ok(found)
    }

    /// The absolute value of a number other than 0, as a product of powers of positive atoms.
    fn positive_factors(&mut self, x: &Real) -> Work<Vec<Power>> {
        let (
            Term {
                powers,
                coefficient,
            },
            rest,
        ) = self.split(x)?;
        let (numerator, denominator) = coefficient.into_parts();
        let mut found = Vec::new();
        for (number, sign) in [(numerator.unsigned_abs(), 1), (denominator, -1)] {
            let primes = self.integer_factors(number)?.into_iter();
            found.extend(primes.map(|(prime, count)| {
                (Kind::Integer(prime).into(), RBig::from(count as i64 * sign))
            }));
        }
        let rest = rest
            .as_rational()
            .is_none()
            .then(|| (Kind::Sum(rest).into(), RBig::ONE));
        for (atom, exponent) in powers.into_iter().chain(rest) {
            let is_base = atom.is_positive(&exponent) && !matches!(atom.kind(), Kind::Cosine(_));
            let base = if is_base {
                atom
            } else {
                Kind::Sum(self.abs(&atom.value())?).into()
            };
            found.push((base, exponent));
        }
        Ok(found)
    }

    /// A power of the absolute value of a number other than 0.
    pub(super) fn power(&mut self, x: &Real, exponent: &RBig) -> Work {
        let factors = self
            .positive_factors(x)?
            .into_iter()
            .map(|(atom, own)| Term::of(vec![(atom, own * exponent)]));
        self.sum(vec![
            factors.fold(Term::of(Vec::new()), |product, own| product.times(&own)),
        ])
    }

    /// That of a negative number is 0.
    pub fn sqrt(&mut self, x: &Real) -> Work {
        match self.has_sign(x, Signs::POSITIVE)? {
            true => self.power(x, &ratio(1, 2)),
            false => Ok(0.into()),
        }
    }

    /// It is that of the absolute value, and 0 at 0.
    pub fn log(&mut self, x: &Real) -> Work {
        if self.has_sign(x, Signs::ZERO)? {
            return Ok(0.into());
        }
        let mut terms = Vec::new();
        for (atom, exponent) in self.positive_factors(x)? {
            let logarithm = match atom.kind() {
                Kind::Exp(inner) => inner.clone(),
                _ => Kind::Apply(Function::Log, atom.value()).into(),
            };
            terms.extend_from_slice(logarithm.scaled(&exponent).terms());
        }
        self.sum(terms)
    }

    pub fn exp(&mut self, x: &Real) -> Work {
        let mut product = Real::from(1);
        for Term {
            powers,
            coefficient,
        } in x.terms()
        {
            let factor = match &powers[..] {
                [(atom, once)]
                    if once.is_one()
                        && let Kind::Apply(Function::Log, base) = atom.kind() =>
                {
                    self.power(base, coefficient)?
                }
                _ => {
                    let atom = Atom::from(Kind::Exp(Real::of(vec![Term::of(powers.clone())])));
                    self.sum(vec![Term::of(vec![(atom, coefficient.clone())])])?
                }
            };
            product = self.mul(&product, &factor)?;
        }
        Ok(product)
    }

    /// That of a negative base is the real part of the complex power.
    pub fn rpow(&mut self, x: &Real, y: &Real) -> Work {
        let fraction = y.as_rational();
        if let Some(whole) = fraction.as_ref().filter(|own| is_whole(own)) {
            return self.whole_power(x, whole.numerator());
        }
        let sign = self.sign(x)?;
        let magnitude = match fraction {
            _ if sign.is_eq() => return Ok(i32::from(self.has_sign(y, Signs::ZERO)?).into()),
            Some(fraction) => self.power(x, &fraction)?,
            None => {
                let logarithm = self.log(x)?;
                let exponent = self.mul(&logarithm, y)?;
                self.exp(&exponent)?
            }
        };
        if sign == Ordering::Greater {
            return Ok(magnitude);
        }
        let angle = self.mul(y, &Real::pi())?;
        let [_, cosine] = self.sin_cos(&angle)?;
        self.mul(&magnitude, &cosine)
    }

    /// It is 0 at the poles.
    pub fn gamma(&mut self, x: &Real) -> Work {
        let shift = i32::try_from(self.floor(x)? - IBig::ONE).map_err(|_| TOO_LARGE)?;
        let mut point = self.sub(x, &shift.into())?;
        let above_one = self.sub(&point, &1.into())?;
        let base = match point.as_rational() {
            _ if self.has_sign(&above_one, Signs::ZERO)? => 1.into(),
            Some(own) if own == ratio(3, 2) => self.sqrt(&Real::pi().scaled(&ratio(1, 4)))?,
            _ => Kind::Apply(Function::Gamma, point.clone()).into(),
        };
        // Γ (s + 1) = s Γ s. Downwards from an integer the product has a factor 0, which gives the pole's 0.
        if shift < 0 {
            point = x.clone();
        }
        let mut product = Real::from(1);
        for _ in 0..shift.unsigned_abs() {
            product = self.mul(&product, &point)?;
            point = self.add(&point, &1.into())?;
        }
        if shift < 0 {
            self.div(&base, &product)
        } else {
            self.mul(&base, &product)
        }
    }
}
