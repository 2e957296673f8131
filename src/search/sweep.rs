//! Searches one shell of a range, on several threads.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use parking_lot::Mutex;

use super::Shard;
use super::plan::Step;
use super::region::{Caps, Region};
use super::tally::{Event, Tally};
use super::walk::{Mode, Unit, Walker};
use crate::eval::{Allowance, Machine, Runtime};
use crate::solve::Horizon;

/// A shell is cut into about this many units. It must not depend on the number of threads, as
/// shards on different machines deal out the same units.
const UNITS: u64 = 256;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// The assignments within `caps` but not within `done`.
pub struct Shell<'a> {
    pub runtime: &'a Runtime,
    pub allowance: &'a Allowance,
    pub region: &'a Region<'a>,
    pub caps: &'a Caps,
    pub done: Option<&'a Caps>,
    /// The step of the innermost loop that goes further than in `done`.
    pub last_grown: Option<usize>,
    pub cutoff: u64,
    /// An earlier shell has a suspect case, so the verdict no longer turns on later ones.
    pub has_suspect: bool,
    /// The budgets that a first case and a counterexample earn.
    pub on_case: Option<Duration>,
    pub on_counterexample: Option<Duration>,
    /// The rank of the first event that ends the search, and its size.
    first_end: Mutex<Option<Vec<u64>>>,
    ceiling: AtomicU64,
}

impl<'a> Shell<'a> {
    pub fn new(
        runtime: &'a Runtime,
        allowance: &'a Allowance,
        region: &'a Region<'a>,
        caps: &'a Caps,
        done: Option<&'a Caps>,
    ) -> Self {
        let has_grown = |step: &Step| matches!(step, Step::Loop(at, _) if done.is_none_or(|done| caps[*at] > done[*at]));
        Self {
            runtime,
            allowance,
            region,
            caps,
            done,
            last_grown: region.plan.steps.iter().rposition(has_grown),
            cutoff: Horizon::DEFAULT_CUTOFF,
            has_suspect: false,
            on_case: None,
            on_counterexample: None,
            first_end: Mutex::new(None),
            ceiling: u64::MAX.into(),
        }
    }

    pub fn machine(&self) -> Machine<'a> {
        Machine::new(self.runtime, self.allowance, Horizon::new(self.cutoff))
    }

    /// Larger assignments no longer matter.
    #[inline]
    pub fn ceiling(&self) -> u64 {
        self.ceiling.load(Relaxed)
    }

    pub fn is_after_end(&self, rank: &[u64]) -> bool {
        self.first_end
            .lock()
            .as_deref()
            .is_some_and(|first| first < rank)
    }

    pub fn note_end(&self, event: &Event) {
        let mut first = self.first_end.lock();
        if first.as_ref().is_none_or(|first| event.rank < *first) {
            *first = Some(event.rank.clone());
            self.ceiling.store(event.size(), Relaxed);
        }
        if let (None, Some(budget)) = (&event.stop, self.on_counterexample) {
            self.allowance.extend_budget(budget);
        }
    }

    pub fn note_case(&self) {
        if let Some(budget) = self.on_case {
            self.allowance.extend_budget(budget);
        }
    }

    /// Cuts the shell at the outermost loop that gives enough units. What is found outside that
    /// loop is in the tally.
    fn split(&self) -> (Vec<Unit>, Tally) {
        let steps = self.region.plan.steps.iter().enumerate();
        let loops: Vec<_> = steps
            .filter(|(_, s)| matches!(s, Step::Loop(..) | Step::Draw(..)))
            .map(|(at, _)| at)
            .collect();
        for &at in &loops {
            let mut whole = Vec::new();
            let tally = Walker::new(self, Mode::Split(at, &mut whole)).run();
            let total = whole
                .iter()
                .map(|unit| unit.values.len())
                .fold(0, u64::saturating_add);
            if total >= UNITS / 4 || Some(&at) == loops.last() || tally.halt.is_some() {
                let length = total.div_ceil(UNITS).max(1);
                let pieces = whole.iter().flat_map(|unit| {
                    let count = unit.values.len();
                    (0..count.div_ceil(length)).map(move |piece| Unit {
                        values: unit
                            .values
                            .slice(piece * length, count.min((piece + 1) * length)),
                        ..unit.clone()
                    })
                });
                return (pieces.collect(), tally);
            }
        }
        (Vec::new(), Walker::new(self, Mode::Search).run())
    }

    /// `progress` is told the number of cases so far, on this thread.
    pub fn sweep(
        &self,
        pool: &rayon::ThreadPool,
        threads: usize,
        shard: Option<Shard>,
        progress: &dyn Fn(u64),
    ) -> Tally {
        if self.done.is_some() && self.last_grown.is_none() {
            return Tally::default();
        }
        let (mut units, mut tally) = pool.install(|| self.split());
        if let Some(Shard { index, count }) = shard {
            let mut numbers = 0..;
            units.retain(|_| {
                numbers
                    .next()
                    .is_some_and(|number: u64| number % count == index)
            });
            // Every shard walks what lies outside the units, and the first counts it.
            if index != 0 {
                tally.cases = 0;
            }
        }
        let (next, cases) = (AtomicUsize::new(0), AtomicU64::new(0));
        let (sender, receiver) = channel();
        pool.in_place_scope(|scope| {
            for _ in 0..threads.min(units.len()) {
                let (sender, units, next, cases) = (sender.clone(), &units, &next, &cases);
                scope.spawn(move |_| {
                    let mut walker = Walker::new(self, Mode::Search);
                    while let Some(unit) = units.get(next.fetch_add(1, Relaxed)) {
                        let before = walker.tally.cases;
                        if !walker.run_unit(unit) {
                            break;
                        }
                        cases.fetch_add(walker.tally.cases - before, Relaxed);
                    }
                    // The receiver outlives the scope, so this cannot fail.
                    sender.send(walker.tally).ok();
                });
            }
            drop(sender);
            loop {
                match receiver.recv_timeout(PROGRESS_INTERVAL) {
                    Ok(part) => tally.absorb(part),
                    Err(RecvTimeoutError::Timeout) => progress(cases.load(Relaxed)),
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        tally
    }
}
