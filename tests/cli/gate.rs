//! `lean-oracle gate`

use std::process::Stdio;

use crate::common::{BINARY, Folder, Run};
use crate::wanted;

const LOCK: &str = "lean-oracle.lock";

#[test]
fn a_project_is_guarded_all_through_its_life() {
    let doubles = "theorem doubles (n : Nat) : twice n = n + n := sorry\n";
    let folder = Folder::lake_project(&[
        ("P/Defs.lean", "def twice (n : Nat) : Nat := 2 * n\n"),
        ("P/Wanted.lean", &format!("import P.Defs\n{doubles}")),
    ]);
    folder.oracle("init").exits(0);
    folder.edit(
        "lean-oracle.toml",
        "# total-budget = 20",
        "total-budget = 0.2",
    );
    folder.oracle("gate").exits(0).says("1 added");
    assert!(!folder.path(LOCK).exists());
    folder.oracle("gate --update").exits(0);
    folder
        .oracle("gate --locked")
        .exits(0)
        .says("1 holds; 1 unchanged")
        .never_says("note:");

    // A statement is added.
    folder.write("P/More.lean", format!("import P.Defs\n{}", wanted("added")));
    folder
        .oracle("gate")
        .exits(0)
        .says("holds       added")
        .says("1 unchanged");
    folder
        .oracle("gate --locked")
        .exits(1)
        .says("P/More.lean:2:8: error: added is not in lean-oracle.lock");
    folder.oracle("gate --update").exits(0);
    let lock = folder.read(LOCK);
    assert!(lock.find("\"added\"").unwrap() < lock.find("\"doubles\"").unwrap());
    let range = |run: Run| run.statement("doubles")["range"].clone();
    let recorded = range(folder.oracle("gate --format json"));

    // A definition in another file makes a statement false. No update hides that.
    folder.edit("P/Defs.lean", "2 * n", "if n = 5 then 0 else 2 * n");
    folder
        .oracle("gate")
        .exits(1)
        .says("P/Wanted.lean:2:8: error: doubles is refuted")
        .says("n = 5");
    folder.oracle("gate --update").exits(1);
    assert_eq!(folder.read(LOCK), lock);

    // The fix is replayed over the recorded range.
    folder.edit("P/Defs.lean", "then 0", "then 10");
    let run = folder.oracle("gate --locked --format json").exits(0);
    assert_eq!(run.statement("doubles")["unchanged"], false);
    assert_eq!(range(run), recorded);
    folder.oracle("gate --update").exits(0).says("1 changed");

    // It is moved, and then proved.
    folder.edit("P/Wanted.lean", doubles, "");
    folder.edit("P/More.lean", "theorem", &format!("{doubles}theorem"));
    folder.oracle("gate --locked").exits(0).says("2 unchanged");
    folder.edit("P/More.lean", "sorry", "by unfold twice; split <;> omega");
    folder
        .oracle("gate --locked")
        .exits(0)
        .says("1 statement: 1 holds");

    // While a module is broken, nothing counts as gone and the lock stays.
    let lock = folder.read(LOCK);
    folder.edit(
        "P/More.lean",
        "theorem added",
        "theorem added added added :",
    );
    folder.oracle("gate").exits(2).never_says("lost");
    folder.oracle("gate --update").exits(2);
    assert_eq!(folder.read(LOCK), lock);
}

/// A project of one loose file, with its lock.
fn locked(source: &str) -> Folder {
    let folder = Folder::with(&[
        ("lean-oracle.toml", "[search]\nbound = 10\n"),
        ("File.lean", source),
    ]);
    folder.oracle("gate --update").exits(0);
    folder
}

#[test]
fn lost_evidence_fails_until_it_is_accepted() {
    let source = format!(
        "{}{}{}",
        wanted("weakened"),
        "theorem deleted : 1 = 1 := sorry\n",
        "theorem renamed : 2 = 2 := sorry\n"
    );
    let folder = locked(&source);
    folder.edit("File.lean", ") : n", ") (h : 50 < n) : n");
    folder.edit("File.lean", "theorem deleted", "example");
    folder.edit("File.lean", "renamed", "Other.name");
    (folder.oracle("gate --locked").exits(1))
        .says("error: weakened has lost evidence: in the lock it holds for n ≤ 10")
        .says("lean-oracle.lock: error: deleted has lost its evidence")
        .says("2 failures");
    folder
        .oracle("gate --update")
        .exits(0)
        .says("warning: weakened has lost evidence");
    folder.oracle("gate --locked").exits(0);
    folder
        .oracle("gate --deny vacuous")
        .exits(1)
        .says("denied verdict");
}

#[test]
fn the_range_may_grow_but_not_shrink() {
    let folder = locked(&wanted("square"));
    folder.edit("lean-oracle.toml", "10", "20");
    folder.oracle("gate --locked").exits(0).says("21 cases");
    folder.edit("lean-oracle.toml", "20", "9");
    folder
        .oracle("gate")
        .exits(1)
        .says("square has lost evidence");
    folder.edit("lean-oracle.toml", "bound = 9", "");
    folder.oracle("gate").exits(0).says("11 cases");
}

#[test]
fn an_edited_lock_is_replayed_and_a_damaged_one_is_refused() {
    let folder = locked("theorem small (n : Nat) : n < 15 := sorry\n");
    folder.write("lean-oracle.toml", "");
    folder.edit(LOCK, "bound = 10", "bound = 20");
    folder.oracle("gate").exits(1).says("n = 15");

    folder.write(
        "lean-oracle.toml",
        "known-refutations.small = \"kept as a warning\"\n",
    );
    folder.oracle("gate --update").exits(0);
    assert!(folder.read(LOCK).contains("verdict = \"refuted\""));
    folder.oracle("gate --locked").exits(0).never_says("note:");

    folder.edit(LOCK, "version = 2", "version = 7");
    folder
        .oracle("gate --update")
        .exits(2)
        .says("has version 7");
    folder.edit(LOCK, "[[", "<<<<<<< HEAD\n[[");
    folder.oracle("gate").exits(2).says("merge conflict");
}

#[test]
fn an_entry_is_not_believed_once_any_of_its_fields_is_edited() {
    let folder = locked(&wanted("square"));
    let lock = folder.read(LOCK);
    for (old, new) in [
        ("covers = \"", "covers = \"every "),
        ("cases = 11", "cases = 12"),
        ("cases = 11", "cases = 11\ncounterexample = \"n = 0\""),
        ("[\"n\"]", "[\"k\"]"),
    ] {
        folder.edit(LOCK, old, new);
        let run = folder.oracle("gate --format json").exits(0);
        assert_eq!(run.statement("square")["unchanged"], false, "{new}");
        folder.oracle("gate --update").exits(0);
        assert_eq!(folder.read(LOCK), lock);
    }
}

#[test]
fn grown_ranges_are_kept_and_followed_and_weakened_statements_are_told() {
    let source = "theorem large (a n : Nat) (h : 1000 ≤ n) : n < n * n + a := sorry\n\
                  theorem swap (a b : Nat) : a + b = b + a := sorry\n\
                  theorem hollow (c : Nat) : c ≤ c * c := sorry\n";
    let folder = Folder::with(&[
        ("lean-oracle.toml", "search.budget = 0.05"),
        ("File.lean", source),
    ]);
    folder.oracle("gate --update").exits(0);
    let lock = folder.read(LOCK);
    assert!(lock.contains("low = 1000"), "{lock}");
    folder.oracle("gate --update --no-cache").exits(0);
    assert_eq!(folder.read(LOCK), lock);

    let before = folder.oracle("gate --format json").statement("large");
    folder.edit(
        "File.lean",
        "(a n : Nat) (h : 1000 ≤ n) : n < n * n + a",
        "(z k : Nat) (h : 1000 ≤ k) : k < k * k + z",
    );
    folder.edit("File.lean", "b : Nat)", "b : Nat) (h : a = 0 ∧ b = 0)");
    folder.edit("File.lean", "c ≤ c * c := sorry", "c = c := rfl");
    let run = (folder.oracle("gate --locked --format json").exits(0))
        .says("warning: hollow is proved, but its statement");
    let after = run.statement("large");
    assert_eq!(
        after["range"]["intervals"]["k"],
        before["range"]["intervals"]["n"]
    );
    assert_eq!(after["cases"], before["cases"]);
    assert!(after["warning"].is_null());
    folder
        .oracle("gate")
        .says("File.lean:2:8: warning: swap has only 1 case, where the lock has");
    folder
        .oracle("gate --format github")
        .says("::warning file=File.lean,line=2,");
}

#[test]
fn a_statement_that_a_limit_left_unknown_is_searched_again_without_it() {
    let source = "theorem late (n : Nat) : (List.range (n + 100000)).length ≠ 100003 := sorry\n";
    let folder = Folder::with(&[
        ("lean-oracle.toml", "search.bound = 5"),
        ("File.lean", source),
    ]);
    folder
        .oracle("gate --update --timeout 0.000001")
        .exits(0)
        .says("1 unknown");
    folder.oracle("gate --locked").exits(1).says("n = 3");
}

#[test]
fn shards_of_the_gate_take_statements_in_turn() {
    let folder = locked(&(wanted("first") + &wanted("second")));
    assert_eq!(
        folder
            .oracle("gate --shard 2/2 --format json")
            .exits(0)
            .verdicts(),
        ["second holds"]
    );
}

#[test]
fn updates_at_the_same_time_leave_one_whole_lock() {
    let folder = Folder::lake_project(&[
        ("P/A.lean", &wanted("a")),
        ("lean-oracle.toml", "search.bound = 5"),
    ]);
    let start = || {
        folder
            .command(&["gate", "--update"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for child in [start(), start()] {
        Run::from(child.wait_with_output().unwrap()).exits(0);
    }
    folder.oracle("gate --locked").exits(0).says("1 unchanged");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_lock_as_it_was() {
    let folder = locked(&wanted("square"));
    let lock = folder.read(LOCK);
    folder.edit("lean-oracle.toml", "10", "20");
    let without_room = "trap '' XFSZ; ulimit -f 0; exec \"$0\" gate --update";
    Run::of(folder.program("sh").args(["-c", without_room, BINARY]))
        .exits(2)
        .says("cannot write lean-oracle.lock");
    assert_eq!(folder.read(LOCK), lock);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}
