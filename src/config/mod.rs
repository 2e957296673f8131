//! `lean-oracle.toml`: which files to check, over what ranges, and what fails.

mod pattern;
mod read;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::export::Statement;
use crate::plan::Range;
use crate::ui::did_you_mean;
use crate::{files, ui};

pub use pattern::NamePattern;
use pattern::PathPattern;
pub use read::read_toml;
pub use values::{Denial, EndsText, Seconds};

pub const FILE_NAME: &str = "lean-oracle.toml";
const VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The file's folder, from which its paths count.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    /// Checked before the rest is read.
    #[serde(rename = "version")]
    _version: u32,
    include: Vec<PathPattern>,
    exclude: Vec<PathPattern>,
    pub bridges: Vec<String>,
    pub deny: Vec<Denial>,
    /// The folders that `emit` wrote. Without it, the gate looks for them.
    pub lemmas: Option<Vec<PathBuf>>,
    pub search: Search,
    #[serde(rename = "statement")]
    overrides: Vec<Override>,
    known_refutations: BTreeMap<String, String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Search {
    #[serde(deserialize_with = "crate::plan::deserialize_bound")]
    bound: Option<u64>,
    range: BTreeMap<String, EndsText>,
    budget: Option<Seconds>,
    cutoff: Option<u64>,
    /// What the gate spends on all new statements together.
    pub total_budget: Option<Seconds>,
    pub timeout: Option<Seconds>,
    pub memory: Option<u64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Override {
    name: NamePattern,
    #[serde(default, deserialize_with = "crate::plan::deserialize_bound")]
    bound: Option<u64>,
    #[serde(default)]
    range: BTreeMap<String, EndsText>,
    budget: Option<Seconds>,
    cutoff: Option<u64>,
}

impl Config {
    /// The configuration at or above `start`, or the defaults if there is none.
    pub fn nearest(start: &Path) -> Result<Self> {
        match files::nearest(&files::resolve(start)?, &[FILE_NAME]) {
            Some(folder) => Self::read(&folder.join(FILE_NAME)),
            None => Ok(Self::default()),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let config: Self = read_toml(path, VERSION)?;
        config.validate().with_context(|| files::shown(path))?;
        Ok(Self {
            folder: files::resolve(path)?.parent().map(PathBuf::from),
            ..config
        })
    }

    fn validate(&self) -> Result<()> {
        for (name, reason) in &self.known_refutations {
            ensure!(
                !reason.trim().is_empty(),
                "the known refutation of `{name}` needs a reason"
            );
        }
        ensure!(self.search.memory != Some(0), "`memory` must be at least 1");
        Ok(())
    }

    /// Whether a walk takes this file, or enters this folder.
    pub fn keeps(&self, path: &Path) -> bool {
        let Some(inside) = self
            .folder
            .as_ref()
            .and_then(|folder| path.strip_prefix(folder).ok())
        else {
            return true;
        };
        // Every pattern is asked, so that each can tell afterwards whether it ever matched.
        let matches = |patterns: &[PathPattern]| {
            patterns
                .iter()
                .filter(|pattern| pattern.covers(inside))
                .count()
                > 0
        };
        let is_included = self.include.is_empty() || path.is_dir() || matches(&self.include);
        !matches(&self.exclude) && is_included
    }

    /// Whether a pattern of `include` spells out this folder, or something in it.
    pub fn names(&self, folder: &Path) -> bool {
        let inside = (self.folder.as_ref()).and_then(|base| folder.strip_prefix(base).ok());
        let mut patterns = self.include.iter().map(PathPattern::to_string);
        inside.is_some_and(|inside| patterns.any(|text| Path::new(&text).starts_with(inside)))
    }

    /// The defaults, overridden by each section that matches the name, in order.
    pub fn range_for(&self, name: &str) -> Range {
        let search = &self.search;
        let sections = self
            .overrides
            .iter()
            .filter(|section| section.name.matches(name));
        let sections = sections.map(|section| {
            (
                section.bound,
                &section.range,
                section.budget,
                section.cutoff,
            )
        });
        let mut range = Range::default();
        for (bound, spans, budget, cutoff) in
            [(search.bound, &search.range, search.budget, search.cutoff)]
                .into_iter()
                .chain(sections)
        {
            // A budget asks for a range that grows, which an earlier bound would prevent.
            range.bound = bound.or(range.bound.filter(|_| budget.is_none()));
            range
                .intervals
                .extend(spans.iter().map(|(name, ends)| (name.clone(), ends.0)));
            range.budget = budget.map(|budget| budget.0).or(range.budget);
            range.cutoff = cutoff.or(range.cutoff);
        }
        range
    }

    pub fn known_refutation(&self, name: &str) -> Option<&str> {
        self.known_refutations.get(name).map(String::as_str)
    }

    /// Warns of whatever matched nothing, after the whole project has been walked and exported.
    pub fn warn_of_unused(&self, statements: &[Statement]) {
        let warn = |message: String| ui::warn(format!("{FILE_NAME}: {message}"));
        let names = || statements.iter().map(|statement| &statement.name[..]);
        for (key, patterns) in [("include", &self.include), ("exclude", &self.exclude)] {
            for pattern in patterns.iter().filter(|pattern| !pattern.has_matched()) {
                if let Some(hint) = pattern.hint(self.folder.as_deref().unwrap_or(".".as_ref())) {
                    warn(format!("`{pattern}` in `{key}` matches no Lean file{hint}"));
                }
            }
        }
        for Override {
            name: pattern,
            range,
            ..
        } in &self.overrides
        {
            let matched: Vec<_> = statements
                .iter()
                .filter(|statement| pattern.matches(&statement.name))
                .collect();
            match matched.is_empty() {
                true => warn(pattern.unmatched(names())),
                false => unknown_variables(range.keys(), &matched).for_each(warn),
            }
        }
        unknown_variables(
            self.search.range.keys(),
            &statements.iter().collect::<Vec<_>>(),
        )
        .for_each(warn);
        for name in self
            .known_refutations
            .keys()
            .filter(|&name| names().all(|other| other != name))
        {
            warn(format!(
                "the known refutation `{name}` is no unproved statement{}",
                did_you_mean(name, names())
            ));
        }
        let used = || statements.iter().flat_map(|statement| &statement.bridges);
        for bridge in self
            .bridges
            .iter()
            .filter(|&bridge| used().all(|other| other != bridge))
        {
            warn(format!(
                "no statement is evaluated through the bridge `{bridge}`; it must be the full name of \
                 a theorem in the checked modules or their imports"
            ));
        }
    }
}

/// A message for each of the names that no statement has as a variable.
pub fn unknown_variables<'a>(
    names: impl Iterator<Item = &'a String>,
    statements: &[&Statement],
) -> impl Iterator<Item = String> {
    let known = || {
        statements
            .iter()
            .flat_map(|statement| statement.variable_names())
    };
    names
        .filter(move |&name| known().all(|other| other != name))
        .map(move |name| {
            format!(
                "the range of `{name}` is ignored, because no statement has that variable{}",
                did_you_mean(name, known())
            )
        })
}
