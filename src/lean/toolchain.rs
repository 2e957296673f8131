//! Finds the Lean that applies to a folder, and where it looks for modules.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::discover::{LAKEFILES, lake_root};
use super::lake;
use super::process::{self, TimeLimit};
use super::stamp::Stamp;
use super::workspace::Options;
use crate::digest::Digest;
use crate::files;

const VARIABLES: [&str; 6] = [
    "LEAN_PATH",
    "LEAN_SRC_PATH",
    "LEAN_SYSROOT",
    "ELAN_HOME",
    "ELAN_TOOLCHAIN",
    "LAKE_HOME",
];

/// What Lean, or Lake in a project, says about itself.
#[derive(Serialize, Deserialize)]
pub(super) struct Toolchain {
    /// The real program, which unlike elan's proxy is the same from any folder.
    pub lean: PathBuf,
    pub sysroot: PathBuf,
    /// As `lean --version` prints it.
    pub description: String,
    /// Lake's folders of compiled modules, if this is a project.
    pub lake_search_path: Vec<PathBuf>,
    pub source_path: Vec<PathBuf>,
    /// The answer stands while these files stay as they are.
    pub watched: Vec<(PathBuf, Option<Stamp>)>,
}

impl Toolchain {
    /// The toolchain of the Lake project at `root`, or else the one that `lean` means in `folder`.
    pub fn find(
        root: Option<&Path>,
        folder: &Path,
        cache: &Cache,
        options: &Options,
    ) -> Result<Self> {
        let program = on_path(if root.is_some() { "lake" } else { "lean" })?;
        // Outside a project, the folder matters only through what elan makes of it.
        let selectors: Vec<_> = elan_settings(folder).into_iter().map(stamped).collect();
        let place = root.or((!selectors.is_empty()).then_some(folder));
        let variables = VARIABLES.map(env::var_os);
        let key = Digest::of(&(
            "toolchain",
            stamped(program.clone()),
            place,
            selectors,
            variables,
        ));
        if !options.no_cache
            && let Some(known) = cache.recall::<Self>(key)
            && known
                .watched
                .iter()
                .all(|(file, stamp)| Stamp::of(file) == *stamp)
        {
            return Ok(known);
        }
        let _turn = root.map(lake::take_turn).transpose()?;
        let attempt = || {
            let started = SystemTime::now();
            let found = Self::ask(&program, root, folder, options)?;
            let mut stamps = found.watched.iter().filter_map(|(_, stamp)| *stamp);
            let is_settled = stamps.all(|stamp| stamp.is_settled(started));
            if is_settled {
                cache.remember(key, &found);
            }
            anyhow::Ok((found, is_settled))
        };
        match attempt()? {
            (found, true) => Ok(found),
            // The first `lake env` in a project writes its manifest.
            (_, false) => Ok(attempt()?.0),
        }
    }

    fn ask(program: &Path, root: Option<&Path>, folder: &Path, options: &Options) -> Result<Self> {
        let ask = |program: &Path, argument| {
            let mut command = Command::new(program);
            command.arg(argument).current_dir(root.unwrap_or(folder));
            // The first call may download the toolchain and the dependencies.
            process::run(command, String::new(), TimeLimit::Total(options.timeout))?
                .output()
                .with_context(|| format!("`{} {argument}` failed", program.display()))
        };
        let answer = ask(
            program,
            if root.is_some() {
                "env"
            } else {
                "--print-prefix"
            },
        )?;
        let variable = |name: &str| {
            let mut settings = answer.lines().filter_map(|line| line.split_once('='));
            settings.find_map(|(key, value)| (key == name).then_some(value))
        };
        let folders = |name| match (root, variable(name)) {
            (Some(root), Some(list)) => split(list.into(), root),
            _ => Vec::new(),
        };
        let sysroot = Path::new(match root {
            Some(_) => variable("LEAN_SYSROOT").context("`lake env` did not say where Lean is")?,
            None => answer.trim(),
        });
        let sysroot = dunce::canonicalize(sysroot).with_context(|| {
            format!(
                "{} says that Lean is in `{}`",
                program.display(),
                sysroot.display()
            )
        })?;
        let lean = sysroot.join("bin").join(executable("lean"));
        // Lake lists a folder once for each library in it.
        let source_path: Vec<_> = folders("LEAN_SRC_PATH").into_iter().unique().collect();

        let mut watched = vec![lean.clone(), sysroot.join("lib/lean/Init.olean")];
        let packages = source_path.iter().filter_map(|sources| lake_root(sources));
        for package in root.into_iter().chain(packages) {
            let others = ["lake-manifest.json", ".lake/package-overrides.json"];
            watched.extend(
                LAKEFILES
                    .iter()
                    .chain(&others)
                    .map(|name| package.join(name)),
            );
        }
        Ok(Self {
            description: ask(&lean, "--version")?.trim().to_owned(),
            lake_search_path: folders("LEAN_PATH"),
            watched: watched.into_iter().map(stamped).collect(),
            lean,
            sysroot,
            source_path,
        })
    }

    /// One of the programs that come with Lean.
    pub fn program(&self, name: &str) -> PathBuf {
        self.sysroot.join("bin").join(executable(name))
    }

    /// Such as `4.33.0`.
    pub fn version(&self) -> &str {
        let after = self.description.split_once("version ");
        after.map_or(&self.description, |(_, rest)| {
            rest.split([',', ')']).next().unwrap_or(rest)
        })
    }
}

/// The entries of a search path, as absolute paths.
pub(super) fn split(list: OsString, base: &Path) -> Vec<PathBuf> {
    env::split_paths(&list)
        .filter(|entry| !entry.as_os_str().is_empty())
        .map(|entry| base.join(entry))
        .map(|entry| dunce::canonicalize(&entry).unwrap_or_else(|_| entry.components().collect()))
        .collect()
}

pub(super) fn on_path(name: &str) -> Result<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter_map(|folder| std::path::absolute(folder.join(executable(name))).ok())
        .find(|program| program.is_file())
        .with_context(|| {
            format!(
                "cannot find `{name}` on PATH. Install Lean 4 with elan, or check a stored export, \
                 which needs no Lean"
            )
        })
}

pub(super) fn executable(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

/// The files from which elan chooses a toolchain.
fn elan_settings(folder: &Path) -> Vec<PathBuf> {
    let home = env::var_os("ELAN_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".elan")));
    let pinned = files::nearest(folder, &["lean-toolchain"]).map(|at| at.join("lean-toolchain"));
    home.into_iter()
        .flat_map(|home| [home.join("settings.toml"), home.join("toolchains")])
        .chain(pinned)
        .filter(|file| fs::exists(file).unwrap_or(false))
        .collect()
}

fn stamped(file: PathBuf) -> (PathBuf, Option<Stamp>) {
    let stamp = Stamp::of(&file);
    (file, stamp)
}
