//! Lists functions and bijections.

use std::sync::Arc;

use super::{Domain, Listing};
use crate::eval::{Eval, Machine, Stop};
use crate::value::Value;

impl Machine<'_> {
    /// A function on a finite type is as large as its largest value.
    pub(super) fn list_functions(
        &mut self,
        domain: &Arc<Domain>,
        codomain: &Value,
        bound: Option<u64>,
    ) -> Eval<Listing> {
        let Some(arguments) = self.elements(domain)? else {
            return match (codomain, bound) {
                (_, None) => Ok(Listing::default()),
                (Value::Domain(results), Some(bound)) => {
                    self.list_almost_constant(domain, results, bound)
                }
                _ => Err(Stop::unsupported("dependent functions on an infinite type")),
            };
        };
        let mut choices = Vec::new();
        for argument in &arguments {
            let results = self.codomain(codomain, argument)?;
            choices.push(self.list(&results, bound)?);
        }
        let count = choices
            .iter()
            .fold(1usize, |n, listing| n.saturating_mul(listing.values.len()));
        self.reserve_listing(count)?;
        let mut values = Vec::with_capacity(count);
        for mut index in 0..count {
            self.spend(arguments.len() as u64)?;
            let (mut largest, mut entries) = (0, Vec::with_capacity(arguments.len()));
            for (argument, listing) in arguments.iter().zip(&choices).rev() {
                let (size, result) = &listing.values[index % listing.values.len()];
                index /= listing.values.len();
                largest = largest.max(*size);
                entries.push((argument.clone(), result.clone()));
            }
            values.push((largest, Value::function(entries, None)));
        }
        Ok(Listing::new(
            values,
            choices.iter().all(|listing| listing.complete),
        ))
    }

    /// On an infinite type: the functions that are constant but for finitely many exceptions. Each
    /// exception adds to the size 1 more than the sizes of its argument and value.
    fn list_almost_constant(
        &mut self,
        domain: &Arc<Domain>,
        codomain: &Arc<Domain>,
        bound: u64,
    ) -> Eval<Listing> {
        // On a finite type one function would have several such forms, and equality would be wrong.
        if !self.is_infinite(domain)? {
            return Err(Stop::unsupported(
                "functions on a type that may or may not be finite",
            ));
        }
        self.restrictions.almost_constant_functions = true;
        let (arguments, results) = (
            self.list(domain, Some(bound))?,
            self.list(codomain, Some(bound))?,
        );
        let mut values = Vec::new();
        for (size, otherwise) in &results.values {
            let mut tables = vec![(*size, Vec::new())];
            for (argument_size, argument) in &arguments.values {
                for known in 0..tables.len() {
                    for (result_size, result) in results.values.iter().filter(|r| r.1 != *otherwise)
                    {
                        let size = tables[known].0 + 1 + argument_size + result_size;
                        if size > bound {
                            break;
                        }
                        let entries =
                            [&tables[known].1[..], &[(argument.clone(), result.clone())]].concat();
                        self.push_listed(&mut tables, (size, entries))?;
                    }
                    self.spend(1)?;
                }
            }
            for (size, entries) in tables {
                self.push_listed(
                    &mut values,
                    (size, Value::function(entries, Some(otherwise.clone()))),
                )?;
            }
        }
        Ok(Listing::new(values, false))
    }

    /// Every bijection is of size 0.
    pub(super) fn list_bijections(
        &mut self,
        from: &Arc<Domain>,
        to: &Arc<Domain>,
    ) -> Eval<Listing> {
        let (sources, targets) = (self.finite_elements(from)?, self.finite_elements(to)?);
        let mut values = Vec::new();
        if sources.len() == targets.len() {
            self.reserve_listing((1..=sources.len()).fold(1, usize::saturating_mul))?;
            for images in itertools::Itertools::permutations(targets.into_iter(), sources.len()) {
                self.spend(sources.len() as u64)?;
                let pairs: Vec<_> = sources.iter().cloned().zip(images).collect();
                let inverse = pairs.iter().map(|(a, b)| (b.clone(), a.clone())).collect();
                let [forward, backward] =
                    [pairs, inverse].map(|entries| Value::function(entries, None));
                values.push((
                    0,
                    Value::tuple(vec![forward, backward, Value::Unit, Value::Unit]),
                ));
            }
        }
        Ok(Listing::new(values, true))
    }
}
