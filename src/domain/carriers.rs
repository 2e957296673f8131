//! The types of finite models. Only an instance tells their elements apart, so all are of size 0.

use fastrand::Rng;

use super::{Booleans, Functions};
use crate::value::{Cardinality, Context, Domain, Eval, Kind, Listing, Stop, Syntax, Value};

/// A type with so many elements. It is written as `Fin n`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Carrier(pub usize);

/// For a type variable that ranges over carriers. The size of each is its number of elements.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Carriers;

/// The type of an operation or a relation on carriers, in Lean's words.
pub(super) fn carrier_type(domain: &Domain) -> Option<String> {
    match domain.of_kind() {
        Some(Carrier(order)) => Some(format!("Fin {order}")),
        None if domain.of_kind() == Some(&Booleans::Prop) => Some("Prop".into()),
        None => {
            let Functions { arguments, results } = domain.of_kind()?;
            let (Carrier(order), results) = (arguments.of_kind()?, results.as_domain().ok()?);
            Some(format!("Fin {order} → {}", carrier_type(results)?))
        }
    }
}

impl Kind for Carrier {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Exactly(self.0)
    }

    fn admits(&self, _: &mut Context, value: &Value) -> Eval<bool> {
        Ok(value.count().is_ok_and(|own| own < self.0))
    }

    fn admits_all(&self) -> bool {
        true
    }

    fn list(&self, cx: &mut Context, _: Option<u64>) -> Eval<Listing> {
        cx.reserve_listing(self.0)?;
        Ok(Listing::whole((0..self.0).map(Value::from)))
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        Syntax::number(value)
    }
}

impl Kind for Carriers {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Unclear
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(true)
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let Some(bound) = bound else {
            return Ok(Listing::default());
        };
        cx.reserve_listing(bound as usize)?;
        let types = (0..=bound).map(|n| (n, Domain::from(Carrier(n as usize)).into()));
        Ok(Listing::new(types.collect(), false))
    }

    fn sample(&self, _: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        Ok(Some(
            Domain::from(Carrier(rng.usize(1..=size as usize / 2 + 1))).into(),
        ))
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        let Carrier(order) = value.as_domain()?.of_kind().ok_or_else(Stop::undefined)?;
        Ok(Syntax::term(format!("Fin {order}")))
    }
}
