//! Workflow commands, which GitHub shows at the statement's line.

use std::env;
use std::fs::OpenOptions;
use std::io::Write;

use anyhow::{Context, Result};

use super::{Finding, Report, markdown, text};
use crate::files;

pub(super) fn entry(finding: &Finding) -> String {
    let subject = &finding.subject;
    let level = match finding {
        Finding {
            failure: Some(_), ..
        } => "error",
        _ if finding.is_doubtful() && !finding.unchanged => "warning",
        _ => return text::entry(finding),
    };
    let position = Some((subject.line, subject.column));
    text::line(finding) + &annotation(level, subject.file.as_deref(), position, &finding.message())
}

pub(super) fn rest(report: &Report) -> String {
    let errors = report.problems.iter().chain(&report.failures).map(|error| {
        let position = error.line.map(|line| (line, error.column.unwrap_or(0)));
        annotation("error", error.file.as_deref(), position, &error.message)
    });
    errors.collect::<String>() + &text::summary(report)
}

fn annotation(
    level: &str,
    file: Option<&str>,
    position: Option<(u32, u32)>,
    message: &str,
) -> String {
    let mut properties = String::new();
    if let Some(file) = file {
        let file = escape(&from_repository(file))
            .replace(':', "%3A")
            .replace(',', "%2C");
        properties += &format!("file={file},");
        if let Some((line, column)) = position {
            properties += &format!("line={line},col={},", u64::from(column) + 1);
        }
    }
    format!(
        "::{level} {properties}title=lean-oracle::{}\n",
        escape(message)
    )
}

fn escape(text: &str) -> String {
    let text = text
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A");
    text.replace(char::is_control, "\u{fffd}")
}

/// GitHub wants paths from the root of the repository, and the project may be in a folder of it.
pub(super) fn from_repository(file: &str) -> String {
    let root = env::var_os("GITHUB_WORKSPACE").and_then(|root| dunce::canonicalize(root).ok());
    match (root, files::working_directory().map(|here| here.join(file))) {
        (Some(root), Ok(path)) if path.starts_with(&root) => files::relative(&path, &root),
        _ => file.into(),
    }
}

/// Adds the Markdown report to the job's page, if this is a job.
pub fn write_job_summary(report: &Report) -> Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    (OpenOptions::new().append(true).create(true).open(&path))
        .and_then(|mut file| file.write_all(markdown::document(report).as_bytes()))
        .with_context(|| format!("cannot write the job summary to {}", path.display()))
}
