//! `Bool` and `Prop`.

use crate::value::{Cardinality, Context, Eval, Kind, Listing, Syntax, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Booleans {
    Bool,
    Prop,
}

impl Kind for Booleans {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Exactly(2)
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(true)
    }

    fn list(&self, _: &mut Context, _: Option<u64>) -> Eval<Listing> {
        Ok(Listing::whole([false, true].map(Value::Bool)))
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        let names = match self {
            Self::Bool => ["false", "true"],
            Self::Prop => ["False", "True"],
        };
        Ok(Syntax::atom(names[usize::from(value.as_bool()?)]))
    }
}
