//! Polynomials in one variable. Their other operations unfold to those of finitely supported functions.

use std::collections::BTreeMap;

use super::factor::{is_irreducible_modulo, is_irreducible_over_rationals};
use super::number_theory::PRIME;
use super::op;
use super::ring::{RINGS, Ring, power};
use crate::domain::{Finsupps, unwrapped};
use crate::limits::Limit;
use crate::real::Signs;
use crate::value::{Context, Eval, Stop, Value};

const POLYNOMIALS: &[&str] = &["Polynomial"];

operations![
    POLYNOMIAL_ADD = op("Polynomial.add", sig!(Domain -> A -> A -> A), |cx, a| {
        let (ring, mut sum) = (Ring::of(cx, &a[0])?, terms(cx, &a[1])?);
        let (one, other) = (Terms::from([(0, ring.one(cx)?)]), terms(cx, &a[2])?);
        ring.accumulate(cx, &mut sum, &one, &other)?;
        ring.polynomial(cx, sum)
    })
    .instance_of(&["Add.add"], POLYNOMIALS),
    POLYNOMIAL_MUL = op("Polynomial.mul", sig!(Domain -> A -> A -> A), |cx, a| {
        let (ring, left, right) = (Ring::of(cx, &a[0])?, terms(cx, &a[1])?, terms(cx, &a[2])?);
        ring.product(cx, &left, &right)
            .and_then(|own| ring.polynomial(cx, own))
    })
    .instance_of(&["Mul.mul"], POLYNOMIALS),
    POLYNOMIAL_POW = op("Polynomial.pow", sig!(Domain -> Nat -> A -> A), |cx, a| {
        let (ring, base) = (Ring::of(cx, &a[0])?, terms(cx, &a[2])?);
        let one = Terms::from([(0, ring.one(cx)?)]);
        power(cx, one, &base, &a[1], |cx, a, b| ring.product(cx, a, b))
            .and_then(|own| ring.polynomial(cx, own))
    })
    .instance_of(&["npowRec"], POLYNOMIALS),
    POLYNOMIAL_DVD = op("Polynomial.dvd", sig!(Domain -> A -> A -> Prop), divides)
        .instance_of(&["Dvd.dvd"], POLYNOMIALS),
    POLYNOMIAL_IRREDUCIBLE = op(
        "Polynomial.irreducible",
        sig!(Domain -> A -> Prop),
        is_irreducible
    )
    .instance_of(&["Irreducible", "Prime"], POLYNOMIALS),
    POLYNOMIAL_ROOTS = op("Polynomial.roots", sig!(Domain -> B -> (Multiset A)), roots).at(RINGS),
];

/// The coefficients that are not 0, by their degrees.
pub(super) type Terms = BTreeMap<u64, Value>;

fn terms(cx: &mut Context, polynomial: &Value) -> Eval<Terms> {
    let support = polynomial.field(0)?.items()?;
    cx.reserve(8 * support.len())?;
    let degree =
        |own: &Value| u64::try_from(own.natural()?).map_err(|_| Stop::from(Limit::NumberSize));
    support
        .iter()
        .map(|own| Ok((degree(own)?, cx.apply(polynomial.field(1)?, own.clone())?)))
        .collect()
}

/// That of 0 is 0.
pub(super) fn degree(terms: &Terms) -> u64 {
    terms.last_key_value().map_or(0, |own| *own.0)
}

impl Ring {
    fn polynomial(&self, cx: &mut Context, terms: Terms) -> Eval {
        let entries = terms
            .into_iter()
            .map(|(degree, own)| Ok((degree.into(), cx.ground(own)?)));
        let entries = entries.filter(|own| own.as_ref().map_or(true, |own| own.1 != self.zero()));
        Ok(Finsupps::on_infinite_type(
            entries.collect::<Eval<_>>()?,
            self.zero(),
        ))
    }

    /// Adds the product to the sum.
    pub fn accumulate(
        &self,
        cx: &mut Context,
        sum: &mut Terms,
        left: &Terms,
        right: &Terms,
    ) -> Eval<()> {
        for ((i, a), (j, b)) in itertools::iproduct!(left, right) {
            let degree = i.checked_add(*j).ok_or(Limit::NumberSize)?;
            cx.extend(sum.len(), 4)?;
            let total = self.add_product(cx, &sum.remove(&degree).unwrap_or(self.zero()), a, b)?;
            if !self.is_zero(cx, &total)? {
                sum.insert(degree, total);
            }
        }
        Ok(())
    }

    pub fn product(&self, cx: &mut Context, left: &Terms, right: &Terms) -> Eval<Terms> {
        let mut product = Terms::new();
        self.accumulate(cx, &mut product, left, right)?;
        Ok(product)
    }

    /// The quotient and the remainder. Over the integers they may have fractions.
    pub fn divide(&self, cx: &mut Context, mut rest: Terms, divisor: &Terms) -> Eval<[Terms; 2]> {
        let (mut quotient, mut lower) = (Terms::new(), divisor.clone());
        let Some((highest, lead)) = lower.pop_last() else {
            return Ok([quotient, rest]);
        };
        let inverse = self.inverse(cx, &lead)?;
        while degree(&rest) >= highest
            && let Some((degree, top)) = rest.pop_last()
        {
            let factor = self.mul(cx, &top, &inverse)?;
            let step = Terms::from([(degree - highest, self.neg(cx, &factor)?)]);
            self.accumulate(cx, &mut rest, &step, &lower)?;
            cx.extend(quotient.len(), 1)?;
            quotient.insert(degree - highest, factor);
        }
        Ok([quotient, rest])
    }

    /// Over a field. It is monic, unless both are 0.
    pub fn gcd(&self, cx: &mut Context, mut a: Terms, mut b: Terms) -> Eval<Terms> {
        while !b.is_empty() {
            let [_, rest] = self.divide(cx, a, &b)?;
            (a, b) = (b, rest);
        }
        let lead = a.values().next_back().map(|own| (0, own.clone()));
        Ok(self.divide(cx, a, &lead.into_iter().collect())?[0].clone())
    }

    pub fn derivative(&self, cx: &mut Context, terms: &Terms) -> Eval<Terms> {
        let mut sum = Terms::new();
        for (degree, own) in terms.range(1..) {
            let factor = Terms::from([(0, self.cast(cx, (*degree).into())?)]);
            self.accumulate(
                cx,
                &mut sum,
                &factor,
                &Terms::from([(degree - 1, own.clone())]),
            )?;
        }
        Ok(sum)
    }
}

fn is_natural(cx: &mut Context, polynomials: &Value) -> Eval<bool> {
    let base = unwrapped(cx, polynomials.as_domain()?)?;
    let results = base
        .of_kind()
        .map(|own: &Finsupps| &own.functions.results)
        .ok_or_else(Stop::undefined)?;
    Ok(Ring::of(cx, results)? == Ring::Integers
        && !results.as_domain()?.admits(cx, &Value::Int(-1))?)
}

fn divides(cx: &mut Context, args: &[Value]) -> Eval {
    let (ring, divisor, dividend) = (
        Ring::of(cx, &args[0])?,
        terms(cx, &args[1])?,
        terms(cx, &args[2])?,
    );
    let is_natural = is_natural(cx, &args[0])?;
    let [quotient, rest] = ring.divide(cx, dividend, &divisor)?;
    let belongs = |own: &Value| {
        ring != Ring::Integers
            || if is_natural {
                own.natural().is_ok()
            } else {
                own.integer().is_ok()
            }
    };
    Ok((rest.is_empty() && quotient.values().all(belongs)).into())
}

/// In each of the rings that it takes, a polynomial is prime just if it is irreducible.
fn is_irreducible(cx: &mut Context, args: &[Value]) -> Eval {
    let (ring, terms) = (Ring::of(cx, &args[0])?, terms(cx, &args[1])?);
    let is_prime = |cx: &mut Context, number: &Value| PRIME.apply(cx, [number.clone()])?.as_bool();
    let at = |degree: u64| terms.get(&degree).cloned().unwrap_or(Value::Int(0));
    Ok(Value::Bool(match (&ring, degree(&terms)) {
        (Ring::Integers, _) if is_natural(cx, &args[0])? => {
            return Err(Stop::unsupported("irreducibility in `ℕ[X]`"));
        }
        (Ring::Residues(modulus), _) if !is_prime(cx, modulus)? => {
            return Err(Stop::unsupported(
                "irreducibility modulo a number that is not prime",
            ));
        }
        (Ring::Integers, 0) => is_prime(cx, &at(0))?,
        (_, 0) => false,
        (Ring::Integers, _) => {
            let mut sizes = terms
                .values()
                .map(|own| Ok(Value::from(own.integer()?.into_parts().1)));
            let content = sizes.try_fold(Value::Int(0), |common, own: Eval| {
                super::NAT_GCD.apply(cx, [common, own?])
            })?;
            content == Value::Int(1) && is_irreducible_over_rationals(cx, &terms)?
        }
        (_, 1) => true,
        (Ring::Reals, 2) => {
            let (square, product) = (ring.mul(cx, &at(1), &at(1))?, ring.mul(cx, &at(0), &at(2))?);
            let product = ring.mul(cx, &product, &Value::Int(4))?;
            cx.differs_by(&square, &product, Signs::NEGATIVE)?
        }
        (Ring::Reals | Ring::Complex, _) => false,
        (Ring::Rationals, _) => is_irreducible_over_rationals(cx, &terms)?,
        (Ring::Residues(prime), _) => is_irreducible_modulo(cx, prime, &terms)?,
    }))
}

/// Each as often as it divides. The polynomial 0 has none.
fn roots(cx: &mut Context, args: &[Value]) -> Eval {
    let (ring, domain, mut rest) = (
        Ring::of(cx, &args[0])?,
        args[0].as_domain()?,
        terms(cx, &args[1])?,
    );
    cx.reserve(degree(&rest).try_into().unwrap_or(usize::MAX))?;
    let candidates = match ring {
        _ if degree(&rest) == 0 => Vec::new(),
        Ring::Residues(_) => cx.finite_elements(domain)?,
        Ring::Complex => return Err(Stop::unsupported("the roots of a complex polynomial")),
        Ring::Integers | Ring::Rationals | Ring::Reals => {
            let dense = (0..=degree(&rest))
                .map(|at| rest.get(&at).unwrap_or(&Value::Int(0)).real())
                .collect::<Eval<_>>()?;
            let real = cx.calculate(|own| own.roots(dense))?.unwrap_or_default();
            cx.admitted(domain, real.into_iter().map(Value::from).collect())?
        }
    };
    let mut found = Vec::new();
    for root in candidates {
        let mut line = Terms::from([(1, ring.one(cx)?), (0, ring.neg(cx, &root)?)]);
        line.retain(|_, own| *own != Value::Int(0));
        while degree(&rest) > 0
            && let [quotient, left] = ring.divide(cx, rest.clone(), &line)?
            && left.is_empty()
        {
            found.push(cx.ground(root.clone())?);
            rest = quotient;
        }
    }
    Ok(Value::multiset(found))
}
