//! Builds modules with Lake, and tells which of them failed and why.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::lakefile::Lakefile;
use super::problem::ERRORS_SHOWN;
use super::process::{self, Finished, TimeLimit, TimedOut};
use super::{ModuleName, Problem, Workspace, header, toolchain};
use crate::files;
use crate::ui::{Activity, abridged, counted};

/// Lake's exit status when `--no-build` finds something to build.
pub(super) const OUT_OF_DATE: i32 = 3;

/// A command line on Windows holds 32,767 characters.
const ARGUMENT_BYTES: usize = 30_000;

#[derive(Default)]
pub(super) struct Build {
    pub failed: Vec<ModuleName>,
    pub problems: Vec<Problem>,
}

/// Builds those of the modules that Lake knows. Lake's log is used only to set failures aside: the
/// rest count as built when a run on exactly those has succeeded.
pub(super) fn build(workspace: &Workspace, modules: &[ModuleName]) -> Result<Build> {
    let mut build = Build::default();
    let Some(root) = workspace.root() else {
        return Ok(build);
    };
    let mut remaining = modules.to_vec();
    remaining.retain(|module| workspace.lake_may_build(module));
    let mut timed_out = None;
    while !remaining.is_empty() {
        let _activity = Activity::start(format!("Building {}", counted(remaining.len(), "module")));
        // After a hang, Lake is only asked what it had finished.
        let finished = match run(workspace, root, &remaining, timed_out.is_some()) {
            Ok(finished) if finished.status.success() => break,
            Ok(finished) => finished,
            Err(error) if error.is::<TimedOut>() && timed_out.is_none() => {
                timed_out = Some(error.to_string());
                continue;
            }
            Err(error) => return Err(error),
        };
        if let Some(index) = unknown_module(&finished)
            .and_then(|name| remaining.iter().position(|module| *module == name))
        {
            workspace.note_unknown_to_lake(&remaining.remove(index));
            continue;
        }
        let mut failures = failures(&finished.stdout, root);
        let causes = causes(workspace, &remaining, &failures)?;
        if causes.is_empty() {
            let message = timed_out.unwrap_or_else(|| finished.transcript());
            build
                .problems
                .push(Problem::new(format!("`lake build` failed: {message}")));
            build.failed.append(&mut remaining);
            break;
        }
        for (cause, victims) in causes {
            let errors = match &timed_out {
                Some(message) => vec![Problem::new(message)],
                None => failures.remove(&cause).unwrap_or_default(),
            };
            build
                .problems
                .extend(explain(workspace, &cause, errors, &victims));
            remaining.retain(|module| !victims.contains(module));
            build.failed.extend(victims);
        }
    }
    Ok(build)
}

/// Builds the modules, or with `only_ask` finds out whether they are built. The status is that of
/// the first batch that fails.
pub(super) fn run(
    workspace: &Workspace,
    root: &Path,
    modules: &[ModuleName],
    only_ask: bool,
) -> Result<Finished> {
    let targets: Vec<_> = modules.iter().map(|module| format!("+{module}")).collect();
    let mut all = Finished::default();
    for batch in batches(&targets) {
        let arguments = ["build", "--no-ansi", "--log-level=error"]
            .into_iter()
            .chain(only_ask.then_some("--no-build"))
            .chain(batch.iter().map(String::as_str));
        let finished = invoke(
            workspace,
            root,
            &arguments.map(OsStr::new).collect::<Vec<_>>(),
        )?;
        all.stdout += &finished.stdout;
        all.stderr += &finished.stderr;
        if all.status.success() {
            all.status = finished.status;
        }
    }
    Ok(all)
}

/// Parts of the arguments that each fit on a command line.
fn batches(arguments: &[String]) -> impl Iterator<Item = &[String]> {
    // Each may get a space and two quotes.
    let longest = arguments.iter().map(|argument| argument.len() + 3).max();
    arguments.chunks((ARGUMENT_BYTES / longest.unwrap_or(1)).max(1))
}

/// Runs a command of Lake that may build, so that it builds what `lake build` would.
pub(super) fn invoke(workspace: &Workspace, root: &Path, arguments: &[&OsStr]) -> Result<Finished> {
    let scratch = workspace.cache.scratch()?;
    let mut command = command(root)?;
    if let Some(text) = workspace
        .lakefile
        .as_ref()
        .and_then(Lakefile::with_defaults_last)
    {
        let file = scratch.path().join("lakefile.toml");
        files::write_disposable(&file, text)?;
        command.arg("--file").arg(file);
    }
    // Otherwise Lake's artifact cache may leave compiled modules off the search path.
    command
        .args(arguments)
        .env("LAKE_RESTORE_ARTIFACTS", "true");
    let _turn = take_turn(root)?;
    let limit = TimeLimit::Silence(workspace.options.timeout);
    process::run(command, String::new(), limit)
}

pub(super) fn command(root: &Path) -> Result<Command> {
    let mut command = Command::new(toolchain::on_path("lake")?);
    command.current_dir(root);
    Ok(command)
}

/// Two runs of Lake in one project would overwrite each other's files.
pub(super) fn take_turn(root: &Path) -> Result<Option<File>> {
    let folder = root.join(".lake");
    let file =
        fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lean-oracle-turn")));
    process::take_turn(file)
}

fn unknown_module(finished: &Finished) -> Option<ModuleName> {
    let mut lines = finished.stderr.lines();
    let name = lines.find_map(|line| line.strip_prefix("error: unknown module "))?;
    name.strip_prefix(['`', '\''])?
        .strip_suffix(['`', '\''])?
        .parse()
        .ok()
}

/// The errors under each heading such as `✖ [5/8] Building A.B (4.4s)`.
fn failures(log: &str, root: &Path) -> BTreeMap<ModuleName, Vec<Problem>> {
    let mut failures: BTreeMap<ModuleName, Vec<Problem>> = BTreeMap::new();
    let mut target = None;
    let mut in_error = false;
    for line in log.lines() {
        if line.starts_with(['✖', '✔', '⚠', 'ℹ']) || line.starts_with("Some required ") {
            target = failed_target(line);
            in_error = false;
        }
        let Some(target) = &target else { continue };
        let errors = failures.entry(target.clone()).or_default();
        if let Some(message) = line.strip_prefix("error: ") {
            in_error = errors.is_empty() || !message.starts_with("Lean exited with code");
            errors.extend(in_error.then(|| located(message, root)));
        } else if ["trace: ", "info: ", "warning: "]
            .iter()
            .any(|level| line.starts_with(level))
        {
            in_error = false;
        } else if in_error && let Some(error) = errors.last_mut() {
            error.message += &format!("\n{line}");
        }
    }
    failures
}

fn failed_target(heading: &str) -> Option<ModuleName> {
    let (_, job) = heading.strip_prefix("✖ ")?.split_once("] ")?;
    let (_, target) = job.split_once(' ')?;
    let timed = target
        .strip_suffix("s)")
        .and_then(|rest| rest.rsplit_once(" ("));
    timed
        .map_or(target, |(name, _)| name)
        .split(':')
        .next()?
        .parse()
        .ok()
}

/// Takes `file:line:column: message` apart.
fn located(text: &str, root: &Path) -> Problem {
    let parse = || {
        let (stem, rest) = text.split_once(".lean:")?;
        let (line, rest) = rest.split_once(':')?;
        let (column, message) = rest.split_once(": ")?;
        Some(Problem {
            file: Some(files::shown(&root.join(format!("{stem}.lean")))),
            line: Some(line.parse().ok()?),
            column: Some(column.parse().ok()?),
            message: message.into(),
        })
    };
    parse().unwrap_or_else(|| Problem::new(text))
}

/// Groups the modules that cannot be built under the failure that each is or imports. Lake names
/// only the failures, and leaves the old compiled files of the others in place.
fn causes(
    workspace: &Workspace,
    modules: &[ModuleName],
    failures: &BTreeMap<ModuleName, Vec<Problem>>,
) -> Result<BTreeMap<ModuleName, Vec<ModuleName>>> {
    let is_own = |_: &_, file: &Path| file.components().all(|part| part.as_os_str() != ".lake");
    let importers = header::importers(workspace, modules, is_own)?;
    let mut cause_of: HashMap<_, _> = failures.keys().map(|failure| (failure, failure)).collect();
    for failure in failures.keys() {
        let mut pending = vec![failure];
        while let Some(module) = pending.pop() {
            for importer in importers.get(module).into_iter().flatten() {
                if !cause_of.contains_key(importer) {
                    cause_of.insert(importer, failure);
                    pending.push(importer);
                }
            }
        }
    }
    let mut causes: BTreeMap<ModuleName, Vec<ModuleName>> = BTreeMap::new();
    for module in modules {
        if let Some(&cause) = cause_of.get(module) {
            causes
                .entry(cause.clone())
                .or_default()
                .push(module.clone());
        }
    }
    Ok(causes)
}

fn explain(
    workspace: &Workspace,
    cause: &ModuleName,
    mut errors: Vec<Problem>,
    victims: &[ModuleName],
) -> Vec<Problem> {
    errors.truncate(ERRORS_SHOWN);
    if errors.is_empty() {
        errors.push(Problem::new(format!("Lake could not build {cause}")));
    }
    let source = workspace.source_file(cause);
    if source
        .as_ref()
        .and_then(|file| fs::read(file).ok())
        .is_some_and(|bytes| bytes.starts_with("\u{feff}".as_bytes()))
    {
        errors = vec![Problem::new(
            "the file starts with a byte-order mark, which Lean does not accept",
        )];
    }
    let others: Vec<_> = victims.iter().filter(|&module| module != cause).collect();
    if !others.is_empty() {
        let others = abridged(&others);
        errors.push(Problem::new(format!(
            "{cause} does not build, so what imports it was not checked: {others}"
        )));
    }
    for error in &mut errors {
        error.file = error
            .file
            .take()
            .or_else(|| source.as_deref().map(files::shown));
        error.message.truncate(error.message.trim_end().len());
    }
    errors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_modules_are_dealt_to_short_command_lines() {
        let targets: Vec<_> = (0..5000)
            .map(|index| format!("+Problems.Number{index}"))
            .collect();
        let batches: Vec<_> = batches(&targets).collect();
        assert_eq!(batches.concat(), targets);
        assert_eq!(batches.len(), 4);
        assert!(
            batches
                .iter()
                .all(|batch| batch.join("\" \"").len() < ARGUMENT_BYTES)
        );
    }

    #[test]
    fn errors_are_filed_under_the_module_that_failed() {
        let log = "✔ [2/8] Built P.A (4.3s)\n\
                   ✖ [5/8] Building P.«b c» (755ms)\n\
                   trace: .> lean\n\
                   warning: P/b c.lean:1:0: declaration uses `sorry`\n  in detail\n\
                   error: P/b c.lean:3:15: Type mismatch\n  \"x\"\n\
                   error: Lean exited with code 1\n\
                   Some required targets logged failures:\n- P.«b c»\n";
        let expected = Problem {
            file: Some("/project/P/b c.lean".into()),
            line: Some(3),
            column: Some(15),
            message: "Type mismatch\n  \"x\"".into(),
        };
        let module = "P.«b c»".parse().unwrap();
        assert_eq!(
            failures(log, Path::new("/project")),
            [(module, vec![expected])].into()
        );
    }
}
