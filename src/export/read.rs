//! Reads an export, which may be damaged or come from anywhere.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Export, FORMAT, upgrade, verify};
use crate::files;

/// How deeply arrays and objects may nest. Terms are walked by recursion.
const DEPTH_LIMIT: usize = 10_000;

pub fn read(path: &Path) -> Result<Export> {
    let text = files::read_text(path)?;
    parse(&text).with_context(|| format!("cannot use {} as an export", files::shown(path)))
}

pub fn parse(text: &str) -> Result<Export> {
    ensure!(
        text.trim_start().starts_with('{'),
        "it is not a JSON object (the name of a Lean source ends in `.lean`)"
    );
    ensure!(
        depth(text) <= DEPTH_LIMIT,
        "it is nested deeper than the limit of {DEPTH_LIMIT} levels"
    );
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let format = serde_json::from_str(text).map_or(FORMAT, |Version { format }| format);
    if !(1..=FORMAT).contains(&format) {
        let remedy = if format > FORMAT {
            "it needs a newer lean-oracle"
        } else {
            "export it again"
        };
        bail!("it has format {format}, and this release reads formats 1 to {FORMAT}; {remedy}");
    }
    let export = match format {
        1 => deep(text).and_then(upgrade::from_format_1),
        _ => deep(text),
    };
    let export = export.context("it is damaged")?;
    verify(&export).map_err(|fault| anyhow!("it is damaged: {fault}"))?;
    Ok(export)
}

fn deep<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    T::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value))
}

fn depth(json: &str) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0_usize, 0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => drop(bytes.next()),
            b'[' | b'{' if !in_string => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    deepest
}
