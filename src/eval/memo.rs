//! Remembers the results of calls.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Eval, Machine};
use crate::export::DefId;
use crate::solve::Horizon;
use crate::value::Value;

/// Closures in a key are compared by their code and captures, which can only miss.
type Key = SmallVec<[Value; 2]>;

const LOOKUP_COST: u64 = 40;
const INSERT_COST: u64 = 200;

#[derive(Default)]
pub struct Memo {
    exact: DashMap<Key, Value, FxBuildHasher>,
    /// A guess is reused only where searches would be cut off at the same places.
    guessed: DashMap<(Key, Horizon), Value, FxBuildHasher>,
}

impl Memo {
    pub fn clear(&self) {
        self.exact.clear();
        self.exact.shrink_to_fit();
        self.guessed.clear();
        self.guessed.shrink_to_fit();
    }
}

impl Machine<'_> {
    /// Calls a definition on the arguments that lie on the stack from `base`.
    pub(super) fn call_memoised(&mut self, callee: DefId, base: usize) -> Eval {
        for slot in base..self.stack.len() {
            if !self.stack[slot].is_ground() {
                let argument = self.stack[slot].clone();
                self.stack[slot] = self.tabulate_if_cheap(argument)?;
            }
            self.traverse(self.stack[slot].weight())?;
        }
        self.charge(LOOKUP_COST);
        let memo = self.runtime.memo(callee);
        if let Some(known) = memo.exact.get(&self.stack[base..]) {
            return Ok(known.clone());
        }
        self.remember(memo, callee, base)
    }

    #[inline(never)]
    fn remember(&mut self, memo: &Memo, callee: DefId, base: usize) -> Eval {
        self.charge(INSERT_COST);
        if self.runtime.trace.is_none()
            && let Some(known) = self.runtime.tables.value_at(callee, &self.stack[base..])
        {
            return Ok(known);
        }
        let key: (Key, _) = (self.stack[base..].iter().cloned().collect(), self.horizon);
        if self.has_cut_off
            && let Some(known) = memo.guessed.get(&key)
        {
            self.guess();
            return Ok(known.clone());
        }
        let (value, exact) = self.exactly(|machine| machine.enter(callee, base))?;
        if exact {
            if let Some(trace) = &self.runtime.trace {
                trace.lock().push((callee, key.0.to_vec()));
            }
            memo.exact.insert(key.0, value.clone());
        } else {
            self.guess();
            memo.guessed.insert(key, value.clone());
        }
        Ok(value)
    }
}
