//! The operations that build a collection, or reduce one to a value.

use super::streams::{Need, is_identity, kind};
use super::symbol::{Scope, Symbol};
use super::{Halt, Translated, Translator};
use crate::compile::ir::{Binary, Inst, Test, Word};
use crate::compile::services::Service;
use crate::compile::shape::Shape;
use crate::export::Term;

/// `Nat.find` looks this far before it bails out.
const FARTHEST_FIND: i64 = 256;
const MOST_WIDENINGS: usize = 4;

impl Translator<'_> {
    /// Gives nothing if the operation is not one of these.
    pub(super) fn collection(
        &mut self,
        name: &str,
        args: &[Term],
        scope: &Scope,
    ) -> Translated<Option<Symbol>> {
        Ok(Some(match (name, args) {
            (_, [inner]) if is_identity(name) => self.value(inner, scope)?,
            _ if let Some(met) = kind(name) => self.build(name, args, scope, met)?,
            ("Multiset.ndinsert", _) => self.union("List.cons", args, scope)?,
            ("Multiset.ndunion", _) => self.union("List.append", args, scope)?,
            ("Nat.divisors" | "Nat.properDivisors", [n]) => self.divisors(name, n, scope, true)?,
            ("List.literal", _) => Symbol::Items(self.values(args, scope)?),
            ("List.length" | "Multiset.card", [list]) => self.size(list, scope)?.into(),
            ("List.sum", [list]) => self.total(Binary::Add, list, None, scope)?.into(),
            ("List.prod", [list]) => self.total(Binary::Mul, list, None, scope)?.into(),
            ("Finset.sum", [set, term]) => self.total(Binary::Add, set, Some(term), scope)?.into(),
            ("Finset.prod", [set, term]) => self.total(Binary::Mul, set, Some(term), scope)?.into(),
            ("mex", [list]) => self.mex(list, scope)?.into(),
            ("Nat.find", [predicate]) => self.find(predicate, scope)?.into(),
            ("List.foldl" | "List.foldr", [step, initial, list]) => {
                self.fold_list(name == "List.foldl", step, initial, list, scope)?
            }
            (
                "List.head" | "List.tail" | "List.get" | "List.take" | "List.drop"
                | "Matrix.vecCons",
                _,
            ) => {
                let arguments = self.values(args, scope)?;
                self.access(name, &arguments)?
            }
            _ => return Ok(None),
        }))
    }

    fn access(&mut self, name: &str, args: &[Symbol]) -> Translated<Symbol> {
        match (name, args) {
            ("List.head", [list]) => self.get(list, 0.into()),
            ("List.get", [list, position]) => self.get(list, position.word()?),
            ("List.tail", [list]) => self.split(list, 1.into()).map(|[_, rest]| rest),
            ("List.drop", [count, list]) => self.split(list, count.word()?).map(|[_, rest]| rest),
            ("List.take", [count, list]) => self.split(list, count.word()?).map(|[first, _]| first),
            ("Matrix.vecCons", [count, first, rest]) => {
                let count = count.word()?.constant().ok_or(Halt::Unsupported)?;
                let rest = (0..count).map(|at| self.apply(rest, Word::from(at).into()));
                let items = std::iter::once(Ok(first.clone())).chain(rest);
                items.collect::<Translated<_>>().map(Symbol::Vector)
            }
            _ => Err(Halt::Unsupported),
        }
    }

    fn build(&mut self, name: &str, args: &[Term], scope: &Scope, met: Need) -> Translated<Symbol> {
        let list = self.collect(|this, consumer| this.produce(name, args, scope, met, consumer))?;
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
        self.result(&Shape::list(list.element))
    }

    /// `ndinsert` and `ndunion` add no duplicate, but keep those of their second argument. So a nest
    /// of them is a set only if the innermost such argument is, and otherwise the code bails out.
    fn union(&mut self, joined_by: &str, args: &[Term], scope: &Scope) -> Translated<Symbol> {
        fn innermost(term: &mut Term) -> &mut Term {
            let is_union =
                ["Multiset.ndinsert", "Multiset.ndunion"].map(|name| term.as_op(name).is_some());
            match (is_union.contains(&true), term) {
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
        if !matches!(list, Term::Op(name, _) if kind(name).is_some()) {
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

    fn total(
        &mut self,
        op: Binary,
        source: &Term,
        term: Option<&Term>,
        scope: &Scope,
    ) -> Translated<Word> {
        let term = term.map(|term| self.value(term, scope)).transpose()?;
        let total = self.code.variable(i64::from(matches!(op, Binary::Mul)));
        self.each(source, scope, Need::Bag, &mut |this, mut item| {
            if let Some(term) = &term {
                item = this.apply(term, item)?;
            }
            let next = this.checked(op, total.into(), item.word()?);
            this.code.set(total, next);
            Ok(())
        })?;
        Ok(total.into())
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
            this.arm(large, |this| this.push(&rest, &item, &Shape::Integer))?;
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
        self.arm(full, |this| {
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

    /// The accumulator's shape starts as that of the initial value, and widens until the step fits.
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
        let mut shape = initial.shape()?.general();
        for _ in 0..MOST_WIDENINGS {
            let tried = shape.clone();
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
                    shape = shape
                        .join(&next.shape()?.general())
                        .ok_or(Halt::Unsupported)?;
                    if shape != tried {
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
            if folded.is_some() || shape == tried {
                return folded.ok_or(Halt::Unsupported);
            }
        }
        Err(Halt::Unsupported)
    }
}
