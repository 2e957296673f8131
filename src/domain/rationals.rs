//! `ℚ`. A fraction's size is the larger of its numerator and denominator, and 0 is of size 0.

use dashu_base::Gcd;
use dashu_ratio::RBig;
use fastrand::Rng;

use super::Integers;
use crate::value::{Cardinality, Cause, Context, Eval, Interval, Kind, Listing, Syntax, Value};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rationals;

impl Kind for Rationals {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Infinite
    }

    fn admits(&self, _: &mut Context, value: &Value) -> Eval<bool> {
        Ok(value.rational().is_ok())
    }

    fn narrowed(&self, cx: &mut Context, number: Value) -> Eval {
        Ok(match number {
            Value::Real(ref own, false) => cx
                .calculate(|calculator| calculator.rational(own))?
                .map_or(number, Value::from),
            Value::Approximate(_) => return Err(Cause::Inconclusive.into()),
            _ => number,
        })
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let Some(bound) = bound else {
            return Ok(Listing::default());
        };
        cx.reserve_listing(bound.saturating_mul(bound) as usize)?;
        let mut values = vec![(0, Value::Int(0))];
        for numerator in 1..=bound {
            for denominator in (1..=bound).filter(|d| numerator.gcd(*d) == 1) {
                let ratio = RBig::from_parts(numerator.into(), denominator.into());
                let size = numerator.max(denominator);
                values.extend([(size, ratio.clone().into()), (size, (-ratio).into())]);
            }
        }
        Ok(Listing::new(values, false))
    }

    fn sample(&self, _: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        let most = (size * size) as i64;
        let ratio = RBig::from_parts(rng.i64(-most..=most).into(), rng.u64(1..=size + 1).into());
        Ok(Some(ratio.into()))
    }

    fn takes_numerals(&self) -> bool {
        true
    }

    fn simpler(&self, cx: &mut Context, value: &Value) -> Eval<Vec<Value>> {
        let (numerator, denominator) = value.rational()?.into_parts();
        let numerators = Integers(Interval::default()).simpler(cx, &numerator.clone().into())?;
        let denominators =
            Integers(Interval::at_least(1.into())).simpler(cx, &denominator.clone().into())?;
        let mut found = cx.map(denominators, |_, own| {
            Ok(RBig::from_parts(numerator.clone(), own.natural()?).into())
        })?;
        found.extend(cx.map(numerators, |_, own| {
            Ok(RBig::from_parts(own.integer()?, denominator.clone()).into())
        })?);
        Ok(found)
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        Syntax::number(value)
    }
}
