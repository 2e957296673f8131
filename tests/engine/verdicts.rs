//! Each statement in `verdicts/` has its expected result in the comment above it:
//! `-- expect: holds, complete, 5 cases`, or `-- expect: refuted; x = 1; ys = [0]`.

use serde_json::Value;

use crate::common::{Folder, Run};

fn meets(statement: &Value, expectation: &str) -> bool {
    let mut parts = expectation.split("; ");
    let has = |fact: &str| match (
        fact,
        fact.strip_suffix(" cases"),
        fact.strip_prefix("says "),
    ) {
        ("complete", ..) => statement["complete"] == true,
        ("incomplete", ..) => statement["complete"] == false,
        (_, Some(count), _) => statement["cases"] == count.parse::<u64>().unwrap(),
        (_, _, Some(text)) => statement.to_string().contains(text),
        _ => statement["verdict"] == fact,
    };
    parts.next().unwrap().split(", ").all(has)
        && parts.all(|pair| {
            let (name, value) = pair.split_once(" = ").unwrap();
            statement["counterexample"][name] == value
        })
}

#[track_caller]
fn check(file: &str) {
    check_with(file, "--bound 6");
}

#[track_caller]
fn check_with(file: &str, options: &str) {
    let folder = Folder::copy_of("tests/engine/verdicts");
    let run = folder.oracle(&format!("check {file} {options} --format json"));
    meets_expectations(&run, &folder.read(file));
}

#[track_caller]
pub fn meets_expectations(run: &Run, source: &str) {
    let mut wrong = Vec::new();
    let expectations: Vec<_> = source.split("\n-- expect: ").skip(1).collect();
    for block in &expectations {
        let (expectation, rest) = block.split_once('\n').unwrap();
        let name = rest.split_whitespace().nth(1).unwrap();
        let name = name.split(".{").next().unwrap();
        let statement = run.statement(name);
        if !meets(&statement, expectation) {
            wrong.push(format!("{name}: expected {expectation}, found {statement}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(run.statements().len(), expectations.len());
}

#[test]
fn variables_of_every_kind() {
    check("Variables.lean");
}

#[test]
fn ranges_and_thin_evidence_are_told_truly() {
    check("Evidence.lean");
}

#[test]
fn restrictions_are_stated_and_limits_are_kept() {
    check("Restrictions.lean");
}

#[test]
fn inner_quantifiers() {
    check("Quantifiers.lean");
}

#[test]
fn definitions_mean_what_lean_says() {
    check("Definitions.lean");
}

#[test]
#[ignore = "needs Mathlib"]
fn mathlib_vocabulary() {
    check("Vocabulary.lean");
}

#[test]
#[ignore = "needs Mathlib"]
fn mathlib_structures() {
    check("Structures.lean");
}

#[test]
fn functions_that_hypotheses_define() {
    check("Recurrences.lean");
}

#[test]
fn a_bridge_is_used_where_its_hypotheses_hold() {
    let folder = Folder::copy_of("tests/engine/verdicts");
    folder
        .oracle("check Bridged.lean --bound 6")
        .exits(0)
        .says("unsupported");
    folder.write("lean-oracle.toml", "version = 1\nbridges = [\"pick_eq\"]\n");
    let run = folder
        .oracle("check Bridged.lean --bound 6 --format json")
        .exits(1);
    assert_eq!(
        run.verdicts(),
        ["inside holds", "slip refuted", "outside unsupported"]
    );
    assert_eq!(run.statement("inside")["bridges"][0], "pick_eq");
    folder.write("lean-oracle.toml", "version = 1\nbridges = [\"inside\"]\n");
    folder.oracle("check Bridged.lean").exits(2).says("sorryAx");
}

#[test]
fn relations_and_families() {
    check("Rules.lean");
}

#[test]
fn functions_on_infinite_types() {
    check("Sequences.lean");
}

#[test]
fn large_cases_and_models() {
    check_with("Hunts.lean", "--budget 0.5");
}

#[test]
#[ignore = "needs Mathlib"]
fn mathlib_models() {
    check_with("Models.lean", "--budget 1");
}

#[test]
fn equations_are_solved() {
    check_with("Equations.lean", "--budget 0.3");
}

#[test]
fn a_number_of_the_statement_is_tried_where_nothing_meets_the_hypotheses() {
    check_with("Progression.lean", "--budget 1");
}

#[test]
#[ignore = "needs Mathlib"]
fn real_and_complex_numbers() {
    check_with("Reals.lean", "--budget 0.3");
}

#[test]
#[ignore = "needs Mathlib"]
fn series_polynomials_and_matrices() {
    check_with("Algebra.lean", "--budget 0.3");
}

/// Lean must accept each printed instance of the file's statements, with the proofs of its laws.
#[track_caller]
fn instances_elaborate(file: &str) {
    let folder = Folder::copy_of("tests/engine/verdicts");
    let source = folder.read(file);
    let names = source
        .split("\n-- expect: refuted; ")
        .skip(1)
        .filter(|own| own.lines().next().unwrap().contains(" = Fin "));
    let only: String = names
        .map(|own| {
            format!(
                " --only {}",
                own.split("theorem ")
                    .nth(1)
                    .unwrap()
                    .split(' ')
                    .next()
                    .unwrap()
            )
        })
        .collect();
    let mut statements = folder
        .oracle(&format!("check {file}{only} --format json"))
        .statements();
    // One that the library's own instance refutes prints none.
    statements.retain(|own| own["counterexample"].to_string().contains("\"["));
    let example = |statement: &Value| {
        let mut values = statement["counterexample"].as_object().unwrap().iter();
        let [(variable, carrier), (class, value)] = [(); 2].map(|()| values.next().unwrap());
        let [carrier, value] = [carrier, value].map(|own| own.as_str().unwrap());
        let class = class
            .trim_matches(['[', ']'])
            .strip_suffix(variable)
            .unwrap();
        format!("example : {class} ({carrier}) := {value}\n")
    };
    assert!(statements.len() >= 3);
    let examples: String = statements.iter().map(example).collect();
    folder.write("Instances.lean", format!("{source}\n{examples}"));
    Run::of(folder.program("lean").arg("Instances.lean")).exits(0);
}

#[test]
fn printed_instances_elaborate() {
    instances_elaborate("Hunts.lean");
}

#[test]
#[ignore = "needs Mathlib"]
fn printed_mathlib_instances_elaborate() {
    instances_elaborate("Models.lean");
}
