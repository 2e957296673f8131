//! Numerical evidence for limits, infinite sums and asymptotics. No result here is exact.

use super::op;
use crate::value::{Answer, Cause, Context, Domain, Eval, Value};

/// A sequence is read at the powers of 2 up to this one, for as long as that is cheap.
const MOST_DOUBLINGS: u32 = 13;
const LEAST_SAMPLES: usize = 6;
const MOST_STEPS: u64 = 400_000;
const MOST_TERMS: usize = 1 << 14;

operations![
    REAL_TSUM = op("Real.tsum", sig!(Domain -> (A -> Real) -> Real), |cx, a| {
        // Mathlib's sum of what is not summable is 0.
        let sum = sum(cx, a[0].as_domain()?, &a[1])?.map_or(Value::Int(0), Value::Approximate);
        Ok(cx.accept(Answer::inexactly(sum)))
    })
    .internal(),
    REAL_SUMMABLE = op(
        "Real.summable",
        sig!(Domain -> (A -> Real) -> Prop),
        |cx, a| {
            let sum = sum(cx, a[0].as_domain()?, &a[1])?;
            leaning(cx, sum.is_some())
        }
    )
    .internal(),
    REAL_TENDS_TO = op(
        "Real.tendsTo",
        sig!((Nat -> Real) -> Real -> Prop),
        |cx, a| {
            let (samples, target) = (sequence(cx, &a[0])?, cx.approximate(&a[1])?);
            let (last, estimate) = (samples[samples.len() - 1], extrapolated(&samples));
            leaning(
                cx,
                settles(&samples)
                    && (estimate - target).abs()
                        <= 1e-6 * (1.0 + target.abs()) + 2.0 * (last - estimate).abs(),
            )
        }
    )
    .internal(),
    REAL_GROWS = op("Real.growsForever", sig!((Nat -> Real) -> Prop), |cx, a| {
        let samples = sequence(cx, &a[0])?;
        leaning(
            cx,
            !settles(&samples)
                && samples
                    .iter()
                    .rev()
                    .take(4)
                    .is_sorted_by(|later, earlier| later > earlier),
        )
    })
    .internal(),
    REAL_IS_BOUNDED = op("Real.staysBounded", sig!((Nat -> Real) -> Prop), |cx, a| {
        let samples = sequence(cx, &a[0])?;
        let (early, late) = samples.split_at(samples.len() - 3);
        let largest = |part: &[f64]| part.iter().fold(0.0, |most: f64, own| most.max(own.abs()));
        leaning(
            cx,
            settles(&samples) || largest(late) <= 1.1 * largest(early),
        )
    })
    .internal(),
];

fn leaning(cx: &mut Context, truth: bool) -> Eval {
    Ok(cx.accept(Answer::inexactly(truth.into())))
}

/// What `each` gives at 1, 2, 4 and so on, until that meets a limit, grows costly or gives nothing.
fn doubling<T>(
    cx: &mut Context,
    mut each: impl FnMut(&mut Context, u64) -> Eval<Option<T>>,
) -> Eval<Vec<T>> {
    let (mut samples, last_step) = (Vec::new(), cx.steps() + MOST_STEPS);
    for at in (0..=MOST_DOUBLINGS).map(|own| 1 << own) {
        match each(cx, at) {
            Ok(Some(own)) => samples.push(own),
            Err(stop) if stop.ends_search() || samples.len() < LEAST_SAMPLES => return Err(stop),
            _ => break,
        }
        if samples.len() >= LEAST_SAMPLES && cx.steps() > last_step {
            break;
        }
    }
    if samples.len() < LEAST_SAMPLES {
        Err(Cause::Inconclusive.into())
    } else {
        Ok(samples)
    }
}

fn sequence(cx: &mut Context, function: &Value) -> Eval<Vec<f64>> {
    doubling(cx, |cx, at| {
        let value = cx.apply(function, at.into())?;
        Ok(Some(cx.approximate(&value)?).filter(|own| own.is_finite()))
    })
}

/// Whether the steps from one sample to the next are shrinking. Those of `log n` are not.
fn settles(samples: &[f64]) -> bool {
    let step =
        |back: usize| (samples[samples.len() - back - 1] - samples[samples.len() - back - 2]).abs();
    step(0) + step(1) <= 0.85 * (step(2) + step(3)) + 1e-12 * samples[samples.len() - 1].abs()
}

/// By Aitken's method, again and again. At the powers of 2, each round removes one power of `1 / n`.
fn extrapolated(samples: &[f64]) -> f64 {
    let (mut row, mut best) = (
        samples.to_vec(),
        (f64::INFINITY, samples[samples.len() - 1]),
    );
    while let [.., before, last] = row[..] {
        if (last - before).abs() < best.0 {
            best = ((last - before).abs(), last);
        }
        row = row
            .windows(3)
            .map(|own| own[2] - (own[2] - own[1]).powi(2) / (own[2] - 2.0 * own[1] + own[0]))
            .collect();
    }
    best.1
}

/// Nothing if the absolute values do not seem to have a sum. The terms are taken in order of size.
fn sum(cx: &mut Context, domain: &Domain, function: &Value) -> Eval<Option<f64>> {
    let (mut taken, mut totals) = (0, [0.0; 2]);
    let partial = doubling(cx, |cx, size| {
        let Some(listing) = cx.short_listing(domain, Some(size), MOST_TERMS)? else {
            return Ok(None);
        };
        let before = totals[1];
        for (_, index) in listing.values.iter().skip(taken) {
            let term = cx
                .apply(function, index.clone())
                .and_then(|own| cx.approximate(&own))?;
            totals = [totals[0] + term, totals[1] + term.abs()];
        }
        taken = listing.values.len();
        // Terms that no longer count may still be costly, as factorials are.
        let is_over = size > 1 << LEAST_SAMPLES && before > 0.0 && before == totals[1];
        Ok((!is_over && totals[1].is_finite()).then_some(totals))
    })?;
    let [signed, absolute] = [0, 1].map(|at| partial.iter().map(|own| own[at]).collect::<Vec<_>>());
    Ok(settles(&absolute).then(|| extrapolated(&signed)))
}
