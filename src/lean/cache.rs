//! A store of files and folders, each named by a digest of what it was made from.
//!
//! An entry appears by a rename, whole or not at all, and any entry may be deleted between runs.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::process::take_turn;
use crate::digest::Digest;
use crate::files;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DAYS_KEPT: u32 = 30;

pub struct Cache {
    folder: PathBuf,
    /// Stands in for a cache folder that cannot be made.
    _temporary: Option<TempDir>,
}

impl Cache {
    pub fn open() -> Result<Self> {
        let set = |name| {
            env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let usual = || set("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        // A folder of our own inside, so that sweeping can touch nothing of the user's.
        let folder = set("LEAN_ORACLE_CACHE")
            .or_else(|| Some(usual()?.join("lean-oracle")))
            .and_then(|folder| std::path::absolute(folder.join("lean-oracle-1")).ok())
            .filter(|folder| {
                fs::create_dir_all(folder).is_ok() && tempfile::tempfile_in(folder).is_ok()
            });
        if let Some(folder) = folder {
            let cache = Self {
                folder,
                _temporary: None,
            };
            cache.sweep();
            return Ok(cache);
        }
        let temporary =
            TempDir::new().context("cannot make a cache folder; set LEAN_ORACLE_CACHE")?;
        Ok(Self {
            folder: temporary.path().into(),
            _temporary: Some(temporary),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The entry's path. Asking for it counts as a use.
    pub fn entry(&self, key: Digest) -> PathBuf {
        let path = self.folder.join(key.to_string());
        if age(&path) > Some(DAY) {
            let _ = File::open(&path).and_then(|entry| entry.set_modified(SystemTime::now()));
        }
        path
    }

    /// `None` also if the entry is damaged.
    pub fn recall<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        serde_json::from_slice(&fs::read(self.entry(key)).ok()?).ok()
    }

    /// A value that cannot be stored is computed again next time, so this does not fail.
    pub fn remember(&self, key: Digest, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            let _ = files::write_disposable(&self.entry(key), json);
        }
    }

    /// The folder with this key, which `fill` writes unless it exists. Of several threads or
    /// processes that ask at once, one fills it and the others wait.
    pub fn filled(&self, key: Digest, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let entry = self.entry(key);
        if entry.is_dir() {
            return Ok(entry);
        }
        let _turn = take_turn(File::create(self.folder.join(format!(".{key}.lock"))))?;
        if !entry.is_dir() {
            let draft = self.scratch()?;
            fill(draft.path())?;
            if let Err(error) = fs::rename(draft.path(), &entry)
                && !entry.is_dir()
            {
                return Err(error).with_context(|| self.unwritable());
            }
        }
        Ok(entry)
    }

    /// An empty folder that is removed when dropped, or by a later run if this one is killed.
    pub fn scratch(&self) -> Result<TempDir> {
        TempDir::with_prefix_in(".scratch-", &self.folder).with_context(|| self.unwritable())
    }

    fn unwritable(&self) -> String {
        format!("cannot write to the cache in {}", self.folder.display())
    }

    /// Once a day, removes the entries that have not been used lately and what killed runs left.
    fn sweep(&self) {
        let marker = self.folder.join("swept");
        if age(&marker).is_some_and(|age| age < DAY) || fs::write(&marker, "swept\n").is_err() {
            return;
        }
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let is_leftover = entry.file_name().to_string_lossy().starts_with('.');
            let path = entry.path();
            if age(&path) > Some(if is_leftover { DAY } else { DAY * DAYS_KEPT })
                && let Ok(bin) = self.scratch()
            {
                // Moved first, so that nobody finds half a folder under its key.
                let _ = fs::rename(&path, bin.path().join("old"));
            }
        }
    }
}

fn age(path: &Path) -> Option<Duration> {
    fs::metadata(path).ok()?.modified().ok()?.elapsed().ok()
}
