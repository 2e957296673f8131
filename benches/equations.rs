//! The share of false implications between laws of one operation that is refuted in the default budget.
//!
//! `cargo bench --bench equations FILE.jsonl…`, for the problem files of the Equational Theories
//! competition (SAIRcompetition/equational-theories-lean-stage2, `examples/problems`). With `mace4` on
//! PATH, that gets two seconds for each false one.

#[path = "../tests/common/mod.rs"]
mod common;

use std::{env, fs};

use common::Folder;
use itertools::Itertools;
use serde::Deserialize;

#[derive(Deserialize)]
struct Problem {
    id: String,
    equation1: String,
    equation2: String,
    /// Whether the first law implies the second.
    answer: bool,
}

fn quantified(law: &str) -> String {
    format!(
        "∀ {} : α, {law}",
        law.chars()
            .filter(char::is_ascii_lowercase)
            .unique()
            .join(" ")
    )
}

fn refuted_by_mace4(folder: &Folder, problem: &Problem) -> Option<bool> {
    let [given, goal] = [&problem.equation1, &problem.equation2].map(|own| own.replace('◇', "*"));
    let input = format!(
        "formulas(assumptions). {given}. end_of_list. formulas(goals). {goal}. end_of_list."
    );
    folder.write("problem.in", input);
    let run = folder
        .program("mace4")
        .args(["-t", "2", "-N", "32", "-f", "problem.in"])
        .output();
    Some(run.ok()?.status.success())
}

fn main() {
    for path in env::args().skip(1).filter(|own| !own.starts_with('-')) {
        let lines = fs::read_to_string(&path).unwrap();
        let problems: Vec<Problem> = lines
            .lines()
            .map(|own| serde_json::from_str(own).unwrap())
            .collect();
        let statements = problems.iter().map(
            |Problem {
                 id,
                 equation1,
                 equation2,
                 ..
             }| {
                let (given, goal) = (quantified(equation1), quantified(equation2));
                format!("theorem {id} (α : Type) [Magma α] (h : {given}) : {goal} := sorry\n")
                    .replace('*', "◇")
            },
        );
        let header =
            "class Magma (α : Type) where\n  op : α → α → α\ninfixl:65 \" ◇ \" => Magma.op\n";
        let folder = Folder::with(&[(
            "Laws.lean",
            &(header.to_owned() + &statements.collect::<String>()),
        )]);
        let verdicts = folder.oracle("check Laws.lean --format json").verdicts();
        assert_eq!(verdicts.len(), problems.len());
        let is_refuted = |own: &&Problem| verdicts.contains(&format!("{} refuted", own.id));
        let (true_ones, false_ones): (Vec<_>, Vec<_>) = problems.iter().partition(|own| own.answer);
        assert_eq!(
            true_ones
                .iter()
                .copied()
                .find(is_refuted)
                .map(|own| &own.id),
            None
        );
        let rival = false_ones
            .iter()
            .map(|own| refuted_by_mace4(&folder, own).map(usize::from));
        println!(
            "{path}: none of {} true ones is refuted; of {} false ones, lean-oracle refutes {} and mace4 {}",
            true_ones.len(),
            false_ones.len(),
            false_ones.iter().copied().filter(is_refuted).count(),
            rival
                .sum::<Option<usize>>()
                .map_or("is not on PATH".into(), |own| own.to_string()),
        );
    }
}
