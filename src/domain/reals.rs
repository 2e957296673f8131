//! `ℝ`, of which only the rational points are listed. Others come from solving equations.

use fastrand::Rng;

use super::Rationals;
use crate::value::{Cardinality, Context, Eval, Kind, Listing, Restriction, Syntax, Value};

pub static RATIONAL_REALS: Restriction = Restriction(|_| "rational reals".into());

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reals;

impl Kind for Reals {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Infinite
    }

    fn admits(&self, _: &mut Context, value: &Value) -> Eval<bool> {
        Ok(value.is_number() || value.is_beyond_fractions())
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        cx.restrictions.add(&RATIONAL_REALS);
        Rationals.list(cx, bound)
    }

    fn sample(&self, cx: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        Rationals.sample(cx, size, rng)
    }

    fn takes_numerals(&self) -> bool {
        true
    }

    fn simpler(&self, cx: &mut Context, value: &Value) -> Eval<Vec<Value>> {
        if value.is_beyond_fractions() {
            Ok(Vec::new())
        } else {
            Rationals.simpler(cx, value)
        }
    }

    fn print(&self, cx: &mut Context, value: &Value) -> Eval<Syntax> {
        cx.print_real(value)
    }
}
