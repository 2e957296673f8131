use super::common::Folder;
use super::{ask, subjects};

/// The statements are appended to their file, where they must compile and hold.
fn all_hold(folder: &Folder, file: &str, guesses: &[String]) {
    folder.write(file, folder.read(file) + &guesses.concat());
    let run = folder.oracle(&format!(
        "check {file} --only guess* --bound 9 --range n=0..150 --format json"
    ));
    let expected: Vec<_> = (0..guesses.len())
        .map(|at| format!("guess{at} holds"))
        .collect();
    assert_eq!(run.exits(0).verdicts(), expected);
}

fn guess(folder: &Folder, file: &str, at: usize, term: &str, bound: &str) -> String {
    let name = format!("guess{at}");
    folder
        .run(&[
            "guess", file, term, "--sorry", "--name", &name, "--bound", bound,
        ])
        .exits(0)
        .stdout
}

#[test]
fn each_family_is_found_and_holds() {
    let folder = subjects();
    let expected = [
        (
            "kayles",
            "400",
            "(h1 : 71 ≤ n) :\n    Subjects.kayles (n + 12) = Subjects.kayles n",
        ),
        ("nimValue", "16", "Subjects.nimValue a b = a ^^^ b"),
        (
            "fib",
            "100",
            "Subjects.fib (n + 2) = Subjects.fib (n + 1) + Subjects.fib n",
        ),
        ("fun n => (List.range n).sum", "60", "= (n ^ 2 - n) / 2"),
        (
            "fun n => n * n / 4",
            "100",
            "if n % 2 = 0 then (n ^ 2) / 4 else (n ^ 2 - 1) / 4",
        ),
        ("fun n => n / 3 ^^^ 1", "100", "period 6 with saltus 2"),
        ("fun (n : Nat) => 3 ∣ fib n", "100", "↔ n % 4 = 0"),
    ];
    let mut guesses = Vec::new();
    for (at, (term, bound, statement)) in expected.into_iter().enumerate() {
        let text = guess(&folder, "Subjects.lean", at, term, bound);
        assert!(
            text.contains(statement) && text.contains("A guess"),
            "{text}"
        );
        guesses.push(text);
    }
    all_hold(&folder, "Subjects.lean", &guesses);
}

#[test]
fn a_parity_table_is_stated_in_the_words_of_the_project() {
    let (folder, file) = (Folder::copy_of("examples/princess"), "Princess/Rules.lean");
    let text = guess(&folder, file, 0, "fun a b => princessRoses [a, b]", "12");
    let table =
        "nimHeap (if a % 2 = 0 then (if b % 2 = 0 then 0 else 3) else if b % 2 = 0 then 1 else 2)";
    assert!(
        text.contains("(h1 : b ≤ a)") && text.contains(table),
        "{text}"
    );
    all_hold(&folder, file, &[text]);
}

#[test]
fn nothing_fits_the_primes() {
    let run = ask(&subjects(), "guess", "IsPrime", &["--bound", "1000"]);
    run.exits(1).says("Nothing fits").never_says("theorem");
}
