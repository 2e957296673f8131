//! Equality, order, and operations that are no one type's.

use super::{NUMBERS, Op, identity, op};
use crate::eval::{Eval, Machine, Stop};
use crate::solve::Law;
use crate::value::Value;

pub const OPS: &[Op] = &[
    op("Eq", "α → α → Prop", equal)
        .internal()
        .also(&["Nat.beq"])
        .law(Law::Eq),
    op("Iff", "Prop → Prop → Prop", equal)
        .internal()
        .law(Law::Iff),
    op("unreachable", "α", |_, _| Err(Stop::undefined())).internal(),
    op("min", "α → α → α", |_, a| {
        Ok((&a[0]).min(&a[1]).clone())
    })
    .instance_of(&["Min.min"], NUMBERS)
    .law(Law::Min),
    op("max", "α → α → α", |_, a| {
        Ok((&a[0]).max(&a[1]).clone())
    })
    .instance_of(&["Max.max"], NUMBERS)
    .law(Law::Max),
    op("Matrix.vecEmpty", "(Fin 0 → α)", |_, _| {
        Ok(Value::Vector(Vec::new().into()))
    }),
    op(
        "Matrix.vecCons",
        "ℕ → α → (Fin n → α) → (Fin (n + 1) → α)",
        |m, a| {
            let mut items = m.map(0..a[0].count()?, |m, i| m.apply(&a[2], i.into()))?;
            items.insert(0, a[1].clone());
            Ok(Value::Vector(items.into()))
        },
    ),
    op(
        "Finsupp.make",
        "Type → Finset α → (α → β) → β → Finsupp α β",
        |m, a| m.make_finsupp(a[0].as_domain()?, [&a[1], &a[2], &a[3]]),
    )
    .internal(),
    op(
        "Quot.choose",
        "Type → (α → α → Prop) → α → α",
        |m, a| m.chosen_member(a[0].as_domain()?, &a[1], &a[2]),
    )
    .internal(),
    op("Sym2.choose", "α × α → α × α", |m, a| {
        let mut pair = [
            m.ground(a[0].field(0)?.clone())?,
            m.ground(a[0].field(1)?.clone())?,
        ];
        pair.sort();
        Ok(Value::tuple(pair.into()))
    })
    .internal(),
    // It hides from the solver that a class and its chosen member look alike.
    op("Quot.member", "Quot r → α", identity).internal(),
];

#[inline]
fn equal(machine: &mut Machine, args: &[Value]) -> Eval {
    Ok(Value::Bool(match args {
        [Value::Int(a), Value::Int(b)] => a == b,
        _ => machine.equal(&args[0], &args[1])?,
    }))
}

pub(super) fn at_most(_: &mut Machine, args: &[Value]) -> Eval {
    Ok((args[0] <= args[1]).into())
}

pub(super) fn less(_: &mut Machine, args: &[Value]) -> Eval {
    Ok((args[0] < args[1]).into())
}
