//! Rules about the source that no compiler checks.

#[path = "common/mod.rs"]
mod common;

use std::collections::BTreeSet;
use std::fs;

use common::repository;
use walkdir::WalkDir;

/// The modules of `src/`, from the bottom. Each may import its own layer and the earlier ones.
const LAYERS: &[&[&str]] = &[
    &["digest"],
    &["files"],
    &["parallel"],
    &["ui"],
    &["limits"],
    &["real"],
    &["value"],
    &["domain"],
    &["ops"],
    &["export"],
    &["program"],
    &["eval", "solve"],
    &["plan"],
    &["compile"],
    &["search"],
    &["query"],
    &["guess"],
    &["insight"],
    &["config"],
    &["lean"],
    &["emit"],
    &["report"],
    &["shard"],
    &["gate"],
    &["cli"],
];

/// The path from `folder` and the text of each file with this extension.
fn files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let root = repository(folder);
    let paths = WalkDir::new(&root).into_iter();
    let paths = paths.map(|entry| entry.unwrap().into_path());
    let named = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        (name.replace('\\', "/"), fs::read_to_string(&path).unwrap())
    };
    let paths = paths.filter(|path| path.extension().is_some_and(|own| own == extension));
    paths.map(named).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The first word of each path from `crate`, also in a list such as `crate::{files, ui}`.
fn imports(source: &str) -> BTreeSet<&str> {
    let paths = source.split("crate::").skip(1);
    let paths = paths.flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.flat_map(|path| words(path.trim()).next()).collect()
}

#[test]
fn imports_are_read_from_paths_and_from_lists() {
    let found = imports("use crate::{files, ui::warn}; fn f() { crate::cli::run() }");
    assert_eq!(found, ["cli", "files", "ui"].into());
}

#[test]
fn modules_import_one_way() {
    let layer = |module: &str| {
        let position = LAYERS.iter().position(|layer| layer.contains(&module));
        position.unwrap_or_else(|| panic!("`{module}` is in no layer"))
    };
    for (path, source) in files("src", "rs") {
        let module = words(&path).next().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        for import in imports(&source).into_iter().filter(|own| !own.is_empty()) {
            assert!(layer(import) <= layer(module), "{path} imports {import}");
        }
        let way_to_the_root =
            "super::".repeat(path.split('/').count() - usize::from(path.ends_with("/mod.rs")));
        let code = source.split("#[cfg(test)]").next().unwrap();
        assert!(
            !code.contains(&way_to_the_root),
            "{path} imports past `crate`"
        );
    }
}

fn operations() -> BTreeSet<String> {
    let reference = fs::read_to_string(repository("docs/operations.md")).unwrap();
    let rows = reference
        .lines()
        .filter_map(|line| line.strip_prefix("| `"));
    rows.map(|row| row.split('`').next().unwrap().into())
        .collect()
}

#[test]
fn only_its_entry_spells_the_name_of_an_operation() {
    // Words such as `Nat` and `min` have other uses.
    let names = operations().into_iter().filter(|name| name.contains('.'));
    let names: Vec<_> = names.map(|name| format!("\"{name}\"")).collect();
    assert!(names.len() > 100);
    for (path, source) in files("src", "rs") {
        let code = source.split("#[cfg(test)]").next().unwrap();
        let spelt = names.iter().find(|name| code.contains(*name));
        // A real number is printed with Lean's own names.
        let may_spell = path.starts_with("ops/") || path == "real/print.rs";
        assert!(may_spell || spelt.is_none(), "{path} has {spelt:?}");
    }
}

#[test]
fn the_exporter_names_only_operations_that_exist() {
    let (operations, sources) = (operations(), files("lean-export/LeanOracle", "lean"));
    let uses = sources
        .iter()
        .flat_map(|(_, text)| text.split(".op \"").skip(1));
    let named: BTreeSet<_> = uses
        .map(|rest| rest.split('"').next().unwrap().to_owned())
        .collect();
    assert!(named.contains("Eq"));
    assert_eq!(named.difference(&operations).next(), None);
}
