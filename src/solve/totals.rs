//! Sums and products that keep their parts, so that what is known of the whole can reach them.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::solver::Solver;
use super::sym::Sym;
use crate::ops;
use crate::value::{Eval, Interval, Value};

/// Up to here it is cheap to list a number's divisors.
const MOST_BITS_FACTORED: u64 = 48;
/// A longer sum or product, or one with a longer constant, is only estimated.
const MOST_PARTS: usize = 64;
const MOST_BITS: u64 = 1 << 12;

impl Solver<'_, '_> {
    pub fn sum(&mut self, terms: &[Sym]) -> Sym {
        self.total_of(terms, false)
    }

    pub fn product(&mut self, factors: &[Sym]) -> Sym {
        self.total_of(factors, true)
    }

    /// The parts that are known become one, which comes last.
    fn total_of(&mut self, parts: &[Sym], is_product: bool) -> Sym {
        let neutral = RBig::from(u8::from(is_product));
        let (mut constant, mut rest) = (neutral.clone(), Vec::new());
        self.machine.charge(30 * parts.len() as u64);
        for part in parts {
            let part = self.resolve(part);
            let flattened = match (&part, is_product) {
                (Sym::Sum(inner), false) | (Sym::Product(inner), true) => inner,
                _ => std::slice::from_ref(&part),
            };
            for own in flattened {
                match own.known().map(|own| (own.bits(), own.rational())) {
                    Some((MOST_BITS.., _)) => rest.push(Sym::Within(self.store.interval(own))),
                    Some((_, Ok(number))) if is_product => constant *= number,
                    Some((_, Ok(number))) => constant += number,
                    _ => rest.push(own.clone()),
                }
            }
        }
        if is_product && constant.is_zero() {
            rest.clear();
        }
        rest.extend((rest.is_empty() || constant != neutral).then(|| Sym::Known(constant.into())));
        let (count, total) = (rest.len(), if is_product { Sym::Product } else { Sym::Sum });
        match count {
            1 => rest.swap_remove(0),
            ..MOST_PARTS => total(rest.into()),
            _ => Sym::Within(self.store.interval(&total(rest.into()))),
        }
    }

    fn is_integer(&self, sym: &Sym) -> bool {
        match self.store.follow(sym) {
            Sym::Known(value) => value.integer().is_ok(),
            Sym::Unknown(id) => self.store.bounds(*id).integral,
            Sym::Sum(parts) | Sym::Product(parts) => parts.iter().all(|own| self.is_integer(own)),
            _ => false,
        }
    }

    /// Assumes that the product of the factors is this value, and says whether it can be.
    pub fn divide_among(&mut self, factors: &[Sym], value: &Value) -> Eval<bool> {
        if *value == Value::Int(0) || !factors.iter().all(|own| self.is_integer(own)) {
            return Ok(true);
        }
        let (Ok(mut left), mut open) = (value.rational(), Vec::new()) else {
            return Ok(false);
        };
        for factor in factors {
            match factor.known() {
                Some(known) => left /= known.rational()?,
                None => open.push(factor),
            }
        }
        let left = Value::from(left);
        let Ok(multiple) = left.integer() else {
            return Ok(false);
        };
        if let [only] = open[..] {
            return self.one_of(only, &[left]);
        }
        for factor in open {
            let factor = self.resolve(factor);
            if !self.divides(
                &factor,
                &Sym::Known(left.clone()),
                Interval::between(multiple.clone(), multiple.clone()),
            )? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The interval is that of the multiple.
    pub fn divides(&mut self, divisor: &Sym, multiple: &Sym, interval: Interval) -> Eval<bool> {
        let most = interval.abs().high;
        let Some(most) = most.filter(|_| !interval.contains(&IBig::ZERO)) else {
            return Ok(true);
        };
        let is_integer = |own: &Sym| match own {
            Sym::Unknown(id) => self.store.bounds(*id).integral,
            _ => own.known().is_some_and(|own| own.integer().is_ok()),
        };
        if let Sym::Product(factors) = divisor
            && factors.iter().all(is_integer)
        {
            for own in factors.iter() {
                if !self.divides(own, multiple, interval.clone())? {
                    return Ok(false);
                }
            }
        }
        let magnitude = Value::from(most.clone());
        if multiple.known().is_some()
            && matches!(divisor, Sym::Unknown(_))
            && (magnitude.bits() <= MOST_BITS_FACTORED || self.factors_large_numbers)
            && let Some(mut divisors) = self.attempt(|cx| ops::divisors(cx, &magnitude))?
        {
            let negated =
                self.compute(|cx| cx.map(&divisors, |_, d| Ok((-d.integer()?).into())))?;
            divisors.extend(negated);
            return self.one_of(divisor, &divisors);
        }
        Ok(self.narrow(divisor, &Interval::between(-&most, most)))
    }
}
