//! A structure with one field of data, such as a subtype. That field represents it, and gives it
//! its size.

use super::inductive::{field_domain, with_field};
use super::strings::{character, literal};
use dashu_int::IBig;

use super::conditions::listed_or_built;
use super::floats::print_float;
use super::{Finsupps, Inductive, Integers};
use crate::value::{
    Cardinality, Cell, Context, Domain, Eval, Interval, Kind, Listing, Precedence, Syntax, Value,
};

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

fn signed(pattern: &Value, bits: usize) -> Eval {
    let pattern = pattern.integer()?;
    let sign = &pattern >> (bits - 1);
    Ok((pattern - (sign << bits)).into())
}

impl Wrapper {
    /// The domain of the field of data.
    pub fn base(&self, cx: &mut Context) -> Eval<Domain> {
        let description = &self.structure.descriptions[self.field];
        field_domain(cx, description, &vec![Value::Unit; self.field])
    }

    pub(super) fn has_proofs(&self, cx: &mut Context, value: &Value) -> Eval<bool> {
        let mut fields = vec![Value::Unit; self.structure.descriptions.len()];
        fields[self.field] = value.clone();
        self.structure.has_proofs(cx, 0, &fields)
    }

    fn list_plainly(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let base = self.base(cx)?;
        let base = cx.list(&base, bound)?;
        let mut listing = Listing::new(Vec::new(), base.complete);
        listing.number = base.number.as_deref().map(|inner| self.projection(inner));
        for (size, value) in &base.values {
            if self.has_proofs(cx, value)? {
                listing.values.push((*size, value.clone()));
            }
        }
        Ok(listing)
    }

    /// Whether the number after `bound` is a member. That spares counting a large type, such as `Char`.
    fn has_next(&self, cx: &mut Context, bound: u64) -> Eval<bool> {
        let next = cx.apart(|cx| self.admits(cx, &bound.saturating_add(1).into()));
        next.map_or_else(
            |stop| stop.unless_fatal(false),
            |own| Ok(own.if_exact() == Some(true)),
        )
    }

    fn name(&self) -> &str {
        &self.structure.declaration.name
    }

    /// Whether Lean writes and orders its values as the natural numbers that they wrap.
    fn is_numeral(&self) -> bool {
        ["BitVec", "UInt8", "UInt16", "UInt32", "UInt64"].contains(&self.name())
    }

    /// The width of a signed word, which holds its bits in two's complement.
    fn signed_bits(&self) -> Option<usize> {
        let bits = self.name().strip_prefix("Int")?;
        ["8", "16", "32", "64"]
            .contains(&bits)
            .then(|| bits.parse().ok())?
    }

    /// The projections that lead to a number, given those from the field: `.val` for a `Char`.
    fn projection(&self, inner: &str) -> String {
        if self.is_numeral() || (self.name() == "Subtype" && inner.is_empty()) {
            return String::new();
        }
        let field = &self.structure.declaration.constructors[0].fields[self.field].name;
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

    /// A subtype of the line is infinite if it holds an interval.
    fn is_infinite(&self, cx: &mut Context) -> Eval<bool> {
        let cells = cx.cells(&self.clone().into(), None)?.unwrap_or_default();
        Ok(cells.iter().any(|own| matches!(own, Cell::Open { .. })))
    }

    fn admits(&self, cx: &mut Context, value: &Value) -> Eval<bool> {
        Ok(self.base(cx)?.admits(cx, value)? && self.has_proofs(cx, value)?)
    }

    fn narrowed(&self, cx: &mut Context, number: Value) -> Eval {
        self.base(cx)?.narrowed(cx, number)
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let domain = Domain::from(self.clone());
        let is_number = unwrapped(cx, &domain)?.of_kind::<Integers>().is_some();
        let mut listing = match self.structure.has_conditions() && !(is_number && bound.is_some()) {
            true => listed_or_built(cx, domain.clone(), bound, |cx| self.list_plainly(cx, bound))?,
            false => self.list_plainly(cx, bound)?,
        };
        // A condition such as `x ∈ s` can make it finite.
        if let (false, true, Some(bound)) = (listing.complete, is_number, bound)
            && !self.has_next(cx, bound)?
        {
            listing.complete = cx.try_count(&domain)? == Some(listing.values.len());
        }
        Ok(listing)
    }

    fn simpler(&self, cx: &mut Context, value: &Value) -> Eval<Vec<Value>> {
        if let Some(bits) = self.signed_bits() {
            let half = IBig::ONE << (bits - 1);
            let numbers = Integers(Interval::between(-&half, half - IBig::ONE));
            let simpler = numbers.simpler(cx, &signed(value, bits)?)?;
            return cx.map(simpler, |_, own| {
                Ok((own.integer()? & ((IBig::ONE << bits) - IBig::ONE)).into())
            });
        }
        let base = self.base(cx)?;
        let simpler = cx.simpler(&base, value)?;
        cx.admitted(&self.clone().into(), simpler)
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
            _ if let Some(bits) = self.signed_bits() => Syntax::number(&signed(value, bits)?)?,
            name @ ("Float" | "Float32") => print_float(name, value)?,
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
