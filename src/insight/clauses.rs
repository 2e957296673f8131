//! How often each clause of a statement was true. One that never was has not been tested.

use serde::Serialize;

use super::Witness;
use crate::export::{Claim, Form, Formula};
use crate::search::Inspector;
use crate::ui::counted;
use crate::value::Value;

/// A part of a disjunction, the premise of an implication, or the right side of a plain `↔`.
#[derive(Clone, Debug, Serialize)]
pub struct Clause {
    pub text: String,
    /// How many other clauses it stands within.
    pub depth: usize,
    /// The cases in which it was true, and mattered to the conjunctions around it.
    pub cases: u64,
    /// Of those, the cases in which no other part of its disjunction was true.
    pub alone: u64,
    pub witness: Option<Witness>,
}

impl Clause {
    pub fn sentence(&self) -> String {
        let Some(witness) = &self.witness else {
            return "never exercised".into();
        };
        let alone = if self.alone == self.cases {
            String::new()
        } else {
            format!(" ({} by it alone)", self.alone)
        };
        format!(
            "{}{alone}, first at {}",
            counted(self.cases, "case"),
            witness.text()
        )
    }
}

/// The part of a formula's outline that leads to clauses.
enum Outline<'a> {
    /// Alternatives, each with the position of its clause.
    Any(Vec<(&'a Formula, usize)>),
    /// It is looked into only where these formulas are true.
    Given(Vec<&'a Formula>, Vec<Outline<'a>>),
}

pub(super) struct Coverage<'a> {
    outlines: Vec<Outline<'a>>,
    clauses: Vec<Clause>,
}

impl<'a> Coverage<'a> {
    pub fn new(claim: &'a Claim) -> Self {
        let mut coverage = Self {
            outlines: Vec::new(),
            clauses: Vec::new(),
        };
        let hypotheses = claim
            .hypotheses
            .iter()
            .map(|hypothesis| &hypothesis.formula);
        let roots = hypotheses.chain([&claim.conclusion]);
        coverage.outlines = roots
            .flat_map(|formula| coverage.outline(formula, 0))
            .collect();
        coverage
    }

    pub fn clauses(self) -> Vec<Clause> {
        self.clauses
    }

    fn alternatives(&mut self, parts: &'a [Formula], depth: usize) -> Vec<Outline<'a>> {
        let (mut own, mut inner) = (Vec::new(), Vec::new());
        for part in parts {
            own.push((part, self.clauses.len()));
            self.clauses.push(Clause {
                text: part.text.clone(),
                depth,
                cases: 0,
                alone: 0,
                witness: None,
            });
            inner.extend(self.outline(part, depth + 1));
        }
        inner.push(Outline::Any(own));
        inner
    }

    fn outline(&mut self, formula: &'a Formula, depth: usize) -> Vec<Outline<'a>> {
        let given = |conditions, inner: Vec<_>| {
            (!inner.is_empty()).then_some(Outline::Given(conditions, inner))
        };
        match &formula.form {
            Form::Or(parts) => self.alternatives(parts, depth),
            Form::And(parts) => {
                let others = |part| {
                    parts
                        .iter()
                        .filter(|other| !std::ptr::eq(*other, part))
                        .collect()
                };
                parts
                    .iter()
                    .filter_map(|part| given(others(part), self.outline(part, depth)))
                    .collect()
            }
            Form::Not(inner) => self.outline(inner, depth),
            Form::Implies(premise, rest) => {
                let mut outlines = self.alternatives(std::slice::from_ref(premise), depth);
                outlines.extend(given(vec![premise], self.outline(rest, depth + 1)));
                outlines
            }
            Form::Iff(left, right) => {
                let mut outlines = self.outline(left, depth);
                outlines.extend(match right.form {
                    Form::Or(_) => self.outline(right, depth),
                    _ => self.alternatives(std::slice::from_ref(right), depth),
                });
                outlines
            }
            Form::Forall(..) | Form::Exists(..) | Form::Atom(..) => Vec::new(),
        }
    }

    pub fn record(&mut self, inspector: &mut Inspector<'a>, values: &[Value]) {
        record(&self.outlines, &mut self.clauses, inspector, values);
    }
}

fn record<'a>(
    outlines: &[Outline<'a>],
    clauses: &mut [Clause],
    inspector: &mut Inspector<'a>,
    values: &[Value],
) {
    for outline in outlines {
        let mut is_true = |formula| inspector.truth(formula).is_ok_and(|truth| truth.value);
        match outline {
            Outline::Given(conditions, inner) => {
                if conditions.iter().copied().all(is_true) {
                    record(inner, clauses, inspector, values);
                }
            }
            Outline::Any(parts) => {
                let holding: Vec<_> = parts.iter().filter(|(part, _)| is_true(part)).collect();
                for (_, position) in &holding {
                    let clause = &mut clauses[*position];
                    clause.cases += 1;
                    clause.alone += u64::from(holding.len() == 1);
                    Witness::offer(&mut clause.witness, inspector, values);
                }
            }
        }
    }
}
