//! The lemmas of one statement.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::cases::{Cases, MOST_LISTED, Row};
use super::layout::comment;
use super::names::with_suffix;
use super::signature::{self, Bound};
use crate::export::lemma::{Parameter, Recipe, Signature, Slot};
use crate::export::{Claim, Statement, Variable};
use crate::output::counted;
use crate::search::{Case, Outcome, Range, TOO_LARGE};

/// Each costs Lean about as much as stating the original does.
const MOST_INSTANCES: usize = 3;

#[derive(Serialize)]
pub struct Theorem {
    /// `finite`, `instance` or `refuted`.
    pub kind: &'static str,
    /// Within the statement's namespace.
    pub name: String,
    pub doc: String,
    /// From `theorem` to `:= by`.
    pub header: String,
    pub proof: String,
    /// What the verifier should find it to state.
    #[serde(skip)]
    pub expected: Json,
}

pub struct Drafter<'a> {
    pub statement: &'a Statement,
    pub recipe: &'a Recipe,
    /// The tables and rules that proofs use.
    pub aids: &'a [String],
}

/// The positions in `claim` of the signature's variables. Those of a `let` are not among them.
fn positions(signature: &Signature, claim: &Claim) -> Result<Vec<usize>> {
    let mut names = claim
        .variables
        .iter()
        .map(|variable| &variable.name)
        .enumerate();
    let found = signature.variables().map(|own| {
        names
            .find(|(_, name)| Some(*name) == own.source.as_ref())
            .map(|(at, _)| at)
    });
    found
        .collect::<Option<_>>()
        .context("its variables are not those that were searched")
}

impl Drafter<'_> {
    fn claim(&self, index: usize) -> Result<(&Signature, &Claim)> {
        ensure!(
            self.recipe.claims.len() == self.statement.claims.len(),
            "its claims are not those that were searched"
        );
        self.recipe
            .claims
            .get(index)
            .zip(self.statement.claims.get(index))
            .context("it has no such claim")
    }

    /// The name, and the start of the declaration.
    fn declare(&self, suffix: &str) -> Result<(String, String)> {
        let name = with_suffix(&self.recipe.base, suffix);
        ensure!(
            !self.recipe.taken.iter().any(|taken| taken == suffix),
            "`{name}` exists already"
        );
        let visibility = match (self.recipe.is_module, self.recipe.is_public) {
            (true, true) => "public ",
            _ => "",
        };
        Ok((name.clone(), format!("{visibility}theorem {name}")))
    }

    pub fn refuted(&self, case: &Case) -> Result<Theorem> {
        let (signature, claim) = self.claim(case.claim)?;
        let variables: Vec<_> = signature.variables().collect();
        let value = |slot: &Slot| match slot {
            Slot::Text(text) => Some(text.clone()),
            Slot::Variable(index) => {
                let source = variables.get(*index)?.source.as_ref()?;
                // A formula's text mentions other variables, so the tactic reads its hypothesis.
                let is_formula = |own: &Variable| own.name == *source && own.formula.is_some();
                if claim.variables.iter().any(is_formula) {
                    return Some("_".into());
                }
                case.assignment
                    .iter()
                    .find(|(name, value)| name == source && value != TOO_LARGE)
                    .map(|(_, value)| value.clone())
            }
        };
        let values: Vec<_> = signature
            .slots
            .iter()
            .map(value)
            .collect::<Option<_>>()
            .context("its counterexample cannot be written out")?;
        let (name, head) = self.declare("_refuted")?;
        let at = assignment(case.assignment.iter().map(|(name, value)| (name, value)));
        Ok(Theorem {
            kind: "refuted",
            name,
            doc: comment(&format!("`{}` is false{at}.", self.recipe.base), 4),
            header: signature::refuted(&head, &self.recipe.statement),
            proof: signature::tactic("refute_at", Some(&values), self.aids),
            expected: json!("refuted"),
        })
    }

    /// `searched` has, for each claim, the positions of the variables that no hypothesis fixes.
    pub fn finite(
        &self,
        outcome: &Outcome,
        range: &Range,
        searched: &[Vec<usize>],
        cases: &Cases,
    ) -> Result<Theorem> {
        if let Some(reason) = &self.recipe.no_range {
            bail!("{reason}");
        }
        let (mut claims, mut expected) = (Vec::new(), Vec::new());
        for (index, (searched, taken)) in searched.iter().zip(&cases.taken).enumerate() {
            let (signature, claim) = self.claim(index)?;
            let positions = positions(signature, claim)?;
            let bounds = signature.variables().zip(&positions).map(|(variable, at)| {
                let is_searched = searched.contains(at);
                bound(variable, range, is_searched, outcome.complete, &taken[*at])
            });
            let bounds = bounds.collect::<Result<Vec<_>>>()?;
            let first = cases.rows.iter().find(|row| row.claim == index);
            let witness = first
                .map(|row| values_at(row, positions.iter().copied()))
                .transpose()?;
            expected.push(json!({ "path": signature.path, "bounds": bounds, "witness": witness }));
            claims.push((signature, bounds));
        }
        let (name, head) = self.declare("_finite")?;
        let doc = match outcome.range_text.is_empty() {
            true => format!("`{}` holds.", self.recipe.base),
            false => format!(
                "`{}` holds for {} ({}).",
                self.recipe.base,
                outcome.range_text,
                counted(cases.count, "case")
            ),
        };
        Ok(Theorem {
            kind: "finite",
            name,
            doc: comment(&doc, 4),
            header: signature::finite(&head, &claims),
            proof: signature::tactic("decide_finite", None, self.aids),
            expected: json!({ "finite": { "claims": expected } }),
        })
    }

    /// Single cases: those in which a clause is first true, and then the last ones.
    pub fn instances(&self, cases: &Cases) -> Result<Vec<Theorem>> {
        let (notable, others): (Vec<_>, Vec<_>) = cases.rows.iter().partition(|row| row.is_notable);
        let spread = [others.len() / 2, others.len().saturating_sub(1)]
            .into_iter()
            .filter_map(|at| others.get(at));
        let mut chosen = Vec::new();
        for row in notable.iter().rev().chain(spread) {
            let (signature, claim) = self.claim(row.claim)?;
            let needed = || {
                signature
                    .variables()
                    .zip(positions(signature, claim).unwrap_or_default())
                    .filter(|(own, _)| own.is_needed)
            };
            let Ok(values) = values_at(row, needed().map(|(_, at)| at)) else {
                continue;
            };
            if !values.is_empty()
                && chosen.len() < MOST_INSTANCES
                && !chosen.contains(&(signature, values.clone()))
            {
                chosen.push((signature, values));
            }
        }
        let theorem = |(number, (signature, values)): (usize, (&Signature, Vec<String>))| {
            let (name, head) = self.declare(&format!("_instance_{number}"))?;
            let names = signature
                .variables()
                .filter(|own| own.is_needed)
                .map(|own| &own.name);
            Ok(Theorem {
                kind: "instance",
                name,
                doc: comment(
                    &format!(
                        "`{}` holds{}.",
                        self.recipe.base,
                        assignment(names.zip(&values))
                    ),
                    4,
                ),
                header: signature::instance(&head, signature, &values),
                proof: signature::tactic("decide_finite", None, self.aids),
                expected: json!({ "instance": { "path": signature.path, "values": values } }),
            })
        };
        (1..).zip(chosen).map(theorem).collect()
    }
}

/// ` at x = 1, y = 2`, unless that is too long to help.
fn assignment<'a>(pairs: impl Iterator<Item = (&'a String, &'a String)>) -> String {
    let text = pairs
        .map(|(name, value)| format!("`{name} = {value}`"))
        .join(", ");
    match text.len() {
        0 => String::new(),
        1..100 => format!(" at {text}"),
        _ => " at the values below".into(),
    }
}

fn values_at(row: &Row, positions: impl Iterator<Item = usize>) -> Result<Vec<String>> {
    positions
        .map(|at| row.values[at].clone())
        .collect::<Option<_>>()
        .context("the values of its variables cannot be written out")
}

fn bound(
    variable: &Parameter,
    range: &Range,
    is_searched: bool,
    is_complete: bool,
    taken: &[String],
) -> Result<Bound> {
    let interval = variable
        .source
        .as_ref()
        .and_then(|name| range.intervals.get(name));
    let limit = match interval {
        Some(interval) if variable.interval.is_some() => {
            return Ok(Bound::Between {
                low: interval.low,
                high: interval.high,
            });
        }
        Some(interval) => u64::try_from(interval.high)
            .ok()
            .filter(|_| interval.low <= 0),
        None if !is_searched => return Ok(Bound::Free),
        None => range.bound.or(Some(0)),
    };
    Ok(match limit {
        Some(limit) if variable.size_bounds.is_some() => Bound::Size { limit },
        _ if is_complete => Bound::Free,
        _ if variable.is_listable && taken.len() <= MOST_LISTED => Bound::Among {
            values: taken.to_vec(),
        },
        _ => bail!("no hypothesis can state the range of `{}`", variable.name),
    })
}
