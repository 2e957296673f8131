//! Equality, order and hashing. Each walks with a stack of its own, so a value may be of any depth.
//! None counts its work: the caller pays for the value's weight first.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use dashu_int::IBig;
use dashu_ratio::RBig;
use smallvec::SmallVec;

use super::{Domain, FunctionId, Value, number};
use crate::real::Real;

/// All of a value but its parts.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Head<'a> {
    Unit,
    Bool(bool),
    Int(i64),
    Big(&'a IBig),
    Ratio(&'a RBig),
    /// A ground one has many forms, so none of them is hashed.
    Real(Option<&'a Real>),
    Approximate(u64),
    Data(u32),
    List,
    Vector,
    Table,
    Quasi,
    Series(usize),
    Closure(FunctionId),
    Domain(&'a Domain),
}

/// The values directly inside another.
pub struct Parts<'a> {
    items: &'a [Value],
    /// The list that follows them.
    rest: Option<&'a Value>,
}

impl Parts<'_> {
    fn is_empty(&self) -> bool {
        self.items.is_empty() && self.rest.is_none()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = &'a Value;

    #[inline]
    fn next(&mut self) -> Option<&'a Value> {
        if self.items.is_empty() {
            *self = self.rest?.parts();
        }
        self.items.split_off_first()
    }
}

impl Value {
    #[inline]
    fn head(&self) -> Head<'_> {
        match self {
            Value::Unit => Head::Unit,
            Value::Bool(value) => Head::Bool(*value),
            Value::Int(value) => Head::Int(*value),
            Value::Big(value) => Head::Big(value),
            Value::Ratio(value) => Head::Ratio(value),
            Value::Real(value, is_ground) => Head::Real((!is_ground).then_some(value)),
            Value::Approximate(value) => Head::Approximate(value.to_bits()),
            Value::Series(value) => Head::Series(value.as_ptr().addr()),
            Value::Data(tag, _) => Head::Data(*tag),
            Value::List(..) => Head::List,
            Value::Vector(_) => Head::Vector,
            Value::Table(_) => Head::Table,
            Value::Quasi(_) => Head::Quasi,
            Value::Closure(function, _) => Head::Closure(*function),
            Value::Domain(domain) => Head::Domain(domain),
        }
    }

    #[inline]
    pub fn parts(&self) -> Parts<'_> {
        let (items, rest): (&[Value], _) = match self {
            Value::Unit | Value::Bool(_) | Value::Domain(_) => (&[], None),
            Value::Int(_) | Value::Big(_) | Value::Ratio(_) => (&[], None),
            Value::Real(..) | Value::Approximate(_) | Value::Series(_) => (&[], None),
            Value::List(start, list) => list.front(*start),
            Value::Data(_, items)
            | Value::Vector(items)
            | Value::Table(items)
            | Value::Quasi(items)
            | Value::Closure(_, items) => (items, None),
        };
        Parts { items, rest }
    }

    /// Visits this value and all within it, outermost first.
    #[inline]
    pub fn walk(&self, mut visit: impl FnMut(&Value)) {
        visit(self);
        let (mut parts, mut outer) = (self.parts(), SmallVec::<[Parts; 4]>::new());
        loop {
            while let Some(part) = parts.next() {
                visit(part);
                if !matches!(part, Value::Int(_)) {
                    let rest = std::mem::replace(&mut parts, part.parts());
                    outer.extend((!rest.is_empty()).then_some(rest));
                }
            }
            let Some(rest) = outer.pop() else { return };
            parts = rest;
        }
    }

    fn compare(&self, other: &Self) -> Ordering {
        let heads =
            |a: &Value, b: &Value| number::compare(a, b).unwrap_or_else(|| a.head().cmp(&b.head()));
        let mut order = heads(self, other);
        let mut parts = (self.parts(), other.parts());
        let mut outer = SmallVec::<[(Parts, Parts); 2]>::new();
        while order.is_eq() {
            order = match (parts.0.next(), parts.1.next()) {
                (Some(Value::Int(a)), Some(Value::Int(b))) => a.cmp(b),
                (Some(a), Some(b)) => {
                    let rest = std::mem::replace(&mut parts, (a.parts(), b.parts()));
                    if !rest.0.is_empty() || !rest.1.is_empty() {
                        outer.push(rest);
                    }
                    heads(a, b)
                }
                (None, None) => {
                    let Some(rest) = outer.pop() else { break };
                    parts = rest;
                    continue;
                }
                (a, b) => a.is_some().cmp(&b.is_some()),
            };
        }
        order
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.walk(|value| match value {
            Value::Int(value) => value.hash(state),
            Value::List(..) => value.length().ok().hash(state),
            _ => value.head().hash(state),
        });
    }
}

/// Numbers are in their usual order, and the rest is lexicographic.
impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            _ => self.compare(other),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
