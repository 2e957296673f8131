//! What a search found.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limits::Limit;
use crate::plan::Range;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Refuted,
    Holds,
    Vacuous,
    Supported,
    Unknown,
    Unsupported,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Refuted => "refuted",
            Self::Holds => "holds",
            Self::Vacuous => "vacuous",
            Self::Supported => "supported",
            Self::Unknown => "unknown",
            Self::Unsupported => "unsupported",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// The assignments that met all hypotheses, as far as those were searched. After a refutation it promises nothing.
    pub cases: u64,
    /// The larger cases, drawn at random, that met the hypotheses too.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub sampled: u64,
    /// The last range that was finished. Searching it again gives the same cases.
    pub range: Option<Range>,
    /// That range in words, such as `x, y ≤ 20`.
    pub range_text: String,
    /// The range is the whole domain.
    pub complete: bool,
    pub counterexample: Option<Case>,
    /// False if a smaller counterexample may exist, as after a hunt.
    pub smallest: bool,
    /// For `unknown`, the first case that speaks against the statement or met a limit. For
    /// `supported`, the first case that was cut off, with the candidates found.
    pub example: Option<Case>,
    pub limit: Option<Limit>,
    /// Why the verdict is no stronger, or what is thin about its evidence.
    pub reason: Option<String>,
    /// For `unknown`: the example may be a counterexample, which a proof could show.
    #[serde(skip)]
    pub suspicion: Option<Suspicion>,
}

/// What was only tested in a case that went against the statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspicion {
    /// The conclusion is exactly false.
    Hypotheses,
    Conclusion,
}

/// One assignment, printed as Lean syntax.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    /// The claim of the statement that it belongs to.
    pub claim: usize,
    /// Each variable's name and value, in binder order.
    pub assignment: Vec<(String, String)>,
    /// The text and value of the subterms that decided it, and of the witnesses found.
    pub values: Vec<(String, String)>,
    /// Cases are ordered by this.
    pub rank: Vec<u64>,
    /// The variables' values themselves, which are not stored.
    #[serde(skip)]
    pub raw: Vec<Value>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}
