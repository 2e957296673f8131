//! The report as one HTML page that needs no other file.

mod picture;

use anyhow::Result;
use serde_json::{Value, json};

pub use picture::Picture;

use super::finding::tally;
use crate::insight::{Insight, Witness};
use crate::report::{Finding, Report};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// What the page shows of a statement, beside its finding.
pub struct Extras {
    pub doc: Option<String>,
    pub picture: Option<Picture>,
    /// The state of its lemma files, if a folder of them was given.
    pub lemma: Option<String>,
}

/// `extras` has an entry for each finding.
pub fn page(title: &str, lean: &str, report: &Report, extras: &[Extras]) -> Result<String> {
    let tally = tally(report.findings.iter())
        .into_iter()
        .filter(|(_, count)| *count > 0);
    let statements: Vec<_> = report.findings.iter().zip(extras).map(statement).collect();
    let context = json!({
        "title": title,
        "lean": lean,
        "version": env!("CARGO_PKG_VERSION"),
        "summary": report.summary(),
        "tally": tally.map(|(verdict, count)| json!({ "verdict": verdict, "count": count })).collect::<Vec<_>>(),
        "problems": report.problems.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "statements": statements,
        "style": STYLE,
        "script": SCRIPT,
    });
    let escapes = true;
    Ok(tera::Tera::one_off(
        PAGE,
        &tera::Context::from_value(context)?,
        escapes,
    )?)
}

fn statement((finding, extras): (&Finding, &Extras)) -> Value {
    let none = Insight::default();
    let insight = finding.insight.as_ref().unwrap_or(&none);
    let clauses = insight.clauses.iter().map(|clause| {
        json!({
            "text": clause.text,
            "depth": clause.depth,
            "cases": clause.cases,
            "alone": clause.alone,
            "witness": clause.witness.as_ref().map(Witness::text),
        })
    });
    let hypotheses = insight.hypotheses.iter().map(|need| {
        json!({ "text": need.text, "finding": need.sentence(), "is_needed": need.witness.is_some() })
    });
    let doc = extras.doc.as_deref().unwrap_or_default().trim();
    json!({
        "name": finding.subject.title(),
        "is_goal": finding.subject.goal,
        "place": finding.subject.place(),
        "text": finding.subject.text,
        // Every other piece is code.
        "doc": doc.split('`').filter(|_| !doc.is_empty()).collect::<Vec<_>>(),
        "verdict": finding.outcome.verdict,
        "evidence": finding.evidence(),
        "details": finding.details(),
        "notes": insight.notes(),
        "range": insight.range_text,
        "cases": insight.cases,
        "clauses": clauses.collect::<Vec<_>>(),
        "unexercised": insight.clauses.iter().filter(|clause| clause.cases == 0).count(),
        "hypotheses": hypotheses.collect::<Vec<_>>(),
        "lemma": extras.lemma,
        "picture": extras.picture.as_ref().map(|picture| json!(picture).to_string()),
    })
}
