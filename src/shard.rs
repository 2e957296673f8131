//! Splits a check among machines, and puts the results together again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::config::Denial;
use crate::digest::{BUILD, Digest};
use crate::export::{Export, Fingerprints, Statement};
use crate::files;
use crate::lean::Problem;
use crate::plan::{Range, Shard};
use crate::report::Subject;
use crate::search::Outcome;
use crate::ui::abridged;

const VERSION: u32 = 1;
const MOST_SHARDS: u64 = 1_000_000;

/// Reads `I/N`, with I counted from 1.
pub fn parse(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .map(|(index, count)| (index.trim().parse::<u64>(), count.trim().parse()));
    match numbers {
        Some((Ok(index), Ok(count @ ..=MOST_SHARDS))) if (1..=count).contains(&index) => {
            Ok(Shard {
                index: index - 1,
                count,
            })
        }
        _ => Err(format!(
            "write I/N with 1 ≤ I ≤ N ≤ {MOST_SHARDS}, as in 2/8"
        )),
    }
}

/// What a shard searches of the statement at `position`: its slice of an explicit range, or else
/// all or nothing, because a range that grows cannot be divided in advance.
pub fn share(
    shard: Option<Shard>,
    position: usize,
    statement: &Statement,
    range: Range,
) -> Option<Range> {
    let Some(shard) = shard else {
        return Some(range);
    };
    let mut variables = statement.variable_names().peekable();
    let is_explicit = variables.peek().is_some()
        && (range.bound.is_some() || variables.all(|name| range.intervals.contains_key(name)));
    match is_explicit {
        true => Some(Range {
            shard: Some(shard),
            ..range
        }),
        false => is_turn(shard, position).then_some(range),
    }
}

/// Whole statements are dealt out in turn.
pub fn is_turn(shard: Shard, position: usize) -> bool {
    position as u64 % shard.count == shard.index
}

/// The `shard` member of a JSON report.
#[derive(Serialize, Deserialize)]
pub struct ShardReport {
    version: u32,
    /// Counted from 1.
    index: u64,
    count: u64,
    run: Run,
    problems: Vec<Problem>,
    pub parts: Vec<Part>,
}

/// What all the shards of one check have in common.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Run {
    release: String,
    lean: String,
    statement_count: usize,
    statements: Digest,
    ranges: Digest,
    denied: Vec<Denial>,
}

#[derive(Serialize, Deserialize)]
pub struct Part {
    /// Of the statement, in the whole selection.
    pub position: usize,
    /// Every shard has a slice of its range.
    pub is_split: bool,
    pub subject: Subject,
    pub outcome: Outcome,
}

impl ShardReport {
    pub fn new(
        shard: Shard,
        export: &Export,
        ranges: &[Range],
        denied: Vec<Denial>,
        problems: &[Problem],
    ) -> Self {
        let fingerprints = Fingerprints::new(export);
        let statements = export
            .statements
            .iter()
            .map(|statement| (&statement.name, fingerprints.of(statement)));
        let run = Run {
            release: BUILD.into(),
            lean: export.lean.clone(),
            statement_count: export.statements.len(),
            statements: Digest::of(&statements.collect::<Vec<_>>()),
            ranges: Digest::of(
                &ranges
                    .iter()
                    .map(|range| (range, range.budget))
                    .collect::<Vec<_>>(),
            ),
            denied,
        };
        let Shard { index, count } = shard;
        Self {
            version: VERSION,
            index: index + 1,
            count,
            run,
            problems: problems.into(),
            parts: Vec::new(),
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let report: serde_json::Value = serde_json::from_str(&files::read_text(path)?)
            .context("it is not JSON, or it was cut short")?;
        let shard = report
            .get("shard")
            .context("it was not printed by `check --shard I/N --format json`")?;
        let version = &shard["version"];
        ensure!(
            version == VERSION,
            "it has version {version}, and this release reads version {VERSION}"
        );
        let shard = Self::deserialize(shard).context("it is damaged")?;
        ensure!(
            shard.count <= MOST_SHARDS && (1..=shard.count).contains(&shard.index),
            "it is damaged"
        );
        Ok(shard)
    }

    /// What tells it from a shard of the same check.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (this, that) = (&self.run, &other.run);
        let differences = [
            (self.count != other.count, "the number of shards"),
            (this.release != that.release, "the release of lean-oracle"),
            (this.lean != that.lean, "the version of Lean"),
            (
                this.statements != that.statements,
                "the statements or their definitions",
            ),
            (this.ranges != that.ranges, "the ranges"),
            (this != that, "the denied verdicts"),
        ];
        differences
            .into_iter()
            .find_map(|(differs, what)| differs.then_some(what))
    }
}

pub struct Merged {
    pub statements: Vec<(Subject, Outcome)>,
    pub problems: Vec<Problem>,
    pub denied: Vec<Denial>,
}

/// Refuses anything but each shard of one check, once.
pub fn merge(paths: &[PathBuf]) -> Result<Merged> {
    let mut shards: BTreeMap<u64, (String, ShardReport)> = BTreeMap::new();
    for path in paths {
        let file = files::shown(path);
        let shard =
            ShardReport::read(path).with_context(|| format!("cannot use {file} as a shard"))?;
        if let Some((other_file, other)) = shards.values().next()
            && let Some(what) = shard.difference(other)
        {
            bail!(
                "{other_file} and {file} are not shards of the same check: they differ in {what}"
            );
        }
        if let Some((other_file, _)) = shards.get(&shard.index) {
            bail!(
                "{other_file} and {file} are both shard {}/{}",
                shard.index,
                shard.count
            );
        }
        shards.insert(shard.index, (file, shard));
    }
    let (_, first) = shards
        .values()
        .next()
        .context("there is no shard to merge")?;
    let (count, statement_count, denied) = (
        first.count,
        first.run.statement_count,
        first.run.denied.clone(),
    );
    let missing: Vec<_> = (1..=count)
        .filter(|index| !shards.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    ensure!(
        missing.is_empty(),
        "shards are missing: {}",
        abridged(&missing)
    );

    let mut problems = Vec::new();
    let mut parts: BTreeMap<usize, Vec<Part>> = BTreeMap::new();
    for (_, shard) in shards.into_values() {
        for problem in shard.problems {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        for part in shard.parts {
            parts.entry(part.position).or_default().push(part);
        }
    }
    ensure!(
        parts.keys().copied().eq(0..statement_count),
        "the shards are damaged: they do not cover every statement"
    );
    let statements = parts
        .into_values()
        .map(|parts| combine(parts, count))
        .collect::<Result<_>>()?;
    Ok(Merged {
        statements,
        problems,
        denied,
    })
}

fn combine(parts: Vec<Part>, count: u64) -> Result<(Subject, Outcome)> {
    let subject = parts[0].subject.clone();
    let expected = if parts[0].is_split { count } else { 1 };
    ensure!(
        parts.len() as u64 == expected,
        "the shards are damaged: they do not cover {} once",
        subject.name
    );
    let outcome = parts
        .into_iter()
        .map(|part| part.outcome)
        .reduce(Outcome::merge);
    Ok((
        subject,
        outcome.context("a statement has no part")?.settled(),
    ))
}
