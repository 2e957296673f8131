//! Functions. One on a finite type is as large as its largest value.

use fastrand::Rng;
use itertools::Itertools;

use super::{Booleans, Carrier, Integers};
use crate::value::Precedence::{Binder, Term};
use crate::value::{
    Cardinality, Context, Domain, Eval, Kind, Listing, Restriction, Stop, Syntax, Value,
};

pub(super) static ALMOST_CONSTANT: Restriction =
    Restriction(|_| "almost constant functions".into());

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Functions {
    pub arguments: Domain,
    /// A domain, or a function that gives one for each argument.
    pub results: Value,
}

impl Functions {
    pub fn results_at(&self, cx: &mut Context, argument: &Value) -> Eval<Domain> {
        match &self.results {
            Value::Domain(constant) => Ok(constant.clone()),
            family => cx.apply(family, argument.clone())?.as_domain().cloned(),
        }
    }

    /// On an infinite type: the functions that are constant but for finitely many exceptions. Each
    /// exception adds to the size 1 more than the sizes of its argument and value.
    fn list_almost_constant(&self, cx: &mut Context, bound: u64) -> Eval<Listing> {
        let Value::Domain(results) = &self.results else {
            return Err(Stop::unsupported("dependent functions on an infinite type"));
        };
        // On a finite type one function would have several such forms, and equality would be wrong.
        if !self.arguments.is_infinite(cx)? {
            return Err(Stop::unsupported(
                "functions on a type that may or may not be finite",
            ));
        }
        cx.restrictions.add(&ALMOST_CONSTANT);
        let arguments = cx.list(&self.arguments, Some(bound))?;
        let results = cx.list(results, Some(bound))?;
        let mut values = Vec::new();
        for (size, otherwise) in &results.values {
            let others = results.values.iter().filter(|other| other.1 != *otherwise);
            let mut tables = vec![(*size, Vec::new())];
            for (argument_size, argument) in &arguments.values {
                for known in 0..tables.len() {
                    for (result_size, result) in others.clone() {
                        let size = tables[known].0 + 1 + argument_size + result_size;
                        if size > bound {
                            break;
                        }
                        let exception = (argument.clone(), result.clone());
                        let entries = [&tables[known].1[..], &[exception]].concat();
                        cx.push_listed(&mut tables, (size, entries))?;
                    }
                    cx.spend(1)?;
                }
            }
            for (size, entries) in tables {
                let function = Value::function(entries, Some(otherwise.clone()));
                cx.push_listed(&mut values, (size, function))?;
            }
        }
        Ok(Listing::new(values, false))
    }

    /// An operation on a carrier, in words that core Lean reads and `decide` evaluates.
    fn print_table(&self, cx: &mut Context, order: usize, function: &Value) -> Eval<Syntax> {
        let (rows, mut results) = (
            cx.map(0..order, |cx, x| cx.apply(function, x.into()))?,
            Vec::new(),
        );
        for x in 0..order {
            results.push(self.results_at(cx, &x.into())?);
        }
        let is_set = |own: &Domain| {
            own.of_kind::<Self>()
                .is_some_and(|own| own.arguments == self.arguments && own.is_set())
        };
        if results.iter().all(is_set) {
            let mut pairs = Vec::new();
            for (x, y) in (0..order).cartesian_product(0..order) {
                pairs.extend(cx.test(&rows[x], &y.into())?.then(|| format!("({x}, {y})")));
            }
            return Ok(Syntax::new(
                Binder,
                format!("fun x y => (x, y) ∈ [{}]", pairs.join(", ")),
            ));
        }

        let table = Syntax::bracketed("Vector.get #v[", results.into_iter().zip(&rows), "]");
        Ok(table.with_precedence(Term))
    }

    fn is_set(&self) -> bool {
        self.results == Value::Domain(Booleans::Prop.into())
    }

    /// `fun x => x = 0 ∨ x = 2`
    fn print_members<'v>(&self, members: impl Iterator<Item = &'v Value>) -> Syntax {
        let syntax = members.fold(None, |before: Option<Syntax>, member| {
            let before = before.map_or(Syntax::new(Binder, "fun x => "), |own| own.text(" ∨ "));
            Some(before.text("x = ").part(&self.arguments, member, Term))
        });
        syntax.unwrap_or(Syntax::new(Binder, "fun _ => False"))
    }
}

impl Kind for Functions {
    fn weight(&self) -> u64 {
        1 + self.arguments.weight() + self.results.weight()
    }

    fn cardinality(&self) -> Cardinality {
        Cardinality::Unclear
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(true)
    }

    fn admits_all(&self) -> bool {
        true
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let Some(arguments) = cx.elements(&self.arguments)? else {
            return bound.map_or(Ok(Listing::default()), |n| self.list_almost_constant(cx, n));
        };
        let mut choices = Vec::new();
        for argument in &arguments {
            let results = self.results_at(cx, argument)?;
            choices.push(cx.list(&results, bound)?);
        }
        let counts = choices.iter().map(|listing| listing.values.len());
        let count = counts.fold(1, usize::saturating_mul);
        cx.reserve_listing(count)?;
        let mut values = Vec::with_capacity(count);
        // The digits of the index, in mixed radix, choose the results.
        for mut index in 0..count {
            cx.spend(arguments.len() as u64)?;
            let (mut largest, mut entries) = (0, Vec::with_capacity(arguments.len()));
            for (argument, listing) in arguments.iter().zip(&choices).rev() {
                let (size, result) = &listing.values[index % listing.values.len()];
                index /= listing.values.len();
                largest = largest.max(*size);
                entries.push((argument.clone(), result.clone()));
            }
            values.push((largest, Value::function(entries, None)));
        }
        Ok(Listing::new(values, choices.iter().all(|own| own.complete)))
    }

    fn sample(&self, cx: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        if rng.u8(..3) > 0
            && let quasi @ Some(_) = self.sample_quasi(cx, size, rng)?
        {
            return Ok(quasi);
        }
        let listing = cx.list(&self.clone().into(), Some(size / 2 + 1))?;
        Ok(rng.choice(&listing.values).map(|(_, value)| value.clone()))
    }

    /// With one exception less, or one value simpler.
    fn simpler(&self, cx: &mut Context, function: &Value) -> Eval<Vec<Value>> {
        if let Value::Quasi(pieces) = function {
            return self.simpler_quasi(cx, pieces);
        }
        let (entries, otherwise) = function.entries().unwrap_or_default();
        let mut found = Vec::new();
        for (at, (argument, result)) in entries.iter().enumerate() {
            let results = self.results_at(cx, argument)?;
            for simpler in otherwise
                .iter()
                .cloned()
                .chain(cx.simpler(&results, result)?)
            {
                cx.reserve(entries.len())?;
                let mut changed = entries.clone();
                changed[at].1 = simpler;
                changed.retain(|(_, own)| Some(own) != otherwise.as_ref());
                found.push(Value::function(changed, otherwise.clone()));
            }
        }
        Ok(found)
    }

    fn print(&self, cx: &mut Context, function: &Value) -> Eval<Syntax> {
        let (entries, otherwise) = match function.entries() {
            Some(table) => table,
            None if let Value::Quasi(pieces) = function => return self.print_quasi(pieces),
            None => {
                let arguments = cx.finite_elements(&self.arguments)?;
                let results = cx.map(&arguments, |cx, x| cx.apply(function, x.clone()))?;
                (arguments.into_iter().zip(results).collect(), None)
            }
        };
        let mut rows = Vec::new();
        for (input, output) in &entries {
            rows.push((input, (self.results_at(cx, input)?, output)));
        }
        let last = match &otherwise {
            Some(otherwise) => (self.results.as_domain()?.clone(), otherwise),
            None if self.is_set() => {
                let members = entries.iter().filter(|entry| entry.1 == Value::Bool(true));
                return Ok(self.print_members(members.map(|entry| &entry.0)));
            }
            None if let Some(Carrier(order)) = self.arguments.of_kind() => {
                return self.print_table(cx, *order, function);
            }
            None if self.arguments.of_kind::<Integers>().is_some() => {
                cx.has_printed_vector = true;
                return Ok(Syntax::bracketed(
                    "![",
                    rows.into_iter().map(|row| row.1),
                    "]",
                ));
            }
            None if let Some((_, last)) = rows.pop() => last,
            None => return Ok(Syntax::atom("nofun")),
        };
        let mut syntax = Syntax::new(
            Binder,
            if rows.is_empty() {
                "fun _ => "
            } else {
                "fun x => "
            },
        );
        for (input, (results, output)) in rows {
            syntax = syntax.text("if x = ").part(&self.arguments, input, Term);
            syntax = syntax
                .text(" then ")
                .part(&results, output, Term)
                .text(" else ");
        }
        Ok(syntax.part(&last.0, last.1, Binder))
    }
}
