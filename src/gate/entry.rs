//! What the lock records of one statement, under a hash of all that the record rests on.

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;
use toml::Value;

use crate::digest::{BUILD, Digest};
use crate::export::Statement;
use crate::limits::Limits;
use crate::plan::Range;
use crate::report;
use crate::search::{Outcome, Verdict};

/// All that a statement's verdict rests on.
pub(super) struct Inputs {
    /// Of the statement and the definitions that it reaches.
    pub fingerprint: Digest,
    /// Of that, its range in the configuration, and the versions of Lean and of this program.
    pub digest: Digest,
    /// Of the limits. More time or memory could decide an `unknown`, but changes no other verdict.
    limits: Digest,
    /// What `digest` was in the only release that wrote version 1 of the lock.
    version_1: Digest,
}

impl Inputs {
    pub fn new(fingerprint: Digest, lean: &str, range: &Range, limits: &Limits) -> Self {
        let under = |program| Digest::of(&(fingerprint, lean, program, range, range.budget));
        Self {
            fingerprint,
            digest: under(BUILD),
            limits: Digest::of(&(limits.timeout, limits.memory_mb)),
            version_1: under("0.1.0"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: String,
    pub module: String,
    /// In binder order, so that a range can follow one that is renamed. Version 1 has none.
    #[serde(default)]
    pub variables: Vec<String>,
    pub verdict: Verdict,
    pub range: Option<Range>,
    /// The range in words.
    #[serde(default)]
    pub covers: String,
    #[serde(default)]
    pub cases: u64,
    #[serde(default)]
    pub complete: bool,
    pub counterexample: Option<String>,
    /// Version 1 has none.
    pub fingerprint: Option<Digest>,
    /// Of the inputs and of the result, so that an entry that was edited by hand is replayed.
    hash: Digest,
}

impl Entry {
    pub(super) fn new(statement: &Statement, outcome: &Outcome, inputs: &Inputs) -> Self {
        // After a refutation these promise nothing, and could differ from run to run.
        let range = outcome
            .range
            .as_ref()
            .filter(|_| outcome.verdict != Verdict::Refuted);
        let entry = Self {
            name: statement.name.clone(),
            module: statement.module.clone(),
            variables: variables(statement),
            verdict: outcome.verdict,
            range: range.map(|range| Range {
                budget: None,
                hunts: false,
                shard: None,
                ..range.clone()
            }),
            covers: range
                .map(|_| outcome.range_text.clone())
                .unwrap_or_default(),
            cases: range.map_or(0, |_| outcome.cases),
            complete: range.is_some() && outcome.complete,
            counterexample: outcome.counterexample.as_ref().map(report::assignment),
            fingerprint: Some(inputs.fingerprint),
            hash: inputs.digest,
        };
        Self {
            hash: entry.hash_with(inputs),
            ..entry
        }
    }

    /// The record as it applies to a statement that has been moved or renamed, or whose variables
    /// have been renamed.
    pub(super) fn moved_to(&self, statement: &Statement) -> Self {
        let mut moved = Self {
            name: statement.name.clone(),
            module: statement.module.clone(),
            ..self.clone()
        };
        let Some(range) = &mut moved.range else {
            return moved;
        };
        // Version 1 names only the variables that have an interval.
        let old = self.variables.iter().chain(range.intervals.keys());
        let (old, new) = (old.unique().cloned().collect_vec(), variables(statement));
        let gone = old.iter().filter(|name| !new.contains(name)).collect_vec();
        let added = new.iter().filter(|name| !old.contains(name)).collect_vec();
        if gone.len() == added.len() {
            for (before, after) in gone.into_iter().zip(added) {
                if let Some(interval) = range.intervals.remove(before) {
                    range.intervals.insert(after.clone(), interval);
                }
            }
        }
        moved
    }

    /// Covers every field but the name and the module.
    fn hash_with(&self, inputs: &Inputs) -> Digest {
        let limits = (self.verdict == Verdict::Unknown).then_some(inputs.limits);
        Digest::of(&(
            (inputs.digest, limits, self.fingerprint, &self.variables),
            (self.verdict, &self.range, &self.covers, self.cases),
            (self.complete, &self.counterexample),
        ))
    }

    /// Whether a search would give this entry again.
    pub(super) fn rests_on(&self, inputs: &Inputs) -> bool {
        self.hash == self.hash_with(inputs)
    }

    /// Whether it was recorded for the same statement and definitions, under whatever name.
    pub(super) fn is_about(&self, inputs: &Inputs) -> bool {
        let (verdict, range) = (self.verdict, &self.range);
        let version_1 = (inputs.version_1, verdict, range, self.cases, self.complete);
        match self.fingerprint {
            Some(fingerprint) => fingerprint == inputs.fingerprint,
            None => self.hash == Digest::of(&version_1),
        }
    }

    pub(super) fn outcome(&self) -> Outcome {
        Outcome {
            suspicion: None,
            verdict: self.verdict,
            cases: self.cases,
            range: self.range.clone(),
            range_text: self.covers.clone(),
            complete: self.complete,
            counterexample: None,
            smallest: false,
            sampled: 0,
            example: None,
            limit: None,
            reason: self.counterexample.clone(),
        }
    }

    pub(super) fn to_toml(&self) -> Result<String> {
        let mut fields: Vec<(&str, Value)> = vec![
            ("name", self.name[..].into()),
            ("module", self.module[..].into()),
        ];
        if !self.variables.is_empty() {
            fields.push(("variables", self.variables.clone().into()));
        }
        fields.push(("verdict", self.verdict.to_string().into()));
        if let Some(range) = &self.range {
            fields.push(("range", Value::try_from(range)?));
            fields.push(("covers", self.covers[..].into()));
            fields.push(("cases", Value::try_from(self.cases)?));
        }
        fields.extend(self.complete.then(|| ("complete", true.into())));
        fields.extend(
            self.counterexample
                .as_deref()
                .map(|case| ("counterexample", case.into())),
        );
        fields.extend(
            self.fingerprint
                .map(|fingerprint| ("fingerprint", fingerprint.to_string().into())),
        );
        fields.push(("hash", self.hash.to_string().into()));
        Ok(fields
            .iter()
            .map(|(key, value)| format!("{key} = {value}\n"))
            .collect())
    }
}

fn variables(statement: &Statement) -> Vec<String> {
    let names = statement.variable_names().unique();
    names.map(String::from).collect()
}
