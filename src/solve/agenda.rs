//! Goals that cannot be decided yet, and how they are taken up again.

use std::cell::Cell;
use std::rc::Rc;

use super::solver::{Mode, Solver};

use super::sym::{Frame, Sym};
use crate::eval::Code;
use crate::value::{DefId, Eval, Value};

/// The nodes that one goal may evaluate, with all the goals that it breaks into.
pub const GOAL_FUEL: u32 = 1 << 18;
/// `x < y ∧ y < x` would raise the bounds of both for ever, so one choice wakes only so many goals.
const MOST_WOKEN: usize = 256;
const MOST_WOKEN_PER_UNKNOWN: usize = 256;
/// The most rules that are applied within one another.
const LONGEST_DERIVATION: usize = 200;

#[derive(Clone)]
pub enum Goal<'s> {
    /// The code has this value.
    Code(&'s Code, Frame, bool),
    /// The predicate has this value at the argument.
    At(Sym, Sym, bool),
    /// The predicate has this value at each element of the collection.
    Each(Sym, Sym, bool),
    /// The first comes before the second in a sorted collection, strictly if the flag is set.
    Sorted(Sym, Sym, bool),
    /// The unknown belongs to the domain that the description gives for the earlier fields.
    Typed(usize, Value, Sym),
}

pub struct Waiting<'s> {
    pub goal: Goal<'s>,
    derivation: Option<Rc<Derivation>>,
    pub is_in_rule: bool,
    /// The first unknown whose constructor it last asked for. It only guides the search.
    pub matched: Cell<Option<usize>>,
}

/// A call of an inductive predicate whose rules are being followed.
pub struct Derivation {
    callee: DefId,
    arguments: Vec<Sym>,
    outer: Option<Rc<Derivation>>,
}

/// What came of looking at a goal.
#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    Impossible,
    /// It holds, or has been replaced by goals that are as good.
    Done,
    /// It may hold, and has narrowed what it could.
    Open,
}

impl Finding {
    pub fn done_if(is_possible: bool) -> Self {
        if is_possible {
            Self::Done
        } else {
            Self::Impossible
        }
    }

    pub fn open_if(is_possible: bool) -> Self {
        if is_possible {
            Self::Open
        } else {
            Self::Impossible
        }
    }
}

impl<'s> Solver<'s, '_> {
    /// Looks at a goal, and puts it on the agenda if it stays open. Says whether it is possible.
    pub fn pursue(
        &mut self,
        look: impl FnOnce(&mut Self) -> Eval<Finding>,
        goal: impl FnOnce() -> Goal<'s>,
    ) -> Eval<bool> {
        let reads = self.reads.len();
        let finding = look(self)?;
        self.conclude(finding, reads, goal)
    }

    /// As [`Solver::pursue`], for a goal that has been looked at since there were so many reads.
    pub fn conclude(
        &mut self,
        finding: Finding,
        reads: usize,
        goal: impl FnOnce() -> Goal<'s>,
    ) -> Eval<bool> {
        self.is_sure &= finding != Finding::Open;
        if self.mode != Mode::Commit {
            return Ok(finding != Finding::Impossible);
        }
        let at = (finding == Finding::Open).then(|| {
            self.store.suspend(Waiting {
                goal: goal(),
                derivation: self.derivation.clone(),
                is_in_rule: self.is_in_rule,
                matched: Cell::default(),
            })
        });
        Ok(self.wait(at, reads)? && finding != Finding::Impossible)
    }

    /// Lets the goal at this position, if any, wait for what has been read since there were so many reads.
    fn wait(&mut self, at: Option<usize>, reads: usize) -> Eval<bool> {
        let (matched, missing) = (self.matched.take(), std::mem::take(&mut self.missing));
        let mut is_possible = true;
        if let Some(at) = at {
            self.store.watch(at, &self.reads[reads..]);
            self.store.goal(at).inspect(|own| own.matched.set(matched));
            // Cells are made only here, as one that a guess made would be undone with it.
            for (function, argument) in missing {
                is_possible = is_possible
                    && (function >= self.store.len() || self.add_cell(function, argument)?);
                self.ready.insert(at);
            }
        }
        self.reads.truncate(reads);
        Ok(is_possible)
    }

    pub fn assume_goal(&mut self, goal: &Goal<'s>) -> Eval<bool> {
        self.pursue(|solver| solver.look_at_goal(goal), || goal.clone())
    }

    fn look_at_goal(&mut self, goal: &Goal<'s>) -> Eval<Finding> {
        match goal {
            Goal::Code(code, frame, want) => self.look_at(code, &mut frame.clone(), *want),
            Goal::At(predicate, argument, want) => {
                let predicate = self.resolve(predicate);
                self.look_at_application(&predicate, argument.clone(), *want)
            }
            Goal::Each(predicate, items, want) => self
                .assume_all(predicate, items, *want)
                .map(Finding::done_if),
            Goal::Sorted(first, second, is_strict) => self.sorted(first, second, *is_strict),
            Goal::Typed(id, description, earlier) => self.typed(*id, description, earlier),
        }
    }

    /// Does `work` as a part of a goal of the agenda.
    pub fn resume(
        &mut self,
        waiting: &Waiting<'s>,
        work: impl FnOnce(&mut Self) -> Eval<bool>,
    ) -> Eval<bool> {
        (self.derivation, self.is_in_rule) = (waiting.derivation.clone(), waiting.is_in_rule);
        self.fuel = GOAL_FUEL;
        let is_possible = work(self);
        (self.derivation, self.is_in_rule, self.fuel) = (None, false, GOAL_FUEL);
        is_possible
    }

    /// Looks again at the goals whose unknowns have changed. Says whether all are still possible.
    pub fn propagate(&mut self) -> Eval<bool> {
        let mut is_possible = true;
        let mut left = MOST_WOKEN + MOST_WOKEN_PER_UNKNOWN * self.store.len().min(MOST_WOKEN);
        while is_possible && left > 0 {
            self.store.wake(&mut self.ready);
            let Some(at) = self.ready.pop_first() else {
                break;
            };
            let Some(waiting) = self.store.goal(at).cloned() else {
                continue;
            };
            left -= 1;
            is_possible = self.resume(&waiting, |solver| {
                let reads = solver.reads.len();
                let finding = solver.look_at_goal(&waiting.goal)?;
                if finding == Finding::Done {
                    solver.store.take(at);
                }
                let stays = (finding == Finding::Open).then_some(at);
                Ok(solver.wait(stays, reads)? && finding != Finding::Impossible)
            })?;
        }
        self.ready.clear();
        Ok(is_possible)
    }

    /// Follows the rules of an inductive predicate. Where they go round in a circle, the goal waits.
    pub fn derive(&mut self, callee: DefId, arguments: Vec<Sym>, want: bool) -> Eval<Finding> {
        let outer = self.derivation.clone();
        let around = std::iter::successors(outer.as_deref(), |own| own.outer.as_deref());
        for (count, earlier) in around.enumerate() {
            self.machine.spend(1)?;
            if count == LONGEST_DERIVATION
                || (earlier.callee == callee && self.are_alike(&earlier.arguments, &arguments))
            {
                return Ok(Finding::Open);
            }
        }
        self.derivation = Some(Rc::new(Derivation {
            callee,
            arguments: arguments.clone(),
            outer: outer.clone(),
        }));
        let finding = self.assume_body(callee, arguments, want, true);
        self.derivation = outer;
        finding
    }

    /// Whether they differ at most in the names of witnesses.
    fn are_alike(&self, these: &[Sym], those: &[Sym]) -> bool {
        let is_witness = |id: &usize| !self.store[*id].place.is_sought;
        these.iter().zip(those).all(|(this, that)| {
            match (self.store.follow(this), self.store.follow(that)) {
                (Sym::Known(a), Sym::Known(b)) => a == b,
                (Sym::Unknown(a), Sym::Unknown(b)) => a == b || (is_witness(a) && is_witness(b)),
                (Sym::Data(a, these), Sym::Data(b, those)) => {
                    a == b && self.are_alike(these, those)
                }
                (Sym::Cons(these), Sym::Cons(those)) => self.are_alike(&**these, &**those),
                (Sym::Table(..) | Sym::Closure(..), Sym::Table(..) | Sym::Closure(..)) => true,
                _ => false,
            }
        })
    }
}
