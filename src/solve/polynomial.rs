//! Polynomials with integer coefficients, in variables that range over the natural numbers.

use std::collections::BTreeMap;

use dashu_base::DivRemEuclid;
use dashu_int::IBig;
use itertools::Itertools;

pub type Variable = u32;

/// Each monomial is its sorted variables, with repeats. No coefficient is 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polynomial(BTreeMap<Vec<Variable>, IBig>);

impl FromIterator<(Vec<Variable>, IBig)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Vec<Variable>, IBig)>>(terms: I) -> Self {
        let mut sum = BTreeMap::<_, IBig>::new();
        for (monomial, coefficient) in terms {
            *sum.entry(monomial).or_default() += coefficient;
        }
        sum.retain(|_, coefficient| !coefficient.is_zero());
        Self(sum)
    }
}

impl Polynomial {
    pub fn constant(value: impl Into<IBig>) -> Self {
        [(Vec::new(), value.into())].into_iter().collect()
    }

    pub fn variable(variable: Variable) -> Self {
        [(vec![variable], IBig::ONE)].into_iter().collect()
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[Variable], &IBig)> + Clone {
        self.0
            .iter()
            .map(|(monomial, coefficient)| (&monomial[..], coefficient))
    }

    pub fn as_constant(&self) -> Option<IBig> {
        let is_constant = self.0.keys().all(Vec::is_empty);
        is_constant.then(|| self.0.values().next().cloned().unwrap_or_default())
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.0.clone().into_iter().chain(other.0.clone()).collect()
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&Self::constant(-1)))
    }

    pub fn times(&self, other: &Self) -> Self {
        let pairs = self.terms().cartesian_product(other.terms());
        pairs
            .map(|((a, c), (b, d))| (a.iter().merge(b).copied().collect(), c * d))
            .collect()
    }

    pub fn replace(&self, variable: Variable, by: &Self) -> Self {
        let factor = |own: Variable| {
            if own == variable {
                by.clone()
            } else {
                Self::variable(own)
            }
        };
        let term = |(monomial, coefficient): (&[Variable], &IBig)| {
            let start = Self::constant(coefficient.clone());
            monomial
                .iter()
                .fold(start, |product, own| product.times(&factor(*own)))
                .0
        };
        self.terms().flat_map(term).collect()
    }

    /// Whether its coefficients show that it is never negative.
    pub fn is_natural(&self) -> bool {
        self.0.values().all(|coefficient| *coefficient > IBig::ZERO)
    }

    /// The quotient and the remainder, or else a variable on which the remainder may depend.
    pub fn divide(&self, divisor: &IBig) -> Result<(Self, Self), Variable> {
        let (mut quotient, mut remainder) = (Vec::new(), Self::default());
        for (monomial, coefficient) in self.terms() {
            let (whole, rest) = coefficient.div_rem_euclid(divisor);
            match monomial.first() {
                Some(variable) if !rest.is_zero() => return Err(*variable),
                Some(_) => {}
                None => remainder = Self::constant(rest),
            }
            quotient.push((monomial.to_vec(), whole));
        }
        Ok((quotient.into_iter().collect(), remainder))
    }
}
