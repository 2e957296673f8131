//! The questions that the solver answers by searching.

use std::ops::ControlFlow::{Break, Continue};

use super::agenda::GOAL_FUEL;
use super::random::Dice;
use super::refine::Seed;
use super::search::{End, Search};
use super::solver::{Mode, Solver};
use super::store::Place;
use super::sym::Sym;
use crate::eval::Machine;
use crate::value::{Answer, Domain, Eval, Goal, Host, Listing, Truth, Value};

/// The choices after which a search with no cap gives up: a hasty one, and a thorough one.
const CREDIT: [u64; 2] = [1 << 12, 1 << 17];
/// The choices that each value which is found earns.
const REWARD: u64 = 64;
/// The choices that a search for a witness may make, for each unit of the cut-off.
const CREDIT_PER_CUTOFF: u64 = 2048;

/// The values of a domain at which a predicate has a given value.
#[derive(Clone, Copy)]
pub struct Wanted<'w> {
    pub domain: &'w Domain,
    pub goal: Goal<'w>,
    /// No larger value is wanted.
    pub cap: Option<u64>,
    /// Nothing tells the elements of a carrier apart, so a value may stand for all that differ from it
    /// only by a permutation of those.
    pub is_symmetric: bool,
}

impl<'w> Wanted<'w> {
    pub fn new(domain: &'w Domain, goal: Goal<'w>) -> Self {
        Self {
            domain,
            goal,
            cap: None,
            is_symmetric: false,
        }
    }

    /// The unknown value, with the goal assumed. Nothing if it cannot be met.
    pub(super) fn pose(&self, solver: &mut Solver, room: u32) -> Eval<Option<Sym>> {
        let Some(root) = solver.fresh(self.domain, Place::sought(room))? else {
            return Ok(None);
        };
        Ok(self.assume(solver, &root)?.then_some(root))
    }

    pub(super) fn assume(&self, solver: &mut Solver, value: &Sym) -> Eval<bool> {
        match self.goal.predicate {
            Some(own) => solver.assume_at(&Sym::Known(own.clone()), value.clone(), self.goal.want),
            None => Ok(true),
        }
    }

    /// As [`generate`]. A hasty search lists only what needs no guess at a recursive value or a table.
    pub(super) fn list(
        &self,
        machine: &mut Machine,
        is_hasty: bool,
    ) -> Eval<Answer<Option<Listing>>> {
        Solver::run(machine, Mode::Commit, |solver| {
            (solver.cap, solver.fuel) = (self.cap, GOAL_FUEL);
            let Some(root) = self.pose(solver, 0)? else {
                return Ok(Some(Listing::whole([])));
            };
            let mut values = Vec::new();
            let mut collect = |solver: &mut Solver, value: Value, size| {
                solver.compute(|cx| {
                    cx.traverse(value.weight())?;
                    cx.push_listed(&mut values, (size, value))
                })?;
                Ok(Continue(()))
            };
            let credit = self
                .cap
                .map_or(CREDIT[usize::from(!is_hasty)], |_| u64::MAX);
            let mut search = Search::new(root, credit, &mut collect);
            (search.reward, search.is_hasty) = (REWARD, is_hasty);
            if search.run(solver, self.is_symmetric)?.is_break() {
                return Ok(None);
            }
            let (complete, restrictions) = (!search.is_truncated, search.restrictions);
            // A value that is bound whole has no size, so without a cap they are ordered by themselves.
            values
                .iter_mut()
                .for_each(|(size, _)| *size *= u64::from(self.cap.is_some()));
            values.sort_unstable();
            values.dedup();
            Ok(Some(Listing {
                restrictions,
                ..Listing::new(values, complete)
            }))
        })
    }
}

/// The values that are wanted, and perhaps others of the domain. They are in order of size if there
/// is a cap, and otherwise ascending. Nothing if there is no cap and there may be no end of them.
pub fn generate(machine: &mut Machine, wanted: Wanted) -> Eval<Answer<Option<Listing>>> {
    wanted.list(machine, false)
}

/// Decides whether there is a function that is wanted, by giving it each value only when that is
/// read. A colouring of `ℕ` that is read at ten numbers is a finite search. Nothing unless it is exact.
pub fn witness(
    machine: &mut Machine,
    domain: &Domain,
    predicate: &Value,
    want: bool,
) -> Eval<Option<(Truth, Option<Value>)>> {
    let wanted = Wanted::new(domain, Goal::new(Some(predicate), want));
    let credit = (machine.cutoff.tries() as u64).saturating_mul(CREDIT_PER_CUTOFF);
    let (mut found, mut is_whole) = (None, true);
    let mut judge = |solver: &mut Solver, value: Value, _| {
        let truth = solver.concretely(|machine| machine.apply(predicate, value.clone()))?;
        if truth.truth() == Some(want) {
            found = Some(value);
            return Ok(Break(End::Stopped));
        }
        // It stands for all functions with the values that were read, and is only one of them.
        is_whole = false;
        Ok(Break(End::GaveUp))
    };
    let end = machine.speculate(|machine| {
        Solver::run(machine, Mode::Commit, |solver| {
            (solver.is_lazy, solver.fuel) = (true, GOAL_FUEL);
            match wanted.pose(solver, 0)? {
                Some(root) => Search::new(root, credit, &mut judge).run(solver, false),
                None => Ok(Continue(())),
            }
        })
    })?;
    let is_decided = found.is_some() || (is_whole && end == Some(Continue(())));
    Ok(is_decided.then(|| (Truth::exactly(found.is_some() == want), found)))
}

/// What one hunt may use.
pub struct Hunt<'h> {
    pub dice: Dice<'h>,
    /// About how many recursive constructors the value should have.
    pub room: u32,
    /// How many choices it may make.
    pub credit: u64,
    pub seed: Option<Seed>,
    /// Whether a function on an infinite type is made value by value, and not drawn whole.
    pub is_lazy: bool,
}

/// A random value that may be wanted, if one is found.
pub fn hunt(machine: &mut Machine, wanted: Wanted, hunt: Hunt) -> Eval<Option<Value>> {
    let mut found = None;
    let mut keep = |_: &mut Solver, value, _| {
        found = Some(value);
        Ok(Break(End::Stopped))
    };
    let search = Solver::run(machine, Mode::Commit, |solver| {
        (solver.dice, solver.seed) = (Some(hunt.dice), hunt.seed);
        (solver.is_lazy, solver.fuel) = (hunt.is_lazy, GOAL_FUEL);
        if let Some(root) = wanted.pose(solver, hunt.room)? {
            let mut search = Search::new(root, hunt.credit, &mut keep);
            search.most_nodes = 4 * hunt.room + 64;
            let _ = search.run(solver, wanted.is_symmetric)?;
        }
        Ok(())
    })?;
    // The hypotheses are judged afresh, but not the conditions of the value's type.
    Ok(found.filter(|_| search.exact))
}

/// How many tables a [`Seed`] can give to a value of the domain.
pub fn operations(machine: &mut Machine, domain: &Domain) -> Eval<usize> {
    const MOST: usize = 2;
    let trivial = Value::Vector(vec![Value::Vector(vec![Value::Int(0)].into())].into());
    let count = Solver::run(machine, Mode::Commit, |solver| {
        solver.seed = Some(Seed {
            order: 1,
            tables: vec![trivial; MOST],
        });
        solver.fresh(domain, Place::sought(0))?;
        Ok(MOST - solver.seed.take().map_or(0, |own| own.tables.len()))
    });
    Ok(count?.value)
}
