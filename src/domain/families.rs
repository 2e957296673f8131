//! Families of functions between numbers. A hunt solves the hypotheses for their coefficients.

use dashu_int::UBig;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::quasi::Division;
use super::{Functions, Integers, Rationals, Reals};
use crate::value::{Domain, Interval, Value};

/// Each is a subset of the next.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Numbers {
    Naturals,
    Integers,
    Rationals,
    Reals,
}

impl Numbers {
    fn of(domain: &Domain) -> Option<Self> {
        match domain.of_kind() {
            Some(Integers(own)) if *own == Interval::naturals() => Some(Self::Naturals),
            Some(Integers(own)) => (*own == Interval::default()).then_some(Self::Integers),
            None if domain.of_kind::<Rationals>().is_some() => Some(Self::Rationals),
            None => domain.of_kind::<Reals>().map(|_| Self::Reals),
        }
    }
}

#[derive(Clone, Copy)]
enum Shape {
    /// On each class of residues, a polynomial with so many coefficients.
    Polynomials { period: usize, length: usize },
    /// `a + b / x`
    Reciprocal,
}

pub struct Family {
    shape: Shape,
    results: Numbers,
}

impl Functions {
    /// The simplest first. There are none unless every argument is also a possible result.
    pub fn families(&self) -> Vec<Family> {
        let results = self.results.as_domain().ok().and_then(Numbers::of);
        let both = Numbers::of(&self.arguments).zip(results);
        let Some((arguments, results)) = both.filter(|(arguments, results)| arguments <= results)
        else {
            return Vec::new();
        };
        let polynomials = |period, length| Some(Shape::Polynomials { period, length });
        let shapes = [
            polynomials(1, 1),
            polynomials(1, 2),
            (results >= Numbers::Rationals).then_some(Shape::Reciprocal),
            polynomials(1, 3),
            polynomials(2, 3).filter(|_| arguments <= Numbers::Integers),
        ];
        shapes
            .into_iter()
            .flatten()
            .map(|shape| Family { shape, results })
            .collect()
    }
}

impl Family {
    /// The type of the vector of its coefficients.
    pub fn coefficients(&self) -> Domain {
        let count = match self.shape {
            Shape::Polynomials { period, length } => period * length,
            Shape::Reciprocal => 2,
        };
        let results: Domain = match self.results {
            Numbers::Reals => Reals.into(),
            _ => Rationals.into(),
        };
        let arguments = Integers(Interval::between(0.into(), (count - 1).into())).into();
        Functions {
            arguments,
            results: results.into(),
        }
        .into()
    }

    fn pieces(&self, coefficients: &Value) -> Vec<Value> {
        let all = coefficients.parts().cloned().collect_vec();
        match self.shape {
            Shape::Polynomials { length, .. } => all
                .chunks(length)
                .map(|own| Value::list(own.to_vec()))
                .collect(),
            Shape::Reciprocal => {
                let x = vec![Value::Int(0), Value::Int(1)];
                vec![Division::Exact.of(all.into_iter().rev().collect(), x)]
            }
        }
    }

    /// The function with these coefficients, whose values may lie outside the type of the results.
    pub fn formula(&self, coefficients: &Value) -> Value {
        Value::Quasi(self.pieces(coefficients).into())
    }

    /// That function as a member of its type: rounded down, if its results are integers.
    pub fn member(&self, coefficients: &Value) -> Option<Value> {
        if self.results >= Numbers::Rationals {
            return Some(self.formula(coefficients));
        }
        let rounded = |piece: Value| {
            let fractions = piece.items().ok()?.iter().map(|own| own.rational().ok());
            let fractions: Vec<_> = fractions.collect::<Option<_>>()?;
            if self.results == Numbers::Naturals && fractions.iter().any(|own| *own < RBig::ZERO) {
                return None;
            }
            let scale = fractions
                .iter()
                .fold(UBig::ONE, |scale, own| (own * &scale).denominator() * scale);
            let whole = fractions
                .iter()
                .map(|own| Value::from(own * &scale))
                .collect();
            Some(match scale.is_one() {
                true => Value::list(whole),
                false => Division::Rounded.of(whole, vec![scale.into()]),
            })
        };
        let pieces: Option<Vec<_>> = self.pieces(coefficients).into_iter().map(rounded).collect();
        Some(Value::Quasi(pieces?.into()))
    }
}
