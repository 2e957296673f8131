//! The report for a terminal. Failures are in Lean's message format, which editors can follow.

use anstyle::Style;

use super::{Finding, Report};
use crate::search::Verdict;
use crate::ui::{DIM, GREEN, RED, YELLOW, inert, on_one_line};

const ERROR: (Style, &str) = (RED, "error");
const WARNING: (Style, &str) = (YELLOW, "warning");

pub(super) fn entry(finding: &Finding) -> String {
    let indent = if finding.failure.is_some() || finding.warning.is_some() {
        2
    } else {
        12
    };
    let insight = finding.insight.iter().flat_map(|insight| insight.lines());
    let insight = insight.map(|line| format!("{:indent$}{}\n", "", inert(&line)));
    let lemma = finding.lemma.iter().map(ToString::to_string);
    let lemma = lemma.map(|text| {
        format!(
            "{:12}{}\n",
            "",
            inert(&text.replace('\n', &format!("\n{:14}", "")))
        )
    });
    verdict(finding) + &insight.chain(lemma).collect::<String>()
}

fn verdict(finding: &Finding) -> String {
    if finding.failure.is_some() || finding.warning.is_some() {
        let label = if finding.failure.is_some() {
            ERROR
        } else {
            WARNING
        };
        let place = format!("{}: ", finding.subject.place());
        return line(finding) + &diagnostic(&place, label, &finding.message());
    }
    if finding.unchanged {
        return String::new();
    }
    let details = finding
        .details()
        .into_iter()
        .map(|detail| format!("{:12}{}\n", "", inert(&detail)));
    line(finding) + &details.collect::<String>()
}

pub(super) fn line(finding: &Finding) -> String {
    let verdict = finding.outcome.verdict;
    let style = match verdict {
        _ if finding.failure.is_some() => RED,
        Verdict::Holds | Verdict::Supported => GREEN,
        Verdict::Refuted | Verdict::Vacuous | Verdict::Unknown => YELLOW,
        Verdict::Unsupported => DIM,
    };
    let about = format!(
        "{}  {}",
        on_one_line(&finding.subject.title()),
        finding.evidence()
    );
    format!(
        "{style}{:11}{style:#} {}\n",
        verdict.to_string(),
        inert(about.trim_end())
    )
}

pub(super) fn rest(report: &Report) -> String {
    let errors = report
        .failures
        .iter()
        .map(|failure| diagnostic(&failure.place(), ERROR, &failure.message));
    errors.collect::<String>() + &summary(report)
}

pub(super) fn summary(report: &Report) -> String {
    format!("{}\n", report.summary())
}

fn diagnostic(place: &str, (style, label): (Style, &str), message: &str) -> String {
    format!(
        "{}{style}{label}:{style:#} {}\n",
        inert(place),
        inert(&message.replace('\n', "\n  "))
    )
}
