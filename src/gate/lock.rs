//! `lean-oracle.lock`: an entry for each statement.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::entry::{Entry, Inputs};
use crate::config::read_toml;
use crate::export::Statement;
use crate::files;

pub const LOCK_NAME: &str = "lean-oracle.lock";
const VERSION: u32 = 2;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    /// Checked before the rest is read.
    #[serde(rename = "version", deserialize_with = "ignore")]
    _version: (),
    /// In order of name and module.
    #[serde(default, rename = "statement")]
    pub(super) entries: Vec<Entry>,
}

fn ignore<'de, D: serde::Deserializer<'de>>(value: D) -> Result<(), D::Error> {
    serde::de::IgnoredAny::deserialize(value).map(drop)
}

impl Lock {
    pub(super) fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|a, b| (&a.name, &a.module).cmp(&(&b.name, &b.module)));
        Self {
            _version: (),
            entries,
        }
    }

    /// `None` if the project has no lock.
    pub fn read(root: &Path) -> Result<Option<Self>> {
        let path = root.join(LOCK_NAME);
        path.exists()
            .then(|| Ok(Self::new(read_toml::<Self>(&path, VERSION)?.entries)))
            .transpose()
    }

    pub fn write(&self, root: &Path) -> Result<()> {
        let mut text = format!(
            "# Written by `lean-oracle gate --update`. Commit it, and do not edit it.\nversion = {VERSION}\n"
        );
        for entry in &self.entries {
            text += &format!("\n[[statement]]\n{}", entry.to_toml()?);
        }
        let path = root.join(LOCK_NAME);
        if files::read_text(&path).is_ok_and(|old| old == text) {
            return Ok(());
        }
        files::write_through(&path, text)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Such as `2 added, 1 changed`.
    pub fn changes_from(&self, old: &Self) -> String {
        let key = |entry: &Entry| (entry.name.clone(), entry.module.clone());
        let before: HashMap<_, _> = old
            .entries
            .iter()
            .map(|entry| (key(entry), entry))
            .collect();
        let kept: Vec<_> = self
            .entries
            .iter()
            .filter_map(|entry| Some(*before.get(&key(entry))? != entry))
            .collect();
        let changed = kept.iter().filter(|&&differs| differs).count();
        let counts = [
            (self.len() - kept.len(), "added"),
            (changed, "changed"),
            (old.len().saturating_sub(kept.len()), "removed"),
        ];
        let parts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        if parts.is_empty() {
            "no change".into()
        } else {
            parts.join(", ")
        }
    }

    /// The index of each statement's entry. A statement is followed when it moves to another module,
    /// when it is renamed and otherwise unchanged, and when only its namespace changes.
    pub(super) fn pair(&self, statements: &[Statement], inputs: &[Inputs]) -> Vec<Option<usize>> {
        let mut paired = vec![None; statements.len()];
        let mut free: Vec<usize> = (0..self.len()).collect();
        let last = |name: &str| name.rsplit('.').next().map(String::from);
        type Rule<'a> = &'a dyn Fn(&Entry, &Statement, &Inputs) -> bool;
        let rules: [Rule; 4] = [
            &|entry, statement, _| entry.name == statement.name && entry.module == statement.module,
            &|entry, statement, _| entry.name == statement.name,
            &|entry, _, inputs| entry.is_about(inputs),
            &|entry, statement, _| {
                entry.module == statement.module && last(&entry.name) == last(&statement.name)
            },
        ];
        for rule in rules {
            for ((slot, statement), inputs) in paired.iter_mut().zip(statements).zip(inputs) {
                if slot.is_none() {
                    let found = free
                        .iter()
                        .position(|&index| rule(&self.entries[index], statement, inputs));
                    *slot = found.map(|at| free.remove(at));
                }
            }
        }
        paired
    }
}
