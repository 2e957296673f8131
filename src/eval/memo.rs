//! Remembers the results of calls.

use std::ops::Range;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Cutoff, Machine};
use crate::value::{Answer, DefId, Eval, Value};

/// Closures in a key are compared by their code and captures, which can only miss.
pub(super) type Key = SmallVec<[Value; 2]>;

const LOOKUP_COST: u64 = 40;
const INSERT_COST: u64 = 200;

#[derive(Default)]
pub struct Memo {
    exact: DashMap<Key, Value, FxBuildHasher>,
    /// An inexact result is reused only where searches would be cut off at the same places.
    inexact: DashMap<(Key, Cutoff), Value, FxBuildHasher>,
}

impl Memo {
    pub(super) fn insert(&self, key: Key, value: Value) {
        self.exact.insert(key, value);
    }

    pub fn clear(&self) {
        self.exact.clear();
        self.exact.shrink_to_fit();
        self.inexact.clear();
        self.inexact.shrink_to_fit();
    }
}

impl Machine<'_> {
    /// Calls a definition on the arguments that lie on the stack from `base`.
    ///
    /// A recursion holds this frame at every level, so all that needs room is in other functions.
    #[inline]
    pub(super) fn call_memoised(&mut self, callee: DefId, base: usize) -> Eval<Answer> {
        if let Some(known) = self.recall(callee, base)? {
            return Ok(known);
        }
        let key = base..base + (self.stack.len() - base) / 2;
        let answer = self.enter(callee, key.end)?;
        self.remember(callee, key, &answer);
        Ok(answer)
    }

    /// If the call is new, it puts a copy of the arguments on the stack, as the body may use them up.
    #[inline(never)]
    pub(super) fn recall(&mut self, callee: DefId, base: usize) -> Eval<Option<Answer>> {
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
            return Ok(Some(Answer::exactly(known.clone())));
        }
        self.charge(INSERT_COST);
        let arguments = &self.stack[base..];
        if self.runtime.trace.is_none()
            && let Some(calls) = &self.runtime.known_calls
            && let Some(known) = calls.value_at(callee, arguments)
        {
            return Ok(Some(Answer::exactly(known)));
        }
        if self.has_cut_off
            && let Some(known) = memo
                .inexact
                .get(&(arguments.iter().cloned().collect(), self.cutoff))
        {
            return Ok(Some(Answer::inexactly(known.clone())));
        }
        self.stack.extend_from_within(base..);
        Ok(None)
    }

    /// Equal functions make one key if they are tables.
    #[inline(never)]
    fn as_key(&mut self, argument: Value) -> Eval {
        match &argument {
            Value::Closure(id, _) if self.runtime.function(*id).domain.is_none() => Ok(argument),
            Value::Real(..) | Value::Approximate(_) => Ok(argument),
            _ => Ok(self.compute(|cx| cx.ground_if_cheap(argument))?.value),
        }
    }

    #[inline(never)]
    pub(super) fn remember(&mut self, callee: DefId, key: Range<usize>, answer: &Answer) {
        if self.is_assuming() {
            return;
        }
        let (memo, value) = (self.runtime.memo(callee), answer.value.clone());
        let key: Key = self.stack[key].iter_mut().map(std::mem::take).collect();
        if answer.exact {
            if let Some(trace) = &self.runtime.trace {
                trace.lock().push((callee, key.to_vec()));
            }
            memo.exact.insert(key, value);
        } else {
            self.has_cut_off = true;
            memo.inexact.insert((key, self.cutoff), value);
        }
    }
}
