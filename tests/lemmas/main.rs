//! Witness tables, lemma files and `check --confirm`, with Lean as the judge.

#[path = "../common/mod.rs"]
mod common;

mod cheats;
mod example;
mod folder;
mod proofs;
mod reach;

use std::collections::BTreeMap;

use common::{Folder, Run, repository};
use walkdir::WalkDir;

fn fixture(name: &str) -> Folder {
    let text = std::fs::read_to_string(repository(&format!("tests/lemmas/{name}"))).unwrap();
    Folder::with(&[(name, &text)])
}

/// A folder with only the stored export of the example.
fn stored_export() -> Folder {
    let export = std::fs::read_to_string(repository("examples/princess/export.json")).unwrap();
    Folder::with(&[("export.json", &export)])
}

/// Runs the binary where there is no Lean.
fn without_lean(folder: &Folder, arguments: &str) -> Run {
    let arguments: Vec<_> = arguments.split(' ').collect();
    Run::of(
        folder
            .command(&arguments)
            .env("PATH", "")
            .env("ELAN_HOME", folder.path("none")),
    )
}

/// The text of each file under `out`, by its path from there.
fn contents(folder: &Folder, out: &str) -> BTreeMap<String, String> {
    let root = folder.path(out);
    let files = WalkDir::new(&root)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            let path = file
                .path()
                .strip_prefix(&root)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/");
            (path, std::fs::read_to_string(file.path()).unwrap())
        })
        .collect()
}

/// Each statement of a JSON report that has a lemma, with the lemma's status.
fn statuses(run: &Run) -> BTreeMap<String, String> {
    let status = |statement: serde_json::Value| {
        let name = statement["name"].as_str()?.rsplit('.').next()?.to_owned();
        Some((name, statement["lemma"]["status"].as_str()?.to_owned()))
    };
    run.statements().into_iter().filter_map(status).collect()
}

#[track_caller]
fn assert_all_verified(run: &Run, count: usize) {
    let statuses = statuses(run);
    assert!(
        statuses.values().all(|status| status == "verified"),
        "{statuses:#?}\n{}",
        run.stdout
    );
    assert_eq!(statuses.len(), count, "{statuses:#?}");
}

#[track_caller]
fn assert_fits_in_100_columns(files: &BTreeMap<String, String>) {
    for (path, text) in files.iter().filter(|(path, _)| path.ends_with(".lean")) {
        let long = text
            .lines()
            .find(|line| line.chars().count() > 100 && !line.contains("import "));
        assert_eq!(long, None, "in {path}");
    }
}
