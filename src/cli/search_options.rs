//! The arguments that give a range, and those that limit a search.

use anyhow::Result;
use clap::Args;

use super::selection::Setup;
use crate::config::{self, Config, EndsText, Seconds};
use crate::export::Export;
use crate::limits::{Evaluator, Limits};
use crate::plan::{Ends, Range};
use crate::search::Engine;
use crate::ui;

#[derive(Args)]
#[command(next_help_heading = "Range")]
pub struct SearchOptions {
    /// Every variable up to this size, inclusive [default: grow while the budget lasts]
    #[arg(long, value_name = "N", value_parser = crate::plan::parse_bound)]
    bound: Option<u64>,
    /// One variable, inclusive; repeatable; ignored by statements without it
    #[arg(long = "range", value_name = "x=A..B", value_parser = parse_range)]
    ranges: Vec<(String, Ends)>,
    /// How long each statement's range grows, counted in work and not on the clock [default: 1]
    #[arg(long, value_name = "SECONDS")]
    budget: Option<Seconds>,
    /// How many values an unbounded inner quantifier tries at first
    #[arg(long, value_name = "N")]
    cutoff: Option<u64>,
    #[command(flatten)]
    pub limits: LimitOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// Give up on a statement after this long
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<Seconds>,
    /// Give up on a statement when the process takes this much memory [default: 4096]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..1 << 40))]
    memory: Option<u64>,
    /// What evaluates the cases
    #[arg(long, value_enum, default_value_t)]
    engine: Evaluator,
}

pub fn parse_range(text: &str) -> Result<(String, Ends), String> {
    match text.split_once('=') {
        Some((name, ends)) if !name.trim().is_empty() => {
            Ok((name.trim().into(), ends.parse::<EndsText>()?.0))
        }
        _ => Err("write a variable and its range, as in n=0..20".into()),
    }
}

impl SearchOptions {
    /// A range on the command line replaces the configuration's whole.
    pub fn range_for(&self, config: &Config, name: &str) -> Range {
        let mut range = config.range_for(name);
        if self.bound.is_some() || !self.ranges.is_empty() || self.budget.is_some() {
            range.bound = self.bound;
            range.intervals = self.ranges.iter().cloned().collect();
        }
        range.budget = self.budget.map(|budget| budget.0).or(range.budget);
        range.cutoff = self.cutoff.or(range.cutoff);
        range
    }

    pub fn engine(&self, export: &Export, config: &Config, setup: &Setup) -> Result<Engine> {
        self.warn_of_unused(export);
        Ok(Engine::new(export, self.limits.resolve(config, setup))?)
    }

    fn warn_of_unused(&self, export: &Export) {
        let statements: Vec<_> = export.statements.iter().collect();
        let names = self
            .ranges
            .iter()
            .map(|(name, _)| name)
            .filter(|_| !statements.is_empty());
        config::unknown_variables(names, &statements).for_each(ui::warn);
    }
}

impl LimitOptions {
    pub fn resolve(&self, config: &Config, setup: &Setup) -> Limits {
        let defaults = Limits::default();
        Limits {
            jobs: setup.jobs(),
            timeout: self
                .timeout
                .or(config.search.timeout)
                .map(|timeout| timeout.0),
            memory_mb: self
                .memory
                .or(config.search.memory)
                .unwrap_or(defaults.memory_mb),
            evaluator: self.engine,
            ..defaults
        }
    }
}
