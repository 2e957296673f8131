//! The real roots of a polynomial in one variable. Its coefficients come lowest first.

use dashu_base::{Abs, BitTest, Gcd};
use dashu_ratio::RBig;
use itertools::Itertools;

use super::enclosure::{Enclosure, End};
use super::form::{Kind, bits, ratio};
use super::{Calculator, Obstacle, Real, Signs, TOO_LARGE, Work};

const HIGHEST_DEGREE: usize = 64;

/// The only root of a monic polynomial between two fractions, whose denominators are powers of 2.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Root {
    pub coefficients: Vec<Real>,
    pub ends: [RBig; 2],
    /// The polynomial is negative before the root, and positive after.
    pub is_rising: bool,
}

impl Root {
    pub fn degree(&self) -> usize {
        self.coefficients.len() - 1
    }

    pub fn bracket(&self) -> Enclosure {
        let end = |own: &RBig| {
            End::new(
                own.numerator().clone(),
                1 - own.denominator().bit_len() as isize,
            )
        };
        Enclosure {
            low: end(&self.ends[0]),
            high: end(&self.ends[1]),
        }
    }
}

impl Calculator<'_, '_> {
    fn trimmed(&mut self, mut polynomial: Vec<Real>) -> Work<Vec<Real>> {
        while let Some(last) = polynomial.last()
            && self.has_sign(last, Signs::ZERO)?
        {
            polynomial.pop();
        }
        Ok(polynomial)
    }

    /// Divided by `lead`, which is its last coefficient up to the sign.
    fn normalised(&mut self, polynomial: &[Real], lead: &Real) -> Work<Vec<Real>> {
        let inverse = self.inverse(lead)?;
        let mut scaled: Vec<_> = polynomial
            .iter()
            .map(|own| self.mul(own, &inverse))
            .try_collect()?;
        scaled.last_mut().into_iter().for_each(|own| {
            *own = if polynomial.last() == Some(lead) {
                1
            } else {
                -1
            }
            .into()
        });
        Ok(scaled)
    }

    /// The quotient and the remainder. The divisor's last coefficient is 1 or -1.
    fn divide(&mut self, dividend: &[Real], divisor: &[Real]) -> Work<[Vec<Real>; 2]> {
        let (mut rest, mut quotient) = (dividend.to_vec(), Vec::new());
        while rest.len() >= divisor.len()
            && let (Some(top), Some((lead, lower))) = (rest.pop(), divisor.split_last())
        {
            let factor = self.mul(&top, lead)?;
            for (target, own) in rest.iter_mut().rev().zip(lower.iter().rev()) {
                let product = self.mul(&factor, own)?;
                *target = self.sub(target, &product)?;
            }
            quotient.insert(0, factor);
        }
        Ok([quotient, self.trimmed(rest)?])
    }

    fn sign_at(&mut self, polynomial: &[Real], x: &RBig) -> Work<std::cmp::Ordering> {
        let value = polynomial
            .iter()
            .try_rfold(Real::from(0), |sum, own| self.add(&sum.scaled(x), own))?;
        self.sign(&value)
    }

    /// Each real root once, in any order. Nothing if the polynomial is 0.
    pub fn roots(&mut self, polynomial: Vec<Real>) -> Work<Option<Vec<Real>>> {
        let polynomial = self.trimmed(polynomial)?;
        let Some(lead) = polynomial.last() else {
            return Ok(None);
        };
        let monic = self.normalised(&polynomial, lead)?;
        self.monic_roots(&monic).map(Some)
    }

    fn monic_roots(&mut self, monic: &[Real]) -> Work<Vec<Real>> {
        let degree = monic.len() - 1;
        let is_blank = |own: &Real| own.terms().is_empty();
        if degree > 0 && is_blank(&monic[0]) {
            let rest = monic
                .iter()
                .position(|own| !is_blank(own))
                .unwrap_or(degree);
            let mut others = self.monic_roots(&monic[rest..])?;
            if !self.has_sign(&monic[rest], Signs::ZERO)? {
                others.push(0.into());
            }
            return Ok(others);
        }
        let used = (1..=degree).filter(|at| !is_blank(&monic[*at]));
        // A polynomial in a power of x is solved for that power.
        let step = used.reduce(|a, b| a.gcd(b)).filter(|own| *own > 1);
        Ok(match (monic, step) {
            ([_], _) => Vec::new(),
            ([constant, _], _) => vec![-constant],
            (_, Some(step)) => {
                let powers =
                    self.monic_roots(&monic.iter().step_by(step).cloned().collect_vec())?;
                powers
                    .iter()
                    .map(|own| self.radicals(own, step))
                    .flatten_ok()
                    .try_collect()?
            }
            ([constant, linear, _], _) => {
                let centre = linear.scaled(&ratio(-1, 2));
                let square = self.mul(&centre, &centre)?;
                let square = self.sub(&square, constant)?;
                self.radicals(&square, 2)?
                    .iter()
                    .map(|own| self.add(&centre, own))
                    .try_collect()?
            }
            _ if monic.iter().any(Real::has_unknown) => return Err(Obstacle::Unknown),
            _ if degree > HIGHEST_DEGREE => return Err(TOO_LARGE),
            _ => self.isolate(monic)?,
        })
    }

    /// The numbers of which `x` is this power.
    fn radicals(&mut self, x: &Real, degree: usize) -> Work<Vec<Real>> {
        let (sign, is_even) = (self.sign(x)?, degree.is_multiple_of(2));
        if sign.is_eq() || (sign.is_lt() && is_even) {
            return Ok(Vec::from_iter(sign.is_eq().then(|| 0.into())));
        }
        let root = self.power(x, &(RBig::ONE / RBig::from(degree)))?;
        let negative = (is_even || sign.is_lt()).then(|| -&root);
        Ok(sign
            .is_gt()
            .then_some(root)
            .into_iter()
            .chain(negative)
            .collect())
    }

    /// The roots of a polynomial that has the monic `factor`.
    fn roots_apart(&mut self, monic: &[Real], factor: &[Real]) -> Work<Vec<Real>> {
        let [rest, _] = self.divide(monic, factor)?;
        let both = [self.monic_roots(factor)?, self.monic_roots(&rest)?].concat();
        self.sorted(both)
    }

    /// By Sturm's theorem: the roots between two points are as many as the changes of sign that a
    /// chain of remainders loses from one to the other.
    fn isolate(&mut self, monic: &[Real]) -> Work<Vec<Real>> {
        let mut next = monic
            .iter()
            .zip(0..)
            .skip(1)
            .map(|(own, power)| own.scaled(&power.into()))
            .collect_vec();
        let mut chain = vec![monic.to_vec()];
        while let Some(lead) = next.last() {
            let lead = self.abs(lead)?;
            let scaled = self.normalised(&next, &lead)?;
            next = self.divide(&chain[chain.len() - 1], &scaled)?[1]
                .iter()
                .map(|own| -own)
                .collect();
            chain.push(scaled);
        }
        if let Some(repeated @ [_, .., lead]) = chain.last().map(Vec::as_slice) {
            let repeated = self.normalised(repeated, lead)?;
            let [simple, _] = self.divide(monic, &repeated)?;
            return self.monic_roots(&simple);
        }
        let mut reach = RBig::from(2);
        for own in monic {
            let [low, high] = self.bracket(own, 0)?;
            while reach < low.clone().abs().max(high.clone().abs()) + RBig::from(2) {
                reach *= RBig::from(2);
            }
        }
        let mut changes = |x: &RBig| -> Work<(RBig, usize, std::cmp::Ordering)> {
            let signs: Vec<_> = chain.iter().map(|own| self.sign_at(own, x)).try_collect()?;
            Ok((
                x.clone(),
                signs.iter().filter(|own| own.is_ne()).dedup().count(),
                signs[0],
            ))
        };
        let (mut pending, mut found) = (vec![[changes(&-&reach)?, changes(&reach)?]], Vec::new());
        while let Some([low, high]) = pending.pop() {
            match low.1.saturating_sub(high.1) {
                0 => {}
                1 if &high.0 - &low.0 <= RBig::ONE => {
                    found.push(Root {
                        coefficients: monic.to_vec(),
                        ends: [low.0, high.0],
                        is_rising: high.2.is_gt(),
                    });
                }
                _ => match changes(&((&low.0 + &high.0) / RBig::from(2)))? {
                    (root, _, sign) if sign.is_eq() => {
                        return self.roots_apart(monic, &[(-root).into(), 1.into()]);
                    }
                    middle => pending.extend([[middle.clone(), high], [low, middle]]),
                },
            }
        }
        let found = found
            .into_iter()
            .map(|own| Kind::Root(own).into())
            .collect_vec();
        match self.small_factor(monic, &found)? {
            Some(factor) => self.roots_apart(monic, &factor),
            None => Ok(found),
        }
    }

    /// A rational factor of degree 1 or 2 with real roots, whose roots then have simpler forms. Its
    /// coefficients have the polynomial's common denominator.
    fn small_factor(&mut self, monic: &[Real], roots: &[Real]) -> Work<Option<Vec<Real>>> {
        let Some(coefficients) = monic
            .iter()
            .map(Real::as_rational)
            .collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let scale = coefficients.iter().fold(RBig::ONE, |scale, own| {
            RBig::from((own * &scale).denominator().clone()) * scale
        });
        let precision = 32 + 2 * bits(&scale) + coefficients.iter().map(bits).max().unwrap_or(0);
        let near: Vec<_> = roots
            .iter()
            .map(|own| Work::Ok(self.bracket(own, precision)?[0].clone()))
            .try_collect()?;
        let lines = near.iter().map(|a| vec![-a]);
        for lower in lines.chain(
            near.iter()
                .array_combinations()
                .map(|[a, b]| vec![a * b, -(a + b)]),
        ) {
            let rounded = lower.iter().map(|own| {
                let whole = RBig::from((own * &scale).round());
                ((own * &scale - &whole).abs() < ratio(1, 1 << 16))
                    .then(|| Real::from(whole / &scale))
            });
            if let Some(factor) = rounded.chain([Some(1.into())]).collect::<Option<Vec<_>>>()
                && self.divide(monic, &factor)?[1].is_empty()
            {
                return Ok(Some(factor));
            }
        }
        Ok(None)
    }
}
