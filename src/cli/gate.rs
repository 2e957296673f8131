//! `lean-oracle gate`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::printing::Printing;
use super::search_options::LimitOptions;
use super::selection::Setup;
use super::{Exit, folders};
use crate::config::{self, Config};
use crate::gate::{self, Entry, Goals, LOCK_NAME, Lock, Mode, Review};
use crate::lean::{self, Loaded, Problem, Request};
use crate::plan::Shard;
use crate::report::Report;
use crate::ui::{self, Activity, counted};
use crate::{files, shard};

const EXAMPLES: &str = "\
Examples:
  lean-oracle gate --update                      Record today's evidence in lean-oracle.lock
  lean-oracle gate --locked --format github      In CI";

/// Fail if a statement of the project is false, or evidence in the lock is lost
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Gate {
    /// A folder of the project
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Rewrite the lock, accepting any loss of evidence
    #[arg(long, conflicts_with_all = ["locked", "shard"])]
    update: bool,
    /// Fail on a statement that is not in the lock
    #[arg(long)]
    locked: bool,
    /// Take only every Nth statement, starting at the Ith; the gate passes if all shards do
    #[arg(long, value_name = "I/N", value_parser = shard::parse)]
    shard: Option<Shard>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    printing: Printing,
}

impl Gate {
    pub(super) fn run(self) -> Result<Exit> {
        let root = gate::project_root(&self.path)?.with_context(|| {
            format!(
                "there is no lakefile and no {} here or above; `lean-oracle init` starts a project",
                config::FILE_NAME
            )
        })?;
        let config = self.setup.config(&root)?;
        let lock = Lock::read(&root).context(
            "cannot use the lock; restore it, or delete it and run `lean-oracle gate --update`",
        )?;
        let lock = lock.unwrap_or_default();
        let sources = folders::sources(&root, &config, &[], &mut Vec::new());
        ensure!(
            !sources.is_empty(),
            "there is no Lean file to check in {}",
            root.display()
        );
        let request = Request {
            goals: true,
            ..Request::default()
        };
        let Loaded { export, problems } = self.export(&config, &root, request)?;
        if problems.is_empty() {
            config.warn_of_unused(&export.statements);
        }
        let [goals, export] = [true, false].map(|is_goal| export.part(|own| own.goal == is_goal));

        let mode = Mode {
            update: self.update,
            locked: self.locked,
            no_cache: self.setup.lean().no_cache,
        };
        let limits = self.limits.resolve(&config, &self.setup);
        let mut review = Review::new(&export, &lock, &config, limits.clone(), mode)?;
        let denied = self.printing.denied(&config);
        let mut report = Report {
            problems,
            ..Report::default()
        };
        let activity = Activity::counting(export.statements.len());
        for (position, statement) in export.statements.iter().enumerate() {
            if self.is_turn(position) {
                activity.reach(position, &statement.name);
                let finding =
                    review.statement(position, &denied, &|progress| activity.show(progress));
                self.printing.add(&mut report, finding)?;
            }
        }
        drop(activity);
        review.keep_searches();

        let mut steps = Goals::new(&goals, &config, limits, mode.no_cache)?;
        let activity = Activity::counting(goals.statements.len());
        for (position, goal) in goals.statements.iter().enumerate() {
            if self.is_turn(position) {
                activity.reach(position, &goal.name);
                let finding = steps.goal(goal, &denied, &|progress| activity.show(progress));
                self.printing.add(&mut report, finding)?;
            }
        }
        drop(activity);
        steps.keep_searches();

        // What a module that failed to build still holds is not known.
        let is_whole = report.problems.is_empty() && !lean::is_interrupted();
        if is_whole && self.is_turn(0) {
            report.failures = self.vanished(&config, &root, &review.vanished())?;
            report
                .failures
                .extend(gate::stale_lemmas(&root, &config, &export)?);
        }
        let exit = self.printing.finish(&report)?;
        self.settle(&root, &lock, review.into_lock(), is_whole)?;
        Ok(exit)
    }

    fn is_turn(&self, position: usize) -> bool {
        self.shard
            .is_none_or(|shard| shard::is_turn(shard, position))
    }

    fn export(&self, config: &Config, root: &Path, request: Request) -> Result<Loaded> {
        self.setup.export(config, &[root.to_owned()], &[], request)
    }

    /// A failure for each of the entries whose statement has gone without being proved.
    fn vanished(&self, config: &Config, root: &Path, entries: &[&Entry]) -> Result<Vec<Problem>> {
        if self.update || entries.is_empty() {
            return Ok(Vec::new());
        }
        let names = Some(entries.iter().map(|entry| entry.name.clone()).collect());
        let proved = self.export(
            config,
            root,
            Request {
                proved: true,
                names,
                ..Request::default()
            },
        )?;
        ensure!(
            proved.problems.is_empty(),
            "cannot tell which statements have been proved"
        );
        let lock = files::shown(&root.join(LOCK_NAME));
        Ok(gate::unaccounted(entries, &proved.export)
            .into_iter()
            .map(|message| Problem::new(message).in_file(&lock))
            .collect())
    }

    /// Writes the new lock if that was asked for, and otherwise says whether it would differ.
    fn settle(&self, root: &Path, old: &Lock, new: Lock, is_whole: bool) -> Result<()> {
        match (self.update, is_whole) {
            (true, true) => {
                new.write(root)?;
                ui::eprint(&format!(
                    "{LOCK_NAME} records {}: {}",
                    counted(new.len(), "statement"),
                    new.changes_from(old)
                ));
            }
            (true, false) => ui::note(format!(
                "{LOCK_NAME} is left as it was, because not everything was checked"
            )),
            (false, true) if new != *old && self.shard.is_none() => {
                ui::note(format!(
                    "`lean-oracle gate --update` would bring {LOCK_NAME} up to date: {}",
                    new.changes_from(old)
                ));
            }
            (false, _) => {}
        }
        Ok(())
    }
}
