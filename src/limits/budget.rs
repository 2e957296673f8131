//! The work, time and memory that the threads of one search share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Evaluator, Limit, Limits};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes every search, running or to come, return at once with what it knows.
pub fn interrupt() {
    INTERRUPTED.store(true, Relaxed);
}

const MEMORY_POLL: Duration = Duration::from_millis(10);
const LARGEST_COLLECTION: usize = 1 << 24;
/// Code is compiled once it has taken about as long as compiling will. A development build has an
/// unoptimised Cranelift.
const WORK_BEFORE_COMPILING: Duration =
    Duration::from_millis(if cfg!(debug_assertions) { 100 } else { 5 });

/// What the threads of one search may spend together.
pub struct Budget {
    started: Instant,
    timeout: Option<Duration>,
    work: AtomicU64,
    steps: AtomicU64,
    /// The work at which the search ends. It moves as the search goes on, but never past `most_work`.
    work_limit: AtomicU64,
    most_work: u64,
    /// Set during [`Budget::before_compiling`].
    is_on_trial: AtomicBool,
    has_failed_trial: AtomicBool,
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

impl Budget {
    /// Its timeout counts from now. Its work is unlimited until [`Budget::set`] is called.
    pub fn new(limits: &Limits) -> Self {
        Self {
            started: Instant::now(),
            timeout: limits.timeout,
            work: 0.into(),
            steps: 0.into(),
            work_limit: u64::MAX.into(),
            most_work: limits.work.map_or(u64::MAX, nanoseconds),
            is_on_trial: false.into(),
            has_failed_trial: false.into(),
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

    /// A budget for a further piece of the same search. It shares the timeout, but counts its
    /// own work and memory.
    pub fn sequel(&self, limits: &Limits) -> Self {
        Self {
            started: self.started,
            ..Self::new(limits)
        }
    }

    /// As [`Budget::sequel`], with the same limits.
    pub fn afresh(self) -> Self {
        Self {
            work: 0.into(),
            steps: 0.into(),
            work_limit: u64::MAX.into(),
            ..self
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

    pub(super) fn record(&self, steps: u64, work: u64) {
        self.steps.fetch_add(steps, Relaxed);
        self.work.fetch_add(work, Relaxed);
    }

    /// Accounts for work that no evaluator does.
    pub fn charge(&self, work: Duration) {
        self.work.fetch_add(nanoseconds(work), Relaxed);
    }

    /// The limit includes the work done so far.
    pub fn set(&self, work_limit: Duration) {
        self.work_limit.store(nanoseconds(work_limit), Relaxed);
    }

    pub fn extend(&self, work_limit: Duration) {
        self.work_limit.fetch_max(nanoseconds(work_limit), Relaxed);
    }

    pub(crate) fn is_worth_compiling(&self) -> bool {
        match self.evaluator {
            Evaluator::Reference => false,
            Evaluator::Compiled => true,
            Evaluator::Auto => self.work() > WORK_BEFORE_COMPILING,
        }
    }

    /// Does the work, unless compiling becomes worthwhile first. The work is then ended as at a
    /// limit, even within one case, and the caller starts it again with compiled code.
    pub(crate) fn before_compiling<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        if self.is_worth_compiling() {
            return None;
        }
        self.is_on_trial.store(true, Relaxed);
        let result = work();
        self.is_on_trial.store(false, Relaxed);

        (!self.has_failed_trial.swap(false, Relaxed)).then_some(result)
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
        if self.work.load(Relaxed) >= self.work_limit.load(Relaxed).min(self.most_work) {
            return Err(Limit::Budget);
        }
        if self.timeout.is_some_and(|timeout| elapsed >= timeout) {
            return Err(Limit::Time);
        }
        if self.is_on_trial.load(Relaxed) && self.is_worth_compiling() {
            self.has_failed_trial.store(true, Relaxed);
            return Err(Limit::Budget);
        }
        Ok(())
    }
}
