//! `lean-oracle doctor`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::Exit;
use super::selection::Setup;
use crate::digest::BUILD;
use crate::gate::Lock;
use crate::lean::{Loaded, LooseFile, Request, Workspace, supported_versions};
use crate::limits::Limits;
use crate::plan::Range;
use crate::search::{Engine, Verdict};
use crate::ui::{self, abridged, counted};
use crate::{config, files, gate};

/// Say which Lean is found, and what is wrong with the setup
#[derive(Args)]
#[command(after_help = "Example:\n  lean-oracle doctor path/to/project")]
pub struct Doctor {
    /// The file or folder whose Lean is meant
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    setup: Setup,
}

impl Doctor {
    pub(super) fn run(self) -> Result<Exit> {
        let mut exit = Exit::Passed;
        let mut say = |topic: &str, finding: Result<String>| {
            let text = finding.unwrap_or_else(|error| {
                exit = Exit::Incomplete;
                format!("PROBLEM: {error:#}")
            });
            ui::print(&format!("{topic:14} {}\n", text.replace('\n', "\n    ")))
        };
        let release = format!("{BUILD}, for {}", supported_versions());
        say("lean-oracle", Ok(release))?;
        let config = self.setup.config(&self.path);
        say(
            "configuration",
            config.map(|config| match config.folder {
                Some(folder) => format!("read from {}", folder.display()),
                None => format!("no {}; the defaults apply", config::FILE_NAME),
            }),
        )?;
        say("lock", lock(&self.path))?;
        match Workspace::containing(&self.path, &self.setup.lean()) {
            Err(error) => say("Lean", Err(error))?,
            Ok(workspace) => {
                say(
                    "Lean",
                    Ok(format!(
                        "{} at {}",
                        workspace.version(),
                        workspace.program().display()
                    )),
                )?;
                say("project", project(&workspace))?;
                say("search path", Ok(search_path(&workspace)))?;
                say(
                    "cache",
                    Ok(workspace.cache().folder().display().to_string()),
                )?;
                say("exporter", trial(&workspace))?;
            }
        }
        Ok(exit)
    }
}

fn lock(path: &Path) -> Result<String> {
    let Some(root) = gate::project_root(path)? else {
        return Ok("none".into());
    };
    Ok(match Lock::read(&root)? {
        Some(lock) => counted(lock.len(), "statement"),
        None => "none; `lean-oracle gate --update` writes one".into(),
    })
}

fn project(workspace: &Workspace) -> Result<String> {
    let Some(root) = workspace.root() else {
        return Ok("no lakefile here or above; files are compiled one by one".into());
    };
    let pinned = files::read_text(&root.join("lean-toolchain")).unwrap_or_default();
    let pinned = pinned
        .trim()
        .rsplit(':')
        .next()
        .unwrap_or_default()
        .trim_start_matches('v');
    ensure!(
        !pinned.starts_with(|c: char| c.is_ascii_digit()) || pinned == workspace.version(),
        "{} asks for Lean {pinned}, but the `lake` on PATH uses {}; check that it is elan's, and that \
         neither ELAN_TOOLCHAIN nor `elan override` chooses another",
        root.join("lean-toolchain").display(),
        workspace.version(),
    );
    Ok(format!("Lake, in {}", root.display()))
}

fn search_path(workspace: &Workspace) -> String {
    let describe = |folder: &PathBuf| {
        format!(
            "{}{}",
            folder.display(),
            if folder.is_dir() { "" } else { " (not there)" }
        )
    };
    match &workspace
        .search_path()
        .iter()
        .map(describe)
        .collect::<Vec<_>>()[..]
    {
        [] => "Lean's own library only".into(),
        folders => abridged(folders),
    }
}

/// Takes a false statement all the way from source to verdict.
fn trial(workspace: &Workspace) -> Result<String> {
    workspace.prepare_exporter()?;
    let speed = match workspace.build_native_exporter() {
        Ok(()) => "it runs as machine code".into(),
        Err(error) => format!("it is interpreted, which is slower, because {error:#}"),
    };
    let file = LooseFile {
        path: workspace.cache().folder().join("Trial.lean"),
        text: "theorem trial (n : Nat) : n < 3 := sorry\n".into(),
    };
    let Loaded { export, problems } = workspace.export_text(file, &Request::default())?;
    ensure!(problems.is_empty(), "{}", abridged(&problems));
    let engine = Engine::new(&export, Limits::default())?;
    let range = Range {
        bound: Some(3),
        ..Range::default()
    };
    let verdicts: Vec<_> = export
        .statements
        .iter()
        .map(|statement| engine.check(statement, &range, &|_| {}).verdict)
        .collect();
    ensure!(
        verdicts == [Verdict::Refuted],
        "a false statement was not refuted: {verdicts:?}"
    );
    Ok(format!(
        "compiles, and a trial statement gets the right verdict; {speed}"
    ))
}
