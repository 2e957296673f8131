//! Each way in which a file that Lean compiles could still be no evidence.

use super::*;

const SOURCE: &str = "theorem double (n : Nat) (h : n % 7 = 3) : n ≤ 2 * n := sorry\n";

/// Emits with a template that gives the lemma `double_finite` this text.
fn emit_as(lemma: &str) -> Run {
    let template = format!("{{% include \"imports.lean.tera\" %}}\n{lemma}\n");
    let folder = Folder::with(&[("Source.lean", SOURCE), ("mine/lemma.lean.tera", &template)]);
    let run = folder
        .oracle("emit Source.lean --bound 5 --out out --templates mine --verify")
        .exits(1);
    assert!(!folder.path("out/Witness/Double.lean").exists());
    run.says("1 rejected").never_says("verified")
}

#[test]
fn a_weaker_statement_is_rejected() {
    emit_as("theorem double_finite (n : Nat) (h : n % 7 = 3) (b : n ≤ 4) : n ≤ 2 * n := by omega")
        .says("does not state what it should");
}

#[test]
fn a_forbidden_axiom_is_rejected() {
    emit_as(
        "theorem double_finite (n : Nat) (h : n % 7 = 3) (_ : n ≤ 5) : n ≤ 2 * n := double n h",
    )
    .says("uses the axiom `sorryAx`");
}

#[test]
fn a_weaker_theorem_is_no_proof_of_the_statement() {
    let source = "theorem small (n : Fin 4) : n.val < 4 := sorry\n";
    let template = std::fs::read_to_string(repository("templates/lemma.lean.tera")).unwrap();
    let weakened = r#"theorem.header | replace(from="∀ (n : Fin 4),", to="∀ (n : Fin 3),")"#;
    let template = template.replace("theorem.header", weakened);
    let folder = Folder::with(&[("Source.lean", source), ("mine/lemma.lean.tera", &template)]);
    let run = folder.oracle("emit Source.lean --out out --templates mine --verify --format json");
    assert_eq!(run.exits(0).statement("small")["lemma"]["proved"], false);
    assert!(!folder.read("out/Witness/Small.lean").contains("_proved"));
}

#[test]
fn a_candidate_whose_hypothesis_fails_far_away_refutes_nothing() {
    let source =
        "theorem far (n : Nat) (h : ∀ m, m * m ≠ 10 ^ 40 + 2 * 10 ^ 20 + 1) : n < 3 := sorry\n";
    let run = Folder::with(&[("Source.lean", source)])
        .oracle("check Source.lean --budget 0.1 --confirm --format json");
    assert_ne!(run.exits(0).statement("far")["verdict"], "refuted");
}

/// A folder with the source and its export, in which the engine sees the numeral `new` for `old`.
fn misread(source: &str, old: u32, new: u32) -> Folder {
    let folder = Folder::with(&[("Source.lean", source)]);
    folder
        .oracle("export Source.lean --out wrong.json")
        .exits(0);
    folder.edit(
        "wrong.json",
        &format!(r#"{{"nat":"{old}"}}"#),
        &format!(r#"{{"nat":"{new}"}}"#),
    );
    folder
}

#[test]
fn an_empty_range_is_rejected() {
    let folder = misread(
        "theorem never (n : Nat) (h : n % 7 = 9) : n ≤ 2 * n := sorry\n",
        9,
        3,
    );
    folder
        .oracle("emit wrong.json --bound 5 --out out --verify")
        .exits(1)
        .says("its range may be empty");
}

#[test]
fn a_wrong_verdict_is_called_our_bug() {
    let folder = misread("theorem small (n : Nat) : n % 7 < 9 := sorry\n", 7, 11);
    folder
        .oracle("check wrong.json --bound 20 --confirm")
        .exits(1)
        .says("BUG in lean-oracle");
}

#[test]
fn a_model_must_obey_the_laws_of_its_class() {
    let source = "class Weight (α : Type) where\n  of : α → Fin 4\n  light : ∀ x, (of x).val < 1\n\
        theorem none (α : Type) [Weight α] (x : α) : (Weight.of x).val = 0 := sorry\n";
    let run = misread(source, 1, 2).oracle("check wrong.json --confirm --format json");
    assert_ne!(run.statement("none")["lemma"]["status"], "verified");
    assert_eq!(run.statement("none")["verdict"], "refuted");
}

#[test]
fn a_case_in_a_model_must_be_the_statement_s_own() {
    let source = "class Mark (α : Type) where\n  of : α → Bool\n\
        theorem marked (α : Type) [Mark α] (x : α) : (Mark.of x || !Mark.of x) = true := sorry\n";
    let template = std::fs::read_to_string(repository("templates/lemma.lean.tera")).unwrap();
    let weakened = r#"theorem.header | replace(from="= true", to="= true ∨ True")"#;
    let template = template.replace("theorem.header", weakened);
    Folder::with(&[("Source.lean", source), ("mine/lemma.lean.tera", &template)])
        .oracle("emit Source.lean --budget 0.2 --out out --templates mine --verify")
        .says("does not state what it should")
        .never_says("verified");
}

#[test]
fn induction_proves_nothing_false_of_a_large_number() {
    let source = "def steps : Nat → Nat\n  | 0 => 7\n  | n + 1 => steps n + 1\n\
        theorem far : steps 300000 = 300009 := sorry\n";
    let run = misread(source, 7, 9).oracle("emit wrong.json --out out --verify --format json");
    assert_eq!(run.statement("far")["verdict"], "holds");
    assert_ne!(run.statement("far")["lemma"]["status"], "verified");
}

#[test]
fn a_solution_must_obey_its_recurrence() {
    let source = "theorem seventh (a : Nat → Nat) (h : a 0 = 7) (step : ∀ n, a (n + 1) = a n) :\n  \
        a 3 < 8 := sorry\n";
    let run = misread(source, 7, 9).oracle("check wrong.json --confirm --format json");
    assert_ne!(run.statement("seventh")["lemma"]["status"], "verified");
    assert_eq!(run.statement("seventh")["verdict"], "refuted");
}

#[test]
#[ignore = "needs Mathlib"]
fn a_conjugate_does_not_pass_for_a_radical() {
    // It would hold if `√2` were negative, so there is a factor that makes its sides equal.
    let source = "import Mathlib.Analysis.SpecialFunctions.Log.Base\n\
        theorem conjugate : √(11 + 6 * √2) + 7 * √2 = 3 + 6 * √2 := sorry\n";
    let run = misread(source, 7, 5).oracle("emit wrong.json --out out --verify --format json");
    assert_eq!(run.statement("conjugate")["verdict"], "holds");
    assert_ne!(run.statement("conjugate")["lemma"]["status"], "verified");
}

#[test]
fn a_counterexample_is_confirmed() {
    let folder = Folder::with(&[(
        "Source.lean",
        "theorem small (n : Nat) : n * n < 50 := sorry\n",
    )]);
    let run = folder
        .oracle("check Source.lean --bound 20 --confirm --format json")
        .exits(1);
    assert_all_verified(&run, 1);
    assert_eq!(contents(&folder, "").len(), 1);
}
