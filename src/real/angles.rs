//! Trigonometric functions. They are algebraic at rational multiples of `π`.

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::form::{Function, Kind, Term, is_whole, ratio};
use super::{Calculator, Real, Signs, Work};

/// Up to this multiple of an unknown or of an arctangent, a sine is written in those of the angle itself.
const LARGEST_MULTIPLE: u8 = 12;
/// An arctangent is recognised if it is a multiple of `π` over this.
const FINEST_TURN: u32 = 840;

/// The sine and the cosine of an angle.
type Turn = [Real; 2];

impl Calculator<'_, '_> {
    fn compose(&mut self, [s, c]: &Turn, [t, d]: &Turn) -> Work<Turn> {
        let [sd, ct, cd, st] = [
            self.mul(s, d)?,
            self.mul(c, t)?,
            self.mul(c, d)?,
            self.mul(s, t)?,
        ];
        Ok([self.add(&sd, &ct)?, self.sub(&cd, &st)?])
    }

    /// The cosine of this multiple of `π`.
    fn cos_pi(&mut self, multiple: &RBig) -> Work {
        let turns = multiple / RBig::from(2);
        let multiple = (&turns - RBig::from(turns.round())).abs() * RBig::from(2);
        if multiple > ratio(1, 2) {
            return Ok(-&self.cos_pi(&(RBig::ONE - multiple))?);
        }
        // Each value is (a + √b) / 4.
        let known = [
            ((0, 1), 4, 0),
            ((1, 6), 0, 12),
            ((1, 5), 1, 5),
            ((1, 4), 0, 8),
            ((1, 3), 2, 0),
            ((2, 5), -1, 5),
            ((1, 2), 0, 0),
        ];
        let Some((_, a, b)) = known
            .into_iter()
            .find(|((p, q), ..)| multiple == ratio(*p, *q))
        else {
            return Ok(Kind::Cosine(multiple).into());
        };
        let root = self.sqrt(&b.into())?;
        Ok(self.add(&a.into(), &root)?.scaled(&ratio(1, 4)))
    }

    fn turn_pi(&mut self, multiple: &RBig) -> Work<Turn> {
        Ok([
            self.cos_pi(&(ratio(1, 2) - multiple))?,
            self.cos_pi(multiple)?,
        ])
    }

    /// For a term that is worth taking out of its sum.
    fn turn_apart(
        &mut self,
        Term {
            powers,
            coefficient,
        }: &Term,
    ) -> Work<Option<Turn>> {
        let [(atom, once)] = &powers[..] else {
            return Ok(None);
        };
        let count = u8::try_from(coefficient.clone().abs().floor()).ok();
        let count = count.filter(|own| is_whole(coefficient) && *own <= LARGEST_MULTIPLE);
        let (unit, count) = match (atom.kind(), count) {
            _ if !once.is_one() => return Ok(None),
            (Kind::Pi, _) => return self.turn_pi(coefficient).map(Some),
            (Kind::Unknown(..), Some(count)) => (atoms_of_turn(&atom.value()), count),
            (Kind::Apply(Function::Arctan, slope), Some(count)) => {
                let square = self.mul(slope, slope)?;
                let square = self.add(&square, &1.into())?;
                let cosine = self.power(&square, &ratio(-1, 2))?;
                ([self.mul(slope, &cosine)?, cosine], count)
            }
            _ => return Ok(None),
        };
        let [sine, cosine] =
            (1..count).try_fold(unit.clone(), |total, _| self.compose(&total, &unit))?;
        Ok(Some([
            if *coefficient < RBig::ZERO {
                -&sine
            } else {
                sine
            },
            cosine,
        ]))
    }

    pub fn sin_cos(&mut self, x: &Real) -> Work<Turn> {
        let (mut total, mut rest) = ([0, 1].map(Real::from), Vec::new());
        for term in x.terms() {
            match self.turn_apart(term)? {
                Some(turn) => total = self.compose(&total, &turn)?,
                None => rest.push(term.clone()),
            }
        }
        match rest.is_empty() {
            true => Ok(total),
            false => self.compose(&total, &atoms_of_turn(&Real::of(rest))),
        }
    }

    pub fn arctan(&mut self, x: &Real) -> Work {
        if x.content() < RBig::ZERO {
            return Ok(-&self.arctan(&-x)?);
        }
        if !x.has_unknown() && !x.summary().is_transcendental {
            let steps = self.approximate(x)?.atan() / std::f64::consts::PI * f64::from(FINEST_TURN);
            if (steps - steps.round()).abs() < 1e-9 {
                let multiple = ratio(steps.round() as i32, FINEST_TURN);
                let [sine, cosine] = self.turn_pi(&multiple)?;
                let product = self.mul(x, &cosine)?;
                let difference = self.sub(&product, &sine)?;
                if self.is_surely_zero(&difference)? {
                    return Ok(Real::pi().scaled(&multiple));
                }
            }
        }
        Ok(Kind::Apply(Function::Arctan, x.clone()).into())
    }

    /// Beyond `-1` and `1` it stays at its values there.
    pub fn arcsin(&mut self, x: &Real) -> Work {
        let square = self.mul(x, x)?;
        let square = self.sub(&1.into(), &square)?;
        if !self.has_sign(&square, Signs::POSITIVE)? {
            let sign = if self.has_sign(x, Signs::POSITIVE)? {
                1
            } else {
                -1
            };
            return Ok(Real::pi().scaled(&ratio(sign, 2)));
        }
        let secant = self.power(&square, &ratio(-1, 2))?;
        let slope = self.mul(x, &secant)?;
        self.arctan(&slope)
    }
}

/// An angle and its negative share their atoms.
fn atoms_of_turn(angle: &Real) -> Turn {
    let is_negated = angle.content() < RBig::ZERO;
    let angle = if is_negated { -angle } else { angle.clone() };
    let [sine, cosine] =
        [Function::Sin, Function::Cos].map(|own| Real::from(Kind::Apply(own, angle.clone())));
    [if is_negated { -&sine } else { sine }, cosine]
}
