//! Replaces closures by tables, so that values can be compared, sorted and hashed.

use super::{Answer, Context, Eval, Stop, Value, nested};

/// The most entries worth computing only to make a memo key.
const CHEAP_TABLE: usize = 256;

impl Context<'_, '_> {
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

    /// The ground form, if that is small and exact, and otherwise the value as it is.
    pub fn ground_if_cheap(&mut self, value: Value) -> Eval {
        match self.apart(|cx| cx.tabulate(&value, CHEAP_TABLE)) {
            Ok(Answer { value, exact: true }) => Ok(value),
            Err(stop) if !stop.is_recoverable() => Err(stop),
            _ => Ok(value),
        }
    }

    /// No table gets more than `most` entries.
    fn tabulate(&mut self, value: &Value, most: usize) -> Eval {
        self.spend(1)?;
        let mut each =
            |items: &[Value]| self.map(items, |cx, item| nested(cx, |cx| cx.tabulate(item, most)));
        Ok(match value {
            _ if value.is_ground() => value.clone(),
            Value::Unit | Value::Bool(_) | Value::Int(_) | Value::Big(_) | Value::Ratio(_) => {
                value.clone()
            }
            Value::Data(tag, fields) => Value::Data(*tag, each(fields)?.into()),
            Value::List(..) => Value::list(each(value.items()?)?),
            Value::Vector(items) => Value::Vector(each(items)?.into()),
            Value::Table(items) => Value::Table(each(items)?.into()),
            Value::Domain(_) => return Err(Stop::unsupported("equality of types")),
            Value::Quasi(_) | Value::Closure(..) => {
                let infinite = || Stop::unsupported("equality of functions on an infinite type");
                let domain = self.host.argument_type(value)?.ok_or_else(infinite)?;
                let domain = self.accept(domain);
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
        })
    }
}
