//! Picks a range that Lean's kernel checks in about ten seconds, and its tables in about thirty.
//!
//! The choice rests on counts, not on clocks, so that it is the same on every machine.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::cases::{MOST_LISTED, Rerun};
use crate::export::lemma::Lemma;
use crate::export::proof::Table;
use crate::export::{Export, Term, Ty};
use crate::limits::Limits;
use crate::plan::{Ends, Range};

/// These are microseconds of the kernel's time.
const BUDGET: u64 = 6_000_000;
/// Tables have a budget of their own where their cost is known, as lemmas share them.
const TABLE_BUDGET: u64 = 32_000_000;
const MOST_COST: u64 = 60_000_000;
const PER_ENTRY: u64 = 300;
const PER_READ: u64 = 100;
const PER_STEP: u64 = 70;
const PER_SUBTERM: u64 = 6;
/// A library operation is one step for us, but for the kernel its cost grows with its arguments.
const PER_OPERATION_AND_SIZE: u64 = 60;

/// For a thousand of Lean's heartbeats in the kernel.
const PER_HEARTBEATS: u64 = 200;
/// A measurement below this is mostly the cost of starting.
const LEAST_MEASURED: u64 = 20_000;

const LARGEST_GROWTH: u64 = 1000;
/// No attempt within the budget comes near this.
const MOST_WORK: Duration = Duration::from_secs(5);

/// `asked` is what the user gave, and `searched` what the search made of it. `export` holds just
/// the statement. With the range comes why even that is too much for the kernel, if it is.
pub fn choose(
    export: &Arc<Export>,
    asked: &Range,
    searched: &Range,
    limits: &Limits,
) -> Result<(Range, Option<String>)> {
    if asked.bound.is_some() {
        return Ok((searched.clone(), None));
    }
    let at = |growth: u64| {
        let mut range = Range {
            bound: Some(growth),
            models: None,
            ..searched.clone()
        };
        for (name, interval) in &mut range.intervals {
            if !asked.intervals.contains_key(name) {
                *interval = shortened(*interval, growth as i64);
            }
        }
        range
    };
    let (mut chosen, mut most_cases, mut growth, mut last_cost) = (None, 0, 0, 0);
    // How many times the estimate the kernel was last measured to take, and at which size.
    let (mut excess, mut measured_at) = (0., 1);
    let mut rerun = Rerun::new(export, limits)?;
    while growth <= LARGEST_GROWTH {
        // Steps measure all that no table holds, so none of that may be remembered.
        if cost_of_tables(&rerun).is_none() {
            rerun = rerun.afresh()?;
        }
        let estimated = match fill_tables(&rerun, &at(growth)) {
            Some(cost) if cost > TABLE_BUDGET && most_cases > 0 => break,
            _ => estimate(&rerun, &at(growth)),
        };
        if let (Some((1.., cost)), Some(actual)) = (estimated, measured(export, growth)) {
            (excess, measured_at) = (actual as f64 / cost as f64, growth);
        }
        // What makes a case dear, such as the size of a set, grows with the range.
        let factor = f64::max(1., excess * growth as f64 / measured_at as f64);
        match estimated.map(|(cases, cost)| (cases, (cost as f64 * factor) as u64)) {
            Some((cases, cost)) if cost <= BUDGET || most_cases == 0 => {
                if cases > most_cases || chosen.is_none() {
                    (chosen, most_cases, last_cost) = (Some(growth), cases, cost);
                }
            }
            _ => break,
        }
        growth += 1 + growth / 8;
    }
    let chosen = chosen.filter(|_| most_cases > 0);
    let obstacle = (last_cost > MOST_COST).then(|| {
        "its first case would take the kernel minutes; `--bound` asks for a lemma all the same"
            .into()
    });
    Ok((chosen.map_or_else(|| searched.clone(), at), obstacle))
}

/// What the statement's tables cost with the entries that `rerun` has met, if each entry of each
/// table has a known cost.
fn cost_of_tables(rerun: &Rerun) -> Option<u64> {
    let Some(Lemma::Recipe(recipe)) = &rerun.statement().lemma else {
        return None;
    };
    let files = recipe.plans.iter().flat_map(|plan| &plan.shared);
    let cost = |table: &Table| {
        let each = table
            .reads?
            .saturating_mul(PER_READ)
            .saturating_add(PER_ENTRY);
        Some(each.saturating_mul(rerun.keys(table).len() as u64))
    };
    let costs = files.filter_map(|file| file.table.as_ref()).map(cost);
    costs.reduce(|a, b| Some(a?.saturating_add(b?)))?
}

/// Runs through the range if its tables have a known cost, and gives that. Their entries are then
/// remembered, and take no steps in the next run.
fn fill_tables(rerun: &Rerun, range: &Range) -> Option<u64> {
    cost_of_tables(rerun)?;
    let budget = rerun.engine.budget();
    budget.set(Duration::from_micros(TABLE_BUDGET));
    let visit = |_: &mut _, _, _: &[_], _| ControlFlow::Continue(());
    match (rerun.engine).each_case(&budget, rerun.statement(), range, visit) {
        Ok(()) => cost_of_tables(rerun),
        Err(_) => Some(u64::MAX),
    }
}

/// Whether the kernel can afford what `rerun` has evaluated in so many steps.
pub fn is_affordable(rerun: &Rerun, steps: u64) -> bool {
    match cost_of_tables(rerun) {
        Some(cost) => cost <= TABLE_BUDGET,
        None => steps.saturating_mul(PER_STEP) <= 2 * BUDGET,
    }
}

/// What the kernel took for this bound, if the exporter has tried it.
fn measured(export: &Export, bound: u64) -> Option<u64> {
    let Some(Lemma::Recipe(recipe)) = &export.statements[0].lemma else {
        return None;
    };
    let mut timings = recipe.plans.iter().flat_map(|plan| &plan.timings);
    let (_, heartbeats) = timings.find(|(size, _)| *size == bound && bound > 0)?;
    Some(heartbeats.saturating_mul(PER_HEARTBEATS)).filter(|&own| own >= LEAST_MEASURED)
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
    // With tables, the kernel does not unfold what makes their entries.
    if cost_of_tables(rerun).is_none() {
        for definition in &rerun.engine.runtime.program.definitions {
            definition.body.each_subterm(&mut count);
        }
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
