//! Gives the unknowns their values one choice at a time, depth first.

use std::ops::ControlFlow::{self, Break, Continue};

use dashu_int::IBig;

use super::agenda::{Finding, GOAL_FUEL, Goal};
use super::bounds::Bounds;
use super::fill::{MOST_SURVEYED, Survey};
use super::solver::Solver;
use super::store::Form;
use super::sym::Sym;
use crate::domain::{Inductive, field_domain};
use crate::eval::Code;
use crate::limits::Limit;
use crate::value::{Cause, Eval, Interval, Restrictions, Value};

/// So few values are tried one by one, and more are halved.
const FEW: usize = 4;
/// With no cap, a value with more recursive constructors is taken as a sign that there is no bound.
const MOST_NODES: u32 = 256;
/// The same while nothing has been found. A true `∀` always gets this far, at a cubic cost.
const MOST_NODES_AT_FIRST: u32 = 128;
/// The most choices among rules that lead to one value.
const MOST_RULES: u32 = 256;
/// The work of one choice, and of looking at one unknown to make it.
const CHOICE_COST: u64 = 200;
const SURVEY_COST: u64 = 15;

/// Why a search ended early.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    /// The visitor had seen enough.
    Stopped,
    /// There may be no end of values, or the credit is spent.
    GaveUp,
}

pub type Flow = Eval<ControlFlow<End>>;

/// Gets each value that is found, with its size. Some may come twice.
pub type Visitor<'v, 's, 'a> = dyn FnMut(&mut Solver<'s, 'a>, Value, u64) -> Flow + 'v;

/// What the choices so far have used up.
#[derive(Clone, Copy)]
pub struct Path {
    /// No choice has told the elements of a carrier from this one on apart. So they can be swapped,
    /// and only the first of them need be tried. This is the least number heuristic of model finders.
    pub mentioned: usize,
    pub rules: u32,
}

pub struct Search<'v, 's, 'a> {
    pub root: Sym,
    pub visitor: &'v mut Visitor<'v, 's, 'a>,
    /// The choices that it may still make, and how many more each value that is found earns.
    pub credit: u64,
    pub reward: u64,
    /// It gives up where it would have to guess at a part of a recursive value or of a table.
    pub is_hasty: bool,
    pub most_nodes: u32,
    /// The cap has kept it from some value.
    pub is_truncated: bool,
    pub restrictions: Restrictions,
}

impl<'v, 's, 'a> Search<'v, 's, 'a> {
    pub fn new(root: Sym, credit: u64, visitor: &'v mut Visitor<'v, 's, 'a>) -> Self {
        Self {
            root,
            visitor,
            credit,
            reward: 0,
            is_hasty: false,
            most_nodes: MOST_NODES_AT_FIRST,
            is_truncated: false,
            restrictions: Restrictions::default(),
        }
    }

    pub fn run(&mut self, solver: &mut Solver<'s, 'a>, is_symmetric: bool) -> Flow {
        let mentioned = if is_symmetric { 0 } else { usize::MAX };
        self.choose(
            solver,
            Path {
                mentioned,
                rules: 0,
            },
            |_| Ok(true),
        )
    }

    /// Makes a choice, searches on from there, and takes the choice back.
    pub fn choose(
        &mut self,
        solver: &mut Solver<'s, 'a>,
        path: Path,
        choice: impl FnOnce(&mut Solver<'s, 'a>) -> Eval<bool>,
    ) -> Flow {
        let Some(credit) = self.credit.checked_sub(1) else {
            return Ok(Break(End::GaveUp));
        };
        (self.credit, solver.fuel) = (credit, GOAL_FUEL);
        solver.machine.charge(CHOICE_COST);
        solver.machine.spend(1)?;
        solver.tentatively(|solver| {
            solver.reads.clear();

            match choice(solver)? && solver.propagate()? {
                true => stacker::maybe_grow(1 << 20, 8 << 20, || self.explore(solver, path)),
                false => {
                    solver.ready.clear();
                    Ok(Continue(()))
                }
            }
        })
    }

    /// Tries each of the choices in turn.
    pub fn choose_each<T>(
        &mut self,
        solver: &mut Solver<'s, 'a>,
        path: Path,
        choices: impl IntoIterator<Item = T>,
        choice: impl Fn(&mut Solver<'s, 'a>, T) -> Eval<bool>,
    ) -> Flow {
        for own in choices {
            if let Break(end) = self.choose(solver, path, |solver| choice(solver, own))? {
                return Ok(Break(end));
            }
        }
        Ok(Continue(()))
    }

    fn explore(&mut self, solver: &mut Solver<'s, 'a>, mut path: Path) -> Flow {
        let mut survey = Survey::default();
        let size = solver.survey(&self.root, &mut survey);
        solver
            .machine
            .charge(SURVEY_COST * survey.parts.max(solver.store.len() as u64));
        if survey.parts > MOST_SURVEYED {
            return Err(Limit::CollectionSize.into());
        }
        if solver.cap.is_some_and(|cap| size > cap) {
            self.is_truncated = true;
            return Ok(Continue(()));
        }
        if solver.cap.is_none() && survey.nodes > self.most_nodes {
            return Ok(if solver.dice.is_some() {
                Continue(())
            } else {
                Break(End::GaveUp)
            });
        }
        if survey.open.is_empty() {
            let Some(value) = solver.fill(&self.root)? else {
                return Ok(Continue(()));
            };
            self.credit = self.credit.saturating_add(self.reward);
            self.most_nodes = self.most_nodes.max(MOST_NODES);
            return (self.visitor)(solver, value, size);
        }
        let rule = solver.store.goals().find(|(_, own)| {
            own.is_in_rule && matches!(own.goal, Goal::Code(Code::Junction(true, _), _, true))
        });
        let id = match rule
            .map(|(at, own)| (at, own.matched.get()))
            .filter(|_| path.rules < MOST_RULES)
        {
            // Rules that go by the form of what is sought are decided by choosing that.
            Some((_, Some(id))) if survey.open.contains(&id) && !self.is_hasty => id,
            Some((at, _)) => return self.choose_rule(solver, path, at),
            None => solver.next_unknown(&survey.open)?,
        };
        let place = solver.store[id].place;
        path.mentioned = path.mentioned.max(place.mentioned);
        if !place.is_sought && solver.dice.is_none() {
            path.mentioned = usize::MAX;
        }
        self.choose_value(solver, path, id)
    }

    /// Tries each rule by which the goal at this position could be derived.
    fn choose_rule(&mut self, solver: &mut Solver<'s, 'a>, path: Path, at: usize) -> Flow {
        let path = Path {
            mentioned: usize::MAX,
            rules: path.rules + 1,
        };
        solver.tentatively(|solver| {
            let Some(waiting) = solver.store.take(at) else {
                return Ok(Continue(()));
            };
            let Goal::Code(mut code, frame, _) = waiting.goal.clone() else {
                return Ok(Continue(()));
            };
            let mut rules = Vec::new();
            while let Code::Junction(true, sides) = code {
                rules.push(&sides[0]);
                code = &sides[1];
            }
            rules.push(code);
            solver
                .dice
                .iter_mut()
                .for_each(|dice| dice.shuffle(&mut rules));
            self.choose_each(solver, path, rules, |solver, rule| {
                solver.resume(&waiting, |solver| {
                    solver.assume(rule, &mut frame.clone(), true)
                })
            })
        })
    }

    fn choose_value(&mut self, solver: &mut Solver<'s, 'a>, mut path: Path, id: usize) -> Flow {
        let (form, bounds) = (
            solver.store[id].form.clone(),
            solver.store.bounds(id).clone(),
        );
        let is_guess = solver.store[id].place.is_in_table
            && bounds.among.as_ref().is_none_or(|own| own.len() > 1);
        match form {
            Form::Element | Form::Listed(_) if self.is_hasty && is_guess => Ok(Break(End::GaveUp)),
            Form::Element => {
                let mut values = bounds.values(usize::MAX).unwrap_or_default();
                values.retain(|own| own.count().is_ok_and(|own| own <= path.mentioned));
                solver
                    .dice
                    .iter_mut()
                    .for_each(|dice| dice.shuffle(&mut values));
                for value in values {
                    let path = Path {
                        mentioned: path.mentioned.max(value.count()? + 1),
                        ..path
                    };
                    if let Break(end) = self.choose(solver, path, |s| s.assign(id, &value))? {
                        return Ok(Break(end));
                    }
                }
                Ok(Continue(()))
            }
            _ if solver.dice.is_some() => self.choose_at_random(solver, path, id),
            Form::Integer => self.choose_integer(solver, path, id),
            Form::Listed(domain) if solver.cap.is_some() || bounds.among.is_none() => {
                if !solver.is_truth(id) {
                    path.mentioned = usize::MAX;
                }
                let cap = solver.cap;
                let listing = solver.compute(|cx| cx.list(&domain, cap))?;
                if cap.is_none() && !listing.complete {
                    return Ok(Break(End::GaveUp));
                }
                self.is_truncated |= !listing.complete;
                self.restrictions.add_all(&listing.restrictions);
                solver.machine.spend(listing.values.len() as u64)?;
                let values = listing.values.iter().filter(|(_, own)| bounds.may_be(own));
                self.choose_each(solver, path, values, |solver, (size, value)| {
                    solver.store.update(id, |own| {
                        (own.shape, own.size) = (Some(Sym::Known(value.clone())), *size)
                    });
                    Ok(true)
                })
            }
            _ if let Some(among) = &bounds.among => {
                path.mentioned = usize::MAX;
                self.choose_each(solver, path, among.iter(), |solver, own| {
                    solver.assign(id, own)
                })
            }
            _ => {
                let tags = solver.constructors(id);
                if self.is_hasty && tags.iter().any(|(_, is_recursive)| *is_recursive) {
                    return Ok(Break(End::GaveUp));
                }
                self.choose_each(solver, path, tags, |solver, (tag, _)| {
                    solver.refine(id, tag)
                })
            }
        }
    }

    fn choose_integer(&mut self, solver: &mut Solver<'s, 'a>, path: Path, id: usize) -> Flow {
        let bounds = solver.store.bounds(id).clone();
        let cap = solver.cap.filter(|_| solver.store[id].place.is_sought);
        if let Some(allowed) = cap
            .map(Interval::up_to_size)
            .filter(|own| !bounds.interval.is_within(own))
        {
            let above = Interval {
                low: allowed.high.as_ref().map(|own| own + IBig::ONE),
                high: None,
            };
            for beyond in [above.neg(), above] {
                self.is_truncated =
                    self.is_truncated || solver.is_possible(id, &beyond, &mut Solver::propagate)?;
            }
            return self.choose(solver, path, |s| {
                Ok(s.store.narrow(id, |own| own.narrow(&allowed)))
            });
        }
        if !bounds.is_finite() {
            return solver.tentatively(|solver| {
                solver.tighten(id, &mut Solver::propagate)?;
                match solver.store.bounds(id).interval.is_empty() || solver.is_finite(id) {
                    true => self.choose(solver, path, |_| Ok(true)),
                    false => Ok(Break(End::GaveUp)),
                }
            });
        }
        if self.is_hasty && solver.store[id].place.is_in_table {
            return Ok(Break(End::GaveUp));
        }
        let parts: Vec<_> = match bounds.values(FEW).filter(|own| own.len() <= FEW) {
            Some(values) => values.iter().map(Bounds::exactly).collect(),
            None => bounds.halves().into(),
        };
        self.choose_each(solver, path, parts, |s, part| {
            Ok(s.store.narrow(id, |own| own.meet(&part)))
        })
    }
}

impl Solver<'_, '_> {
    /// The index of each constructor, and whether it is recursive.
    pub fn constructors(&self, id: usize) -> Vec<(usize, bool)> {
        match &self.store[id].form {
            Form::Constructors(domain)
                if let Some(Inductive { declaration, .. }) = domain.of_kind() =>
            {
                let all = declaration.constructors.iter();
                all.map(|own| own.is_recursive()).enumerate().collect()
            }
            _ => vec![(0, false), (1, true)],
        }
    }

    /// Says whether the unknown can have this value.
    pub fn assign(&mut self, id: usize, value: &Value) -> Eval<bool> {
        if !value.is_ground() || matches!(self.store[id].form, Form::Listed(_)) {
            self.store.bind(id, Sym::Known(value.clone()));
            return Ok(true);
        }
        if self.has_constructors(id) {
            // With one value left it would pass for known, and never get its parts.
            self.store.update(id, |own| own.bounds = Bounds::default());
        }
        Ok(self.unify(&Sym::Unknown(id), &Sym::Known(value.clone()))? != Finding::Impossible)
    }

    pub fn is_finite(&self, id: usize) -> bool {
        self.store[id].state.shape.is_some() || self.store.bounds(id).is_finite()
    }

    /// The unknown to choose a value for, from the open ones of the value that is sought.
    ///
    /// One that a goal waits for comes first, as only that can rule anything out. Among the cells of
    /// tables it is the one with the fewest values left. A hunt settles the form of a value before
    /// its numbers, which can then be made to fit.
    fn next_unknown(&mut self, open: &[usize]) -> Eval<usize> {
        let store = &self.store;
        let is_number = |id: usize| matches!(store[id].form, Form::Integer | Form::Listed(_));
        let witness = || {
            (0..store.len()).find(|&id| {
                let (unknown, bounds) = (&store[id], store.bounds(id));
                !unknown.place.is_sought
                    && matches!(
                        unknown.form,
                        Form::Integer | Form::Element | Form::Listed(_)
                    )
                    && unknown.state.shape.is_none()
                    && bounds.is_finite()
                    && bounds.only().is_none()
                    && store.is_watched(id)
            })
        };
        let is_endless = |id: usize| is_number(id) && self.cap.is_none() && !self.is_finite(id);
        let rank = |&id: &usize| {
            let is_late = if self.dice.is_some() {
                is_number(id) && !self.is_truth(id) && !store[id].place.is_in_table
            } else {
                is_endless(id)
            };
            let place = store[id].place;
            let is_cell = place.is_in_table && self.is_finite(id);
            let cell = is_cell.then(|| (store.bounds(id).count(), place.mentioned));
            (is_late, !store.is_watched(id), cell.is_none(), cell)
        };
        let is_typed = |id: &usize| !matches!(store[*id].form, Form::Pending);
        // A type that others depend on is chosen first, so that their conditions can take part.
        let before_pending = open
            .split(|id| !is_typed(id))
            .next()
            .filter(|own| !own.is_empty());
        let best = before_pending
            .unwrap_or(open)
            .iter()
            .copied()
            .filter(is_typed)
            .min_by_key(rank);
        match best {
            Some(id) if self.dice.is_some() || is_endless(id) => Ok(witness().unwrap_or(id)),
            Some(id) => Ok(id),
            None => Err(self.failure_to_type()?.into()),
        }
    }

    /// Why the type of a field is not known although all before it are.
    fn failure_to_type(&mut self) -> Eval<Cause> {
        let goals = self.store.goals().map(|(_, own)| own.goal.clone());
        for goal in goals.collect::<Vec<_>>() {
            if let Goal::Typed(_, description, Sym::Data(_, earlier)) = goal
                && let Some(earlier) = self.all_whole(&earlier)?
            {
                self.compute(|cx| field_domain(cx, &description, &earlier))?;
            }
        }
        Ok(Cause::Inconclusive)
    }
}
