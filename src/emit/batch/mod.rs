//! All the files of one run. [`Drafts`] takes the statements one by one, and becomes a [`Batch`].

mod checking;
mod drafts;
mod files;
mod tables;

use std::collections::VecDeque;

use serde_json::Value as Json;

use super::folder::{File, Subject};
use super::shared::{Scope, SharedFiles};
use super::{LemmaReport, LemmaStatus, Templates};
use crate::lean::ModuleName;
pub use drafts::Drafts;

pub struct Settings {
    /// The module that imports all lemma files, which lie under it.
    pub root: ModuleName,
    pub templates: Templates,
    /// The most rows of a witness table, but for those that show a new clause.
    pub rows: usize,
    /// Lean will check the lemmas, so those that it might reject are worth drafting.
    pub will_verify: bool,
}

pub struct Batch<'a> {
    settings: &'a Settings,
    shared: SharedFiles,
    /// One for each statement that was added.
    evidence: Vec<Evidence>,
}

/// What is to be written for one statement.
#[derive(Default)]
struct Evidence {
    tables: Vec<File>,
    /// A file for each proof plan that has not failed. The first is the one that is written.
    candidates: VecDeque<LemmaFile>,
    /// What became of the first plan that failed, or of the first that should not have.
    failure: Option<LemmaReport>,
}

struct LemmaFile {
    module: ModuleName,
    scope: Scope,
    text: String,
    subject: Subject,
    /// For the verifier, one for each lemma.
    items: Vec<Json>,
    report: LemmaReport,
    /// It is no fault if Lean rejects it.
    is_tentative: bool,
}

impl Evidence {
    fn fail(&mut self, status: LemmaStatus, reason: String) {
        // No other proof can mend a verdict that the kernel contradicts.
        if status == LemmaStatus::Contradicted {
            *self = Self::default();
        }
        if self
            .failure
            .as_ref()
            .is_none_or(|first| status.is_failure() && !first.status.is_failure())
        {
            self.failure = Some(LemmaReport {
                status,
                ..LemmaReport::not_made(reason)
            });
        }
    }
}

impl Batch<'_> {
    /// One for each statement that was added, if its verdict calls for a lemma.
    pub fn reports(&self) -> impl Iterator<Item = Option<&LemmaReport>> {
        self.evidence.iter().map(|evidence| {
            let written = evidence.candidates.front().map(|lemma| &lemma.report);
            written.or(evidence.failure.as_ref())
        })
    }

    fn lemmas(&self) -> impl Iterator<Item = &LemmaFile> {
        self.evidence.iter().flat_map(|own| own.candidates.front())
    }
}

fn path_of(module: &ModuleName) -> String {
    module.components().join("/") + ".lean"
}
