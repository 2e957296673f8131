//! What cannot be reached from the command line: other digests, and another prelude.

use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::*;
use crate::export::Export;
use crate::lean::Options;
use crate::limits::Limits;
use crate::plan::Range;
use crate::search::{Engine, Verdict};

const DIGESTER: Program = ["DigestMain", PLAIN[1]];

/// Lean on PATH with the modules on LEAN_PATH, and an empty folder.
fn workspace() -> (Workspace, TempDir) {
    let options = Options {
        timeout: Duration::from_secs(900),
        jobs: 1,
        no_cache: false,
        keeps_exports: true,
        memory_mb: None,
        residents: Default::default(),
    };
    let folder = tempfile::tempdir().unwrap();
    (
        Workspace::containing(folder.path(), &options).unwrap(),
        folder,
    )
}

/// Compiles `text` into `folder`, as a module under the name of a library.
fn compile(workspace: &Workspace, folder: &Path, text: &str) -> ModuleName {
    std::fs::write(folder.join("Batteries.lean"), text).unwrap();
    let mut lean = workspace.lean(&[]);
    lean.current_dir(folder)
        .args(["Batteries.lean", "-o", "Batteries.olean"]);
    workspace.run(lean).unwrap().output().unwrap();
    "Batteries".parse().unwrap()
}

fn verdicts(export: &Export) -> Vec<Verdict> {
    let engine = Engine::new(export, Limits::default()).unwrap();
    let range = Range {
        bound: Some(2),
        ..Range::default()
    };
    let check = |statement| engine.check(statement, &range, &|_| {}).verdict;
    export.statements.iter().map(check).collect()
}

#[test]
fn a_library_that_is_the_project_keeps_the_operations_that_are_unchanged() {
    // As it stands this is not `Nat.fib`, so the verdict tells whether the operation was used.
    let source = "def start := 7\ndef Nat.fib (n : Nat) : Nat := start + n\n\
        theorem native : Nat.fib 10 = 55 := sorry\n";
    let (workspace, folder) = workspace();
    let (folder, request) = (folder.path(), Request::default());
    let module = compile(&workspace, folder, source);
    let library = library(&workspace, DIGESTER).unwrap();
    let exporter = Exporter::new(&workspace, &request);
    let digests = exporter.start(DIGESTER[0], &library, Some(folder), &[&module], folder);
    let digests = digests.unwrap().output().unwrap();

    let exporter = Exporter {
        digests: &digests,
        ..exporter
    };
    let after = |old, new| {
        compile(&workspace, folder, &source.replace(old, new));
        let exported = exporter.run(&library, Some(folder), &[&module]);
        verdicts(&exported.map_err(|failure| failure.error).unwrap()[0].export)
    };
    assert_eq!(
        after("def start", "def other := 1\ndef start"),
        [Verdict::Holds]
    );
    assert_eq!(after(":= 7", ":= 8"), [Verdict::Refuted]);
}

#[test]
fn decidable_may_be_a_structure() {
    let (workspace, folder) = workspace();
    let folder = folder.path();
    let module = compile(&workspace, folder, include_str!("NewDecidable.lean"));
    let library = library(&workspace, PLAIN).unwrap();
    let request = Request::default();
    let request = Exporter::new(&workspace, &request).write_request(None, &[&module], folder);

    // The usual support module would bring in the real prelude.
    let main = folder.join("Main.lean");
    let text = "import LeanOracle.Export\n\
        unsafe def main (args : List String) := LeanOracle.Export.run args `Batteries\n";
    std::fs::write(&main, text).unwrap();
    let mut lean = workspace.lean(&[&library, folder]);
    lean.arg("--run").arg(main).arg(request.unwrap());
    workspace.run(lean).unwrap().output().unwrap();
    assert_eq!(
        verdicts(&export::read(&folder.join("0.json")).unwrap()),
        [
            Verdict::Holds,
            Verdict::Holds,
            Verdict::Holds,
            Verdict::Refuted
        ]
    );
}

/// With `UPDATE=1` it also adds the digests of this Mathlib to those of other versions.
#[test]
#[ignore = "needs Mathlib on LEAN_PATH"]
fn every_signature_fits_mathlib() {
    let (workspace, out) = workspace();
    let modules_in = |folder: &PathBuf| {
        let files = WalkDir::new(folder.join("Mathlib")).into_iter().flatten();
        let files = files.filter(|file| file.path().extension() == Some("olean".as_ref()));
        let module = |file: &Path| {
            ModuleName::of_source(&file.strip_prefix(folder).ok()?.with_extension("lean"))
        };
        files.filter_map(|file| module(file.path())).collect_vec()
    };
    let modules = workspace
        .search_path()
        .iter()
        .flat_map(modules_in)
        .collect_vec();
    assert!(!modules.is_empty(), "LEAN_PATH has no Mathlib");

    let library = library(&workspace, DIGESTER).unwrap();
    let finished = Exporter::new(&workspace, &Request::default())
        .start(
            DIGESTER[0],
            &library,
            None,
            &modules.iter().collect_vec(),
            out.path(),
        )
        .unwrap();
    assert_eq!(finished.stderr, "");
    let found = finished.output().unwrap();
    if std::env::var_os("UPDATE").is_some() {
        let all: BTreeSet<_> = DIGESTS.lines().chain(found.lines()).collect();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/lean/exporter/digests.txt");
        std::fs::write(path, all.iter().join("\n") + "\n").unwrap();
    }
}
