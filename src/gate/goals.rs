//! The gate's search of goals. They come and go with each edit of a proof, so the lock has none.

use std::time::Duration;

use anyhow::Result;

use super::entry::Inputs;
use super::review::TOTAL_BUDGET;
use super::searcher::Searcher;
use crate::config::{Config, Denial};
use crate::export::{Export, Fingerprints, Statement};
use crate::limits::Limits;
use crate::plan::Range;
use crate::report::{Finding, Subject};
use crate::ui::Progress;

/// The most that one goal gets, unless the configuration gives it a budget.
const BUDGET: Duration = Duration::from_millis(200);

pub struct Goals<'a> {
    export: &'a Export,
    config: &'a Config,
    fingerprints: Fingerprints,
    limits: Limits,
    budget: Duration,
    searcher: Searcher,
}

impl<'a> Goals<'a> {
    /// `export` has only goals.
    pub fn new(
        export: &'a Export,
        config: &'a Config,
        limits: Limits,
        no_cache: bool,
    ) -> Result<Self> {
        let total = config.search.total_budget;
        let total = total.map_or(TOTAL_BUDGET, |total| total.0);
        Ok(Self {
            export,
            config,
            fingerprints: Fingerprints::new(export),
            budget: BUDGET.min(total.div_f64(export.statements.len().max(1) as f64)),
            searcher: Searcher::new("goals", export, config, limits.clone(), no_cache)?,
            limits,
        })
    }

    /// The configuration's bounds were chosen for statements, which have fewer variables, so a goal
    /// gets a range that grows.
    pub fn goal(
        &mut self,
        goal: &Statement,
        denied: &[Denial],
        progress: &dyn Fn(Progress),
    ) -> Finding {
        let configured = self.config.range_for(&goal.name);
        let range = Range {
            budget: configured.budget.or(Some(self.budget)),
            cutoff: configured.cutoff,
            ..Range::default()
        };
        let fingerprint = self.fingerprints.of(goal);
        let inputs = Inputs::new(fingerprint, &self.export.lean, &range, &self.limits);
        let outcome = (self.searcher).check(goal, inputs.digest, &range, false, progress);
        let known = self.config.known_refutation(&goal.name);
        Finding::new(Subject::new(goal, known), outcome, denied)
    }

    /// Saves this run's searches for the next.
    pub fn keep_searches(&self) {
        self.searcher.keep();
    }
}
