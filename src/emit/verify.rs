//! Has Lean compile generated files in a scratch folder, and then audits their lemmas.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::shared::SUPPORT;
use crate::lean::{self, ModuleName, Workspace};
use crate::ui::Activity;
use crate::{files, parallel};

const VERIFIER: &str = "LeanOracle.Lemma.Verify";
/// In MB. A kernel that gets lost would otherwise take all memory; Mathlib alone takes a third of this.
const LEAST_MEMORY_LIMIT: u64 = 8192;

/// A Lean file, with those among the generated ones that it imports.
pub struct Source<'a> {
    pub module: &'a ModuleName,
    pub text: &'a str,
    pub imports: Vec<&'a ModuleName>,
}

pub struct Stage {
    folder: TempDir,
    jobs: usize,
    megabytes: u64,
    /// For each module that has been tried, why it failed.
    results: HashMap<ModuleName, Option<String>>,
}

impl Stage {
    pub fn new(workspace: &Workspace, jobs: usize, megabytes: u64) -> Result<Self> {
        Ok(Self {
            folder: workspace.scratch()?,
            jobs,
            megabytes: megabytes.max(LEAST_MEMORY_LIMIT),
            results: HashMap::new(),
        })
    }

    pub fn failure(&self, module: &ModuleName) -> Option<&str> {
        self.results.get(module)?.as_deref()
    }

    /// Lets another file take the module's place.
    pub fn forget(&mut self, module: &ModuleName) {
        self.results.remove(module);
    }

    /// Compiles the files, with nothing on the search path but them, the support library as it is
    /// copied, and what the user has there. They get the setup that the project gives to a file
    /// that imports `origins`.
    pub fn compile(
        &mut self,
        workspace: &Workspace,
        origins: &[ModuleName],
        mut pending: Vec<Source>,
    ) -> Result<()> {
        let support = workspace.library(&[SUPPORT])?;
        pending.retain(|source| !self.results.contains_key(source.module));
        loop {
            let is_ready = |source: &mut Source| {
                source
                    .imports
                    .iter()
                    .all(|import| self.results.contains_key(import))
            };
            let ready: Vec<_> = pending.extract_if(.., is_ready).collect();
            if ready.is_empty() {
                return Ok(());
            }
            let failures = parallel::map(self.jobs, &ready, |source| {
                self.compile_one(workspace, origins, &support, source)
            });
            anyhow::ensure!(!lean::is_interrupted(), "interrupted");
            for (source, failure) in ready.iter().zip(failures) {
                self.results.insert(source.module.clone(), failure?);
            }
        }
    }

    fn compile_one(
        &self,
        workspace: &Workspace,
        origins: &[ModuleName],
        support: &Path,
        source: &Source,
    ) -> Result<Option<String>> {
        if let Some(failure) = source
            .imports
            .iter()
            .find_map(|import| self.failure(import))
        {
            return Ok(Some(failure.into()));
        }
        let shown = source
            .module
            .file(Path::new(""), "lean")
            .to_string_lossy()
            .into_owned();
        let _activity = Activity::start(format!("Checking {shown}"));
        let root = self.folder.path();
        let file = source.module.file(root, "lean");
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        fs::write(&file, source.text)?;
        let mut command = workspace.lean(&[root, support]);
        workspace.apply_setup(&mut command, source.module, origins, root)?;
        command
            .args(["--json", &format!("--memory={}", self.megabytes)])
            .arg(&file)
            .arg("-R")
            .arg(root)
            .arg("-o")
            .arg(source.module.file(root, "olean"));
        Ok(match workspace.run(command) {
            Ok(finished) if finished.status.success() => None,
            Ok(finished) => {
                let errors = lean::messages(&finished)
                    .into_iter()
                    .map(|error| error.in_file(&shown).to_string());
                Some(
                    errors
                        .take(1)
                        .map(|error| error.lines().take(12).join("\n"))
                        .collect(),
                )
            }
            Err(error) => Some(format!("{shown}: {error:#}")),
        })
    }

    /// For each item, what is wrong with its lemma. The lemmas are in `imports`, and their
    /// statements in `source`.
    pub fn audit(
        &self,
        workspace: &Workspace,
        source: &ModuleName,
        imports: &[&ModuleName],
        items: &[Json],
    ) -> Result<Vec<Option<String>>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        let library = workspace.library(&[SUPPORT, VERIFIER])?;
        let _activity = Activity::start(format!("Auditing the lemmas of {source}"));
        let scratch = workspace.scratch()?;
        let request = scratch.path().join("request.json");
        let imports: Vec<_> = imports.iter().copied().chain([source]).collect();
        files::write_atomically(
            &request,
            json!({ "source": source, "imports": imports, "items": items }).to_string(),
        )?;
        let front = [self.folder.path(), &library];
        let output = workspace
            .run_embedded("VerifyMain", &front, &[&request], String::new())?
            .output()?;
        let answers: Vec<_> = serde_json::from_str(output.lines().last().unwrap_or_default())
            .context("the verifier's answer is not valid")?;
        anyhow::ensure!(
            answers.len() == items.len(),
            "the verifier left out a lemma"
        );
        Ok(answers)
    }
}
