//! Connectives and quantifiers in three-valued logic.

use std::ops::ControlFlow;

use super::step::Frame;
use super::{Code, Machine, Quantify, Source};
use crate::domain::{Functions, Integers};
use crate::limits::Limit;
use crate::value::{Answer, Domain, Eval, Goal, Host, Truth, Value};

/// The running result of a quantifier.
struct Search {
    decisive: bool,
    /// Once there is a witness, only its exactness counts.
    exact: bool,
    /// The first value that decides it.
    witness: Option<Value>,
}

impl Search {
    fn new(decisive: bool) -> Self {
        Self {
            decisive,
            exact: true,
            witness: None,
        }
    }

    fn visit(
        &mut self,
        machine: &mut Machine,
        predicate: &Value,
        x: &Value,
    ) -> Eval<ControlFlow<()>> {
        machine.visits += 1;
        let outer = machine.cutoff;
        machine.cutoff.pass(x, self.decisive);
        let truth = machine.apply(predicate, x.clone());
        machine.cutoff = outer;
        let truth = truth?.truth()?;
        if truth.value != self.decisive {
            self.exact &= truth.exact;
            return Ok(ControlFlow::Continue(()));
        }
        (self.witness, self.exact) = (Some(x.clone()), truth.exact);
        Ok(ControlFlow::Break(()))
    }

    fn visit_all(
        mut self,
        machine: &mut Machine,
        predicate: &Value,
        values: impl Iterator<Item = Value>,
    ) -> Eval<Truth> {
        for value in values {
            if self.visit(machine, predicate, &value)?.is_break() {
                break;
            }
        }
        Ok(self.truth())
    }

    fn truth(&self) -> Truth {
        Truth::exactly(self.witness.is_some() == self.decisive).given(self.exact)
    }
}

impl Machine<'_> {
    /// Beyond this, it pays to let the solver skip values.
    pub const LONGEST_PLAIN_LOOP: usize = 1 << 16;

    /// A junction whose left side is inexact or has no value. For `∨`, the first row that fits:
    ///
    /// | The sides                       | The result      |
    /// |---------------------------------|-----------------|
    /// | either must end the evaluation  | that stop       |
    /// | the right is exactly true       | exactly true    |
    /// | either leans towards true       | inexactly true  |
    /// | either has no value             | that stop       |
    /// | both are or lean towards false  | inexactly false |
    #[cold]
    pub(super) fn undecided_junction(
        &mut self,
        decisive: bool,
        left: Eval<Truth>,
        right: &Code,
        frame: Frame,
    ) -> Eval<Answer> {
        if let Err(stop) = &left
            && !stop.is_recoverable()
        {
            return Err(stop.clone());
        }
        let truth = match (left, self.eval(right, frame).and_then(Answer::truth)) {
            (_, Err(stop)) if !stop.is_recoverable() => return Err(stop),
            (_, Ok(right)) if right == Truth::exactly(decisive) => right,
            (Ok(side), _) | (_, Ok(side)) if side.value == decisive => Truth::inexactly(decisive),
            (Err(stop), _) | (_, Err(stop)) => return Err(stop),
            (Ok(_), Ok(_)) => Truth::inexactly(!decisive),
        };
        Ok(truth.map(Value::Bool))
    }

    #[inline(never)]
    pub(super) fn negation(&mut self, inner: &Code, frame: Frame) -> Eval<Answer> {
        self.cutoff.negate();
        let result = self.eval(inner, frame);
        self.cutoff.negate();
        Ok(result?.truth()?.map(|value| Value::Bool(!value)))
    }

    #[inline(never)]
    pub(super) fn quantifier(&mut self, quantify: &Quantify, frame: Frame) -> Eval<Answer> {
        let (search, mut exact) = (Search::new(quantify.decisive), true);
        let predicate = self.eval(&quantify.predicate, frame)?.into_part(&mut exact);
        let (Source::Elements(source, _) | Source::Below(source) | Source::Domain(source)) =
            &quantify.source;
        let source = self.eval(source, frame)?.into_part(&mut exact);
        let truth = match &quantify.source {
            Source::Elements(_, None) => {
                search.visit_all(self, &predicate, source.items()?.iter().cloned())?
            }
            Source::Elements(_, Some(domain)) => {
                let domain = self.eval(domain, frame)?.into_part(&mut exact);
                let items =
                    self.compute(|cx| cx.admitted(domain.as_domain()?, source.items()?.to_vec()))?;
                search.visit_all(self, &predicate, items.into_part(&mut exact).into_iter())?
            }
            Source::Below(_) => match source.count()? {
                count @ ..=Self::LONGEST_PLAIN_LOOP => {
                    search.visit_all(self, &predicate, (0..count).map(Value::from))?
                }
                _ => {
                    self.search(
                        &Integers::fin(source.integer()?).into(),
                        &predicate,
                        search.decisive,
                    )?
                    .0
                }
            },
            Source::Domain(_) => {
                self.search(source.as_domain()?, &predicate, search.decisive)?
                    .0
            }
        };
        Ok(truth.given(exact).map(Value::Bool))
    }

    /// `∃` if `decisive` and otherwise `∀`, with the first value that decides it.
    pub fn search(
        &mut self,
        domain: &Domain,
        predicate: &Value,
        decisive: bool,
    ) -> Eval<(Truth, Option<Value>)> {
        let (mut search, goal) = (Search::new(decisive), Goal::new(Some(predicate), decisive));
        let scanned = crate::solve::scan(self, domain, goal, &mut |machine, value, _| {
            search.visit(machine, predicate, value)
        });
        let scanned =
            scanned.map(|coverage| (search.truth().given(coverage.exact), search.witness));
        let is_open = match &scanned {
            Ok((truth, _)) => !truth.exact,
            Err(stop) => stop.limit() == Some(Limit::CollectionSize),
        };
        if is_open
            && domain.of_kind::<Functions>().is_some()
            && let Some(found) = crate::solve::witness(self, domain, predicate, decisive)?
        {
            return Ok(found);
        }
        scanned
    }
}
