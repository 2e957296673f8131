//! Talks to the person at the terminal: warnings, progress and small pieces of English.

mod progress;
mod suggest;
mod terminal;
mod words;

pub use progress::{Activity, Progress};
pub use suggest::did_you_mean;
pub use terminal::*;
pub use words::*;
