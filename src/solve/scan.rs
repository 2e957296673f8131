//! Visits the values of a domain that can matter to a quantifier or a set.

use std::ops::ControlFlow::{self, Break, Continue};

use dashu_base::BitTest;
use dashu_int::IBig;
use rustc_hash::FxHashSet;

use super::algebra::has_no_witness;
use super::candidates::{Candidates, LONGEST_EXHAUSTIVE};
use super::cells::{decompose, is_line};
use super::equations::{Free, Purpose, points, solutions};
use super::generate::Wanted;

use crate::domain::{Integers, Reals, coordinates, point, unwrapped};
use crate::eval::Machine;
use crate::limits::Limit;
use crate::value::{
    Answer, Cause, Cell, Context, Coverage, Domain, Eval, Goal, Host, Interval, Listing, Value,
    Visitor,
};

/// So few values are quicker to try than to reason about.
const FEW: usize = 32;
/// So few values with parts are quicker to list than to build.
const FEW_WITH_PARTS: usize = 1 << 10;
/// How much further than an unbounded one such a long range is searched.
const LONG_RANGE_FACTOR: u64 = 64;

/// The questions about blocks that the solver may fail to answer before it is no longer asked. It is
/// enough to bisect a block of 2⁴⁸ integers down to a single solution.
const CREDIT: i64 = 48;

struct Scan<'s, 'v, 'a> {
    domain: &'s Domain,
    goal: Goal<'s>,
    visitor: &'s mut Visitor<'v, Machine<'a>>,
    /// Whether all that went into choosing the values was exact.
    exact: bool,
    tried: u64,
    /// Where the search is cut off, if anywhere.
    window: Option<u64>,
    /// Each block that the solver cannot rule out costs 1, and each that it can earns 2.
    credit: i64,
    /// The values visited, where a second pass may follow.
    seen: Option<FxHashSet<Value>>,
    /// Those that were found by solving, and are not visited again.
    solved: Vec<Value>,
}

/// As [`crate::value::Host::scan`]. One that is cut off is inexact.
pub fn scan<'a>(
    machine: &mut Machine<'a>,
    domain: &Domain,
    goal: Goal,
    visitor: &mut Visitor<Machine<'a>>,
) -> Eval<Answer<Coverage>> {
    let mut scan = Scan {
        domain,
        goal,
        visitor,
        exact: true,
        tried: 0,
        window: None,
        credit: 0,
        seen: None,
        solved: Vec::new(),
    };
    // A listing that is wanted only if it is short must not get other answers for that.
    let longest_listing = std::mem::replace(&mut machine.longest_listing, usize::MAX);
    machine.scans += 1;
    let flow = scan.run(machine);
    machine.scans -= 1;
    machine.longest_listing = longest_listing;
    let coverage = match flow? {
        Break(coverage) => coverage,
        // Narrowing does not show that every real number was tried, and may have given one of those
        // that were solved for again, in another form.
        Continue(())
            if domain.of_kind::<Reals>().is_some() || !scan.solved.iter().all(Value::is_ground) =>
        {
            Coverage::CutOff { tried: scan.tried }
        }
        Continue(()) => Coverage::Whole,
    };
    let is_cut_off = matches!(coverage, Coverage::CutOff { .. });
    if is_cut_off && !machine.cutoff.window(goal.want).1 {
        return Err(Cause::Inconclusive.into());
    }
    Ok(Answer::exactly(coverage).given(scan.exact && !is_cut_off))
}

impl<'a> Scan<'_, '_, 'a> {
    fn compute<T>(
        &mut self,
        machine: &mut Machine,
        work: impl FnOnce(&mut Context, &Domain) -> Eval<T>,
    ) -> Eval<T> {
        Ok(machine
            .compute(|cx| work(cx, self.domain))?
            .into_part(&mut self.exact))
    }

    fn has_few_values(&self, machine: &mut Machine) -> Eval<bool> {
        let has_few = |cx: &mut Context| {
            let base = unwrapped(cx, self.domain)?;
            Ok(base.of_kind::<Integers>().is_none()
                && cx.few_elements(&base, FEW_WITH_PARTS)?.is_some())
        };
        Ok(machine.speculate(|machine| machine.compute(|cx| has_few(cx)))? == Some(true))
    }

    /// The costlier attempt to list all values that matter, for when the search was cut off.
    fn exhaust(&self, machine: &mut Machine, wanted: &Wanted) -> Eval<Option<Vec<Value>>> {
        let listing = machine.speculate(|machine| wanted.list(machine, false))?;
        Ok(match listing.flatten().into() {
            Candidates::Listed(values) => Some(values),
            Candidates::Integers(_) | Candidates::Open => None,
        })
    }

    /// For a domain with coordinates: visits the values that the comparisons in the predicate single out.
    fn by_solving(&mut self, machine: &mut Machine<'a>) -> Eval<ControlFlow<Coverage>> {
        let (domain, goal, mut has_interval) = (self.domain, self.goal, false);
        let flow = if machine.is_scripted && domain.of_kind::<Reals>().is_some() {
            let singled_out = self.instances(machine)?;
            self.visit_solved(machine, singled_out)?
                .map_continue(|()| false)
        } else if is_line(machine, domain)? {
            decompose(machine, domain, goal, &mut |machine, cell, _| {
                has_interval |= matches!(cell, Cell::Open { .. });
                let (Cell::Point(number) | Cell::Open { sample: number, .. }) = cell;
                let own =
                    self.compute(machine, |cx, own| point(cx, own, &mut [number].into_iter()))?;
                self.visit_solved(machine, own)
            })?
        } else {
            let has_points = |machine: &mut Machine| {
                machine.compute(|cx| Ok(!coordinates(cx, domain, None)?.is_empty()))
            };
            if machine.is_scripted || machine.speculate(has_points)? != Some(true) {
                return Ok(Continue(()));
            }
            let found = machine.speculate(|machine| {
                points(machine, domain, &Free::Nothing, &mut |machine, own, _| {
                    let truth = goal
                        .predicate
                        .map(|predicate| machine.apply(predicate, own)?.truth());
                    Ok(truth.transpose()? != Some(Answer::exactly(!goal.want)))
                })
            })?;
            let Listing {
                values, complete, ..
            } = found.unwrap_or_default();
            self.visit_solved(machine, values.into_iter().map(|own| own.1))?
                .map_continue(|()| complete)
        };
        Ok(match flow {
            Break(()) => Break(Coverage::Stopped),
            Continue(true) if !has_interval => Break(Coverage::Whole),
            Continue(_) => Continue(()),
        })
    }

    /// While unknowns are solved for, the line cannot be cut into cells. The numbers that the predicate
    /// singles out still give the best equations, as `r` does in `∀ x, f x = 0 ↔ x = r`.
    fn instances(&self, machine: &mut Machine) -> Eval<Vec<Value>> {
        let (Some(predicate), 0) = (self.goal.predicate, machine.inquiries) else {
            return Ok(Vec::new());
        };
        machine.inquiries += 1;
        let zeros = solutions(machine, Purpose::Instances, &mut |machine, unknowns| {
            let unknown = unknowns.next().ok_or(Cause::Inconclusive)?;
            Ok(machine.apply(predicate, unknown)?.truth()? != Answer::exactly(!self.goal.want))
        });
        machine.inquiries -= 1;
        Ok(zeros?.points.into_iter().map(Value::from).collect())
    }

    fn visit_solved(
        &mut self,
        machine: &mut Machine<'a>,
        values: impl IntoIterator<Item = Value>,
    ) -> Eval<ControlFlow<()>> {
        for value in values {
            if self.visit(machine, &value, true)?.is_break() {
                return Ok(Break(()));
            }
            self.solved.push(value);
        }
        Ok(Continue(()))
    }

    fn run(&mut self, machine: &mut Machine<'a>) -> Eval<ControlFlow<Coverage>> {
        if self.domain.of_kind::<Integers>().is_none()
            && let Break(coverage) = self.by_solving(machine)?
        {
            return Ok(Break(coverage));
        }
        let wanted = Wanted::new(self.domain, self.goal);
        let candidates = match self.domain.of_kind() {
            Some(Integers(interval)) if interval.count().is_some_and(|count| count <= FEW) => {
                Candidates::Integers(interval.clone())
            }
            _ if self.has_few_values(machine)? => Candidates::Open,
            _ => wanted
                .candidates(machine, false)?
                .into_part(&mut self.exact),
        };
        let window = machine
            .cutoff
            .window(self.goal.want)
            .0
            .max(self.goal.least_tries);
        match candidates {
            Candidates::Listed(values) => self.visit_all(machine, &values),
            Candidates::Integers(interval) => {
                if interval
                    .count()
                    .is_none_or(|count| count > LONGEST_EXHAUSTIVE)
                {
                    self.window = Some(if interval.is_bounded() {
                        window * LONG_RANGE_FACTOR
                    } else {
                        window
                    });
                    self.seen = interval.is_bounded().then(FxHashSet::default);
                }
                match self.integers(machine, &wanted, &interval)? {
                    Break(Coverage::CutOff { .. })
                        if interval.is_bounded()
                            && let Candidates::Listed(all) =
                                wanted.candidates(machine, true)?.into_part(&mut self.exact) =>
                    {
                        self.visit_rest(machine, &all)
                    }
                    flow => Ok(flow),
                }
            }
            Candidates::Open => {
                match self.compute(machine, |cx, own| cx.list(own, None)) {
                    Ok(all) if all.complete => {
                        return self.visit_all(machine, all.values.iter().map(|(_, v)| v));
                    }
                    Err(stop) if stop.limit() != Some(Limit::CollectionSize) => return Err(stop),
                    _ => self.window = Some(window),
                }
                self.seen = Some(FxHashSet::default());
                match self.by_size(machine, window)? {
                    Break(Coverage::CutOff { .. })
                        if let Some(all) = self.exhaust(machine, &wanted)? =>
                    {
                        self.visit_rest(machine, &all)
                    }
                    flow => Ok(flow),
                }
            }
        }
    }

    fn visit(
        &mut self,
        machine: &mut Machine<'a>,
        value: &Value,
        is_admitted: bool,
    ) -> Eval<ControlFlow<Coverage>> {
        if self.window.is_some_and(|window| self.tried >= window) {
            return Ok(Break(Coverage::CutOff { tried: self.tried }));
        }
        if self.solved.contains(value) {
            return Ok(Continue(()));
        }
        machine.spend(1)?;
        machine.visits += 1;
        self.tried += 1;
        if let Some(seen) = &mut self.seen {
            seen.insert(value.clone());
        }
        if !is_admitted && !self.compute(machine, |cx, own| own.admits(cx, value))? {
            return Ok(Continue(()));
        }
        let outer = machine.cutoff;
        if self.window.is_some() {
            machine.cutoff = outer.within_open(self.tried - 1, self.goal.want);
        }
        let flow = (self.visitor)(machine, value, self.tried - 1);
        machine.cutoff = outer;
        Ok(flow?.map_break(|()| Coverage::Stopped))
    }

    fn visit_all<'i>(
        &mut self,
        machine: &mut Machine<'a>,
        values: impl IntoIterator<Item = &'i Value>,
    ) -> Eval<ControlFlow<Coverage>> {
        for value in values {
            if let Break(coverage) = self.visit(machine, value, true)? {
                return Ok(Break(coverage));
            }
        }
        Ok(Continue(()))
    }

    /// After a cut-off, visits those of all that matter which have not been visited.
    fn visit_rest(
        &mut self,
        machine: &mut Machine<'a>,
        all: &[Value],
    ) -> Eval<ControlFlow<Coverage>> {
        let seen = self.seen.take().unwrap_or_default();
        self.window = None;
        self.visit_all(machine, all.iter().filter(|value| !seen.contains(value)))
    }

    fn by_size(&mut self, machine: &mut Machine<'a>, window: u64) -> Eval<ControlFlow<Coverage>> {
        // A condition may leave few values, so the work of looking for them is bounded too.
        let last_step = machine.steps() + window * 4096;
        for size in 0..=window {
            let listing = match self.compute(machine, |cx, own| cx.list(own, Some(size))) {
                Err(stop) if self.tried > 0 && stop.limit() == Some(Limit::CollectionSize) => break,
                listing => listing?,
            };
            let fresh = listing
                .values
                .iter()
                .filter(|(own, _)| *own == size)
                .map(|(_, value)| value);
            let flow = self.visit_all(machine, fresh)?;
            if flow.is_break() || listing.complete {
                return Ok(flow);
            }
            if self.tried < size && machine.steps() > last_step {
                break;
            }
        }
        Ok(Break(Coverage::CutOff { tried: self.tried }))
    }

    /// Works outwards from the value nearest 0, in blocks that double.
    fn integers(
        &mut self,
        machine: &mut Machine<'a>,
        wanted: &Wanted,
        interval: &Interval,
    ) -> Eval<ControlFlow<Coverage>> {
        const NEAREST: usize = 3;
        const FARTHEST: usize = 4096;
        if interval.count().is_some_and(|count| count <= FEW) {
            return self.block(machine, wanted, interval);
        }
        self.credit = CREDIT;
        let clamped = interval.low.clone().unwrap_or_default().max(IBig::ZERO);
        let origin = interval
            .high
            .clone()
            .map_or(clamped.clone(), |high| high.min(clamped));
        let mut done = Interval::between(origin.clone(), &origin - IBig::ONE);
        for bits in NEAREST..FARTHEST {
            let reach =
                Interval::between(&origin - (IBig::ONE << bits), &origin + (IBig::ONE << bits));
            let above = Interval {
                low: done.high.map(|n| n + 1),
                high: reach.high.clone(),
            };
            let below = Interval {
                low: reach.low.clone(),
                high: done.low.map(|n| n - 1),
            };
            for block in [above, below] {
                if let Break(coverage) = self.block(machine, wanted, &block.meet(interval))? {
                    return Ok(Break(coverage));
                }
            }
            if interval.is_within(&reach)
                || (self.window.is_some()
                    && self.ends_within(machine, wanted, interval, &reach, bits == NEAREST)?)
            {
                return Ok(Continue(()));
            }
            done = reach;
        }
        Ok(Break(Coverage::CutOff { tried: self.tried }))
    }

    /// Whether nothing that matters lies beyond `reach`. Algebra is tried only once, as it does not gain
    /// from a later start.
    fn ends_within(
        &mut self,
        machine: &mut Machine,
        wanted: &Wanted,
        interval: &Interval,
        reach: &Interval,
        tries_algebra: bool,
    ) -> Eval<bool> {
        let by_algebra = |machine: &mut Machine, part: &Interval| match self.goal.predicate {
            Some(own) if tries_algebra => has_no_witness(machine, own, self.goal.want, part),
            _ => Ok(false),
        };
        // A comparison with another variable is often plain only from the true start.
        if by_algebra(machine, interval)? {
            return Ok(true);
        }
        let above = Interval {
            low: reach.high.as_ref().map(|n| n + 1),
            high: None,
        };
        let below = Interval {
            low: None,
            high: reach.low.as_ref().map(|n| n - 1),
        };
        for rest in [above, below]
            .map(|own| own.meet(interval))
            .iter()
            .filter(|own| !own.is_empty())
        {
            if !by_algebra(machine, rest)? && wanted.may_hold_within(machine, rest)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn block(
        &mut self,
        machine: &mut Machine<'a>,
        wanted: &Wanted,
        block: &Interval,
    ) -> Eval<ControlFlow<Coverage>> {
        let is_short = block.count().is_some_and(|count| count <= FEW / 2);
        if let (false, true, Some(low), Some(high)) =
            (is_short, self.credit > 0, &block.low, &block.high)
        {
            if !wanted.may_hold_within(machine, block)? {
                // Bisecting towards a single solution fails about as often as it succeeds. The cap
                // keeps a long empty stretch from paying for a dense one after it.
                self.credit = (self.credit + 2)
                    .min(CREDIT + 2 * (high - low).bit_len() as i64)
                    .max(self.credit);
                return Ok(Continue(()));
            }
            self.credit -= 1;
            let middle: IBig = (low + high) >> 1;
            let flow = self.block(
                machine,
                wanted,
                &Interval::between(low.clone(), middle.clone()),
            )?;
            if flow.is_break() {
                return Ok(flow);
            }
            return self.block(
                machine,
                wanted,
                &Interval::between(middle + IBig::ONE, high.clone()),
            );
        }
        let is_admitted = self.domain.of_kind::<Integers>().is_some();
        for value in block.values() {
            if let Break(coverage) = self.visit(machine, &value.into(), is_admitted)? {
                return Ok(Break(coverage));
            }
        }
        Ok(Continue(()))
    }
}
