//! Lists the values of a solved pattern, by halving its unknowns and dropping what is impossible.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;

use super::candidates::FUEL;
use super::pattern::Pattern;
use super::symbolic::Solver;
use crate::value::{Eval, Value};

/// So few combinations are quicker to try than to reason about.
const FEW: usize = 32;
const MOST_COMBINATIONS: usize = 1 << 22;

struct Branches<'b, A> {
    pattern: &'b Pattern,
    unknowns: Vec<usize>,
    assume: &'b mut A,
    questions_left: usize,
    /// Whether all combinations could be listed, should the solver rule out none.
    is_small: bool,
    found: Vec<Value>,
}

impl Solver<'_, '_> {
    /// The values that may fit the assumption, in ascending order, if they are few enough to list.
    pub fn instances(
        &mut self,
        pattern: &Pattern,
        assume: &mut impl FnMut(&mut Self) -> Eval<bool>,
        questions: usize,
    ) -> Eval<Option<Vec<Value>>> {
        let leaves = pattern.leaves();
        for (unknown, domain) in &leaves {
            if self.unknowns[*unknown].is_finite() {
                continue;
            }
            match self.compute(|cx| cx.elements(domain))? {
                Some(all) if all.iter().all(Value::is_ground) => {
                    if !self.unknowns[*unknown].restrict(&all) {
                        return Ok(Some(Vec::new()));
                    }
                }
                _ => return Ok(None),
            }
        }
        let unknowns: Vec<_> = leaves.iter().map(|(unknown, _)| *unknown).collect();
        let mut branches = Branches {
            pattern,
            is_small: self.combinations(&unknowns) <= MOST_COMBINATIONS,
            unknowns,
            assume,
            questions_left: questions,
            found: Vec::new(),
        };
        Ok(branches
            .explore(self)?
            .is_continue()
            .then_some(branches.found))
    }

    fn combinations(&self, unknowns: &[usize]) -> usize {
        let counts = unknowns
            .iter()
            .map(|unknown| self.unknowns[*unknown].count());
        counts.fold(1, usize::saturating_mul)
    }
}

impl<'s, 'a, A: FnMut(&mut Solver<'s, 'a>) -> Eval<bool>> Branches<'_, A> {
    /// Breaks if there are too many values to list.
    fn explore(&mut self, solver: &mut Solver<'s, 'a>) -> Eval<ControlFlow<()>> {
        let is_few = solver.combinations(&self.unknowns) <= FEW;
        let can_ask = self.unknowns.len() > 1 && self.questions_left > 1;
        let open =
            (self.unknowns.iter().copied()).find(|unknown| solver.unknowns[*unknown].count() > 1);
        let Some(open) = open.filter(|_| can_ask && !is_few) else {
            return match is_few || self.is_small {
                true => self.take_all(solver),
                false => Ok(Break(())),
            };
        };
        self.questions_left -= 2;
        let before = solver.unknowns.clone();
        for half in before[open].halves() {
            solver.unknowns.clone_from(&before);
            solver.unknowns[open] = half;
            (solver.expands, solver.fuel) = (false, FUEL);
            if solver.settle(self.assume)?
                && stacker::maybe_grow(1 << 20, 8 << 20, || self.explore(solver))?.is_break()
            {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn take_all(&mut self, solver: &mut Solver) -> Eval<ControlFlow<()>> {
        let values = |unknown: &usize| solver.unknowns[*unknown].values(MOST_COMBINATIONS);
        let Some(columns) = self.unknowns.iter().map(values).collect::<Option<Vec<_>>>() else {
            return Ok(Break(()));
        };
        for row in columns.into_iter().multi_cartesian_product() {
            solver.machine.spend(1)?;
            let value = solver.compute(|cx| self.pattern.fill(cx, &mut row.into_iter()))?;
            self.found.extend(value);
        }
        Ok(Continue(()))
    }
}
