//! `lean-oracle serve`

use std::io::{self, BufRead, Read};
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::search_options::LimitOptions;
use super::selection::Setup;
use super::{Exit, confirm};
use crate::config::{Config, Seconds};
use crate::emit::Origins;
use crate::insight::Insight;
use crate::lean::{self, Loaded, LooseFile, Request, Workspace};
use crate::limits::Limits;
use crate::plan::Range;
use crate::report::{self, Finding, Report, Subject};
use crate::search::Engine;
use crate::{files, ui};

const EXAMPLES: &str = r#"It runs the Lean code that it is given, with your rights.

Example:
  echo '{"id": 1, "code": "example (n : Nat) : n < 3 := sorry"}' | lean-oracle serve"#;

/// The name of a request's code in its report.
const FILE: &str = "Request.lean";
const LINE_LIMIT_MB: u64 = 16;

/// Check one Lean file for each JSON line of standard input, and keep Lean alive between them
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("lean_timeout", |own| own.default_value("60")))]
pub struct Serve {
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    limits: LimitOptions,
}

/// A request, without its `id`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Job {
    code: String,
    budget: Option<Seconds>,
    #[serde(default, deserialize_with = "crate::plan::deserialize_bound")]
    bound: Option<u64>,
    #[serde(default)]
    confirm: bool,
    #[serde(default)]
    explain: bool,
    #[serde(default)]
    proved: bool,
}

struct Server {
    config: Config,
    limits: Limits,
    lean: lean::Options,
}

impl Serve {
    pub(super) fn run(self) -> Result<Exit> {
        let here = files::working_directory()?;
        let config = self.setup.config(&here)?;
        let mut limits = self.limits.resolve(&config, &self.setup);
        let lean = lean::Options {
            memory_mb: Some(limits.memory_mb),
            keeps_exports: false,
            ..self.setup.lean()
        };
        // A `bound` is searched without a budget, and no request may hold up the rest for ever.
        limits.timeout = limits.timeout.or(Some(lean.timeout));
        let workspace = Workspace::containing(&here, &lean)?;
        // It ends with the process. Until it is done, the exporter is interpreted.
        std::thread::spawn(move || workspace.build_native_exporter());

        let server = Server {
            config,
            limits,
            lean,
        };
        while let Some(line) = next_line(&mut io::stdin().lock())? {
            if lean::is_interrupted() {
                break;
            }
            if line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()) {
                continue;
            }
            ui::print(&format!("{}\n", server.reply(line)))?;
            files::forget_inputs();
        }
        Ok(Exit::Passed)
    }
}

/// `None` at the end of the input, and an error for a line that is too long.
fn next_line(input: &mut impl BufRead) -> Result<Option<Result<Vec<u8>>>> {
    let (mut line, limit) = (Vec::new(), LINE_LIMIT_MB << 20);
    let length = input.by_ref().take(limit).read_until(b'\n', &mut line)?;
    if length as u64 == limit && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        let error = anyhow!("the request is longer than the limit of {LINE_LIMIT_MB} MB");
        return Ok(Some(Err(error)));
    }
    Ok((length > 0).then_some(Ok(line)))
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

impl Server {
    fn reply(&self, line: Result<Vec<u8>>) -> Value {
        let mut id = Value::Null;
        let answer = line.and_then(|line| {
            let line = String::from_utf8(line).context("the request is not UTF-8")?;
            let mut request: Map<String, Value> = serde_json::from_str(without_mark(&line))
                .context("the request is not a JSON object on one line")?;
            id = request.remove("id").unwrap_or_default();
            request.retain(|_, value| !value.is_null());
            let job = serde_json::from_value(request.into()).context("the request is not valid")?;
            panic::catch_unwind(AssertUnwindSafe(|| self.check(job)))
                .unwrap_or_else(|_| bail!("BUG in lean-oracle: it panicked; please report it"))
        });
        let mut reply = match answer {
            Ok(report) => report::json(&report),
            Err(error) => json!({ "error": format!("{error:#}") }),
        };
        reply["id"] = id;
        reply
    }

    fn check(&self, job: Job) -> Result<Report> {
        let here = files::working_directory()?;
        let file = LooseFile {
            path: here.join(FILE),
            text: without_mark(&job.code).into(),
        };
        let request = Request {
            proved: job.proved,
            goals: true,
            bridges: self.config.bridges.clone(),
            ..Request::default()
        };
        let workspace = Workspace::containing(&here, &self.lean)?;
        let Loaded { export, problems } = workspace.export_text(file.clone(), &request)?;
        // Lean's messages have a line. A problem without one is that Lean hung or crashed.
        if problems.iter().all(|problem| problem.line.is_none()) {
            ensure!(problems.is_empty(), "{}", problems[0].message);
        }

        let engine = Engine::new(&export, self.limits.clone())?;
        let finding = |statement: &crate::export::Statement| {
            let mut range: Range = self.config.range_for(&statement.name);
            if job.bound.is_some() || job.budget.is_some() {
                (range.bound, range.intervals) = (job.bound, Default::default());
                range.budget = job.budget.map(|budget| budget.0).or(range.budget);
            }
            let outcome = engine.check(statement, &range, &|_| {});
            let explain = || Insight::new(&engine, &export, statement, &range, &outcome);
            Finding {
                insight: job.explain.then(explain).flatten(),
                ..Finding::new(Subject::new(statement, None), outcome, &self.config.deny)
            }
        };
        let mut findings: Vec<_> = export.statements.iter().map(finding).collect();
        if job.confirm {
            let origins = Origins::of_text(file.clone(), self.lean.clone());
            let load = |names| workspace.export_text(file, &request.for_lemmas(names));
            confirm::confirm(&mut findings, confirm::is_due, load, origins, &self.limits)?;
        }
        Ok(Report {
            findings,
            problems,
            ..Report::default()
        })
    }
}
