//! Integers, and the arithmetic that all number types share.

use dashu_base::{Abs, DivEuclid, RemEuclid};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::logic::{at_most, less};
use super::{Op, identity, op};
use crate::eval::{Eval, Machine};
use crate::solve::Law;
use crate::value::Value;

const BINARY: &str = "ℤ → ℤ → ℤ";

pub const OPS: &[Op] = &[
    op("Int.ofNat", "ℕ → ℤ", identity).law(Law::Cast),
    op("Int.negSucc", "ℕ → ℤ", |m, a| {
        sub(m, &[Value::Int(-1), a[0].clone()])
    }),
    op("Int.add", BINARY, add).law(Law::Add),
    op("Int.sub", BINARY, sub).law(Law::Sub),
    op("Int.mul", BINARY, mul).law(Law::Mul),
    op("Int.neg", "ℤ → ℤ", neg).law(Law::Neg),
    op("Int.pow", "ℤ → ℕ → ℤ", pow).law(Law::Pow),
    op("Int.ediv", BINARY, euclidean_div).law(Law::Div),
    op("Int.emod", BINARY, euclidean_mod).law(Law::Mod),
    op("Int.tdiv", BINARY, |m, a| {
        divide(m, a, Value::Int(0), i64::checked_div, |x, y| x / y)
    }),
    op("Int.tmod", BINARY, |m, a| {
        divide(m, a, a[0].clone(), i64::checked_rem, |x, y| x % y)
    }),
    op("Int.shiftRight", "ℤ → ℕ → ℤ", shift_right),
    op("Int.le", "ℤ → ℤ → Prop", at_most).law(Law::Le),
    op("Int.lt", "ℤ → ℤ → Prop", less).law(Law::Lt),
    op("Int.dvd", "ℤ → ℤ → Prop", divides)
        .instance_of(&["Dvd.dvd"], &["Int"])
        .law(Law::Dvd),
    op("Int.natAbs", "ℤ → ℕ", abs).law(Law::Abs),
    op("Int.toNat", "ℤ → ℕ", |_, a| {
        Ok(a[0].clone().max(Value::Int(0)))
    }),
    op("abs", "α → α", abs)
        .at(&["Int", "Rat", "Real"])
        .law(Law::Abs),
    op("Even", "α → Prop", |m, a| {
        divides(m, &[Value::Int(2), a[0].clone()])
    })
    .at(&["Nat", "Int"]),
    op("Odd", "α → Prop", |m, a| {
        Ok((euclidean_mod(m, &[a[0].clone(), Value::Int(2)])? == Value::Int(1)).into())
    })
    .at(&["Nat", "Int"]),
];

/// Fractions are reduced at each step, which takes quadratic time, so they may not grow as far.
pub(super) const FRACTION_COST: u64 = 8;

#[inline(always)]
fn ring(
    machine: &mut Machine,
    args: &[Value],
    word: impl Fn(i64, i64) -> Option<i64>,
    integer: fn(IBig, IBig) -> IBig,
    fraction: fn(RBig, RBig) -> RBig,
) -> Eval {
    if let [Value::Int(a), Value::Int(b)] = args
        && let Some(result) = word(*a, *b)
    {
        return Ok(Value::Int(result));
    }
    beyond_words(machine, args, integer, fraction)
}

#[inline(never)]
fn beyond_words(
    machine: &mut Machine,
    args: &[Value],
    integer: fn(IBig, IBig) -> IBig,
    fraction: fn(RBig, RBig) -> RBig,
) -> Eval {
    let bits = args[0].bits().max(args[1].bits());
    if args.iter().any(|arg| matches!(arg, Value::Ratio(_))) {
        machine.reserve_bits(bits * FRACTION_COST)?;
        machine.charge(120);
        machine.charge_gcd(bits);
        return Ok(fraction(args[0].rational()?, args[1].rational()?).into());
    }
    machine.reserve_bits(bits)?;
    Ok(integer(args[0].integer()?, args[1].integer()?).into())
}

pub(super) fn add(machine: &mut Machine, args: &[Value]) -> Eval {
    ring(machine, args, i64::checked_add, |a, b| a + b, |a, b| a + b)
}

pub(super) fn sub(machine: &mut Machine, args: &[Value]) -> Eval {
    ring(machine, args, i64::checked_sub, |a, b| a - b, |a, b| a - b)
}

pub(super) fn mul(machine: &mut Machine, args: &[Value]) -> Eval {
    if let [Value::Big(_), Value::Big(_)] = args {
        machine.charge_product(args[0].bits(), args[1].bits());
    }
    ring(machine, args, i64::checked_mul, |a, b| a * b, |a, b| a * b)
}

pub(super) fn neg(machine: &mut Machine, args: &[Value]) -> Eval {
    sub(machine, &[Value::Int(0), args[0].clone()])
}

fn abs(_: &mut Machine, args: &[Value]) -> Eval {
    match args[0] {
        Value::Int(n) => Ok(n.unsigned_abs().into()),
        _ => Ok(args[0].rational()?.abs().into()),
    }
}

pub(super) fn pow(machine: &mut Machine, args: &[Value]) -> Eval {
    let exponent = args[1].count()?;
    if let Value::Int(base) = args[0] {
        if let Some(result) = u32::try_from(exponent)
            .ok()
            .and_then(|e| base.checked_pow(e))
        {
            return Ok(Value::Int(result));
        }
        if (-1..=1).contains(&base) {
            let is_even = divides(machine, &[Value::Int(2), args[1].clone()])?.as_bool()?;
            return Ok(Value::Int(if is_even { base * base } else { base }));
        }
    }
    let cost = if matches!(args[0], Value::Ratio(_)) {
        FRACTION_COST
    } else {
        1
    };
    // At least half the true length, which is close enough for a limit.
    let bits = args[0].bits().saturating_sub(1).max(1);
    machine.reserve_bits((bits * cost).saturating_mul(exponent as u64))?;
    machine.charge(150);
    machine.charge_product(bits * exponent as u64 / 2, bits * exponent as u64 / 2);
    let (numerator, denominator) = args[0].rational()?.into_parts();
    if denominator.is_one() {
        return Ok(numerator.pow(exponent).into());
    }
    Ok(RBig::from_parts(numerator.pow(exponent), denominator.pow(exponent)).into())
}

#[inline(always)]
fn divide(
    machine: &mut Machine,
    args: &[Value],
    by_zero: Value,
    word: impl Fn(i64, i64) -> Option<i64>,
    big: fn(IBig, IBig) -> IBig,
) -> Eval {
    match args {
        [_, Value::Int(0)] => return Ok(by_zero),
        [Value::Int(a), Value::Int(b)] => {
            if let Some(result) = word(*a, *b) {
                return Ok(Value::Int(result));
            }
        }
        _ => {
            let (dividend, divisor) = (args[0].bits(), args[1].bits());
            machine.charge_product(2 * dividend.saturating_sub(divisor), divisor);
            machine.spend(4 + dividend / 256)?;
        }
    }
    Ok(big(args[0].integer()?, args[1].integer()?).into())
}

pub(super) fn euclidean_div(machine: &mut Machine, args: &[Value]) -> Eval {
    divide(
        machine,
        args,
        Value::Int(0),
        i64::checked_div_euclid,
        |a, b| a.div_euclid(b),
    )
}

pub(super) fn euclidean_mod(machine: &mut Machine, args: &[Value]) -> Eval {
    divide(
        machine,
        args,
        args[0].clone(),
        i64::checked_rem_euclid,
        |a, b| a.rem_euclid(b).into(),
    )
}

pub(super) fn divides(machine: &mut Machine, args: &[Value]) -> Eval {
    Ok((euclidean_mod(machine, &[args[1].clone(), args[0].clone()])? == Value::Int(0)).into())
}

pub(super) fn shift_right(_: &mut Machine, args: &[Value]) -> Eval {
    let distance = args[1].count()?.min(args[0].bits() as usize + 1);
    match args[0] {
        Value::Int(n) => Ok(Value::Int(n >> distance.min(63))),
        _ => Ok((args[0].integer()? >> distance).into()),
    }
}
