//! `lean-oracle eval`

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::Exit;
use super::term::TermOptions;
use crate::export::Reading;
use crate::query::Function;
use crate::search::Inspector;
use crate::ui;

const EXAMPLES: &str = "\
Examples:
  lean-oracle eval Wanted.lean 'sInf {n | 1000 < n * n}'
  lean-oracle eval Princess.lean 'princessRoses [5, 4, 2]'     A Grundy value and winning moves
  lean-oracle eval Games.lean '[3, 4, 5]' --moves nim";

/// Print the value of a term, noncomputable or not
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Eval {
    #[command(flatten)]
    term: TermOptions,
}

impl Eval {
    pub(super) fn run(self) -> Result<Exit> {
        let (export, engine) = self.term.load(Reading::Value)?;
        let function = Function::new(&engine, &export.statements[0])?;
        let budget = engine.budget();
        let mut inspector = Inspector::new(engine.machine(&budget), function.claim);
        let row = function.row_at(&mut inspector, &[]);
        let row = row
            .map_err(|failure| function.error(failure))?
            .context("it has no value")?;
        ensure!(
            row.is_exact,
            "no value is certain, because an unbounded search was cut off; up to there it came to {}",
            row.outputs[0].text
        );
        ui::print(&format!("{}\n", row.outputs[0].text))?;
        if let Some(moves) = row.outputs.get(1) {
            ui::print(&format!(
                "-- That is the Grundy value. The winning moves lead to: {}\n",
                moves.text
            ))?;
        }
        Ok(Exit::Passed)
    }
}
