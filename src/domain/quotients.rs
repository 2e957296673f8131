//! Quotients by an equivalence. A class is represented by one chosen member, and is as large as that.

use crate::value::{Cardinality, Cause, Context, Domain, Eval, Kind, Listing, Syntax, Value};

/// Up to this size, a member of each class is looked for.
const LARGEST_MEMBER: u64 = 1 << 10;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quotient {
    pub members: Domain,
    /// The function that gives each value the chosen member of its class.
    pub choose: Value,
}

/// The least of the smallest values that are equivalent to `value`.
pub fn chosen_member(cx: &mut Context, members: &Domain, relation: &Value, value: &Value) -> Eval {
    let value = cx.ground(value.clone())?;
    let equivalent = cx.apply(relation, value)?;
    for size in 0..=LARGEST_MEMBER {
        let listing = cx.list(members, Some(size))?;
        let first = listing.values.partition_point(|(own, _)| *own < size);
        let mut found = Vec::new();
        for (_, other) in &listing.values[first..] {
            if cx.test(&equivalent, other)? {
                found.push(other);
            }
        }
        if let Some(least) = found.into_iter().min() {
            return Ok(least.clone());
        }
    }
    Err(Cause::Inconclusive.into())
}

impl Kind for Quotient {
    fn weight(&self) -> u64 {
        1 + self.members.weight() + self.choose.weight()
    }

    fn cardinality(&self) -> Cardinality {
        Cardinality::Unclear
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(true)
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let members = cx.list(&self.members, bound)?;
        let mut values = Vec::new();
        for (size, member) in &members.values {
            if cx.apply(&self.choose, member.clone())? == *member {
                values.push((*size, member.clone()));
            }
        }
        Ok(Listing::new(values, members.complete))
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        Ok(Syntax::term("Quot.mk _").argument(&self.members, value))
    }
}
