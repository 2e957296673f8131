//! Tries a few seeded assignments beyond the exhaustive range, and shrinks one that fails.

use std::sync::Arc;
use std::time::Duration;

use dashu_base::RemEuclid;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use fastrand::Rng;

use super::Engine;
use super::region::Region;
use super::sweep::Shell;
use super::tally::Event;
use super::walk::{Mode, Walker};
use crate::domain::Domain;
use crate::eval::{Allowance, Eval, Machine};
use crate::solve::Span;
use crate::value::Value;

const SEED: u64 = 0x6c65_616e;
const PROBES: usize = 192;
/// Where fixed-width integers wrap, most telling first.
const WORD_BITS: [usize; 9] = [64, 32, 63, 31, 16, 8, 15, 7, 128];
const LARGEST_SAMPLED_SIZE: u64 = 12;
/// One probe gets this part of the budget for all, and small limits, as it may be hopeless.
const SHARE_OF_BUDGET: u32 = 12;
/// Shrinking may take this many times the budget for probes.
const BUDGETS_TO_SHRINK: u32 = 4;
/// The work of setting up one probe.
const PROBE_COST: Duration = Duration::from_micros(3);
const DEEPEST: u32 = 20_000;
const LARGEST_COLLECTION: usize = 1 << 18;
const MOST_BITS: u64 = 1 << 17;

/// How one variable gets its value. A smaller magnitude gives a smaller value of the same domain,
/// so shrinking needs to know nothing about domains.
#[derive(Clone)]
pub struct Choice {
    magnitude: UBig,
    seed: u64,
}

impl Choice {
    /// `span` is where the hypotheses leave an integer.
    pub fn value(
        &self,
        machine: &mut Machine,
        domain: &Arc<Domain>,
        span: Option<Span>,
    ) -> Eval<Option<Value>> {
        let mut rng = Rng::with_seed(self.seed);
        if let Some(span) = span {
            return Ok(integer(&span, self.magnitude.clone().into(), &mut rng));
        }
        // A machine word, or any other number in a structure, has its boundaries too.
        if let Domain::Integers(span) = &*machine.unwrapped(domain)? {
            let number = integer(span, self.magnitude.clone().into(), &mut rng);
            return Ok(match number {
                Some(number) if machine.admits(domain, &number)? => Some(number),
                _ => None,
            });
        }
        let size = u64::try_from(&self.magnitude)
            .unwrap_or(u64::MAX)
            .min(LARGEST_SAMPLED_SIZE);
        sample(machine, domain, size, &mut rng)
    }
}

fn integer(span: &Span, magnitude: IBig, rng: &mut Rng) -> Option<Value> {
    let value = match (&span.low, &span.high) {
        _ if span.is_empty() => return None,
        (Some(low), Some(high)) if magnitude > high - low && rng.bool() => high.clone(),
        (Some(low), Some(high)) => low + magnitude.rem_euclid(high - low + IBig::ONE),
        (Some(low), None) => low + magnitude,
        (None, Some(high)) => high - magnitude,
        (None, None) if rng.bool() => -magnitude,
        (None, None) => magnitude,
    };
    Some(value.into())
}

/// A value whose parts have about this size, unless a condition rejects it.
fn sample(
    machine: &mut Machine,
    domain: &Arc<Domain>,
    size: u64,
    rng: &mut Rng,
) -> Eval<Option<Value>> {
    machine.spend(1)?;
    let mut several = |machine: &mut Machine, element: &Arc<Domain>| -> Eval<Vec<Value>> {
        let items =
            (0..rng.u64(size / 2..=size)).map(|_| sample(machine, element, size * 2 / 3, rng));
        items.filter_map(Result::transpose).collect()
    };
    Ok(Some(match &**domain {
        Domain::Integers(span) => return Ok(integer(span, rng.u64(..=size).into(), rng)),
        Domain::TypeSizes { .. } => rng.u64(..=size / 2).into(),
        Domain::Rationals | Domain::Reals => {
            let most = (size * size) as i64;
            RBig::from_parts(rng.i64(-most..=most).into(), rng.u64(1..=size + 1).into()).into()
        }
        Domain::List(element) => Value::list(several(machine, element)?),
        Domain::Multiset(element) | Domain::Finset(element) => {
            let items = Value::list(several(machine, element)?);
            let items = machine.ground(items)?.items()?.to_vec();
            if matches!(**domain, Domain::Finset(_)) {
                Value::finset(items)
            } else {
                Value::multiset(items)
            }
        }
        Domain::Pi(arguments, codomain) if let Some(arguments) = machine.elements(arguments)? => {
            let mut entries = Vec::new();
            for argument in arguments {
                let results = machine.codomain(codomain, &argument)?;
                let Some(result) = sample(machine, &results, size, rng)? else {
                    return Ok(None);
                };
                entries.push((argument, result));
            }
            Value::function(entries, None)
        }
        Domain::Wrapper(shape, descriptions) => {
            let base = machine.wrapped(*shape, descriptions)?;
            match sample(machine, &base, size, rng)? {
                Some(value) if machine.admits(domain, &value)? => value,
                _ => return Ok(None),
            }
        }
        Domain::Inductive(shape, descriptions) => {
            let constructors = machine.runtime.shape(*shape).constructors.iter().zip(0..);
            let allowed: Vec<_> = constructors
                .filter(|(c, _)| size > 0 || !c.is_recursive())
                .collect();
            let Some((constructor, tag)) = rng.choice(allowed) else {
                return Ok(None);
            };
            let size = if constructor.is_recursive() {
                size * 2 / 3
            } else {
                size
            };
            let mut fields = Vec::new();
            for description in constructor.own(descriptions) {
                let own = machine.field_domain(description, &fields)?;
                let Some(field) = sample(machine, &own, size, rng)? else {
                    return Ok(None);
                };
                fields.push(field);
            }
            Value::Data(tag, fields.into())
        }
        _ => {
            return Ok(rng
                .choice(&machine.list(domain, Some(size / 2))?.values)
                .map(|(_, value)| value.clone()));
        }
    }))
}

pub struct Prober<'a> {
    pub engine: &'a Engine,
    /// That of the search, whose timeout holds for the probes too.
    pub allowance: &'a Allowance,
    pub region: &'a Region<'a>,
    /// The size up to which every case is known.
    pub searched: u64,
    pub budget: Duration,
    pub spent: Duration,
}

impl Prober<'_> {
    pub fn run(mut self) -> Option<Event> {
        let mut rng = Rng::with_seed(SEED);
        for round in 0..PROBES {
            let choices = self.choices(round, &mut rng);
            if let Some(event) = self.fails(&choices) {
                return Some(self.shrink(choices, event));
            }
            if self.spent >= self.budget {
                break;
            }
        }
        None
    }

    /// Every other round is at a word boundary, for all variables or for some.
    fn choices(&self, round: usize, rng: &mut Rng) -> Vec<Choice> {
        let boundary = UBig::ONE << WORD_BITS[round / 2 % WORD_BITS.len()];
        let near = self.searched.saturating_mul(4).saturating_add(16);
        let choice = |_| {
            let magnitude = match (round % 2, rng.u8(..4)) {
                (0, _) if round < 2 * WORD_BITS.len() => &boundary + UBig::ONE,
                (0, 0 | 1) => &boundary + rng.u8(..3) - UBig::ONE,
                (_, 2) => rng.u8(..4).into(),
                (1, 3) => rng.u64(..near.saturating_mul(64)).into(),
                _ => rng.u64(..near).into(),
            };
            Choice {
                magnitude,
                seed: rng.u64(..),
            }
        };
        self.region.extents.iter().map(choice).collect()
    }

    /// A probe that reaches a limit says nothing.
    fn fails(&mut self, choices: &[Choice]) -> Option<Event> {
        let mut allowance = self.allowance.sequel(&self.engine.limits);
        allowance.depth = allowance.depth.min(DEEPEST);
        allowance.collection = LARGEST_COLLECTION;
        allowance.number_bits = allowance.number_bits.min(MOST_BITS);
        allowance.set_budget(self.budget / SHARE_OF_BUDGET);
        let caps = vec![0; choices.len()];
        let shell = Shell::new(&self.engine.runtime, &allowance, self.region, &caps, None);
        let tally = Walker::new(&shell, Mode::Probe(choices)).run();
        // A probe that is refused a large piece of work is charged for it, but has not done it.
        self.spent += allowance.work().min(self.budget / SHARE_OF_BUDGET) + PROBE_COST;
        tally.counterexample().cloned()
    }

    /// Bisects each magnitude in turn, for as long as that helps.
    fn shrink(&mut self, mut choices: Vec<Choice>, mut event: Event) -> Event {
        let end = self.spent + self.budget * BUDGETS_TO_SHRINK;
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            for variable in self.region.plan.searched() {
                let mut step = choices[variable].magnitude.clone();
                while !step.is_zero() && self.spent < end {
                    let mut smaller = choices.clone();
                    step = step.min(smaller[variable].magnitude.clone());
                    smaller[variable].magnitude -= &step;
                    match self.fails(&smaller).filter(|_| !step.is_zero()) {
                        Some(failure) => (choices, event, has_shrunk) = (smaller, failure, true),
                        None => step >>= 1,
                    }
                }
            }
        }
        event
    }
}
