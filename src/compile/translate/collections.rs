//! The operations that build a collection, or reduce one to a value.

use super::symbol::{Scope, Symbol};
use super::{Halt, Translated, Translator};
use crate::compile::ir::{Binary, Inst, Test, Word};
use crate::compile::layout::Layout;
use crate::compile::services::Service;
use crate::export::Term;
use crate::ops::{Inline, Need, Op, Stream};

/// `Nat.find` looks this far before it bails out.
const FARTHEST_FIND: i64 = 256;
const MOST_WIDENINGS: usize = 4;

impl Translator<'_> {
    /// Gives nothing if the operation is not one of these.
    pub(super) fn collection(
        &mut self,
        op: &Op,
        args: &[Term],
        scope: &Scope,
    ) -> Translated<Option<Symbol>> {
        Ok(Some(match (op.inline, args) {
            (Inline::Same, [inner]) => self.value(inner, scope)?,
            (Inline::Stream(stream, met), _) => self.build(stream, args, scope, met)?,
            (Inline::Union(stream), _) => self.union(stream, args, scope)?,
            (Inline::Divisors { proper }, [n]) => self.divisors(proper, n, scope, true)?,
            (Inline::Literal, _) => Symbol::Items(self.values(args, scope)?),
            (Inline::Length, [list]) => self.size(list, scope)?.into(),
            (Inline::Sum, [source, ..]) => {
                self.total(Binary::Add, source, args.get(1), scope)?.into()
            }
            (Inline::Product, [source, ..]) => {
                self.total(Binary::Mul, source, args.get(1), scope)?.into()
            }
            (Inline::Mex, [list]) => self.mex(list, scope)?.into(),
            (Inline::Find, [predicate]) => self.find(predicate, scope)?.into(),
            (Inline::Fold { from_left }, [step, initial, list]) => {
                self.fold_list(from_left, step, initial, list, scope)?
            }
            (
                Inline::Head
                | Inline::Tail
                | Inline::Get
                | Inline::Take
                | Inline::Drop
                | Inline::VectorCons,
                _,
            ) => {
                let arguments = self.values(args, scope)?;
                self.access(op.inline, &arguments)?
            }
            _ => return Ok(None),
        }))
    }

    fn access(&mut self, inline: Inline, args: &[Symbol]) -> Translated<Symbol> {
        match (inline, args) {
            (Inline::Head, [list]) => self.get(list, 0.into()),
            (Inline::Get, [list, position]) => self.get(list, position.word()?),
            (Inline::Tail, [list]) => self.split(list, 1.into()).map(|[_, rest]| rest),
            (Inline::Drop, [count, list]) => self.split(list, count.word()?).map(|[_, rest]| rest),
            (Inline::Take, [count, list]) => {
                self.split(list, count.word()?).map(|[first, _]| first)
            }
            (Inline::VectorCons, [count, first, rest]) => {
                let count = count.word()?.constant().ok_or(Halt::Unsupported)?;
                let rest = (0..count).map(|at| self.apply(rest, Word::from(at).into()));
                let items = std::iter::once(Ok(first.clone())).chain(rest);
                items.collect::<Translated<_>>().map(Symbol::Vector)
            }
            _ => Err(Halt::Unsupported),
        }
    }

    fn build(
        &mut self,
        stream: Stream,
        args: &[Term],
        scope: &Scope,
        met: Need,
    ) -> Translated<Symbol> {
        let list =
            self.collect(|this, consumer| this.produce(stream, args, scope, met, consumer))?;
        if met == Need::Sequence {
            return Ok(Symbol::Stored(list));
        }
        if list.element.has_closure() {
            return Err(Halt::Unsupported);
        }
        let sort = Service::Sort {
            element: list.element.clone(),
            distinct: met == Need::Set,
        };
        self.ask(sort, &[list.address, list.length])?;
        self.result(&Layout::list(list.element))
    }

    /// `ndinsert` and `ndunion` add no duplicate, but keep those of their second argument. So a nest
    /// of them is a set only if the innermost such argument is, and otherwise the code bails out.
    fn union(&mut self, joined_by: Stream, args: &[Term], scope: &Scope) -> Translated<Symbol> {
        fn innermost(term: &mut Term) -> &mut Term {
            let is_union = matches!(term, Term::Op(op, _) if matches!(op.inline, Inline::Union(_)));
            match (is_union, term) {
                (true, Term::Op(_, args)) => innermost(&mut args[1]),
                (_, term) => term,
            }
        }
        let (mut args, id) = (args.to_vec(), scope.unused_id());
        let kept = std::mem::replace(innermost(&mut args[1]), Term::Var(id));
        let kept = self.value(&kept, scope)?;
        let list = self.stored(&kept)?;
        if list.length.high > 1 {
            self.ask(
                Service::Distinct(list.element),
                &[list.address, list.length],
            )?;
        }
        self.build(joined_by, &args, &scope.with(id, kept), Need::Set)
    }

    fn size(&mut self, list: &Term, scope: &Scope) -> Translated<Word> {
        if !matches!(list, Term::Op(op, _) if matches!(op.inline, Inline::Stream(..))) {
            let list = self.value(list, scope)?;
            return self.length(&list);
        }
        let count = self.code.variable(0);
        self.each(list, scope, Need::Bag, &mut |this, _| {
            this.code.increase(count, 1);
            Ok(())
        })?;
        Ok(Word::from(count).natural())
    }

    /// Values below 64 are the bits of one register. The rest are listed, in case all those are set.
    fn mex(&mut self, list: &Term, scope: &Scope) -> Translated<Word> {
        let (seen, rest) = (self.code.variable(0), self.buffer(0));
        self.each(list, scope, Need::Set, &mut |this, item| {
            let (large, next) = (this.code.cold_label(), this.code.label());
            this.code.unless(Test::Below, item.word()?, 64, large);
            let bit = this.code.binary(Binary::ShiftLeft, 1, item.word()?);
            let more = this.code.binary(Binary::Or, seen, bit);
            this.code.set(seen, more);
            this.code.jump(next);
            this.block(large, |this| this.push(&rest, &item, &Layout::Integer))?;
            this.code.place(next);
            Ok(())
        })?;
        let unseen = self.code.binary(Binary::Xor, seen, -1);
        let least = self
            .code
            .define(|least| Inst::TrailingZeros(least, unseen.operand));
        let (mex, full, end) = (
            self.code.variable(least),
            self.code.cold_label(),
            self.code.label(),
        );
        self.code.branch(Test::Equal, unseen, 0.into(), full, end);
        self.block(full, |this| {
            this.ask(Service::Mex, &[rest.start.into(), rest.length.into()])?;
            let found = this.scratch(0);
            this.code.set(mex, found);
            Ok(())
        })?;
        self.code.place(end);
        Ok(Word::from(mex).natural())
    }

    fn find(&mut self, predicate: &Term, scope: &Scope) -> Translated<Word> {
        let predicate = self.value(predicate, scope)?;
        let (least, found) = (self.code.register(), self.code.label());
        self.count(0.into(), FARTHEST_FIND.into(), &mut |this, n| {
            let next = this.code.label();
            this.code.set(least, n);
            this.test(&predicate, n.into(), found, next)?;
            this.code.place(next);
            Ok(())
        })?;
        self.code.jump(self.code.bail);
        self.code.place(found);
        Ok(Word::from(least).within(0, FARTHEST_FIND))
    }

    /// The accumulator's layout starts as that of the initial value, and widens until the step fits.
    fn fold_list(
        &mut self,
        from_left: bool,
        step: &Term,
        initial: &Term,
        list: &Term,
        scope: &Scope,
    ) -> Translated<Symbol> {
        let (step, initial) = (self.value(step, scope)?, self.value(initial, scope)?);
        let initial = self.tabulated(initial)?;
        let mut layout = initial.layout()?.general();
        for _ in 0..MOST_WIDENINGS {
            let tried = layout.clone();
            let folded = self.attempt(|this| {
                let words = this.flatten(&initial, &tried)?;
                let registers: Vec<_> = words
                    .into_iter()
                    .map(|word| this.code.variable(word))
                    .collect();
                let total = Symbol::in_registers(&tried, &registers)?;
                let mut advance = |this: &mut Self, item| {
                    let (first, second) = if from_left {
                        (total.clone(), item)
                    } else {
                        (item, total.clone())
                    };
                    let partial = this.apply(&step, first)?;
                    let next = this.apply(&partial, second)?;
                    let next = this.tabulated(next)?;
                    layout = layout
                        .join(&next.layout()?.general())
                        .ok_or(Halt::Unsupported)?;
                    if layout != tried {
                        return Err(Halt::Unsupported);
                    }
                    let words = this.flatten(&next, &tried)?;
                    this.code.set_all(&registers, &words);
                    Ok(())
                };
                if from_left {
                    this.each(list, scope, Need::Sequence, &mut advance)?;
                } else {
                    let list = this.value(list, scope)?;
                    let list = this.stored(&list)?;
                    let last = this.code.binary(Binary::Sub, list.length, 1);
                    this.count(0.into(), list.length, &mut |this, from_end| {
                        let position = this.code.binary(Binary::Sub, last, from_end);
                        let item = this.element(&list, position)?;
                        advance(this, item)
                    })?;
                }
                Ok(total)
            })?;
            if folded.is_some() || layout == tried {
                return folded.ok_or(Halt::Unsupported);
            }
        }
        Err(Halt::Unsupported)
    }
}
