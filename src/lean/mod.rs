//! Runs the user's Lean and Lake: finds them, builds what is selected, and exports it.
//!
//! Every result is cached under a digest of all that it depends on, so an unchanged selection
//! starts no process.

mod cache;
mod compile;
mod discover;
pub mod embedded;
mod exporter;
mod header;
mod inputs;
mod lake;
mod lakefile;
mod load;
mod loose;
mod mathlib;
mod name;
mod problem;
mod process;
mod setup;
mod stamp;
mod toolchain;
mod version;
mod workspace;

pub use cache::Cache;
pub use discover::{lake_root, source_files};
pub use exporter::Request;
pub use load::{Loaded, Sources, load};
pub use name::ModuleName;
pub use problem::{Problem, messages};
pub use process::{Finished, interrupt, is_interrupted};
pub use version::supported_versions;
pub use workspace::{Options, Workspace};
