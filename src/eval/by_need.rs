//! Decides a quantifier over functions into a small type, by choosing each value only when the
//! proposition asks for it. A colouring of `ℕ` that is read at ten numbers is a finite search.

use super::Machine;
use crate::domain::Functions;
use crate::value::{Answer, Cause, Context, Domain, Entries, Eval, Host, Items, Truth, Value};

const MOST_RESULTS: usize = 64;
/// How many partial functions are tried, for each unit of the cut-off.
const TRIES_PER_CUTOFF: usize = 1024;

/// What a proposition makes of a partial function.
enum Reading {
    Decided(bool),
    Needs(Value),
    Open,
}

impl Machine<'_> {
    /// As [`Machine::search`], but nothing unless the answer is exact.
    pub(super) fn search_by_need(
        &mut self,
        domain: &Domain,
        predicate: &Value,
        decisive: bool,
    ) -> Eval<Option<(Truth, Option<Value>)>> {
        let Some(Functions {
            arguments,
            results: Value::Domain(codomain),
        }) = domain.of_kind()
        else {
            return Ok(None);
        };
        if !matches!(codomain.small_count(), Some(1..=MOST_RESULTS)) {
            return Ok(None);
        }
        let Some(results) = self.speculate(|m| m.compute(|cx| cx.finite_elements(codomain)))?
        else {
            return Ok(None);
        };
        let mut pending = vec![Entries::new()];
        for _ in 0..self.cutoff.tries().saturating_mul(TRIES_PER_CUTOFF) {
            let Some(entries) = pending.pop() else {
                return Ok(Some((Truth::exactly(!decisive), None)));
            };
            match self.read(predicate, &entries)? {
                Reading::Decided(truth) if truth == decisive => {
                    let witness = self.speculate(|m| {
                        m.compute(|cx| completed(cx, arguments, entries, &results[0]))
                    })?;
                    return Ok(Some((Truth::exactly(decisive), witness)));
                }
                Reading::Decided(_) => {}
                Reading::Needs(argument) => {
                    let at = entries.partition_point(|(own, _)| *own < argument);
                    pending.extend(results.iter().rev().map(|result| {
                        let entry = (argument.clone(), result.clone());
                        [&entries[..at], &[entry], &entries[at..]].concat()
                    }));
                }
                Reading::Open => break,
            }
        }
        Ok(None)
    }

    fn read(&mut self, predicate: &Value, entries: &Entries) -> Eval<Reading> {
        self.spend(entries.len() as u64)?;
        let (arguments, results): (Vec<_>, Vec<_>) = entries.iter().cloned().unzip();
        let table = Items::from([arguments, results].concat());
        // Behind a closure, so that nothing takes the partial table for a whole function.
        let function = self.runtime.hidden(Value::Table(table.clone()));
        Ok(
            match self.apply(predicate, function).and_then(Answer::truth) {
                Ok(Truth { value, exact: true }) => Reading::Decided(value),
                Ok(_) => Reading::Open,
                Err(stop) => match stop.cause() {
                    Cause::Missing(own, argument) if own.is_same(&table) => {
                        Reading::Needs(argument.clone())
                    }
                    // It may be the partial function of a quantifier further out.
                    Cause::Missing(..) => return Err(stop),
                    _ if stop.is_recoverable() => Reading::Open,
                    _ => return Err(stop),
                },
            },
        )
    }
}

/// The function with these entries, and the value `rest` everywhere else.
fn completed(cx: &mut Context, domain: &Domain, mut entries: Entries, rest: &Value) -> Eval {
    if domain.is_infinite(cx)? {
        entries.retain(|(_, result)| result != rest);
        return Ok(Value::function(entries, Some(rest.clone())));
    }
    let mut unread = cx.finite_elements(domain)?;
    unread.retain(|argument| entries.iter().all(|(own, _)| own != argument));
    entries.extend(unread.into_iter().map(|argument| (argument, rest.clone())));
    Ok(Value::function(entries, None))
}
