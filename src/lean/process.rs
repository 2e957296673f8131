//! Child processes that have a time limit and never outlive us.

use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

/// How often a wait looks at the clock and at Ctrl-C.
const POLL: Duration = Duration::from_millis(20);

/// Output beyond this is dropped, so that a process that prints for ever cannot fill the memory.
const OUTPUT_LIMIT: usize = 64 << 20;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ends the running processes and refuses new ones.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub(super) fn ensure_not_interrupted() -> Result<()> {
    ensure!(!is_interrupted(), "interrupted");
    Ok(())
}

/// Waits for other runs that have locked the file or folder, and holds it until the result is
/// dropped. Where it cannot be locked, nobody waits.
pub(super) fn take_turn(file: std::io::Result<File>) -> Result<Option<File>> {
    while let Ok(Err(TryLockError::WouldBlock)) = file.as_ref().map(File::try_lock) {
        ensure_not_interrupted()?;
        thread::sleep(POLL);
    }
    Ok(file.ok())
}

#[derive(Debug, Default)]
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// All that it printed, or how it ended if it printed nothing.
    pub fn transcript(&self) -> String {
        match format!("{}{}", self.stdout, self.stderr).trim() {
            "" => format!("it printed nothing and ended with {}", self.status),
            text => text.to_owned(),
        }
    }

    /// The standard output of a process that succeeded.
    pub fn output(self) -> Result<String> {
        ensure!(self.status.success(), "{}", self.transcript());
        Ok(self.stdout)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum TimeLimit {
    Total(Duration),
    /// For a build, which may take hours but prints a line for each module.
    Silence(Duration),
}

impl TimeLimit {
    /// Fails also after Ctrl-C.
    pub fn ensure_kept(self, since: Instant) -> Result<()> {
        ensure_not_interrupted()?;
        let (Self::Total(allowed) | Self::Silence(allowed)) = self;
        ensure!(since.elapsed() <= allowed, TimedOut(self));
        Ok(())
    }
}

#[derive(Debug)]
pub(super) struct TimedOut(TimeLimit);

impl fmt::Display for TimedOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, limit) = match self.0 {
            TimeLimit::Total(limit) => ("Lean did not finish", limit),
            TimeLimit::Silence(limit) => ("Lake finished no module", limit),
        };
        let seconds = limit.as_secs_f64();
        write!(
            f,
            "{what} within the time limit of {seconds} s and was ended; --lean-timeout raises it"
        )
    }
}

impl std::error::Error for TimedOut {}

/// Runs the command with `input` on its standard input. Its own children end with it.
pub(super) fn run(command: Command, input: String, limit: TimeLimit) -> Result<Finished> {
    let mut group = Group::start(command)?;
    let child = &mut group.child;
    if let Some(mut stdin) = child.stdin.take() {
        // A process that does not read its input says why in its output.
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let (sender, chunks) = mpsc::channel();
    forward(child.stdout.take(), 0, sender.clone());
    forward(child.stderr.take(), 1, sender);

    let mut streams = [Vec::new(), Vec::new()];
    let mut since = Instant::now();
    let status = loop {
        match chunks.recv_timeout(POLL) {
            Ok((stream, _)) if streams[stream].len() > OUTPUT_LIMIT => {}
            Ok((stream, chunk)) => {
                streams[stream].extend(chunk);
                if matches!(limit, TimeLimit::Silence(_)) {
                    since = Instant::now();
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => match child.try_wait()? {
                Some(status) => break status,
                None => thread::sleep(Duration::from_millis(1)),
            },
        }
        limit.ensure_kept(since)?;
    };
    let [stdout, stderr] = streams.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Finished {
        status,
        stdout,
        stderr,
    })
}

fn forward(pipe: Option<impl Read + Send + 'static>, stream: usize, to: Sender<(usize, Vec<u8>)>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; 1 << 14];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if to.send((stream, buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    });
}

/// A process that is spoken to, and answers, in lines.
pub(super) struct Dialogue {
    group: Group,
    lines: Receiver<String>,
    /// The last lines that it has printed since it was spoken to, which tell why it ended.
    last_words: VecDeque<String>,
}

impl Dialogue {
    const LONGEST_LINE: u64 = 1 << 16;
    const LAST_WORDS: usize = 10;

    pub fn start(command: Command) -> Result<Self> {
        let mut group = Group::start(command)?;
        // It is bounded, so that a process that prints for ever waits for us.
        let (sender, lines) = mpsc::sync_channel(64);
        let child = &mut group.child;
        let pipes: [Option<Box<dyn Read + Send>>; 2] = [
            child.stdout.take().map(|pipe| Box::new(pipe) as _),
            child.stderr.take().map(|pipe| Box::new(pipe) as _),
        ];
        for pipe in pipes.into_iter().flatten() {
            let (mut pipe, sender) = (BufReader::new(pipe), sender.clone());
            thread::spawn(move || {
                let mut line = Vec::new();
                while let Ok(1..) = (&mut pipe)
                    .take(Self::LONGEST_LINE)
                    .read_until(b'\n', &mut line)
                    && sender
                        .send(String::from_utf8_lossy(&line).trim_end().into())
                        .is_ok()
                {
                    line.clear();
                }
            });
        }
        Ok(Self {
            group,
            lines,
            last_words: VecDeque::new(),
        })
    }

    pub fn id(&self) -> u32 {
        self.group.child.id()
    }

    /// If the process has ended, `listen` says why.
    pub fn say(&mut self, line: &str) {
        self.last_words.clear();
        let _ = (self.group.child.stdin.as_mut()).map(|input| writeln!(input, "{line}"));
    }

    /// The next line of either stream, or `None` after a short wait. It fails if the process has ended.
    pub fn listen(&mut self) -> Result<Option<String>> {
        if let Ok(line) = self.lines.recv_timeout(POLL) {
            self.last_words.push_back(line.clone());
            if self.last_words.len() > Self::LAST_WORDS {
                self.last_words.pop_front();
            }
            return Ok(Some(line));
        }
        let Some(status) = self.group.child.try_wait()? else {
            return Ok(None);
        };
        let is_news = |line: &&String| !line.is_empty() && !line.starts_with("imported ");
        let said = self.last_words.iter().filter(is_news).join("\n");
        bail!("{}", format!("Lean ended with {status}\n{said}").trim())
    }
}

/// A child, with all that it starts.
///
/// They share a process group with a shell that waits for the end of its input and then kills the
/// group. We hold the other end of that pipe, so the group ends even if we are killed outright.
struct Group {
    child: Child,
    watchdog: Option<Child>,
}

impl Group {
    fn start(mut command: Command) -> Result<Self> {
        ensure_not_interrupted()?;
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Self::spawn(&mut command)
            .with_context(|| format!("cannot start {}", command.get_program().display()))
    }

    #[cfg(unix)]
    fn spawn(command: &mut Command) -> std::io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let watchdog = Command::new("/bin/sh")
            .args(["-c", "read -r line; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let child = command.process_group(watchdog.id().cast_signed()).spawn()?;
        Ok(Self {
            child,
            watchdog: Some(watchdog),
        })
    }

    #[cfg(not(unix))]
    fn spawn(command: &mut Command) -> std::io::Result<Self> {
        Ok(Self {
            child: command.spawn()?,
            watchdog: None,
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the watchdog's input. An error means that the process is gone already.
        let _ = self.watchdog.as_mut().map(Child::wait);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
