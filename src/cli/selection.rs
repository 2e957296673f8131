//! The arguments that choose statements, and those that say how Lean is run.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::folders;
use crate::config::{Config, NamePattern, Seconds};
use crate::export::Export;
use crate::lean::{self, Loaded, ModuleName, Problem, Request, Sources};
use crate::limits::Limits;
use crate::{files, ui};

#[derive(Args)]
#[command(next_help_heading = "Selection")]
pub struct Selection {
    /// Lean files, folders, or exports
    #[arg(value_name = "PATH", required_unless_present = "modules")]
    pub paths: Vec<PathBuf>,
    /// A compiled module, such as Init.Data.Nat.Gcd; repeatable
    #[arg(long = "module", value_name = "NAME")]
    modules: Vec<ModuleName>,
    /// Only the statements whose full name matches; repeatable
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<NamePattern>,
    /// Proved theorems too, not only theorem_wanted, proof_wanted and sorry
    #[arg(long)]
    proved: bool,
    #[command(flatten)]
    pub setup: Setup,
}

#[derive(Args)]
#[command(next_help_heading = "Setup")]
pub struct Setup {
    /// Use this configuration rather than the nearest lean-oracle.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no configuration
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// Threads and Lean processes at a time [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// End a Lean process after this long
    #[arg(long, value_name = "SECONDS", default_value = "900")]
    lean_timeout: Seconds,
    /// Do all the work again, even where nothing has changed
    #[arg(long)]
    no_cache: bool,
}

pub struct Selected {
    pub export: Export,
    /// Why parts of the selection are missing. They have been printed.
    pub problems: Vec<Problem>,
    pub config: Config,
}

impl Setup {
    /// The configuration that applies to `path`.
    pub fn config(&self, path: &Path) -> Result<Config> {
        match &self.config {
            Some(file) => Config::read(file),
            None if self.no_config => Ok(Config::default()),
            None => Config::nearest(path),
        }
    }

    pub fn jobs(&self) -> usize {
        const MOST: usize = 1024;
        self.jobs
            .map_or(Limits::default().jobs, |jobs| jobs.get().min(MOST))
    }

    pub fn lean(&self) -> lean::Options {
        lean::Options {
            timeout: self.lean_timeout.0,
            jobs: self.jobs(),
            no_cache: self.no_cache,
        }
    }

    /// Exports what the configuration keeps of the paths, and the modules.
    pub fn export(
        &self,
        config: &Config,
        paths: &[PathBuf],
        modules: &[ModuleName],
        request: Request,
    ) -> Result<Loaded> {
        let sources = Sources {
            paths,
            modules,
            expand: &|folder, problems| folders::sources(folder, config, paths, problems),
        };
        let request = Request {
            bridges: config.bridges.clone(),
            ..request
        };
        let loaded = lean::load(&sources, &request, &self.lean())?;
        for problem in &loaded.problems {
            ui::eprint(&problem.to_string());
        }
        Ok(loaded)
    }
}

impl Selection {
    /// It is an error if nothing matches, unless that is explained by problems.
    pub fn load(&self) -> Result<Selected> {
        self.load_as(Request::default())
    }

    /// With what lemma files need, which takes long enough to be worked out for `--only` alone.
    pub fn load_for_lemmas(&self) -> Result<Selected> {
        let mut names = None;
        if !self.only.is_empty() {
            let plain = self.load()?;
            if plain
                .export
                .statements
                .iter()
                .all(|statement| statement.lemma.is_some())
            {
                return Ok(plain);
            }
            names = Some(
                plain
                    .export
                    .statements
                    .into_iter()
                    .map(|statement| statement.name)
                    .collect(),
            );
        }
        self.load_lemmas_of(names)
    }

    pub fn load_lemmas_of(&self, names: Option<Vec<String>>) -> Result<Selected> {
        self.load_as(Request {
            names,
            lemmas: true,
            ..Request::default()
        })
    }

    fn load_as(&self, request: Request) -> Result<Selected> {
        let is_named = request.names.is_some();
        // An export may come through a pipe, which is in no folder.
        let start = self
            .paths
            .first()
            .filter(|path| path.is_dir() || path.is_file());
        let config = self
            .setup
            .config(start.map_or(Path::new("."), PathBuf::as_path))?;
        let request = Request {
            proved: self.proved,
            ..request
        };
        let Loaded { export, problems } =
            self.setup
                .export(&config, &self.paths, &self.modules, request)?;

        let is_project =
            |path: &PathBuf| files::resolve(path).is_ok_and(|path| config.folder == Some(path));
        if problems.is_empty() && !is_named && self.paths.iter().any(is_project) {
            config.warn_of_unused(&export.statements);
        }
        if export.statements.is_empty() && problems.is_empty() {
            bail!(match self.proved {
                true => "the selection has no statement",
                false =>
                    "the selection has no unproved statement (theorem_wanted, proof_wanted or sorry); --proved takes proved theorems too",
            });
        }
        let export = match is_named {
            true => export,
            false => self.narrowed(export, problems.is_empty())?,
        };
        Ok(Selected {
            export,
            problems,
            config,
        })
    }

    fn narrowed(&self, export: Export, is_whole: bool) -> Result<Export> {
        if self.only.is_empty() {
            return Ok(export);
        }
        let names = || {
            export
                .statements
                .iter()
                .map(|statement| &statement.name[..])
        };
        let idle = self
            .only
            .iter()
            .filter(|pattern| !names().any(|name| pattern.matches(name)));
        let complaints: Vec<_> = idle.map(|pattern| pattern.unmatched(names())).collect();
        if is_whole && complaints.len() == self.only.len() {
            bail!(complaints.join("\n"));
        }
        complaints.into_iter().for_each(ui::warn);
        Ok(export.part(|statement| {
            self.only
                .iter()
                .any(|pattern| pattern.matches(&statement.name))
        }))
    }
}
