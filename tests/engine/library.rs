//! What is taken for the library, and what a module's export may depend on.

use crate::common::{Folder, Run};
use crate::verdicts::meets_expectations;

/// Compiles a module of the folder into `built`, as a library that someone else has built.
fn build(folder: &Folder, module: &str) {
    let compiled = folder.path(format!("built/{module}.olean"));
    std::fs::create_dir_all(compiled.parent().unwrap()).unwrap();
    let mut lean = folder.program("lean");
    lean.arg(format!("{module}.lean")).arg("-o").arg(compiled);
    Run::of(&mut lean).exits(0);
}

fn check_against_built(folder: &Folder, file: &str) -> Run {
    let mut command = folder.command(&["check", file, "--bound", "6", "--format", "json"]);
    Run::of(command.env("LEAN_PATH", folder.path("built")))
}

#[test]
fn a_library_is_known_by_its_types_and_instances() {
    let folder = Folder::copy_of("tests/engine/library");
    build(&folder, "Mathlib/Init");
    let run = check_against_built(&folder, "Uses.lean").says("`Nat.choose` is unfolded");
    meets_expectations(&run, &folder.read("Uses.lean"));
}

const OWN_FIB: &str = "def Nat.fib (n : Nat) : Nat := n + 1\n";
const CLAIM: &str = "theorem own : Nat.fib 0 = 1 := sorry\n";

#[test]
fn a_module_of_the_project_is_not_the_library_whatever_its_name() {
    let importer = |module| format!("import {module}\n{CLAIM}");
    let loose = Folder::with(&[
        ("Batteries.lean", &format!("{OWN_FIB}{CLAIM}")),
        ("Mathlib/Init.lean", OWN_FIB),
        ("Uses.lean", &importer("Mathlib.Init")),
    ]);
    loose
        .oracle("check Batteries.lean Uses.lean")
        .exits(0)
        .says("2 holds");

    let project = Folder::lake_project(&[
        ("Mathlib/Init.lean", OWN_FIB),
        ("Mathlib/Uses.lean", &importer("Mathlib.Init")),
    ]);
    project.write(
        "lakefile.toml",
        project.read("lakefile.toml").replace('P', "Mathlib"),
    );
    project
        .oracle("check .")
        .exits(0)
        .says("1 holds")
        .says("`Nat.fib` is unfolded");

    let by_hand = Folder::with(&[
        ("Mathlib/Mine.lean", OWN_FIB),
        ("Uses.lean", &importer("Mathlib.Mine")),
    ]);
    build(&by_hand, "Mathlib/Mine");
    assert_eq!(
        check_against_built(&by_hand, "Uses.lean").verdicts(),
        ["own holds"]
    );
}

#[test]
fn a_bridge_takes_no_instance_on_trust() {
    let source = "def next (n : Nat) := n + 1
class Law (n : Nat) where
  value : Nat
  correct : next n = value
instance (n : Nat) : Law n := ⟨0, sorry⟩
theorem by_law (n : Nat) [law : Law n] : next n = law.value := law.correct
theorem wrong (n : Nat) : next n = 0 := sorry
theorem right (n : Nat) : 0 < next n := sorry
";
    let config = "version = 1\nbridges = [\"by_law\"]\n";
    let folder = Folder::with(&[("Law.lean", source), ("lean-oracle.toml", config)]);
    let run = folder.oracle("check Law.lean --bound 3 --format json");
    assert_eq!(run.verdicts(), ["wrong refuted", "right holds"]);
}

#[test]
fn a_module_is_exported_as_if_it_were_alone() {
    let first = "class Weight (α : Type) where of : α → Nat
def twice (n : Nat) := 2 * n
theorem light (α : Type) [Weight α] (a : α) : Weight.of a = 0 := sorry
theorem divides (n : Nat) : n ∣ twice n := sorry
";
    let second = "import P.A
instance (n : Nat) : Weight (Fin n) := ⟨fun _ => 0⟩
instance (priority := high) : Dvd Nat := ⟨fun _ _ => False⟩
prefix:max \"⧺\" => twice
theorem also_light (α : Type) [Weight α] (a : α) : Weight.of a < ⧺1 := sorry
";
    let folder = Folder::lake_project(&[("P/A.lean", first), ("P/B.lean", second)]);
    let export = |selection: &str| {
        let arguments =
            format!("export {selection} --only light --only divides --no-lemmas --no-cache");
        folder.oracle(&arguments).exits(0).json()
    };
    assert_eq!(export("."), export("P/A.lean"));
    let run = folder.oracle("check . --bound 3 --format json");
    assert_eq!(
        run.verdicts(),
        ["light refuted", "divides holds", "also_light holds"]
    );
    assert!(
        run.statement("also_light")["text"]
            .to_string()
            .contains('⧺')
    );
}

#[test]
fn a_batteries_that_forgets_wanted_proofs_is_a_warning() {
    let import = "import Batteries.Util.ProofWanted\n";
    let folder = Folder::with(&[
        ("Batteries/Util/ProofWanted.lean", ""),
        (
            "Done.lean",
            &format!("{import}theorem done : 1 = 1 := rfl\n"),
        ),
        ("Open.lean", "theorem open_ : 1 = 1 := sorry\n"),
    ]);
    folder
        .oracle("check Done.lean Open.lean")
        .exits(0)
        .says("keeps no trace of `proof_wanted`");
}
