//! Functions that are given by their values.

use super::Value;

/// A function's arguments, each with its value.
pub type Entries = Vec<(Value, Value)>;

impl Value {
    /// The function with these arguments and values, and `otherwise` on the rest of its domain.
    pub fn function(mut entries: Entries, otherwise: Option<Value>) -> Value {
        entries.sort_unstable();
        let (mut arguments, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        if otherwise.is_none() && (0..).zip(&arguments).all(|(i, key)| *key == Value::Int(i)) {
            return Value::Vector(values.into());
        }
        arguments.extend(values.into_iter().chain(otherwise));
        Value::Table(arguments.into())
    }

    /// The inverse of [`Value::function`].
    pub fn entries(&self) -> Option<(Entries, Option<Value>)> {
        match self {
            Value::Vector(items) => Some((
                (0..).map(Value::Int).zip(items.iter().cloned()).collect(),
                None,
            )),
            Value::Table(items) => {
                let (arguments, values) = items.split_at(items.len() / 2);
                let entries = arguments.iter().cloned().zip(values.iter().cloned());
                Some((entries.collect(), values.get(arguments.len()).cloned()))
            }
            _ => None,
        }
    }
}
