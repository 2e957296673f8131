//! `ℕ`, `ℤ`, `Fin n` and `ZMod n`. An integer's size is its absolute value.

use dashu_base::{Abs, BitTest};
use dashu_int::IBig;

use crate::value::{Cardinality, Context, Eval, Interval, Kind, Listing, Syntax, Value};

/// Keys that are in order can be made the first numbers, one after another.
const FIRST_SIMPLER: u8 = 16;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integers(pub Interval);

impl Integers {
    pub fn fin(count: IBig) -> Self {
        Self(Interval::between(IBig::ZERO, count - IBig::ONE))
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

    fn narrowed(&self, cx: &mut Context, number: Value) -> Eval {
        let floor = cx.floor(&number)?.into();
        Ok(if cx.equal(&number, &floor)? {
            floor
        } else {
            number
        })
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

    /// The first few numbers from the one nearest 0, and then some ever closer to this one.
    fn simpler(&self, _: &mut Context, value: &Value) -> Eval<Vec<Value>> {
        let (value, mut origin) = (
            value.integer()?,
            self.0.low.clone().unwrap_or_default().max(IBig::ZERO),
        );
        origin = self
            .0
            .high
            .iter()
            .fold(origin, |own, high| own.min(high.clone()));
        let distance = &value - &origin;
        let first = (0..FIRST_SIMPLER).map(|step| &origin + distance.signum() * step);
        let first = first.take_while(|own| *own != value);
        let shifts = std::iter::successors(Some(1usize), |own| Some(own + own.div_ceil(2)));
        let shifts = shifts.take_while(|own| *own < distance.bit_len());
        let roots = [8, 2]
            .map(|root| &origin + distance.signum() * (IBig::ONE << (distance.bit_len() / root)));
        let closer = shifts
            .map(|own| &value - (&distance >> own))
            .chain([&value - distance.signum()]);
        let nearer = roots
            .into_iter()
            .chain(closer)
            .filter(|_| distance.clone().abs() > FIRST_SIMPLER.into());
        let mirrored = Some(-&value).filter(|own| *own > value && self.0.contains(own));
        Ok(first
            .chain(nearer)
            .chain(mirrored)
            .map(Value::from)
            .collect())
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        Syntax::number(value)
    }
}
