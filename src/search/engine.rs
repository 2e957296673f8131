//! The entry point: searches the statements of one export.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::inspect::Inspector;
use super::region::Region;
use super::schedule::{LEAST_PATIENCE, Search};
use super::sweep::Shell;
use super::walk::{Mode, Walker};
use super::{LARGEST_SIZE, Limits, Outcome, Progress, Range};
use crate::eval::{Allowance, Eval, Machine, Runtime, Truth};
use crate::export::{Claim, Export, Statement};
use crate::solve::Horizon;
use crate::value::Value;

/// Address space, not memory. The evaluator grows the stack as it needs, but compiled code cannot.
const WORKER_STACK: usize = 512 << 20;

/// Memo tables outlive a statement, so later ones reuse them.
pub struct Engine {
    pub runtime: Runtime,
    pub limits: Limits,
    pub(super) pool: rayon::ThreadPool,
}

impl Engine {
    /// The export must have passed [`crate::export::verify`].
    pub fn new(export: &Export, limits: Limits) -> Result<Self, rayon::ThreadPoolBuildError> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(limits.jobs.max(1))
            .stack_size(WORKER_STACK)
            .build()?;
        Ok(Self {
            runtime: pool.install(|| Runtime::new(&export.definitions)),
            limits,
            pool,
        })
    }

    /// An allowance with the engine's limits, whose clock starts now.
    pub fn allowance(&self) -> Allowance {
        Allowance::new(&self.limits)
    }

    pub fn machine<'a>(&'a self, allowance: &'a Allowance) -> Machine<'a> {
        Machine::new(
            &self.runtime,
            allowance,
            Horizon::new(Horizon::DEFAULT_CUTOFF),
        )
    }

    pub(super) fn regions<'a>(
        &self,
        allowance: &Allowance,
        claims: &'a [Claim],
        range: &Range,
    ) -> Eval<Vec<Region<'a>>> {
        self.pool.install(|| {
            let mut machine = self.machine(allowance);
            (0..claims.len())
                .map(|index| Region::new(&mut machine, claims, index, range))
                .collect()
        })
    }

    /// `progress` is called on this thread.
    pub fn check(
        &self,
        statement: &Statement,
        range: &Range,
        progress: &dyn Fn(Progress),
    ) -> Outcome {
        if Allowance::resident_bytes() >> 20 > self.limits.memory_mb / 2 {
            self.runtime.forget();
        }
        let allowance = self.allowance();
        if range.bound.is_none() {
            allowance.set_budget(LEAST_PATIENCE);
        }
        let mut outcome = match self.regions(&allowance, &statement.claims, range) {
            Ok(regions) => Search::run(self, &allowance, &regions, range, progress).outcome(),
            Err(stop) => Outcome::cut_short(stop.limit(), range),
        };
        if let Some(idle) = self.idle_equivalence(&allowance, statement, range, &outcome) {
            outcome.reason = Some(outcome.reason.into_iter().chain([idle]).join("; "));
        }
        outcome
    }

    /// An explicit range in words.
    pub fn describe(&self, statement: &Statement, range: &Range) -> Eval<String> {
        let allowance = self.allowance();
        let regions = self.regions(&allowance, &statement.claims, range)?;
        // On the way to its first case, a region learns what the listings of its variables leave out.
        for region in &regions {
            let _ = self.each_case_of(&allowance, region, range, &mut |_, _, _, _| {
                ControlFlow::Break(())
            });
        }
        Ok(super::describe::describe(&regions, range))
    }

    /// For each claim, the positions of the variables that a range applies to. The others are
    /// fixed by a hypothesis.
    pub fn searched_variables(&self, statement: &Statement) -> Vec<Vec<usize>> {
        let plans = statement
            .claims
            .iter()
            .map(|claim| super::plan::Plan::new(&self.runtime, claim));
        plans.map(|plan| plan.searched().collect()).collect()
    }

    /// Shows `visit` each assignment of an explicit range that meets the hypotheses, failing ones
    /// too, on this thread and in the order of the loops. It gets an inspector that stands at the
    /// case, the claim's position, the values, and what the conclusion came to.
    pub fn each_case<'a>(
        &'a self,
        allowance: &'a Allowance,
        statement: &'a Statement,
        range: &Range,
        mut visit: impl FnMut(&mut Inspector<'a>, usize, &[Value], Truth) -> ControlFlow<()>,
    ) -> Eval<()> {
        for region in &self.regions(allowance, &statement.claims, range)? {
            if self
                .each_case_of(allowance, region, range, &mut visit)?
                .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    fn each_case_of<'a>(
        &'a self,
        allowance: &'a Allowance,
        region: &Region<'a>,
        range: &Range,
        visit: &mut impl FnMut(&mut Inspector<'a>, usize, &[Value], Truth) -> ControlFlow<()>,
    ) -> Eval<ControlFlow<()>> {
        let caps = region.caps(LARGEST_SIZE, 0);
        let mut shell = Shell::new(&self.runtime, allowance, region, &caps, None);
        shell.cutoff = range.cutoff.unwrap_or(shell.cutoff);
        let machine = Machine::new(&self.runtime, allowance, Horizon::new(shell.cutoff));
        let mut inspector = Inspector::new(machine, region.claim);
        let mut flow = ControlFlow::Continue(());
        let mut observer = |values: &[Value], truth| {
            inspector.enter(values);
            flow = visit(&mut inspector, region.index, values, truth);
            flow
        };
        let tally = Walker::new(&shell, Mode::Observe(&mut observer)).run();
        let stopped = tally.end.or(tally.unsupported).and_then(|event| event.stop);
        match tally.halt.or(stopped) {
            Some(stop) if flow.is_continue() => Err(stop),
            _ => Ok(flow),
        }
    }
}
