//! What Lean works out at export time so that lemma files can be written without it.
//!
//! Every text here is one that Lean has read back as the term that it was printed from.

use serde::{Deserialize, Serialize};

use super::proof::{ProofPlan, Table};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Lemma {
    Recipe(Box<Recipe>),
    /// Why the statement can have no lemma.
    Obstacle(String),
}

impl Lemma {
    pub(super) fn tables(&self) -> impl Iterator<Item = &Table> {
        let plans = match self {
            Self::Recipe(recipe) => &recipe.plans[..],
            Self::Obstacle(_) => &[],
        };
        let files = plans.iter().flat_map(|plan| &plan.shared);
        files.flat_map(|file| &file.table)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Recipe {
    /// The source is a `module`.
    pub is_module: bool,
    /// In a `module`, the statement mentions nothing private.
    pub is_public: bool,

    pub namespace: Option<String>,
    /// The last component of the statement's name.
    pub base: String,
    /// Suffixes that would give the name of a declaration that exists.
    pub taken: Vec<String>,
    /// Mathlib's notation `![a, b]` is imported.
    pub has_vectors: bool,
    pub classical: bool,
    pub privates: Vec<String>,
    pub statement: String,
    /// One for each claim of the statement.
    pub claims: Vec<Signature>,
    /// For each claim on finite models, the arguments of the tactic that refutes it.
    #[serde(default)]
    pub models: Vec<Vec<Slot>>,
    /// In the order in which they are tried.
    pub plans: Vec<ProofPlan>,
    /// Why the best way to prove it does not apply.
    #[serde(default)]
    pub obstacle: Option<String>,
}

impl Recipe {
    /// Whether the statement has no variable.
    pub fn is_closed(&self) -> bool {
        matches!(&self.claims[..], [only] if only.slots.is_empty())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// The way from the statement to this claim, for the verifier.
    pub path: Vec<String>,
    pub binders: Vec<Parameter>,
    pub conclusion: String,
    /// The arguments of the tactic that refutes it.
    pub slots: Vec<Slot>,
}

impl Signature {
    /// The binders that are variables, each with its position among those of the claim.
    pub fn variables(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.binders
            .iter()
            .filter_map(|binder| Some((binder.position?, binder)))
    }
}

/// A hypothesis about a limit, as the texts between the places where the limit stands: `n ≤ 7` is
/// `["n ≤ ", ""]`.
pub type Limited = Vec<String>;

/// A variable or a hypothesis.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub info: Brackets,
    /// For a variable, its position among those of the claim.
    pub position: Option<usize>,
    /// Something after it mentions it.
    pub is_used: bool,
    /// The conclusion depends on it.
    pub is_needed: bool,
    /// That its size is at most the limit, if that can be said.
    pub size_bounds: Option<Vec<Limited>>,
    /// That it is at least, and at most, the limit, if it is a number.
    pub interval: Option<(Limited, Limited)>,
    pub is_signed: bool,
    /// Its values could be written out in a list.
    pub is_listable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Brackets {
    Explicit,
    Implicit,
    Strict,
    Instance,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Slot {
    /// A position among the variables of the claim.
    Variable(usize),
    /// That of an instance of a finite model.
    Instance(usize),
    Text(String),
}
