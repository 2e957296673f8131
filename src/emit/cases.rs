//! Runs through the cases of a range once more, to tabulate them and to see what they call.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::clauses::Clauses;
use super::columns::Cells;
use super::hints::Hints;
use super::lookup::{self, Key};
use crate::export::proof::Table;
use crate::export::{Export, Statement};
use crate::limits::Limits;
use crate::ops;
use crate::plan::Range;
use crate::search::{Case, Engine, Inspector};
use crate::value::{Truth, Value};

/// Writing out more values of a variable than this makes a lemma unreadable.
pub const MOST_LISTED: usize = 300;
const MODEL_SIZE: u64 = 4;
const MOST_WORK: Duration = Duration::from_secs(5);

/// An engine for one statement, with empty memo tables, that traces recursive calls.
pub struct Rerun {
    pub export: Arc<Export>,
    pub engine: Engine,
    /// From the cases that it has run through.
    pub hints: RefCell<Hints>,
}

pub struct Row {
    pub claim: usize,
    /// Headings with values, the variables first.
    pub cells: Vec<(String, String)>,
    /// For each variable, its value as a lemma would write it.
    pub values: Vec<Option<String>>,
    /// It is the first of its claim, or the first in which a side of an `↔` or a clause is true.
    pub is_notable: bool,
    pub has_new_clause: bool,
}

#[derive(Default)]
pub struct Cases {
    pub count: u64,
    /// The first ones, and later ones that are notable.
    pub rows: Vec<Row>,
    /// By claim and variable, the values that it took, up to one more than [`MOST_LISTED`].
    pub taken: Vec<Vec<Vec<String>>>,
    pub clauses: Clauses,
    /// Cases outside the range, for the clauses that are true in none within it.
    pub beyond: Vec<Row>,
}

impl Rerun {
    /// `export` holds just the statement.
    pub fn new(export: &Arc<Export>, limits: &Limits) -> Result<Self> {
        let mut engine = Engine::new(
            export,
            Limits {
                jobs: 1,
                ..limits.clone()
            },
        )?;
        engine.runtime.trace = Some(Default::default());
        Ok(Self {
            export: export.clone(),
            hints: RefCell::default(),
            engine,
        })
    }

    /// The same, with nothing remembered.
    pub fn afresh(&self) -> Result<Self> {
        Self::new(&self.export, &self.engine.limits)
    }

    pub fn statement(&self) -> &Statement {
        &self.export.statements[0]
    }

    pub fn keys(&self, table: &Table) -> Vec<Key> {
        lookup::traced_keys(&self.engine.runtime, table)
    }

    pub fn cases(&self, range: &Range, most_rows: usize) -> Result<Cases> {
        let statement = self.statement();
        let budget = self.engine.budget();
        let taken = statement
            .claims
            .iter()
            .map(|claim| vec![Vec::new(); claim.variables.len()])
            .collect();
        let mut cases = Cases {
            taken,
            ..Cases::default()
        };
        let (mut seen_sides, mut seen_values, mut seen_claims) =
            (HashSet::new(), HashSet::new(), HashSet::new());
        let visit = |inspector: &mut _, index: usize, values: &[Value], _| {
            let claim = &statement.claims[index];
            let cells = Cells::of(inspector, &claim.conclusion);
            self.hints
                .borrow_mut()
                .gather(inspector, &claim.conclusion)
                .ok();
            let new_sides = cells
                .sides
                .iter()
                .filter(|own| seen_sides.insert(**own))
                .count();
            let has_new_clause = cases.clauses.note(&cells);
            let is_notable = seen_claims.insert(index) || new_sides > 0 || has_new_clause;
            let written =
                |inspector: &mut _, at: usize| written(inspector, statement, index, at, values);
            for (at, taken) in cases.taken[index].iter_mut().enumerate() {
                if taken.len() <= MOST_LISTED && seen_values.insert((index, at, values[at].clone()))
                {
                    taken.extend(written(inspector, at));
                }
            }
            if is_notable || cases.count < most_rows as u64 {
                let mut shown = Inspector::assignment(inspector);
                let is_variable = |heading: &String| {
                    claim
                        .variables
                        .iter()
                        .any(|variable| variable.name == *heading)
                };
                shown.extend(
                    cells
                        .shown
                        .into_iter()
                        .filter(|(heading, _)| !is_variable(heading)),
                );
                let values = (0..values.len()).map(|at| written(inspector, at)).collect();
                cases.rows.push(Row {
                    claim: index,
                    cells: shown,
                    values,
                    is_notable,
                    has_new_clause,
                });
            }
            self.hints.borrow_mut().note_notation(inspector);
            cases.count += 1;
            ControlFlow::Continue(())
        };
        self.engine
            .each_case(&budget, statement, range, visit)
            .map_err(|stop| match stop.limit() {
                Some(limit) => anyhow!("listing its cases reached {limit}"),
                None => anyhow!("its cases could not be listed"),
            })?;
        Ok(cases)
    }

    /// A case in a finite model that is small but not trivial, unless the usual instances have
    /// one in the range that was `searched`.
    pub fn model(&self, searched: Option<&Range>) -> Option<Case> {
        let (statement, budget) = (self.statement(), self.engine.budget());
        statement.models.first()?;
        budget.set(MOST_WORK);
        let range = Range {
            bound: Some(MODEL_SIZE),
            ..Range::default()
        };
        let usual = Range {
            models: None,
            ..searched.unwrap_or(&range).clone()
        };
        let mut has_usual_case = false;
        let _ = self
            .engine
            .each_case(&budget, statement, &usual, |_, _, _, _| {
                has_usual_case = true;
                ControlFlow::Break(())
            });
        if has_usual_case {
            return None;
        }
        let budget = self.engine.budget();
        budget.set(MOST_WORK);
        let (mut last, mut count) = (None, 0);
        let visit = |inspector: &mut Inspector, index: usize, _: &[Value], truth: Truth| {
            if truth.value && truth.exact {
                last = Some(Case {
                    claim: statement.claims.len() + index,
                    assignment: inspector.assignment(),
                    values: Vec::new(),
                    rank: Vec::new(),
                    raw: Vec::new(),
                });
            }
            count += 1;
            if count < MOST_LISTED {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        (self.engine)
            .each_case_among(&budget, &statement.models, &range, visit)
            .ok()?;
        self.hints.borrow_mut().has_vectors = true;
        last
    }

    /// Evaluates the hypotheses and the conclusion at a counterexample, for the calls they make.
    pub fn replay(&self, case: &Case) {
        // A closure means nothing to another engine, and the kernel can do without a table.
        let mut has_code = false;
        for value in &case.raw {
            value.walk(|own| {
                has_code |= matches!(
                    own,
                    Value::Closure(..) | Value::Series(_) | Value::Domain(_)
                )
            });
        }
        let claim = self.statement().claims.get(case.claim);
        match claim.is_some_and(|own| case.raw.len() == own.variables.len() && !has_code) {
            true => drop(self.row_at(case.claim, &case.raw)),
            false => self.hints.borrow_mut().has_vectors = true,
        }
    }

    /// Evaluates one case, for a lemma about it alone. It also gives the steps that this took.
    pub fn row_at(&self, index: usize, values: &[Value]) -> (Row, u64) {
        let (statement, budget) = (self.statement(), self.engine.budget());
        let claim = &statement.claims[index];
        let mut inspector = Inspector::new(self.engine.machine(&budget), claim);
        inspector.enter(values);
        let hypotheses = claim.hypotheses.iter().map(|own| &own.formula);
        for formula in hypotheses.chain([&claim.conclusion]) {
            inspector.truth(formula).ok();
            self.hints.borrow_mut().gather(&mut inspector, formula).ok();
        }
        let row = Row {
            claim: index,
            cells: inspector.assignment(),
            values: (0..values.len())
                .map(|at| written(&mut inspector, statement, index, at, values))
                .collect(),
            is_notable: true,
            has_new_clause: true,
        };
        self.hints.borrow_mut().note_notation(&inspector);
        drop(inspector);
        (row, budget.steps())
    }
}

/// A lemma has a number in the place of a type variable.
fn written<'a>(
    inspector: &mut Inspector<'a>,
    statement: &'a Statement,
    claim: usize,
    at: usize,
    values: &[Value],
) -> Option<String> {
    let value = &values[at];
    let variable = &statement.claims[claim].variables[at];
    if variable.domain.as_op(&ops::TYPE_SIZES).is_some() {
        return value.integer().ok().map(|number| number.to_string());
    }
    if let Ok(text) = inspector
        .print(&variable.domain, value)
        .map(|text| text.value)
    {
        return Some(text);
    }
    // A function that is given by a formula, which must bring the variables that it mentions.
    let formula = variable
        .formula
        .as_ref()
        .filter(|formula| formula.text.starts_with("fun "))?;
    let mut text = formula.text.clone();
    for (other, value) in statement.claims[claim].variables.iter().zip(values) {
        if formula.term.mentions(other.binder.id) {
            let number = value
                .natural()
                .ok()
                .filter(|_| other.domain.as_op(&ops::NAT).is_some())?;
            text = format!("(let {} : Nat := {number}; {text})", other.name);
        }
    }
    Some(text)
}
