//! Turns a finished search into a verdict and its explanation.

use std::time::Duration;

use super::describe::describe;
use super::inspect::{Inspector, Notes};
use super::recheck::Recheck;
use super::schedule::Search;
use super::tally::{Event, Tally};
use super::{Case, Outcome, Suspicion, Verdict, reason};
use crate::eval::{Cutoff, Machine};
use crate::limits::{Budget, Limit, Limits};
use crate::plan::Range;
use crate::value::Stop;

/// The budget for printing a case. Its values were computed before, so this is seldom needed.
const BUDGET_TO_EXPLAIN: Duration = Duration::from_secs(10);
/// A search that met no case and got no further than this size says nothing about the hypotheses.
const LARGEST_TRIVIAL_SIZE: u64 = 1;

impl Outcome {
    pub(super) fn bare(verdict: Verdict) -> Self {
        Self {
            verdict,
            cases: 0,
            sampled: 0,
            range: None,
            range_text: String::new(),
            complete: false,
            counterexample: None,
            smallest: false,
            example: None,
            limit: None,
            reason: None,
            suspicion: None,
        }
    }

    pub(super) fn cut_short(limit: Option<Limit>, range: &Range) -> Self {
        Self {
            limit,
            reason: limit.map(|limit| reason::cut_short(limit, range)),
            ..Self::bare(Verdict::Unknown)
        }
    }

    /// `supported` needs a case. One shard may lack it, so this is for the outcome of a whole range.
    pub fn settled(self) -> Self {
        if self.verdict != Verdict::Supported || self.cases + self.sampled > 0 {
            return self;
        }
        Self {
            verdict: Verdict::Unknown,
            reason: self.reason.as_deref().map(reason::no_case),
            ..self
        }
    }

    /// For when Lean has proved that the example is a counterexample.
    pub fn confirmed(self) -> Self {
        Self {
            counterexample: self.example,
            range: self.range,
            range_text: self.range_text,
            reason: Some(reason::BY_PROOF.into()),
            ..Self::bare(Verdict::Refuted)
        }
    }

    /// The outcome of two shards together.
    pub fn merge(self, other: Self) -> Self {
        use Verdict::{Holds, Refuted, Supported, Unknown, Unsupported, Vacuous};
        let key = |outcome: &Self| {
            let gravity = [Refuted, Unsupported, Unknown, Supported, Holds, Vacuous]
                .iter()
                .position(|v| *v == outcome.verdict);
            let case = outcome.counterexample.as_ref().or(outcome.example.as_ref());
            (
                gravity,
                !outcome.smallest,
                outcome.limit.is_none(),
                case.map(|case| case.rank.clone()),
            )
        };
        let (cases, complete) = (self.cases + other.cases, self.complete && other.complete);
        // What `holds` says of all its cases, it can say of two shards only if both do.
        let differ = self.verdict == Holds && other.verdict == Holds && self.reason != other.reason;
        let gravest = if key(&other) < key(&self) {
            other
        } else {
            self
        };
        let has_count = !matches!(gravest.verdict, Refuted | Unsupported);
        Self {
            cases: if has_count { cases } else { 0 },
            complete,
            reason: gravest.reason.filter(|_| !differ),
            ..gravest
        }
    }
}

impl Search<'_> {
    pub fn outcome(&self) -> Outcome {
        if let Some(event) = self.counterexample() {
            return self.refutation(event);
        }
        let nothing = Tally::default();
        let last = self.unfinished.as_ref().unwrap_or(&nothing);
        if let Some(event) = self
            .tally
            .unsupported
            .as_ref()
            .or(last.unsupported.as_ref())
        {
            return Outcome {
                reason: (event.stop.as_ref()).map(|stop| self.engine.advice(stop, self.range)),
                ..Outcome::bare(Verdict::Unsupported)
            };
        }
        let limited = last.end.as_ref();
        let limit = limited
            .and_then(|event| event.stop.as_ref())
            .or(last.halt.as_ref())
            .and_then(Stop::limit);
        let range = self.finished_range();
        let known = Outcome {
            cases: self.tally.cases,
            sampled: self.catch.met,
            range_text: range
                .as_ref()
                .map(|range| describe(self.regions, range, self.range.shard.is_none()))
                .unwrap_or_default(),
            range,
            // Growth ends when the budget is spent, and that is no news.
            limit: limit.filter(|limit| {
                !matches!(limit, Limit::Budget | Limit::Time) || !self.has_reached_ends
            }),
            ..Outcome::bare(Verdict::Unknown)
        };
        let is_bare =
            self.tally.cases == 0 && self.tally.cut_off.is_none() && self.tally.suspect.is_none();
        // The inexact cases of hunts count only where there are no others.
        let (doubts, known) = match is_bare && self.catch.met == 0 {
            true => (
                &self.catch.doubts,
                Outcome {
                    sampled: self.catch.doubts.cases,
                    ..known
                },
            ),
            false => (&self.tally, known),
        };
        let has_nothing = is_bare && known.sampled == 0;
        if !self.has_reached_ends || (has_nothing && (last.cases > 0 || known.limit.is_some())) {
            let example = limited.map(|event| self.inspect(event).0);
            return Outcome {
                example,
                limit,
                reason: limit.map(|limit| reason::cut_short(limit, self.range)),
                ..known
            };
        }
        let is_trivial = self
            .level
            .is_none_or(|level| level.growth <= LARGEST_TRIVIAL_SIZE);
        if has_nothing && is_trivial && limit.is_some() {
            return Outcome {
                limit,
                reason: limit.map(|limit| reason::barely_begun(limit, self.range)),
                ..known
            };
        }
        if let Some(event) = &doubts.suspect {
            return self.undecided(Verdict::Unknown, event, reason::suspect, known);
        }
        if let Some(event) = &doubts.cut_off {
            let outcome = self.undecided(Verdict::Supported, event, reason::supported, known);
            return if self.range.shard.is_some() {
                outcome
            } else {
                outcome.settled()
            };
        }
        let verdict = if self.tally.cases + self.catch.met > 0 {
            Verdict::Holds
        } else {
            Verdict::Vacuous
        };
        Outcome {
            verdict,
            complete: self.is_complete(),
            reason: (self.tally.cases == 0 && self.catch.met > 0)
                .then(|| reason::only_sampled(self.catch.met)),
            ..known
        }
    }

    /// A loop notes when the range keeps it from a value of its domain. If none did, or the hypotheses
    /// rule out all that lies beyond, no assignment outside the range can meet them.
    fn is_complete(&self) -> bool {
        let Some(level) = self.level else {
            return false;
        };
        self.regions.iter().all(|region| {
            let truncated = self.tally.truncated_in(region.index, region.axes.len());
            !region.is_specialised()
                && region.is_exhausted(&region.caps(level.size, level.growth), &truncated)
        })
    }

    fn range(&self, bound: u64) -> Range {
        Range {
            bound: self.range.bound.or(self.is_open().then_some(bound)),
            intervals: self
                .regions
                .iter()
                .flat_map(|region| region.intervals(bound))
                .collect(),
            cutoff: Some(self.cutoff).filter(|cutoff| *cutoff != Cutoff::DEFAULT),
            ..Range::default()
        }
    }

    fn finished_range(&self) -> Option<Range> {
        let level = self.level?;
        let mut range = self.range(level.growth);
        if !self.has_reached_ends {
            let size = level.size as i64;
            range.bound = range.bound.map(|bound| bound.min(level.size));
            for ends in range.intervals.values_mut() {
                (ends.low, ends.high) = (ends.low.max(-size), ends.high.min(size));
            }
            if range.intervals.values().any(|ends| ends.low > ends.high) {
                return None;
            }
        }
        Some(range)
    }

    /// Its range is one that holds the counterexample, or, after a hunt, the one before it.
    fn refutation(&self, event: &Event) -> Outcome {
        let range = self.range(
            event.size().max(
                self.level
                    .filter(|_| !self.is_smallest)
                    .map_or(0, |l| l.growth),
            ),
        );
        let (case, recheck) = (self.inspect(event).0, self.recheck(event));
        if recheck == Recheck::Contradicted {
            return Outcome {
                example: Some(case),
                reason: Some(reason::CONTRADICTED.into()),
                ..Outcome::bare(Verdict::Unknown)
            };
        }
        Outcome {
            counterexample: Some(case),
            smallest: self.is_smallest,
            reason: (recheck == Recheck::Unfinished).then(|| reason::UNCHECKED.into()),
            range_text: describe(self.regions, &range, false),
            range: Some(range),
            ..Outcome::bare(Verdict::Refuted)
        }
    }

    fn undecided(
        &self,
        verdict: Verdict,
        event: &Event,
        wording: fn(&Notes) -> String,
        known: Outcome,
    ) -> Outcome {
        let (case, notes) = self.inspect(event);
        let stopped = event
            .stop
            .as_ref()
            .map(|stop| self.engine.advice(stop, self.range));
        let suspicion = match (&notes.cut_off, &notes.hypothesis) {
            (None, Some(_)) => Suspicion::Hypotheses,
            _ => Suspicion::Conclusion,
        };
        Outcome {
            verdict,
            suspicion: Some(suspicion)
                .filter(|_| verdict == Verdict::Unknown && event.stop.is_none()),
            example: Some(case),
            reason: Some(stopped.unwrap_or_else(|| wording(&notes))),
            ..known
        }
    }

    fn inspect(&self, event: &Event) -> (Case, Notes) {
        // The variables are printed whatever limit has been reached. Only the rest can be spared.
        let unlimited = Limits {
            memory_mb: u64::MAX,
            ..Limits::default()
        };
        let [mut printing, explaining] = [&unlimited, &self.engine.limits].map(Budget::new);
        printing.ignores_interrupts = true;
        let (engine, claim) = (self.engine, self.regions[event.claim].claim);
        let inspector = |budget| {
            Budget::set(budget, BUDGET_TO_EXPLAIN);
            let machine = Machine::new(&engine.runtime, budget, Cutoff::new(event.cutoff));
            let mut inspector = Inspector::new(machine, claim);
            inspector.enter(&event.values);
            inspector
        };
        let (assignment, mut notes) = engine.pool.install(|| {
            let notes = event.stop.is_none().then(|| inspector(&explaining).notes());
            (inspector(&printing).assignment(), notes.unwrap_or_default())
        });
        let case = Case {
            claim: event.claim,
            assignment,
            values: std::mem::take(&mut notes.values),
            rank: event.rank.clone(),
            raw: event.values.to_vec(),
        };
        (case, notes)
    }
}
