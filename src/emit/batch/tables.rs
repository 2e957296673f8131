//! A statement's witness table, in each format.

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use crate::emit::Templates;
use crate::emit::cases::Row;
use crate::emit::draft::Held;
use crate::emit::folder::{File, Subject};

use crate::export::Statement;

const MARKDOWN_ROWS: usize = 100;

pub fn files(
    statement: &Statement,
    held: &Held,
    stem: &str,
    subject: &Subject,
    templates: &Templates,
) -> Result<Vec<File>> {
    let rows = &held.cases.rows;
    let claim = (statement.claims.len() > 1).then_some("claim");
    let headings = rows
        .iter()
        .flat_map(|row| &row.cells)
        .map(|(heading, _)| heading.as_str());
    let columns: Vec<_> = claim.into_iter().chain(headings).unique().collect();
    let cells = |row: &Row| -> Vec<Option<String>> {
        let cell = |column: &&str| {
            row.cells
                .iter()
                .find(|(heading, _)| heading == column)
                .map(|(_, value)| value.clone())
        };
        let number = claim.map(|_| Some((row.claim + 1).to_string()));
        number
            .into_iter()
            .chain(columns[usize::from(claim.is_some())..].iter().map(cell))
            .collect()
    };
    let mut files = Vec::new();
    for (ending, most) in [
        ("csv", usize::MAX),
        ("json", usize::MAX),
        ("md", MARKDOWN_ROWS),
    ] {
        let shown = rows
            .iter()
            .enumerate()
            .filter(|(at, row)| *at < most || row.is_notable);
        let context = json!({
            "name": statement.name, "statement": statement.text, "range": held.range, "range_text": held.outcome.range_text,
            "complete": held.outcome.complete, "cases": held.cases.count, "columns": columns,
            "rows": shown.map(|(_, row)| cells(row)).collect_vec(),
        });
        files.push(File {
            path: format!("tables/{stem}.{ending}"),
            text: templates.render(&format!("table.{ending}"), context)?,
            subject: Some(subject.clone()),
        });
    }
    Ok(files)
}
