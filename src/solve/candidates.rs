//! The bounds that the solver finds for integers by narrowing alone.

use dashu_int::IBig;

use super::bounds::Bounds;
use super::generate::Wanted;
use super::solver::{FUEL, Mode, Solver};

use super::sym::{Frame, Sym};
use crate::domain::{Integers, Wrapper, unwrapped};
use crate::eval::{Code, Machine};
use crate::value::{Answer, Domain, Eval, Goal, Interval, Listing, Value};

/// The nodes for an attempt that tries inner quantifiers at each of their values.
const FUEL_TO_EXPAND: u32 = 2_000_000;
/// The solver looks for a bound up to this many bits.
const FARTHEST_BOUND: usize = 1024;
/// So few numbers are quicker to test against an inductive predicate than to derive from it.
const FEW_OUTPUTS: usize = 4;
/// A bounded range up to this long is always finished; a longer one may be cut off.
pub const LONGEST_EXHAUSTIVE: usize = 1 << 24;

pub enum Candidates {
    /// In ascending order, and all in the domain.
    Listed(Vec<Value>),
    /// Some of these may not be in the domain.
    Integers(Interval),
    Open,
}

impl From<Option<Listing>> for Candidates {
    fn from(listing: Option<Listing>) -> Self {
        let values = |own: Listing| own.values.into_iter().map(|(_, value)| value).collect();
        listing.map_or(Self::Open, |own| Self::Listed(values(own)))
    }
}

impl Solver<'_, '_> {
    /// Whether the assumption can hold with the unknown inside `interval`. Nothing is narrowed.
    pub fn is_possible(
        &mut self,
        id: usize,
        interval: &Interval,
        assume: &mut impl FnMut(&mut Self) -> Eval<bool>,
    ) -> Eval<bool> {
        let mode = if self.mode == Mode::Expand {
            Mode::Narrow
        } else {
            self.mode
        };
        let fuel = std::mem::replace(&mut self.fuel, FUEL);
        let is_possible = self.tentatively(|solver| {
            let fits = solver.store.narrow(id, |own| own.narrow(interval));
            Ok(fits && solver.in_mode(mode, |solver| solver.settle(assume))?)
        });
        self.fuel = fuel.saturating_sub(FUEL.saturating_sub(self.fuel));
        is_possible
    }

    /// Looks for ends that no comparison states outright, as for `u` in `t = 3 * u + 5 * v`, by
    /// asking whether all values beyond some point are impossible.
    pub fn tighten(
        &mut self,
        id: usize,
        assume: &mut impl FnMut(&mut Self) -> Eval<bool>,
    ) -> Eval<()> {
        for upwards in [true, false] {
            let (
                Bounds {
                    interval,
                    among: None,
                    integral: true,
                },
                None,
            ) = (self.store.bounds(id), &self.store[id].state.shape)
            else {
                return Ok(());
            };
            let oriented = |own: &Interval| if upwards { own.clone() } else { own.neg() };
            let Interval { low, high: None } = oriented(interval) else {
                continue;
            };
            let start = low.unwrap_or_default();
            let mut reaches = |solver: &mut Self, distance: &IBig| {
                solver.is_possible(
                    id,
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
            let within = oriented(&Interval {
                low: None,
                high: Some(start + far - IBig::ONE),
            });
            self.store.narrow(id, |own| own.narrow(&within));
        }
        Ok(())
    }

    /// Narrows the unknowns that there are as far as it can. Says whether the assumption is possible.
    fn solve(&mut self, assume: &mut impl FnMut(&mut Self) -> Eval<bool>) -> Eval<bool> {
        let sought = (0..self.store.len()).filter(|id| self.store[*id].place.is_sought);
        let sought: Vec<_> = sought.collect();
        for (mode, fuel) in [(Mode::Narrow, FUEL), (Mode::Expand, FUEL_TO_EXPAND)] {
            (self.mode, self.fuel) = (mode, fuel);
            if !self.settle(assume)? {
                return Ok(false);
            }
            for id in sought.iter().filter(|_| mode == Mode::Narrow) {
                self.tighten(*id, assume)?;
            }
            if sought.iter().all(|id| self.is_finite(*id)) {
                break;
            }
        }
        Ok(true)
    }

    /// Assumes the conditions of the subtypes around a number.
    fn assume_admitted(&mut self, domain: &Domain, value: &Sym) -> Eval<bool> {
        let Some(wrapper) = domain.of_kind::<Wrapper>() else {
            return Ok(true);
        };
        let base = self.compute(|cx| wrapper.base(cx))?;
        Ok(self.assume_admitted(&base, value)? && self.assume_wrapped(wrapper, value)?)
    }
}

impl Wanted<'_> {
    /// What narrowing, or a hasty search, leaves of the domain.
    pub(super) fn candidates(
        &self,
        machine: &mut Machine,
        factors_large_numbers: bool,
    ) -> Eval<Answer<Candidates>> {
        let base = machine.speculate(|m| m.compute(|cx| unwrapped(cx, self.domain)))?;
        let Some(Integers(interval)) = base.as_ref().and_then(Domain::of_kind) else {
            let listing = machine.speculate(|machine| self.list(machine, true))?;
            return Ok(Answer::exactly(listing.flatten().into()));
        };
        if interval.is_empty() {
            return Ok(Answer::exactly(Candidates::Listed(Vec::new())));
        }
        let mut has_met_relation = false;
        let narrowed = Solver::run(machine, Mode::Narrow, |solver| {
            solver.factors_large_numbers = factors_large_numbers;
            let value = solver.sought(Some(interval.clone()));
            if !solver.solve(&mut |solver| self.assume_number(solver, &value))? {
                return Ok(Candidates::Listed(Vec::new()));
            }
            has_met_relation = solver.has_met_relation;
            let Bounds {
                interval, among, ..
            } = solver.store.bounds(0).clone();
            Ok(match among {
                Some(own) => {
                    Candidates::Listed(solver.compute(|cx| cx.admitted(self.domain, own.to_vec()))?)
                }
                None => Candidates::Integers(interval),
            })
        })?;
        // Only a search follows the rules of an inductive predicate to its outputs.
        if has_met_relation
            && matches!(&narrowed.value, Candidates::Integers(own) if own.count().is_none_or(|count| count > FEW_OUTPUTS))
            && let Some(found @ Some(_)) = machine.speculate(|machine| self.list(machine, true))?
        {
            return Ok(Answer::exactly(found.into()));
        }
        Ok(narrowed)
    }

    fn assume_number(&self, solver: &mut Solver, value: &Sym) -> Eval<bool> {
        Ok(solver.assume_admitted(self.domain, value)? && self.assume(solver, value)?)
    }

    pub(super) fn may_hold_within(&self, machine: &mut Machine, block: &Interval) -> Eval<bool> {
        let is_possible = Solver::run(machine, Mode::Narrow, |solver| {
            let value = solver.sought(Some(block.clone()));
            self.assume_number(solver, &value)
        })?;
        Ok(is_possible != Answer::exactly(false))
    }
}

/// As [`crate::value::Host::generate`].
pub fn values(
    machine: &mut Machine,
    domain: &Domain,
    cap: Option<u64>,
) -> Eval<Answer<Option<Listing>>> {
    let wanted = Wanted {
        cap,
        ..Wanted::new(domain, Goal::new(None, true))
    };
    let base = machine.compute(|cx| unwrapped(cx, domain))?;
    if cap.is_some() || base.value.of_kind::<Integers>().is_none() {
        return wanted.list(machine, false);
    }
    let Answer { value, exact } = wanted.candidates(machine, true)?;
    let found = match value {
        Candidates::Listed(values) => Answer::exactly(Some(values)),
        Candidates::Integers(own) if let Some(count @ ..=LONGEST_EXHAUSTIVE) = own.count() => {
            machine.compute(|cx| {
                cx.reserve_listing(count / 4)?;
                cx.admitted(domain, own.values().map(Value::from).collect())
                    .map(Some)
            })?
        }
        Candidates::Integers(_) | Candidates::Open => Answer::exactly(None),
    };
    Ok(found.given(exact).map(|own| own.map(Listing::whole)))
}

/// For each parameter of `hypotheses` that is an integer in the given interval, the interval in which
/// they can all hold. Nothing if they never can.
pub fn feasible_intervals(
    machine: &mut Machine,
    hypotheses: &Code,
    intervals: &[Option<Interval>],
) -> Eval<Answer<Option<Vec<Interval>>>> {
    Solver::run(machine, Mode::Narrow, |solver| {
        let mut frame = Frame::new(
            intervals
                .iter()
                .map(|own| solver.sought(own.clone()))
                .collect(),
        );
        let is_possible =
            solver.solve(&mut |solver| solver.assume(hypotheses, &mut frame, true))?;
        Ok(is_possible.then(|| {
            frame
                .slots
                .iter()
                .map(|own| solver.store.interval(own))
                .collect()
        }))
    })
}
