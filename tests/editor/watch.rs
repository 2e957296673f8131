use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::Folder;

#[test]
fn each_save_of_the_file_or_its_import_is_checked() {
    let folder = Folder::with(&[
        ("Base.lean", "def limit := 3\n"),
        (
            "Use.lean",
            "import Base\ntheorem small (n : Fin 5) : n.val < limit := sorry\n",
        ),
    ]);
    let mut command = folder.command(&["check", "Use.lean", "--watch"]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut summaries = (BufReader::new(child.stdout.take().unwrap()).lines())
        .map(Result::unwrap)
        .filter(|line| line.starts_with("1 statement"));
    let mut seen = vec![summaries.next()];
    for (file, old, new) in [("Base.lean", "3", "5"), ("Use.lean", "Fin 5", "Fin 6")] {
        // As an editor saves, so that no run sees an empty file.
        folder.write("draft", folder.read(file).replace(old, new));
        std::fs::rename(folder.path("draft"), folder.path(file)).unwrap();
        let last = seen.last().cloned().flatten();
        seen.push(summaries.find(|line| Some(line) != last.as_ref()));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let refuted = "1 statement: 1 refuted; 1 failure";
    assert_eq!(
        seen,
        [refuted, "1 statement: 1 holds", refuted].map(|own| Some(own.into()))
    );
}
