//! Reports, for people and for machines.

mod finding;
mod github;
pub mod html;
mod json;
mod junit;
mod markdown;
mod sarif;
mod text;

use clap::ValueEnum;

pub use finding::{Finding, Report, Subject, assignment};
pub use github::write_job_summary;
pub use json::document as json;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A line for each statement
    #[default]
    Text,
    /// One JSON object
    Json,
    /// Text with GitHub Actions annotations, and a job summary
    Github,
    /// A summary with tables
    Markdown,
    /// JUnit XML, with a test case for each statement
    Junit,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Format {
    /// The lines about one statement, in the formats that print each as soon as it is known.
    pub fn entry(self, finding: &Finding) -> String {
        match self {
            Self::Text => text::entry(finding),
            Self::Github => github::entry(finding),
            _ => String::new(),
        }
    }

    /// All that follows the entries.
    pub fn rest(self, report: &Report) -> String {
        match self {
            Self::Text => text::rest(report),
            Self::Github => github::rest(report),
            Self::Json => format!("{:#}\n", json::document(report)),
            Self::Markdown => markdown::document(report),
            Self::Junit => junit::document(report),
            Self::Sarif => format!("{:#}\n", sarif::document(report)),
        }
    }

    /// The whole report, without colour.
    pub fn document(self, report: &Report) -> String {
        let entries: String = report
            .findings
            .iter()
            .map(|finding| self.entry(finding))
            .collect();
        let whole = entries + &self.rest(report);
        match self.has_colour() {
            true => anstream::adapter::strip_str(&whole).to_string(),
            false => whole,
        }
    }

    pub fn has_colour(self) -> bool {
        matches!(self, Self::Text | Self::Github)
    }
}
