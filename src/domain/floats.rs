//! Floating-point numbers, which are represented by their bits.

use crate::value::{Eval, Interval, Stop, Syntax, Value};

/// For `Float` and then `Float32`: 1, infinity, not a number, -0, -1, minus infinity, the largest, the
/// least normal one, a tenth, and the first whole number whose successor is lost.
static DOUBLES: [u64; 10] = [
    1f64.to_bits(),
    f64::INFINITY.to_bits(),
    f64::NAN.to_bits(),
    (-0f64).to_bits(),
    (-1f64).to_bits(),
    f64::NEG_INFINITY.to_bits(),
    f64::MAX.to_bits(),
    f64::MIN_POSITIVE.to_bits(),
    0.1f64.to_bits(),
    9_007_199_254_740_992f64.to_bits(),
];
static SINGLES: [u64; 10] = [
    1f32.to_bits() as u64,
    f32::INFINITY.to_bits() as u64,
    f32::NAN.to_bits() as u64,
    (-0f32).to_bits() as u64,
    (-1f32).to_bits() as u64,
    f32::NEG_INFINITY.to_bits() as u64,
    f32::MAX.to_bits() as u64,
    f32::MIN_POSITIVE.to_bits() as u64,
    0.1f32.to_bits() as u64,
    16_777_216f32.to_bits() as u64,
];

/// The bits of the floats at which arithmetic goes wrong, if the interval is that of a float's bits.
pub fn special_floats(interval: &Interval) -> &'static [u64] {
    match interval
        .high
        .as_ref()
        .and_then(|high| u64::try_from(high).ok())
    {
        Some(u64::MAX) => &DOUBLES,
        Some(high) if high == u64::from(u32::MAX) => &SINGLES,
        _ => &[],
    }
}

/// As a literal, if that is short and Lean reads it as the same bits.
pub(super) fn print_float(type_name: &str, bits: &Value) -> Eval<Syntax> {
    let bits = u64::try_from(bits.natural()?).map_err(|_| Stop::undefined())?;
    let number = match type_name {
        "Float" => f64::from_bits(bits),
        _ => f32::from_bits(bits as u32).into(),
    };
    // A small multiple of a power of 2 has an exact decimal form, so no rounding comes into it.
    let is_plain = number.abs() < 1e15 && (number * 1024.0).fract() == 0.0;
    Ok(match number {
        _ if number.is_nan() => Syntax::term("0.0 / 0.0"),
        f64::INFINITY => Syntax::term("1.0 / 0.0"),
        f64::NEG_INFINITY => Syntax::term("-1.0 / 0.0"),
        _ if is_plain && number.is_sign_negative() => Syntax::term(format!("{number:?}")),
        _ if is_plain => Syntax::atom(format!("{number:?}")),
        _ => Syntax::term(format!("{type_name}.ofBits {bits:#x} /- {number:?} -/")),
    })
}
