//! Compiled code and the reference evaluator must come to the same reports.

#[path = "../common/mod.rs"]
mod common;
mod grammar;

use common::Folder;
use grammar::Grammar;
use serde_json::Value;

fn exported(source: &str) -> Folder {
    let folder = Folder::with(&[("Subject.lean", source)]);
    folder
        .oracle("export Subject.lean --no-lemmas --out subject.json")
        .exits(0);
    folder
}

/// The reports, on which both engines must agree.
#[track_caller]
fn agreed(folder: &Folder, range: &str) -> Vec<Value> {
    let [reference, compiled] = ["reference", "compiled"].map(|engine| {
        let command = format!("check subject.json {range} --engine {engine} --format json");
        let mut reports = folder.oracle(&command).statements();
        for report in reports
            .iter_mut()
            .filter(|report| report["verdict"] == "refuted")
        {
            // After a refutation the count promises nothing.
            report["cases"] = Value::Null;
        }
        reports
    });
    assert_eq!(reference.len(), compiled.len());
    for (reference, compiled) in reference.iter().zip(&compiled) {
        assert_eq!(reference, compiled);
    }
    reference
}

fn count(reports: &[Value], verdict: &str) -> usize {
    reports
        .iter()
        .filter(|report| report["verdict"] == verdict)
        .count()
}

/// `ENGINES_SEED` gives other statements.
#[test]
fn generated_statements_get_the_same_reports() {
    let seed = std::env::var("ENGINES_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut grammar = Grammar::new(seed);
    let statements: String = (0..Grammar::round())
        .map(|at| grammar.statement(at))
        .collect();
    let folder = exported(&format!(
        "{}
{statements}",
        include_str!("Prelude.lean")
    ));
    let reports = agreed(
        &folder,
        "--bound 5 --range c=1..9 --range z=-3..2 --range xs=0..2",
    );
    assert_eq!(reports.len(), Grammar::round());
    assert!(count(&reports, "holds") > reports.len() / 2);
    assert!(count(&reports, "refuted") > 3);
    // With this many values of `a`, compiled code runs all the loops and not only the inner ones.
    agreed(
        &folder,
        "--only s*0 --only s*5 --bound 3 --range a=0..140 --range c=2..150",
    );
}

#[test]
#[ignore = "needs Mathlib"]
fn finsets_and_multisets_get_the_same_reports() {
    let reports = agreed(&exported(include_str!("Finsets.lean")), "--bound 9");
    assert_eq!(count(&reports, "holds"), reports.len());
}

/// The reference evaluator's own table for this would take several times the memory allowed.
#[test]
fn a_distant_counterexample_is_explained_from_the_compiled_table() {
    let folder = exported(
        "def walk : Nat → Nat → Nat → Nat
  | x + 1, y + 1, z + 1 =>
    (walk x (y + 1) (z + 1) + walk (x + 1) y (z + 1) + walk (x + 1) (y + 1) z) % 5
  | _, _, _ => 1

theorem distant (x y z : Nat) : walk x y z < 5 ∧ x + y + z < 600 := sorry
",
    );
    let run = folder.oracle("check subject.json --bound 200 --memory 200 --format json");
    let report = run.exits(1).statement("distant");
    assert_eq!(
        report["counterexample"],
        serde_json::json!({"x": "200", "y": "200", "z": "200"})
    );
    assert_eq!(report["smallest"], true);
}
