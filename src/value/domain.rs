//! Lean's types as run-time values. `src/domain/` has one file for each [`Kind`] of type.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fastrand::Rng;

use super::{Context, Eval, Listing, Syntax, Value, nested};

/// Which values a type has. It is a run-time matter, because `Fin (n + 1)` depends on `n`.
///
/// A method has a default only where that cannot give a wrong verdict.
pub trait Kind: Identity + Debug + Send + Sync {
    /// As [`Value::weight`]. A kind that holds domains or values adds theirs.
    fn weight(&self) -> u64 {
        1
    }

    /// The number of values, as far as the type's form tells.
    fn cardinality(&self) -> Cardinality;

    /// Whether it is surely infinite, where that may take some evaluation.
    fn is_infinite(&self, _: &mut Context) -> Eval<bool> {
        Ok(self.cardinality() == Cardinality::Infinite)
    }

    /// Whether a value of the right representation belongs to it. Casts and projections such as
    /// `Fin.val` leave no trace, so an equation or a membership can offer one that does not.
    fn admits(&self, cx: &mut Context, value: &Value) -> Eval<bool>;

    /// The form in which [`Kind::admits`] is to be asked about a real number that is no fraction as it stands.
    fn narrowed(&self, _: &mut Context, number: Value) -> Eval {
        Ok(number)
    }

    /// Whether [`Kind::admits`] need not be asked.
    fn admits_all(&self) -> bool {
        false
    }

    /// The values up to a size, each with its size, in any order. With no bound: all values, or an
    /// incomplete listing of no use. `docs/search.md` defines the sizes.
    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing>;

    /// A random value of about this size, for a kind that the solver does not build part by part.
    fn sample(&self, cx: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        let listing = self.list(cx, Some(size / 2))?;
        Ok(rng.choice(listing.values).map(|(_, value)| value))
    }

    /// Whether a numeral can stand for one of its values, though it is no kind of integers.
    fn takes_numerals(&self) -> bool {
        false
    }

    /// Values of it that are a step simpler than this one, boldest first, to shrink a counterexample.
    fn simpler(&self, _: &mut Context, _: &Value) -> Eval<Vec<Value>> {
        Ok(Vec::new())
    }

    /// The outermost layer of a value, in Lean's syntax.
    fn print(&self, cx: &mut Context, value: &Value) -> Eval<Syntax>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cardinality {
    Exactly(usize),
    Infinite,
    Unclear,
}

impl Cardinality {
    pub fn infinite_if(is_infinite: bool) -> Self {
        match is_infinite {
            true => Self::Infinite,
            false => Self::Unclear,
        }
    }
}

/// Order and hashing across kinds, for every kind that derives them.
pub trait Identity: Any {
    fn compare(&self, other: &dyn Any) -> Ordering;
    fn feed(&self, state: &mut dyn Hasher);
}

impl<T: Any + Ord + Hash> Identity for T {
    fn compare(&self, other: &dyn Any) -> Ordering {
        match other.downcast_ref::<T>() {
            Some(other) => self.cmp(other),
            None => self.type_id().cmp(&other.type_id()),
        }
    }

    fn feed(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
    }
}

/// A shared [`Kind`]. The box keeps the pointer, and so every value, small.
#[derive(Clone, Debug)]
pub struct Domain(Arc<Box<dyn Kind>>);

impl Domain {
    /// The kind itself, if it is a `K`.
    pub fn of_kind<K: Kind>(&self) -> Option<&K> {
        (&**self as &dyn Any).downcast_ref()
    }

    pub fn small_count(&self) -> Option<usize> {
        match self.cardinality() {
            Cardinality::Exactly(count) => Some(count),
            Cardinality::Infinite | Cardinality::Unclear => None,
        }
    }

    /// Whether its form shows that it has a value.
    pub fn is_inhabited(&self) -> bool {
        !matches!(
            self.cardinality(),
            Cardinality::Exactly(0) | Cardinality::Unclear
        )
    }
}

impl<K: Kind> From<K> for Domain {
    fn from(kind: K) -> Self {
        Self(Arc::new(Box::new(kind)))
    }
}

impl From<Domain> for Value {
    fn from(domain: Domain) -> Self {
        Value::Domain(domain)
    }
}

impl std::ops::Deref for Domain {
    type Target = dyn Kind;

    fn deref(&self) -> &Self::Target {
        &**self.0
    }
}

impl Ord for Domain {
    fn cmp(&self, other: &Self) -> Ordering {
        Identity::compare(&**self, &**other as &dyn Any)
    }
}

impl PartialOrd for Domain {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Domain {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Domain {}

impl Hash for Domain {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Identity::feed(&**self, state);
    }
}

impl Context<'_, '_> {
    /// The items that the domain admits.
    pub fn admitted(&mut self, domain: &Domain, mut items: Vec<Value>) -> Eval<Vec<Value>> {
        if !domain.admits_all() {
            for item in std::mem::take(&mut items) {
                let item = if item.is_beyond_fractions() {
                    domain.narrowed(self, item)?
                } else {
                    item
                };
                if domain.admits(self, &item)? {
                    items.push(item);
                }
            }
        }
        Ok(items)
    }

    pub fn simpler(&mut self, domain: &Domain, value: &Value) -> Eval<Vec<Value>> {
        self.traverse(value.weight())?;
        nested(self, |cx| domain.simpler(cx, value))
    }
}
