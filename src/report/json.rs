//! The report for scripts. It holds no timings, so equal runs give equal bytes.

use serde_json::{Map, Value, json};

use super::finding::tally;
use super::{Finding, Report};
use crate::search::Verdict;

const FORMAT: u32 = 1;

pub fn document(report: &Report) -> Value {
    let summary = |tally: [(Verdict, usize); 6]| {
        Map::from_iter(tally.map(|(verdict, count)| (verdict.to_string(), count.into())))
    };
    let mut document = json!({
        "format": FORMAT,
        "statements": report.statements().map(statement).collect::<Vec<_>>(),
        "goals": report.goals().map(statement).collect::<Vec<_>>(),
        "failures": report.failures,
        "problems": report.problems,
        "summary": summary(tally(report.statements())),
        "goal_summary": summary(tally(report.goals())),
    });
    if let Some(shard) = &report.shard {
        document["shard"] = shard.clone();
    }
    document
}

fn statement(finding: &Finding) -> Value {
    let Finding {
        subject, outcome, ..
    } = finding;
    let (counterexample, example) = (outcome.counterexample.as_ref(), outcome.example.as_ref());
    let mut statement = json!({
        "name": subject.name,
        "verdict": outcome.verdict,
        "cases": outcome.cases,
        "range": outcome.range,
        "range_text": outcome.range_text,
        "complete": outcome.complete,
        "counterexample": counterexample.map(|case| object(&case.assignment)),
        "sampled": outcome.sampled,
    "smallest": counterexample.map(|_| outcome.smallest),
        "example": example.map(|case| object(&case.assignment)),
        "values": counterexample.or(example).map(|case| object(&case.values)),
        "limit": outcome.limit,
        "reason": outcome.reason,
        "bridges": subject.bridges,
        "failure": finding.failure,
        "warning": finding.warning,
        "known_refutation": subject.known_refutation,
        "unchanged": finding.unchanged,
        "module": subject.module,
        "file": subject.file,
        "line": subject.line,
        "column": subject.column,
        "status": subject.status,
        "rests_on": subject.rests_on,
        "leans_on": subject.leans_on,
        "question": subject.question,
        "text": subject.text,
    });
    if let Some(lemma) = &finding.lemma {
        statement["lemma"] = json!(lemma);
    }
    if let Some(insight) = &finding.insight {
        statement["explanation"] = json!(insight);
    }
    statement
}

fn object(pairs: &[(String, String)]) -> Map<String, Value> {
    pairs
        .iter()
        .map(|(key, value)| (key.clone(), value[..].into()))
        .collect()
}
