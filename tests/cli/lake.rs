//! A Lake project is built as its owner builds it, and no further.

use crate::common::{Folder, Run};
use crate::wanted;

fn lake(folder: &Folder, arguments: &str) -> Run {
    Run::of(folder.program("lake").args(arguments.split(' ')))
}

#[test]
fn a_module_of_two_libraries_is_built_as_lake_build_builds_it() {
    let toml = r#"
        name = "p"
        defaultTargets = ["P"]
        [[lean_lib]]
        name = "P"
        globs = ["P.+"]
        leanOptions = { pp.unicode.fun = true }
        [[lean_lib]]
        name = "Strict"
        globs = ["P.+"]
        leanOptions = { warningAsError = true }
    "#;
    let lean = "import Lake\nopen Lake DSL\npackage p\n\
                @[default_target] lean_lib P where\n  globs := #[.submodules `P]\n\
                lean_lib Strict where\n  globs := #[.submodules `P]\n  \
                leanOptions := #[⟨`warningAsError, true⟩]\n";
    for lakefile in [("lakefile.toml", toml), ("lakefile.lean", lean)] {
        let folder = Folder::with(&[
            lakefile,
            ("P/Set/12.lean", &wanted("good")),
            ("P/Set/13.lean", "def broken : Nat := true\n"),
            ("P/Other.lean", "def other := 1\n"),
        ]);
        (folder.oracle("check P/Set --bound 3").exits(2))
            .says("holds       good")
            .says("P/Set/13.lean:1:20: error: Type mismatch");
        assert!(!folder.path(".lake/build/lib/lean/P/Other.olean").exists());
        folder.write("P/Set/13.lean", "");
        lake(&folder, "build")
            .exits(0)
            .says("Built P.Other")
            .never_says("Built P.Set.«12»");
    }
}

#[test]
fn mathlib_is_not_compiled_unasked() {
    let package = |name: &str, rest: &str| {
        format!("name = \"{name}\"\n[[lean_lib]]\nname = \"{name}\"\n{rest}")
    };
    let require = |name| format!("[[require]]\nname = \"{name}\"\npath = \"../{name}\"\n");
    let folder = Folder::with(&[
        (
            "Mathlib/lakefile.toml",
            &package("Mathlib", "[[lean_lib]]\nname = \"Cache\""),
        ),
        ("Mathlib/Cache/Main.lean", ""),
        ("Mathlib/Mathlib.lean", "import Mathlib.Part\n"),
        ("Mathlib/Mathlib/Part.lean", "def part := 1\n"),
        (
            "Helper/lakefile.toml",
            &package("Helper", &require("Mathlib")),
        ),
        ("Helper/Helper.lean", "import Mathlib.Part\n"),
        ("P/lakefile.toml", &package("P", &require("Helper"))),
        (
            "P/P.lean",
            "import Helper\ntheorem one : part = 1 := sorry\n",
        ),
        ("P/Scratch.lean", "import Mathlib\n"),
    ]);
    for file in ["P/P.lean", "P/Scratch.lean", "Mathlib/Mathlib.lean"] {
        (folder.run(&["check", file]).exits(2)).says("Run `lake exe cache get`");
    }
    assert!(
        !folder
            .path("Mathlib/.lake/build/lib/lean/Mathlib/Part.olean")
            .exists()
    );

    // Other dependencies are built as they are needed.
    lake(&folder, "--dir P build Mathlib.Part").exits(0);
    folder.oracle("check P/P.lean").exits(0);
    folder.edit("Mathlib/Mathlib/Part.lean", "1", "2");
    (folder.oracle("check P/P.lean").exits(2)).says("Mathlib is missing or out of date");
}

#[test]
fn a_nested_project_is_left_out_unless_it_is_named() {
    let folder = Folder::lake_project(&[
        ("P/Outer.lean", &wanted("outer")),
        (
            "old/lakefile.toml",
            "name = \"old\"\n[[lean_lib]]\nname = \"Inner\"",
        ),
        ("old/Inner.lean", &wanted("inner")),
    ]);
    let check = |paths| folder.oracle(&format!("check {paths} --bound 2 --format json"));
    let run = check(".").says("left out 1 Lean file in old, which is another Lake project");
    assert_eq!(run.verdicts(), ["outer holds"]);
    assert!(!folder.path("old/.lake").exists());

    let both = ["outer holds", "inner holds"];
    assert_eq!(check(". old").never_says("left out").verdicts(), both);
    folder.write("lean-oracle.toml", "include = [\"P\", \"old\"]");
    assert_eq!(check(".").never_says("left out").verdicts(), both);
    folder.write("lean-oracle.toml", "exclude = [\"old\"]");
    check(".").exits(0).never_says("left out");
}

#[test]
fn two_files_with_one_module_name_are_both_checked() {
    let lakefile = "name = \"p\"\n[[lean_lib]]\nname = \"P\"\nsrcDir = \"src\"\n\
                    [[lean_lib]]\nname = \"Tests\"\nsrcDir = \"tests\"\n";
    let folder = Folder::with(&[
        ("lakefile.toml", lakefile),
        ("src/P.lean", &format!("def one := 1\n{}", wanted("good"))),
        (
            "tests/Tests.lean",
            "import P\ntheorem user : one = 1 := sorry\n",
        ),
        ("tests/P.lean", "theorem bad : 1 = 2 := sorry\n"),
    ]);
    let run = folder.oracle("check . --bound 2 --format json");
    assert_eq!(run.verdicts(), ["user holds", "good holds", "bad refuted"]);
    folder.edit("src/P.lean", "1", "2");
    folder.oracle("check tests/Tests.lean").exits(1);
}

#[test]
fn files_outside_the_libraries_get_the_projects_options() {
    let lakefile = "name = \"p\"\nmoreLeanArgs = [\"-DmaxRecDepth=600\"]\n\
                    leanOptions = { autoImplicit = false, warningAsError = true }\n";
    let typo = "theorem typo (n : Nat) : n + m = m + n := sorry\n";
    let folder = Folder::with(&[
        ("lakefile.toml", lakefile),
        ("Good.lean", &wanted("good")),
        ("Typo.lean", typo),
        (
            "Deep.lean",
            "import Lean.CoreM\n#eval show Lean.CoreM Unit from do\n  \
             unless (← read).maxRecDepth == 600 do throw (.error .missing \"lost\")\n",
        ),
        ("mine/lemma.lean.tera", "theorem loose : x = x := rfl\n"),
    ]);
    (folder.oracle("check . --bound 2").exits(2))
        .says("holds       good")
        .says("Typo.lean:1:29: error: Unknown identifier `m`")
        .never_says("Deep.lean");
    let emit = "emit Good.lean --bound 2 --out witness --verify";
    folder.oracle(emit).exits(0).says("1 verified");
    (folder.oracle(&format!("{emit} --templates mine")).exits(1)).says("Unknown identifier `x`");
}
