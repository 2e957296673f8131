//! Sums and products. One over a range goes on from where it last ended, if only its end has grown.

use super::symbol::{Scope, Symbol};
use super::{Halt, Translated, Translator};
use crate::compile::ir::{Binary, MEMORY, Register, Test, Word};
use crate::compile::memory::{MOST_TOTALS, TOTAL_WORDS, TOTALS};
use crate::export::Term;
use crate::ops::{Inline, Need, Stream};

impl Translator<'_> {
    /// Of the elements of `source`, or of their values under `function`.
    pub(super) fn total(
        &mut self,
        op: Binary,
        source: &Term,
        function: Option<&Term>,
        scope: &Scope,
    ) -> Translated<Word> {
        if let (Term::Op(map, args), None) = (source, function)
            && let Inline::Stream(Stream::Map, Need::Bag | Need::Sequence) = map.inline
            && let [function, source] = &args[..]
        {
            return self.total(op, source, Some(function), scope);
        }
        let function = function.map(|own| self.value(own, scope)).transpose()?;
        let function = function.as_ref();
        if let Some(total) = self.attempt(|this| this.running_total(op, source, function, scope))? {
            return Ok(total);
        }
        let total = self.code.variable(neutral(op));
        self.each(source, scope, Need::Bag, &mut |this, item| {
            this.accumulate(op, total, function, item)
        })?;
        Ok(total.into())
    }

    fn accumulate(
        &mut self,
        op: Binary,
        total: Register,
        function: Option<&Symbol>,
        item: Symbol,
    ) -> Translated<()> {
        let item = match function {
            Some(function) => self.apply(function, item)?,
            None => item,
        };
        let next = self.checked(op, total.into(), item.word()?);
        self.code.set(total, next);
        Ok(())
    }

    /// Each has a record in the thread's memory: the end of its last range, that total, and a key of
    /// the range's start with all that the function captures. The total is stored xor the neutral
    /// element, so that a record of zeros is a true one, of an empty range.
    fn running_total(
        &mut self,
        op: Binary,
        source: &Term,
        function: Option<&Symbol>,
        scope: &Scope,
    ) -> Translated<Word> {
        let Term::Op(range, args) = source else {
            return Err(Halt::Unsupported);
        };
        let Inline::Stream(stream @ (Stream::Range | Stream::Interval(..)), _) = range.inline
        else {
            return Err(Halt::Unsupported);
        };
        let args = self.values(args, scope)?;
        let (low, end) = self.ends(stream, &args)?;
        let mut key = vec![low];
        if let Some(function) = function {
            let layout = function.layout()?;
            if !layout.is_flat() {
                return Err(Halt::Unsupported);
            }
            key.extend(self.flatten(function, &layout)?);
        }
        if end.constant().is_some() || key.len() + 2 > TOTAL_WORDS || self.totals == MOST_TOTALS {
            return Err(Halt::Unsupported);
        }
        let record = TOTALS + self.totals * TOTAL_WORDS;
        self.totals += 1;

        let (start, total) = (self.code.variable(low), self.code.variable(neutral(op)));
        let ready = self.code.label();
        for (at, word) in (record + 2..).zip(&key) {
            let last = self.code.load(MEMORY, at);
            self.code.unless(Test::Equal, last, *word, ready);
        }
        let [last_end, last_total] = [0, 1].map(|at| self.code.load(MEMORY, record + at));
        self.code.unless(Test::AtMost, low, last_end, ready);
        self.code.unless(Test::AtMost, last_end, end, ready);
        let last_total = self.code.binary(Binary::Xor, last_total, neutral(op));
        self.code.set_all(&[start, total], &[last_end, last_total]);
        self.code.place(ready);

        let start = Word::from(start).within(low.low, i64::MAX);
        self.count(start, end, &mut |this, n| {
            this.accumulate(op, total, function, n.into())
        })?;
        let stored = self.code.binary(Binary::Xor, total, neutral(op));
        for (at, word) in (record..).zip([end, stored].into_iter().chain(key)) {
            self.code.store(MEMORY, at, word);
        }
        Ok(total.into())
    }
}

fn neutral(op: Binary) -> i64 {
    matches!(op, Binary::Mul).into()
}
