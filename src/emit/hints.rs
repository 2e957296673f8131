//! What the cases of a statement show that its proofs will need.

use std::collections::BTreeSet;

use crate::export::{Form, Formula, Ty, Variable};
use crate::search::Inspector;
use crate::value::{Cardinality, Eval, Value};

/// The kernel's own search is quick up to here.
const REACH: i64 = 1 << 10;
/// How many values of a quantifier without a witness are looked into.
const BREADTH: i64 = 4;
const MOST_TERMS: usize = 12;
const LONGEST_TERM: u64 = 256;

#[derive(Default)]
pub struct Hints {
    /// Witnesses that the engine solved for, and that the kernel would not reach by counting.
    witnesses: BTreeSet<Value>,
    /// The first few witnesses of any type, as terms.
    pub terms: Vec<String>,
    /// Some value may be written `![a, b]`, which core Lean cannot read by itself.
    pub has_vectors: bool,
}

impl Hints {
    pub fn note_notation(&mut self, inspector: &Inspector) {
        self.has_vectors |= inspector.has_printed_vector;
    }

    fn note_term<'a>(
        &mut self,
        inspector: &mut Inspector<'a>,
        variable: &'a Variable,
        witness: &Value,
    ) {
        if self.terms.len() < MOST_TERMS
            && witness.weight() <= LONGEST_TERM
            && let Ok(term) = inspector.print(&variable.domain, witness)
            && !self.terms.contains(&term.value)
        {
            self.terms.push(term.value);
        }
    }

    pub fn gather<'a>(&mut self, inspector: &mut Inspector<'a>, formula: &'a Formula) -> Eval<()> {
        match &formula.form {
            Form::Atom(..) => Ok(()),
            Form::Not(inner) => self.gather(inspector, inner),
            Form::And(parts) | Form::Or(parts) => parts
                .iter()
                .try_for_each(|part| self.gather(inspector, part)),
            Form::Iff(left, right) => self
                .gather(inspector, left)
                .and(self.gather(inspector, right)),
            Form::Implies(premise, rest) => match inspector.truth(premise)?.value {
                true => self.gather(inspector, rest),
                false => self.gather(inspector, premise),
            },
            Form::Forall(variable, body) | Form::Exists(variable, body) => {
                let domain = inspector.value(&variable.domain)?.value;
                let is_natural = variable.binder.ty == Ty::Nat
                    && domain.as_domain()?.cardinality() == Cardinality::Infinite;
                let values = match inspector.witness(formula)? {
                    Some(witness) => {
                        self.note_term(inspector, variable, &witness);
                        vec![witness]
                    }
                    None if is_natural => (0..BREADTH).map(Value::Int).collect(),
                    None => Vec::new(),
                };
                for value in values {
                    if is_natural && value > Value::Int(REACH) {
                        self.witnesses.insert(value.clone());
                    }
                    inspector.under(formula, variable, value, |inner| self.gather(inner, body))?;
                }
                Ok(())
            }
        }
    }

    /// As numerals, and no more of them than a reader could bear.
    pub fn numerals(&self) -> Vec<String> {
        let numerals = self
            .witnesses
            .iter()
            .filter_map(|value| value.integer().ok());
        numerals
            .take(super::cases::MOST_LISTED)
            .map(|number| number.to_string())
            .collect()
    }
}
