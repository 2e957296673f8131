//! Finds the bound that a quantifier states outright.

use crate::export::{Quantifier, Term};
use crate::ops::{self, Transfer};

/// The commonest bounds, which need no solver.
pub enum Guard<'a> {
    Element(&'a Term),
    Below(Term),
}

impl Quantifier {
    /// The bound of `∀ x ∈ s, rest` or `∃ x < n, rest`, and that rest. `Fin.val` and the like leave
    /// no trace, so `s` may have elements that are not in the domain.
    pub fn guard(&self, existential: bool) -> Option<(Guard<'_>, &Term)> {
        let (guard, rest) = match (&self.body, existential) {
            (Term::And(guard, rest), true) => (&**guard, &**rest),
            (Term::Or(negated, rest), false) => match &**negated {
                Term::Not(guard) => (&**guard, &**rest),
                _ => return None,
            },
            _ => return None,
        };
        let Term::Op(op, args) = guard else {
            return None;
        };
        let (own, other) = match (op.transfer, args.as_slice()) {
            (Transfer::Member { collection: 0 }, [collection, element]) => (element, collection),
            (_, [left, right]) => (left, right),
            _ => return None,
        };
        if *own != Term::Var(self.binder.id) || other.mentions(self.binder.id) {
            return None;
        }
        let is_natural = self.domain.as_op(&ops::NAT).is_some();
        let guard = match op.transfer {
            Transfer::Member { .. } => Guard::Element(other),
            _ if is_natural && **op == ops::NAT_LT => Guard::Below(other.clone()),
            _ if is_natural && **op == ops::NAT_LE => Guard::Below(Term::op(
                &ops::NAT_ADD,
                [other.clone(), Term::Nat("1".into())],
            )),
            _ => return None,
        };
        Some((guard, rest))
    }

    /// Whether the form of its domain shows that every value with the right representation belongs.
    pub fn admits_all(&self) -> bool {
        matches!(self.domain, Term::Op(op, _) if op.admits_all)
    }
}
