//! An argument such as `Sums.lean:12`, which selects what stands at one line.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::export::{Export, Statement};
use crate::files;
use crate::ui::{self, abridged};

#[derive(Clone)]
pub struct Place {
    pub path: PathBuf,
    line: Option<u32>,
}

impl Place {
    /// A column may follow the line, as in Lean's messages, and is ignored.
    pub fn new(path: PathBuf) -> Self {
        let split = || {
            let (stem, position) = path.to_str()?.rsplit_once(".lean:")?;
            let numbers = position.split_terminator(':').map(|part| part.parse().ok());
            let numbers: Vec<u32> = numbers.collect::<Option<_>>()?;
            Some(Self {
                path: format!("{stem}.lean").into(),
                line: Some(*numbers.first()?),
            })
        };
        split()
            .filter(|_| !path.exists())
            .unwrap_or(Self { path, line: None })
    }
}

/// Keeps, of each file that was selected only by lines, what stands at those. It is an error if a
/// line has nothing, unless problems may explain that.
pub fn narrow(export: Export, places: &[Place], is_whole: bool) -> Result<Export> {
    if places.iter().all(|place| place.line.is_none()) {
        return Ok(export);
    }
    let resolved = places
        .iter()
        .map(|own| Ok((files::resolve(&own.path)?, own.line)));
    let resolved: Vec<(PathBuf, Option<u32>)> = resolved.collect::<Result<_>>()?;
    let is_taken_whole = |file: &Path| {
        let mut places = resolved.iter();
        places.any(|(path, line)| line.is_none() && file.starts_with(path))
    };
    let (mut narrowed, mut chosen) = (Vec::new(), Vec::new());
    for (path, line) in &resolved {
        let Some(line) = line.filter(|_| !is_taken_whole(path)) else {
            continue;
        };
        let file = files::shown(path);
        let own = export.statements.iter();
        let own = own
            .filter(|own| own.file.as_ref() == Some(&file))
            .collect_vec();
        let found = at_line(&own, line);
        if found.is_empty() {
            let lines = own.iter().map(|own| own.line).dedup();
            let nearest = lines
                .sorted_by_key(|other| other.abs_diff(line))
                .collect_vec();
            let mut complaint = format!("{file}:{line} has no unproved statement and no goal");
            if !nearest.is_empty() {
                complaint += &format!("; the nearest lines that do are {}", abridged(&nearest));
            }
            ensure!(!is_whole, complaint);
            ui::warn(complaint);
        }
        chosen.extend(found);
        narrowed.push(Some(file));
    }
    Ok(export.part(|statement| {
        !narrowed.contains(&statement.file)
            || chosen.iter().any(|&own| std::ptr::eq(own, statement))
    }))
}

/// What is reported at the line; or else the statement, or else the goals, of the command there.
fn at_line<'a>(statements: &[&'a Statement], line: u32) -> Vec<&'a Statement> {
    let distance = |statement: &&Statement| {
        let is_around = statement
            .lines
            .is_some_and(|(first, last)| (first..=last).contains(&line));
        (statement.line == line || is_around)
            .then_some((statement.line != line).then_some(statement.goal))
    };
    let near = statements
        .iter()
        .copied()
        .filter(|own| distance(own).is_some());
    near.min_set_by_key(distance)
}
