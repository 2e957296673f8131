//! Finsets, as sorted lists of distinct ground values.

use itertools::Itertools;

use super::int::{add, mul};
use super::list::{flat_map, is_subsequence, range};
use super::multiset::image;
use super::{NUMBERS, Op, op};
use crate::eval::{Eval, Machine};
use crate::solve::{Law, Span};
use crate::value::Value;

const INTERVAL: &str = "α → α → Finset α";
const DISCRETE: &[&str] = &["Nat", "Int", "Fin"];

pub const OPS: &[Op] = &[
    op("Finset.univ", "Type → Finset α", |m, a| {
        let elements = m.finite_elements(a[0].as_domain()?)?;
        distinct(m, &elements)
    })
    .also(&["Fintype.elems"]),
    op("Finset.range", "ℕ → Finset ℕ", range).also(&["Multiset.range"]),
    op("Finset.Icc", INTERVAL, |m, a| interval(m, a, 0, 0)).at(DISCRETE),
    op("Finset.Ico", INTERVAL, |m, a| interval(m, a, 0, 1)).at(DISCRETE),
    op("Finset.Ioc", INTERVAL, |m, a| interval(m, a, 1, 0)).at(DISCRETE),
    op("Finset.Ioo", INTERVAL, |m, a| interval(m, a, 1, 1)).at(DISCRETE),
    op("List.toFinset", "List α → Finset α", |m, a| {
        distinct(m, a[0].items()?)
    })
    .also(&["Multiset.toFinset", "Multiset.dedup"]),
    op(
        "Finset.image",
        "(α → β) → Finset α → Finset β",
        |m, a| Ok(Value::finset(image(m, &a[0], &a[1])?)),
    )
    .also(&["Finset.map"]),
    op(
        "Finset.biUnion",
        "Finset α → (α → Finset β) → Finset β",
        |m, a| {
            let all = flat_map(m, &a[1], &a[0])?;
            distinct(m, &all)
        },
    ),
    op(
        "Finset.product",
        "Finset α → Finset β → Finset (α × β)",
        |m, a| {
            let (left, right) = (a[0].items()?, a[1].items()?);
            m.reserve(left.len().saturating_mul(right.len()))?;
            let pairs = left.iter().cartesian_product(right);
            Ok(Value::list(
                pairs
                    .map(|(x, y)| Value::tuple(vec![x.clone(), y.clone()]))
                    .collect(),
            ))
        },
    ),
    op(
        "Finset.subset",
        "Finset α → Finset α → Prop",
        |m, a| is_subsequence(&a[0], &m.ground(a[1].clone())?),
    )
    .instance_of(&["HasSubset.Subset", "LE.le"], &["Finset"])
    .law(Law::Subset),
    op(
        "Finset.powerset",
        "Finset α → Finset (Finset α)",
        |m, a| Ok(Value::multiset(subsets(m, a[0].items()?)?)),
    ),
    op(
        "Finset.powersetCard",
        "ℕ → Finset α → Finset (Finset α)",
        |m, a| {
            let items = a[1].items()?;
            let chosen = items
                .iter()
                .cloned()
                .combinations(a[0].count()?.min(items.len() + 1));
            Ok(Value::list(m.map(chosen, |m, subset| {
                m.spend(1).map(|()| Value::list(subset))
            })?))
        },
    ),
    op("Finset.sum", "Finset α → (α → β) → β", |m, a| {
        total(m, a, 0, add)
    })
    .at(NUMBERS)
    .law(Law::Total { product: false }),
    op("Finset.prod", "Finset α → (α → β) → β", |m, a| {
        total(m, a, 1, mul)
    })
    .at(NUMBERS)
    .law(Law::Total { product: true }),
    op("mex", "List ℕ → ℕ", |m, a| {
        let values = a[0].items()?;
        m.reserve(values.len())?;
        let mut taken = vec![false; values.len()];
        for value in values {
            if let Some(slot) = taken.get_mut(value.count()?) {
                *slot = true;
            }
        }
        Ok(taken.iter().take_while(|taken| **taken).count().into())
    })
    .internal(),
];

pub(super) fn distinct(machine: &mut Machine, items: &[Value]) -> Eval {
    Ok(Value::finset(
        machine.map(items, |m, x| m.ground(x.clone()))?,
    ))
}

/// The integers between the arguments, without this many at each end.
fn interval(machine: &mut Machine, args: &[Value], skipped_low: u8, skipped_high: u8) -> Eval {
    let span = Span::between(
        args[0].integer()? + skipped_low,
        args[1].integer()? - skipped_high,
    );
    machine.reserve(span.count().unwrap_or(usize::MAX))?;
    Ok(Value::list(span.values().map(Value::from).collect()))
}

pub fn subsets(machine: &mut Machine, items: &[Value]) -> Eval<Vec<Value>> {
    machine.reserve(2usize.saturating_pow(items.len().try_into().unwrap_or(u32::MAX)))?;
    machine.map(items.iter().cloned().powerset(), |m, subset| {
        m.spend(1).map(|()| Value::list(subset))
    })
}

fn total(machine: &mut Machine, args: &[Value], neutral: i64, combine: super::Meaning) -> Eval {
    args[0]
        .items()?
        .iter()
        .try_fold(Value::Int(neutral), |total, x| {
            let term = machine.apply(&args[1], x.clone())?;
            combine(machine, &[total, term])
        })
}
