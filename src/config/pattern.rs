//! Globs over statement names and over paths.

use std::cell::Cell;
use std::convert::Infallible;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use globset::{Glob, GlobBuilder, GlobMatcher};
use serde::Deserialize;
use walkdir::WalkDir;

use crate::files;
use crate::ui::did_you_mean;

/// A full name, or a glob over full names in which `*` also matches dots.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct NamePattern {
    text: String,
    /// `None` for a name such as `«a[b»`, which is no glob.
    glob: Option<GlobMatcher>,
}

impl NamePattern {
    pub fn matches(&self, name: &str) -> bool {
        name == self.text || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }

    /// What to say when it matches none of the names.
    pub fn unmatched<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> String {
        format!(
            "`{}` matches no statement{}",
            self.text,
            did_you_mean(self.text.trim_matches(['*', '.']), names)
        )
    }
}

impl From<String> for NamePattern {
    fn from(text: String) -> Self {
        Self {
            glob: Glob::new(&text).ok().map(|glob| glob.compile_matcher()),
            text,
        }
    }
}

impl FromStr for NamePattern {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.to_owned().into())
    }
}

/// A glob over paths from the configuration's folder. A folder stands for all that is in it.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct PathPattern {
    glob: GlobMatcher,
    has_matched: Cell<bool>,
}

impl PathPattern {
    pub fn covers(&self, path: &Path) -> bool {
        let covers = path.ancestors().any(|part| self.glob.is_match(part));
        self.has_matched.set(self.has_matched.get() || covers);
        covers
    }

    pub fn has_matched(&self) -> bool {
        self.has_matched.get()
    }

    /// A suggestion from the paths under `folder`; `None` if the pattern matches one after all,
    /// which the walk had skipped for another reason.
    pub fn hint(&self, folder: &Path) -> Option<String> {
        let mut paths = Vec::new();
        let mut walk = WalkDir::new(folder).min_depth(1).into_iter();
        while let Some(entry) = walk.next() {
            let Ok(entry) = entry else { continue };
            if entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b".")
            {
                walk.skip_current_dir();
            }
            paths.push(files::relative(entry.path(), folder));
        }
        let text = self.to_string();
        let suggestion = || {
            did_you_mean(
                text.trim_end_matches(['*', '/']),
                paths.iter().map(String::as_str),
            )
        };
        paths
            .iter()
            .all(|path| !self.glob.is_match(path))
            .then(suggestion)
    }
}

impl TryFrom<String> for PathPattern {
    type Error = globset::Error;

    fn try_from(text: String) -> Result<Self, globset::Error> {
        let text = text.replace('\\', "/");
        let text = text.trim().trim_start_matches("./").trim_matches('/');
        let text = if matches!(text, "" | ".") { "**" } else { text };
        let glob = GlobBuilder::new(text)
            .literal_separator(true)
            .build()?
            .compile_matcher();
        Ok(Self {
            glob,
            has_matched: Cell::new(false),
        })
    }
}

impl fmt::Display for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.glob.glob().glob())
    }
}
