//! What programs need of Lean's runtime: the bytes of a string, and the library functions that the
//! logic leaves opaque. Those are known by their C symbols, and a range says that they were used.

use itertools::Itertools;

use super::op;
use crate::value::{Context, Eval, Stop, Value};

/// Lean seeds the hash of a string or a byte array with this.
const HASH_SEED: u64 = 11;

operations![
    STRING_ENCODE = op("String.encode", sig!((List Nat) -> (List Nat)), |cx, a| {
        let bytes = text(cx, &a[0])?.into_bytes();
        Ok(Value::list(
            cx.map(bytes, |_, own| Ok(u64::from(own).into()))?,
        ))
    })
    .internal(),
    STRING_DECODE = op("String.decode", sig!((List Nat) -> (List Nat)), |cx, a| {
        let decoded = String::from_utf8(bytes(cx, &a[0])?);
        Ok(string(&decoded.map_err(|_| Stop::undefined())?))
    })
    .internal(),
    STRING_IS_VALID = op("String.isValid", sig!((List Nat) -> Prop), |cx, a| {
        Ok(str::from_utf8(&bytes(cx, &a[0])?).is_ok().into())
    })
    .internal(),
    EXTERN = op("extern", sig!((List Nat) -> (List A) -> B), |cx, a| {
        let symbol = text(cx, &a[0])?;
        let unknown = || Stop::unsupported(format!("the runtime's function `{symbol}`"));
        call(cx, &symbol, a[1].items()?)?.ok_or_else(unknown)
    })
    .internal(),
];

fn word(value: &Value) -> Eval<u64> {
    value.natural()?.try_into().map_err(|_| Stop::undefined())
}

fn text(cx: &mut Context, string: &Value) -> Eval<String> {
    cx.reserve(string.length()?)?;
    let character = |code| {
        u32::try_from(word(code)?)
            .ok()
            .and_then(char::from_u32)
            .ok_or_else(Stop::undefined)
    };
    string.parts().map(character).collect()
}

fn bytes(cx: &mut Context, array: &Value) -> Eval<Vec<u8>> {
    cx.reserve(array.length()?)?;
    array.parts().map(|own| Ok(word(own)? as u8)).try_collect()
}

fn string(text: &str) -> Value {
    Value::list(text.chars().map(|own| u64::from(own).into()).collect())
}

fn call(cx: &mut Context, symbol: &str, args: &[Value]) -> Eval<Option<Value>> {
    let hash = |bytes: &[u8]| murmur2::murmur64a(bytes, HASH_SEED).into();
    Ok(Some(match (symbol, args) {
        ("lean_system_platform_nbits", _) => Value::Int(64),
        ("lean_string_hash", [string]) => hash(text(cx, string)?.as_bytes()),
        ("lean_byte_array_hash", [array]) => hash(&bytes(cx, array)?),
        ("lean_uint64_mix_hash", [a, b]) => {
            const MULTIPLIER: u64 = 0xc6a4_a793_5bd1_e995;
            let b = word(b)?.wrapping_mul(MULTIPLIER);
            (word(a)? ^ b ^ (b >> 47) ^ MULTIPLIER)
                .wrapping_mul(MULTIPLIER)
                .into()
        }
        (_, [first, rest @ ..]) => return on_floats(symbol, first, rest.first()),
        _ => return Ok(None),
    }))
}

/// Lean's floats have only one value that is not a number.
fn double(number: f64) -> Value {
    if number.is_nan() { f64::NAN } else { number }
        .to_bits()
        .into()
}

fn single(number: f32) -> Value {
    u64::from(if number.is_nan() { f32::NAN } else { number }.to_bits()).into()
}

/// C's function of this name, at one width. One of a single argument ignores the second. Rust computes
/// `asinh`, `acosh`, `atanh` and `cbrt` in its own way, so those are left out.
macro_rules! from_c {
    ($name:expr, $x:expr, $y:expr) => {
        from_c!($name, $x, $y; sin cos tan asin acos atan sinh cosh tanh exp exp2 log2 log10 ceil floor round)
    };
    ($name:expr, $x:expr, $y:expr; $($method:ident)*) => {
        match $name {
            $(stringify!($method) => Some($x.$method()),)*
            "log" => Some($x.ln()),
            "pow" => Some($x.powf($y)),
            "atan2" => Some($x.atan2($y)),
            _ => None,
        }
    };
}

fn on_floats(symbol: &str, first: &Value, second: Option<&Value>) -> Eval<Option<Value>> {
    let Ok(bits) = word(first) else {
        return Ok(None);
    };
    let other = second.and_then(|own| word(own).ok()).unwrap_or(0);
    let (wide, narrow) = (f64::from_bits(bits), f32::from_bits(bits as u32));
    let Some((from, to)) = symbol
        .strip_prefix("lean_")
        .and_then(|own| own.split_once("_to_"))
    else {
        let narrowed = || {
            from_c!(
                symbol.strip_suffix('f')?,
                narrow,
                f32::from_bits(other as u32)
            )
            .map(single)
        };
        return Ok(from_c!(symbol, wide, f64::from_bits(other))
            .map(double)
            .or_else(narrowed));
    };
    // The bits that a signed word of this type leaves unused, of 64.
    let unused = |name: &str| match name {
        "isize" => Some(0),
        _ => 64u32.checked_sub(
            name.strip_prefix("int")?
                .parse()
                .ok()
                .filter(|own| *own > 0)?,
        ),
    };
    let number = match from {
        "float" => wide,
        "float32" => narrow.into(),
        _ => {
            let signed = unused(from).map(|unused| (bits << unused) as i64 >> unused);
            return Ok(signed.map(|own| {
                if to == "float" {
                    double(own as f64)
                } else {
                    single(own as f32)
                }
            }));
        }
    };
    Ok(match to {
        "float" => Some(double(number)),
        "float32" => Some(single(number as f32)),
        "string" => Some(string(&format!("{number:.6}"))),
        _ => unused(to).map(|unused| {
            let saturated = (number as i64).clamp(i64::MIN >> unused, i64::MAX >> unused);
            (saturated as u64 & u64::MAX >> unused).into()
        }),
    })
}
