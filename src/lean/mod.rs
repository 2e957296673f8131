//! Runs the user's Lean and Lake: finds them, builds what is selected, and exports it.
//!
//! Every result is cached under a digest of all that it depends on, so an unchanged selection
//! starts no process.

mod cache;
mod compile;
mod discover;
mod elaborate;
pub mod embedded;
mod exported;
mod exporter;
mod gather;
mod generated;
mod header;
mod inputs;
mod lake;
mod lakefile;
mod load;
mod loose;
mod mathlib;
mod name;
mod native;
mod problem;
mod process;
mod resident;
mod setup;
mod stamp;
mod toolchain;
mod version;
mod workspace;

pub use cache::Cache;
pub use discover::{is_source, lake_root, source_files};
pub use exporter::{Request, vocabulary};
pub use generated::{Bench, FRONTEND, Keys};
pub use load::{Loaded, Sources, load};
pub use loose::LooseFile;
pub use name::ModuleName;
pub use problem::Problem;
pub use process::{Finished, interrupt, is_interrupted};
pub use resident::Residents;
pub use stamp::Stamp;
pub use version::supported_versions;
pub use workspace::{Options, Workspace};
