//! Has Lean compile generated files in a scratch folder, and then audits their lemmas.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::digest::Digest;
use crate::lean::{self, Bench, FRONTEND, Keys, ModuleName, Workspace, embedded};
use crate::ui::{self, Activity};
use crate::{files, parallel};

const VERIFIER: &str = "LeanOracle.Lemma.Verify";
const INTERRUPTED: &str = "interrupted; the next run does not check again what Lean has finished";
const LINES_OF_ERROR: usize = 12;
/// In MB, beyond the imports. A kernel that gets lost would otherwise take all memory.
const LEAST_MEMORY_LIMIT: u64 = 8192;

/// A Lean file, with those among the generated ones that it imports.
pub struct Source<'a> {
    pub module: &'a ModuleName,
    pub text: &'a str,
    pub imports: Vec<&'a ModuleName>,
}

struct Tried {
    key: Digest,
    failure: Option<String>,
}

pub struct Stage {
    folder: TempDir,
    jobs: usize,
    megabytes: u64,
    /// It prints a line for each file that is done.
    tells_progress: bool,
    results: HashMap<ModuleName, Tried>,
    /// The modules of the support library that the files so far import.
    support: BTreeSet<&'static str>,
}

impl Stage {
    pub fn new(
        workspace: &Workspace,
        jobs: usize,
        megabytes: u64,
        tells_progress: bool,
    ) -> Result<Self> {
        Ok(Self {
            folder: workspace.scratch()?,
            jobs,
            megabytes: megabytes.max(LEAST_MEMORY_LIMIT),
            tells_progress,
            results: HashMap::new(),
            support: BTreeSet::new(),
        })
    }

    pub fn failure(&self, module: &ModuleName) -> Option<&str> {
        self.results.get(module)?.failure.as_deref()
    }

    /// Lets another file take the module's place.
    pub fn forget(&mut self, module: &ModuleName) {
        self.results.remove(module);
        for part in ["olean", "olean.private", "olean.server", "ir", "ir.sig"] {
            // Which of them there are depends on the file.
            let _ = fs::remove_file(module.file(self.folder.path(), part));
        }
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
        let imported = pending
            .iter()
            .flat_map(|own| embedded::imported_by(own.text));
        self.support.extend(imported.map(|own| own.module));
        let bench = Bench {
            root: self.folder.path(),
            library: &self.library(workspace, FRONTEND)?,
            origins,
            megabytes: self.megabytes,
        };
        pending.retain(|source| !self.results.contains_key(source.module));
        loop {
            let is_ready = |source: &mut Source| {
                source
                    .imports
                    .iter()
                    .all(|import| self.results.contains_key(import))
            };
            let mut ready = Vec::new();
            for source in pending.extract_if(.., is_ready) {
                let key_of = |module: &ModuleName| Some(self.results.get(module)?.key);
                ready.push((
                    workspace.generated_keys(&bench, source.module, source.text, key_of)?,
                    source,
                ));
            }
            if ready.is_empty() {
                return Ok(());
            }
            ready.sort_by_key(|(keys, _)| *keys);
            let failures = parallel::map(self.jobs, &ready, |(keys, source)| {
                self.compile_one(workspace, &bench, source, *keys)
            });
            anyhow::ensure!(!lean::is_interrupted(), INTERRUPTED);
            for ((Keys { file: key, .. }, source), failure) in ready.into_iter().zip(failures) {
                self.results
                    .insert(source.module.clone(), Tried { key, failure });
            }
        }
    }

    fn compile_one(
        &self,
        workspace: &Workspace,
        bench: &Bench,
        source: &Source,
        keys: Keys,
    ) -> Option<String> {
        if let Some(failure) = source
            .imports
            .iter()
            .find_map(|import| self.failure(import))
        {
            return Some(failure.into());
        }
        let shown = source.module.components().join("/") + ".lean";
        let _activity = Activity::start(format!("Checking {shown}"));
        let failure = match workspace.compile_generated(bench, source.module, source.text, keys) {
            Ok(error) => error.map(|own| own.in_file(&shown).to_string()),
            Err(error) => Some(format!("{shown}: {error:#}")),
        };
        let failure = failure.map(|own| own.lines().take(LINES_OF_ERROR).join("\n"));
        if self.tells_progress && !lean::is_interrupted() {
            let outcome = if failure.is_some() {
                "does not compile"
            } else {
                "compiles"
            };
            ui::eprint(&format!("{shown} {outcome}"));
        }
        failure
    }

    /// For each item, what is wrong with its lemma. Each comes with the compiled module that has
    /// the lemma, and `source` has the statements.
    pub fn audit(
        &self,
        workspace: &Workspace,
        source: &ModuleName,
        items: &[(&ModuleName, &Json)],
    ) -> Result<Vec<Option<String>>> {
        let cache = workspace.cache();
        let key = |(module, item): &(&ModuleName, &Json)| {
            Digest::of(&("audit", self.results[*module].key, item))
        };
        let mut answers: Vec<Option<Option<String>>> =
            items.iter().map(|own| cache.recall(key(own))).collect();
        let due = (0..items.len()).filter(|&at| answers[at].is_none());
        let (places, due): (Vec<_>, Vec<_>) = due.map(|at| (at, items[at])).unzip();
        if !due.is_empty() {
            let together = self.ask(workspace, source, &due);
            for (rank, at) in places.into_iter().enumerate() {
                // One lemma that reaches a limit must not cost the others their audit.
                let answer = match &together {
                    Ok(all) => Ok(all.get(rank).cloned()),
                    Err(error) if due.len() == 1 => Err(anyhow!("{error:#}")),
                    Err(_) => self
                        .ask(workspace, source, &items[at..=at])
                        .map(|mut own| own.pop()),
                };
                anyhow::ensure!(!lean::is_interrupted(), INTERRUPTED);
                answers[at] = match answer {
                    Ok(answer) => answer.inspect(|own| cache.remember(key(&items[at]), own)),
                    Err(error) => Some(Some(format!("its audit failed: {error:#}"))),
                };
            }
        }
        let answers = answers.into_iter().collect::<Option<_>>();
        answers.context("the verifier left out a lemma")
    }

    fn ask(
        &self,
        workspace: &Workspace,
        source: &ModuleName,
        items: &[(&ModuleName, &Json)],
    ) -> Result<Vec<Option<String>>> {
        let _activity = Activity::start(format!("Auditing the lemmas of {source}"));
        let scratch = workspace.scratch()?;
        let request = scratch.path().join("request.json");
        let (modules, items): (Vec<_>, Vec<_>) = items.iter().copied().unzip();
        let imports = modules.into_iter().unique().chain([source]).collect_vec();
        files::write_disposable(
            &request,
            json!({ "source": source, "imports": imports, "items": items }).to_string(),
        )?;
        let front = [self.folder.path(), &self.library(workspace, VERIFIER)?];
        let output = workspace
            .run_embedded("VerifyMain", &front, &[&request], String::new())?
            .output()?;
        serde_json::from_str(output.lines().last().unwrap_or_default())
            .context("the verifier's answer is not valid")
    }

    /// What the files import of ours, with a program that checks them.
    fn library(&self, workspace: &Workspace, program: &'static str) -> Result<PathBuf> {
        workspace.library(&self.support.iter().copied().chain([program]).collect_vec())
    }
}
