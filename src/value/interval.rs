//! Interval arithmetic on the integers.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;

/// The numbers between two ends, both included. A missing end is infinite.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Interval {
    pub low: Option<IBig>,
    pub high: Option<IBig>,
}

/// Ends beyond this many bits are given up, which keeps every step cheap.
const WIDEST_END: usize = 1 << 14;

fn both(a: &Option<IBig>, b: &Option<IBig>, join: impl Fn(&IBig, &IBig) -> IBig) -> Option<IBig> {
    Some(join(a.as_ref()?, b.as_ref()?))
}

/// An end on the line with both infinities.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Below,
    At(IBig),
    Above,
}

impl End {
    fn times(&self, other: &End) -> End {
        let zero = End::At(IBig::ZERO);
        match (self, other) {
            (End::At(a), End::At(b)) => End::At(a * b),
            _ if *self == zero || *other == zero => zero,
            _ if (*self > zero) == (*other > zero) => End::Above,
            _ => End::Below,
        }
    }

    fn finite(self) -> Option<IBig> {
        match self {
            End::At(value) if value.bit_len() <= WIDEST_END => Some(value),
            _ => None,
        }
    }
}

impl Interval {
    pub fn between(low: IBig, high: IBig) -> Self {
        Self {
            low: Some(low),
            high: Some(high),
        }
    }

    pub fn at_least(low: IBig) -> Self {
        Self {
            low: Some(low),
            high: None,
        }
    }

    pub fn naturals() -> Self {
        Self::at_least(IBig::ZERO)
    }

    pub fn up_to_size(size: u64) -> Self {
        Self::between(-IBig::from(size), size.into())
    }

    /// An integer's size is its absolute value.
    pub fn size_of(value: &IBig) -> u64 {
        u64::try_from(value.unsigned_abs()).unwrap_or(u64::MAX)
    }

    pub fn is_bounded(&self) -> bool {
        self.low.is_some() && self.high.is_some()
    }

    pub fn is_empty(&self) -> bool {
        matches!((&self.low, &self.high), (Some(low), Some(high)) if low > high)
    }

    pub fn is_natural(&self) -> bool {
        self.low.as_ref().is_some_and(|low| *low >= IBig::ZERO)
    }

    pub fn only(&self) -> Option<&IBig> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    pub fn contains(&self, value: &IBig) -> bool {
        self.low.as_ref().is_none_or(|low| low <= value)
            && self.high.as_ref().is_none_or(|high| value <= high)
    }

    pub fn is_within(&self, other: &Interval) -> bool {
        self.is_empty() || self.meet(other) == *self
    }

    /// The number of integers, if it fits.
    pub fn count(&self) -> Option<usize> {
        let width = both(&self.low, &self.high, |low, high| high - low + IBig::ONE)?;
        width.max(IBig::ZERO).try_into().ok()
    }

    /// The integers in ascending order. There are none without a lower end.
    pub fn values(&self) -> impl Iterator<Item = IBig> {
        std::iter::successors(self.low.clone(), |n| Some(n + IBig::ONE))
            .take_while(|n| self.contains(n))
    }

    fn ends(&self) -> [End; 2] {
        [
            self.low.clone().map_or(End::Below, End::At),
            self.high.clone().map_or(End::Above, End::At),
        ]
    }

    pub fn meet(&self, other: &Interval) -> Interval {
        let high = both(&self.high, &other.high, |a, b| a.min(b).clone());
        Interval {
            low: self.low.clone().max(other.low.clone()),
            high: high
                .or_else(|| self.high.clone())
                .or_else(|| other.high.clone()),
        }
    }

    pub fn hull(&self, other: &Interval) -> Interval {
        Interval {
            low: both(&self.low, &other.low, |a, b| a.min(b).clone()),
            high: both(&self.high, &other.high, |a, b| a.max(b).clone()),
        }
    }

    pub fn add(&self, other: &Interval) -> Interval {
        Interval {
            low: both(&self.low, &other.low, |a, b| a + b),
            high: both(&self.high, &other.high, |a, b| a + b),
        }
    }

    pub fn neg(&self) -> Interval {
        Interval {
            low: self.high.as_ref().map(|n| -n),
            high: self.low.as_ref().map(|n| -n),
        }
    }

    /// The larger of a value from each.
    pub fn largest(&self, other: &Interval) -> Interval {
        Interval {
            low: self.low.clone().max(other.low.clone()),
            high: self.hull(other).high,
        }
    }

    pub fn abs(&self) -> Interval {
        self.largest(&self.neg()).meet(&Interval::naturals())
    }

    pub fn mul(&self, other: &Interval) -> Interval {
        let (left, right) = (self.ends(), other.ends());
        let products = left.iter().flat_map(|a| right.iter().map(|b| a.times(b)));
        let mut products: Vec<_> = products.collect();
        products.sort();
        Interval {
            high: products.pop().and_then(End::finite),
            low: products.swap_remove(0).finite(),
        }
    }

    /// The floor of the quotient, where the divisor is at least 1.
    pub fn div_positive(&self, divisor: &Interval) -> Interval {
        use dashu_base::DivEuclid;
        let least = divisor.low.clone().unwrap_or(IBig::ONE).max(IBig::ONE);
        let by_most = |n: &IBig| match &divisor.high {
            Some(most) => n.div_euclid(most.max(&least)),
            None => n.signum().min(IBig::ZERO),
        };
        Interval {
            low: self
                .low
                .as_ref()
                .map(|n| by_most(n).min(n.div_euclid(&least))),
            high: self
                .high
                .as_ref()
                .map(|n| by_most(n).max(n.div_euclid(&least))),
        }
    }

    /// A power of a natural number by a natural number.
    pub fn pow_natural(&self, exponent: &Interval) -> Interval {
        let capped = |base: &IBig, exponent: &IBig| {
            let room = WIDEST_END / base.bit_len().max(1);
            let wanted = usize::try_from(exponent).unwrap_or(usize::MAX);
            (base.pow(wanted.min(room)), wanted <= room)
        };
        let low = match (&self.low, &exponent.low) {
            (Some(base), Some(exponent)) if *base >= IBig::ONE => capped(base, exponent).0,
            _ => IBig::ZERO,
        };
        let high = match (&self.high, &exponent.high) {
            (Some(base), _) if *base <= IBig::ONE => Some(IBig::ONE),
            (Some(base), Some(exponent)) => {
                Some(capped(base, exponent)).filter(|c| c.1).map(|c| c.0)
            }
            _ => None,
        };
        Interval {
            low: Some(low),
            high,
        }
    }
}

/// `0..9`, `3..` or `..`, with both ends included.
impl std::fmt::Display for Interval {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [low, high] = [&self.low, &self.high].map(|end| end.as_ref().map(IBig::to_string));
        write!(
            f,
            "{}..{}",
            low.unwrap_or_default(),
            high.unwrap_or_default()
        )
    }
}

#[cfg(test)]
mod tests {
    use dashu_base::{Abs, DivEuclid};

    use super::*;

    /// Every interval with ends in -3..=3 or infinite, with its members in -5..=5.
    fn samples() -> Vec<(Interval, IBig)> {
        let ends = || (-3..=3).map(|n| Some(IBig::from(n))).chain([None]);
        let intervals = ends().flat_map(|low| {
            ends().map(move |high| Interval {
                low: low.clone(),
                high,
            })
        });
        let pairs =
            intervals.flat_map(|interval| (-5..=5).map(move |n| (interval.clone(), IBig::from(n))));
        pairs.filter(|(interval, n)| interval.contains(n)).collect()
    }

    #[test]
    fn every_result_lies_in_its_interval() {
        let samples = samples();
        for (s, a) in &samples {
            assert!(s.abs().contains(&a.clone().abs()));
            for (t, b) in &samples {
                assert!(s.add(&t.neg()).contains(&(a - b)));
                assert!(s.mul(t).contains(&(a * b)));
                assert!(s.largest(t).contains(a.max(b)));
                if *b >= IBig::ONE {
                    assert!(
                        s.div_positive(t).contains(&a.div_euclid(b)),
                        "{s:?} / {t:?}"
                    );
                }
                if s.is_natural() && t.is_natural() {
                    assert!(s.pow_natural(t).contains(&a.pow(b.try_into().unwrap())));
                }
            }
        }
    }
}
