//! The share of mutated core theorems that is refuted, beside `plausible` on the same mutants.
//!
//! `cargo bench --bench mutants`. The comparison needs Plausible on LEAN_PATH.

#[path = "../tests/common/mod.rs"]
mod common;

use std::collections::BTreeSet;
use std::env;

use common::{Folder, Run, is_on_lean_path};

const COUNT: usize = 150;

fn main() {
    let folder = Folder::copy_of("benches/mutants");
    let families = "[`Init.Data.Nat, `Init.Data.Int, `Init.Data.Fin]";
    folder.write(
        "Mutants.lean",
        format!("import Mutate\nrun_elab stateMutants {COUNT} {families}\n"),
    );
    let given = env::var_os("LEAN_PATH").unwrap_or_default();
    let search_path = env::join_paths(env::split_paths(&given).chain([folder.path("")])).unwrap();
    let lean = |arguments: &[&str]| {
        Run::of(
            folder
                .program("lean")
                .args(arguments)
                .env("LEAN_PATH", &search_path),
        )
    };
    for module in ["Mutate", "Mutants"] {
        lean(&[&format!("{module}.lean"), "-o", &format!("{module}.olean")]).exits(0);
    }

    let mut check = folder.command(&[
        "check", "--module", "Mutants", "--budget", "0.1", "--format", "json",
    ]);
    let verdicts = Run::of(check.env("LEAN_PATH", &search_path))
        .exits(1)
        .verdicts();
    assert_eq!(verdicts.len(), COUNT);
    let ours: BTreeSet<_> = verdicts
        .iter()
        .filter_map(|line| line.strip_suffix(" refuted"))
        .collect();
    println!("lean-oracle  {} of {COUNT} refuted", ours.len());

    if !is_on_lean_path("Plausible") {
        return println!("plausible    skipped: it is not on LEAN_PATH");
    }
    let tactic = "`(tactic| plausible (config := { randomSeed := some 1 }))";
    folder.write(
        "Rival.lean",
        format!(
            "import Mutants\nimport Plausible\nrun_elab do reportRefuted {COUNT} (← {tactic})\n"
        ),
    );
    let rival = lean(&["Rival.lean"]);
    let theirs: BTreeSet<_> = rival
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("refuted "))
        .collect();
    assert!(!theirs.is_empty(), "{rival:?}");
    println!("plausible    {} of {COUNT} refuted", theirs.len());
    println!("only by plausible: {:?}", &theirs - &ours);
}
