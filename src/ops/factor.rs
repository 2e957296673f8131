//! Whether a polynomial is irreducible, by factoring it modulo a prime (Cantor and Zassenhaus).

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use fastrand::Rng;
use itertools::Itertools;

use super::polynomial::{Terms, degree};
use super::ring::{Ring, power};
use crate::limits::Limit;
use crate::value::{Context, Eval, Value};

/// 2 to each of these powers, less 1, is a prime.
const MERSENNE: [usize; 10] = [13, 19, 31, 61, 89, 127, 521, 1279, 2281, 4423];
const HIGHEST_DEGREE: u64 = 1 << 10;

/// Polynomials modulo a prime.
struct Field(Ring, IBig);

impl Field {
    fn new(prime: IBig) -> Self {
        Self(Ring::Residues(prime.clone().into()), prime)
    }

    /// The common factor of `modulus` and `base ^ exponent - less`, and that power.
    fn common(
        &self,
        cx: &mut Context,
        modulus: &Terms,
        base: &Terms,
        exponent: IBig,
        less: &Terms,
    ) -> Eval<[Terms; 2]> {
        let times = |cx: &mut Context, a: &Terms, b: &Terms| {
            let product = self.0.product(cx, a, b)?;
            self.0.divide(cx, product, modulus).map(|[_, rest]| rest)
        };
        let raised = power(cx, Terms::new(), base, &exponent.into(), times)?;
        let mut difference = raised.clone();
        self.0.accumulate(
            cx,
            &mut difference,
            &Terms::from([(0, Value::Int(-1))]),
            less,
        )?;
        Ok([self.0.gcd(cx, modulus.clone(), difference)?, raised])
    }

    /// For each degree, the product of the factors that have it. `X ^ p ^ d - X` has all whose degree
    /// divides `d`. If a factor is repeated, only the first entry counts.
    fn by_degree(&self, cx: &mut Context, mut rest: Terms) -> Eval<Vec<(u64, Terms)>> {
        let x = Terms::from([(1, Value::Int(1))]);
        let (mut raised, mut found) = (x.clone(), Vec::new());
        for own in 1.. {
            if 2 * own > degree(&rest) {
                break;
            }
            let common;
            [common, raised] = self.common(cx, &rest, &raised, self.1.clone(), &x)?;
            if degree(&common) > 0 {
                [rest, _] = self.0.divide(cx, rest, &common)?;
                found.push((own, common));
            }
        }
        found.extend((degree(&rest) > 0).then(|| (degree(&rest), rest)));
        Ok(found)
    }

    /// The monic factors of a monic polynomial with none repeated. Modulo each, a random polynomial is
    /// a square or not with equal chances.
    fn factors(&self, cx: &mut Context, monic: Terms) -> Eval<Vec<Terms>> {
        let (mut pending, mut found, mut rng) =
            (self.by_degree(cx, monic)?, Vec::new(), Rng::with_seed(1));
        while let Some((each, product)) = pending.pop() {
            if degree(&product) == each {
                found.push(product);
                continue;
            }
            let random = (0..degree(&product))
                .map(|at| (at, Value::Int(rng.i64(1..1 << 12))))
                .collect();
            let half = self.1.pow(each as usize) >> 1;
            let [part, _] = self.common(
                cx,
                &product,
                &random,
                half,
                &Terms::from([(0, Value::Int(1))]),
            )?;
            let [other, _] = self.0.divide(cx, product, &part)?;
            pending.extend(
                [part, other]
                    .into_iter()
                    .filter(|own| degree(own) > 0)
                    .map(|own| (each, own)),
            );
        }
        Ok(found)
    }
}

/// Its degree is positive.
pub(super) fn is_irreducible_modulo(cx: &mut Context, prime: &Value, terms: &Terms) -> Eval<bool> {
    let parts = Field::new(prime.integer()?).by_degree(cx, terms.clone())?;
    Ok(parts.first().is_some_and(|own| own.0 == degree(terms)))
}

/// Its degree is positive. The prime is so large that a factor over `ℤ` can be read off its residues.
pub(super) fn is_irreducible_over_rationals(cx: &mut Context, terms: &Terms) -> Eval<bool> {
    let has_square = |cx: &mut Context, ring: &Ring, own: &Terms| {
        let slope = ring.derivative(cx, own)?;
        Eval::Ok(degree(&ring.gcd(cx, own.clone(), slope)?) > 0)
    };
    if degree(terms) > HIGHEST_DEGREE {
        return Err(Limit::CollectionSize.into());
    } else if has_square(cx, &Ring::Rationals, terms)? {
        return Ok(false);
    }
    let scale = terms.values().try_fold(UBig::ONE, |scale, own| {
        Eval::Ok((own.rational()? * &scale).denominator() * scale)
    })?;
    let whole = Ring::Rationals.product(cx, terms, &Terms::from([(0, scale.into())]))?;
    // By Mignotte's bound, a factor times the leading coefficient has coefficients of fewer bits.
    let count = degree(terms) as usize;
    let bits = 2 * whole.values().map(Value::bits).max().unwrap_or(0) as usize
        + count
        + count.bit_len()
        + 3;
    for exponent in MERSENNE.into_iter().filter(|own| *own > bits) {
        let field = Field::new((IBig::ONE << exponent) - IBig::ONE);
        let residues = field
            .0
            .product(cx, &whole, &Terms::from([(0, Value::Int(1))]))?;
        if has_square(cx, &field.0, &residues)? {
            continue;
        }
        let lead = Terms::from([(0, residues[&degree(terms)].clone())]);
        let monic = field.0.gcd(cx, residues, Terms::new())?;
        let factors = field.factors(cx, monic)?;
        for chosen in (1..=factors.len() / 2).flat_map(|size| factors.iter().combinations(size)) {
            let mut product = chosen.into_iter().try_fold(lead.clone(), |product, own| {
                field.0.product(cx, &product, own)
            })?;
            for own in product
                .values_mut()
                .filter(|own| own.bits() as usize == exponent)
            {
                *own = (own.integer()? - &field.1).into();
            }
            if Ring::Rationals.divide(cx, whole.clone(), &product)?[1].is_empty() {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    Err(Limit::NumberSize.into())
}
