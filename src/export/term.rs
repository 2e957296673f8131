//! The small typed language that Lean's terms are translated to.
//!
//! Proofs are erased, instances are resolved, matches are compiled, and all recursion is between
//! top-level definitions. Evaluation is strict, except where a variant says otherwise.

use serde::{Deserialize, Serialize};

pub use crate::domain::FieldRole;
use crate::ops::Op;
pub use crate::value::DefId;

/// A variable, unique among those in scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VarId(pub u32);

/// How values of a Lean type are represented.
///
/// A structure with one field of data is that field, so `Fin n`, `ℕ+` and `{n : ℕ // p n}` are all
/// `Nat`. Which values belong to a type is a run-time matter: see [`Quantifier::domain`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ty {
    Nat,
    Int,
    Rat,
    /// Format 1 has `Rat` for this too.
    Real,
    /// `Bool` and `Prop`.
    Bool,
    /// Proofs, and other values that carry no information.
    Unit,
    /// A Lean type, as a value.
    Domain,
    /// A structure that is not recursive, with one entry for each field.
    Tuple(Vec<Ty>),
    List(Box<Ty>),
    Multiset(Box<Ty>),
    Finset(Box<Ty>),
    /// A function on `Fin n`.
    Vector(Box<Ty>),
    Function(Box<Ty>, Box<Ty>),
    /// Any other inductive type, or a type that is known only at run time.
    Any,
}

impl Ty {
    pub fn is_integer(&self) -> bool {
        matches!(self, Ty::Nat | Ty::Int)
    }

    /// Whether its values may be made of rational and real numbers alone.
    pub fn has_coordinates(&self) -> bool {
        match self {
            Ty::Tuple(fields) => !fields.is_empty() && fields.iter().all(Ty::has_coordinates),
            Ty::Vector(element) => element.has_coordinates(),
            _ => matches!(self, Ty::Rat | Ty::Real),
        }
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || matches!(self, Ty::Rat | Ty::Real)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Binder {
    pub id: VarId,
    pub ty: Ty,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Term {
    Var(VarId),
    /// A natural number, in decimal.
    Nat(String),
    Bool(bool),
    Unit,
    /// A library operation, with all its arguments.
    Op(&'static Op, Vec<Term>),
    /// A definition, with all its arguments.
    Call(DefId, Vec<Term>),
    Apply(Box<Term>, Box<Term>),
    Lambda(Box<Lambda>),
    Let(Binder, Box<Term>, Box<Term>),
    /// Evaluates only the branch that is taken.
    If(Box<Term>, Box<Term>, Box<Term>),
    /// The right side may rely on the left being true.
    And(Box<Term>, Box<Term>),
    /// The right side may rely on the left being false.
    Or(Box<Term>, Box<Term>),
    Not(Box<Term>),
    Forall(Box<Quantifier>),
    Exists(Box<Quantifier>),
    /// The constructor with this index, applied to its fields.
    Make(u32, Vec<Term>),
    Field(u32, Box<Term>),
    /// Evaluates the arm for the value's constructor.
    Match(Box<Term>, Vec<Term>),
    /// The domain of an inductive type.
    Inductive(Box<Inductive>),
    /// Stands for something that cannot be evaluated, and says why.
    Unsupported(String),
    /// Stands for something at which the exporter failed unexpectedly.
    Bug(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lambda {
    pub param: Binder,
    /// The parameter's type, if it may be finite. It is evaluated only to tabulate the function.
    pub domain: Option<Term>,
    pub body: Term,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Quantifier {
    pub binder: Binder,
    /// The variable's type, as a term of type [`Ty::Domain`].
    pub domain: Term,
    pub body: Term,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inductive {
    pub name: String,
    pub constructors: Vec<Constructor>,
    /// Set if a value is represented by this field of the only constructor. Lean decides it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sole_field: Option<usize>,
    /// It is no structure, so Lean does not read `{ x := 1 }` as one of its values.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_positional: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Constructor {
    pub name: String,
    pub fields: Vec<Field>,
    /// For an instance, the fields that Lean must be given though they follow from the others, as
    /// `name := text`. The texts mention the other fields by their names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub computed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub name: String,
    pub role: FieldRole,
    /// A function of the tuple of earlier fields. It gives a proof field's proposition, and any
    /// other field's domain.
    pub describe: Term,
    /// Lean takes it only by name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_implicit: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Definition {
    /// The Lean constant. It recurs if the constant is used at several types or instances.
    pub name: String,
    pub params: Vec<Binder>,
    pub result: Ty,
    pub body: Term,
    /// It is an inductive predicate: the least solution of the equation that its body states.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_relation: bool,
    /// It is a constant that has no value in Lean's logic, and its body is the runtime's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_runtime: bool,
}
