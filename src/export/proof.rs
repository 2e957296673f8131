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
    /// Modules other than the source, such as those of the user's bridges.
    pub imports: Vec<String>,
    /// Modules that do not expose a definition which the kernel must unfold.
    pub import_all: Vec<String>,
    pub privates: Vec<String>,
    /// The theorems that the tactics are given, beside those of the shared files.
    pub rules: Vec<String>,
    pub shared: Vec<SharedFile>,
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
