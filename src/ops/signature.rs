//! The types in an operation's signature.

use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Nat,
    /// `Fin n`, for any `n`.
    Fin,
    Int,
    Rat,
    Real,
    Complex,
    Prop,
    Bool,
    /// A Lean type, which is passed as a domain.
    Domain,
    /// Type variables.
    A,
    B,
    I,
    /// Only an internal operation may leave a type unsaid.
    Any,
    List(&'static Type),
    Multiset(&'static Type),
    Finset(&'static Type),
    Set(&'static Type),
    Option(&'static Type),
    Pair(&'static Type, &'static Type),
    Function(&'static Type, &'static Type),
    /// Any number of arguments.
    Many(&'static Type),
}

/// `sig!((A -> B) -> (List A) -> (List B))`. Every type that has parts is in parentheses.
macro_rules! sig {
    ($($part:tt)->+) => { &[$(ty!($part)),+] };
}

macro_rules! ty {
    (($a:tt -> $($rest:tt)->+)) => { super::Type::Function(&ty!($a), &ty!(($($rest)->+))) };
    (($a:tt * $b:tt)) => { super::Type::Pair(&ty!($a), &ty!($b)) };
    (($only:tt)) => { ty!($only) };
    (($head:ident $a:tt)) => { super::Type::$head(&ty!($a)) };
    ($name:ident) => { super::Type::$name };
}

impl Type {
    /// Its name in Lean, and its parts.
    fn parts(self) -> (&'static str, Vec<&'static Type>) {
        match self {
            Type::Nat => ("ℕ", vec![]),
            Type::Fin => ("Fin", vec![]),
            Type::Int => ("ℤ", vec![]),
            Type::Rat => ("ℚ", vec![]),
            Type::Real => ("ℝ", vec![]),
            Type::Complex => ("ℂ", vec![]),
            Type::Prop => ("Prop", vec![]),
            Type::Bool => ("Bool", vec![]),
            Type::Domain => ("Type", vec![]),
            Type::A => ("α", vec![]),
            Type::B => ("β", vec![]),
            Type::I => ("ι", vec![]),
            Type::Any => ("_", vec![]),
            Type::List(a) => ("List", vec![a]),
            Type::Multiset(a) => ("Multiset", vec![a]),
            Type::Finset(a) => ("Finset", vec![a]),
            Type::Set(a) => ("Set", vec![a]),
            Type::Option(a) => ("Option", vec![a]),
            Type::Pair(a, b) => ("×", vec![a, b]),
            Type::Function(a, b) => ("→", vec![a, b]),
            Type::Many(a) => ("…", vec![a]),
        }
    }
}

/// As `Pattern` in `Context.lean`.
impl Serialize for Type {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let (head, args) = self.parts();
        serde_json::json!({ "head": head, "args": args }).serialize(output)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (head, args) = self.parts();
        match args[..] {
            [a, b] => write!(f, "({a} {head} {b})"),
            [a] if a.parts().1.len() == 1 => write!(f, "{head} ({a})"),
            [a] => write!(f, "{head} {a}"),
            _ => f.write_str(head),
        }
    }
}
