//! Telling that a file has changed without reading it.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    length: u64,
    inode: u64,
    /// When its content or attributes last changed. Unlike the modification time, a program
    /// cannot set this back.
    changed: Duration,
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        let (inode, changed) = identity(&metadata)?;
        Some(Self {
            length: metadata.len(),
            inode,
            changed,
        })
    }

    /// Whether the file is known to have changed between `moment` and now.
    pub fn changed_since(&self, moment: SystemTime) -> bool {
        (moment..=SystemTime::now()).contains(&(SystemTime::UNIX_EPOCH + self.changed))
    }

    /// Whether the file has been as it is now since `moment`.
    pub fn is_settled(&self, moment: SystemTime) -> bool {
        // Some file systems round times down to an even second.
        let rounding = Duration::from_secs(if self.changed.subsec_nanos() == 0 {
            2
        } else {
            0
        });
        SystemTime::UNIX_EPOCH + self.changed + rounding <= moment
    }
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> Option<(u64, Duration)> {
    use std::os::unix::fs::MetadataExt;

    let seconds = metadata.ctime().try_into().ok()?;
    Some((
        metadata.ino(),
        Duration::new(seconds, metadata.ctime_nsec().try_into().ok()?),
    ))
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> Option<(u64, Duration)> {
    Some((
        0,
        metadata
            .modified()
            .ok()?
            .duration_since(SystemTime::UNIX_EPOCH)
            .ok()?,
    ))
}
