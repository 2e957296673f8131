//! Enclosures against a second library, and exact answers against floats.

use std::cmp::Ordering;

use astro_float::{BigFloat, Consts, Radix, RoundingMode};
use dashu_ratio::RBig;
use fastrand::Rng;

use super::enclosure::{Enclosure, End, Precision};
use super::form::ratio;
use super::{Calculator, Real, Signs, Work};
use crate::limits::{Budget, Limits, Meter};

/// Gives the result, and whether it is exact.
fn calculate<T>(work: impl FnOnce(&mut Calculator) -> Work<T>) -> (T, bool) {
    let budget = Budget::new(&Limits::default());
    let mut meter = Meter::new(&budget);
    let mut calculator = Calculator::new(&mut meter);
    (work(&mut calculator).unwrap(), calculator.exact)
}

/// A term in reverse Polish notation: `2 sqrt 1 +`.
fn evaluate(c: &mut Calculator, text: &str) -> Work {
    let mut stack: Vec<Real> = Vec::new();
    for word in text.split(' ') {
        let mut pop = || stack.pop().unwrap();
        let next = match word {
            "+" | "-" | "*" | "/" | "^" => match (pop(), pop(), word) {
                (b, a, "+") => c.add(&a, &b)?,
                (b, a, "-") => c.sub(&a, &b)?,
                (b, a, "*") => c.mul(&a, &b)?,
                (b, a, "/") => c.div(&a, &b)?,
                (b, a, _) => c.rpow(&a, &b)?,
            },
            "sqrt" => c.sqrt(&pop())?,
            "exp" => c.exp(&pop())?,
            "log" => c.log(&pop())?,
            "sin" | "cos" => c.sin_cos(&pop())?[usize::from(word == "cos")].clone(),
            "arcsin" => c.arcsin(&pop())?,
            "arctan" => c.arctan(&pop())?,
            "gamma" => c.gamma(&pop())?,
            "pi" => Real::pi(),
            _ => word.parse::<RBig>().unwrap().into(),
        };
        stack.push(next);
    }
    Ok(stack.remove(0))
}

fn compare(left: &str, right: &str) -> (Ordering, bool) {
    calculate(|c| {
        let (left, right) = (evaluate(c, left)?, evaluate(c, right)?);
        c.compare(&left, &right)
    })
}

#[test]
fn enclosures_hold_the_values_of_a_second_library() {
    const BITS: usize = 1024;
    let (mut rng, mut constants, mode) = (
        Rng::with_seed(1),
        Consts::new().unwrap(),
        RoundingMode::ToEven,
    );
    for round in 0..120 {
        let precision = Precision([64, 256, 100][round % 3]);
        let x = RBig::from_parts(
            rng.i64(1..1 << rng.clone().u32(1..24)).into(),
            rng.u64(1..1 << 14).into(),
        );
        let mut convert = |end: &End| {
            let whole = BigFloat::parse(
                &end.significand().to_string(),
                Radix::Dec,
                BITS,
                mode,
                &mut constants,
            );
            let scale = BigFloat::from_u8(2, BITS).powi(end.exponent().unsigned_abs(), BITS, mode);
            if end.exponent() < 0 {
                whole.div(&scale, BITS, mode)
            } else {
                whole.mul(&scale, BITS, mode)
            }
        };
        let theirs = convert(&End::new(x.numerator().clone(), 0)).div(
            &convert(&End::new(x.denominator().clone().into(), 0)),
            BITS,
            mode,
        );
        let ours = precision.fraction(&x).unwrap();
        let found = [
            precision.exp(&precision.inverse(&ours.neg()).unwrap()),
            precision.log(&ours),
            precision.sin_or_cos(&ours, true),
            precision.sin_or_cos(&ours, false),
            precision.arctan(&ours),
            precision.power(&ours, &ratio(1, 2)),
            precision.power(&ours, &ratio(-2, 3)),
            precision.power(&ours, &ratio(1, 32)),
            precision.pi(),
        ];
        let found = found.map(|own| {
            own.map(|own: Enclosure| ([&own.low, &own.high].map(&mut convert), own))
                .unwrap()
        });
        let expected = [
            theirs
                .neg()
                .reciprocal(BITS, mode)
                .exp(BITS, mode, &mut constants),
            theirs.ln(BITS, mode, &mut constants),
            theirs.sin(BITS, mode, &mut constants),
            theirs.cos(BITS, mode, &mut constants),
            theirs.atan(BITS, mode, &mut constants),
            theirs.sqrt(BITS, mode),
            theirs
                .cbrt(BITS, mode)
                .powi(2, BITS, mode)
                .reciprocal(BITS, mode),
            (0..5).fold(theirs.clone(), |own, _| own.sqrt(BITS, mode)),
            constants.pi(BITS, mode),
        ];
        for (at, (([low, high], own), value)) in found.iter().zip(&expected).enumerate() {
            assert!(low <= value && value <= high, "function {at} at {x}");
            assert!(
                own.spread() < own.magnitude().max(0) + 32 - precision.0 as isize,
                "function {at} at {x} is wide"
            );
        }
    }
}

#[test]
fn identities_are_exact() {
    for (left, right) in [
        ("2 sqrt 3 sqrt +", "5 2 6 sqrt * + sqrt"),
        ("2 5 sqrt + 1/3 ^ 5 sqrt 2 - 1/3 ^ -", "1"),
        ("32 log 4 log /", "5/2"),
        ("36 log 6 log /", "2"),
        ("2 3 log 2 log / ^", "3"),
        ("-8 1/3 ^", "1"),
        ("0 0 ^ 0 -1/2 ^ + -4 sqrt + 0 log +", "1"),
        ("-2 log", "2 log"),
        ("pi 7 / cos pi 2/7 * cos - pi 3/7 * cos +", "1/2"),
        ("1 sin 2 ^ 1 cos 2 ^ +", "1"),
        ("1/3 arcsin sin 2 arcsin +", "1/3 pi 2 / +"),
        ("2 3 sqrt - arctan", "pi 12 /"),
        ("-3/2 gamma -2 gamma + 5 gamma +", "pi sqrt 4/3 * 24 +"),
        ("1 pi 1 + / pi pi 1 + / +", "1"),
    ] {
        assert_eq!(compare(left, right), (Ordering::Equal, true), "{left}");
    }
}

#[test]
fn agreement_of_digits_is_not_equality() {
    assert_eq!(
        compare("2 sin", "1 sin 1 cos * 2 *"),
        (Ordering::Equal, false)
    );
    // The reflection formula, which holds the enclosure of Γ to 256 bits.
    assert_eq!(
        compare("1/3 gamma 2/3 gamma *", "2 pi * 3 sqrt /"),
        (Ordering::Equal, false)
    );
    assert_eq!(
        compare("pi 163 sqrt * exp", "262537412640768744"),
        (Ordering::Less, true)
    );
    assert_eq!(compare("10 -200 ^ cos", "1"), (Ordering::Less, true));
    assert_eq!(
        compare("2 sqrt 10 -300 ^ + sqrt", "2 1/4 ^"),
        (Ordering::Greater, true)
    );
}

/// A term, with its value in floats by Mathlib's conventions.
fn random_term(rng: &mut Rng, depth: u32) -> (String, f64) {
    if depth == 0 {
        let (top, bottom) = (rng.i32(-6..=12), rng.u32(1..4));
        return if top == 12 {
            ("pi".into(), std::f64::consts::PI)
        } else {
            (
                ratio(top, bottom).to_string(),
                f64::from(top) / f64::from(bottom),
            )
        };
    }
    let ((a, x), (b, y)) = (random_term(rng, depth - 1), {
        let own = rng.u32(..depth);
        random_term(rng, own)
    });
    // Where a function jumps, floats cannot be trusted to be on the right side.
    let is_safe = |own: f64| (1e-2..30.0).contains(&own.abs());
    match rng.u8(..11) {
        0 => (format!("{a} {b} *"), x * y),
        1 if is_safe(y) => (format!("{a} {b} /"), x / y),
        2 | 3 if is_safe(x) => (format!("{a} sqrt"), x.max(0.0).sqrt()),
        4 if is_safe(x) => (format!("{a} log"), x.abs().ln()),
        5 if x.abs() < 5.0 => (format!("{a} exp"), x.exp()),
        6 if is_safe(x) && y.abs() < 4.0 => (
            format!("{a} {b} ^"),
            x.abs().powf(y)
                * if x < 0.0 {
                    (y * std::f64::consts::PI).cos()
                } else {
                    1.0
                },
        ),
        7 if is_safe(x) => (format!("{a} sin"), x.sin()),
        8 if is_safe(x) => (format!("{a} pi * cos"), (x * std::f64::consts::PI).cos()),
        9 => (format!("{a} arctan"), x.atan()),
        _ => (format!("{a} {b} -"), x - y),
    }
}

#[test]
fn normal_forms_keep_their_values() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..1500 {
        let (text, expected) = random_term(&mut rng, 4);
        let (found, _) = calculate(|c| evaluate(c, &text).and_then(|own| c.approximate(&own)));
        assert!(
            (found - expected).abs() < 1e-6 * (1.0 + expected.abs()),
            "{text} is {expected}, not {found}"
        );
    }
}

#[test]
fn roots_are_those_that_were_multiplied_in() {
    let mut rng = Rng::with_seed(3);
    let choices = [
        "0",
        "1",
        "-7/3",
        "2 sqrt",
        "0 2 sqrt -",
        "1 5 sqrt +",
        "1 5 sqrt -",
        "100",
    ];
    for _ in 0..40 {
        let chosen: Vec<_> = (0..rng.usize(..5))
            .map(|_| choices[rng.usize(..choices.len())])
            .collect();
        let ((), exact) = calculate(|c| {
            // x³ - x - 1 has one real root, which no radical here expresses.
            let (mut polynomial, mut expected) =
                ([-1, -1, 0, 1].map(Real::from).to_vec(), Vec::new());
            expected.extend(c.roots(polynomial.clone())?.unwrap());
            let cube = c.whole_power(&expected[0], &3.into())?;
            let excess = c.sub(&cube, &expected[0])?;
            assert_eq!(excess, 1.into());
            for text in &chosen {
                let root = evaluate(c, text)?;
                polynomial.insert(0, 0.into());
                for at in 1..polynomial.len() {
                    let product = c.mul(&polynomial[at], &root)?;
                    polynomial[at - 1] = c.sub(&polynomial[at - 1], &product)?;
                }
                expected.push(root);
            }
            let (found, expected) = (c.roots(polynomial)?.unwrap(), c.sorted(expected)?);
            assert_eq!(found.len(), expected.len(), "{chosen:?}");
            for (a, b) in c.sorted(found)?.iter().zip(&expected) {
                let difference = c.sub(a, b)?;
                assert!(c.has_sign(&difference, Signs::ZERO)?, "{a} is not {b}");
            }
            Ok(())
        });
        assert!(exact, "{chosen:?}");
    }
}

#[test]
fn numbers_print_as_people_write_them() {
    for (text, printed) in [
        ("1 5 sqrt + 2 /", "(1 + √5) / 2"),
        ("0 24 sqrt -", "-2 * √6"),
        ("3 log 2 log /", "Real.log 3 / Real.log 2"),
        ("-2 exp pi *", "Real.pi * Real.exp (-2)"),
        ("2 1/3 ^", "(2 : ℝ) ^ (1 / 3 : ℝ)"),
    ] {
        assert_eq!(calculate(|c| evaluate(c, text)).0.to_string(), printed);
    }
}
