//! Propositions become jumps: to one label if they hold, and to another if not.

use super::arithmetic::typed;
use super::symbol::{Scope, Symbol};
use super::{Halt, Translated, Translator};
use crate::compile::ir::{Binary, Label, MEMORY, Test, Word};
use crate::compile::layout::Layout;
use crate::compile::memory::TOP;

use crate::domain::Integers;
use crate::eval::Machine;
use crate::export::{Quantifier, Term};
use crate::ops::{self, Inline, Need, Op, Type};
use crate::program::Guard;
use crate::value::Value;

pub fn is_proposition(term: &Term) -> bool {
    match term {
        Term::And(..) | Term::Or(..) | Term::Not(_) | Term::Forall(_) | Term::Exists(_) => true,
        Term::Op(op, _) => matches!(op.result(), Type::Prop | Type::Bool),
        _ => false,
    }
}

impl Translator<'_> {
    pub(super) fn branch(
        &mut self,
        term: &Term,
        scope: &Scope,
        yes: Label,
        no: Label,
    ) -> Translated<()> {
        let paths = |this: &mut Self| {
            this.leaves(term, scope, &mut |this, term, scope| {
                this.decide(term, scope, yes, no)
            })
        };
        if self.attempt(paths)?.is_none() {
            let flag = self.reference(term, scope, Layout::Flag)?;
            self.on_flag(&flag, yes, no)?;
        }
        Ok(())
    }

    fn on_flag(&mut self, flag: &Symbol, yes: Label, no: Label) -> Translated<()> {
        self.code
            .branch(Test::Unequal, flag.word()?, 0.into(), yes, no);
        Ok(())
    }

    /// The truth of a proposition, as a value.
    pub(super) fn flag(&mut self, term: &Term, scope: &Scope) -> Translated<Symbol> {
        let (yes, no) = (self.code.label(), self.code.label());
        let written = self.decide(term, scope, yes, no);
        self.close_unreachable(written)?;
        let mut incoming = Vec::new();
        for (label, truth) in [(yes, true), (no, false)] {
            self.code.place(label);
            self.jump_with(Symbol::Constant(truth.into()), &mut incoming);
        }
        self.merge(incoming)
    }

    /// Like [`Translator::branch`], for a leaf.
    fn decide(&mut self, term: &Term, scope: &Scope, yes: Label, no: Label) -> Translated<()> {
        if !is_proposition(term) {
            let flag = self.leaf_value(term, scope)?;
            return self.on_flag(&flag, yes, no);
        }
        if let Some(truth) = self.fold(term, scope) {
            return self.on_flag(&Symbol::Constant(truth), yes, no);
        }
        match term {
            Term::Not(inner) => self.branch(inner, scope, no, yes),
            Term::And(left, right) | Term::Or(left, right) => {
                let rest = self.code.label();
                match term {
                    Term::And(..) => self.branch(left, scope, rest, no)?,
                    _ => self.branch(left, scope, yes, rest)?,
                }
                self.block(rest, |this| this.branch(right, scope, yes, no))
            }
            Term::Exists(quantifier) => self.search(quantifier, true, scope, yes, no),
            Term::Forall(quantifier) => self.search(quantifier, false, scope, no, yes),
            Term::Op(op, args) => {
                if self
                    .attempt(|this| this.relation(op, args, scope, yes, no))?
                    .is_none()
                {
                    let arguments = self.values(args, scope)?;
                    let flag = self.reference_operation(op, arguments)?;
                    self.on_flag(&flag, yes, no)?;
                }
                Ok(())
            }
            _ => Err(Halt::Unsupported),
        }
    }

    fn relation(
        &mut self,
        op: &Op,
        args: &[Term],
        scope: &Scope,
        yes: Label,
        no: Label,
    ) -> Translated<()> {
        match (op.inline, args) {
            (Inline::Equal, [left, right]) => {
                let sides = vec![self.value(left, scope)?, self.value(right, scope)?];
                let sides = self.all_tabulated(sides)?;
                self.unless_equal(&sides[0], &sides[1], no)?;
                self.code.jump(yes);
            }
            (Inline::Member { collection: 1 }, [element, collection])
            | (Inline::Member { collection: 0 }, [collection, element]) => {
                let element = self.value(element, scope)?;
                let element = self.tabulated(element)?;
                self.each(collection, scope, Need::Set, &mut |this, item| {
                    let (item, next) = (this.tabulated(item)?, this.code.label());
                    this.unless_equal(&element, &item, next)?;
                    this.code.jump(yes);
                    this.code.place(next);
                    Ok(())
                })?;
                self.code.jump(no);
            }
            (Inline::IsEmpty, [list]) => {
                let list = self.value(list, scope)?;
                let length = self.length(&list)?;
                self.code.branch(Test::Equal, length, 0.into(), yes, no);
            }
            _ => {
                let words = args.iter().map(|arg| self.word(arg, scope));
                let words: Vec<_> = words.collect::<Translated<_>>()?;
                let (test, a, b) = self.comparison(op, &words)?;
                self.code.branch(test, a, b, yes, no);
            }
        }
        Ok(())
    }

    fn comparison(&mut self, op: &Op, args: &[Word]) -> Translated<(Test, Word, Word)> {
        let zero = Word::from(0);
        Ok(match (op.inline, typed(op, args).as_slice()) {
            (Inline::AtMost, &[a, b]) => (Test::AtMost, a, b),
            (Inline::Less, &[a, b]) => (Test::Less, a, b),
            (Inline::Divides, &[a, b]) => (Test::Equal, self.remainder(b, a)?, zero),
            (Inline::Even, &[a]) => (Test::Equal, self.code.binary(Binary::And, a, 1), zero),
            (Inline::Odd, &[a]) => (Test::Unequal, self.code.binary(Binary::And, a, 1), zero),
            (Inline::TestBit, &[a, b]) => {
                let shifted = self.shift_right(a, b);
                (
                    Test::Unequal,
                    self.code.binary(Binary::And, shifted, 1),
                    zero,
                )
            }
            (_, &[a]) => (Test::Unequal, self.word_function(op, a, zero)?, zero),
            _ => return Err(Halt::Unsupported),
        })
    }

    /// Goes on if the values are equal, and otherwise to the label.
    pub(super) fn unless_equal(&mut self, a: &Symbol, b: &Symbol, no: Label) -> Translated<()> {
        let layout = a.layout()?.join(&b.layout()?).ok_or(Halt::Unsupported)?;
        if layout.is_comparable() {
            for (a, b) in self
                .flatten(a, &layout)?
                .into_iter()
                .zip(self.flatten(b, &layout)?)
            {
                self.code.unless(Test::Equal, a, b, no);
            }
            return Ok(());
        }
        let Layout::List(element) = layout else {
            return Err(Halt::Unsupported);
        };
        let (a, b) = (self.stored_as(a, &element)?, self.stored_as(b, &element)?);
        self.code.unless(Test::Equal, a.length, b.length, no);
        self.count(0.into(), a.length, &mut |this, position| {
            let (a, b) = (this.element(&a, position)?, this.element(&b, position)?);
            this.unless_equal(&a, &b, no)
        })
    }

    /// Like [`Translator::branch`], but frees what the proposition allocates. It is for loops.
    pub(super) fn branch_and_free(
        &mut self,
        term: &Term,
        scope: &Scope,
        yes: Label,
        no: Label,
    ) -> Translated<()> {
        let (top, allocations) = (self.code.load(MEMORY, TOP), self.allocations);
        let (holds, fails) = (self.code.label(), self.code.label());
        self.branch(term, scope, holds, fails)?;
        for (label, target) in [(holds, yes), (fails, no)] {
            if self.code.place(label) && self.allocations != allocations {
                self.code.store(MEMORY, TOP, top);
            }
            self.code.jump(target);
        }
        Ok(())
    }

    pub(super) fn test(
        &mut self,
        predicate: &Symbol,
        argument: Symbol,
        yes: Label,
        no: Label,
    ) -> Translated<()> {
        if let Symbol::Closure(lambda, captured) = predicate {
            let scope = captured.with(lambda.param.id, argument);
            return self.branch_and_free(&lambda.body, &scope, yes, no);
        }
        let flag = self.apply(predicate, argument)?;
        self.on_flag(&flag, yes, no)
    }

    /// Looks for a value at which the quantifier's body is `decisive`.
    fn search(
        &mut self,
        quantifier: &Quantifier,
        decisive: bool,
        scope: &Scope,
        found: Label,
        none: Label,
    ) -> Translated<()> {
        let (guard, body) = quantifier.guard(decisive).unzip();
        let body = body.unwrap_or(&quantifier.body);
        let visit = |this: &mut Self, value: Symbol, next: Label| {
            let scope = scope.with(quantifier.binder.id, value);
            let (yes, no) = if decisive {
                (found, next)
            } else {
                (next, found)
            };
            let here = this.code.label();
            this.block(here, |this| this.branch_and_free(body, &scope, yes, no))?;
            this.code.place(next);
            Ok(())
        };
        let (low, end) = match guard {
            Some(Guard::Element(collection)) => {
                let admitted = self.admitted(quantifier, scope)?;
                self.each(collection, scope, Need::Set, &mut |this, item| {
                    let next = this.code.label();
                    if let Some((low, end)) = admitted {
                        this.code.unless(Test::AtMost, low, item.word()?, next);
                        this.code.unless(Test::Less, item.word()?, end, next);
                    }
                    visit(this, item, next)
                })?;
                self.code.jump(none);
                return Ok(());
            }
            Some(Guard::Below(limit)) => (0.into(), self.word(&limit, scope)?),
            None => self.integers(&quantifier.domain, scope)?,
        };
        // Beyond this the reference evaluator lets its solver skip values, which may be far faster.
        let count = self.checked(Binary::Sub, end, low);
        self.code
            .guard(Test::AtMost, count, Machine::LONGEST_PLAIN_LOOP as i64);
        self.count(low, end, &mut |this, value| {
            let next = this.code.label();
            visit(this, value.into(), next)
        })?;
        self.code.jump(none);
        Ok(())
    }

    /// The first value of a finite type of integers, and the one after its last.
    pub(super) fn integers(&mut self, domain: &Term, scope: &Scope) -> Translated<(Word, Word)> {
        if let Some([count]) = domain.as_op(&ops::FIN) {
            return Ok((0.into(), self.word(count, scope)?.natural()));
        }
        let Symbol::Constant(Value::Domain(domain)) = self.value(domain, scope)? else {
            return Err(Halt::Unsupported);
        };
        let word = |end: &Option<dashu_int::IBig>| i32::try_from(end.as_ref()?).ok().map(i64::from);
        match domain.of_kind() {
            Some(Integers(interval))
                if let (Some(low), Some(high)) = (word(&interval.low), word(&interval.high)) =>
            {
                Ok((low.into(), (high + 1).into()))
            }
            _ => Err(Halt::Unsupported),
        }
    }

    /// The integers that a domain admits, or nothing if it admits all that is offered.
    fn admitted(
        &mut self,
        quantifier: &Quantifier,
        scope: &Scope,
    ) -> Translated<Option<(Word, Word)>> {
        let domain = &quantifier.domain;
        let admits_all = quantifier.admits_all()
            || matches!(self.fold(domain, scope), Some(Value::Domain(own))
                if own.admits_all());
        (!admits_all)
            .then(|| self.integers(domain, scope))
            .transpose()
    }
}
