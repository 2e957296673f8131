//! Turns terms into [`Code`].

use std::sync::OnceLock;

use dashu_int::UBig;

use super::liveness::mark_last_reads;
use super::{Code, Function, Place, Quantify, Runtime, Source};
use crate::domain::{Declaration, Field};
use crate::export::{Quantifier, Term, VarId};
use crate::program::Guard;
use crate::value::{Cause, Value};

/// `params` are the term's free variables, in the order in which they will be passed.
pub fn lower(runtime: &Runtime, term: &Term, params: &[VarId]) -> Code {
    Lowering {
        runtime,
        slots: params.to_vec(),
        captured: Vec::new(),
    }
    .body(term)
}

struct Lowering<'a> {
    runtime: &'a Runtime,
    slots: Vec<VarId>,
    captured: Vec<VarId>,
}

fn unsupported(what: &str) -> Code {
    Code::Stop(Cause::Unsupported(what.into(), Vec::new()))
}

impl Lowering<'_> {
    /// The code for a whole frame.
    fn body(&mut self, term: &Term) -> Code {
        let mut code = self.term(term);
        mark_last_reads(&mut code, self.slots.len());
        code
    }

    fn term(&mut self, term: &Term) -> Code {
        let code = self.head(term);
        let is_work = !matches!(code, Code::Const(_) | Code::Read(_));
        if is_work && code.reads_only(self.slots.len(), &|_| false) {
            return Code::Once(Box::new((OnceLock::new(), code)));
        }
        code
    }

    fn all<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>) -> Box<[Code]> {
        terms.into_iter().map(|term| self.term(term)).collect()
    }

    fn pair(&mut self, first: &Term, second: &Term) -> Box<[Code; 2]> {
        Box::new([self.term(first), self.term(second)])
    }

    fn variable(&self, id: VarId) -> Code {
        let slot = self.slots.iter().rposition(|bound| *bound == id);
        let captured = || self.captured.iter().position(|bound| *bound == id);
        let place = slot
            .map(Place::Slot)
            .or_else(|| captured().map(Place::Captured));
        place.map_or_else(|| unsupported("a variable that has no value"), Code::Read)
    }

    fn head(&mut self, term: &Term) -> Code {
        match term {
            Term::Var(id) => self.variable(*id),
            Term::Nat(digits) => digits.parse::<UBig>().map_or_else(
                |_| unsupported("a malformed term"),
                |n| Code::Const(n.into()),
            ),
            Term::Bool(value) => Code::Const(Value::Bool(*value)),
            Term::Unit => Code::Const(Value::Unit),
            Term::Op(op, args) => Code::Op(op, self.all(args)),
            Term::Call(callee, args) => Code::Call(*callee, self.all(args)),
            Term::Apply(function, argument) => Code::Apply(self.pair(function, argument)),
            Term::Lambda(lambda) => {
                self.closure(lambda.param.id, lambda.domain.as_ref(), &lambda.body)
            }
            Term::Let(binder, value, body) => {
                let value = self.term(value);
                self.slots.push(binder.id);
                let body = self.term(body);
                self.slots.pop();
                Code::Let(Box::new([value, body]))
            }
            Term::If(test, yes, no) => {
                Code::If(Box::new([self.term(test), self.term(yes), self.term(no)]))
            }
            Term::And(left, right) => Code::Junction(false, self.pair(left, right)),
            Term::Or(left, right) => Code::Junction(true, self.pair(left, right)),
            Term::Not(inner) => Code::Not(self.term(inner).into()),
            Term::Forall(quantifier) => self.quantifier(quantifier, false),
            Term::Exists(quantifier) => self.quantifier(quantifier, true),
            Term::Make(tag, fields) => Code::Make(*tag, self.all(fields)),
            Term::Field(index, value) => Code::Field(*index as usize, self.term(value).into()),
            Term::Match(value, arms) => Code::Match(self.term(value).into(), self.all(arms)),
            Term::Inductive(inductive) => {
                let fields = inductive.constructors.iter().flat_map(|ctor| &ctor.fields);
                let descriptions = self.all(fields.map(|field| &field.describe));
                let constructors = inductive.constructors.iter().map(|ctor| {
                    let fields = ctor.fields.iter().map(|own| Field {
                        name: own.name.clone(),
                        role: own.role,
                        is_implicit: own.is_implicit,
                    });
                    (ctor.name.clone(), fields.collect(), ctor.computed.clone())
                });
                let declaration = Declaration::new(
                    inductive.name.clone(),
                    inductive.is_positional,
                    constructors.collect(),
                );
                Code::Inductive(declaration.into(), inductive.sole_field, descriptions)
            }
            Term::Unsupported(reason) => unsupported(reason),
            Term::Bug(message) => Code::Stop(Cause::Bug(message.clone())),
        }
    }

    fn closure(&mut self, param: VarId, domain: Option<&Term>, body: &Term) -> Code {
        let mut free = body.free_variables();
        free.remove(&param);
        free.extend(domain.into_iter().flat_map(Term::free_variables));
        let captures = free.iter().map(|id| self.variable(*id)).collect();
        let mut inner = Lowering {
            runtime: self.runtime,
            slots: Vec::new(),
            captured: free.into_iter().collect(),
        };
        let domain = domain.map(|domain| inner.term(domain));
        inner.slots.push(param);
        let body = inner.body(body);
        Code::Closure(
            self.runtime.add_function(Function { domain, body }),
            captures,
        )
    }

    fn quantifier(&mut self, quantifier: &Quantifier, decisive: bool) -> Code {
        let id = quantifier.binder.id;
        let (source, body) = match quantifier.guard(decisive) {
            Some((Guard::Element(collection), rest)) => {
                let domain = (!quantifier.admits_all()).then(|| self.term(&quantifier.domain));
                (Source::Elements(self.term(collection), domain), rest)
            }
            Some((Guard::Below(limit), rest)) => (Source::Below(self.term(&limit)), rest),
            None => (
                Source::Domain(self.term(&quantifier.domain)),
                &quantifier.body,
            ),
        };
        let predicate = self.closure(id, None, body);
        Code::Quantify(Box::new(Quantify {
            decisive,
            source,
            predicate,
        }))
    }
}
