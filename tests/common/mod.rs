//! Runs the binary as a user would, in a temporary folder, with the real Lean on PATH.

// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

/// The binary that Cargo built for this test.
pub const BINARY: &str = env!("CARGO_BIN_EXE_lean-oracle");

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// For benchmarks. A test that needs a library is marked as ignored, and fails without it.
pub fn is_on_lean_path(library: &str) -> bool {
    let search_path = env::var_os("LEAN_PATH").unwrap_or_default();
    env::split_paths(&search_path).any(|entry| entry.join(library).is_dir())
}

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::with_prefix("lean-oracle-test-").unwrap());
        for (path, text) in files {
            folder.write(path, text);
        }
        folder
    }

    /// A Lake project with one library, `P`, and these files.
    pub fn lake_project(files: &[(&str, &str)]) -> Self {
        let folder = Self::with(files);
        let lakefile = "name = \"p\"\ndefaultTargets = [\"P\"]\n\n[[lean_lib]]\nname = \"P\"\nglobs = [\"P.+\"]\n";
        folder.write("lakefile.toml", lakefile);
        folder
    }

    /// A copy of a folder of this repository, such as `examples/princess`, with nothing built.
    pub fn copy_of(path: &str) -> Self {
        let (folder, source) = (Self::with(&[]), repository(path));
        let entries = WalkDir::new(&source)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".lake");
        for file in entries
            .map(Result::unwrap)
            .filter(|entry| entry.file_type().is_file())
        {
            folder.write(
                file.path().strip_prefix(&source).unwrap(),
                fs::read(file.path()).unwrap(),
            );
        }
        folder
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Replaces the first `old` in the file, which must have one.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no `{old}`:\n{text}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// A program to run in this folder. All tests share one cache, so the exporter compiles once.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        if env::var_os("LEAN_ORACLE_CACHE").is_none() {
            command.env("LEAN_ORACLE_CACHE", env!("CARGO_TARGET_TMPDIR"));
        }
        for name in ["GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    /// `LEAN_ORACLE_BINARY` names another binary to test, such as a release.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let binary = env::var_os("LEAN_ORACLE_BINARY").unwrap_or(BINARY.into());
        let mut command = self.program(std::path::absolute(binary).unwrap());
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Like `run`, with arguments that are separated by spaces.
    pub fn oracle(&self, arguments: &str) -> Run {
        self.run(&arguments.split(' ').collect::<Vec<_>>())
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.has(text),
            "`{text}` is not in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.has(text),
            "`{text}` is in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    fn has(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(json) => json,
            Err(error) => panic!("{error}:\n{}{}", self.stdout, self.stderr),
        }
    }

    /// The statements of a JSON report.
    #[track_caller]
    pub fn statements(&self) -> Vec<Value> {
        self.json()["statements"].as_array().unwrap().clone()
    }

    /// The statement with this name, which may leave out namespaces.
    #[track_caller]
    pub fn statement(&self, name: &str) -> Value {
        let is_named = |statement: &Value| {
            format!(".{}", statement["name"].as_str().unwrap()).ends_with(&format!(".{name}"))
        };
        let found = self.statements().into_iter().find(is_named);
        assert!(found.is_some(), "no statement {name} in:\n{}", self.stdout);
        found.unwrap()
    }

    /// Each statement of a JSON report as `name verdict`.
    #[track_caller]
    pub fn verdicts(&self) -> Vec<String> {
        let line = |statement: &Value| {
            ["name", "verdict"]
                .map(|key| statement[key].as_str().unwrap())
                .join(" ")
        };
        self.statements().iter().map(line).collect()
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code(),
            stdout,
            stderr,
        }
    }
}
