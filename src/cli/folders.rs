//! Which of the sources under a selected folder are checked. What is left out is told.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::emit::folder::{self, MANIFEST};
use crate::files;
use crate::lean::{self, Problem};
use crate::ui::{self, counted};

/// The sources under `folder` that the configuration keeps, but for those of nested projects and
/// those that `emit` wrote. `selected` is all that the user named, so that it is not told as left
/// out.
pub fn sources(
    folder: &Path,
    config: &Config,
    selected: &[PathBuf],
    problems: &mut Vec<Problem>,
) -> Vec<PathBuf> {
    let selected: Vec<_> = selected
        .iter()
        .flat_map(|path| files::resolve(path))
        .collect();
    let mut emitted = Emitted::default();
    // How many files are left out, by the words that say which and why.
    let mut left_out: BTreeMap<String, usize> = BTreeMap::new();
    let mut sources = lean::source_files(folder, &|path| config.keeps(path), problems);
    sources.retain(|file| {
        let why = if let Some(out) = emitted.folder_of(file) {
            format!("that `emit` wrote to {}", files::shown(out))
        } else if let Some(project) = nested_project(file, folder)
            && !config.names(project)
        {
            let is_inside = |path: &PathBuf| path.starts_with(project) && file.starts_with(path);
            if selected.iter().any(is_inside) {
                return false;
            }
            format!(
                "in {}, which is another Lake project; name it, or put it in `include` or `exclude`",
                files::shown(project)
            )
        } else {
            return true;
        };
        *left_out.entry(why).or_default() += 1;
        false
    });
    for (why, count) in left_out {
        ui::note(format!("left out {} {why}", counted(count, "Lean file")));
    }
    sources
}

/// The file's Lake project, if that lies under `folder` and within another. It has dependencies of
/// its own, often a second Mathlib, and `lake build` leaves it out too.
fn nested_project<'a>(file: &'a Path, folder: &Path) -> Option<&'a Path> {
    let project = lean::lake_root(file)?;
    let above = project.parent()?;
    (above.starts_with(folder) && lean::lake_root(above).is_some()).then_some(project)
}

/// For each output folder that has been met, the files that are still as `emit` wrote them.
#[derive(Default)]
struct Emitted(HashMap<PathBuf, HashSet<PathBuf>>);

impl Emitted {
    fn folder_of<'a>(&mut self, file: &'a Path) -> Option<&'a Path> {
        let out = files::nearest(file, &[MANIFEST])?;
        // Without a manifest that can be read, every file counts as the user's.
        let unedited = || folder::unedited(out).unwrap_or_default();
        let files = self.0.entry(out.into()).or_insert_with(unedited);
        files.contains(file).then_some(out)
    }
}
