//! The numbers and strings that a statement and its definitions mention.

use std::collections::BTreeSet;

use dashu_int::IBig;

use super::Program;
use crate::export::{Definition, Term};
use crate::ops;
use crate::value::Value;

#[derive(Default)]
pub struct Literals {
    /// Characters are among them, as their codes.
    pub numbers: Vec<IBig>,
    /// Strings, and other lists of numerals.
    pub words: Vec<Vec<Value>>,
}

impl Program {
    /// The definitions that the terms call, directly or not.
    pub fn reached(&self, terms: &[&Term]) -> impl Iterator<Item = &Definition> + use<'_> {
        let (mut reached, mut pending) = (BTreeSet::new(), terms.to_vec());
        while let Some(next) = pending.pop() {
            next.each_subterm(&mut |term| {
                if let Term::Call(callee, _) = term
                    && reached.insert(*callee)
                {
                    pending.push(&self.definitions[callee.index()].body);
                }
            });
        }
        reached
            .into_iter()
            .map(|own| &self.definitions[own.index()])
    }

    /// Visits every subterm of the terms, and of the definitions that they reach.
    pub fn each_reached_subterm(&self, terms: &[&Term], mut visit: impl FnMut(&Term)) {
        let bodies = self.reached(terms).map(|own| &own.body);
        for next in bodies.chain(terms.iter().copied()) {
            next.each_subterm(&mut visit);
        }
    }

    pub fn literals(&self, terms: &[&Term]) -> Literals {
        let numeral = |term: &Term| match term {
            Term::Nat(digits) => digits.parse::<IBig>().ok(),
            _ => None,
        };
        let (mut numbers, mut words) = (BTreeSet::new(), BTreeSet::new());
        self.each_reached_subterm(terms, |term| {
            numbers.extend(numeral(term));
            if let Some(items @ [_, ..]) = term.as_op(&ops::LIST_LITERAL) {
                let items = items.iter().map(|own| numeral(own).map(Value::from));
                words.extend(items.collect::<Option<Vec<_>>>());
            }
        });
        Literals {
            numbers: numbers.into_iter().collect(),
            words: words.into_iter().collect(),
        }
    }
}
