//! Compares a function with a table of expected values.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::reference::{Entry, number};
use super::{Cell, Function};
use crate::plan::Range;
use crate::search::Inspector;
use crate::value::Value;

/// The indices are tried this far off, to explain differences.
const SHIFTS: [i64; 4] = [-1, 1, -2, 2];
const LEAST_AGREEING_WHEN_SHIFTED: usize = 4;

#[derive(Default)]
pub struct Comparison<'a> {
    pub agreeing: usize,
    /// Each entry that differs, with the function's value.
    pub differing: Vec<(&'a Entry, String)>,
    /// Entries outside the range, the variables' types or the hypotheses.
    pub skipped: usize,
}

pub struct Comparer<'a> {
    pub function: Function<'a>,
    pub entries: &'a [Entry],
    pub range: &'a Range,
}

impl<'a> Comparer<'a> {
    pub fn compare(&self) -> Result<Comparison<'a>> {
        let variables = &self.function.claim.variables;
        ensure!(
            variables
                .iter()
                .all(|variable| variable.binder.ty.is_integer()),
            "--against needs a function whose arguments are natural numbers or integers"
        );
        self.shifted(0)
    }

    /// What must be added to each index of a sequence for all its terms to agree.
    pub fn shift(&self) -> Option<i64> {
        let agrees = |comparison: Comparison| {
            comparison.differing.is_empty() && comparison.agreeing >= LEAST_AGREEING_WHEN_SHIFTED
        };
        let is_sequence = self.function.claim.variables.len() == 1;
        SHIFTS
            .into_iter()
            .find(|shift| is_sequence && self.shifted(*shift).is_ok_and(agrees))
    }

    fn is_in_range(&self, entry: &Entry) -> bool {
        let mut arguments = self
            .function
            .variable_names()
            .into_iter()
            .zip(&entry.arguments);
        arguments.all(|(name, value)| match self.range.intervals.get(name) {
            Some(interval) => (interval.low..=interval.high).contains(value),
            None => self
                .range
                .bound
                .is_none_or(|bound| value.unsigned_abs() <= bound),
        })
    }

    fn shifted(&self, shift: i64) -> Result<Comparison<'a>> {
        let function = &self.function;
        let budget = function.engine.budget();
        let mut inspector = Inspector::new(function.engine.machine(&budget), function.claim);
        let mut comparison = Comparison::default();
        for entry in self.entries {
            let arguments = entry
                .arguments
                .iter()
                .map(|n| Value::Int(n.saturating_add(shift)));
            let row = match self.is_in_range(entry) {
                true => function.row_at(&mut inspector, &arguments.collect_vec()),
                false => Ok(None),
            };
            let Some(row) = row.map_err(|failure| function.error(failure))? else {
                comparison.skipped += 1;
                continue;
            };
            ensure!(
                row.is_exact,
                "the value for line {} rests on a search that was cut off",
                entry.line
            );
            if agrees(&row.outputs[0], entry)? {
                comparison.agreeing += 1;
            } else {
                comparison
                    .differing
                    .push((entry, row.outputs[0].text.clone()));
                if shift != 0 {
                    break;
                }
            }
        }
        Ok(comparison)
    }
}

fn agrees(actual: &Cell, Entry { line, expected, .. }: &Entry) -> Result<bool> {
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    if bare(&actual.text) == bare(expected) {
        return Ok(true);
    }
    match &actual.value {
        Value::Bool(actual) => match &expected.to_lowercase()[..] {
            "1" | "true" | "yes" => Ok(*actual),
            "0" | "false" | "no" => Ok(!actual),
            _ => bail!("line {line}: `{expected}` is none of true, false, 1 and 0"),
        },
        value if value.is_number() => match number(expected) {
            Some(expected) => Ok(*value == expected.into()),
            None => bail!(
                "line {line}: `{expected}` is not an exact number with one reading; write all its digits, with no separator"
            ),
        },
        _ => Ok(false),
    }
}
