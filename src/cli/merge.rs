//! `lean-oracle merge`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Exit;
use super::printing::Printing;
use crate::report::{Finding, Report};
use crate::shard;
use crate::ui;

const EXAMPLES: &str = "\
Example:
  parallel 'lean-oracle check . --bound 500 --shard {}/4 --format json > {}.json' ::: 1 2 3 4
  lean-oracle merge 1.json 2.json 3.json 4.json";

/// Combine the reports of all shards into the report of one unsharded check
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Merge {
    /// What `check --shard I/N --format json` printed, for every I
    #[arg(value_name = "SHARD.json", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    printing: Printing,
}

impl Merge {
    pub(super) fn run(self) -> Result<Exit> {
        let merged = shard::merge(&self.shards)?;
        for problem in &merged.problems {
            ui::eprint(&problem.to_string());
        }
        let denied = [&merged.denied[..], &self.printing.deny].concat();
        let mut report = Report {
            problems: merged.problems,
            ..Report::default()
        };
        for (subject, outcome) in merged.statements {
            self.printing
                .add(&mut report, Finding::new(subject, outcome, &denied))?;
        }
        self.printing.finish(&report)
    }
}
