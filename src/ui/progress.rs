//! Shows on a terminal what is being worked on. Elsewhere it shows nothing.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{HumanCount, MultiProgress, ProgressBar, ProgressStyle};

use super::terminal::inert;
use super::words::on_one_line;

static LINES: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// How far a running search has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub cases: u64,
    /// Every variable has been searched up to this size.
    pub size: u64,
    /// The size at which the search will end, if that is known.
    pub target: Option<u64>,
}

/// A line on standard error that lasts as long as this value.
pub struct Activity(ProgressBar);

impl Activity {
    pub fn start(what: impl AsRef<str>) -> Self {
        Self::with(ProgressBar::no_length(), "{spinner} {wide_msg} {elapsed}").about(what)
    }

    /// A bar over the statements of a run.
    pub fn counting(statements: usize) -> Self {
        let template = "[{bar:20}] {pos}/{len} {wide_msg} {prefix} {elapsed}";
        Self::with(ProgressBar::new(statements as u64), template)
    }

    fn with(bar: ProgressBar, template: &str) -> Self {
        if LINES.is_hidden() {
            return Self(ProgressBar::hidden());
        }
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = LINES.add(bar.with_style(style.progress_chars("=> ")));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }

    fn about(self, what: impl AsRef<str>) -> Self {
        self.0.set_message(inert(&on_one_line(what.as_ref())));
        self
    }

    /// Moves on to a statement, with `done` statements behind.
    pub fn reach(&self, done: usize, name: &str) {
        self.0.set_position(done as u64);
        self.0.set_prefix("");
        self.0.set_message(inert(&on_one_line(name)));
    }

    pub fn show(
        &self,
        Progress {
            cases,
            size,
            target,
        }: Progress,
    ) {
        let target = target
            .map(|target| format!(" of {target}"))
            .unwrap_or_default();
        self.0
            .set_prefix(format!("size {size}{target}, {} cases", HumanCount(cases)));
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        self.0.finish_and_clear();
        LINES.remove(&self.0);
    }
}

/// Takes the lines off the screen while `write` prints.
pub(super) fn aside<T>(write: impl FnOnce() -> T) -> T {
    LINES.suspend(write)
}
