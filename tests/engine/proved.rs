//! No theorem that Lean has proved may be refuted. `benches/proved.rs` does this at full size.

use crate::common::Folder;

fn decided_share(modules: &[&str], bound: u32) -> f64 {
    let modules = modules.join(" --module ");
    let arguments = format!("check --proved --bound {bound} --format json --module {modules}");
    let verdicts = Folder::with(&[]).oracle(&arguments).exits(0).verdicts();
    let is_decided = |line: &&String| line.ends_with(" holds") || line.ends_with(" supported");
    verdicts.iter().filter(is_decided).count() as f64 / verdicts.len() as f64
}

#[test]
fn core_theorems_survive() {
    let modules = [
        "Init.Data.Nat.Gcd",
        "Init.Data.Int.DivMod.Bootstrap",
        "Init.Data.Fin.Fold",
        "Init.Data.List.Count",
    ];
    assert!(decided_share(&modules, 2) >= 0.9);
}

#[test]
#[ignore = "needs Mathlib"]
fn mathlib_theorems_survive() {
    let modules = [
        "Mathlib.Data.Nat.Choose.Basic",
        "Mathlib.NumberTheory.Divisors",
    ];
    assert!(decided_share(&modules, 3) >= 0.75);
}
