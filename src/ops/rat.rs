//! Rationals, and real numbers as far as they stay rational.

use dashu_base::SquareRootRem;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::int::{add, mul, neg, pow, sub};
use super::logic::{at_most, less};
use super::{Op, identity, op};
use crate::eval::{Eval, Machine};
use crate::solve::Law;
use crate::value::Value;

const BINARY: &str = "ℚ → ℚ → ℚ";
const FIELDS: &[&str] = &["Rat", "Real"];

pub const OPS: &[Op] = &[
    op("Rat.ofInt", "ℤ → ℚ", identity).law(Law::Cast),
    op("Rat.mk'", "ℤ → ℤ → ℚ", divide).also(&["Rat.normalize", "mkRat", "Rat.divInt"]),
    op("Rat.num", "ℚ → ℤ", |_, a| {
        Ok(a[0].rational()?.into_parts().0.into())
    }),
    op("Rat.den", "ℚ → ℕ", |_, a| {
        Ok(a[0].rational()?.into_parts().1.into())
    }),
    op("Rat.add", BINARY, add).also(&["Real.add"]).law(Law::Add),
    op("Rat.sub", BINARY, sub).law(Law::Sub),
    op("Rat.mul", BINARY, mul).also(&["Real.mul"]).law(Law::Mul),
    op("Rat.div", BINARY, divide),
    op("Rat.neg", "ℚ → ℚ", neg)
        .also(&["Real.neg"])
        .law(Law::Neg),
    op("Rat.inv", "ℚ → ℚ", |_, a| inverse(&a[0])).also(&["Real.inv'"]),
    op("Rat.pow", "ℚ → ℕ → ℚ", pow).law(Law::Pow),
    op("npowRec", "ℕ → ℚ → ℚ", |m, a| {
        pow(m, &[a[1].clone(), a[0].clone()])
    })
    .at(FIELDS),
    op("Rat.le", "ℚ → ℚ → Prop", at_most)
        .internal()
        .also(&["Real.le"])
        .law(Law::Le),
    op("Rat.blt", "ℚ → ℚ → Prop", less)
        .also(&["Real.lt"])
        .law(Law::Lt),
    op("Rat.floor", "ℚ → ℤ", |_, a| {
        Ok(a[0].rational()?.floor().into())
    }),
    op("Int.floor", "ℚ → ℤ", |_, a| {
        Ok(a[0].rational()?.floor().into())
    })
    .at(FIELDS),
    op("Int.ceil", "ℚ → ℤ", |_, a| {
        Ok(a[0].rational()?.ceil().into())
    })
    .at(FIELDS),
    op("Nat.floor", "ℚ → ℕ", |_, a| {
        Ok(a[0].rational()?.floor().max(IBig::ZERO).into())
    })
    .at(FIELDS),
    op("Nat.ceil", "ℚ → ℕ", |_, a| {
        Ok(a[0].rational()?.ceil().max(IBig::ZERO).into())
    })
    .at(FIELDS),
    op("Rat.isUnit", "ℚ → Prop", |_, a| {
        Ok((a[0] != Value::Int(0)).into())
    })
    .instance_of(&["IsUnit"], FIELDS),
    op("IsSquare", "ℚ → Prop", |_, a| {
        Ok(exact_root(&a[0])?.is_some().into())
    })
    .at(&["Nat", "Int", "Rat"]),
    op("Real.zero", "ℚ", |_, _| Ok(Value::Int(0))),
    op("Real.one", "ℚ", |_, _| Ok(Value::Int(1))),
    op("Real.cast", "ℚ → ℚ", identity)
        .instance_of(
            &[
                "NatCast.natCast",
                "IntCast.intCast",
                "RatCast.ratCast",
                "NNRatCast.nnratCast",
            ],
            &["Real"],
        )
        .law(Law::Cast),
];

fn inverse(value: &Value) -> Eval {
    let value = value.rational()?;
    Ok(if value.is_zero() {
        value
    } else {
        RBig::ONE / value
    }
    .into())
}

fn divide(machine: &mut Machine, args: &[Value]) -> Eval {
    mul(machine, &[args[0].clone(), inverse(&args[1])?])
}

fn exact_root(value: &Value) -> Eval<Option<Value>> {
    let root = |n: UBig| {
        Some(n.sqrt_rem())
            .filter(|(_, rest)| rest.is_zero())
            .map(|(root, _)| root)
    };
    let (numerator, denominator) = value.rational()?.into_parts();
    let roots = UBig::try_from(numerator)
        .ok()
        .and_then(root)
        .zip(root(denominator));
    Ok(
        roots
            .map(|(numerator, denominator)| RBig::from_parts(numerator.into(), denominator).into()),
    )
}
