//! What a witness table says of one case, beside its variables.

use itertools::Itertools;

use crate::export::{Form, Formula, Variable};
use crate::search::Inspector;
use crate::value::Eval;

/// A longer proposition is named by its place rather than by its text.
const LONGEST_HEADING: usize = 60;
/// How many values of a `∀` have their witnesses shown, and how large those values may be.
const MOST_INSTANCES: usize = 8;
const LARGEST_INSTANCE: u64 = 8;

#[derive(Default)]
pub struct Cells {
    /// Headings with values.
    pub shown: Vec<(String, String)>,
    /// The disjuncts that were evaluated, with their truth.
    pub clauses: Vec<(*const Formula, bool)>,
    /// The sides of each `↔` that are true.
    pub sides: Vec<*const Formula>,
}

impl Cells {
    pub fn of<'a>(inspector: &mut Inspector<'a>, conclusion: &'a Formula) -> Self {
        let mut cells = Self::default();
        // A part that has no value in this case leaves its cells empty.
        cells.visit(inspector, conclusion).ok();
        cells
    }

    fn show(&mut self, heading: &str, value: String) {
        if self.shown.iter().all(|(own, _)| own != heading) {
            self.shown.push((heading.into(), value));
        }
    }

    fn visit<'a>(&mut self, inspector: &mut Inspector<'a>, formula: &'a Formula) -> Eval<()> {
        match &formula.form {
            Form::Atom(_, subterms) => {
                for subterm in subterms {
                    if let Ok(shown) = inspector.show(subterm)
                        && shown.value != subterm.text
                    {
                        self.show(&subterm.text, shown.value);
                    }
                }
            }
            Form::Not(inner) => self.visit(inspector, inner)?,
            Form::And(parts) => {
                for part in parts {
                    self.visit(inspector, part)?;
                    if !inspector.truth(part)?.value {
                        break;
                    }
                }
            }
            Form::Or(parts) => {
                let holding: Vec<_> = (1..)
                    .zip(parts)
                    .filter(|(_, part)| inspector.truth(part).is_ok_and(|truth| truth.value))
                    .collect();
                let holds = |number| holding.iter().any(|(own, _)| *own == number);
                let all = (1..).zip(parts);
                (self.clauses)
                    .extend(all.map(|(number, part)| (std::ptr::from_ref(part), holds(number))));
                self.show(
                    "true clauses",
                    holding.iter().map(|(number, _)| number).join(" "),
                );
                if let Some((_, part)) = holding.iter().find(|(_, part)| has_witness(part)) {
                    self.visit(inspector, part)?;
                }
            }
            Form::Implies(premise, rest) => {
                if inspector.truth(premise)?.value {
                    self.visit(inspector, rest)?;
                }
            }
            Form::Iff(left, right) => {
                for (side, place) in [(left, "left side"), (right, "right side")] {
                    let holds = inspector.truth(side)?.value;
                    let is_short = side.text.chars().count() <= LONGEST_HEADING;
                    self.show(
                        if is_short { &side.text } else { place },
                        if holds { "True" } else { "False" }.into(),
                    );
                    self.sides
                        .extend(holds.then_some(std::ptr::from_ref(&**side)));
                }
                self.visit(inspector, left)?;
                self.visit(inspector, right)?;
            }
            Form::Exists(variable, body) => {
                if let Some(witness) = inspector.witness(formula)? {
                    self.show(
                        &format!("∃ {}", variable.name),
                        inspector.print(&variable.domain, &witness)?.value,
                    );
                    inspector.under(formula, variable, witness, |inner| self.visit(inner, body))?;
                }
            }
            Form::Forall(variable, body) if has_witness(body) => {
                self.visit_each(inspector, formula, variable, body)?
            }
            Form::Forall(..) => {}
        }
        Ok(())
    }

    /// The witnesses under a `∀`, as `x ↦ witness` for its first values.
    fn visit_each<'a>(
        &mut self,
        inspector: &mut Inspector<'a>,
        quantifier: &'a Formula,
        variable: &'a Variable,
        body: &'a Formula,
    ) -> Eval<()> {
        let domain = inspector.value(&variable.domain)?.value;
        let bound = if variable.binder.ty.is_integer() {
            LARGEST_INSTANCE
        } else {
            2
        };
        let listing = inspector
            .machine
            .compute(|cx| cx.list(domain.as_domain()?, Some(bound)))?
            .value;
        let mut found: Vec<(String, Vec<String>)> = Vec::new();
        for (_, value) in &listing.values {
            let inner = inspector.under(quantifier, variable, value.clone(), |inner| {
                Self::of(inner, body)
            });
            for (heading, witness) in inner
                .shown
                .into_iter()
                .filter(|(heading, _)| heading.starts_with('∃'))
            {
                let pair = format!(
                    "{} ↦ {witness}",
                    inspector.print(&variable.domain, value)?.value
                );
                match found.iter_mut().find(|(own, _)| *own == heading) {
                    Some((_, pairs)) => pairs.push(pair),
                    None => found.push((heading, vec![pair])),
                }
            }
        }
        for (heading, pairs) in found {
            self.show(
                &format!("{heading}, for the first {}", variable.name),
                pairs.iter().take(MOST_INSTANCES).join(", "),
            );
        }
        Ok(())
    }
}

fn has_witness(formula: &Formula) -> bool {
    match &formula.form {
        Form::Exists(..) => true,
        Form::And(parts) | Form::Or(parts) => parts.iter().any(has_witness),
        Form::Implies(_, inner) | Form::Forall(_, inner) => has_witness(inner),
        Form::Iff(left, right) => has_witness(left) || has_witness(right),
        Form::Not(_) | Form::Atom(..) => false,
    }
}
