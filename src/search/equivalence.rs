//! Notices an `↔` that held only because both its sides were always false.

use super::schedule::{DEFAULT_BUDGET, Search};
use super::{Engine, Outcome, Verdict};
use crate::export::{Claim, Form, Formula};
use crate::limits::{Budget, Limits};
use crate::plan::Range;

/// Each `↔` that the formula asserts, with a formula that fails just where its sides are true.
fn equivalences(formula: &Formula) -> Vec<(&Formula, Formula)> {
    let with = |form| Formula {
        text: String::new(),
        form,
    };
    let under = |inner, wrap: &dyn Fn(Box<Formula>) -> Form| {
        let found = equivalences(inner).into_iter();
        found
            .map(|(own, denial)| (own, with(wrap(denial.into()))))
            .collect()
    };
    match &formula.form {
        Form::Iff(left, right) if left.text != "False" && right.text != "False" => {
            vec![(formula, with(Form::Not(right.clone())))]
        }
        Form::And(parts) => parts.iter().flat_map(equivalences).collect(),
        Form::Implies(premise, rest) => under(rest, &|rest| Form::Implies(premise.clone(), rest)),
        Form::Forall(variable, body) => under(body, &|body| Form::Forall(variable.clone(), body)),
        Form::Iff(..) | Form::Or(_) | Form::Not(_) | Form::Exists(..) | Form::Atom(..) => {
            Vec::new()
        }
    }
}

impl Engine {
    /// A sentence about the first `↔` of a statement whose sides were never true in the range that
    /// was finished. The search for a true side usually ends within the first few cases.
    pub(super) fn idle_equivalence(
        &self,
        budget: &Budget,
        claims: &[Claim],
        asked: &Range,
        outcome: &Outcome,
    ) -> Option<String> {
        if !matches!(outcome.verdict, Verdict::Holds | Verdict::Supported) {
            return None;
        }
        let mut range = outcome.range.clone()?;
        range.bound.get_or_insert(0);
        range.shard = asked.shard;
        // It may cost about as much as the search that it follows.
        let limits = Limits {
            work: Some(budget.work() * 2 + DEFAULT_BUDGET),
            ..self.limits.clone()
        };
        let is_never_true = |claim: &Claim, conclusion| {
            let budget = budget.sequel(&limits);
            let claims = [Claim {
                conclusion,
                ..claim.clone()
            }];
            self.regions(&budget, &claims, &range).is_ok_and(|regions| {
                let search = Search::cover(self, &budget, &regions, &range, &|_| {});
                let tally = &search.tally;
                search.has_reached_ends
                    && tally.cases > 0
                    && tally.suspect.is_none()
                    && tally.unsupported.is_none()
            })
        };
        claims.iter().find_map(|claim| {
            let mut found = equivalences(&claim.conclusion).into_iter();
            let idle =
                found.find_map(|(own, denial)| is_never_true(claim, denial).then_some(own))?;
            Some(
                match std::ptr::eq(idle, &claim.conclusion) && claims.len() == 1 {
                    true => "neither side of the `↔` was ever true".into(),
                    false => format!("neither side of `{}` was ever true", idle.text),
                },
            )
        })
    }
}
