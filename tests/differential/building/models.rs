//! The search for models, which skips symmetric copies, against all tables of an operation.

use std::fmt;

use itertools::{Itertools, iproduct};

use super::{judgement, reports};
use crate::property::{Choices, Property};

const LARGEST: usize = 3;

enum Term {
    Variable(usize),
    Product(Box<[Term; 2]>),
}

impl Term {
    fn generate(choices: &mut Choices, depth: u32) -> Self {
        match depth == 0 || choices.below(4) == 0 {
            true => Term::Variable(choices.below(3)),
            false => Term::Product([(); 2].map(|()| Term::generate(choices, depth - 1)).into()),
        }
    }

    fn at(&self, table: &[usize], point: [usize; 3]) -> usize {
        match self {
            Term::Variable(own) => point[*own],
            Term::Product(sides) => {
                table[sides[0].at(table, point) * table.len().isqrt() + sides[1].at(table, point)]
            }
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Term::Variable(own) => f.write_str(["x", "y", "z"][*own]),
            Term::Product(sides) => write!(f, "({} * {})", sides[0], sides[1]),
        }
    }
}

/// A law, and one that is said to follow from it.
struct Implication([[Term; 2]; 2]);

impl Implication {
    fn least_counterexample(&self) -> Option<usize> {
        (1..=LARGEST).find(|&order| {
            (0..order * order)
                .map(|_| 0..order)
                .multi_cartesian_product()
                .any(|table| {
                    let holds = |[left, right]: &[Term; 2]| {
                        iproduct!(0..order, 0..order, 0..order)
                            .all(|own| left.at(&table, own.into()) == right.at(&table, own.into()))
                    };
                    holds(&self.0[0]) && !holds(&self.0[1])
                })
        })
    }
}

impl fmt::Display for Implication {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [[a, b], [c, d]] = &self.0;
        write!(
            f,
            "(α : Type) [Magma α] (h : ∀ x y z : α, {a} = {b}) (x y z : α) : {c} = {d}"
        )
    }
}

#[test]
fn the_least_model_is_found() {
    let class = "class Magma (α : Type) extends Mul α\n";
    let generate = |_, choices: &mut Choices| {
        Implication([(); 2].map(|()| [2, 2].map(|depth| Term::generate(choices, depth))))
    };
    let judge = |cases: &[Implication]| {
        let all = reports(
            class,
            cases.iter().map(Implication::to_string),
            &format!("--bound {LARGEST}"),
        );
        let judge = |(case, report): (&Implication, _)| {
            let least = case
                .least_counterexample()
                .map(|order| format!("Fin {order}"));
            judgement(
                report,
                report["counterexample"]["α"].as_str() == least.as_deref(),
                least,
            )
        };
        cases.iter().zip(&all).map(judge).collect()
    };
    Property {
        cases: 60,
        generate: &generate,
        judge: &judge,
        least_share_confirmed: 1.0,
    }
    .check();
}
