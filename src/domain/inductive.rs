//! The values of inductive types and structures.

use std::sync::Arc;

use super::{Domain, Listing};
use crate::eval::{Eval, Machine, ShapeId, Stop};
use crate::export::{FieldRole, Inductive};
use crate::value::Value;

/// What is known of an inductive type whatever its parameters.
pub struct Shape {
    pub name: String,
    pub constructors: Vec<ConstructorShape>,
    /// For a structure with one field of data, the position of that field.
    pub sole_field: Option<usize>,
}

pub struct ConstructorShape {
    pub name: String,
    pub fields: Vec<(String, FieldRole)>,
    /// Where its fields start among the descriptions of the type.
    first: usize,
}

impl Shape {
    pub fn new(inductive: &Inductive) -> Self {
        let mut first = 0;
        let constructors = inductive.constructors.iter().map(|constructor| {
            let fields: Vec<_> = constructor
                .fields
                .iter()
                .map(|f| (f.name.clone(), f.role))
                .collect();
            first += fields.len();
            ConstructorShape {
                name: constructor.name.clone(),
                first: first - fields.len(),
                fields,
            }
        });
        Self {
            name: inductive.name.clone(),
            constructors: constructors.collect(),
            sole_field: inductive.sole_field,
        }
    }
}

impl Shape {
    /// Whether Lean writes and orders its values as the natural numbers that they wrap.
    pub fn is_numeral(&self) -> bool {
        matches!(
            &self.name[..],
            "BitVec" | "UInt8" | "UInt16" | "UInt32" | "UInt64"
        )
    }

    /// The projections from a wrapper to a number, given those from its field.
    fn projection(&self, inner: &str) -> String {
        let field = self.sole_field.map(|at| &self.constructors[0].fields[at].0);
        match field {
            _ if self.is_numeral() || (self.name == "Subtype" && inner.is_empty()) => String::new(),
            field => format!(".{}{inner}", field.map_or("", String::as_str)),
        }
    }
}

impl FieldRole {
    pub fn is_data(self) -> bool {
        matches!(self, FieldRole::Data | FieldRole::Recursive)
    }
}

impl ConstructorShape {
    pub fn roles(&self) -> impl Iterator<Item = FieldRole> {
        self.fields.iter().map(|(_, role)| *role)
    }

    pub fn is_recursive(&self) -> bool {
        self.roles().any(|role| role == FieldRole::Recursive)
    }

    /// This constructor's part of the descriptions of its type.
    pub fn own<'a>(&self, descriptions: &'a [Value]) -> &'a [Value] {
        &descriptions[self.first..self.first + self.fields.len()]
    }
}

impl Machine<'_> {
    /// A field's domain, given the fields before it. A proof field has one value or none.
    pub fn field_domain(&mut self, description: &Value, earlier: &[Value]) -> Eval<Arc<Domain>> {
        match self.apply(description, Value::tuple(earlier.to_vec()))? {
            Value::Bool(holds) => Ok(Arc::new(Domain::Proof(holds))),
            other => other.as_domain().cloned(),
        }
    }

    /// The domain of a wrapper's field of data.
    pub fn wrapped(&mut self, shape: ShapeId, descriptions: &[Value]) -> Eval<Arc<Domain>> {
        let position = self
            .runtime
            .shape(shape)
            .sole_field
            .ok_or_else(Stop::undefined)?;
        self.field_domain(&descriptions[position], &vec![Value::Unit; position])
    }

    /// The domain inside all wrappers.
    pub fn unwrapped(&mut self, domain: &Arc<Domain>) -> Eval<Arc<Domain>> {
        let mut base = domain.clone();
        while let Domain::Wrapper(shape, descriptions) = &*base {
            base = self.wrapped(*shape, descriptions)?;
        }
        Ok(base)
    }

    /// Whether a wrapper's proof fields can be filled in for this value.
    pub(super) fn meets_conditions(
        &mut self,
        shape: ShapeId,
        descriptions: &[Value],
        value: &Value,
    ) -> Eval<bool> {
        let position = self
            .runtime
            .shape(shape)
            .sole_field
            .ok_or_else(Stop::undefined)?;
        let mut fields = vec![Value::Unit; descriptions.len()];
        fields[position] = value.clone();
        self.conditions_hold(shape, descriptions, &fields)
    }

    /// Whether a structure's proof fields can be filled in for these fields.
    pub fn has_proofs(&mut self, domain: &Domain, fields: &[Value]) -> Eval<bool> {
        let Domain::Inductive(shape, descriptions) = domain else {
            return Err(Stop::undefined());
        };
        self.conditions_hold(*shape, descriptions, fields)
    }

    fn conditions_hold(
        &mut self,
        shape: ShapeId,
        descriptions: &[Value],
        fields: &[Value],
    ) -> Eval<bool> {
        self.spend(1)?;
        let roles = self
            .runtime
            .shape(shape)
            .constructors
            .iter()
            .flat_map(|c| c.roles());
        for (role, description) in roles.zip(descriptions) {
            if !role.is_data() && *self.field_domain(description, fields)? == Domain::Proof(false) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn list_wrapper(
        &mut self,
        shape: ShapeId,
        descriptions: &[Value],
        bound: Option<u64>,
    ) -> Eval<Listing> {
        let base = self.wrapped(shape, descriptions)?;
        let base = self.list(&base, bound)?;
        let mut values = Vec::new();
        for (size, value) in &base.values {
            if self.meets_conditions(shape, descriptions, value)? {
                values.push((*size, value.clone()));
            }
        }
        let number =
            (base.number.as_deref()).map(|inner| self.runtime.shape(shape).projection(inner));
        if base.complete {
            return Ok(Listing {
                number,
                ..Listing::new(values, true)
            });
        }
        // A condition such as `x ∈ s` can make it finite.
        let domain = Arc::new(Domain::Wrapper(shape, descriptions.to_vec()));
        if bound.is_none() {
            return Ok(self
                .solved_elements(&domain)?
                .map_or_else(Listing::default, Listing::whole));
        }
        let all = self.speculate(|machine| machine.list(&domain, None))?;
        let complete = all.is_some_and(|all| all.complete && all.values.len() == values.len());
        Ok(Listing {
            number,
            ..Listing::new(values, complete)
        })
    }

    /// A value is as large as its largest field. If its constructor is recursive, it is 1 more than
    /// the sum of their sizes.
    pub(super) fn list_inductive(
        &mut self,
        shape: ShapeId,
        descriptions: &[Value],
        bound: Option<u64>,
    ) -> Eval<Listing> {
        let mut listing = Listing::new(Vec::new(), true);
        for (constructor, tag) in self.runtime.shape(shape).constructors.iter().zip(0..) {
            let adds_up = constructor.is_recursive();
            listing.complete &= !adds_up;
            if adds_up && bound.is_none_or(|bound| bound == 0) {
                continue;
            }
            let mut partial = vec![(u64::from(adds_up), Vec::new())];
            for description in constructor.own(descriptions) {
                let mut longer = Vec::new();
                for (size, earlier) in partial {
                    let room = bound.map(|bound| if adds_up { bound - size } else { bound });
                    let domain = self.field_domain(description, &earlier)?;
                    let choices = self.list(&domain, room)?;
                    listing.complete &= choices.complete;
                    for (own, value) in &choices.values {
                        let size = if adds_up { size + own } else { size.max(*own) };
                        let fields = [&earlier[..], std::slice::from_ref(value)].concat();
                        self.push_listed(&mut longer, (size, fields))?;
                    }
                }
                partial = longer;
            }
            listing.values.extend(
                partial
                    .into_iter()
                    .map(|(size, fields)| (size, Value::Data(tag, fields.into()))),
            );
        }
        Ok(listing)
    }

    /// Whether the domain is evidently infinite, also through products and sums.
    pub fn is_infinite(&mut self, domain: &Arc<Domain>) -> Eval<bool> {
        let Domain::Inductive(shape, descriptions) = &**domain else {
            return Ok(domain.is_infinite());
        };
        let shape = self.runtime.shape(*shape);
        let is_plain = ["Prod", "Sum", "Option"].contains(&shape.name.as_str());
        let mut infinite = false;
        for description in descriptions.iter().filter(|_| is_plain) {
            let part = self.field_domain(description, &[Value::Unit])?;
            infinite |= self.is_infinite(&part)?;
            if self.list(&part, Some(1))?.values.is_empty() {
                return Ok(false);
            }
        }
        Ok(infinite)
    }
}
