//! Decides one assignment, and records what it came to.

use std::ops::ControlFlow;

use super::Limit;
use super::plan::Step;
use super::tally::{Event, keep_first};
use super::walk::{Mode, Standing, Walker};
use crate::eval::{Cause, Eval, Stop, Truth};
use crate::solve::Horizon;
use crate::value::Value;

/// A case that a cut-off search speaks against is tried again with cut-offs this many times larger.
pub const CUTOFF_GROWTH: u64 = 8;
const MOST_RETRIES: u32 = 3;
/// No retry follows one that tried more values than this, or did more work.
const MOST_VISITS_BEFORE_RETRY: u64 = 400_000;
const MOST_STEPS_BEFORE_RETRY: u64 = 200_000;
/// The work of noting a case that did not plainly hold.
const EVENT_COST: u64 = 100;

#[derive(Clone, Copy, PartialEq)]
enum Finding {
    /// A hypothesis is false.
    Excluded,
    /// The hypotheses are true, and the conclusion came to this.
    Met(Truth),
    /// The hypotheses are true as far as they were searched, and the conclusion leans this way.
    Tested(bool),
    /// A hypothesis is false as far as it was searched.
    Unmet,
}

impl Finding {
    fn is_suspect(self) -> bool {
        matches!(
            self,
            Finding::Met(Truth {
                value: false,
                exact: false
            }) | Finding::Tested(false)
        )
    }
}

impl Walker<'_, '_> {
    /// Called when every variable has its value.
    pub(super) fn conclude(&mut self, standing: Standing) -> Eval<()> {
        if standing.size == self.shell.ceiling() && self.shell.is_after_end(&self.rank(standing)) {
            return Ok(());
        }
        let (finding, cutoff) = match self.examine(standing) {
            Ok(Finding::Met(Truth {
                value: true,
                exact: true,
            })) if !matches!(self.mode, Mode::Observe(_)) => {
                self.count_case();
                return Ok(());
            }
            first => self.retry(first, standing),
        };
        let finding = match finding {
            Ok(finding) => finding,
            Err(stop) => return self.record_stop(usize::MAX, standing, stop),
        };
        if matches!(finding, Finding::Met(_) | Finding::Tested(_)) {
            self.count_case();
        }
        if let (Finding::Met(truth), Mode::Observe(observer)) = (finding, &mut self.mode) {
            return match observer(&self.assignment, truth) {
                ControlFlow::Break(()) => Err(Limit::Interrupt.into()),
                ControlFlow::Continue(()) => Ok(()),
            };
        }
        self.machine.charge(EVENT_COST);
        let event = || {
            Some(Event {
                cutoff,
                ..self.event(standing, None)
            })
        };
        match finding {
            Finding::Excluded
            | Finding::Met(Truth {
                value: true,
                exact: true,
            }) => {}
            Finding::Met(Truth {
                value: false,
                exact: true,
            }) => self.record_end(event()),
            _ if finding.is_suspect() => {
                let event = event();
                keep_first(&mut self.tally.suspect, event);
            }
            _ => {
                let event = event();
                keep_first(&mut self.tally.cut_off, event);
            }
        }
        Ok(())
    }

    fn count_case(&mut self) {
        self.tally.cases += 1;
        if self.tally.cases == 1 {
            self.shell.note_case();
        }
    }

    fn examine(&mut self, standing: Standing) -> Eval<Finding> {
        let plan = &self.shell.region.plan;
        let mut met = Truth::exactly(true);
        if standing.is_doubtful {
            met = self.decide(&plan.hypotheses)?;
            if met == Truth::exactly(false) {
                return Ok(Finding::Excluded);
            }
        }
        let conclusion = self.decide(&plan.conclusion);
        if met.exact && !standing.is_guessed {
            return conclusion.map(Finding::Met);
        }
        match conclusion {
            Err(stop) if met.value || !stop.is_recoverable() => Err(stop),
            Ok(conclusion) if met.value => Ok(Finding::Tested(conclusion.value)),
            _ => Ok(Finding::Unmet),
        }
    }

    /// Looks further for the witness that was not found. Gives the last finding and its cut-off.
    fn retry(&mut self, mut finding: Eval<Finding>, standing: Standing) -> (Eval<Finding>, u64) {
        let mut cutoff = self.shell.cutoff;
        let is_pointless = matches!(self.mode, Mode::Probe(_))
            || self.shell.has_suspect
            || self
                .tally
                .suspect
                .as_ref()
                .is_some_and(|first| first.rank < self.rank(standing));
        let mut was_costly = false;
        for _ in 0..if is_pointless { 0 } else { MOST_RETRIES } {
            let is_open = match &finding {
                Ok(finding) => finding.is_suspect(),
                Err(stop) => matches!(stop.cause(), Cause::Inconclusive | Cause::Undefined),
            };
            if !is_open || was_costly {
                break;
            }
            let (visits, steps) = (self.machine.visits, self.machine.steps());
            self.machine.horizon = Horizon::new(cutoff * CUTOFF_GROWTH);
            let again = self.examine(standing);
            was_costly = self.machine.visits - visits > MOST_VISITS_BEFORE_RETRY
                || self.machine.steps() - steps > MOST_STEPS_BEFORE_RETRY;
            // A limit that only the wider search reaches does not undo what the narrower one said.
            if again.as_ref().is_err_and(|stop| !stop.ends_search()) && finding.is_ok() {
                break;
            }
            (finding, cutoff) = (again, cutoff * CUTOFF_GROWTH);
        }
        self.machine.horizon = Horizon::new(self.shell.cutoff);
        (finding, cutoff)
    }

    fn rank(&self, standing: Standing) -> Vec<u64> {
        [
            &[standing.size, self.shell.region.index as u64],
            &self.places[..],
        ]
        .concat()
    }

    fn event(&self, standing: Standing, stop: Option<Stop>) -> Event {
        Event {
            rank: self.rank(standing),
            claim: self.shell.region.index,
            values: self.assignment.clone(),
            cutoff: self.shell.cutoff,
            stop,
        }
    }

    /// Forgets the variables that the steps from `at` on would set.
    fn unassign(&mut self, at: usize) {
        for step in self.shell.region.plan.steps.iter().skip(at) {
            if let Step::Loop(variable, _) | Step::Fix(variable, _) | Step::Draw(variable, _) = step
            {
                (self.assignment[*variable], self.places[*variable]) = (Value::Unit, 0);
            }
        }
    }

    /// Step `at` chose its values by a guess, so it may have missed cases.
    pub(super) fn record_guess(&mut self, at: usize, standing: Standing) {
        self.unassign(at);
        let event = self.event(standing, None);
        keep_first(&mut self.tally.cut_off, Some(event));
    }

    /// Evaluation stopped at step `at`.
    pub(super) fn record_stop(
        &mut self,
        at: usize,
        mut standing: Standing,
        stop: Stop,
    ) -> Eval<()> {
        if stop.ends_search() {
            return Err(stop);
        }
        self.unassign(at);
        if let Some(Step::Loop(variable, _)) = self.shell.region.plan.steps.get(at) {
            // The values that could not be listed come after all those that could.
            standing.size = standing.size.max(self.shell.caps[*variable]);
            self.tally.clip(self.shell.region.index, *variable);
        }
        self.machine.charge(EVENT_COST);
        let event = Some(self.event(standing, Some(stop.clone())));
        match stop.cause() {
            Cause::Limit(_) => self.record_end(event),
            Cause::Unsupported(..) => keep_first(&mut self.tally.unsupported, event),
            Cause::Inconclusive | Cause::Undefined | Cause::Missing(..) => {
                keep_first(&mut self.tally.suspect, event)
            }
        }
        Ok(())
    }

    fn record_end(&mut self, event: Option<Event>) {
        if let (Some(event), false) = (&event, matches!(self.mode, Mode::Observe(_))) {
            self.shell.note_end(event);
        }
        keep_first(&mut self.tally.end, event);
    }
}
