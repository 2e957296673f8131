//! Quotients by an equivalence. A class is represented by one chosen member.

use std::sync::Arc;

use super::{Domain, Listing};
use crate::eval::{Cause, Eval, Machine};
use crate::value::Value;

/// Up to this size, a member of each class is looked for.
const LARGEST_MEMBER: u64 = 1 << 10;

impl Machine<'_> {
    /// The least of the smallest values that are equivalent to `value`.
    pub fn chosen_member(&mut self, domain: &Arc<Domain>, relation: &Value, value: &Value) -> Eval {
        let value = self.ground(value.clone())?;
        let equivalent = self.apply(relation, value)?;
        for size in 0..=LARGEST_MEMBER {
            let listing = self.list(domain, Some(size))?;
            let first = listing.values.partition_point(|(own, _)| *own < size);
            let mut members = Vec::new();
            for (_, other) in &listing.values[first..] {
                if self.test(&equivalent, other)? {
                    members.push(other);
                }
            }
            if let Some(least) = members.into_iter().min() {
                return Ok(least.clone());
            }
        }
        Err(Cause::Inconclusive.into())
    }

    /// A class is as large as its chosen member.
    pub(super) fn list_classes(
        &mut self,
        base: &Arc<Domain>,
        choose: &Value,
        bound: Option<u64>,
    ) -> Eval<Listing> {
        let members = self.list(base, bound)?;
        let mut values = Vec::new();
        for (size, member) in &members.values {
            if self.apply(choose, member.clone())? == *member {
                values.push((*size, member.clone()));
            }
        }
        Ok(Listing::new(values, members.complete))
    }
}
