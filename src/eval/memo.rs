//! Remembers the results of calls.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Cutoff, Machine};
use crate::value::{Answer, DefId, Eval, Value};

/// Closures in a key are compared by their code and captures, which can only miss.
type Key = SmallVec<[Value; 2]>;

const LOOKUP_COST: u64 = 40;
const INSERT_COST: u64 = 200;

#[derive(Default)]
pub struct Memo {
    exact: DashMap<Key, Value, FxBuildHasher>,
    /// An inexact result is reused only where searches would be cut off at the same places.
    inexact: DashMap<(Key, Cutoff), Value, FxBuildHasher>,
}

impl Memo {
    pub fn clear(&self) {
        self.exact.clear();
        self.exact.shrink_to_fit();
        self.inexact.clear();
        self.inexact.shrink_to_fit();
    }
}

impl Machine<'_> {
    /// Calls a definition on the arguments that lie on the stack from `base`.
    pub(super) fn call_memoised(&mut self, callee: DefId, base: usize) -> Eval<Answer> {
        for slot in base..self.stack.len() {
            if !self.stack[slot].is_ground() {
                let argument = self.stack[slot].clone();
                self.stack[slot] = self.as_key(argument)?;
            }
            self.meter.traverse(self.stack[slot].weight())?;
        }
        self.charge(LOOKUP_COST);
        let memo = self.runtime.memo(callee);
        if let Some(known) = memo.exact.get(&self.stack[base..]) {
            return Ok(Answer::exactly(known.clone()));
        }
        self.remember(memo, callee, base)
    }

    /// Equal functions make one key if they are tables.
    #[inline(never)]
    fn as_key(&mut self, argument: Value) -> Eval {
        match &argument {
            Value::Closure(id, _) if self.runtime.function(*id).domain.is_none() => Ok(argument),
            _ => Ok(self.compute(|cx| cx.ground_if_cheap(argument))?.value),
        }
    }

    #[inline(never)]
    fn remember(&mut self, memo: &Memo, callee: DefId, base: usize) -> Eval<Answer> {
        self.charge(INSERT_COST);
        if self.runtime.trace.is_none()
            && let Some(calls) = &self.runtime.known_calls
            && let Some(known) = calls.value_at(callee, &self.stack[base..])
        {
            return Ok(Answer::exactly(known));
        }
        let key: (Key, _) = (self.stack[base..].iter().cloned().collect(), self.cutoff);
        if self.has_cut_off
            && let Some(known) = memo.inexact.get(&key)
        {
            return Ok(Answer::inexactly(known.clone()));
        }
        let answer = self.enter(callee, base)?;
        let value = answer.value.clone();
        if answer.exact {
            if let Some(trace) = &self.runtime.trace {
                trace.lock().push((callee, key.0.to_vec()));
            }
            memo.exact.insert(key.0, value);
        } else {
            self.has_cut_off = true;
            memo.inexact.insert(key, value);
        }
        Ok(answer)
    }
}
