//! A Lean toolchain together with the modules that it can import.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::cache::Cache;
use super::compile::{self, Unit};
use super::lakefile::Lakefile;
use super::loose::{self, LooseFile};
use super::problem::Problems;
use super::process::{self, Finished, TimeLimit};
use super::resident::Residents;
use super::toolchain::{self, Toolchain};
use super::{ModuleName, embedded, exporter, inputs, lake_root, version};
use crate::digest::Digest;
use crate::files;
use crate::ui::{self, Activity};

/// The module that gives the editor its checks.
const PACKAGE: &str = "LeanOracle";
/// The name of an embedded program's copy in the cache.
const PROGRAM: &str = "Program.lean";

/// How Lean is run.
#[derive(Clone)]
pub struct Options {
    /// For one Lean process, and for Lake to finish one more module.
    pub timeout: Duration,
    pub jobs: usize,
    /// Build and export again, whatever the cache holds.
    pub no_cache: bool,
    /// Put exports in the cache, as is worth it unless no file is seen twice.
    pub keeps_exports: bool,
    /// What Lean may take to elaborate a file, beyond its imports.
    pub memory_mb: Option<u64>,
    pub residents: Residents,
}

pub struct Workspace {
    root: Option<PathBuf>,
    search_path: Vec<PathBuf>,
    pub(super) toolchain: Toolchain,
    pub(super) lakefile: Option<Lakefile>,
    pub(super) cache: Cache,
    pub(super) options: Options,
    /// Stands for the toolchain and the lakefiles in cache keys.
    pub(super) identity: Digest,
}

impl Workspace {
    /// The Lake project around `path`, or else `lean` on PATH with the modules on LEAN_PATH.
    pub fn containing(path: &Path, options: &Options) -> Result<Self> {
        let path = files::resolve(path)?;
        let folder = path
            .ancestors()
            .find(|folder| folder.is_dir())
            .unwrap_or(&path);
        let root = lake_root(folder);
        let cache = Cache::open()?;
        let _activity = Activity::start("Looking for Lean");
        let toolchain = Toolchain::find(root, folder, &cache, options)?;
        version::ensure_supported(toolchain.version())?;
        for (file, _) in &toolchain.watched {
            files::note_input(file);
        }
        let search_path = match (root, env::var_os("LEAN_PATH")) {
            (None, Some(list)) => toolchain::split(list, &files::working_directory()?),
            _ => toolchain.lake_search_path.clone(),
        };
        let identity = match options.no_cache {
            true => Digest::unique(),
            false => Digest::of(&(&toolchain.description, &toolchain.watched)),
        };
        let lakefile = match root {
            Some(root) => Lakefile::read(root, identity, &cache, options)?,
            None => None,
        };
        let (root, options) = (root.map(PathBuf::from), options.clone());
        Ok(Self {
            root,
            search_path,
            toolchain,
            lakefile,
            cache,
            options,
            identity,
        })
    }

    /// The folder with the lakefile.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub fn program(&self) -> &Path {
        &self.toolchain.lean
    }

    pub fn version(&self) -> &str {
        self.toolchain.version()
    }

    /// The user's folders of compiled modules.
    pub fn search_path(&self) -> &[PathBuf] {
        &self.search_path
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// `lean`, which looks for modules in `front` and then where the user's Lean does.
    pub fn lean(&self, front: &[&Path]) -> Command {
        self.with_search_path(self.program(), front)
    }

    pub(super) fn with_search_path(&self, program: &Path, front: &[&Path]) -> Command {
        let own = self.search_path.iter().map(PathBuf::as_path);
        let mut list = std::ffi::OsString::new();
        for folder in front.iter().copied().chain(own) {
            if !list.is_empty() {
                list.push(if cfg!(windows) { ";" } else { ":" });
            }
            list.push(folder);
        }
        let mut command = Command::new(program);
        command.env("LEAN_SYSROOT", &self.toolchain.sysroot);
        // Lean takes an empty list for the working directory.
        match list.is_empty() {
            true => command.env_remove("LEAN_PATH"),
            false => command.env("LEAN_PATH", list),
        };
        command
    }

    /// Runs the command within the time limit. Nothing that it starts is left behind.
    pub fn run(&self, command: Command) -> Result<Finished> {
        self.run_with_input(command, String::new())
    }

    pub(super) fn run_with_input(&self, command: Command, input: String) -> Result<Finished> {
        process::run(command, input, TimeLimit::Total(self.options.timeout))
    }

    /// Brings the modules up to date, where Lake is in charge of them.
    pub fn build(&self, modules: &[ModuleName]) -> Result<()> {
        let problems = inputs::refresh(self, modules)?.problems;
        ensure!(problems.is_empty(), Problems(problems));
        Ok(())
    }

    /// A folder with these embedded modules and their imports, compiled.
    pub fn library(&self, modules: &[&str]) -> Result<PathBuf> {
        // Lean looks for all modules under one root in one folder, so this one must also have those
        // that the user's files import.
        let modules = modules
            .iter()
            .copied()
            .chain(self.has_package().then_some(PACKAGE));
        // The description names Lean's commit and platform, so a cache restored in CI still serves.
        let units = Unit::embedded(
            &modules.collect::<Vec<_>>(),
            Digest::of(&self.toolchain.description),
        );
        let _activity = units
            .iter()
            .any(|unit| !self.cache.entry(unit.key).is_dir())
            .then(|| {
                ui::note(format!(
                    "compiling lean-oracle's Lean code, once for Lean {}",
                    self.version()
                ));
                Activity::start("Compiling lean-oracle's Lean code")
            });
        compile::together(self, &units).map_err(|error| match error.is::<Problems>() {
            true => error.context(self.mismatch()),
            false => error,
        })
    }

    /// Whether the user's files can `import LeanOracle`.
    pub fn has_package(&self) -> bool {
        let package = PACKAGE.parse();
        package.is_ok_and(|own| {
            self.source_file(&own)
                .or(self.compiled_file(&own))
                .is_some()
        })
    }

    /// What to say when the embedded Lean code does not compile.
    pub(super) fn mismatch(&self) -> anyhow::Error {
        anyhow!(
            "lean-oracle {} is written for {}. Its Lean code does not compile with Lean {} ({})",
            env!("CARGO_PKG_VERSION"),
            version::supported_versions(),
            self.version(),
            self.program().display(),
        )
    }

    /// The name under which the user's Lean imports this source: the one that Lake gives it, or
    /// the longest end of its path that is compiled on the search path.
    pub fn import_name(&self, file: &Path) -> Option<ModuleName> {
        let file = files::resolve(file).ok()?;
        self.lake_name(&file).or_else(|| {
            let names = file
                .ancestors()
                .filter_map(|root| file.strip_prefix(root).ok());
            names
                .filter_map(ModuleName::of_source)
                .filter(|name| !self.is_core(name) && self.compiled_file(name).is_some())
                .last()
        })
    }

    /// The file's module in the Lake project, unless Lake is known to have no such module.
    pub(super) fn lake_name(&self, file: &Path) -> Option<ModuleName> {
        let roots = self.toolchain.source_path.iter();
        let nearest = roots.filter_map(|root| file.strip_prefix(root).ok());
        let name = ModuleName::of_source(nearest.min_by_key(|path| path.components().count())?)?;
        // Of two files with one name, Lake would build one and we would take it for both.
        let is_namesake = |other: PathBuf| other != file && self.is_own(&other);
        let is_alone = !self.source_files(&name).any(is_namesake);
        (is_alone && self.lake_may_build(&name)).then_some(name)
    }

    pub(super) fn lake_may_build(&self, module: &ModuleName) -> bool {
        let is_stray = |source: &Path| {
            self.lakefile.as_ref().is_some_and(|own| !own.has(module)) && self.is_own(source)
        };
        // On Lake's command line, a colon starts the name of a facet.
        self.source_files(module).any(|source| !is_stray(&source))
            && !module.components().iter().any(|part| part.contains(':'))
            && !self.is_core(module)
            && self.cache.recall::<()>(self.unknown_key(module)).is_none()
    }

    /// Whether the file or folder is of the project itself, and not of a dependency.
    pub(super) fn is_own(&self, path: &Path) -> bool {
        lake_root(path) == self.root()
    }

    pub(super) fn note_unknown_to_lake(&self, module: &ModuleName) {
        self.cache.remember(self.unknown_key(module), &());
    }

    fn unknown_key(&self, module: &ModuleName) -> Digest {
        Digest::of(&("unknown to Lake", self.identity, module))
    }

    /// The module's source in the Lake project or one of its dependencies.
    pub(super) fn source_file(&self, module: &ModuleName) -> Option<PathBuf> {
        self.source_files(module).next()
    }

    pub(super) fn source_files(&self, module: &ModuleName) -> impl Iterator<Item = PathBuf> {
        let roots = self.toolchain.source_path.iter();
        roots
            .map(|root| module.file(root, "lean"))
            .filter(|file| file.is_file())
    }

    pub(super) fn compiled_file(&self, module: &ModuleName) -> Option<PathBuf> {
        Some(module.file(&self.owner(module)?, "olean")).filter(|file| file.is_file())
    }

    /// Whether the module is under a root of Lean's own library, such as `Init`.
    pub(super) fn is_core(&self, module: &ModuleName) -> bool {
        self.owner(module) == Some(self.core_library())
    }

    /// The one folder in which Lean looks for the module: the first that has its root.
    pub(super) fn owner(&self, module: &ModuleName) -> Option<PathBuf> {
        let root = module.root();
        let mut folders = self
            .search_path
            .iter()
            .cloned()
            .chain([self.core_library()]);
        folders.find(|at| at.join(root).is_dir() || at.join(format!("{root}.olean")).exists())
    }

    fn core_library(&self) -> PathBuf {
        self.toolchain.sysroot.join("lib").join("lean")
    }

    /// Compiles the exporter, unless that has been done.
    pub fn prepare_exporter(&self) -> Result<()> {
        exporter::library(self, exporter::PLAIN).map(drop)
    }

    /// An empty folder that is removed when it is dropped.
    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        self.cache.scratch()
    }

    /// A loose file and the loose files that it imports, each after its imports.
    pub fn loose_sources(&self, file: LooseFile) -> Result<Vec<(ModuleName, String)>> {
        fn collect(unit: &Unit, found: &mut Vec<(ModuleName, String)>) {
            if found.iter().all(|(module, _)| *module != unit.module) {
                unit.imports
                    .iter()
                    .for_each(|import| collect(import, found));
                found.push((unit.module.clone(), unit.text.clone()));
            }
        }

        let mut found = Vec::new();
        for unit in loose::plan(self, &[file])? {
            collect(&*unit?, &mut found);
        }
        Ok(found)
    }

    /// The command for an embedded program, which can import `front` and the user's modules.
    pub(super) fn embedded(&self, module: &str, front: &[&Path]) -> Result<Command> {
        if let Some(program) = self
            .native_exporter()
            .filter(|_| module == exporter::PLAIN[0])
        {
            return self.with_lean(&program, front);
        }
        let source =
            embedded::source(module).with_context(|| format!("{module} is not embedded"))?;
        let folder = self
            .cache
            .filled(Digest::of(&("program", source.text)), |folder| {
                files::write_disposable(&folder.join(PROGRAM), source.text)
            })?;
        let mut command = self.lean(front);
        command.arg("--run").arg(folder.join(PROGRAM));
        Ok(command)
    }

    /// Runs an embedded program to its end.
    pub fn run_embedded(
        &self,
        module: &str,
        front: &[&Path],
        arguments: &[&Path],
        input: String,
    ) -> Result<Finished> {
        let mut command = self.embedded(module, front)?;
        let program = command.get_args().last().unwrap_or_default().to_owned();
        command.args(arguments);
        let finished = self.run_with_input(command, input)?;
        let place = format!("{}:", program.display());
        if !finished.status.success() && !program.is_empty() && finished.stdout.contains(&place) {
            let errors = finished.stdout.replace(&place, &format!("{module}:"));
            return Err(anyhow!("\n{errors}").context(self.mismatch()));
        }
        Ok(finished)
    }
}
