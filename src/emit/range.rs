//! Picks a range that Lean's kernel checks in about ten seconds.
//!
//! The choice rests on counts, not on clocks, so that it is the same on every machine.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::cases::{MOST_LISTED, Rerun};
use crate::export::lemma::Lemma;
use crate::export::{Export, Term, Ty};
use crate::limits::Limits;
use crate::plan::{Ends, Range};

/// These four are microseconds of the kernel's time.
const BUDGET: u64 = 6_000_000;
const PER_STEP: u64 = 120;
const PER_SUBTERM: u64 = 6;
/// A library operation is one step for us, but for the kernel its cost grows with its arguments.
const PER_OPERATION_AND_SIZE: u64 = 60;

const LARGEST_GROWTH: u64 = 1000;
/// No attempt within the budget comes near this.
const MOST_WORK: Duration = Duration::from_secs(5);

/// `asked` is what the user gave, and `searched` what the search made of it. `export` holds just
/// the statement.
pub fn choose(
    export: &Arc<Export>,
    asked: &Range,
    searched: &Range,
    limits: &Limits,
) -> Result<Range> {
    if asked.bound.is_some() {
        return Ok(searched.clone());
    }
    let at = |growth: u64| {
        let mut range = Range {
            bound: Some(growth),
            ..searched.clone()
        };
        for (name, interval) in &mut range.intervals {
            if !asked.intervals.contains_key(name) {
                *interval = shortened(*interval, growth as i64);
            }
        }
        range
    };
    let (mut chosen, mut most_cases, mut growth) = (None, 0, 0);
    while growth <= LARGEST_GROWTH {
        match estimate(&Rerun::new(export, limits)?, &at(growth)) {
            Some((cases, cost)) if cost <= BUDGET || most_cases == 0 => {
                if cases > most_cases || chosen.is_none() {
                    (chosen, most_cases) = (Some(growth), cases);
                }
            }
            _ => break,
        }
        growth += 1 + growth / 8;
    }
    Ok(chosen
        .filter(|_| most_cases > 0)
        .map_or_else(|| searched.clone(), at))
}

/// The part of a grown interval that is within `growth` of where it began.
fn shortened(Ends { low, high }: Ends, growth: i64) -> Ends {
    match high < 0 {
        true => Ends {
            low: high.saturating_sub(growth),
            high,
        },
        false => Ends {
            low,
            high: low.saturating_add(growth),
        },
    }
}

/// The number of cases and what they would cost, unless one does not hold exactly.
fn estimate(rerun: &Rerun, range: &Range) -> Option<(u64, u64)> {
    let statement = rerun.statement();
    let size = range.bound.unwrap_or(0);
    let mut per_case = 0;
    let mut count = |term: &Term| {
        per_case += match term {
            Term::Op(op, _) if !op.is_cheap => PER_OPERATION_AND_SIZE * size,
            _ => PER_SUBTERM,
        }
    };
    for claim in &statement.claims {
        let hypotheses = claim
            .hypotheses
            .iter()
            .map(|hypothesis| &hypothesis.formula);
        hypotheses
            .chain([&claim.conclusion])
            .for_each(|formula| formula.term().each_subterm(&mut count));
    }
    for definition in &rerun.engine.runtime.program.definitions {
        definition.body.each_subterm(&mut count);
    }
    let variables = statement.claims.iter().flat_map(|claim| &claim.variables);
    // The kernel takes long to make anything but a natural number.
    per_case += variables
        .map(|variable| {
            if variable.binder.ty == Ty::Nat {
                60
            } else {
                400 * (1 + size.min(8))
            }
        })
        .sum::<u64>();

    let most_cases = match &statement.lemma {
        Some(Lemma::Recipe(recipe))
            if recipe
                .claims
                .iter()
                .flat_map(|claim| claim.variables())
                .any(|(_, variable)| variable.size_bounds.is_none()) =>
        {
            MOST_LISTED as u64 / 3
        }
        _ => u64::MAX,
    };
    let budget = rerun.engine.budget();
    budget.set(MOST_WORK);
    let (mut cases, mut all_hold) = (0, true);
    let cost = |cases: u64| {
        if cases > most_cases {
            u64::MAX
        } else {
            cases * per_case + budget.steps() * PER_STEP
        }
    };
    let visit = |_: &mut _, _, _: &[_], truth: crate::value::Truth| {
        cases += 1;
        all_hold &= truth.value && truth.exact;
        if all_hold && cost(cases) <= BUDGET {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    rerun
        .engine
        .each_case(&budget, statement, range, visit)
        .ok()?;
    all_hold.then(|| (cases, cost(cases)))
}
