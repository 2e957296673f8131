//! Cuts the real line into cells on each of which a predicate keeps its value.
//!
//! The predicate is evaluated on an unknown, whose comparisons are answered as at a sample. It goes the
//! same way until one of the forms that it has compared changes sign, and so out to their nearest
//! zeros. The rest of the line is cut in the same way. An inner quantifier does likewise, and its
//! zeros are forms in the outer unknown.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::iter::once;
use std::ops::ControlFlow::{self, Break, Continue};

use crate::domain::{Rationals, Reals, point, unknown_point, unwrapped};
use crate::eval::Machine;
use crate::real::{Calculator, Fact, Guide, Inquiry, Real, Signs, Work, Zeros};
use crate::value::{Answer, Cell, Context, Domain, Eval, Goal, Value};

const MOST_SAMPLES: usize = 48;
/// The steps after which no more samples are taken.
const MOST_STEPS: u64 = 400_000;
/// The most quantifiers that are decided within one another.
const DEEPEST: u8 = 3;

/// Its ends are left out, and a missing one is infinite.
type Gap = [Option<Real>; 2];

/// Gets each cell that may matter, and whether it surely does if it is open.
type Visitor<'v, 'a> = dyn FnMut(&mut Machine<'a>, Cell, bool) -> Eval<ControlFlow<()>> + 'v;

/// Whether there is a value, and the goal wants it.
fn matters(
    machine: &mut Machine,
    goal: Goal,
    value: impl FnOnce(&mut Context) -> Eval<Option<Value>>,
) -> Eval<Answer<bool>> {
    machine.compute(|cx| {
        let Some(own) = value(cx)? else {
            return Ok(false);
        };
        goal.predicate.map_or(Ok(true), |predicate| {
            Ok(cx.test(predicate, &own)? == goal.want)
        })
    })
}

fn exactly<T>(
    machine: &mut Machine,
    work: impl FnOnce(&mut Calculator) -> Work<T>,
) -> Eval<Option<T>> {
    machine.speculate(|machine| machine.compute(|cx| cx.calculate(work)))
}

/// The zeros of the facts' forms that are nearest to the sample on each side, within the gap. Both
/// are the sample if that is one. The flag says that no zero was missed.
fn nearest_zeros(
    calculator: &mut Calculator,
    facts: Vec<Fact>,
    unknown: &Real,
    sample: &Real,
    gap: &Gap,
) -> Work<(Gap, bool)> {
    let (mut zeros, mut nearest) = (Zeros::none(), [None, None]);
    for fact in facts {
        zeros.absorb(calculator.zeros(
            &[Fact {
                signs: Signs::ZERO,
                ..fact
            }],
            unknown,
        )?);
    }
    for zero in zeros.points {
        let side = calculator.compare(&zero, sample)?;
        if side.is_eq() {
            return Ok(([Some(sample.clone()), Some(sample.clone())], zeros.is_whole));
        }
        let at = usize::from(side == Ordering::Greater);
        let end = nearest[at].as_ref().or(gap[at].as_ref());
        if end.map_or(Ok(side), |end| calculator.compare(end, &zero))? == side {
            nearest[at] = Some(zero);
        }
    }
    Ok((nearest, zeros.is_whole))
}

/// Whether its values are rational or real numbers.
pub fn is_line(machine: &mut Machine, domain: &Domain) -> Eval<bool> {
    let base = machine.speculate(|machine| machine.compute(|cx| unwrapped(cx, domain)))?;
    Ok(base.is_some_and(|own| {
        own.of_kind::<Reals>().is_some() || own.of_kind::<Rationals>().is_some()
    }))
}

/// Unless the visitor ends it, it says whether all that matters lies in the cells that were visited.
pub fn decompose<'a>(
    machine: &mut Machine<'a>,
    domain: &Domain,
    goal: Goal,
    visit: &mut Visitor<'_, 'a>,
) -> Eval<ControlFlow<(), bool>> {
    if machine.is_scripted || machine.inquiries == DEEPEST || !is_line(machine, domain)? {
        return Ok(Continue(false));
    }
    let (mut gaps, mut is_whole) = (VecDeque::<Gap>::from([[None, None]]), true);
    let last_step = machine.steps() + (MOST_STEPS >> (2 * machine.inquiries));
    for _ in 0..MOST_SAMPLES {
        let Some(gap) = gaps.pop_front() else {
            return Ok(Continue(is_whole));
        };
        let sample = exactly(machine, |own| own.between(gap[0].as_ref(), gap[1].as_ref()))?;
        let Some(sample) = sample.filter(|_| machine.steps() < last_step) else {
            break;
        };
        let inquiry = Inquiry::new(Guide::Sample(sample.clone()));
        let unknown = inquiry.unknown(0);
        machine.inquiries += 1;
        let truth = machine.speculate(|machine| {
            matters(machine, goal, |cx| {
                unknown_point(cx, domain, &mut once(unknown.clone().into()))
            })
        });
        machine.inquiries -= 1;
        let (truth, facts) = (truth?, inquiry.seal().0);
        let (ends, has_all) = exactly(machine, |own| {
            nearest_zeros(own, facts, &unknown, &sample, &gap)
        })?
        .unwrap_or_default();
        let mut cells = Vec::new();
        if ends[0].as_ref() != Some(&sample) {
            is_whole &= has_all && truth.is_some();
            let [low, high] = [0, 1].map(|at| {
                ends[at]
                    .as_ref()
                    .or(gap[at].as_ref())
                    .cloned()
                    .map(Value::from)
            });
            cells.extend((truth != Some(false)).then(|| Cell::Open {
                low,
                high,
                sample: sample.clone().into(),
            }));
        }
        let points = ends
            .iter()
            .take(if ends[0] == ends[1] { 1 } else { 2 })
            .flatten();
        cells.extend(points.map(|own| Cell::Point(own.clone().into())));
        for cell in cells {
            if visit(machine, cell, truth.is_some())?.is_break() {
                return Ok(Break(()));
            }
        }
        let ([low, high], [below, above]) = (gap, ends);
        gaps.extend(
            above
                .map(|own| [Some(own), high])
                .into_iter()
                .chain(below.map(|own| [low, Some(own)])),
        );
    }
    Ok(Continue(false))
}

/// As [`crate::value::Host::cells`].
pub fn cells(
    machine: &mut Machine,
    domain: &Domain,
    set: Option<&Value>,
) -> Eval<Option<Vec<Cell>>> {
    let (mut found, goal) = (Vec::new(), Goal::new(set, true));
    let flow = decompose(machine, domain, goal, &mut |machine, cell, is_sure| {
        let belongs = match &cell {
            Cell::Point(own) => machine.speculate(|machine| {
                matters(machine, goal, |cx| {
                    point(cx, domain, &mut once(own.clone()))
                })
            })?,
            Cell::Open { .. } => is_sure.then_some(true),
        };
        found.extend((belongs == Some(true)).then_some(cell));
        Ok(if belongs.is_some() {
            Continue(())
        } else {
            Break(())
        })
    })?;
    Ok((flow == Continue(true)).then_some(found))
}
