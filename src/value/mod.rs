//! Run-time values. Each Lean value has one form, so equality here is equality in Lean, as long as
//! no closure or type takes part: see `Machine::ground`.

mod items;
mod number;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;

pub use items::Items;

use crate::domain::Domain;
use crate::eval::{Eval, FunctionId, Stop};

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Unit,
    Bool(bool),
    /// Any number that is a whole number and fits, whatever its Lean type.
    Int(i64),
    Big(Arc<IBig>),
    Ratio(Arc<RBig>),
    /// A constructor's index and its fields.
    Data(u32, Items),
    /// The items from this position on, so that a tail is shared. Multisets and finsets are sorted.
    List(u32, Items),
    /// A function on `0..n`.
    Vector(Items),
    /// Any other tabulated function: its sorted arguments, then their values, and, if the domain is
    /// infinite, the value everywhere else.
    Table(Items),
    Closure(FunctionId, Items),
    Domain(Arc<Domain>),
}

/// A function's arguments, each with its value.
pub type Entries = Vec<(Value, Value)>;

/// What equality, hashing and order look at.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum View<'a> {
    Unit,
    Bool(bool),
    Int(i64),
    Big(&'a IBig),
    Ratio(&'a RBig),
    Data(u32, &'a [Value]),
    List(&'a [Value]),
    Vector(&'a [Value]),
    Table(&'a [Value]),
    Closure(FunctionId, &'a [Value]),
    Domain(&'a Domain),
}

impl Value {
    #[inline]
    fn view(&self) -> View<'_> {
        match self {
            Value::Unit => View::Unit,
            Value::Bool(value) => View::Bool(*value),
            Value::Int(value) => View::Int(*value),
            Value::Big(value) => View::Big(value),
            Value::Ratio(value) => View::Ratio(value),
            Value::Data(tag, fields) => View::Data(*tag, fields),
            Value::List(start, items) => View::List(&items[*start as usize..]),
            Value::Vector(items) => View::Vector(items),
            Value::Table(items) => View::Table(items),
            Value::Closure(function, captured) => View::Closure(*function, captured),
            Value::Domain(domain) => View::Domain(domain),
        }
    }

    pub fn list(items: Vec<Value>) -> Value {
        Value::List(0, items.into())
    }

    /// The items must be ground.
    pub fn multiset(mut items: Vec<Value>) -> Value {
        items.sort_unstable();
        Value::list(items)
    }

    /// The items must be ground.
    pub fn finset(mut items: Vec<Value>) -> Value {
        items.sort_unstable();
        items.dedup();
        Value::list(items)
    }

    pub fn tuple(fields: Vec<Value>) -> Value {
        Value::Data(0, fields.into())
    }

    pub fn option(value: Option<Value>) -> Value {
        value.map_or_else(
            || Value::Data(0, Items::new([])),
            |value| Value::Data(1, Items::new([value])),
        )
    }

    /// The function with these arguments and values, and `otherwise` on the rest of its domain.
    pub fn function(mut entries: Entries, otherwise: Option<Value>) -> Value {
        entries.sort_unstable();
        let (mut arguments, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        if otherwise.is_none() && (0..).zip(&arguments).all(|(i, key)| *key == Value::Int(i)) {
            return Value::Vector(values.into());
        }
        arguments.extend(values.into_iter().chain(otherwise));
        Value::Table(arguments.into())
    }

    /// The inverse of [`Value::function`].
    pub fn entries(&self) -> Option<(Entries, Option<Value>)> {
        match self {
            Value::Vector(items) => Some((
                (0..).map(Value::Int).zip(items.iter().cloned()).collect(),
                None,
            )),
            Value::Table(items) => {
                let (arguments, values) = items.split_at(items.len() / 2);
                let entries = arguments.iter().cloned().zip(values.iter().cloned());
                Some((entries.collect(), values.get(arguments.len()).cloned()))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn as_bool(&self) -> Eval<bool> {
        match self {
            Value::Bool(value) => Ok(*value),
            _ => Err(Stop::undefined()),
        }
    }

    /// The elements of a list, multiset or finset.
    #[inline]
    pub fn items(&self) -> Eval<&[Value]> {
        match self {
            Value::List(start, items) => Ok(&items[*start as usize..]),
            _ => Err(Stop::undefined()),
        }
    }

    #[inline]
    pub fn field(&self, index: usize) -> Eval<&Value> {
        match self {
            Value::Data(_, fields) => fields.get(index).ok_or_else(Stop::undefined),
            _ => Err(Stop::undefined()),
        }
    }

    pub fn as_domain(&self) -> Eval<&Arc<Domain>> {
        match self {
            Value::Domain(domain) => Ok(domain),
            _ => Err(Stop::undefined()),
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Value::Bool(value)
    }
}

impl From<Domain> for Value {
    fn from(domain: Domain) -> Self {
        Value::Domain(Arc::new(domain))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a == b,
            _ => self.descend(|| self.view() == other.view()),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Int(value) => value.hash(state),
            _ => self.descend(|| self.view().hash(state)),
        }
    }
}

/// Numbers are in their usual order, and the rest is lexicographic.
impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            _ => number::compare(self, other)
                .unwrap_or_else(|| self.descend(|| self.view().cmp(&other.view()))),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
