//! The values that an unknown may still have, as far as they can be told without its parts.

use std::rc::Rc;

use itertools::Itertools;

use crate::value::{Interval, Value};

/// So few integers are kept one by one, so that there can be gaps between them.
const MOST_LISTED: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bounds {
    /// If it is a number, it lies in here.
    pub interval: Interval,
    /// It is one of these, which are sorted.
    pub among: Option<Rc<[Value]>>,
    pub integral: bool,
}

impl Bounds {
    /// The value must be ground.
    pub fn exactly(value: &Value) -> Self {
        Self {
            interval: value.interval(),
            among: Some([value.clone()].into()),
            integral: false,
        }
    }

    /// Keeps the values that `other` has too.
    pub fn meet(&mut self, other: &Self) -> bool {
        self.narrow(&other.interval) && other.among.as_ref().is_none_or(|own| self.restrict(own))
    }

    pub fn integers(interval: Interval) -> Self {
        Self {
            interval,
            among: None,
            integral: true,
        }
    }

    pub fn may_be(&self, value: &Value) -> bool {
        let is_among = |own: &Rc<[Value]>| !value.is_ground() || own.binary_search(value).is_ok();
        self.among.as_ref().is_none_or(is_among)
            && !value.interval().meet(&self.interval).is_empty()
    }

    pub fn is_finite(&self) -> bool {
        self.among.is_some() || (self.integral && self.interval.is_bounded())
    }

    /// How many values it may have.
    pub fn count(&self) -> usize {
        match &self.among {
            Some(among) => among.len(),
            None => (self.interval.count().filter(|_| self.integral)).unwrap_or(usize::MAX),
        }
    }

    /// Its lesser and its greater values. It must be finite, and have at least two.
    pub fn halves(&self) -> [Bounds; 2] {
        let [mut lesser, mut greater] = [self.clone(), self.clone()];
        if let Some(among) = &self.among {
            let (first, last) = among.split_at(among.len() / 2);
            lesser.keep(first);
            greater.keep(last);
        } else if let (Some(low), Some(high)) = (&self.interval.low, &self.interval.high) {
            let middle = (low + high) >> 1;
            greater.interval.low = Some(&middle + 1);
            lesser.interval.high = Some(middle);
        }
        [lesser, greater]
    }

    /// Its values, if there are at most `most`.
    pub fn values(&self, most: usize) -> Option<Vec<Value>> {
        match &self.among {
            Some(among) => Some(among.to_vec()),
            None if self.integral && self.interval.count()? <= most => {
                Some(self.interval.values().map(Value::from).collect())
            }
            None => None,
        }
    }

    pub fn only(&self) -> Option<Value> {
        match self.among.as_deref() {
            Some([only]) => Some(only.clone()),
            _ => self.interval.only().map(|only| only.clone().into()),
        }
    }

    /// Each way of narrowing says whether any value is left.
    pub fn narrow(&mut self, interval: &Interval) -> bool {
        self.interval = self.interval.meet(interval);
        !self.interval.is_empty() && self.among.clone().is_none_or(|among| self.keep(&among))
    }

    /// `values` must be ground.
    pub fn restrict(&mut self, values: &[Value]) -> bool {
        let mut values = values.to_vec();
        values.sort_unstable();
        values.dedup();
        if let Some(among) = &self.among {
            values.retain(|value| among.binary_search(value).is_ok());
        }
        self.keep(&values)
    }

    pub fn exclude(&mut self, value: &Value) -> bool {
        if let Some(mut values) = self.values(MOST_LISTED) {
            values.retain(|own| own != value);
            return self.keep(&values);
        }
        if let (true, Ok(value)) = (self.integral, value.integer()) {
            if self.interval.low.as_ref() == Some(&value) {
                self.interval.low = Some(value + 1);
            } else if self.interval.high.as_ref() == Some(&value) {
                self.interval.high = Some(value - 1);
            }
        }
        !self.interval.is_empty()
    }

    fn keep(&mut self, sorted: &[Value]) -> bool {
        let fits = |value: &&Value| match value {
            Value::Ratio(_) | Value::Real(..) if self.integral => false,
            // Its interval may be wider than need be.
            Value::Real(..) => !value.interval().meet(&self.interval).is_empty(),
            _ => !value.is_number() || value.interval().is_within(&self.interval),
        };
        let kept: Rc<[Value]> = sorted.iter().filter(fits).cloned().collect();
        let (Some(first), Some(last)) = (kept.first(), kept.last()) else {
            return false;
        };
        self.interval = self.interval.meet(&first.interval().hull(&last.interval()));
        self.among = Some(kept);
        true
    }

    /// What is known if either holds.
    pub fn union(&self, other: &Self) -> Self {
        let both = self.values(MOST_LISTED).zip(other.values(MOST_LISTED));
        Self {
            interval: self.interval.hull(&other.interval),
            among: both.map(|(own, more)| own.into_iter().merge(more).dedup().collect()),
            integral: self.integral,
        }
    }
}
