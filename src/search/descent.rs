//! Hunts in floating point for a narrow failure. From a random point it moves onto the equations, into
//! the other hypotheses, and on to where the conclusion has the least room. What it finds is rounded to
//! simple fractions, for the search to decide exactly.

use dashu_ratio::RBig;
use fastrand::Rng;
use itertools::{Either, Itertools};

use super::simplex::minimise;
use crate::domain::{coordinates, point};
use crate::eval::{Code, Machine, Runtime};
use crate::export::Term;
use crate::ops::Transfer;
use crate::plan::{Region, Step};
use crate::value::{Answer, Cause, Eval, Stop, Value};

/// How far a coordinate may move when it is rounded, as a share of its size.
const ROUNDINGS: [f64; 6] = [0.2, 1e-2, 1e-4, 1e-6, 1e-9, 1e-13];
const MOST_NEWTON_STEPS: usize = 40;
const SMALLEST_RESIDUE: f64 = 1e-13;
const LARGEST_RESIDUE: f64 = 1e-7;

/// A proposition as a number, which is negative where it is true and grows as it is further from that.
enum Distance {
    All(Vec<Distance>),
    Any(Vec<Distance>),
    /// The first is the lesser.
    Order([Code; 2]),
    Equality([Code; 2], bool),
    Other(Code, bool),
}

impl Distance {
    fn new(lower: &impl Fn(&Term) -> Code, term: &Term, want: bool) -> Self {
        match term {
            Term::Not(inner) => Self::new(lower, inner, !want),
            Term::And(a, b) | Term::Or(a, b) => {
                let join = if matches!(term, Term::And(..)) == want {
                    Self::All
                } else {
                    Self::Any
                };
                join(vec![Self::new(lower, a, want), Self::new(lower, b, want)])
            }
            Term::Op(op, sides) if let [a, b] = &sides[..] => match op.transfer {
                Transfer::Le | Transfer::Lt => {
                    Self::Order(if want { [a, b] } else { [b, a] }.map(lower))
                }
                Transfer::Eq => Self::Equality([a, b].map(lower), want),
                Transfer::Iff => {
                    let both = |left: bool| {
                        Self::All(vec![
                            Self::new(lower, a, left),
                            Self::new(lower, b, left == want),
                        ])
                    };
                    Self::Any(vec![both(true), both(false)])
                }
                _ => Self::Other(lower(term), want),
            },
            _ => Self::Other(lower(term), want),
        }
    }

    /// With `is_relative`, the gap between two sides counts as a share of their size.
    fn at(&self, machine: &mut Machine, assignment: &[Value], is_relative: bool) -> Eval<f64> {
        let mut each = |parts: &[Self]| {
            parts
                .iter()
                .map(|own| own.at(machine, assignment, is_relative))
                .collect::<Eval<Vec<_>>>()
        };
        let gap = |[a, b]: [f64; 2]| {
            (a - b)
                / if is_relative {
                    a.abs() + b.abs() + f64::MIN_POSITIVE
                } else {
                    1.0
                }
        };
        Ok(match self {
            Self::All(parts) => each(parts)?.into_iter().fold(f64::MIN, f64::max),
            Self::Any(parts) => each(parts)?.into_iter().fold(f64::MAX, f64::min),
            Self::Order(sides) => pairs(machine, sides, assignment)?
                .into_iter()
                .map(gap)
                .sum(),
            Self::Equality(sides, want) => {
                let apart: f64 = pairs(machine, sides, assignment)?
                    .into_iter()
                    .map(|own| gap(own).abs())
                    .sum();
                match want {
                    true => apart - LARGEST_RESIDUE,
                    false => LARGEST_RESIDUE - apart,
                }
            }
            Self::Other(code, want) if machine.run(code, assignment)?.truth()?.value == *want => {
                f64::MIN
            }
            Self::Other(..) => 1.0,
        })
    }
}

/// The numbers that stand at the same places in two values.
fn pairs(machine: &mut Machine, sides: &[Code; 2], assignment: &[Value]) -> Eval<Vec<[f64; 2]>> {
    let mut numbers = [Vec::new(), Vec::new()];
    for (side, found) in sides.iter().zip(&mut numbers) {
        let value = machine.run(side, assignment)?.value;
        machine.traverse(value.weight())?;
        value.walk(|own| {
            found.extend((own.is_number() || own.is_beyond_fractions()).then(|| own.clone()))
        });
    }
    let pairs = numbers[0].iter().zip(&numbers[1]);
    Ok(machine
        .compute(|cx| {
            pairs
                .map(|(a, b)| Ok([cx.approximate(a)?, cx.approximate(b)?]))
                .collect()
        })?
        .value)
}

fn can_move(region: &Region, variable: usize) -> bool {
    region.claim.variables[variable].binder.ty.has_coordinates()
        && !region.plan.pinned.contains(&variable)
}

pub struct Descent<'a> {
    region: &'a Region<'a>,
    equations: Vec<[Code; 2]>,
    hypotheses: Distance,
    failure: Distance,
}

impl<'a> Descent<'a> {
    /// Nothing if no variable that is searched can move.
    pub fn new(runtime: &Runtime, region: &'a Region<'a>) -> Option<Self> {
        let plan = &region.plan;
        plan.searched().find(|own| can_move(region, *own))?;
        let lower = |term: &Term| runtime.lower(term, &plan.variables);
        let tests = plan.steps.iter().filter_map(|step| match step {
            Step::Test(own) => Some(Distance::new(&lower, &own.term, true)),
            _ => None,
        });
        let (equations, others) = tests.partition_map(|own| match own {
            Distance::Equality(sides, true) => Either::Left(sides),
            other => Either::Right(other),
        });
        let failure = Distance::new(&lower, &plan.conclusion.term, false);
        Some(Self {
            region,
            equations,
            hypotheses: Distance::All(others),
            failure,
        })
    }

    /// The assignment with these coordinates, in which any other variable that is searched stays as at
    /// `start`. It is exact if each point surely belongs to its type.
    fn assign(
        &self,
        machine: &mut Machine,
        start: &[Value],
        numbers: &mut dyn Iterator<Item = Value>,
    ) -> Eval<Answer<Vec<Value>>> {
        let (plan, mut assignment, mut exact) = (&self.region.plan, start.to_vec(), true);
        for step in &plan.steps {
            match step {
                Step::Fix(own, value) => {
                    assignment[*own] = machine.run(&value.code, &assignment)?.value
                }
                Step::Loop(own, _) if can_move(self.region, *own) => {
                    let domain = machine
                        .run(&plan.domains[*own].code, &assignment)?
                        .into_part(&mut exact);
                    let made = machine.compute(|cx| {
                        match coordinates(cx, domain.as_domain()?, None)?.is_empty() {
                            true => Ok(Some(start[*own].clone())),
                            false => point(cx, domain.as_domain()?, numbers),
                        }
                    });
                    assignment[*own] = made?.into_part(&mut exact).ok_or_else(Stop::undefined)?;
                }
                _ => {}
            }
        }
        Ok(Answer::exactly(assignment).given(exact))
    }

    fn assign_floats(&self, machine: &mut Machine, start: &[Value], x: &[f64]) -> Eval<Vec<Value>> {
        let floats = &mut x.iter().copied().map(Value::Approximate);
        Ok(self.assign(machine, start, floats)?.value)
    }

    /// The two sides of each equation between numbers.
    fn sides(&self, machine: &mut Machine, start: &[Value], x: &[f64]) -> Eval<Vec<[f64; 2]>> {
        let assignment = self.assign_floats(machine, start, x)?;
        self.equations
            .iter()
            .map(|own| pairs(machine, own, &assignment))
            .flatten_ok()
            .collect()
    }

    /// Moves onto the equations by Newton's method, with the shortest steps. Gives how far off it ends.
    fn project(&self, machine: &mut Machine, start: &[Value], x: &mut [f64]) -> Eval<f64> {
        let mut residue = 0.0;
        for _ in 0..if self.equations.is_empty() {
            0
        } else {
            MOST_NEWTON_STEPS
        } {
            let here = self.sides(machine, start, x)?;
            residue = here
                .iter()
                .map(|[a, b]| (a - b).abs() / (1.0 + a.abs() + b.abs()))
                .sum();
            if !f64::is_finite(residue) || residue < SMALLEST_RESIDUE {
                break;
            }
            // Each row is a gradient, and then the value of its equation.
            let mut rows = vec![Vec::new(); here.len()];
            for at in 0..x.len() {
                let (mut near, step) = (x.to_vec(), 1e-7 * x[at].abs().max(1e-3));
                near[at] += step;
                for ((row, [a, b]), [c, d]) in rows
                    .iter_mut()
                    .zip(&here)
                    .zip(self.sides(machine, start, &near)?)
                {
                    row.push(((c - a) - (d - b)) / step);
                }
            }
            rows.iter_mut()
                .zip(&here)
                .for_each(|(row, [a, b])| row.push(a - b));
            step_onto(rows, x);
        }
        Ok(residue)
    }

    /// First what is still to be met, and then how far from that it is.
    fn score(
        &self,
        machine: &mut Machine,
        start: &[Value],
        x: &mut [f64],
        is_relative: bool,
    ) -> Eval<(u8, f64)> {
        let residue = self.project(machine, start, x)?;
        if residue.is_nan() || residue > LARGEST_RESIDUE {
            return Ok((2, residue));
        }
        let assignment = self.assign_floats(machine, start, x)?;
        Ok(match self.hypotheses.at(machine, &assignment, false)? {
            outside if outside > 0.0 => (1, outside),
            _ => (0, self.failure.at(machine, &assignment, is_relative)?),
        })
    }

    /// The coordinates at which one descent ends, if they meet the hypotheses. `scale` is about how large
    /// they are at first.
    pub fn run(
        &self,
        machine: &mut Machine,
        start: &[Value],
        round: u64,
        scale: f64,
    ) -> Eval<Vec<f64>> {
        let (mut rng, mut x) = (Rng::with_seed(round), Vec::new());
        let mut random = std::iter::repeat_with(|| {
            let sign = if round % 4 < 2 || rng.bool() {
                1.0
            } else {
                -1.0
            };
            x.push(sign * scale * (4.0 * rng.f64() - 2.5).exp());
            Value::Approximate(x[x.len() - 1])
        });
        let _ = self.assign(machine, start, &mut random)?;
        let (best, (stage, _)) =
            minimise(x, |x| match self.score(machine, start, x, round % 2 == 1) {
                Ok((stage, distance)) if !distance.is_nan() => Some((stage, distance)),
                Err(stop) if !stop.is_recoverable() => None,
                _ => Some((3, 0.0)),
            })
            .ok_or(Cause::Inconclusive)?;
        if stage > 0 {
            Err(Cause::Inconclusive.into())
        } else {
            Ok(best)
        }
    }

    /// Assignments with fractions near these coordinates, simplest first.
    pub fn rounded(&self, machine: &mut Machine, start: &[Value], x: &[f64]) -> Vec<Vec<Value>> {
        let largest = x.iter().fold(0.0, |most: f64, own| most.max(own.abs()));
        let near = |tolerance: f64| {
            let ends = |own: &f64| {
                [-1.0, 1.0].map(|side| {
                    RBig::try_from(own + side * tolerance * own.abs().max(largest.min(1.0) * 0.1))
                        .ok()
                })
            };
            x.iter()
                .map(ends)
                .map(|[low, high]| Some(Value::from(RBig::simplest_in(low?, high?))))
                .collect::<Option<Vec<_>>>()
        };
        let all = ROUNDINGS.into_iter().filter_map(near).dedup();
        all.filter_map(|own| {
            self.assign(machine, start, &mut own.into_iter())
                .ok()?
                .if_exact()
        })
        .collect()
    }
}

/// Takes the shortest step that meets the linear equations, by making their gradients orthogonal.
fn step_onto(mut rows: Vec<Vec<f64>>, x: &mut [f64]) {
    let count = x.len();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).take(count).map(|(a, b)| a * b).sum::<f64>();
    rows.retain(|own| own.len() == count + 1);
    while let Some(row) = rows.pop() {
        let square = dot(&row, &row);
        if square > 1e-24 {
            x.iter_mut()
                .zip(&row)
                .for_each(|(own, slope)| *own -= slope * row[count] / square);
            for other in &mut rows {
                let share = dot(other, &row) / square;
                other
                    .iter_mut()
                    .zip(&row)
                    .for_each(|(own, part)| *own -= share * part);
            }
        }
    }
}
