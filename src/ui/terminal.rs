//! Standard output and standard error.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::progress;

pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const DIM: Style = Style::new().dimmed();

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    write(io::stdout(), text)
}

/// Like [`print`], but colours are dropped unless they go to a terminal that wants them.
pub fn print_styled(text: &str) -> Result<()> {
    write(anstream::stdout(), text)
}

fn write(mut stream: impl Write, text: &str) -> Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    match progress::aside(|| {
        stream
            .write_all(text.as_bytes())
            .and_then(|()| stream.flush())
    }) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error.
pub fn eprint(line: &str) {
    labelled("", line);
}

pub fn error(message: impl AsRef<str>) {
    labelled(&format!("{RED}error:{RED:#} "), message.as_ref());
}

pub fn warn(message: impl AsRef<str>) {
    once(&format!("{YELLOW}warning:{YELLOW:#} "), message.as_ref());
}

pub fn note(message: impl AsRef<str>) {
    once(&format!("{DIM}note:{DIM:#} "), message.as_ref());
}

/// A command may load its selection several times, and should say each thing once.
fn once(label: &str, message: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().insert(message.into()) {
        labelled(label, message);
    }
}

fn labelled(label: &str, message: &str) {
    // There is nowhere left to report a failure of standard error.
    let _ = write(anstream::stderr(), &format!("{label}{}\n", inert(message)));
}

/// The user's text, made safe for a terminal or a CI log, where control characters and lines such
/// as `::error` are commands.
pub fn inert(text: &str) -> String {
    let lines = text.split('\n').map(|line| {
        let mut safe = String::new();
        for character in line.chars() {
            match character.is_control() && character != '\t' {
                true => safe.extend(character.escape_default()),
                false => safe.push(character),
            }
        }
        if safe.trim_start().starts_with("::") {
            safe.insert(safe.len() - safe.trim_start().len(), '\\');
        }
        safe.replace("##[", "##\\[").replace("##vso[", "##vso\\[")
    });
    lines.collect::<Vec<_>>().join("\n")
}
