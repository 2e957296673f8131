//! Puts a range in words. Read literally, they must hold no assignment that was not searched.

use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use crate::ops;
use crate::plan::{Range, Region};

use crate::domain::RATIONAL_REALS;
use crate::export::{Term, Ty};

/// What is said of one variable. Those with the same text around their names are listed together.
struct Phrase {
    before: &'static str,
    name: String,
    after: String,
}

/// Such as `α := ℤ; a, b ≤ 20; f of size ≤ 20 (almost constant functions only)`.
/// `is_searched` says that the regions have seen the whole range.
pub fn describe(regions: &[Region], range: &Range, is_searched: bool) -> String {
    let choices = regions.iter().flat_map(|region| &region.claim.types);
    let choices = choices.map(|(name, choice)| format!("{name} := {choice}"));
    let phrases: Vec<_> = regions
        .iter()
        .flat_map(|region| {
            (0..region.axes.len()).filter_map(|at| phrase(region, at, range, is_searched))
        })
        .collect();
    let groups = phrases.iter().map(|Phrase { before, after, .. }| {
        let alike = phrases
            .iter()
            .filter(|other| other.before == *before && other.after == *after);
        format!(
            "{before}{}{after}",
            alike.map(|other| &other.name).unique().join(", ")
        )
    });
    let opaque = regions
        .iter()
        .flat_map(|region| &region.opaque)
        .sorted()
        .dedup()
        .join(", ");
    let opaque = (!opaque.is_empty()).then(|| format!("{opaque} as in Lean's runtime"));
    choices.chain(groups).chain(opaque).unique().join("; ")
}

/// Nothing if the range does not restrict the variable.
fn phrase(region: &Region, at: usize, range: &Range, has_seen_all: bool) -> Option<Phrase> {
    let (variable, axis) = (&region.claim.variables[at], &region.axes[at]);
    let (domain, ty) = (&region.plan.domains[at].term, &variable.binder.ty);
    let is_searched = region.plan.searched().contains(&at);
    let ends = range.intervals.get(&variable.name);
    let ends = ends.filter(|_| is_searched || axis.ends.is_some());
    let (low, high) = match ends {
        Some(ends) => (ends.low, ends.high),
        None if !is_searched || *ty == Ty::Bool => return None,
        None => (0, range.bound.unwrap_or(0) as i64),
    };
    let plain = |name, after| {
        Some(Phrase {
            before: "",
            name,
            after,
        })
    };
    if region.plan.is_carrier(at) {
        let (name, after) = (
            variable.name.clone(),
            format!(" with {low} to {high} elements"),
        );
        return Some(Phrase {
            before: "every model on ",
            name,
            after,
        });
    }
    // All instances and elements of a model are of size 0.
    if region.has_models() && axis.is_whole() && ends.is_none() {
        return None;
    }
    if let Some([Term::Nat(least)]) = domain.as_op(&ops::TYPE_SIZES) {
        let least: i64 = least.parse().unwrap_or(0);
        let [low, high] = [low, high].map(|end| least + end.max(0));
        return plain(
            variable.name.clone(),
            format!(" := Fin {low} to Fin {high}"),
        );
    }
    // A number that is not listed is a plain one. One that is may lie inside a structure, such as the
    // bit pattern of an `Int32`, where `x ≤ 5` would say something else.
    let number = axis.number.get().map_or(Some(""), Option::as_deref);
    if let Some(projection) = number.filter(|_| ty.is_integer()) {
        let name = format!("{}{projection}", variable.name);
        return match ends {
            Some(_) => plain(name, format!(" in {low}..{high}")),
            None if *ty == Ty::Int => plain(format!("|{name}|"), format!(" ≤ {high}")),
            None => plain(name, format!(" ≤ {high}")),
        };
    }
    let is_real = domain.as_op(&ops::REAL).is_some();
    let mut restrictions = axis.restrictions.lock().clone();
    if is_real {
        restrictions.remove(&RATIONAL_REALS);
    }
    let only = match restrictions.describe(high.max(0) as u64).join(" and ") {
        none if none.is_empty() => none,
        some => format!(" ({some} only)"),
    };
    let solved = match axis.is_solved.load(Relaxed) {
        true if has_seen_all && axis.is_whole() => {
            return plain(variable.name.clone(), " solved for".into());
        }
        true => " or solved for",
        false => "",
    };
    let sizes = match ends {
        Some(_) => format!("{low}..{high}"),
        None => format!("≤ {high}"),
    };
    Some(Phrase {
        before: if is_real { "rational " } else { "" },
        name: variable.name.clone(),
        after: format!(" of size {sizes}{only}{solved}"),
    })
}
