//! `eval`, `table`, `guess`, `check --explain` and `report`.

#[path = "../common/mod.rs"]
mod common;
mod explain;
mod guess;
mod report;
mod values;

use common::{Folder, Run};

fn subjects() -> Folder {
    Folder::with(&[("Subjects.lean", include_str!("Subjects.lean"))])
}

/// Runs a command on a term of `Subjects.lean`.
fn ask(folder: &Folder, command: &str, term: &str, options: &[&str]) -> Run {
    folder.run(&[&[command, "Subjects.lean", term], options].concat())
}

#[test]
fn the_published_results_about_games_survive() {
    let run = Folder::copy_of("examples/games").oracle("check . --bound 4 --format json");
    let verdicts = run.exits(0).verdicts();
    assert_eq!(verdicts.len(), 14);
    for verdict in verdicts {
        let expected = if verdict.contains("eventually") {
            "supported"
        } else {
            "holds"
        };
        assert!(verdict.ends_with(expected), "{verdict}");
    }
}
