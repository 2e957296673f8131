//! Prints values as Lean syntax.

use std::sync::Arc;

use itertools::Itertools;

use super::Domain;
use crate::eval::{Eval, Machine, ShapeId, Stop};
use crate::export::FieldRole;
use crate::value::Value;

/// The text, in parentheses unless it can stand as an argument.
pub(super) fn argument(text: String) -> String {
    let is_bracketed = text.starts_with(['(', '[', '{', '⟨', '"', '\''])
        || text.starts_with("![")
        || text.starts_with("#[");
    if is_bracketed || !text.contains([' ', '-', '/']) {
        text
    } else {
        format!("({text})")
    }
}

fn character(code: &Value) -> Eval<char> {
    u32::try_from(code.count()?)
        .ok()
        .and_then(char::from_u32)
        .ok_or_else(Stop::undefined)
}

pub fn string_literal(characters: impl IntoIterator<Item = char>) -> String {
    format!("\"{}\"", characters.into_iter().map(escape).join(""))
}

fn escape(character: char) -> String {
    match character {
        '\\' | '"' | '\'' => format!("\\{character}"),
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        _ if character.is_control() => format!("\\x{:02x}", u32::from(character)),
        _ => character.into(),
    }
}

impl Machine<'_> {
    pub fn print(&mut self, domain: &Arc<Domain>, value: &Value) -> Eval<String> {
        self.traverse(value.weight())?;
        let text = self.nested(|machine| machine.print_head(domain, value))?;
        self.spend(4 + text.len() as u64 / 64)?;
        Ok(text)
    }

    fn print_head(&mut self, domain: &Arc<Domain>, value: &Value) -> Eval<String> {
        Ok(match &**domain {
            Domain::Integers(_) | Domain::Rationals | Domain::Reals => {
                value.rational()?.to_string()
            }
            Domain::Bool => value.as_bool()?.to_string(),
            Domain::Prop => if value.as_bool()? { "True" } else { "False" }.into(),
            Domain::Proof(_) => "by decide".into(),
            Domain::TypeSizes { least } => format!("Fin {}", value.integer()? + *least),
            Domain::Types => match value.as_domain()?.small_count() {
                Some(count) => format!("Fin {count}"),
                None => return Err(Stop::unsupported("printing a type")),
            },
            Domain::Strings => {
                let characters: Eval<Vec<_>> = value.items()?.iter().map(character).collect();
                string_literal(characters?)
            }
            Domain::List(element) => format!("[{}]", self.print_all(element, value.items()?)?),
            Domain::Multiset(_) if value.items()?.is_empty() => "0".into(),
            Domain::Finset(_) if value.items()?.is_empty() => "∅".into(),
            Domain::Multiset(element) | Domain::Finset(element) => {
                format!("{{{}}}", self.print_all(element, value.items()?)?)
            }
            Domain::Pi(arguments, codomain) => self.print_function(arguments, codomain, value)?,
            Domain::Equiv(from, to) => {
                let forward =
                    self.print_function(from, &Value::Domain(to.clone()), value.field(0)?)?;
                let backward =
                    self.print_function(to, &Value::Domain(from.clone()), value.field(1)?)?;
                format!("⟨{forward}, {backward}, by decide, by decide⟩")
            }
            Domain::Finsupp(functions, _) => {
                self.print_finsupp(functions, value, "Finsupp.single")?
            }
            Domain::Quotient(base, _) => {
                format!("Quot.mk _ {}", argument(self.print(base, value)?))
            }
            Domain::Wrapper(shape, descriptions) => {
                self.print_wrapper(*shape, descriptions, value)?
            }
            Domain::Inductive(shape, descriptions) => {
                self.print_data(*shape, descriptions, value)?
            }
        })
    }

    fn print_all(&mut self, domain: &Arc<Domain>, values: &[Value]) -> Eval<String> {
        let texts: Eval<Vec<_>> = values
            .iter()
            .map(|value| self.print(domain, value))
            .collect();
        Ok(texts?.join(", "))
    }

    fn print_function(
        &mut self,
        arguments: &Arc<Domain>,
        codomain: &Value,
        function: &Value,
    ) -> Eval<String> {
        let (entries, otherwise) = match function.entries() {
            Some(table) => table,
            None => {
                let arguments = self.finite_elements(arguments)?;
                let results = self.map(&arguments, |m, x| m.apply(function, x.clone()))?;
                (arguments.into_iter().zip(results).collect(), None)
            }
        };
        let mut rows = Vec::new();
        for (input, output) in &entries {
            let results = self.codomain(codomain, input)?;
            rows.push((self.print(arguments, input)?, self.print(&results, output)?));
        }
        let last = match otherwise {
            Some(otherwise) => self.print(codomain.as_domain()?, &otherwise)?,
            None if matches!(codomain, Value::Domain(results) if **results == Domain::Prop) => {
                let members = rows
                    .iter()
                    .filter(|row| row.1 == "True")
                    .map(|row| format!("x = {}", row.0));
                let body = members.reduce(|a, b| format!("{a} ∨ {b}"));
                return Ok(body.map_or("fun _ => False".into(), |body| format!("fun x => {body}")));
            }
            None if matches!(**arguments, Domain::Integers(_)) => {
                return Ok(format!("![{}]", rows.iter().map(|row| &row.1).join(", ")));
            }
            None => match rows.pop() {
                Some((_, last)) => last,
                None => return Ok("nofun".into()),
            },
        };
        // An inner function goes in parentheses, or its `if` would swallow the `else`.
        let nested = |text: &str| {
            if text.starts_with("fun") {
                format!("({text})")
            } else {
                text.into()
            }
        };
        let tests = rows
            .iter()
            .map(|(x, y)| format!("if x = {} then {} else ", nested(x), nested(y)))
            .join("");
        Ok(format!(
            "fun {} => {tests}{last}",
            if rows.is_empty() { "_" } else { "x" }
        ))
    }

    fn print_wrapper(
        &mut self,
        shape: ShapeId,
        descriptions: &[Value],
        value: &Value,
    ) -> Eval<String> {
        let base = self.wrapped(shape, descriptions)?;
        let shape = self.runtime.shape(shape);
        if shape.name == "Polynomial"
            && let Domain::Finsupp(functions, _) = &*self.unwrapped(&base)?
        {
            return self.print_finsupp(functions, value, "Polynomial.monomial");
        }
        let mut inner = || self.print(&base, value);
        Ok(match shape.name.as_str() {
            "Array" => format!("#{}", inner()?),
            "Char" => format!("'{}'", escape(character(value)?)),
            _ if shape.is_numeral() => value.integer()?.to_string(),
            name if let Some(Ok(bits @ (8 | 16 | 32 | 64))) =
                name.strip_prefix("Int").map(str::parse::<usize>) =>
            {
                let pattern = value.integer()?;
                let sign = &pattern >> (bits - 1);
                (pattern - (sign << bits)).to_string()
            }
            _ => {
                let inner = inner()?;
                let roles = shape
                    .constructors
                    .iter()
                    .flat_map(|constructor| constructor.roles());
                format!(
                    "⟨{}⟩",
                    roles.map(|role| erased(role).unwrap_or(&inner)).join(", ")
                )
            }
        })
    }

    fn print_data(
        &mut self,
        shape: ShapeId,
        descriptions: &[Value],
        value: &Value,
    ) -> Eval<String> {
        let shape = self.runtime.shape(shape);
        let Value::Data(tag, fields) = value else {
            return Err(Stop::undefined());
        };
        let constructor = shape
            .constructors
            .get(*tag as usize)
            .ok_or_else(Stop::undefined)?;
        let mut texts = Vec::new();
        for ((role, description), field) in constructor
            .roles()
            .zip(constructor.own(descriptions))
            .zip(fields.iter())
        {
            texts.push(match erased(role) {
                Some(text) => text.into(),
                None => {
                    let domain = self.field_domain(description, fields)?;
                    self.print(&domain, field)?
                }
            });
        }
        Ok(match (shape.name.as_str(), texts.as_slice()) {
            ("PUnit", []) => "()".into(),
            ("Prod", [first, second]) => {
                let inner = second
                    .strip_prefix('(')
                    .and_then(|rest| rest.strip_suffix(')'));
                format!(
                    "({first}, {})",
                    inner.filter(|rest| !rest.is_empty()).unwrap_or(second)
                )
            }
            ("Option", []) => "none".into(),
            ("Option", [inner]) => format!("some {}", argument(inner.clone())),
            (_, [_, ..]) if shape.constructors.len() == 1 && constructor.name.ends_with(".mk") => {
                let named = constructor.fields.iter().zip(&texts);
                format!(
                    "{{ {} }}",
                    named
                        .map(|((name, _), text)| format!("{name} := {text}"))
                        .join(", ")
                )
            }
            _ => std::iter::once(constructor.name.clone())
                .chain(texts.into_iter().map(argument))
                .join(" "),
        })
    }
}

fn erased(role: FieldRole) -> Option<&'static str> {
    match role {
        FieldRole::Proof => Some("by decide"),
        FieldRole::Instance => Some("inferInstance"),
        FieldRole::Data | FieldRole::Recursive => None,
    }
}
