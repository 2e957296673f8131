//! The arguments that say where a report goes, and what fails it.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::Exit;
use crate::config::{Config, Denial};
use crate::files;
use crate::report::{self, Finding, Format, Report};
use crate::ui;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Printing {
    /// What to print on standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Write the report to a file as well, as in junit=report.xml; repeatable
    #[arg(long = "save", value_name = "FORMAT=FILE", value_parser = parse_copy)]
    copies: Vec<(Format, PathBuf)>,
    /// Fail on these verdicts too, as in vacuous,unknown, or on a false-goal
    #[arg(long, value_name = "VERDICT", value_delimiter = ',')]
    pub deny: Vec<Denial>,
}

fn parse_copy(text: &str) -> Result<(Format, PathBuf), String> {
    match text.split_once('=') {
        Some((format, file)) if !file.is_empty() => {
            Ok((Format::from_str(format, true)?, file.into()))
        }
        _ => Err("write a format and a file, as in junit=report.xml".into()),
    }
}

impl Printing {
    pub fn denied(&self, config: &Config) -> Vec<Denial> {
        [&config.deny[..], &self.deny].concat()
    }

    /// Prints the finding now, if the format allows, and adds it to the report.
    pub fn add(&self, report: &mut Report, finding: Finding) -> Result<()> {
        self.print(&self.format.entry(&finding))?;
        report.findings.push(finding);
        Ok(())
    }

    pub(super) fn finish(&self, report: &Report) -> Result<Exit> {
        self.print(&self.format.rest(report))?;
        for (format, file) in &self.copies {
            files::write_output(file, format.document(report))?;
        }
        if self.format == Format::Github {
            report::write_job_summary(report)?;
        }
        Ok(Exit::of(report))
    }

    fn print(&self, text: &str) -> Result<()> {
        match self.format.has_colour() {
            true => ui::print_styled(text),
            false => ui::print(text),
        }
    }
}
