//! Lean's types as run-time values: which values they have, how large each is, how it prints.

mod finsupp;
mod functions;
mod inductive;
mod listing;
mod print;
mod quotient;

use std::sync::Arc;

use dashu_int::IBig;

pub use inductive::Shape;
pub use listing::{ALPHABET, Listing, Restrictions};
pub use print::string_literal;

use crate::eval::{Eval, Machine, Runtime, ShapeId, Stop};
use crate::solve::Span;
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Domain {
    /// `ℕ`, `ℤ`, `Fin n` and `ZMod n`.
    Integers(Span),
    Rationals,
    /// Only the rational ones are ever made.
    Reals,
    Bool,
    Prop,
    /// The proofs of a proposition: one or none.
    Proof(bool),
    /// Only `Fin n` is ever made.
    Types,
    /// A type variable. The value `k` stands for `Fin (k + least)`.
    TypeSizes {
        least: u64,
    },
    /// Only strings over [`ALPHABET`] are ever made.
    Strings,
    List(Arc<Domain>),
    Multiset(Arc<Domain>),
    Finset(Arc<Domain>),
    /// The codomain is a domain, or a function that gives one.
    Pi(Arc<Domain>, Value),
    Equiv(Arc<Domain>, Arc<Domain>),
    /// Those of these functions that have this value almost everywhere.
    Finsupp(Arc<Domain>, Value),
    /// With the function that gives each value the chosen member of its class.
    Quotient(Arc<Domain>, Value),
    /// With a description of each field of each constructor.
    Inductive(ShapeId, Vec<Value>),
    /// A structure with one field of data, which represents it.
    Wrapper(ShapeId, Vec<Value>),
}

impl Domain {
    pub fn naturals() -> Self {
        Domain::Integers(Span::naturals())
    }

    pub fn fin(count: IBig) -> Self {
        Domain::Integers(Span::between(IBig::ZERO, count - IBig::ONE))
    }

    pub fn inductive(runtime: &Runtime, shape: ShapeId, descriptions: Vec<Value>) -> Self {
        match runtime.shape(shape).sole_field {
            Some(_) => Domain::Wrapper(shape, descriptions),
            None => Domain::Inductive(shape, descriptions),
        }
    }

    /// The number of values, if it is evident.
    pub fn small_count(&self) -> Option<usize> {
        match self {
            Domain::Integers(span) => span.count(),
            Domain::Bool | Domain::Prop => Some(2),
            Domain::Proof(holds) => Some((*holds).into()),
            _ => None,
        }
    }

    /// As [`Value::weight`]: a type can mention values of any size.
    pub fn weight(&self) -> u64 {
        1 + match self {
            Domain::Integers(_)
            | Domain::Rationals
            | Domain::Reals
            | Domain::Bool
            | Domain::Prop
            | Domain::Proof(_)
            | Domain::Types
            | Domain::TypeSizes { .. }
            | Domain::Strings => 0,
            Domain::List(element) | Domain::Multiset(element) | Domain::Finset(element) => {
                element.weight()
            }
            Domain::Equiv(from, to) => from.weight() + to.weight(),
            Domain::Pi(base, value)
            | Domain::Finsupp(base, value)
            | Domain::Quotient(base, value) => base.weight() + value.weight(),
            Domain::Inductive(_, fields) | Domain::Wrapper(_, fields) => {
                fields.iter().map(Value::weight).sum()
            }
        }
    }

    /// Whether [`Machine::admits`] need not be asked.
    pub fn admits_all(&self) -> bool {
        matches!(
            self,
            Domain::Inductive(..) | Domain::Pi(..) | Domain::List(_) | Domain::Multiset(_)
        )
    }

    /// Whether it is infinite by its form alone.
    pub fn is_infinite(&self) -> bool {
        match self {
            Domain::Integers(span) => !span.is_bounded(),
            Domain::Rationals | Domain::Reals | Domain::Strings => true,
            Domain::List(element) | Domain::Multiset(element) => {
                element.is_infinite() || element.small_count().is_some_and(|count| count > 0)
            }
            Domain::Finset(element) => element.is_infinite(),
            Domain::Finsupp(functions, _)
                if let Domain::Pi(from, Value::Domain(to)) = &**functions =>
            {
                let is_inhabited = from.is_infinite() || from.small_count().is_some_and(|n| n > 0);
                is_inhabited && to.is_infinite()
            }
            _ => false,
        }
    }
}

impl Machine<'_> {
    /// Whether a value of the right representation is in the domain. Casts and projections such as
    /// `Fin.val` leave no trace, so an equation or a membership can offer one that is not.
    pub fn admits(&mut self, domain: &Domain, value: &Value) -> Eval<bool> {
        Ok(match domain {
            Domain::Integers(span) => value.integer().is_ok_and(|n| span.contains(&n)),
            Domain::Proof(holds) => *holds,
            Domain::TypeSizes { .. } => value.natural().is_ok(),
            Domain::Finset(_) => value.items()?.windows(2).all(|pair| pair[0] != pair[1]),
            Domain::Wrapper(shape, descriptions) => {
                let base = self.wrapped(*shape, descriptions)?;
                self.admits(&base, value)? && self.meets_conditions(*shape, descriptions, value)?
            }
            _ => true,
        })
    }

    /// The collection without the elements that the domain does not admit.
    pub fn admitted(&mut self, domain: &Domain, collection: Value) -> Eval {
        if domain.admits_all() {
            return Ok(collection);
        }
        let mut kept = Vec::new();
        for item in collection.items()? {
            if self.admits(domain, item)? {
                kept.push(item.clone());
            }
        }
        Ok(Value::list(kept))
    }

    /// The type of a function's value at `argument`.
    pub fn codomain(&mut self, codomain: &Value, argument: &Value) -> Eval<Arc<Domain>> {
        match codomain {
            Value::Domain(constant) => Ok(constant.clone()),
            family => self.apply(family, argument.clone())?.as_domain().cloned(),
        }
    }

    /// All values of a domain that must be finite.
    pub fn finite_elements(&mut self, domain: &Arc<Domain>) -> Eval<Vec<Value>> {
        self.elements(domain)?
            .ok_or_else(|| Stop::unsupported("the elements of a type that is not evidently finite"))
    }
}
