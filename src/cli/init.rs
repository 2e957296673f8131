//! `lean-oracle init`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::Exit;
use crate::{config, files, gate, lean, ui};

const CONFIGURATION: &str = include_str!("init/lean-oracle.toml");
const WORKFLOW: &str = include_str!("init/workflow.yml");

/// The repository that released this binary. Its release workflow says so at build time.
const ORIGIN: Option<&str> = option_env!("LEAN_ORACLE_ORIGIN");

/// Write a commented lean-oracle.toml and a GitHub workflow; files that exist are kept
#[derive(Args)]
#[command(after_help = "Example:\n  lean-oracle init && lean-oracle gate --update")]
pub struct Init {
    /// A folder of the project
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The repository from which the workflow installs lean-oracle [default: the one that released
    /// this binary]
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// Write no workflow
    #[arg(long, conflicts_with = "git")]
    no_workflow: bool,
}

impl Init {
    pub(super) fn run(self) -> Result<Exit> {
        let folder = files::resolve(&self.path)?;
        ensure!(folder.is_dir(), "{} is not a folder", self.path.display());
        let root = lean::lake_root(&folder).unwrap_or(&folder);
        let repository = root
            .ancestors()
            .find(|above| above.join(".git").exists())
            .unwrap_or(root);
        let workflow = (!self.no_workflow)
            .then(|| self.workflow(&files::relative(root, repository)))
            .transpose()?;

        create(&root.join(config::FILE_NAME), CONFIGURATION)?;
        if let Some(workflow) = workflow
            && create(
                &repository.join(".github/workflows/lean-oracle.yml"),
                &workflow,
            )?
            && self.source().is_none()
        {
            ui::warn(
                "the workflow does not know where to get lean-oracle; put the URL of its repository \
                 after `LEAN_ORACLE_GIT:` in that file",
            );
        }
        ui::print(&format!(
            "Next: run `lean-oracle gate --update`, and commit {}.\n",
            gate::LOCK_NAME
        ))?;
        Ok(Exit::Passed)
    }

    fn source(&self) -> Option<&str> {
        self.git.as_deref().or(ORIGIN)
    }

    fn workflow(&self, project: &str) -> Result<String> {
        let (source, project) = (scalar(self.source().unwrap_or_default())?, scalar(project)?);
        let workflow = WORKFLOW.replace("@VERSION@", env!("CARGO_PKG_VERSION"));
        let filled = workflow
            .split("@SOURCE@")
            .map(|part| part.replace("@PROJECT@", &project));
        Ok(filled.collect::<Vec<_>>().join(&source))
    }
}

/// The text as a YAML string.
fn scalar(text: &str) -> Result<String> {
    ensure!(
        !text.contains("${{"),
        "GitHub would evaluate the `${{{{` in `{text}`"
    );
    Ok(serde_json::to_string(text)?)
}

/// Whether the file was written.
fn create(path: &Path, content: &str) -> Result<bool> {
    let is_new = path.symlink_metadata().is_err();
    if is_new {
        files::write_atomically(path, content)?;
    }
    ui::print(&format!(
        "{} {}\n",
        if is_new { "Wrote" } else { "Kept the existing" },
        files::shown(path)
    ))?;
    Ok(is_new)
}
