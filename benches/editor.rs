//! Times the checks of a file that is being written, beside `lean` on the same file.
//!
//!     cargo bench --bench editor [-- first edit serve requests LARGE.lean]
//!
//! The rows with Mathlib need it on LEAN_PATH. Memory is read from `/proc`.

#[path = "../tests/common/mod.rs"]
mod common;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use common::{Folder, Run, is_on_lean_path};
use serde_json::{Value, json};

const ROUNDS: usize = 9;
const REQUESTS: usize = 5000;
const MATHLIB: &str = "import Mathlib.NumberTheory.Divisors\nimport Mathlib.Data.Nat.Totient\n";

fn source(header: &str, edit: usize) -> String {
    format!("{header}def f (n : Nat) := n + {edit}\ntheorem t (n : Nat) : f n < 3 := sorry\n")
}

fn headers() -> impl Iterator<Item = (&'static str, &'static str)> {
    let with_mathlib = is_on_lean_path("Mathlib").then_some(("Mathlib", MATHLIB));
    [("core", "")].into_iter().chain(with_mathlib)
}

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// Prints the medians of `ours` and of `lean`, which take turns on the same edits.
fn compare(what: &str, folder: &Folder, header: &str, mut ours: impl FnMut(&str)) {
    let mut times = [Vec::new(), Vec::new()];
    // The cache must not have seen any of the edits.
    let first = std::process::id() as usize * ROUNDS;
    for edit in first..first + ROUNDS {
        let text = source(header, edit);
        folder.write("Edited.lean", &text);
        times[0].push(seconds(|| ours(&text)));
        times[1].push(seconds(|| {
            drop(Run::of(folder.program("lean").arg("Edited.lean")).exits(0))
        }));
    }
    let [ours, lean] = times.map(|mut own| {
        own.sort_by(f64::total_cmp);
        own[ROUNDS / 2]
    });
    println!(
        "{what:16} {ours:6.3} s   lean {lean:6.3} s   ratio {:.2}",
        ours / lean
    );
}

/// A field of `/proc/ID/status` in MB, for the process and each that descends from it.
fn memory(id: u32, field: &str) -> Vec<u64> {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    let status = read(format!("/proc/{id}/status").into());
    let mut words = status.split_whitespace().skip_while(|word| *word != field);
    let own = words.nth(1).map(|size| size.parse::<u64>().unwrap() / 1024);
    let threads = std::fs::read_dir(format!("/proc/{id}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let children: String = threads
        .map(|thread| read(thread.path().join("children")))
        .collect();
    let children = children
        .split_whitespace()
        .flat_map(|child| memory(child.parse().unwrap(), field));
    own.into_iter().chain(children).collect()
}

struct Server(Child, Lines<BufReader<ChildStdout>>);

impl Server {
    fn start(folder: &Folder, timeout: &str) -> Self {
        let mut command = folder.command(&["serve", "--lean-timeout", timeout]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, replies)
    }

    fn ask(&mut self, code: &str) -> Value {
        let request = json!({ "code": code, "budget": 0.001 });
        writeln!(self.0.stdin.as_mut().unwrap(), "{request}").unwrap();
        serde_json::from_str(&self.1.next().unwrap().unwrap()).unwrap()
    }

    fn refute(&mut self, code: &str) {
        let reply = self.ask(code);
        assert_eq!(reply["statements"][0]["verdict"], "refuted", "{reply}");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

/// One request in ten has an error, and three crash or hang Lean early on. No later one does, as a
/// new process would hide a leak.
fn requests(folder: &Folder) {
    let (mut server, started) = (Server::start(folder, "5"), Instant::now());
    for index in 1..=REQUESTS {
        match index {
            11 | 31 => {
                assert!(server.ask("#eval (IO.Process.exit 1 : IO Unit)")["error"].is_string())
            }
            21 => assert!(server.ask("#eval IO.sleep 99000")["error"].is_string()),
            _ if index % 10 == 0 => {
                assert!(server.ask("theorem t : 1 = := sorry")["problems"][0].is_object())
            }
            _ => server.refute(&source("", index)),
        }
        if index % (REQUESTS / 5) == 0 || index == 100 {
            let (sizes, elapsed) = (memory(server.0.id(), "VmRSS:"), started.elapsed().as_secs());
            println!("{index:5} requests   {elapsed:4} s   MB of each process: {sizes:?}");
        }
    }
}

/// The seconds on the clock, and the most memory in MB that its processes held together.
fn cost(command: &mut Command) -> (f64, u64) {
    let (started, mut peak) = (Instant::now(), 0);
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(memory(child.id(), "VmRSS:").iter().sum());
        std::thread::sleep(Duration::from_millis(20));
    }
    (started.elapsed().as_secs_f64(), peak)
}

fn first_verdict(folder: &Folder) {
    folder.write("First.lean", source("", 0));
    let mut check = folder.command(&["check", "First.lean"]);
    check
        .env("LEAN_ORACLE_CACHE", folder.path("cache"))
        .stdout(Stdio::piped());
    let (started, mut child) = (Instant::now(), check.spawn().unwrap());
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    let verdict = started.elapsed().as_secs_f64();
    assert!(first.unwrap().unwrap().starts_with("refuted"));
    child.wait().unwrap();
    println!(
        "first run        verdict after {verdict:.1} s, end after {:.1} s",
        started.elapsed().as_secs_f64()
    );
}

fn main() {
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|own| !own.starts_with('-'))
        .collect();
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|own| own == name);
    let folder = Folder::with(&[]);
    if is_chosen("first") {
        first_verdict(&folder);
    }
    if chosen != ["first"] {
        folder.oracle("doctor").exits(0);
    }
    for (name, header) in headers() {
        if is_chosen("edit") {
            let check = |_: &str| drop(folder.oracle("check Edited.lean").exits(1));
            compare(&format!("edit, {name}"), &folder, header, check);
        }
        if is_chosen("serve") {
            let mut server = Server::start(&folder, "60");
            compare(&format!("serve, {name}"), &folder, header, |code| {
                server.refute(code)
            });
        }
    }
    if is_chosen("requests") {
        requests(&folder);
    }
    for file in chosen.iter().filter(|own| own.ends_with(".lean")) {
        // The comment keeps the export out of the cache.
        let text = std::fs::read_to_string(file).unwrap();
        folder.write("Large.lean", format!("{text}\n-- {}\n", std::process::id()));
        let lean = cost(folder.program("lean").arg("Large.lean"));
        let ours = cost(&mut folder.command(&["export", "Large.lean", "--no-lemmas"]));
        println!(
            "export           {:.1} s, {} MB   lean {:.1} s, {} MB   ratios {:.2}, {:.2}",
            ours.0,
            ours.1,
            lean.0,
            lean.1,
            ours.0 / lean.0,
            ours.1 as f64 / lean.1 as f64
        );
    }
}
