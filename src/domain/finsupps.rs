//! Finitely supported functions. As in Lean, each is its support, a function and a proof. It is as
//! large as its function.

use super::Functions;
use super::functions::ALMOST_CONSTANT;
use crate::value::{
    Cardinality, Context, Domain, Entries, Eval, Kind, Listing, Stop, Syntax, Value,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Finsupps {
    pub functions: Functions,
    pub zero: Value,
}

fn finsupp(support: Value, function: Value) -> Value {
    Value::tuple(vec![support, function, Value::Unit])
}

/// On an infinite type the function becomes a table, so that the whole can be compared.
pub fn make_finsupp(
    cx: &mut Context,
    arguments: &Domain,
    [support, function, zero]: [&Value; 3],
) -> Eval {
    if !arguments.is_infinite(cx)? {
        return Ok(finsupp(support.clone(), function.clone()));
    }
    let mut entries = Vec::new();
    for argument in support.items()? {
        let result = cx.apply(function, argument.clone())?;
        entries.push((argument.clone(), cx.ground(result)?));
    }
    Ok(Finsupps::on_infinite_type(
        entries,
        cx.ground(zero.clone())?,
    ))
}

impl Finsupps {
    /// The entries are ground, in ascending order, and none is `zero`.
    pub fn on_infinite_type(entries: Entries, zero: Value) -> Value {
        let support = Value::list(entries.iter().map(|own| own.0.clone()).collect());
        finsupp(support, Value::function(entries, Some(zero)))
    }

    /// As a sum of terms, each of which is `single` applied to an argument and its value.
    pub(super) fn print_sum(&self, cx: &mut Context, value: &Value, single: &str) -> Eval<Syntax> {
        let Functions { arguments, results } = &self.functions;
        let mut sum: Option<Syntax> = None;
        for argument in value.field(0)?.items()? {
            let result = cx.apply(value.field(1)?, argument.clone())?;
            let before = sum.map_or(Syntax::term(""), |own| own.text(" + "));
            let term = before.text(single).argument(arguments, argument);
            sum = Some(term.argument(results.as_domain()?, &result));
        }
        Ok(sum.unwrap_or(Syntax::atom("0")))
    }
}

impl Kind for Finsupps {
    fn weight(&self) -> u64 {
        1 + self.functions.weight() + self.zero.weight()
    }

    fn cardinality(&self) -> Cardinality {
        let Functions { arguments, results } = &self.functions;
        let results = results.as_domain().map(|own| own.cardinality());
        Cardinality::infinite_if(
            arguments.is_inhabited() && matches!(results, Ok(Cardinality::Infinite)),
        )
    }

    fn is_infinite(&self, cx: &mut Context) -> Eval<bool> {
        let Functions { arguments, results } = &self.functions;
        Ok(results.as_domain()?.is_infinite(cx)?
            && (arguments.is_inhabited() || !cx.list(arguments, Some(1))?.values.is_empty()))
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(true)
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let functions = cx.list(&self.functions.clone().into(), bound)?;
        // Every finitely supported function is almost constant, so only its values can be left out.
        if self.zero.is_number() {
            cx.restrictions.remove(&ALMOST_CONSTANT);
        }
        let mut values = Vec::new();
        for (size, function) in &functions.values {
            let (entries, otherwise) = function.entries().ok_or_else(Stop::undefined)?;
            if otherwise.is_none_or(|otherwise| otherwise == self.zero) {
                let support = entries.into_iter().filter(|entry| entry.1 != self.zero);
                let support = Value::list(support.map(|entry| entry.0).collect());
                values.push((*size, finsupp(support, function.clone())));
            }
        }
        Ok(Listing::new(values, functions.complete))
    }

    fn print(&self, cx: &mut Context, value: &Value) -> Eval<Syntax> {
        self.print_sum(cx, value, "Finsupp.single")
    }
}
