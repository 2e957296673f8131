//! Core Lean's operations on natural numbers.

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;

use super::int::{add, divides, euclidean_div, euclidean_mod, mul, pow, shift_right, sub};
use super::logic::{at_most, less};
use super::{Op, op};
use crate::eval::{Eval, Machine};
use crate::solve::Law;
use crate::value::Value;

const BINARY: &str = "ℕ → ℕ → ℕ";

pub const OPS: &[Op] = &[
    op("Nat.zero", "ℕ", |_, _| Ok(Value::Int(0))),
    op("Nat.succ", "ℕ → ℕ", |m, a| {
        add(m, &[a[0].clone(), Value::Int(1)])
    }),
    op("Nat.add", BINARY, add).law(Law::Add),
    op("Nat.sub", BINARY, |m, a| {
        if a[0] <= a[1] {
            Ok(Value::Int(0))
        } else {
            sub(m, a)
        }
    })
    .law(Law::Monus),
    op("Nat.mul", BINARY, mul).law(Law::Mul),
    op("Nat.div", BINARY, euclidean_div).law(Law::Div),
    op("Nat.mod", BINARY, euclidean_mod).law(Law::Mod),
    op("Nat.pow", BINARY, pow).law(Law::Pow),
    op("Nat.le", "ℕ → ℕ → Prop", at_most)
        .also(&["Nat.ble"])
        .law(Law::Le),
    op("Nat.lt", "ℕ → ℕ → Prop", less)
        .also(&["Nat.blt"])
        .law(Law::Lt),
    op("Nat.dvd", "ℕ → ℕ → Prop", divides)
        .instance_of(&["Dvd.dvd"], &["Nat"])
        .law(Law::Dvd),
    op("Nat.gcd", BINARY, |m, a| Ok(gcd(m, a)?.into())),
    op("Nat.lcm", BINARY, |m, a| {
        let common = gcd(m, a)?.into();
        let reduced = euclidean_div(m, &[a[0].clone(), common])?;
        mul(m, &[reduced, a[1].clone()])
    }),
    op("Nat.land", BINARY, |_, a| {
        bitwise(a, |x, y| x & y, |x, y| x & y)
    }),
    op("Nat.lor", BINARY, |_, a| {
        bitwise(a, |x, y| x | y, |x, y| x | y)
    }),
    op("Nat.xor", BINARY, |_, a| {
        bitwise(a, |x, y| x ^ y, |x, y| x ^ y)
    }),
    op("Nat.shiftLeft", BINARY, |m, a| {
        if a[0] == Value::Int(0) {
            return Ok(Value::Int(0));
        }
        m.reserve_bits(a[0].bits().saturating_add(a[1].count()? as u64))?;
        Ok((a[0].natural()? << a[1].count()?).into())
    }),
    op("Nat.shiftRight", BINARY, shift_right),
    op("Nat.testBit", "ℕ → ℕ → Bool", |_, a| {
        Ok(a[0].natural()?.bit(a[1].count()?).into())
    }),
    op("Nat.log2", "ℕ → ℕ", |_, a| {
        Ok(a[0].bits().saturating_sub(1).into())
    })
    .law(Law::Increasing { unbounded: false }),
];

fn gcd(machine: &mut Machine, args: &[Value]) -> Eval<UBig> {
    let (a, b) = (args[0].natural()?, args[1].natural()?);
    // Quadratic, so the longest numbers would take too long without a look at the limits.
    let bits = args[0].bits().min(args[1].bits());
    machine.reserve_bits(bits.saturating_mul(8))?;
    machine.charge_gcd(bits);
    Ok(if a.is_zero() { b } else { a.gcd(b) })
}

fn bitwise(args: &[Value], word: fn(i64, i64) -> i64, big: fn(UBig, UBig) -> UBig) -> Eval {
    match args {
        [Value::Int(a), Value::Int(b)] => Ok(Value::Int(word(*a, *b))),
        _ => Ok(big(args[0].natural()?, args[1].natural()?).into()),
    }
}
