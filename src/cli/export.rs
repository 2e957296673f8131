//! `lean-oracle export`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::Exit;
use super::selection::{Selected, Selection};
use crate::files;
use crate::ui::{self, counted};

const EXAMPLES: &str = "\
Example:
  lean-oracle export . --out wanted.json
  lean-oracle check wanted.json --bound 100      on any machine, without Lean";

/// Store statements with the definitions they reach, to check them without Lean
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// Where to write it [default: standard output]
    #[arg(long, short, value_name = "FILE.json")]
    out: Option<PathBuf>,
    /// Leave out what `emit` needs for lemma files, which is most of the time it takes
    #[arg(long)]
    no_lemmas: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Export {
    pub(super) fn run(self) -> Result<Exit> {
        let Selected {
            export, problems, ..
        } = match self.no_lemmas {
            true => self.selection.load()?,
            false => self.selection.load_for_lemmas(true)?,
        };
        // Whoever checks the export later could not tell that part of it is missing.
        ensure!(
            problems.is_empty(),
            "no export was written, because part of the selection failed"
        );
        let json = serde_json::to_string(&export)? + "\n";
        match &self.out {
            None => ui::print(&json)?,
            Some(file) => {
                files::write_output(file, json)?;
                let statements = counted(export.statements.len(), "statement");
                ui::eprint(&format!("Wrote {statements} to {}", files::shown(file)));
            }
        }
        Ok(Exit::Passed)
    }
}
