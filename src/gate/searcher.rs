//! The engine, behind a record in the cache of the last run's searches.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use crate::config::Config;
use crate::digest::{BUILD, Digest};
use crate::export::{Export, Statement};
use crate::lean::{self, Cache};
use crate::limits::{Limit, Limits};
use crate::plan::Range;
use crate::search::{Engine, Outcome, Verdict};
use crate::ui::Progress;

/// A range that was grown in seconds takes this much work to replay only if the statement has become
/// far more costly, as when it gains a variable.
const REPLAY_WORK: Duration = Duration::from_secs(120);

pub(super) struct Searcher {
    engine: Engine,
    limits: Limits,
    cache: Cache,
    key: Digest,
    earlier: HashMap<Digest, Outcome>,
    current: HashMap<Digest, Outcome>,
}

impl Searcher {
    /// Searchers of different `kind`s have separate records.
    pub fn new(
        kind: &str,
        export: &Export,
        config: &Config,
        limits: Limits,
        no_cache: bool,
    ) -> Result<Self> {
        let cache = Cache::open()?;
        let place = config.folder.clone().or(std::env::current_dir().ok());
        let key = Digest::of(&(
            "searches",
            kind,
            place,
            BUILD,
            limits.evaluator as u8,
            limits.timeout,
            limits.memory_mb,
            config.search.total_budget.map(|total| total.0),
        ));
        let earlier = if no_cache { None } else { cache.recall(key) }.unwrap_or_default();
        Ok(Self {
            engine: Engine::new(export, limits.clone())?,
            limits,
            cache,
            key,
            earlier,
            current: HashMap::new(),
        })
    }

    pub fn check(
        &mut self,
        statement: &Statement,
        inputs: Digest,
        range: &Range,
        is_limited: bool,
        progress: &dyn Fn(Progress),
    ) -> Outcome {
        let key = Digest::of(&(inputs, &statement.text, range, range.hunts));
        let outcome = self.earlier.get(&key).cloned().unwrap_or_else(|| {
            self.engine.limits.work =
                (is_limited && self.limits.timeout.is_none()).then_some(REPLAY_WORK);
            self.engine.check(statement, range, progress)
        });
        // On another try there may be more time or memory to spare.
        let was_unlucky = outcome.verdict == Verdict::Unknown
            && matches!(outcome.limit, Some(Limit::Time | Limit::Memory));
        if !was_unlucky && !lean::is_interrupted() {
            self.current.insert(key, outcome.clone());
        }
        outcome
    }

    pub fn keep(&self) {
        if self.current != self.earlier {
            self.cache.remember(self.key, &self.current);
        }
    }
}
