//! Finds the Lean that each statement came from, and how a lemma file imports its source.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::export::Statement;
use crate::files;
use crate::lean::{self, LooseFile, ModuleName, Workspace};

/// The source of some statements.
pub struct Origin {
    pub module: ModuleName,
    /// There is none for a stored export, unless it is to be verified.
    pub workspace: Option<Workspace>,
    /// If Lean cannot import it: the files that must be copied, each after its imports.
    pub copies: Vec<(ModuleName, String)>,
    pub file: Option<PathBuf>,
}

pub struct Origins {
    /// What the user selected.
    paths: Vec<PathBuf>,
    options: lean::Options,
    needs_lean: bool,
    /// The source of all the statements, if that is in no file.
    unsaved: Option<LooseFile>,
    known: HashMap<(String, Option<String>), Arc<Origin>>,
}

impl Origins {
    pub fn new(paths: &[PathBuf], options: lean::Options, will_verify: bool) -> Self {
        let is_source = |path: &PathBuf| {
            path.is_dir() || path.extension().is_some_and(|ending| ending == "lean")
        };
        let needs_lean = will_verify || paths.is_empty() || paths.iter().any(is_source);
        Self {
            paths: paths.to_vec(),
            options,
            needs_lean,
            unsaved: None,
            known: HashMap::new(),
        }
    }

    /// For statements from a text that stands for a file in the working directory.
    pub fn of_text(file: LooseFile, options: lean::Options) -> Self {
        Self {
            unsaved: Some(file),
            ..Self::new(&[], options, true)
        }
    }

    pub(super) fn of(&mut self, statement: &Statement) -> Result<Arc<Origin>> {
        let key = (statement.module.clone(), statement.file.clone());
        if let Some(origin) = self.known.get(&key) {
            return Ok(origin.clone());
        }
        let module = statement
            .module
            .parse()
            .map_err(|error: String| anyhow!(error))?;
        let file = statement
            .file
            .as_deref()
            .and_then(|file| self.find(Path::new(file)))
            .filter(|_| self.unsaved.is_none());
        let mut origin = Origin {
            module,
            workspace: None,
            copies: Vec::new(),
            file,
        };
        if self.needs_lean {
            let workspace = Workspace::containing(
                origin.file.as_deref().unwrap_or(Path::new(".")),
                &self.options,
            )?;
            match (&self.unsaved, &origin.file) {
                (Some(file), _) => origin.copies = workspace.loose_sources(file.clone())?,
                (_, Some(file)) if workspace.import_name(file).is_none() => {
                    origin.copies =
                        workspace.loose_sources(LooseFile::read(&files::resolve(file)?)?)?
                }
                _ => workspace.build(std::slice::from_ref(&origin.module))?,
            }
            origin.workspace = Some(workspace);
        }
        Ok(self.known.entry(key).or_insert(origin.into()).clone())
    }

    /// A stored export names its files from where it was made, which is often where it lies.
    fn find(&self, file: &Path) -> Option<PathBuf> {
        let beside = self
            .paths
            .iter()
            .filter_map(|path| Some(path.parent()?.join(file)));
        std::iter::once(file.to_path_buf())
            .chain(beside)
            .find(|candidate| candidate.is_file())
    }
}
