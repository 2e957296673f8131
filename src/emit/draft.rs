//! The lemmas of one statement.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::cases::{Cases, MOST_LISTED, Row};
use super::names::with_suffix;
use super::pretty::comment;
use super::signature::{self, Bound};
use super::values::Valuation;
use crate::export::lemma::{Parameter, Recipe, Signature, Slot};
use crate::export::proof::{ProofPlan, Solution};
use crate::export::{Claim, Statement};
use crate::plan::Range;
use crate::search::{Case, Origin, Outcome, TOO_LARGE};
use crate::ui::counted;

/// Each costs Lean about as much as stating the original does, so only clauses call for more.
const USUAL_INSTANCES: usize = 3;
const MOST_INSTANCES: usize = 24;

#[derive(Serialize)]
pub struct Definition {
    pub doc: String,
    /// From `def`, or what stands before it.
    pub text: String,
}

#[derive(Clone, Serialize)]
pub struct Theorem {
    /// `finite`, `instance`, `proved` or `refuted`.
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

/// What the lemmas of a statement are to show.
pub enum Finding<'a> {
    Refuted(&'a Case),
    Held(Box<Held>),
    /// It holds, and all its cases are finite models, of which a lemma can state no range.
    Model(Case),
}

/// The evidence for a statement that holds, on the range of its lemma.
pub struct Held {
    pub outcome: Outcome,
    pub range: Range,
    pub cases: Cases,
    /// By claim and variable.
    pub origins: Vec<Vec<Origin>>,
    /// The search, whose range may be larger, left out no case.
    pub is_complete: bool,
    /// Why the kernel is not to evaluate it.
    pub obstacle: Option<String>,
}

pub struct Drafter<'a> {
    pub statement: &'a Statement,
    pub recipe: &'a Recipe,
    pub plan: &'a ProofPlan,
    /// What the tactics are given after `using`.
    pub using: Vec<String>,
    pub witnesses: Vec<String>,
}

impl Drafter<'_> {
    /// The lemmas, and why they are only about single cases if that is so.
    pub fn theorems(&self, finding: &Finding) -> Result<(Vec<Theorem>, Option<String>)> {
        let held = match finding {
            Finding::Refuted(case) => return Ok((vec![self.refuted(case)?], None)),
            Finding::Model(case) => {
                let remark = "a single case only: no hypothesis can state a range of models";
                return Ok((vec![self.in_model(case)?], Some(remark.into())));
            }
            Finding::Held(held) => held,
        };
        let instances = self.instances(&held.cases)?;
        match self.finite(held) {
            Ok(finite) => Ok((std::iter::once(finite).chain(instances).collect(), None)),
            Err(error) if instances.is_empty() => Err(error),
            Err(error) => Ok((instances, Some(format!("single cases only: {error:#}")))),
        }
    }

    /// The statement itself, with the tactic of `prover`.
    pub fn proved(&self, prover: &ProofPlan) -> Result<Theorem> {
        let (name, head) = self.declare("_proved")?;
        Ok(Theorem {
            kind: "proved",
            name,
            doc: comment(&format!("`{}` holds.", self.recipe.base), 4),
            header: signature::proved(&head, &self.recipe.statement),
            proof: signature::tactic(&prover.proves, None, &self.witnesses, &self.using),
            expected: json!("proved"),
        })
    }

    /// Those of the plan's definitions that the lemmas use, directly or not.
    pub fn definitions(&self, theorems: &[Theorem]) -> Vec<Definition> {
        let is_used = |own: &&Solution| {
            let texts = theorems
                .iter()
                .flat_map(|theorem| [&theorem.header, &theorem.proof]);
            texts.into_iter().any(|text| text.contains(&own.name))
        };
        let visibility = if self.recipe.is_module && self.recipe.is_public {
            "@[expose] public "
        } else {
            ""
        };
        let definition = |own: &Solution| Definition {
            doc: comment(
                &format!("What the hypotheses of `{}` define.", self.recipe.base),
                4,
            ),
            text: format!("{visibility}noncomputable def {}", own.text),
        };
        self.plan
            .solutions
            .iter()
            .filter(is_used)
            .map(definition)
            .collect()
    }

    fn tactic(&self, name: &str, values: Option<&[String]>) -> String {
        let witnesses = if self.plan.takes_terms {
            &self.witnesses[..]
        } else {
            &[]
        };
        signature::tactic(name, values, witnesses, &self.using)
    }

    fn values_at(&self, row: &Row, positions: impl Iterator<Item = usize>) -> Result<Vec<String>> {
        let valuation = Valuation {
            plan: self.plan,
            claim: row.claim,
            printed: row.values.clone(),
        };
        positions
            .map(|at| valuation.text(at))
            .collect::<Option<_>>()
            .context("the values of its variables cannot be written out")
    }

    /// A stored export may be damaged, so this checks the positions that the rest relies on.
    fn claim(&self, index: usize) -> Result<(&Signature, &Claim)> {
        let pair = self
            .recipe
            .claims
            .get(index)
            .zip(self.statement.claims.get(index));
        let fits = |(signature, claim): &(&Signature, &Claim)| {
            self.recipe.claims.len() == self.statement.claims.len()
                && signature
                    .variables()
                    .all(|(at, _)| at < claim.variables.len())
        };
        pair.filter(fits)
            .context("its claims are not those that were searched")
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

    /// What leads from the statement to the case.
    fn arguments(&self, case: &Case) -> Result<Vec<String>> {
        let (slots, claim) = match case.claim.checked_sub(self.statement.claims.len()) {
            None => self
                .claim(case.claim)
                .map(|(own, claim)| (&own.slots, claim))?,
            Some(model) => (self
                .recipe
                .models
                .get(model)
                .zip(self.statement.models.get(model)))
            .context("the export has no lemma for finite models")?,
        };
        let printed = |name: &String| {
            let found = case
                .assignment
                .iter()
                .find(|(own, value)| own == name && value != TOO_LARGE);
            found.map(|(_, value)| value.clone())
        };
        let valuation = Valuation {
            plan: self.plan,
            claim: case.claim,
            printed: claim
                .variables
                .iter()
                .map(|own| printed(&own.name))
                .collect(),
        };
        let value = |slot: &Slot| match slot {
            Slot::Text(text) => Some(text.clone()),
            Slot::Instance(at) => Some(format!("instance ({})", valuation.text(*at)?)),
            // A formula's text mentions other variables, so the tactic reads its hypothesis.
            Slot::Variable(at)
                if claim.variables.get(*at)?.formula.is_some() && !self.plan.takes_terms =>
            {
                Some("_".into())
            }
            Slot::Variable(at) => valuation.text(*at),
        };
        let values = slots.iter().map(value).collect::<Option<_>>();
        values.context("the values of its variables cannot be written out")
    }

    fn in_model(&self, case: &Case) -> Result<Theorem> {
        let values = self.arguments(case)?;
        let (name, head) = self.declare("_instance_1")?;
        Ok(Theorem {
            kind: "instance",
            name,
            doc: comment(
                &format!("`{}` holds in a finite model.", self.recipe.base),
                4,
            ),
            header: signature::in_model(&head, &self.recipe.statement, &values),
            proof: self.tactic(&self.plan.proves, None),
            expected: json!({ "model": { "values": values } }),
        })
    }

    fn refuted(&self, case: &Case) -> Result<Theorem> {
        let values = self.arguments(case)?;
        let (name, head) = self.declare("_refuted")?;
        let at = assignment(case.assignment.iter().map(|(name, value)| (name, value)));
        Ok(Theorem {
            kind: "refuted",
            name,
            doc: comment(&format!("`{}` is false{at}.", self.recipe.base), 4),
            header: signature::refuted(&head, &self.recipe.statement),
            proof: self.tactic(&self.plan.refutes, Some(&values)),
            expected: json!("refuted"),
        })
    }

    fn finite(&self, held: &Held) -> Result<Theorem> {
        let Held {
            outcome,
            cases,
            origins,
            ..
        } = held;
        if let Some(reason) = &self.plan.no_range {
            bail!("{reason}");
        }
        let (mut claims, mut expected) = (Vec::new(), Vec::new());
        for (index, (origins, taken)) in origins.iter().zip(&cases.taken).enumerate() {
            let (signature, claim) = self.claim(index)?;
            let bounds = signature.variables().map(|(at, variable)| {
                bound(
                    variable,
                    &claim.variables[at].name,
                    held,
                    origins[at],
                    &taken[at],
                )
            });
            let bounds = bounds.collect::<Result<Vec<_>>>()?;
            let first = cases.rows.iter().find(|row| row.claim == index);
            let witness = first
                .map(|row| self.values_at(row, signature.variables().map(|(at, _)| at)))
                .transpose()?;
            expected.push(json!({ "path": signature.path, "bounds": bounds, "witness": witness }));
            claims.push((signature, bounds));
        }
        let (name, head) = self.declare("_finite")?;
        let doc = match outcome.range_text.is_empty() {
            true => format!("`{}` holds.", self.recipe.base),
            false => format!(
                "`{}` holds for {} ({}).{}",
                self.recipe.base,
                outcome.range_text,
                counted(cases.count, "case"),
                cases
                    .clauses
                    .remark()
                    .map_or(String::new(), |own| format!(" {own}."))
            ),
        };
        Ok(Theorem {
            kind: "finite",
            name,
            doc: comment(&doc, 4),
            header: signature::finite(&head, &claims),
            proof: self.tactic(&self.plan.proves, None),
            expected: json!({ "finite": { "claims": expected } }),
        })
    }

    /// Single cases: those in which a clause is first true, and then the last ones.
    fn instances(&self, cases: &Cases) -> Result<Vec<Theorem>> {
        let (notable, others): (Vec<_>, Vec<_>) = cases.rows.iter().partition(|row| row.is_notable);
        let spread = [others.len() / 2, others.len().saturating_sub(1)]
            .into_iter()
            .filter_map(|at| others.get(at));
        let clauses = cases.rows.iter().filter(|row| row.has_new_clause);
        let rest = notable.iter().rev().chain(spread).copied();
        let mut chosen = Vec::new();
        for row in clauses.chain(&cases.beyond).chain(rest) {
            let most = if row.has_new_clause {
                MOST_INSTANCES
            } else {
                USUAL_INSTANCES
            };
            let (signature, _) = self.claim(row.claim)?;
            let needed = signature.variables().filter(|(_, own)| own.is_needed);
            let Ok(values) = self.values_at(row, needed.map(|(at, _)| at)) else {
                continue;
            };
            if !values.is_empty()
                && chosen.len() < most
                && !chosen.contains(&(signature, values.clone()))
            {
                chosen.push((signature, values));
            }
        }
        let theorem = |(number, (signature, values)): (usize, (&Signature, Vec<String>))| {
            let (name, head) = self.declare(&format!("_instance_{number}"))?;
            let names = signature
                .variables()
                .filter(|(_, own)| own.is_needed)
                .map(|(_, own)| &own.name);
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
                proof: self.tactic(&self.plan.proves, None),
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

fn bound(
    variable: &Parameter,
    name: &str,
    held: &Held,
    origin: Origin,
    taken: &[String],
) -> Result<Bound> {
    let limit = match held.range.intervals.get(name) {
        Some(interval) if variable.interval.is_some() => {
            return Ok(Bound::Between {
                low: interval.low,
                high: interval.high,
            });
        }
        Some(interval) => u64::try_from(interval.high)
            .ok()
            .filter(|_| interval.low <= 0),
        None if origin == Origin::Fixed => return Ok(Bound::Free),
        None if origin == Origin::Solved => None,
        None => held.range.bound.or(Some(0)),
    };
    Ok(match limit {
        Some(limit) if variable.size_bounds.is_some() => Bound::Size { limit },
        _ if held.outcome.complete && origin != Origin::Solved => Bound::Free,
        _ if variable.is_listable && taken.len() <= MOST_LISTED => Bound::Among {
            values: taken.to_vec(),
        },
        _ => bail!("no hypothesis can state the range of `{}`", variable.name),
    })
}
