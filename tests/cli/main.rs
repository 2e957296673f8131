//! The command line, from sources and exports to reports and the lock.

#[path = "../common/mod.rs"]
mod common;

mod cache;
mod configuration;
mod damaged;
mod formats;
mod gate;
mod lake;
mod processes;
mod released;
mod setup;
mod shards;
mod sources;

use std::sync::LazyLock;

use common::Folder;

const SAMPLE: &str = r#"
def triangle : Nat → Nat
  | 0 => 0
  | n + 1 => triangle n + (n + 1)

theorem Sample.gauss (n : Nat) : 2 * triangle n = n * (n + 1) := sorry
theorem Sample.cancel (a b : Nat) (h : 3 ≤ a) : a - b + b = a := sorry
theorem Sample.never (n : Nat) (h : n + 1 < n) : n = 7 := sorry
theorem Sample.rare (a b : Nat) (h : a * b = 35) : a + b ≤ 36 := sorry
theorem Sample.closed : triangle 4 = 10 := sorry
opaque secret : Nat → Nat
theorem Sample.hidden (n : Nat) : secret n = 0 := sorry
"#;

/// A folder with `sample.json`, the export of a statement for most verdicts.
fn sample() -> Folder {
    static EXPORT: LazyLock<String> = LazyLock::new(|| {
        Folder::with(&[("Sample.lean", SAMPLE)])
            .oracle("export Sample.lean")
            .exits(0)
            .stdout
    });
    Folder::with(&[("sample.json", &EXPORT)])
}

/// A statement that holds.
fn wanted(name: &str) -> String {
    format!("theorem {name} (n : Nat) : n ≤ n * n := sorry\n")
}
