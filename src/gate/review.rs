//! Decides for each statement whether to skip it, replay it or search it afresh, and judges it.

use std::time::Duration;

use anyhow::Result;

use super::entry::Inputs;
use super::searcher::Searcher;
use super::{Entry, LOCK_NAME, Lock, evidence};
use crate::config::{self, Config, Denial};
use crate::export::{Export, Fingerprints, Statement};
use crate::lean;
use crate::limits::Limits;
use crate::plan::Range;
use crate::report::{Finding, Subject};
use crate::search::{Outcome, Verdict};
use crate::ui::{self, Progress, counted};

/// The most that one new statement gets, and what all of them get together.
const BUDGET: Duration = Duration::from_secs(1);
pub(super) const TOTAL_BUDGET: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub struct Mode {
    pub update: bool,
    pub locked: bool,
    pub no_cache: bool,
}

pub struct Review<'a> {
    export: &'a Export,
    lock: &'a Lock,
    config: &'a Config,
    mode: Mode,
    /// For each statement: its range in the configuration, all that its verdict rests on, and
    /// the index of its entry in the lock.
    ranges: Vec<Range>,
    inputs: Vec<Inputs>,
    paired: Vec<Option<usize>>,
    /// For a statement that has no budget of its own.
    budget: Duration,
    searcher: Searcher,
    entries: Vec<Entry>,
}

impl<'a> Review<'a> {
    pub fn new(
        export: &'a Export,
        lock: &'a Lock,
        config: &'a Config,
        limits: Limits,
        mode: Mode,
    ) -> Result<Self> {
        let statements = &export.statements;
        let fingerprints = Fingerprints::new(export);
        let ranges: Vec<_> = statements
            .iter()
            .map(|statement| own_part(config.range_for(&statement.name), statement))
            .collect();
        let inputs: Vec<_> = (statements.iter().zip(&ranges))
            .map(|(statement, range)| {
                Inputs::new(fingerprints.of(statement), &export.lean, range, &limits)
            })
            .collect();
        let paired = lock.pair(statements, &inputs);

        let grows = |&position: &usize| {
            let entry = paired[position].map(|index| &lock.entries[index]);
            ranges[position].bound.is_none()
                && entry.is_none_or(|entry| {
                    entry.evidence().is_none() && !entry.rests_on(&inputs[position])
                })
        };
        let growing = (0..statements.len()).filter(grows).count().max(1);
        let total = config
            .search
            .total_budget
            .map_or(TOTAL_BUDGET, |total| total.0);
        let budget = total.div_f64(growing as f64).min(BUDGET);
        let searcher = Searcher::new("statements", export, config, limits, mode.no_cache)?;
        Ok(Self {
            export,
            lock,
            config,
            mode,
            ranges,
            inputs,
            paired,
            budget,
            searcher,
            entries: Vec::new(),
        })
    }

    pub fn statement(
        &mut self,
        position: usize,
        denied: &[Denial],
        progress: &dyn Fn(Progress),
    ) -> Finding {
        let statement = &self.export.statements[position];
        let locked = self.paired[position].map(|index| &self.lock.entries[index]);
        let recorded = locked.map(|entry| entry.moved_to(statement));
        let recorded = recorded.as_ref();
        let known = self.config.known_refutation(&statement.name);
        let unchanged =
            recorded.filter(|entry| entry.rests_on(&self.inputs[position]) && !self.mode.no_cache);
        let (outcome, entry) = match unchanged {
            Some(entry) => (entry.outcome(), entry.clone()),
            None => {
                let outcome = self.search(position, recorded, progress);
                let entry = Entry::new(statement, &outcome, &self.inputs[position]);
                (outcome, entry)
            }
        };
        let mut finding = Finding::new(Subject::new(statement, known), outcome, denied);
        finding.unchanged = unchanged.is_some();
        if known.is_some() && entry.evidence().is_some() {
            ui::warn(format!(
                "{}: the known refutation of `{}` was not found; it {}",
                config::FILE_NAME,
                statement.name,
                describe(&entry)
            ));
        }

        // A false statement is not recorded, and once it is mended its old range is replayed.
        let is_false = entry.verdict == Verdict::Refuted && known.is_none() && !statement.question;
        // A refutation fails by itself, except that of a question.
        let is_answered = statement.question && entry.verdict == Verdict::Refuted;
        let is_lost = |recorded: &Entry| {
            entry.is_weaker_than(recorded) || (is_answered && recorded.evidence().is_some())
        };
        let complaint = match recorded {
            Some(recorded) if is_lost(recorded) && !lean::is_interrupted() => Some(format!(
                "has lost evidence: in the lock it {}",
                describe(recorded)
            )),
            // The lock is for statements that wait for a proof.
            None if statement.question || statement.rests_on.is_some() => None,
            None if self.mode.locked => Some(format!("is not in {LOCK_NAME}")),
            _ => None,
        };
        match complaint {
            Some(complaint) if self.mode.update || statement.question => {
                ui::warn(format!("{} {complaint}", statement.name))
            }
            Some(complaint) => {
                finding.failure.get_or_insert(format!(
                    "{complaint}; `lean-oracle gate --update` records it as it is"
                ));
            }
            None => {
                let collapsed = recorded.filter(|recorded| entry.has_collapsed_from(recorded));
                finding.warning = collapsed.map(|recorded| {
                    format!(
                        "has only {}, where the lock has {}; a hypothesis may be too strong",
                        counted(entry.cases, "case"),
                        recorded.cases
                    )
                });
            }
        }
        self.entries.extend(if is_false {
            locked.cloned()
        } else {
            Some(entry)
        });
        finding
    }

    fn search(
        &mut self,
        position: usize,
        recorded: Option<&Entry>,
        progress: &dyn Fn(Progress),
    ) -> Outcome {
        let (statement, inputs) = (&self.export.statements[position], &self.inputs[position]);
        let configured = &self.ranges[position];
        let afresh = |searcher: &mut Searcher| {
            let range = Range {
                budget: configured.budget.or(Some(self.budget)),
                ..configured.clone()
            };
            searcher.check(statement, inputs.digest, &range, false, progress)
        };
        let Some((recorded, range)) = recorded.and_then(|entry| Some((entry, entry.evidence()?)))
        else {
            return afresh(&mut self.searcher);
        };
        let is_weaker =
            |outcome: &Outcome| Entry::new(statement, outcome, inputs).is_weaker_than(recorded);
        // An update lets a configured budget grow the range again, unless nothing has changed.
        let regrow = self.mode.update && configured.budget.is_some() && configured.bound.is_none();
        if regrow
            && !recorded.rests_on(inputs)
            && let grown = afresh(&mut self.searcher)
            && !is_weaker(&grown)
        {
            return grown;
        }
        let range = own_part(evidence::replay(range, configured), statement);
        let is_grown = range.hunts && configured.budget.is_none();
        let replayed = self
            .searcher
            .check(statement, inputs.digest, &range, is_grown, progress);
        match self.mode.update && configured.bound.is_none() && is_weaker(&replayed) {
            true => afresh(&mut self.searcher),
            false => replayed,
        }
    }

    /// Saves this run's searches, so that the next run need not repeat what the lock lacks.
    pub fn keep_searches(&self) {
        self.searcher.keep();
    }

    /// The entries for which there is no statement any more.
    pub fn vanished(&self) -> Vec<&'a Entry> {
        let mut entries: Vec<_> = self.lock.entries.iter().map(Some).collect();
        for &index in self.paired.iter().flatten() {
            entries[index] = None;
        }
        entries.into_iter().flatten().collect()
    }

    pub fn into_lock(self) -> Lock {
        Lock::new(self.entries)
    }
}

/// Without the intervals of other statements' variables, so that editing those changes no hash.
fn own_part(mut range: Range, statement: &Statement) -> Range {
    range
        .intervals
        .retain(|name, _| statement.variable_names().any(|own| own == name));
    range
}

fn describe(entry: &Entry) -> String {
    let verdict = match entry.verdict {
        Verdict::Holds => "holds".into(),
        verdict => format!("is {verdict}"),
    };
    match (&entry.covers[..], entry.complete) {
        ("", _) => verdict,
        (_, true) => format!("{verdict} on its whole domain"),
        (covers, false) => format!("{verdict} for {covers}"),
    }
}
