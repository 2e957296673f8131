//! The templates of all that is written, which the user's own can replace.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tera::Tera;

use super::MARKER;
use crate::files;

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

const BUILT_IN: [(&str, &str); 17] = built_in!(
    "header.lean.tera",
    "imports.lean.tera",
    "lemma.lean.tera",
    "lookup.lean.tera",
    "bridge.lean.tera",
    "equality.lean.tera",
    "intervals.lean.tera",
    "determinants.lean.tera",
    "partitions.lean.tera",
    "polynomials.lean.tera",
    "series.lean.tera",
    "substructures.lean.tera",
    "graphs.lean.tera",
    "root.lean.tera",
    "table.csv.tera",
    "table.json.tera",
    "table.md.tera"
);

/// How far into a file the marker is looked for, so that a reader meets it early.
const MARKER_REACH: usize = 900;

pub struct Templates(Tera);

impl Templates {
    /// The built-in templates, and over them the `.tera` files of `folder`.
    pub fn load(folder: Option<&Path>) -> Result<Self> {
        let mut texts: HashMap<_, _> = BUILT_IN
            .iter()
            .map(|&(name, text)| (name.to_owned(), text.to_owned()))
            .collect();
        if let Some(folder) = folder {
            let shown = files::shown(folder);
            let mut replaces_one = false;
            for entry in fs::read_dir(folder)
                .with_context(|| format!("cannot read the templates in {shown}"))?
            {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                if name.ends_with(".tera") {
                    let text = files::read_text(&entry.path())?.replace("\r\n", "\n");
                    replaces_one |= texts.insert(name, text).is_some();
                }
            }
            let names = BUILT_IN.map(|(name, _)| name).join(", ");
            ensure!(
                replaces_one,
                "{shown} replaces no template; their names are {names}"
            );
        }
        let mut tera = Tera::default();
        tera.autoescape_on(Vec::new());
        tera.register_filter("csv", text_filter(csv_field));
        tera.register_filter("code", text_filter(markdown_code));
        tera.add_raw_templates(texts)
            .context("a template is not valid")?;
        Ok(Self(tera))
    }

    pub fn render(&self, name: &str, context: Value) -> Result<String> {
        let context = tera::Context::from_value(context)?;
        self.0
            .render(&format!("{name}.tera"), &context)
            .with_context(|| format!("cannot fill the template {name}.tera"))
    }

    /// A Lean file, which has the marker whatever the template says.
    pub fn render_lean(&self, name: &str, context: Value) -> Result<String> {
        Ok(marked(&self.render(name, context)?))
    }
}

/// A leading comment stays first, as it may be a copyright notice that a linter looks for.
pub fn marked(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(MARKER_REACH)];
    if start.contains(MARKER) {
        return text.into();
    }
    let notice = start
        .find("-/\n")
        .filter(|_| start.starts_with("/-\n"))
        .map_or(0, |end| end + 3);
    format!(
        "{}-- {MARKER}. Do not edit.\n{}",
        &text[..notice],
        &text[notice..]
    )
}

fn text_filter(escape: fn(&str) -> String) -> impl tera::Filter {
    move |value: &Value, _: &HashMap<String, Value>| {
        Ok(Value::String(match value {
            Value::String(text) => escape(text),
            Value::Null => String::new(),
            other => escape(&other.to_string()),
        }))
    }
}

/// A spreadsheet would run a cell that starts like a formula, so that gets a space first.
fn csv_field(text: &str) -> String {
    let is_number = text
        .chars()
        .skip(1)
        .all(|character| character.is_ascii_digit() || character == '/');
    let is_formula = text.starts_with(['=', '+', '@']) || text.starts_with('-') && !is_number;
    match is_formula || text.contains([',', '"', '\n', '\r']) {
        true => format!(
            "\"{}{}\"",
            if is_formula { " " } else { "" },
            text.replace('"', "\"\"")
        ),
        false => text.into(),
    }
}

/// A code span that can stand in a cell of a table.
fn markdown_code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let ticks = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let (fence, gap) = ("`".repeat(ticks + 1), if ticks > 0 { " " } else { "" });
    let line = text
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace('|', "\\|");
    format!("{fence}{gap}{line}{gap}{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_stay_text() {
        assert_eq!(
            ["[1, 2]", "-3", "=cmd", "\"a\""].map(csv_field),
            ["\"[1, 2]\"", "-3", "\" =cmd\"", "\"\"\"a\"\"\""]
        );
        assert_eq!(markdown_code("|x| `y`\n<b>"), "`` \\|x\\| `y` <b> ``");
    }

    #[test]
    fn the_marker_follows_a_copyright_notice() {
        assert_eq!(
            marked("/-\nCopyright\n-/\nmodule\n"),
            "/-\nCopyright\n-/\n-- Generated by lean-oracle. Do not edit.\nmodule\n"
        );
    }
}
