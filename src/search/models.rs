//! Searches a statement's finite models, after its usual types and instances.

use super::schedule::DEFAULT_BUDGET;
use super::{Outcome, Verdict};
use crate::export::Statement;
use crate::plan::Range;

/// The range for the models, if they are to be searched. A bound that is given keeps to the usual
/// types and instances, unless there are none.
pub fn range(statement: &Statement, asked: &Range, usual: &Outcome) -> Option<Range> {
    let is_open = asked.bound.is_none() && asked.intervals.is_empty();
    let stands_in = usual.verdict == Verdict::Unsupported;
    let is_wanted = is_open || stands_in || asked.models.is_some();
    (is_wanted && usual.verdict != Verdict::Refuted && !statement.models.is_empty()).then(|| {
        Range {
            bound: asked.models.or(asked.bound),
            // It is the hunts that find the larger models, so they get the rest.
            budget: Some(asked.budget.unwrap_or(DEFAULT_BUDGET) / 2),
            models: None,
            ..asked.clone()
        }
    })
}

/// What the two searches come to together.
pub fn join(statement: &Statement, usual: Outcome, mut models: Outcome) -> Outcome {
    for case in models.counterexample.iter_mut().chain(&mut models.example) {
        case.claim += statement.claims.len();
    }
    let has_evidence = matches!(models.verdict, Verdict::Holds | Verdict::Supported);
    if models.verdict == Verdict::Refuted
        || (usual.verdict == Verdict::Unsupported && models.verdict != Verdict::Unsupported)
    {
        return models;
    }
    let (Some(range), true) = (usual.range.clone(), has_evidence) else {
        return usual;
    };
    let together = Outcome {
        cases: usual.cases + models.cases,
        sampled: usual.sampled + models.sampled,
        range: Some(Range {
            models: Some(models.range.as_ref().and_then(|own| own.bound).unwrap_or(0)),
            ..range
        }),
        range_text: format!("{}; and {}", usual.range_text, models.range_text),

        ..Outcome::bare(usual.verdict)
    };
    // The verdict is the weaker of two that speak, and the stronger where only one does.
    let speaker = match (usual.verdict, models.verdict) {
        (Verdict::Vacuous, _) | (Verdict::Holds, Verdict::Supported) => models,
        _ => usual,
    };
    Outcome {
        verdict: speaker.verdict,

        example: speaker.example,
        limit: speaker.limit,
        reason: speaker.reason,
        suspicion: speaker.suspicion,
        ..together
    }
}
