//! Types whose values are a fixed number of rational or real *coordinates*: those numbers themselves,
//! `ℂ`, tuples, vectors, matrices, and subtypes of these. A point is as large as its largest coordinate.

use super::{Functions, Inductive, Rationals, Reals, Wrapper, field_domain};
use crate::value::{Cause, Context, Domain, Eval, Value};

const MOST_ARGUMENTS: usize = 32;

/// Gives each coordinate, and gets the one that it replaces, if any.
type Source<'s> = dyn FnMut(Option<&Value>) -> Option<Value> + 's;

struct Builder<'s> {
    source: &'s mut Source<'s>,
    checks: Checks,
}

/// What is asked of a point for it to belong to its type.
#[derive(Clone, Copy, PartialEq)]
enum Checks {
    Nothing,
    /// The conditions of its subtypes. An unknown may stand for a fraction.
    Conditions,
    All,
}

impl Builder<'_> {
    fn build(
        &mut self,
        cx: &mut Context,
        domain: &Domain,
        old: Option<&Value>,
    ) -> Eval<Option<Value>> {
        cx.spend(1)?;
        if domain.of_kind::<Reals>().is_some() || domain.of_kind::<Rationals>().is_some() {
            // A dependent field may have more coordinates here than it had where they were counted.
            return Ok(match (self.source)(old).ok_or(Cause::Inconclusive)? {
                Value::Real(own, _) if self.checks == Checks::All => {
                    cx.admitted(domain, vec![own.into()])?.pop()
                }
                other => Some(other),
            });
        }
        if let Some(wrapper) = domain.of_kind::<Wrapper>() {
            let base = wrapper.base(cx)?;
            let Some(point) = self.build(cx, &base, old)? else {
                return Ok(None);
            };
            return Ok(
                (self.checks == Checks::Nothing || wrapper.has_proofs(cx, &point)?)
                    .then_some(point),
            );
        }
        if let Some(structure) = domain
            .of_kind::<Inductive>()
            .filter(|own| own.is_structure() && !own.has_conditions())
        {
            let mut fields = Vec::new();
            for (at, (_, description)) in structure.fields().enumerate() {
                let own = field_domain(cx, description, &fields)?;
                let Some(field) = self.build(cx, &own, old.and_then(|own| own.field(at).ok()))?
                else {
                    return Ok(None);
                };
                fields.push(field);
            }
            return Ok(Some(Value::tuple(fields)));
        }
        let Some(functions) = domain.of_kind::<Functions>() else {
            return Ok(None);
        };
        let Some(arguments) = cx.few_elements(&functions.arguments, MOST_ARGUMENTS)? else {
            return Ok(None);
        };
        let mut entries = Vec::new();
        for argument in arguments {
            let (results, old) = (
                functions.results_at(cx, &argument)?,
                old.map(|own| cx.apply(own, argument.clone())),
            );
            let Some(result) = self.build(cx, &results, old.transpose()?.as_ref())? else {
                return Ok(None);
            };
            entries.push((argument, result));
        }
        Ok(Some(Value::function(entries, None)))
    }
}

/// The coordinates of a point, or with none as many zeros. There are none if the type has no points.
pub fn coordinates(cx: &mut Context, domain: &Domain, point: Option<&Value>) -> Eval<Vec<Value>> {
    let mut found = Vec::new();
    let source = &mut |old: Option<&Value>| {
        found.push(old.cloned().unwrap_or(Value::Int(0)));
        found.last().cloned()
    };
    let is_point = Builder {
        source,
        checks: Checks::Nothing,
    }
    .build(cx, domain, point)?
    .is_some();
    Ok(if is_point { found } else { Vec::new() })
}

/// The point with the next of these coordinates, if the type has it.
pub fn point(
    cx: &mut Context,
    domain: &Domain,
    coordinates: &mut dyn Iterator<Item = Value>,
) -> Eval<Option<Value>> {
    Builder {
        source: &mut |_| coordinates.next(),
        checks: Checks::All,
    }
    .build(cx, domain, None)
}

/// As [`point`], for coordinates that are unknowns which range over the type's own numbers.
pub fn unknown_point(
    cx: &mut Context,
    domain: &Domain,
    coordinates: &mut dyn Iterator<Item = Value>,
) -> Eval<Option<Value>> {
    Builder {
        source: &mut |_| coordinates.next(),
        checks: Checks::Conditions,
    }
    .build(cx, domain, None)
}
