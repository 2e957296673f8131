//! Run-time values, and the interface through which operations and domains compute with them.
//!
//! Each Lean value has one form, so equality here is equality in Lean, as long as no closure or type
//! takes part: see [`Context::ground`].

mod context;
mod domain;
mod function;
mod ground;
mod interval;
mod items;
mod list;
mod listing;
mod number;
mod order;
mod reals;
mod result;
mod series;
mod syntax;

use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

pub use context::*;
pub use domain::*;
pub use function::Entries;
pub use interval::Interval;
pub use items::Items;
pub use listing::*;
pub use reals::Cell;
pub use result::*;
pub use series::Progress;
pub use syntax::*;

/// A position in an export's list of definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DefId(pub u32);

impl DefId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The code of a closure, which the evaluator keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub u32);

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Unit,
    Bool(bool),
    /// Any number that is a whole number and fits, whatever its Lean type.
    Int(i64),
    Big(Arc<IBig>),
    Ratio(Arc<RBig>),
    /// A real number whose form is no fraction. If the flag is set it is ground: it was found to be
    /// irrational, and is ordered by its value and not by its form.
    Real(crate::real::Real, bool),
    /// A float that stands for a real number. Nothing that is decided from it is exact.
    Approximate(f64),
    /// A constructor's index and its fields.
    Data(u32, Items),
    /// The items from this position on, so that a tail is shared. Multisets and finsets are sorted.
    List(u32, list::List),
    /// A function on `0..n`.
    Vector(Items),
    /// Any other tabulated function: its sorted arguments, then their values, and, if the domain is
    /// infinite, the value everywhere else.
    Table(Items),
    /// A quasi-polynomial: for each residue of the argument, the list of a polynomial's coefficients,
    /// lowest first. A constant may be of any type.
    Quasi(Items),
    Series(triomphe::Arc<series::Series>),
    Closure(FunctionId, Items),
    Domain(Domain),
}

impl Value {
    pub fn tuple(fields: Vec<Value>) -> Value {
        Value::Data(0, fields.into())
    }

    pub fn option(value: Option<Value>) -> Value {
        value.map_or_else(
            || Value::Data(0, Items::new([])),
            |value| Value::Data(1, Items::new([value])),
        )
    }

    #[inline]
    pub fn as_bool(&self) -> Eval<bool> {
        match self {
            Value::Bool(value) => Ok(*value),
            _ => Err(Stop::undefined()),
        }
    }

    pub fn as_domain(&self) -> Eval<&Domain> {
        match self {
            Value::Domain(domain) => Ok(domain),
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

    /// The field that a path of projections leads to. It is moved out, and not copied, where nothing
    /// else holds the structures on the way. So nothing may read that field again.
    pub fn take_field(&mut self, path: &[usize]) -> Eval {
        let Some((&first, rest)) = path.split_first() else {
            return Ok(std::mem::take(self));
        };
        if let Value::Data(_, fields) = self
            && first < fields.len()
            && let Some(taken) = fields.edit(|own| own[first].take_field(rest))
        {
            return taken;
        }
        let copied = path.iter().try_fold(&*self, |value, at| value.field(*at));
        copied.cloned()
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Value::Bool(value)
    }
}
