//! Reads a table of expected values: an OEIS b-file, a list of terms, or what a spreadsheet saves.

use anyhow::{Context, Result, bail, ensure};
use dashu_ratio::RBig;
use itertools::Itertools;

#[derive(Debug, PartialEq)]
pub struct Entry {
    /// Counted from 1.
    pub line: usize,
    pub arguments: Vec<i64>,
    pub expected: String,
}

struct Record {
    line: usize,
    fields: Vec<String>,
}

/// Spaces stand for any run of white space.
const SEPARATORS: [u8; 5] = *b"\t;|, ";
/// What a column of values is called, in order of preference.
const VALUE_HEADERS: [&str; 2] = ["value", "grundy"];
/// These look like comments, but stand where a value was lost.
const SPREADSHEET_ERRORS: [&str; 7] = [
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!",
];

/// The entries for a function of these variables. With an `offset` the text is a bare list of
/// terms, and the first has that index.
pub fn parse(text: &str, variables: &[&str], offset: Option<i64>) -> Result<Vec<Entry>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let entries = match offset {
        Some(offset) => {
            ensure!(
                variables.len() == 1,
                "--offset is for a function of one variable"
            );
            terms(&text, offset)?
        }
        None => {
            let readings = SEPARATORS
                .iter()
                .rev()
                .map(|&separator| records(&text, separator));
            let rows = |records: &Vec<Record>| {
                records
                    .iter()
                    .filter(|record| record.is_data(variables.len()))
                    .count()
            };
            entries(&readings.max_by_key(rows).unwrap_or_default(), variables)?
        }
    };
    ensure!(!entries.is_empty(), "it holds no values");
    Ok(entries)
}

/// Each line that is no comment, with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_comment = |line: &str| {
        let line = line.trim_start_matches([' ', '\t', '"']);
        let is_error = SPREADSHEET_ERRORS
            .iter()
            .any(|error| line.starts_with(error));
        (line.starts_with(['#', '%']) && !is_error) || line.starts_with("```")
    };
    let lines = text
        .lines()
        .map(|line| line.trim_matches(['\u{feff}', '\u{1a}']));
    (1..).zip(lines).filter(move |(_, line)| !is_comment(line))
}

fn terms(text: &str, offset: i64) -> Result<Vec<Entry>> {
    let is_separator = |c: char| c.is_whitespace() || ",;[]{}\"".contains(c);
    let words =
        lines(text).flat_map(|(line, text)| text.split(is_separator).map(move |word| (line, word)));
    let words = words.filter(|(_, word)| !["", "...", "…"].contains(word));
    let entry = |(index, (line, word)): (i64, (usize, &str))| {
        let index = offset
            .checked_add(index)
            .context("the offset is too large")?;
        Ok(Entry {
            line,
            arguments: vec![index],
            expected: word.into(),
        })
    };
    (0..).zip(words).map(entry).collect()
}

fn records(text: &str, separator: u8) -> Vec<Record> {
    let record = |(line, text): (usize, &str)| {
        let text = text.split(" #").next().unwrap_or(text);
        let fields: Vec<String> = match separator {
            b' ' => text.split_whitespace().map(String::from).collect(),
            _ => {
                let mut reader = csv::ReaderBuilder::new();
                reader
                    .delimiter(separator)
                    .has_headers(false)
                    .buffer_capacity(text.len() + 1);
                let record = reader
                    .from_reader(text.as_bytes())
                    .into_records()
                    .next()?
                    .ok()?;
                record
                    .iter()
                    .map(|field| field.trim().trim_matches('"').into())
                    .collect()
            }
        };
        // Empty rows, and the rules of a Markdown table.
        let is_blank = fields
            .iter()
            .all(|field| field.chars().all(|c| "-:".contains(c)));
        (!is_blank).then_some(Record { line, fields })
    };
    lines(text).filter_map(record).collect()
}

impl Record {
    /// The positions of the fields that are not empty.
    fn filled(&self) -> Vec<usize> {
        self.fields
            .iter()
            .positions(|field| !field.is_empty())
            .collect()
    }

    fn is_data(&self, arity: usize) -> bool {
        let numbers = self.fields.iter().filter(|field| integer(field).is_some());
        self.filled().len() > arity && numbers.count() >= arity
    }

    /// If it is a header that names all variables, their columns and then that of the value.
    fn named_columns(&self, variables: &[&str]) -> Option<Vec<usize>> {
        let find = |name: &str| {
            let fields = || self.fields.iter();
            let exact = fields().position(|field| field == name);
            exact.or(fields().position(|field| field.eq_ignore_ascii_case(name)))
        };
        let mut columns: Vec<_> = variables
            .iter()
            .map(|name| find(name))
            .collect::<Option<_>>()?;
        let others = self
            .filled()
            .into_iter()
            .filter(|column| !columns.contains(column));
        let named = VALUE_HEADERS.into_iter().find_map(find);
        columns.push(named.or(others.exactly_one().ok())?);
        Some(columns)
    }
}

fn entries(records: &[Record], variables: &[&str]) -> Result<Vec<Entry>> {
    let arity = variables.len();
    let shape = || format!("{}, and then the value", variables.join(", "));
    let header = records
        .iter()
        .enumerate()
        .find_map(|(at, record)| Some((at + 1, record.named_columns(variables)?)));
    let (first, columns) = match header {
        Some(header) => header,
        None => {
            let starts_with_number =
                |record: &Record| integer(&record.fields[record.filled()[0]]).is_some();
            let Some(first) = records.iter().position(starts_with_number) else {
                bail!("no line has {}", shape());
            };
            let (line, columns) = (records[first].line, records[first].filled());
            ensure!(
                columns.len() == arity + 1,
                "line {line} has {}, where {} are expected; name the columns in a header ({}, value), or give --offset for a bare list of terms",
                crate::ui::counted(columns.len(), "field"),
                shape(),
                variables.join(", ")
            );
            (first, columns)
        }
    };
    let width = header_width(records, first, &columns);
    let entry = |record: &Record| {
        let line = record.line;
        let field = |column: &usize| record.fields.get(*column).filter(|field| !field.is_empty());
        let fields: Option<Vec<_>> = columns.iter().map(field).collect();
        let fields = fields.with_context(|| format!("line {line} does not have {}", shape()))?;
        ensure!(
            record.filled().last() < Some(&width),
            "line {line} has more fields than the lines above it"
        );
        let argument = |text: &&String| {
            integer(text).with_context(|| {
                format!("line {line}: `{text}` is not an integer that fits in 64 bits")
            })
        };
        let arguments = fields[..arity]
            .iter()
            .map(argument)
            .collect::<Result<_>>()?;
        Ok(Entry {
            line,
            arguments,
            expected: fields[arity].clone(),
        })
    };
    let rows = records[first..]
        .iter()
        .filter(|record| record.named_columns(variables).is_none());
    rows.map(entry).collect()
}

/// How many columns a row may fill: those in use, and those that the line above names.
fn header_width(records: &[Record], first: usize, columns: &[usize]) -> usize {
    let above = first
        .checked_sub(1)
        .map_or(0, |above| records[above].fields.len());
    columns
        .iter()
        .fold(above, |width, column| width.max(column + 1))
}

fn integer(text: &str) -> Option<i64> {
    let (numerator, denominator) = number(text)?.into_parts();
    numerator.try_into().ok().filter(|_| denominator.is_one())
}

/// An exact number, as Lean or a spreadsheet writes it. One like `1,234` has two readings, and
/// so none.
pub fn number(text: &str) -> Option<RBig> {
    let text = text
        .trim_start_matches(['\'', '='])
        .trim_matches('"')
        .replace('−', "-");
    let text: String = text
        .chars()
        .filter(|c| !"\u{a0}\u{202f}_".contains(*c))
        .collect();
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (sign, digits) = match text.strip_prefix('-') {
        Some(digits) => ("-", digits),
        None => ("", text.trim_start_matches('+')),
    };
    let parts: Vec<_> = digits.split(['.', ',']).collect();
    let fraction = match parts[..] {
        [whole] => match whole.split_once('/') {
            Some((above, below))
                if is_digits(above) && is_digits(below) && !below.trim_matches('0').is_empty() =>
            {
                whole.into()
            }
            _ => is_digits(whole).then(|| whole.into())?,
        },
        _ if !parts.iter().all(|part| is_digits(part)) => return None,
        [whole, tail] if tail.len() != 3 || whole.len() > 3 || whole == "0" => {
            format!("{whole}{tail}/1{}", "0".repeat(tail.len()))
        }
        [_, _] => return None,
        _ => {
            let has_one_mark = !(digits.contains('.') && digits.contains(','));
            (has_one_mark && parts[1..].iter().all(|part| part.len() == 3))
                .then(|| parts.concat())?
        }
    };
    format!("{sign}{fraction}").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(text: &str, offset: Option<i64>) -> Result<String> {
        let entries = parse(text, &["n"], offset)?;
        Ok(entries
            .iter()
            .map(|entry| format!("{}:{}", entry.arguments[0], entry.expected))
            .join(" "))
    }

    #[test]
    fn each_way_to_save_a_table_reads_alike() {
        for text in [
            "# A000290\n1 1\n2   4 # a remark\n\n",
            "1\t1\r\n2\t4",
            "n,a(n)\r1,1\r2,4\r",
            "sep=;\nSquares, 2 terms;\n;\nindex;term\n1;1\n;\n2;4\n",
            "\"value\",\"N\",\"note\"\n\"1\",\"1\",\"\"\n\"4\",\"2\",\"even, too\"\n",
            ",n,value,\n0,1.0,1,\n1,2.0,4,\n",
            "| n | f |\n|--:|---|\n| 1 | 1 |\n| 2 | 4 |\n",
        ] {
            assert_eq!(pairs(text, None).unwrap(), "1:1 2:4", "{text}");
        }
        assert_eq!(pairs("1, 4,\n9, ...", Some(1)).unwrap(), "1:1 2:4 3:9");
    }

    #[test]
    fn doubtful_tables_are_refused_with_the_line() {
        for (text, cause) in [
            ("", "no line has n"),
            ("n,value\n", "no line has n"),
            ("0, 1, 4, 9", "--offset"),
            ("1 1\n2\n", "line 2 does not have"),
            ("1,1\n32,1,024\n", "line 2 has more fields"),
            ("n,value\n#N/A,1\n2,4\n", "line 2: `#N/A`"),
            ("1 1\ntwo 4\n", "line 2: `two`"),
        ] {
            let error = pairs(text, None).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn numbers_are_exact_or_refused() {
        let read = |text| number(text).map(|number| number.to_string());
        for (text, value) in [
            ("−3", "-3"),
            ("2/4", "1/2"),
            ("0,25", "1/4"),
            ("1,048,576", "1048576"),
        ] {
            assert_eq!(read(text).as_deref(), Some(value));
        }
        for text in ["1,024", "1.2E+15", "1/0", "", "1.234,567"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
