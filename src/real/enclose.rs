//! Encloses a form, at a given precision or at ever higher ones.

use dashu_ratio::RBig;

use super::enclosure::{Enclosure, End, Precision, fraction, magnitude};
use super::form::{Atom, Function, Kind, bits};
use super::roots::Root;
use super::{Calculator, Obstacle, Real, TOO_LARGE, Work};

pub(super) const FIRST_PRECISION: usize = 64;

/// The work of one operation on enclosures, and how many of those a transcendental function takes.
fn cost(Precision(bits): Precision) -> (u64, u64) {
    let words = bits as u64 / 64;
    (300 + 8 * words * words.isqrt(), 40 + 20 * words.isqrt())
}

impl Calculator<'_, '_> {
    /// Nothing if the precision is too low for some part, such as a divisor.
    pub(super) fn enclose(&mut self, x: &Real, precision: Precision) -> Work<Option<Enclosure>> {
        let mut sum = Some(Enclosure::integer(0));
        for term in x.terms() {
            let mut product = precision.fraction(&term.coefficient);
            for (atom, exponent) in &term.powers {
                self.meter
                    .charge(cost(precision).0 * 2 * bits(exponent).min(64) as u64);
                let base = self.enclose_atom(atom, precision)?;
                product = product
                    .and_then(|own| precision.mul(&own, &precision.power(&base?, exponent)?));
            }
            self.meter.charge(2 * cost(precision).0);
            self.meter.spend(1)?;
            sum = sum.and_then(|own| precision.add(&own, &product?));
        }
        Ok(sum)
    }

    fn enclose_atom(&mut self, atom: &Atom, precision: Precision) -> Work<Option<Enclosure>> {
        let earlier = atom.known().lock().clone();
        if let Some((bits, known)) = &earlier
            && *bits == precision.0
        {
            return Ok(Some(known.clone()));
        }
        let parts = atom
            .kind()
            .parts()
            .iter()
            .map(|own| self.enclose(own, precision));
        let Some(parts) = parts.collect::<Work<Option<Vec<_>>>>()? else {
            return Ok(None);
        };
        let (step, steps) = cost(precision);
        self.meter.charge(
            step * match atom.kind() {
                Kind::Integer(_) | Kind::Sum(_) | Kind::Root(_) | Kind::Unknown(..) => 0,
                Kind::Apply(Function::Gamma, _) => 24 * precision.0 as u64,
                Kind::Cosine(_) | Kind::Pi | Kind::Exp(_) | Kind::Apply(..) => steps,
            },
        );
        self.meter.spend(1)?;
        let found = match atom.kind() {
            Kind::Unknown(..) => return Err(Obstacle::Unknown),
            Kind::Integer(number) => return Ok(Some(Enclosure::integer(number.clone()))),
            Kind::Cosine(multiple) => {
                let angle = precision
                    .pi()
                    .and_then(|pi| precision.mul(&pi, &precision.fraction(multiple)?));
                angle.and_then(|own| precision.sin_or_cos(&own, false))
            }
            Kind::Root(root) => {
                self.close_in(root, &parts, earlier.as_ref().map(|own| &own.1), precision)?
            }
            Kind::Pi => precision.pi(),
            Kind::Sum(_) => Some(parts[0].clone()),
            Kind::Exp(_) => precision.exp(&parts[0]),
            Kind::Apply(Function::Log, _) => precision.log(&parts[0]),
            Kind::Apply(own @ (Function::Sin | Function::Cos), _) => {
                precision.sin_or_cos(&parts[0], *own == Function::Sin)
            }
            Kind::Apply(Function::Arctan, _) => precision.arctan(&parts[0]),
            Kind::Apply(Function::Gamma, _) => precision.gamma(&parts[0]),
        };
        *atom.known().lock() = found.clone().map(|own| (precision.0, own));
        Ok(found)
    }

    /// By Newton's method on intervals where the slope has one sign, and otherwise by bisection.
    fn close_in(
        &mut self,
        root: &Root,
        coefficients: &[Enclosure],
        start: Option<&Enclosure>,
        precision: Precision,
    ) -> Work<Option<Enclosure>> {
        let slopes = coefficients
            .iter()
            .zip(0..)
            .skip(1)
            .map(|(own, power)| precision.mul(own, &Enclosure::integer(power)));
        let Some(slopes) = slopes.collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        // The side of the point on which the root lies, or all of `x` if that cannot be told.
        let cut = |x: Enclosure, point: &Enclosure, value: &Enclosure| match value.sign() {
            Some(sign) if sign.is_gt() == root.is_rising => Enclosure {
                high: point.high.clone(),
                ..x
            },
            Some(_) => Enclosure {
                low: point.low.clone(),
                ..x
            },
            None => x,
        };
        let probe = |x: &Enclosure| {
            let middle = Enclosure::point(precision.middle(x)?);
            let value = precision.polynomial(coefficients, &middle)?;
            Some((middle, value))
        };
        let narrower = |x: &Enclosure| {
            let (middle, value) = probe(x)?;
            let mut half = cut(x.clone(), &middle, &value);
            if value.sign().is_none() {
                // The middle may be the root itself, so the outer quarters are cut off instead.
                for (low, high) in [(&x.low, &middle.high), (&middle.low, &x.high)] {
                    let (point, value) = probe(&Enclosure {
                        low: low.clone(),
                        high: high.clone(),
                    })?;
                    half = cut(half, &point, &value);
                }
            }
            let Some(inverse) = precision.inverse(&precision.polynomial(&slopes, x)?) else {
                return Some(half);
            };
            Some(half.meet(precision.add(&middle, &precision.mul(&value, &inverse)?.neg())?))
        };
        let mut x = start.cloned().unwrap_or_else(|| root.bracket());
        while let Some(next) = narrower(&x).filter(|own| own.spread() < x.spread()) {
            self.meter
                .charge(cost(precision).0 * 6 * coefficients.len() as u64);
            self.meter.spend(1)?;
            x = next;
            if x.spread() < x.magnitude().max(-(precision.0 as isize)) - precision.0 as isize {
                break;
            }
        }
        Ok(Some(x))
    }

    /// The first thing that `read` makes of an enclosure, as the precision rises up to `most` bits.
    pub(super) fn refine<T>(
        &mut self,
        x: &Real,
        most: usize,
        mut read: impl FnMut(&Enclosure) -> Option<T>,
    ) -> Work<Option<T>> {
        let mut bits = FIRST_PRECISION;
        loop {
            let found = self
                .enclose(x, Precision(bits))?
                .as_ref()
                .and_then(&mut read);
            if found.is_some() || bits >= most {
                return Ok(found);
            }
            bits = most.min(4 * bits);
        }
    }

    /// Two fractions around the number, at most `2⁻ᵇⁱᵗˢ` apart.
    pub fn bracket(&mut self, x: &Real, bits: usize) -> Work<[RBig; 2]> {
        if let Some(exact) = x.as_rational() {
            return Ok([exact.clone(), exact]);
        }
        let (most, least) = (self.most_bits, -(bits as isize) - 2);
        let is_tight = |own: &Enclosure| own.spread() < least && own.magnitude() < most as isize;
        let found = self
            .refine(x, most, |own| is_tight(own).then(|| own.clone()))?
            .ok_or(TOO_LARGE)?;
        // An end that is very near 0 would make a very long fraction.
        let tiny = End::new(1.into(), least);
        Ok(
            [(found.low, -1), (found.high, 1)].map(|(end, side)| match magnitude(&end) < least {
                true => fraction(&tiny) * RBig::from(side),
                false => fraction(&end),
            }),
        )
    }

    /// A float near it, for what need not be exact.
    pub fn approximate(&mut self, x: &Real) -> Work<f64> {
        let mut last = None;
        self.refine(x, self.precision_for(x), |own| {
            last = Some(if own.sign().is_some() {
                own.to_f64()
            } else {
                0.0
            });
            (own.spread() < own.magnitude() - 50).then_some(())
        })?;
        last.ok_or(TOO_LARGE)
    }

    /// The bits after which a number that no theorem tells from 0 is taken to be 0.
    pub(super) fn precision_for(&self, x: &Real) -> usize {
        (256 + 4 * x.summary().bits).min(1 << 14)
    }
}
