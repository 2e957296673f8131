//! The proofs of a proposition: one if it holds, and otherwise none.

use crate::value::{Cardinality, Context, Eval, Kind, Listing, Syntax, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Proofs(pub bool);

impl Kind for Proofs {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Exactly(self.0.into())
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(self.0)
    }

    fn list(&self, _: &mut Context, _: Option<u64>) -> Eval<Listing> {
        Ok(Listing::whole(self.0.then_some(Value::Unit)))
    }

    fn print(&self, _: &mut Context, _: &Value) -> Eval<Syntax> {
        Ok(Syntax::term("by decide"))
    }
}
