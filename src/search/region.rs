//! A claim together with the range asked for: how far each of its variables goes.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use dashu_int::IBig;
use itertools::Itertools;
use parking_lot::Mutex;

use super::compiled::Kernels;
use super::plan::Plan;
use super::{Interval, LARGEST_SIZE, Limit, Range};
use crate::domain::{Listing, Restrictions};
use crate::eval::{Eval, Machine};
use crate::export::{Claim, Ty};
use crate::solve::Span;

/// A variable that cannot be smaller than this grows from its own start, not with the others.
const LEAST_OFFSET: u64 = 32;

/// The largest size of each variable, in binder order.
pub type Caps = Vec<u64>;

pub struct Region<'a> {
    /// The claim's position in its statement.
    pub index: usize,
    pub claim: &'a Claim,
    pub plan: Plan,
    pub extents: Vec<Extent>,
    pub(super) kernels: Kernels,
    /// The hypotheses contradict each other.
    is_empty: bool,
}

#[derive(Default)]
pub struct Extent {
    pub interval: Option<Interval>,
    /// The size at which it ends. Without one it grows from `offset`.
    pub last: Option<u64>,
    pub offset: u64,
    /// If it is an integer, the hypotheses can hold only in here.
    pub feasible: Span,
    /// What its listings so far have said of themselves. Its type may depend on other variables, so
    /// only the search finds this out.
    pub restrictions: Mutex<Restrictions>,
    pub number: OnceLock<Option<String>>,
}

impl Extent {
    pub fn note(&self, listing: &Listing) {
        *self.restrictions.lock() |= listing.restrictions;
        self.number.get_or_init(|| listing.number.clone());
    }
}

impl Interval {
    pub fn span(self) -> Span {
        Span::between(self.low.into(), self.high.into())
    }
}

impl<'a> Region<'a> {
    pub fn new(
        machine: &mut Machine,
        claims: &'a [Claim],
        index: usize,
        range: &Range,
    ) -> Eval<Self> {
        let claim = &claims[index];
        let plan = Plan::new(machine.runtime, claim);
        let integers = claim
            .variables
            .iter()
            .zip(&plan.domains)
            .map(|(variable, domain)| match variable.binder.ty {
                _ if domain.term.as_op("Type.sizes").is_some() => None,
                Ty::Nat => Some(Span::naturals()),
                Ty::Int => Some(Span::default()),
                _ => None,
            });
        let integers: Vec<_> = integers.collect();
        let feasible = match machine.feasible_spans(&plan.hypotheses.code, &integers) {
            Err(stop) if !stop.ends_search() => Some(vec![Span::default(); integers.len()]),
            other => other?,
        };
        let mut extents: Vec<_> = integers.iter().map(|_| Extent::default()).collect();
        let searched: Vec<_> = plan.searched().collect();
        for (at, (extent, variable)) in extents.iter_mut().zip(&claim.variables).enumerate() {
            // A computed value has no size, so an interval can restrict it only if it is an integer.
            let takes_interval = searched.contains(&at) || variable.binder.ty.is_integer();
            extent.interval = range
                .intervals
                .get(&variable.name)
                .copied()
                .filter(|_| takes_interval);
            extent.last = extent.interval.map(Interval::largest_size).or(range.bound);
            if extent.last > Some(LARGEST_SIZE) {
                return Err(Limit::NumberSize.into());
            }
            if let (Some(spans), Some(_)) = (&feasible, &integers[at]) {
                extent.feasible = spans[at].clone();
            }
            // Claims share variables by name, so a range could not record an offset for each.
            let least = extent
                .feasible
                .abs()
                .low
                .map_or(0, |least| Span::size_of(&least));
            if claims.len() == 1 && (LEAST_OFFSET..LARGEST_SIZE / 2).contains(&least) {
                extent.offset = least;
            }
        }
        Ok(Self {
            index,
            claim,
            plan,
            extents,
            kernels: Kernels::default(),
            is_empty: feasible.is_none(),
        })
    }

    fn searched(&self) -> impl Iterator<Item = (usize, &Extent)> {
        self.plan
            .searched()
            .sorted()
            .map(|at| (at, &self.extents[at]))
    }

    /// Whether some variable has no end, and whether some variable has one.
    pub fn openness(&self) -> (bool, bool) {
        let has = |end: bool| {
            self.searched()
                .any(|(_, extent)| extent.last.is_some() == end)
        };
        (has(false), has(true))
    }

    /// The size by which every variable has reached its end or its offset.
    pub fn first_target(&self) -> u64 {
        self.searched()
            .map(|(_, extent)| extent.last.unwrap_or(extent.offset))
            .max()
            .unwrap_or(0)
    }

    /// No variable is larger than `size`, and open ones are at most `growth` past their offset.
    pub fn caps(&self, size: u64, growth: u64) -> Caps {
        let cap = |extent: &Extent| extent.last.unwrap_or(extent.offset.saturating_add(growth));
        self.extents
            .iter()
            .map(|extent| cap(extent).min(size).min(LARGEST_SIZE))
            .collect()
    }

    /// Whether it stands for only some of the types, instances or universes that the claim is about.
    pub fn is_specialised(&self) -> bool {
        let is_type = |domain: &super::plan::Expr| domain.term.as_op("Type.sizes").is_some();
        !self.claim.types.is_empty() || self.plan.domains.iter().any(is_type)
    }

    /// Whether no assignment beyond `caps` meets the hypotheses. `clipped` says which variables
    /// the range kept from a value of their domain.
    pub fn is_exhausted(&self, caps: &Caps, clipped: &[bool]) -> bool {
        let is_covered = |(at, extent): (usize, &Extent)| {
            let covered = extent.interval.map_or_else(Span::default, Interval::span);
            !clipped[at]
                || extent
                    .feasible
                    .is_within(&covered.meet(&Span::up_to_size(caps[at])))
        };
        self.is_empty || self.extents.iter().enumerate().all(is_covered)
    }

    /// The intervals that, with a bound of `growth`, search the same assignments again.
    pub fn intervals(&self, growth: u64) -> BTreeMap<String, Interval> {
        let interval = |extent: &Extent| {
            let (low, high) = (
                extent.offset as i64,
                (extent.offset + growth).min(LARGEST_SIZE) as i64,
            );
            let is_negative = extent
                .feasible
                .high
                .as_ref()
                .is_some_and(|high| *high < IBig::ZERO);
            let grown = if is_negative {
                Interval {
                    low: -high,
                    high: -low,
                }
            } else {
                Interval { low, high }
            };
            extent
                .interval
                .or((extent.last.is_none() && extent.offset > 0).then_some(grown))
        };
        let searched: Vec<_> = self.plan.searched().collect();
        let named = self
            .claim
            .variables
            .iter()
            .zip(&self.extents)
            .enumerate()
            .filter_map(|(at, (variable, extent))| {
                let interval = if searched.contains(&at) {
                    interval(extent)
                } else {
                    extent.interval
                };
                Some((variable.name.clone(), interval?))
            });
        named.collect()
    }
}
