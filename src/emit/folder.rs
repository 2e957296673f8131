//! Writes the output folder, and knows which of its files are ours.
//!
//! The manifest holds a digest of each file that was written. A file that has no such digest is the
//! user's, and is neither replaced nor removed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::export::{Export, Fingerprints};
use crate::{files, ui};

pub const MANIFEST: &str = "lean-oracle-files.json";
const FORMAT: u32 = 1;

/// A file to write.
pub struct File {
    /// From the output folder, with forward slashes.
    pub path: String,
    pub text: String,
    pub subject: Option<Subject>,
}

/// The statement that a file is evidence for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    pub fingerprint: Digest,
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    format: u32,
    files: BTreeMap<String, Record>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Record {
    /// There are two only while the file is being replaced.
    digests: Vec<Digest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    statement: Option<Subject>,
}

/// Git may change the ends of lines.
fn digest(text: &str) -> Digest {
    Digest::of(&text.replace("\r\n", "\n"))
}

/// The digest of what is at `path`, if anything is.
fn present(path: &Path) -> Option<Digest> {
    match fs::symlink_metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            None
        }
        Ok(metadata) if metadata.is_file() => {
            Some(fs::read_to_string(path).map_or_else(|_| Digest::unique(), |text| digest(&text)))
        }
        _ => Some(Digest::unique()),
    }
}

impl Manifest {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(Self::default());
        }
        let shown = files::shown(&path);
        let manifest: Self =
            serde_json::from_str(&files::read_text(&path)?).with_context(|| {
                format!("{shown} is damaged; restore it, or emit into an empty folder")
            })?;
        ensure!(
            manifest.format <= FORMAT,
            "{shown} was written by a newer lean-oracle"
        );
        let is_inside = |file: &String| {
            Path::new(file)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        ensure!(
            manifest.files.keys().all(is_inside),
            "{shown} names a file outside its folder"
        );
        Ok(manifest)
    }

    fn write(files: BTreeMap<String, Record>, folder: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(&Self {
            format: FORMAT,
            files,
        })?;
        files::write_atomically(&folder.join(MANIFEST), json + "\n")
    }
}

/// Makes `files` all that the folder holds of ours, and gives the paths that it removed. With
/// `force`, it replaces files that we wrote and the user has edited; it never removes those. With
/// `keeps_others`, it removes nothing.
pub fn write(
    folder: &Path,
    files: &[File],
    force: bool,
    keeps_others: bool,
) -> Result<Vec<String>> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", files::shown(folder)))?;
    // Two runs at once take turns, where the system can lock a folder.
    let _turn = fs::File::open(folder).inspect(|handle| drop(handle.lock()));
    let old = Manifest::read(folder)?.files;
    let is_unedited = |path: &str, found: Digest| {
        old.get(path)
            .is_some_and(|record| record.digests.contains(&found))
    };
    let may_replace =
        |path: &str, found| is_unedited(path, found) || force && old.contains_key(path);

    let mut new = BTreeMap::new();
    let (mut changed, mut foreign) = (Vec::new(), Vec::new());
    for file in files {
        let wanted = digest(&file.text);
        new.insert(
            file.path.clone(),
            Record {
                digests: vec![wanted],
                statement: file.subject.clone(),
            },
        );
        match present(&folder.join(&file.path)) {
            Some(found) if found == wanted => {}
            Some(found) if !may_replace(&file.path, found) => {
                let why = if old.contains_key(&file.path) {
                    "has been edited; --force replaces it"
                } else {
                    "was not written by lean-oracle"
                };
                foreign.push(format!("{} {why}", files::shown(&folder.join(&file.path))));
            }
            _ => changed.push(file),
        }
    }
    ensure!(
        foreign.is_empty(),
        "nothing was written, because it would overwrite your work:\n  {}",
        foreign.join("\n  ")
    );

    // If the run is killed from here on, the next still knows every file as ours.
    let mut both = old.clone();
    for (path, record) in &new {
        both.entry(path.clone())
            .or_default()
            .digests
            .extend(&record.digests);
    }
    remove_drafts(folder, both.keys())?;
    Manifest::write(both, folder)?;
    for file in changed {
        files::write_atomically(&folder.join(&file.path), &file.text)?;
    }
    if keeps_others {
        new = old.clone().into_iter().chain(new).collect();
    }
    let mut removed = Vec::new();
    for path in old.keys().filter(|path| !new.contains_key(*path)) {
        // Where case does not count, an old name may be a new file.
        if new.keys().any(|kept| {
            kept.eq_ignore_ascii_case(path) && is_same_file(&folder.join(kept), &folder.join(path))
        }) {
            continue;
        }
        let file = folder.join(path);
        match present(&file) {
            Some(found) if is_unedited(path, found) => {
                fs::remove_file(&file)
                    .with_context(|| format!("cannot remove {}", files::shown(&file)))?;
                let mut parents = file
                    .ancestors()
                    .skip(1)
                    .take_while(|parent| *parent != folder);
                parents.all(|parent| fs::remove_dir(parent).is_ok());
                removed.push(path.clone());
            }
            Some(_) => ui::warn(format!(
                "{} is out of date, but is kept because it has been edited",
                files::shown(&file)
            )),
            None => {}
        }
    }
    Manifest::write(new, folder)?;
    Ok(removed)
}

/// Removes the half-written files that a killed run left. They can only lie beside the manifest or
/// a file that it lists, so the user's other folders are not searched.
fn remove_drafts<'a>(folder: &Path, listed: impl Iterator<Item = &'a String>) -> Result<()> {
    let parents = listed.filter_map(|path| Path::new(path).parent());
    for parent in parents.chain([Path::new("")]).unique() {
        // A folder that this run is about to make cannot be read yet.
        let entries = fs::read_dir(folder.join(parent)).into_iter().flatten();
        for path in entries.flatten().map(|entry| entry.path()) {
            if files::is_draft(&path) {
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", files::shown(&path)))?;
            }
        }
    }
    Ok(())
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// The files in `folder` that are still as they were written.
pub fn unedited(folder: &Path) -> Result<HashSet<PathBuf>> {
    let records = Manifest::read(folder)?.files.into_iter();
    let unedited = records.filter_map(|(path, record)| {
        let path = folder.join(path);
        record.digests.contains(&present(&path)?).then_some(path)
    });
    Ok(unedited.collect())
}

/// The files in `folder` that are no longer evidence for the statements of `export`, and why.
pub fn stale(folder: &Path, export: &Export) -> Result<Vec<(PathBuf, String)>> {
    let fingerprints = Fingerprints::new(export);
    let mut current: HashMap<_, Vec<_>> = HashMap::new();
    for statement in &export.statements {
        current.entry(&statement.name).or_default().push(statement);
    }
    let why = |path: &Path, record: &Record| {
        let changed = record.statement.as_ref().filter(|subject| {
            let named = current.get(&subject.name);
            named.is_some_and(|named| {
                named
                    .iter()
                    .all(|statement| fingerprints.of(statement) != subject.fingerprint)
            })
        });
        match (present(path), changed) {
            (None, _) => Some("is missing".into()),
            (Some(found), _) if !record.digests.contains(&found) => Some("has been edited".into()),
            (_, changed) => {
                changed.map(|subject| format!("was written before {} changed", subject.name))
            }
        }
    };
    let records = Manifest::read(folder)?
        .files
        .into_iter()
        .map(|(path, record)| (folder.join(path), record));
    Ok(records
        .filter_map(|(path, record)| why(&path, &record).map(|why| (path, why)))
        .collect())
}

/// For each statement that has Lean files in `folder`, where they are and whether they are current.
pub fn lemma_states(folder: &Path, export: &Export) -> Result<HashMap<String, String>> {
    ensure!(
        folder.join(MANIFEST).is_file(),
        "{} has no {MANIFEST}, so `emit` did not write it",
        files::shown(folder)
    );
    let stale: HashMap<_, _> = stale(folder, export)?.into_iter().collect();
    let mut states = HashMap::new();
    for (path, record) in Manifest::read(folder)?.files {
        let Some(subject) = record.statement.filter(|_| path.ends_with(".lean")) else {
            continue;
        };
        if let Some(why) = stale.get(&folder.join(&path)) {
            states.insert(subject.name, format!("{path} {why}"));
        } else {
            states
                .entry(subject.name)
                .or_insert(format!("{path} is up to date"));
        }
    }
    Ok(states)
}
