//! Visits every reference to a definition or a variable, to read it or to renumber it.

use super::lemma::Lemma;
use super::{
    Binder, Claim, DefId, Definition, Form, Formula, Inductive, Statement, Term, Ty, VarId,
    Variable,
};
use crate::ops::Op;

pub(super) trait Visitor {
    fn call(&mut self, _callee: &mut DefId) {}
    /// Called for binders and for uses alike.
    fn variable(&mut self, _variable: &mut VarId) {}
    fn inductive(&mut self, _inductive: &mut Inductive) {}
    fn operation(&mut self, _op: &mut &'static Op) {}
    fn ty(&mut self, _ty: &mut Ty) {}
    /// Called for text that is there for people, and has no bearing on a verdict.
    fn text(&mut self, _text: &mut String) {}
}

pub(super) trait Walk {
    fn walk(&mut self, visitor: &mut impl Visitor);
}

impl<T: Walk> Walk for Vec<T> {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        self.iter_mut().for_each(|item| item.walk(visitor));
    }
}

impl Walk for Binder {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        visitor.variable(&mut self.id);
        visitor.ty(&mut self.ty);
    }
}

impl Walk for Definition {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        self.params.walk(visitor);
        visitor.ty(&mut self.result);
        self.body.walk(visitor);
    }
}

impl Walk for Term {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        match self {
            Self::Var(variable) => visitor.variable(variable),
            Self::Op(op, _) => visitor.operation(op),
            Self::Call(callee, _) => visitor.call(callee),
            Self::Inductive(inductive) => visitor.inductive(inductive),
            _ => {}
        }
        self.each_child_mut(|binder, child| {
            if let Some(binder) = binder {
                binder.walk(visitor);
            }
            child.walk(visitor);
        });
    }
}

impl Walk for Statement {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        self.claims.walk(visitor);
        self.models.walk(visitor);
        if let Some(Lemma::Recipe(recipe)) = &mut self.lemma {
            let files = recipe.plans.iter_mut().flat_map(|plan| &mut plan.shared);
            for table in files.flat_map(|file| &mut file.table) {
                table.function.walk(visitor);
            }
        }
    }
}

impl Walk for Claim {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        self.variables.walk(visitor);
        for hypothesis in &mut self.hypotheses {
            visitor.text(&mut hypothesis.name);
            hypothesis.formula.walk(visitor);
        }
        self.conclusion.walk(visitor);
    }
}

impl Walk for Variable {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        self.binder.walk(visitor);
        self.domain.walk(visitor);
        if let Some(formula) = &mut self.formula {
            visitor.text(&mut formula.text);
            formula.term.walk(visitor);
        }
    }
}

impl Walk for Formula {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        visitor.text(&mut self.text);
        match &mut self.form {
            Form::And(parts) | Form::Or(parts) => parts.walk(visitor),
            Form::Not(inner) => inner.walk(visitor),
            Form::Implies(left, right) | Form::Iff(left, right) => {
                left.walk(visitor);
                right.walk(visitor);
            }
            Form::Forall(variable, body) | Form::Exists(variable, body) => {
                variable.walk(visitor);
                body.walk(visitor);
            }
            Form::Atom(term, subterms) => {
                term.walk(visitor);
                for subterm in subterms {
                    visitor.text(&mut subterm.text);
                    subterm.domain.walk(visitor);
                    subterm.term.walk(visitor);
                }
            }
        }
    }
}
