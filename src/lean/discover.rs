//! Finds the Lean sources in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Problem;
use crate::{files, ui};

pub(super) const LAKEFILES: [&str; 2] = ["lakefile.lean", "lakefile.toml"];

/// The folder of the nearest lakefile at or above `path`.
pub fn lake_root(path: &Path) -> Option<&Path> {
    files::nearest(path, &LAKEFILES)
}

/// The sources under `folder` that `keep` accepts, in order of their paths.
/// `keep` is asked about folders too.
pub fn source_files(
    folder: &Path,
    keep: &dyn Fn(&Path) -> bool,
    problems: &mut Vec<Problem>,
) -> Vec<PathBuf> {
    let wanted =
        |entry: &DirEntry| entry.depth() == 0 || (!is_skipped(entry.path()) && keep(entry.path()));
    let mut found = Vec::new();
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(wanted)
    {
        let error = match entry {
            Ok(entry) if entry.file_type().is_file() && is_source(entry.path()) => {
                found.push(entry.into_path());
                continue;
            }
            Ok(_) => continue,
            Err(error) => error,
        };
        let path = error.path().unwrap_or(folder);
        if path != folder && (is_skipped(path) || !keep(path)) {
            continue;
        }
        // A link back to a folder above adds nothing, and a broken link is usually no source.
        match error.io_error() {
            Some(cause) if is_source(path) || !path.is_symlink() => {
                problems.push(
                    Problem::new(format!("cannot read it: {cause}")).in_file(&files::shown(path)),
                );
            }
            Some(_) => {}
            None => ui::warn(format!(
                "{} is a link to a folder above it; it is not followed",
                files::shown(path)
            )),
        }
    }
    without_aliases(found)
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "lean")
}

fn is_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name == "lakefile.lean"
}

/// Keeps one path for each file: the one without links, if that is among them.
fn without_aliases(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let real = |path: &PathBuf| dunce::canonicalize(path).unwrap_or_else(|_| path.clone());
    let mut taken: HashSet<_> = paths
        .iter()
        .filter(|&path| real(path) == *path)
        .cloned()
        .collect();
    paths.retain(|path| {
        let real = real(path);
        real == *path || taken.insert(real)
    });
    paths
}
