//! The CI gate: compares today's statements with the evidence that the lock records.

mod entry;
mod evidence;
mod goals;
mod lemmas;
mod lock;
mod review;
mod searcher;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::export::{Export, Fingerprints, Status};
use crate::{config, files, lean, ui};

pub use entry::Entry;
pub use goals::Goals;
pub use lemmas::stale_lemmas;
pub use lock::{LOCK_NAME, Lock};
pub use review::{Mode, Review};

/// The nearest folder, at or above `path`, that has a configuration or a lakefile.
pub fn project_root(path: &Path) -> Result<Option<PathBuf>> {
    let path = files::resolve(path)?;
    let candidates = [
        files::nearest(&path, &[config::FILE_NAME]),
        lean::lake_root(&path),
    ];
    Ok(candidates.into_iter().max().flatten().map(PathBuf::from))
}

/// A message for each vanished entry that recorded evidence and is not among the proved theorems.
/// One that was proved with another statement gets a warning, as it may have been weakened.
pub fn unaccounted(vanished: &[&Entry], theorems: &Export) -> Vec<String> {
    let fingerprints = Fingerprints::new(theorems);
    let mut messages = Vec::new();
    for entry in vanished.iter().filter(|entry| entry.evidence().is_some()) {
        let Entry { name, module, .. } = entry;
        let proved: Vec<_> = (theorems.statements.iter())
            .filter(|theorem| theorem.status == Status::Proved && theorem.name == *name)
            .map(|theorem| fingerprints.of(theorem))
            .collect();
        if proved.is_empty() {
            messages.push(format!(
                "{name} has lost its evidence: it was in {module}, and is now neither wanted nor \
                 proved. If that is intended, run `lean-oracle gate --update`"
            ));
        } else if entry.fingerprint.is_some_and(|old| !proved.contains(&old)) {
            ui::warn(format!(
                "{name} is proved, but its statement or a definition in it is not the one that \
                 {LOCK_NAME} records"
            ));
        }
    }
    messages
}
