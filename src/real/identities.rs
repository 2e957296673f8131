//! Shows that a transcendental number is 0 although its normal form is not.

use dashu_ratio::RBig;

use super::enclosure::Enclosure;
use super::form::{Atom, Term, is_whole};
use super::{Calculator, Real, TOO_LARGE, Work};

/// Each root that is removed squares the number of terms.
const MOST_REMOVED: u32 = 4;
const MOST_TERMS: usize = 48;

impl Real {
    /// The outermost of the transcendental atoms that it has square roots of, and no higher roots.
    fn outermost_root(&self) -> Option<&Atom> {
        let powers = || self.terms().iter().flat_map(|own| &own.powers);
        let has_halves = |atom: &&Atom| {
            powers().all(|(own, exponent)| own != *atom || is_whole(&(exponent * RBig::from(2))))
        };
        let roots = powers()
            .filter(|(atom, exponent)| atom.summary().is_transcendental && !is_whole(exponent));
        roots
            .map(|own| &own.0)
            .filter(has_halves)
            .max_by_key(|own| own.summary().depth)
    }
}

impl Calculator<'_, '_> {
    /// False if that could not be shown. The number must have no unknown.
    pub(super) fn is_identity(&mut self, x: &Real) -> Work<bool> {
        let shown =
            |own: &mut Self| Ok(own.remove_roots(x, MOST_REMOVED)? || own.take_logarithms(x)?);
        match shown(self) {
            Err(TOO_LARGE) => Ok(false),
            result => result,
        }
    }

    /// Two positive products are equal if their logarithms are, which brings their exponents together.
    fn take_logarithms(&mut self, x: &Real) -> Work<bool> {
        let is_product = |own: &Term| {
            own.powers
                .iter()
                .all(|(atom, exponent)| atom.is_positive(exponent))
        };
        let [a, b] = x.terms() else { return Ok(false) };
        let quotient = a.times(&b.inverse());
        if !is_product(a) || !is_product(b) || quotient.coefficient > RBig::ZERO {
            return Ok(false);
        }
        let quotient = self.sum(vec![quotient])?;
        let logarithm = self.log(&quotient)?;
        self.is_surely_zero(&logarithm)
    }

    /// `p + q √r` times its conjugate is `p² - q² r`, which has one root less.
    fn remove_roots(&mut self, x: &Real, most: u32) -> Work<bool> {
        let Some(root) = x
            .outermost_root()
            .filter(|_| most > 0 && x.terms().len() <= MOST_TERMS)
        else {
            return Ok(false);
        };
        let has_root = |term: &Term| {
            term.powers
                .iter()
                .any(|(atom, exponent)| atom == root && !is_whole(exponent))
        };
        let (with, without) = x.terms().iter().cloned().partition(has_root);
        let (with, without) = (Real::of(with), Real::of(without));
        let conjugate = self.sub(&without, &with)?;
        let squares = [self.mul(&without, &without)?, self.mul(&with, &with)?];
        // If the conjugate may be 0 as well, a product of 0 says nothing, so each part must be 0.
        let parts = match self.refine(&conjugate, self.precision_for(x), Enclosure::sign)? {
            Some(_) => vec![self.sub(&squares[0], &squares[1])?],
            None => squares.into(),
        };
        for part in parts {
            let part = self.numerator(&part)?;
            if !self.is_shown_zero(&part)? && !self.remove_roots(&part, most - 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
