//! SARIF 2.1.0, which code scanning services read.

use std::path::Path;

use serde_json::{Value, json};

use super::github::from_repository;
use super::{Finding, Report};
use crate::digest::Digest;
use crate::lean::Problem;
use crate::search::Verdict;

const RULES: [(&str, &str); 5] = [
    ("refuted", "The statement has a counterexample."),
    ("false-goal", "The goal at a `sorry` has a counterexample."),
    (
        "no-evidence",
        "The search gave no evidence for the statement.",
    ),
    (
        "gate",
        "Evidence was lost or is stale, or the verdict is denied.",
    ),
    ("not-checked", "A file could not be checked."),
];

pub(super) fn document(report: &Report) -> Value {
    let rules = RULES.map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } }));
    let mut results: Vec<_> = report.findings.iter().filter_map(statement).collect();
    // GitHub ignores suppressions, so as a result a known refutation would stay an open alert.
    let known = report
        .findings
        .iter()
        .filter(|finding| finding.outcome.verdict == Verdict::Refuted && !finding.is_alarming());
    let mut notifications: Vec<_> = known
        .map(|finding| notification("note", &finding.message()))
        .collect();
    for (rule, problems) in [
        ("gate", &report.failures),
        ("not-checked", &report.problems),
    ] {
        for problem in problems {
            // GitHub rejects a whole upload in which one result has no file.
            match &problem.file {
                Some(file) => results.push(result(rule, "error", file, problem)),
                None => notifications.push(notification("error", &problem.message)),
            }
        }
    }
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "lean-oracle", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "invocations": [{
                "executionSuccessful": report.problems.is_empty(),
                "toolExecutionNotifications": notifications,
            }],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn statement(finding: &Finding) -> Option<Value> {
    let subject = &finding.subject;
    let (rule, level) = match (finding.outcome.verdict, &finding.failure) {
        _ if subject.question => return None,
        (_, Some(_)) if subject.goal => ("false-goal", "error"),
        _ if subject.goal && finding.is_alarming() => ("false-goal", "warning"),
        (Verdict::Refuted, Some(_)) => ("refuted", "error"),
        (_, Some(_)) => ("gate", "error"),
        _ if finding.warning.is_some() => ("gate", "warning"),
        _ if finding.is_doubtful() => ("no-evidence", "warning"),
        _ => return None,
    };
    let problem = Problem {
        file: None,
        line: Some(subject.line),
        column: Some(subject.column),
        message: finding.message(),
    };
    // For a compiled module, this is where its source would be.
    let of_module = || {
        format!(
            "{}.lean",
            subject.module.replace('.', "/").replace(['«', '»'], "")
        )
    };
    let file = subject.file.clone().unwrap_or_else(of_module);
    let mut result = result(rule, level, &file, &problem);
    result["locations"][0]["logicalLocations"] = json!([{ "fullyQualifiedName": subject.name }]);
    result["partialFingerprints"] = match subject.goal {
        true => json!({ "goalText/v1": Digest::of(&(&subject.name, &subject.text)) }),
        false => json!({ "statementName/v1": Digest::of(&subject.name) }),
    };
    Some(result)
}

fn result(rule: &str, level: &str, file: &str, problem: &Problem) -> Value {
    let location = json!({
        "artifactLocation": { "uri": uri(&from_repository(file)) },
        "region": {
            "startLine": problem.line.unwrap_or(1).max(1),
            "startColumn": u64::from(problem.column.unwrap_or(0)) + 1,
        },
    });
    json!({
        "ruleId": rule,
        "level": level,
        "message": message(&problem.message),
        "locations": [{ "physicalLocation": location }],
    })
}

fn notification(level: &str, text: &str) -> Value {
    json!({ "level": level, "message": message(text) })
}

/// In a message, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '\\' | '[' | ']' => escaped.extend(['\\', character]),
            '{' | '}' => escaped.extend([character; 2]),
            _ => escaped.push(character),
        }
    }
    json!({ "text": escaped })
}

fn uri(file: &str) -> String {
    let is_absolute = Path::new(file).is_absolute();
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let (mut uri, path) = match is_absolute {
        true => (String::from("file:///"), path.trim_start_matches('/')),
        false => (String::new(), &path[..]),
    };
    for byte in path.bytes() {
        // A drive keeps its colon, which in a relative path would end a scheme.
        let is_plain = b"/-._~".contains(&byte) || (is_absolute && byte == b':');
        match byte.is_ascii_alphanumeric() || is_plain {
            true => uri.push(byte.into()),
            false => uri += &format!("%{byte:02X}"),
        }
    }
    uri
}
