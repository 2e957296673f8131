//! Compiles sources that no build system looks after into the cache.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::problem::{Problem, Problems, messages};
use super::{ModuleName, Workspace, embedded};
use crate::digest::Digest;
use crate::ui::Activity;
use crate::{files, parallel};

/// A source, with the other sources that have to be compiled before it.
pub(super) struct Unit {
    pub module: ModuleName,
    pub text: String,
    /// Its name in messages.
    pub file: String,
    pub path: PathBuf,
    /// Compile the file at `path` rather than a copy of the text.
    pub in_place: bool,
    pub imports: Vec<Arc<Unit>>,
    /// For a file of the user's, which gets the project's setup: the compiled modules that it or
    /// its `imports` import.
    pub compiled_imports: Option<Vec<ModuleName>>,
    /// Digests of all that it imports, and of all that the compiled module depends on.
    pub imports_key: Digest,
    pub key: Digest,
}

impl Unit {
    pub fn embedded(modules: &[&str], toolchain: Digest) -> Vec<Arc<Self>> {
        let mut units: HashMap<&str, Arc<Self>> = HashMap::new();
        for source in embedded::closure(modules) {
            let Ok(module) = source.module.parse() else {
                continue;
            };
            let imports = source
                .imports()
                .filter_map(|import| units.get(import.module));
            let imports: Vec<_> = imports.cloned().collect();
            let unit = Self {
                key: Digest::of(&(
                    "with C",
                    toolchain,
                    source.module,
                    source.text,
                    keys(&imports),
                )),
                module,
                text: source.text.into(),
                file: format!("lean-export/{}", source.path),
                path: source.path.into(),
                in_place: false,
                imports_key: Digest::of(&keys(&imports)),
                imports,
                compiled_imports: None,
            };
            units.insert(source.module, Arc::new(unit));
        }
        modules
            .iter()
            .filter_map(|module| units.get(module).cloned())
            .collect()
    }

    /// A folder with the compiled module and those of `imports`. They have to stand together,
    /// because Lean looks for all the modules under one root in one folder.
    pub fn compile(&self, workspace: &Workspace) -> Result<PathBuf> {
        workspace.cache.filled(self.key, |folder| {
            gather(workspace, &self.imports, folder)?;
            let _activity = Activity::start(format!("Compiling {}", self.file));
            let copies = workspace.cache.scratch()?;
            let copy = self.module.file(copies.path(), "lean");
            files::write_disposable(&copy, &self.text)?;
            let source = if self.in_place { &self.path } else { &copy };
            let root = source
                .ancestors()
                .nth(self.module.components().len())
                .unwrap_or(source);
            let compiled = self.module.file(folder, "olean");
            fs::create_dir_all(compiled.parent().unwrap_or(folder))?;

            let mut command = workspace.lean(&[folder]);
            match &self.compiled_imports {
                Some(imports) => {
                    workspace.apply_setup(&mut command, &self.module, imports, copies.path())?
                }
                // The C is for the native exporter.
                None => drop(command.arg("-c").arg(compiled.with_extension("c"))),
            }
            command
                .arg("--json")
                .arg(source)
                .arg("-R")
                .arg(root)
                .arg("-o")
                .arg(compiled);
            let finished = workspace.run(command)?;
            let errors = messages(&finished)
                .into_iter()
                .map(|error| error.in_file(&self.file));
            ensure!(
                finished.status.success(),
                Problems(errors.collect::<Vec<Problem>>())
            );
            Ok(())
        })
    }
}

pub(super) fn keys(units: &[Arc<Unit>]) -> Vec<Digest> {
    units.iter().map(|unit| unit.key).collect()
}

/// A folder with all the units compiled.
pub(super) fn together(workspace: &Workspace, units: &[Arc<Unit>]) -> Result<PathBuf> {
    let key = Digest::of(&("together", keys(units)));
    workspace
        .cache
        .filled(key, |folder| gather(workspace, units, folder))
}

fn gather(workspace: &Workspace, units: &[Arc<Unit>], into: &Path) -> Result<()> {
    for folder in parallel::map(workspace.options.jobs, units, |unit| {
        unit.compile(workspace)
    }) {
        link_files(&folder?, into)
            .with_context(|| format!("cannot write to {}", into.display()))?;
    }
    Ok(())
}

pub(super) fn link_files(from: &Path, into: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let link = into.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(link)?;
        } else if !link.exists() && fs::hard_link(entry.path(), &link).is_err() {
            fs::copy(entry.path(), link)?;
        }
    }
    Ok(())
}
