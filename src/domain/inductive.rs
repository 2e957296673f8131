//! Inductive types and structures. A value is as large as its largest field. If its constructor is
//! recursive, it is 1 more than the sum of their sizes.

use std::sync::Arc;

use fastrand::Rng;

use super::declaration::Constructor;
use super::{Declaration, FieldRole, Proofs};
use crate::value::{
    Cardinality, Context, Domain, Eval, Kind, Listing, Precedence, Stop, Syntax, Value,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inductive {
    pub declaration: Arc<Declaration>,
    /// For each field of each constructor, a function of the tuple of earlier fields. It gives a
    /// proof field's proposition, and any other field's domain.
    pub descriptions: Vec<Value>,
}

pub(super) fn field_domain(
    cx: &mut Context,
    description: &Value,
    earlier: &[Value],
) -> Eval<Domain> {
    match cx.apply(description, Value::tuple(earlier.to_vec()))? {
        Value::Bool(holds) => Ok(Proofs(holds).into()),
        other => other.as_domain().cloned(),
    }
}

impl Inductive {
    pub fn is_structure(&self) -> bool {
        matches!(&self.declaration.constructors[..], [only] if !only.is_recursive())
    }

    /// The role and description of each field of the first constructor.
    pub fn fields(&self) -> impl Iterator<Item = (FieldRole, &Value)> {
        let first = self.declaration.constructors.iter().take(1);
        first.flat_map(|own| own.own(&self.descriptions))
    }

    /// Whether a structure's proof fields can be filled in for these fields.
    pub fn has_proofs(&self, cx: &mut Context, fields: &[Value]) -> Eval<bool> {
        cx.spend(1)?;
        for (_, description) in self.fields().filter(|(role, _)| !role.is_data()) {
            if field_domain(cx, description, fields)?.small_count() == Some(0) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The constructor of a value, and its fields with their domains.
    fn open<'v>(&self, cx: &mut Context, value: &'v Value) -> Eval<(&Constructor, Fields<'v>)> {
        let Value::Data(tag, fields) = value else {
            return Err(Stop::undefined());
        };
        let constructor = self.declaration.constructors.get(*tag as usize);
        let constructor = constructor.ok_or_else(Stop::undefined)?;
        let mut typed = Vec::new();
        for ((role, description), field) in constructor.own(&self.descriptions).zip(fields.iter()) {
            let domain = role
                .is_data()
                .then(|| field_domain(cx, description, fields));
            typed.push((role, domain.transpose()?, field));
        }
        Ok((constructor, typed))
    }

    /// `(1, 2, 3)`, and not `(1, (2, 3))`.
    fn print_tuple(&self, cx: &mut Context, value: &Value) -> Eval<Syntax> {
        let mut items = vec![(Domain::from(self.clone()), value)];
        while let Some((domain, last)) = items.last().cloned()
            && let Some(pair) = domain.of_kind::<Self>()
            && pair.declaration.name == "Prod"
        {
            items.pop();
            let (_, fields) = pair.open(cx, last)?;
            items.extend(
                fields
                    .into_iter()
                    .filter_map(|(_, own, field)| Some((own?, field))),
            );
        }
        Ok(Syntax::bracketed("(", items, ")"))
    }
}

/// Only a field of data has a domain.
type Fields<'v> = Vec<(FieldRole, Option<Domain>, &'v Value)>;

/// Adds a field, for which Lean is left to find a proof or an instance.
pub(super) fn with_field(
    syntax: Syntax,
    (role, domain, value): (FieldRole, Option<Domain>, &Value),
    least: Precedence,
) -> Syntax {
    match role {
        FieldRole::Instance => syntax.text("inferInstance"),
        _ => syntax.part(&domain.unwrap_or(Proofs(true).into()), value, least),
    }
}

impl Kind for Inductive {
    fn weight(&self) -> u64 {
        1 + self.descriptions.iter().map(Value::weight).sum::<u64>()
    }

    fn cardinality(&self) -> Cardinality {
        Cardinality::Unclear
    }

    /// Only products and sums are looked into, as no field of theirs depends on another.
    fn is_infinite(&self, cx: &mut Context) -> Eval<bool> {
        let is_plain = ["Prod", "Sum", "Option"].contains(&&self.declaration.name[..]);
        let mut is_infinite = false;
        for description in self.descriptions.iter().filter(|_| is_plain) {
            let part = field_domain(cx, description, &[Value::Unit])?;
            is_infinite |= part.is_infinite(cx)?;
            if cx.list(&part, Some(1))?.values.is_empty() {
                return Ok(false);
            }
        }
        Ok(is_infinite)
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(true)
    }

    fn admits_all(&self) -> bool {
        true
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let mut listing = Listing::new(Vec::new(), true);
        for (constructor, tag) in self.declaration.constructors.iter().zip(0..) {
            let adds_up = constructor.is_recursive();
            listing.complete &= !adds_up;
            if adds_up && bound.is_none_or(|bound| bound == 0) {
                continue;
            }
            // The choices for the fields so far, each with its size.
            let mut rows = vec![(u64::from(adds_up), Vec::new())];
            for (_, description) in constructor.own(&self.descriptions) {
                for (size, earlier) in std::mem::take(&mut rows) {
                    let room = bound.map(|bound| if adds_up { bound - size } else { bound });
                    let domain = field_domain(cx, description, &earlier)?;
                    let choices = cx.list(&domain, room)?;
                    listing.complete &= choices.complete;
                    for (own, value) in &choices.values {
                        let size = if adds_up { size + own } else { size.max(*own) };
                        let fields = [&earlier[..], std::slice::from_ref(value)].concat();
                        cx.push_listed(&mut rows, (size, fields))?;
                    }
                }
            }
            let values = rows
                .into_iter()
                .map(|(size, row)| (size, Value::Data(tag, row.into())));
            listing.values.extend(values);
        }
        Ok(listing)
    }

    fn elements(&self, cx: &mut Context) -> Eval<Option<Vec<Value>>> {
        cx.solve(&self.clone().into())
    }

    fn sample(&self, cx: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        let constructors = self.declaration.constructors.iter().zip(0..);
        let allowed: Vec<_> = constructors
            .filter(|(own, _)| size > 0 || !own.is_recursive())
            .collect();
        let Some((constructor, tag)) = rng.choice(allowed) else {
            return Ok(None);
        };
        let size = if constructor.is_recursive() {
            size * 2 / 3
        } else {
            size
        };
        let mut fields = Vec::new();
        for (_, description) in constructor.own(&self.descriptions) {
            let own = field_domain(cx, description, &fields)?;
            let Some(field) = cx.sample(&own, size, rng)? else {
                return Ok(None);
            };
            fields.push(field);
        }
        Ok(Some(Value::Data(tag, fields.into())))
    }

    fn print(&self, cx: &mut Context, value: &Value) -> Eval<Syntax> {
        let (constructor, fields) = self.open(cx, value)?;
        let head = match (&self.declaration.name[..], fields.len()) {
            ("PUnit", 0) => "()",
            ("Prod", 2) => return self.print_tuple(cx, value),
            ("Option", 0) => "none",
            ("Option", 1) => "some",
            _ => &constructor.name,
        };
        if fields.is_empty() {
            return Ok(Syntax::atom(head));
        }
        let Declaration {
            is_positional,
            constructors,
            ..
        } = &*self.declaration;
        if *is_positional || constructors.len() > 1 || !head.ends_with(".mk") {
            let argument = |own: Syntax, field| with_field(own.text(" "), field, Precedence::Atom);
            return Ok(fields.into_iter().fold(Syntax::term(head), argument));
        }
        let mut syntax = Syntax::atom("{");
        for (position, field) in fields.into_iter().enumerate() {
            let comma = if position == 0 { "" } else { "," };
            let label = format!("{comma} {} := ", constructor.fields[position].0);
            syntax = with_field(syntax.text(label), field, Precedence::Binder);
        }
        Ok(syntax.text(" }"))
    }
}
