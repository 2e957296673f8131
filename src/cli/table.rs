//! `lean-oracle table`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;

use super::Exit;
use super::search_options::parse_range;
use super::term::TermOptions;
use crate::export::Reading;
use crate::plan::{Ends, Range};
use crate::query::compare::Comparer;
use crate::query::table::Layout;
use crate::query::{Function, reference};
use crate::ui::{self, counted};
use crate::{config, files};

const EXAMPLES: &str = "\
Examples:
  lean-oracle table Games.lean 'octal [7, 7]' --bound 100 --format bfile
  lean-oracle table Princess.lean 'fun a b (h : b ≤ a) => princessRoses [a, b]' --bound 6
  lean-oracle table Games.lean 'octal [7, 7]' --against b002186.txt";

const DIFFERENCES_SHOWN: usize = 10;

/// Print a function's values, or compare them with a b-file or CSV
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Table {
    /// Every variable up to this size, inclusive [default: 20 for one number, less for more]
    #[arg(long, value_name = "N", value_parser = crate::plan::parse_bound)]
    bound: Option<u64>,
    /// One variable, inclusive; repeatable
    #[arg(long = "range", value_name = "x=A..B", value_parser = parse_range)]
    ranges: Vec<(String, Ends)>,
    /// What to print on standard output
    #[arg(long, value_enum, default_value_t)]
    format: Layout,
    /// Compare with the values in this b-file or CSV, and fail if one differs
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    against: Option<PathBuf>,
    /// That file is a bare list of terms, and the first has this index
    #[arg(
        long,
        value_name = "N",
        requires = "against",
        allow_negative_numbers = true
    )]
    offset: Option<i64>,
    #[command(flatten)]
    term: TermOptions,
}

impl Table {
    pub(super) fn run(self) -> Result<Exit> {
        let (export, engine) = self.term.load(Reading::Function)?;
        let function = Function::new(&engine, &export.statements[0])?;
        let variables = &function.claim.variables;
        ensure!(
            !variables.is_empty(),
            "the term is not a function; `eval` prints a single value"
        );
        let names = self.ranges.iter().map(|(name, _)| name);
        let unknown = config::unknown_variables(names, &[function.statement]).join("\n");
        ensure!(
            unknown.is_empty(),
            "{unknown}\nthe variables are {}",
            function.variable_names().join(", ")
        );
        let mut range = Range {
            bound: self.bound,
            intervals: self.ranges.iter().cloned().collect(),
            ..Range::default()
        };
        if let Some(file) = &self.against {
            return self.compare(function.value_only(), &range, file);
        }
        range.bound.get_or_insert(match &variables[..] {
            _ if variables
                .iter()
                .any(|variable| !variable.binder.ty.is_integer()) =>
            {
                3
            }
            [_] => 20,
            [_, _] => 8,
            _ => 4,
        });
        let rows = function.rows(&engine.budget(), &range);
        let rows = rows.map_err(|failure| function.error(failure))?;
        ui::print(&self.format.render(&function, &rows)?)?;
        let doubtful = rows.iter().filter(|row| !row.is_exact).count();
        ensure!(
            doubtful == 0,
            "an unbounded search was cut off in {}, which may be wrong",
            counted(doubtful, "row")
        );
        Ok(Exit::Passed)
    }

    fn compare(&self, function: Function, range: &Range, file: &Path) -> Result<Exit> {
        let (shown, names) = (files::shown(file), function.variable_names());
        let entries = reference::parse(&files::read_text(file)?, &names, self.offset)
            .with_context(|| format!("cannot read {shown}"))?;
        let comparer = Comparer {
            function,
            entries: &entries,
            range,
        };
        let comparison = comparer
            .compare()
            .with_context(|| format!("cannot compare with {shown}"))?;
        let (agreeing, differing) = (comparison.agreeing, comparison.differing.len());
        ensure!(
            agreeing + differing > 0,
            "no line of {shown} is within the range and the function's domain"
        );

        let mut lines = Vec::new();
        for (entry, actual) in comparison.differing.iter().take(DIFFERENCES_SHOWN) {
            let at = names
                .iter()
                .zip(&entry.arguments)
                .map(|(name, value)| format!("{name} = {value}"))
                .join(", ");
            let expected = entry.expected.escape_debug();
            lines.push(format!(
                "{shown}:{}: at {at} the file has {expected}, and the definition gives {actual}",
                entry.line
            ));
        }
        let mut summary = format!(
            "{} compared: {agreeing} the same, {differing} different",
            counted(agreeing + differing, "value")
        );
        if comparison.skipped > 0 {
            summary += &format!(
                "; {} outside the range or the domain",
                counted(comparison.skipped, "line")
            );
        }
        lines.push(summary);
        if differing > 0
            && let Some(shift) = comparer.shift()
        {
            let (name, sign) = (names[0], if shift < 0 { '-' } else { '+' });
            lines.push(format!("the file's value at {name} is the definition's at {name} {sign} {}, so their offsets differ", shift.abs()));
        }
        ui::print(&(lines.join("\n") + "\n"))?;
        Ok(if differing == 0 {
            Exit::Passed
        } else {
            Exit::Failed
        })
    }
}
