//! The parts of a compound value: what is known of them without a walk, and how they are freed.

use triomphe::{Arc, ThinArc};

use super::Value;

/// A value of at most this weight is shallow enough to free by recursion.
pub(super) const LIGHT: u64 = 256;

/// A shared sequence of values, of fixed length.
#[derive(Clone, Debug)]
pub struct Items(ThinArc<Summary, Value>);

/// Kept with the parts because they are shared: a tree of 60 allocations can have 2⁶⁰ leaves, and no
/// walk over it would end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    pub weight: u32,
    pub is_ground: bool,
}

impl Summary {
    pub const EMPTY: Self = Self {
        weight: 1,
        is_ground: true,
    };

    pub fn with(self, parts: &[Value]) -> Self {
        let (mut weight, mut is_ground) = (u64::from(self.weight), self.is_ground);
        for part in parts {
            weight += part.weight();
            is_ground &= part.is_ground();
        }
        let weight = weight.try_into().unwrap_or(u32::MAX);
        Self { weight, is_ground }
    }
}

impl Items {
    pub fn new<V>(values: V) -> Self
    where
        V: AsRef<[Value]> + IntoIterator<Item = Value, IntoIter: ExactSizeIterator>,
    {
        let summary = Summary::EMPTY.with(values.as_ref());
        Self(ThinArc::from_header_and_iter(summary, values.into_iter()))
    }

    /// Whether both are one allocation, and not merely equal.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.as_ptr() == other.0.as_ptr()
    }

    /// Lets `take` move items out, if nothing else holds them.
    #[inline]
    pub fn edit<T>(&mut self, take: impl FnOnce(&mut [Value]) -> T) -> Option<T> {
        (self.0).with_arc_mut(|shared| Arc::get_mut(shared).map(|own| take(own.slice_mut())))
    }

    fn summary(&self) -> Summary {
        self.0.header.header
    }

    fn release(&mut self, released: &mut Vec<Value>) {
        self.edit(|own| release_heavy(own, released));
    }
}

pub(super) fn release_heavy(parts: &mut [Value], released: &mut Vec<Value>) {
    let heavy = parts.iter_mut().filter(|part| part.weight() > LIGHT);
    released.extend(heavy.map(std::mem::take));
}

/// Frees the heavy parts that `release` moves out, and theirs, in a loop. Recursion would need as
/// much stack as the value is deep.
#[cold]
pub(super) fn dismantle(release: impl FnOnce(&mut Vec<Value>)) {
    let mut pending = Vec::new();
    release(&mut pending);
    while let Some(mut value) = pending.pop() {
        match &mut value {
            Value::Unit | Value::Bool(_) | Value::Domain(_) => {}
            Value::Int(_) | Value::Big(_) | Value::Ratio(_) => {}
            Value::Real(..) | Value::Approximate(_) => {}
            Value::Series(series) => Arc::get_mut(series)
                .into_iter()
                .for_each(|own| own.parts.release(&mut pending)),
            Value::List(_, list) => list.release(&mut pending),
            Value::Data(_, items)
            | Value::Vector(items)
            | Value::Table(items)
            | Value::Quasi(items)
            | Value::Closure(_, items) => items.release(&mut pending),
        }
    }
}

impl Drop for Items {
    #[inline]
    fn drop(&mut self) {
        if u64::from(self.summary().weight) > LIGHT {
            dismantle(|released| self.release(released));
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
    /// How many words it would take if no part were shared, up to 2³². That bounds the work of
    /// comparing, hashing or printing it.
    #[inline]
    pub fn weight(&self) -> u64 {
        match self {
            Value::Unit | Value::Bool(_) | Value::Int(_) | Value::Approximate(_) => 1,
            Value::Real(number, _) => 1 + number.weight(),
            // It is compared by its address, but a long chain of them must not be freed by recursion.
            Value::Series(series) => u64::from(series.parts.summary().weight).min(2 * LIGHT),
            Value::Domain(domain) => 1 + domain.weight(),
            Value::Big(_) | Value::Ratio(_) => 1 + self.bits() / 64,
            Value::List(start, list) => u64::from(list.summary().weight - start),
            Value::Data(_, items)
            | Value::Vector(items)
            | Value::Table(items)
            | Value::Quasi(items)
            | Value::Closure(_, items) => items.summary().weight.into(),
        }
    }

    /// Whether it surely holds no closure, no type and no number with several forms, so that it can be compared.
    #[inline]
    pub fn is_ground(&self) -> bool {
        match self {
            Value::Unit | Value::Bool(_) | Value::Int(_) | Value::Big(_) | Value::Ratio(_) => true,
            Value::Quasi(_) | Value::Closure(..) | Value::Domain(_) => false,
            Value::Approximate(_) | Value::Series(_) => false,
            Value::Real(_, is_ground) => *is_ground,
            Value::List(_, list) => list.summary().is_ground,
            Value::Data(_, items) | Value::Vector(items) | Value::Table(items) => {
                items.summary().is_ground
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use super::*;

    fn nest(depth: usize, wrap: impl Fn(Value) -> Value) -> Value {
        (0..depth).fold(Value::list(Vec::new()), |inner, _| wrap(inner))
    }

    #[test]
    fn a_deep_value_is_compared_hashed_and_freed_on_a_small_stack() {
        let wraps: [fn(Value) -> Value; 2] = [
            |inner| Value::tuple(vec![inner, Value::Unit]),
            |inner| inner.cons(Value::Unit).unwrap(),
        ];
        for wrap in wraps {
            let [a, b, shorter] = [300_000, 300_000, 299_999].map(|n| nest(n, wrap));
            assert!(a == b && a != shorter);
            let hasher = rustc_hash::FxBuildHasher;
            assert_eq!(hasher.hash_one(&a), hasher.hash_one(&b));
        }
    }

    #[test]
    fn a_shared_part_weighs_as_often_as_it_occurs() {
        let tree = |depth| nest(depth, |inner| Value::tuple(vec![inner.clone(), inner]));
        assert_eq!(tree(3).weight(), 15);
        assert_eq!(tree(100).weight(), u64::from(u32::MAX));
    }
}
