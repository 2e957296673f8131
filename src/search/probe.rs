//! Tries a few seeded assignments beyond the exhaustive range, and shrinks one that fails.

use std::time::Duration;

use dashu_int::UBig;
use fastrand::Rng;

use super::Engine;
use super::layer::Layer;
use super::tally::Event;
use super::walk::{Mode, Walker};
use crate::domain::{Integers, unwrapped};
use crate::limits::Budget;
use crate::plan::Region;
use crate::value::{Context, Domain, Eval, Interval, Value};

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
    /// `interval` is where the hypotheses leave an integer.
    pub fn value(
        &self,
        cx: &mut Context,
        domain: &Domain,
        interval: Option<Interval>,
    ) -> Eval<Option<Value>> {
        let mut rng = Rng::with_seed(self.seed);
        if let Some(interval) = interval {
            return Ok(Integers(interval).at_distance(self.magnitude.clone().into(), &mut rng));
        }
        // A machine word, or any other number in a structure, has its boundaries too.
        if let Some(integers) = unwrapped(cx, domain)?.of_kind::<Integers>() {
            let number = integers.at_distance(self.magnitude.clone().into(), &mut rng);
            return Ok(match number {
                Some(number) if domain.admits(cx, &number)? => Some(number),
                _ => None,
            });
        }
        let size = u64::try_from(&self.magnitude)
            .unwrap_or(u64::MAX)
            .min(LARGEST_SAMPLED_SIZE);
        cx.sample(domain, size, &mut rng)
    }
}

pub struct Prober<'a> {
    pub engine: &'a Engine,
    /// That of the search, whose timeout holds for the probes too.
    pub budget: &'a Budget,
    pub region: &'a Region<'a>,
    /// The size up to which every case is known.
    pub searched: u64,
    pub work_limit: Duration,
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
            if self.spent >= self.work_limit {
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
        self.region.axes.iter().map(choice).collect()
    }

    /// A probe that reaches a limit says nothing.
    fn fails(&mut self, choices: &[Choice]) -> Option<Event> {
        let mut budget = self.budget.sequel(&self.engine.limits);
        budget.depth = budget.depth.min(DEEPEST);
        budget.collection = LARGEST_COLLECTION;
        budget.number_bits = budget.number_bits.min(MOST_BITS);
        budget.set(self.work_limit / SHARE_OF_BUDGET);
        let caps = vec![0; choices.len()];
        let layer = Layer::new(&self.engine.runtime, &budget, self.region, &caps, None);
        let tally = Walker::new(&layer, Mode::Probe(choices)).run();
        // A probe that is refused a large piece of work is charged for it, but has not done it.
        self.spent += budget.work().min(self.work_limit / SHARE_OF_BUDGET) + PROBE_COST;
        tally.counterexample().cloned()
    }

    /// Bisects each magnitude in turn, for as long as that helps.
    fn shrink(&mut self, mut choices: Vec<Choice>, mut event: Event) -> Event {
        let end = self.spent + self.work_limit * BUDGETS_TO_SHRINK;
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
