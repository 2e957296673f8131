//! Fast-growing functions under `%`, `∣` and `≡`, without the long numbers in between.
//!
//! The last argument of each is the modulus. The result is only congruent to the function's value,
//! and so it is that value if the modulus is 0.

use dashu_base::{BitTest, DivRem};
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::modular::Reduced;

use super::{INT_POW, NAT_CHOOSE, NAT_FACTORIAL, NAT_FIB, Op, is_word_prime, op};
use crate::value::{Context, Eval, Value};

operations![
    POW_MOD = op("powMod", sig!(Int -> Nat -> Int -> Int), power).internal(),
    FIB_MOD = op("fibMod", sig!(Nat -> Int -> Nat), fibonacci).internal(),
    FACTORIAL_MOD = op("factorialMod", sig!(Nat -> Int -> Nat), factorial).internal(),
    CHOOSE_MOD = op("chooseMod", sig!(Nat -> Nat -> Int -> Nat), choose).internal(),
];

/// The operation that takes the place of `op` under a modulus, other than a power.
pub fn modular(op: &Op) -> Option<&'static Op> {
    let pairs = [
        (&NAT_FIB, &FIB_MOD),
        (&NAT_FACTORIAL, &FACTORIAL_MOD),
        (&NAT_CHOOSE, &CHOOSE_MOD),
    ];
    pairs.into_iter().find(|own| own.0 == op).map(|own| own.1)
}

fn size(modulus: &Value) -> Eval<UBig> {
    Ok(modulus.integer()?.into_parts().1)
}

/// Accounts for this many products modulo `modulus`.
fn spend_products(cx: &mut Context, count: u64, modulus: &UBig) -> Eval<()> {
    let words = modulus.bit_len().div_ceil(64) as u64;
    Ok(cx.spend(
        count
            .saturating_mul(words * words.isqrt())
            .saturating_add(8),
    )?)
}

fn power(cx: &mut Context, args: &[Value]) -> Eval {
    let (base, exponent, modulus) = (args[0].integer()?, args[1].natural()?, size(&args[2])?);
    if modulus.is_one() {
        return Ok(Value::Int(0));
    } else if modulus.is_zero() || args[0].bits().saturating_mul(args[1].count()? as u64) < 64 {
        return INT_POW.apply(cx, [args[0].clone(), args[1].clone()]);
    }
    spend_products(cx, args[1].bits(), &modulus)?;
    let ring = ConstDivisor::new(modulus);
    Ok(ring.reduce(base).pow(&exponent).residue().into())
}

/// By doubling, as for the number itself.
fn fibonacci(cx: &mut Context, args: &[Value]) -> Eval {
    let (n, modulus) = (args[0].natural()?, size(&args[1])?);
    if modulus.is_zero() {
        return NAT_FIB.apply(cx, [args[0].clone()]);
    }
    spend_products(cx, 4 * args[0].bits(), &modulus)?;
    let ring = ConstDivisor::new(modulus);
    let (mut this, mut next) = (ring.reduce(0u8), ring.reduce(1u8));
    for bit in (0..n.bit_len()).rev() {
        (this, next) = (&this * (&next + &next - &this), this.sqr() + next.sqr());
        if n.bit(bit) {
            (this, next) = (next.clone(), this + next);
        }
    }
    Ok(this.residue().into())
}

/// The product of `count` numbers from `last` downwards.
fn falling<'r>(
    cx: &mut Context,
    ring: &'r ConstDivisor,
    last: usize,
    count: usize,
) -> Eval<Reduced<'r>> {
    // The product itself would have more bits than this, so the same limit keeps the loop short.
    cx.reserve_bits(count as u64)?;
    spend_products(cx, count as u64, &ring.value())?;
    Ok((0..count).fold(ring.reduce(1u8), |product, at| {
        product * ring.reduce(last - at)
    }))
}

fn factorial(cx: &mut Context, args: &[Value]) -> Eval {
    let modulus = size(&args[1])?;
    if modulus.is_zero() {
        return NAT_FACTORIAL.apply(cx, [args[0].clone()]);
    } else if modulus <= args[0].natural()? {
        return Ok(Value::Int(0));
    }
    let (ring, n) = (ConstDivisor::new(modulus), args[0].count()?);
    Ok(falling(cx, &ring, n, n)?.residue().into())
}

/// By Lucas's theorem: modulo a prime, it is the product of the binomials of the digits to that base.
fn choose(cx: &mut Context, args: &[Value]) -> Eval {
    let Some(prime) = usize::try_from(size(&args[2])?)
        .ok()
        .filter(|own| is_word_prime(*own as u64))
    else {
        return NAT_CHOOSE.apply(cx, [args[0].clone(), args[1].clone()]);
    };
    let (ring, mut n, mut k) = (
        ConstDivisor::new(prime.into()),
        args[0].natural()?,
        args[1].natural()?,
    );
    let (mut above, mut below) = (ring.reduce(1u8), ring.reduce(1u8));
    while !k.is_zero() {
        cx.spend(n.bit_len() as u64 / 64)?;
        let (top, bottom);
        ((n, top), (k, bottom)) = (n.div_rem(prime), k.div_rem(prime));
        let Some(other) = top.checked_sub(bottom) else {
            return Ok(Value::Int(0));
        };
        let count = bottom.min(other);
        above *= falling(cx, &ring, top, count)?;
        below *= falling(cx, &ring, count, count)?;
    }
    Ok((above / below).residue().into())
}
