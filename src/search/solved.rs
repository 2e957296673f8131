//! Finds the values of a loop over a variable with coordinates, by solving the hypotheses for them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::walk::Walker;
use crate::domain::{coordinates, unknown_point};
use crate::eval::Machine;
use crate::plan::{Equations, Step};
use crate::solve::{self, Free};
use crate::value::{Answer, Domain, Eval, Listing, Stop, Value};

impl Walker<'_, '_> {
    /// Nothing if the variable is not one to solve for.
    pub(super) fn solved(
        &mut self,
        variable: usize,
        domain: &Domain,
        free: &Free,
    ) -> Eval<Option<Answer<Arc<Listing>>>> {
        let (region, axis) = (self.layer.region, &self.layer.region.axes[variable]);
        let (Some(Equations { steps, inputs }), None) =
            (&region.plan.equations[variable], axis.ends)
        else {
            return Ok(None);
        };
        let inputs = Value::tuple(
            inputs
                .iter()
                .map(|own| self.assignment[*own].clone())
                .collect(),
        );
        self.machine.traverse(inputs.weight())?;
        let key = if let Free::UpTo(cap) = free {
            Some((domain.clone(), *cap, Some(inputs)))
        } else {
            None
        };
        if let Some((_, listing)) = axis
            .last_built
            .lock()
            .as_ref()
            .filter(|own| Some(&own.0) == key.as_ref())
        {
            return Ok(Some(Answer::exactly(listing.clone())));
        }
        let smallest = self
            .machine
            .compute(|cx| match coordinates(cx, domain, None)?.is_empty() {
                true => Ok(None),
                false => cx.list(domain, Some(0)).map(Some),
            });
        let Some(smallest) = smallest?.value else {
            return Ok(None);
        };
        let mut assignment = self.assignment.clone();
        let found = solve::points(
            &mut self.machine,
            domain,
            free,
            &mut |machine, value, unknowns| {
                assignment[variable] = value;
                // The variables that could not be given a value, or only an inexact one.
                let mut lost = Vec::new();
                for (at, read) in steps {
                    let step = &region.plan.steps[*at];
                    let mut take = |machine: &mut Machine| match step {
                        Step::Fix(_, own) | Step::Test(own) => machine.run(&own.code, &assignment),
                        Step::Loop(own, _) | Step::Draw(own, _) => {
                            let Answer {
                                value: domain,
                                exact,
                            } = machine.run(&region.plan.domains[*own].code, &assignment)?;
                            let made = machine.compute(|cx| {
                                unknown_point(cx, domain.as_domain()?, unknowns)?
                                    .ok_or_else(Stop::undefined)
                            });
                            Ok(made?.given(exact))
                        }
                    };
                    let is_ready = !lost.iter().any(|own| read.contains(own));
                    match (
                        step.variable(),
                        if is_ready {
                            machine.speculate(&mut take)?
                        } else {
                            None
                        },
                    ) {
                        (None, Some(Value::Bool(false))) => return Ok(false),
                        (Some(own), Some(value)) => assignment[own] = value,
                        (own, _) => lost.extend(own),
                    }
                }
                Ok(true)
            },
        )?;
        axis.is_solved.fetch_or(found.value.complete, Relaxed);
        let found = found.map(|own| {
            Arc::new(Listing {
                restrictions: smallest.restrictions.clone(),
                ..own
            })
        });
        if let (Some(key), true) = (key, found.exact) {
            *axis.last_built.lock() = Some((key, found.value.clone()));
        }
        Ok(Some(found))
    }
}
