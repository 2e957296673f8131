//! Eliminates variables from polynomial equations, by Buchberger's algorithm in dictionary order. On
//! linear equations that is Gaussian elimination. All that it derives follows from the equations.

use std::collections::BTreeMap;

use super::{Calculator, Real, Signs, Work};

/// The products of coefficients after which it gives up.
const FUEL: usize = 20_000;
/// It also gives up on a coefficient of more words.
const HEAVIEST: u64 = 256;

/// The exponent of each variable.
pub(super) type Monomial = Vec<i32>;
pub(super) type Polynomial = BTreeMap<Monomial, Real>;

pub(super) struct Elimination<'e, 'c, 'a> {
    calculator: &'e mut Calculator<'c, 'a>,
    /// For each variable, whether it is known not to be 0.
    is_unit: &'e [bool],
    /// Each is monic.
    basis: Vec<Polynomial>,
    fuel: usize,
}

fn lead(polynomial: &Polynomial) -> &[i32] {
    polynomial.last_key_value().map_or(&[], |own| own.0)
}

fn combined(a: &[i32], b: &[i32], combine: impl Fn(i32, i32) -> i32) -> Monomial {
    a.iter().zip(b).map(|(a, b)| combine(*a, *b)).collect()
}

impl<'e, 'c, 'a> Elimination<'e, 'c, 'a> {
    /// A consequence in the last variable alone, with its coefficients lowest first.
    pub fn run(
        calculator: &'e mut Calculator<'c, 'a>,
        mut equations: Vec<Polynomial>,
        is_unit: &'e [bool],
    ) -> Work<Option<Vec<Real>>> {
        let mut own = Self {
            calculator,
            is_unit,
            basis: Vec::new(),
            fuel: FUEL,
        };
        equations.sort_by(|a, b| lead(b).cmp(lead(a)));
        let mut pairs: Vec<(Monomial, usize, usize)> = Vec::new();
        while own.fuel > 0 {
            let next = match equations.pop() {
                Some(equation) => own.without_units(equation),
                None => {
                    pairs.sort_by_key(|(lcm, ..)| std::cmp::Reverse(lcm.iter().sum::<i32>()));
                    let Some((lcm, a, b)) = pairs.pop() else {
                        break;
                    };
                    let mut difference = Polynomial::new();
                    own.subtract(&mut difference, &1.into(), &lcm, a)?;
                    own.subtract(&mut difference, &(-1).into(), &lcm, b)?;
                    difference
                }
            };
            let next = own.reduced(next)?;
            let Some((last, others)) = lead(&next).split_last() else {
                continue;
            };
            if others.iter().all(|own| *own == 0) {
                let mut coefficients = vec![Real::from(0); *last as usize + 1];
                next.iter().for_each(|(monomial, own)| {
                    coefficients[monomial[others.len()] as usize] = own.clone()
                });
                return Ok(Some(coefficients));
            }
            for (at, earlier) in own.basis.iter().enumerate() {
                // Where the leading monomials share no variable, the pair gives nothing new.
                if combined(lead(earlier), lead(&next), i32::min)
                    .iter()
                    .any(|own| *own > 0)
                {
                    pairs.push((
                        combined(lead(earlier), lead(&next), i32::max),
                        at,
                        own.basis.len(),
                    ));
                }
            }
            own.basis.push(next);
        }
        Ok(None)
    }

    /// Subtracts the multiple of an element of the basis that has this leading term.
    fn subtract(
        &mut self,
        target: &mut Polynomial,
        factor: &Real,
        monomial: &[i32],
        at: usize,
    ) -> Work<()> {
        let shift = combined(monomial, lead(&self.basis[at]), |a, b| a - b);
        self.fuel = if factor.weight() > HEAVIEST {
            0
        } else {
            self.fuel.saturating_sub(self.basis[at].len())
        };
        for (own, coefficient) in &self.basis[at] {
            let (key, product) = (
                combined(own, &shift, |a, b| a + b),
                self.calculator.mul(factor, coefficient)?,
            );
            let rest = self
                .calculator
                .sub(&target.remove(&key).unwrap_or(0.into()), &product)?;
            target.extend((!rest.terms().is_empty()).then_some((key, rest)));
        }
        Ok(())
    }

    /// Monic, and with no term that the basis could replace. It is 0 if the fuel ran out.
    fn reduced(&mut self, mut rest: Polynomial) -> Work<Polynomial> {
        let (mut done, mut inverse) = (Polynomial::new(), None);
        while let Some((monomial, coefficient)) =
            rest.last_key_value().map(|(a, b)| (a.clone(), b.clone()))
        {
            let divides = |own: &Polynomial| lead(own).iter().zip(&monomial).all(|(a, b)| a <= b);
            if self.fuel == 0 {
                return Ok(Polynomial::new());
            } else if let Some(at) = self.basis.iter().position(divides) {
                self.subtract(&mut rest, &coefficient, &monomial, at)?;
            } else if let Some(inverse) = &inverse {
                done.insert(
                    monomial.clone(),
                    self.calculator.mul(&coefficient, inverse)?,
                );
            } else if !self.calculator.has_sign(&coefficient, Signs::ZERO)? {
                inverse = Some(self.calculator.inverse(&coefficient)?);
                done.insert(monomial.clone(), 1.into());
            }
            rest.remove(&monomial);
        }
        Ok(self.without_units(done))
    }

    /// Divided by the highest power of each variable that is not 0. That clears negative exponents.
    fn without_units(&self, polynomial: Polynomial) -> Polynomial {
        let least = polynomial
            .keys()
            .cloned()
            .reduce(|a, b| combined(&a, &b, i32::min))
            .unwrap_or_default();
        let least: Monomial = least
            .iter()
            .zip(self.is_unit)
            .map(|(own, is_unit)| own * i32::from(*is_unit))
            .collect();
        polynomial
            .into_iter()
            .map(|(monomial, own)| (combined(&monomial, &least, |a, b| a - b), own))
            .collect()
    }
}
