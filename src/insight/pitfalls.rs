//! Finds the junk values, such as `2 - 3 = 0` and `1 / 0 = 0`, that took part in a counterexample.
//!
//! The case is evaluated again in a copy of the program in which the operation refuses to give its
//! junk value. If the case can then no longer be decided, it took part.

use std::time::Duration;

use crate::eval::{Cutoff, Machine, Runtime};
use crate::export::{Binder, Claim, Export, FIRST_RESERVED_ID, Term, Ty, VarId};
use crate::ops::{self, Junk};
use crate::search::Engine;
use crate::value::{Cause, Value};

const MOST_WORK: Duration = Duration::from_secs(2);

struct Pitfall {
    what: &'static str,
    junk: Junk,
    /// From the operation's arguments and its result.
    is_junk: fn(&[Term], Term) -> Term,
    /// Definitions use it on purpose too often for a note to help.
    is_ignored_in_definitions: bool,
}

fn is_zero(term: &Term) -> Term {
    Term::op(&ops::EQ, [term.clone(), Term::Nat("0".into())])
}

const PITFALLS: [Pitfall; 4] = [
    Pitfall {
        what: "truncated subtraction (a - b is 0 in ℕ when a < b)",
        junk: Junk::Truncated,
        is_junk: |arguments, _| Term::op(&ops::NAT_LT, arguments),
        is_ignored_in_definitions: false,
    },
    Pitfall {
        what: "division by zero (x / 0 is 0, and x % 0 is x)",
        junk: Junk::DivisionByZero,
        is_junk: |arguments, _| is_zero(&arguments[arguments.len() - 1]),
        is_ignored_in_definitions: false,
    },
    Pitfall {
        what: "a division of whole numbers that rounds down",
        junk: Junk::Rounded,
        is_junk: |arguments, _| {
            let is_exact = Term::Or(
                is_zero(&arguments[1]).into(),
                is_zero(&Term::op(&ops::INT_EMOD, arguments)).into(),
            );
            Term::Not(is_exact.into())
        },
        is_ignored_in_definitions: true,
    },
    Pitfall {
        what: "`sInf` or `sSup` of a set that is empty or unbounded (it is 0)",
        junk: Junk::NoExtremum,
        is_junk: |arguments, result| {
            Term::Not(
                Term::Apply(arguments[arguments.len() - 1].clone().into(), result.into()).into(),
            )
        },
        is_ignored_in_definitions: false,
    },
];

impl Pitfall {
    /// Makes the operations in `term` stop at junk. New variables count down from `next`.
    fn guard(&self, term: &mut Term, next: &mut u32) {
        term.rewrite(&mut |term| {
            let Term::Op(op, arguments) = term else {
                return;
            };
            if !op.junk.contains(&self.junk) {
                return;
            }
            let mut bindings = Vec::new();
            let mut bind = |value: Term| {
                *next -= 1;
                bindings.push((
                    Binder {
                        id: VarId(*next),
                        ty: Ty::Any,
                    },
                    value,
                ));
                Term::Var(VarId(*next))
            };
            let arguments: Vec<_> = arguments.drain(..).map(&mut bind).collect();
            let result = bind(Term::op(op, arguments.clone()));
            let is_junk = (self.is_junk)(&arguments, result.clone());
            let body = Term::If(
                is_junk.into(),
                Term::Unsupported(self.what.into()).into(),
                result.into(),
            );
            *term = bindings.into_iter().rfold(body, |body, (binder, value)| {
                Term::Let(binder, value.into(), body.into())
            });
        });
    }

    fn note(
        &self,
        engine: &Engine,
        export: &Export,
        claim: &Claim,
        values: &[Value],
    ) -> Option<String> {
        let mut next = FIRST_RESERVED_ID;
        let hypotheses = claim
            .hypotheses
            .iter()
            .map(|hypothesis| &hypothesis.formula);
        let mut terms: Vec<_> = hypotheses
            .chain([&claim.conclusion])
            .map(|formula| formula.term())
            .collect();
        terms
            .iter_mut()
            .for_each(|term| self.guard(term, &mut next));
        let mut definitions = export.definitions.clone();
        for definition in definitions
            .iter_mut()
            .filter(|_| !self.is_ignored_in_definitions)
        {
            self.guard(&mut definition.body, &mut next);
        }
        if next == FIRST_RESERVED_ID {
            return None;
        }
        let (runtime, budget) = (Runtime::new(&definitions), engine.budget());
        budget.set(MOST_WORK);
        let mut machine = Machine::new(&runtime, &budget, Cutoff::default());
        let scope: Vec<_> = claim
            .variables
            .iter()
            .map(|variable| variable.binder.id)
            .collect();
        // A closure belongs to the program that made it.
        let values = values.iter().all(Value::is_ground).then_some(values)?;
        terms.iter().find_map(|term| {
            match machine
                .run(&runtime.load(term, &scope), values)
                .err()?
                .cause()
            {
                Cause::Unsupported(what, path) if what == self.what => {
                    let place = path
                        .first()
                        .map(|id| format!(", in `{}`", definitions[id.index()].name));
                    Some(format!(
                        "the smallest failure involves {what}{}",
                        place.unwrap_or_default()
                    ))
                }
                _ => None,
            }
        })
    }
}

pub(super) fn find(
    engine: &Engine,
    export: &Export,
    claim: &Claim,
    values: &[Value],
) -> Vec<String> {
    PITFALLS
        .iter()
        .filter_map(|pitfall| pitfall.note(engine, export, claim, values))
        .collect()
}
