//! From paths and module names to one export.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::exporter::{Exporter, Request};
use super::loose::{self, LooseFile};
use super::problem::Problems;
use super::process::ensure_not_interrupted;
use super::{ModuleName, Options, Problem, Workspace, discover, inputs};
use crate::export::{self, Export};
use crate::{files, parallel};

/// What the user has selected.
pub struct Sources<'a> {
    /// Lean files, folders and stored exports.
    pub paths: &'a [PathBuf],
    pub modules: &'a [ModuleName],
    /// The sources to take from a folder.
    pub expand: &'a dyn Fn(&Path, &mut Vec<Problem>) -> Vec<PathBuf>,
}

pub struct Loaded {
    pub export: Export,
    /// Why parts of the selection are missing from the export.
    pub problems: Vec<Problem>,
}

/// Builds and exports the selection. A file that fails is a problem, and the rest go on.
pub fn load(sources: &Sources, request: &Request, options: &Options) -> Result<Loaded> {
    let mut gathered = Gathered::default();
    // By Lake project, or else by folder of the toolchain file; each with a path that is inside.
    type Group<'a> = (PathBuf, Vec<PathBuf>, &'a [ModuleName]);
    let mut groups: BTreeMap<Option<PathBuf>, Group> = BTreeMap::new();
    let home = |path: &Path| {
        let pinned = || files::nearest(path, &["lean-toolchain"]);
        discover::lake_root(path).or_else(pinned).map(PathBuf::from)
    };
    let mut seen = HashSet::new();
    for path in sources.paths {
        let found = if path.is_dir() {
            (sources.expand)(&files::resolve(path)?, &mut gathered.problems)
        } else if discover::is_source(path) {
            vec![files::resolve(path)?]
        } else {
            if seen.insert(path.clone()) {
                gathered.exports.push(export::read(path)?);
            }
            continue;
        };
        for file in found.into_iter().filter(|file| seen.insert(file.clone())) {
            groups
                .entry(home(&file))
                .or_insert_with(|| (file.clone(), Vec::new(), &[]))
                .1
                .push(file);
        }
    }
    if !sources.modules.is_empty() {
        let here = files::working_directory()?;
        groups
            .entry(home(&here))
            .or_insert_with(|| (here, Vec::new(), &[]))
            .2 = sources.modules;
    }
    let is_only_group = groups.len() == 1 && gathered.exports.is_empty();
    for (inside, files, modules) in groups.into_values() {
        let done = Workspace::containing(&inside, options)
            .and_then(|workspace| gathered.export(&workspace, request, files, modules));
        ensure_not_interrupted()?;
        match done {
            Err(error) if is_only_group => return Err(error),
            Err(error) => gathered.problems.push(Problem::new(format!("{error:#}"))),
            Ok(()) => {}
        }
    }
    Ok(gathered.finish())
}

impl Workspace {
    /// Exports `text` as if it were the content of `file`, which is left as it is.
    pub fn export_text(&self, file: &Path, text: String, request: &Request) -> Result<Export> {
        let mut gathered = Gathered::default();
        let file = LooseFile {
            path: files::resolve(file)?,
            text,
        };
        gathered.export_loose(self, &Exporter::new(self, request), &[file])?;
        match gathered.finish() {
            Loaded { export, problems } if problems.is_empty() => Ok(export),
            Loaded { problems, .. } => bail!(Problems(problems)),
        }
    }
}

#[derive(Default)]
struct Gathered {
    exports: Vec<Export>,
    problems: Vec<Problem>,
}

impl Gathered {
    fn export(
        &mut self,
        workspace: &Workspace,
        request: &Request,
        files: Vec<PathBuf>,
        named: &[ModuleName],
    ) -> Result<()> {
        let exporter = Exporter::new(workspace, request);
        let mut modules: Vec<_> = files
            .iter()
            .filter_map(|file| workspace.lake_name(file))
            .collect();
        modules.extend_from_slice(named);
        let compiled = inputs::refresh(workspace, &modules)?;
        self.problems.extend(compiled.problems);

        // The build has shown which files belong to no library of the project.
        let (in_lake, others): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|file| workspace.lake_name(file).is_some());
        let mut seen = HashSet::new();
        let modules = in_lake
            .iter()
            .filter_map(|file| workspace.lake_name(file))
            .chain(named.iter().cloned());
        let modules: Vec<_> = modules
            .filter(|module| seen.insert(module.clone()))
            .collect();
        let mut ready = Vec::new();
        for module in &modules {
            match compiled.digests.get(module) {
                Some(&digest) => ready.push((module, digest)),
                None if compiled.failed.contains(module) => {}
                None => self.problems.push(missing(workspace, module)),
            }
        }
        for ((module, _), export) in ready.iter().zip(exporter.modules(&ready)?) {
            self.add(export, workspace.source_file(module).as_deref(), module);
        }

        let mut loose = Vec::new();
        for path in others {
            match files::read_text(&path) {
                Ok(text) => loose.push(LooseFile { path, text }),
                Err(error) => self.problems.push(Problem::new(format!("{error:#}"))),
            }
        }
        self.export_loose(workspace, &exporter, &loose)
    }

    fn export_loose(
        &mut self,
        workspace: &Workspace,
        exporter: &Exporter,
        files: &[LooseFile],
    ) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let mut planned = Vec::new();
        for (file, unit) in files.iter().zip(loose::plan(workspace, files)?) {
            match unit {
                Ok(unit) => planned.push((&file.path, unit)),
                Err(error) => self
                    .problems
                    .extend(Problem::from_error(&error, &files::shown(&file.path))),
            }
        }
        let exports = parallel::map(workspace.options.jobs, &planned, |(_, unit)| {
            exporter.unit(unit)
        });
        for ((path, unit), export) in planned.iter().zip(exports) {
            let module = workspace
                .import_name(path)
                .unwrap_or_else(|| unit.module.clone());
            self.add(export?, Some(path), &module);
        }
        Ok(())
    }

    fn add(&mut self, export: Result<Export>, source: Option<&Path>, module: &ModuleName) {
        let (file, module) = (source.map(files::shown), module.to_string());
        match export {
            Ok(mut export) => {
                for statement in &mut export.statements {
                    statement.file.clone_from(&file);
                    statement.module.clone_from(&module);
                }
                self.exports.push(export);
            }
            Err(error) => self
                .problems
                .extend(Problem::from_error(&error, &file.unwrap_or(module))),
        }
    }

    fn finish(mut self) -> Loaded {
        let mut seen = HashSet::new();
        self.problems.retain(|problem| seen.insert(problem.clone()));
        Loaded {
            export: export::merge(self.exports),
            problems: self.problems,
        }
    }
}

fn missing(workspace: &Workspace, module: &ModuleName) -> Problem {
    if workspace.lake_may_build(module) {
        return Problem::new(format!(
            "Lake left no compiled file of {module} in its build folder; if you use its artifact \
             cache, set `restoreAllArtifacts = true` in the lakefile"
        ));
    }
    let place = match workspace.root() {
        Some(_) => "in the Lake project or its dependencies",
        None => "compiled on LEAN_PATH or in Lean's own library",
    };
    Problem::new(format!("there is no module {module} {place}"))
}
