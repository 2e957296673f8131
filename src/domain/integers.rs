//! `ℕ`, `ℤ`, `Fin n` and `ZMod n`. An integer's size is its absolute value.

use dashu_base::RemEuclid;
use dashu_int::IBig;
use fastrand::Rng;

use crate::value::{Cardinality, Context, Eval, Interval, Kind, Listing, Syntax, Value};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integers(pub Interval);

impl Integers {
    pub fn fin(count: IBig) -> Self {
        Self(Interval::between(IBig::ZERO, count - IBig::ONE))
    }

    /// A value this far from an end, or from 0 if there is no end.
    pub fn at_distance(&self, distance: IBig, rng: &mut Rng) -> Option<Value> {
        let value = match (&self.0.low, &self.0.high) {
            _ if self.0.is_empty() => return None,
            (Some(low), Some(high)) if distance > high - low && rng.bool() => high.clone(),
            (Some(low), Some(high)) => low + distance.rem_euclid(high - low + IBig::ONE),
            (Some(low), None) => low + distance,
            (None, Some(high)) => high - distance,
            (None, None) if rng.bool() => -distance,
            (None, None) => distance,
        };
        Some(value.into())
    }
}

impl Kind for Integers {
    fn cardinality(&self) -> Cardinality {
        match self.0.count() {
            Some(count) => Cardinality::Exactly(count),
            None if self.0.is_bounded() => Cardinality::Unclear,
            None => Cardinality::Infinite,
        }
    }

    fn admits(&self, _: &mut Context, value: &Value) -> Eval<bool> {
        Ok(value.integer().is_ok_and(|n| self.0.contains(&n)))
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let within = self
            .0
            .meet(&bound.map(Interval::up_to_size).unwrap_or_default());
        if !within.is_bounded() {
            return Ok(Listing::default());
        }
        cx.reserve_listing(within.count().unwrap_or(usize::MAX))?;
        let sized = within.values().map(|n| (Interval::size_of(&n), n.into()));
        Ok(Listing {
            number: Some(String::new()),
            ..Listing::new(sized.collect(), self.0.is_within(&within))
        })
    }

    fn sample(&self, _: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        Ok(self.at_distance(rng.u64(..=size).into(), rng))
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        Syntax::number(value)
    }
}
