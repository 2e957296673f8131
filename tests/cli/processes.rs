//! No Lean process outlives its time limit, or us.
#![cfg(unix)]

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::{Folder, Run};
use crate::wanted;

const HANG: &str = r#"#eval show IO Unit from do
  IO.FS.writeFile "pid" s!"{← IO.Process.getPID}\n"
  IO.sleep 600000
"#;

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(
            started.elapsed() < Duration::from_secs(300),
            "it never happened that {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn wait_for_lean_to_end(folder: &Folder) {
    let pid = folder.read("pid");
    wait_until("Lean ended", || {
        // Where nothing collects orphans, an ended process stays listed as a zombie.
        let state = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
        state.is_ok_and(|state| state.contains(") Z ")) || !signal("0", pid.trim())
    });
}

fn signal(name: &str, pid: &str) -> bool {
    Run::of(Command::new("sh").args(["-c", "kill -s \"$0\" \"$1\"", name, pid])).code == Some(0)
}

#[test]
fn a_module_that_hangs_is_ended_and_the_rest_are_checked() {
    let folder = Folder::lake_project(&[("P/Good.lean", &wanted("good"))]);
    folder.oracle("check . --bound 3").exits(0);
    folder.write("P/Hang.lean", HANG);
    (folder
        .oracle("check . --bound 3 --lean-timeout 10")
        .exits(2))
    .says("P/Hang.lean: error: Lake finished no module within the time limit of 10 s")
    .says("holds       good");
    wait_for_lean_to_end(&folder);
}

#[test]
fn lean_ends_when_we_are_interrupted_or_killed() {
    for name in ["INT", "KILL"] {
        let folder = Folder::lake_project(&[("P/Hang.lean", HANG)]);
        let mut child = folder
            .command(&["gate", "--update"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("Lean started", || {
            folder.path("pid").exists() && folder.read("pid").ends_with('\n')
        });
        assert!(signal(name, &child.id().to_string()));
        assert_eq!(child.wait().unwrap().code(), (name == "INT").then_some(2));
        wait_for_lean_to_end(&folder);
        assert!(!folder.path("lean-oracle.lock").exists());
    }
}

#[test]
fn an_interrupted_search_prints_what_is_known() {
    // No bound that the solver finds can shorten the second search.
    let endless = "theorem endless (a b : Nat) : a.gcd b ≤ a + b := sorry\n";
    let source = wanted("quick") + endless + &wanted("waiting");
    let folder = Folder::with(&[("Long.lean", &source)]);
    folder.oracle("export Long.lean --out long.json").exits(0);
    folder.write(
        "lean-oracle.toml",
        "search.bound = 3\nstatement = [{ name = \"endless\", bound = 1_000_000_000_000 }]",
    );
    let mut command = folder.command(&["check", "long.json"]);
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let child = command.stdout(log).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the long search began", || {
        folder.read("log").contains("quick")
    });
    assert!(signal("INT", &child.id().to_string()));
    Run::from(child.wait_with_output().unwrap())
        .exits(2)
        .says("interrupted");
    let log = folder.read("log");
    assert!(
        log.contains("unknown     endless") && log.contains("3 statements"),
        "{log}"
    );
}
