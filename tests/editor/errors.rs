use crate::common::Folder;

const BROKEN: &str = "\
theorem before (n : Nat) : n < 3 := sorry
theorem ill_typed (n : Nat) : n = \"three\" := sorry
def half (n : Nat) : Nat := n / true
theorem about_half (n : Nat) : half n = 7 := sorry
theorem failed_proof (n : Nat) : n ≤ n + 1 := by
  have : n < 5 := sorry
  exact 3
def cut (n : Nat) : Nat := n ) + 1
theorem about_cut (n : Nat) : cut n = n + 1 := sorry
theorem cut_short (n : Nat) : n = 0 ) ∨ 0 < n := sorry
theorem after (n : Nat) : n ≤ n := sorry
";

const VERDICTS: [&str; 5] = [
    "before refuted",
    "about_half unsupported",
    "failed_proof holds",
    "about_cut unsupported",
    "after holds",
];

#[test]
fn a_file_with_errors_gives_verdicts_for_the_rest() {
    let folder = Folder::with(&[("Broken.lean", BROKEN)]);
    for _cached in [false, true] {
        let run = folder
            .oracle("check Broken.lean --bound 6 --format json")
            .exits(2);
        assert_eq!(run.verdicts(), VERDICTS);
        assert_eq!(run.goals(), ["6 refuted"]);
        assert_eq!(run.json()["problems"][0]["line"], 2);
    }
}

#[test]
fn so_does_a_module_that_lake_cannot_build() {
    let project = Folder::lake_project(&[("P/Broken.lean", BROKEN)]);
    for selection in [".", "P/Broken.lean"] {
        let run = project
            .oracle(&format!("check {selection} --bound 6 --format json"))
            .exits(2);
        assert_eq!(run.verdicts(), VERDICTS);
        let problems = run.json()["problems"].as_array().unwrap().clone();
        assert_eq!(problems.iter().filter(|own| own["line"] == 2).count(), 1);
    }
}

#[test]
fn nothing_that_lean_made_up_is_judged() {
    let texts = [
        // A name becomes a variable.
        "def limit : Nat\ndfe size : Nat := 3\ntheorem t : size < (4 : Nat) := sorry",
        // A name falls back to an outer one.
        "def f := 0\nnamespace A\ndef f (n : Nat : Nat := 1\ntheorem t : f = 1 := sorry",
        "def f := 0\ndef f := 1\ndef g := f\ntheorem t : g = 1 := sorry",
        // A hypothesis is lost.
        "variable (n : Nat)\nvariable [NeZro n]\ntheorem t : n > 0 := sorry",
        "variable (n : Nat) (h : n > 3)\ninclude hh\ntheorem t : n > 2 := sorry",
        // A term is mended without a trace.
        "structure P where y := 0\nexample : True := by\n  have : ({yy := 2} : P).y = 2 := sorry\n  trivial",
        "variable (n : Nat) (h : n.Prime)\nexample : 1 = 2 := sorry",
    ];
    let folder = Folder::with(&[]);
    for (index, text) in texts.iter().enumerate() {
        folder.write(format!("Typo{index}.lean"), text);
    }
    let report = folder.oracle("check . --format json").exits(2).json();
    let found = ["statements", "goals"]
        .map(|key| report[key].as_array().unwrap().clone())
        .concat();
    let verdicts: Vec<_> = found.iter().map(|own| &own["verdict"]).collect();
    assert_eq!(verdicts, vec!["unsupported"; texts.len()], "{report:#}");
}
