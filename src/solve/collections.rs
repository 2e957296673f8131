//! Lists, multisets and finsets of which only some elements are known.
//!
//! Those that matter are built element by element. A start is dropped as soon as no collection
//! that has it can meet the goal, as when its sum is too large already.

use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use super::candidates::Filter;
use super::symbolic::{Solver, Sym};

use crate::domain::{Arrangement, Collections, unwrapped};
use crate::ops::Transfer;
use crate::value::{Domain, Eval, Interval, Value};

/// A longer collection is taken as a sign that there is no bound.
const LONGEST: usize = 64;

#[derive(Debug)]
pub struct Collection {
    /// It has these elements, in this order.
    items: Vec<Sym>,
    /// The interval of any others, if there may be others. They may stand anywhere.
    others: Option<Interval>,
}

impl From<Collection> for Sym {
    fn from(collection: Collection) -> Self {
        Sym::Collection(Rc::new(collection))
    }
}

impl Sym {
    /// The elements that it surely has.
    pub fn items(&self) -> impl Iterator<Item = Sym> {
        let (known, partly): (&[Value], &[Sym]) = match self {
            Sym::Known(value) => (value.items().unwrap_or_default(), &[]),
            Sym::Collection(collection) => (&[], &collection.items),
            _ => (&[], &[]),
        };
        (known.iter().cloned().map(Sym::Known)).chain(partly.iter().cloned())
    }

    fn collection(&self) -> Option<Rc<Collection>> {
        match self {
            Sym::Collection(collection) => Some(collection.clone()),
            Sym::Known(value) if value.items().is_ok_and(|items| items.len() <= LONGEST) => {
                Some(Rc::new(Collection {
                    items: self.items().collect(),
                    others: None,
                }))
            }
            _ => None,
        }
    }
}

impl Solver<'_, '_> {
    pub fn estimate_collection(&mut self, transfer: Transfer, args: &[Sym]) -> Eval<Sym> {
        Ok(match (transfer, args) {
            (Transfer::Same, [collection @ Sym::Collection(_)]) => collection.clone(),
            (Transfer::Length, [Sym::Collection(collection)]) => {
                let count = collection.items.len();
                Sym::Within(Interval {
                    low: Some(count.into()),
                    high: collection.others.is_none().then(|| count.into()),
                })
            }
            (Transfer::Tabulate, [_, Sym::Vector(items)]) => Sym::from(Collection {
                items: items.to_vec(),
                others: None,
            }),
            (Transfer::Map, [function, source]) if let Some(source) = source.collection() => {
                self.map(function, &source)?.into()
            }
            (Transfer::Total { product }, [Sym::Collection(terms)]) => self.total(terms, product),
            (Transfer::Total { product }, [source, function])
                if let Some(source) = source.collection() =>
            {
                let terms = self.map(function, &source)?;
                self.total(&terms, product)
            }
            _ => Sym::Any,
        })
    }

    fn map(&mut self, function: &Sym, source: &Collection) -> Eval<Collection> {
        let mut image = |item: &Sym| self.apply(function, item.clone());
        let items = source.items.iter().map(&mut image).collect::<Eval<_>>()?;
        let other = source
            .others
            .clone()
            .map(|interval| image(&Sym::Within(interval)))
            .transpose()?;
        Ok(Collection {
            items,
            others: other.map(|other| self.interval(&other)),
        })
    }

    fn total(&self, terms: &Collection, product: bool) -> Sym {
        let neutral = Interval::between(product.into(), product.into());
        let of_others = match &terms.others {
            None => neutral,
            Some(other) if !product => other.mul(&Interval::naturals()),
            Some(other) if other.is_within(&Interval::at_least(1.into())) => {
                Interval::at_least(1.into())
            }
            Some(other) if other.is_natural() => Interval::naturals(),
            Some(_) => Interval::default(),
        };
        let join = if product {
            Interval::mul
        } else {
            Interval::add
        };
        let intervals = terms.items.iter().map(|item| self.interval(item));
        Sym::Within(intervals.fold(of_others, |total, interval| join(&total, &interval)))
    }

    pub fn relate_collections(
        &mut self,
        transfer: Transfer,
        args: &[Sym],
        want: bool,
    ) -> Eval<bool> {
        match (transfer, args, want) {
            (Transfer::Member { collection }, _, false)
                if let Sym::Collection(_) = args[collection] =>
            {
                let mut items = args[collection].items();
                Ok(items.all(|item| self.differ(&item, &args[1 - collection])))
            }
            (
                Transfer::Subset | Transfer::Part,
                [Sym::Collection(part), Sym::Known(whole)],
                true,
            ) => self.assume_part(&part.items, whole),
            (Transfer::Pairwise, [relation, Sym::Collection(collection)], true) => {
                for (at, first) in collection.items.iter().enumerate() {
                    let related = self.apply(relation, first.clone())?;
                    let later = collection.items[at + 1..].iter().cloned();
                    if !self.assume_each(&related, later, true)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            _ => Ok(true),
        }
    }

    /// Assumes that each item takes an element of `whole` for itself.
    fn assume_part(&mut self, items: &[Sym], whole: &Value) -> Eval<bool> {
        let (Ok(left), true) = (whole.items(), whole.is_ground()) else {
            return Ok(true);
        };
        let mut left = left.to_vec();
        for item in items {
            if !self.one_of(item, &left)? {
                return Ok(false);
            }
            if let Some(at) = left.iter().position(|own| Some(own) == item.known()) {
                left.swap_remove(at);
            }
        }
        Ok(true)
    }
}

/// Builds the collections that matter, depth first.
struct Builder<'b> {
    filter: &'b Filter<'b>,
    arrangement: Arrangement,
    /// All that can be an element, in ascending order.
    elements: Vec<Value>,
    others: Interval,
    questions_left: usize,
    start: Vec<Value>,
    found: Vec<Value>,
}

impl Filter<'_> {
    /// For a domain of collections, those that may matter, if they are few enough to list.
    pub fn collections(&self, solver: &mut Solver, questions: usize) -> Eval<Option<Vec<Value>>> {
        let Some(base) = solver.attempt(|cx| unwrapped(cx, self.domain))? else {
            return Ok(None);
        };
        let Some(Collections(arrangement, element)) = base.of_kind() else {
            return Ok(None);
        };
        let Some(elements) = self.possible_elements(solver, element, questions)? else {
            return Ok(None);
        };
        let intervals = elements.iter().map(super::unknown::interval_around);
        let mut builder = Builder {
            filter: self,
            arrangement: *arrangement,
            others: intervals.reduce(|a, b| a.hull(&b)).unwrap_or_default(),
            elements,
            questions_left: questions,
            start: Vec::new(),
            found: Vec::new(),
        };
        if builder.extend(solver, 0)?.is_break() {
            return Ok(None);
        }
        builder.found.sort_unstable();
        solver
            .compute(|cx| cx.admitted(self.domain, builder.found))
            .map(Some)
    }

    fn possible_elements(
        &self,
        solver: &mut Solver,
        element: &Domain,
        questions: usize,
    ) -> Eval<Option<Vec<Value>>> {
        solver.restart(true);
        let Some(pattern) = solver.unknown_in(element, true)? else {
            return Ok(Some(Vec::new()));
        };
        let collection = Sym::from(Collection {
            items: vec![pattern.sym()],
            others: Some(solver.interval(&pattern.sym())),
        });
        let mut assume = |solver: &mut Solver| self.assume(solver, &collection);
        match solver.solve(&mut assume)? {
            true => solver.instances(&pattern, &mut assume, questions),
            false => Ok(Some(Vec::new())),
        }
    }
}

impl Builder<'_> {
    /// Goes on from `start` with the elements from position `first`. Breaks if there are too many.
    fn extend(&mut self, solver: &mut Solver, first: usize) -> Eval<ControlFlow<()>> {
        self.found.push(Value::list(self.start.clone()));
        for at in first..self.elements.len() {
            let Some(left) = self.questions_left.checked_sub(1) else {
                return Ok(Break(()));
            };
            self.questions_left = left;
            self.start.push(self.elements[at].clone());
            let next = self.arrangement.first_after(at);
            if self.is_possible(solver)?
                && (self.start.len() > LONGEST || self.extend(solver, next)?.is_break())
            {
                return Ok(Break(()));
            }
            self.start.pop();
        }
        Ok(Continue(()))
    }

    fn is_possible(&self, solver: &mut Solver) -> Eval<bool> {
        solver.restart(true);
        let collection = Collection {
            items: self.start.iter().cloned().map(Sym::Known).collect(),
            others: Some(self.others.clone()),
        };
        self.filter.assume(solver, &collection.into())
    }
}
