//! Finitely supported functions. As in Lean, each is its support, a function and a proof.

use std::sync::Arc;

use itertools::Itertools;

use super::{Domain, Listing};
use crate::eval::{Eval, Machine, Stop};
use crate::value::Value;

fn finsupp(support: Value, function: Value) -> Value {
    Value::tuple(vec![support, function, Value::Unit])
}

impl Machine<'_> {
    /// On an infinite type the function becomes a table, so that the whole can be compared.
    pub fn make_finsupp(
        &mut self,
        domain: &Arc<Domain>,
        [support, function, zero]: [&Value; 3],
    ) -> Eval {
        if !self.is_infinite(domain)? {
            return Ok(finsupp(support.clone(), function.clone()));
        }
        let mut entries = Vec::new();
        for argument in support.items()? {
            let result = self.apply(function, argument.clone())?;
            entries.push((argument.clone(), self.ground(result)?));
        }
        let table = Value::function(entries, Some(self.ground(zero.clone())?));
        Ok(finsupp(support.clone(), table))
    }

    /// Each is as large as its function.
    pub(super) fn list_finsupps(
        &mut self,
        functions: &Arc<Domain>,
        zero: &Value,
        bound: Option<u64>,
    ) -> Eval<Listing> {
        let functions = self.list(functions, bound)?;
        // Every finitely supported function is almost constant, so only its values can be left out.
        self.restrictions.almost_constant_functions &= !zero.is_number();
        let mut values = Vec::new();
        for (size, function) in &functions.values {
            let (entries, otherwise) = function.entries().ok_or_else(Stop::undefined)?;
            if otherwise.is_none_or(|otherwise| otherwise == *zero) {
                let support = entries.into_iter().filter(|entry| entry.1 != *zero);
                let support = Value::list(support.map(|entry| entry.0).collect());
                values.push((*size, finsupp(support, function.clone())));
            }
        }
        Ok(Listing::new(values, functions.complete))
    }

    /// As a sum of terms, each of which is `single` applied to an argument and its value.
    pub(super) fn print_finsupp(
        &mut self,
        functions: &Domain,
        value: &Value,
        single: &str,
    ) -> Eval<String> {
        let Domain::Pi(arguments, Value::Domain(results)) = functions else {
            return Err(Stop::undefined());
        };
        let mut terms = Vec::new();
        for argument in value.field(0)?.items()? {
            let result = self.apply(value.field(1)?, argument.clone())?;
            let texts = [
                self.print(arguments, argument)?,
                self.print(results, &result)?,
            ];
            let texts = texts.into_iter().map(super::print::argument).join(" ");
            terms.push(format!("{single} {texts}"));
        }
        Ok(if terms.is_empty() {
            "0".into()
        } else {
            terms.join(" + ")
        })
    }
}
