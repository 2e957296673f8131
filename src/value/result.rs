//! What an evaluation comes to: an exact value, an inexact one, or a reason why there is none.

use super::{DefId, Items, Value};
use crate::limits::Limit;

pub type Eval<T = Value> = Result<T, Stop>;

/// A result that says whether it can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Answer<T = Value> {
    pub value: T,
    /// False if `value` is only what a search that was cut off leans towards.
    pub exact: bool,
}

/// What a proposition came to.
pub type Truth = Answer<bool>;

impl<T> Answer<T> {
    #[inline]
    pub const fn exactly(value: T) -> Self {
        Self { value, exact: true }
    }

    pub const fn inexactly(value: T) -> Self {
        Self {
            value,
            exact: false,
        }
    }

    pub fn if_exact(self) -> Option<T> {
        self.exact.then_some(self.value)
    }

    /// The value, for use in a larger result whose exactness is gathered in `exact`.
    #[inline]
    pub fn into_part(self, exact: &mut bool) -> T {
        *exact &= self.exact;
        self.value
    }

    /// The same answer, where it also rests on something that may be inexact.
    #[inline]
    pub fn given(mut self, exact: bool) -> Self {
        self.exact &= exact;
        self
    }

    #[inline]
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        Answer {
            value: change(self.value),
            exact: self.exact,
        }
    }
}

impl Answer {
    #[inline]
    pub fn truth(self) -> Eval<Truth> {
        Ok(Answer::exactly(self.value.as_bool()?).given(self.exact))
    }
}

/// Boxed, so that a result is no larger than a value.
#[derive(Clone, Debug)]
pub struct Stop(Box<Cause>);

#[derive(Clone, Debug)]
pub enum Cause {
    Limit(Limit),
    /// With the definitions that led to it, innermost first.
    Unsupported(String, Vec<DefId>),
    /// The exporter failed in a way that it did not expect.
    Bug(String),
    /// A search was cut off too early to lean either way.
    Inconclusive,
    /// An operation got what Lean's types or proofs rule out. That happens only after an inexact
    /// value was wrong, ahead of a hypothesis, or in a damaged export.
    Undefined,
    /// A table has no entry for this argument. Unless it is meant to be partial, as `Undefined`.
    Missing(Items, Value),
}

/// Deep recursion would otherwise make the path as long as itself.
const LONGEST_PATH: usize = 12;

impl Stop {
    #[cold]
    pub fn undefined() -> Self {
        Cause::Undefined.into()
    }

    #[cold]
    pub fn unsupported(what: impl Into<String>) -> Self {
        Cause::Unsupported(what.into(), Vec::new()).into()
    }

    pub fn cause(&self) -> &Cause {
        &self.0
    }

    pub fn limit(&self) -> Option<Limit> {
        match *self.0 {
            Cause::Limit(limit) => Some(limit),
            _ => None,
        }
    }

    /// Whether the whole search must end, and not only this case.
    pub fn ends_search(&self) -> bool {
        matches!(
            self.limit(),
            Some(Limit::Budget | Limit::Time | Limit::Memory | Limit::Interrupt)
        )
    }

    /// Whether it is worth going on in case another part decides the proposition.
    pub fn is_recoverable(&self) -> bool {
        !self.ends_search() && self.limit() != Some(Limit::RecursionDepth)
    }

    /// The value, unless the evaluation must end.
    pub fn unless_fatal<T>(self, value: T) -> Eval<T> {
        if self.is_recoverable() {
            Ok(value)
        } else {
            Err(self)
        }
    }

    #[cold]
    pub fn within(mut self, definition: DefId) -> Self {
        if let Cause::Unsupported(_, path) = &mut *self.0
            && !path.contains(&definition)
        {
            if path.len() == LONGEST_PATH {
                path.remove(0);
            }
            path.push(definition);
        }
        self
    }
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self(Box::new(cause))
    }
}

impl From<Limit> for Stop {
    #[cold]
    fn from(limit: Limit) -> Self {
        Cause::Limit(limit).into()
    }
}
