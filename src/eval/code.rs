//! Terms with their variables and operations resolved: the form that the evaluator walks.

use std::sync::{Arc, OnceLock};

use crate::domain::Declaration;
use crate::ops::Op;
use crate::value::{Cause, DefId, FunctionId, Value};

/// Where a variable's value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A position in the current frame, which holds the parameters and then the `let`s.
    Slot(usize),
    Captured(usize),
}

pub enum Code {
    Const(Value),
    Read(Place),
    /// The last read of a variable, or of the field that these projections lead to. The value is
    /// moved out, so that an array which nothing else holds can be changed in place.
    Take(Place, Box<[usize]>),
    Op(&'static Op, Box<[Code]>),
    Call(DefId, Box<[Code]>),
    Apply(Box<[Code; 2]>),
    Closure(FunctionId, Box<[Code]>),
    Let(Box<[Code; 2]>),
    If(Box<[Code; 3]>),
    /// `∧` if the flag is false and `∨` if it is true: a side with that value decides.
    Junction(bool, Box<[Code; 2]>),
    Not(Box<Code>),
    Quantify(Box<Quantify>),
    Make(u32, Box<[Code]>),
    Field(usize, Box<Code>),
    Match(Box<Code>, Box<[Code]>),
    /// With the sole field, if that represents it, and a description for each field of each constructor.
    Inductive(Arc<Declaration>, Option<usize>, Box<[Code]>),
    /// A closed term, which is evaluated when it is first needed.
    Once(Box<(OnceLock<Value>, Code)>),
    Stop(Cause),
}

pub struct Function {
    /// Sees only the captured variables.
    pub domain: Option<Code>,
    pub body: Code,
}

pub struct Quantify {
    /// True for `∃` and false for `∀`: a value at which the predicate is this decides.
    pub decisive: bool,
    pub source: Source,
    pub predicate: Code,
}

/// Where a quantifier's values come from.
pub enum Source {
    /// The solver finds those of this domain that matter.
    Domain(Code),
    /// Those elements of a collection that are in the domain, if that is in doubt.
    Elements(Code, Option<Code>),
    /// The natural numbers less than this.
    Below(Code),
}

impl Code {
    /// The code directly within it, in the order in which it is evaluated.
    pub(super) fn parts_mut(&mut self) -> Vec<&mut Code> {
        match self {
            Code::Const(_) | Code::Read(_) | Code::Take(..) | Code::Once(_) | Code::Stop(_) => {
                vec![]
            }
            Code::Op(_, parts)
            | Code::Call(_, parts)
            | Code::Closure(_, parts)
            | Code::Make(_, parts)
            | Code::Inductive(_, _, parts) => parts.iter_mut().collect(),
            Code::Apply(parts) | Code::Let(parts) | Code::Junction(_, parts) => {
                parts.iter_mut().collect()
            }
            Code::If(parts) => parts.iter_mut().collect(),
            Code::Not(inner) | Code::Field(_, inner) => vec![inner],
            Code::Match(value, arms) => [&mut **value].into_iter().chain(arms).collect(),
            Code::Quantify(quantify) => {
                let (source, domain) = match &mut quantify.source {
                    Source::Domain(source) | Source::Below(source) => (source, None),
                    Source::Elements(source, domain) => (source, domain.as_mut()),
                };
                [&mut quantify.predicate, source]
                    .into_iter()
                    .chain(domain)
                    .collect()
            }
        }
    }

    /// Whether every variable that it reads passes the test. The slots from `own` on are its own `let`s.
    pub fn reads_only(&self, own: usize, test: &impl Fn(Place) -> bool) -> bool {
        let one = |part: &Code| part.reads_only(own, test);
        match self {
            Code::Const(_) | Code::Once(_) | Code::Stop(_) => true,
            Code::Read(place) | Code::Take(place, _) => {
                matches!(place, Place::Slot(at) if *at >= own) || test(*place)
            }
            Code::Op(_, parts)
            | Code::Call(_, parts)
            | Code::Closure(_, parts)
            | Code::Make(_, parts)
            | Code::Inductive(_, _, parts) => parts.iter().all(one),
            Code::Apply(parts) | Code::Let(parts) | Code::Junction(_, parts) => {
                parts.iter().all(one)
            }
            Code::If(parts) => parts.iter().all(one),
            Code::Not(inner) | Code::Field(_, inner) => one(inner),
            Code::Match(value, arms) => one(value) && arms.iter().all(one),
            Code::Quantify(quantify) => {
                one(&quantify.predicate)
                    && match &quantify.source {
                        Source::Domain(source) | Source::Below(source) => one(source),
                        Source::Elements(source, domain) => one(source) && domain.iter().all(one),
                    }
            }
        }
    }
}
