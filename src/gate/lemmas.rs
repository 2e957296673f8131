//! Finds lemma files that no longer match their statements.

use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use crate::config::{self, Config};
use crate::emit::folder::{self, MANIFEST};
use crate::export::Export;
use crate::files;
use crate::lean::Problem;

pub fn stale_lemmas(root: &Path, config: &Config, export: &Export) -> Result<Vec<Problem>> {
    let folders = match &config.lemmas {
        Some(folders) => {
            let base = config.folder.as_deref().unwrap_or(root);
            folders.iter().map(|folder| base.join(folder)).collect()
        }
        None => output_folders(root),
    };
    let mut problems = Vec::new();
    for folder in folders {
        if !folder.join(MANIFEST).is_file() {
            let message = format!("{} holds no lemma files", files::shown(&folder));
            let named_in = config.folder.as_deref().unwrap_or(root);
            let file = files::shown(&named_in.join(config::FILE_NAME));
            problems.push(Problem::new(message).in_file(&file));
        }
        for (file, why) in folder::stale(&folder, export)? {
            let file = files::shown(&file);
            let message = format!("stale: {file} {why}; run `lean-oracle emit` again");
            problems.push(Problem::new(message).in_file(&file));
        }
    }
    Ok(problems)
}

fn output_folders(root: &Path) -> Vec<PathBuf> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries = WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
        .flatten();
    let manifests = entries.filter(|entry| entry.file_name() == MANIFEST);
    manifests
        .filter_map(|entry| entry.path().parent().map(PathBuf::from))
        .collect()
}
