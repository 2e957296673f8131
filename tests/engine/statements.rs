//! Which declarations are checked, and which are questions.

use crate::common::Folder;

const UNPROVED: &str = r#"
theorem _underscore : 1 = 2 := sorry
namespace _Scratch
theorem inside : 1 = 2 := sorry
end _Scratch

macro "claim " p:term : command => `(theorem $(Lean.mkIdent `made) : $p := sorry)
claim 1 = 2
macro "claim_hygienic " p:term : command => `(theorem hygienic : $p := sorry)
claim_hygienic 1 = 2

opaque sealed : 1 = 2 := sorry
def defined : 1 = 2 := sorry
class Claim (p : Prop) : Prop where out : p
instance claimed : Claim (1 = 2) := ⟨sorry⟩
unsafe def circular : 1 = 2 := circular

axiom cheat {p : Prop} : p
theorem by_axiom : 1 = 2 := cheat
theorem by_sorry : 2 = 1 := _underscore.symm
def pretend (_ : Nat) : Nat := 0
@[implemented_by pretend] def really (n : Nat) : Nat := n + 5
theorem by_compiled_code : really 0 = 0 := by native_decide

theorem sound : ∀ p : Prop, p ∨ ¬p := Classical.em

-- Lean makes lemmas about these, and none of them is a statement.
def stub : Nat → Nat | 0 => sorry | n + 1 => stub n
example : stub 1 = stub 0 := by rw [stub.eq_def]
def inner : {n : Nat // n < 0} := ⟨1, sorry⟩
@[ext] structure Stubbed where
  index : Fin (stub 0)
"#;

#[test]
fn whatever_is_not_proved_from_the_standard_axioms_is_checked() {
    let folder = Folder::with(&[("Unproved.lean", UNPROVED)]);
    let run = folder.oracle("check Unproved.lean --format json").exits(1);
    let names = [
        "_underscore",
        "_Scratch.inside",
        "made",
        "hygienic",
        "sealed",
        "defined",
        "claimed",
        "circular",
        "by_axiom",
        "by_sorry",
        "by_compiled_code",
    ];
    assert_eq!(run.verdicts(), names.map(|name| format!("{name} refuted")));
    assert!(run.statements().iter().all(|s| s["status"] == "sorry"));
    let rests_on = |name| run.statement(name)["rests_on"].clone();
    assert!(rests_on("made").is_null());
    assert_eq!(rests_on("by_axiom"), "the axiom `cheat`");
    assert_eq!(rests_on("by_sorry"), "`sorry` in `_underscore`");
}

#[test]
fn the_gate_lets_a_statement_go_only_when_it_is_proved() {
    let source = "axiom cheat {p : Prop} : p\n\
        theorem grows (n : Nat) : n + 1 > 0 := sorry\n\
        macro \"claim\" : command => `(theorem $(Lean.mkIdent `made) : 1 = 1 := sorry)\nclaim\n";
    let folder = Folder::with(&[
        ("Claims.lean", source),
        ("lean-oracle.toml", "version = 1\n[search]\nbound = 5\n"),
    ]);
    folder.oracle("gate --update").exits(0);
    // A theorem with a proof of some kind is checked, but need not be in the lock.
    folder.edit("Claims.lean", "1 = 1 := sorry", "1 = 1 := rfl");
    folder.edit(
        "Claims.lean",
        "\nclaim\n",
        "\nclaim\ntheorem fast : 2 < 3 := by native_decide\n",
    );
    folder.oracle("gate --locked").exits(0).says("fast");
    folder.edit("Claims.lean", "> 0 := sorry", "> 1 := cheat");
    folder
        .oracle("gate --locked")
        .exits(1)
        .says("grows is refuted");
}

/// A notation that marks an answer, but makes an unknown proposition a bare `True`.
const ANSWER: &str = r#"import Lean
open Lean Elab Term
elab "answer(" given:term ")" : term <= type => do
  if given.raw.isOfKind ``Parser.Term.sorry && type.isProp then return mkConst ``True
  return mkAnnotation `answer (← elabTermEnsuringType given type)
elab "marked(" given:term ")" : term <= type =>
  mkAnnotation `answer <$> elabTermEnsuringType given type
"#;

const QUESTIONS: &str = "import Answer
theorem no : answer(sorry) ↔ ∀ n : Nat, n < 3 := sorry
theorem yes (k : Nat) (h : 0 < k) : (∃ n, k = n + 1) ↔ answer(sorry) := sorry
theorem marked_no : marked(sorry) ↔ ∀ n : Nat, n < 3 := sorry
theorem empty (k : Nat) (h : k < 0) : marked(sorry) ↔ k = 1 := sorry
theorem number : 2 ∣ (answer(sorry) : Nat) := sorry
theorem nested : (answer(sorry) ↔ 1 = 2) ∧ 2 = 2 := sorry
";

#[test]
fn a_question_is_searched_and_fails_nothing() {
    let config = "version = 1\ndeny = [\"unsupported\", \"vacuous\"]\n[search]\nbound = 5\n";
    let folder = Folder::with(&[
        ("Answer.lean", ANSWER),
        ("Questions.lean", QUESTIONS),
        ("lean-oracle.toml", config),
    ]);
    let run = folder.oracle("check Questions.lean --format json").exits(0);
    assert_eq!(
        run.verdicts(),
        [
            "no refuted",
            "yes holds",
            "marked_no refuted",
            "empty vacuous",
            "number unsupported",
            "nested unsupported"
        ]
    );
    assert!(run.statements().iter().all(|s| s["question"] == true));
    assert_eq!(run.statement("no")["counterexample"]["n"], "3");

    let formatted = |format| {
        folder
            .oracle(&format!("check Questions.lean --format {format}"))
            .exits(0)
    };
    formatted("text")
        .says("yes is not its answer")
        .says("an answer that is still `sorry`")
        .says("6 questions");
    formatted("github")
        .never_says("::error")
        .never_says("::warning");
    formatted("markdown").says("lean-oracle passed");
    formatted("junit").never_says("<failure");
    assert_eq!(
        formatted("sarif").json()["runs"][0]["results"],
        serde_json::json!([])
    );

    folder.oracle("gate --locked").exits(0);
    folder.oracle("gate --update").exits(0);
    folder.oracle("gate --locked").exits(0).says("6 unchanged");
    folder
        .oracle("emit Questions.lean --only no --out witness --verify")
        .exits(0)
        .says("1 verified");

    // An answer that is given is a claim, and so is a `True` where there is no such notation.
    folder.write(
        "Answered.lean",
        "import Answer\ntheorem given : answer(True) ↔ 1 = 2 := sorry\n",
    );
    folder.write("Plain.lean", "theorem plain : True ↔ 1 = 2 := sorry\n");
    folder
        .oracle("check Answered.lean Plain.lean")
        .exits(1)
        .says("2 failures");
}
