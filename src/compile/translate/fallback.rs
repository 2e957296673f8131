//! Uses the reference evaluator: now for constants, and at run time for what cannot be translated.

use super::symbol::{Scope, Symbol, layouts};
use super::{Halt, Translated, Translator};
use crate::compile::layout::Layout;
use crate::compile::services::Service;
use crate::eval::{Cutoff, Machine};
use crate::export::{Term, Ty, VarId};
use crate::ops::{Op, Type};
use crate::value::{Answer, Eval, Value};

impl Translator<'_> {
    /// The term's value, if all that it mentions is constant.
    pub(super) fn fold(&mut self, term: &Term, scope: &Scope) -> Option<Value> {
        if matches!(term, Term::Var(_) | Term::Lambda(_)) {
            return None;
        }
        let ids: Vec<_> = term.free_variables().into_iter().collect();
        let constant = |id: &VarId| match scope.get(*id) {
            Ok(Symbol::Constant(value)) => Some(value.clone()),
            _ => None,
        };
        let values: Vec<_> = ids.iter().map(constant).collect::<Option<_>>()?;
        let code = self.runtime.lower(term, &ids);
        match &code {
            crate::eval::Code::Const(literal) => Some(literal.clone()),
            _ => self.fold_with(|machine| machine.run(&code, &values)),
        }
    }

    /// A function is not kept as a constant, because then it could not be inlined.
    pub(super) fn fold_with(
        &mut self,
        work: impl FnOnce(&mut Machine) -> Eval<Answer>,
    ) -> Option<Value> {
        let cutoff = Cutoff::default();
        let mut machine = Machine::new(self.runtime, self.folding, cutoff);
        // A little work is allowed even after the budget is spent.
        machine.postpone_poll();
        let value = work(&mut machine).ok()?.if_exact()?;
        (value.is_ground() || matches!(value, Value::Domain(_))).then_some(value)
    }

    pub(super) fn value(&mut self, term: &Term, scope: &Scope) -> Translated<Symbol> {
        self.value_of_type(term, scope, None)
    }

    pub(super) fn value_of_type(
        &mut self,
        term: &Term,
        scope: &Scope,
        ty: Option<&Ty>,
    ) -> Translated<Symbol> {
        if let Term::Var(id) = term {
            return scope.get(*id).cloned();
        }
        let paths = |this: &mut Self| this.merged(|this, leaf| this.leaves(term, scope, leaf));
        match self.attempt(paths)? {
            Some(symbol) => Ok(symbol),
            None => {
                let layout = ty
                    .and_then(Layout::of_type)
                    .or_else(|| self.evident_layout(term));
                self.reference(term, scope, layout.ok_or(Halt::Unsupported)?)
            }
        }
    }

    pub(super) fn leaf_value(&mut self, term: &Term, scope: &Scope) -> Translated<Symbol> {
        match self.attempt(|this| this.compute(term, scope))? {
            Some(symbol) => Ok(symbol),
            None => self.reference(
                term,
                scope,
                self.evident_layout(term).ok_or(Halt::Unsupported)?,
            ),
        }
    }

    /// A wrong layout costs only time: a value that does not fit it makes the code bail out.
    fn evident_layout(&self, term: &Term) -> Option<Layout> {
        match term {
            Term::Call(callee, _) => {
                Layout::of_type(&self.runtime.program.definitions[callee.index()].result)
            }
            Term::Op(op, _) => named_layout(op.result()),
            Term::Let(_, _, body) => self.evident_layout(body),
            Term::If(_, yes, no) => self.evident_layout(yes).or_else(|| self.evident_layout(no)),
            _ => super::propositions::is_proposition(term).then_some(Layout::Flag),
        }
    }

    pub(super) fn reference(
        &mut self,
        term: &Term,
        scope: &Scope,
        result: Layout,
    ) -> Translated<Symbol> {
        let ids: Vec<_> = term.free_variables().into_iter().collect();
        let arguments = ids.iter().map(|id| scope.get(*id).cloned());
        let arguments = self.all_tabulated(arguments.collect::<Translated<_>>()?)?;
        let params = layouts(&arguments)?;
        if params.iter().any(Layout::has_closure) {
            return Err(Halt::Unsupported);
        }
        let words = self.flatten_all(&arguments, &params)?;
        let service = Service::Evaluate {
            term: term.clone(),
            code: self.runtime.lower(term, &ids),
            params,
            result: result.clone(),
        };
        self.ask(service, &words)?;
        self.result(&result)
    }

    /// Only the operation itself goes to the reference evaluator, and not its arguments.
    pub(super) fn reference_operation(
        &mut self,
        op: &'static Op,
        arguments: Vec<Symbol>,
    ) -> Translated<Symbol> {
        let arguments = self.all_tabulated(arguments)?;
        let result = op.result();
        let like_arguments = || {
            let typed = op.signature.iter().copied().zip(layouts(&arguments).ok()?);
            Layout::common(typed.filter_map(|(ty, layout)| match ty {
                _ if ty == result => Some(layout),
                Type::A
                    if let Type::List(Type::A)
                    | Type::Multiset(Type::A)
                    | Type::Finset(Type::A) = result =>
                {
                    Some(Layout::list(layout.general()))
                }
                _ => None,
            }))
        };
        let layout = named_layout(result).or_else(like_arguments);
        let layout = layout.filter(|layout| !matches!(layout, Layout::Never | Layout::Constant(_)));
        let scope = Scope((0..).map(VarId).zip(arguments).collect());
        let args: Vec<_> = scope.0.iter().map(|(id, _)| Term::Var(*id)).collect();
        self.reference(
            &Term::op(op, args),
            &scope,
            layout.ok_or(Halt::Unsupported)?,
        )
    }
}

/// The layout of a type in an operation's signature.
fn named_layout(ty: Type) -> Option<Layout> {
    match ty {
        Type::Nat | Type::Int => Some(Layout::Integer),
        Type::Prop | Type::Bool => Some(Layout::Flag),
        Type::List(Type::Nat) | Type::Finset(Type::Nat) => Some(Layout::list(Layout::Integer)),
        _ => None,
    }
}
