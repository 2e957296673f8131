//! Checks theorems that Lean has proved: none may be refuted, and most should be decided.
//!
//! `cargo bench --bench proved [GROUP...]`. Mathlib's groups take what is compiled on LEAN_PATH.

#[path = "../tests/common/mod.rs"]
mod common;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use common::{Folder, Run};
use walkdir::WalkDir;

/// A name, the prefixes of its modules, and the options that it is checked with.
const GROUPS: [(&str, &[&str], &str); 6] = [
    (
        "numbers",
        &["Init.Data.Nat", "Init.Data.Int", "Init.Data.Fin"],
        "--bound 4 --timeout 0.3",
    ),
    ("lists", &["Init.Data.List"], "--bound 2 --timeout 0.05"),
    (
        "number-theory",
        &[
            "Mathlib.Data.Nat.Choose",
            "Mathlib.Data.Nat.Fib",
            "Mathlib.NumberTheory.Divisors",
            "Mathlib.Data.Nat.Totient",
        ],
        "--bound 4 --timeout 0.3",
    ),
    (
        "reals",
        &[
            "Mathlib.Analysis.Complex.Exponential",
            "Mathlib.Analysis.Complex.Norm",
            "Mathlib.Analysis.Complex.Trigonometric",
            "Mathlib.Analysis.Real.Sqrt",
            "Mathlib.Analysis.SpecialFunctions.Log.Base",
            "Mathlib.Analysis.SpecialFunctions.Log.Basic",
            "Mathlib.Analysis.SpecialFunctions.Pow.Real",
            "Mathlib.Analysis.SpecialFunctions.Trigonometric",
            "Mathlib.Data.Complex.Basic",
        ],
        "--bound 2 --timeout 0.2",
    ),
    (
        "algebra",
        &[
            "Mathlib.Algebra.Polynomial.Coeff",
            "Mathlib.Algebra.Polynomial.Div",
            "Mathlib.Algebra.Polynomial.Roots",
            "Mathlib.LinearAlgebra.Matrix.Determinant",
            "Mathlib.LinearAlgebra.Matrix.NonsingularInverse",
            "Mathlib.RingTheory.PowerSeries",
        ],
        "--bound 2 --timeout 0.1",
    ),
    (
        "mathlib",
        &["Mathlib"],
        "--bound 2 --timeout 0.1 --memory 8000",
    ),
];

fn modules_under(root: &Path) -> impl Iterator<Item = String> {
    WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_map(move |entry| {
            let path = entry.ok()?.into_path();
            let relative = path.strip_prefix(root).ok()?.to_str()?;
            Some(
                relative
                    .strip_suffix(".olean")?
                    .replace(std::path::MAIN_SEPARATOR, "."),
            )
        })
}

fn main() {
    let folder = Folder::with(&[]);
    let core = Run::of(folder.program("lean").arg("--print-libdir"))
        .exits(0)
        .stdout;
    let given = env::var_os("LEAN_PATH").unwrap_or_default();
    let roots: Vec<_> = env::split_paths(&given)
        .chain([PathBuf::from(core.trim())])
        .collect();
    let compiled: Vec<_> = roots.iter().flat_map(|root| modules_under(root)).collect();
    let chosen: Vec<_> = env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let mut refuted = Vec::new();
    for (group, prefixes, options) in GROUPS {
        let is_in = |module: &&String| {
            prefixes
                .iter()
                .any(|prefix| format!("{module}.").starts_with(&format!("{prefix}.")))
        };
        let modules: Vec<_> = compiled.iter().filter(is_in).map(String::as_str).collect();
        if modules.is_empty() || !(chosen.is_empty() || chosen.iter().any(|name| name == group)) {
            println!("{group}: skipped");
            continue;
        }
        let selection = modules.join(" --module ");
        let statements = folder
            .oracle(&format!(
                "check --proved {options} --format json --module {selection}"
            ))
            .statements();
        let mut counts = BTreeMap::<_, usize>::new();
        for statement in &statements {
            *counts
                .entry(statement["verdict"].as_str().unwrap())
                .or_default() += 1;
            if statement["verdict"] == "refuted" {
                refuted.push(format!(
                    "{} at {}",
                    statement["name"], statement["counterexample"]
                ));
            }
        }
        let decided: usize = ["holds", "supported"]
            .iter()
            .filter_map(|verdict| counts.get(verdict))
            .sum();
        let share = 100.0 * decided as f64 / statements.len() as f64;
        println!(
            "{group}: {} theorems in {} modules, {share:.1}% hold or are supported: {counts:?}",
            statements.len(),
            modules.len()
        );
    }
    assert!(refuted.is_empty(), "false alarms: {refuted:#?}");
}
