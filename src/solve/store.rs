//! The unknowns and the goals that wait for them, with a trail by which any change is undone.

use std::rc::Rc;

use super::agenda::Waiting;
use super::bounds::Bounds;
use super::sym::Sym;
use crate::domain::Arrangement;
use crate::value::{Domain, Interval, Value};

/// How an unknown gets its value.
#[derive(Clone)]
pub enum Form {
    /// It can only be narrowed.
    Plain,
    /// Its type depends on an unknown. A goal gives it a shape when that is known.
    Pending,
    Integer,
    /// A member of a model's carrier, which has no size and nothing to tell it from the others.
    Element,
    /// A value of this inductive type.
    Constructors(Domain),
    /// The rest of a collection, with the element that it follows if the elements are sorted.
    Sequence(Arrangement, Domain, Option<Sym>),
    /// A function on a finite type, which has a cell for each argument.
    Table,
    /// A function of this type, which gets each value when that is first read.
    Cells(Domain),
    /// It has no parts here: it is one of the values that this domain lists.
    Listed(Domain),
}

/// What an unknown inherits from the one that it is a part of.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// It is a part of the value that is sought, and no witness of an inner `∃`.
    pub is_sought: bool,
    /// The elements below this may stand among the arguments that lead to it.
    pub mentioned: usize,
    /// In a hunt, about how many recursive constructors it should get.
    pub room: u32,
    /// It is a cell of a function into a finite type.
    pub is_in_table: bool,
}

impl Place {
    pub fn sought(room: u32) -> Self {
        Self {
            is_sought: true,
            room,
            ..Self::default()
        }
    }
}

/// What changes as an unknown becomes known.
#[derive(Clone, Default)]
pub struct State {
    pub bounds: Bounds,
    /// What it has turned out to be. Its bounds then no longer count.
    pub shape: Option<Sym>,
    /// For [`Form::Listed`], the size of its value.
    pub size: u64,
    /// For [`Form::Cells`], the arguments that were read, in ascending order, and their values.
    pub cells: Option<Rc<[(Value, Sym)]>>,
}

pub struct Unknown {
    pub form: Form,
    pub place: Place,
    /// The subtype or the like that must admit its value.
    pub wrapper: Option<Domain>,
    pub state: State,
    /// Positions in the agenda. Some of those goals have been taken off it since.
    watchers: Vec<usize>,
}

enum Change<'s> {
    State(usize, State),
    Watched(usize),
    Taken(usize, Rc<Waiting<'s>>),
}

/// A moment to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    trail: usize,
    unknowns: usize,
    agenda: usize,
    woken: usize,
}

#[derive(Default)]
pub struct Store<'s> {
    unknowns: Vec<Unknown>,
    agenda: Vec<Option<Rc<Waiting<'s>>>>,
    trail: Vec<Change<'s>>,
    /// The changes before this have woken their goals.
    woken: usize,
}

impl std::ops::Index<usize> for Store<'_> {
    type Output = Unknown;

    fn index(&self, id: usize) -> &Unknown {
        &self.unknowns[id]
    }
}

impl<'s> Store<'s> {
    pub fn len(&self) -> usize {
        self.unknowns.len()
    }

    pub fn add(&mut self, form: Form, bounds: Bounds, place: Place) -> usize {
        self.unknowns.push(Unknown {
            form,
            place,
            wrapper: None,
            state: State {
                bounds,
                ..State::default()
            },
            watchers: Vec::new(),
        });
        self.len() - 1
    }

    /// For an unknown that has just been added.
    pub fn wrap(&mut self, id: usize, wrapper: Domain) {
        self.unknowns[id].wrapper = Some(wrapper);
    }

    pub fn mark(&self) -> Mark {
        Mark {
            trail: self.trail.len(),
            unknowns: self.len(),
            agenda: self.agenda.len(),
            woken: self.woken,
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        for change in self.trail.drain(mark.trail..).rev() {
            match change {
                Change::State(id, state) => self.unknowns[id].state = state,
                Change::Watched(id) => drop(self.unknowns[id].watchers.pop()),
                Change::Taken(at, goal) => self.agenda[at] = Some(goal),
            }
        }
        self.unknowns.truncate(mark.unknowns);
        self.agenda.truncate(mark.agenda);
        self.woken = mark.woken;
    }

    /// The unknowns that there were at the mark and that have changed since, some more than once.
    pub fn changed_since(&self, mark: Mark) -> impl Iterator<Item = usize> {
        let changes = self.trail[mark.trail..].iter();
        changes.filter_map(move |change| match change {
            Change::State(id, _) if *id < mark.unknowns => Some(*id),
            _ => None,
        })
    }

    pub fn update(&mut self, id: usize, change: impl FnOnce(&mut State)) {
        let state = &mut self.unknowns[id].state;
        self.trail.push(Change::State(id, state.clone()));
        change(state);
    }

    pub fn bind(&mut self, id: usize, shape: Sym) {
        self.update(id, |state| state.shape = Some(shape));
    }

    pub fn bounds(&self, id: usize) -> &Bounds {
        &self.unknowns[id].state.bounds
    }

    /// Says whether any value is left. The unknown must have no shape.
    pub fn narrow(&mut self, id: usize, narrow: impl FnOnce(&mut Bounds) -> bool) -> bool {
        let mut bounds = self.bounds(id).clone();
        let is_possible = narrow(&mut bounds);
        if is_possible && bounds != *self.bounds(id) {
            self.update(id, |state| state.bounds = bounds);
        }
        is_possible
    }

    /// The same value, with the shapes of unknowns put in at its top.
    pub fn follow<'v>(&'v self, mut sym: &'v Sym) -> &'v Sym {
        while let Sym::Unknown(id) = sym
            && let Some(shape) = &self.unknowns[*id].state.shape
        {
            sym = shape;
        }
        sym
    }

    pub fn interval(&self, sym: &Sym) -> Interval {
        match self.follow(sym) {
            Sym::Known(value) => value.interval(),
            Sym::Unknown(id) => self.bounds(*id).interval.clone(),
            Sym::Within(interval) => interval.clone(),
            Sym::Sum(terms) => {
                let intervals = terms.iter().map(|term| self.interval(term));
                intervals.reduce(|a, b| a.add(&b)).unwrap_or_default()
            }
            Sym::Product(factors) => {
                let intervals = factors.iter().map(|factor| self.interval(factor));
                intervals.reduce(|a, b| a.mul(&b)).unwrap_or_default()
            }
            _ => Interval::default(),
        }
    }

    /// Puts a goal on the agenda, and gives its position.
    pub fn suspend(&mut self, goal: Waiting<'s>) -> usize {
        self.agenda.push(Some(goal.into()));
        self.agenda.len() - 1
    }

    /// The goal at this position is to be woken when one of these unknowns changes.
    pub fn watch(&mut self, at: usize, watched: &[usize]) {
        for &id in watched {
            if let Some(unknown) = self.unknowns.get_mut(id)
                && !unknown.watchers.contains(&at)
            {
                unknown.watchers.push(at);
                self.trail.push(Change::Watched(id));
            }
        }
    }

    pub fn goal(&self, at: usize) -> Option<&Rc<Waiting<'s>>> {
        self.agenda[at].as_ref()
    }

    pub fn take(&mut self, at: usize) -> Option<Rc<Waiting<'s>>> {
        let goal = self.agenda[at].take()?;
        self.trail.push(Change::Taken(at, goal.clone()));
        Some(goal)
    }

    pub fn goals(&self) -> impl DoubleEndedIterator<Item = (usize, &Waiting<'s>)> {
        let all = self.agenda.iter().enumerate();
        all.filter_map(|(at, goal)| Some((at, goal.as_deref()?)))
    }

    pub fn is_watched(&self, id: usize) -> bool {
        let mut watchers = self.unknowns[id].watchers.iter().rev();
        watchers.any(|at| self.agenda[*at].is_some())
    }

    /// Adds to `ready` the goals that wait for an unknown which has changed since the last call.
    pub fn wake(&mut self, ready: &mut impl Extend<usize>) {
        for change in &self.trail[self.woken..] {
            if let Change::State(id, _) = change {
                let watchers = self.unknowns[*id].watchers.iter().copied();
                ready.extend(watchers.filter(|at| self.agenda[*at].is_some()));
            }
        }
        self.woken = self.trail.len();
    }
}
