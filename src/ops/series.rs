//! Power series in one variable. Their other operations unfold to those of functions.
//!
//! The parts of each series are the domain that gives its ring, and then its operands.

use super::op;
use super::ring::{RINGS, Ring, power};
use crate::value::{Answer, Cause, Context, Eval, Progress, Stop, Value};

const SERIES: &[&str] = &["MvPowerSeries"];
/// The terms of an infinite sum or product are taken to rise in order if so many in a row leave a
/// coefficient alone, beyond twice its degree.
const QUIET_TERMS: usize = 8;

operations![
    SERIES_MUL = op("PowerSeries.mul", sig!(Domain -> A -> A -> A), |_, a| Ok(Value::series(product, a.to_vec())))
        .instance_of(&["Mul.mul"], SERIES),
    SERIES_POW = op("PowerSeries.pow", sig!(Domain -> Nat -> A -> A), |cx, a| {
        power(cx, one(&a[0]), &a[2], &a[1], |_, left, right| Ok(times(&a[0], left, right)))
    })
    .instance_of(&["npowRec"], SERIES),
    SERIES_INV = op("PowerSeries.inv", sig!(Domain -> A -> A), |cx, a| {
        let constant = cx.coefficient(&a[1], 0)?;
        let first = Ring::of(cx, &a[0])?.inverse(cx, &constant)?;
        Ok(Value::series(inverse, [a, &[first]].concat()))
    })
    .instance_of(&["Inv.inv"], SERIES),
    SERIES_INV_OF_UNIT = op("PowerSeries.invOfUnit", sig!(Domain -> A -> B -> A), |_, a| {
        Ok(Value::series(inverse, vec![a[0].clone(), a[1].clone(), a[2].field(1)?.clone()]))
    })
    .at(RINGS),
    SERIES_SUBST = op("PowerSeries.subst", sig!(Domain -> Domain -> Domain -> A -> B -> A), |cx, a| {
        let is_plain = a[0] == a[2] && cx.few_elements(a[1].as_domain()?, 1)? == Some(vec![Value::tuple(Vec::new())]);
        let constant = if is_plain { Some(cx.coefficient(&a[3], 0)?) } else { None };
        match constant {
            Some(own) if Ring::of(cx, &a[0])?.is_zero(cx, &own)? => Ok(Value::series(substitution, a[2..].to_vec())),
            _ => Err(Stop::unsupported("the substitution of a series that has a constant term, more variables or another ring")),
        }
    })
    .at(RINGS),
    SERIES_SUM = op("PowerSeries.tsum", sig!(Domain -> (Nat -> A) -> A), |_, a| Ok(Value::series(infinite_sum, a.to_vec()))).internal(),
    SERIES_PROD = op("PowerSeries.tprod", sig!(Domain -> (Nat -> A) -> A), |_, a| Ok(Value::series(infinite_product, a.to_vec()))).internal(),
];

fn one(domain: &Value) -> Value {
    let rule = |cx: &mut Context, parts: &[Value], progress: &mut Progress| {
        Ring::of(cx, &parts[0])?.cast(cx, Value::Int(progress.coefficients.is_empty().into()))
    };
    Value::series(rule, vec![domain.clone()])
}

fn times(domain: &Value, left: &Value, right: &Value) -> Value {
    Value::series(product, vec![domain.clone(), left.clone(), right.clone()])
}

/// The sum of `left i * right j` where `i + j` is the last position of `left`.
fn convolution(cx: &mut Context, ring: &Ring, left: &[Value], right: &[Value]) -> Eval {
    cx.spend(left.len() as u64 / 4)?;
    let mut pairs = left
        .iter()
        .rev()
        .zip(right)
        .filter(|(a, b)| !matches!((a, b), (Value::Int(0), _) | (_, Value::Int(0))));
    pairs.try_fold(ring.zero(), |sum, (a, b)| ring.add_product(cx, &sum, a, b))
}

/// Notes the next coefficient of each operand.
fn read(cx: &mut Context, operands: &[Value], progress: &mut Progress) -> Eval<()> {
    progress
        .notes
        .resize(progress.notes.len().max(operands.len()), Vec::new());
    for (operand, known) in operands.iter().zip(&mut progress.notes) {
        known.push(cx.coefficient(operand, progress.coefficients.len())?);
    }
    Ok(())
}

fn product(cx: &mut Context, parts: &[Value], progress: &mut Progress) -> Eval {
    read(cx, &parts[1..], progress)?;
    let ring = Ring::of(cx, &parts[0])?;
    convolution(cx, &ring, &progress.notes[0], &progress.notes[1])
}

/// The last part is the first coefficient. If that is 0, so are all.
fn inverse(cx: &mut Context, parts: &[Value], progress: &mut Progress) -> Eval {
    read(cx, &parts[1..2], progress)?;
    if progress.coefficients.is_empty() {
        return Ok(parts[2].clone());
    }
    let ring = Ring::of(cx, &parts[0])?;
    let sum = convolution(cx, &ring, &progress.notes[0], &progress.coefficients)?;
    ring.mul(cx, &sum, &parts[2])
        .and_then(|own| ring.neg(cx, &own))
}

/// The operands are the inner series and the outer one. The notes that follow theirs are the
/// coefficients of the inner one's powers.
fn substitution(cx: &mut Context, parts: &[Value], progress: &mut Progress) -> Eval {
    read(cx, &parts[1..], progress)?;
    let (ring, degree, notes) = (
        Ring::of(cx, &parts[0])?,
        progress.coefficients.len(),
        &mut progress.notes,
    );
    notes.push(vec![ring.zero(); degree]);
    let mut sum = ring.zero();
    for exponent in 0..=degree {
        let own = match exponent {
            0 => ring.cast(cx, Value::Int((degree == 0).into()))?,
            _ => convolution(cx, &ring, &notes[0], &notes[exponent + 1])?,
        };
        sum = ring.add_product(cx, &sum, &notes[1][exponent], &own)?;
        notes[exponent + 2].push(own);
    }
    Ok(sum)
}

/// The next coefficient, at which the partial results seem to have settled. `join` gives the next
/// of those from the last and a term. They are the first note.
fn settled(
    cx: &mut Context,
    parts: &[Value],
    progress: &mut Progress,
    first: Value,
    join: fn(&Value, &Value, &Value) -> Value,
) -> Eval {
    let degree = progress.coefficients.len();
    progress.notes.resize(1, vec![first]);
    let partial = &mut progress.notes[0];
    while partial.len() <= 2 * degree + 2 * QUIET_TERMS {
        let term = cx.apply(&parts[1], (partial.len() - 1).into())?;
        partial.push(join(&parts[0], &partial[partial.len() - 1], &term));
    }
    let last = cx.map(
        partial.iter().skip(partial.len() - QUIET_TERMS),
        |cx, own| cx.coefficient(own, degree),
    )?;
    for own in &last[1..] {
        if !cx.equal(own, &last[0])? {
            return Err(Cause::Inconclusive.into());
        }
    }
    Ok(cx.accept(Answer::inexactly(last[0].clone())))
}

fn infinite_sum(cx: &mut Context, parts: &[Value], progress: &mut Progress) -> Eval {
    fn sum(cx: &mut Context, parts: &[Value], progress: &mut Progress) -> Eval {
        let ring = Ring::of(cx, &parts[0])?;
        let each = cx.map(&parts[1..], |cx, own| {
            cx.coefficient(own, progress.coefficients.len())
        })?;
        each.iter()
            .try_fold(ring.zero(), |sum, own| ring.add(cx, &sum, own))
    }
    let plus = |domain: &Value, left: &Value, right: &Value| {
        Value::series(sum, vec![domain.clone(), left.clone(), right.clone()])
    };
    settled(
        cx,
        parts,
        progress,
        Value::series(sum, parts[..1].to_vec()),
        plus,
    )
}

fn infinite_product(cx: &mut Context, parts: &[Value], progress: &mut Progress) -> Eval {
    settled(cx, parts, progress, one(&parts[0]), times)
}
