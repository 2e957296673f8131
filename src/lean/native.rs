//! The exporter as machine code. Until it is built, and where it cannot be, Lean interprets it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::compile::{self, Unit};
use super::exporter::PLAIN;
use super::process::is_interrupted;
use super::toolchain::executable;
use super::{Workspace, embedded};
use crate::digest::Digest;
use crate::ui::Activity;
use crate::{files, parallel};

const NAME: &str = "lean-oracle-exporter";
const LIBRARIES: [&str; 4] = [
    "-lInit_shared",
    "-lleanshared_2",
    "-lleanshared_1",
    "-lleanshared",
];

impl Workspace {
    fn exporter_units(&self) -> Vec<Arc<Unit>> {
        Unit::embedded(&PLAIN[..1], Digest::of(&self.toolchain.description))
    }

    /// The program finds Lean's libraries by their path, so that is part of the key.
    fn native_key(&self) -> Option<Digest> {
        let is_wanted = env::var_os("LEAN_ORACLE_NATIVE").is_none_or(|value| value != "0");
        let units = compile::keys(&self.exporter_units());
        is_wanted.then(|| Digest::of(&("native", units, &self.toolchain.sysroot)))
    }

    /// The exporter's program, if it has been built.
    pub(super) fn native_exporter(&self) -> Option<PathBuf> {
        let file = self.cache.entry(self.native_key()?).join(executable(NAME));
        file.is_file().then_some(file)
    }

    /// Builds the exporter's program, once for each toolchain. If that fails, the entry in the cache
    /// holds the reason in the program's place.
    pub fn build_native_exporter(&self) -> Result<()> {
        let key = self.native_key().context("LEAN_ORACLE_NATIVE is 0")?;
        let folder = self.cache.filled(key, |folder| {
            match self.compile_and_link(&folder.join(executable(NAME))) {
                Err(error) if !is_interrupted() => {
                    files::write_disposable(&folder.join("failure"), format!("{error:#}"))
                }
                result => result,
            }
        })?;
        match std::fs::read_to_string(folder.join("failure")) {
            Ok(reason) => bail!(reason.lines().take(3).join("\n")),
            Err(_) => Ok(()),
        }
    }

    fn compile_and_link(&self, program: &Path) -> Result<()> {
        let sources = compile::together(self, &self.exporter_units())?;
        let _activity = Activity::start("Compiling the exporter to machine code, for later runs");
        let scratch = self.cache.scratch()?;
        let leanc = || self.with_lean(&self.toolchain.program("leanc"), &[]);
        let objects = parallel::map(self.options.jobs, &embedded::closure(&PLAIN[..1]), |own| {
            let object = scratch.path().join(format!("{}.o", own.module));
            let source = sources.join(own.path).with_extension("c");
            let mut command = leanc()?;
            // Most of the time goes to Lean's own library, which optimisation would not touch.
            command
                .args(["-O0", "-DNDEBUG", "-c", "-o"])
                .arg(&object)
                .arg(source);
            self.run(command)?.output().map(|_| object)
        });
        let draft = scratch.path().join(executable(NAME));
        let mut link = leanc()?;
        link.arg("-o").arg(&draft);
        link.args(objects.into_iter().collect::<Result<Vec<_>>>()?);
        link.arg("-leanshared").args(LIBRARIES);
        if cfg!(unix) {
            let libraries = self.toolchain.sysroot.join("lib/lean");
            link.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(libraries);
        }
        self.run(link)?.output()?;
        // With no request it only starts and ends, which shows that it finds its libraries.
        self.run(self.with_lean(&draft, &[])?)?.output()?;
        Ok(std::fs::rename(draft, program)?)
    }

    /// A program that is linked to Lean, or that calls its tools. They are put on PATH, where Windows
    /// looks for libraries and `leanc` for a C compiler.
    pub(super) fn with_lean(&self, program: &Path, front: &[&Path]) -> Result<Command> {
        let others = env::var_os("PATH").unwrap_or_default();
        let folders = [self.toolchain.sysroot.join("bin")].into_iter();
        let mut command = self.with_search_path(program, front);
        command.env(
            "PATH",
            env::join_paths(folders.chain(env::split_paths(&others)))?,
        );
        Ok(command)
    }
}
