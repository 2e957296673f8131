//! Lists. An array is represented by its list, and a string by its characters' codes.

use super::int::{add, mul};
use super::{NUMBERS, Op, identity, op};
use crate::eval::{Eval, Machine, Stop};
use crate::solve::Law;
use crate::value::Value;

pub const OPS: &[Op] = &[
    op("List.nil", "List α", |_, _| Ok(Value::list(Vec::new()))),
    op("List.cons", "α → List α → List α", |m, a| {
        joined(m, &[&a[..1], a[1].items()?])
    })
    .law(Law::Cons),
    op("List.literal", "α → … → List α", |_, a| {
        Ok(Value::list(a.to_vec()))
    })
    .internal(),
    op("List.isEmpty", "List α → Bool", |_, a| {
        Ok(a[0].items()?.is_empty().into())
    }),
    op("List.head", "List α → α", |_, a| element(&a[0], 0)),
    op("List.tail", "List α → List α", |_, a| dropped(&a[0], 1)),
    op("List.length", "List α → ℕ", length)
        .also(&["String.length"])
        .law(Law::Length),
    op("List.get", "List α → ℕ → α", |_, a| {
        element(&a[0], a[1].count()?)
    }),
    op(
        "List.get?Internal",
        "List α → ℕ → Option α",
        |_, a| Ok(Value::option(a[0].items()?.get(a[1].count()?).cloned())),
    ),
    op("List.set", "List α → ℕ → α → List α", |m, a| {
        let (items, at) = (a[0].items()?, a[1].count()?);
        if at < items.len() {
            joined(m, &[&items[..at], &a[2..], &items[at + 1..]])
        } else {
            Ok(a[0].clone())
        }
    }),
    op("List.append", "List α → List α → List α", |m, a| {
        joined(m, &[a[0].items()?, a[1].items()?])
    })
    .also(&["String.append"]),
    op("List.concat", "List α → α → List α", |m, a| {
        joined(m, &[a[0].items()?, &a[1..]])
    })
    .also(&["String.push"]),
    op("List.reverse", "List α → List α", |m, a| {
        Ok(Value::list(
            m.map(a[0].items()?.iter().rev(), |_, x| Ok(x.clone()))?,
        ))
    }),
    op("List.take", "ℕ → List α → List α", |m, a| {
        let items = a[1].items()?;
        joined(m, &[&items[..a[0].count()?.min(items.len())]])
    }),
    op("List.drop", "ℕ → List α → List α", |_, a| {
        dropped(&a[1], a[0].count()?)
    }),
    op("List.range", "ℕ → List ℕ", range).also(&["List.finRange"]),
    op("List.range'", "ℕ → ℕ → ℕ → List ℕ", |m, a| {
        Ok(Value::list(m.map(0..a[1].count()?, |m, i| {
            let offset = mul(m, &[i.into(), a[2].clone()])?;
            add(m, &[a[0].clone(), offset])
        })?))
    }),
    op("List.replicate", "ℕ → α → List α", |m, a| {
        Ok(Value::list(
            m.map(0..a[0].count()?, |_, _| Ok(a[1].clone()))?,
        ))
    }),
    op("List.ofFn", "ℕ → (Fin n → α) → List α", |m, a| {
        Ok(Value::list(
            m.map(0..a[0].count()?, |m, i| m.apply(&a[1], i.into()))?,
        ))
    })
    .law(Law::Tabulate),
    op("List.attach", "List α → List α", identity)
        .also(&["String.ofList", "String.toList"])
        .law(Law::Same),
    op("List.map", "(α → β) → List α → List β", |m, a| {
        Ok(Value::list(
            m.map(a[1].items()?, |m, x| m.apply(&a[0], x.clone()))?,
        ))
    })
    .law(Law::Map),
    op(
        "List.flatMap",
        "(α → List β) → List α → List β",
        |m, a| Ok(Value::list(flat_map(m, &a[0], &a[1])?)),
    ),
    op("List.filter", "(α → Bool) → List α → List α", filter),
    op(
        "List.filterMap",
        "(α → Option β) → List α → List β",
        |m, a| {
            let options = m.map(a[1].items()?, |m, x| m.apply(&a[0], x.clone()))?;
            let present = options.iter().filter_map(|option| option.field(0).ok());
            Ok(Value::list(present.cloned().collect()))
        },
    ),
    op(
        "List.foldl",
        "(β → α → β) → β → List α → β",
        |m, a| {
            a[2].items()?
                .iter()
                .try_fold(a[1].clone(), |total, x| m.apply2(&a[0], total, x.clone()))
        },
    ),
    op(
        "List.foldr",
        "(α → β → β) → β → List α → β",
        |m, a| {
            a[2].items()?
                .iter()
                .try_rfold(a[1].clone(), |total, x| m.apply2(&a[0], x.clone(), total))
        },
    ),
    op("List.sum", "List α → α", |m, a| total(m, &a[0], 0, add))
        .also(&["Multiset.sum"])
        .at(NUMBERS)
        .law(Law::Total { product: false }),
    op("List.prod", "List α → α", |m, a| {
        total(m, &a[0], 1, mul)
    })
    .also(&["Multiset.prod"])
    .at(NUMBERS)
    .law(Law::Total { product: true }),
    op("List.Mem", "α → List α → Prop", |m, a| {
        let (element, list) = (m.ground(a[0].clone())?, m.ground(a[1].clone())?);
        Ok(list.items()?.contains(&element).into())
    })
    .law(Law::Member { collection: 1 }),
    op("List.Perm", "List α → List α → Prop", |m, a| {
        Ok((sorted(m, &a[0])? == sorted(m, &a[1])?).into())
    })
    .law(Law::Part),
    op("List.Subperm", "List α → List α → Prop", |m, a| {
        is_subsequence(&sorted(m, &a[0])?, &sorted(m, &a[1])?)
    })
    .law(Law::Part),
    op("List.Sublist", "List α → List α → Prop", |m, a| {
        is_subsequence(&m.ground(a[0].clone())?, &m.ground(a[1].clone())?)
    })
    .law(Law::Part),
    op("List.IsPrefix", "List α → List α → Prop", |m, a| {
        occurs(m, a, |part, whole| whole.starts_with(part))
    })
    .law(Law::Part),
    op("List.IsSuffix", "List α → List α → Prop", |m, a| {
        occurs(m, a, |part, whole| whole.ends_with(part))
    })
    .law(Law::Part),
    op("List.IsInfix", "List α → List α → Prop", |m, a| {
        let (part, whole) = (m.ground(a[0].clone())?, m.ground(a[1].clone())?);
        is_infix(m, part.items()?, whole.items()?).map(Value::Bool)
    })
    .law(Law::Part),
    op("List.Pairwise", "(α → α → Prop) → List α → Prop", pairwise).law(Law::Pairwise),
];

fn joined(machine: &mut Machine, parts: &[&[Value]]) -> Eval {
    machine.reserve(parts.iter().map(|part| part.len()).sum())?;
    Ok(Value::list(parts.concat()))
}

fn total(machine: &mut Machine, list: &Value, neutral: i64, combine: super::Meaning) -> Eval {
    machine.spend(list.items()?.len() as u64 / 2)?;
    let step = |total, x: &Value| combine(machine, &[total, x.clone()]);
    list.items()?.iter().try_fold(Value::Int(neutral), step)
}

fn element(list: &Value, at: usize) -> Eval {
    list.items()?.get(at).cloned().ok_or_else(Stop::undefined)
}

fn dropped(list: &Value, count: usize) -> Eval {
    let Value::List(start, items) = list else {
        return Err(Stop::undefined());
    };
    Ok(Value::List(
        (*start as usize).saturating_add(count).min(items.len()) as u32,
        items.clone(),
    ))
}

pub(super) fn length(_: &mut Machine, args: &[Value]) -> Eval {
    Ok(args[0].items()?.len().into())
}

pub(super) fn range(machine: &mut Machine, args: &[Value]) -> Eval {
    Ok(Value::list(
        machine.map(0..args[0].count()?, |_, i| Ok(i.into()))?,
    ))
}

pub(super) fn filter(machine: &mut Machine, args: &[Value]) -> Eval {
    let mut kept = Vec::new();
    for item in args[1].items()? {
        if machine.test(&args[0], item)? {
            kept.push(item.clone());
        }
    }
    Ok(Value::list(kept))
}

pub(super) fn flat_map(
    machine: &mut Machine,
    function: &Value,
    collection: &Value,
) -> Eval<Vec<Value>> {
    let parts = machine.map(collection.items()?, |m, x| m.apply(function, x.clone()))?;
    let parts: Vec<_> = parts.iter().map(Value::items).collect::<Eval<_>>()?;
    machine.reserve(parts.iter().map(|part| part.len()).sum())?;
    Ok(parts.concat())
}

pub(super) fn sorted(machine: &mut Machine, list: &Value) -> Eval {
    Ok(Value::multiset(
        machine.map(list.items()?, |m, x| m.ground(x.clone()))?,
    ))
}

pub(super) fn is_subsequence(part: &Value, whole: &Value) -> Eval {
    let mut rest = whole.items()?.iter();
    Ok(part
        .items()?
        .iter()
        .all(|item| rest.any(|other| other == item))
        .into())
}

fn occurs(machine: &mut Machine, args: &[Value], test: fn(&[Value], &[Value]) -> bool) -> Eval {
    let (part, whole) = (
        machine.ground(args[0].clone())?,
        machine.ground(args[1].clone())?,
    );
    Ok(test(part.items()?, whole.items()?).into())
}

fn is_infix(machine: &mut Machine, part: &[Value], whole: &[Value]) -> Eval<bool> {
    for start in 0..(whole.len() + 1).saturating_sub(part.len()) {
        let matching = part.iter().zip(&whole[start..]).take_while(|(a, b)| a == b);
        let (count, weight) = matching.fold((0, 1), |(n, sum), (a, _)| (n + 1, sum + a.weight()));
        if count == part.len() {
            return Ok(true);
        }
        machine.traverse(weight)?;
    }
    Ok(false)
}

fn pairwise(machine: &mut Machine, args: &[Value]) -> Eval {
    let items = args[1].items()?;
    for (at, first) in items.iter().enumerate() {
        let related = machine.apply(&args[0], first.clone())?;
        for second in &items[at + 1..] {
            if !machine.test(&related, second)? {
                return Ok(false.into());
            }
        }
    }
    Ok(true.into())
}
