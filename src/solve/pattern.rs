//! Unknown values of a domain, in parts.

use super::symbolic::{Solver, Sym};
use super::unknown::Unknown;
use crate::domain::{Functions, Inductive, Integers, Proofs, Wrapper, unwrapped};
use crate::value::{Context, Domain, Eval, Stop, Value};

/// A function on a larger `Fin n` is not taken apart.
const LONGEST_VECTOR: usize = 16;

pub struct Pattern {
    pub parts: Parts,
    domain: Domain,
}

pub enum Parts {
    Whole(usize),
    /// A structure, with an unknown for each field of data.
    Fields(Vec<Option<Pattern>>),
    /// A function on `Fin n`, with an unknown for each value.
    Vector(Vec<Pattern>),
}

fn structure(fields: &[Option<Pattern>]) -> Sym {
    let sym =
        |field: &Option<Pattern>| field.as_ref().map_or(Sym::Known(Value::Unit), Pattern::sym);
    Sym::Data(0, fields.iter().map(sym).collect())
}

impl Pattern {
    pub fn sym(&self) -> Sym {
        match &self.parts {
            Parts::Whole(unknown) => Sym::Unknown(*unknown),
            Parts::Fields(fields) => structure(fields),
            Parts::Vector(items) => Sym::Vector(items.iter().map(Pattern::sym).collect()),
        }
    }

    /// Its unknowns from left to right, each with its domain.
    pub fn leaves(&self) -> Vec<(usize, &Domain)> {
        match &self.parts {
            Parts::Whole(unknown) => vec![(*unknown, &self.domain)],
            Parts::Fields(fields) => fields.iter().flatten().flat_map(Pattern::leaves).collect(),
            Parts::Vector(items) => items.iter().flat_map(Pattern::leaves).collect(),
        }
    }

    /// The value that has these leaves, if it is in the domain.
    pub fn fill(
        &self,
        cx: &mut Context,
        leaves: &mut dyn Iterator<Item = Value>,
    ) -> Eval<Option<Value>> {
        let mut fill_all = |parts: &mut dyn Iterator<Item = Option<&Pattern>>| {
            parts
                .map(|part| part.map_or(Ok(Some(Value::Unit)), |part| part.fill(cx, leaves)))
                .collect::<Eval<Option<Vec<_>>>>()
        };
        let value = match &self.parts {
            Parts::Whole(_) => leaves.next(),
            Parts::Vector(items) => {
                fill_all(&mut items.iter().map(Some))?.map(|items| Value::Vector(items.into()))
            }
            Parts::Fields(fields) => match fill_all(&mut fields.iter().map(Option::as_ref))? {
                Some(row) => {
                    let base = unwrapped(cx, &self.domain)?;
                    let structure: &Inductive = base.of_kind().ok_or_else(Stop::undefined)?;
                    structure.has_proofs(cx, &row)?.then(|| Value::tuple(row))
                }
                None => None,
            },
        };
        Ok(match value {
            Some(value) if self.domain.admits(cx, &value)? => Some(value),
            _ => None,
        })
    }
}

impl Solver<'_, '_> {
    /// A new unknown, or nothing if the domain is empty. If `split`, a structure or a vector gets
    /// one unknown for each part, so that `p.1 + p.2 = n` bounds `p`.
    pub fn unknown_in(&mut self, domain: &Domain, split: bool) -> Eval<Option<Pattern>> {
        let pattern = self.pattern(domain, split)?;
        let is_empty = self
            .unknowns
            .iter()
            .any(|unknown| unknown.interval.is_empty());
        let possible = !is_empty && self.assume_conditions(domain, pattern.sym())?;
        Ok(possible.then_some(pattern))
    }

    fn pattern(&mut self, domain: &Domain, split: bool) -> Eval<Pattern> {
        let first = self.unknowns.len();
        let parts = match domain.of_kind() {
            Some(Integers(interval)) => Some(self.whole(Unknown::integers(interval.clone()))),
            _ if let Some(wrapper) = domain.of_kind::<Wrapper>() => {
                let base = self.attempt(|cx| wrapper.base(cx))?;
                let pattern = base.map(|base| self.pattern(&base, split)).transpose()?;
                pattern.map(|pattern| pattern.parts)
            }
            _ if split && let Some(own) = domain.of_kind() => self.fields(own)?.map(Parts::Fields),
            _ if split && let Some(own) = domain.of_kind() => self.vector(own)?.map(Parts::Vector),
            _ => None,
        };
        Ok(Pattern {
            parts: parts.unwrap_or_else(|| {
                self.unknowns.truncate(first);
                self.whole(Unknown::default())
            }),
            domain: domain.clone(),
        })
    }

    fn whole(&mut self, unknown: Unknown) -> Parts {
        self.unknowns.push(unknown);
        Parts::Whole(self.unknowns.len() - 1)
    }

    fn fields(&mut self, inductive: &Inductive) -> Eval<Option<Vec<Option<Pattern>>>> {
        if !inductive.is_structure() {
            return Ok(None);
        }
        let mut fields = Vec::new();
        for (role, description) in inductive.fields() {
            if !role.is_data() {
                fields.push(None);
                continue;
            }
            let Sym::Known(Value::Domain(own)) =
                self.apply(&Sym::Known(description.clone()), structure(&fields))?
            else {
                return Ok(None);
            };
            fields.push(Some(self.pattern(&own, true)?));
        }
        Ok(Some(fields))
    }

    /// Functions into a finite type are left whole: their listing is made once and kept.
    fn vector(&mut self, functions: &Functions) -> Eval<Option<Vec<Pattern>>> {
        let arguments = &functions.arguments;
        let length = arguments.small_count().filter(|length| {
            *length <= LONGEST_VECTOR
                && arguments.of_kind() == Some(&Integers::fin((*length).into()))
        });
        let results = |cx: &mut Context| {
            (0..length.unwrap_or(0))
                .map(|at| functions.results_at(cx, &at.into()))
                .collect::<Eval<Vec<_>>>()
        };
        let results = self.attempt(results)?.unwrap_or_default();
        if results.iter().all(|own| own.small_count().is_some()) {
            return Ok(None);
        }
        self.unrolls = true;
        let items = results.iter().map(|own| self.pattern(own, true));
        items.collect::<Eval<_>>().map(Some)
    }

    /// Assumes the proof fields of a structure.
    pub fn assume_conditions(&mut self, domain: &Domain, value: Sym) -> Eval<bool> {
        let (structure, fields) = match domain.of_kind::<Wrapper>() {
            Some(wrapper) => {
                if let Some(base) = self.attempt(|cx| wrapper.base(cx))?
                    && !self.assume_conditions(&base, value.clone())?
                {
                    return Ok(false);
                }
                let mut fields =
                    vec![Sym::Known(Value::Unit); wrapper.structure.descriptions.len()];
                fields[wrapper.field] = value;
                (&wrapper.structure, Sym::Data(0, fields.into()))
            }
            None if let (Some(structure), Sym::Data(..)) = (domain.of_kind(), &value) => {
                (structure, value)
            }
            None => return Ok(domain.of_kind() != Some(&Proofs(false))),
        };
        for (role, description) in structure.fields() {
            if !role.is_data()
                && !self.assume_at(&Sym::Known(description.clone()), fields.clone(), true)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
