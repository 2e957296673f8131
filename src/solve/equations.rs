//! Solves the equations in a proposition about rational and real coordinates.
//!
//! The proposition is evaluated on unknowns, once for each way in which its comparisons can turn out.
//! Each way on which it may hold leaves some forms equal to 0. If those leave the first unknown finitely
//! many values on every way, it can have no others. Otherwise it is free. Once it has a value, the same
//! is done for the next.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::domain::{Rationals, coordinates, point, unknown_point};
use crate::eval::{Cutoff, Machine};
use crate::real::{Guide, Inquiry, Real, Zeros};
use crate::value::{Answer, Domain, Eval, Listing, Value};

const WAY_COST: u64 = 1000;

/// What the solutions are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Search,
    /// It also guesses the floors of unknowns. That finds more solutions, but can leave too many ways
    /// to show that they are all.
    Hunt,
    /// To pick values for a quantifier, while unknowns outside it are solved for.
    Instances,
}

impl Purpose {
    fn most_ways(self) -> usize {
        if self == Self::Instances { 16 } else { 256 }
    }

    /// The first values of an inner `∀` give its equations. So many determine a polynomial of low degree.
    fn cutoff(self) -> Cutoff {
        Cutoff::new(if self == Self::Hunt { 16 } else { 8 })
    }
}

/// Gives as many unknowns as are taken from it.
pub type Unknowns<'u> = dyn Iterator<Item = Value> + 'u;

/// Says whether the proposition may hold, on unknowns that it takes.
type Proposition<'p> = dyn FnMut(&mut Machine, &mut Unknowns) -> Eval<bool> + 'p;

/// The values that the first unknown can have.
pub fn solutions(
    machine: &mut Machine,
    purpose: Purpose,
    may_hold: &mut Proposition,
) -> Eval<Zeros> {
    let (mut scripts, mut found) = (VecDeque::from([Vec::new()]), Zeros::none());

    for _ in 0..purpose.most_ways() {
        let Some(script) = scripts.pop_front() else {
            return Ok(found);
        };
        let (given, inquiry) = (
            script.len(),
            Inquiry::new(Guide::Script {
                script,
                guesses_floors: purpose == Purpose::Hunt,
            }),
        );
        machine.charge(WAY_COST);
        let outer = (
            std::mem::replace(&mut machine.cutoff, purpose.cutoff()),
            std::mem::replace(&mut machine.is_scripted, true),
        );
        let is_possible = may_hold(
            machine,
            &mut (0..).map(|index| inquiry.unknown(index).into()),
        );
        (machine.cutoff, machine.is_scripted) = outer;
        let (facts, answers) = inquiry.seal();
        scripts.extend((given..answers.len()).map(|at| [&answers[..at], &[false]].concat()));
        if is_possible.or_else(|stop| stop.unless_fatal(true))? {
            let zeros = machine.speculate(|m| {
                m.compute(|cx| cx.calculate(|own| own.zeros(&facts, &inquiry.unknown(0))))
            })?;
            found.absorb(zeros.unwrap_or_default());
        }
    }
    Ok(Zeros {
        is_whole: false,
        ..found
    })
}

/// What a coordinate takes where the equations leave it free.
pub enum Free {
    /// The fractions up to this size.
    UpTo(u64),
    /// The same, in a hunt.
    Hunted(u64),
    /// That of this point.
    Like(Value),
    Nothing,
}

/// Says whether a proposition may hold at a point. It may take unknowns for other variables.
pub type Condition<'c> = dyn FnMut(&mut Machine, Value, &mut Unknowns) -> Eval<bool> + 'c;

struct Points<'p> {
    domain: &'p Domain,
    may_hold: &'p mut Condition<'p>,
    free: &'p Free,
    /// The coordinates of the point that `free` names, or as many others.
    like: Vec<Value>,
    listing: Listing,
    exact: bool,
}

/// The points at which the condition may hold. A coordinate that is solved for is of size 0.
pub fn points<'p>(
    machine: &mut Machine,
    domain: &'p Domain,
    free: &'p Free,
    may_hold: &'p mut Condition<'p>,
) -> Eval<Answer<Listing>> {
    let like = if let Free::Like(point) = free {
        Some(point)
    } else {
        None
    };
    let Answer { value: like, exact } = machine.compute(|cx| coordinates(cx, domain, like))?;
    let mut points = Points {
        domain,
        may_hold,
        free,
        like,
        listing: Listing::new(Vec::new(), true),
        exact,
    };
    points.extend(machine, &mut Vec::new(), 0)?;
    points.listing.values.sort_by_key(|own| own.0);
    Ok(Answer::exactly(points.listing).given(points.exact))
}

impl Points<'_> {
    fn extend(&mut self, machine: &mut Machine, first: &mut Vec<Value>, size: u64) -> Eval<()> {
        let domain = self.domain;
        if first.len() == self.like.len() {
            let made = machine.compute(|cx| match point(cx, domain, &mut first.iter().cloned())? {
                Some(own) => cx.push_listed(&mut self.listing.values, (size, own)),
                None => Ok(()),
            });
            made?.into_part(&mut self.exact);
            return Ok(());
        }
        let purpose = if let Free::Hunted(_) = self.free {
            Purpose::Hunt
        } else {
            Purpose::Search
        };
        let Zeros { points, is_whole } = solutions(machine, purpose, &mut |machine, unknowns| {
            let made = machine.compute(|cx| {
                unknown_point(cx, domain, &mut first.iter().cloned().chain(&mut *unknowns))
            })?;
            match made.value {
                Some(own) => (self.may_hold)(machine, own, unknowns),
                None => Ok(!made.exact),
            }
        })?;
        let solved = in_order(machine, points)?.into_part(&mut self.exact);
        self.listing.complete &= is_whole;
        let free = match self.free {
            Free::UpTo(size) | Free::Hunted(size) if !is_whole => {
                machine
                    .compute(|cx| cx.list(&Rationals.into(), Some(*size)))?
                    .value
            }
            Free::Like(_) if !is_whole => Listing::whole([self.like[first.len()].clone()]).into(),
            _ => Default::default(),
        };
        let free = free
            .values
            .iter()
            .filter(|own| !solved.contains(&own.1))
            .cloned();
        for (own, value) in solved.iter().map(|own| (0, own.clone())).chain(free) {
            first.push(value);
            self.extend(machine, first, size.max(own))?;
            first.pop();
        }
        Ok(())
    }
}

/// Each once: the nearest to 0 first, and a positive number before its negative.
fn in_order(machine: &mut Machine, numbers: Vec<Real>) -> Eval<Answer<Vec<Value>>> {
    machine.compute(|cx| {
        cx.calculate(|calculator| {
            let mut numbers = calculator.sorted(numbers.into_iter().unique().collect())?;
            numbers.reverse();
            numbers.sort_by_cached_key(|own| {
                calculator
                    .approximate(own)
                    .map_or(0, |own| (own.abs() as f32).to_bits())
            });
            Ok(numbers.into_iter().map(Value::from).collect())
        })
    })
}
