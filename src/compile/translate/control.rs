//! Variables, branches, functions and constructors.

use std::sync::Arc;

use super::symbol::{Scope, Symbol, constants};
use super::{Halt, Translated, Translator};
use crate::compile::ir::{Test, Word};
use crate::export::{Lambda, Term};
use crate::ops::Op;
use crate::value::Value;

/// Limits on inlining and unrolling: terms translated in all, and instructions in one function.
const MOST_EFFORT: u32 = 200_000;
const MOST_INSTRUCTIONS: usize = 40_000;
/// A function on more values than this is not held in registers.
const LONGEST_VECTOR: i64 = 16;

pub type Leaf<'l, 'a> = dyn FnMut(&mut Translator<'a>, &Term, &Scope) -> Translated<()> + 'l;

impl<'a> Translator<'a> {
    /// Follows the term's control flow, and gives `leaf` each term that it can end in. So whoever
    /// uses the result gets it on each path, before it has been put in any form.
    pub(super) fn leaves(
        &mut self,
        term: &Term,
        scope: &Scope,
        leaf: &mut Leaf<'_, 'a>,
    ) -> Translated<()> {
        let written = self.follow(term, scope, leaf);
        self.close_unreachable(written)
    }

    fn follow(&mut self, term: &Term, scope: &Scope, leaf: &mut Leaf<'_, 'a>) -> Translated<()> {
        self.effort += 1;
        if self.effort > MOST_EFFORT || self.code.insts.len() > MOST_INSTRUCTIONS {
            return Err(Halt::Unsupported);
        }
        match term {
            Term::Let(binder, value, body) => {
                let value = self.value_of_type(value, scope, Some(&binder.ty))?;
                self.leaves(body, &scope.with(binder.id, value), leaf)
            }
            Term::If(test, then, otherwise) => {
                let [yes, no, end] = [(); 3].map(|()| self.code.label());
                self.branch(test, scope, yes, no)?;
                for (label, arm) in [(yes, then), (no, otherwise)] {
                    self.block(label, |this| this.leaves(arm, scope, leaf))?;
                    self.code.jump(end);
                }
                self.code.place(end);
                Ok(())
            }
            Term::Match(subject, arms) => self.matching(subject, arms, scope, leaf),
            Term::Apply(function, argument) => {
                let function = self.value(function, scope)?;
                let argument = self.value(argument, scope)?;
                self.apply_leaves(&function, argument, leaf)
            }
            Term::Call(callee, args) if self.is_inlined(*callee) => {
                if let Some(value) = self.fold(term, scope) {
                    return self.symbol_leaf(Symbol::Constant(value), leaf);
                }
                let definition = &self.runtime.program.definitions[callee.index()];
                let mut inner = Scope::default();
                for (param, arg) in definition.params.iter().zip(args) {
                    let value = self.value_of_type(arg, scope, Some(&param.ty))?;
                    inner.0.push((param.id, value));
                }
                self.leaves(&definition.body, &inner, leaf)
            }
            _ => leaf(self, term, scope),
        }
    }

    fn symbol_leaf(&mut self, symbol: Symbol, leaf: &mut Leaf<'_, 'a>) -> Translated<()> {
        let id = crate::export::VarId(0);
        leaf(self, &Term::Var(id), &Scope(vec![(id, symbol)]))
    }

    fn matching(
        &mut self,
        subject: &Term,
        arms: &[Term],
        scope: &Scope,
        leaf: &mut Leaf<'_, 'a>,
    ) -> Translated<()> {
        let Symbol::Data(tag, variants) = self.value(subject, scope)?.opened() else {
            return Err(Halt::Unsupported);
        };
        let (end, last) = (self.code.label(), variants.len() - 1);
        for (position, (index, fields)) in variants.into_iter().enumerate() {
            let arm = arms.get(index as usize).ok_or(Halt::Unsupported)?;
            let (taken, next) = (self.code.label(), self.code.label());
            if position < last {
                self.code
                    .branch(Test::Equal, tag, i64::from(index).into(), taken, next);
            }
            let inner = match subject {
                Term::Var(id) => scope.with(*id, Symbol::data(index, fields)),
                _ => scope.clone(),
            };
            self.block(taken, |this| this.leaves(arm, &inner, leaf))?;
            self.code.jump(end);
            self.code.place(next);
        }
        self.code.place(end);
        Ok(())
    }

    pub(super) fn apply_leaves(
        &mut self,
        function: &Symbol,
        argument: Symbol,
        leaf: &mut Leaf<'_, 'a>,
    ) -> Translated<()> {
        match function.opened() {
            Symbol::Closure(lambda, captured) => self.leaves(
                &lambda.body,
                &captured.with(lambda.param.id, argument),
                leaf,
            ),
            Symbol::Vector(items) => {
                let item = self.choose(&items, argument.word()?)?;
                self.symbol_leaf(item, leaf)
            }
            _ => Err(Halt::Unsupported),
        }
    }

    /// The item at a position.
    pub(super) fn choose(&mut self, items: &[Symbol], position: Word) -> Translated<Symbol> {
        let mut incoming = Vec::new();
        for (index, item) in (0i64..).zip(items) {
            let next = self.code.label();
            self.code.unless(Test::Equal, position, index, next);
            self.jump_with(item.clone(), &mut incoming);
            self.code.place(next);
        }
        self.code.jump(self.code.bail);
        self.merge(incoming)
    }

    /// The value that the paths written by `paths` come to.
    pub(super) fn merged(
        &mut self,
        paths: impl FnOnce(&mut Self, &mut Leaf<'_, 'a>) -> Translated<()>,
    ) -> Translated<Symbol> {
        let mut incoming = Vec::new();
        paths(self, &mut |this, term, scope| {
            let symbol = this.leaf_value(term, scope)?;
            this.jump_with(symbol, &mut incoming);
            Ok(())
        })?;
        self.merge(incoming)
    }

    pub(super) fn apply(&mut self, function: &Symbol, argument: Symbol) -> Translated<Symbol> {
        self.merged(|this, leaf| this.apply_leaves(function, argument, leaf))
    }

    pub(super) fn values(&mut self, terms: &[Term], scope: &Scope) -> Translated<Vec<Symbol>> {
        terms.iter().map(|term| self.value(term, scope)).collect()
    }

    pub(super) fn word(&mut self, term: &Term, scope: &Scope) -> Translated<Word> {
        self.value(term, scope)?.word()
    }

    /// Translates a term that [`Translator::leaves`] does not look into.
    pub(super) fn compute(&mut self, term: &Term, scope: &Scope) -> Translated<Symbol> {
        if let Some(value) = self.fold(term, scope) {
            return Ok(Symbol::Constant(value));
        }
        match term {
            Term::Var(id) => scope.get(*id).cloned(),
            Term::Lambda(lambda) => {
                let captured = term.free_variables().into_iter();
                let captured = captured.map(|id| Ok((id, scope.get(id)?.clone())));
                let captured = Scope(captured.collect::<Translated<_>>()?);
                Ok(Symbol::Closure(Arc::new(Lambda::clone(lambda)), captured))
            }
            Term::Make(tag, fields) => {
                let fields = self.values(fields, scope)?;
                Ok(Symbol::data(*tag, fields))
            }
            Term::Field(index, subject) => field(&self.value(subject, scope)?, *index as usize),
            Term::Call(callee, args) => {
                let arguments = self.values(args, scope)?;
                self.call(*callee, arguments)
            }
            _ if super::propositions::is_proposition(term) => self.flag(term, scope),
            Term::Op(op, args) => self.operation(op, args, scope),
            _ => Err(Halt::Unsupported),
        }
    }

    fn operation(&mut self, op: &'static Op, args: &[Term], scope: &Scope) -> Translated<Symbol> {
        if let Some(Some(found)) = self.attempt(|this| this.collection(op, args, scope))? {
            return Ok(found);
        }

        let arguments = self.values(args, scope)?;
        if let Some(mut values) = constants(&arguments)
            && let Some(value) = self.fold_with(|machine| op.run(machine, &mut values))
        {
            return Ok(Symbol::Constant(value));
        }
        let in_words = |this: &mut Self| {
            let words: Vec<_> = arguments
                .iter()
                .map(Symbol::word)
                .collect::<Translated<_>>()?;
            this.arithmetic(op, &words)
        };
        match self.attempt(in_words)? {
            Some(word) => Ok(word.into()),
            None => self.reference_operation(op, arguments),
        }
    }

    /// With each function on a small `Fin n` replaced by its values, so that it can be compared.
    pub(super) fn tabulated(&mut self, symbol: Symbol) -> Translated<Symbol> {
        match &symbol {
            Symbol::Closure(lambda, captured) => {
                let Some(domain) = &lambda.domain else {
                    return Ok(symbol);
                };
                let table = self.attempt(|this| {
                    let count = match this.integers(domain, captured)? {
                        (low, end) if low.constant() == Some(0) => end.constant(),
                        _ => None,
                    };
                    let count = count
                        .filter(|n| *n <= LONGEST_VECTOR)
                        .ok_or(Halt::Unsupported)?;
                    let items = (0..count).map(|at| {
                        let item = this.apply(&symbol, Symbol::Constant(Value::Int(at)))?;
                        this.tabulated(item)
                    });
                    items.collect::<Translated<_>>().map(Symbol::Vector)
                })?;
                Ok(table.unwrap_or(symbol))
            }
            Symbol::Data(_, variants) if let [(tag, fields)] = variants.as_slice() => {
                Ok(Symbol::data(*tag, self.all_tabulated(fields.clone())?))
            }
            Symbol::Vector(items) => Ok(Symbol::Vector(self.all_tabulated(items.clone())?)),
            Symbol::Items(items) => Ok(Symbol::Items(self.all_tabulated(items.clone())?)),
            _ => Ok(symbol),
        }
    }

    pub(super) fn all_tabulated(&mut self, symbols: Vec<Symbol>) -> Translated<Vec<Symbol>> {
        symbols
            .into_iter()
            .map(|symbol| self.tabulated(symbol))
            .collect()
    }
}

/// The constructor need not be known, if only one has such a field.
fn field(subject: &Symbol, index: usize) -> Translated<Symbol> {
    let Symbol::Data(_, variants) = subject.opened() else {
        return Err(Halt::Unsupported);
    };
    let mut fields = variants.iter().filter_map(|variant| variant.1.get(index));
    match (fields.next(), fields.next()) {
        (Some(only), None) => Ok(only.clone()),
        _ => Err(Halt::Unsupported),
    }
}
