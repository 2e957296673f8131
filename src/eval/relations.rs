//! Inductive predicates, as the least solutions of their equations.
//!
//! A goal that comes up again in its own derivation is taken to be false, as a shortest derivation
//! never needs it. What fails for that reason has only failed so far. If the goal turns out true,
//! those failures are forgotten. If it fails too, and rests on no goal further out, then each of them
//! rests only on the others, and none has a derivation. As in Tarjan's search for strongly connected
//! components, goals are numbered as they come up, to tell which lie further out.

use rustc_hash::FxHashMap;

use super::Machine;
use super::memo::Key;
use crate::value::{Answer, DefId, Eval, Truth, Value};

/// A derivation is cut off within so many searches that are themselves cut off.
const MOST_GUESSES: u8 = 3;

type Goal = (DefId, Key);

#[derive(Default)]
pub(super) struct Derivations {
    /// The number of each goal that is open, or has failed so far.
    assumed: FxHashMap<Goal, u64>,
    /// Those that have failed so far, in the order in which they did.
    failed: Vec<Goal>,
    count: u64,
    /// The least number that the innermost open goal rests on.
    pub rests_on: Option<u64>,
}

impl Derivations {
    fn rest_on(&mut self, number: Option<u64>) {
        self.rests_on = self.rests_on.into_iter().chain(number).min();
    }
}

impl Machine<'_> {
    /// Decides a predicate at the arguments that lie on the stack from `base`.
    #[inline(never)]
    pub(super) fn call_relation(&mut self, callee: DefId, base: usize) -> Eval<Answer> {
        if let Some(known) = self.recall(callee, base)? {
            return Ok(known);
        }
        let key = base..base + (self.stack.len() - base) / 2;
        let goal = (callee, self.stack[key.clone()].iter().cloned().collect());
        let own = &mut self.derivations;
        if let Some(&number) = own.assumed.get(&goal) {
            own.rest_on(Some(number));
            return Ok(Answer::exactly(Value::Bool(false)));
        }
        // Rules that run a program may never come to an end, and never to the same goal twice.
        if self.scans > self.cutoff.tries() || self.cutoff.guesses() >= MOST_GUESSES {
            return Ok(Answer::inexactly(Value::Bool(false)));
        }
        own.count += 1;
        let (number, failed_before, outer) = (own.count, own.failed.len(), own.rests_on.take());
        own.assumed.insert(goal.clone(), number);

        let truth = self.enter(callee, key.end).and_then(Answer::truth);

        let own = &mut self.derivations;
        let has_failed = matches!(
            truth,
            Ok(Truth {
                value: false,
                exact: true
            })
        );
        let is_derived = matches!(
            truth,
            Ok(Truth {
                value: true,
                exact: true
            })
        );
        own.rests_on = own.rests_on.filter(|least| *least < number && !is_derived);
        if has_failed && own.rests_on.is_some() {
            own.failed.push(goal);
        } else {
            own.assumed.remove(&goal);
            for within in own.failed.drain(failed_before..) {
                own.assumed.remove(&within);
                if has_failed {
                    self.runtime
                        .memo(within.0)
                        .insert(within.1, Value::Bool(false));
                }
            }
            truth
                .iter()
                .for_each(|own| self.remember(callee, key.clone(), &own.map(Value::Bool)));
        }
        self.derivations.rest_on(outer);
        Ok(truth?.map(Value::Bool))
    }
}
