//! From paths and module names to one export.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::exporter::Request;
use super::gather::{Gathered, Gatherer};
use super::process::ensure_not_interrupted;
use super::{LooseFile, ModuleName, Options, Problem, Workspace, discover};
use crate::export::{self, Export};
use crate::files;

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
    let is_one_file =
        matches!(sources.paths, [path] if !path.is_dir()) && sources.modules.is_empty();
    for (inside, files, modules) in groups.into_values() {
        let done = Workspace::containing(&inside, options).and_then(|workspace| {
            let mut gatherer = Gatherer {
                workspace: &workspace,
                request,
                into: &mut gathered,
            };
            match is_one_file {
                true => gatherer.edited(inside),
                false => gatherer.all(files, modules),
            }
        });
        ensure_not_interrupted()?;
        match done {
            Err(error) if is_only_group => return Err(error),
            Err(error) => gathered.problems.push(Problem::new(format!("{error:#}"))),
            Ok(()) => {}
        }
    }
    Ok(gathered.finish(request))
}

impl Workspace {
    /// Exports a text as if it were the content of a file, which need not exist.
    pub fn export_text(&self, file: LooseFile, request: &Request) -> Result<Loaded> {
        let mut gathered = Gathered::default();
        let mut gatherer = Gatherer {
            workspace: self,
            request,
            into: &mut gathered,
        };
        gatherer.loose(&[file])?;
        Ok(gathered.finish(request))
    }
}
