//! The values of a domain that are left when the solver has done what it can.

use dashu_int::IBig;

use super::pattern::Parts;
use super::symbolic::{Frame, Solver, Sym};
use super::unknown::Unknown;

use crate::eval::{Code, Machine};
use crate::value::{Answer, Domain, Eval, Goal, Interval, Value};

/// Steps for one plain attempt, and for one that tries inner quantifiers at each of their values.
pub(super) const FUEL: u32 = 4000;
const FUEL_TO_EXPAND: u32 = 2_000_000;
/// The solver looks for a bound up to this many bits.
const FARTHEST_BOUND: usize = 1024;
/// How often the solver is asked while it lists values: at first, and after a search was cut off.
const QUESTIONS: usize = 1 << 12;
const MORE_QUESTIONS: usize = 1 << 17;

pub enum Candidates {
    /// In ascending order, and all in the domain.
    Listed(Vec<Value>),
    /// Some of these may not be in the domain.
    Integers(Interval),
    Open,
}

impl Solver<'_, '_> {
    /// Forgets all unknowns, for a new question.
    pub fn restart(&mut self, unrolls: bool) {
        self.unknowns.clear();
        (self.fuel, self.expands, self.unrolls) = (FUEL, false, unrolls);
    }

    /// Whether the assumption can hold with `unknown` inside `interval`. Nothing is narrowed.
    pub fn is_possible(
        &mut self,
        unknown: usize,
        interval: &Interval,
        assume: &mut impl FnMut(&mut Self) -> Eval<bool>,
    ) -> Eval<bool> {
        let (unknowns, expands, fuel) = (self.unknowns.clone(), self.expands, self.fuel);
        (self.expands, self.fuel) = (false, FUEL);
        let possible = self.unknowns[unknown].narrow(interval) && self.settle(assume)?;
        self.fuel = fuel.saturating_sub(FUEL - self.fuel);
        (self.unknowns, self.expands) = (unknowns, expands);
        Ok(possible)
    }

    /// Looks for ends that no comparison states outright, as for `u` in `t = 3 * u + 5 * v`, by
    /// asking whether all values beyond some point are impossible.
    pub fn tighten(
        &mut self,
        unknown: usize,
        assume: &mut impl FnMut(&mut Self) -> Eval<bool>,
    ) -> Eval<()> {
        for upwards in [true, false] {
            let Unknown {
                interval,
                among: None,
                integral: true,
            } = &self.unknowns[unknown]
            else {
                return Ok(());
            };
            let oriented = |interval: &Interval| {
                if upwards {
                    interval.clone()
                } else {
                    interval.neg()
                }
            };
            let Interval { low, high: None } = oriented(interval) else {
                continue;
            };
            let start = low.unwrap_or_default();
            let mut reaches = |solver: &mut Self, distance: &IBig| {
                solver.is_possible(
                    unknown,
                    &oriented(&Interval::at_least(&start + distance)),
                    assume,
                )
            };
            if reaches(self, &(IBig::ONE << FARTHEST_BOUND))? {
                continue;
            }
            let (mut near, mut far) = (IBig::ZERO, IBig::from(8));
            while far < IBig::ONE << FARTHEST_BOUND && reaches(self, &far)? {
                near = far.clone();
                far = if far < IBig::ONE << 16 {
                    far << 2
                } else {
                    &far * &far
                };
            }
            // Close enough when the rest is cheaper to try than to bisect.
            while &far - &near > (&near >> 3).max(IBig::from(4)) {
                let middle = (&near + &far) >> 1;
                if reaches(self, &middle)? {
                    near = middle
                } else {
                    far = middle
                }
            }
            self.unknowns[unknown].narrow(&oriented(&Interval {
                low: None,
                high: Some(start + far - IBig::ONE),
            }));
        }
        Ok(())
    }

    /// Narrows every unknown as far as the solver can. Says whether the assumption is possible.
    pub fn solve(&mut self, assume: &mut impl FnMut(&mut Self) -> Eval<bool>) -> Eval<bool> {
        for expands in [false, true] {
            (self.expands, self.fuel) = (expands, if expands { FUEL_TO_EXPAND } else { FUEL });
            if !self.settle(assume)? {
                return Ok(false);
            }
            for unknown in (0..self.unknowns.len()).filter(|_| !expands) {
                self.tighten(unknown, assume)?;
            }
            if self.unknowns.iter().all(Unknown::is_finite) {
                break;
            }
        }
        Ok(true)
    }
}

/// A solver for one quantifier, which can go on to rule out blocks of integers.
pub struct Filter<'g> {
    pub(super) domain: &'g Domain,
    goal: Goal<'g>,
}

impl<'g> Filter<'g> {
    pub fn new(domain: &'g Domain, goal: Goal<'g>) -> Self {
        Self { domain, goal }
    }

    pub(super) fn assume(&self, solver: &mut Solver, value: &Sym) -> Eval<bool> {
        Ok(solver.assume_conditions(self.domain, value.clone())?
            && match self.goal.predicate {
                Some(predicate) => solver.assume_at(
                    &Sym::Known(predicate.clone()),
                    value.clone(),
                    self.goal.want,
                )?,
                None => true,
            })
    }

    pub fn candidates(&self, machine: &mut Machine) -> Eval<Answer<Candidates>> {
        Solver::run(machine, |solver| {
            match self.narrowed(solver, false, QUESTIONS)? {
                Candidates::Open => self.narrowed(solver, true, QUESTIONS),
                found => Ok(found),
            }
        })
    }

    /// A costlier attempt, for when the candidates are open. Only this one builds collections.
    pub fn exhaust(&self, machine: &mut Machine) -> Eval<Answer<Option<Vec<Value>>>> {
        Solver::run(machine, |solver| {
            match self.narrowed(solver, true, MORE_QUESTIONS)? {
                Candidates::Listed(values) => Ok(Some(values)),
                _ => self.collections(solver, MORE_QUESTIONS),
            }
        })
    }

    fn narrowed(&self, solver: &mut Solver, split: bool, questions: usize) -> Eval<Candidates> {
        solver.restart(false);
        let Some(pattern) = solver.unknown_in(self.domain, split)? else {
            return Ok(Candidates::Listed(Vec::new()));
        };
        let is_whole = matches!(pattern.parts, Parts::Whole(_));
        if split && is_whole {
            return Ok(Candidates::Open);
        }
        let value = pattern.sym();
        let mut assume = |solver: &mut Solver| self.assume(solver, &value);
        if !solver.solve(&mut assume)? {
            return Ok(Candidates::Listed(Vec::new()));
        }
        if is_whole && solver.unknowns[0].among.is_none() {
            return Ok(match solver.unknowns.swap_remove(0) {
                unknown if unknown.integral => Candidates::Integers(unknown.interval),
                _ => Candidates::Open,
            });
        }
        let values = solver.instances(&pattern, &mut assume, questions)?;
        Ok(values.map_or(Candidates::Open, Candidates::Listed))
    }

    pub fn may_hold_within(&self, machine: &mut Machine, block: &Interval) -> Eval<bool> {
        let possible = Solver::run(machine, |solver| {
            let value = solver.unknown(Unknown::integers(block.clone()));
            self.assume(solver, &value)
        })?;
        Ok(possible != Answer::exactly(false))
    }
}

/// For each parameter of `hypotheses` that is an integer in the given interval, the interval in which
/// they can all hold. Nothing if they never can.
pub fn feasible_intervals(
    machine: &mut Machine,
    hypotheses: &Code,
    intervals: &[Option<Interval>],
) -> Eval<Answer<Option<Vec<Interval>>>> {
    Solver::run(machine, |solver| {
        let unknown =
            |own: &Option<Interval>| own.clone().map(Unknown::integers).unwrap_or_default();
        let slots = intervals
            .iter()
            .map(|own| solver.unknown(unknown(own)))
            .collect();
        let mut frame = Frame {
            slots,
            captured: [].into(),
        };
        let possible = solver.solve(&mut |solver| solver.assume(hypotheses, &mut frame, true))?;
        Ok(possible.then(|| solver.unknowns.drain(..).map(|own| own.interval).collect()))
    })
}
