//! Replaces closures by tables, so that values can be compared, sorted and hashed.

use super::{Eval, Machine, Stop};
use crate::value::{Items, Value};

/// The most entries worth computing only to make a memo key.
const CHEAP_TABLE: usize = 256;

impl Machine<'_> {
    /// The form of `value` in which equality is Lean's equality. It accounts for comparing it once.
    #[inline]
    pub fn ground(&mut self, value: Value) -> Eval {
        let value = self.tabulated(value)?;
        self.traverse(value.weight())?;
        Ok(value)
    }

    /// Lean's equality. A comparison ends with the lighter value, so the other may be of any weight.
    pub fn equal(&mut self, a: &Value, b: &Value) -> Eval<bool> {
        let (a, b) = (self.tabulated(a.clone())?, self.tabulated(b.clone())?);
        // Values of one type have one representation, so this is an export that disagrees with itself.
        if [(&a, &b), (&b, &a)]
            .iter()
            .any(|(a, b)| a.is_number() && matches!(b, Value::Data(..)))
        {
            return Err(Stop::undefined());
        }
        self.traverse(a.weight().min(b.weight()))?;
        Ok(a == b)
    }

    #[inline]
    fn tabulated(&mut self, value: Value) -> Eval {
        if value.is_ground() {
            Ok(value)
        } else {
            self.tabulate(&value, usize::MAX)
        }
    }

    pub(super) fn tabulate_if_cheap(&mut self, value: Value) -> Eval {
        let Value::Closure(id, _) = &value else {
            return self.tabulate_or_keep(value);
        };
        if self.runtime.function(*id).domain.is_none() {
            return Ok(value);
        }
        self.tabulate_or_keep(value)
    }

    fn tabulate_or_keep(&mut self, value: Value) -> Eval {
        match self.exactly(|machine| machine.tabulate(&value, CHEAP_TABLE)) {
            Ok((table, true)) => Ok(table),
            Err(stop) if !stop.is_recoverable() => Err(stop),
            _ => Ok(value),
        }
    }

    fn tabulate(&mut self, value: &Value, most: usize) -> Eval {
        self.spend(1)?;
        let mut each = |items: &[Value]| -> Eval<Items> {
            let tabulated = self.map(items, |m, item| m.nested(|m| m.tabulate(item, most)));
            Ok(tabulated?.into())
        };
        Ok(match value {
            _ if value.is_ground() => value.clone(),
            Value::Data(tag, fields) => Value::Data(*tag, each(fields)?),
            Value::List(..) => Value::List(0, each(value.items()?)?),
            Value::Vector(items) => Value::Vector(each(items)?),
            Value::Table(items) => Value::Table(each(items)?),
            Value::Domain(_) => return Err(Stop::unsupported("equality of types")),
            Value::Closure(id, captured) => {
                let infinite = || Stop::unsupported("equality of functions on an infinite type");
                let domain = self
                    .runtime
                    .function(*id)
                    .domain
                    .as_ref()
                    .ok_or_else(infinite)?;
                let domain = self.run_closed_over(domain, captured, &[])?;
                let domain = domain.as_domain()?;
                if most < usize::MAX && domain.small_count().is_none_or(|count| count > most) {
                    return Err(infinite());
                }
                let arguments = self.elements(domain)?.ok_or_else(infinite)?;
                let mut entries = Vec::with_capacity(arguments.len());
                for argument in arguments {
                    let result = self.apply(value, argument.clone())?;
                    entries.push((self.ground(argument)?, self.tabulate(&result, most)?));
                }
                Value::function(entries, None)
            }
            _ => value.clone(),
        })
    }
}
