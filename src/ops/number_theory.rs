//! Mathlib's primes, divisors and counting functions.

use dashu_base::{BitTest, Gcd, SquareRoot};
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;

use super::int::{add, mul, sub};
use super::{Inline, Transfer, is_word_prime, op, word_factors};
use crate::limits::Limit;
use crate::value::{Answer, Context, Eval, Value};

operations![
    NAT_PRIME = op("Nat.Prime", sig!(Nat -> Prop), |cx, a| {
        Ok(is_prime(cx, &a[0].natural()?)?.into())
    })
    .transfer(Transfer::Prime)
    .on_words(on_words!(|a, _| Some(
        is_word_prime(a.unsigned_abs()).into()
    ))),
    PRIME = op("Prime", sig!(Int -> Prop), |cx, a| {
        Ok(is_prime(cx, &a[0].integer()?.into_parts().1)?.into())
    })
    .also(&["Irreducible"])
    .at(&["Nat", "Int"])
    .on_words(on_words!(|a, _| Some(
        is_word_prime(a.unsigned_abs()).into()
    ))),
    SQUAREFREE = op("Squarefree", sig!(Int -> Prop), |cx, a| {
        let magnitude = Value::from(a[0].integer()?.into_parts().1);
        let is_repeated = |(_, exponent): &(Value, usize)| *exponent > 1;
        Ok((a[0] != Value::Int(0) && !factors(cx, &magnitude)?.iter().any(is_repeated)).into())
    })
    .at(&["Nat", "Int"])
    .on_words(on_words!(|a, _| {
        let factors = word_factors(a.unsigned_abs());
        Some((a != 0 && factors.iter().all(|own| own.1 == 1)).into())
    })),
    NAT_MIN_FAC = op("Nat.minFac", sig!(Nat -> Nat), |cx, a| match a[0] {
        Value::Int(0) => Ok(Value::Int(2)),
        _ => Ok(factors(cx, &a[0])?
            .into_iter()
            .next()
            .map_or(Value::Int(1), |f| f.0)),
    })
    .on_words(on_words!(|a, _| match a {
        0 => Some(2),
        _ => Some(
            word_factors(a.try_into().ok()?)
                .first()
                .map_or(1, |own| own.0 as i64)
        ),
    })),
    NAT_PRIME_FACTORS_LIST = op("Nat.primeFactorsList", sig!(Nat -> (List Nat)), |cx, a| {
        let repeated = factors(cx, &a[0])?
            .into_iter()
            .flat_map(|(p, count)| vec![p; count]);
        Ok(Value::list(repeated.collect()))
    }),
    NAT_PRIME_FACTORS = op("Nat.primeFactors", sig!(Nat -> (Finset Nat)), |cx, a| {
        Ok(Value::list(
            factors(cx, &a[0])?.into_iter().map(|f| f.0).collect(),
        ))
    }),
    NAT_DIVISORS = op("Nat.divisors", sig!(Nat -> (Finset Nat)), |cx, a| {
        Ok(Value::list(divisors(cx, &a[0])?))
    })
    .inline(Inline::Divisors { proper: false }),
    NAT_PROPER_DIVISORS = op("Nat.properDivisors", sig!(Nat -> (Finset Nat)), |cx, a| {
        let mut all = divisors(cx, &a[0])?;
        all.pop();
        Ok(Value::list(all))
    })
    .inline(Inline::Divisors { proper: true }),
    NAT_TOTIENT =
        op("Nat.totient", sig!(Nat -> Nat), totient).on_words(on_words!(|a, _| word_totient(a))),
    PADIC_VAL_NAT = op("padicValNat", sig!(Nat -> Nat -> Nat), |cx, a| {
        Ok(valuation(cx, &a[0].natural()?, a[1].natural()?)?.0.into())
    })
    .on_words(on_words!(|p, n| {
        let quotients = std::iter::successors(Some(n), |own| own.checked_div(p));
        Some(
            quotients
                .take_while(|own| p > 1 && *own != 0 && own % p == 0)
                .count() as i64,
        )
    })),
    NAT_FACTORIAL = op("Nat.factorial", sig!(Nat -> Nat), factorial)
        .on_words(on_words!(|a, _| (1..=a).try_fold(1, i64::checked_mul)))
        .transfer(Transfer::Increasing { unbounded: true }),
    NAT_CHOOSE = op("Nat.choose", sig!(Nat -> Nat -> Nat), choose).on_words(on_words!(word_choose)),
    NAT_FIB = op("Nat.fib", sig!(Nat -> Nat), fibonacci)
        .on_words(on_words!(|a, _| {
            let step = |(last, this): (i64, i64), _| Some((this, this.checked_add(last)?));
            Some((0..a).try_fold((1, 0), step)?.1)
        }))
        .transfer(Transfer::Increasing { unbounded: true }),
    NAT_SQRT = op("Nat.sqrt", sig!(Nat -> Nat), |_, a| {
        Ok(a[0].natural()?.sqrt().into())
    })
    .transfer(Transfer::Increasing { unbounded: false })
    .on_words(on_words!(|a, _| a.checked_isqrt())),
    NAT_LOG = op("Nat.log", sig!(Nat -> Nat -> Nat), |_, a| {
        let (base, n) = (a[0].natural()?, a[1].natural()?);
        Ok(if base <= UBig::ONE || n.is_zero() {
            0
        } else {
            n.ilog(&base)
        }
        .into())
    })
    .on_words(on_words!(|base, n| Some(
        n.checked_ilog(base).unwrap_or(0).into()
    ))),
    NAT_DIGITS = op("Nat.digits", sig!(Nat -> Nat -> (List Nat)), digits),
];

/// Below 2⁸¹, a number that passes Miller–Rabin for these bases is prime (Sorenson and Webster).
const WITNESSES: [u8; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
const PROVEN_BITS: usize = 81;
/// One modular power of this length takes a fraction of a second.
const LONGEST_TESTED: usize = 8192;
const LARGEST_TRIAL_DIVISOR: u32 = 1 << 16;
/// Enough to find most primes below 2³².
const MOST_RHO_STEPS: u64 = 1 << 18;

/// A longer number that passes the test is only probably prime, which is inexact.
fn is_prime(cx: &mut Context, n: &UBig) -> Eval<bool> {
    if let Ok(word) = u64::try_from(n) {
        return Ok(is_word_prime(word));
    }
    if (2..1000u32).any(|d| n % d == 0) {
        return Ok(false);
    }
    if n.bit_len() > LONGEST_TESTED {
        return Err(Limit::NumberSize.into());
    }
    let below = n - UBig::ONE;
    let twos = below.trailing_zeros().unwrap_or(0);
    let ring = ConstDivisor::new(n.clone());
    let (one, minus_one) = (ring.reduce(1u8), ring.reduce(below.clone()));
    for witness in WITNESSES {
        cx.spend(n.bit_len().pow(2) as u64 / 64)?;
        let first = ring.reduce(witness).pow(&(&below >> twos));
        let mut squares = std::iter::successors(Some(first.clone()), |x| Some(x.sqr())).take(twos);
        if first != one && !squares.any(|x| x == minus_one) {
            return Ok(false);
        }
    }
    // Lucas and Lehmer's test decides for one less than a power of 2.
    if n.count_ones() == n.bit_len() {
        cx.spend(n.bit_len().pow(2) as u64 / 64)?;
        let last = (2..n.bit_len()).fold(ring.reduce(4u8), |own, _| own.sqr() - ring.reduce(2u8));
        return Ok(last.residue().is_zero());
    }
    Ok(cx.accept(Answer::exactly(true).given(n.bit_len() <= PROVEN_BITS)))
}

/// How often `p` divides `n`, and what is left. It is 0 where there is no largest such power.
fn valuation(cx: &mut Context, p: &UBig, mut n: UBig) -> Eval<(usize, UBig)> {
    let mut count = 0;
    while *p > UBig::ONE && !n.is_zero() && (&n % p).is_zero() {
        cx.spend(1 + n.bit_len() as u64 / 64)?;
        n /= p;
        count += 1;
    }
    Ok((count, n))
}

/// The primes of `n` in ascending order, with their exponents. 0 has none.
fn factors(cx: &mut Context, n: &Value) -> Eval<Vec<(Value, usize)>> {
    let (mut rest, mut found) = (n.natural()?, Vec::new());
    for divisor in 2..LARGEST_TRIAL_DIVISOR {
        if let Ok(word) = u64::try_from(&rest) {
            cx.spend(if word >> 32 == 0 { 16 } else { 2048 })?;
            let primes = word_factors(word).into_iter();
            found.extend(primes.map(|(prime, count)| (prime.into(), count)));
            return Ok(found);
        }
        cx.spend(1 + rest.bit_len() as u64 / 512)?;
        let count;
        (count, rest) = valuation(cx, &divisor.into(), rest)?;
        found.extend((count > 0).then_some((u64::from(divisor).into(), count)));
    }
    while !rest.is_one() {
        let mut prime = rest.clone();
        while let Some(factor) = proper_factor(cx, &prime)? {
            prime = factor;
        }
        let count;
        (count, rest) = valuation(cx, &prime, rest)?;
        found.push((prime.into(), count));
    }
    found.sort_unstable();
    Ok(found)
}

/// A factor other than 1 and `n`, unless `n` is prime. By Pollard's rho method: modulo a prime `p` of
/// `n`, the sequence `x ↦ x² + c` repeats after about `√p` steps.
fn proper_factor(cx: &mut Context, n: &UBig) -> Eval<Option<UBig>> {
    const BATCH: u64 = 64;
    if let Ok(word) = u64::try_from(n) {
        return Ok(word_factors(word)
            .first()
            .map(|own| own.0)
            .filter(|own| *own < word)
            .map(UBig::from));
    }
    if n.bit_len() <= LONGEST_TESTED && is_prime(cx, n)? {
        return Ok(None);
    }
    let (ring, bits) = (ConstDivisor::new(n.clone()), n.bit_len() as u64);
    for constant in (1..=3u8).map(|own| ring.reduce(own)) {
        let (mut x, mut mark, mut product) = (ring.reduce(2u8), ring.reduce(2u8), ring.reduce(1u8));
        for step in 1..=MOST_RHO_STEPS {
            x = x.sqr() + &constant;
            product *= &x - &mark;
            if step.is_power_of_two() {
                mark = x.clone();
            }
            if step.is_multiple_of(BATCH) {
                cx.charge_product(4 * BATCH * bits, bits);
                cx.charge_gcd(bits);
                cx.spend(8 * BATCH)?;
                match product.residue().gcd(n) {
                    common if common == *n => break,
                    common if !common.is_one() => return Ok(Some(common)),
                    _ if step == MOST_RHO_STEPS => return Err(Limit::NumberSize.into()),
                    _ => {}
                }
            }
        }
    }
    Err(Limit::NumberSize.into())
}

/// In ascending order. 0 has none.
pub fn divisors(cx: &mut Context, n: &Value) -> Eval<Vec<Value>> {
    let mut found = if *n == Value::Int(0) {
        Vec::new()
    } else {
        vec![Value::Int(1)]
    };
    for (prime, exponent) in factors(cx, n)? {
        let more = found.len().saturating_mul(exponent);
        cx.reserve(more)?;
        for at in 0..more {
            found.push(mul(cx, &[found[at].clone(), prime.clone()])?);
        }
    }
    found.sort_unstable();
    Ok(found)
}

fn totient(cx: &mut Context, args: &[Value]) -> Eval {
    let mut result = args[0].natural()?;
    for (prime, _) in factors(cx, &args[0])? {
        result -= &result / prime.natural()?;
    }
    Ok(result.into())
}

fn word_totient(n: i64) -> Option<i64> {
    let primes = word_factors(n.try_into().ok()?).into_iter();
    Some(primes.fold(n, |rest, (prime, _)| rest - rest / prime as i64))
}

/// The product of `count` numbers from `first` on, split in halves to keep the factors alike.
fn rising_product(cx: &mut Context, first: &Value, count: usize) -> Eval {
    match count {
        0 => Ok(Value::Int(1)),
        1 => Ok(first.clone()),
        _ => {
            let middle = add(cx, &[first.clone(), (count / 2).into()])?;
            let low = rising_product(cx, first, count / 2)?;
            let high = rising_product(cx, &middle, count - count / 2)?;
            mul(cx, &[low, high])
        }
    }
}

fn factorial(cx: &mut Context, args: &[Value]) -> Eval {
    let n = args[0].count()?;
    cx.reserve_bits((n as u64).saturating_mul(args[0].bits().saturating_sub(2)))?;
    rising_product(cx, &Value::Int(1), n)
}

fn choose(cx: &mut Context, args: &[Value]) -> Eval {
    if args[0] < args[1] {
        return Ok(Value::Int(0));
    }
    let k = sub(cx, args)?.min(args[1].clone());
    cx.reserve_bits((k.count()? as u64).saturating_mul(args[0].bits()))?;
    let first = (args[0].integer()? - k.integer()? + 1u8).into();
    let product = rising_product(cx, &first, k.count()?)?;
    Ok((product.integer()? / factorial(cx, &[k])?.integer()?).into())
}

/// The binomials on the way only grow, so the loop soon ends, one way or the other.
fn word_choose(n: i64, k: i64) -> Option<i64> {
    if k > n {
        return Some(0);
    }
    (0..k.min(n.checked_sub(k)?)).try_fold(1, |own, at| {
        (i128::from(own) * i128::from(n - at) / i128::from(at + 1))
            .try_into()
            .ok()
    })
}

/// By doubling: F(2k) = F(k) (2 F(k+1) - F(k)), and F(2k+1) = F(k)² + F(k+1)².
fn fibonacci(cx: &mut Context, args: &[Value]) -> Eval {
    let n = args[0].count()?;
    cx.reserve_bits(n as u64 / 3 * 2)?;
    cx.charge(60 * args[0].bits());
    cx.charge_product(n as u64, n as u64);
    let (mut this, mut next) = (UBig::ZERO, UBig::ONE);
    for bit in (0..args[0].bits()).rev() {
        (this, next) = (&this * ((&next << 1) - &this), this.sqr() + next.sqr());
        if n >> bit & 1 == 1 {
            (this, next) = (next.clone(), this + next);
        }
    }
    Ok(this.into())
}

/// Least significant first. Base 0 has one digit, and base 1 is a tally.
fn digits(cx: &mut Context, args: &[Value]) -> Eval {
    use dashu_base::DivRem;
    let (base, mut n) = (args[0].natural()?, args[1].natural()?);
    if base.is_one() {
        return Ok(Value::list(
            cx.map(0..args[1].count()?, |_, _| Ok(Value::Int(1)))?,
        ));
    }
    let mut found = Vec::new();
    while !n.is_zero() {
        cx.spend(1 + n.bit_len() as u64 / 512)?;
        let digit;
        (n, digit) = if base.is_zero() {
            (UBig::ZERO, n)
        } else {
            n.div_rem(&base)
        };
        found.push(digit.into());
    }
    Ok(Value::list(found))
}
