//! The parts of a compound value.

use triomphe::{Arc, ThinArc};

use super::Value;

/// A value of at most this weight is shallow enough to walk on whatever stack is left.
const LIGHT: u64 = 256;
const STACK_RESERVE: usize = 512 << 10;
const STACK_SEGMENT: usize = 16 << 20;

/// A shared, immutable sequence of values.
#[derive(Clone, Debug)]
pub struct Items(ThinArc<Summary, Value>);

/// Kept with the items because parts are shared: a tree of 60 allocations can have 2⁶⁰ leaves, and
/// no walk over it would end.
#[derive(Debug)]
struct Summary {
    weight: u32,
    is_ground: bool,
}

impl Items {
    pub fn new<V>(values: V) -> Self
    where
        V: AsRef<[Value]> + IntoIterator<Item = Value, IntoIter: ExactSizeIterator>,
    {
        let (mut weight, mut is_ground) = (1, true);
        for value in values.as_ref() {
            weight += value.weight();
            is_ground &= value.is_ground();
        }
        let weight = weight.try_into().unwrap_or(u32::MAX);
        let summary = Summary { weight, is_ground };
        Self(ThinArc::from_header_and_iter(summary, values.into_iter()))
    }

    /// Whether both are one allocation, and not merely equal.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.as_ptr() == other.0.as_ptr()
    }

    #[inline]
    fn weight(&self) -> u64 {
        self.0.header.header.weight.into()
    }

    /// Moves out the heavy items, if nothing else holds this sequence.
    fn release_heavy(&mut self, released: &mut Vec<Value>) {
        self.0.with_arc_mut(|shared| {
            if let Some(own) = Arc::get_mut(shared) {
                let items = own.slice_mut().iter_mut();
                let heavy = items.filter(|item| item.weight() > LIGHT);
                released.extend(heavy.map(std::mem::take));
            }
        });
    }

    /// Frees in a loop, as recursion would need as much stack as the value is deep.
    #[cold]
    fn dismantle(&mut self) {
        let mut pending = Vec::new();
        self.release_heavy(&mut pending);
        while let Some(mut value) = pending.pop() {
            if let Value::Data(_, items)
            | Value::List(_, items)
            | Value::Vector(items)
            | Value::Table(items)
            | Value::Closure(_, items) = &mut value
            {
                items.release_heavy(&mut pending);
            }
        }
    }
}

impl Drop for Items {
    #[inline]
    fn drop(&mut self) {
        if self.weight() > LIGHT {
            self.dismantle();
        }
    }
}

impl std::ops::Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0.slice
    }
}

impl From<Vec<Value>> for Items {
    fn from(values: Vec<Value>) -> Self {
        Self::new(values)
    }
}

impl Value {
    /// How many words it would take if no part were shared, up to 2³². That bounds both its depth
    /// and the work of comparing, hashing or printing it.
    #[inline]
    pub fn weight(&self) -> u64 {
        match self {
            Value::Unit | Value::Bool(_) | Value::Int(_) => 1,
            Value::Domain(domain) => domain.weight(),
            Value::Big(_) | Value::Ratio(_) => 1 + self.bits() / 64,
            Value::List(start, items) => items.weight() - u64::from(*start),
            Value::Data(_, items)
            | Value::Vector(items)
            | Value::Table(items)
            | Value::Closure(_, items) => items.weight(),
        }
    }

    /// Whether it holds no closure and no type, so that it can be compared.
    #[inline]
    pub fn is_ground(&self) -> bool {
        match self {
            Value::Unit | Value::Bool(_) | Value::Int(_) | Value::Big(_) | Value::Ratio(_) => true,
            Value::Closure(..) | Value::Domain(_) => false,
            Value::Data(_, items)
            | Value::List(_, items)
            | Value::Vector(items)
            | Value::Table(items) => items.0.header.header.is_ground,
        }
    }

    /// Runs one level of a recursive walk over this value, on more stack if it may be deep.
    #[inline]
    pub(super) fn descend<T>(&self, walk: impl FnOnce() -> T) -> T {
        if self.weight() > LIGHT {
            stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, walk)
        } else {
            walk()
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use super::*;

    fn nest(depth: usize, wrap: impl Fn(Value) -> Vec<Value>) -> Value {
        (0..depth).fold(Value::Unit, |inner, _| Value::tuple(wrap(inner)))
    }

    #[test]
    fn a_deep_value_is_compared_hashed_and_freed_on_a_small_stack() {
        let [a, b, shorter] = [300_000, 300_000, 299_999].map(|n| nest(n, |inner| vec![inner]));
        assert!(a == b && a > shorter);
        let hasher = rustc_hash::FxBuildHasher;
        assert_eq!(hasher.hash_one(&a), hasher.hash_one(&b));
    }

    #[test]
    fn a_shared_part_weighs_as_often_as_it_occurs() {
        let tree = |depth| nest(depth, |inner| vec![inner.clone(), inner]);
        assert_eq!(tree(3).weight(), 15);
        assert_eq!(tree(100).weight(), u64::from(u32::MAX));
    }
}
