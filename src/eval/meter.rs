//! Counts work, and enforces the limits on work, time, memory and size.
//!
//! Work is an estimate of the time that an evaluation takes on an idle core, in nanoseconds. It is
//! summed from fixed costs and never read off a clock, so a budget buys the same search on any
//! machine, however busy. `cargo bench --bench speed -- budget` compares it with the real time.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Eval, Machine};
use crate::search::{Evaluator, Limit, Limits};
use crate::value::Value;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes every search, running or to come, return at once with what it knows.
pub fn interrupt() {
    INTERRUPTED.store(true, Relaxed);
}

/// The work of a step: a call, a turn of a loop, or a few elements of a collection.
const STEP_COST: u64 = 12;
/// The work of reading one word of a value, to compare or hash it.
const READ_COST: u64 = 4;
const WORK_PER_POLL: u64 = 50_000;
const MEMORY_POLL: Duration = Duration::from_millis(10);
const LARGEST_COLLECTION: usize = 1 << 24;
/// A value may weigh this many times the largest collection, and still be compared or printed.
const WEIGHT_PER_ELEMENT: u64 = 4;

/// What the threads of one search may spend together.
pub struct Allowance {
    started: Instant,
    timeout: Option<Duration>,
    work: AtomicU64,
    steps: AtomicU64,
    /// The work at which the search ends. It moves as the search goes on, but never past `most_work`.
    budget: AtomicU64,
    most_work: u64,
    /// In nanoseconds from the start.
    next_memory_poll: AtomicU64,
    out_of_memory: AtomicBool,
    memory_bytes: u64,
    pub evaluator: Evaluator,
    pub depth: u32,
    pub number_bits: u64,
    pub collection: usize,
    /// Set for printing what an interrupted search has found.
    pub ignores_interrupts: bool,
}

fn nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl Allowance {
    /// Its timeout counts from now. It has no budget until one is set.
    pub fn new(limits: &Limits) -> Self {
        Self {
            started: Instant::now(),
            timeout: limits.timeout,
            work: 0.into(),
            steps: 0.into(),
            budget: u64::MAX.into(),
            most_work: limits.work.map_or(u64::MAX, nanoseconds),
            next_memory_poll: nanoseconds(MEMORY_POLL).into(),
            out_of_memory: false.into(),
            memory_bytes: limits.memory_mb.saturating_mul(1 << 20),
            evaluator: limits.evaluator,
            depth: limits.depth,
            number_bits: limits.number_bits,
            collection: LARGEST_COLLECTION,
            ignores_interrupts: false,
        }
    }

    /// An allowance for a further piece of the same search. It shares the timeout, but counts its
    /// own work and memory.
    pub fn sequel(&self, limits: &Limits) -> Self {
        Self {
            started: self.started,
            ..Self::new(limits)
        }
    }

    pub fn resident_bytes() -> u64 {
        memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem as u64)
    }

    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    pub fn work(&self) -> Duration {
        Duration::from_nanos(self.work.load(Relaxed))
    }

    /// Accounts for work that no machine does.
    pub fn charge(&self, work: Duration) {
        self.work.fetch_add(nanoseconds(work), Relaxed);
    }

    /// The budget includes the work done so far.
    pub fn set_budget(&self, budget: Duration) {
        self.budget.store(nanoseconds(budget), Relaxed);
    }

    pub fn extend_budget(&self, budget: Duration) {
        self.budget.fetch_max(nanoseconds(budget), Relaxed);
    }

    /// Fails if the search must end.
    pub fn poll(&self) -> Result<(), Limit> {
        if INTERRUPTED.load(Relaxed) && !self.ignores_interrupts {
            return Err(Limit::Interrupt);
        }
        let elapsed = self.started.elapsed();
        if nanoseconds(elapsed) >= self.next_memory_poll.load(Relaxed) {
            self.next_memory_poll
                .store(nanoseconds(elapsed + MEMORY_POLL), Relaxed);
            self.out_of_memory
                .fetch_or(Self::resident_bytes() > self.memory_bytes, Relaxed);
        }
        if self.out_of_memory.load(Relaxed) {
            return Err(Limit::Memory);
        }
        if self.work.load(Relaxed) >= self.budget.load(Relaxed).min(self.most_work) {
            return Err(Limit::Budget);
        }
        if self.timeout.is_some_and(|timeout| elapsed >= timeout) {
            return Err(Limit::Time);
        }
        Ok(())
    }
}

/// What one thread has spent. It tells the allowance only now and then, as that is shared.
pub(super) struct Meter<'a> {
    allowance: &'a Allowance,
    steps: u64,
    reported_steps: u64,
    unreported_work: u64,
    /// How much work may go unreported.
    slack: u64,
}

impl<'a> Meter<'a> {
    pub fn new(allowance: &'a Allowance) -> Self {
        Self {
            allowance,
            steps: 0,
            reported_steps: 0,
            unreported_work: 0,
            slack: 0,
        }
    }

    fn report(&mut self) {
        let steps = self.steps - std::mem::replace(&mut self.reported_steps, self.steps);
        self.allowance.steps.fetch_add(steps, Relaxed);
        let work = std::mem::take(&mut self.unreported_work);
        self.allowance.work.fetch_add(work, Relaxed);
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}

impl Machine<'_> {
    pub fn steps(&self) -> u64 {
        self.meter.steps
    }

    /// Accounts for work, in nanoseconds, without a look at the limits.
    #[inline]
    pub fn charge(&mut self, work: u64) {
        self.meter.unreported_work += work;
    }

    /// Accounts for steps. Every loop calls it, so that a limit ends any evaluation quickly.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Eval<()> {
        self.meter.steps += steps;
        self.charge(steps * STEP_COST);
        if self.meter.unreported_work >= self.meter.slack {
            self.poll()?;
        }
        Ok(())
    }

    /// Fails if the search must end.
    #[cold]
    pub fn poll(&mut self) -> Eval<()> {
        self.meter.report();
        self.meter.slack = 0;
        self.allowance.poll()?;
        self.postpone_poll();
        Ok(())
    }

    /// Allows a little work before the next look at the limits.
    pub fn postpone_poll(&mut self) {
        self.meter.slack = WORK_PER_POLL;
    }

    /// To be called before making a number of this many bits.
    pub fn reserve_bits(&mut self, bits: u64) -> Eval<()> {
        if bits > self.allowance.number_bits {
            return Err(Limit::NumberSize.into());
        }
        self.spend(4 + bits / 256)
    }

    /// Accounts for multiplying or dividing numbers of these many bits. Karatsuba's method, and
    /// those that follow it, take about the longer length times the root of the shorter.
    pub fn charge_product(&mut self, a: u64, b: u64) {
        self.charge(4 * (a.max(b) / 64) * (a.min(b) / 64).isqrt());
    }

    /// Accounts for a gcd of numbers of this many bits, which takes quadratic time.
    pub fn charge_gcd(&mut self, bits: u64) {
        self.charge(4 * bits + 4 * (bits / 64).pow(2));
    }

    /// To be called before making a collection of this many values.
    #[inline]
    pub fn reserve(&mut self, length: usize) -> Eval<()> {
        if length > self.allowance.collection {
            return Err(Limit::CollectionSize.into());
        }
        self.charge(30 + 2 * length as u64);
        self.spend(length as u64 / 4)
    }

    /// To be called before comparing, hashing or printing a value of this [`Value::weight`].
    #[inline]
    pub fn traverse(&mut self, weight: u64) -> Eval<()> {
        if weight > self.allowance.collection as u64 * WEIGHT_PER_ELEMENT {
            return Err(Limit::CollectionSize.into());
        }
        self.charge(weight * READ_COST);
        self.spend(0)
    }

    /// Collects what `each` makes of the items.
    pub fn map<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> Eval,
    ) -> Eval<Vec<Value>> {
        let items = items.into_iter();
        self.reserve(items.size_hint().0)?;
        let mut results = Vec::with_capacity(items.size_hint().0);
        for item in items {
            results.push(each(self, item)?);
        }
        Ok(results)
    }
}
