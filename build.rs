//! Embeds every Lean module under `lean-export/` in the binary, and a digest of the sources.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// All that can change a verdict. The lock file stands for the code of the dependencies.
const SOURCES: [&str; 3] = ["Cargo.lock", "lean-export", "src"];

fn main() -> Result<()> {
    for path in SOURCES {
        println!("cargo::rerun-if-changed={path}");
    }
    println!("cargo::rustc-env=SOURCE_DIGEST={}", source_digest()?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    Ok(fs::write(out.join("sources.rs"), lean_modules()?)?)
}

/// The same on every system, whatever git did to the ends of lines.
fn source_digest() -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    for path in SOURCES {
        for file in files(Path::new(path), &["lean", "lock", "rs"])? {
            let text = fs::read_to_string(&file)?.replace("\r\n", "\n");
            hasher.update(format!("{file}\0{text}\0").as_bytes());
        }
    }
    Ok(hasher.finalize().to_hex()[..16].into())
}

/// A Rust expression that lists them.
fn lean_modules() -> Result<String> {
    let mut table = String::from("&[\n");
    for file in files(Path::new("lean-export"), &["lean"])? {
        let path = file.trim_start_matches("lean-export/");
        let module = path.trim_end_matches(".lean").replace('/', ".");
        writeln!(
            table,
            "Source {{ module: {module:?}, path: {path:?}, text: include_str!(\
             concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {file:?})) }},"
        )?;
    }
    Ok(table + "]")
}

/// The files at or under `path` that have one of the extensions, in order, with forward slashes.
fn files(path: &Path, extensions: &[&str]) -> io::Result<Vec<String>> {
    let mut found = Vec::new();
    if path.is_dir() {
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            if !entry.file_name().to_string_lossy().starts_with('.') {
                found.extend(files(&entry.path(), extensions)?);
            }
        }
    } else if let Some(own) = path.extension()
        && extensions.iter().any(|&extension| own == extension)
    {
        found.push(path.to_string_lossy().replace('\\', "/"));
    }
    found.sort();
    Ok(found)
}
