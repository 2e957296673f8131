//! Small pieces of English.

use std::fmt::Display;

use indicatif::HumanCount;

/// `1 case`, or `1,771 cases`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!(
        "{} {noun}{}",
        HumanCount(count),
        if count == 1 { "" } else { "s" }
    )
}

/// The first few items, and how many more there are.
pub fn abridged(items: &[impl Display]) -> String {
    const SHOWN: usize = 5;
    let first: Vec<_> = items.iter().take(SHOWN).map(ToString::to_string).collect();
    match items.len().saturating_sub(SHOWN) {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// Lean breaks long terms into indented lines. This joins them again.
pub fn on_one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Like [`assignment`], from each variable's name and value.
pub fn spelled(assignment: &[(String, String)]) -> String {
    let parts = assignment
        .iter()
        .map(|(name, value)| format!("{name} = {value}"));
    parts.collect::<Vec<_>>().join(", ")
}
