//! How soon seeded bugs in three small programs are found, beside `plausible` with derived generators.
//!
//! `cargo bench --bench bugs [WORKLOAD…]`. The comparison needs Plausible on LEAN_PATH. The bugs are of
//! the kinds in the Etna benchmark (Shi and others, ICFP 2023).

#[path = "../../tests/common/mod.rs"]
mod common;

use std::time::Instant;
use std::{env, fs};

use common::{Folder, Run, is_on_lean_path};

/// Each file, its number of bugs, and its types.
const WORKLOADS: [(&str, u32, &str); 3] = [
    ("SearchTree", 8, "Tree"),
    ("RedBlack", 12, "Colour, Tree"),
    ("Lambda", 10, "Ty, Term"),
];
/// The time that each tool has for one statement.
const SECONDS: u32 = 10;

/// The least time in which a statement is refuted. The budget is raised as a user would raise it.
fn ours(folder: &Folder, source: &str) -> Option<f64> {
    folder
        .oracle("export Bug.lean --no-lemmas --out bug.json")
        .exits(0);
    [0.1, 1.0, 3.0].into_iter().find_map(|budget| {
        let names = source
            .split("\ntheorem ")
            .skip(1)
            .flat_map(|own| own.split(' ').next());
        let times = names.filter_map(|name| {
            let started = Instant::now();
            let run = folder.oracle(&format!(
                "check bug.json --only {name} --budget {budget} --format json"
            ));
            (run.statement(name)["verdict"] == "refuted").then(|| started.elapsed().as_secs_f64())
        });
        times
            .min_by(f64::total_cmp)
            .filter(|own| *own <= SECONDS.into())
    })
}

/// As [`ours`]. A short first round spares waiting for the statements that the bug leaves true.
fn theirs(folder: &Folder, source: &str, types: &str) -> Option<f64> {
    [1, SECONDS]
        .into_iter()
        .find_map(|seconds| race(folder, source, types, seconds))
}

fn race(folder: &Folder, source: &str, types: &str, seconds: u32) -> Option<f64> {
    let (program, statements) = source.split_at(source.find("\ntheorem").unwrap());
    let derived =
        format!("deriving instance Plausible.Arbitrary, Plausible.Shrinkable for {types}");
    let statements = statements.replace(":= sorry", &format!(":= by race {seconds}"));
    folder.write(
        "Rival.lean",
        [&folder.read("Race.lean"), program, &derived, &statements].join("\n"),
    );
    let run = Run::of(folder.program("lean").arg("Rival.lean")).exits(0);
    fs::remove_file(folder.path("refuted")).ok();
    let times = run
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("refuted "));
    times
        .map(|own| own.parse::<f64>().unwrap() / 1000.0)
        .min_by(f64::total_cmp)
}

fn main() {
    let chosen: Vec<_> = env::args()
        .skip(1)
        .filter(|own| !own.starts_with('-'))
        .collect();
    let (folder, has_rival) = (
        Folder::copy_of("benches/bugs"),
        is_on_lean_path("Plausible"),
    );
    let show = |time: Option<f64>| time.map_or("not found".into(), |own| format!("{own:.2} s"));
    println!("{:14} {:>12} {:>12}", "bug", "lean-oracle", "plausible");
    for (name, bugs, types) in WORKLOADS {
        if !chosen.is_empty() && !chosen.iter().any(|own| own == name) {
            continue;
        }
        let correct = folder.read(format!("{name}.lean"));
        folder
            .oracle(&format!("check {name}.lean --budget 0.3"))
            .exits(0);
        for bug in 1..=bugs {
            let source = correct.replace("bug : Nat := 0", &format!("bug : Nat := {bug}"));
            folder.write("Bug.lean", &source);
            let rival = has_rival.then(|| show(theirs(&folder, &source, types)));
            println!(
                "{name:10} {bug:3} {:>12} {:>12}",
                show(ours(&folder, &source)),
                rival.unwrap_or("skipped".into())
            );
        }
    }
}
