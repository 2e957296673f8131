//! `α ≃ β` for finite types. Every bijection is of size 0.

use itertools::Itertools;

use super::{Functions, Proofs};
use crate::value::{Cardinality, Context, Domain, Eval, Kind, Listing, Syntax, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bijections(pub Domain, pub Domain);

impl Kind for Bijections {
    fn weight(&self) -> u64 {
        1 + self.0.weight() + self.1.weight()
    }

    fn cardinality(&self) -> Cardinality {
        Cardinality::Unclear
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(true)
    }

    fn list(&self, cx: &mut Context, _: Option<u64>) -> Eval<Listing> {
        let (sources, targets) = (cx.finite_elements(&self.0)?, cx.finite_elements(&self.1)?);
        let mut values = Vec::new();
        if sources.len() == targets.len() {
            cx.reserve_listing((1..=sources.len()).fold(1, usize::saturating_mul))?;
            for images in targets.into_iter().permutations(sources.len()) {
                cx.spend(sources.len() as u64)?;
                let pairs: Vec<_> = sources.iter().cloned().zip(images).collect();
                let inverse = pairs.iter().map(|(a, b)| (b.clone(), a.clone())).collect();
                let [forward, backward] = [pairs, inverse].map(|own| Value::function(own, None));
                values.push(Value::tuple(vec![
                    forward,
                    backward,
                    Value::Unit,
                    Value::Unit,
                ]));
            }
        }
        Ok(Listing::whole(values))
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        let [forward, backward] = [(&self.0, &self.1), (&self.1, &self.0)].map(|(from, to)| {
            let (arguments, results) = (from.clone(), to.clone().into());
            Domain::from(Functions { arguments, results })
        });
        let fields = [forward, backward, Proofs(true).into(), Proofs(true).into()];
        Ok(Syntax::bracketed(
            "⟨",
            fields.into_iter().zip(value.parts()),
            "⟩",
        ))
    }
}
