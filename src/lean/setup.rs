//! Gives a file that Lake does not compile what the project would give it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::compile::Unit;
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
        let Some(setup) = self.setup(module, None, imports)? else {
            return Ok(());
        };
        let file = module.file(scratch, "setup.json");
        files::write_disposable(&file, json!(setup).to_string())?;
        command
            .args(self.lean_arguments(module))
            .arg("--setup")
            .arg(file);
        Ok(())
    }

    /// The `moreLeanArgs` that the lakefile gives to the module.
    pub(super) fn lean_arguments(&self, module: &ModuleName) -> Vec<&str> {
        let lakefile = self.lakefile.as_ref();
        lakefile.map_or(Vec::new(), |own| own.lean_arguments(module))
    }

    /// `None` outside a project.
    pub(super) fn setup_of(&self, unit: &Unit) -> Result<Option<Setup>> {
        let in_library = self.lake_name(&unit.path).map(|_| unit.path.as_path());
        let imports = unit.compiled_imports.as_deref().unwrap_or_default();
        self.setup(&unit.module, in_library, imports)
    }

    pub(super) fn setup(
        &self,
        module: &ModuleName,
        in_library: Option<&Path>,
        imports: &[ModuleName],
    ) -> Result<Option<Setup>> {
        let Some(root) = self.root() else {
            return Ok(None);
        };
        let mut setup = self.ask_lake(root, in_library, imports)?;
        setup.insert("name".into(), module.to_string().into());
        // Otherwise a `sorry`, which is what we look for, would be an error.
        if let Some(Value::Object(options)) = setup.get_mut("options") {
            options.insert("warningAsError".into(), false.into());
        }
        Ok(Some(setup))
    }

    /// The setup of a library's file, or else of one outside that has these imports.
    fn ask_lake(
        &self,
        root: &Path,
        in_library: Option<&Path>,
        imports: &[ModuleName],
    ) -> Result<Setup> {
        // Only modules that are compiled already, so that Lake starts no build of its own.
        let imports: Vec<_> = (imports.iter())
            .filter(|module| self.lake_may_build(module))
            .filter_map(|module| Some((module, Stamp::of(&self.compiled_file(module)?)?)))
            .collect();
        let key = Digest::of(&("setup", self.identity, in_library, &imports));
        if let Some(setup) = self.cache.recall(key) {
            return Ok(setup);
        }
        let scratch = self.cache.scratch()?;
        let stub = scratch.path().join("Imports.lean");
        let lines = imports
            .iter()
            .map(|(module, _)| format!("import {module}\n"));
        files::write_disposable(&stub, lines.collect::<String>())?;
        let file = in_library.unwrap_or(&stub);
        let output = lake::invoke(self, root, &["setup-file".as_ref(), file.as_ref()])?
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

/// The options among Lean's arguments, which are written `-Dname=value` or `-D name=value`.
pub(super) fn defined_options(arguments: Vec<&str>) -> Vec<(&str, &str)> {
    let mut arguments = arguments.into_iter();
    let mut options = Vec::new();
    while let Some(argument) = arguments.next() {
        let definition = match argument.strip_prefix("-D") {
            Some("") => arguments.next(),
            rest => rest,
        };
        options.extend(definition.and_then(|text| text.split_once('=')));
    }
    options
}
