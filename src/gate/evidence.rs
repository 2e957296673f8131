//! When one result is weaker than another.

use super::Entry;
use crate::plan::{Ends, Range};
use crate::search::Verdict;

/// A statement that keeps less than one in so many of its cases gets a warning.
const COLLAPSE: u64 = 10;

impl Entry {
    fn strength(&self) -> u8 {
        match self.verdict {
            Verdict::Holds => 3,
            // Version 1 of the lock may say `supported` although no case met the hypotheses.
            Verdict::Supported if self.cases > 0 => 2,
            Verdict::Supported | Verdict::Vacuous | Verdict::Unknown => 1,
            Verdict::Unsupported | Verdict::Refuted => 0,
        }
    }

    /// The range on which it speaks for the statement, if it does.
    pub(super) fn evidence(&self) -> Option<&Range> {
        self.range.as_ref().filter(|_| self.strength() >= 2)
    }

    /// Whether far fewer cases meet the hypotheses than did, as after one that is too strong.
    pub(super) fn has_collapsed_from(&self, recorded: &Self) -> bool {
        let both_speak = self.evidence().and(recorded.evidence()).is_some();
        both_speak && self.cases.saturating_mul(COLLAPSE) < recorded.cases
    }

    /// Whether `self` says less than `recorded` did. A refutation is judged on its own.
    pub(super) fn is_weaker_than(&self, recorded: &Self) -> bool {
        if self.verdict == Verdict::Refuted {
            return false;
        }
        let is_narrower = match (&self.range, recorded.evidence()) {
            (Some(range), Some(old)) => {
                !self.complete && (recorded.complete || !covers(range, old))
            }
            _ => false,
        };
        self.strength() < recorded.strength() || is_narrower
    }
}

fn covers(new: &Range, old: &Range) -> bool {
    let values = |range: &Range, name| {
        let up_to = |bound| Ends {
            low: 0,
            high: i64::try_from(bound).unwrap_or(i64::MAX),
        };
        range
            .intervals
            .get(name)
            .copied()
            .or(range.bound.map(up_to))
    };
    let covers_variable = |name| match (values(new, name), values(old, name)) {
        // A bound takes in the negative integers of each size too.
        (Some(have), Some(want)) if !new.intervals.contains_key(name) => {
            want.low.unsigned_abs().max(want.high.unsigned_abs()) <= have.high.unsigned_abs()
        }
        (Some(have), Some(want)) => have.low <= want.low && want.high <= have.high,
        (have, _) => have.is_some(),
    };
    let covers_bound = new.bound.zip(old.bound).is_none_or(|(new, old)| new >= old);
    covers_bound
        && new
            .intervals
            .keys()
            .chain(old.intervals.keys())
            .all(covers_variable)
}

/// What to search to replay `recorded`: the configuration's range as far as it is explicit, and
/// the recorded range for the rest. Nothing is left to grow, so the machine's speed plays no part.
pub(super) fn replay(recorded: &Range, configured: &Range) -> Range {
    let mut range = configured.clone();
    range.cutoff = configured.cutoff.or(recorded.cutoff);
    if configured.bound.is_none() {
        range.bound = recorded.bound;
        range.models = recorded.models;
        range.intervals = recorded.intervals.clone();
        range.intervals.extend(configured.intervals.clone());
        range.hunts = configured.intervals.is_empty();
    }
    range
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(bound: Option<u64>, intervals: &[(&str, i64, i64)]) -> Range {
        let intervals = intervals
            .iter()
            .map(|&(name, low, high)| (name.into(), Ends { low, high }));
        Range {
            bound,
            intervals: intervals.collect(),
            ..Range::default()
        }
    }

    #[test]
    fn a_range_covers_another_only_if_it_does_so_for_every_variable() {
        let old = range(Some(10), &[("n", -5, 100)]);
        assert!(covers(&old, &old));
        assert!(covers(&range(Some(100), &[]), &old));
        assert!(covers(
            &range(Some(10), &[("n", -5, 100), ("k", 0, 10)]),
            &old
        ));
        assert!(!covers(&range(Some(99), &[]), &old));
        assert!(!covers(&range(Some(9), &[("n", -5, 100)]), &old));
        assert!(!covers(&range(Some(10), &[("n", 0, 200)]), &old));
        assert!(!covers(
            &range(Some(10), &[("n", -5, 100), ("k", 1, 50)]),
            &old
        ));
    }
}
