//! Reading files as people save them, and writing files that are never half written.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;

/// The most that is read from one file.
pub const SIZE_LIMIT_MB: u64 = 256;

/// The files that this run has read, which no output may replace.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Protects a file that the run reads by other means than [`read_text`].
pub fn note_input(path: &Path) {
    INPUTS.lock().insert(path.into());
}

pub fn inputs() -> Vec<PathBuf> {
    INPUTS.lock().iter().cloned().collect()
}

/// For a process that does one run after another.
pub fn forget_inputs() {
    INPUTS.lock().clear();
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, which is what PowerShell's `>` writes.
pub fn read_text(path: &Path) -> Result<String> {
    note_input(path);
    read_limited(path)
        .and_then(decode)
        .with_context(|| format!("cannot read {}", shown(path)))
}

fn read_limited(path: &Path) -> Result<Vec<u8>> {
    let limit = SIZE_LIMIT_MB << 20;
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the limit is applied to the reading too.
    let fits = file.metadata()?.len() <= limit
        && file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit;
    ensure!(fits, "it is larger than the limit of {SIZE_LIMIT_MB} MB");
    Ok(bytes)
}

fn decode(mut bytes: Vec<u8>) -> Result<String> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).context("it is damaged UTF-16")
    };
    match &bytes[..] {
        [0xFF, 0xFE, rest @ ..] => return wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => return wide(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes).or_else(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        bail!("line {line} is not UTF-8; save the file in that encoding")
    })
}

/// Replaces the file in one step, so that a reader or a crash sees the old content or the new.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref(), File::sync_all)
        .with_context(|| format!("cannot write {}", shown(path)))
}

/// Like [`write_atomically`], for a file that can be made again. It does not wait for the disk,
/// which is slow on macOS.
pub fn write_disposable(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref(), |_| Ok(()))
        .with_context(|| format!("cannot write {}", shown(path)))
}

/// A file is first written under this name and some random letters and digits.
const DRAFT_PREFIX: &str = ".lean-oracle-";
const DRAFT_SUFFIX_LENGTH: usize = 6;

/// Whether the file is one that [`write_atomically`] leaves behind when it is killed.
pub fn is_draft(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str());
    let suffix = name.and_then(|name| name.strip_prefix(DRAFT_PREFIX));
    suffix.is_some_and(|suffix| {
        suffix.len() == DRAFT_SUFFIX_LENGTH && suffix.chars().all(|c| c.is_ascii_alphanumeric())
    }) && path.is_file()
}

fn replace(path: &Path, content: &[u8], sync: fn(&File) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        // A pipe or a device is written to, not replaced.
        return fs::write(path, content);
    }
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Opened by hand, so that it gets the permissions of any new file.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .rand_bytes(DRAFT_SUFFIX_LENGTH)
        .make_in(folder, |draft| File::create_new(draft))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(content)?;
    sync(draft.as_file())?;
    draft.persist(&path)?;
    Ok(())
}

/// An absolute path to something that exists, with the links among its folders resolved. A file
/// that is itself a link keeps its own name, because that is what names its module.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    let resolved = dunce::canonicalize(path).and_then(|target| {
        let path = std::path::absolute(path)?;
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !target.is_dir() => {
                Ok(dunce::canonicalize(folder)?.join(name))
            }
            _ => Ok(target),
        }
    });
    resolved.with_context(|| format!("cannot read {}", path.display()))
}

/// In the form that [`resolve`] gives. On Windows, the system's own answer may have short names.
pub fn working_directory() -> Result<PathBuf> {
    dunce::canonicalize(".").context("cannot find the working directory")
}

/// The path for messages: relative to the working directory if it is inside.
pub fn shown(path: &Path) -> String {
    match working_directory() {
        Ok(here) => relative(path, &here),
        Err(_) => path.display().to_string(),
    }
}

/// The path from `base`, with forward slashes; or the path itself if it is not inside.
pub fn relative(path: &Path, base: &Path) -> String {
    match path.strip_prefix(base) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
        Ok(inside) => {
            let parts = inside.components().map(Component::as_os_str);
            parts
                .map(|part| part.to_string_lossy())
                .collect::<Vec<_>>()
                .join("/")
        }
        Err(_) => path.display().to_string(),
    }
}

/// The first of `start` and the folders above it that holds a file with one of these names.
pub fn nearest<'a>(start: &'a Path, names: &[&str]) -> Option<&'a Path> {
    start
        .ancestors()
        .find(|folder| names.iter().any(|name| folder.join(name).is_file()))
}

/// Refuses an output that, by a slip, names a Lean source or a file that the run has read.
pub fn ensure_replaceable(path: &Path) -> Result<()> {
    // Nothing is lost by writing to a new file, a pipe or a terminal.
    let Some(target) = dunce::canonicalize(path).ok().filter(|file| file.is_file()) else {
        return Ok(());
    };
    let is_source = |file: &Path| file.extension().is_some_and(|ending| ending == "lean");
    ensure!(
        !is_source(path) && !is_source(&target),
        "{} is a Lean source, and is not overwritten",
        shown(path)
    );
    let is_target = |input: &PathBuf| dunce::canonicalize(input).is_ok_and(|file| file == target);
    ensure!(
        !INPUTS.lock().iter().any(is_target),
        "{} is an input of this command, and is not overwritten; choose another name",
        shown(path)
    );
    Ok(())
}

/// Writes a report or an export to where the user asked.
pub fn write_output(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    ensure_replaceable(path)?;
    write_through(path, content)
}

/// Like [`write_atomically`], but a link, such as `/dev/stdout`, is written through.
pub fn write_through(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    match path.is_symlink() {
        true => fs::write(path, content).with_context(|| format!("cannot write {}", shown(path))),
        false => write_atomically(path, content),
    }
}
