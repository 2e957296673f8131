//! Keeps, for each statement, the first lemma file that Lean accepts.

use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{Batch, LemmaFile};
use crate::emit::LemmaStatus;
use crate::emit::sources::Origin;
use crate::emit::verify::{Source, Stage};

/// What the tactics say when a test comes out false.
const CONTRADICTION: &str = "the kernel evaluates it to false";

const EMPTY: &str = "its range may be empty";

impl Batch<'_> {
    /// Has Lean check every lemma, and withdraws the files that fail. With `as_a_whole`, it also
    /// checks that the rest can be imported together, and says why not.
    pub fn verify(&mut self, jobs: usize, memory: u64, as_a_whole: bool) -> Result<Option<String>> {
        let origins = self.lemmas().map(|lemma| lemma.scope.origin.clone());
        let origins = origins.unique_by(Arc::as_ptr).collect_vec();
        let Some(first) = origins.first().and_then(|origin| origin.workspace.as_ref()) else {
            return Ok(None);
        };
        let mut stage = Stage::new(first, jobs, memory, as_a_whole)?;
        for origin in &origins {
            while self.verify_candidates(&mut stage, origin)? {}
        }
        if !as_a_whole {
            return Ok(None);
        }
        let (module, text) = (&self.settings.root, &self.root_text()?);
        let sources = origins.iter().map(|own| own.module.clone()).collect_vec();
        let imports = Vec::new();
        let root = Source {
            module,
            text,
            imports,
        };
        stage.compile(first, &sources, vec![root])?;
        Ok(stage.failure(module).map(String::from))
    }

    /// Checks the first candidate of each statement from `origin`, and says whether there was any
    /// left to check.
    fn verify_candidates(&mut self, stage: &mut Stage, origin: &Arc<Origin>) -> Result<bool> {
        let is_due = |lemma: &LemmaFile| {
            Arc::ptr_eq(&lemma.scope.origin, origin)
                && lemma.report.status == LemmaStatus::Unchecked
        };
        let due = self.lemmas().filter(|lemma| is_due(lemma)).collect_vec();
        if due.is_empty() {
            return Ok(false);
        }
        let faults = self.faults(stage, origin, &due)?;
        let waiting = self.evidence.iter_mut();
        let waiting = waiting.filter(|own| own.candidates.front().is_some_and(is_due));
        for (evidence, fault) in waiting.zip(faults) {
            let Some(fault) = fault else {
                evidence.candidates[0].report.status = LemmaStatus::Verified;
                continue;
            };
            stage.forget(&evidence.candidates[0].module);
            let is_tentative = evidence
                .candidates
                .pop_front()
                .is_some_and(|own| own.is_tentative);
            let status = match fault.contains(CONTRADICTION) && !fault.contains(EMPTY) {
                true => LemmaStatus::Contradicted,
                false if is_tentative => LemmaStatus::NotMade,
                false => LemmaStatus::Rejected,
            };
            // The search and the kernel disagree on the hypotheses, which single cases would hide.
            if status == LemmaStatus::Rejected && fault.contains(EMPTY) {
                evidence.candidates.clear();
            }
            evidence.fail(status, fault);
        }
        Ok(true)
    }

    /// For each file, why it does not compile or does not pass the audit.
    fn faults(
        &self,
        stage: &mut Stage,
        origin: &Origin,
        lemmas: &[&LemmaFile],
    ) -> Result<Vec<Option<String>>> {
        let workspace = (origin.workspace.as_ref()).context("Lean was not looked for")?;
        let sources = lemmas.iter().flat_map(|lemma| self.sources(lemma));
        let sources = sources.unique_by(|source| source.module).collect();
        stage.compile(workspace, std::slice::from_ref(&origin.module), sources)?;

        let compiled = (lemmas.iter()).filter(|lemma| stage.failure(&lemma.module).is_none());
        let items = compiled.flat_map(|lemma| lemma.items.iter().map(|item| (&lemma.module, item)));
        let mut answers =
            (stage.audit(workspace, &origin.module, &items.collect_vec())?).into_iter();
        let fault = |lemma: &&LemmaFile| {
            if let Some(failure) = stage.failure(&lemma.module) {
                return Some(failure.into());
            }
            let own = answers.by_ref().take(lemma.items.len()).collect_vec();
            let mut named = lemma.report.names.iter().zip(own);
            named.find_map(|(name, fault)| Some(format!("{name}: {}", fault?)))
        };
        Ok(lemmas.iter().map(fault).collect())
    }
}
