//! The ways in which an evaluation ends without a value.

use crate::export::DefId;
use crate::search::Limit;
use crate::value::{Items, Value};

pub type Eval<T = Value> = Result<T, Stop>;

/// Boxed, so that a result is no larger than a value.
#[derive(Clone, Debug)]
pub struct Stop(Box<Cause>);

#[derive(Clone, Debug)]
pub enum Cause {
    Limit(Limit),
    /// With the definitions that led to it, innermost first.
    Unsupported(String, Vec<DefId>),
    /// A search was cut off too early even to guess.
    Inconclusive,
    /// An operation got what Lean's types or proofs rule out. That happens only after a wrong guess,
    /// ahead of a hypothesis, or in a damaged export.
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
