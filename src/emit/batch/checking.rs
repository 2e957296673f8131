//! Keeps only the lemma files that Lean accepts.

use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::Batch;
use crate::emit::Standing;
use crate::emit::verify::{Source, Stage};

/// What the tactics say when a test comes out false.
const CONTRADICTION: &str = "the kernel evaluates it to false";

impl Batch<'_> {
    /// Has Lean check every lemma, and withdraws the files that fail. With `as_a_whole`, it also
    /// checks that the rest can be imported together, and says why not.
    pub fn verify(&mut self, jobs: usize, as_a_whole: bool) -> Result<Option<String>> {
        let origins = self
            .lemmas
            .iter()
            .map(|lemma| lemma.origin.clone())
            .unique_by(Arc::as_ptr)
            .collect_vec();
        let Some(first) = origins.first().and_then(|origin| origin.workspace.as_ref()) else {
            return Ok(None);
        };
        let mut stage = Stage::new(first, jobs, self.engine.limits.memory_mb)?;
        for origin in &origins {
            let workspace = origin
                .workspace
                .as_ref()
                .context("Lean was not looked for")?;
            let own = self
                .lemmas
                .iter()
                .filter(|lemma| Arc::ptr_eq(&lemma.origin, origin))
                .collect_vec();
            let sources = own
                .iter()
                .flat_map(|lemma| self.sources(lemma))
                .unique_by(|source| source.module);
            stage.compile(
                workspace,
                std::slice::from_ref(&origin.module),
                sources.collect(),
            )?;
            let (compiled, failed): (Vec<_>, Vec<_>) = own
                .into_iter()
                .partition(|lemma| stage.failure(&lemma.module).is_none());
            let mut faults = failed
                .iter()
                .map(|lemma| (lemma.report, stage.failure(&lemma.module).map(String::from)))
                .collect_vec();
            if !compiled.is_empty() {
                let modules = compiled.iter().map(|lemma| &lemma.module).collect_vec();
                let items = compiled
                    .iter()
                    .flat_map(|lemma| lemma.items.clone())
                    .collect_vec();
                let mut answers = stage
                    .audit(workspace, &origin.module, &modules, &items)?
                    .into_iter();
                for lemma in compiled {
                    let own = lemma.items.iter().zip(answers.by_ref()).collect_vec();
                    let fault = own.into_iter().find_map(|(item, fault)| {
                        Some(format!("{}: {}", item["lemma"].as_str()?, fault?))
                    });
                    faults.push((lemma.report, fault));
                }
            }
            for (report, fault) in faults {
                match fault {
                    Some(fault)
                        if fault.contains(CONTRADICTION) && !fault.contains("may be empty") =>
                    {
                        self.withdraw(report, Standing::Contradicted, fault)
                    }
                    Some(fault) => self.withdraw(report, Standing::Rejected, fault),
                    None => self.reports[report]
                        .iter_mut()
                        .for_each(|report| report.status = Standing::Verified),
                }
            }
        }
        if !as_a_whole {
            return Ok(None);
        }
        let (module, text) = (&self.settings.root, self.root_text()?);
        stage.compile(
            first,
            &origins
                .iter()
                .map(|origin| origin.module.clone())
                .collect_vec(),
            vec![Source {
                module,
                text: &text,
                imports: Vec::new(),
            }],
        )?;
        Ok(stage.failure(module).map(String::from))
    }
}
