//! Checks of a file while it is being written: its goals, its errors, and the ways to ask again.

#[path = "../common/mod.rs"]
mod common;

mod errors;
mod goals;
mod language_server;
mod serve;
mod watch;

use common::Run;

impl Run {
    /// Each goal of a JSON report as `line verdict`.
    #[track_caller]
    fn goals(&self) -> Vec<String> {
        let line = |goal: &serde_json::Value| {
            format!("{} {}", goal["line"], goal["verdict"].as_str().unwrap())
        };
        let report = self.json();
        report["goals"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }
}
