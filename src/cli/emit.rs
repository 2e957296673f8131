//! `lean-oracle emit`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use itertools::Itertools;

use super::Exit;
use super::printing::Printing;
use super::search_options::SearchOptions;
use super::selection::{Selected, Selection};
use crate::emit::{Batch, Drafts, LemmaStatus, Origins, Settings, Templates, folder};
use crate::export::Statement;
use crate::files;
use crate::lean::{self, ModuleName, Problem};
use crate::report::{Finding, Report, Subject};
use crate::ui::{self, Activity, counted};

const EXAMPLES: &str = "\
Examples:
  lean-oracle emit Wanted.lean --out witness --verify
  lean-oracle emit . --only '*.nim_*' --bound 24 --out witness --root Evidence
  lean-oracle emit wanted.json --bound 8 --out witness          without Lean";

const DEFAULT_ROOT: &str = "Witness";

/// Write witness tables, and lemmas that Lean's kernel checks
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Emit {
    /// The folder to write to, which is a Lean source root
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Have Lean check each lemma, its statement and its axioms before it is written
    #[arg(long)]
    verify: bool,
    /// The module that imports all lemma files, which lie under it
    #[arg(long, value_name = "NAME", default_value = DEFAULT_ROOT)]
    root: ModuleName,
    /// A folder of templates that replace the built-in ones of the same name
    #[arg(long, value_name = "DIR")]
    templates: Option<PathBuf>,
    /// The most rows of a witness table
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    rows: usize,
    /// Replace files that lean-oracle wrote even if they have been edited since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    printing: Printing,
}

impl Emit {
    pub(super) fn run(self) -> Result<Exit> {
        let settings = Settings {
            root: self.root.clone(),
            templates: Templates::load(self.templates.as_deref())?,
            rows: self.rows,
            will_verify: self.verify,
        };
        ensure!(
            !self.out.is_file(),
            "{} is a file, and --out takes a folder",
            files::shown(&self.out)
        );
        let Selected {
            export,
            problems,
            config,
        } = self.selection.load_for_lemmas(false)?;
        self.check_root(&export.statements)?;
        let setup = &self.selection.setup;
        let engine = self.search.engine(&export, &config, setup)?;
        let origins = Origins::new(&self.selection.paths(), setup.lean(), self.verify);
        let mut drafts = Drafts::new(&export, &engine, &settings, origins);

        let mut findings = Vec::new();
        let activity = Activity::counting(export.statements.len());
        for (position, statement) in export.statements.iter().enumerate() {
            activity.reach(position, &statement.name);
            let range = self.search.range_for(&config, &statement.name);
            let outcome = engine.check(statement, &range, &|progress| activity.show(progress));
            drafts.add(statement, &range, &outcome)?;
            ensure!(!lean::is_interrupted(), "interrupted");
            let subject = Subject::new(statement, config.known_refutation(&statement.name));
            findings.push(Finding::new(
                subject,
                outcome,
                &self.printing.denied(&config),
            ));
        }
        drop(activity);
        let mut batch = drafts.finish()?;
        let mut report = Report {
            problems,
            ..Report::default()
        };
        if self.verify
            && let Some(clash) = batch.verify(setup.jobs(), engine.limits.memory_mb, true)?
        {
            report.failures.push(Problem::new(format!(
                "the lemma files cannot be imported together: {clash}"
            )));
        }

        // Evidence for a file that does not compile today is not stale.
        let keeps_others = !report.problems.is_empty();
        let files = batch.files(&self.out)?;
        let removed = folder::write(&self.out, &files, self.force, keeps_others)?;
        for (mut finding, lemma) in findings.into_iter().zip(batch.reports()) {
            finding.set_lemma(lemma.cloned());
            self.printing.add(&mut report, finding)?;
        }
        let exit = self.printing.finish(&report)?;
        self.summarise(&batch, &files, &removed);
        Ok(exit)
    }

    /// Lean looks for all modules under one root in one folder.
    fn check_root(&self, statements: &[Statement]) -> Result<()> {
        let root = self.root.root();
        let is_reserved = [
            "LeanOracle",
            "Init",
            "Std",
            "Lean",
            "Lake",
            "Mathlib",
            "Batteries",
            "tables",
        ]
        .contains(&root);
        let is_source = statements
            .iter()
            .any(|statement| statement.module == self.root.to_string());
        ensure!(
            !is_reserved && !is_source,
            "the module `{}` is taken; choose another --root",
            self.root
        );
        Ok(())
    }

    fn summarise(&self, batch: &Batch, files: &[folder::File], removed: &[String]) {
        let count = |status| {
            batch
                .reports()
                .flatten()
                .filter(|report| report.status == status)
                .count()
        };
        let rejected = count(LemmaStatus::Rejected) + count(LemmaStatus::Contradicted);
        let parts = [
            (count(LemmaStatus::Verified), "verified"),
            (count(LemmaStatus::Unchecked), "not checked"),
            (rejected, "rejected"),
            (count(LemmaStatus::NotMade), "not made"),
        ];
        let parts = parts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .join(", ");
        let lemmas = if parts.is_empty() {
            "none".into()
        } else {
            parts
        };
        ui::eprint(&format!(
            "Wrote {} to {}. Lemma files: {lemmas}.",
            counted(files.len(), "file"),
            files::shown(&self.out)
        ));
        if !removed.is_empty() {
            ui::eprint(&format!(
                "Removed {}: {}",
                counted(removed.len(), "stale file"),
                ui::abridged(removed)
            ));
        }
        let has_support = files
            .iter()
            .any(|file| file.path.starts_with("LeanOracle/"));
        if count(LemmaStatus::Verified) + count(LemmaStatus::Unchecked) > 0
            && let Some(stanza) = self.stanza(&batch.copied_modules(), has_support)
        {
            ui::eprint(&stanza);
        }
    }

    /// What makes `lake build` check the lemmas, unless the lakefile has it.
    fn stanza(&self, copies: &[String], has_support: bool) -> Option<String> {
        let out = files::resolve(&self.out).ok()?;
        let project = lean::lake_root(&out)?;
        let toml = project.join("lakefile.toml");
        let lakefile = if toml.exists() {
            toml.clone()
        } else {
            project.join("lakefile.lean")
        };
        let root = self.root.to_string();
        let mark = if has_support { "LeanOracle" } else { &root };
        if files::read_text(&lakefile).ok()?.contains(mark) {
            return None;
        }
        let folder = Some(files::relative(&out, project))
            .filter(|folder| !folder.is_empty())
            .unwrap_or(".".into());
        let modules = || std::iter::once(&root).chain(copies);
        let stanza = if lakefile == toml {
            let globs = modules().map(|module| format!("{module:?}"));
            let globs = globs
                .chain(has_support.then(|| "\"LeanOracle.+\"".into()))
                .join(", ");
            format!(
                "and {root:?} to its defaultTargets:\n\n[[lean_lib]]\nname = {root:?}\nsrcDir = {folder:?}\nglobs = [{globs}]"
            )
        } else {
            let globs = modules().map(|module| format!(".one `{module}"));
            let globs = globs
                .chain(has_support.then(|| ".submodules `LeanOracle".into()))
                .join(", ");
            format!(
                "at its end:\n\n@[default_target]\nlean_lib {root} where\n  srcDir := {folder:?}\n  globs := #[{globs}]"
            )
        };
        Some(format!(
            "To have `lake build` check them, add this to {}, {stanza}",
            files::shown(Path::new(&lakefile))
        ))
    }
}
