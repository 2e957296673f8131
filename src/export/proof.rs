//! The ways to prove a statement's lemmas. `LeanOracle/Lemma/Plan.lean` has the same types.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::Term;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProofPlan {
    /// The tactic for a lemma that the statement holds, on a range or at one case.
    pub proves: String,
    /// The tactic for its negation, which is given the counterexample.
    pub refutes: String,
    /// Why it proves only single cases, if that is so.
    pub no_range: Option<String>,
    /// Why Lean might reject the lemma, for each verdict. It is then written only once verified.
    #[serde(default)]
    pub doubt_if_holds: Option<String>,
    #[serde(default)]
    pub doubt_if_refuted: Option<String>,
    /// The tactics take witnesses after `trying`, and the instances of a finite model. They also try
    /// where the search was cut off, and to prove the statement itself.
    #[serde(default)]
    pub takes_terms: bool,
    #[serde(default)]
    pub solutions: Vec<Solution>,
    /// Small bounds, each with the thousands of heartbeats that the kernel took for its range.
    #[serde(default)]
    pub timings: Vec<(u64, u64)>,
    /// Modules other than the source, such as those of the user's bridges.
    pub imports: Vec<String>,
    /// Modules that do not expose a definition which the kernel must unfold.
    pub import_all: Vec<String>,
    pub privates: Vec<String>,
    /// The theorems that the tactics are given, beside those of the shared files.
    pub rules: Vec<String>,
    pub shared: Vec<SharedFile>,
}

/// A definition that stands for a variable which the hypotheses define.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solution {
    pub claim: usize,
    /// Those of the variable, and of the variables that the definition takes, within the claim.
    pub position: usize,
    pub arguments: Vec<usize>,
    pub name: String,
    /// All that follows `def`.
    pub text: String,
}

/// A file that a proof imports, and that the lemmas of other statements can share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedFile {
    /// The name of its template, without `.lean.tera`.
    pub template: String,
    pub folder: String,
    /// A name to derive the file's from.
    pub label: String,
    /// The term that it is about. Two files of one folder with the same subject are one.
    /// With none, it imports nothing of the user's.
    pub subject: String,
    /// If it declares a theorem that proofs must name, how that name ends.
    pub suffix: Option<String>,
    /// How many of the plan's files, from the first, it needs itself.
    pub needs: usize,
    pub table: Option<Table>,
    /// Further values for its template.
    pub values: Map<String, Json>,
}

/// The values of a recursive function, which the kernel checks once and then looks up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub classical: bool,
    pub privates: Vec<String>,
    /// The name of the definitions whose calls show which entries are needed.
    pub definition: String,
    pub arguments: Vec<Shape>,
    pub value: Shape,
    /// How many earlier entries the kernel reads for one entry, if it does little else.
    #[serde(default)]
    pub reads: Option<u64>,
    /// The function itself, curried.
    #[serde(rename = "probe")]
    pub function: Term,
}

/// How an argument or a value is laid out in a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    Nat,
    Int,
    Rat,
    Bool,
    Proof,
    Fin(u64),
    List(Box<Shape>),
    Vector(usize, Box<Shape>),
    Tuple(Vec<Shape>),
}
