//! Replaces closures by tables, so that values can be compared, sorted and hashed.

use super::{Answer, Cause, Context, Eval, Stop, Value, nested};
use crate::real::Signs;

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
        if !(a.is_ground() && b.is_ground()) {
            return self.equal_by_parts(a, b);
        }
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

    /// Real numbers are compared by their difference, which is exact more often than grounding them is.
    fn equal_by_parts(&mut self, a: &Value, b: &Value) -> Eval<bool> {
        if a.is_beyond_fractions() || b.is_beyond_fractions() {
            return self.differs_by(a, b, Signs::ZERO);
        }
        let (a, b) = (self.as_table(a, usize::MAX)?, self.as_table(b, usize::MAX)?);
        if matches!((&a, &b), (Value::Data(this, _), Value::Data(that, _)) if this != that)
            || a.parts().count() != b.parts().count()
        {
            return Ok(false);
        }
        for (a, b) in a.parts().zip(b.parts()) {
            self.spend(1)?;
            if !nested(self, |cx| cx.equal(a, b))? {
                return Ok(false);
            }
        }
        Ok(true)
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
            Value::Real(number, _) => self.ground_real(number)?,
            Value::Approximate(_) => return Err(Cause::Inconclusive.into()),
            Value::Domain(_) | Value::Quasi(_) | Value::Series(_) | Value::Closure(..) => {
                let table = self.as_table(value, most)?;
                self.tabulate(&table, most)?
            }
        })
    }

    /// The same value, but not a closure. Its parts may still be.
    fn as_table(&mut self, value: &Value, most: usize) -> Eval {
        match value {
            Value::Domain(_) => return Err(Stop::unsupported("equality of types")),
            Value::Quasi(_) | Value::Series(_) | Value::Closure(..) => {}
            _ => return Ok(value.clone()),
        }
        let infinite = || Stop::unsupported("equality of functions on an infinite type");
        let domain = self.host.argument_type(value)?.ok_or_else(infinite)?;
        let domain = self.accept(domain);
        let domain = domain.as_domain()?;
        if most < usize::MAX && domain.small_count().is_none_or(|count| count > most) {
            return Err(infinite());
        }
        let mut entries = Vec::new();
        for argument in self.elements(domain)?.ok_or_else(infinite)? {
            let result = self.apply(value, argument.clone())?;
            entries.push((self.ground(argument)?, result));
        }
        Ok(Value::function(entries, None))
    }
}
