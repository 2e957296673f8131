//! Explicit and grown ranges, hunts, and the order of counterexamples.

use serde_json::{Value, json};

use crate::common::Folder;

const SOURCE: &str = "
theorem late (n : Nat) : n ≠ 30 := sorry
theorem pairs (z : Int) (k : Nat) : z + k = k + z := sorry
theorem far (n m : Nat) (h : 5000 ≤ n) : n = 5000 ∧ m < 100 := sorry
theorem wraps (n : Nat) : (UInt64.ofNat n).toNat = n := sorry
theorem many (a b c : Nat) : (a * b + c) % 97 ≠ 96 := sorry
theorem edge (n : Nat) : n < 2 ^ 62 := sorry
theorem computed (a b : Nat) (h : b = a + 100) : b < 105 := sorry
theorem computed_fraction (a : Nat) (q : Rat) (h : q = -a) : -2 < q := sorry
theorem flag (b : Bool) (k : Nat) : b = false ∨ k < 0 := sorry
theorem word (x : UInt32) : x < x + 1 := sorry
theorem rare (n : Nat) : n = 37 ↔ n * n = 1369 := sorry

def steps : Nat → Nat → Nat
  | 0, _ | _, 0 => 1
  | a + 1, b + 1 => (steps a (b + 1) + steps (a + 1) b) % 101

theorem tabled (a b : Nat) : steps a b = steps b a := sorry
";

fn check(name: &str, options: &str) -> Value {
    let arguments = format!("check Ranges.lean --only {name} {options} --format json");
    Folder::with(&[("Ranges.lean", SOURCE)])
        .oracle(&arguments)
        .statement(name)
}

#[test]
fn an_explicit_range_is_searched_exactly() {
    assert_eq!(check("late", "--bound 29")["cases"], 30);
    assert_eq!(check("late", "--bound 30")["verdict"], "refuted");
    assert_eq!(check("late", "--range n=31..1000")["cases"], 970);
    assert_eq!(
        check("pairs", "--bound 100 --range z=-40..2")["cases"],
        43 * 101
    );
    assert_eq!(check("wraps", "--bound 100")["verdict"], "holds");
}

#[test]
fn a_range_that_starts_far_out_still_finds_the_smallest() {
    let statement = check("far", "--budget 60");
    assert_eq!(
        statement["counterexample"],
        json!({"n": "5000", "m": "100"})
    );
}

#[test]
fn a_case_from_a_hunt_is_shrunk_and_marked() {
    let statement = check("wraps", "--budget 1");
    assert_eq!(statement["counterexample"]["n"], "18446744073709551616");
    assert_eq!(statement["smallest"], false);
}

#[test]
fn threads_do_not_change_the_counterexample() {
    for jobs in [1, 2, 7] {
        let statement = check("many", &format!("--bound 200 --jobs {jobs}"));
        assert_eq!(
            statement["counterexample"],
            json!({"a": "9", "b": "10", "c": "6"})
        );
    }
}

#[test]
fn a_range_reaches_its_limit_and_is_refused_beyond() {
    let edge = 1u64 << 62;
    let statement = check("edge", &format!("--range n={}..{edge}", edge - 5));
    assert_eq!(statement["counterexample"]["n"], edge.to_string());

    let (folder, beyond) = (Folder::with(&[("Ranges.lean", SOURCE)]), edge + 1);
    for option in [
        format!("--bound {beyond}"),
        format!("--range n=0..{beyond}"),
        format!("--range n=-{beyond}..0"),
    ] {
        folder
            .oracle(&format!("check Ranges.lean {option}"))
            .exits(2)
            .says("at most 2^62");
    }
    for setting in [
        format!("bound = {beyond}"),
        format!("range.n = \"0..{beyond}\""),
    ] {
        folder.write(
            "lean-oracle.toml",
            format!("version = 1\n[search]\n{setting}\n"),
        );
        folder
            .oracle("check Ranges.lean")
            .exits(2)
            .says("at most 2^62");
    }
}

#[test]
fn every_interval_that_restricts_the_search_is_printed() {
    let computed = check("computed", "--bound 10 --range b=0..102");
    assert_eq!(computed["range_text"], "a ≤ 10; b in 0..102");
    assert_eq!(computed["cases"], 3);
    assert_eq!(
        check("flag", "--bound 3 --range b=1..1")["range_text"],
        "b of size 1..1; k ≤ 3"
    );
    let fraction = check("computed_fraction", "--bound 3 --range q=0..3");
    assert_eq!(fraction["counterexample"]["q"], "-2");
}

#[test]
fn hunts_reach_the_ends_of_machine_words() {
    assert_eq!(
        check("word", "--budget 0.2")["counterexample"]["x"],
        "4294967295"
    );
}

#[test]
fn a_budget_buys_the_same_range_on_any_number_of_threads_and_every_time() {
    for name in ["tabled", "pairs"] {
        let [first, others @ ..] =
            [1, 2, 7].map(|jobs| check(name, &format!("--budget 0.3 --jobs {jobs}")));
        assert!(first["range"]["bound"].as_u64() > Some(100), "{first}");
        assert_eq!(others, [first.clone(), first]);
    }
}

#[test]
fn an_equivalence_is_idle_only_if_it_is_in_every_shard() {
    let folder = Folder::with(&[("Ranges.lean", SOURCE)]);
    for (bound, is_idle) in [(36, true), (37, false)] {
        for shard in 1..=2 {
            let options = format!("--only rare --bound {bound} --shard {shard}/2 --format json");
            folder.write(
                format!("{shard}.json"),
                folder
                    .oracle(&format!("check Ranges.lean {options}"))
                    .stdout,
            );
        }
        let merged = folder.oracle("merge 1.json 2.json").exits(0);
        assert_eq!(
            merged.stdout.contains("neither side"),
            is_idle,
            "{merged:?}"
        );
    }
}
