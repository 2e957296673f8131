//! The report as a page, such as a job summary.

use super::{Finding, Report};
use crate::ui::counted;

/// GitHub drops a job summary of more than 1 MB, and this has up to four tables.
const TABLE_BYTES: usize = 240_000;

pub(super) fn document(report: &Report) -> String {
    let state = match (report.problems.len(), report.failure_count()) {
        (0, 0) => "passed",
        (0, _) => "failed",
        _ => "could not check everything",
    };
    let mut page = format!("## lean-oracle {state}\n\n{}\n", escape(&report.summary()));

    let errors = report.problems.iter().chain(&report.failures);
    let errors = errors.map(|error| {
        [
            error.place().trim_end_matches(": ").into(),
            error.message.clone(),
        ]
    });
    let failed = report
        .failed()
        .map(|finding| [finding.subject.place(), finding.message()]);
    let failures: Vec<_> = errors.chain(failed).collect();
    if !failures.is_empty() {
        page += &table(["Where", "What"], &failures);
    }

    let row = |finding: &Finding| {
        let subject = &finding.subject;
        [
            subject.title(),
            finding.outcome.verdict.to_string(),
            match &finding.warning {
                Some(warning) => format!("{}\nIt {warning}.", finding.evidence()),
                None => finding.evidence(),
            },
            subject.place(),
        ]
    };
    let false_goals = report.goals().filter(|goal| goal.warning.is_some());
    let false_goals: Vec<_> = false_goals
        .map(|goal| [goal.subject.place(), goal.message()])
        .collect();
    if !false_goals.is_empty() {
        page += &table(["Where", "Warning"], &false_goals);
    }
    let statements: Vec<_> = report.statements().collect();
    let goals = report
        .goals()
        .filter(|goal| goal.warning.is_none())
        .collect();
    for (mut passed, noun, heading) in [
        (statements, "statement", "Statement"),
        (goals, "goal", "Goal"),
    ] {
        passed.retain(|finding| finding.failure.is_none());
        passed.sort_by_key(|finding| (finding.unchanged, !finding.is_doubtful()));
        if !passed.is_empty() {
            let rows: Vec<_> = passed.into_iter().map(row).collect();
            page += &format!(
                "\n<details><summary>{} passed</summary>\n",
                counted(rows.len(), noun)
            );
            page += &table([heading, "Verdict", "Evidence", "Where"], &rows);
            page += "\n</details>\n";
        }
    }
    page
}

fn table<const N: usize>(headings: [&str; N], rows: &[[String; N]]) -> String {
    let mut table = format!("\n| {} |\n|{}\n", headings.join(" | "), "---|".repeat(N));
    for (index, row) in rows.iter().enumerate() {
        let row = format!(
            "| {} |\n",
            row.each_ref().map(|cell| escape(cell)).join(" | ")
        );
        if table.len() + row.len() > TABLE_BYTES {
            return format!(
                "{table}\n{} left out.\n",
                counted(rows.len() - index, "more row")
            );
        }
        table += &row;
    }
    table
}

fn escape(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        match character {
            '\n' => safe += "<br>",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '@' => {
                safe.extend(['\\', character])
            }
            _ if character.is_control() => safe.push(' '),
            _ => safe.push(character),
        }
    }
    safe
}
