//! Times searches against programs written by hand, and against Lean. Arguments choose by name.
//!
//!     cargo bench --bench speed
//!     cargo bench --bench speed -- kayles threads

mod by_hand;
#[path = "../../tests/common/mod.rs"]
mod common;
mod helper;

use std::process::Stdio;
use std::time::{Duration, Instant};

use common::{Folder, Run, is_on_lean_path};

/// CPU seconds so far, of this process and of the children that have ended. Without `/proc`, it is
/// the time on the clock.
fn cpu_seconds(started: Instant) -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let from_proc = || {
        let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
        let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
        times
            .map(|ticks| ticks.parse::<f64>().ok())
            .sum::<Option<f64>>()
    };
    from_proc().map_or(started.elapsed().as_secs_f64(), |ticks| {
        ticks / TICKS_PER_SECOND
    })
}

struct Timed {
    cases: u64,
    cpu: f64,
    wall: f64,
}

fn timed(work: impl FnOnce() -> u64) -> Timed {
    let started = Instant::now();
    let before = cpu_seconds(started);
    let cases = work();
    Timed {
        cases,
        cpu: cpu_seconds(started) - before,
        wall: started.elapsed().as_secs_f64(),
    }
}

/// Short work is repeated for about a second, as CPU time is counted in hundredths.
fn averaged(mut measure: impl FnMut() -> Timed) -> Timed {
    let mut runs = vec![measure()];
    while runs.iter().map(|run| run.wall).sum::<f64>() < 1.0 {
        runs.push(measure());
    }
    let mean = |of: fn(&Timed) -> f64| runs.iter().map(of).sum::<f64>() / runs.len() as f64;
    Timed {
        cases: runs[0].cases,
        cpu: mean(|run| run.cpu),
        wall: mean(|run| run.wall),
    }
}

/// Some statements, exported, so that no time is Lean's.
struct Subject(Folder);

impl Subject {
    fn new(folder: Folder, file: &str, statement: &str) -> Self {
        folder
            .oracle(&format!(
                "export {file} --only *{statement} --no-lemmas --out subject.json"
            ))
            .exits(0);
        Self(folder)
    }

    fn of_source(source: &str, statement: &str) -> Self {
        Self::new(
            Folder::with(&[("Subject.lean", source)]),
            "Subject.lean",
            statement,
        )
    }

    fn check(&self, options: &str) -> Timed {
        timed(|| {
            let command = format!("check subject.json --format json {options}");
            let reports = self.0.oracle(&command).exits(0).statements();
            assert!(reports.iter().all(|report| report["verdict"] == "holds"));
            reports
                .iter()
                .filter_map(|report| report["cases"].as_u64())
                .sum()
        })
    }

    /// The most memory that a check takes, in MB, or 0 without `/proc`.
    fn peak_memory(&self, options: &str) -> u64 {
        let mut command = self.0.command(&["check", "subject.json"]);
        let command = command.args(options.split(' ')).stdout(Stdio::null());
        let (mut child, mut peak) = (command.spawn().unwrap(), 0);
        while child.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()));
            let status = status.unwrap_or_default();
            let mut words = status
                .split_whitespace()
                .skip_while(|word| *word != "VmHWM:");
            peak = words
                .nth(1)
                .map_or(peak, |kilobytes| kilobytes.parse().unwrap());
            std::thread::sleep(Duration::from_millis(5));
        }
        peak / 1024
    }

    fn compare(&self, name: &str, range: &str, rival: &str, work: impl Fn() -> u64) {
        let ours = averaged(|| self.check(&format!("{range} --jobs 1")));
        let theirs = averaged(|| timed(&work));
        assert_eq!(ours.cases, theirs.cases);
        println!(
            "{name:16} {:>11} cases {:7.3} s   {rival:14} {:7.3} s   ratio {:.2}",
            ours.cases,
            ours.cpu,
            theirs.cpu,
            ours.cpu / theirs.cpu
        );
    }
}

const SUBJECTS: &str = include_str!("Subjects.lean");

fn princess(file: &str, statement: &str) -> Subject {
    Subject::new(
        Folder::copy_of("examples/princess"),
        &format!("Princess/{file}.lean"),
        statement,
    )
}

fn games(is_chosen: impl Fn(&str) -> bool) {
    if is_chosen("helper") {
        let (subject, range) = (princess("Helper", "nimHeap*"), "--bound 600 --range n=0..8");
        subject.compare("helper", range, "by hand", || helper::statements(600, 8));
    }
    if is_chosen("five-piles") {
        let subject = princess("Piles", "five_piles_isP_iff");
        subject.compare("five-piles", "--bound 20", "by hand", || {
            by_hand::five_piles(20)
        });
    }
    if is_chosen("kayles") {
        let subject = Subject::of_source(SUBJECTS, "kayles_period");
        subject.compare("kayles", "--bound 20000", "by hand", || {
            by_hand::kayles(20_000)
        });
    }
    if is_chosen("divisor-nim") {
        let folder = Folder::copy_of("examples/divisor-nim");
        let subject = Subject::new(folder, "DivisorNim.lean", "mem_values_of_options");
        let range = "--range board=0..10 --range n=0..100 --range value=0..0";
        subject.compare("divisor-nim", range, "by hand", || {
            by_hand::divisor_nim(10, 100)
        });
    }
}

fn numbers(is_chosen: impl Fn(&str) -> bool) {
    if is_chosen("trial-division") {
        let subject = Subject::of_source(SUBJECTS, "prime_iff_sigma");
        subject.compare("trial-division", "--bound 500000", "by hand", || {
            by_hand::trial_division(500_000)
        });
        let claim =
            "∀ n ∈ List.range' 2 49999, hasNoFactorFrom n n 2 = true ↔ sigmaFrom n n 1 0 = n + 1";
        for (rival, command) in [
            ("#eval", format!("#guard {claim}")),
            (
                "native_decide",
                format!("example : {claim} := by native_decide"),
            ),
        ] {
            subject
                .0
                .write("Rival.lean", format!("{SUBJECTS}\n{command}\n"));
            subject.compare("trial-division", "--bound 50000", rival, || {
                Run::of(subject.0.program("lean").arg("Rival.lean")).exits(0);
                49_999
            });
        }
    }
    if is_chosen("divisors") && !is_on_lean_path("Mathlib") {
        println!("divisors: not run, because Mathlib is not on LEAN_PATH");
    } else if is_chosen("divisors") {
        let subject = Subject::of_source(include_str!("Primes.lean"), "prime_iff_sum_divisors");
        subject.compare("divisors", "--bound 10000000", "by hand", || {
            by_hand::sieves(10_000_000)
        });
    }
}

fn scaling(is_chosen: impl Fn(&str) -> bool) {
    if is_chosen("threads") {
        let primes = Subject::of_source(SUBJECTS, "prime_iff_sigma");
        let sweeps = [
            ("trial-division", primes, "--bound 500000"),
            (
                "helper",
                princess("Helper", "nimHeap*"),
                "--bound 600 --range n=0..8",
            ),
        ];
        for (name, subject, range) in sweeps {
            let [one, two] =
                [1, 2].map(|jobs| subject.check(&format!("{range} --jobs {jobs}")).wall);
            println!(
                "threads          {name}: one {one:.2} s, two {two:.2} s on the clock, {:.2} times as fast",
                one / two
            );
        }
    }
    if is_chosen("growth") {
        let subject = princess("Helper", "zero_iff");
        let options = [400, 864].map(|bound| format!("--bound {bound} --jobs 1"));
        let [small, large] = options.each_ref().map(|options| subject.check(options));
        let [least, most] = options
            .each_ref()
            .map(|options| subject.peak_memory(options));
        println!(
            "growth           {:.1} times the cases take {:.1} times as long, and {most} MB for {least}",
            large.cases as f64 / small.cases as f64,
            large.cpu / small.cpu
        );
    }
    if is_chosen("cached") {
        let folder = Folder::copy_of("examples/princess");
        let check = || {
            folder
                .oracle("check Princess/Helper.lean --bound 8")
                .exits(0)
                .stdout
                .len()
        };
        check();
        let again = averaged(|| timed(|| check() as u64));
        println!(
            "cached           a second check takes {:.3} s on the clock",
            again.wall
        );
    }
}

/// A second of budget is counted in work. This shows how many CPU seconds it really takes.
fn budget() {
    let source = include_str!("Budget.lean");
    let statements = source
        .lines()
        .filter_map(|line| line.strip_prefix("theorem ")?.split(' ').next());
    let subject = Subject::of_source(source, "");
    for name in statements {
        let command = format!("check subject.json --only {name} --budget 1");
        let spent = timed(|| subject.0.oracle(&command).exits(0).stdout.len() as u64);
        println!("budget           {name:14} {:.2} s", spent.cpu);
    }
}

fn main() {
    let names: Vec<_> = std::env::args()
        .skip(1)
        .filter(|name| !name.starts_with('-'))
        .collect();
    let is_chosen = |name: &str| names.is_empty() || names.iter().any(|chosen| chosen == name);
    games(is_chosen);
    numbers(is_chosen);
    scaling(is_chosen);
    if is_chosen("budget") {
        budget();
    }
}
