//! Checks that an export is well formed, so that a damaged one is an error and never a panic.

use super::lemma::Lemma;
use super::{Claim, Definition, Export, Form, Formula, Term, VarId};

/// Identifiers from here on are left for the variables that the engine introduces.
pub const FIRST_RESERVED_ID: u32 = 1 << 30;

/// Checks scopes, arities and indices.
pub fn verify(export: &Export) -> Result<(), String> {
    let fresh = || Verifier {
        definitions: &export.definitions,
        scope: Vec::new(),
    };
    for definition in &export.definitions {
        let mut verifier = fresh();
        let mut params = definition.params.iter();
        params
            .try_for_each(|param| verifier.bind(param.id))
            .and_then(|()| verifier.term(&definition.body))
            .map_err(|fault| format!("in the definition {}: {fault}", definition.name))?;
    }
    for statement in &export.statements {
        let checked = match statement.claims.as_slice() {
            [] => Err("it has no claim".into()),
            claims => claims
                .iter()
                .chain(&statement.models)
                .try_for_each(|claim| fresh().claim(claim)),
        };
        let mut tables = statement.lemma.iter().flat_map(Lemma::tables);
        let checked = checked.and_then(|()| tables.try_for_each(|own| fresh().term(&own.function)));
        checked.map_err(|fault| format!("in the statement {}: {fault}", statement.name))?;
    }
    Ok(())
}

struct Verifier<'a> {
    definitions: &'a [Definition],
    scope: Vec<VarId>,
}

impl Verifier<'_> {
    fn bind(&mut self, id: VarId) -> Result<(), String> {
        if id.0 >= FIRST_RESERVED_ID || self.scope.contains(&id) {
            return Err(format!("variable {} cannot be bound here", id.0));
        }
        self.scope.push(id);
        Ok(())
    }

    fn under(
        &mut self,
        id: VarId,
        check: impl FnOnce(&mut Self) -> Result<(), String>,
    ) -> Result<(), String> {
        self.bind(id)?;
        check(self)?;
        self.scope.pop();
        Ok(())
    }

    fn claim(&mut self, claim: &Claim) -> Result<(), String> {
        for variable in &claim.variables {
            self.term(&variable.domain)?;
            self.bind(variable.binder.id)?;
        }
        let mut formulas = claim.variables.iter().flat_map(|v| &v.formula);
        formulas.try_for_each(|defined| self.term(&defined.term))?;
        claim
            .hypotheses
            .iter()
            .try_for_each(|h| self.formula(&h.formula))?;
        self.formula(&claim.conclusion)
    }

    fn formula(&mut self, formula: &Formula) -> Result<(), String> {
        match &formula.form {
            Form::And(parts) | Form::Or(parts) => parts.iter().try_for_each(|p| self.formula(p)),
            Form::Not(inner) => self.formula(inner),
            Form::Implies(a, b) | Form::Iff(a, b) => self.formula(a).and_then(|()| self.formula(b)),
            Form::Forall(variable, body) | Form::Exists(variable, body) => {
                self.term(&variable.domain)?;
                self.under(variable.binder.id, |inner| inner.formula(body))
            }
            Form::Atom(term, shown) => {
                let mut parts = shown
                    .iter()
                    .flat_map(|s| [&s.domain, &s.term])
                    .chain([term]);
                parts.try_for_each(|part| self.term(part))
            }
        }
    }

    fn term(&mut self, term: &Term) -> Result<(), String> {
        self.head(term)?;
        let mut result = Ok(());
        term.each_child(|binder, child| {
            if result.is_ok() {
                result = match binder {
                    Some(binder) => self.under(binder.id, |inner| inner.term(child)),
                    None => self.term(child),
                };
            }
        });
        result
    }

    fn head(&self, term: &Term) -> Result<(), String> {
        let (name, expected, given) = match term {
            Term::Var(id) if !self.scope.contains(id) => {
                return Err(format!("variable {} is not in scope", id.0));
            }
            Term::Nat(text) if text.is_empty() || !text.bytes().all(|b| b.is_ascii_digit()) => {
                return Err(format!("{text:?} is not a natural number"));
            }
            Term::Inductive(inductive)
                if inductive.sole_field.is_some()
                    && inductive.sole_field != inductive.only_data_field() =>
            {
                return Err(format!("{} has no such sole field", inductive.name));
            }
            Term::Op(op, args) => (
                op.name,
                op.argument_count().unwrap_or(args.len()),
                args.len(),
            ),
            Term::Call(id, args) => {
                let found = self.definitions.get(id.index());
                let definition = found.ok_or_else(|| format!("there is no definition {}", id.0))?;
                (&definition.name[..], definition.params.len(), args.len())
            }
            _ => return Ok(()),
        };
        if expected == given {
            return Ok(());
        }
        Err(format!("{name} takes {expected} arguments, not {given}"))
    }
}
