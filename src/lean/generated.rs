//! Compiles generated files by way of the cache, so that none is checked twice.

use std::fs;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::compile::link_files;
use super::setup::defined_options;
use super::{ModuleName, Options, Problem, Workspace, embedded, header, inputs};
use crate::digest::Digest;
use crate::files;

/// What the program that compiles them imports.
pub const FRONTEND: &str = "LeanOracle.Frontend";
/// In the cache's entry for a file that Lean rejects, it holds the errors.
const ERRORS: &str = "errors.json";

/// Where generated files are compiled, and how.
pub struct Bench<'a> {
    /// It gets each compiled file.
    pub root: &'a Path,
    pub library: &'a Path,
    /// The files get the setup that the project gives to one that imports these.
    pub origins: &'a [ModuleName],
    pub megabytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keys {
    /// Files with the same imports can share a process.
    pub imports: Digest,
    /// For all that the result of compiling the file depends on.
    pub file: Digest,
}

impl Workspace {
    /// `generated` gives the key of each generated module.
    pub fn generated_keys(
        &self,
        bench: &Bench,
        module: &ModuleName,
        text: &str,
        generated: impl Fn(&ModuleName) -> Option<Digest>,
    ) -> Result<Keys> {
        let imports = header::imports(self, &[text])?.concat();
        let is_foreign = |own: &&ModuleName| {
            generated(own).is_none() && embedded::source(&own.to_string()).is_none()
        };
        let foreign = imports.iter().filter(is_foreign).cloned().collect_vec();
        let digests = inputs::refresh(self, &foreign)?.digests;
        let is_known =
            digests.len() >= foreign.iter().unique().count() && !inputs::includes_files(text);
        let digest = |own| (own, generated(own).or(digests.get(own).copied()));
        let imports = imports.iter().map(digest).collect_vec();
        let is_module = text.lines().any(|line| line == "module");
        // The library's folder will not do, as it grows with what other files need.
        let support = embedded::imported_by(text).map(|own| own.module);
        let support = embedded::closure(&support.chain([FRONTEND]).collect_vec());
        let support = support.iter().map(|own| own.text).collect_vec();
        let imports = Digest::of(&(self.identity, support, is_module, imports));
        let setup = self.setup(module, None, bench.origins)?;
        let file = match is_known {
            true => Digest::of(&("generated", imports, setup, module, text)),
            false => Digest::unique(),
        };
        Ok(Keys { imports, file })
    }

    /// Puts the compiled file under the bench's root, or gives Lean's first error. A crash or a
    /// limit is the outer error, and is not kept, as it may not happen again.
    pub fn compile_generated(
        &self,
        bench: &Bench,
        module: &ModuleName,
        text: &str,
        keys: Keys,
    ) -> Result<Option<Problem>> {
        let entry = self.cache.filled(keys.file, |folder| {
            let compiled = module.file(folder, "olean");
            fs::create_dir_all(compiled.parent().unwrap_or(folder))?;
            let request = json!({
                "text": text,
                "file": module.file(bench.root, "lean").to_string_lossy(),
                "setup": self.setup(module, None, bench.origins)?,
                "options": defined_options(self.lean_arguments(module)),
                "module": module,
                "compiled": compiled.to_string_lossy(),
                "errors": folder.join(ERRORS).to_string_lossy(),
            });
            let file = module.file(bench.root, "request.json");
            files::write_disposable(&file, request.to_string())?;
            let options = Options {
                memory_mb: Some(bench.megabytes),
                ..self.options.clone()
            };
            let start = || self.embedded("CompileMain", &[bench.root, bench.library]);
            let key = Digest::of(&(keys.imports, bench.root));
            options.residents.ask(key, &file, &options, start)
        })?;
        match fs::read(entry.join(ERRORS)) {
            Ok(errors) => Ok(serde_json::from_slice::<Vec<_>>(&errors)?
                .into_iter()
                .next()),
            Err(_) => link_files(&entry, bench.root).map(|()| None),
        }
    }
}
