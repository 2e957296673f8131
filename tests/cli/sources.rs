//! Loose files, folders, Lake projects and compiled modules.

use crate::common::{Folder, Run};
use crate::{sample, wanted};

#[test]
fn an_export_is_checked_without_lean() {
    let run = Run::of(
        sample()
            .command(&["check", "sample.json", "--bound", "8", "--format", "json"])
            .env("PATH", ""),
    );
    assert_eq!(
        run.exits(1).verdicts(),
        [
            "Sample.gauss holds",
            "Sample.cancel refuted",
            "Sample.never vacuous",
            "Sample.rare holds",
            "Sample.closed holds",
            "Sample.hidden unsupported"
        ]
    );
}

#[test]
fn a_selection_that_matches_nothing_is_an_error() {
    let folder = sample();
    folder
        .oracle("check sample.json --only *.gaus")
        .exits(2)
        .says("did you mean `Sample.gauss`?");
    folder
        .oracle("check sample.json --only *gauss --only zzz --bound 3")
        .exits(0)
        .says("warning: `zzz` matches no statement");
    folder
        .oracle("check Absent.lean")
        .exits(2)
        .says("cannot read Absent.lean");
    folder
        .oracle("check .")
        .exits(2)
        .says("no unproved statement");
}

#[test]
fn loose_files_may_import_each_other_and_be_saved_in_odd_ways() {
    let windows =
        format!("\u{feff}import Lib.Base\n\n{}", wanted("«odd name»")).replace('\n', "\r\n");
    let folder = Folder::with(&[
        ("Lib/Base.lean", "def base : Nat := 2\n"),
        ("é dir/my file.lean", &windows),
        // Compiled under its own name, this would hide Lean's `Init`.
        ("Init.lean", &wanted("first")),
        (".hidden/Skipped.lean", "not Lean"),
    ]);
    #[cfg(unix)]
    for (target, link) in [
        ("..", "Lib/up"),
        ("Init.lean", "Alias.lean"),
        ("knot", "knot"),
    ] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let run = folder.oracle("check . --bound 3 --format json").exits(0);
    assert_eq!(run.verdicts(), ["first holds", "«odd name» holds"]);
    let odd = run.statement("«odd name»");
    assert_eq!(
        (odd["file"].as_str(), odd["line"].as_u64()),
        (Some("é dir/my file.lean"), Some(3))
    );
}

#[test]
fn a_loose_file_that_fails_gets_leans_message_and_the_rest_are_checked() {
    let folder = Folder::with(&[
        ("Broken.lean", "def n : Nat := \"x\"\n"),
        ("Egg.lean", "import Hen\n"),
        ("Good.lean", &wanted("good")),
        ("Hen.lean", "import Egg\n"),
        ("Lost.lean", "import No.Such\n"),
    ]);
    folder.write("Latin.lean", b"\n-- caf\xe9\n");
    (folder.oracle("check . --bound 3").exits(2))
        .says("Broken.lean:1:15: error: Type mismatch")
        .says("Lost.lean:1:0: error: unknown module prefix 'No'")
        .says("Egg imports itself")
        .says("Latin.lean: line 2 is not UTF-8")
        .says("holds       good");
    folder
        .oracle("export Good.lean Latin.lean --out all.json")
        .exits(2);
    assert!(!folder.path("all.json").exists());
    folder
        .oracle("export Good.lean --out Broken.lean")
        .exits(2)
        .says("is not overwritten");
}

#[test]
fn a_lake_project_is_checked_as_far_as_it_builds() {
    let folder = Folder::lake_project(&[
        ("P/Base.lean", "def base : Nat := 2\n"),
        (
            "P/User.lean",
            "import P.Base\ntheorem user : base = 2 := sorry\n",
        ),
        // These two cannot be imported together.
        (
            "P/é x.lean",
            &format!("def twin : Nat := 1\n{}", wanted("Case")),
        ),
        (
            "P/Twin.lean",
            &format!("def twin : Nat := 2\n{}", wanted("case")),
        ),
        (
            "scripts/Stray.lean",
            "import P.Twin\ntheorem stray : twin = 2 := sorry\n",
        ),
    ]);
    let check = || folder.oracle("check . --bound 3 --format json");
    let run = check().exits(0);
    assert_eq!(
        run.verdicts(),
        ["case holds", "user holds", "Case holds", "stray holds"]
    );
    assert_eq!(run.statement("Case")["module"], "P.«é x»");

    // The compiled file of `P.User` is still there, and must not be believed.
    folder.edit("P/Base.lean", "2", "true");
    folder.write("P/Marked.lean", "\u{feff}def marked : Nat := 1\n");
    let run = (check().exits(2))
        .says("P/Base.lean:1:18: error: Type mismatch")
        .says("what imports it was not checked: P.User")
        .says("P/Marked.lean: error: the file starts with a byte-order mark");
    assert_eq!(run.verdicts(), ["case holds", "Case holds", "stray holds"]);
}

#[test]
fn a_compiled_module_is_checked_by_name() {
    let folder = Folder::with(&[]);
    let run = folder.oracle(
        "check --module Init.Data.Nat.Lcm --proved --only Nat.lcm_comm --bound 4 --format json",
    );
    assert_eq!(run.exits(0).statement("Nat.lcm_comm")["cases"], 25);
    folder
        .oracle("check --module Init.Nope")
        .exits(2)
        .says("there is no module Init.Nope");
}

#[test]
fn exports_that_are_combined_share_equal_definitions_and_no_others() {
    let folder = sample();
    let original = folder.read("sample.json");
    let mut changed: serde_json::Value = serde_json::from_str(&original).unwrap();
    let definitions = changed["definitions"].as_array_mut().unwrap();
    let count = definitions.len();
    let triangle = definitions
        .iter_mut()
        .find(|each| each["name"] == "triangle")
        .unwrap();
    triangle["body"] = serde_json::json!({ "nat": "0" });
    folder.write("changed.json", changed.to_string());
    folder.write("same.json", original);

    let combined = folder
        .oracle("export sample.json same.json")
        .exits(0)
        .json();
    assert_eq!(combined["definitions"].as_array().unwrap().len(), count);
    let run = folder.oracle("check sample.json changed.json --only *gauss --bound 3 --format json");
    assert_eq!(
        run.verdicts(),
        ["Sample.gauss holds", "Sample.gauss refuted"]
    );
}

#[test]
fn only_what_emit_wrote_is_left_out_as_its_work() {
    let claim = |name| format!("-- Generated by lean-oracle\ntheorem {name} : 1 = 2 := sorry\n");
    let folder = sample();
    folder
        .oracle("emit sample.json --only *gauss --bound 2 --out witness")
        .exits(0);
    folder.write("Marked.lean", claim("marked"));
    folder.write("witness/Witness.lean", claim("edited"));
    let run = (folder.oracle("check . --format json").exits(1))
        .says("Lean files that `emit` wrote to witness");
    assert_eq!(run.verdicts(), ["marked refuted", "edited refuted"]);
}
