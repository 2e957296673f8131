//! Compiles a file that belongs to no library with what the project would give it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::stamp::Stamp;
use super::{ModuleName, Workspace, lake};
use crate::digest::Digest;
use crate::files;

/// Lake's `ModuleSetup`. It is passed on to Lean as it comes, since its form depends on the version.
type Setup = Map<String, Value>;

impl Workspace {
    /// Gives a `lean` command the project's options, plugins and precompiled libraries, for a
    /// module with these imports. It writes a file under `scratch`.
    pub fn apply_setup(
        &self,
        command: &mut Command,
        module: &ModuleName,
        imports: &[ModuleName],
        scratch: &Path,
    ) -> Result<()> {
        let Some(root) = self.root() else {
            return Ok(());
        };
        let mut setup = self.setup(root, imports)?;
        setup.insert("name".into(), module.to_string().into());
        // Otherwise a `sorry`, which is what we look for, would be an error.
        if let Some(Value::Object(options)) = setup.get_mut("options") {
            options.insert("warningAsError".into(), false.into());
        }
        let file = module.file(scratch, "setup.json");
        files::write_disposable(&file, json!(setup).to_string())?;
        let arguments = self.lakefile.iter().flat_map(|own| &own.more_lean_args);
        command.args(arguments).arg("--setup").arg(file);
        Ok(())
    }

    fn setup(&self, root: &Path, imports: &[ModuleName]) -> Result<Setup> {
        // Only modules that are compiled already, so that Lake starts no build of its own.
        let imports: Vec<_> = (imports.iter())
            .filter(|module| self.lake_may_build(module))
            .filter_map(|module| Some((module, Stamp::of(&self.compiled_file(module)?)?)))
            .collect();
        let key = Digest::of(&("setup", self.identity, &imports));
        if let Some(setup) = self.cache.recall(key) {
            return Ok(setup);
        }
        let scratch = self.cache.scratch()?;
        let stub = scratch.path().join("Imports.lean");
        let lines = imports
            .iter()
            .map(|(module, _)| format!("import {module}\n"));
        files::write_disposable(&stub, lines.collect::<String>())?;
        let output = lake::invoke(self, root, &["setup-file".as_ref(), stub.as_ref()])?
            .output()
            .context("`lake setup-file` failed")?;
        let mut setup: Setup = serde_json::from_str(output.lines().last().unwrap_or_default())
            .context("cannot read what `lake setup-file` printed")?;
        // The search path finds the same files, and the compiled loose files too.
        setup.insert("importArts".into(), json!({}));
        self.cache.remember(key, &setup);
        Ok(setup)
    }
}
