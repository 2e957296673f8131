//! Inductive predicates with circular rules, against the least fixed point by iteration.

use std::collections::BTreeSet;
use std::fmt;

use itertools::iproduct;

use super::{judgement, reports};
use crate::property::{Choices, Judgement, Property};

const POINTS: usize = 4;

/// Below 3 it is that variable, and otherwise a point.
type Atom = [usize; 2];

/// Each rule is its conclusion, and then its premises.
struct Rules(Vec<Vec<Atom>>);

impl Rules {
    fn generate(choices: &mut Choices) -> Self {
        let rule = |at: usize| {
            let (premises, terms) = if at < 2 {
                (0, 3..3 + POINTS)
            } else {
                (1 + choices.below(2), 0..5)
            };
            let mut term = || terms.start + choices.below(terms.len());
            (0..=premises).map(|_| [term(), term()]).collect()
        };
        Self((0..5).map(rule).collect())
    }

    fn closure(&self) -> BTreeSet<Atom> {
        let mut facts = BTreeSet::new();
        for (_, rule, a, b, c) in
            iproduct!(0..POINTS * POINTS, &self.0, 0..POINTS, 0..POINTS, 0..POINTS)
        {
            let instance = |atom: &Atom| {
                atom.map(|own| [a, b, c].get(own).map_or_else(|| own - 3, |own| *own))
            };
            if rule[1..].iter().all(|own| facts.contains(&instance(own))) {
                facts.insert(instance(&rule[0]));
            }
        }
        facts
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "inductive R : Fin {POINTS} → Fin {POINTS} → Prop")?;
        for (at, rule) in self.0.iter().enumerate() {
            let atoms = rule
                .iter()
                .rev()
                .map(|atom| atom.map(|own| ["a", "b", "c", "0", "1", "2", "3"][own]));
            let atoms: Vec<_> = atoms.map(|[x, y]| format!("R {x} {y}")).collect();
            writeln!(
                f,
                "  | r{at} (a b c : Fin {POINTS}) : {}",
                atoms.join(" → ")
            )?;
        }
        Ok(())
    }
}

#[test]
fn a_predicate_is_the_least_fixed_point_of_its_rules() {
    let judge = |cases: &[Rules]| {
        let renamed = cases
            .iter()
            .enumerate()
            .map(|(at, own)| own.to_string().replace("R ", &format!("R{at} ")));
        // As a test, under a negation, and as a source of values for the solver.
        let statements = (0..cases.len()).flat_map(|at| {
            [
                format!("(a b : Fin {POINTS}) (h : R{at} b a) : 0 < 1"),
                format!("(a b : Fin {POINTS}) (h : ¬R{at} a b) : 0 < 1"),
                format!("(l : List (Fin {POINTS})) (h : ∃ a b, l = [a, b] ∧ R{at} a b) : 0 < 1"),
            ]
        });
        let all = reports(&renamed.collect::<String>(), statements, "--bound 6");
        let judge = |(rules, own): (&Rules, &[serde_json::Value])| {
            let count = rules.closure().len();
            let counts = [count, POINTS * POINTS - count, count];
            Judgement::of_all(
                own.iter()
                    .zip(counts)
                    .map(|(own, count)| judgement(own, own["cases"] == count, count)),
            )
        };
        cases.iter().zip(all.chunks(3)).map(judge).collect()
    };
    let generate = |_, choices: &mut Choices| Rules::generate(choices);
    Property {
        cases: 30,
        generate: &generate,
        judge: &judge,
        least_share_confirmed: 1.0,
    }
    .check();
}
