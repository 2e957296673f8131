//! A structure with one field of data, such as a subtype. That field represents it, and gives it
//! its size.

use fastrand::Rng;

use super::inductive::{field_domain, with_field};
use super::strings::{character, literal};
use super::{Finsupps, Inductive};
use crate::value::{Cardinality, Context, Domain, Eval, Kind, Listing, Precedence, Syntax, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wrapper {
    pub structure: Inductive,
    /// The position of the field of data.
    pub field: usize,
}

/// The domain inside all wrappers.
pub fn unwrapped(cx: &mut Context, domain: &Domain) -> Eval<Domain> {
    let mut base = domain.clone();
    while let Some(wrapper) = base.of_kind::<Wrapper>() {
        base = wrapper.base(cx)?;
    }
    Ok(base)
}

impl Wrapper {
    /// The domain of the field of data.
    pub fn base(&self, cx: &mut Context) -> Eval<Domain> {
        let description = &self.structure.descriptions[self.field];
        field_domain(cx, description, &vec![Value::Unit; self.field])
    }

    fn has_proofs(&self, cx: &mut Context, value: &Value) -> Eval<bool> {
        let mut fields = vec![Value::Unit; self.structure.descriptions.len()];
        fields[self.field] = value.clone();
        self.structure.has_proofs(cx, &fields)
    }

    fn name(&self) -> &str {
        &self.structure.declaration.name
    }

    /// Whether Lean writes and orders its values as the natural numbers that they wrap.
    fn is_numeral(&self) -> bool {
        ["BitVec", "UInt8", "UInt16", "UInt32", "UInt64"].contains(&self.name())
    }

    /// The projections that lead to a number, given those from the field: `.val` for a `Char`.
    fn projection(&self, inner: &str) -> String {
        if self.is_numeral() || (self.name() == "Subtype" && inner.is_empty()) {
            return String::new();
        }
        let (field, _) = &self.structure.declaration.constructors[0].fields[self.field];
        format!(".{field}{inner}")
    }
}

impl Kind for Wrapper {
    fn weight(&self) -> u64 {
        self.structure.weight()
    }

    fn cardinality(&self) -> Cardinality {
        Cardinality::Unclear
    }

    fn admits(&self, cx: &mut Context, value: &Value) -> Eval<bool> {
        Ok(self.base(cx)?.admits(cx, value)? && self.has_proofs(cx, value)?)
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let base = self.base(cx)?;
        let base = cx.list(&base, bound)?;
        let mut listing = Listing::new(Vec::new(), base.complete);
        listing.number = base.number.as_deref().map(|inner| self.projection(inner));
        for (size, value) in &base.values {
            if self.has_proofs(cx, value)? {
                listing.values.push((*size, value.clone()));
            }
        }
        // A condition such as `x ∈ s` can make it finite.
        if !base.complete {
            let domain = self.clone().into();
            if bound.is_none() {
                return Ok(cx
                    .solve(&domain)?
                    .map_or_else(Listing::default, Listing::whole));
            }
            listing.complete = cx.try_count(&domain)? == Some(listing.values.len());
        }
        Ok(listing)
    }

    fn sample(&self, cx: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        let base = self.base(cx)?;
        Ok(match cx.sample(&base, size, rng)? {
            Some(value) if self.admits(cx, &value)? => Some(value),
            _ => None,
        })
    }

    fn print(&self, cx: &mut Context, value: &Value) -> Eval<Syntax> {
        let base = self.base(cx)?;
        Ok(match self.name() {
            "Polynomial" if let Some(terms) = unwrapped(cx, &base)?.of_kind::<Finsupps>() => {
                terms.print_sum(cx, value, "Polynomial.monomial")?
            }
            "Array" => Syntax::atom("#").part(&base, value, Precedence::Atom),
            "Char" => Syntax::atom(literal('\'', [character(value)?])),
            _ if self.is_numeral() => Syntax::number(value)?,
            // These hold their bits, in two's complement.
            name @ ("Int8" | "Int16" | "Int32" | "Int64") => {
                let (bits, pattern) = (name[3..].parse().unwrap_or(64usize), value.integer()?);
                let sign = &pattern >> (bits - 1);
                Syntax::number(&(pattern - (sign << bits)).into())?
            }
            _ => {
                let mut syntax = Syntax::atom("⟨");
                for (position, (role, _)) in self.structure.fields().enumerate() {
                    let field = (role, role.is_data().then(|| base.clone()), value);
                    let comma = if position == 0 { "" } else { ", " };
                    syntax = with_field(syntax.text(comma), field, Precedence::Binder);
                }
                syntax.text("⟩")
            }
        })
    }
}
