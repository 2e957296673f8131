//! Puts a range in words. Read literally, they must hold no assignment that was not searched.

use itertools::Itertools;

use super::Range;
use super::region::Region;
use crate::domain::{ALPHABET, Restrictions, string_literal};
use crate::export::Ty;

/// What is said of one variable. Those with the same text around their names are listed together.
struct Phrase {
    before: &'static str,
    name: String,
    after: String,
}

/// Such as `α := ℤ; a, b ≤ 20; f of size ≤ 20 (almost constant functions only)`.
pub fn describe(regions: &[Region], range: &Range) -> String {
    let choices = regions.iter().flat_map(|region| &region.claim.types);
    let choices = choices.map(|(name, choice)| format!("{name} := {choice}"));
    let phrases: Vec<_> = regions
        .iter()
        .flat_map(|region| (0..region.extents.len()).filter_map(|at| phrase(region, at, range)))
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
    choices.chain(groups).unique().join("; ")
}

/// Nothing if the range does not restrict the variable.
fn phrase(region: &Region, at: usize, range: &Range) -> Option<Phrase> {
    let (variable, extent) = (&region.claim.variables[at], &region.extents[at]);
    let (domain, ty) = (&region.plan.domains[at].term, &variable.binder.ty);
    let is_searched = region.plan.searched().contains(&at);
    let interval = range.intervals.get(&variable.name);
    let interval = interval.filter(|_| is_searched || extent.interval.is_some());
    let (low, high) = match interval {
        Some(interval) => (interval.low, interval.high),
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
    if let Some([least]) = domain.as_op("Type.sizes") {
        let least: i64 = least.to_string().parse().unwrap_or(0);
        let [low, high] = [low, high].map(|end| least + end.max(0));
        return plain(
            variable.name.clone(),
            format!(" := Fin {low} to Fin {high}"),
        );
    }
    // A number that is not listed is a plain one. One that is may lie inside a structure, such as the
    // bit pattern of an `Int32`, where `x ≤ 5` would say something else.
    let number = extent.number.get().map_or(Some(""), Option::as_deref);
    if let Some(projection) = number.filter(|_| ty.is_integer()) {
        let name = format!("{}{projection}", variable.name);
        return match interval {
            Some(_) => plain(name, format!(" in {low}..{high}")),
            None if *ty == Ty::Int => plain(format!("|{name}|"), format!(" ≤ {high}")),
            None => plain(name, format!(" ≤ {high}")),
        };
    }
    let is_real = domain.as_op("Real").is_some();
    let mut restrictions = *extent.restrictions.lock();
    restrictions.rational_reals &= !is_real;
    let sizes = match interval {
        Some(_) => format!("{low}..{high}"),
        None => format!("≤ {high}"),
    };
    Some(Phrase {
        before: if is_real { "rational " } else { "" },
        name: variable.name.clone(),
        after: format!(
            " of size {sizes}{}",
            only(restrictions, high.max(0) as usize)
        ),
    })
}

fn only(restrictions: Restrictions, largest_size: usize) -> String {
    let alphabet = ALPHABET.chars().take(largest_size.saturating_add(1));
    let strings = format!("strings over {}", string_literal(alphabet));
    let kinds = [
        (restrictions.rational_reals, "rational reals"),
        (
            restrictions.almost_constant_functions,
            "almost constant functions",
        ),
        (restrictions.alphabet, &strings),
        (restrictions.fin_types, "types Fin n"),
    ];
    match kinds
        .iter()
        .filter(|kind| kind.0)
        .map(|kind| kind.1)
        .join(" and ")
    {
        none if none.is_empty() => none,
        some => format!(" ({some} only)"),
    }
}
