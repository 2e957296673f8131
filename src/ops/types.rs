//! The types that have a domain of their own. Any other is described by its constructors.

use super::op;
use crate::domain::*;
use crate::value::{Domain, Eval, Interval, Kind, Stop, Value};

operations![
    NAT = op("Nat", sig!(Domain), |_, _| domain(Integers(
        Interval::naturals()
    )))
    .admitting_all()
    .cheap(),
    INT = op("Int", sig!(Domain), |_, _| domain(Integers(
        Interval::default()
    )))
    .admitting_all()
    .cheap(),
    RAT = op("Rat", sig!(Domain), |_, _| domain(Rationals)).admitting_all(),
    REAL = op("Real", sig!(Domain), |_, _| domain(Reals)),
    BOOL = op("Bool", sig!(Domain), |_, _| domain(Booleans::Bool)).admitting_all(),
    STRING = op("String", sig!(Domain), |_, _| domain(Strings)),
    PROP = op("Prop", sig!(Domain), |_, _| domain(Booleans::Prop)).internal(),
    TYPE = op("Type", sig!(Domain), |_, _| domain(Types)).internal(),
    TYPE_SIZES = op("Type.sizes", sig!(Nat -> Domain), |_, a| domain(
        TypeSizes {
            least: a[0].count()? as u64
        }
    ))
    .internal(),
    TYPE_CARRIERS = op("Type.carriers", sig!(Domain), |_, _| domain(Carriers)).internal(),
    PROOF = op("Proof", sig!(Prop -> Domain), |_, a| domain(Proofs(
        a[0].as_bool()?
    )))
    .internal(),
    FIN = op("Fin", sig!(Nat -> Domain), |_, a| domain(Integers::fin(
        a[0].integer()?
    )))
    .cheap(),
    ZMOD = op("ZMod", sig!(Nat -> Domain), |_, a| match a[0] {
        Value::Int(0) => domain(Integers(Interval::default())),
        _ => domain(Integers::fin(a[0].integer()?)),
    }),
    LIST = op("List", sig!(Domain -> Domain), |_, a| collections(
        Arrangement::List,
        a
    ))
    .admitting_all(),
    MULTISET = op("Multiset", sig!(Domain -> Domain), |_, a| collections(
        Arrangement::Multiset,
        a
    ))
    .admitting_all(),
    FINSET = op("Finset", sig!(Domain -> Domain), |_, a| collections(
        Arrangement::Finset,
        a
    )),
    EQUIV = op("Equiv", sig!(Domain -> Domain -> Domain), |_, a| domain(
        Bijections(part(&a[0])?, part(&a[1])?)
    )),
    FINSUPP_TYPE = op("Finsupp.type", sig!(Domain -> B -> Domain), |cx, a| {
        let functions = a[0].as_domain()?.of_kind::<Functions>().cloned();
        let (functions, zero) = (
            functions.ok_or_else(Stop::undefined)?,
            cx.ground(a[1].clone())?,
        );
        domain(Finsupps { functions, zero })
    })
    .internal(),
    QUOT_TYPE = op("Quot.type", sig!(Domain -> (A -> A) -> Domain), |_, a| {
        let (members, choose) = (part(&a[0])?, a[1].clone());
        domain(Quotient { members, choose })
    })
    .internal(),
    PI = op("Pi", sig!(Domain -> (A -> Domain) -> Domain), |_, a| {
        let (arguments, results) = (part(&a[0])?, a[1].clone());
        domain(Functions { arguments, results })
    })
    .internal()
    .admitting_all(),
];

fn domain(kind: impl Kind) -> Eval {
    Ok(Value::Domain(kind.into()))
}

fn part(value: &Value) -> Eval<Domain> {
    value.as_domain().cloned()
}

fn collections(arrangement: Arrangement, args: &[Value]) -> Eval {
    domain(Collections(arrangement, part(&args[0])?))
}
