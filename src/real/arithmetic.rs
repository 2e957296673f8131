//! Sums and products of real numbers, which it brings to their normal form.

use std::collections::BTreeMap;

use dashu_base::BitTest;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::form::{Atom, Function, Kind, Power, Summary, Term, bits};
use super::{Calculator, Real, TOO_LARGE, Work};

/// A longer sum is not multiplied out with another such, but kept as an atom.
const MOST_EXPANDED: usize = 64;
/// Forms are walked by recursion, and with no regard for what they share.
const DEEPEST: u32 = 200;
const HEAVIEST: u64 = 1 << 18;
/// A longer sum becomes an atom, so that adding to it does not take ever longer.
const MOST_ADDED: usize = 512;
const TERM_COST: u64 = 250;

impl Term {
    /// A power that the normal form writes otherwise: its atom and exponent, and the terms it equals.
    fn reduction(&self) -> Option<(Power, Vec<Term>)> {
        self.powers.iter().find_map(|(atom, exponent)| {
            let reaches = |least: usize| *exponent >= RBig::from(least);
            let (step, terms) = match atom.kind() {
                Kind::Sum(inner)
                    if reaches(1)
                        && !reaches(MOST_EXPANDED)
                        && inner.terms().len() <= MOST_EXPANDED =>
                {
                    (1, inner.terms().to_vec())
                }
                Kind::Root(root) if reaches(root.degree()) => {
                    let lower = root.coefficients[..root.degree()]
                        .iter()
                        .enumerate()
                        .flat_map(|(power, own)| {
                            let powers = (power > 0).then(|| (atom.clone(), power.into()));
                            let factor = Term {
                                powers: Vec::from_iter(powers),
                                coefficient: RBig::NEG_ONE,
                            };
                            own.terms().iter().map(move |term| term.times(&factor))
                        });
                    (root.degree(), lower.collect())
                }
                Kind::Apply(Function::Sin, angle) if reaches(2) => {
                    let powers = vec![(Kind::Apply(Function::Cos, angle.clone()).into(), 2.into())];
                    (
                        2,
                        vec![
                            Term::of(Vec::new()),
                            Term {
                                powers,
                                coefficient: RBig::NEG_ONE,
                            },
                        ],
                    )
                }
                _ => return None,
            };
            Some(((atom.clone(), step.into()), terms))
        })
    }
}

impl Real {
    /// Each atom with its least exponent, which is 0 in a term that lacks it.
    fn least_powers(&self) -> Vec<Power> {
        let mut found = BTreeMap::<&Atom, (usize, &RBig)>::new();
        for (atom, exponent) in self.terms().iter().flat_map(|own| &own.powers) {
            let (count, least) = found.entry(atom).or_insert((0, exponent));
            (*count, *least) = (*count + 1, exponent.min(least));
        }
        let common = found
            .into_iter()
            .filter(|(_, (count, least))| *count == self.terms().len() || **least < RBig::ZERO);
        common
            .map(|(atom, (_, least))| (atom.clone(), least.clone()))
            .collect()
    }
}

impl Calculator<'_, '_> {
    /// The normal form of a sum of any terms.
    pub(super) fn sum(&mut self, mut pending: Vec<Term>) -> Work {
        let mut done = Vec::new();
        // Like terms are gathered after each round, or a high power would branch at every step.
        while !pending.is_empty() {
            pending
                .iter_mut()
                .try_for_each(|term| self.take_out_integers(term))?;
            for term in gathered(std::mem::take(&mut pending)) {
                let Some((power, replacement)) = term.reduction() else {
                    done.push(term);
                    continue;
                };
                let rest = term.times(&Term::of(vec![power]).inverse());
                pending.extend(replacement.iter().map(|own| own.times(&rest)));
            }
        }
        let sum = Real::of(gathered(done));
        let Summary { weight, depth, .. } = sum.summary();
        if weight > HEAVIEST || depth > DEEPEST {
            return Err(TOO_LARGE);
        }
        Ok(sum)
    }

    /// Moves the whole powers of integers into the coefficient, and pays for the term.
    fn take_out_integers(&mut self, term: &mut Term) -> Work<()> {
        for (atom, exponent) in &mut term.powers {
            self.meter.charge(TERM_COST + 4 * atom.summary().weight);
            if let Kind::Integer(base) = atom.kind()
                && let whole = exponent.floor()
                && !whole.is_zero()
            {
                let count = isize::try_from(&whole).map_err(|_| TOO_LARGE)?;
                self.meter.reserve_bits(
                    (8 * base.bit_len() as u64).saturating_mul(count.unsigned_abs() as u64),
                )?;
                term.coefficient *= RBig::from(base.clone()).pow(count);
                *exponent -= RBig::from(whole);
            }
        }
        term.powers.retain(|(_, exponent)| !exponent.is_zero());
        let bits = bits(&term.coefficient) as u64;
        self.meter.charge(TERM_COST);
        self.meter.charge_gcd(bits);
        Ok(self.meter.reserve_bits(8 * bits)?)
    }

    pub fn add(&mut self, a: &Real, b: &Real) -> Work {
        let sum = self.sum([a.terms(), b.terms()].concat())?;
        match sum.terms().len() > MOST_ADDED && !sum.has_unknown() {
            true => self.sum(vec![Term::of(vec![(Kind::Sum(sum).into(), RBig::ONE)])]),
            false => Ok(sum),
        }
    }

    pub fn sub(&mut self, a: &Real, b: &Real) -> Work {
        self.add(a, &-b)
    }

    pub fn mul(&mut self, a: &Real, b: &Real) -> Work {
        for (factor, other) in [(a, b), (b, a)] {
            if let [factor] = factor.terms()
                && let Some(product) = self.cancel(factor, other)?
            {
                return Ok(product);
            }
        }
        let is_long = a.terms().len() * b.terms().len() > MOST_EXPANDED * MOST_EXPANDED;
        let [a, b] = [a, b].map(|own| match is_long && own.terms().len() > MOST_EXPANDED {
            true => vec![Term::of(vec![(Kind::Sum(own.clone()).into(), RBig::ONE)])],
            false => own.terms().to_vec(),
        });
        self.sum(
            a.iter()
                .cartesian_product(&b)
                .map(|(a, b)| a.times(b))
                .collect(),
        )
    }

    /// The product, if the term divides by a multiple of the other number.
    fn cancel(&mut self, factor: &Term, other: &Real) -> Work<Option<Real>> {
        for (atom, exponent) in &factor.powers {
            if let Kind::Sum(divisor) = atom.kind()
                && *exponent < RBig::ZERO
                && divisor.terms().len() == other.terms().len()
                && let (common, rest) = self.split(other)?
                && rest == *divisor
            {
                let whole = Term::of(vec![(atom.clone(), RBig::ONE)]);
                return self
                    .sum(vec![factor.times(&whole).times(&common)])
                    .map(Some);
            }
        }
        Ok(None)
    }

    pub(super) fn times_term(&mut self, x: &Real, factor: &Term) -> Work {
        self.sum(x.terms().iter().map(|own| own.times(factor)).collect())
    }

    /// A term and a sum whose product is the number. The term has the denominators, and all that the
    /// number's terms have in common.
    pub(super) fn split(&mut self, x: &Real) -> Work<(Term, Real)> {
        let mut common = Term::of(x.least_powers());
        let rest = self.times_term(x, &common.inverse())?;
        common.coefficient = rest.content();
        let rest = rest.scaled(&(RBig::ONE / &common.coefficient));
        Ok((common, rest))
    }

    /// A multiple of the number that has no denominators, and is 0 only if the number is.
    pub(super) fn numerator(&mut self, x: &Real) -> Work {
        let denominators = x
            .least_powers()
            .into_iter()
            .filter(|(_, exponent)| *exponent < RBig::ZERO);
        let cleared = self.times_term(x, &Term::of(denominators.collect()).inverse())?;
        Ok(cleared.scaled(&(RBig::ONE / cleared.content())))
    }

    /// Its terms in classes, by the powers of the atoms that pass the test. Each class is those
    /// powers, and the sum of what goes with them.
    pub(super) fn classes(
        &mut self,
        x: &Real,
        test: impl Fn(&Atom) -> bool,
    ) -> Work<Vec<(Vec<Power>, Real)>> {
        let mut classes = BTreeMap::<Vec<Power>, Vec<Term>>::new();
        for Term {
            powers,
            coefficient,
        } in x.terms().iter().cloned()
        {
            let (chosen, powers) = powers.into_iter().partition(|(atom, _)| test(atom));
            classes.entry(chosen).or_default().push(Term {
                powers,
                coefficient,
            });
        }
        classes
            .into_iter()
            .map(|(powers, terms)| Ok((powers, self.sum(terms)?)))
            .collect()
    }
}

fn gathered(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_by(|a, b| a.powers.cmp(&b.powers));
    terms.dedup_by(|later, first| {
        let is_like = later.powers == first.powers;
        if is_like {
            first.coefficient += &later.coefficient;
        }
        is_like
    });
    terms.retain(|own| !own.coefficient.is_zero());
    terms
}
