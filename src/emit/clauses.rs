//! Which disjuncts of a conclusion the cases of a lemma make true.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;

use super::cases::{Cases, Rerun};
use super::columns::Cells;
use super::range;
use crate::export::Formula;
use crate::plan::Range;
use crate::value::Value;

/// The work that goes into looking for cases beyond the range.
const MOST_WORK: Duration = Duration::from_secs(1);

/// They are told apart by their addresses in the export.
#[derive(Clone, Default)]
pub struct Clauses {
    met: HashSet<*const Formula>,
    held: HashSet<*const Formula>,
}

impl Clauses {
    /// Whether the case is the first in which some clause is true.
    pub fn note(&mut self, cells: &Cells) -> bool {
        let before = self.held.len();
        for &(clause, holds) in &cells.clauses {
            self.met.insert(clause);
            self.held.extend(holds.then_some(clause));
        }
        self.held.len() > before
    }

    fn never_true(&self) -> usize {
        self.met.len() - self.held.len()
    }

    /// What a reader would not expect of a lemma on these cases.
    pub fn remark(&self) -> Option<String> {
        let (count, all) = (self.never_true(), self.met.len());
        let verb = if count == 1 { "is" } else { "are" };
        (count > 0).then(|| format!("{count} of its {all} clauses {verb} never true in this range"))
    }
}

/// Adds the first case of `searched` for each clause that none of the cases makes true, as long as
/// the kernel can afford the tables that they need.
pub fn reach_beyond(rerun: &Rerun, cases: &mut Cases, searched: &Range) -> Result<()> {
    let (mut clauses, mut found) = (cases.clauses.clone(), Vec::new());
    if clauses.never_true() == 0 {
        return Ok(());
    }
    // Every call that `rerun` makes becomes an entry of a table, so others do the looking.
    let (scout, trial) = (rerun.afresh()?, rerun.afresh()?);
    let budget = scout.engine.budget();
    budget.set(MOST_WORK);
    let statement = scout.statement();
    // The end of the budget is the end of the looking, and no error.
    let _ = (scout.engine).each_case(
        &budget,
        statement,
        searched,
        |inspector, claim, values, _| {
            let cells = Cells::of(inspector, &statement.claims[claim].conclusion);
            if values.iter().all(Value::is_ground) && clauses.note(&cells) {
                found.push((claim, values.to_vec()));
            }
            match clauses.never_true() {
                0 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        },
    );
    let mut steps = 0;
    for (claim, values) in found {
        steps += trial.row_at(claim, &values).1;
        if !range::is_affordable(&trial, steps) {
            break;
        }
        cases.beyond.push(rerun.row_at(claim, &values).0);
    }
    Ok(())
}
