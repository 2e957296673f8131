//! Equality, order, and operations that are no one type's.

use super::{Inline, NUMBERS, Transfer, identity, op};
use crate::domain::{chosen_member, make_finsupp};
use crate::real::Signs;
use crate::value::{Context, Eval, Stop, Value};

operations![
    EQ = op("Eq", sig!(A -> A -> Prop), equal)
        .internal()
        .also(&["Nat.beq"])
        .transfer(Transfer::Eq)
        .inline(Inline::Equal)
        .cheap(),
    IFF = op("Iff", sig!(Prop -> Prop -> Prop), equal)
        .internal()
        .transfer(Transfer::Iff)
        .inline(Inline::Equal),
    UNREACHABLE = op("unreachable", sig!(A), |_, _| Err(Stop::undefined())).internal(),
    MIN = op("min", sig!(A -> A -> A), |cx, a| {
        Ok(a[usize::from(cx.differs_by(&a[0], &a[1], Signs::POSITIVE)?)].clone())
    })
    .instance_of(&["Min.min"], NUMBERS)
    .transfer(Transfer::Min)
    .inline(Inline::Min),
    MAX = op("max", sig!(A -> A -> A), |cx, a| {
        Ok(a[usize::from(cx.differs_by(&a[0], &a[1], Signs::NEGATIVE)?)].clone())
    })
    .instance_of(&["Max.max"], NUMBERS)
    .transfer(Transfer::Max)
    .inline(Inline::Max),
    MATRIX_VEC_EMPTY = op("Matrix.vecEmpty", sig!((Fin -> A)), |_, _| {
        Ok(Value::Vector(Vec::new().into()))
    })
    .cheap(),
    MATRIX_VEC_CONS = op(
        "Matrix.vecCons",
        sig!(Nat -> A -> (Fin -> A) -> (Fin -> A)),
        |cx, a| {
            let mut items = cx.map(0..a[0].count()?, |cx, i| cx.apply(&a[2], i.into()))?;
            items.insert(0, a[1].clone());
            Ok(Value::Vector(items.into()))
        },
    )
    .inline(Inline::VectorCons)
    .cheap(),
    FINSUPP_MAKE = op(
        "Finsupp.make",
        sig!(Domain -> (Finset A) -> (A -> B) -> B -> Any),
        |cx, a| make_finsupp(cx, a[0].as_domain()?, [&a[1], &a[2], &a[3]]),
    )
    .internal(),
    QUOT_CHOOSE = op(
        "Quot.choose",
        sig!(Domain -> (A -> A -> Prop) -> A -> A),
        |cx, a| chosen_member(cx, a[0].as_domain()?, &a[1], &a[2]),
    )
    .internal(),
    SYM2_CHOOSE = op("Sym2.choose", sig!((A * A) -> (A * A)), |cx, a| {
        let mut pair = [
            cx.ground(a[0].field(0)?.clone())?,
            cx.ground(a[0].field(1)?.clone())?,
        ];
        pair.sort();
        Ok(Value::tuple(pair.into()))
    })
    .internal(),
    // It hides from the solver that a class and its chosen member look alike.
    QUOT_MEMBER = op("Quot.member", sig!(Any -> A), identity).internal(),
];

#[inline]
fn equal(cx: &mut Context, args: &[Value]) -> Eval {
    Ok(Value::Bool(match args {
        [Value::Int(a), Value::Int(b)] => a == b,
        _ => cx.equal(&args[0], &args[1])?,
    }))
}

pub(super) fn at_most(cx: &mut Context, args: &[Value]) -> Eval {
    Ok((!cx.differs_by(&args[0], &args[1], Signs::POSITIVE)?).into())
}

pub(super) fn less(cx: &mut Context, args: &[Value]) -> Eval {
    Ok(cx.differs_by(&args[0], &args[1], Signs::NEGATIVE)?.into())
}
