//! How near to 0 an algebraic number can be without being 0.
//!
//! Write it as `U / L` with algebraic integers, all of whose conjugates are at most `u` and `l`. The
//! product of the `D` conjugates of `U` is an integer. So unless it is 0, the number is at least
//! `1 / (u^(D - 1) l)`. This is the bound of Burnikel, Funke, Mehlhorn, Schirra and Schmitt.

use std::collections::BTreeMap;

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Real;
use super::form::{Atom, Kind, Term};

/// Upper bounds on the binary logarithms of `u` and `l`. Neither is negative.
#[derive(Clone, Copy)]
pub(super) struct Height {
    pub upper: f64,
    pub lower: f64,
}

fn float(number: &UBig) -> f64 {
    number.to_f64().value()
}

fn lcm(a: &UBig, b: &UBig) -> UBig {
    a / a.gcd(b) * b
}

fn length(number: &UBig) -> f64 {
    if number.is_one() {
        0.0
    } else {
        number.bit_len() as f64
    }
}

impl Height {
    fn power(self, exponent: &RBig) -> Self {
        let (count, degree) = (
            float(&exponent.numerator().unsigned_abs()),
            float(exponent.denominator()),
        );
        let (upper, lower) = if *exponent < RBig::ZERO {
            (self.lower, self.upper)
        } else {
            (self.upper, self.lower)
        };
        // The k-th root of U / L is that of U L^(k - 1), over L.
        Self {
            upper: count * (upper + (degree - 1.0) * lower) / degree,
            lower: count * lower,
        }
    }

    fn of_atom(atom: &Atom) -> Self {
        match atom.kind() {
            Kind::Integer(number) => Self {
                upper: length(number),
                lower: 0.0,
            },
            Kind::Cosine(_) => Self {
                upper: 1.0,
                lower: 1.0,
            },
            Kind::Sum(inner) => inner.height(),
            // With L the product of the denominators, L times the root is an algebraic integer, and
            // Fujiwara's bound on roots holds for each conjugate.
            Kind::Root(root) => {
                let heights: Vec<_> = root
                    .coefficients
                    .iter()
                    .rev()
                    .skip(1)
                    .map(Real::height)
                    .collect();
                let lower: f64 = heights.iter().map(|own| own.lower).sum();
                let bounds = heights
                    .iter()
                    .zip(1u32..)
                    .map(|(own, rank)| lower + (own.upper - own.lower) / f64::from(rank));
                Self {
                    upper: 1.0 + bounds.fold(0.0, f64::max),
                    lower,
                }
            }
            Kind::Pi | Kind::Unknown(..) | Kind::Exp(_) | Kind::Apply(..) => Self {
                upper: f64::INFINITY,
                lower: 0.0,
            },
        }
    }

    fn of_term(
        Term {
            powers,
            coefficient,
        }: &Term,
    ) -> Self {
        let start = Self {
            upper: length(&coefficient.numerator().unsigned_abs()),
            lower: length(coefficient.denominator()),
        };
        let factors = powers
            .iter()
            .map(|(atom, exponent)| Self::of_atom(atom).power(exponent));
        factors.fold(start, |a, b| Self {
            upper: a.upper + b.upper,
            lower: a.lower + b.lower,
        })
    }
}

impl Real {
    pub(super) fn height(&self) -> Height {
        let terms: Vec<_> = self.terms().iter().map(Height::of_term).collect();
        let lower: f64 = terms.iter().map(|own| own.lower).sum();
        let largest = terms
            .iter()
            .map(|own| own.upper + lower - own.lower)
            .fold(0.0, f64::max);
        Height {
            upper: largest + length(&terms.len().into()),
            lower,
        }
    }

    /// For each atom within it, the least common denominator of its exponents.
    fn gather_radicals<'r>(&'r self, found: &mut BTreeMap<&'r Atom, UBig>) {
        for (atom, exponent) in self.terms().iter().flat_map(|own| &own.powers) {
            if !found.contains_key(atom) {
                atom.kind()
                    .parts()
                    .iter()
                    .for_each(|own| own.gather_radicals(found));
            }
            let degree = found.entry(atom).or_insert(UBig::ONE);
            *degree = lcm(degree, exponent.denominator());
        }
    }

    /// At least the degree of a field that holds all its parts. It must be algebraic.
    pub(super) fn degree(&self) -> f64 {
        let (mut radicals, mut degree, mut turns) = (BTreeMap::new(), 1.0, UBig::ONE);
        self.gather_radicals(&mut radicals);
        for (atom, own) in radicals {
            degree *= float(&own);
            match atom.kind() {
                Kind::Root(root) => degree *= root.degree() as f64,
                // All lie in the field of cos (π / n), whose degree is below n.
                Kind::Cosine(multiple) => turns = lcm(&turns, multiple.denominator()),
                _ => {}
            }
        }
        degree * float(&turns)
    }

    /// If it is algebraic and below `2⁻ᵇⁱᵗˢ` in absolute value, it is 0.
    pub(super) fn separation(&self) -> Option<usize> {
        if self.summary().is_transcendental {
            return None;
        }
        let Height { upper, lower } = self.height();
        // The margin is for the rounding of these floats.
        let bits = ((self.degree() - 1.0) * upper + lower) * 1.001 + 2.0;
        (bits < 1e9).then_some(bits as usize)
    }
}
