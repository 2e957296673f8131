//! Chooses how each source of one workspace is exported, and collects the results.
//!
//! Many modules of a project are built by Lake and read together. Any other source is elaborated by
//! the exporter itself, as is a module that has goals or errors.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::compile::Unit;
use super::elaborate::may_have_goals;
use super::exported::Exported;
use super::exporter::{Exporter, Request};
use super::loose::{self, LooseFile};
use super::{Loaded, ModuleName, Problem, Workspace, inputs};
use crate::export::{self, Export};
use crate::{files, parallel, ui};

#[derive(Default)]
pub(super) struct Gathered {
    pub exports: Vec<Export>,
    pub problems: Vec<Problem>,
}

impl Gathered {
    pub fn finish(self, request: &Request) -> Loaded {
        let mut export = export::merge(self.exports);
        if !request.goals && export.statements.iter().any(|statement| statement.goal) {
            export = export.part(|statement| !statement.goal);
        }
        Loaded {
            export,
            problems: self.problems.into_iter().unique().collect(),
        }
    }
}

pub(super) struct Gatherer<'a> {
    pub workspace: &'a Workspace,
    pub request: &'a Request,
    pub into: &'a mut Gathered,
}

impl Gatherer<'_> {
    /// A file that is selected alone is most likely being edited. Lake need build only its imports.
    pub fn edited(&mut self, file: PathBuf) -> Result<()> {
        if let Some(module) = self.workspace.lake_name(&file)
            && self.request.is_plain()
            && let Ok(source) = LooseFile::read(&file)
            && let Some(Ok(exported)) = self.elaborated(&[source])?.pop()
            && exported.is_final()
        {
            self.add(Ok(exported), Some(&file), &module);
            return Ok(());
        }
        self.all(vec![file], &[])
    }

    pub fn all(&mut self, files: Vec<PathBuf>, named: &[ModuleName]) -> Result<()> {
        let workspace = self.workspace;
        let modules = || {
            let of_files = files.iter().filter_map(|file| workspace.lake_name(file));
            of_files.chain(named.iter().cloned()).unique().collect_vec()
        };
        let compiled = inputs::refresh(workspace, &modules())?;
        // The build has shown which files belong to no library of the project.
        self.modules(&modules(), compiled)?;
        let others = files
            .iter()
            .filter(|file| workspace.lake_name(file).is_none());
        let (loose, unreadable): (Vec<_>, Vec<_>) =
            others.map(|path| LooseFile::read(path)).partition_result();
        let problem = |error: anyhow::Error| Problem::new(format!("{error:#}"));
        self.into
            .problems
            .extend(unreadable.into_iter().map(problem));
        self.loose(&loose)
    }

    fn modules(&mut self, modules: &[ModuleName], compiled: inputs::Refreshed) -> Result<()> {
        let workspace = self.workspace;
        let ready = modules.iter();
        let ready = ready.filter_map(|module| Some((module, *compiled.digests.get(module)?)));
        let ready = ready.collect_vec();
        let mut built = Exporter::new(workspace, self.request)
            .modules(&ready)?
            .into_iter();

        // A module that Lake gave up on for another reason, such as time, would only fail again.
        let has_errors = |file: &Path| {
            let file = Some(files::shown(file));
            let mut problems = compiled.problems.iter();
            problems.any(|problem| problem.file == file && problem.line.is_some())
        };
        let mut results = Vec::new();
        let mut unseen = Vec::new();
        for module in modules {
            let source = workspace.source_file(module);
            let export = compiled.digests.get(module).and_then(|_| built.next());
            let own = source.as_deref().filter(|file| workspace.is_own(file));
            let own = own.and_then(|file| LooseFile::read(file).ok());
            unseen.extend(own.filter(|file| match &export {
                Some(Ok(exported)) => {
                    self.request.goals && may_have_goals(&file.text, exported.notes.bare_sorries)
                }
                Some(Err(_)) => false,
                None => self.request.is_plain() && has_errors(&file.path),
            }));
            results.push((module, source, export));
        }
        let mut elaborated = unseen.iter().zip(self.elaborated(&unseen)?).peekable();

        self.into.problems.extend(compiled.problems);
        for (module, source, export) in results {
            let more = elaborated.next_if(|(file, _)| Some(&file.path) == source.as_ref());
            let export = match (export, more) {
                (Some(Ok(exported)), Some((_, Ok(more)))) => Ok(exported.with_goals_of(more)),
                (Some(Ok(exported)), Some((_, Err(error)))) => {
                    let error = error.context("cannot read its goals");
                    self.add(Err(error), source.as_deref(), module);
                    Ok(exported)
                }
                (Some(export), _) => export,
                // Lake has given the errors.
                (None, Some((_, Ok(rest)))) => Ok(rest.without_errors()),
                (None, _) if compiled.failed.contains(module) => continue,
                (None, _) => {
                    self.into.problems.push(missing(workspace, module));
                    continue;
                }
            };
            self.add(export, source.as_deref(), module);
        }
        Ok(())
    }

    /// The statements and goals of each module of the project, from its source.
    fn elaborated(&self, files: &[LooseFile]) -> Result<Vec<Result<Exported>>> {
        let request = self.request.plain();
        let exporter = Exporter::new(self.workspace, &request);
        self.each_unit(files, |unit| exporter.elaborate(unit))
    }

    /// Does `work` on the unit of each file that has one. The outer errors would befall any file.
    fn each_unit(
        &self,
        files: &[LooseFile],
        work: impl Fn(&Unit) -> Result<Result<Exported>> + Sync,
    ) -> Result<Vec<Result<Exported>>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let units = loose::plan(self.workspace, files)?;
        let done = parallel::map(self.workspace.options.jobs, &units, |unit| {
            unit.as_deref().ok().map(&work)
        });
        let results = units.into_iter().zip(done);
        results
            .filter_map(|(unit, done)| unit.err().map(|error| Ok(Err(error))).or(done))
            .collect()
    }

    /// Sources that Lake does not build.
    pub fn loose(&mut self, files: &[LooseFile]) -> Result<()> {
        let (workspace, request, plain) = (self.workspace, self.request, self.request.plain());
        let [asked, plain] = [request, &plain].map(|own| Exporter::new(workspace, own));
        let results = self.each_unit(files, |unit| {
            let elaborated = (request.is_plain() || request.goals).then(|| plain.elaborate(unit));
            let exported = match elaborated.transpose()? {
                None => asked.unit(unit)?,
                Some(Ok(own)) if !(request.is_plain() && own.is_final()) => asked
                    .unit(unit)?
                    .map(|compiled| compiled.with_goals_of(own)),
                Some(result) => result,
            };
            Ok(exported.map(|exported| exported.in_module(&unit.module)))
        })?;
        for (file, exported) in files.iter().zip(results) {
            let exported = exported.map(|exported| match workspace.import_name(&file.path) {
                Some(module) => exported.in_module(&module),
                None => exported,
            });
            self.record(exported, Some(&file.path), "");
        }
        Ok(())
    }

    fn add(&mut self, exported: Result<Exported>, source: Option<&Path>, module: &ModuleName) {
        let exported = exported.map(|exported| exported.in_module(module));
        self.record(exported, source, &module.to_string());
    }

    /// `name` stands in for the source in messages, if there is none.
    fn record(&mut self, exported: Result<Exported>, source: Option<&Path>, name: &str) {
        let file = source.map(files::shown);
        let place = file.as_deref().unwrap_or(name);
        let Exported { mut export, notes } = match exported {
            Ok(exported) => exported,
            Err(error) => {
                return self
                    .into
                    .problems
                    .extend(Problem::from_error(&error, place));
            }
        };
        notes.warnings.into_iter().for_each(ui::warn);
        let errors = notes.errors.into_iter().map(|error| error.in_file(place));
        self.into.problems.extend(errors);
        export.statements.sort_by_key(|own| (own.line, own.column));
        for statement in &mut export.statements {
            statement.file.clone_from(&file);
        }
        self.into.exports.push(export);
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
