//! The export: what Lean hands to Rust, and what `lean-oracle export` stores.

mod fingerprint;
pub mod lemma;
mod merge;
mod print;
pub mod proof;
mod question;
mod read;
mod statement;
mod term;
mod upgrade;
mod verify;
mod visit;
mod walk;

use serde::{Deserialize, Serialize};

pub use fingerprint::Fingerprints;
pub use merge::merge;
pub use question::*;
pub use read::{parse, read};
pub use statement::*;
pub use term::*;
pub use verify::{FIRST_RESERVED_ID, verify};

/// The version of the format that this release writes. It reads the earlier one too.
pub const FORMAT: u32 = 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Export {
    pub format: u32,
    /// The version of Lean that elaborated the statements.
    pub lean: String,
    pub definitions: Vec<Definition>,
    pub statements: Vec<Statement>,
}
