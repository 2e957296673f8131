//! The state of one question to the solver.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::agenda::Derivation;
use super::random::Dice;
use super::refine::Seed;
use super::store::Store;
use super::sym::Sym;
use crate::eval::Machine;
use crate::value::{Answer, Context, Eval, Value};

/// The work of evaluating one node of code on partly known values.
const NODE_COST: u64 = 70;
/// The nodes that one attempt to narrow may evaluate.
pub const FUEL: u32 = 4000;

/// What the solver does with a proposition that it cannot decide.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// It narrows what it can, and forgets the proposition. No recursion is followed.
    Narrow,
    /// As `Narrow`, but an inner `∃` may be tried at each of its values. That bounds an image.
    Expand,
    /// The proposition is sure to be needed, so it waits on the agenda.
    Commit,
    /// As `Narrow`, within a search, under so many alternatives or estimates.
    Guess(u32),
}

impl Mode {
    /// Recursion is followed under at most this many guesses, as each may double the work.
    const MOST_GUESSES: u32 = 2;

    pub fn searches(self) -> bool {
        matches!(self, Mode::Commit | Mode::Guess(_))
    }

    pub fn follows_recursion(self) -> bool {
        matches!(self, Mode::Commit | Mode::Guess(..=Self::MOST_GUESSES))
    }

    /// The mode for what may not be needed.
    pub fn guessing(self) -> Self {
        match self {
            Mode::Narrow | Mode::Expand => self,
            Mode::Commit => Mode::Guess(1),
            Mode::Guess(count) => Mode::Guess(count + 1),
        }
    }

    /// The mode for both arms of an undecided test, where a recursion might never end.
    pub fn blind(self) -> Self {
        match self.searches() {
            true => Mode::Guess(Self::MOST_GUESSES + 1),
            false => self,
        }
    }
}

pub struct Solver<'s, 'a> {
    pub machine: &'s mut Machine<'a>,
    pub store: Store<'s>,
    pub mode: Mode,
    /// When it runs out, everything is unknown.
    pub fuel: u32,
    pub depth: u32,
    /// No larger value is sought. With a cap, every part must have a size.
    pub cap: Option<u64>,
    /// In a hunt, the source of its choices.
    pub dice: Option<Dice<'s>>,
    /// A function on an infinite type gets each value when that is first read.
    pub is_lazy: bool,
    /// It lists the divisors of a number even where that is costly.
    pub factors_large_numbers: bool,
    /// The tables that the next binary operations get.
    pub seed: Option<Seed>,
    /// The unknowns that the goals in hand have looked at.
    pub reads: Vec<usize>,
    /// The functions that the goal in hand has applied where they have no cell yet, and the arguments.
    pub missing: Vec<(usize, Value)>,
    /// The first unknown whose constructor the goal in hand has asked for.
    pub matched: Option<usize>,
    /// Nothing that was assumed since this was set has been left undecided.
    pub is_sure: bool,
    /// The calls of inductive predicates around the code in hand, innermost first.
    pub derivation: Option<Rc<Derivation>>,
    /// That code is among the rules of the innermost.
    pub is_in_rule: bool,
    pub has_met_relation: bool,
    /// Positions in the agenda of the goals to look at again.
    pub ready: BTreeSet<usize>,
    exact: bool,
}

impl<'s, 'a> Solver<'s, 'a> {
    /// The only way to have a solver, so that the result says whether it is exact.
    pub fn run<T>(
        machine: &'s mut Machine<'a>,
        mode: Mode,
        work: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> Eval<Answer<T>> {
        let mut solver = Self {
            machine,
            store: Store::default(),
            mode,
            fuel: FUEL,
            depth: 0,
            cap: None,
            dice: None,
            is_lazy: false,
            factors_large_numbers: false,
            seed: None,
            reads: Vec::new(),
            missing: Vec::new(),
            matched: None,
            is_sure: true,
            derivation: None,
            is_in_rule: false,
            has_met_relation: false,
            ready: BTreeSet::new(),
            exact: true,
        };
        let value = work(&mut solver)?;
        Ok(Answer::exactly(value).given(solver.exact))
    }

    pub fn in_mode<T>(&mut self, mode: Mode, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.mode, mode);
        let result = work(self);
        self.mode = outer;
        result
    }

    /// Does `work`, and then undoes all that it has changed.
    pub fn tentatively<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.store.mark();
        let result = work(self);
        self.store.undo(mark);
        result
    }

    /// Work that the result rests on.
    pub fn compute<T>(&mut self, work: impl FnOnce(&mut Context) -> Eval<T>) -> Eval<T> {
        let answer = self.machine.compute(|cx| work(cx))?;
        Ok(answer.into_part(&mut self.exact))
    }

    /// As [`Self::attempt`], for work that needs the solver itself.
    pub fn if_exact<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<Option<T>> {
        let outer = std::mem::replace(&mut self.exact, true);
        let result = work(self);
        let exact = std::mem::replace(&mut self.exact, outer);
        result.map_or_else(
            |stop| stop.unless_fatal(None),
            |own| Ok(exact.then_some(own)),
        )
    }

    /// Work that the solver can do without, if it fails or is inexact.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Context) -> Eval<T>) -> Eval<Option<T>> {
        self.machine
            .speculate(|machine| machine.compute(|cx| work(cx)))
    }

    pub fn concretely(&mut self, work: impl FnOnce(&mut Machine) -> Eval<Answer>) -> Eval<Sym> {
        Ok(self.machine.speculate(work)?.map_or(Sym::Any, Sym::Known))
    }

    /// Pays for one node, and says whether there was fuel for it.
    pub fn burn(&mut self) -> Eval<bool> {
        self.machine.charge(NODE_COST);
        self.machine.spend(2)?;
        self.fuel = self.fuel.saturating_sub(1);
        self.is_sure &= self.fuel > 0;
        Ok(self.fuel > 0)
    }

    /// The value as far as its top is known. The goal in hand will be woken when more is.
    pub fn resolve(&mut self, sym: &Sym) -> Sym {
        match self.store.follow(sym) {
            Sym::Unknown(id) if let Some(only) = self.store.bounds(*id).only() => Sym::Known(only),
            &Sym::Unknown(id) => {
                if self.mode.searches() && self.store[id].state.cells.is_none() {
                    self.reads.push(id);
                }
                Sym::Unknown(id)
            }
            Sym::Sum(terms) => self.sum(&terms.clone()),
            Sym::Product(factors) => self.product(&factors.clone()),
            other => other.clone(),
        }
    }
}
