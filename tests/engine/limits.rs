//! Reaching a limit ends one statement, with the range that was finished and the limit's name.

use crate::common::Folder;

const SOURCE: &str = "
theorem tower (n : Nat) : 0 < 2 ^ 2 ^ n := sorry
def down (n : Nat) : Nat := if n = 0 then 0 else down (n - 1) + 1
theorem deep (n : Nat) (h : n ≠ 1) : down (n * 10 ^ 9) = n * 10 ^ 9 := sorry
theorem wide (n : Nat) : (List.range (n * 10 ^ 12)).length = n * 10 ^ 12 := sorry
theorem slow (n : Nat) : (List.range (100000 * n)).all fun i => (List.range (i + 100000)).all (· < 10 ^ 9) := sorry
theorem hungry (n : Nat) : ((List.range (n * 10 ^ 6)).map (List.replicate 1000)).length = n * 10 ^ 6 := sorry
theorem after (n : Nat) : n < 2 := sorry
";

#[test]
fn each_limit_is_named() {
    let folder = Folder::with(&[("Limits.lean", SOURCE)]);
    for (name, options, limit) in [
        ("tower", "--bound 40", "number-size"),
        ("deep", "--bound 2", "recursion-depth"),
        ("wide", "--bound 2", "collection-size"),
        ("slow", "--bound 2 --timeout 0.3", "time"),
        ("hungry", "--bound 2 --memory 200", "memory"),
    ] {
        let run = folder.oracle(&format!(
            "check Limits.lean --only {name} --only after {options} --format json"
        ));
        let statement = run.statement(name);
        assert_eq!(
            [&statement["verdict"], &statement["limit"]],
            ["unknown", limit],
            "{statement}"
        );
        assert!(statement["cases"].as_u64() >= Some(1), "{statement}");
        assert_eq!(run.statement("after")["verdict"], "refuted");
    }
}

#[test]
fn a_grown_range_holds_up_to_the_limit() {
    let folder = Folder::with(&[("Limits.lean", SOURCE)]);
    let statement = folder
        .oracle("check Limits.lean --only tower --budget 60 --format json")
        .exits(0)
        .statement("tower");
    assert_eq!(
        [&statement["verdict"], &statement["limit"]],
        ["holds", "number-size"]
    );
    assert_eq!(statement["cases"], 23);
}

const OUTSIZED: &str = "
inductive Pile | floor | on (rest : Pile)
inductive Twig | bud | fork (left right : Twig)
def pile (n : Nat) : Pile := (List.range n).foldl (fun rest _ => .on rest) .floor
def bush : Nat → Twig | 0 => .bud | n + 1 => let half := bush n; .fork half half
theorem deep : pile 2000000 = .floor := sorry
theorem shared : bush 70 = .bud := sorry
theorem both_shared : bush 70 = bush 71 := sorry
theorem in_a_type (t : Twig) (h : t = bush 70) : ∃ b : {b : Bool // b = true ∨ t = .bud}, b.val := sorry
theorem differing (h : bush 70 ≠ bush 71) : False := sorry
theorem long (xs : List Nat) (h : xs = List.range 1000000) : xs = [] := sorry
theorem occurs : ¬ (List.replicate 1000000 0 ++ [1]) <:+: List.replicate 2000000 0 := sorry
def stuck (n : Nat) : Option Nat := if n = 50000 then stuck n else some n
partial_fixpoint
theorem returns (n : Nat) : stuck n = some n := sorry
theorem costly (n : Nat) (h : (List.range (n * 3000)).all (fun i => (List.range 100000).all (· ≠ i + 10 ^ 6)) ∧ 3 < n * n % 7) :
    False := sorry
";

fn outsized(options: &str) -> crate::common::Run {
    Folder::with(&[("Outsized.lean", OUTSIZED)])
        .oracle(&format!("check Outsized.lean {options} --format json"))
}

#[test]
fn outsized_values_are_compared_within_the_limits_and_not_printed() {
    let run = outsized("--only deep --only *shared --only long");
    assert_eq!(
        run.verdicts(),
        [
            "deep refuted",
            "shared refuted",
            "both_shared unknown",
            "long refuted"
        ]
    );
    assert_eq!(run.statement("both_shared")["limit"], "collection-size");
    assert_eq!(
        run.statement("long")["counterexample"]["xs"],
        "⋯ (too large to show)"
    );
    let run = outsized("--only in_a_type --only differing");
    assert_eq!(run.verdicts(), ["in_a_type unknown", "differing unknown"]);
    assert_eq!(
        outsized("--only occurs --timeout 0.3").statement("occurs")["limit"],
        "time"
    );
}

/// With a copy at each step, each of these would take hundreds of gigabytes or minutes.
#[test]
fn lists_share_their_tails_and_arrays_are_updated_in_place() {
    let source = "
def countdown : Nat → List Nat | 0 => [] | n + 1 => n :: countdown n
def walk : List Nat → Nat → Nat | [], seen => seen | _ :: rest, seen => walk rest (seen + 1)
def squares (n : Nat) : Array Nat := Id.run do
  let mut cells := #[]
  for _ in [0:n] do cells := cells.push 0
  for i in [0:n] do cells := cells.set! i (i * i)
  return cells
theorem consed : walk (countdown 200000) 0 = 200000 := sorry
theorem updated : (squares 200000)[199999]! = 199999 ^ 2 := sorry
";
    let run = Folder::with(&[("Long.lean", source)])
        .oracle("check Long.lean --memory 1000 --format json");
    assert_eq!(run.verdicts(), ["consed holds", "updated holds"]);
}

#[test]
fn a_compiled_loop_that_never_returns_reaches_the_depth_limit() {
    let statement = outsized("--only returns --bound 60000 --engine compiled").statement("returns");
    assert_eq!(
        [&statement["verdict"], &statement["limit"]],
        ["unknown", "recursion-depth"]
    );
}

#[test]
fn a_budget_that_ends_before_any_case_is_not_vacuous_and_blames_no_clock() {
    let statement = outsized("--only costly --budget 0.01 --engine reference").statement("costly");
    assert_eq!(
        [&statement["verdict"], &statement["limit"]],
        ["unknown", "budget"]
    );
    let reason = statement["reason"].as_str().unwrap();
    assert!(
        reason.contains("`--budget`") && !reason.contains("time"),
        "{reason}"
    );
}

#[test]
fn one_long_case_is_compiled_as_it_runs() {
    // Both go deeper than the reference evaluator may, so only compiled code can finish them.
    let source = "def spin : Nat → Nat → Nat\n  | 0, a => a\n  | n + 1, a => spin n ((a + 3) % 1000)\n\
        theorem closed : spin 50000001 0 = 3 := sorry\n\
        theorem first (n : Nat) : spin 50000000 n = n := sorry\n";
    let folder = Folder::with(&[("Long.lean", source)]);
    for (engine, verdict) in [("auto", "holds"), ("reference", "unknown")] {
        let run = folder.oracle(&format!(
            "check Long.lean --bound 0 --engine {engine} --format json"
        ));
        for name in ["closed", "first"] {
            assert_eq!(run.statement(name)["verdict"], verdict, "{name}, {engine}");
        }
    }
}
