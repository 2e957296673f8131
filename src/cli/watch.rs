//! Runs a command again whenever a file that it may read has changed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;

use super::Exit;
use crate::lean::{self, Stamp};
use crate::{config, files, ui};

const POLL: Duration = Duration::from_millis(50);
/// In a large project, looking for changes takes at most one part in so many of a core.
const REST: u32 = 10;

/// Ends only at Ctrl-C. A run that fails is reported, and the next change may mend it.
pub(super) fn watch(paths: &[PathBuf], mut run: impl FnMut() -> Result<Exit>) -> Result<Exit> {
    let here = [PathBuf::from(".")];
    let paths = if paths.is_empty() { &here[..] } else { paths };
    let paths: Vec<_> = paths
        .iter()
        .map(|path| files::resolve(path))
        .collect::<Result<_>>()?;
    while !lean::is_interrupted() {
        files::forget_inputs();
        let started = SystemTime::now();
        if let Err(error) = run()
            && !lean::is_interrupted()
        {
            super::tell(&error);
        }
        let inputs = files::inputs();
        let seen = stamps(&paths, &inputs);
        // A file that was saved during the run may have been read before that.
        if seen.values().all(|stamp| !stamp.changed_since(started)) {
            ui::eprint("Watching for changes; Ctrl-C ends it.\n");
            wait_until(|| stamps(&paths, &inputs) != seen);
        }
    }
    Ok(Exit::Passed)
}

fn wait_until(has_changed: impl Fn() -> bool) {
    let mut next = Instant::now();
    while !lean::is_interrupted() {
        if next <= Instant::now() {
            let started = Instant::now();
            if has_changed() {
                // An editor may save in several steps.
                return std::thread::sleep(POLL);
            }
            next = Instant::now() + started.elapsed() * REST;
        }
        std::thread::sleep(POLL);
    }
}

/// The selected files, all sources of their folders or Lake projects, and the sources and settings
/// among the `inputs` of the last run.
fn stamps(paths: &[PathBuf], inputs: &[PathBuf]) -> BTreeMap<PathBuf, Stamp> {
    let mut watched = paths.to_vec();
    watched.retain(|path| !path.is_dir());
    for path in paths {
        let folder = lean::lake_root(path).unwrap_or(path);
        watched.extend(lean::source_files(folder, &|_| true, &mut Vec::new()));
        watched.extend(path.ancestors().map(|above| above.join(config::FILE_NAME)));
    }
    let is_written_by_hand = |file: &&PathBuf| {
        (file.extension()).is_some_and(|ending| ending == "lean" || ending == "toml")
    };
    watched.extend(inputs.iter().filter(is_written_by_hand).cloned());
    let stamped = |file: PathBuf| Stamp::of(&file).map(|stamp| (file, stamp));
    watched.into_iter().filter_map(stamped).collect()
}
