//! Fills the tables from which the kernel reads the values of recursive functions.
//!
//! The layout is described in `LeanOracle.Support.Tactic.Shape`, which reads it.

use anyhow::{Result, anyhow, ensure};
use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use itertools::Itertools;

use crate::eval::{Cutoff, Machine, Runtime};
use crate::export::proof::{Shape, Table};
use crate::export::{DefId, Definition, Term};
use crate::limits::{Budget, Limits};
use crate::ops;
use crate::ui::counted;
use crate::value::{Stop, Value};

/// Beyond this, declaring the table alone takes Lean gigabytes.
pub const MOST_ENTRIES: usize = 200_000;
const DIGITS_IN_A_ROW: usize = 94;

/// The arguments of one entry.
pub type Key = Vec<Value>;

/// The calls that `runtime` has traced which may be entries of the table, in the order of their
/// ends. Some may be calls of another function with the same name, which only adds entries.
pub fn traced_keys(runtime: &Runtime, table: &Table) -> Vec<Key> {
    let Some(trace) = &runtime.trace else {
        return Vec::new();
    };
    let key = |(callee, arguments): &(DefId, Vec<Value>)| {
        let key = &arguments[arguments.len().checked_sub(table.arguments.len())?..];
        let is_named = runtime.program.definitions[callee.index()].name == table.definition;
        let mut pairs = table.arguments.iter().zip(key);
        (is_named && pairs.all(|(shape, value)| encode(shape, value, &mut String::new()).is_some()))
            .then(|| key.to_vec())
    };
    trace.lock().iter().filter_map(key).unique().collect()
}

pub struct Filled {
    pub entries: usize,
    /// Hexadecimal numerals.
    pub rows: Vec<String>,
}

/// The table with these keys and all that their values depend on, each entry after those.
pub fn fill(
    definitions: &[Definition],
    subject: &str,
    table: &Table,
    keys: &[Key],
    limits: &Limits,
) -> Result<Filled> {
    let mut definitions = definitions.to_vec();
    let own: Vec<_> = definitions
        .iter()
        .map(|definition| definition.name == table.definition)
        .collect();
    for (definition, _) in definitions
        .iter_mut()
        .zip(&own)
        .filter(|(_, is_own)| **is_own)
    {
        definition
            .body
            .rewrite(&mut |term| visit_every_option(term, &own));
    }
    let mut runtime = Runtime::new(&definitions);
    runtime.trace = Some(Default::default());
    let budget = Budget::new(limits);
    let mut machine = Machine::new(&runtime, &budget, Cutoff::default());
    let code = runtime.load(&table.function, &[]);
    let mut value_at = |key: &Key| {
        let function = machine.run(&code, &[])?;
        let value = machine.compute(|cx| {
            let function = cx.accept(function);
            let value = key
                .iter()
                .try_fold(function, |own, next| cx.apply(&own, next.clone()))?;
            cx.ground(value)
        })?;
        value.if_exact().ok_or_else(Stop::undefined)
    };
    let failed = |_| anyhow!("the table of `{subject}` could not be computed");
    for key in keys {
        value_at(key).map_err(failed)?;
    }
    let keys = traced_keys(&runtime, table);
    ensure!(keys.len() <= MOST_ENTRIES, too_large(subject, keys.len()));
    let mut digits = String::new();
    for key in &keys {
        let value = value_at(key).map_err(failed)?;
        let mut fields = table
            .arguments
            .iter()
            .zip(key)
            .chain([(&table.value, &value)]);
        let fits = fields.all(|(shape, field)| encode(shape, field, &mut digits).is_some());
        ensure!(fits, "a value of `{subject}` does not fit in a table");
    }
    let rows = digits
        .as_bytes()
        .chunks(DIGITS_IN_A_ROW)
        .map(|row| format!("0x{}", String::from_utf8_lossy(row)));
    Ok(Filled {
        entries: keys.len(),
        rows: rows.collect(),
    })
}

pub fn too_large(subject: &str, entries: usize) -> String {
    format!(
        "it needs {} of `{subject}`, and a table holds at most {MOST_ENTRIES}",
        counted(entries, "value")
    )
}

/// A quantifier stops at its first witness, and the kernel may meet the options in another order.
/// This makes one that recurs try them all first.
fn visit_every_option(term: &mut Term, own: &[bool]) {
    let recurs = |term: &Term| {
        let mut found = false;
        term.each_subterm(&mut |inner| {
            found |= matches!(inner, Term::Call(callee, _) if own[callee.index()])
        });
        found
    };
    let (Term::Forall(quantifier) | Term::Exists(quantifier)) = &*term else {
        return;
    };
    if !recurs(&quantifier.body) {
        return;
    }
    let is_universal = matches!(term, Term::Forall(_));
    let mut exhaustive = quantifier.clone();
    let mut rest = &mut exhaustive.body;
    loop {
        let is_guarded = match &*rest {
            Term::Or(guard, _) => is_universal && !recurs(guard),
            Term::And(guard, _) => !is_universal && !recurs(guard),
            _ => false,
        };
        match (is_guarded, rest) {
            (true, Term::Or(_, inner) | Term::And(_, inner)) => rest = inner,
            (_, last) => {
                let same = Term::op(&ops::EQ, [last.clone(), last.clone()]);
                *last = if is_universal {
                    same
                } else {
                    Term::Not(same.into())
                };
                break;
            }
        }
    }
    let original = Box::new(term.clone());
    *term = match is_universal {
        true => Term::And(Term::Forall(exhaustive).into(), original),
        false => Term::Or(Term::Exists(exhaustive).into(), original),
    };
}

/// Gives nothing if the value does not have the shape.
fn encode(shape: &Shape, value: &Value, digits: &mut String) -> Option<()> {
    let mut sequence = |element: &Shape, items: &[Value]| {
        push(&items.len().into(), digits);
        items
            .iter()
            .try_for_each(|item| encode(element, item, digits))
    };
    match (shape, value) {
        (Shape::List(element), _) => return sequence(element, value.items().ok()?),
        (Shape::Vector(length, element), Value::Vector(items)) if items.len() == *length => {
            return sequence(element, items);
        }
        (Shape::Tuple(shapes), Value::Data(0, fields)) if fields.len() == shapes.len() => {
            return shapes
                .iter()
                .zip(fields.iter())
                .try_for_each(|(shape, field)| encode(shape, field, digits));
        }
        (Shape::Proof, _) => {}
        (Shape::Bool, Value::Bool(truth)) => push(&u8::from(*truth).into(), digits),
        (Shape::Nat, _) => push(&value.natural().ok()?, digits),
        (Shape::Fin(count), _) => push(
            &value.natural().ok().filter(|n| *n < UBig::from(*count))?,
            digits,
        ),
        (Shape::Int, _) => push(&folded(value.integer().ok()?), digits),
        (Shape::Rat, _) => {
            let (numerator, denominator) = value.rational().ok()?.into_parts();
            push(&folded(numerator), digits);
            push(&denominator, digits);
        }
        _ => return None,
    }
    Some(())
}

fn folded(integer: IBig) -> UBig {
    let is_negative = integer < IBig::ZERO;
    (integer.unsigned_abs() << 1) - u8::from(is_negative)
}

fn push(number: &UBig, digits: &mut String) {
    let count = number.bit_len().div_ceil(3).max(1);
    for place in 0..count {
        let bits: usize = (0..3)
            .map(|bit| usize::from(number.bit(3 * place + bit)) << bit)
            .sum();
        digits.push(b"0123456789abcdef"[bits + if place + 1 < count { 8 } else { 0 }].into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_lowest_digit_first() {
        let shape = Shape::Tuple(vec![
            Shape::Nat,
            Shape::Int,
            Shape::List(Shape::Bool.into()),
        ]);
        let value = Value::tuple(vec![
            Value::Int(70),
            Value::Int(-2),
            Value::list(vec![true.into()]),
        ]);
        let mut digits = String::new();
        encode(&shape, &value, &mut digits).unwrap();
        assert_eq!(digits, "e81311");
        assert_eq!(encode(&Shape::Fin(3), &Value::Int(3), &mut digits), None);
    }
}
