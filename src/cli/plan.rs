//! `lean-oracle plan`

use anyhow::{Result, anyhow};
use clap::Args;

use super::Exit;
use super::selection::Selection;
use crate::limits::Limits;
use crate::report::Subject;
use crate::search::Engine;
use crate::ui;

/// Show how each statement would be searched: its loops, their bounds, and what is compiled
#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    selection: Selection,
}

impl Plan {
    pub(super) fn run(self) -> Result<Exit> {
        let selected = self.selection.load()?;
        let engine = Engine::new(&selected.export, Limits::default())?;
        for statement in &selected.export.statements {
            let outline = engine
                .outline(statement)
                .map_err(|stop| anyhow!(engine.reason(&stop)))?;
            ui::print(&format!(
                "{}\n{outline}",
                Subject::new(statement, None).title()
            ))?;
        }
        Ok(if selected.problems.is_empty() {
            Exit::Passed
        } else {
            Exit::Incomplete
        })
    }
}
