//! `init`, `doctor`, completions and help.

use crate::common::{Folder, Run};
use crate::{sample, wanted};

const WORKFLOW: &str = ".github/workflows/lean-oracle.yml";

#[test]
fn init_keeps_files_that_exist_and_its_examples_are_valid() {
    let folder = sample();
    folder
        .oracle("init")
        .exits(0)
        .says("Wrote lean-oracle.toml");
    let written = folder.read("lean-oracle.toml");
    let examples = written
        .lines()
        .skip(1)
        .map(|line| format!("{}\n", line.strip_prefix("# ").unwrap_or(line)));
    let examples: String = examples.collect();
    folder.write("lean-oracle.toml", &examples);
    folder
        .oracle("check sample.json --only *gauss")
        .exits(0)
        .says("101 cases");
    folder
        .oracle("init")
        .exits(0)
        .says("Kept the existing lean-oracle.toml");
    assert_eq!(folder.read("lean-oracle.toml"), examples);
}

/// A repository after `init` in a project below its root, for each source of the binary.
fn initialised() -> [Folder; 2] {
    [&[][..], &["--git", "https://example.org/lean-oracle"]].map(|source| {
        let folder = Folder::with(&[(".git/HEAD", ""), ("my: project/lakefile.toml", "")]);
        folder
            .run(&[&["init", "my: project"], source].concat())
            .exits(0);
        folder
    })
}

#[test]
fn the_workflow_goes_to_the_repositorys_root() {
    for folder in initialised() {
        assert!(
            folder
                .read(WORKFLOW)
                .contains("working-directory: \"my: project\"")
        );
        // A pull request from a fork cannot read repository variables.
        assert!(!folder.read(WORKFLOW).contains("vars."));
        let tag = concat!("LEAN_ORACLE_TAG: v", env!("CARGO_PKG_VERSION"));
        assert!(folder.read(WORKFLOW).contains(tag));
        assert!(folder.path("my: project/lean-oracle.toml").exists());
    }
}

#[test]
#[ignore = "needs actionlint"]
fn the_workflow_passes_actionlint() {
    for folder in initialised() {
        Run::of(folder.program("actionlint").arg(WORKFLOW)).exits(0);
    }
}

#[test]
fn doctor_reports_a_working_lean() {
    Folder::with(&[])
        .oracle("doctor")
        .exits(0)
        .says("a trial statement gets the right verdict");
}

#[test]
fn a_missing_lean_is_named() {
    let folder = Folder::with(&[("File.lean", &wanted("square"))]);
    for arguments in [&["doctor"][..], &["check", "File.lean"]] {
        Run::of(folder.command(arguments).env("PATH", ""))
            .exits(2)
            .says("cannot find `lean` on PATH");
    }
}

#[test]
fn completions_and_help_cover_the_commands() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish"] {
        folder.run(&["completions", shell]).exits(0).says("locked");
    }
    for command in ["check", "export", "gate", "merge", "init", "doctor"] {
        folder.run(&[command, "--help"]).exits(0).says("Example");
    }
}

#[test]
fn a_lean_that_cannot_compile_the_exporter_is_named_with_the_version_wanted() {
    // Empty folders hide Lean's own library, so nothing compiles.
    let folder = Folder::with(&[("lib/Init/.keep", "")]);
    let mut doctor = folder.command(&["doctor"]);
    doctor
        .env("LEAN_PATH", "lib")
        .env("LEAN_ORACLE_CACHE", "cache");
    (Run::of(&mut doctor).exits(2))
        .says("is written for Lean 4.")
        .says("does not compile with Lean 4.")
        .says("Init.olean");
}
