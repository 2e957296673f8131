//! Reads a TOML file that has a version, with errors that say where and what to write instead.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::files;
use crate::ui::did_you_mean;

/// `T` must read every version up to `newest`.
pub fn read_toml<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }

    let (text, file) = (files::read_text(path)?, files::shown(path));
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<< ")) {
        bail!(
            "{file}:{}: there is an unresolved merge conflict",
            index + 1
        );
    }
    let explain = |error: toml::de::Error| {
        let before = text
            .get(..error.span().map_or(0, |ends| ends.start))
            .unwrap_or_default();
        let line = before.split('\n').count();
        let column = before
            .rsplit('\n')
            .next()
            .map_or(0, |start| start.chars().count());
        anyhow!("{file}:{line}:{column}: {}", reworded(error.message()))
    };
    let version = toml::from_str::<Versioned>(&text)
        .map_err(explain)?
        .version
        .unwrap_or(newest);
    ensure!(
        (1..=newest).contains(&version),
        "{file} has version {version}, and the newest that this release of lean-oracle reads is {newest}"
    );
    toml::from_str(&text).map_err(explain)
}

/// Adds a suggestion to ``unknown field `x`, expected one of `a`, `b` ``.
fn reworded(message: &str) -> String {
    let message = message
        .trim()
        .replace("unknown field", "unknown key")
        .replace("unknown variant", "unknown value");
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(word) if message.starts_with("unknown ") => {
            format!("{message}{}", did_you_mean(word, quoted))
        }
        _ => message.clone(),
    }
}
