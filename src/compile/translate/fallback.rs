//! Uses the reference evaluator: now for constants, and at run time for what cannot be translated.

use super::symbol::{Scope, Symbol, shapes};
use super::{Halt, Translated, Translator};
use crate::compile::services::Service;
use crate::compile::shape::Shape;
use crate::eval::{Eval, Machine};
use crate::export::{Term, Ty, VarId};
use crate::ops::{self, Op};
use crate::solve::Horizon;
use crate::value::Value;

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
    pub(super) fn fold_with(&mut self, work: impl FnOnce(&mut Machine) -> Eval) -> Option<Value> {
        let horizon = Horizon::new(Horizon::DEFAULT_CUTOFF);
        let mut machine = Machine::new(self.runtime, self.folding, horizon);
        // A little work is allowed even after the budget is spent.
        machine.postpone_poll();
        let (value, exact) = machine.exactly(work).ok()?;
        (exact && (value.is_ground() || matches!(value, Value::Domain(_)))).then_some(value)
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
                let shape = ty
                    .and_then(Shape::of_type)
                    .or_else(|| self.evident_shape(term));
                self.reference(term, scope, shape.ok_or(Halt::Unsupported)?)
            }
        }
    }

    pub(super) fn leaf_value(&mut self, term: &Term, scope: &Scope) -> Translated<Symbol> {
        match self.attempt(|this| this.compute(term, scope))? {
            Some(symbol) => Ok(symbol),
            None => self.reference(
                term,
                scope,
                self.evident_shape(term).ok_or(Halt::Unsupported)?,
            ),
        }
    }

    /// A wrong shape costs only time: a value that does not fit it makes the code bail out.
    fn evident_shape(&self, term: &Term) -> Option<Shape> {
        match term {
            Term::Call(callee, _) => {
                Shape::of_type(&self.runtime.program.definitions[callee.index()].result)
            }
            Term::Op(name, _) => named_shape(ops::find(name)?.types().last()?),
            Term::Let(_, _, body) => self.evident_shape(body),
            Term::If(_, yes, no) => self.evident_shape(yes).or_else(|| self.evident_shape(no)),
            _ => super::propositions::is_proposition(term).then_some(Shape::Flag),
        }
    }

    pub(super) fn reference(
        &mut self,
        term: &Term,
        scope: &Scope,
        result: Shape,
    ) -> Translated<Symbol> {
        let ids: Vec<_> = term.free_variables().into_iter().collect();
        let arguments = ids.iter().map(|id| scope.get(*id).cloned());
        let arguments = self.all_tabulated(arguments.collect::<Translated<_>>()?)?;
        let params = shapes(&arguments)?;
        if params.iter().any(Shape::has_closure) {
            return Err(Halt::Unsupported);
        }
        let words = self.flatten_all(&arguments, &params)?;
        let service = Service::Evaluate {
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
        op: &Op,
        arguments: Vec<Symbol>,
    ) -> Translated<Symbol> {
        let arguments = self.all_tabulated(arguments)?;
        let result = op.types().last().ok_or(Halt::Unsupported)?;
        let like_arguments = || {
            let typed = op.types().zip(shapes(&arguments).ok()?);
            Shape::common(typed.filter_map(|(ty, shape)| match ty {
                _ if ty == result => Some(shape),
                "α" if result.ends_with(" α") => Some(Shape::list(shape.general())),
                _ => None,
            }))
        };
        let shape = named_shape(result).or_else(like_arguments);
        let shape = shape.filter(|shape| !matches!(shape, Shape::Never | Shape::Constant(_)));
        let scope = Scope((0..).map(VarId).zip(arguments).collect());
        let args: Vec<_> = scope.0.iter().map(|(id, _)| Term::Var(*id)).collect();
        self.reference(
            &Term::op(op.id, args),
            &scope,
            shape.ok_or(Halt::Unsupported)?,
        )
    }
}

/// The shape of a type in an operation's signature.
fn named_shape(ty: &str) -> Option<Shape> {
    match ty {
        "ℕ" | "ℤ" => Some(Shape::Integer),
        "Prop" | "Bool" => Some(Shape::Flag),
        "List ℕ" | "Finset ℕ" => Some(Shape::list(Shape::Integer)),
        _ => None,
    }
}
