//! What became of a statement's lemmas.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct LemmaReport {
    pub status: LemmaStatus,
    /// The full names of the lemmas.
    pub names: Vec<String>,
    /// From the output folder, if it was written.
    pub file: Option<String>,
    /// What the lemma covers, which may be less than was searched.
    pub range_text: Option<String>,
    pub cases: Option<u64>,
    pub reason: Option<String>,
    /// One of them is the statement itself.
    pub proved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LemmaStatus {
    /// Lean accepted them, they state what they should, and their axioms are allowed.
    Verified,
    Unchecked,
    Rejected,
    /// The kernel's evaluation differs from ours.
    Contradicted,
    NotMade,
}

impl LemmaStatus {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Rejected | Self::Contradicted)
    }
}

impl LemmaReport {
    pub fn not_made(reason: impl Into<String>) -> Self {
        Self {
            status: LemmaStatus::NotMade,
            names: Vec::new(),
            file: None,
            range_text: None,
            cases: None,
            reason: Some(reason.into()),
            proved: false,
        }
    }
}

impl fmt::Display for LemmaReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.status {
            LemmaStatus::Verified => "verified by Lean",
            LemmaStatus::Unchecked => "written, not checked",
            LemmaStatus::Rejected => "lemma rejected by Lean",
            LemmaStatus::Contradicted => "BUG in lean-oracle: Lean's kernel contradicts this verdict, so do not trust it; please report it",
            LemmaStatus::NotMade => "no lemma",
        })?;
        let range = self.range_text.iter().filter(|text| !text.is_empty());
        let details: Vec<_> = self
            .file
            .iter()
            .chain(range)
            .chain(&self.reason)
            .map(String::as_str)
            .chain(self.proved.then_some("it proves the statement"))
            .collect();
        match details.is_empty() {
            true => Ok(()),
            false => write!(f, ": {}", details.join("; ")),
        }
    }
}
