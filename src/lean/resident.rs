//! Lean processes that stay alive between files, with their imports loaded.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use parking_lot::Mutex;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::Options;
use super::process::{Dialogue, TimeLimit};
use crate::digest::Digest;

/// A process that has grown by more than this part of the memory limit gives way to a new one.
const SHARE_KEPT: u64 = 8;
/// In MB, where there is no memory limit.
const GROWTH_KEPT: u64 = 512;
/// A pipeline that takes turns between a few sets of imports finds each loaded.
const LEAST_KEPT: usize = 4;

/// The idle processes, of which the last was used most lately. They end with the last clone.
#[derive(Clone, Default)]
pub struct Residents(Arc<Mutex<Vec<Resident>>>);

struct Resident {
    /// Stands for all that it has loaded.
    key: Digest,
    process: Dialogue,
    /// Its memory in MB when it had loaded its imports.
    baseline: Option<u64>,
}

impl Residents {
    /// Has a process answer the request in the file: an idle one with this key, or one that
    /// `start` describes. One that fails in any way is ended.
    pub(super) fn ask(
        &self,
        key: Digest,
        request: &Path,
        options: &Options,
        start: impl FnOnce() -> Result<Command>,
    ) -> Result<()> {
        let idle = self.0.lock().extract_if(.., |own| own.key == key).next();
        let mut resident = match idle.filter(|own| own.memory().is_some_and(|size| size > 0)) {
            Some(resident) => resident,
            None => Resident {
                key,
                process: Dialogue::start(start()?)?,
                baseline: None,
            },
        };
        resident.answer(&request.to_string_lossy(), options)?;
        let kept = (options.memory_mb).map_or(GROWTH_KEPT, |limit| limit / SHARE_KEPT);
        if resident.growth() <= kept {
            let mut idle = self.0.lock();
            idle.push(resident);
            let surplus = idle.len().saturating_sub(options.jobs.max(LEAST_KEPT));
            idle.drain(..surplus);
        }
        Ok(())
    }
}

impl Resident {
    /// The other side of this exchange is `reside` in `Frontend.lean`.
    fn answer(&mut self, request: &str, options: &Options) -> Result<()> {
        let (started, limit) = (Instant::now(), TimeLimit::Total(options.timeout));
        self.process.say(&serde_json::to_string(request)?);
        loop {
            let line = self.process.listen()?;
            match line.as_deref().and_then(|line| line.strip_suffix(request)) {
                Some("done ") => return Ok(()),
                Some("imported ") => self.baseline = self.baseline.or_else(|| self.memory()),
                _ => {}
            }
            limit.ensure_kept(started)?;
            if let Some(most) = options.memory_mb {
                ensure!(
                    self.growth() <= most,
                    "Lean took more than the memory limit of {most} MB and was ended; --memory \
                     raises it"
                );
            }
        }
    }

    /// In MB. Imports do not count, as they are mapped files that all of Lean's processes share.
    fn growth(&self) -> u64 {
        let sizes = self.baseline.zip(self.memory());
        sizes.map_or(0, |(baseline, now)| now.saturating_sub(baseline))
    }

    fn memory(&self) -> Option<u64> {
        let (mut system, id) = (System::new(), Pid::from_u32(self.process.id()));
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
        Some(system.process(id)?.memory() >> 20)
    }
}
