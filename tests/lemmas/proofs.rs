//! Lemmas that take Lean's tactics, and what `--verify` does to be quick.

use super::*;

#[test]
fn each_kind_of_proof_is_verified() {
    let folder = fixture("Proofs.lean");
    let run = folder
        .oracle("emit Proofs.lean --budget 0.3 --out out --verify --format json")
        .exits(1);
    assert_all_verified(&run, folder.read("Proofs.lean").matches("sorry").count());
    for (name, _) in statuses(&run) {
        let (statement, is_proved) = (run.statement(&name), name.starts_with("outright"));
        let verdict = if name.starts_with("by_") {
            "refuted"
        } else {
            "holds"
        };
        assert_eq!(statement["verdict"], verdict, "{statement}");
        assert_eq!(statement["lemma"]["proved"], is_proved, "{statement}");
    }
    let files = contents(&folder, "out");
    assert_fits_in_100_columns(&files);
    assert!(files["Witness/Outright.lean"].contains("theorem outright_proved"));
}

#[test]
#[ignore = "needs Mathlib"]
fn each_part_for_mathlib_is_verified_and_passes_its_linters() {
    let folder = fixture("Parts.lean");
    let run = folder.oracle("emit Parts.lean --budget 1 --out out --verify --format json");
    assert_all_verified(
        &run.exits(1),
        folder.read("Parts.lean").matches("sorry").count(),
    );
    // Lake would hide the Mathlib on `LEAN_PATH`, so it builds only the support library.
    let lakefile =
        "name = \"out\"\n[[lean_lib]]\nname = \"LeanOracle\"\nglobs = [\"LeanOracle.+\"]\n";
    folder.write("out/lakefile.toml", lakefile);
    Run::of(
        folder
            .program("lake")
            .args(["-d", "out", "build", "LeanOracle"]),
    )
    .exits(0);
    let library = folder.path("out/.lake/build/lib/lean");
    std::fs::create_dir_all(library.join("Witness/Support")).unwrap();
    let search_path = format!(
        "{}:{}",
        library.display(),
        std::env::var("LEAN_PATH").unwrap()
    );
    let lint = |file: &str| {
        let mut lean = folder.program("lean");
        lean.current_dir(folder.path("out"))
            .env("LEAN_PATH", &search_path);
        // A copyright notice is for the user to put in the header's template.
        lean.arg("-Dweak.linter.style.header=false");
        lean.args(["-Dweak.linter.mathlibStandardSet=true", file, "-o"]);
        Run::of(lean.arg(library.join(file).with_extension("olean")))
            .exits(0)
            .stdout
    };
    lint("Parts.lean");
    folder.write("out/Untidy.lean", "import Parts\nopen scoped Classical\n");
    assert!(lint("Untidy.lean").contains("linter.style.openClassical"));
    let mut files: Vec<_> = contents(&folder, "out/Witness").into_keys().collect();
    files.sort_by_key(|file| !file.starts_with("Support/"));
    for file in files {
        assert_eq!(lint(&format!("Witness/{file}")), "");
    }
}

#[test]
fn a_lemma_that_might_fail_is_written_only_once_verified() {
    let folder = fixture("Proofs.lean");
    let run = folder.oracle("emit Proofs.lean --only by_a_solution --out out");
    run.exits(1)
        .says("no lemma: the kernel cannot solve the hypotheses that define `a`")
        .says("`--verify`");
    assert!(!folder.path("out/Witness/ByASolution.lean").exists());
}

#[test]
fn check_has_lean_prove_the_hypotheses_of_a_candidate() {
    let folder = fixture("Proofs.lean");
    let check = |file: &str| {
        let run = folder.oracle(&format!(
            "check {file} --only by_a_law --budget 0.2 --format json"
        ));
        run.statement("by_a_law")["verdict"].clone()
    };
    assert_eq!(check("Proofs.lean"), "refuted");
    folder
        .oracle("export Proofs.lean --only by_a_law --out stored.json")
        .exits(0);
    assert_eq!(check("stored.json"), "unknown");
}

#[test]
fn lemmas_share_a_process_and_are_not_compiled_twice() {
    let source = "theorem one : 1 = 1 := sorry\ntheorem two : 2 = 2 := sorry\n";
    let folder = Folder::with(&[("Source.lean", source)]);
    let template = std::fs::read_to_string(repository("templates/lemma.lean.tera")).unwrap();
    let log = folder.path("log");
    let note = format!(
        "#eval do (← IO.FS.Handle.mk {log:?} .append).putStrLn s!\"{{← IO.Process.getPID}}\""
    );
    folder.write("mine/lemma.lean.tera", format!("{template}\n{note}\n"));
    for _ in 0..2 {
        folder
            .oracle("emit Source.lean --out out --templates mine --verify --jobs 1")
            .exits(0)
            .says("Witness/One.lean compiles")
            .says("2 verified");
    }
    let log = folder.read("log");
    let processes: Vec<_> = log.lines().collect();
    assert_eq!(processes, [processes[0]; 2]);
}

#[test]
fn a_clause_that_is_true_only_beyond_the_range_gets_a_case() {
    let source = "theorem far (a b : Nat) : a < 400 ∧ b < 400 ∨ 400 ≤ a + b := sorry\n";
    let folder = Folder::with(&[("Source.lean", source)]);
    let run = folder
        .oracle("emit Source.lean --budget 0.5 --out out")
        .exits(0);
    run.says("1 of its 2 clauses is never true in this range");
    assert!(
        folder
            .read("out/Witness/Far.lean")
            .contains(" : Nat := 400\n")
    );
}

#[test]
fn a_case_that_would_take_minutes_is_not_tried_unasked() {
    let source = "theorem long : (List.range 3000000).foldl (· + ·) 0 % 2 = 0 := sorry\n";
    Folder::with(&[("Source.lean", source)])
        .oracle("emit Source.lean --out out")
        .exits(0)
        .says("would take the kernel minutes");
}

#[test]
fn a_case_that_the_kernel_does_not_finish_in_a_trial_is_not_written_unchecked() {
    let source = "def ways : Nat → Nat → Nat\n  | 0, k => k % 2\n  \
        | n + 1, k => (ways n (2 * k) + ways n (2 * k + 1)) % 5\ntheorem wide : ways 19 1 < 5 := sorry\n";
    Folder::with(&[("Source.lean", source)])
        .oracle("emit Source.lean --bound 1 --out out")
        .exits(0)
        .says("did not finish it in a short trial");
}

#[test]
fn a_trial_reaches_a_variable_that_a_hypothesis_fixes() {
    let source = "theorem last (k : Nat) (_ : k = 4 * 10 ^ 30) : 7 ^ k % 10 = 1 := sorry\n";
    Folder::with(&[("Source.lean", source)])
        .oracle("emit Source.lean --out out")
        .exits(0)
        .says("only `--verify` writes it");
}

#[test]
fn only_the_parts_of_the_support_library_that_are_used_are_copied() {
    let folder = Folder::with(&[(
        "Source.lean",
        "theorem one (n : Nat) : n < n + 1 := sorry\n",
    )]);
    folder
        .oracle("emit Source.lean --bound 3 --out out --verify")
        .exits(0)
        .says("1 verified");
    let has = |module| {
        folder
            .path(format!("out/LeanOracle/Support/{module}.lean"))
            .exists()
    };
    assert_eq!(
        ["Decide", "Tactic", "Prover"].map(has),
        [true, false, false]
    );
}
