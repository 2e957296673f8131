//! Noncomputable notions that come down to listing the members of a set. Where the solver finds no
//! bound, the set is taken to be finite if its members stop well before the cut-off: a guess.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::finset::distinct;
use super::{Op, op};
use crate::domain::Domain;
use crate::eval::{Cause, Eval, Machine, Stop};
use crate::solve::{Goal, Span};
use crate::value::Value;

/// How far to look for something that Lean has proved to exist, or that usually does.
const PATIENCE: u64 = 1 << 20;
/// The most values that a closure or an orbit may have.
const MOST_REACHED: usize = 1 << 20;

pub const OPS: &[Op] = &[
    op("Set.toFinset", "Type → Set α → Finset α", |m, a| {
        let found = members(m, a[0].as_domain()?, Some(&a[1]))?;
        distinct(m, &found.ok_or(Cause::Inconclusive)?)
    })
    .also(&["Set.Finite.toFinset"]),
    op("Set.ncard", "Type → Set α → ℕ", |m, a| {
        Ok(count(m, a)?.unwrap_or(Value::Int(0)))
    }),
    op("Nat.card", "Type → ℕ", |m, a| {
        Ok(count(m, a)?.unwrap_or(Value::Int(0)))
    }),
    op("ENat.card", "Type → Option ℕ", |m, a| {
        Ok(Value::option(count(m, a)?))
    }),
    op("Finite", "Type → Prop", |m, a| {
        Ok(count(m, a)?.is_some().into())
    }),
    op("Classical.choice", "Type → α", only_element),
    op("Nat.find", "Set ℕ → ℕ", |m, a| {
        Ok(least(m, &a[0], PATIENCE)?.ok_or(Cause::Inconclusive)?)
    }),
    op("Nat.nth", "Set ℕ → ℕ → ℕ", nth),
    op("Nat.sInf", "Set ℕ → ℕ", |m, a| {
        Ok(least(m, &a[0], 0)?.unwrap_or(Value::Int(0)))
    })
    .instance_of(&["InfSet.sInf"], &["Nat"]),
    op("sInf", "Type → Set α → α", |m, a| {
        extremum(m, a, <[Value]>::first)
    })
    .instance_of(&["InfSet.sInf"], &["Int", "Real"]),
    op("sSup", "Type → Set α → α", |m, a| {
        extremum(m, a, <[Value]>::last)
    })
    .instance_of(&["SupSet.sSup"], &["Nat", "Int", "Real"]),
    op(
        "Nat.iSup",
        "Type → Type → (ι → ℕ) → ℕ",
        |m, a| indexed(m, &a[1], None, &a[2], true),
    )
    .instance_of(&["iSup"], &["Nat"]),
    op(
        "Nat.supWhere",
        "Type → Set ι → (ι → ℕ) → ℕ",
        |m, a| indexed(m, &a[0], Some(&a[1]), &a[2], true),
    )
    .internal(),
    op("iSup", "Type → Type → (ι → α) → α", |m, a| {
        indexed(m, &a[1], None, &a[2], true)
    })
    .at(&["Int", "Real"]),
    op("Nat.iInf", "Type → Type → (ι → ℕ) → ℕ", natural_infimum).instance_of(&["iInf"], &["Nat"]),
    op("iInf", "Type → Type → (ι → α) → α", |m, a| {
        indexed(m, &a[1], None, &a[2], false)
    })
    .at(&["Int", "Real"]),
    op("Function.minimalPeriod", "(α → α) → α → ℕ", minimal_period),
    op(
        "Relation.ReflTransGen",
        "Type → (α → α → Prop) → α → α → Prop",
        |m, a| Ok((m.ground(a[2].clone())? == m.ground(a[3].clone())? || reaches(m, a)?).into()),
    ),
    op(
        "Relation.TransGen",
        "Type → (α → α → Prop) → α → α → Prop",
        |m, a| Ok(reaches(m, a)?.into()),
    ),
];

fn goal(set: Option<&Value>) -> Goal<'_> {
    set.map_or(Goal::EVERY_VALUE, |set| Goal::new(set, true))
}

/// The members of a set, or of the whole domain. Nothing if there are infinitely many.
fn members(
    machine: &mut Machine,
    domain: &Arc<Domain>,
    set: Option<&Value>,
) -> Eval<Option<Vec<Value>>> {
    if set.is_none() && machine.is_infinite(domain)? {
        return Ok(None);
    }
    let (mut found, mut last_found) = (Vec::new(), 0);
    let coverage = machine.scan(domain, goal(set), &mut |machine, value, tried| {
        if set.map_or(Ok(true), |set| machine.test(set, value))? {
            found.push(value.clone());
            last_found = tried;
        }
        Ok(Continue(()))
    })?;
    Ok(coverage.has_settled(last_found).then_some(found))
}

fn count(machine: &mut Machine, args: &[Value]) -> Eval<Option<Value>> {
    Ok(members(machine, args[0].as_domain()?, args.get(1))?.map(|found| found.len().into()))
}

/// Lean does not say which element it chooses, so there must be just one.
fn only_element(machine: &mut Machine, args: &[Value]) -> Eval {
    let mut found = Vec::new();
    machine.scan(
        args[0].as_domain()?,
        Goal::EVERY_VALUE,
        &mut |_, value, _| {
            found.push(value.clone());
            Ok(if found.len() > 1 {
                Break(())
            } else {
                Continue(())
            })
        },
    )?;
    if found.len() > 1 {
        return Err(Stop::unsupported("`Classical.choice` among several values"));
    }
    Ok(found.pop().ok_or(Cause::Inconclusive)?)
}

fn least(machine: &mut Machine, set: &Value, patience: u64) -> Eval<Option<Value>> {
    // Most such searches are short, as for a mex, and then the solver is not worth starting.
    for n in (0..8).map(Value::Int) {
        if machine.test(set, &n)? {
            return Ok(Some(n));
        }
    }
    least_from(machine, set, Span::at_least(8.into()), patience)
}

fn least_from(
    machine: &mut Machine,
    set: &Value,
    span: Span,
    patience: u64,
) -> Eval<Option<Value>> {
    let mut found = None;
    let domain = Arc::new(Domain::Integers(span));
    machine.scan(
        &domain,
        goal(Some(set)).patient(patience),
        &mut |machine, n, _| {
            found = machine.test(set, n)?.then(|| n.clone());
            Ok(if found.is_some() {
                Break(())
            } else {
                Continue(())
            })
        },
    )?;
    Ok(found)
}

/// The member at this position, or 0 if there are too few.
fn nth(machine: &mut Machine, args: &[Value]) -> Eval {
    let (set, position) = (&args[0], args[1].count()?);
    let (mut known, mut last) = (0, None);
    machine.traverse(set.weight())?;
    if let Some(first) = machine.runtime.members.get(set) {
        if let Some(member) = first.get(position) {
            return Ok(member.clone());
        }
        (known, last) = (first.len(), first.last().cloned());
    }
    machine.reserve(position)?;
    let mut all_exact = true;
    for index in known..=position {
        let start = last.map_or(Ok(0.into()), |last| last.integer().map(|n| n + 1u8))?;
        let (next, exact) =
            machine.exactly(|m| least_from(m, set, Span::at_least(start), PATIENCE))?;
        all_exact &= exact;
        last = next;
        let Some(member) = &last else { break };
        let mut first = machine.runtime.members.entry(set.clone()).or_default();
        if all_exact && first.len() == index {
            first.push(member.clone());
        }
    }
    if !all_exact {
        machine.guess();
    }
    Ok(last.unwrap_or(Value::Int(0)))
}

/// The supremum or infimum of an empty or unbounded set is 0.
fn extremum(machine: &mut Machine, args: &[Value], end: fn(&[Value]) -> Option<&Value>) -> Eval {
    let domain = args[0].as_domain()?;
    let found = match members(machine, domain, Some(&args[1]))? {
        Some(found) => found,
        None if **domain == Domain::naturals() => Vec::new(),
        None => {
            return Err(Stop::unsupported(
                "`sSup` or `sInf` of a set that seems to be infinite",
            ));
        }
    };
    Ok(end(Value::finset(found).items()?)
        .cloned()
        .unwrap_or(Value::Int(0)))
}

fn indexed(
    machine: &mut Machine,
    domain: &Value,
    set: Option<&Value>,
    function: &Value,
    largest: bool,
) -> Eval {
    let indices = members(machine, domain.as_domain()?, set)?.ok_or_else(|| {
        Stop::unsupported("`⨆` or `⨅` over what seem to be infinitely many indices")
    })?;
    let values = machine
        .map(indices, |m, index| m.apply(function, index))?
        .into_iter();
    Ok(if largest { values.max() } else { values.min() }.unwrap_or(Value::Int(0)))
}

/// Exact as soon as a value is 0, as it is for `⨅ i ∈ s, f i` at any `i` outside `s`.
fn natural_infimum(machine: &mut Machine, args: &[Value]) -> Eval {
    let mut least: Option<Value> = None;
    machine.scan(
        args[1].as_domain()?,
        Goal::EVERY_VALUE,
        &mut |machine, index, _| {
            least = least
                .take()
                .into_iter()
                .chain([machine.apply(&args[2], index.clone())?])
                .min();
            Ok(if least == Some(Value::Int(0)) {
                Break(())
            } else {
                Continue(())
            })
        },
    )?;
    Ok(least.unwrap_or(Value::Int(0)))
}

/// The length of the cycle through a point, or 0 if it is on none.
fn minimal_period(machine: &mut Machine, args: &[Value]) -> Eval {
    const LARGEST_ORBIT_BITS: u64 = 1024;
    let start = machine.ground(args[1].clone())?;
    let (mut point, mut seen) = (start.clone(), FxHashSet::default());
    while seen.insert(point.clone()) {
        if seen.len() > MOST_REACHED || point.bits() > start.bits() + LARGEST_ORBIT_BITS {
            machine.guess();
            return Ok(Value::Int(0));
        }
        point = machine
            .apply(&args[0], point)
            .and_then(|next| machine.ground(next))?;
    }
    Ok(if point == start { seen.len() } else { 0 }.into())
}

/// Whether one or more steps of the relation lead from one value to the other.
fn reaches(machine: &mut Machine, args: &[Value]) -> Eval<bool> {
    let (domain, target) = (args[0].as_domain()?, machine.ground(args[3].clone())?);
    let mut pending = std::collections::VecDeque::from([args[2].clone()]);
    let mut seen = FxHashSet::default();
    let most = if machine.is_infinite(domain)? {
        machine.horizon.cutoff() * 64
    } else {
        MOST_REACHED
    };
    while let Some(from) = pending.pop_front() {
        if seen.len() > most {
            machine.guess();
            break;
        }
        let steps = machine.apply(&args[1], from)?;
        if machine.test(&steps, &target)? {
            return Ok(true);
        }
        machine.scan(domain, goal(Some(&steps)), &mut |machine, next, _| {
            if machine.test(&steps, next)? && seen.insert(machine.ground(next.clone())?) {
                pending.push_back(next.clone());
            }
            Ok(Continue(()))
        })?;
    }
    Ok(false)
}
