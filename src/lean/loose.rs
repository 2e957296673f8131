//! Source files that Lake does not build: finds what they import, and plans their compilation.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::compile::{self, Unit};
use super::inputs::{self, Refreshed};
use super::problem::Problems;
use super::{ModuleName, Problem, Workspace, header};
use crate::digest::Digest;
use crate::files;

/// A source file, with text that may stand in for what is on disk.
#[derive(Clone)]
pub struct LooseFile {
    pub path: PathBuf,
    pub text: String,
}

impl LooseFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.into(),
            text: files::read_text(path)?,
        })
    }
}

/// A unit to compile for each file, or why there is none.
pub(super) fn plan(workspace: &Workspace, files: &[LooseFile]) -> Result<Vec<Result<Arc<Unit>>>> {
    let sources = read_with_neighbours(workspace, files)?;
    let imports = sources.values().flat_map(|source| &source.imports);
    let mut compiled: Vec<_> = imports
        .filter(|(_, file)| file.is_none())
        .map(|(name, _)| name.clone())
        .collect();
    compiled.sort();
    compiled.dedup();
    let for_lake = || {
        compiled
            .iter()
            .filter(|module| workspace.lake_may_build(module))
            .count()
    };
    let expected = for_lake();
    let refreshed = inputs::refresh(workspace, &compiled)?;
    if for_lake() < expected {
        // Lake has disowned an import, so that is a loose file too.
        return plan(workspace, files);
    }
    let mut planner = Planner {
        workspace,
        sources: &sources,
        compiled: refreshed,
        units: HashMap::new(),
    };
    Ok(files
        .iter()
        .map(|file| planner.unit(&file.path, name_for(workspace, &file.path, &sources)))
        .collect())
}

struct Source {
    text: Result<String>,
    /// Each with its source file, if that has to be compiled first.
    imports: Vec<(ModuleName, Option<PathBuf>)>,
}

fn read_with_neighbours(
    workspace: &Workspace,
    files: &[LooseFile],
) -> Result<HashMap<PathBuf, Source>> {
    let mut sources = HashMap::new();
    let mut layer: Vec<_> = files
        .iter()
        .map(|file| (file.path.clone(), Ok(file.text.clone())))
        .collect();
    while !layer.is_empty() {
        let texts: Vec<&str> = layer
            .iter()
            .map(|(_, text)| text.as_deref().unwrap_or_default())
            .collect();
        let imports = header::imports(workspace, &texts)?;
        let mut next = Vec::new();
        for ((path, text), imports) in layer.into_iter().zip(imports) {
            let locate = |import| {
                let file = neighbour(workspace, &path, &import);
                (import, file)
            };
            let imports: Vec<_> = imports.into_iter().map(locate).collect();
            next.extend(imports.iter().filter_map(|(_, file)| file.clone()));
            sources.insert(path, Source { text, imports });
        }
        next.sort();
        next.dedup();
        next.retain(|path| !sources.contains_key(path));
        layer = next
            .into_iter()
            .map(|path| (path.clone(), files::read_text(&path)))
            .collect();
    }
    Ok(sources)
}

/// The source of an import that neither Lean nor Lake can supply, if it stands beside or above
/// the file that imports it.
fn neighbour(workspace: &Workspace, importer: &Path, import: &ModuleName) -> Option<PathBuf> {
    if workspace.owner(import).is_some() || workspace.lake_may_build(import) {
        return None;
    }
    let mut candidates = importer
        .ancestors()
        .skip(1)
        .map(|root| import.file(root, "lean"));
    candidates.find(|file| file.is_file() && file != importer)
}

/// The name that Lake gives the file, or else its own, unless a module of that name would hide others
/// from Lean.
fn name_for(workspace: &Workspace, file: &Path, sources: &HashMap<PathBuf, Source>) -> ModuleName {
    let is_free = |name: &ModuleName| {
        let mut imports = sources.values().flat_map(|source| &source.imports);
        name.root() != "LeanOracle"
            && workspace.owner(name).is_none()
            && imports.all(|(import, source)| import != name || source.as_deref() == Some(file))
    };
    let own = file
        .file_name()
        .and_then(|name| ModuleName::of_source(name.as_ref()));
    let name = workspace.lake_name(file).or(own.filter(is_free));
    name.unwrap_or_else(ModuleName::anonymous)
}

struct Planner<'a> {
    workspace: &'a Workspace,
    sources: &'a HashMap<PathBuf, Source>,
    compiled: Refreshed,
    /// `None` while the unit's imports are being planned.
    units: HashMap<(PathBuf, ModuleName), Option<Arc<Unit>>>,
}

impl Planner<'_> {
    fn unit(&mut self, path: &Path, module: ModuleName) -> Result<Arc<Unit>> {
        let slot = (path.to_owned(), module.clone());
        match self.units.get(&slot) {
            Some(Some(unit)) => return Ok(unit.clone()),
            Some(None) => bail!("{module} imports itself, directly or through other files"),
            None => self.units.insert(slot.clone(), None),
        };
        let unit = self.new_unit(path, module);
        match &unit {
            Ok(unit) => self.units.insert(slot, Some(unit.clone())),
            Err(_) => self.units.remove(&slot),
        };
        unit
    }

    fn new_unit(&mut self, path: &Path, module: ModuleName) -> Result<Arc<Unit>> {
        let source = &self.sources[path];
        let text = match &source.text {
            Ok(text) => text.clone(),
            Err(error) => bail!("{error:#}"),
        };
        let file = files::shown(path);
        let (mut imports, mut digests) = (Vec::new(), Vec::new());
        let mut compiled = BTreeSet::new();
        for (import, neighbour) in &source.imports {
            if let Some(neighbour) = neighbour {
                let unit = self.unit(neighbour, import.clone())?;
                compiled.extend(unit.compiled_imports.iter().flatten().cloned());
                imports.push(unit);
                continue;
            }
            let failure = || {
                let own = Problem::new(format!("it imports {import}, which does not build"));
                Problems([&self.compiled.problems[..], &[own.in_file(&file)]].concat())
            };
            ensure!(!self.compiled.failed.contains(import), failure());
            compiled.insert(import.clone());
            // It is for Lean to say that an import is missing.
            digests.push(
                self.compiled
                    .digests
                    .get(import)
                    .copied()
                    .unwrap_or_else(Digest::unique),
            );
        }
        let workspace = self.workspace;
        let imports_key = Digest::of(&(
            workspace.identity,
            workspace.root(),
            digests,
            compile::keys(&imports),
        ));
        let includes_files = inputs::includes_files(&text);
        let key = match includes_files {
            true => Digest::unique(),
            false => Digest::of(&(imports_key, &module, &text)),
        };
        let in_place = includes_files && files::read_text(path).is_ok_and(|stored| stored == text);
        Ok(Arc::new(Unit {
            path: path.into(),
            imports_key,
            module,
            text,
            file,
            in_place,
            imports,
            compiled_imports: Some(compiled.into_iter().collect()),
            key,
        }))
    }
}
