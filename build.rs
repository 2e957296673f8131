//! Embeds every Lean module under `lean-export/` in the binary, and a digest of the sources.

use std::collections::{BTreeMap, BTreeSet};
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

/// A Rust expression that lists them, with the exporter's joined into one.
fn lean_modules() -> Result<String> {
    let mut modules = BTreeMap::new();
    for file in files(Path::new("lean-export"), &["lean"])? {
        let path = file.trim_start_matches("lean-export/");
        let module = path.trim_end_matches(".lean").replace('/', ".");
        modules.insert(module, fs::read_to_string(&file)?.replace("\r\n", "\n"));
    }
    let mut parts: BTreeMap<_, _> = modules
        .extract_if(.., |module, _| is_joined(module))
        .collect();
    let (mut imports, mut body) = (BTreeSet::new(), String::new());
    while let Some(module) = parts.keys().next().cloned() {
        join(&module, &mut parts, &mut imports, &mut body);
    }
    modules.insert(
        JOINED.into(),
        format!("module\n{}{body}", String::from_iter(imports)),
    );

    let mut table = String::from("&[\n");
    for (module, text) in modules {
        let redirect = |line: &str| match imported(line).filter(|own| is_joined(own)) {
            Some(part) => line.replace(part, JOINED),
            None => line.into(),
        };
        let text: String = text.split_inclusive('\n').map(redirect).collect();
        let path = module.replace('.', "/") + ".lean";
        writeln!(
            table,
            "Source {{ module: {module:?}, path: {path:?}, text: {text:?} }},"
        )?;
    }
    Ok(table + "]")
}

/// Each module takes Lean a second to start on, and the exporter's import each other in a chain. As
/// one module they compile in half the time, for which the first verdict waits.
const JOINED: &str = "LeanOracle.Export";

fn is_joined(module: &str) -> bool {
    module.starts_with("LeanOracle.Export.")
}

fn imported(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches("public ").strip_prefix("import ");
    rest.map(str::trim_end)
}

/// Moves the module from `parts` to `body`, after those of its imports that are still there.
fn join(
    module: &str,
    parts: &mut BTreeMap<String, String>,
    imports: &mut BTreeSet<String>,
    body: &mut String,
) {
    let Some(text) = parts.remove(module) else {
        return;
    };
    for line in text.split_inclusive('\n').skip(1) {
        match imported(line) {
            Some(part) if is_joined(part) => join(part, parts, imports, body),
            Some(_) => drop(imports.insert(line.into())),
            None => body.push_str(line),
        }
    }
    // It closes the module's `public section`.
    body.push_str("end\n");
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
