//! Types as values. Only `Fin n` is ever made.

use super::Integers;
use crate::value::{
    Cardinality, Context, Domain, Eval, Interval, Kind, Listing, Restriction, Stop, Syntax, Value,
};

static FIN_TYPES: Restriction = Restriction(|_| "types Fin n".into());

/// For an inner quantifier, whose values are domains.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Types;

/// For a type variable of a claim. The value `k` stands for `Fin (k + least)`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeSizes {
    pub least: u64,
}

impl Kind for Types {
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
        cx.restrictions.add(&FIN_TYPES);
        cx.reserve_listing(bound as usize)?;
        let types = (0..=bound).map(|n| (n, Domain::from(Integers::fin(n.into())).into()));
        Ok(Listing::new(types.collect(), false))
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        let count = value.as_domain()?.small_count();
        let count = count.ok_or_else(|| Stop::unsupported("printing a type"))?;
        Ok(Syntax::term(format!("Fin {count}")))
    }
}

impl Kind for TypeSizes {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Unclear
    }

    fn admits(&self, _: &mut Context, value: &Value) -> Eval<bool> {
        Ok(value.natural().is_ok())
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        Integers(Interval::naturals()).list(cx, bound)
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        Ok(Syntax::term(format!(
            "Fin {}",
            value.integer()? + self.least
        )))
    }
}
