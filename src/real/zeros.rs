//! The values that one unknown can have where some forms are 0.
//!
//! Each atom with an unknown in it becomes a variable of a system of polynomials. A radical brings the
//! equation that defines it, and a sine the one that ties it to its cosine. All variables are then
//! eliminated but the unknown itself, or a function of it that can be undone.

use std::collections::BTreeMap;

use dashu_base::Gcd;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::eliminate::{Elimination, Polynomial};
use super::form::{Atom, Function, Kind, Power, Term, ratio};
use super::{Calculator, Fact, Obstacle, Real, Signs, TOO_LARGE, Work};

const HIGHEST_EXPONENT: i32 = 1 << 12;
const MOST_VARIABLES: usize = 24;
/// The periods around 0 in which the solutions for an angle are listed.
const PERIODS: [i32; 3] = [0, 1, -1];

#[derive(Default)]
pub struct Zeros {
    /// In any order. Some may come twice, or solve only a consequence of the equations.
    pub points: Vec<Real>,
    /// There are no others.
    pub is_whole: bool,
}

impl Zeros {
    pub fn none() -> Self {
        Self {
            points: Vec::new(),
            is_whole: true,
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.points.extend(other.points);
        self.is_whole &= other.is_whole;
    }
}

/// For each atom, the degree of the root of it that is the variable, and whether it is surely not 0.
type Variables = BTreeMap<Atom, (u32, bool)>;

fn gather(x: &Real, probe: u64, found: &mut Variables) -> Work<()> {
    let powers = x.terms().iter().flat_map(|own| &own.powers);
    for (atom, exponent) in powers.filter(|own| own.0.summary().probe == probe) {
        if let (Kind::Sum(inner), false) = (atom.kind(), found.contains_key(atom)) {
            gather(inner, probe, found)?;
        }
        let own = u16::try_from(exponent.denominator())
            .map_err(|_| TOO_LARGE)?
            .into();
        let (degree, is_unit) = found.entry(atom.clone()).or_insert((1, false));
        *degree = u32::checked_mul(*degree / degree.gcd(own), own).ok_or(TOO_LARGE)?;
        *is_unit |= atom.is_positive(exponent) || *exponent < RBig::ZERO;
    }
    Ok(())
}

/// Whether `unknown` is the only one of its probe within the atom.
fn has_only(atom: &Atom, unknown: &Atom) -> bool {
    let inner = atom
        .kind()
        .parts()
        .iter()
        .flat_map(Real::terms)
        .flat_map(|own| &own.powers);
    match atom.kind() {
        _ if atom.summary().probe != unknown.summary().probe => true,
        Kind::Unknown(..) => atom == unknown,
        _ => inner.into_iter().all(|own| has_only(&own.0, unknown)),
    }
}

impl Calculator<'_, '_> {
    /// Where the facts that say "it is 0" all hold. The others only tell which unknowns are not 0.
    pub fn zeros(&mut self, facts: &[Fact], unknown: &Real) -> Work<Zeros> {
        let (unknown, was_exact) = (
            &unknown.terms()[0].powers[0].0,
            std::mem::replace(&mut self.exact, true),
        );
        let equations = facts
            .iter()
            .filter(|own| own.signs == Signs::ZERO)
            .map(|own| own.form.clone());
        let units = facts
            .iter()
            .filter(|own| !own.signs.contains(std::cmp::Ordering::Equal))
            .map(|own| &own.form);
        let found = self.solve(&equations.collect_vec(), &units.collect_vec(), unknown);
        let is_exact = std::mem::replace(&mut self.exact, was_exact);
        match found {
            Ok(found) => Ok(Zeros {
                is_whole: found.is_whole && is_exact,
                ..found
            }),
            Err(Obstacle::Unknown | TOO_LARGE) => Ok(Zeros::default()),
            Err(limit) => Err(limit),
        }
    }

    fn solve(&mut self, equations: &[Real], units: &[&Real], unknown: &Atom) -> Work<Zeros> {
        let equations: Vec<_> = equations
            .iter()
            .map(|own| self.numerator(own))
            .try_collect()?;
        if let Some(found) = self.solve_as_written(&equations, units, unknown)? {
            return Ok(found);
        }
        let probe = unknown.summary().probe;
        for takes_logarithms in [false, true] {
            // Logarithms of products are of use only beside an equation that has some already.
            let is_logarithm = |atom: &Atom| {
                atom.summary().probe == probe
                    && matches!(atom.kind(), Kind::Apply(Function::Log, _))
            };
            let mut atoms = equations
                .iter()
                .flat_map(Real::terms)
                .flat_map(|own| &own.powers);
            if takes_logarithms && !atoms.any(|own| is_logarithm(&own.0)) {
                break;
            }
            let rewritten: Vec<_> = equations
                .iter()
                .map(|own| self.rewritten(own, probe, takes_logarithms.then_some(units)))
                .try_collect()?;
            if rewritten != equations
                && let Some(found) = self.solve_as_written(&rewritten, units, unknown)?
            {
                return Ok(found);
            }
        }
        Ok(Zeros::default())
    }

    fn solve_as_written(
        &mut self,
        equations: &[Real],
        units: &[&Real],
        unknown: &Atom,
    ) -> Work<Option<Zeros>> {
        let mut variables = Variables::from([(unknown.clone(), (1, false))]);
        equations
            .iter()
            .try_for_each(|own| gather(own, unknown.summary().probe, &mut variables))?;
        if variables.len() > MOST_VARIABLES || equations.is_empty() {
            return Ok(None);
        }
        let can_be_undone = |atom: &&Atom| {
            !matches!(atom.kind(), Kind::Sum(_) | Kind::Apply(Function::Gamma, _))
                && has_only(atom, unknown)
        };
        for kept in variables.keys().filter(can_be_undone) {
            let order = variables
                .iter()
                .rev()
                .sorted_by_key(|own| own.0 == kept)
                .collect_vec();
            let is_unit = order
                .iter()
                .map(|(atom, own)| own.1 || units.contains(&&atom.value()))
                .collect_vec();
            let order = order
                .into_iter()
                .map(|(atom, own)| (atom, own.0))
                .collect_vec();
            let system = self.system(equations, &order, unknown.summary().probe)?;
            let Some(consequence) = Elimination::run(self, system, &is_unit)? else {
                continue;
            };
            let mut found = Zeros::none();
            for value in self.roots(consequence)?.ok_or(Obstacle::Unknown)? {
                found.absorb(self.undo(kept, variables[kept].0, &value, unknown)?);
            }
            return Ok(Some(found));
        }
        Ok(None)
    }

    fn system(
        &mut self,
        equations: &[Real],
        order: &[(&Atom, u32)],
        probe: u64,
    ) -> Work<Vec<Polynomial>> {
        let mut system: Vec<_> = equations
            .iter()
            .map(|own| self.polynomial(own, order, probe))
            .try_collect()?;
        let power = |at: usize, exponent: i32| {
            (0..order.len())
                .map(|own| exponent * i32::from(own == at))
                .collect_vec()
        };
        for (at, (atom, degree)) in order.iter().enumerate() {
            match atom.kind() {
                Kind::Sum(inner) => {
                    let mut definition = self.polynomial(inner, order, probe)?;
                    definition.insert(power(at, *degree as i32), (-1).into());
                    system.push(definition);
                }
                Kind::Apply(Function::Sin, angle) => {
                    let cosine = order
                        .iter()
                        .position(|own| *own.0.kind() == Kind::Apply(Function::Cos, angle.clone()));
                    let circle =
                        |other| [(power(at, 2), 1), (power(other, 2), 1), (power(at, 0), -1)];
                    system.extend(cosine.map(|own| {
                        circle(own)
                            .into_iter()
                            .map(|(key, own)| (key, own.into()))
                            .collect()
                    }));
                }
                _ => {}
            }
        }
        Ok(system)
    }

    fn polynomial(&mut self, x: &Real, order: &[(&Atom, u32)], probe: u64) -> Work<Polynomial> {
        let classes = self
            .classes(x, |atom| atom.summary().probe == probe)?
            .into_iter();
        classes
            .map(|(powers, coefficient)| {
                let exponent = |(atom, degree): &(&Atom, u32)| {
                    let own = powers
                        .iter()
                        .find(|own| own.0 == **atom)
                        .map(|own| &own.1 * RBig::from(*degree));
                    i32::try_from(own.unwrap_or_default().floor())
                        .ok()
                        .filter(|own| own.unsigned_abs() <= HIGHEST_EXPONENT as u32)
                        .ok_or(TOO_LARGE)
                };
                Ok((order.iter().map(exponent).try_collect()?, coefficient))
            })
            .collect()
    }

    /// Where this root of the atom has the value.
    fn undo(&mut self, atom: &Atom, degree: u32, value: &Real, unknown: &Atom) -> Work<Zeros> {
        let mut found = Zeros::none();
        let arguments = match atom.kind() {
            Kind::Exp(_) if self.has_sign(value, Signs::POSITIVE)? => {
                vec![self.log(value)?.scaled(&degree.into())]
            }
            Kind::Exp(_) => Vec::new(),
            Kind::Apply(Function::Log, _) => vec![self.exp(value)?],
            Kind::Apply(Function::Arctan, _) => {
                let [sine, cosine] = self.sin_cos(value)?;
                vec![self.div(&sine, &cosine)?]
            }
            Kind::Apply(function, _) => {
                let angles = self.angles(value, *function == Function::Sin)?;
                found.is_whole = angles.is_empty();
                angles
            }
            _ => {
                return Ok(Zeros {
                    points: vec![value.clone()],
                    is_whole: true,
                });
            }
        };
        for argument in arguments {
            let equation = self.sub(&atom.kind().parts()[0], &argument)?;
            found.absorb(self.solve(&[equation], &[], unknown)?);
        }
        Ok(found)
    }

    /// Some of the angles with this sine or cosine, if there are any.
    fn angles(&mut self, value: &Real, is_sine: bool) -> Work<Vec<Real>> {
        let size = self.abs(value)?;
        if self.compare(&size, &1.into())?.is_gt() {
            return Ok(Vec::new());
        }
        let arcsine = self.arcsin(value)?;
        // Each is the arcsine or its negative, plus so many quarter turns.
        let both = if is_sine {
            [(arcsine.clone(), 0), (-&arcsine, 2)]
        } else {
            [(-&arcsine, 1), (arcsine, -1)]
        };
        let all = PERIODS.into_iter().cartesian_product(both);
        all.map(|(period, (angle, quarters))| {
            self.add(&angle, &Real::pi().scaled(&ratio(4 * period + quarters, 2)))
        })
        .collect()
    }

    /// A form that is 0 where `x` is: without logarithms if it is a sum of those, or without
    /// exponentials if it equates two products of them. Given the `units`, it keeps logarithms, and
    /// takes those of two products of units.
    fn rewritten(&mut self, x: &Real, probe: u64, units: Option<&[&Real]>) -> Work {
        let classes = self.classes(x, |atom| atom.summary().probe == probe)?;
        let atoms = || {
            classes
                .iter()
                .flat_map(|own| &own.0)
                .map(|own| own.0.kind())
        };
        let is_linear = classes
            .iter()
            .all(|(powers, _)| powers.len() <= 1 && powers.iter().all(|own| own.1.is_one()));
        let is_factor = |(atom, _): &Power| match atom.kind() {
            Kind::Exp(_) => true,
            Kind::Apply(..) => false,
            _ => units.is_some_and(|own| own.contains(&&atom.value())),
        };
        let result = match &classes[..] {
            [.., (_, scale)]
                if is_linear
                    && units.is_none()
                    && atoms().all(|own| matches!(own, Kind::Apply(Function::Log, _)))
                    && !self.has_sign(scale, Signs::ZERO)? =>
            {
                let mut terms = Vec::new();
                for (powers, own) in &classes {
                    let factor = self.div(own, scale)?;
                    terms.extend(
                        factor
                            .terms()
                            .iter()
                            .map(|own| own.times(&Term::of(powers.clone()))),
                    );
                }
                let exponent = self.sum(terms)?;
                let power = self.exp(&exponent)?;
                self.sub(&power, &1.into())?
            }
            [(these, a), (those, b)]
                if these.iter().chain(those).all(is_factor)
                    && !self.has_sign(a, Signs::ZERO)? =>
            {
                let quotient = self.div(&-b, a)?;
                if self.has_sign(&quotient, Signs::ZERO)? {
                    return Ok(x.clone());
                }
                let one = self.times_term(
                    &quotient,
                    &Term::of(those.clone()).times(&Term::of(these.clone()).inverse()),
                )?;
                self.log(&one)?
            }
            _ => return Ok(x.clone()),
        };
        self.numerator(&result)
    }
}
