//! What each hypothesis does: whether the statement fails without it, and whether it leaves no case.

use std::ops::ControlFlow;

use serde::Serialize;

use super::{Scanner, Witness};
use crate::export::{Claim, Form, Formula, Statement, Term};
use crate::plan::Range;
use crate::value::Truth;

#[derive(Clone, Debug, Serialize)]
pub struct Need {
    pub name: String,
    pub text: String,
    /// A case that meets the other hypotheses, and in which the conclusion is false.
    pub witness: Option<Witness>,
    /// Without a witness, whether the whole range was searched for one.
    pub finished: bool,
}

impl Need {
    pub fn sentence(&self) -> String {
        match (&self.witness, self.finished) {
            (Some(witness), _) => format!("needed, as {} shows", witness.text()),
            (None, true) => "no case in this range needs it".into(),
            (None, false) => "no case that needs it was found before a limit".into(),
        }
    }
}

/// The first hypothesis that no case meets together with those before it.
#[derive(Clone, Debug, Serialize)]
pub struct Vacuity {
    pub name: String,
    pub text: String,
    /// A case that meets those before it, unless there are none.
    pub survivor: Option<Witness>,
}

impl Vacuity {
    pub fn sentence(&self) -> String {
        match &self.survivor {
            Some(case) => format!(
                "`{}` removes the last cases, such as {}",
                self.text,
                case.text()
            ),
            None => format!("no case meets `{}`", self.text),
        }
    }
}

/// A small case that refutes `claim`, and whether the search was finished.
fn refute(scanner: &Scanner, claim: Claim, range: &Range) -> (Option<Witness>, bool) {
    let statement = Statement {
        claims: vec![claim],
        ..scanner.statement.clone()
    };
    let budget = scanner.budget();
    for range in Scanner::stages(range) {
        let mut witness = None;
        let ended = scanner.engine.each_case(
            &budget,
            &statement,
            &range,
            |inspector, _, values, truth| {
                if truth == Truth::exactly(false) {
                    Witness::offer(&mut witness, inspector, values);
                }
                ControlFlow::Continue(())
            },
        );
        if witness.is_some() || ended.is_err() {
            return (witness, ended.is_ok());
        }
    }
    (None, true)
}

pub(super) fn needs(scanner: &Scanner, range: &Range) -> Vec<Need> {
    let mut needs: Vec<Need> = Vec::new();
    for claim in &scanner.statement.claims {
        for (at, hypothesis) in claim.hypotheses.iter().enumerate() {
            let (name, text) = (hypothesis.name.clone(), hypothesis.formula.text.clone());
            // Claims share hypotheses, and it is enough that one of them needs it.
            let known = needs
                .iter()
                .position(|need| need.name == name && need.text == text);
            if known.is_some_and(|known| needs[known].witness.is_some()) {
                continue;
            }
            let mut outside = claim.clone();
            outside.hypotheses[at].formula.form = Form::Not(hypothesis.formula.clone().into());
            let (witness, finished) = refute(scanner, outside, range);
            match known {
                Some(known) => {
                    needs[known].witness = witness;
                    needs[known].finished &= finished;
                }
                None => needs.push(Need {
                    name,
                    text,
                    witness,
                    finished,
                }),
            }
        }
    }
    needs
}

pub(super) fn vacuity(scanner: &Scanner, range: &Range) -> Option<Vacuity> {
    let claim = scanner.statement.claims.first()?;
    let mut survivor = None;
    for (at, hypothesis) in claim.hypotheses.iter().enumerate() {
        let partial = Claim {
            hypotheses: claim.hypotheses[..=at].to_vec(),
            conclusion: Formula {
                text: "False".into(),
                form: Form::Atom(Term::Bool(false), Vec::new()),
            },
            ..claim.clone()
        };
        match refute(scanner, partial, range) {
            (None, finished) => {
                let (name, text) = (hypothesis.name.clone(), hypothesis.formula.text.clone());
                return finished.then_some(Vacuity {
                    name,
                    text,
                    survivor,
                });
            }
            (case, _) => survivor = case,
        }
    }
    None
}
